//! Every position, with no record of those already seen.
//!
//! Each ply is a tree of its own, which decides the cells one by one from the top left: a stone
//! of either player, or none. So each board is built once, and its legality is judged from the
//! board alone.

use fastrand::Rng;

use super::sample::Urn;
use super::shapes::Shapes;
use super::walk::Tree;
use super::{Entry, List};
use crate::game::{
    Bits, Board, Geometry, Player, Position, Status, Symmetry, continuation, drop_order,
    exact_order,
};
use crate::runtime::{Budget, Stopped};

/// What the status filter leaves possible at one ply.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    Any,
    Line,
    NoLine,
    DeadDraw,
}

/// A board with some cells still to decide.
#[derive(Clone, Copy)]
pub(super) struct Partial<const N: usize> {
    board: Board<N>,
    undecided: Bits<N>,
    /// Each player's stones still to place.
    left: [u16; 2],
    /// How many of those are not owed to the cells below a stone already placed.
    loose: u16,
    /// How many undecided cells will stay empty.
    gaps: u16,
    /// Of the finished board.
    ply: u16,
    goal: Goal,
}

pub(super) struct PositionTree<const N: usize> {
    list: List,
    geometry: Geometry<N>,
    from: Board<N>,
    /// The symmetries that `unique` applies, less the identity.
    symmetries: Vec<Symmetry>,
    /// For each cell, the stones that it takes to put one there: under gravity, the empty cells of
    /// `from` at and below it.
    cost: Vec<u16>,
    /// Pascal's triangle.
    choose: Vec<Vec<f64>>,
}

impl<const N: usize> PositionTree<N> {
    pub(super) fn new(list: &List) -> Self {
        let (game, from) = (list.from.game(), list.from.board::<N>());
        let cost = |cell: usize| {
            let column = (cell..game.cells()).step_by(game.cols());
            let empty = column.filter(|&below| !from.occupied().contains(below));
            if game.gravity() {
                empty.count() as u16
            } else {
                1
            }
        };
        let next_row = |row: &Vec<f64>| {
            let inner = row.windows(2).map(|pair| pair[0] + pair[1]);
            Some([1.0].into_iter().chain(inner).chain([1.0]).collect())
        };
        let mut symmetries = Symmetry::group(game).split_off(1);
        symmetries.retain(|_| list.unique);
        Self {
            list: list.clone(),
            geometry: Geometry::new(game),
            from,
            symmetries,
            cost: (0..game.cells()).map(cost).collect(),
            choose: std::iter::successors(Some(vec![1.0]), next_row)
                .take(game.cells() + game.cols())
                .collect(),
        }
    }

    fn root(&self, ply: usize) -> Option<Partial<N>> {
        let (game, start) = (self.geometry.game, self.list.from.ply());
        let wants = |status| self.list.wants(status);
        let last_mover = Player::at_ply(ply).opponent();
        let line = (ply + 1 >= 2 * game.k() || self.list.from.is_set_up())
            && wants(game.line_outcome(last_mover).into());
        let (no_line, only_dead) = if ply == game.cells() {
            (wants(Status::Draw), false)
        } else {
            let winnable = wants(Status::Winnable);
            (winnable || wants(Status::DeadDraw), !winnable)
        };
        let goal = match (line, no_line) {
            (false, false) => return None,
            (true, true) => Goal::Any,
            (true, false) => Goal::Line,
            (false, true) if only_dead && !game.gravity() && !game.exact() => Goal::DeadDraw,
            (false, true) => Goal::NoLine,
        };
        Some(Partial {
            board: self.from,
            undecided: self.geometry.full & !self.from.occupied(),
            left: [ply.div_ceil(2) - start.div_ceil(2), ply / 2 - start / 2].map(|n| n as u16),
            loose: (ply - start) as u16,
            gaps: (game.cells() - ply) as u16,
            ply: ply as u16,
            goal,
        })
    }

    /// The cells of `stones` that can have been played last: not in `from`, and on every line.
    fn last_moves(&self, stones: Bits<N>) -> Bits<N> {
        let lines = self.geometry.lines_in(stones);
        lines.fold(stones & !self.from.occupied(), |shared, line| shared & line)
    }

    /// Whether the lines that `player` makes at `cell` are legal and wanted.
    #[inline]
    fn may_place(&self, node: &Partial<N>, player: Player, cell: usize) -> bool {
        let stones = node.board.stones(player);
        self.geometry.game.exact()
            || !self.geometry.completes_line(stones, cell)
            || (player != Player::at_ply(node.ply.into())
                && matches!(node.goal, Goal::Any | Goal::Line)
                && !self.last_moves(stones.with(cell)).is_empty())
    }

    /// Whether no way to decide the rest can meet the goal. It spares a filter from walking
    /// subtrees that hold nothing.
    #[inline]
    fn is_hopeless(&self, node: &Partial<N>) -> bool {
        let (board, ply) = (node.board, usize::from(node.ply));
        let can_fill = |player: Player, within: Bits<N>, moves: usize| {
            let mut lines = self.geometry.lines_in(within);
            lines.any(|line| (line & !board.stones(player)).len() <= moves)
        };
        match node.goal {
            Goal::Any | Goal::NoLine => false,
            Goal::Line => {
                let maker = Player::at_ply(ply).opponent();
                let within = board.stones(maker) | node.undecided;
                !can_fill(maker, within, node.left[maker.index()].into())
            }
            // Without gravity, a line that a player has the moves to fill makes a board winnable.
            Goal::DeadDraw => Player::BOTH.into_iter().any(|player| {
                let within = !(board.stones(player.opponent()) | node.undecided);
                can_fill(player, within, self.geometry.game.moves_left(player, ply))
            }),
        }
    }

    /// Whether `board` holds `from`, and only its last move can have made lines.
    fn has_legal_lines(&self, board: Board<N>) -> bool {
        let waiting = Player::at_ply(board.ply());
        let holds = |player| self.from.stones(player).is_subset(board.stones(player));
        board == self.from
            || (Player::BOTH.into_iter().all(holds)
                && (self.geometry.game.exact()
                    || !self.geometry.has_line(board.stones(waiting))
                        && !self.last_moves(board.stones(waiting.opponent())).is_empty()))
    }

    /// Whether gravity and exact k let alternate moves lead from `from` to `board`.
    fn has_order(&self, board: Board<N>, budget: &Budget<'_>) -> Result<bool, Stopped> {
        if self.geometry.game.exact() && board != self.from {
            return exact_order::exists(&self.geometry, self.from, board, budget);
        }
        if !self.geometry.game.gravity() || board == self.from {
            return Ok(true);
        }
        // The new stones are a game of their own, whose first player is the mover of `from`.
        let mover = Player::at_ply(self.list.from.ply());
        let added = [mover, mover.opponent()].map(|p| board.stones(p) & !self.from.stones(p));
        let last = board.stones(Player::at_ply(board.ply()).opponent());
        let winning_moves = self.geometry.has_line(last).then(|| self.last_moves(last));
        drop_order::exists(self.geometry.game, Board(added), winning_moves, budget)
    }

    /// Whether no lesser image of `board` follows `from` too.
    fn leads_its_class(&self, board: Board<N>, budget: &Budget<'_>) -> Result<bool, Stopped> {
        for symmetry in &self.symmetries {
            if symmetry.map(board.0[0]) > board.0[0] {
                continue;
            }
            let image = board.map(symmetry);
            if image < board
                && (self.list.from.ply() == 0
                    || (self.has_legal_lines(image) && self.has_order(image, budget)?))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl<const N: usize> Tree for PositionTree<N> {
    type Node = Partial<N>;

    fn roots(&self) -> Vec<Partial<N>> {
        let plies = self.list.open_plies();
        plies.filter_map(|ply| self.root(ply)).collect()
    }

    #[inline]
    fn is_leaf(&self, node: &Partial<N>) -> bool {
        node.left == [0, 0]
    }

    #[inline]
    fn expand(&self, node: &Partial<N>, stack: &mut Vec<Partial<N>>) {
        let Some(cell) = node.undecided.first().filter(|_| !self.is_hopeless(node)) else {
            return;
        };
        let mut next = Partial {
            undecided: node.undecided.without(cell),
            ..*node
        };
        let game = self.geometry.game;
        let is_owed = game.gravity()
            && (cell.checked_sub(game.cols())).is_some_and(|up| node.board.occupied().contains(up));
        if !is_owed {
            if let Some(gaps) = node.gaps.checked_sub(1) {
                stack.push(Partial { gaps, ..next });
            }
            match node.loose.checked_sub(self.cost[cell]) {
                Some(loose) => next.loose = loose,
                None => return,
            }
        }
        // The player with more stones left is tried first. Otherwise a large board would begin
        // with all of A's stones in a heap, and no legal board would come for ages.
        let first = Player::BOTH[usize::from(node.left[1] > node.left[0])];
        for player in [first.opponent(), first] {
            if node.left[player.index()] > 0 && self.may_place(node, player, cell) {
                let mut child = next;
                child.board = node.board.with(player, cell);
                child.left[player.index()] -= 1;
                stack.push(child);
            }
        }
    }

    fn size(&self, node: &Partial<N>) -> f64 {
        let [a, b, loose, gaps] =
            [node.left[0], node.left[1], node.loose, node.gaps].map(usize::from);
        let mut shapes = self.choose[loose + gaps][loose];
        if self.geometry.game.gravity() {
            let shared_out = loose.min(gaps);
            shapes =
                shapes.min(self.choose[shared_out + self.geometry.game.cols() - 1][shared_out]);
        }
        shapes * self.choose[a + b][a]
    }

    #[inline]
    fn status(&self, leaf: &Partial<N>, budget: &Budget<'_>) -> Result<Option<Status>, Stopped> {
        let board = leaf.board;
        if !(self.leads_its_class(board, budget)? && self.has_order(board, budget)?) {
            return Ok(None);
        }
        let status = match board.outcome(&self.geometry) {
            Some(outcome) => outcome.into(),
            None if leaf.goal == Goal::Line => return Ok(None),
            None if continuation::is_winnable(&self.geometry, board, budget)? => Status::Winnable,
            None => Status::DeadDraw,
        };
        Ok(self.list.wants(status).then_some(status))
    }

    #[inline]
    fn fill(&self, leaf: &Partial<N>, entry: &mut Entry) {
        entry.position = Position::from_board_unchecked(&self.geometry, leaf.board);
    }
}

impl<const N: usize> Urn for PositionTree<N> {
    fn shapes(&self) -> Option<Shapes> {
        let plies = self.roots().into_iter().map(|root| root.ply.into());
        Shapes::of_boards(&self.list.from, plies)
    }

    fn draw(&self, shapes: &Shapes, rng: &mut Rng, cells: &mut Vec<u16>) -> Option<Partial<N>> {
        shapes.draw(rng, cells);
        let start = self.list.from.ply();
        let place = |board: Board<N>, (ply, &cell): (usize, &u16)| {
            board.with(Player::at_ply(ply), cell.into())
        };
        let board = (start..).zip(cells.iter()).fold(self.from, place);
        let root = self.root(start + cells.len())?;
        self.has_legal_lines(board).then_some(Partial {
            board,
            left: [0, 0],
            ..root
        })
    }
}
