//! Standard output.

use std::io::{self, BufWriter, StdoutLock, Write};

use super::progress;

/// Runs `write` on buffered standard output, and flushes it so that no failure goes unseen.
pub(crate) fn print<T>(
    write: impl FnOnce(&mut BufWriter<StdoutLock<'static>>) -> io::Result<T>,
) -> io::Result<T> {
    progress::clear();
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = write(&mut out)?;
    out.flush()?;
    Ok(written)
}
