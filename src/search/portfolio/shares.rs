//! Each method's share of a round. Shares can change how long an answer takes, and never what it is.
//!
//! One method gets a whole share where the position points to it. The others get enough to finish
//! soon if their answer is near, and little enough to cost it only a few per cent if not.

use crate::game::{Geometry, MAX_WORDS, Player, Position};

/// The share of a method that is unlikely to be the one that answers.
const OUTSIDER: f32 = 0.02;
/// Rounds this large, which come after about half a second, are *late*. Until then the mover's tree of
/// likeliest moves gets a whole share whatever the network thinks, since it misses some wins.
const LATE_ROUND: u64 = 1 << 20;
/// The shares of the mover's tree of threats. It alone finds the wins that have only one way through, and
/// in a quiet position it is soon exhausted.
const EARLY_THREATS: f32 = 2.0;
const LATE_THREATS: f32 = 0.5;
/// A win that is expected to take more leaves than this may well not exist.
const UNLIKELY_PROOF: f32 = 1e4;
/// The early share of a tree for such a win, if it is the favourite and the other player is to move.
const UNLIKELY_FAVOURITE: f32 = 0.2;
/// On a narrow board, short wins get this part of what the search to the end gets.
const SHORT_WINS: f32 = 1.0 / 32.0;
/// Where the terrain is unclear, the search to the end gets as much as any tree.
const UNCLEAR: f32 = 2.0;
/// On a small open board, the complete search's four methods come to a whole share in late rounds.
const SMALL_BOARD: f32 = 0.25;
/// The shares of each on a large open board. Their nodes are slower there than [`CELLS_PER_NODE`] allows for:
/// in a profile of gomoku, the early share comes to a tenth of the time.
const LARGE_BOARD_EARLY: f32 = 0.005;
const LARGE_BOARD_LATE: f32 = 0.001;
/// A node of the complete search takes as long as a node of a tree for every so many cells.
const CELLS_PER_NODE: f32 = 32.0;
/// With more empty cells than this, a search to the end of the game seldom finishes.
pub(crate) const MANY_CELLS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MethodKind {
    ToTheEnd,
    ShortWins,
    Vcf,
    ThreatTree,
    LikeliestTree,
}

impl MethodKind {
    /// A checkpoint gives a kind as its place here.
    pub(super) const ALL: [Self; 5] = [
        Self::ToTheEnd,
        Self::ShortWins,
        Self::Vcf,
        Self::ThreatTree,
        Self::LikeliestTree,
    ];

    pub(super) fn is_tree(self) -> bool {
        matches!(self, Self::ThreatTree | Self::LikeliestTree)
    }
}

/// Which methods a position points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Terrain {
    /// Few lines are open, so the complete search should finish. No tree takes part.
    Narrow,
    /// Few lines are open, but the complete search is slow: many cells are empty, or the rule is exact
    /// k or renju, where it has no zones.
    Unclear,
    /// [Wide open](is_wide_open), with few enough empty cells that the complete search has a chance.
    SmallAndOpen,
    /// Wide open, so that only a win by threats is likely to be proved.
    LargeAndOpen,
}

impl Terrain {
    pub(super) fn of(geometry: &Geometry<MAX_WORDS>, position: &Position) -> Self {
        let is_large = position.empty_cells() > MANY_CELLS;
        if !is_wide_open(geometry, position) {
            let is_slow = is_large || position.game().exact() || position.game().renju();
            if is_slow { Self::Unclear } else { Self::Narrow }
        } else if is_large {
            Self::LargeAndOpen
        } else {
            Self::SmallAndOpen
        }
    }
}

/// Whether filling the board at random would give one of the players over k − 1 lines, or over four. The
/// complete search seldom ends then. With four in a row, this puts the border between boards of 4 × 9
/// and 4 × 10.
fn is_wide_open(geometry: &Geometry<MAX_WORDS>, position: &Position) -> bool {
    let many = (position.game().k() - 1).min(4) as f32;
    let lines = |player| position.board().expected_lines(geometry, player);
    Player::BOTH.into_iter().any(|player| lines(player) > many)
}

/// All that a method's share depends on.
pub(super) struct Contender {
    pub(super) kind: MethodKind,
    pub(super) terrain: Terrain,
    /// Of the whole board.
    pub(super) cells: usize,
    /// The nodes of a whole share.
    pub(super) round: u64,
    /// Whether its attacker is the player to move.
    pub(super) is_for_mover: bool,
    /// Its proof number, if it is the *favourite*: the tree of likeliest moves with the least to do.
    pub(super) favourite_with: Option<f32>,
}

impl Contender {
    pub(super) fn share(&self) -> f32 {
        match self.kind {
            MethodKind::ToTheEnd => self.complete_share(1.0),
            MethodKind::ShortWins => self.complete_share(SHORT_WINS),
            // It is soon exhausted.
            MethodKind::Vcf => 1.0,
            MethodKind::ThreatTree | MethodKind::LikeliestTree => self.tree_share(),
        }
    }

    /// `narrow` is the share that it has on a narrow board.
    fn complete_share(&self, narrow: f32) -> f32 {
        let share_of_time = match self.terrain {
            Terrain::Narrow => return narrow,
            Terrain::Unclear => UNCLEAR * narrow,
            Terrain::SmallAndOpen if self.round < LATE_ROUND => OUTSIDER,
            Terrain::SmallAndOpen => SMALL_BOARD,
            Terrain::LargeAndOpen if self.round < LATE_ROUND => LARGE_BOARD_EARLY,
            Terrain::LargeAndOpen => LARGE_BOARD_LATE,
        };
        share_of_time / (self.cells as f32 / CELLS_PER_NODE).max(1.0)
    }

    fn tree_share(&self) -> f32 {
        let is_early = self.round < LATE_ROUND;
        if self.is_for_mover && self.kind == MethodKind::ThreatTree {
            return if is_early {
                EARLY_THREATS
            } else {
                LATE_THREATS
            };
        }
        match self.favourite_with {
            _ if is_early && self.is_for_mover => 1.0,
            Some(proof_number) if is_early && proof_number > UNLIKELY_PROOF => UNLIKELY_FAVOURITE,
            Some(_) => 1.0,
            None => OUTSIDER,
        }
    }
}
