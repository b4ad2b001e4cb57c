//! Ctrl-C and SIGTERM: the first asks a command to end in good order, and a second ends the program.

use solvers::Control;
use std::io;
use std::sync::Arc;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Notify;

/// The exit code of a shell's command that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;

/// Calls `action` at the first signal.
fn on_signal(action: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let context = runtime.enter();
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    drop(context);
    std::thread::spawn(move || {
        let mut next = || {
            runtime.block_on(async {
                tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
            })
        };
        next();
        action();
        next();
        std::process::exit(INTERRUPTED.into());
    });
    Ok(())
}

/// A control that the first signal cancels, so that the command can say how far it got.
pub fn control() -> io::Result<Control> {
    let control = Control::default();
    let cancelled = control.clone();
    on_signal(move || cancelled.cancel()).map(|()| control)
}

/// A notice that the first signal gives, for a command that awaits it.
pub fn notice() -> io::Result<Arc<Notify>> {
    let notice = Arc::new(Notify::new());
    let given = notice.clone();
    on_signal(move || given.notify_one()).map(|()| notice)
}
