//! The work at one node of the tree, which a thread does on its own board.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Rule;
use super::field::{ATTACKER, DEFENDER};
use super::scout::Scout;
use super::tree::{Defence, Edge, Kind, Reach, State};
use super::win::{Win, likeliest};
use crate::game::{Bits, Symmetry};

/// The scout's nodes for a position in the tree, for one of the defender's moves, and for a guide.
const NODES_FOR_A_NODE: u64 = 320;
const NODES_FOR_A_MOVE: u64 = 100;
const NODES_FOR_A_GUIDE: u64 = 600;
/// With fewer stones, wins are long and many moves need one, so the scout gets three times as long.
const FEW_STONES: usize = 14;
/// The quiet moves that the attacker tries.
const MOST_MOVES: usize = 24;

/// A node to work on.
pub(super) struct Task<const N: usize> {
    pub(super) is_attack: bool,
    pub(super) reach: Reach,
    /// The cost that the node was expected to have.
    pub(super) expected: f32,
    pub(super) guide: Option<Arc<Win<N>>>,
    /// Where the defender's moves are partly sifted.
    pub(super) defence: Option<Box<Defence<N>>>,
}

impl<const N: usize> Scout<'_, N> {
    pub(super) fn work(&mut self, task: Task<N>, group: &[Symmetry]) -> State<N> {
        if task.is_attack {
            return self.expand_attack(&task, group);
        }
        let guide = task.guide.as_deref();
        match task
            .defence
            .or_else(|| self.open_defence(task.reach, task.expected, guide, group))
        {
            Some(defence) => self.sift(defence, guide),
            None => State::Lost,
        }
    }

    fn stones(&self) -> usize {
        (self.field.stones[ATTACKER] | self.field.stones[DEFENDER]).len()
    }

    /// The scout's own search, for about `nodes` in a middle game.
    fn scout(&mut self, nodes: u64) -> Option<Arc<Win<N>>> {
        self.search(if self.stones() < FEW_STONES {
            3 * nodes
        } else {
            nodes
        })
    }

    /// One of each set of `cells` that the position's own symmetries make alike.
    fn distinct(&self, cells: Bits<N>, group: &[Symmetry]) -> Bits<N> {
        let stones = self.field.stones;
        let fixing = group[1..].iter().filter(|turn| {
            self.pruning.has(Rule::Symmetry) && stones.iter().all(|&own| turn.map(own) == own)
        });
        fixing.fold(cells, |kept, turn| {
            let is_first =
                |&cell: &usize| turn.map_cell(cell) >= cell || !cells.contains(turn.map_cell(cell));
            kept.into_iter().filter(is_first).collect()
        })
    }

    /// A guess at how hard the attacker, who is to move, will find it to win: about 1 when it is usual.
    /// It is the easier, the more their threats would build across their own direction.
    fn hardness(&self) -> f32 {
        let built = |cell| {
            let shapes = self.field.shapes(ATTACKER, cell);
            let (sum, best) = (
                shapes.iter().sum::<i32>(),
                shapes.into_iter().fold(0, i32::max),
            );
            best.min(30) * (sum - best)
        };
        let threats = self.field.gaps(ATTACKER, 2) | self.field.gaps(ATTACKER, 3);
        let ratio = 3000.0 / (500 + threats.into_iter().map(built).sum::<i32>()) as f32;
        ratio * ratio.sqrt()
    }

    fn expand_attack(&mut self, task: &Task<N>, group: &[Symmetry]) -> State<N> {
        let imitated = task
            .guide
            .as_ref()
            .and_then(|guide| self.imitate(guide, 8 * NODES_FOR_A_GUIDE));
        if let Some(win) = imitated.or_else(|| self.scout(NODES_FOR_A_NODE)) {
            return State::Won(win);
        }
        self.allow(NODES_FOR_A_NODE);
        let (threats, fours) = (self.field.gaps(DEFENDER, 1), self.field.gaps(ATTACKER, 2));
        let mut cells = match task.reach {
            _ if threats.len() > 1 => return State::Lost,
            _ if !threats.is_empty() => threats,
            Reach::Threats => fours | self.field.gaps(ATTACKER, 3),
            Reach::Quiet => self.field.empty,
        };
        if threats.is_empty()
            && let Some(stops) = self.danger()
        {
            cells &= stops;
        }
        let hint = task.guide.as_ref().and_then(|guide| guide.first_move());
        let worth = |cell: usize| {
            let total = self.field.worth(ATTACKER, cell)
                + self.field.worth(DEFENDER, cell) * 4 / 10
                + self.field.layout.central[cell];
            total + if hint == Some(cell) { 1000 } else { 0 }
        };
        let mut ranked: Vec<_> = self
            .distinct(cells, group)
            .into_iter()
            .map(|cell| (Reverse(worth(cell)), cell))
            .collect();
        ranked.sort_unstable();
        ranked.truncate(if task.reach == Reach::Threats {
            usize::MAX
        } else {
            MOST_MOVES
        });
        let bias = if self.stones() < FEW_STONES {
            0.1
        } else {
            0.01
        };
        let edge = |(rank, (_, cell)): (usize, (_, usize))| {
            Edge::new(
                cell,
                task.expected * (1.0 + 0.1 * rank as f32),
                1.0 + bias * rank as f32,
            )
        };
        State::Attack(ranked.into_iter().enumerate().map(edge).collect())
    }

    /// Finds what the attacker threatens, and so which moves could matter.
    fn open_defence(
        &mut self,
        reach: Reach,
        expected: f32,
        guide: Option<&Win<N>>,
        group: &[Symmetry],
    ) -> Option<Box<Defence<N>>> {
        let mut replies = self.replies()?;
        let mut kind = Kind::Forced;
        if replies.open.len() > 1 {
            self.allow(NODES_FOR_A_NODE);
            if self.fours(DEFENDER).is_some() {
                return None;
            }
            let mut threat = self.fours(ATTACKER).map(|fours| self.win_by(&fours));
            if threat.is_none() && reach == Reach::Quiet {
                let pass = guide.and_then(|guide| {
                    guide
                        .answers()
                        .iter()
                        .find(|answer| answer.stones.is_empty())
                });
                threat = pass
                    .and_then(|pass| self.imitate(&pass.win, 8 * NODES_FOR_A_GUIDE))
                    .or_else(|| self.scout(NODES_FOR_A_NODE));
            }
            kind = match &threat {
                Some(win) if win.is_fours() => Kind::Threatened,
                Some(_) => Kind::Pressed,
                None if reach == Reach::Quiet => Kind::Free,
                None => return None,
            };
            threat
                .into_iter()
                .for_each(|win| replies.answer(None, win, self.pruning.has(Rule::WinZones)));
        }
        let distinct = if kind >= Kind::Pressed {
            self.distinct(replies.open, group)
        } else {
            replies.open
        };
        if distinct != replies.open {
            // An extra stone would break the symmetry.
            (replies.open, replies.zone) = (distinct, !Bits::EMPTY);
        }
        let counters = self.field.gaps(DEFENDER, 2);
        let strength = |cell: usize| {
            self.field.worth(ATTACKER, cell) + self.field.worth(DEFENDER, cell) * 7 / 10
        };
        let mut unsifted: Vec<_> = replies.open.into_iter().map(|cell| cell as u16).collect();
        unsifted
            .sort_by_cached_key(|&cell| (!counters.contains(cell.into()), strength(cell.into())));
        let mut edges = Vec::new();
        if kind == Kind::Free {
            edges.extend(
                unsifted
                    .drain(..)
                    .rev()
                    .map(|cell| Edge::new(cell.into(), 1.0, 1.0)),
            );
        }
        Some(Box::new(Defence {
            replies,
            kind,
            stones: self.stones(),
            counters,
            unsifted,
            edges,
            expected,
        }))
    }

    /// Answers the defender's moves that the scout can, until a few have resisted.
    fn sift(&mut self, mut defence: Box<Defence<N>>, guide: Option<&Win<N>>) -> State<N> {
        let enough = defence.edges.len() + 2 + defence.edges.len() / 3;
        while defence.edges.len() < enough
            && let Some(cell) = defence.unsifted.pop().map(usize::from)
        {
            if !defence.replies.open.contains(cell) {
                continue;
            }
            let inherited = guide.and_then(|guide| likeliest(guide.answers(), cell));
            let guides = defence.guides(cell);
            let nodes = if defence.kind == Kind::Pressed {
                NODES_FOR_A_MOVE
            } else {
                NODES_FOR_A_MOVE / 2
            };
            let win = self.after(cell, |scout| {
                let imitated = inherited
                    .into_iter()
                    .chain(&guides)
                    .find_map(|guide| scout.imitate(guide, NODES_FOR_A_GUIDE));
                imitated
                    .or_else(|| scout.scout(nodes))
                    .ok_or_else(|| scout.hardness())
            });
            match win {
                Ok(win) => defence.answer(cell, win, self.pruning),
                Err(hardness) => defence.edges.push(Edge::new(cell, hardness, 1.0)),
            }
        }
        State::Defence(defence)
    }
}
