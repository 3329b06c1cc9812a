//! Sets of stacks in the last column, and the lines that end there.

use std::array;
use std::ops::{BitAnd, BitOr, Range};

use super::{MOST_ROWS, Stack};
use crate::census::lanes::Lanes;
use crate::game::Player;

/// For each player, some lines across the board. Each is a bit, at the height of its cell in the last
/// column, in one of three 16-bit fields: level, rising and falling.
#[derive(Clone, Copy, Default)]
pub(super) struct Lines(pub(super) [u64; 2]);

impl Lines {
    /// The lines through each player's `cells` of column `col`, which are bits by height.
    pub(super) fn through(cells: [u16; 2], col: usize) -> Self {
        let fields = |cells: u16| [cells, cells << (3 - col), cells >> (3 - col)].map(u64::from);
        Self(
            cells
                .map(fields)
                .map(|[level, rising, falling]| level | rising << 16 | falling << 32),
        )
    }

    /// For each player, the heights at which the lines end.
    #[inline(always)]
    pub(super) fn ends(self) -> [u16; 2] {
        let ends = |lines: u64| (lines | lines >> 16 | lines >> 32) as u16;
        [ends(self.0[0]), ends(self.0[1])]
    }
}

impl BitAnd for Lines {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }
}

/// A stack of height h is bit 2ʰ + n, where n has a bit for each of B's stones, the lowest first. So
/// a drop moves all the stacks of one height together, to one half of the next height's.
#[derive(Clone, Copy)]
pub(super) struct Stacks<const W: usize>(Lanes<W>);

/// The words of the stacks of one height, and their bits in each.
#[inline(always)]
fn place(height: usize) -> (Range<usize>, u64) {
    match height.checked_sub(6) {
        Some(power) => (1 << power..2 << power, !0),
        None => (0..1, ((1 << (1 << height)) - 1) << (1 << height)),
    }
}

/// A loop over the heights that is sure to be unrolled, so that its shifts and words are constants.
macro_rules! for_heights {
    ($height:ident, $body:block) => {
        for_heights!($height, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12)
    };
    ($height:ident, $body:block, $($each:literal)+) => {$({
        let $height: usize = $each;
        $body
    })+};
}

impl<const W: usize> Stacks<W> {
    pub(super) const NONE: Self = Self(Lanes::NONE);
    pub(super) const ROWS: usize = W.ilog2() as usize + 5;

    #[inline(always)]
    pub(super) fn only(bit: usize) -> Self {
        let mut stacks = Self::NONE;
        stacks.0.0[bit / 64] = 1 << (bit % 64);
        stacks
    }

    pub(super) fn such_that(stacks: &[Stack], test: impl Fn(&Stack) -> bool) -> Self {
        let mut chosen = Self::NONE;
        for stack in stacks.iter().filter(|stack| test(stack)) {
            chosen.0.0[stack.bit / 64] |= 1 << (stack.bit % 64);
        }
        chosen
    }

    /// How many stacks have each height.
    #[inline(always)]
    pub(super) fn by_height(&self) -> [u64; MOST_ROWS + 1] {
        let mut counts = [0; _];
        for_heights!(height, {
            if height <= Self::ROWS {
                let (words, bits) = place(height);
                for word in words {
                    counts[height] += u64::from((self.0.0[word] & bits).count_ones());
                }
            }
        });
        counts
    }
}

impl<const W: usize> BitAnd for Stacks<W> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<const W: usize> BitOr for Stacks<W> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

pub(super) struct Last<const W: usize> {
    rows: usize,
    /// Those of even and of odd height.
    parity: [Stacks<W>; 2],
    /// By player, by the lower or upper six heights, and by a set of those: the stacks that have no
    /// upright line, and no stone of the player's there.
    without: Vec<Stacks<W>>,
}

impl<const W: usize> Last<W> {
    pub(super) fn new(rows: usize, stacks: &[Stack]) -> Self {
        let without = |at: usize| {
            let (player, heights) = (at >> 7, (at as u16 & 63) << (6 * (at >> 6 & 1)));
            Stacks::such_that(stacks, |stack| {
                !stack.has_line && stack.on[0].0[player] as u16 & heights == 0
            })
        };
        Self {
            rows,
            parity: array::from_fn(|parity| {
                Stacks::such_that(stacks, |stack| stack.height % 2 == parity)
            }),
            without: (0..256).map(without).collect(),
        }
    }

    /// The stacks with which `player` has just moved, when the other columns have `ply` stones.
    #[inline(always)]
    pub(super) fn after(&self, player: Player, ply: usize) -> &Stacks<W> {
        &self.parity[(ply + player.index() + 1) % 2]
    }

    #[inline(always)]
    fn avoiding(&self, lines: Lines) -> [&Stacks<W>; 4] {
        let ends = lines.ends();
        let (a, b) = (usize::from(ends[0]), usize::from(ends[1]));
        let without = &self.without[..256];
        [
            &without[a % 64],
            &without[64 + a / 64 % 64],
            &without[128 + b % 64],
            &without[192 + b / 64 % 64],
        ]
    }

    /// The stacks that finish none of `lines`, and have no line of their own.
    #[inline(always)]
    pub(super) fn off(&self, lines: Lines) -> Stacks<W> {
        let [first, second, third, fourth] = self.avoiding(lines);
        *first & *second & *third & *fourth
    }

    /// How many of this height are [`Self::off`] the `lines`, and in both `sets`.
    #[inline(always)]
    pub(super) fn count_off(&self, lines: Lines, height: usize, sets: [&Stacks<W>; 2]) -> u64 {
        let avoiding = self.avoiding(lines);
        let (words, bits) = place(height);
        let mut ones = 0;
        for word in words.start..words.end.min(W) {
            let mut kept = bits & sets[0].0.0[word] & sets[1].0.0[word];
            for set in avoiding {
                kept &= set.0.0[word];
            }
            ones += u64::from(kept.count_ones());
        }
        ones
    }

    /// Adds to `reached` all that drops in the last column lead to, from stacks that are `free`.
    #[inline(always)]
    pub(super) fn drop_onto(&self, reached: &mut Stacks<W>, free: &Stacks<W>, ply: usize) {
        // Each parity gets its own code, with every shift and word fixed.
        match ply % 2 {
            0 => self.drop_from::<0>(&mut reached.0.0, &free.0.0),
            _ => self.drop_from::<1>(&mut reached.0.0, &free.0.0),
        }
    }

    #[inline(always)]
    fn drop_from<const PLY: usize>(&self, reached: &mut [u64; W], free: &[u64; W]) {
        for_heights!(height, {
            if height < Stacks::<W>::ROWS && height < self.rows {
                let ((words, bits), shift) = (place(height), (1 + (PLY + height) % 2) << height);
                for word in words {
                    let open = reached[word] & free[word] & bits;
                    match height {
                        // The upper half of the first word goes to one half of the second.
                        5 => reached[1] |= open >> ((64 - shift) % 64),
                        _ => reached[word + shift / 64] |= open << (shift % 64),
                    }
                }
            }
        });
    }
}
