//! Progress bars on standard error, and Ctrl-C.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use inarow::Progress;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use signal_hook::consts::SIGINT;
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
    interrupted: Arc<AtomicBool>,
    exit_at_once: Arc<AtomicBool>,
}

pub(crate) fn terminal() -> Arc<dyn Progress> {
    TERMINAL.clone()
}

/// Makes Ctrl-C exit with code 130.
pub(crate) fn catch_interrupts() {
    // Should a handler be refused, Ctrl-C still ends the process in the default way.
    let _ = flag::register_conditional_shutdown(
        SIGINT,
        Exit::Interrupted as i32,
        TERMINAL.exit_at_once.clone(),
    )
    .and_then(|_| flag::register(SIGINT, TERMINAL.exit_at_once.clone()))
    .and_then(|_| flag::register(SIGINT, TERMINAL.interrupted.clone()));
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
        self.interrupted.load(Relaxed)
    }
}
