//! Equation 4.4 of Rückert's thesis, n_c = (a · log2 neg)^(b · pos + c), fitted to measured crossings.
//!
//! The fit is by least squares on ln n_c. The crossings span orders of magnitude and their errors are relative, so on
//! a linear scale the largest few would decide alone.

use super::{Estimate, nelder_mead, student_95};
use campaign::crossing::numeric::Z95;
use problems::rng::Rng;
use rayon::prelude::*;

const REPLICATES: u64 = 400;
const MOST_FOLDS: usize = 50;
/// Values of ln a, b and c from which the search starts.
const STARTS: [[f64; 3]; 4] = [[0.0, 0.05, 1.0], [1.5, 0.1, 0.3], [0.5, 0.02, 0.7], [3.0, 0.0, 0.5]];
const STEPS: [f64; 3] = [0.3, 0.01, 0.1];

/// A measured crossing.
#[derive(Clone, Copy, Debug)]
pub struct Measured {
    /// The positive examples.
    pub pos: f64,
    /// The negative examples, at least 2.
    pub neg: f64,
    /// The number of variables at the crossing.
    pub critical: f64,
    /// The standard error of its logarithm.
    pub error: f64,
}

/// The fitted law.
#[derive(Clone, Debug)]
pub struct Law {
    /// a, b and c.
    pub parameters: [Estimate; 3],
    /// For each crossing, what the law gives there.
    pub predicted: Vec<f64>,
    /// For each crossing, what a law gives there that was fitted without it; NaN if the others do not fix one.
    pub held_out: Vec<f64>,
}

/// A crossing in the terms in which the law is a product of two linear factors.
#[derive(Clone, Copy)]
struct Datum {
    pos: f64,
    log_log_neg: f64,
    log_critical: f64,
}

impl Datum {
    fn predict(&self, &[log_a, b, c]: &[f64; 3]) -> f64 {
        (log_a + self.log_log_neg) * (b * self.pos + c)
    }
}

impl Law {
    /// Fits the law, or says what it lacks.
    pub fn fit(crossings: &[Measured]) -> Result<Self, String> {
        let datum = |measured: &Measured| Datum {
            pos: measured.pos,
            log_log_neg: measured.neg.log2().ln(),
            log_critical: measured.critical.ln(),
        };
        let data: Vec<Datum> = crossings.iter().map(datum).collect();
        check_design(&data, 4)?;
        let ends = STARTS.map(|start| descend(&data, descend(&data, start, 1e-4).0, 1e-9));
        let (best, squares) = ends.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are starts");
        let [log_a, b, c] = bootstrap(crossings, &data, best, squares);
        let a = Estimate { value: log_a.value.exp(), low: log_a.low.exp(), high: log_a.high.exp() };
        let predicted = data.iter().map(|datum| datum.predict(&best).exp()).collect();
        Ok(Self { parameters: [a, b, c], predicted, held_out: held_out(&data, best) })
    }
}

/// The root mean square of the relative errors of `predicted`.
pub fn relative_error(crossings: &[Measured], predicted: &[f64]) -> f64 {
    let squares = crossings.iter().zip(predicted).map(|(measured, own)| (own / measured.critical - 1.0).powi(2));
    (squares.sum::<f64>() / crossings.len() as f64).sqrt()
}

fn check_design(data: &[Datum], fewest: usize) -> Result<(), String> {
    let varies = |value: fn(&Datum) -> f64| data.iter().any(|datum| value(datum) != value(&data[0]));
    let needs = [
        (varies(|datum| datum.pos), "two or more values of `pos`".into()),
        (varies(|datum| datum.log_log_neg), "two or more values of `neg` above 1".into()),
        (data.len() >= fewest, format!("{fewest} or more curves in all (it has {})", data.len())),
    ];
    let missing: Vec<String> = needs.into_iter().filter(|(is_met, _)| !is_met).map(|(_, need)| need).collect();
    if missing.is_empty() { Ok(()) } else { Err(format!("the law needs crossings at {}", missing.join(", and "))) }
}

fn descend(data: &[Datum], start: [f64; 3], tolerance: f64) -> ([f64; 3], f64) {
    let squares = |law: &[f64; 3]| data.iter().map(|datum| (datum.predict(law) - datum.log_critical).powi(2)).sum();
    nelder_mead::minimize(squares, start, STEPS, tolerance)
}

/// Percentile intervals from crossings drawn around the law. Each scatters by its own error and by what the law misses
/// beyond the errors. Resampling the cells themselves would leave small designs without a second `pos` or `neg`.
fn bootstrap(crossings: &[Measured], data: &[Datum], best: [f64; 3], squares: f64) -> [Estimate; 3] {
    let freedom = data.len() as u64 - 3;
    let measuring = crossings.iter().map(|measured| measured.error.powi(2)).sum::<f64>() / data.len() as f64;
    // A misfit that few residuals measure is itself in doubt.
    let misfit = (squares / freedom as f64 - measuring).max(0.0) * (student_95(freedom) / Z95).powi(2);
    let replicate = |number| {
        let mut rng = Rng::new(number);
        let redraw = |(datum, measured): (&Datum, &Measured)| {
            let noise = normal(&mut rng) * (measured.error.powi(2) + misfit).sqrt();
            Datum { log_critical: datum.predict(&best) + noise, ..*datum }
        };
        descend(&data.iter().zip(crossings).map(redraw).collect::<Vec<_>>(), best, 1e-4).0
    };
    let mut replicates: Vec<[f64; 3]> = (0..REPLICATES).into_par_iter().map(replicate).collect();
    std::array::from_fn(|place| {
        replicates.sort_by(|a, b| a[place].total_cmp(&b[place]));
        let [low, high] =
            [REPLICATES / 40 - 1, REPLICATES - REPLICATES / 40].map(|rank| replicates[rank as usize][place]);
        Estimate { value: best[place], low: low.min(best[place]), high: high.max(best[place]) }
    })
}

/// A standard normal draw, after Box and Muller.
pub(super) fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.unit()).ln()).sqrt() * (std::f64::consts::TAU * rng.unit()).cos()
}

fn held_out(data: &[Datum], best: [f64; 3]) -> Vec<f64> {
    let folds = data.len().min(MOST_FOLDS);
    let without = |fold: usize| {
        let kept: Vec<Datum> = (0..data.len()).filter(|place| place % folds != fold).map(|place| data[place]).collect();
        check_design(&kept, 3).map_or([f64::NAN; 3], |()| descend(&kept, best, 1e-7).0)
    };
    let laws: Vec<[f64; 3]> = (0..folds).into_par_iter().map(without).collect();
    data.iter().zip(laws.iter().cycle()).map(|(datum, law)| datum.predict(law).exp()).collect()
}
