//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf, absolute};

use flate2::Compression;
use flate2::write::GzEncoder;
use same_file::Handle;
use tempfile::TempPath;

use super::exit::Failure;
use super::{output, progress};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// A file that takes its name only on [`Self::commit`]. Dropped before then, it leaves whatever
/// had that name as it was.
pub(crate) struct OutputFile {
    pub(crate) path: PathBuf,
    out: BufWriter<File>,
    /// The draft and the file that it will replace. A device, a pipe or a file that was
    /// named by its descriptor is written directly.
    draft: Option<(TempPath, PathBuf)>,
}

/// Runs `write` on a buffered draft, which becomes `path` if all goes well; or on standard output.
pub(crate) fn write_whole(
    path: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    let Some(path) = path else {
        return Ok(output::print(|out| write(out))?);
    };
    let mut file = OutputFile::create(path)?;
    write(&mut file.out).map_err(|error| Failure::unwritten(path, error))?;
    file.commit()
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

    /// Has `write` write the whole file, gzipped if its name ends in `.gz`, and puts it in place.
    pub(crate) fn fill(
        mut self,
        write: impl FnOnce(&mut (dyn Write + Send)) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        if self.path.extension().is_some_and(|ending| ending == "gz") {
            let mut packed = BufWriter::new(GzEncoder::new(&mut self.out, Compression::fast()));
            write(&mut packed)?;
            let finished = packed.flush().and_then(|()| packed.get_mut().try_finish());
            finished.map_err(|error| Failure::unwritten(&self.path, error))?;
        } else {
            write(&mut self.out)?;
        }
        self.commit()
    }

    /// Puts the file in place, unless the user has interrupted the command.
    fn commit(mut self) -> Result<(), Failure> {
        let unwritten = |error| Failure::unwritten(&self.path, error);
        if progress::interrupted() {
            let message = format!("interrupted: {} was not written", self.path.display());
            return Err(Failure::limit(message));
        }
        self.out.flush().map_err(unwritten)?;
        let persisted = self.draft.map_or(Ok(()), |(draft, to)| draft.persist(to));
        persisted.map_err(|failed| unwritten(failed.error))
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
    let made = builder.make_in(folder, |draft| File::create_new(draft))?;
    let (file, draft) = made.into_parts();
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
    let folder = |path: PathBuf| path.parent()?.canonicalize().ok();
    let folder = absolute(path).ok().and_then(folder).unwrap_or_default();
    folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))
}

/// Our own output or error stream, if that is `file`. Writing through it keeps its place in the file.
fn standard_stream(file: &File) -> Option<File> {
    let wanted = Handle::from_file(file.try_clone().ok()?).ok()?;
    let mut streams = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
    let stream = streams.find(|stream| *stream == wanted)?;
    stream.as_file().try_clone().ok()
}
