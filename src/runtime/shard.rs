//! One of several independent parts of a job.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Part `number` of `count`, written `I/N` with I from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    number: u32,
    count: u32,
}

/// Why a text is not a [`Shard`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a shard is I/N with I from 1 to N, such as 3/16")]
#[non_exhaustive]
pub struct ShardError;

impl Shard {
    /// The only part of a job that is not split.
    pub const WHOLE: Self = Self {
        number: 1,
        count: 1,
    };

    /// The parts of a job that has so many.
    pub(crate) fn all(count: u32) -> impl Iterator<Item = Self> {
        (1..=count).map(move |number| Self { number, count })
    }

    /// From 1.
    pub fn number(self) -> u32 {
        self.number
    }

    /// How many parts there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Whether this shard gets `item` when items are dealt out in turn.
    pub(crate) fn is_dealt(self, item: u64) -> bool {
        item % u64::from(self.count) == u64::from(self.number - 1)
    }

    /// This shard's run of `0..total`. The runs of shards 1 to N follow each other.
    pub fn span(self, total: u64) -> Range<u64> {
        let edge =
            |number: u32| (u128::from(total) * u128::from(number) / u128::from(self.count)) as u64;
        edge(self.number - 1)..edge(self.number)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, count) = text.split_once('/').ok_or(ShardError)?;
        let number = number.parse().map_err(|_| ShardError)?;
        let count = count.parse().map_err(|_| ShardError)?;
        if !(1..=count).contains(&number) {
            return Err(ShardError);
        }
        Ok(Self { number, count })
    }
}

impl TryFrom<String> for Shard {
    type Error = ShardError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
