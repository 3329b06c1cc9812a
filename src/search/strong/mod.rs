//! The real game without gravity, as one question: can the attacker force a win?
//!
//! The rules here rest on the game being [`Monotone`].

mod attack;
mod defence;
#[cfg(test)]
mod tests;
mod verdict;
mod zones;

pub(super) use verdict::Scope;
use verdict::{Notes, Verdict};

use super::frame::Frames;
use super::open_lines::{FAR, OpenLines, Scores};
use super::pruning::{Pruning, Rule};
use super::table::ProofTable;
use super::weak::WeakGame;
use super::worker::Worker;
use crate::game::{Bits, Board, Geometry, Monotone, Player};
use crate::runtime::Stopped;

const ATTACKER: usize = 0;
const DEFENDER: usize = 1;

/// If random stones would give the attacker more lines than this, a search to the end of the game
/// is unlikely to finish.
const MANY_LINES: f32 = 4.0;

/// The attacker's stones, then the defender's.
type Stones<const N: usize> = [Bits<N>; 2];

/// The answer to one search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finding {
    /// The attacker wins with at most `moves` more stones. `cell` is their winning move, or on the
    /// defender's turn a natural try.
    Win { moves: u8, cell: Option<usize> },
    /// The attacker cannot force a win. If it is the defender's turn, `cell` holds; `None` means
    /// that any move does.
    Hold { cell: Option<usize> },
    /// No win lies in the scope.
    NotFound,
}

pub(super) struct StrongGame<const N: usize> {
    geometry: Geometry<N>,
    frames: Frames,
    table: ProofTable<N, 2, 3, Notes>,
    pub(super) weak: WeakGame<N>,
    central: Scores<N>,
    pruning: Pruning,
}

impl<const N: usize> StrongGame<N> {
    pub(super) fn new(game: Monotone, bytes: u64, pruning: Pruning) -> Self {
        let game = game.game();
        let geometry = Geometry::new(game);
        Self {
            frames: Frames::new(game, pruning.has(Rule::Symmetry)),
            table: ProofTable::new(bytes / 2),
            weak: WeakGame::new(&geometry, bytes / 2, pruning),
            central: Scores::central(game),
            geometry,
            pruning,
        }
    }

    /// Searches an unfinished position.
    pub(super) fn search(
        &self,
        board: Board<N>,
        attacker: Player,
        scope: Scope,
        worker: &mut Worker<'_>,
    ) -> Result<Finding, Stopped> {
        let stones = [board.stones(attacker), board.stones(attacker.opponent())];
        let (verdict, cell) = if Player::at_ply(board.ply()) != attacker {
            self.defend(stones, scope, worker)?
        } else if scope == Scope::Any
            && self.pruning.has(Rule::WeakGame)
            && self.weak.holds(stones, worker)?.is_some()
        {
            return Ok(Finding::Hold { cell: None });
        } else {
            self.attack(stones, scope, worker)?
        };
        Ok(match verdict {
            Verdict::Win { moves, .. } => Finding::Win { moves, cell },
            Verdict::Hold(_) => Finding::Hold { cell },
            Verdict::NotFound => Finding::NotFound,
        })
    }

    /// Whether `attacker` has so many open lines that only a short win is likely to be provable.
    pub(super) fn is_wide_open(&self, board: Board<N>, attacker: Player) -> bool {
        let [own, other] = [attacker, attacker.opponent()].map(|player| board.stones(player));
        let open = (self.geometry.lines().iter()).filter(|line| !line.intersects(other));
        let chances = open.map(|&line| 1.0 / (1 << (line & !own).len()) as f32);
        chances.sum::<f32>() > MANY_LINES
    }

    /// The cells worth a stone. A cell in no open line is as good as a pass, and no move is worse.
    #[inline(always)]
    fn live(&self, lines: &OpenLines<'_, N>, reach: [Bits<N>; 2]) -> Bits<N> {
        if self.pruning.has(Rule::DeadCells) {
            lines.empty() & (reach[0] | reach[1])
        } else {
            lines.empty()
        }
    }

    /// The hold of a defender who has `threats` that the attacker cannot stop, or can stop only as
    /// `zone` allows for. It keeps two cells of each of the attacker's lines, so that no gift of
    /// cells outside it lets the attacker win first.
    fn hold_by_threats(
        &self,
        stones: Stones<N>,
        threats: Bits<N>,
        zone: Bits<N>,
        scope: Scope,
    ) -> Verdict<N> {
        let empty = self.geometry.full & !(stones[ATTACKER] | stones[DEFENDER]);
        if matches!(scope, Scope::Pressure(_) | Scope::Threats(_)) {
            return Verdict::Hold(empty);
        }
        let open = self
            .geometry
            .lines()
            .iter()
            .filter(|line| !line.intersects(stones[DEFENDER]));
        Verdict::Hold(open.fold(zone | threats, |zone, &line| {
            let missing = 2usize.saturating_sub((line & empty & zone).len());
            zone | (line & empty & !zone).into_iter().take(missing).collect()
        }))
    }
}

/// The order in which to try `cells`: by the weight of the open lines through them.
#[inline(always)]
fn scores<const N: usize>(lines: &OpenLines<'_, N>, cells: Bits<N>, scope: Scope) -> Scores<N> {
    let mut scores = Scores::new();
    if cells.len() > 1 {
        let furthest = match scope {
            Scope::Any => FAR,
            Scope::Within(_) | Scope::Pressure(_) => FAR - 1,
            Scope::Threats(_) => FAR - 2,
        };
        lines.weigh(ATTACKER, &[0, 64, 16, 4, 1][..furthest], &mut scores);
        lines.weigh(DEFENDER, &[0, 32, 8, 2, 1][..furthest], &mut scores);
    }
    scores
}

#[inline(always)]
fn play<const N: usize>(mut stones: Stones<N>, side: usize, cell: usize) -> Stones<N> {
    stones[side] = stones[side].with(cell);
    stones
}
