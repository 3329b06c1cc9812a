//! Hears how the library's work is going, shows that in Python, and passes Ctrl-C back.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};

use inarow::{Limits, Progress};
use pyo3::prelude::*;

#[derive(Default)]
pub struct Watch {
    is_cancelled: AtomicBool,
    stage: Mutex<Option<Stage>>,
    done: AtomicU64,
    /// Those that Python has not been given yet.
    notes: Mutex<Vec<String>>,
}

#[derive(Clone)]
struct Stage {
    name: String,
    total: Option<u64>,
}

impl Watch {
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Brings `meter`, which is a `Meter` of `_progress.py`, up to date.
    pub fn show(&self, meter: &Bound<'_, PyAny>) -> PyResult<()> {
        self.pass_on_notes(meter)?;
        let done = self.done.load(Relaxed);
        let stage = self.current_stage().clone();
        // The searches name no stage, and count their nodes.
        let searching = || Stage {
            name: "Nodes searched".to_owned(),
            total: None,
        };
        if let Some(Stage { name, total }) = stage.or_else(|| (done > 0).then(searching)) {
            meter.call_method1("show", (name, done, total))?;
        }
        Ok(())
    }

    pub fn pass_on_notes(&self, meter: &Bound<'_, PyAny>) -> PyResult<()> {
        let notes = std::mem::take(&mut *self.waiting_notes());
        for note in notes {
            meter.call_method1("note", (note,))?;
        }
        Ok(())
    }

    pub fn waiting_notes(&self) -> MutexGuard<'_, Vec<String>> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn current_stage(&self) -> MutexGuard<'_, Option<Stage>> {
        self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Watch {
    fn stage(&self, name: &str, total: Option<u64>) {
        let name = name.trim_end_matches(':').to_owned();
        *self.current_stage() = Some(Stage { name, total });
        self.done.store(0, Relaxed);
    }

    fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Relaxed);
    }

    fn note(&self, message: &str) {
        self.waiting_notes().push(message.to_owned());
    }

    fn cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

/// For the parts of a job that counts its own steps: it is cancelled with these limits, and tells them
/// nothing.
pub struct Unreported(pub Limits);

impl Progress for Unreported {
    fn cancelled(&self) -> bool {
        self.0.progress().cancelled()
    }
}
