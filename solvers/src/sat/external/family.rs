//! The descendants of this process: what they use, and their end.

use rustix::process::{Pid, Signal, WaitOptions, kill_process, wait};
use std::fs;
use std::time::Duration;

/// Makes this process the parent of every orphan among its descendants, so that none can slip away.
pub fn adopt_orphans() -> std::io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        // `killall -9 phasesweep` must leave this process to clean up.
        rustix::thread::set_name(c"supervisor")?;
    }
    Ok(())
}

/// What the descendants use together.
#[derive(Default)]
pub struct Usage {
    /// That of the living and of the dead.
    pub cpu: Duration,
    pub memory_bytes: u64,
    /// Whether one of them runs or waits for a core.
    pub busy: bool,
}

pub fn usage() -> Usage {
    let mut total = Usage { cpu: cpu_of_the_dead(), ..Usage::default() };
    for one in descendants().into_iter().filter_map(usage_of) {
        total.cpu += one.cpu;
        total.memory_bytes += one.memory_bytes;
        total.busy |= one.busy;
    }
    total
}

fn usage_of(process: Pid) -> Option<Usage> {
    let stat = fs::read(format!("/proc/{process}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    // The second field is a name in brackets, which may hold anything.
    let fields: Vec<&str> = stat.rsplit_once(')')?.1.split_whitespace().collect();
    let numbered_in_proc_5 = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let ticks: u64 = (14..=17).map(numbered_in_proc_5).sum::<Option<_>>()?;
    Some(Usage {
        cpu: Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32,
        memory_bytes: numbered_in_proc_5(24)? * rustix::param::page_size() as u64,
        busy: fields[0] == "R",
    })
}

/// The CPU time of the descendants that have been waited for.
#[allow(unsafe_code, reason = "/proc has this time only in steps of 10 ms, which is longer than many runs")]
pub fn cpu_of_the_dead() -> Duration {
    // SAFETY: `rusage` is plain numbers, for which zeros are valid, and `getrusage` writes nothing but that struct.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    duration(usage.ru_utime) + duration(usage.ru_stime)
}

pub fn signal_all(signal: Signal) {
    for process in descendants() {
        // It may be gone already.
        let _ = kill_process(process, signal);
    }
}

/// Kills until no child is left. What a dying process still starts is adopted, and goes in the next round.
pub fn kill_all() {
    loop {
        signal_all(Signal::KILL);
        loop {
            match wait(WaitOptions::NOHANG) {
                Ok(Some(_)) => {}
                Ok(None) => break,
                Err(_) => return,
            }
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Parents come before their children.
fn descendants() -> Vec<Pid> {
    let mut found = children(rustix::process::getpid());
    let mut next = 0;
    while let Some(&process) = found.get(next) {
        found.extend(children(process));
        next += 1;
    }
    found
}

fn children(process: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let numbers: String =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    numbers.split_whitespace().filter_map(|number| Pid::from_raw(number.parse().ok()?)).collect()
}
