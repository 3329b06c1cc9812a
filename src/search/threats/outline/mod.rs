//! The *outline* of a win by threats: its top, which is what a book keeps.
//!
//! Nearly all of a large win lies in small subtrees that are quick to find again. An outline has a
//! *leaf* in the place of each, which says only which search finds it. That search starts afresh, on one
//! thread and within a number of nodes, so it always finds the same win.
//!
//! | Module | Its job |
//! |---|---|
//! | [`step`] | The steps of an outline, and their bytes |
//! | [`leaf`] | Finds the win at a leaf |
//! | [`condense`] | Makes the outline of a win |
//! | [`look_up`] | Finds a position in some outlines |
//! | [`expand`] | Makes a whole win from an outline again, which shows that nothing is missing |

mod condense;
mod expand;
mod leaf;
mod look_up;
mod step;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

pub(crate) use condense::Condensing;
pub(crate) use expand::Incomplete;
pub(crate) use look_up::Detail;
use serde::{Deserialize, Serialize};

use self::leaf::Leaf;
use super::prover::{Prover, Situation};
use super::win::Win;
use crate::evaluate::{LineMap, Side};
use crate::game::{Bits, Game, LocalDefence, MAX_WORDS, Player, Position, Symmetry};
use crate::runtime::{Budget, Locked};
use crate::search::ForcedWin;
use crate::search::certify::{Link, Steps};
use crate::search::pruning::Pruning;

/// The outline of the win at one position.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Outline {
    pub(crate) head: Head,
    /// Its steps, each after those that it leads to.
    pub(crate) bytes: Cow<'static, [u8]>,
}

/// All of an outline but its steps. A book holds it as JSON.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Head {
    /// The cells of A's stones and of B's, numbered row by row from the top left.
    pub(crate) stones: [Vec<u16>; 2],
    pub(crate) to_move: Player,
    pub(crate) winner: Player,
    /// The most stones that the winner needs.
    moves: u16,
    /// The nodes within which each leaf is found again.
    pub(crate) leaf_nodes: u64,
    /// Where the link to the first step lies in the bytes.
    root: usize,
    pub(crate) bytes: usize,
}

impl Head {
    /// `None` if a stone is off the board.
    fn situation<const N: usize>(&self, game: Game) -> Option<Situation<N>> {
        let stones = |player: Player| {
            let cells = self.stones[player.index()]
                .iter()
                .map(|&cell| usize::from(cell));
            let on_board = cells.map(|cell| (cell < game.cells()).then_some(cell));
            on_board.collect::<Option<Bits<N>>>()
        };
        let is_winners_turn = self.to_move == self.winner;
        Some(Situation {
            stones: [stones(self.winner)?, stones(self.winner.opponent())?],
            to_move: if is_winners_turn {
                Side::Attacker
            } else {
                Side::Defender
            },
        })
    }
}

/// How much of an outline was stored, and how much had to be found again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct OutlineSize {
    pub(crate) steps: usize,
    pub(crate) leaves: usize,
}

/// Reads the outlines of one player's wins in one game.
pub(crate) trait OutlineReader: Send + Sync {
    /// The win at an unfinished `position`, if following one of the outlines can lead there. Its line has as much
    /// `detail` as was asked for. It may give up when the budget ends.
    fn look_up(
        &self,
        outlines: &[&Outline],
        position: &Position,
        detail: Detail,
        budget: &Budget<'_>,
    ) -> Option<ForcedWin>;

    /// Finds every leaf again, and checks that every reply has an answer. With `proof`, it then writes the
    /// whole win there.
    fn check(
        &self,
        outline: &Outline,
        proof: Option<&mut Steps<'_>>,
        budget: &Budget<'_>,
    ) -> Result<(OutlineSize, Option<Link>), Incomplete>;
}

/// `None` if the game has no wins by threats.
pub(crate) fn reader(game: Game, winner: Player) -> Option<Box<dyn OutlineReader>> {
    let defence = LocalDefence::against(winner, game)?;
    if game.cells() <= 256 {
        Reader::<4>::boxed(defence)
    } else {
        Reader::<MAX_WORDS>::boxed(defence)
    }
}

struct Reader<const N: usize> {
    prover: Prover<N>,
    /// The board's symmetries, the identity first.
    symmetries: Vec<Symmetry>,
    /// The latest leaves to be found, since a game stays in one until it ends.
    recent: Locked<VecDeque<(Leaf<N>, Arc<Win<N>>)>>,
}

impl<const N: usize> Reader<N> {
    fn boxed(defence: LocalDefence) -> Option<Box<dyn OutlineReader>> {
        let map = Arc::new(LineMap::new(defence.game())?);
        Some(Box::new(Self {
            prover: Prover::new(defence, map, Arc::default(), Pruning::default()),
            symmetries: Symmetry::group(defence.game()),
            recent: Locked::default(),
        }))
    }
}

impl<const N: usize> OutlineReader for Reader<N> {
    fn look_up(
        &self,
        outlines: &[&Outline],
        position: &Position,
        detail: Detail,
        budget: &Budget<'_>,
    ) -> Option<ForcedWin> {
        look_up::look_up(self, outlines, position, detail, budget)
    }

    fn check(
        &self,
        outline: &Outline,
        proof: Option<&mut Steps<'_>>,
        budget: &Budget<'_>,
    ) -> Result<(OutlineSize, Option<Link>), Incomplete> {
        expand::check(self, outline, proof, budget)
    }
}
