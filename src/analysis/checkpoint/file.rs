//! A checkpoint on the disk. Version 1 has three parts:
//!
//! 1. One line of JSON, with `checkpoint_version` first, then the `question` and the `memory` limit.
//! 2. The work, in the form that its engine gives it.
//! 3. The CRC-32 of both, in four bytes with the lowest first.
//!
//! A save goes to a hidden *draft* beside the file, which takes the file's name once it is on the
//! disk. The draft has a fixed name, so one that a killed run has left is used again.

use std::ffi::OsString;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Checkpoint, CheckpointError};
use crate::game::{Game, Player, Position};
use crate::runtime::{Decoder, Encoder, FileLock, Instant, Limits, Summed, Unusable};

pub(super) const VERSION: u32 = 1;
/// How every version begins.
const SIGNATURE: &[u8] = br#"{"checkpoint_version":"#;
/// No version has a longer first line.
const MOST_HEADER_BYTES: u64 = 4096;
const CHECKSUM_BYTES: u64 = 4;
const USUAL_INTERVAL: Duration = Duration::from_secs(60);
/// Unless the interval is given, the work between two saves takes this many times as long as a save.
const WORK_PER_SAVE: u32 = 50;

/// What the work is for.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub(in crate::analysis) enum Question {
    Solve(Start),
    SolveMakerBreaker(Start),
    /// A solve, and then the strategy for a book.
    Book(Start),
    Count {
        game: Game,
    },
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::analysis) struct Start {
    game: Game,
    board: String,
    to_move: Player,
}

impl Start {
    fn at(position: &Position) -> Self {
        Self {
            game: position.game(),
            board: position.to_string(),
            to_move: position.mover(),
        }
    }
}

impl Question {
    pub(super) fn solve(position: &Position) -> Self {
        Self::Solve(Start::at(position))
    }

    pub(super) fn maker_breaker(position: &Position) -> Self {
        Self::SolveMakerBreaker(Start::at(position))
    }

    pub(in crate::analysis) fn book(position: &Position) -> Self {
        Self::Book(Start::at(position))
    }

    pub(super) fn count(game: Game) -> Self {
        Self::Count { game }
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, start) = match self {
            Self::Count { game } => return write!(f, "a count of {}", game.describe()),
            Self::Solve(start) => ("a solve", start),
            Self::Book(start) => ("a book", start),
            Self::SolveMakerBreaker(start) => ("a Maker-Breaker solve", start),
        };
        write!(f, "{name} of {}, ", start.game.describe())?;
        if start.board.contains(['X', 'O']) {
            write!(f, "from {} with {} to move", start.board, start.to_move)
        } else {
            write!(f, "from the empty board")
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    checkpoint_version: u32,
    question: Question,
    memory: u64,
}

/// What the first line of every version has.
#[derive(Deserialize)]
struct Versioned {
    checkpoint_version: u32,
}

/// A checkpoint that one run has to itself.
pub(in crate::analysis) struct CheckpointFile<'a> {
    path: PathBuf,
    draft_path: PathBuf,
    _lock: FileLock,
    question: Question,
    limits: &'a Limits,
    /// The machine's free memory changes as the job takes it, so the limit is read once.
    memory: u64,
    interval: Option<Duration>,
    last_save: Instant,
    /// How long the last save took, or else the loading.
    last_duration: Duration,
}

impl<'a> CheckpointFile<'a> {
    pub(super) fn open(
        checkpoint: &Checkpoint,
        question: Question,
        limits: &'a Limits,
    ) -> Result<Self, CheckpointError> {
        // A save should replace what a link leads to, and not the link.
        let path = fs::canonicalize(&checkpoint.path).unwrap_or_else(|_| checkpoint.path.clone());
        let is_other_than_a_file = path.exists() && !path.is_file();
        let Some(name) = path.file_name().filter(|_| !is_other_than_a_file) else {
            return Err(CheckpointError::NotACheckpoint);
        };
        let draft_name = OsString::from_iter([".".as_ref(), name, ".part".as_ref()]);
        Ok(Self {
            _lock: FileLock::take(&path)?.ok_or(CheckpointError::InUse)?,
            draft_path: path.with_file_name(draft_name),
            path,
            question,
            limits,
            memory: limits.memory(),
            interval: checkpoint.interval,
            last_save: Instant::now(),
            last_duration: Duration::ZERO,
        })
    }

    pub(super) fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Hands the saved work to `read`, if there is any. The whole file is checked first.
    pub(super) fn restore(
        &mut self,
        read: &mut dyn FnMut(&mut Decoder) -> Result<(), Unusable>,
    ) -> Result<(), CheckpointError> {
        let started = Instant::now();
        let mut file = match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            opened => opened?,
        };
        let line = first_line(&file)?;
        let end = checked_length(&mut file)?;
        let header: Header = serde_json::from_slice(&line).map_err(|_| CheckpointError::Damaged)?;
        if header.question != self.question {
            return Err(CheckpointError::OtherQuestion(header.question.to_string()));
        }
        let start = file.seek(SeekFrom::Start(line.len() as u64))?;
        let mut body = Decoder::new(file.take(end.saturating_sub(start)));
        match read(&mut body) {
            Err(Unusable::Damaged) => return Err(CheckpointError::Damaged),
            // What no engine has read would be missing from the next save.
            Ok(()) if body.bytes_left() == 0 => {}
            Ok(()) | Err(Unusable::Memory) => return Err(CheckpointError::Memory(header.memory)),
        }
        self.note_time_since(started);
        Ok(())
    }

    pub(super) fn time_to_next_save(&self) -> Duration {
        let usual = USUAL_INTERVAL.max(WORK_PER_SAVE * self.last_duration);
        let interval = self.interval.unwrap_or(usual);
        interval.saturating_sub(self.last_save.elapsed())
    }

    /// Replaces the file with the work that `write` writes, or else leaves it as it was.
    pub(super) fn save(&mut self, write: &dyn Fn(&mut Encoder<'_>)) -> io::Result<()> {
        let started = Instant::now();
        let saved = self.replace(write);
        if saved.is_err() {
            // The disk may be full, and part of a draft is of no use.
            _ = fs::remove_file(&self.draft_path);
        }
        self.note_time_since(started);
        saved
    }

    /// The work goes on after a save has failed, since the disk may have room by the next one.
    pub(super) fn note_failure(&self, saved: io::Result<()>) {
        if let Err(error) = saved {
            let message = format!("cannot save {}: {error}", self.path.display());
            self.limits.progress().note(&message);
        }
    }

    fn replace(&self, write: &dyn Fn(&mut Encoder<'_>)) -> io::Result<()> {
        let draft = File::create(&self.draft_path)?;
        let header = Header {
            checkpoint_version: VERSION,
            question: self.question.clone(),
            memory: self.memory,
        };
        let header = serde_json::to_vec(&header)?;
        Encoder::write_file(&draft, &|out| {
            out.bytes(&header);
            out.bytes(b"\n");
            write(out);
        })?;
        if let Ok(old) = fs::metadata(&self.path) {
            draft.set_permissions(old.permissions())?;
        }
        draft.sync_all()?;
        fs::rename(&self.draft_path, &self.path)
    }

    fn note_time_since(&mut self, started: Instant) {
        self.last_duration = started.elapsed();
        self.last_save = Instant::now();
    }
}

impl Drop for CheckpointFile<'_> {
    fn drop(&mut self) {
        // A killed run may have left one.
        _ = fs::remove_file(&self.draft_path);
    }
}

/// The first line of a checkpoint of the present version.
fn first_line(file: &File) -> Result<Vec<u8>, CheckpointError> {
    let mut line = Vec::new();
    BufReader::new(file.take(MOST_HEADER_BYTES)).read_until(b'\n', &mut line)?;
    if !line.starts_with(SIGNATURE) {
        return Err(CheckpointError::NotACheckpoint);
    }
    let versioned: Versioned =
        serde_json::from_slice(&line).map_err(|_| CheckpointError::Damaged)?;
    match versioned.checkpoint_version {
        VERSION => Ok(line),
        version => Err(CheckpointError::Version(version)),
    }
}

/// The bytes that come before the checksum, if that is right.
fn checked_length(file: &mut File) -> Result<u64, CheckpointError> {
    let length = file.metadata()?.len().saturating_sub(CHECKSUM_BYTES);
    file.rewind()?;
    let mut summed = Summed::new(io::sink());
    io::copy(
        &mut BufReader::with_capacity(1 << 20, file.take(length)),
        &mut summed,
    )?;
    let mut stored = [0; CHECKSUM_BYTES as usize];
    file.read_exact(&mut stored)?;
    if stored == summed.checksum() {
        Ok(length)
    } else {
        Err(CheckpointError::Damaged)
    }
}
