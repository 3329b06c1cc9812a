//! Follows a [`Win`] through the moves that are really played.
//!
//! The real position drifts from the win's own: the defender may be given stones that they never
//! played, or play outside a zone, or play the image of a move that has an answer. The win still works
//! after the first two, as its zone promises. After the third the cursor keeps the symmetry, and maps
//! every later move through it.

use std::cmp::Reverse;
use std::sync::Arc;

use super::win::{Answer, Win, WinKind};
use crate::evaluate::Side::{Attacker, Defender};
use crate::evaluate::{Stones, with_stone};
use crate::game::{Geometry, Symmetry};
use crate::runtime::ColdSort;

/// A place in a win.
#[derive(Clone)]
pub(super) struct WinCursor<const N: usize> {
    win: Arc<Win<N>>,
    /// If the win is a VCF, how many of its fours have been played.
    fours_played: usize,
    /// The position that `win` is for.
    stones: Stones<N>,
    /// These take the real board to the win's, in order.
    symmetries: Vec<Symmetry>,
}

impl<const N: usize> WinCursor<N> {
    pub(super) fn new(win: Arc<Win<N>>, stones: Stones<N>) -> Self {
        Self {
            win,
            fours_played: 0,
            stones,
            symmetries: Vec::new(),
        }
    }

    /// The rest of the win, if it is for exactly these `stones`.
    pub(super) fn win_for(&self, stones: Stones<N>) -> Option<&Arc<Win<N>>> {
        let is_exact =
            self.fours_played == 0 && self.symmetries.is_empty() && self.stones == stones;
        is_exact.then_some(&self.win)
    }

    /// The most stones that the attacker still needs.
    pub(super) fn moves_left(&self) -> usize {
        usize::from(self.win.moves) - self.fours_played
    }

    /// The move of an attacker who cannot make a line at once, and the place after it.
    pub(super) fn attack(&self) -> Option<(usize, Self)> {
        let mut next = self.clone();
        let cell = match &self.win.kind {
            WinKind::Vcf { fours, .. } => {
                next.fours_played += 1;
                *fours.get(self.fours_played)?
            }
            WinKind::Move(cell, then) => {
                next.win = then.clone();
                next.stones = with_stone(self.stones, Attacker, usize::from(*cell));
                *cell
            }
            WinKind::Reused(original) => {
                next.win = original.win.clone();
                next.stones = original.stones;
                return next.attack();
            }
            WinKind::Replies(_) => return None,
        };
        Some((self.real_cell(cell), next))
    }

    /// The place after the defender's move to `cell`.
    pub(super) fn defend(&self, mut cell: usize, geometry: &Geometry<N>) -> Self {
        for symmetry in &self.symmetries {
            cell = symmetry.map_cell(cell);
        }
        let answers = self.win.answers();
        let mut next = self.clone();
        // A move with no answer has ignored a four, and the attacker will make a line without the
        // cursor. Or it has taken a cell that the win had already given the defender, which changes
        // nothing, so any answer will do. A VCF lists no answers, and goes on with its next four.
        let mut answer = answers.first();
        for symmetry in Symmetry::group(geometry.game) {
            let image = symmetry.map_cell(cell);
            if self.stones.iter().all(|&own| symmetry.map(own) == own)
                && let Some(found) = answers.iter().find(|answer| answer.covers(image))
            {
                answer = Some(found);
                next.symmetries.push(symmetry);
                break;
            }
        }
        if let Some(answer) = answer {
            next.stones[Defender] |= answer.cells();
            next.win = answer.win.clone();
        }
        next
    }

    /// The defender's moves that have an answer of their own, the most stubborn first. A four that
    /// only delays the end comes after every real defence.
    pub(super) fn defences(&self, geometry: &Geometry<N>) -> Vec<usize> {
        let is_four = |answer: &Answer<N>| {
            let own = self.stones[Defender].with(answer.stones[0].into());
            !(geometry.completions(own) & !self.stones[Attacker]).is_empty()
        };
        let answers = self.win.answers().iter();
        let mut answers: Vec<_> = answers.filter(|answer| !answer.is_to_pass()).collect();
        answers.cold_sort_by_key(|answer| (is_four(answer), Reverse(answer.win.moves)));
        let cells = answers.into_iter().flat_map(|answer| &answer.stones);
        cells.map(|&cell| self.real_cell(cell)).collect()
    }

    /// Where a cell of the win's board lies on the real one.
    fn real_cell(&self, cell: u16) -> usize {
        let mut cell = usize::from(cell);
        for symmetry in self.symmetries.iter().rev() {
            cell = symmetry.inverse().map_cell(cell);
        }
        cell
    }
}
