//! Whole campaigns in memory, with no store and no cluster.

use crate::block::{BlockWriter, blocks};
use crate::{Contents, Definition, Executor, Fresh, Outcome, Progress, Results, RowId, RunKey};
use solvers::Control;
use std::sync::Arc;

/// Runs a campaign to its end on this thread.
pub fn run(definition: Definition, contents: Arc<dyn Contents>) -> Results {
    let mut executor = Executor::new(Arc::new(definition.clone()), contents, Control::default(), None);
    play(definition, |row, key| executor.run(row, key).map(|finish| Outcome::of(key, finish)))
}

/// Asks `outcome_of` for every run that the planners want. Where it gives none, the campaign stays unfinished.
pub fn play(definition: Definition, mut outcome_of: impl FnMut(RowId, RunKey) -> Option<Outcome>) -> Results {
    let definition = Arc::new(definition);
    let mut progress = Progress::new(definition.clone());
    let mut fresh = Fresh::default();
    loop {
        let mut writer = BlockWriter::default();
        progress.plan(|row, runs| {
            runs.keys().filter_map(|key| outcome_of(row, key)).for_each(|outcome| writer.push(row, &outcome));
        });
        if writer.size() == 0 {
            break;
        }
        for block in blocks(&writer.take()) {
            block.and_then(|block| progress.accept(&block, &mut fresh)).expect("the block was just written");
        }
    }
    Results::read(definition, Box::new(vec![fresh.sound.take(), fresh.failed.take()])).expect("the log is in memory")
}
