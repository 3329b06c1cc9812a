//! The lines that explain a status: those made, or those still open.

use crate::game::continuation::is_fillable;
use crate::game::{Cell, Geometry, MAX_WORDS, Player, Position, WideBits};
use crate::runtime::{Budget, Stopped};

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
    /// The player could fill it, unless another line ends the game first.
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
        let (game, board) = (position.game(), position.board::<MAX_WORDS>());
        let geometry = Geometry::new(game);
        let describe = |player, cells: WideBits| {
            let (gaps, left) = (
                (cells & !board.occupied()).len(),
                game.moves_left(position.aligned_player(player), position.ply()),
            );
            let fate = match gaps {
                0 => Fate::Made,
                _ if position.outcome().is_some() => return None,
                _ if gaps > left => Fate::TooFewMoves(left),
                _ => match is_fillable(
                    &geometry,
                    position.aligned().board(),
                    position.aligned_player(player),
                    cells,
                    budget,
                ) {
                    Ok(true) => Fate::Fillable,
                    Ok(false) => Fate::WrongTurns,
                    Err(Stopped) => Fate::Unknown,
                },
            };
            let mut ends =
                [cells.first()?, cells.into_iter().last()?].map(|index| game.cell(index));
            ends.sort_by_key(|cell| cell.col());
            Some(Line {
                player,
                ends,
                cells,
                gaps,
                fate,
            })
        };
        let open = Player::BOTH.into_iter().flat_map(|player| {
            board
                .open_lines(&geometry, player)
                .map(move |cells| (player, cells))
        });
        let mut lines: Vec<_> = open
            .filter_map(|(player, cells)| describe(player, cells))
            .collect();
        lines.sort_by_key(|line| (line.fate > Fate::Fillable, line.gaps));
        lines
    }
}
