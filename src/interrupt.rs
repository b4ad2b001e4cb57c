//! Ctrl-C for commands that search on this machine.

use solvers::Control;
use tokio::signal::unix::{SignalKind, signal};

/// The exit code of a shell's command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// A control that the first Ctrl-C or SIGTERM cancels, so that the command can say how far it got. A second one
/// ends the program.
pub fn control() -> std::io::Result<Control> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let context = runtime.enter();
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    drop(context);
    let control = Control::default();
    let cancelled = control.clone();
    std::thread::spawn(move || {
        let mut next = || {
            runtime.block_on(async {
                tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
            })
        };
        next();
        cancelled.cancel();
        next();
        std::process::exit(INTERRUPTED);
    });
    Ok(control)
}
