//! What the lists assume of the rules. Each match names every rule, so a new one does not compile
//! until the lists have been thought about.

use crate::game::Goal::{AvoidLine, MakeLine};
use crate::game::Length::{AtLeast, Exactly, Renju};
use crate::game::Placement::{Free, Gravity};
use crate::game::{Game, Rules};

/// What it takes to show that some game reaches a board with the right numbers of stones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Legality {
    /// Only the last player has lines, and they all share a cell.
    Lines,
    /// That, and some order of alternate drops builds the board.
    LinesAndDrops,
    /// A search finds an order of moves in which no earlier board ends the game.
    MoveOrder,
}

impl Legality {
    pub(super) fn of(game: Game) -> Self {
        match game.rules() {
            // A line stays a line, and the other stones may come in any order.
            Rules(Free, MakeLine | AvoidLine, AtLeast) => Self::Lines,
            // A line stays a line, but each column fills from the bottom.
            Rules(Gravity, MakeLine | AvoidLine, AtLeast) => Self::LinesAndDrops,
            // A run of more than k is no line, though on the way to it there may have been one.
            Rules(Free | Gravity, MakeLine | AvoidLine, Exactly) => Self::MoveOrder,
            Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => unreachable!("it is not listed"),
        }
    }
}

/// The first ply at which a game from the empty board can have a winner.
///
/// The lists skip earlier plies, and any branch in which nobody can fill a line, when they look for
/// games that are won.
pub(super) fn first_winning_ply(game: Game) -> usize {
    match game.rules() {
        // Nothing but a line of the mover's decides a game, and a line takes k stones.
        Rules(Free | Gravity, MakeLine | AvoidLine, AtLeast | Exactly) => 2 * game.k() - 1,
        Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => unreachable!("it is not listed"),
    }
}
