//! The runs of a campaign that wait for a worker, and how they are cut into leases.

use campaign::{Definition, Progress, RowId, RowMap, RunSet, Variant};
use proto::v1::{Hello, Lease, Piece};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// The time that a lease should take.
const LEASE_NANOS: f64 = 100e6;
/// Near a campaign's end leases shrink, so that all threads end together; but not below this.
const SHORTEST_LEASE_NANOS: f64 = 2e6;
/// Once its cost is known, a row's turn is worth at least this much, so that the cheapest rows are not cut into crumbs.
const SHORTEST_TURN_NANOS: f64 = 1e6;
/// A row's first turn is short and each later one longer, so that the whole picture shows early.
const FIRST_TURN_RUNS: u64 = 8;
const TURN_GROWTH: u64 = 3;
/// The guess for a run before any has finished.
const UNKNOWN_RUN_NANOS: f64 = 25e6;
/// What a run and a row cost beside the solver's own time.
const RUN_OVERHEAD_NANOS: f64 = 300.0;
const ROW_OVERHEAD_NANOS: f64 = 20e3;

/// What a worker must have to take a variant's runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Need {
    solver: &'static str,
    revision: String,
    program: Option<String>,
}

impl Need {
    fn of(variant: &Variant) -> Self {
        let program = variant.spec.params().get("program").text().map(String::from);
        Self { solver: variant.spec.solver().name, revision: variant.revision.clone(), program }
    }

    pub fn is_met_by(&self, worker: &Hello) -> bool {
        worker.revisions.get(self.solver) == Some(&self.revision)
            && self.program.as_ref().is_none_or(|program| worker.programs.contains(program))
    }
}

impl std::fmt::Display for Need {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.program {
            Some(program) => write!(out, "the program `{program}` in its --programs file"),
            None => write!(out, "revision {} of `{}`", self.revision, self.solver),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Cost {
    runs: f32,
    nanos: f32,
}

impl Cost {
    /// Older runs count for less, because neighbours in a queue are alike.
    fn add(&mut self, runs: u64, nanos: u64, memory: f32) {
        *self = Self { runs: self.runs * memory + runs as f32, nanos: self.nanos * memory + nanos as f32 };
    }

    fn mean(self) -> Option<f64> {
        (self.runs > 0.0).then(|| f64::from(self.nanos / self.runs) + RUN_OVERHEAD_NANOS)
    }
}

struct Turn {
    row: RowId,
    runs: RunSet,
    granted: u64,
}

/// Rows that have the same need take turns.
struct Queue {
    need: Need,
    isolated: bool,
    turns: VecDeque<Turn>,
    runs: u64,
    recent: Cost,
    last_served: u64,
}

pub struct Backlog {
    /// For each need a queue of ordinary runs, then one of suspects.
    queues: Vec<Queue>,
    /// By grid and variant.
    ordinary_queue: Vec<Vec<usize>>,
    costs: RowMap<Cost>,
    /// Runs that are queued although a worker brought them along from an earlier connection.
    adopted: FxHashMap<RowId, RunSet>,
    lost_before: FxHashMap<RowId, RunSet>,
    leases_cut: u64,
    in_order: bool,
}

impl Backlog {
    pub fn new(definition: &Definition) -> Self {
        let mut queues: Vec<Queue> = Vec::new();
        let mut queue_of = |variant: &Variant| {
            let need = Need::of(variant);
            queues.iter().position(|queue| queue.need == need).unwrap_or_else(|| {
                for isolated in [false, true] {
                    let (need, turns, recent) = (need.clone(), VecDeque::new(), Cost::default());
                    queues.push(Queue { need, isolated, turns, runs: 0, recent, last_served: 0 });
                }
                queues.len() - 2
            })
        };
        let ordinary_queue = definition.grids.iter().map(|grid| grid.variants.iter().map(&mut queue_of).collect());
        Self {
            ordinary_queue: ordinary_queue.collect(),
            queues,
            costs: RowMap::default(),
            adopted: FxHashMap::default(),
            lost_before: FxHashMap::default(),
            leases_cut: 0,
            in_order: definition.race().is_some(),
        }
    }

    fn queue_number(&self, definition: &Definition, row: RowId) -> usize {
        self.ordinary_queue[row.grid()][definition.locate(row).2]
    }

    /// Queues runs that have just become wanted.
    pub fn add(&mut self, definition: &Definition, row: RowId, runs: RunSet) {
        let number = self.queue_number(definition, row);
        self.queues[number].runs += runs.count();
        self.queues[number].turns.push_back(Turn { row, runs, granted: 0 });
    }

    /// Keeps the runs of a lease that a worker already has from being handed out again.
    pub fn adopt(&mut self, lease: &Lease) {
        for piece in &lease.pieces {
            let adopted = self.adopted.entry(piece.row()).or_default();
            *adopted = adopted.union(&piece.span().into());
        }
    }

    /// Queues the unfinished runs of `lease` again, in front, and says whether there were any.
    ///
    /// Runs that are `lost` with their worker for the second time become suspects.
    pub fn take_back(&mut self, progress: &Progress, lease: &Lease, lost: bool) -> bool {
        let mut any = false;
        for piece in lease.pieces.iter().rev() {
            let row = piece.row();
            let missing = progress.missing_among(row, &piece.span().into());
            any |= !missing.is_empty();
            let runs = self.without_adopted(row, missing);
            if runs.is_empty() {
                continue;
            }
            let number = self.queue_number(progress.definition(), row);
            let mut suspects = RunSet::default();
            if lease.isolated {
                suspects = runs.clone();
            } else if lost && !self.in_order {
                let lost_before = self.lost_before.entry(row).or_default();
                suspects = runs.intersection(lost_before);
                *lost_before = progress.missing_among(row, &lost_before.union(&runs));
            }
            for (queue, runs) in self.queues[number..].iter_mut().zip([runs.without(&suspects), suspects]) {
                if !runs.is_empty() {
                    queue.runs += runs.count();
                    queue.turns.push_front(Turn { row, granted: runs.count(), runs });
                }
            }
        }
        any
    }

    /// Adopted runs are both queued and leased. Whichever of the two gives them up first leaves them to the other.
    fn without_adopted(&mut self, row: RowId, runs: RunSet) -> RunSet {
        let Some(adopted) = self.adopted.get_mut(&row) else { return runs };
        let others = runs.without(adopted);
        *adopted = adopted.without(&runs);
        others
    }

    /// Learns from finished runs what a row costs.
    pub fn observe(&mut self, definition: &Definition, row: RowId, runs: u64, nanos: u64) {
        self.costs.entry(row).add(runs, nanos, 1.0);
        let number = self.queue_number(definition, row);
        self.queues[number..number + 2].iter_mut().for_each(|queue| queue.recent.add(runs, nanos, 0.9));
    }

    /// The needs of the runs that wait.
    pub fn needs(&self) -> impl Iterator<Item = &Need> {
        self.queues.iter().filter(|queue| !queue.turns.is_empty()).map(|queue| &queue.need)
    }

    /// The needs of all its runs.
    pub fn all_needs(&self) -> impl Iterator<Item = &Need> {
        self.queues.iter().step_by(2).map(|queue| &queue.need)
    }

    /// The queue from which `worker` is served next.
    pub fn next_queue(&self, worker: &Hello) -> Option<usize> {
        let open = self.queues.iter().enumerate().filter(|(_, queue)| !queue.turns.is_empty());
        let suitable = open.filter(|(_, queue)| queue.need.is_met_by(worker));
        let next =
            suitable.min_by_key(|(_, queue)| if self.in_order { queue.turns[0].row.0 } else { queue.last_served });
        next.map(|(number, _)| number)
    }

    fn run_nanos(&self, queue: usize, row: RowId) -> f64 {
        let own = self.costs.get(row).and_then(|cost| cost.mean());
        own.or(self.queues[queue].recent.mean()).unwrap_or(UNKNOWN_RUN_NANOS)
    }

    /// Whether the next run of a queue is so long that it should go only to a thread that can start it now.
    pub fn is_slow(&self, queue: usize) -> bool {
        self.run_nanos(queue, self.queues[queue].turns[0].row) > 2.0 * LEASE_NANOS
    }

    /// Cuts a lease from a queue, for a cluster of so many threads. It is empty if the runs there have all finished.
    pub fn cut(&mut self, number: usize, progress: &Progress, threads: usize) -> Lease {
        self.leases_cut += 1;
        let queue = &mut self.queues[number];
        queue.last_served = self.leases_cut;
        let mut lease = Lease { isolated: queue.isolated, race: self.in_order, ..Lease::default() };
        let share = queue.runs as f64 * queue.recent.mean().unwrap_or(UNKNOWN_RUN_NANOS) / (2 * threads) as f64;
        let mut nanos_left = if self.in_order { 0.0 } else { share.clamp(SHORTEST_LEASE_NANOS, LEASE_NANOS) };

        while let Some(row) = self.queues[number].turns.front().map(|turn| turn.row) {
            let run_nanos = self.run_nanos(number, row);
            if !lease.pieces.is_empty() && run_nanos > nanos_left {
                break;
            }
            let queue = &mut self.queues[number];
            let Some(mut turn) = queue.turns.pop_front() else { break };
            let cheap = self.costs.get(row).and_then(|cost| cost.mean()).map_or(0.0, |own| SHORTEST_TURN_NANOS / own);
            let fair = FIRST_TURN_RUNS.max(TURN_GROWTH * turn.granted).max(cheap as u64);
            let taken = turn.runs.take_first(fair.min((nanos_left / run_nanos) as u64).max(1));
            turn.granted += taken.count();
            queue.runs -= taken.count();
            if !turn.runs.is_empty() {
                queue.turns.push_back(turn);
            }
            let taken = self.without_adopted(row, progress.missing_among(row, &taken));
            if !taken.is_empty() {
                nanos_left -= taken.count() as f64 * run_nanos + ROW_OVERHEAD_NANOS;
                lease.pieces.extend(taken.spans().iter().map(|&span| Piece::new(row, span)));
            }
        }
        lease
    }
}
