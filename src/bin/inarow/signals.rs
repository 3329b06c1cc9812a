//! What the program does when it is told to stop.
//!
//! Ctrl-C and SIGTERM end it at once, with the exit code 128 + the signal's number. After
//! [`finish_on_interrupt`] they only cancel the job, and a second Ctrl-C ends the program.
//!
//! A signal handler cannot safely remove a file. So when the first draft of an output file is made,
//! a thread takes over from the handlers, and removes the drafts before the program ends. Commands
//! that write no file never pay for that thread.

use std::ffi::c_int;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{SigId, flag};
use tempfile::NamedTempFile;

/// The number of the signal that has come, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
/// Whether the next signal ends the program, rather than cancelling its job.
static NEXT_IS_FINAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
/// The handlers that serve until the thread takes over.
static HANDLERS: Mutex<Vec<SigId>> = Mutex::new(Vec::new());
/// Every draft that was made. Those that were put in place or dropped no longer exist.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Installs the handlers. Should one be refused, its signal ends the program in the default way.
pub(crate) fn catch() {
    let mut handlers = lock(&HANDLERS);
    for signal in [SIGINT, SIGTERM] {
        let exit =
            flag::register_conditional_shutdown(signal, exit_code(signal), NEXT_IS_FINAL.clone());
        if let Ok(exit) = exit {
            handlers.push(exit);
            handlers.extend(flag::register_usize(
                signal,
                RECEIVED.clone(),
                signal as usize,
            ));
        }
    }
    // `timeout` sends its SIGTERM twice, so only Ctrl-C makes the next signal final.
    handlers.extend(flag::register(SIGINT, NEXT_IS_FINAL.clone()));
    // With this caught, a write past `ulimit -f` fails like any other.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// From now on a signal only cancels the job, so that the command can print or save what it has.
pub(crate) fn finish_on_interrupt() {
    NEXT_IS_FINAL.store(false, SeqCst);
}

/// Whether a signal has cancelled the job.
pub(crate) fn interrupted() -> bool {
    RECEIVED.load(SeqCst) != 0
}

/// The exit code for the signal that has come, if any has.
pub(crate) fn received() -> Option<u8> {
    interrupted().then(|| exit_code(RECEIVED.load(SeqCst) as c_int) as u8)
}

/// Starts the thread, which also hears a terminal close.
pub(crate) fn watch() {
    static WATCHER: Once = Once::new();
    WATCHER.call_once(|| {
        let is_watched = cfg_select! {
            unix => watcher::start().is_ok(),
            _ => false,
        };
        if !is_watched {
            // The command must then live to drop the draft itself.
            finish_on_interrupt();
        }
    });
}

/// Has `create` make a draft, which is removed if a signal ends the program.
pub(crate) fn guard_draft(
    create: impl FnOnce() -> io::Result<NamedTempFile>,
) -> io::Result<NamedTempFile> {
    watch();
    // The lock is taken first, so that no signal finds a draft that is not yet listed.
    let mut drafts = lock(&DRAFTS);
    let draft = create()?;
    drafts.push(draft.path().to_owned());
    Ok(draft)
}

/// What a shell reports for a program that `signal` has killed.
fn exit_code(signal: c_int) -> c_int {
    128 + signal
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
mod watcher {
    use std::ffi::c_int;
    use std::io::{self, IsTerminal};
    use std::sync::atomic::Ordering::SeqCst;
    use std::{fs, thread};

    use signal_hook::consts::{
        SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU,
    };
    use signal_hook::iterator::Signals;
    use signal_hook::low_level;

    use super::{DRAFTS, HANDLERS, NEXT_IS_FINAL, RECEIVED, exit_code, lock};

    /// These kill the program as they would by default, but only once the drafts are gone.
    const FATAL: [c_int; 5] = [SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU];

    /// Starts the thread. It treats SIGHUP, from a terminal that has closed, as SIGTERM.
    pub(super) fn start() -> io::Result<()> {
        let ignored = ignored_signals();
        let is_heard = |&signal: &c_int| ignored >> (signal - 1) & 1 == 0;
        let others = FATAL.into_iter().chain([SIGHUP]).filter(is_heard);
        let mut signals = Signals::new(others.chain([SIGINT, SIGTERM]))?;
        thread::Builder::new().spawn(move || signals.forever().for_each(respond))?;
        for handler in lock(&HANDLERS).drain(..) {
            low_level::unregister(handler);
        }
        Ok(())
    }

    fn respond(signal: c_int) {
        RECEIVED.store(signal as usize, SeqCst);
        let is_fatal = FATAL.contains(&signal);
        if is_fatal || NEXT_IS_FINAL.load(SeqCst) {
            // The lock is held to the end, so that no further draft is made.
            let drafts = lock(&DRAFTS);
            for draft in drafts.iter() {
                let _ = fs::remove_file(draft);
            }
            if is_fatal {
                let _ = low_level::emulate_default_handler(signal);
            }
            low_level::exit(exit_code(signal));
        }
        if signal == SIGINT {
            NEXT_IS_FINAL.store(true, SeqCst);
        }
    }

    /// The signals that whoever started us asked us to ignore, with signal 1 in the lowest bit.
    /// To catch one of them would undo `nohup`.
    fn ignored_signals() -> u128 {
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
        match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
            Some(mask) => mask,
            // Only Linux says. But `nohup` never leaves standard error on a terminal.
            None if io::stderr().is_terminal() => 0,
            None => u128::MAX,
        }
    }
}
