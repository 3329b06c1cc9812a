//! Joins the proofs that shards hold into one, under the top of the tree.

use std::io::Write;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::rounds;
use super::tree::{ProofTree, ROOT};
use crate::analysis::shards::{Flaw, Job, MergeError, ShardFile, set};
use crate::analysis::{ProofError, Solution, Solver, proof};
use crate::game::{MAX_WORDS, Position, WideBits};
use crate::runtime::{Budget, Stopped};
use crate::search::{Engine, Goal, Item, Link, Search, Steps};

/// The proof of one of a shard's answers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::analysis::shards) struct Piece {
    board: String,
    goal: Goal,
    /// As in a proof file, numbered from 1.
    steps: String,
    end: Link,
}

impl Piece {
    pub(super) fn new(
        search: &Search,
        position: &Position,
        goal: Goal,
        budget: &Budget<'_>,
    ) -> Result<Self, Stopped> {
        let mut text = Vec::new();
        let end = search.write(
            position,
            goal,
            &mut Steps::new(position.game(), &mut text),
            budget,
        )?;
        Ok(Self {
            board: position.to_string(),
            goal,
            steps: String::from_utf8(text).expect("steps are ASCII"),
            end,
        })
    }
}

/// The least image of a board, and what is to be shown there.
type Key = ([WideBits; 2], Goal);

/// Each with its file, and the turn from its board to the least image.
type Pieces<'a> = FxHashMap<Key, (&'a Piece, &'a ShardFile, usize)>;

struct Joiner<'a> {
    tree: ProofTree,
    pieces: Pieces<'a>,
    written: FxHashMap<Key, Link>,
    search: &'a Search,
    budget: Budget<'a>,
}

impl Solver {
    /// Writes one proof of what the shards of [`Self::prove_shard`] come to. What they took for
    /// granted, such as that B cannot win from the empty board, it proves itself.
    ///
    /// # Errors
    /// If the shards do not settle the value, or hold no proofs; or as [`Self::write_proof`].
    pub fn join_proof(&self, files: &[ShardFile], out: &mut dyn Write) -> Result<(), ProofError> {
        let (tree, pieces) = gather(files).map_err(MergeError::from)?;
        let root = tree.position(ROOT);
        let (solution, search) = (
            Solution::new(root, &rounds::proved(&tree), 0, 0.0),
            self.unbooked(root.game()),
        );
        let mut joiner = Joiner {
            tree,
            pieces,
            written: FxHashMap::default(),
            search: &search,
            budget: self.limits.start(),
        };
        proof::write(&solution, out, |goal, steps| {
            joiner.write(&root, goal, steps)
        })
    }
}

fn gather(files: &[ShardFile]) -> Result<(ProofTree, Pieces<'_>), Flaw> {
    let (game, mut pieces, mut nowhere) = (
        files.first().ok_or(Flaw::None)?.game,
        Pieces::default(),
        std::io::sink(),
    );
    set::check_one_job(files)?;
    let steps = Steps::new(game, &mut nowhere);
    for file in files {
        let own = file.proofs.as_ref().filter(|_| file.command == Job::Solve);
        for piece in own.ok_or_else(|| Flaw::NoProofs(file.name.clone()))? {
            let (least, turn) = steps.least(rounds::read_board(&piece.board, file)?.board().0);
            pieces.insert((least, piece.goal), (piece, file, turn));
        }
    }
    Ok((rounds::gather(files)?.0, pieces))
}

impl Joiner<'_> {
    /// Whether the shards' answers show that `goal` holds.
    fn holds(&self, position: &Position, Goal { prover, must_win }: Goal) -> bool {
        let asked = if must_win { prover } else { prover.opponent() };
        self.tree
            .find(position.board())
            .is_some_and(|id| self.tree.wins(id, asked) == Some(must_win))
    }

    fn write(
        &mut self,
        position: &Position,
        goal: Goal,
        steps: &mut Steps<'_>,
    ) -> Result<Link, ProofError> {
        let (least, turn) = steps.least(position.board().0);
        if !self.written.contains_key(&(least, goal)) {
            let (link, own_turn) = match self.pieces.get(&(least, goal)) {
                Some(&(piece, file, turn)) => {
                    let damaged = || {
                        MergeError::from(Flaw::damaged(
                            &file.name,
                            "a proof in it is not made of steps",
                        ))
                    };
                    (
                        steps.copy(&piece.steps, piece.end).ok_or_else(damaged)??,
                        turn,
                    )
                }
                None => (self.branch(position, goal, steps)?, turn),
            };
            self.written.insert(
                (least, goal),
                steps.after_turn(steps.inverse(own_turn), link),
            );
        }
        Ok(steps.after_turn(turn, self.written[&(least, goal)]))
    }

    fn branch(
        &mut self,
        position: &Position,
        goal: Goal,
        steps: &mut Steps<'_>,
    ) -> Result<Link, ProofError> {
        let (mut moves, others): (Vec<_>, Vec<_>) = position
            .children()
            .partition(|(_, child)| self.holds(child, goal));
        let is_move = position.mover() == goal.prover;
        if is_move {
            let needs_work = |child: &Position| {
                child.outcome().is_none()
                    && !self
                        .pieces
                        .contains_key(&(steps.least(child.board().0).0, goal))
            };
            moves = Vec::from_iter(moves.into_iter().min_by_key(|(_, child)| needs_work(child)));
        }
        if moves.is_empty() || !(is_move || others.is_empty()) {
            let asked = if goal.must_win {
                goal.prover
            } else {
                goal.prover.opponent()
            };
            if self.search.wins(position, asked, &self.budget)? != goal.must_win {
                return Err(MergeError::from(Flaw::Contradiction).into());
            }
            return Ok(self.search.write(position, goal, steps, &self.budget)?);
        }
        let mut items = Vec::new();
        for (cell, child) in moves
            .into_iter()
            .filter(|(_, child)| is_move || child.outcome().is_none())
        {
            let link = child
                .outcome()
                .is_none()
                .then(|| self.write(&child, goal, steps))
                .transpose()?;
            items.push(Item::<MAX_WORDS>::new([position.game().index(cell)], link));
        }
        Ok(steps.add(if is_move { "move" } else { "replies" }, items)?)
    }
}
