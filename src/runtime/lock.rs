//! Keeps a second run away from a file that one run replaces again and again.
//!
//! The lock is on a file of its own, since a lock on the saved file or its draft would lapse at each save.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use same_file::Handle;

use super::CheckpointError;

/// A lock file, which is removed at the end of the run. One that a killed run has left is used again.
pub(super) struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    pub(super) fn take(path: PathBuf) -> Result<Self, CheckpointError> {
        // Windows cannot lock a file that is only open for appending.
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)?;
        // Any other error is ignored, because some clusters' file systems have no locks.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(CheckpointError::InUse);
        }
        let held = Handle::from_file(file)?;
        // A run that ended just now may have removed the file, and then a lock on it keeps nobody out.
        if !Handle::from_path(&path).is_ok_and(|named| named == held) {
            return Err(CheckpointError::InUse);
        }
        Ok(Self { path, _held: held })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}
