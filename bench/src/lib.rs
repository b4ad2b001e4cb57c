//! Comparisons with peers: uniform examples, timed through the library and through outside programs.
//!
//! ```
//! let sample = bench::Sample::new(bench::Cell { k: 3, pos: 10, neg: 10, vars: 10 }, 5)?;
//! assert!(sample.ours("exact", None)?.is_some_and(|timing| timing.verdicts.len() == 5));
//! # anyhow::Ok(())
//! ```

use anyhow::{Context, Error, Result, bail, ensure};
use problems::families::Family;
use problems::formats::pla;
use problems::params::Params;
use problems::{Instance, Problem};
use solvers::{Limits, Runner, Status};
use std::fmt;
use std::fs::File;
use std::io::BufWriter;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// A cell of the `dnf` family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// The most terms allowed.
    pub k: usize,
    /// The number of positives.
    pub pos: usize,
    /// The number of negatives.
    pub neg: usize,
    /// The number of variables.
    pub vars: usize,
}

impl From<[usize; 4]> for Cell {
    fn from([k, pos, neg, vars]: [usize; 4]) -> Self {
        Self { k, pos, neg, vars }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&format!("{}, {}/{}, {}", self.k, self.pos, self.neg, self.vars))
    }
}

/// What one solver made of a sample.
#[derive(Clone, Debug)]
pub struct Timing {
    /// Whether each instance is soluble.
    pub verdicts: Vec<bool>,
    /// The mean seconds an instance.
    pub seconds: f64,
}

impl Timing {
    /// How many times longer `peer` took. It is an error if their verdicts differ.
    pub fn lead_over(&self, peer: &Self) -> Result<f64> {
        ensure!(self.verdicts == peer.verdicts, "the solvers disagree");
        Ok(peer.seconds / self.seconds)
    }
}

/// The first instances of a cell, as a campaign with seed 0 sees them.
pub struct Sample {
    /// Their cell.
    pub cell: Cell,
    /// The instances.
    pub instances: Vec<Instance>,
}

impl Sample {
    /// The first `count` instances of `cell`.
    pub fn new(cell: Cell, count: u32) -> Result<Self> {
        let family = Family::named("dnf").map_err(Error::msg)?;
        let sizes = [format!("pos={}", cell.pos), format!("neg={}", cell.neg), format!("vars={}", cell.vars)];
        let params = Params::parse(family.name, family.parameters, sizes.iter().map(String::as_str));
        let generator = params.and_then(|params| family.generator(&params, 0)).map_err(Error::msg)?;
        Ok(Self { cell, instances: (0..count).map(|index| generator.instance(index)).collect() })
    }

    /// Each instance with the cell's `k`.
    pub fn problems(&self) -> impl Iterator<Item = Problem<'_>> {
        self.instances.iter().map(|instance| Problem { instance, k: Some(self.cell.k) })
    }

    /// The CPU time of one of our solvers, or `None` if it passes `limit` for the whole sample.
    pub fn ours(&self, spec: &str, limit: Option<Duration>) -> Result<Option<Timing>> {
        let mut runner = Runner::new(&spec.parse().map_err(Error::msg)?);
        let (mut verdicts, mut spent) = (Vec::new(), Duration::ZERO);
        for problem in self.problems() {
            let limits = Limits { cutoff: None, timeout: limit.map(|limit| limit.saturating_sub(spent)) };
            let finish = runner.run(problem, 0, limits).context("nothing cancels the run")?;
            match finish.status {
                Status::Unknown => return Ok(None),
                Status::Failed => bail!("`{spec}` failed on {}: {}", self.cell, finish.reason),
                status => verdicts.push(status == Status::Soluble),
            }
            spent += finish.time;
        }
        Ok(Some(Timing { seconds: spent.as_secs_f64() / verdicts.len() as f64, verdicts }))
    }

    /// The time that a peer reports, or `None` if it is still running after `limit`.
    ///
    /// The words of `command` are followed by `k` and a PLA file for each instance. The peer prints a line with 1 for
    /// each soluble instance and 0 for each other, and a line with the seconds that its searches took.
    pub fn peer(&self, command: &str, limit: Duration) -> Result<Option<Timing>> {
        let (folder, mut words) = (tempfile::tempdir()?, command.split_whitespace());
        let mut peer = Command::new(words.next().context("the peer's command is empty")?);
        peer.args(words).arg(self.cell.k.to_string()).stdout(Stdio::piped());
        for (index, instance) in self.instances.iter().enumerate() {
            let (Instance::Examples(examples), path) = (instance, folder.path().join(format!("{index}.pla"))) else {
                bail!("a peer takes only examples");
            };
            pla::write_examples(BufWriter::new(File::create(&path)?), examples, None)?;
            peer.arg(path);
        }
        let (mut child, started) = (peer.spawn().with_context(|| format!("cannot start `{command}`"))?, Instant::now());
        while child.try_wait()?.is_none() {
            if started.elapsed() > limit {
                child.kill()?;
                return Ok(child.wait().map(|_| None)?);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        let output = String::from_utf8(child.wait_with_output()?.stdout)?;
        let (verdicts, seconds) = output.trim().split_once('\n').with_context(|| format!("`{command}` failed"))?;
        let seconds = seconds.parse::<f64>()? / self.instances.len() as f64;
        Ok(Some(Timing { verdicts: verdicts.bytes().map(|verdict| verdict == b'1').collect(), seconds }))
    }
}

/// The geometric mean of `ratios`.
pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}
