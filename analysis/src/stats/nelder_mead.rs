//! Nelder and Mead's simplex search.

use std::array::from_fn;

const MOST_STEPS: usize = 4000;

/// A local minimum of `cost` and its value, from a simplex that reaches `steps` from `start` along each axis. The search
/// ends when the simplex has shrunk to `tolerance` times that. NaN counts as infinite.
pub fn minimize<const N: usize>(
    cost: impl Fn(&[f64; N]) -> f64,
    start: [f64; N],
    steps: [f64; N],
    tolerance: f64,
) -> ([f64; N], f64) {
    let vertex = |place: [f64; N]| (place, cost(&place).min(f64::INFINITY));
    let corner = |axis| from_fn(|other| start[other] + if other == axis { steps[axis] } else { 0.0 });
    let mut simplex: Vec<_> = (0..=N).map(|axis| vertex(corner(axis))).collect();
    for _ in 0..MOST_STEPS {
        simplex.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (best, worst) = (simplex[0], simplex[N]);
        let is_near =
            |place: &[f64; N]| (0..N).all(|axis| (place[axis] - best.0[axis]).abs() <= tolerance * steps[axis]);
        if simplex.iter().all(|(place, _)| is_near(place)) {
            break;
        }
        let center: [f64; N] =
            from_fn(|axis| simplex[..N].iter().map(|(place, _)| place[axis]).sum::<f64>() / N as f64);
        let along = |factor: f64| vertex(from_fn(|axis| center[axis] + factor * (center[axis] - worst.0[axis])));
        let reflected = along(1.0);
        if reflected.1 < best.1 {
            simplex[N] = std::cmp::min_by(reflected, along(2.0), |a, b| a.1.total_cmp(&b.1));
        } else if reflected.1 < simplex[N - 1].1 {
            simplex[N] = reflected;
        } else if let contracted = along(if reflected.1 < worst.1 { 0.5 } else { -0.5 })
            && contracted.1 < reflected.1.min(worst.1)
        {
            simplex[N] = contracted;
        } else {
            simplex[1..].iter_mut().for_each(|own| *own = vertex(from_fn(|axis| (own.0[axis] + best.0[axis]) / 2.0)));
        }
    }
    simplex[0]
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_follows_rosenbrocks_valley_past_a_region_without_values() {
        let valley =
            |&[x, y]: &[f64; 2]| if y > 1.4 { f64::NAN } else { 100.0 * (y - x * x).powi(2) + (1.0 - x).powi(2) };
        let ([x, y], _) = super::minimize(valley, [-1.2, 1.0], [0.5, 0.5], 1e-9);
        assert!((x - 1.0).abs() < 1e-6 && (y - 1.0).abs() < 1e-6);
    }
}
