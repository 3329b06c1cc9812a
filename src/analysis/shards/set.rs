//! Checks that shard files belong together, and that each shard is there once.

use std::collections::BTreeMap;
use std::fmt::Display;

use rustc_hash::FxHashMap;

use super::file::{FORMAT_VERSION, ShardFile};
use crate::game::Player;
use crate::runtime::Shard;

/// The most runs of missing shards that a message lists.
const RUNS_NAMED: usize = 50;

/// Why some shard files give no total. It names the file or the shard.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct MergeError(#[from] Flaw);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Flaw {
    #[error("there are no shards")]
    None,
    #[error(transparent)]
    Sum(crate::census::part::SumError),
    #[error("{0} is empty: run that shard again")]
    Empty(String),
    #[error("{0} is truncated: run that shard again")]
    Truncated(String),
    #[error("{name} is damaged, or is not a shard file: {cause}")]
    Damaged { name: String, cause: String },
    #[error("{0} is not a shard file: only the shards of a count or a solve can be merged")]
    NotAShard(String),
    #[error(
        "{name} has shard format version {version}, but this program reads versions up to {FORMAT_VERSION}"
    )]
    Version { name: String, version: u64 },
    #[error("{name} is foreign: it is {is}, but {other} is {other_is}")]
    Foreign {
        name: String,
        is: String,
        other: String,
        other_is: String,
    },
    #[error("shard {shard} is repeated: it is in {first} and again in {second}")]
    Repeated {
        shard: Shard,
        first: String,
        second: String,
    },
    #[error("missing from the run that {beside} belongs to: {shards}")]
    Missing { shards: String, beside: String },
    #[error("shard {shard} in {name} was stopped before it finished: run it again")]
    Unfinished { shard: Shard, name: String },
    #[error("{0} holds no proofs: it is not a shard of a solve that was asked for them")]
    NoProofs(String),
    #[error("the shards' answers contradict each other, so one of the files is damaged")]
    Contradiction,
    #[error("the shards' proofs do not hold once joined, so {suspect} is damaged: {cause}")]
    FalseProof { suspect: String, cause: String },
}

impl Flaw {
    pub(super) fn damaged(name: &str, cause: impl Display) -> Self {
        Self::Damaged {
            name: name.to_owned(),
            cause: cause.to_string(),
        }
    }
}

/// Fails unless all `files` come from one command on one game.
pub(super) fn check_one_job(files: &[ShardFile]) -> Result<(), Flaw> {
    check_alike(files.iter(), |file| {
        let first = file.game.mark(Player::A);
        format!("a {} of {} ({first} first)", file.command, file.game)
    })
}

/// Puts one run's files in the order of their shards, if each shard is there exactly once.
pub(super) fn in_order<'a>(
    files: impl Iterator<Item = &'a ShardFile> + Clone,
) -> Result<Vec<&'a ShardFile>, Flaw> {
    check_alike(files.clone(), |file| {
        format!("one of {} shards", file.shard.count())
    })?;
    let mut by_number = BTreeMap::new();
    for file in files {
        if let Some(first) = by_number.insert(file.shard.number(), file) {
            return Err(Flaw::Repeated {
                shard: file.shard,
                first: first.name.clone(),
                second: file.name.clone(),
            });
        }
    }
    match by_number.values().next() {
        Some(file) if by_number.len() < file.shard.count() as usize => Err(Flaw::Missing {
            shards: gaps(by_number.keys().copied(), file.shard.count()),
            beside: file.name.clone(),
        }),
        _ => Ok(by_number.into_values().collect()),
    }
}

/// Blames the first file whose description is not the commonest one.
fn check_alike<'a>(
    files: impl Iterator<Item = &'a ShardFile>,
    describe: impl Fn(&ShardFile) -> String,
) -> Result<(), Flaw> {
    let files: Vec<_> = files.collect();
    let mut tally = FxHashMap::default();
    for file in &files {
        *tally.entry(describe(file)).or_insert(0_usize) += 1;
    }
    // Of equals the last is taken, so in reverse a tie goes to the first file.
    let Some(usual) = files.iter().rev().max_by_key(|file| tally[&describe(file)]) else {
        return Ok(());
    };
    let usual_description = describe(usual);
    match files
        .iter()
        .find(|file| describe(file) != usual_description)
    {
        Some(odd) => Err(Flaw::Foreign {
            name: odd.name.clone(),
            is: describe(odd),
            other: usual.name.clone(),
            other_is: usual_description,
        }),
        None => Ok(()),
    }
}

/// Names the shards of `count` that are not among the ascending numbers `present`.
fn gaps(present: impl Iterator<Item = u32>, count: u32) -> String {
    let mut runs = Vec::new();
    let mut next = 1;
    for number in present.map(u64::from).chain([u64::from(count) + 1]) {
        match number - next {
            0 => {}
            1..=3 => runs.extend((next..number).map(|gap| format!("shard {gap}/{count}"))),
            _ => runs.push(format!("shards {next}/{count} to {}/{count}", number - 1)),
        }
        next = number + 1;
    }
    if runs.len() > RUNS_NAMED {
        runs.truncate(RUNS_NAMED);
        runs.push("and more".to_owned());
    }
    runs.join(", ")
}
