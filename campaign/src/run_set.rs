//! Sets of runs of one row, as few rectangles of instances by runs.

use crate::RunKey;
use std::ops::Range;

/// Every run in a range, on every instance in a range. Ends are excluded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The first instance and the first run.
    pub start: RunKey,
    /// The instance and the run after the last.
    pub end: RunKey,
}

impl Span {
    /// The product of two ranges.
    pub fn new(instances: Range<u32>, runs: Range<u32>) -> Self {
        let start = RunKey { instance: instances.start, run: runs.start };
        Self { start, end: RunKey { instance: instances.end, run: runs.end } }
    }

    /// Its instances.
    pub fn instances(self) -> Range<u32> {
        self.start.instance..self.end.instance
    }

    /// Its runs on each instance.
    pub fn runs(self) -> Range<u32> {
        self.start.run..self.end.run
    }

    /// The number of its runs in all.
    pub fn count(self) -> u64 {
        self.instances().len() as u64 * self.runs().len() as u64
    }

    /// Its run number `place`, in the order of keys.
    #[inline]
    pub fn key(self, place: u64) -> RunKey {
        let width = self.runs().len() as u64;
        RunKey { instance: self.start.instance + (place / width) as u32, run: self.start.run + (place % width) as u32 }
    }

    /// Its runs in order.
    pub fn keys(self) -> impl Iterator<Item = RunKey> {
        (0..self.count()).map(move |place| self.key(place))
    }

    fn holds(self, other: Self) -> bool {
        let within = |outer: Range<u32>, inner: Range<u32>| outer.start <= inner.start && inner.end <= outer.end;
        within(self.instances(), other.instances()) && within(self.runs(), other.runs())
    }
}

/// A set of runs.
///
/// Its spans are sorted, and form bands: two spans have the same instances or none in common. A campaign has a few
/// sets for each of millions of rows, so the usual set of one span allocates nothing.
#[derive(Clone, Debug)]
pub struct RunSet(Spans);

#[derive(Clone, Debug)]
enum Spans {
    AtMostOne(Span),
    Many(Box<[Span]>),
}

impl Default for RunSet {
    fn default() -> Self {
        Span::default().into()
    }
}

impl From<Span> for RunSet {
    fn from(span: Span) -> Self {
        Self(Spans::AtMostOne(span))
    }
}

impl RunSet {
    /// The same `runs` on each of the rising `instances`.
    pub fn of_instances(instances: impl IntoIterator<Item = u32>, runs: Range<u32>) -> Self {
        let mut bands = Bands::default();
        instances.into_iter().for_each(|instance| bands.push(instance..instance + 1, std::slice::from_ref(&runs)));
        bands.finish()
    }

    /// Its spans, none of them empty.
    pub fn spans(&self) -> &[Span] {
        match &self.0 {
            Spans::AtMostOne(span) if span.count() == 0 => &[],
            Spans::AtMostOne(span) => std::slice::from_ref(span),
            Spans::Many(spans) => spans,
        }
    }

    /// Its runs, span by span.
    pub fn keys(&self) -> impl Iterator<Item = RunKey> {
        self.spans().iter().flat_map(|span| span.keys())
    }

    /// The number of its runs.
    pub fn count(&self) -> u64 {
        self.spans().iter().map(|span| span.count()).sum()
    }

    /// Whether it has no run.
    pub fn is_empty(&self) -> bool {
        self.spans().is_empty()
    }

    /// Its least run.
    pub fn first(&self) -> Option<RunKey> {
        self.spans().first().map(|span| span.start)
    }

    /// Whether `key` is in it.
    pub fn contains(&self, key: RunKey) -> bool {
        runs_at(self.spans(), key.instance).0.iter().any(|span| span.runs().contains(&key.run))
    }

    /// The runs that are in either set.
    pub fn union(&self, other: &Self) -> Self {
        match (self.spans(), other.spans()) {
            (_, []) => self.clone(),
            ([], _) => other.clone(),
            (&[low], &[high]) if low.runs() == high.runs() && low.end.instance == high.start.instance => {
                Span { start: low.start, end: high.end }.into()
            }
            _ => self.combine(other, |here, there| here || there),
        }
    }

    /// The runs that are in both sets.
    pub fn intersection(&self, other: &Self) -> Self {
        match (self.spans(), other.spans()) {
            (_, []) | ([], _) => Self::default(),
            (&[small], &[large]) | (&[large], &[small]) if large.holds(small) => small.into(),
            _ => self.combine(other, |here, there| here && there),
        }
    }

    /// The runs that are not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        match (self.spans(), other.spans()) {
            (_, []) | ([], _) => self.clone(),
            (&[whole], &[front]) if whole.start == front.start && whole.runs() == front.runs() => {
                Span::new(front.end.instance..whole.end.instance, whole.runs()).into()
            }
            _ => self.combine(other, |here, there| here && !there),
        }
    }

    /// Removes the first `count` runs of [`RunSet::keys`], and returns them.
    pub fn take_first(&mut self, mut count: u64) -> Self {
        let whole = self.spans().iter().take_while(|span| count.checked_sub(span.count()).map(|n| count = n).is_some());
        let whole = whole.count();
        let Some(&cut) = self.spans().get(whole) else { return std::mem::take(self) };
        let stop = cut.key(count);
        let lines = Span::new(cut.start.instance..stop.instance, cut.runs());
        let part_of_line = Span::new(stop.instance..stop.instance + 1, cut.start.run..stop.run);
        let taken = Self::of_sorted(&self.spans()[..whole]).union(&lines.into()).union(&part_of_line.into());
        *self = self.without(&taken);
        taken
    }

    fn of_sorted(spans: &[Span]) -> Self {
        match spans {
            [] => Self::default(),
            &[span] => span.into(),
            spans => Self(Spans::Many(spans.into())),
        }
    }

    /// Sweeps over the instances at which either set changes, and within each band over the runs.
    fn combine(&self, other: &Self, keep: fn(bool, bool) -> bool) -> Self {
        let mut bands = Bands::default();
        let mut kept: Vec<Range<u32>> = Vec::new();
        let mut instance = 0;
        while instance < u32::MAX {
            let ((here, here_until), (there, there_until)) =
                (runs_at(self.spans(), instance), runs_at(other.spans(), instance));
            kept.clear();
            let mut run = 0;
            while run < u32::MAX {
                let ((in_here, here_until), (in_there, there_until)) = (run_at(here, run), run_at(there, run));
                let until = here_until.min(there_until);
                match kept.last_mut() {
                    _ if !keep(in_here, in_there) => {}
                    Some(last) if last.end == run => last.end = until,
                    _ => kept.push(run..until),
                }
                run = until;
            }
            let until = here_until.min(there_until);
            bands.push(instance..until, &kept);
            instance = until;
        }
        bands.finish()
    }
}

/// The spans of the band at `instance`, and the next instance at which that changes.
fn runs_at(spans: &[Span], instance: u32) -> (&[Span], u32) {
    let spans = &spans[spans.partition_point(|span| span.end.instance <= instance)..];
    match spans.first() {
        None => (&[], u32::MAX),
        Some(next) if next.start.instance > instance => (&[], next.start.instance),
        Some(band) => (&spans[..spans.partition_point(|span| span.start.instance <= instance)], band.end.instance),
    }
}

/// Whether a band has `run`, and the next run at which that changes.
fn run_at(band: &[Span], run: u32) -> (bool, u32) {
    match band.get(band.partition_point(|span| span.end.run <= run)) {
        None => (false, u32::MAX),
        Some(next) if next.start.run > run => (false, next.start.run),
        Some(span) => (true, span.end.run),
    }
}

/// Collects rising bands, and joins equal neighbours.
#[derive(Default)]
struct Bands {
    spans: Vec<Span>,
    last_band: usize,
}

impl Bands {
    fn push(&mut self, instances: Range<u32>, runs: &[Range<u32>]) {
        let last = &mut self.spans[self.last_band..];
        let touches = last.first().is_some_and(|span| span.end.instance == instances.start);
        if touches && last.iter().map(|span| span.runs()).eq(runs.iter().cloned()) {
            last.iter_mut().for_each(|span| span.end.instance = instances.end);
        } else {
            self.last_band = self.spans.len();
            self.spans.extend(runs.iter().map(|runs| Span::new(instances.clone(), runs.clone())));
        }
    }

    fn finish(self) -> RunSet {
        RunSet::of_sorted(&self.spans)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use problems::rng::Rng;
    use std::collections::BTreeSet;

    #[test]
    fn every_operation_agrees_with_a_plain_set() {
        let mut rng = Rng::new(0);
        for _ in 0..400 {
            let (mut set, mut plain) = (RunSet::default(), BTreeSet::new());
            let most_runs = [2, 6][rng.below(2)];
            for _ in 0..20 {
                let mut range = |most| rng.below(most) as u32 / 2..rng.below(most) as u32;
                let span = Span::new(range(9), range(most_runs));
                let keys: BTreeSet<_> = span.keys().collect();
                (set, plain) = match rng.below(6) {
                    0 => (set.without(&span.into()), &plain - &keys),
                    1 => (set.intersection(&span.into()), &plain & &keys),
                    2 => {
                        let first: BTreeSet<_> = set.keys().take(keys.len()).collect();
                        assert_eq!(set.take_first(span.count()).keys().collect::<BTreeSet<_>>(), first);
                        (set, &plain - &first)
                    }
                    _ => (set.union(&span.into()), &plain | &keys),
                };
                assert_eq!(set.keys().collect::<BTreeSet<_>>(), plain);
                assert_eq!((set.count(), set.first()), (plain.len() as u64, plain.first().copied()));
                assert!(Span::new(0..9, 0..6).keys().all(|key| set.contains(key) == plain.contains(&key)));
            }
        }
    }

    #[test]
    fn pieces_join_into_one_span() {
        let mut rest = RunSet::from(Span::new(0..50, 0..7));
        let pieces: Vec<_> = (0..35).map(|_| rest.take_first(10)).collect();
        let whole = pieces.iter().rev().fold(RunSet::default(), |whole, piece| whole.union(piece));
        assert_eq!(whole.spans(), [Span::new(0..50, 0..7)]);
    }
}
