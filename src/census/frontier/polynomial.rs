//! Polynomials in two variables, with coefficients of any fixed width.

use std::ops::Range;

use num_bigint::BigUint;

/// The powers of a term: how many cells each colour fills.
pub(in crate::census) type Powers = [u8; 2];

/// Terms one after another. A coefficient is `width` words, least first, and wraps round.
#[derive(Default)]
pub(in crate::census) struct Terms {
    powers: Vec<Powers>,
    words: Vec<u64>,
}

impl Terms {
    /// The polynomial 1.
    pub(super) fn one(width: usize) -> Self {
        Self {
            powers: vec![[0, 0]],
            words: (0..width).map(|word| u64::from(word == 0)).collect(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.powers.len()
    }

    /// Gives back spare room, and returns the bytes still held.
    pub(super) fn shrink(&mut self) -> usize {
        self.powers.shrink_to_fit();
        self.words.shrink_to_fit();
        size_of_val(&self.powers[..]) + size_of_val(&self.words[..])
    }

    pub(in crate::census) fn iter(&self) -> impl Iterator<Item = (Powers, BigUint)> {
        let coefficients = self
            .words
            .chunks(self.words.len().checked_div(self.len()).unwrap_or(1));
        let big = |words: &[u64]| {
            let append = |number: BigUint, &word| (number << 64_u8) + word;
            words.iter().rev().fold(BigUint::ZERO, append)
        };
        self.powers.iter().copied().zip(coefficients.map(big))
    }
}

/// How a polynomial changes on its way into a sum.
#[derive(Clone, Copy)]
pub(in crate::census) struct Change {
    /// Added to the powers.
    pub(in crate::census) raise: [u16; 2],
    pub(in crate::census) negate: bool,
    /// Whether the two variables then change places.
    pub(in crate::census) swap: bool,
}

/// Adds polynomials up, dropping the terms whose powers are out of bounds.
pub(super) struct Sum {
    width: usize,
    /// One more than the highest power kept.
    side: usize,
    /// The least sum of the two powers.
    least: usize,
    words: Vec<u64>,
    is_touched: Vec<bool>,
    touched: Vec<Powers>,
}

impl Sum {
    pub(super) fn new(least: usize, highest_power: usize, width: usize) -> Self {
        let side = highest_power + 1;
        Self {
            width,
            side,
            least,
            words: vec![0; side * side * width],
            is_touched: vec![false; side * side],
            touched: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn add(&mut self, terms: &Terms, range: Range<usize>, change: Change) {
        let width = self.width;
        let words = terms.words[range.start * width..range.end * width].chunks_exact(width);
        // Subtracting is adding the complement, plus one.
        let flip = if change.negate { !0 } else { 0 };
        for (powers, words) in terms.powers[range].iter().zip(words) {
            let [i, j] = [0, 1].map(|at| usize::from(powers[at]) + usize::from(change.raise[at]));
            let (i, j) = if change.swap { (j, i) } else { (i, j) };
            if i.max(j) >= self.side || i + j < self.least {
                continue;
            }
            let at = i * self.side + j;
            if !std::mem::replace(&mut self.is_touched[at], true) {
                self.touched.push([i as u8, j as u8]);
            }
            let mut carry = u128::from(change.negate);
            for (sum, word) in self.words[at * width..].iter_mut().zip(words) {
                carry += u128::from(*sum) + u128::from(word ^ flip);
                *sum = carry as u64;
                carry >>= 64;
            }
        }
    }

    /// Moves the sum's terms, but for those that cancelled, to the end of `terms`.
    #[inline]
    pub(super) fn drain_into(&mut self, terms: &mut Terms) {
        for powers in self.touched.drain(..) {
            let at = usize::from(powers[0]) * self.side + usize::from(powers[1]);
            self.is_touched[at] = false;
            let words = &mut self.words[at * self.width..][..self.width];
            if words.iter().any(|&word| word != 0) {
                terms.powers.push(powers);
                terms.words.extend(words.iter_mut().map(std::mem::take));
            }
        }
    }
}
