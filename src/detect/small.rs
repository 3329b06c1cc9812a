//! Move lists to boards on 3,3,3 without gravity, a group at a time.
//!
//! Five pairs of moves cover any list of three or more, some of them twice, which does no harm to a
//! set. With those copied out, the rest is the same for every list, and so runs on vectors.

use super::kernel::{GROUP, Planes};
use crate::game::Cell;

/// Here a row takes four bits, and B's stones lie 16 above A's.
const BOARD: u32 = 0x777;

/// Takes a group of `lists` into `taken`. Returns how many there were, and whether that is a whole
/// group of legal ones, none under three moves, whose boards are now added to `planes`.
#[inline(always)]
pub(super) fn push_group<'a>(
    lists: &mut impl Iterator<Item = &'a [Cell]>,
    taken: &mut [&'a [Cell]; GROUP],
    planes: &mut Planes,
) -> (usize, bool) {
    let word = |&[a, b]: &[Cell; 2]| {
        u32::from_le_bytes([a.row() as u8, a.col() as u8, b.row() as u8, b.col() as u8])
    };
    let (mut pairs, mut lengths, mut is_usual) = ([[0; GROUP]; 5], [0; GROUP], true);
    for at in 0..GROUP {
        let Some(list) = lists.next() else {
            return (at, false);
        };
        (taken[at], lengths[at]) = (list, list.len() as u32);
        if !(3..=9).contains(&list.len()) {
            is_usual = false;
            continue;
        }
        let turns = list[..list.len() - 1].as_chunks().0;
        let last = turns.len() - 1;
        [pairs[0][at], pairs[1][at], pairs[2][at], pairs[3][at]] = [
            word(&turns[0]),
            word(&turns[last / 2]),
            word(&turns[last.saturating_sub(1)]),
            word(&turns[last]),
        ];
        pairs[4][at] = list.last_chunk().map_or(0, word);
    }

    let (mut boards, mut coordinates, mut flaws) = ([[0; GROUP]; 2], 0, 0);
    for at in 0..GROUP {
        let stones = |pair: u32| {
            let cells = pair << 2 | pair >> 8;
            [1 << (cells & 15), 1 << (cells >> 16 & 15)]
        };
        let (mut a, mut b): (u32, u32) = (0, 0);
        for pairs in &pairs[..4] {
            let [first, second] = stones(pairs[at]);
            (a, b, coordinates) = (a | first, b | second, coordinates | pairs[at]);
        }
        let ([previous, last], b_ends) = (stones(pairs[4][at]), (lengths[at] & 1).wrapping_sub(1));
        a |= previous & b_ends;
        let both = a | b << 16;
        let runs = |step: u32| both & both >> step & both >> (2 * step);
        let lines = runs(1) | runs(4) & 0x0007_0007 | runs(5) & 0x0001_0001 | runs(3) & 0x0004_0004;
        (a, b) = (a | last & !b_ends, b | last & b_ends);
        coordinates |= pairs[4][at];
        flaws |= lines | ((a | b) & BOARD).count_ones() ^ lengths[at];
        let both = a | b << 16;
        let packed = both & 0x0007_0007 | both >> 1 & 0x0038_0038 | both >> 2 & 0x01C0_01C0;
        (boards[0][at], boards[1][at]) = (packed as u16, (packed >> 16) as u16);
    }
    let is_legal = is_usual && flaws | coordinates & !0x0303_0303 == 0;
    if is_legal {
        planes.push_group(&boards);
    }
    (GROUP, is_legal)
}
