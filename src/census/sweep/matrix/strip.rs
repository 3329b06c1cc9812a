//! What a rule needs to know about the boards of one strip.

use std::ops::Range;

use super::half::Slots;
use crate::census::lanes::{LANES, Lanes, Ones};
use crate::census::sweep::lines::{Stones, StubbedLines};
use crate::game::Player;

/// The tables for [`LANES`] orbits of the large half.
pub(super) struct LaneTables {
    used: Lanes,
    /// The lanes whose orbits have each size, with its logarithm.
    by_orbit_size: Vec<(u32, Lanes)>,
    /// By player and stub.
    completions: [Vec<Lanes>; 2],
}

impl LaneTables {
    /// For each strip of a class.
    pub(super) fn all(class: &Slots, lines: &StubbedLines) -> Vec<Self> {
        let strips = class
            .orbit_sizes
            .chunks(LANES)
            .zip(class.boards.chunks(LANES));
        let tables = strips.map(|(sizes, boards)| {
            let (mut by_orbit_size, mut done) = (Vec::new(), 0);
            for run in sizes.chunk_by(u8::eq) {
                let lanes = Lanes::first(done + run.len()) & !Lanes::first(done);
                by_orbit_size.push((run[0].ilog2(), lanes));
                done += run.len();
            }
            let stones = |player| boards[..done].iter().map(move |board| board.stones(player));
            Self {
                used: Lanes::first(done),
                by_orbit_size,
                completions: Player::BOTH.map(|p| lines.completions(&Stones::new(stones(p)))),
            }
        });
        tables.collect()
    }
}

pub(in crate::census) struct Strip<'a> {
    pub(in crate::census) ply: usize,
    /// Its place in a plane of this ply.
    pub(in crate::census) range: Range<usize>,
    pub(super) rows: &'a Slots,
    pub(super) lanes: &'a LaneTables,
    pub(super) lines: &'a StubbedLines,
}

impl Strip<'_> {
    /// The lanes that stand for a board. The others hold junk.
    #[inline(always)]
    pub(in crate::census) fn used(&self) -> Lanes {
        self.lanes.used
    }

    #[inline(always)]
    pub(in crate::census) fn has_line(&self, row: usize, player: Player) -> Lanes {
        let completions = &self.lanes.completions[player.index()];
        let stubs = self.lines.filled_by(self.rows.boards[row].stones(player));
        stubs.any(
            #[inline(always)]
            |stub| completions[stub],
        )
    }

    /// Adds to each of `sums` the boards that some lanes of `row` stand for.
    #[inline(always)]
    pub(in crate::census) fn count(&self, row: usize, lanes: [Lanes; 2], sums: &mut [Ones; 2]) {
        if self.rows.is_first[row] {
            for &(doublings, sized) in &self.lanes.by_orbit_size {
                sums[0].add(lanes[0] & sized, doublings);
                sums[1].add(lanes[1] & sized, doublings);
            }
        }
    }
}
