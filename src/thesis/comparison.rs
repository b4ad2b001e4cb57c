//! Our values beside the printed ones, with a verdict on each pair.

use super::printed::{Claim, Quantity};
use analysis::Table;
use analysis::stats::{Clustered, Estimate};
use analysis::views::Request;
use anyhow::Context;
use problems::Value;

/// Computes a view of one campaign.
pub type Views<'a> = &'a dyn Fn(&Request) -> anyhow::Result<Table>;

/// From our 95% interval to the 99% interval of a difference between two samples like ours. At 95%, a dozen of the
/// rows would differ by chance.
const WIDENING: f64 = std::f64::consts::SQRT_2 * 2.576 / 1.960;

/// No column of a view: see [`success_per_try`].
const SUCCESS_PER_TRY: &str = "success_per_try";

/// The tries that the thesis makes on an instance.
const TRIES: u64 = 10;

/// How our value stands to a printed one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Agrees,
    Explained,
    Unexplained,
    NotRun,
}

impl Verdict {
    pub const ALL: [Self; 4] = [Self::Agrees, Self::Explained, Self::Unexplained, Self::NotRun];

    pub fn name(self) -> &'static str {
        ["agrees", "explained", "unexplained", "not_run"][self as usize]
    }
}

/// One printed value and ours.
pub struct Pair<'a> {
    quantity: &'a Quantity,
    at: String,
    printed: &'a Value,
    ours: Option<Estimate>,
}

impl<'a> Pair<'a> {
    pub const COLUMNS: [&'static str; 7] = ["quantity", "at", "printed", "ours", "ours_low", "ours_high", "verdict"];

    /// The pairs of one quantity. A campaign that was not run has no `views`.
    pub fn all_of(quantity: &'a Quantity, views: Option<Views>) -> anyhow::Result<Vec<Self>> {
        let pair = |(at, printed): (String, &'a Value)| {
            let ours = views.map(|views| measure(quantity, &at, views)).transpose();
            let ours = ours.with_context(|| format!("{}: {} at {at}", quantity.campaign, quantity.what))?;
            Ok(Self { quantity, at, printed, ours })
        };
        quantity.values().map(pair).collect()
    }

    pub fn verdict(&self) -> Verdict {
        match self.ours.zip(self.printed.number()) {
            None => Verdict::NotRun,
            Some((ours, printed)) if agrees(ours, self.quantity.claim, printed) => Verdict::Agrees,
            Some((ours, _)) if self.quantity.why.is_some() && !ours.value.is_nan() => Verdict::Explained,
            Some(_) => Verdict::Unexplained,
        }
    }

    /// Why the two differ, if they do and that is known.
    pub fn explanation(&self) -> Option<&'a str> {
        self.quantity.why.as_deref().filter(|_| self.verdict() == Verdict::Explained)
    }

    /// Its values for [`Pair::COLUMNS`].
    pub fn row(&self) -> Vec<Value> {
        let Estimate { value, low, high } = self.ours.unwrap_or(Estimate::UNKNOWN);
        let bound = match self.quantity.claim {
            Claim::About => "",
            Claim::AtMost => ", at most",
            Claim::AtLeast => ", at least",
        };
        let labels = [format!("{}{bound}", self.quantity.what).into(), self.at.as_str().into(), self.printed.clone()];
        labels.into_iter().chain([value, low, high].map(Value::from)).chain([self.verdict().name().into()]).collect()
    }
}

fn agrees(ours: Estimate, claim: Claim, printed: f64) -> bool {
    // `max` turns the NaN of an unknown end into no allowance.
    let allowance = |reach: f64| WIDENING * reach.max(0.0);
    match claim {
        Claim::About => {
            (-allowance(ours.value - ours.low)..=allowance(ours.high - ours.value)).contains(&(printed - ours.value))
        }
        Claim::AtMost => ours.value <= printed,
        Claim::AtLeast => ours.value >= printed,
    }
}

fn measure(quantity: &Quantity, at: &str, views: Views) -> anyhow::Result<Estimate> {
    let ask = |at: &str| {
        views(&Request { filters: at.split_whitespace().map(String::from).collect(), ..Request::of(&quantity.view) })
    };
    let table = ask(at)?;
    let Estimate { value, low, high } = match (quantity.view.as_str(), quantity.column.as_str()) {
        ("runs", SUCCESS_PER_TRY) => success_per_try(&table),
        ("runs", column) => mean_share(&table, column),
        (_, column) => first(&table, column),
    };
    let factor = quantity.times.unwrap_or(1.0);
    let Some(divisor) = &quantity.over else {
        return Ok(Estimate { value: value * factor, low: low * factor, high: high * factor });
    };
    let other = divisor.at.as_ref().map(|other| ask(other)).transpose()?;
    let divisor = first(other.as_ref().unwrap_or(&table), &divisor.column);
    Ok(Estimate { value: value * factor / divisor.value, ..Estimate::UNKNOWN })
}

/// A column of the first row, with its interval.
fn first(table: &Table, column: &str) -> Estimate {
    let number = |name: &str| table.rows.first().and_then(|row| table.get(row, name).number()).unwrap_or(f64::NAN);
    Estimate { value: number(column), low: number(&format!("{column}_low")), high: number(&format!("{column}_high")) }
}

/// The mean of a measure between 0 and 1, with its interval.
fn mean_share(runs: &Table, column: &str) -> Estimate {
    const PARTS: f64 = 1e9;
    let mut parts = Clustered::default();
    for share in runs.rows.iter().filter_map(|run| runs.get(run, column).number()) {
        parts.add((share * PARTS).round() as u64);
        parts.end_cluster();
    }
    let (value, reach) = (parts.mean() / PARTS, parts.reach().unwrap_or(f64::NAN) / PARTS);
    Estimate { value, low: value - reach, high: value + reach }
}

/// The share of successes among each instance's first ten tries, from runs of up to ten tries laid end to end.
/// Counting all their tries would give the hard instances more weight.
fn success_per_try(runs: &Table) -> Estimate {
    let count = |row: &[Value], column| runs.get(row, column).count().unwrap_or(0);
    let mut successes = Clustered::default();
    for instance in runs.rows.chunk_by(|a, b| count(a, "instance") == count(b, "instance")) {
        let tries = instance.iter().flat_map(|run| {
            let tries = (count(run, "cost") * TRIES).div_ceil(count(run, "cutoff").max(1)).max(1);
            (1..=tries).map(move |attempt| attempt == tries && runs.get(run, "status").text() == Some("soluble"))
        });
        tries.take(TRIES as usize).for_each(|solved| successes.add(solved.into()));
        successes.end_cluster();
    }
    successes.share_bounds().map_or(Estimate::UNKNOWN, |(low, high)| Estimate { value: successes.mean(), low, high })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdicts(quantity: &str, ours: [f64; 3]) -> Vec<&'static str> {
        let quantity: Quantity =
            toml::from_str(&format!("column = 'x'\nacross = ['a', 'b', 'c']\n{quantity}")).unwrap();
        let table = Table { rows: vec![ours.map(Value::from).into()], ..Table::new(["x", "x_low", "x_high"]) };
        let pairs = Pair::all_of(&quantity, Some(&|_| Ok(table.clone()))).unwrap();
        pairs.iter().map(|pair| pair.verdict().name()).collect()
    }

    #[test]
    fn a_value_agrees_within_the_error_of_both_samples() {
        let (printed, ours) = ("printed = [['', [8, 8.2, 13.6]]]", [10.0, 9.0, 12.0]);
        assert_eq!(verdicts(printed, ours), ["unexplained", "agrees", "agrees"]);
        assert_eq!(verdicts(&format!("{printed}\nwhy = 'so'"), ours), ["explained", "agrees", "agrees"]);
        assert_eq!(verdicts(printed, [8.0, f64::NAN, f64::NAN]), ["agrees", "unexplained", "unexplained"]);
    }

    #[test]
    fn a_bound_holds_on_one_side_and_a_missing_value_is_never_explained() {
        let (printed, ours) = ("printed = [['', [1, 10, 100]]]", [10.0, 9.0, 11.0]);
        assert_eq!(verdicts(&format!("{printed}\nclaim = 'at-most'"), ours), ["unexplained", "agrees", "agrees"]);
        assert_eq!(verdicts(&format!("{printed}\nclaim = 'at-least'"), ours), ["agrees", "agrees", "unexplained"]);
        assert_eq!(verdicts(&format!("{printed}\nwhy = 'so'"), [f64::NAN; 3]), ["unexplained"; 3]);
    }

    #[test]
    fn every_instance_counts_with_ten_tries() {
        let mut runs = Table::new(["instance", "status", "cost", "cutoff"]);
        let mut add = |instance: u32, status: &str, cost: u32| {
            runs.rows.push(vec![instance.into(), status.into(), cost.into(), 1000.into()]);
        };
        (0..10).for_each(|_| add(0, "soluble", 100));
        // Tries 3 and 4 succeed, and the next success comes after the tenth.
        [201, 0, 601, 5].into_iter().for_each(|cost| add(1, "soluble", cost));
        (0..10).for_each(|_| add(2, "unknown", 1000));
        assert!((success_per_try(&runs).value - 12.0 / 30.0).abs() < 1e-12);
    }
}
