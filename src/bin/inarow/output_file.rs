//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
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
    /// The draft and the file that it will replace. A device, a pipe or a file that was
    /// named by its descriptor is written directly.
    draft: Option<(TempPath, PathBuf)>,
}

/// Runs `write` on a buffered draft, which becomes `path` if all goes well.
pub(crate) fn write_whole<T>(
    path: &Path,
    write: impl FnOnce(&mut OutputFile) -> io::Result<T>,
) -> Result<T, Failure> {
    let mut file = OutputFile::create(path)?;
    let written = write(&mut file).map_err(|error| Failure::unwritten(path, error))?;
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

    /// Puts the file in place, unless the user has interrupted the command.
    pub(crate) fn commit(mut self) -> Result<(), Failure> {
        if progress::interrupted() {
            let path = self.path.display();
            return Err(Failure::limit(format_args!(
                "interrupted: {path} was not written"
            )));
        }
        self.out
            .flush()
            .map_err(|error| Failure::unwritten(&self.path, error))?;
        match self.draft.take() {
            Some((draft, target)) => draft
                .persist(target)
                .map_err(|failed| Failure::unwritten(&self.path, failed.error)),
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
        } else if links(path).any(|link| is_descriptor(&link)) {
            return Ok((standard_stream(&file).unwrap_or(file), None));
        }
    }
    let target = links(path).last().unwrap_or_default();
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

/// `path`, and each that it leads to. The last need not exist yet.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS)
}

/// Whether `path` is such as `/dev/fd/1`, where `/dev/stdout` leads.
fn is_descriptor(path: &Path) -> bool {
    let folder = std::path::absolute(path)
        .ok()
        .and_then(|path| path.parent()?.canonicalize().ok());
    folder.is_some_and(|folder| {
        folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))
    })
}

/// Our own output or error stream, if that is `file`. Writing through it keeps its place in the file.
fn standard_stream(file: &File) -> Option<File> {
    let wanted = Handle::from_file(file.try_clone().ok()?).ok()?;
    let mut streams = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
    streams
        .find(|stream| *stream == wanted)?
        .as_file()
        .try_clone()
        .ok()
}
