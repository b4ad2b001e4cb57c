//! Turns the identity of a run into its instance, its seed and its end.

use crate::{ContentId, Definition, Origin, RowId, RunKey};
use problems::families::Generator;
use problems::rng::mix;
use problems::{Instance, Problem};
use solvers::{Board, Control, Finish, Runner, Spec, Status};
use std::sync::Arc;
use std::time::Duration;

/// Prepared solvers are kept for reuse, up to this many a thread.
const MOST_RUNNERS: usize = 16;

/// The instances of `files` cells.
pub trait Contents: Send + Sync {
    /// The instance with this id, or why it is not at hand.
    fn instance(&self, content: ContentId) -> Result<Arc<Instance>, String>;
}

impl Contents for Vec<(ContentId, Arc<Instance>)> {
    fn instance(&self, content: ContentId) -> Result<Arc<Instance>, String> {
        let found = self.iter().find(|(id, _)| *id == content);
        found.map(|(_, instance)| instance.clone()).ok_or_else(|| format!("no file has the content {content}"))
    }
}

/// The instances of one cell.
pub struct CellInstances {
    supply: Supply,
    k: Option<usize>,
}

enum Supply {
    File(u64, Arc<Instance>),
    /// The latest instance is kept for further runs on it.
    Generated(Generator, Option<(u32, Instance)>),
}

impl CellInstances {
    /// Those of the cell of `row`.
    pub fn of(definition: &Definition, row: RowId, contents: &dyn Contents) -> Result<Self, String> {
        let cell = definition.cell(row);
        let supply = match (&definition.locate(row).0.cells.origin, &cell.file) {
            (Origin::Family(family), _) => Supply::Generated(family.generator(&cell.params, definition.seed)?, None),
            (_, Some(file)) => {
                Supply::File(mix(definition.seed, file.content.short()), contents.instance(file.content)?)
            }
            (_, None) => return Err("the cell has no file".into()),
        };
        Ok(Self { supply, k: cell.k() })
    }

    /// Instance `index` with its question, and its identity.
    #[inline]
    pub fn problem(&mut self, index: u32) -> (Problem<'_>, u64) {
        let (instance, identity) = match &mut self.supply {
            Supply::File(identity, instance) => (&**instance, *identity),
            Supply::Generated(generator, latest) => {
                latest.take_if(|(latest, _)| *latest != index);
                (&latest.get_or_insert_with(|| (index, generator.instance(index))).1, generator.identity(index))
            }
        };
        (Problem { instance, k: self.k }, identity)
    }
}

/// Executes the runs of one campaign on the thread that made it.
pub struct Executor {
    definition: Arc<Definition>,
    contents: Arc<dyn Contents>,
    control: Control,
    board: Option<Arc<Board>>,
    /// The last is that of the current row.
    runners: Vec<Runner>,
    current: Option<(RowId, Result<CellInstances, String>)>,
}

impl Executor {
    /// An executor whose runs obey `control`, and share `board` if they minimize.
    pub fn new(
        definition: Arc<Definition>,
        contents: Arc<dyn Contents>,
        control: Control,
        board: Option<Arc<Board>>,
    ) -> Self {
        Self { definition, contents, control, board, runners: Vec::new(), current: None }
    }

    /// The campaign.
    pub fn definition(&self) -> &Arc<Definition> {
        &self.definition
    }

    /// Executes one run. `None` means that it was cancelled.
    #[inline]
    pub fn run(&mut self, row: RowId, key: RunKey) -> Option<Finish> {
        if self.current.as_ref().is_none_or(|(current, _)| *current != row) {
            self.enter(row);
        }
        let (variant, runner) = (self.definition.variant(row), self.runners.last_mut()?);
        match &mut self.current.as_mut()?.1 {
            Ok(instances) => {
                let (problem, identity) = instances.problem(key.instance);
                runner.run(problem, variant.seed(identity, key.run), variant.limits)
            }
            Err(reason) => Some(failure(reason.clone())),
        }
    }

    /// The steps and CPU time that the latest run has spent, also if it was cancelled.
    pub fn spent(&self) -> (u64, Duration) {
        self.runners.last().map(Runner::spent).unwrap_or_default()
    }

    fn enter(&mut self, row: RowId) {
        self.current = Some((row, CellInstances::of(&self.definition, row, &*self.contents)));
        let spec: &Spec = &self.definition.variant(row).spec;
        match self.runners.iter().position(|runner| runner.spec() == spec) {
            Some(place) => self.runners[place..].rotate_left(1),
            None => {
                self.runners.drain(..self.runners.len().saturating_sub(MOST_RUNNERS - 1));
                let mut runner = Runner::with_control(spec, self.control.clone());
                runner.share(self.board.clone());
                self.runners.push(runner);
            }
        }
    }
}

/// The end of a run that could not take place.
pub fn failure(reason: String) -> Finish {
    let (time, measures) = (Duration::ZERO, Vec::new());
    Finish { status: Status::Failed, reason: reason.into(), cost: 0, time, answer: None, measures }
}
