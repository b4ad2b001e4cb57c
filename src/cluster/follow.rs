//! Following a campaign to its end, with a progress bar on a terminal and log lines elsewhere.

use super::{Session, status_fields};
use crate::output::Output;
use analysis::output::printable;
use indicatif::{ProgressBar, ProgressStyle};
use problems::text::{grouped, spoken_time};
use proto::v1::{CampaignName, CampaignStatus, State, StatusRequest};
use serde_json::json;
use solvers::Control;
use std::process::ExitCode;
use std::time::{Duration, Instant};

const REFRESH: Duration = Duration::from_millis(125);
/// Without a terminal, the pauses between lines double from the first to the longest.
const LOG_PAUSES: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(60));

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
        mut stop: impl FnMut(&CampaignStatus) -> bool,
    ) -> anyhow::Result<CampaignStatus> {
        let style = ProgressStyle::with_template("{prefix:.bold} {bar:24.cyan/dim} {wide_msg}")?.progress_chars("━╸─");
        let bar = ProgressBar::no_length().with_style(style).with_prefix(printable(&status.name).into_owned());
        let (mut pause, mut logged) = (LOG_PAUSES.0, Instant::now());
        while !status.state().has_ended() && !interrupt.is_cancelled() && !stop(&status) {
            status = self.await_status(&status.name, &|| !interrupt.is_cancelled())?;
            status.runs_total.into_iter().for_each(|total| bar.set_length(total));
            bar.set_position(status.runs_done);
            bar.set_message(progress(&status));
            if bar.is_hidden() && logged.elapsed() >= pause {
                eprintln!("{}: {}", printable(&status.name), progress(&status));
                (pause, logged) = (LOG_PAUSES.1.min(2 * pause), Instant::now());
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
        let name = shell_word(&status.name);
        if status.runs_failed > 0 {
            let (count, why) = (grouped(status.runs_failed), format!("query {name} runs --where status=failed"));
            faults.push(format!(
                "{count} runs failed; `phasesweep {why}` says why, and `phasesweep retry {name}` runs them again"
            ));
        }
        if status.state() == State::Cancelled {
            faults.push(format!("the campaign was cancelled; `phasesweep resume {name}` goes on with it"));
        }
        faults.iter().for_each(|fault| eprintln!("error: {}", printable(fault)));
        Ok(if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// Waits for a campaign's end, prints its status, and gives the exit code.
    pub fn wait(&self, status: CampaignStatus, output: Output) -> anyhow::Result<ExitCode> {
        let status = self.follow(status, &Control::default(), |_| false)?;
        print_status(&status, output, &[])?;
        self.judge(&status)
    }
}

/// One campaign's status: a line for people, and else a record with the command's `extra` fields.
pub fn print_status(
    status: &CampaignStatus,
    output: Output,
    extra: &[(&str, serde_json::Value)],
) -> std::io::Result<()> {
    if output.is_for_people() {
        return crate::output::say(format_args!(
            "{} is {}: {}",
            printable(&status.name),
            status.state().word(),
            progress(status)
        ));
    }
    output.record(&[&status_fields(status).map(|(name, value)| (name, json!(value)))[..], extra].concat())
}

fn progress(status: &CampaignStatus) -> String {
    let mut parts = vec![match status.runs_total.filter(|&total| total != status.runs_done) {
        Some(total) => format!("{} of {} runs", grouped(status.runs_done), grouped(total)),
        None => format!("{} run{}", grouped(status.runs_done), if status.runs_done == 1 { "" } else { "s" }),
    }];
    parts.extend((status.runs_failed > 0).then(|| format!("{} failed", grouped(status.runs_failed))));
    if !status.waiting.is_empty() {
        parts.push(format!("waiting: {}", printable(&status.waiting)));
    } else if let Some(rate) = status.runs_per_second.filter(|&rate| rate > 0.0) {
        parts.push(if rate < 10.0 {
            format!("{rate:.2} a second")
        } else {
            format!("{} a second", grouped(rate as u64))
        });
        parts.extend(status.seconds_left.map(|seconds| format!("{} left", spoken_time(seconds))));
    }
    parts.extend((status.state() == State::Paused).then(|| "held until `resume`".into()));
    parts.join(", ")
}

/// `text` as one word of a command that the user may copy.
pub fn shell_word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| problems::text::quote(text), Into::into)
}
