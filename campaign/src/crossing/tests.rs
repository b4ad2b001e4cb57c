use super::numeric::{bisect, normal_cdf};
use super::*;
use problems::rng::Rng;

const TRIALS: u32 = 1000;

/// A curve whose crossing is known.
#[derive(Clone, Copy)]
struct Truth {
    name: &'static str,
    share: fn(f64) -> f64,
    whole_numbers: bool,
    /// The first value, the step and the length of a grid across it.
    grid: (f64, f64, u32),
}

const fn truth(name: &'static str, whole_numbers: bool, grid: (f64, f64, u32), share: fn(f64) -> f64) -> Truth {
    Truth { name, share, whole_numbers, grid }
}

const TRUTHS: [Truth; 7] = [
    truth("log-normal", true, (8.0, 4.0, 30), |x| normal_cdf((x / 46.5).ln() / 0.28)),
    truth("normal", true, (10.0, 10.0, 20), |x| normal_cdf((x - 93.0) / 22.0)),
    truth("Gumbel", true, (100.0, 5.0, 40), |x| (-(-(x - 165.0) / 20.0).exp()).exp()),
    truth("steep", true, (8.0, 1.0, 14), |x| normal_cdf((x - 14.3) / 1.2)),
    truth("a jump", true, (1.0, 1.0, 8), |x| [0.0, 0.0, 0.15, 0.93, 1.0][(x as usize).min(4)]),
    truth("falling logistic", false, (3.0, 0.1, 30), |x| 1.0 / (1.0 + ((x - 4.36) / 0.17).exp())),
    truth("falling Weibull", false, (1.0, 0.25, 30), |x| (-(x / 4.6).powi(7)).exp()),
];

impl Truth {
    fn rising(&self) -> bool {
        (self.share)(1000.0) > 0.5
    }

    fn crossing(&self) -> f64 {
        let share = |x: f64| match self.whole_numbers {
            true => (self.share)(x.floor()) * (1.0 - x.fract()) + (self.share)(x.floor() + 1.0) * x.fract(),
            false => (self.share)(x),
        };
        bisect(1.0, 1000.0, |x| (share(x) < 0.5) == self.rising())
    }

    fn fill(&self, point: &mut Point, total: u32, rng: &mut Rng) {
        let share = (self.share)(point.x);
        point.soluble += (point.instances()..total.into()).filter(|_| rng.chance(share)).count() as u32;
        point.insoluble = total - point.soluble;
    }

    fn on_grid(&self, instances: u32, rng: &mut Rng) -> Vec<Point> {
        let (from, step, length) = self.grid;
        let mut points: Vec<_> = (0..length).map(|place| point(from + step * f64::from(place), 0, 0, 0)).collect();
        points.iter_mut().for_each(|point| self.fill(point, instances, rng));
        points
    }

    fn search(&self) -> Search {
        let (whole_numbers, rising) = (self.whole_numbers, self.rising());
        Search { whole_numbers, low: 1.0, high: 1e6, start: 2.0, rising, precision: 0.01, max_instances: 100_000 }
    }

    fn searched(&self, search: &Search, rng: &mut Rng) -> Vec<Point> {
        run(search, |point, total| self.fill(point, total, rng))
    }

    /// Checks the coverage of the interval, and that the estimate's bias is small beside its scatter.
    fn assert_honest(&self, design: &str, mut sample: impl FnMut(&mut Rng) -> Vec<Point>) {
        let (truth, mut rng) = (self.crossing(), Rng::new(1));
        let (mut covered, mut errors, mut squares, mut spent) = (0, 0.0, 0.0, 0);
        for _ in 0..TRIALS {
            let points = sample(&mut rng);
            let found = estimate(&points, self.whole_numbers).unwrap();
            covered += u32::from((found.low.unwrap()..=found.high.unwrap()).contains(&truth));
            errors += found.at - truth;
            squares += (found.at - truth).powi(2);
            spent += instances(&points);
        }
        let bias = errors / (squares * f64::from(TRIALS)).sqrt();
        let summary = format!("{}, {design}: covered {covered}, bias {bias:.2}, instances {}", self.name, spent / 1000);
        println!("{summary}");
        assert!((930..=970).contains(&covered) && bias.abs() < 0.4, "{summary}");
    }
}

fn point(x: f64, soluble: u32, insoluble: u32, undecided: u32) -> Point {
    Point { x, soluble, insoluble, undecided }
}

fn run(search: &Search, mut fill: impl FnMut(&mut Point, u32)) -> Vec<Point> {
    let mut points: Vec<Point> = Vec::new();
    for _ in 0..200 {
        let round = search.next_round(&points);
        if round.is_empty() {
            return points;
        }
        for (x, total) in round {
            assert!((search.low..=search.high).contains(&x) && (x * 1e4).round() / 1e4 == x);
            let place = points.partition_point(|point| point.x < x);
            if points.get(place).is_none_or(|point| point.x != x) {
                points.insert(place, point(x, 0, 0, 0));
            }
            assert!(u64::from(total) > points[place].instances());
            fill(&mut points[place], total);
        }
    }
    panic!("the search does not end: {points:?}");
}

#[test]
fn the_interval_of_a_grid_covers_the_crossing_95_times_in_100() {
    for truth in TRUTHS {
        for instances in [20, 100] {
            truth.assert_honest(&format!("{instances} a cell"), |rng| truth.on_grid(instances, rng));
        }
    }
}

#[test]
fn the_interval_of_a_search_covers_the_crossing_95_times_in_100() {
    for (truth, precision) in
        TRUTHS.map(|truth| (truth, 0.01)).into_iter().chain([(TRUTHS[0], 0.03), (TRUTHS[1], 0.05)])
    {
        truth.assert_honest(&format!("adaptive to {precision}"), |rng| {
            let points = truth.searched(&Search { precision, ..truth.search() }, rng);
            assert!(estimate(&points, truth.whole_numbers).unwrap().precision().unwrap() <= precision);
            points
        });
    }
}

#[test]
fn the_search_spends_little_more_than_one_that_knew_the_crossing() {
    let least = (numeric::Z95 * 0.5 * 0.28 / numeric::normal_density(0.0) / 0.01).powi(2);
    let spent = (0..20).map(|seed| instances(&TRUTHS[0].searched(&TRUTHS[0].search(), &mut Rng::new(seed))));
    assert!(spent.sum::<u64>() as f64 / 20.0 < 1.3 * least);
}

#[test]
fn the_search_keeps_to_its_budget_and_finds_a_crossing_below_its_start() {
    for max_instances in [1, 50, 999] {
        let search = Search { max_instances, ..TRUTHS[0].search() };
        assert_eq!(instances(&TRUTHS[0].searched(&search, &mut Rng::new(0))), max_instances);
    }
    let points = TRUTHS[0].searched(&Search { start: 5000.0, ..TRUTHS[0].search() }, &mut Rng::new(0));
    assert!((estimate(&points, true).unwrap().at / 46.5 - 1.0).abs() < 0.02);
}

#[test]
fn the_search_gives_up_early_where_there_is_nothing_to_find() {
    type Fill = fn(&mut Point, u32);
    let hard_middle: Fill = |point, total| match point.x {
        ..20.0 => point.insoluble = total,
        ..60.0 => point.undecided = total,
        _ => point.soluble = total,
    };
    let cases: [(Fill, NoCrossing); 4] = [
        (|point, total| point.soluble = total, NoCrossing::NeverCrosses),
        (|point, total| point.insoluble = total, NoCrossing::NeverCrosses),
        (|point, total| point.undecided = total, NoCrossing::Undecided),
        (hard_middle, NoCrossing::Undecided),
    ];
    for (fill, why) in cases {
        let points = run(&TRUTHS[0].search(), fill);
        assert_eq!(estimate(&points, true), Err(why));
        assert!(instances(&points) < 1000);
    }
}

#[test]
fn a_jump_across_a_gap_could_lie_anywhere_in_it() {
    let found = estimate(&[point(10.0, 0, 500, 0), point(20.0, 500, 0, 0)], true).unwrap();
    assert!(found.low.unwrap() < 10.001 && found.high.unwrap() > 19.999);
}

#[test]
fn undecided_instances_widen_the_interval_both_ways() {
    let curve = |open| [point(7.0, 300, 700 - open, open), point(8.0, 700 - open, 300, open)];
    let (sure, unsure) = (estimate(&curve(0), true).unwrap(), estimate(&curve(40), true).unwrap());
    assert!(unsure.low.unwrap() < sure.low.unwrap() - 0.04 && unsure.high.unwrap() > sure.high.unwrap() + 0.04);
    assert_eq!(estimate(&curve(51), true), Err(NoCrossing::Undecided));
}

#[test]
fn the_width_runs_from_a_tenth_to_nine_tenths() {
    let found = estimate(&TRUTHS[5].on_grid(20_000, &mut Rng::new(0)), false).unwrap();
    assert!((found.width.unwrap() / (2.0 * 0.17 * 9f64.ln()) - 1.0).abs() < 0.02 && !found.rising);
}

#[test]
fn any_points_give_an_ordered_interval_within_them_or_none() {
    let mut rng = Rng::new(0);
    for trial in 0..5000 {
        let (length, most) = (rng.below(9), [2, 5, 2000][trial % 3]);
        let mut count = |most| rng.below(most) as u32;
        let points: Vec<_> =
            (0..length).map(|x| point((x * (1 + trial % 2)) as f64, count(most), count(most), count(9) / 8)).collect();
        if let Ok(Crossing { at, low, high, .. }) = estimate(&points, trial % 5 < 3) {
            let ends = [0.0, low.unwrap_or(at), at, high.unwrap_or(at), points[length - 1].x];
            assert!(ends.is_sorted(), "{ends:?} from {points:?}");
        }
    }
}
