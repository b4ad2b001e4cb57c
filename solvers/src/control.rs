//! Signals from other threads to a running search.

use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Condvar, Mutex, Once, Weak};
use std::time::Duration;

const CANCELLED: u8 = 1;
const PARKED: u8 = 2;
const TICK: u8 = 4;

/// How often a run with a timeout is told to look at its clock.
const TICK_INTERVAL: Duration = Duration::from_millis(2);

/// Cancels or parks the runs of one [`Runner`](crate::Runner) at a time. Clones control the same runs.
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<Signals>);

// A cache line of its own: a search reads the flags at every step.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Signals {
    flags: AtomicU8,
    lock: Mutex<()>,
    changed: Condvar,
}

impl Control {
    /// Stops the current run, and every later one until [`Control::reset`].
    pub fn cancel(&self) {
        self.set(CANCELLED, true);
    }

    /// Lets runs start again.
    pub fn reset(&self) {
        self.set(CANCELLED, false);
    }

    /// Holds the run at its next budget check, or lets it go on.
    pub fn set_parked(&self, parked: bool) {
        self.set(PARKED, parked);
    }

    /// Whether runs are cancelled.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.flags.load(Ordering::Relaxed) & CANCELLED != 0
    }

    pub(crate) fn is_parked(&self) -> bool {
        self.0.flags.load(Ordering::Relaxed) & PARKED != 0
    }

    #[inline(always)]
    pub(crate) fn needs_attention(&self) -> bool {
        self.0.flags.load(Ordering::Relaxed) != 0
    }

    /// Takes the tick, and waits while parked.
    pub(crate) fn attend(&self) {
        if self.0.flags.fetch_and(!TICK, Ordering::Relaxed) & PARKED != 0 {
            let held = |_: &mut ()| self.0.flags.load(Ordering::Relaxed) & (PARKED | CANCELLED) == PARKED;
            drop(self.0.changed.wait_while(self.0.lock.lock().unwrap(), held));
        }
    }

    fn set(&self, flag: u8, on: bool) {
        let _guard = self.0.lock.lock().unwrap();
        if on {
            self.0.flags.fetch_or(flag, Ordering::Relaxed);
        } else {
            self.0.flags.fetch_and(!flag, Ordering::Relaxed);
        }
        self.0.changed.notify_all();
    }

    /// Asks for attention regularly, as long as the result lives. One thread serves the whole process.
    pub(crate) fn start_ticking(&self) -> Arc<Self> {
        static TICKING: Mutex<Vec<Weak<Control>>> = Mutex::new(Vec::new());
        static ADDED: Condvar = Condvar::new();
        static TICKER: Once = Once::new();
        TICKER.call_once(|| {
            std::thread::spawn(|| {
                loop {
                    std::thread::sleep(TICK_INTERVAL);
                    let mut ticking = ADDED.wait_while(TICKING.lock().unwrap(), |list| list.is_empty()).unwrap();
                    let tick = |control: Arc<Control>| control.0.flags.fetch_or(TICK, Ordering::Relaxed);
                    ticking.retain(|control| control.upgrade().map(tick).is_some());
                }
            });
        });
        let handle = Arc::new(self.clone());
        TICKING.lock().unwrap().push(Arc::downgrade(&handle));
        ADDED.notify_one();
        handle
    }
}
