//! The JSON object that one shard of `count` or `solve` writes.

use std::fmt;
use std::io::{self, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::MergeError;
use crate::render::json;
use crate::rules::Game;
use crate::shard::Shard;

/// Raise it when a part's fields change, or the way in which a job is split.
pub(super) const FORMAT_VERSION: u64 = 1;

/// The command that was split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Job {
    Count,
    Solve,
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Count => "count",
            Self::Solve => "solve",
        })
    }
}

#[derive(Serialize)]
struct Envelope<'a, T> {
    format_version: u64,
    command: Job,
    shard: Shard,
    part: &'a T,
}

/// Writes what `shard` found. The figures lie under `part`, so that no script takes them for the
/// whole answer.
pub(crate) fn write(
    out: &mut impl Write,
    game: Game,
    complete: bool,
    shard: Shard,
    command: Job,
    part: &impl Serialize,
) -> io::Result<()> {
    let envelope = Envelope {
        format_version: FORMAT_VERSION,
        command,
        shard,
        part,
    };
    json::write_answer(out, game, complete, &envelope)
}

/// A shard's output, read back.
#[derive(Deserialize)]
pub(crate) struct ShardFile {
    /// Where it was read from.
    #[serde(skip)]
    pub(crate) name: String,
    pub(crate) game: Game,
    complete: bool,
    pub(crate) command: Job,
    pub(crate) shard: Shard,
    part: Box<RawValue>,
}

/// What every version of the format has.
#[derive(Deserialize)]
struct Versioned {
    format_version: u64,
}

impl ShardFile {
    /// Reads the shards in one file: there may be several, one after another.
    pub(crate) fn read_all(
        name: &str,
        input: impl Read,
    ) -> io::Result<Result<Vec<Self>, MergeError>> {
        let mut files = Vec::new();
        for object in serde_json::Deserializer::from_reader(input).into_iter::<Box<RawValue>>() {
            let file = match object {
                Ok(object) => Self::parse(name, object.get()),
                Err(error) if error.is_io() => return Err(error.into()),
                Err(error) if error.is_eof() => Err(MergeError::Truncated(name.to_owned())),
                Err(error) => Err(MergeError::damaged(name, error)),
            };
            match file {
                Ok(file) => files.push(file),
                Err(error) => return Ok(Err(error)),
            }
        }
        Ok(match files[..] {
            [] => Err(MergeError::Empty(name.to_owned())),
            _ => Ok(files),
        })
    }

    fn parse(name: &str, text: &str) -> Result<Self, MergeError> {
        let name = name.to_owned();
        match serde_json::from_str::<Versioned>(text).map(|file| file.format_version) {
            Ok(FORMAT_VERSION) => match serde_json::from_str(text) {
                Ok(file) => Ok(Self { name, ..file }),
                Err(error) => Err(MergeError::damaged(&name, error)),
            },
            Ok(version) => Err(MergeError::Version { name, version }),
            Err(_) => Err(MergeError::NotAShard(name)),
        }
    }

    pub(crate) fn part<T: DeserializeOwned>(&self) -> Result<T, MergeError> {
        serde_json::from_str(self.part.get())
            .map_err(|error| MergeError::damaged(&self.name, error))
    }

    /// The part, for a job in which a shard that was stopped is of no use.
    pub(crate) fn finished_part<T: DeserializeOwned>(&self) -> Result<T, MergeError> {
        if !self.complete {
            return Err(MergeError::Unfinished {
                shard: self.shard,
                name: self.name.clone(),
            });
        }
        self.part()
    }
}
