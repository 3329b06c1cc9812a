//! The top of a game tree, and what follows for it from answers at its frontier.

use std::cmp::Reverse;

use bitvec::bitvec;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::game::{Board, Cell, Geometry, MAX_WORDS, Monotone, Player, Position, Symmetry};
use crate::runtime::ColdSort;

/// A node's place in its tree.
pub(super) type Id = usize;

pub(super) const ROOT: Id = 0;

/// One symmetry class of positions.
struct Node {
    position: Position,
    /// One move to each class that follows, the most promising first. Empty until expanded.
    children: Vec<(Cell, Id)>,
    /// Whether each player can force a win, where that is proved.
    wins: [Option<bool>; 2],
}

/// Two answers contradict each other.
#[derive(Debug)]
pub(super) struct Contradiction;

/// Transpositions share a node, so it is a graph. Shard files of format 1 depend on the order of
/// its moves and its frontiers, which must therefore never change.
pub(super) struct ProofTree {
    geometry: Geometry<MAX_WORDS>,
    group: Vec<Symmetry>,
    nodes: Vec<Node>,
    ids: FxHashMap<Board<MAX_WORDS>, Id>,
    /// The nodes with children, the earliest ply first.
    inner: Vec<Id>,
}

impl ProofTree {
    pub(super) fn new(root: Position) -> Self {
        let game = root.game();
        let mut tree = Self {
            geometry: Geometry::new(game),
            group: Symmetry::group(game),
            nodes: Vec::new(),
            ids: FxHashMap::default(),
            inner: Vec::new(),
        };
        tree.insert(root);
        // Strategy stealing: where an extra stone never hurts, A could copy any win of B's.
        if root.ply() == 0 && Monotone::of(game).is_some() {
            tree.nodes[ROOT].wins[Player::B.index()] = Some(false);
        }
        tree
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The nodes with children, the earliest ply first.
    pub(super) fn inner(&self) -> &[Id] {
        &self.inner
    }

    pub(super) fn position(&self, id: Id) -> Position {
        self.nodes[id].position
    }

    /// Whether `player` can force a win at `id`, if that is known.
    pub(super) fn wins(&self, id: Id, player: Player) -> Option<bool> {
        self.nodes[id].wins[player.index()]
    }

    pub(super) fn children(&self, id: Id) -> &[(Cell, Id)] {
        &self.nodes[id].children
    }

    /// The node of `board`, or of any image of it.
    pub(super) fn find(&self, board: Board<MAX_WORDS>) -> Option<Id> {
        self.ids.get(&board.canonical(&self.group)).copied()
    }

    /// The node of `position`, if it is in the tree or one move beyond it.
    pub(super) fn reach(&mut self, position: &Position) -> Option<Id> {
        let board = position.board();
        let last_mover = Player::at_ply(position.ply()).opponent();
        if self.find(board).is_none() {
            for cell in board.stones(last_mover) {
                if let Some(parent) = self.find(board.without(cell)) {
                    self.expand(parent);
                }
            }
        }
        self.find(board)
    }

    fn insert(&mut self, position: Position) -> Id {
        let class = position.board().canonical(&self.group);
        *self.ids.entry(class).or_insert_with(|| {
            let has_won =
                |player: Player| position.outcome().map(|outcome| outcome == player.into());
            self.nodes.push(Node {
                position,
                children: Vec::new(),
                wins: Player::BOTH.map(has_won),
            });
            self.nodes.len() - 1
        })
    }

    /// Gives a node its children, unless it has them or its game is over.
    pub(super) fn expand(&mut self, id: Id) {
        let position = self.position(id);
        if position.outcome().is_some() || !self.children(id).is_empty() {
            return;
        }
        let mut seen = FxHashSet::default();
        for (cell, child) in self.moves_by_promise(&position) {
            let child = self.insert(child);
            if seen.insert(child) {
                self.nodes[id].children.push((cell, child));
            }
        }
        let is_no_later = |&other: &Id| self.position(other).ply() <= position.ply();
        let at = self.inner.partition_point(is_no_later);
        self.inner.insert(at, id);
    }

    /// A cell is the more promising, the more open lines pass through it and the fuller they are.
    /// Under misère it is the reverse.
    fn moves_by_promise(&self, position: &Position) -> Vec<(Cell, Position)> {
        let game = position.game();
        let board = position.board();
        let mut promise = vec![0_u64; game.cells()];
        for player in Player::BOTH {
            for line in board.open_lines(&self.geometry, player) {
                let weight = 1 << (line & board.stones(player)).len();
                for cell in line {
                    promise[cell] += weight;
                }
            }
        }
        let mut moves: Vec<_> = position.children().collect();
        moves.cold_sort_by_key(|&(cell, _)| Reverse(promise[game.index(cell)]));
        if game.misere() {
            moves.reverse();
        }
        moves
    }

    /// The unfinished classes at the first ply after `top` that has at least `wanted` of them, or
    /// at the ply where their number stops growing.
    pub(super) fn frontier(&mut self, top: Id, wanted: usize) -> Vec<Id> {
        let mut level = vec![top];
        loop {
            for &id in &level {
                self.expand(id);
            }
            let mut seen = FxHashSet::default();
            let children = level
                .iter()
                .flat_map(|&id| self.children(id))
                .map(|&(_, id)| id);
            let is_open = |&id: &Id| self.position(id).outcome().is_none() && seen.insert(id);
            let next: Vec<_> = children.filter(is_open).collect();
            if next.len() >= wanted || next.len() <= level.len() {
                return next;
            }
            level = next;
        }
    }

    /// Enters an answer. A win for one player is also no win for the other.
    pub(super) fn record(
        &mut self,
        id: Id,
        player: Player,
        wins: bool,
    ) -> Result<(), Contradiction> {
        if *self.nodes[id].wins[player.index()].get_or_insert(wins) != wins {
            return Err(Contradiction);
        }
        if wins {
            self.record(id, player.opponent(), false)?;
        }
        Ok(())
    }

    /// Carries the answers up by minimax.
    pub(super) fn conclude(&mut self) -> Result<(), Contradiction> {
        for at in (0..self.inner.len()).rev() {
            let id = self.inner[at];
            for player in Player::BOTH {
                // The mover wants a win if they are `player`, and otherwise to deny one.
                let wanted = self.position(id).to_move() == Some(player);
                let mut answers = self
                    .children(id)
                    .iter()
                    .map(|&(_, id)| self.wins(id, player));
                if answers.clone().any(|answer| answer == Some(wanted)) {
                    self.record(id, player, wanted)?;
                } else if answers.all(|answer| answer.is_some()) {
                    self.record(id, player, !wanted)?;
                }
            }
        }
        Ok(())
    }

    /// Whether a win for `player` at `id` could still bear on the root: whether some path leads
    /// there with that question open all the way.
    pub(super) fn matters(&self, id: Id, player: Player) -> bool {
        let mut is_reached = bitvec![0; self.nodes.len()];
        is_reached.set(ROOT, true);
        for &parent in &self.inner {
            if is_reached[parent] && self.wins(parent, player).is_none() {
                for &(_, child) in self.children(parent) {
                    is_reached.set(child, true);
                }
            }
        }
        is_reached[id] && self.wins(id, player).is_none()
    }
}
