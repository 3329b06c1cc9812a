//! Plays for a win where the best play on both sides would draw.
//!
//! There the usual search finds every sensible move alike. This one supposes a *fallible* opponent, who
//! avoids each loss that it finds, but otherwise mostly plays the *obvious* move: the one whose open lines
//! [weigh most](super::assess::Assessor::appeal). Its values are hopes and not chances, so they are never
//! shown, and the caller checks that its move is safe.

use super::adviser::TUNING;
use super::assess::assessor;
use super::playout::{Search, Tuning};
use super::turn::Turn;
use crate::evaluate::playing::Family;
use crate::game::{Cell, Geometry, MAX_WORDS, Player, Position};
use crate::runtime::{Budget, Locked};

/// A board is cramped if filling it at random would give neither player so many lines. With five in a row,
/// the empty board of 10×10 would give 6, and that of 11×11 nearly 8.
const FEW_LINES: f32 = 7.0;
/// With no more empty cells than this, little is left to play for.
const TOO_LATE: usize = 36;

/// How much a player will stake on the opponent's being fallible.
#[derive(Clone, Copy)]
pub(crate) struct Daring {
    /// A trap is looked for where the best move's chance is between these.
    least_chance: f64,
    most_chance: f64,
    /// The most of that chance that a trap may cost.
    pub(crate) risk: f64,
    /// The obvious move gets this part of the opponent's visits. If it is worse than the mean of their
    /// moves, the position's value also goes this part of the way down to it.
    obvious_share: f32,
    /// The search's [temperature](Tuning::temperature). The higher it is, the more unlikely moves are tried.
    temperature: f32,
}

impl Daring {
    /// It wins more games than the default against a fallible opponent, and loses some against a strong one.
    pub(crate) const BOLD: Self = Self {
        least_chance: 0.3,
        most_chance: 0.8,
        risk: 0.15,
        obvious_share: 0.95,
        temperature: 3.0,
    };

    /// Whether a trap is worth looking for where the best move has this `chance`.
    pub(crate) fn finds_drawish(self, chance: f64) -> bool {
        (self.least_chance..self.most_chance).contains(&chance)
    }
}

impl Default for Daring {
    fn default() -> Self {
        Self {
            least_chance: 0.4,
            most_chance: 0.7,
            risk: 0.06,
            obvious_share: 0.7,
            temperature: TUNING.temperature,
        }
    }
}

/// Whether a draw is so likely that a trap is worth some of a move's time.
pub(crate) fn has_room_for_traps(position: &Position) -> bool {
    let game = position.game();
    let has_few_lines = |player| {
        let geometry = Geometry::<MAX_WORDS>::new(game.lines_of(player));
        position.board().expected_lines(&geometry, player) < FEW_LINES
    };
    Family::of(game) == Some(Family::Open)
        && position.empty_cells() > TOO_LATE
        && Player::BOTH.into_iter().all(has_few_lines)
}

/// The move that does best against a fallible opponent, after at most so many `playouts`. The position
/// must be unfinished. It takes about so many `bytes`.
pub(crate) fn best_trap(
    position: &Position,
    daring: Daring,
    playouts: u32,
    bytes: u64,
    budget: &Budget<'_>,
) -> Cell {
    let mut assessor = assessor(position.game());
    let graph = Locked::default();
    let turn = Turn::of(position);
    let tuning = Tuning {
        temperature: daring.temperature,
        ..TUNING
    };
    let search = Search::new(&graph, turn, &assessor.assess(&turn), tuning)
        .against_fallible(daring.obvious_share);
    for _ in 0..playouts {
        search.playout(&mut *assessor, 0);
        let mut graph = search.graph();
        let is_decided = graph.node(search.root).decided.is_some();
        if is_decided || graph.bytes() > bytes || budget.check().is_err() {
            break;
        }
    }
    let mut graph = search.graph();
    let best = graph.node(search.root).best().expect("there is a move");
    position.game().cell(best.cell.into())
}
