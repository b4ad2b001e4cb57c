//! Cells, and the products of axes that hold them.

use crate::{Axis, ContentId};
use problems::families::{Family, K};
use problems::params::{Parameter, Params};
use problems::{Kind, Value};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::sync::Arc;

/// The name of the family whose cells are files.
pub const FILES: &str = "files";

/// A file that a client has read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct File {
    /// Its path as the campaign wrote it. It is only ever shown.
    pub name: Arc<str>,
    /// The instance in it.
    pub content: ContentId,
}

/// A point of a campaign's parameter grid. Cells sort in the order of a view's rows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The name of its family.
    pub family: &'static str,
    /// Its file, in the `files` family.
    pub file: Option<File>,
    /// All parameters of its family. Absent ones are null.
    pub params: Params,
    /// Whether it holds only instances that screening found soluble.
    pub only_soluble: bool,
}

impl Cell {
    /// The most terms allowed, if the cell limits them.
    pub fn k(&self) -> Option<usize> {
        self.params.get(K.name).count().map(|k| k as usize)
    }
}

/// Where the instances of a grid come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// A generator.
    Family(#[serde(with = "by_name")] FamilyRef),
    /// Files of one kind, sorted.
    Files(Kind, Vec<File>),
}

type FamilyRef = &'static Family;

mod by_name {
    use super::{Deserialize, Family, FamilyRef};

    pub fn serialize<S: serde::Serializer>(family: &FamilyRef, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(family.name)
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(input: D) -> Result<FamilyRef, D::Error> {
        Family::named(&String::deserialize(input)?).map_err(serde::de::Error::custom)
    }
}

impl Origin {
    /// The name of the family.
    pub fn name(&self) -> &'static str {
        if let Self::Family(family) = self { family.name } else { FILES }
    }

    /// The sort of its instances.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Family(family) => family.kind,
            Self::Files(kind, _) => *kind,
        }
    }

    /// The parameters of its cells.
    pub fn parameters(&self) -> &'static [Parameter] {
        if let Self::Family(family) = self { family.parameters } else { &[K] }
    }

    /// Its files; none for a generator.
    pub fn files(&self) -> &[File] {
        if let Self::Files(_, files) = self { files } else { &[] }
    }
}

/// The product of axes, numbered in the order of its cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cells {
    /// Where their instances come from.
    pub origin: Origin,
    /// An axis for each parameter of the origin, in its order.
    pub axes: Vec<Axis>,
}

impl Cells {
    /// The number of cells, or `u64::MAX` if it is more.
    pub fn count(&self) -> u64 {
        self.axes.iter().map(Axis::count).fold(self.origin.files().len().max(1) as u64, u64::saturating_mul)
    }

    /// How far apart the numbers of two cells are that are neighbours on `axis`.
    pub(crate) fn stride(&self, axis: usize) -> u64 {
        self.axes[axis + 1..].iter().map(Axis::count).product()
    }

    fn file(&self, index: u64) -> Option<&File> {
        self.origin.files().get((index / self.axes.iter().map(Axis::count).product::<u64>()) as usize)
    }

    fn values(&self, index: u64) -> impl Iterator<Item = Value> {
        self.axes.iter().enumerate().map(move |(number, axis)| match axis.count() {
            1 => axis.value(0),
            count => axis.value(index / self.stride(number) % count),
        })
    }

    /// Cell number `index`, with all its instances.
    pub fn cell(&self, index: u64) -> Cell {
        let names = self.origin.parameters().iter().map(|parameter| parameter.name);
        let params = names.zip(self.values(index)).collect();
        Cell { family: self.origin.name(), file: self.file(index).cloned(), params, only_soluble: false }
    }

    /// The number here of the cell that has number `index` in `other`.
    pub(crate) fn find(&self, other: &Self, index: u64) -> Option<u64> {
        if self.origin.name() != other.origin.name() {
            return None;
        }
        let file = other.file(index).map_or(Ok(0), |file| self.origin.files().binary_search(file)).ok()?;
        let mut axes = self.axes.iter().zip(other.values(index));
        axes.try_fold(file as u64, |found, (axis, value)| Some(found * axis.count() + axis.place(&value)?))
    }

    /// Compares two cells without making them.
    pub(crate) fn compare(&self, index: u64, other: &Self, other_index: u64) -> Ordering {
        let by_origin = (self.origin.name(), self.file(index)).cmp(&(other.origin.name(), other.file(other_index)));
        by_origin.then_with(|| self.values(index).cmp(other.values(other_index)))
    }
}
