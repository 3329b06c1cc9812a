//! Writes a file whole or not at all.
//!
//! Before a command does its work, it checks the file's name with [`promised_format`], checks with
//! [`check_apart`] that the file is none of its inputs, and calls [`OutputFile::create`].

mod name;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf, absolute};

use flate2::Compression;
use flate2::write::GzEncoder;
pub(crate) use name::{FileFormat, promised_format};
use same_file::Handle;
use tempfile::NamedTempFile;

use crate::exit::Failure;
use crate::{progress, signals};

/// The file name that means standard output, or among inputs standard input.
pub(crate) const STANDARD_STREAM: &str = "-";
/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// A file that takes its name only when it is whole. Dropped before then, it leaves whatever had
/// that name as it was.
pub(crate) struct OutputFile {
    pub(crate) path: PathBuf,
    sink: Sink,
}

enum Sink {
    /// A hidden file beside `target`, which it will replace.
    Draft {
        draft: NamedTempFile,
        target: PathBuf,
    },
    /// A device, a pipe or a file that was named by its descriptor. None can be replaced.
    Stream(File),
    StandardOutput,
}

impl OutputFile {
    /// Opens `path`, so that a file which cannot be written comes to light before the work is done.
    pub(crate) fn create(path: &Path) -> Result<Self, Failure> {
        let sink = Sink::open(path).map_err(|error| Failure::file("write", path, &error))?;
        Ok(Self {
            path: path.to_owned(),
            sink,
        })
    }

    /// Whether it is `-`, or a name such as `/dev/stdout`.
    pub(crate) fn is_standard_output(&self) -> bool {
        matches!(self.sink, Sink::StandardOutput)
    }

    /// Whether it is an ordinary file, which can be read back and written again.
    pub(crate) fn is_replaceable(&self) -> bool {
        matches!(self.sink, Sink::Draft { .. })
    }

    /// Has `write` write the whole file, and puts it in place unless a signal has come meanwhile.
    pub(crate) fn fill(
        mut self,
        write: impl FnOnce(&mut (dyn Write + Send)) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.write_out(write)?;
        if self.is_replaceable() && signals::interrupted() {
            let message = format!("interrupted: {} was not written", self.path.display());
            return Err(Failure::limit(message));
        }
        self.put_in_place()
    }

    /// As [`Self::fill`], where only the writing itself can fail.
    pub(crate) fn write(
        self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let path = self.path.clone();
        self.fill(|out| write(out).map_err(|error| Failure::unwritten(&path, error)))
    }

    /// Stores work that a later run will go on from. It is put in place even after a signal, and
    /// only once it is on the disk, so that a power cut leaves either the old work or the new.
    pub(crate) fn save(mut self, bytes: &[u8]) -> Result<(), Failure> {
        let path = self.path.clone();
        let unwritten = |error| Failure::unwritten(&path, error);
        self.write_out(|out| out.write_all(bytes).map_err(unwritten))?;
        if let Sink::Draft { draft, .. } = &self.sink {
            draft.as_file().sync_all().map_err(unwritten)?;
        }
        self.put_in_place()
    }

    /// Runs `write` on a buffer, through gzip if the name asks for that, and flushes it.
    fn write_out(
        &mut self,
        write: impl FnOnce(&mut (dyn Write + Send)) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let unwritten = |error| Failure::unwritten(&self.path, error);
        let sink: &mut (dyn Write + Send) = match &mut self.sink {
            Sink::Draft { draft, .. } => draft.as_file_mut(),
            Sink::Stream(file) => file,
            Sink::StandardOutput => {
                progress::clear();
                &mut io::stdout()
            }
        };
        let mut out = BufWriter::with_capacity(1 << 16, sink);
        if name::is_gzipped(&self.path) {
            let mut packed = BufWriter::new(GzEncoder::new(&mut out, Compression::fast()));
            write(&mut packed)?;
            packed.flush().map_err(unwritten)?;
            packed.get_mut().try_finish().map_err(unwritten)?;
        } else {
            write(&mut out)?;
        }
        out.flush().map_err(unwritten)
    }

    fn put_in_place(self) -> Result<(), Failure> {
        let Sink::Draft { draft, target } = self.sink else {
            return Ok(());
        };
        let renamed = draft.into_temp_path().persist(target);
        renamed.map_err(|failed| Failure::unwritten(&self.path, failed.error))
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        if path == STANDARD_STREAM {
            return Ok(Self::StandardOutput);
        }
        let existing = fs::metadata(path).ok();
        if let Some(existing) = &existing {
            // Renaming would replace even a file that we may not write, so ask first.
            let file = File::options().append(true).open(path)?;
            if links(path).any(|link| is_descriptor(&link)) {
                return Self::of_descriptor(file);
            }
            if !existing.is_file() {
                return Ok(Self::Stream(file));
            }
        }
        let target = links(path).last().unwrap_or_default();
        let folder = target.parent().unwrap_or(Path::new(""));
        let draft = signals::guard_draft(|| {
            tempfile::Builder::new()
                .prefix(".inarow-")
                .suffix(".part")
                .make_in(folder, |draft| File::create_new(draft))
        })?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self::Draft { draft, target })
    }

    /// If `file` is one of our own streams, writing through that stream keeps its place in the file.
    fn of_descriptor(file: File) -> io::Result<Self> {
        let wanted = Handle::from_file(file.try_clone()?)?;
        if Handle::stdout().is_ok_and(|stdout| stdout == wanted) {
            return Ok(Self::StandardOutput);
        }
        match Handle::stderr() {
            Ok(stderr) if stderr == wanted => Ok(Self::Stream(stderr.as_file().try_clone()?)),
            _ => Ok(Self::Stream(file)),
        }
    }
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

/// Refuses an `output` that is one of the `inputs`, under any name or link. `-` stands for the file
/// behind standard output, or among the inputs for the one behind standard input.
pub(crate) fn check_apart(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), Failure> {
    let Some(output) = regular_file(output, Handle::stdout) else {
        return Ok(());
    };
    for input in inputs {
        let input = input.as_ref();
        if regular_file(input, Handle::stdin).is_some_and(|input| input == output) {
            return Err(Failure::usage(format_args!(
                "the output is the same file as the input ({}): give the output another name",
                crate::input::name(input).display()
            )));
        }
    }
    Ok(())
}

/// Whether two outputs would end up under one name. Neither need exist yet.
pub(crate) fn is_same_place(one: &Path, other: &Path) -> bool {
    let place = |path| {
        let target = absolute(links(path).last()?).ok()?;
        Some(
            target
                .parent()?
                .canonicalize()
                .ok()?
                .join(target.file_name()?),
        )
    };
    place(one).is_some_and(|one| place(other) == Some(one))
}

/// The file at `path`, if it is a regular one. Opening a named pipe just to look would disturb it.
fn regular_file(path: &Path, standard_stream: fn() -> io::Result<Handle>) -> Option<Handle> {
    if path == STANDARD_STREAM {
        let stream = standard_stream().ok()?;
        let is_regular = stream.as_file().metadata().ok()?.is_file();
        is_regular.then_some(stream)
    } else if path.is_file() {
        Handle::from_path(path).ok()
    } else {
        None
    }
}
