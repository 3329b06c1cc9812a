//! The JSON object that one shard of `count` or `solve` writes.

use std::fmt;
use std::io::{self, Read};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::solve::Piece;
use super::{Flaw, MergeError};
use crate::game::Game;
use crate::runtime::Shard;

/// The latest version. Raise it when an earlier release would misread a part, or when the way in which a job
/// is split changes. A shard has the earliest version that can hold it, and only a count by lines needs the second.
pub(super) const FORMAT_VERSION: u64 = 2;

/// The command that was split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Job {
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

/// What one shard of a count or a proof found. Its JSON is the shard file, which later releases will
/// read. The figures lie under `part`, so that no script takes them for the whole answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShardFile {
    /// Where it was read from.
    #[serde(skip)]
    pub(super) name: String,
    pub(super) game: Game,
    complete: bool,
    pub(super) format_version: u64,
    pub(super) command: Job,
    pub(super) shard: Shard,
    part: Box<RawValue>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) proofs: Option<Vec<Piece>>,
}

/// What every version of the format has.
#[derive(Deserialize)]
struct Versioned {
    format_version: u64,
}

impl ShardFile {
    pub(super) fn new(
        game: Game,
        complete: bool,
        command: Job,
        shard: Shard,
        part: &impl Serialize,
    ) -> Self {
        let part = serde_json::value::to_raw_value(part).expect("a part is plain data");
        Self {
            name: format!("the result of shard {shard}"),
            game,
            complete,
            format_version: 1,
            command,
            shard,
            part,
            proofs: None,
        }
    }

    /// Its answers alone, which are far smaller than their proofs.
    #[must_use]
    pub fn without_proofs(self) -> Self {
        Self {
            proofs: None,
            ..self
        }
    }

    /// False if a limit stopped the shard.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// Reads the shards in one file: there may be several, one after another. Messages call the file
    /// `name`.
    ///
    /// # Errors
    /// The outer if reading fails, and the inner if the file is not whole shards.
    pub fn read_all(name: &str, input: impl Read) -> io::Result<Result<Vec<Self>, MergeError>> {
        let mut files = Vec::new();
        for object in serde_json::Deserializer::from_reader(input).into_iter::<Box<RawValue>>() {
            let file = match object {
                Ok(object) => Self::parse(name, object.get()),
                Err(error) if error.is_io() => return Err(error.into()),
                Err(error) if error.is_eof() => Err(Flaw::Truncated(name.to_owned())),
                Err(error) => Err(Flaw::damaged(name, error)),
            };
            match file {
                Ok(file) => files.push(file),
                Err(error) => return Ok(Err(error.into())),
            }
        }
        Ok(match files[..] {
            [] => Err(Flaw::Empty(name.to_owned()).into()),
            _ => Ok(files),
        })
    }

    fn parse(name: &str, text: &str) -> Result<Self, Flaw> {
        let name = name.to_owned();
        let Ok(Versioned { format_version }) = serde_json::from_str(text) else {
            return Err(Flaw::NotAShard(name));
        };
        if !(1..=FORMAT_VERSION).contains(&format_version) {
            return Err(Flaw::Version {
                name,
                version: format_version,
            });
        }
        let file = serde_json::from_str(text).map_err(|error| Flaw::damaged(&name, error))?;
        Ok(Self { name, ..file })
    }

    /// The shard's own figures, whose type depends on its command.
    pub(super) fn part<T: DeserializeOwned>(&self) -> Result<T, Flaw> {
        serde_json::from_str(self.part.get()).map_err(|error| Flaw::damaged(&self.name, error))
    }

    /// The part, for a job in which a shard that was stopped is of no use.
    pub(super) fn finished_part<T: DeserializeOwned>(&self) -> Result<T, Flaw> {
        if !self.complete {
            return Err(Flaw::Unfinished {
                shard: self.shard,
                name: self.name.clone(),
            });
        }
        self.part()
    }
}
