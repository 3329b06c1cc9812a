//! Keeps a second run away from a file that one run replaces again and again.
//!
//! The lock is on a file of its own, since a lock on the saved file or its draft would lapse at each save.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

/// The sole right to replace a file, such as a [`Book`](crate::Book) that is being extended. A
/// [`Checkpoint`](crate::Checkpoint) takes its own.
///
/// It is a lock on the hidden file `.NAME.lock`, which is removed when this is dropped. One that a killed run
/// has left is used again.
#[derive(Debug)]
pub struct FileLock {
    path: PathBuf,
    _held: Handle,
}

impl FileLock {
    /// `None` if another run has the right to the file at `path`.
    ///
    /// # Errors
    /// If the lock's own file cannot be made.
    pub fn take(path: &Path) -> io::Result<Option<Self>> {
        // A link and its target are one file.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut name = OsString::from(".");
        name.push(path.file_name().unwrap_or_default());
        name.push(".lock");
        let path = path.with_file_name(name);
        // Windows cannot lock a file that is only open for appending.
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)?;
        // Any other error is ignored, because some clusters' file systems have no locks.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Ok(None);
        }
        let held = Handle::from_file(file)?;
        // A run that ended just now may have removed the file, and then a lock on it keeps nobody out.
        if !Handle::from_path(&path).is_ok_and(|named| named == held) {
            return Ok(None);
        }
        Ok(Some(Self { path, _held: held }))
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}
