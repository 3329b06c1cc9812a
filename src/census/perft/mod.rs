//! Counts the positions and the sequences of moves that follow any position, ply by ply.
//!
//! Early plies may have a closed form. For the others, a [`SequenceCounts`] holds the number of sequences
//! that reach each unfinished position.

mod layer;
mod shapes;

use num_bigint::BigUint;

use self::layer::SequenceCounts;
use crate::game::Goal::{AvoidLine, MakeLine};
use crate::game::Length::{AtLeast, Exactly, Renju};
use crate::game::Placement::{Free, Gravity};
use crate::game::{
    Board, Cell, Game, Geometry, MAX_WORDS, Player, Position, Rules, Symmetry, with_width,
};
use crate::runtime::{Budget, Limits};

/// What [`Position::perft`] counted. A limit leaves the lists short.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Perft {
    /// The distinct positions after 0, 1, 2… more moves.
    pub positions_by_ply: Vec<BigUint>,
    /// The legal sequences of 0, 1, 2… more moves.
    pub sequences_by_ply: Vec<BigUint>,
    /// The sequences of the whole depth, by their first move, unless a limit left that unknown.
    pub sequences_by_move: Option<Vec<(Cell, BigUint)>>,
}

impl Position {
    /// Counts what follows within `depth` moves, on any board. Under renju it counts nothing, and
    /// its lists are empty.
    ///
    /// ```
    /// use inarow::{Game, Limits, Position};
    ///
    /// let perft = Position::new(Game::CONNECT4).perft(7, &Limits::default());
    /// assert_eq!(perft.positions_by_ply[7], 54_859_u32.into());
    /// assert_eq!(perft.sequences_by_ply[7], 823_536_u32.into());
    /// ```
    pub fn perft(&self, depth: usize, limits: &Limits) -> Perft {
        if self.game().renju() {
            return Perft {
                positions_by_ply: Vec::new(),
                sequences_by_ply: Vec::new(),
                sequences_by_move: None,
            };
        }
        let budget = limits.start();
        limits.install(|| {
            let plies = count(self, depth, LastPly::Positions, &budget);
            let is_whole = plies.len() > depth;
            Perft {
                sequences_by_move: is_whole.then(|| by_move(self, depth, &budget)).flatten(),
                positions_by_ply: plies.iter().map(|ply| ply.positions.clone()).collect(),
                sequences_by_ply: plies.into_iter().map(|ply| ply.sequences).collect(),
            }
        })
    }
}

/// In which orders some new stones may be played, lines apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MoveOrder {
    Any,
    /// Each column fills from the bottom.
    BottomUp,
}

impl MoveOrder {
    /// Perft also assumes that only a line of the mover's ends a game before the board is full, and
    /// that the mover's stones alone show whether there is one.
    fn of(game: Game) -> Self {
        match game.rules() {
            // Every empty cell is legal. A line that is too long is told by the stones beside it.
            Rules(Free, MakeLine | AvoidLine, AtLeast | Exactly) => Self::Any,
            // A stone can have come last only if none lies on it.
            Rules(Gravity, MakeLine | AvoidLine, AtLeast | Exactly) => Self::BottomUp,
            Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => unreachable!("it is not counted"),
        }
    }
}

#[derive(Clone, Default)]
struct PlyCount {
    positions: BigUint,
    sequences: BigUint,
}

/// What is wanted of the last ply.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LastPly {
    /// Its sequences and its positions.
    Positions,
    /// Only its sequences, which cost far less. Its positions may be left at 0.
    Sequences,
}

/// The sequences of `depth` moves by their first, unless a limit is reached.
fn by_move(root: &Position, depth: usize, budget: &Budget<'_>) -> Option<Vec<(Cell, BigUint)>> {
    let Some(rest) = depth.checked_sub(1) else {
        return Some(Vec::new());
    };
    let group = Symmetry::group(root.game());
    let mut classes: Vec<Board<MAX_WORDS>> = Vec::new();
    let mut moves: Vec<(Cell, BigUint)> = Vec::new();
    for (cell, child) in root.children() {
        // Symmetric children have the same count.
        let class = child.board().canonical(&group);
        let sequences = match classes.iter().position(|&known| known == class) {
            Some(earlier) => moves[earlier].1.clone(),
            None => {
                let plies = count(&child, rest, LastPly::Sequences, budget);
                plies.into_iter().nth(rest)?.sequences
            }
        };
        classes.push(class);
        moves.push((cell, sequences));
    }
    Some(moves)
}

/// The plies from 0 to `depth`, or those that were finished within the limits.
fn count(root: &Position, depth: usize, last: LastPly, budget: &Budget<'_>) -> Vec<PlyCount> {
    let mut plies = closed_form(root, depth);
    if plies.len() > depth {
        return plies;
    }
    let mut layer = SequenceCounts::new(root);
    for ply in 1..=depth {
        let counted = if layer.is_exhausted() {
            Ok(PlyCount::default())
        } else if ply < depth {
            layer.advance(budget)
        } else if last == LastPly::Positions {
            layer.count_next(budget)
        } else {
            layer.count_next_sequences(budget)
        };
        match counted {
            Ok(counted) if ply == plies.len() => plies.push(counted),
            Ok(_) => {}
            Err(_) => break,
        }
    }
    plies
}

/// The first plies. Without gravity, any cells may be taken in any order until a line can have been
/// made.
fn closed_form(root: &Position, depth: usize) -> Vec<PlyCount> {
    let mut plies = vec![PlyCount {
        positions: 1_u8.into(),
        sequences: 1_u8.into(),
    }];
    let empty = root.empty_cells();
    let free_plies = if MoveOrder::of(root.game()) == MoveOrder::Any && root.outcome().is_none() {
        with_width!(root.game(), N => moves_to_first_line::<N>(root))
    } else {
        0
    };
    for ply in 1..=depth.min(free_plies) {
        let before = &plies[ply - 1];
        let choices = empty + 1 - ply;
        plies.push(PlyCount {
            // Each position follows from as many others as the mover has new stones.
            positions: &before.positions * choices / ply.div_ceil(2),
            sequences: &before.sequences * choices,
        });
    }
    if free_plies == empty {
        plies.resize(depth + 1, PlyCount::default());
    }
    plies
}

/// The fewest moves after which a game without gravity can be over.
fn moves_to_first_line<const N: usize>(root: &Position) -> usize {
    let geometry = Geometry::<N>::new(root.game());
    let board = root.board();
    let mut fewest = root.empty_cells();
    for player in Player::BOTH {
        let lines = board.open_lines(&geometry, player);
        if let Some(gaps) = lines.map(|line| (line & !board.occupied()).len()).min() {
            let moves_first = player == root.mover();
            fewest = fewest.min((2 * gaps).saturating_sub(usize::from(moves_first)));
        }
    }
    fewest
}
