//! Following a campaign to its end, with a progress bar on a terminal and log lines elsewhere.

use super::Session;
use super::status::{print_status, progress};
use crate::output::Output;
use analysis::output::{printable, shell_word};
use indicatif::{ProgressBar, ProgressStyle};
use problems::text::counted;
use proto::v1::{CampaignName, CampaignStatus, State, StatusRequest};
use solvers::Control;
use std::process::ExitCode;
use std::time::{Duration, Instant};

const REFRESH: Duration = Duration::from_millis(125);
/// Without a terminal, the pauses between lines double from the first to the longest.
const FIRST_LOG_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_LOG_PAUSE: Duration = Duration::from_secs(60);

impl Session {
    /// A campaign's status, as soon as it has news or after a moment. It outlasts a restart of the coordinator.
    pub fn await_status(&self, name: &str, keep_waiting: &dyn Fn() -> bool) -> anyhow::Result<CampaignStatus> {
        let request = StatusRequest { name: Some(name.into()), wait_ms: REFRESH.as_millis() as u32 };
        let reply = self.call_until_answered(keep_waiting, async |mut client| client.status(request.clone()).await)?;
        Ok(reply.into_inner().campaigns.pop().unwrap_or_default())
    }

    /// Shows a campaign's progress until it has ended or `stop` says so, and returns its last status.
    pub fn follow(
        &self,
        mut status: CampaignStatus,
        interrupt: &Control,
        mut stop: impl FnMut() -> bool,
    ) -> anyhow::Result<CampaignStatus> {
        let style = ProgressStyle::with_template("{prefix:.bold} {bar:24.cyan/dim} {wide_msg}")?.progress_chars("━╸─");
        let bar = ProgressBar::no_length().with_style(style).with_prefix(printable(&status.name).into_owned());
        let (mut pause, mut logged) = (FIRST_LOG_PAUSE, Instant::now());
        while !status.state().has_ended() && !interrupt.is_cancelled() && !stop() {
            status = self.await_status(&status.name, &|| !interrupt.is_cancelled())?;
            if let Some(total) = status.runs_total {
                bar.set_length(total);
            }
            bar.set_position(status.runs_done);
            bar.set_message(progress(&status));
            if bar.is_hidden() && logged.elapsed() >= pause {
                eprintln!("{}: {}", printable(&status.name), progress(&status));
                (pause, logged) = (LONGEST_LOG_PAUSE.min(2 * pause), Instant::now());
            }
        }
        bar.finish_and_clear();
        Ok(status)
    }

    /// Says what went wrong in a campaign that has ended, and gives the exit code.
    pub fn judge(&self, status: &CampaignStatus) -> anyhow::Result<ExitCode> {
        let name = CampaignName { name: status.name.clone() };
        let disagreements =
            self.call(async |mut client| client.disagreements(name.clone()).await)?.into_inner().remarks;
        let mut faults: Vec<_> = disagreements.iter().map(|text| format!("SOLVERS DISAGREE: {text}")).collect();
        let (name, place) = (shell_word(&status.name), self.flag());
        if status.runs_failed > 0 {
            let runs = counted(status.runs_failed as usize, "run");
            faults.push(format!(
                "{runs} failed; `phasesweep query {name} runs --where status=failed{place}` says why, \
                 and `phasesweep retry {name}{place}` tries again"
            ));
        }
        if status.state() == State::Cancelled {
            faults.push(format!("the campaign was cancelled; `phasesweep resume {name}{place}` goes on with it"));
        }
        faults.iter().for_each(|fault| eprintln!("error: {}", printable(fault)));
        Ok(if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// Waits for a campaign's end, prints its status, and gives the exit code.
    pub fn wait(&self, status: CampaignStatus, output: Output) -> anyhow::Result<ExitCode> {
        let status = self.follow(status, &Control::default(), || false)?;
        print_status(&status, output, &[])?;
        self.judge(&status)
    }
}
