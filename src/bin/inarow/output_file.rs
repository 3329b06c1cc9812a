//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::exit::Failure;
use super::progress;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// A file that takes its name only on [`Self::commit`]. Dropped before then, it leaves whatever
/// had that name as it was.
pub(crate) struct OutputFile {
    path: PathBuf,
    out: BufWriter<File>,
    /// The draft and the file that it will replace. A device or a pipe is written directly.
    draft: Option<(TempPath, PathBuf)>,
}

/// Runs `write` on a buffered draft, which becomes `path` if all goes well.
pub(crate) fn write_whole<T>(
    path: &Path,
    write: impl FnOnce(&mut OutputFile) -> io::Result<T>,
) -> Result<T, Failure> {
    let mut file = OutputFile::create(path)?;
    let written = write(&mut file).map_err(|error| file.failure(error))?;
    file.commit().map(|()| written)
}

impl OutputFile {
    pub(crate) fn create(path: &Path) -> Result<Self, Failure> {
        // Ctrl-C must let the draft be removed.
        progress::finish_on_interrupt();
        let (file, draft) = open(path).map_err(|error| Failure::file("write", path, &error))?;
        Ok(Self {
            path: path.to_owned(),
            out: BufWriter::with_capacity(1 << 16, file),
            draft,
        })
    }

    /// What a failed write means for the command.
    pub(crate) fn failure(&self, error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => error.into(),
            _ => Failure::file("write", &self.path, &error),
        }
    }

    /// Puts the file in place, unless the user has interrupted the command.
    pub(crate) fn commit(mut self) -> Result<(), Failure> {
        if progress::interrupted() {
            let path = self.path.display();
            return Err(Failure::limit(format_args!(
                "interrupted: {path} was not written"
            )));
        }
        self.out.flush().map_err(|error| self.failure(error))?;
        match self.draft.take() {
            Some((draft, target)) => draft
                .persist(target)
                .map_err(|failed| self.failure(failed.error)),
            None => Ok(()),
        }
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn open(path: &Path) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let existing = fs::metadata(path).ok();
    if let Some(existing) = &existing {
        // Renaming would replace even a file that we may not write, so ask first.
        let file = File::options().append(true).open(path)?;
        if !existing.is_file() {
            return Ok((file, None));
        }
    }
    let target = follow_links(path);
    let folder = target.parent().unwrap_or(Path::new(""));
    let mut builder = tempfile::Builder::new();
    builder.prefix(".inarow-").suffix(".part");
    let (file, draft) = builder
        .make_in(folder, |draft| File::create_new(draft))?
        .into_parts();
    if let Some(existing) = existing {
        file.set_permissions(existing.permissions())?;
    }
    Ok((file, Some((draft, target))))
}

/// The file that `path` leads to, which need not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MAX_LINKS).last().unwrap_or_default()
}
