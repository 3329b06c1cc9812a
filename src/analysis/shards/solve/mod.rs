//! Splits a proof at a frontier of positions.
//!
//! Each shard takes a run of the frontier, and asks of each position whether A can force a win
//! there and whether B can. `merge` carries the answers up by minimax. What a time limit left open
//! is split again in a later round, further down the same tree.
//!
//! [`tree`] is the tree above the frontier, [`rounds`] merges the answers, [`plan`] chooses the next
//! round, and [`join`] joins the proofs of the answers.

mod join;
mod plan;
mod rounds;
mod tree;

pub(super) use join::Piece;

pub use rounds::NextRun;
pub(super) use rounds::merge;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use tree::{Id, ProofTree, ROOT};

use super::{Job, ShardFile, SplitError};
use crate::advice::{Advice, Effort};
use crate::analysis::Solver;
use crate::game::{Cell, Player, Position};
use crate::runtime::{Budget, Instant, Shard, Stopped};
use crate::search::{Engine, ProofGoal, Search};

/// Every shard builds the whole frontier, which can have hundreds of positions for each of them.
const MOST_SHARDS: u32 = 4096;
/// The part of a shard's time that is for proving. The rest is for advice on what is left open.
const PROVING_SHARE: f64 = 0.9;
/// So many moves are advised at each such position.
const ADVISED_MOVES: usize = 4;

/// What one shard was asked, and what it proved.
#[derive(Serialize, Deserialize)]
struct Part {
    board: String,
    /// The only player whose wins were looked for.
    ask: Option<Player>,
    time_limit: Option<f64>,
    /// The threads and the memory, for the next round. They are missing unless they were set.
    threads: Option<usize>,
    memory: Option<u64>,
    /// This shard's share of the frontier.
    frontier: Vec<Answer>,
    nodes: u64,
    seconds: f64,
}

/// Whether each player can force a win at one position of the frontier.
/// `None` where the question was not needed, or a limit left it open.
#[derive(Serialize, Deserialize)]
struct Answer {
    board: String,
    a_wins: Option<bool>,
    b_wins: Option<bool>,
    /// Empty unless a limit left a question open.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    advice: Vec<AdvisedMove>,
}

/// A move that may be among the best. It only steers the next round.
#[derive(Serialize, Deserialize)]
struct AdvisedMove {
    cell: Cell,
    /// The estimated score of the player who makes it.
    chance: f64,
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
    /// If there are more than 4,096 shards, or `root` was set up or is of renju.
    pub fn solve_shard(
        &self,
        root: &Position,
        shard: Shard,
        ask: Option<Player>,
    ) -> Result<ShardFile, SplitError> {
        self.run_shard(root, shard, ask, None)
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
        self.run_shard(root, shard, ask, Some(Vec::new()))
    }

    /// If `proofs` is a list, the proof of each answer is added to it.
    fn run_shard(
        &self,
        root: &Position,
        shard: Shard,
        ask: Option<Player>,
        proofs: Option<Vec<Piece>>,
    ) -> Result<ShardFile, SplitError> {
        if root.is_set_up() {
            return Err(SplitError::Whole(
                "a shard file cannot hold a set-up position",
            ));
        }
        if root.game().renju() {
            return Err(SplitError::Whole(
                "renju is not split into shards, since a board does not say whether its last move was a foul",
            ));
        }
        if shard.count() > MOST_SHARDS {
            return Err(SplitError::Whole(
                "a proof splits into at most 4096 shards in one round. With a time limit, merging splits what is left further",
            ));
        }
        let started = Instant::now();
        let search = self.unbooked(root.game());
        let nodes_before = search.nodes();
        let mut tree = ProofTree::new(*root);
        let frontier = tree.frontier(ROOT, shard.count() as usize);
        let share = share_of(&frontier, shard);
        let mut prover = Prover {
            search: &search,
            budget: self.limits.start(),
            tree,
            proofs,
        };
        let open = prover.answer_all(questions(share, ask));
        let is_complete = open.is_empty();

        let mut open: FxHashSet<_> = open.iter().map(|question| question.id).collect();
        let mut answers = Vec::new();
        for &id in share {
            let position = prover.tree.position(id);
            let mut advice = Vec::new();
            if open.remove(&id) {
                let time = prover.budget.share(1.0 / (open.len() + 1) as f64);
                advice = self.advised_moves(&search, &position, &time);
            }
            answers.push(Answer {
                board: position.to_string(),
                a_wins: prover.tree.wins(id, Player::A),
                b_wins: prover.tree.wins(id, Player::B),
                advice,
            });
        }
        let (threads, memory) = self.limits.chosen();
        let part = Part {
            board: root.to_string(),
            ask,
            time_limit: self.limits.time().map(|time| time.as_secs_f64()),
            threads,
            memory,
            frontier: answers,
            nodes: search.nodes() - nodes_before,
            seconds: started.elapsed().as_secs_f64(),
        };
        let mut file = ShardFile::new(root.game(), is_complete, Job::Solve, shard, &part);
        file.proofs = prover.proofs;
        Ok(file)
    }

    fn advised_moves(
        &self,
        search: &Search,
        position: &Position,
        budget: &Budget<'_>,
    ) -> Vec<AdvisedMove> {
        let counsel = self.counsel(search, position, None);
        let advice = counsel.advise(&[], Effort::on(ADVISED_MOVES), budget);
        let advised = |advice: &Advice| AdvisedMove {
            cell: advice.cell,
            chance: advice.chance.get(),
        };
        advice.iter().map(advised).collect()
    }
}

/// Whether `player` can force a win at the node `id`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Question {
    id: Id,
    player: Player,
}

/// All about A's wins, and then all about B's, unless `ask` names only one of them.
fn questions(share: &[Id], ask: Option<Player>) -> Vec<Question> {
    Player::BOTH
        .into_iter()
        .filter(|&player| ask.is_none_or(|only| only == player))
        .flat_map(|player| share.iter().map(move |&id| Question { id, player }))
        .collect()
}

/// Answers one shard's questions, and enters the answers in its tree.
struct Prover<'a> {
    search: &'a Search,
    budget: Budget<'a>,
    tree: ProofTree,
    proofs: Option<Vec<Piece>>,
}

impl Prover<'_> {
    /// Returns the questions that matter and are still open.
    ///
    /// It passes over a question only when its own answers have settled every path to it. More
    /// answers cannot open those again, so if every shard is complete, the root is settled.
    fn answer_all(&mut self, mut open: Vec<Question>) -> Vec<Question> {
        let proving = self.budget.share(PROVING_SHARE);
        let concluded = self.tree.conclude();
        concluded.expect("finished games agree with each other");
        // Each pass shares the time left among its questions, so that a hard one cannot starve the
        // rest. The passes end with one that settles nothing.
        loop {
            let before = open.len();
            open.retain(|&question| self.matters(question));
            for (at, &question) in open.iter().enumerate() {
                if self.matters(question) && proving.check().is_ok() {
                    let share = proving.share(1.0 / (open.len() - at) as f64);
                    // A question that its share does not settle stays open.
                    let _ = self.answer(question, &share);
                }
            }
            open.retain(|&question| self.matters(question));
            if open.len() == before {
                return open;
            }
        }
    }

    fn matters(&self, question: Question) -> bool {
        self.tree.matters(question.id, question.player)
    }

    fn answer(&mut self, question: Question, share: &Budget<'_>) -> Result<(), Stopped> {
        let Question { id, player } = question;
        let position = self.tree.position(id);
        let wins = self.search.wins(&position, player, share)?;
        if let Some(proofs) = &mut self.proofs {
            // That a player cannot win is shown by a strategy for the other.
            let goal = ProofGoal {
                prover: if wins { player } else { player.opponent() },
                must_win: wins,
            };
            proofs.push(Piece::new(self.search, &position, goal, &self.budget)?);
        }
        let recorded = self.tree.record(id, player, wins);
        let concluded = recorded.and_then(|()| self.tree.conclude());
        concluded.expect("the search's answers agree with each other");
        Ok(())
    }
}
