//! Move lists to boards on 3,3,3 without gravity, a group at a time.
//!
//! The first two turns, the last two whole ones and the last move cover any list of two or more.
//! Some moves come twice, which does no harm to a set. With those copied out, the rest is the same
//! for every list, and so runs on vectors.

use super::kernel::GROUP;
use crate::game::Cell;

/// Takes a group of `lists` into `taken`. Returns how many there were, and whether that is a whole
/// group of legal ones, none under two moves, whose boards are now in `boards`. `pairs` is
/// room to work in.
#[inline(always)]
pub(super) fn read<'a>(
    lists: &mut impl Iterator<Item = &'a [Cell]>,
    taken: &mut [&'a [Cell]; GROUP],
    pairs: &mut [[u32; GROUP]; 5],
    boards: &mut [[u16; GROUP]; 2],
) -> (usize, bool) {
    let pair = |[a, b]: [Cell; 2]| {
        u32::from_le_bytes([a.row(), a.col(), b.row(), b.col()].map(|number| number as u8))
    };
    for at in 0..GROUP {
        let Some(list) = lists.next() else {
            return (at, false);
        };
        taken[at] = list;
        let (turns, length) = (list.as_chunks().0, list.len());
        // The last move goes with the length above it.
        let mut keep = |[a, b]: [[Cell; 2]; 2], [c, d]: [[Cell; 2]; 2], last: Cell| {
            [pairs[0][at], pairs[1][at], pairs[2][at], pairs[3][at]] =
                [pair(a), pair(b), pair(c), pair(d)];
            pairs[4][at] = (last.row() | last.col() << 8 | length << 16) as u32;
        };
        if (4..=9).contains(&length)
            && let (Some(&early), Some(&late)) = (turns.first_chunk(), turns.last_chunk())
        {
            keep(early, late, list[length - 1]);
        } else {
            std::hint::cold_path();
            match turns {
                &[only] => keep([only; 2], [only; 2], list[length - 1]),
                // A move off the board sends the group the slow way.
                _ => pairs[4][at] = !0,
            }
        }
    }

    // Until they are packed a row takes four bits, and B's stones lie 16 above A's.
    let (mut coordinates, mut flaws) = (0, 0);
    for at in 0..GROUP {
        let stones = |pair: u32| {
            let cells = pair << 2 | pair >> 8;
            [1 << (cells & 15), 1 << (cells >> 16 & 15)]
        };
        let (mut a, mut b): (u32, u32) = (0, 0);

        for pair in [pairs[0][at], pairs[1][at], pairs[2][at], pairs[3][at]] {
            let [first, second] = stones(pair);
            (a, b, coordinates) = (a | first, b | second, coordinates | pair);
        }
        let ([last, _], a_ends) = (
            stones(pairs[4][at]),
            (pairs[4][at] >> 16 & 1).wrapping_neg(),
        );
        let after = a | last & a_ends | b << 16;
        // If the last move was also played earlier, the count of stones will show it.
        let both = after & !(last | last << 16);
        let runs = |step: u32| both & both >> step & both >> (2 * step);
        let lines = runs(1) | runs(4) & 0x0007_0007 | runs(5) & 0x0001_0001 | runs(3) & 0x0004_0004;
        (flaws, coordinates) = (flaws | lines, coordinates | pairs[4][at] & 0xFFFF);
        let packed = after & 0x0007_0007 | after >> 1 & 0x0038_0038 | after >> 2 & 0x01C0_01C0;
        (boards[0][at], boards[1][at]) = (packed as u16, (packed >> 16) as u16);
    }
    let mut missing = 0;
    for at in 0..GROUP {
        missing |=
            (boards[0][at] | boards[1][at]).count_ones() as u16 ^ (pairs[4][at] >> 16) as u16;
    }
    let is_legal = missing == 0 && flaws | coordinates & !0x0303_0303 == 0;

    (GROUP, is_legal)
}
