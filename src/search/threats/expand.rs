//! The work at one node of the tree, which a thread does on its own board.

use std::sync::Arc;

use super::Rule;
use super::field::{ATTACKER, DEFENDER, Stones};
use super::guides::{Guides, LARGEST_COPIED};
use super::network::FITTED;
use super::node::{Defence, Edge, Turn};
use super::scout::Scout;
use super::steer::Reach;
use super::view::Kind;
use super::win::Win;
use crate::game::{Bits, Symmetry};

/// The scout's nodes for a win of its own, for the attacker's threat, and for following a guide.
const NODES_FOR_A_WIN: u64 = 90;
const NODES_FOR_A_THREAT: u64 = 400;
const NODES_FOR_A_GUIDE: u64 = 2000;
/// The most moves that the attacker tries, if quiet ones are among them.
const MOST_MOVES: usize = 20;
/// What the guide's move gains in the network's score.
const HINT: f32 = 1.5;
/// The logarithm of more work than could ever be done.
pub(super) const HOPELESS: f32 = 24.0;

/// A node to work on.
pub(super) struct Task<const N: usize> {
    pub(super) stones: Stones<N>,
    pub(super) is_attack: bool,
    pub(super) reach: Reach,
    /// The size that the node was expected to have.
    pub(super) expected: f32,
    /// The attacker's last move, if it threatened a line.
    pub(super) four: Option<usize>,
    pub(super) guides: Guides<N>,
}

pub(super) enum Found<const N: usize> {
    Win(Arc<Win<N>>),
    Moves(Box<Turn<N>>),
    /// No win is within reach. That proves nothing.
    Nothing,
}

/// The logarithm of a move's weight, and its cell.
type Scored = (f32, usize);

impl<const N: usize> Scout<'_, N> {
    /// What it finds, and how many new steps of wins that holds.
    pub(super) fn work(&mut self, task: &Task<N>, group: &[Symmetry]) -> (Found<N>, u64) {
        self.field.load(task.stones);
        let found = match task.is_attack {
            true => self
                .quick_win(task)
                .map(Found::Win)
                .or_else(|| self.attacks(task, group).map(Found::Moves)),
            false => self.defences(task, group),
        };
        let count = |win: &Win<N>| win.count(&mut |_| false);
        let steps = match &found {
            Some(Found::Win(win)) => count(win),
            Some(Found::Moves(turn)) => turn.answers().iter().map(|own| count(&own.win)).sum(),
            _ => 0,
        };
        (found.unwrap_or(Found::Nothing), steps + 1)
    }

    fn win_by_fours(&mut self) -> Option<Arc<Win<N>>> {
        self.allow(NODES_FOR_A_THREAT);
        self.fours(ATTACKER).map(|fours| self.win_by(&fours))
    }

    /// `win` as it stands, if it does on this board.
    fn reuse(&self, win: &Win<N>, stones: Stones<N>) -> Option<Arc<Win<N>>> {
        self.pruning
            .has(Rule::Likes)
            .then(|| win.reused(stones, self.field.layout))?
    }

    fn quick_win(&mut self, task: &Task<N>) -> Option<Arc<Win<N>>> {
        let mut small = task
            .guides
            .iter()
            .filter(|guide| guide.size < LARGEST_COPIED);
        let win = (task
            .guides
            .iter()
            .find_map(|guide| self.reuse(guide, task.stones)))
        .or_else(|| small.find_map(|guide| self.imitate(guide, NODES_FOR_A_GUIDE)))
        .or_else(|| self.search(NODES_FOR_A_WIN))?;
        Some(Win::kept(win, task.stones))
    }

    /// One of each set of `cells` that the position's own symmetries make alike.
    fn distinct(&self, cells: Bits<N>, group: &[Symmetry]) -> Bits<N> {
        let keeps = |turn: &Symmetry, own: Bits<N>| {
            own.into_iter()
                .all(|cell| own.contains(turn.map_cell(cell)))
        };
        let fixing = group[1..].iter().filter(|turn| {
            self.pruning.has(Rule::Symmetry)
                && self.field.stones.iter().all(|&own| keeps(turn, own))
        });
        fixing.fold(cells, |kept, turn| {
            let is_first =
                |&cell: &usize| turn.map_cell(cell) >= cell || !cells.contains(turn.map_cell(cell));
            kept.into_iter().filter(is_first).collect()
        })
    }

    /// The network's guess at the size, and its score for each of `moves`.
    fn guess(&mut self, task: &Task<N>, kind: Kind, moves: Bits<N>) -> (f32, Vec<Scored>) {
        if kind == Kind::Forced {
            return (
                task.expected,
                moves.into_iter().map(|cell| (0.0, cell)).collect(),
            );
        }
        self.view.look(&self.field, kind, moves);
        let networks = self.networks.unwrap_or_else(|| &FITTED);
        networks[usize::from(!task.is_attack)].think(&self.view, &mut self.thought);
        // The network cannot tell the cells of an empty board apart.
        let is_empty = task.stones == [Bits::EMPTY; 2];
        let pull = if is_empty { 8.0 } else { 0.002 };
        let scored = |cell: usize| {
            let score = self.thought.scores[usize::from(self.view.rows[cell])];
            (score + pull * self.field.layout.central[cell] as f32, cell)
        };
        let size = self.thought.value.clamp(0.0, HOPELESS).exp();
        (size, moves.into_iter().map(scored).collect())
    }

    fn attacks(&mut self, task: &Task<N>, group: &[Symmetry]) -> Option<Box<Turn<N>>> {
        self.allow(NODES_FOR_A_THREAT);
        let (threats, empty) = (self.field.gaps(DEFENDER, 1), self.field.empty);
        let (kind, moves) = match threats.len() {
            0 => self.danger().map_or((Kind::Free, empty), |stops| {
                (Kind::Threatened, stops & empty)
            }),
            1 => (Kind::Forced, threats),
            _ => return None,
        };
        let moves = self.distinct(moves, group);
        let (size, mut scored) = self.guess(task, kind, moves);
        let hint = task.guides.first().and_then(|guide| guide.first_move());
        scored
            .iter_mut()
            .filter(|own| hint == Some(own.1))
            .for_each(|own| own.0 += HINT);
        let best_first = |one: &Scored, other: &Scored| other.0.total_cmp(&one.0);
        let (mut belief, mut following) = (0.5, empty);
        if task.reach == Reach::Threats {
            let wanted = threats | self.field.gaps(ATTACKER, 2) | self.field.gaps(ATTACKER, 3);
            scored.retain(|own| wanted.contains(own.1));
            belief = 0.15;
            if let Some(four) = task.four.filter(|_| kind == Kind::Free) {
                following = self.field.layout.lines_through(four, task.stones[DEFENDER]);
            }
        } else if scored.len() > MOST_MOVES {
            scored.select_nth_unstable_by(MOST_MOVES, best_first);
            scored.truncate(MOST_MOVES);
        }
        scored.sort_unstable_by(best_first);
        let best = scored.first()?.0;
        let edge = |&(score, cell): &Scored| Edge {
            is_aside: !following.contains(cell),
            ..Edge::new(cell, size * (belief * (best - score)).min(HOPELESS).exp())
        };
        Some(Box::new(Turn {
            kind,
            moves,
            edges: scored.iter().map(edge).collect(),
            defence: None,
        }))
    }

    /// Finds what the attacker threatens, and so which moves could matter.
    fn defence(&mut self, task: &Task<N>, group: &[Symmetry]) -> Option<Box<Defence<N>>> {
        let (mut replies, mut kind) = (self.replies()?, Kind::Forced);
        if replies.open.len() > 1 {
            self.allow(NODES_FOR_A_THREAT);
            if self.fours(DEFENDER).is_some() {
                return None;
            }
            let mut answers = task.guides.iter().flat_map(|guide| guide.answers());
            let threat = match task.reach {
                Reach::Threats => Some(self.win_by_fours()?),
                Reach::Quiet => (answers.find(|answer| answer.stones.is_empty()))
                    .and_then(|pass| self.imitate(&pass.win, NODES_FOR_A_GUIDE))
                    .or_else(|| self.search(NODES_FOR_A_THREAT)),
            };
            kind = match &threat {
                Some(win) if win.is_fours() => Kind::Threatened,
                Some(_) => Kind::Pressed,
                None => Kind::Free,
            };
            if let Some(win) = threat {
                replies.answer(None, win, self.pruning.has(Rule::WinZones));
            }
        }
        if kind >= Kind::Pressed {
            let distinct = self.distinct(replies.open, group);
            if distinct != replies.open {
                // An extra stone would break the symmetry.
                (replies.open, replies.zone) = (distinct, !Bits::EMPTY);
            }
        }
        Some(Box::new(Defence {
            replies,
            kind,
            counters: self.field.gaps(DEFENDER, 2),
            done: 0.0,
            example: None,
        }))
    }

    /// Answers at once the replies that the guide's own answers meet, and shares the size among the rest.
    fn defences(&mut self, task: &Task<N>, group: &[Symmetry]) -> Option<Found<N>> {
        let mut defence = self.defence(task, group)?;
        for answer in task.guides.iter().flat_map(|guide| guide.answers()) {
            if let Some(cell) = answer.stones.first().map(|&cell| usize::from(cell))
                && defence.is_open(cell)
                && let Some(win) = self.after(cell, |scout| match answer.win.is_fours() {
                    true => scout.win_by_fours(),
                    false => scout.reuse(&answer.win, scout.field.stones),
                })
            {
                defence.answer(cell, win, self.pruning);
            }
        }
        let (kind, moves) = (defence.kind, defence.replies.open);
        if moves.is_empty() {
            return Some(Found::Win(defence.replies.win()));
        }
        let (size, mut scored) = self.guess(task, kind, moves);
        let best = scored.iter().map(|own| own.0).fold(f32::MIN, f32::max);
        scored
            .iter_mut()
            .for_each(|own| own.0 = (own.0 - best).exp());
        let total: f32 = scored.iter().map(|own| own.0).sum();
        let edge = |&(weight, cell): &Scored| Edge::new(cell, (size * weight / total).max(0.5));
        Some(Found::Moves(Box::new(Turn {
            kind,
            moves,
            edges: scored.iter().map(edge).collect(),
            defence: Some(defence),
        })))
    }
}
