//! Where values lie along an axis, and where its ticks go.

use crate::words;

/// How an axis is spaced.
#[derive(Clone, Debug, PartialEq)]
pub enum Spacing {
    /// Even, over the data.
    Linear,
    /// Even, from 0.
    FromZero,
    /// Even, from 0 to 1.
    Share,
    /// Logarithmic.
    Log,
    /// For a parameter: logarithmic if its values grow by a factor.
    Parameter,
    /// For an amount: logarithmic if it spans orders of magnitude, and otherwise from 0.
    Amount,
    /// A row for each name, at 0, 1, 2, … from the top.
    Names(Vec<String>),
    /// An equal share for each of these rising values.
    Grid(Vec<f64>),
}

/// A mark on an axis.
pub struct Tick {
    /// From 0 to 1 along the axis.
    pub place: f64,
    pub label: String,
}

/// A map from values to places between 0 and 1.
pub struct Scale {
    spacing: Spacing,
    low: f64,
    high: f64,
    whole: bool,
    /// The values of a parameter, if they are few enough to be the ticks.
    own_ticks: Option<Vec<f64>>,
}

impl Scale {
    /// The scale that holds `values`, with a margin of `padding` times its length at each end.
    pub fn fit(spacing: &Spacing, values: impl Iterator<Item = f64>, padding: f64) -> Self {
        let mut values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        let positive = &values[values.partition_point(|&value| value <= 0.0)..];
        let is_log = match spacing {
            Spacing::Log => !positive.is_empty(),
            Spacing::Parameter => grows_by_a_factor(&values),
            Spacing::Amount => positive.last().is_some_and(|most| most / positive[0] > 40.0),
            _ => false,
        };
        let (least, most) = (values.first().copied().unwrap_or(0.0), values.last().copied().unwrap_or(1.0));
        let (kind, low, high) = match spacing {
            _ if is_log => (Spacing::Log, positive[0].log10(), most.log10()),
            Spacing::Share => (Spacing::Share, 0.0, 1.0),
            Spacing::Amount | Spacing::FromZero => {
                (Spacing::Linear, least.min(0.0), if most > 0.0 { most } else { 1.0 })
            }
            Spacing::Names(names) => (spacing.clone(), names.len() as f64 - 0.5, -0.5),
            Spacing::Grid(grid) => (spacing.clone(), -0.5, grid.len() as f64 - 0.5),
            _ => (Spacing::Linear, least, most),
        };
        let margin = match kind {
            Spacing::Names(_) | Spacing::Grid(_) => 0.0,
            _ if high - low <= high.abs() * 1e-9 => 0.5f64.max(high.abs() * 0.1),
            _ => (high - low) * padding,
        };
        let whole = values.iter().all(|value| value.fract() == 0.0);
        let mut scale = Self { spacing: kind, low: low - margin, high: high + margin, whole, own_ticks: None };
        let are_apart = |pair: &[f64]| scale.place(pair[1]) > scale.place(pair[0]).map(|place| place + 0.085);
        let are_round = values.iter().all(|&value| (value * 1e3).round() / 1e3 == value);
        if *spacing == Spacing::Parameter && values.len() > 1 && are_round && values.windows(2).all(are_apart) {
            scale.own_ticks = Some(values);
        }
        scale
    }

    pub fn is_named(&self) -> bool {
        matches!(self.spacing, Spacing::Names(_))
    }

    /// The place of a value, which lies outside 0 to 1 if the value is off the axis. Zero has no place on a log axis.
    pub fn place(&self, value: f64) -> Option<f64> {
        let along = match &self.spacing {
            Spacing::Log => value.log10(),
            Spacing::Grid(grid) if grid.len() > 1 => {
                let below = grid.partition_point(|&known| known <= value).clamp(1, grid.len() - 1) - 1;
                below as f64 + (value - grid[below]) / (grid[below + 1] - grid[below])
            }
            _ => value,
        };
        Some((along - self.low) / (self.high - self.low)).filter(|place| place.is_finite())
    }

    /// About `wanted` ticks at round values, in the order of those values.
    pub fn ticks(&self, wanted: usize) -> Vec<Tick> {
        let values = match &self.spacing {
            Spacing::Names(names) => {
                let tick =
                    |(row, name): (usize, &String)| Some(Tick { place: self.place(row as f64)?, label: name.clone() });
                return names.iter().enumerate().filter_map(tick).collect();
            }
            Spacing::Grid(grid) if grid.len() <= 2 * wanted || grows_by_a_factor(grid) => grid.clone(),
            Spacing::Grid(grid) => {
                even_ticks(grid[0], grid[grid.len() - 1], wanted, grid.iter().all(|value| value.fract() == 0.0))
            }
            _ if let Some(values) = &self.own_ticks => values.clone(),
            Spacing::Share if wanted < 4 => vec![0.0, 0.5, 1.0],
            Spacing::Share => vec![0.0, 0.25, 0.5, 0.75, 1.0],
            Spacing::Log => log_ticks(self.low, self.high, wanted),
            _ => even_ticks(self.low, self.high, wanted, self.whole),
        };
        let placed: Vec<_> = values.into_iter().filter_map(|value| Some((value, self.place(value)?))).collect();
        let shown: Vec<_> = placed.into_iter().filter(|(_, place)| (-1e-9..=1.0 + 1e-9).contains(place)).collect();
        let as_powers =
            shown.iter().any(|&(value, _)| value.abs() >= 1e5 || value.abs() > 0.0 && value.abs() < 0.00099);
        shown.into_iter().map(|(value, place)| Tick { place, label: tick_label(value, as_powers) }).collect()
    }
}

/// Whether these rising values are spread more evenly in their logarithms than in themselves.
fn grows_by_a_factor(values: &[f64]) -> bool {
    let [least, .., most] = *values else { return false };
    let middle = values[(values.len() - 1) / 2];
    least > 0.0
        && most / least >= 8.0
        && values.len() > 2
        && middle < ((least * most).sqrt() + (least + most) / 2.0) / 2.0
}

fn even_ticks(low: f64, high: f64, wanted: usize, whole: bool) -> Vec<f64> {
    let rough = (high - low) / wanted as f64;
    let decade = 10f64.powf(rough.log10().floor());
    let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * decade * 1.3 >= rough).unwrap_or(10.0);
    let step = (factor * decade).max(if whole { 1.0 } else { 0.0 });
    ((low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64).map(|count| count as f64 * step).collect()
}

/// Ticks between two powers of ten.
fn log_ticks(low: f64, high: f64, wanted: usize) -> Vec<f64> {
    let span = high - low;
    if span < 0.8 {
        return even_ticks(10f64.powf(low), 10f64.powf(high), wanted, false);
    }
    let factors: &[f64] = if span * 3.0 <= wanted as f64 + 2.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let stride = (span / (wanted + 2) as f64).ceil() as i32;
    let powers = (low.floor() as i32..=high.ceil() as i32).filter(|power| power % stride == 0);
    powers.flat_map(|power| factors.iter().map(move |factor| factor * 10f64.powi(power))).collect()
}

/// Such as `0.25`, or `2.5e6` on an axis of very large or small numbers.
fn tick_label(value: f64, as_power: bool) -> String {
    let scientific = format!("{value:.5e}");
    match scientific.split_once('e') {
        Some((digits, power)) if as_power && value != 0.0 => {
            format!("{}e{power}", digits.trim_end_matches('0').trim_end_matches('.'))
        }
        _ => words::number(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(spacing: Spacing, values: &[f64]) -> Vec<String> {
        Scale::fit(&spacing, values.iter().copied(), 0.0).ticks(5).into_iter().map(|tick| tick.label).collect()
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(Spacing::Share, &[]), ["0", "0.25", "0.5", "0.75", "1"]);
        assert_eq!(labels(Spacing::Parameter, &[2.0, 3.0, 4.0]), ["2", "3", "4"]);
        assert_eq!(labels(Spacing::Parameter, &[1.0, 2.0, 4.0, 8.0, 16.0]), ["1", "2", "4", "8", "16"]);
        assert_eq!(labels(Spacing::Parameter, &[1.0, 2.0, 4.0, 4.1, 16.0]), ["1", "2", "5", "10"]);
        assert_eq!(labels(Spacing::Amount, &[0.0, 90.0, 2e6]), ["1e2", "1e3", "1e4", "1e5", "1e6"]);
    }

    #[test]
    fn degenerate_data_still_get_an_axis() {
        for spacing in [Spacing::Linear, Spacing::Log, Spacing::Parameter, Spacing::Amount] {
            for values in [&[][..], &[0.0], &[7.0], &[f64::NAN, 1e300], &[1e-300, 1e300], &[1e15, 1e15 + 1.0]] {
                let count = labels(spacing.clone(), values).len();
                assert!((1..=12).contains(&count), "{count} ticks for {spacing:?} over {values:?}");
            }
        }
    }
}
