//! What the variables and classes of examples stand for in the file that they came from.

use crate::Examples;

/// The meaning of examples that were read from a table or a PLA file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// The columns behind the variables, in the order of the variables.
    pub attributes: Vec<Attribute>,
    /// Every column of the file, used or not.
    pub columns: Vec<String>,
    /// The column or output that gives the class.
    pub target: String,
    /// What the file calls the positive class.
    pub positive: String,
    /// What to call the other rows.
    pub negative: String,
    /// The class of each example in the file's order, which [`Examples`] does not keep. Empty if it has none.
    pub order: Vec<bool>,
    /// The depth, if the columns are the chess attributes of [`ReadOptions::chess`](super::ReadOptions::chess).
    pub chess: Option<u8>,
    /// Whether thresholds that might help were left out, so that a bound on the examples is none on the table.
    pub thinned: bool,
}

/// A column, and how it becomes variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    /// The column's name.
    pub name: String,
    /// Its variables.
    pub encoding: Encoding,
}

/// How the values of a column become variables.
#[derive(Clone, Debug, PartialEq)]
pub enum Encoding {
    /// The column holds 0 and 1, and is one variable.
    Bit,
    /// One variable for each value.
    Categories(Vec<String>),
    /// One variable `<= cut` for each cut.
    Thresholds {
        /// The cuts, rising.
        cuts: Vec<f64>,
        /// Whether some numbers are missing. Those are neither `<= cut` nor `> cut`, so a variable `> cut` for each
        /// cut follows, and then one for being missing.
        missing: bool,
    },
}

impl Encoding {
    /// The number of its variables.
    pub fn vars(&self) -> usize {
        match self {
            Self::Bit => 1,
            Self::Categories(values) => values.len(),
            Self::Thresholds { cuts, missing: false } => cuts.len(),
            Self::Thresholds { cuts, missing: true } => 2 * cuts.len() + 1,
        }
    }
}

impl Origin {
    /// The origin of examples whose variables are plain bits.
    pub fn of_bits(inputs: &[String], output: &str) -> Self {
        Self {
            attributes: inputs.iter().map(|name| Attribute { name: name.clone(), encoding: Encoding::Bit }).collect(),
            columns: inputs.iter().cloned().chain([output.into()]).collect(),
            target: output.into(),
            positive: "1".into(),
            negative: "0".into(),
            ..Self::default()
        }
    }

    /// The origin of examples that have no names: inputs `x1`, `x2`, … and the output `y`.
    pub fn unnamed(vars: usize) -> Self {
        Self::of_bits(&numbered("x", vars), "y")
    }

    /// The name of each variable, such as `odor=a` or `petal_length<=1.9`.
    pub fn features(&self) -> Vec<String> {
        let joint = if self.chess.is_some() { '_' } else { '=' };
        let mut features = Vec::new();
        for Attribute { name, encoding } in &self.attributes {
            match encoding {
                Encoding::Bit => features.push(name.clone()),
                Encoding::Categories(values) => features.extend(values.iter().map(|it| format!("{name}{joint}{it}"))),
                Encoding::Thresholds { cuts, missing } => {
                    features.extend(cuts.iter().map(|cut| format!("{name}<={cut}")));
                    if *missing {
                        features.extend(cuts.iter().map(|cut| format!("{name}>{cut}")).chain([format!("{name}=?")]));
                    }
                }
            }
        }
        features
    }
}

/// `prefix1` to `prefixN`.
pub(super) fn numbered(prefix: &str, count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("{prefix}{number}")).collect()
}

/// Each example with its class: in the file's order if that is known, else the positives first.
pub(crate) fn in_order<'a>(
    examples: &'a Examples,
    origin: Option<&'a Origin>,
) -> impl Iterator<Item = (&'a [u64], bool)> {
    let order = origin.map_or(&[][..], |origin| &origin.order).iter().copied();
    let (mut positives, mut negatives) = (examples.positives.iter(), examples.negatives.iter());
    let rest = std::iter::repeat_n(true, positives.len()).chain(std::iter::repeat_n(false, negatives.len()));
    order.chain(rest).filter_map(move |class| Some((if class { positives.next() } else { negatives.next() }?, class)))
}
