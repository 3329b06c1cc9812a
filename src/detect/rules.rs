//! What the kernels may assume of the rules. The match names every rule, so a new one does not
//! compile until detection has been thought about.
//!
//! Every kernel assumes that only a line or a full board ends a game, and that a line is the last
//! mover's. Renju ends games in another way, so its positions are labelled one by one.

use crate::game::Goal::{AvoidLine, MakeLine};
use crate::game::Length::{AtLeast, Exactly, Renju};
use crate::game::Placement::{Free, Gravity};
use crate::game::{Game, Rules};

#[derive(Clone, Copy, Debug)]
pub(super) struct Shortcuts {
    /// Every run of k stones is a line, so a line that has been made stays one. A list of moves then
    /// needs only one test for a line, just before its last move.
    pub(super) runs_are_lines: bool,
    /// A board with the right numbers of stones and no run of k is legal.
    pub(super) run_free_is_legal: bool,
    /// A position is winnable just when a player has moves enough to fill an open line.
    pub(super) counting_finds_dead_draws: bool,
}

impl Shortcuts {
    /// Misère only changes who wins by a line, which [`Game::line_outcome`] settles.
    pub(super) fn of(game: Game) -> Self {
        let has_room_for_overline = game.k() < game.rows().max(game.cols());
        match game.rules() {
            // Stones may come in any order, and none spoils a line of its owner's.
            Rules(Free, MakeLine | AvoidLine, AtLeast) => Self {
                runs_are_lines: true,
                run_free_is_legal: true,
                counting_finds_dead_draws: true,
            },
            // A stone just beyond a run spoils it. A player who fills a line plays no such stone.
            Rules(Free, MakeLine | AvoidLine, Exactly) => Self {
                runs_are_lines: !has_room_for_overline,
                run_free_is_legal: true,
                counting_finds_dead_draws: true,
            },
            // The order of the drops decides both what can be built and what can still be filled.
            Rules(Gravity, MakeLine | AvoidLine, AtLeast) => Self {
                runs_are_lines: true,
                run_free_is_legal: false,
                counting_finds_dead_draws: false,
            },
            // A stone can spoil a run, and the order of the drops matters too.
            Rules(Gravity, MakeLine | AvoidLine, Exactly) => Self {
                runs_are_lines: !has_room_for_overline,
                run_free_is_legal: false,
                counting_finds_dead_draws: false,
            },
            // A foul ends the game, and whether a move is one depends on the order of the stones.
            Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => Self {
                runs_are_lines: false,
                run_free_is_legal: false,
                counting_finds_dead_draws: false,
            },
        }
    }
}
