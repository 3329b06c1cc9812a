//! Every game, in the dictionary order of its cells.

use fastrand::Rng;

use super::sample::Urn;
use super::shapes::Shapes;
use super::walk::Tree;
use super::{Entry, List};
use crate::game::{Bits, Board, Cell, Geometry, Outcome, Player, Position, Status, Symmetry};
use crate::runtime::{Budget, Stopped};

/// Keeps sizes finite: 400! is not.
const HUGE: f64 = 1e300;

/// The games that begin with `moves` and go on with one of `untried`.
#[derive(Clone, Copy)]
pub(super) struct Opening<const N: usize> {
    board: Board<N>,
    untried: Bits<N>,
    /// The cells played since `from`, with room for every cell of the board.
    moves: [[Cell; 64]; N],
    ply: u16,
    /// One bit for each of the tree's symmetries that leaves all of `moves` in place.
    fixed_by: u8,
    outcome: Option<Outcome>,
}

pub(super) struct GameTree<const N: usize> {
    list: List,
    geometry: Geometry<N>,
    /// The symmetries that `unique` applies: those that keep `from`, less the identity.
    symmetries: Vec<Symmetry>,
    /// For each ply, at least the number of ways to go on.
    continuations: Vec<f64>,
    last_ply: usize,
    /// By number.
    cells: Vec<Cell>,
    /// The players whose line gives a wanted result, if a wanted game must end in a line.
    makers: Option<Vec<Player>>,
}

impl<const N: usize> GameTree<N> {
    pub(super) fn new(list: &List) -> Self {
        let (game, from) = (list.from.game(), list.from.board::<N>());
        let mut symmetries = Symmetry::group(game).split_off(1);
        symmetries.retain(|symmetry| list.unique && from.map(symmetry) == from);
        let last_ply = *list.open_plies().end();
        let mut continuations = vec![1.0; game.cells() + 2];
        for ply in (0..last_ply).rev() {
            let width = if game.gravity() {
                game.cols()
            } else {
                usize::MAX
            };
            let moves = width.min(game.cells() - ply);
            continuations[ply] = HUGE.min(continuations[ply + 1] * moves as f64);
        }
        let wins = |&maker: &Player| list.wants(game.line_outcome(maker).into());
        let may_draw = list.wants(Status::Draw) && last_ply == game.cells();
        Self {
            list: list.clone(),
            geometry: Geometry::new(game),
            symmetries,
            continuations,
            last_ply,
            cells: (0..game.cells()).map(|cell| game.cell(cell)).collect(),
            makers: (!may_draw).then(|| Player::BOTH.into_iter().filter(wins).collect()),
        }
    }

    fn start(&self) -> Opening<N> {
        let (from, board) = (&self.list.from, self.list.from.board::<N>());
        let fixed_by = (1 << self.symmetries.len()) - 1;
        Opening {
            board,
            untried: self.choices(board, fixed_by),
            moves: [[Cell::new(0, 0); 64]; N],
            ply: from.ply() as u16,
            fixed_by,
            outcome: from.outcome(),
        }
    }

    /// The moves that no symmetry in `fixed_by` maps to an earlier one.
    #[inline]
    fn choices(&self, board: Board<N>, fixed_by: u8) -> Bits<N> {
        let playable = self.geometry.playable(board.occupied());
        let is_least = |&cell: &usize| {
            Bits([fixed_by.into()])
                .into_iter()
                .all(|index| self.symmetries[index].map_cell(cell) >= cell)
        };
        if fixed_by == 0 {
            playable
        } else {
            playable.into_iter().filter(is_least).collect()
        }
    }

    /// Plays `cell`, unless a symmetry maps the game so far to an earlier one.
    #[inline]
    fn play(&self, opening: &mut Opening<N>, cell: usize) -> bool {
        for index in Bits([opening.fixed_by.into()]) {
            let image = self.symmetries[index].map_cell(cell);
            if image < cell {
                return false;
            } else if image > cell {
                opening.fixed_by ^= 1 << index;
            }
        }
        let (game, ply) = (self.geometry.game, usize::from(opening.ply));
        let mover = Player::at_ply(ply);
        if self
            .geometry
            .completes_line(opening.board.stones(mover), cell)
        {
            opening.outcome = Some(game.line_outcome(mover));
        } else if ply + 1 == game.cells() {
            opening.outcome = Some(Outcome::Draw);
        }
        opening.board = opening.board.with(mover, cell);
        opening.untried = self.choices(opening.board, opening.fixed_by);
        opening.moves.as_flattened_mut()[ply - self.list.from.ply()] = self.cells[cell];
        opening.ply += 1;
        true
    }

    /// Whether an unfinished game may yet end as the filters want. It spares them from walking
    /// subtrees that hold nothing.
    #[inline]
    fn has_hope(&self, opening: &Opening<N>) -> bool {
        let (game, board) = (self.geometry.game, opening.board);
        let can_fill = |&maker: &Player| {
            let moves =
                game.moves_left(maker, opening.ply.into()) - game.moves_left(maker, self.last_ply);
            let mut lines = board.open_lines(&self.geometry, maker);
            lines.any(|line| (line & !board.occupied()).len() <= moves)
        };
        usize::from(opening.ply) < self.last_ply
            && (self.makers.as_ref()).is_none_or(|makers| makers.iter().any(can_fill))
    }

    /// Whether a game of `plies` moves can have a wanted result.
    fn may_end_at(&self, plies: usize) -> bool {
        let game = self.geometry.game;
        let by_line = game.line_outcome(Player::at_ply(plies).opponent());
        ((plies + 1 >= 2 * game.k() || self.list.from.is_set_up())
            && self.list.wants(by_line.into()))
            || (plies == game.cells() && self.list.wants(Status::Draw))
    }

    fn lengths(&self) -> impl Iterator<Item = usize> {
        let plies = self.list.open_plies();
        plies.filter(|&plies| self.may_end_at(plies))
    }
}

impl<const N: usize> Tree for GameTree<N> {
    type Node = Opening<N>;

    fn roots(&self) -> Vec<Opening<N>> {
        Vec::from_iter(self.lengths().next().map(|_| self.start()))
    }

    #[inline]
    fn is_leaf(&self, opening: &Opening<N>) -> bool {
        opening.outcome.is_some()
    }

    #[inline]
    fn expand(&self, opening: &Opening<N>, stack: &mut Vec<Opening<N>>) {
        let Some(cell) = opening.untried.first() else {
            return;
        };
        let untried = opening.untried.without(cell);
        if !untried.is_empty() {
            stack.push(Opening {
                untried,
                ..*opening
            });
        }
        let mut child = *opening;
        if self.play(&mut child, cell) && (self.is_leaf(&child) || self.has_hope(&child)) {
            stack.push(child);
        }
    }

    fn size(&self, opening: &Opening<N>) -> f64 {
        if self.is_leaf(opening) {
            return 1.0;
        }
        // Below a move, each symmetry that still holds takes its share of the games.
        let kept = |cell| {
            Bits([opening.fixed_by.into()])
                .into_iter()
                .filter(|&index| self.symmetries[index].map_cell(cell) == cell)
                .count()
        };
        let moves = match opening.fixed_by {
            0 => opening.untried.len() as f64,
            _ => opening
                .untried
                .into_iter()
                .map(|cell| 1.0 / (1 + kept(cell)) as f64)
                .sum(),
        };
        f64::max(
            1.0,
            moves * self.continuations[usize::from(opening.ply) + 1],
        )
    }

    #[inline]
    fn status(&self, game: &Opening<N>, _: &Budget<'_>) -> Result<Option<Status>, Stopped> {
        let is_wanted = |&status: &Status| {
            self.list.wants(status) && self.list.plies.contains(&game.ply.into())
        };
        Ok(game.outcome.map(Status::from).filter(is_wanted))
    }

    #[inline]
    fn fill(&self, game: &Opening<N>, entry: &mut Entry) {
        entry.position = Position::from_board_unchecked(&self.geometry, game.board);
        entry.moves.clear();
        entry.moves.extend_from_slice(
            &game.moves.as_flattened()[..usize::from(game.ply) - self.list.from.ply()],
        );
    }
}

impl<const N: usize> Urn for GameTree<N> {
    fn shapes(&self) -> Option<Shapes> {
        Shapes::of_move_lists(&self.list.from, self.lengths())
    }

    fn draw(&self, shapes: &Shapes, rng: &mut Rng, cells: &mut Vec<u16>) -> Option<Opening<N>> {
        shapes.draw(rng, cells);
        let (game, mut opening) = (self.geometry.game, self.start());
        for &cell in cells.iter() {
            let mut cell = usize::from(cell);
            if game.gravity() {
                let mut playable = self.geometry.playable(opening.board.occupied()).into_iter();
                cell = playable.find(|top| top % game.cols() == cell % game.cols())?;
            }
            if self.is_leaf(&opening) || !self.play(&mut opening, cell) {
                return None;
            }
        }
        self.is_leaf(&opening).then_some(opening)
    }
}
