//! Chooses the positions that the next round splits. Nothing here can change an answer.
//!
//! A proof needs one move at each turn of one side, the *chooser*, and every move of the other's. To prove a
//! win, the chooser is the winner. To show that a player cannot win, it is their opponent. A round is wasted
//! if it tries every move of the wrong side, so the plan goes by the advice that shards give for what they
//! leave open. That is carried up the tree by minimax.

use bitvec::bitvec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Question;
use super::tree::{Contradiction, Id, ProofTree, ROOT};
use crate::game::Player;

/// The least estimated score at which a player is expected to have a win.
const LIKELY_WIN: f64 = 0.75;
/// From this score they may have one. With gravity, advice can seldom tell a narrow win from a draw.
const POSSIBLE_WIN: f64 = 0.55;
/// Advice cannot tell apart the many defences that hold a draw. The most promising of them closes the most
/// lines, and so has by far the smallest proof.
const DEFENCE_TOLERANCE: f64 = 0.1;
const DRAW: f64 = 0.5;

/// What the rounds so far have shown, besides their answers.
#[derive(Default)]
pub(super) struct Leads {
    /// A's estimated score, after each move that a shard has advised.
    scores: FxHashMap<Id, f64>,
    /// The positions whose best moves are known, from advice or from a run. Elsewhere a move may have a
    /// score only because another order of moves leads to it.
    examined: FxHashSet<Id>,
    /// The questions that some run has split into one for each move.
    split: FxHashSet<Question>,
}

impl Leads {
    /// The advised move from `parent` to `child` gives `mover` this `chance`.
    pub(super) fn note_advice(&mut self, parent: Id, child: Id, mover: Player, chance: f64) {
        self.examined.insert(parent);
        self.scores.insert(child, score_for(mover, chance));
    }

    pub(super) fn note_split(&mut self, question: Question) {
        self.examined.insert(question.id);
        self.split.insert(question);
    }

    /// The questions to split next. If the advice is right, their answers settle the root. There are none if it
    /// is settled already.
    pub(super) fn next_round(
        mut self,
        tree: &mut ProofTree,
    ) -> Result<Vec<Question>, Contradiction> {
        // New moves in the tree may end the game and so change the plan. Each pass but the last adds some.
        loop {
            self.back_up(tree);
            let mut ends = Ends::default();
            for aim in self.aims(tree) {
                self.follow(tree, aim, &mut ends);
            }
            if ends.to_expand.is_empty() {
                return Ok(ends.to_split);
            }
            for id in ends.to_expand {
                tree.expand(id);
            }
            tree.conclude()?;
        }
    }

    /// Where a win is in doubt, the round tries both to prove it and to refute it. The wrong aim alone would fail
    /// in the end too, but only one move of its chooser's at a time, and so after dozens of rounds.
    fn aims(&self, tree: &ProofTree) -> Vec<Aim> {
        let favourite = |least: f64| {
            let is_favourite = |&player: &Player| self.score(tree, ROOT, player) >= Some(least);
            Player::BOTH.into_iter().find(is_favourite)
        };
        if let Some(winner) = favourite(LIKELY_WIN) {
            return vec![Aim::win(winner)];
        }
        let mut aims = Vec::from(Player::BOTH.map(Aim::no_win));
        aims.extend(favourite(POSSIBLE_WIN).map(Aim::win));
        aims
    }

    /// The estimated score of `player` at `id`, within what is proved.
    fn score(&self, tree: &ProofTree, id: Id, player: Player) -> Option<f64> {
        let estimate = self.scores.get(&id).map(|&score| score_for(player, score));
        match [player, player.opponent()].map(|own| tree.wins(id, own)) {
            [Some(true), _] => Some(1.0),
            [_, Some(true)] => Some(0.0),
            [Some(false), Some(false)] => Some(DRAW),
            [Some(false), None] => Some(estimate.unwrap_or(DRAW).min(DRAW)),
            [None, Some(false)] => estimate.map(|score| score.max(DRAW)),
            [None, None] => estimate,
        }
    }

    /// Gives each examined node the best score of its moves, if any of them has one.
    fn back_up(&mut self, tree: &ProofTree) {
        let inner = tree.inner().iter().rev();
        for &id in inner.filter(|id| self.examined.contains(id)) {
            let mover = tree.position(id).mover();
            let children = tree.children(id).iter();
            let scores = children.filter_map(|&(_, child)| self.score(tree, child, mover));
            if let Some(best) = scores.max_by(f64::total_cmp) {
                self.scores.insert(id, score_for(mover, best));
            }
        }
    }

    /// Follows the chooser's best open move against every open move of the other side's, and adds to `ends`.
    fn follow(&self, tree: &ProofTree, aim: Aim, ends: &mut Ends) {
        let player = aim.player;
        let is_open = |&id: &Id| tree.wins(id, player).is_none();
        let mut is_seen = bitvec![0; tree.len()];
        let mut pending = Vec::from_iter(Some(ROOT).filter(is_open));
        while let Some(id) = pending.pop() {
            if is_seen.replace(id, true) {
                continue;
            }
            let children = tree.children(id).iter().map(|&(_, id)| id);
            let open: Vec<_> = children.filter(is_open).collect();
            if tree.position(id).mover() == aim.chooser {
                match self.choose(tree, &open, aim) {
                    Some(chosen) => pending.push(chosen),
                    None => ends.to_expand.push(id),
                }
            } else if self.split.contains(&Question { id, player }) {
                pending.extend(open.iter().rev());
            } else {
                ends.to_split.push(Question { id, player });
            }
        }
    }

    /// The first of `moves`, which are in order of promise, that is about as good as any. One that has no
    /// score is taken to be as bad as the worst. `None` only if there are no moves.
    fn choose(&self, tree: &ProofTree, moves: &[Id], aim: Aim) -> Option<Id> {
        let score = |id: &Id| self.score(tree, *id, aim.chooser);
        let scores = || moves.iter().filter_map(score);
        let best = scores().fold(0.0, f64::max);
        let worst = scores().fold(1.0, f64::min);
        let will_do = |id: &&Id| score(id).unwrap_or(worst) >= best - aim.tolerance;
        moves.iter().find(will_do).copied()
    }
}

/// Where a plan leaves the part of the tree that is known.
#[derive(Default)]
struct Ends {
    /// Turns of the chooser's whose moves are not in the tree yet.
    to_expand: Vec<Id>,
    /// Turns of the other side's that no run has split.
    to_split: Vec<Question>,
}

/// What the next round is to show of `player`'s win.
#[derive(Clone, Copy)]
struct Aim {
    player: Player,
    chooser: Player,
    /// How far the score of the chooser's move may fall short of the best.
    tolerance: f64,
}

impl Aim {
    fn win(player: Player) -> Self {
        Self {
            player,
            chooser: player,
            tolerance: 0.0,
        }
    }

    fn no_win(player: Player) -> Self {
        Self {
            player,
            chooser: player.opponent(),
            tolerance: DEFENCE_TOLERANCE,
        }
    }
}

/// Turns A's score into `player`'s, or back.
fn score_for(player: Player, score: f64) -> f64 {
    match player {
        Player::A => score,
        Player::B => 1.0 - score,
    }
}
