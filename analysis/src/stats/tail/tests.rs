use super::*;
use crate::stats::law::normal;
use problems::rng::Rng;

fn exponential(rng: &mut Rng) -> f64 {
    -(1.0 - rng.unit()).ln()
}

fn pareto(index: f64, rng: &mut Rng) -> f64 {
    (exponential(rng) / index).exp()
}

/// Devroye's rejection method, which shares nothing with the code under test.
fn zipf(alpha: f64, xmin: f64, rng: &mut Rng) -> f64 {
    let growth = |x: f64| (1.0 + 1.0 / x).powf(alpha - 1.0);
    let weight = |x: f64| x * (growth(x) - 1.0) / growth(x);
    loop {
        let x = (xmin * pareto(alpha - 1.0, rng)).floor();
        if rng.unit() * weight(x) <= weight(xmin) {
            return x;
        }
    }
}

/// `draw` gives a value and the limit at which it is censored.
fn limited(count: usize, is_discrete: bool, mut draw: impl FnMut() -> (f64, f64)) -> Sample {
    let (observed, censored): (Vec<_>, Vec<_>) = (0..count).map(|_| draw()).partition(|(value, limit)| value <= limit);
    Sample::of(observed.iter().map(|pair| pair.0).collect(), censored.iter().map(|pair| pair.1).collect(), is_discrete)
}

fn sample(count: usize, is_discrete: bool, mut draw: impl FnMut() -> f64) -> Sample {
    limited(count, is_discrete, || (draw(), f64::INFINITY))
}

fn tail(sample: &Sample) -> Tail {
    Tail::of(sample, &Options { replicates: Some(40), ..Options::default() })
}

#[test]
fn discrete_exponents_need_no_continuous_approximation() {
    for xmin in [1.0, 2.0, 5.0] {
        let mut rng = Rng::new(xmin as u64);
        let fit = power_law(&sample(100_000, true, || zipf(2.5, xmin, &mut rng)), &Options::default()).unwrap();
        assert!((fit.law.alpha - 2.5).abs() < 0.05, "{fit:?}");
    }
}

#[test]
fn the_search_for_xmin_agrees_with_the_exhaustive_one() {
    for seed in 0..120 {
        let (mut rng, is_discrete) = (Rng::new(seed), seed % 2 == 0);
        let sample = limited(40 + rng.below(300), is_discrete, || {
            let value = if rng.coin() { 8.0 * pareto(1.2, &mut rng) } else { 20.0 * rng.unit() };
            let limit = [f64::INFINITY, 60.0, (200.0 * rng.unit()).ceil()][seed as usize % 3];
            (if is_discrete || seed % 5 == 0 { value.round() } else { value }, limit)
        });
        let ladder = Ladder::new(&sample);
        let every = sample.steps().iter().filter_map(|step| ladder.from(step.value));
        assert_eq!(ladder.best(), every.min_by(|a, b| a.ks.total_cmp(&b.ks)), "seed {seed}");
    }
}

#[test]
fn millions_of_distinct_values_are_searched() {
    let mut rng = Rng::new(0);
    // In rising order, as running sums of exponential spacings.
    let (mut sample, mut hazard) = (Sample::new(false), 0.0);
    for left in (1..=5_000_000).rev() {
        hazard += exponential(&mut rng) / f64::from(left);
        sample.push(crate::stats::Step::new((hazard / 1.5).exp(), 1, false));
    }
    assert!((power_law(&sample, &Options::default()).unwrap().law.alpha - 2.5).abs() < 0.01);
}

#[test]
fn with_a_fifth_censored_the_interval_covers_the_index() {
    for is_discrete in [false, true] {
        let covers = |seed: &u64| {
            let mut rng = Rng::new(*seed);
            let mut draw = || if is_discrete { zipf(1.6, 10.0, &mut rng) } else { 10.0 * pareto(0.6, &mut rng) };
            let tail = tail(&limited(500, is_discrete, || (draw(), 144.0)));
            assert!((60..140).contains(&tail.censored));
            let Estimate { low, high, .. } = tail.tested.unwrap().index;
            (low..high).contains(&0.6)
        };
        let covered = (0..100).filter(covers).count();
        assert!(covered >= 90, "{covered}");
    }
}

#[test]
fn limits_that_differ_from_run_to_run_do_not_bias_the_index() {
    let mut rng = Rng::new(0);
    let sample = limited(20_000, true, || (zipf(1.8, 3.0, &mut rng), (3.0 * pareto(0.3, &mut rng)).round()));
    let tested = tail(&sample).tested.unwrap();
    assert!((tested.index.value - 0.8).abs() < 0.03 && tested.p > 0.05, "{tested:?}");
}

#[test]
fn all_censored_gives_no_estimate_and_the_reason() {
    let tail = tail(&limited(1000, true, || (9.0, 5.0)));
    assert_eq!(
        (tail.tested, tail.verdict()),
        (None, (Verdict::NotEnoughData, "every value is censored; raise the limit"))
    );
}

#[test]
fn light_tails_are_not_called_heavy() {
    type Draw = fn(&mut Rng) -> f64;
    let lights: [(bool, Draw); 6] = [
        (false, exponential),
        (true, |rng| (exponential(rng) * 2.0).ceil()),
        (true, |rng| (exponential(rng) * 5000.0).ceil()),
        (false, |rng| 100.0 + normal(rng)),
        (true, |rng| rng.below(50) as f64),
        (true, |_| 25.0),
    ];
    for (number, (is_discrete, draw)) in lights.into_iter().enumerate() {
        for seed in 0..24 {
            let (mut rng, count) = (Rng::new(seed), [100, 500, 5000][seed as usize % 3]);
            let tail = tail(&sample(count, is_discrete, || draw(&mut rng)));
            let (verdict, _) = tail.verdict();
            assert!(verdict != Verdict::Heavy && (count < 5000 || verdict == Verdict::NotHeavy), "{number}: {tail:?}");
        }
    }
}

#[test]
fn a_power_law_above_any_body_is_heavy_and_its_p_is_uniform() {
    let mut small = 0;
    for seed in 0..100 {
        let (mut rng, is_discrete) = (Rng::new(seed), seed % 2 == 0);
        let tail = tail(&sample(1500, is_discrete, || match (rng.coin(), is_discrete) {
            (true, _) => (10.0 * rng.unit()).floor(),
            (_, true) => zipf(2.0, 10.0, &mut rng),
            (_, false) => 10.0 * pareto(1.0, &mut rng),
        }));
        assert_eq!(tail.verdict().0, Verdict::Heavy, "{tail:?}");
        small += u32::from(tail.tested.unwrap().p < 0.3);
    }
    // With the data's `xmin` kept in the replicates, their distances would be greater, and `p` would hardly be small.
    assert!((18..=42).contains(&small), "{small}");
}

#[test]
fn a_log_normal_tail_is_told_from_a_power_law() {
    let mut rng = Rng::new(0);
    let sample = sample(20_000, false, || (2.0 * normal(&mut rng)).exp());
    let tested = Tail::of(&sample, &Options { xmin: Some(1.0), ..Options::default() }).tested.unwrap();
    assert!(tested.p < 0.01 && tested.log_normal.ratio < -100.0 && tested.exponential.ratio > 100.0, "{tested:?}");
}

#[test]
fn an_early_cutoff_hides_no_heavy_tail_and_makes_none() {
    for seed in 0..20 {
        let mut rng = Rng::new(seed);
        // Like a backtracking search, whose curve falls slowly over decades, in stairs.
        let stairs = limited(2000, true, || {
            ((30f64.powf((6.0 * rng.unit()).floor()) * 40.0 * exponential(&mut rng)).ceil(), 1e6)
        });
        assert_eq!(tail(&stairs).verdict().0, Verdict::Heavy, "{:?}", tail(&stairs));
        let memoryless = limited(2000, true, || ((1e6 * exponential(&mut rng)).ceil(), [2e5, 1e6][seed as usize % 2]));
        assert_ne!(tail(&memoryless).verdict().0, Verdict::Heavy);
    }
}
