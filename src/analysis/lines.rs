//! The lines that explain a status: those made, or those still open.

use crate::game::continuation::is_fillable;
use crate::game::{Cell, Game, Geometry, MAX_WORDS, Player, Position, SwappableColours, WideBits};
use crate::runtime::{Budget, ColdSort, Stopped};

/// A line that holds none of the other player's stones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) player: Player,
    pub(crate) ends: [Cell; 2],
    pub(crate) cells: WideBits,
    /// Its empty cells.
    pub(crate) gaps: usize,
    pub(crate) fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    Made,
    /// The player could fill it, unless another line or a foul ends the game first.
    Fillable,
    /// A limit ended the search.
    Unknown,
    /// The player has only this many moves left.
    TooFewMoves(usize),
    /// Under gravity, every order of drops gives one of its cells to the other player.
    WrongTurns,
}

impl Line {
    /// The lines made if there are any, else the open ones, the nearest to being made first.
    pub(super) fn all(position: &Position, budget: &Budget<'_>) -> Vec<Self> {
        let game = position.game();
        let board = position.board::<MAX_WORDS>();
        let mut lines = Vec::new();
        for player in Player::BOTH {
            let geometry = Geometry::new(game.lines_of(player));
            for cells in board.open_lines(&geometry, player) {
                let gaps = (cells & !board.occupied()).len();
                let fate = match gaps {
                    0 => Fate::Made,
                    _ if position.outcome().is_some() => continue,
                    _ if gaps > position.moves_left(player) => {
                        Fate::TooFewMoves(position.moves_left(player))
                    }
                    _ => fate_by_timing(position, &geometry, player, cells, budget),
                };
                lines.push(Self {
                    player,
                    ends: ends(game, cells),
                    cells,
                    gaps,
                    fate,
                });
            }
        }
        lines.cold_sort_by_key(|line| (line.fate > Fate::Fillable, line.gaps));
        lines
    }
}

/// The fate of an open line that `player` has moves enough to fill.
fn fate_by_timing(
    position: &Position,
    geometry: &Geometry<MAX_WORDS>,
    player: Player,
    line: WideBits,
    budget: &Budget<'_>,
) -> Fate {
    // Timing matters only under gravity, where the colours can always be swapped.
    let Some(colours) = SwappableColours::of(position.game()) else {
        return Fate::Fillable;
    };
    let alignment = colours.alignment(position);
    let board = alignment.apply(position).board();
    match is_fillable(geometry, board, alignment.player(player), line, budget) {
        Ok(true) => Fate::Fillable,
        Ok(false) => Fate::WrongTurns,
        Err(Stopped) => Fate::Unknown,
    }
}

/// The left end first, or else the top one.
fn ends(game: Game, line: WideBits) -> [Cell; 2] {
    let ends = [line.first(), line.into_iter().last()];
    let [first, last] = ends.map(|index| game.cell(index.expect("a line has cells")));
    if last.col() < first.col() {
        [last, first]
    } else {
        [first, last]
    }
}
