//! The values that one parameter takes in a grid.

use problems::Value;
use serde::{Deserialize, Serialize};

/// Distinct values in rising order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    /// These values.
    List(Vec<Value>),
    /// Evenly spaced values, which are never spelled out.
    Steps {
        /// The first value, in units.
        first: i64,
        /// The distance between neighbours, in units.
        step: i64,
        /// The number of values.
        count: u64,
        /// The units in 1 on a real axis, so that 0.1 + 0.2 is 0.3; `None` on an axis of whole numbers.
        scale: Option<u32>,
    },
}

impl Axis {
    /// The axis of these values, in any order and with any repeats.
    pub fn of(mut values: Vec<Value>) -> Self {
        values.sort();
        values.dedup();
        Self::List(values)
    }

    /// The number of values.
    pub fn count(&self) -> u64 {
        match self {
            Self::List(values) => values.len() as u64,
            Self::Steps { count, .. } => *count,
        }
    }

    /// The value at `place`.
    pub fn value(&self, place: u64) -> Value {
        match *self {
            Self::List(ref values) => values[place as usize].clone(),
            Self::Steps { first, step, scale, .. } => {
                let units = first.saturating_add(step.saturating_mul(place as i64));
                scale.map_or(Value::Int(units), |scale| Value::Float(units as f64 / f64::from(scale)))
            }
        }
    }

    /// The values in order.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        (0..self.count()).map(|place| self.value(place))
    }

    /// The place of `value`.
    pub fn place(&self, value: &Value) -> Option<u64> {
        match self {
            Self::List(values) => values.binary_search(value).ok().map(|place| place as u64),
            Self::Steps { .. } => Some(self.nearest(value.number()?)).filter(|&place| self.value(place) == *value),
        }
    }

    /// The place of the step that is nearest to `number`; 0 in a list.
    pub(crate) fn nearest(&self, number: f64) -> u64 {
        let Self::Steps { first, step, count, scale } = *self else { return 0 };
        let units = number * f64::from(scale.unwrap_or(1));
        (((units - first as f64) / step as f64).round() as u64).min(count - 1)
    }
}
