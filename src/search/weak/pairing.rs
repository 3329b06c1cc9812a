//! Pairing strategies: disjoint pairs of empty cells, such that every line holds a pair.
//!
//! Breaker answers a stone on one cell of a pair with the other, so Maker never gets a whole line.

use super::lines::Lines;
use crate::bits::Bits;

/// The cells of a pairing. It may miss one, which costs only a deeper search.
#[inline(never)]
pub(super) fn find<const N: usize>(lines: &Lines<N>) -> Option<Bits<N>> {
    if lines.len() > 64 * N || 2 * fewest_pairs(lines) > lines.empty().len() {
        return None;
    }
    let mut finder = Finder {
        gaps: [[Bits::EMPTY; 64]; N],
        through: [[Bits::EMPTY; 64]; N],
        steps_left: 10 + lines.len(),
    };
    for (index, gap) in lines.gaps().enumerate() {
        finder.gaps.as_flattened_mut()[index] = gap;
        gap.into_iter()
            .for_each(|cell| finder.through.as_flattened_mut()[cell] |= Bits::single(index));
    }
    finder.extend(Bits::below(lines.len()), lines.empty())
}

/// One pair serves several lines only if they overlap, and those are neighbours in the list.
#[inline]
fn fewest_pairs<const N: usize>(lines: &Lines<N>) -> usize {
    let (mut pairs, mut shared) = (0, Bits::EMPTY);
    for gap in lines.gaps() {
        shared &= gap;
        if shared.len() < 2 {
            (pairs, shared) = (pairs + 1, gap);
        }
    }
    pairs
}

struct Finder<const N: usize> {
    gaps: [[Bits<N>; 64]; N],
    /// For each cell, the numbers of the lines through it.
    through: [[Bits<N>; 64]; N],
    steps_left: usize,
}

impl<const N: usize> Finder<N> {
    fn extend(&mut self, unpaired: Bits<N>, free: Bits<N>) -> Option<Bits<N>> {
        if unpaired.is_empty() {
            return Some(Bits::EMPTY);
        }
        const NEED: [i32; 6] = [0, 0, 100, 30, 12, 6];
        self.steps_left = self.steps_left.checked_sub(1)?;
        let (gaps, through) = (self.gaps.as_flattened(), self.through.as_flattened());
        let room = |line: usize| (gaps[line] & free).len();
        let tightest = unpaired.into_iter().min_by_key(|&line| room(line))?;
        let need = |lines: Bits<N>| {
            (lines & unpaired)
                .into_iter()
                .map(|line| NEED[room(line).min(5)])
                .sum::<i32>()
        };
        let cells = gaps[tightest] & free;
        let mut choices = Vec::new();
        for a in cells {
            for b in cells & Bits::below(a) {
                let both = through[a] & through[b];
                choices.push((need(through[a] ^ through[b]) - 2 * need(both), a, b, both));
            }
        }
        choices.sort_unstable_by_key(|choice| choice.0);
        choices.into_iter().take(2).find_map(|(_, a, b, both)| {
            Some(
                self.extend(unpaired & !both, free.without(a).without(b))?
                    .with(a)
                    .with(b),
            )
        })
    }
}
