//! Progress bars on standard error, and signals. SIGTERM acts as Ctrl-C does.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use inarow::Progress;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::exit::Exit;

/// A job shorter than this shows no bar.
const QUIET_START: Duration = Duration::from_millis(500);

static TERMINAL: LazyLock<Arc<Terminal>> = LazyLock::new(|| {
    Arc::new(Terminal {
        started: Instant::now(),
        is_terminal: io::stderr().is_terminal(),
        bar: Mutex::new(None),
        interrupted: Arc::default(),
        exit_at_once: Arc::new(AtomicBool::new(true)),
    })
});

struct Terminal {
    started: Instant,
    is_terminal: bool,
    bar: Mutex<Option<ProgressBar>>,
    /// The exit code for the signal that has come, or 0.
    interrupted: Arc<AtomicUsize>,
    exit_at_once: Arc<AtomicBool>,
}

pub(crate) fn terminal() -> Arc<dyn Progress> {
    TERMINAL.clone()
}

/// Makes Ctrl-C and SIGTERM exit with their codes, and a write past `ulimit -f` fail like any other.
pub(crate) fn catch_signals() {
    // Should a handler be refused, its signal still ends the process in the default way.
    for (signal, exit) in [(SIGINT, Exit::Interrupted), (SIGTERM, Exit::Terminated)] {
        let at_once = || TERMINAL.exit_at_once.clone();
        let _ =
            flag::register_conditional_shutdown(signal, exit as i32, at_once()).and_then(|_| {
                flag::register_usize(signal, TERMINAL.interrupted.clone(), exit as usize)
            });
    }
    // `timeout` sends its SIGTERM twice, so only Ctrl-C makes the next signal final.
    let _ = flag::register(SIGINT, TERMINAL.exit_at_once.clone());
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// The exit code for the signal that has come, if any has.
pub(crate) fn signalled() -> Option<u8> {
    interrupted().then(|| TERMINAL.interrupted.load(Relaxed) as u8)
}

/// From now on the first Ctrl-C only cancels the job, so that the command can print what it has
/// proved or tidy up. A second one exits at once.
pub(crate) fn finish_on_interrupt() {
    TERMINAL.exit_at_once.store(false, Relaxed);
}

pub(crate) fn interrupted() -> bool {
    TERMINAL.cancelled()
}

/// Takes the bar off the screen.
pub(crate) fn clear() {
    if let Some(bar) = TERMINAL.bar().take() {
        bar.finish_and_clear();
    }
}

impl Terminal {
    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Terminal {
    fn stage(&self, name: &str, total: Option<u64>) {
        if !self.is_terminal {
            return;
        }
        let template = match total {
            Some(_) => "{msg} {wide_bar} {percent}% {eta} left",
            None => "{spinner} {msg} {human_pos} in {elapsed}",
        };
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        if let Some(previous) = self
            .bar()
            .replace(bar.with_style(style).with_message(name.to_owned()))
        {
            previous.finish_and_clear();
        }
    }

    fn advance(&self, steps: u64) {
        if self.is_terminal
            && let Some(bar) = &*self.bar()
        {
            if bar.is_hidden() && self.started.elapsed() > QUIET_START {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.inc(steps);
        }
    }

    fn note(&self, message: &str) {
        // A note that cannot be shown is no reason to stop the job.
        let write = || drop(writeln!(io::stderr(), "note: {message}"));
        match &*self.bar() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    fn cancelled(&self) -> bool {
        self.interrupted.load(Relaxed) != 0
    }
}
