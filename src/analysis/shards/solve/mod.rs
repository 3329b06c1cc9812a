//! Splits a proof at a frontier of positions.
//!
//! Each shard takes a run of the frontier, and asks of each position whether A can force a win
//! there and whether B can. `merge` carries the answers up by minimax. What a time limit left open
//! is split again in a later round, further down the same tree.

mod join;
mod rounds;
mod tree;

pub(super) use join::Piece;

pub use rounds::NextRun;
pub(super) use rounds::merge;
use serde::{Deserialize, Serialize};
use tree::{Id, ProofTree, ROOT};

use super::{Job, ShardFile, SplitError};
use crate::analysis::Solver;
use crate::game::{Player, Position};
use crate::runtime::{Budget, Instant, Shard, Stopped};
use crate::search::{Engine, Goal, Search};

/// Every shard builds the whole frontier, which can have hundreds of positions for each of them.
const MOST_SHARDS: u32 = 4096;

/// What one shard was asked, and what it proved.
#[derive(Serialize, Deserialize)]
struct Part {
    board: String,
    /// The only player whose wins were looked for.
    ask: Option<Player>,
    time_limit: Option<f64>,
    /// Where they were set, for the next round. They may be missing.
    threads: Option<usize>,
    memory: Option<u64>,
    frontier: Vec<Answer>,
    nodes: u64,
    seconds: f64,
}

/// `None` where the question was not needed, or a limit left it open.
#[derive(Serialize, Deserialize)]
struct Answer {
    board: String,
    a_wins: Option<bool>,
    b_wins: Option<bool>,
}

/// A shard's run of a frontier. Neighbours are siblings, so one answer often spares the next.
fn share_of(frontier: &[Id], shard: Shard) -> &[Id] {
    let span = shard.span(frontier.len() as u64);
    &frontier[span.start as usize..span.end as usize]
}

impl Solver {
    /// Does one part of the proof of `root`, for [`ShardFile::merge`]. With `ask`, it looks only for
    /// that player's wins.
    ///
    /// # Errors
    /// If there are more than 4,096 shards, or `root` was set up.
    pub fn solve_shard(
        &self,
        root: &Position,
        shard: Shard,
        ask: Option<Player>,
    ) -> Result<ShardFile, SplitError> {
        self.shard(root, shard, ask, None)
    }

    /// As [`Self::solve_shard`], with a proof of each answer for [`Self::join_proof`].
    ///
    /// # Errors
    /// As there.
    pub fn prove_shard(
        &self,
        root: &Position,
        shard: Shard,
        ask: Option<Player>,
    ) -> Result<ShardFile, SplitError> {
        self.shard(root, shard, ask, Some(Vec::new()))
    }

    fn shard(
        &self,
        root: &Position,
        shard: Shard,
        ask: Option<Player>,
        mut proofs: Option<Vec<Piece>>,
    ) -> Result<ShardFile, SplitError> {
        if root.is_set_up() {
            return Err(SplitError::Whole(
                "a shard file cannot hold a set-up position",
            ));
        }
        if shard.count() > MOST_SHARDS {
            return Err(SplitError::Whole(
                "a proof splits into at most 4096 shards in one round. With a time limit, merging splits what is left further",
            ));
        }
        let (part, complete) = prove(
            &self.unbooked(root.game()),
            *root,
            shard,
            ask,
            &mut proofs,
            &self.limits.start(),
        );
        let mut file = ShardFile::new(root.game(), complete, Job::Solve, shard, &part);
        file.proofs = proofs;
        Ok(file)
    }
}

/// Works on one shard's positions. Also says whether it answered every question that matters.
///
/// It passes over a question only when its own answers have settled every path to it. More answers
/// cannot open those again, so if every shard is complete, the root is settled.
fn prove(
    search: &Search,
    root: Position,
    shard: Shard,
    ask: Option<Player>,
    proofs: &mut Option<Vec<Piece>>,
    budget: &Budget<'_>,
) -> (Part, bool) {
    let started = Instant::now();
    let mut tree = ProofTree::new(root);
    let frontier = tree.frontier(ROOT, shard.count() as usize);
    let ids = share_of(&frontier, shard);
    let players = Player::BOTH
        .into_iter()
        .filter(|&player| ask.is_none_or(|only| only == player));
    let mut open: Vec<_> = players
        .flat_map(|player| ids.iter().map(move |&id| (id, player)))
        .collect();
    let before = search.nodes();
    let mut asked = usize::MAX;
    let mut answer = |position: &Position, player: Player, share: &Budget<'_>| {
        let must_win = search.wins(position, player, share)?;
        if let Some(proofs) = proofs {
            let prover = if must_win { player } else { player.opponent() };
            proofs.push(Piece::new(
                search,
                position,
                Goal { prover, must_win },
                budget,
            )?);
        }
        Ok::<_, Stopped>(must_win)
    };
    assert!(
        tree.conclude().is_ok(),
        "finished games agree with each other"
    );
    // Each pass shares the time left among its questions, so that a hard one cannot starve the rest.
    while open.len() < asked {
        asked = open.len();
        open.retain(|&(id, player)| tree.matters(id, player));
        for (at, &(id, player)) in open.iter().enumerate() {
            let share = budget.share(1.0 / (open.len() - at) as f64);
            if tree.matters(id, player)
                && budget.check().is_ok()
                && let Ok(wins) = answer(&tree.position(id), player, &share)
            {
                let agrees = tree.record(id, player, wins).and_then(|()| tree.conclude());
                assert!(agrees.is_ok(), "the search's answers agree with each other");
            }
        }
        open.retain(|&(id, player)| tree.matters(id, player));
    }
    let answer = |&id: &Id| Answer {
        board: tree.position(id).to_string(),
        a_wins: tree.wins(id, Player::A),
        b_wins: tree.wins(id, Player::B),
    };
    let (threads, memory) = budget.limits.chosen();
    let part = Part {
        threads,
        memory,
        board: root.to_string(),
        ask,
        time_limit: budget.limits.time().map(|time| time.as_secs_f64()),
        frontier: ids.iter().map(answer).collect(),
        nodes: search.nodes() - before,
        seconds: started.elapsed().as_secs_f64(),
    };
    (part, open.is_empty())
}
