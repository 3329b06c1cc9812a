//! The steps that show how to stop the opponent's lines: `pairs`, `potential` and `choice`.
//!
//! A *lemma* is about no position. It has an *area* of cells and a set of lines, and promises that if
//! the area is empty, the prover can get a stone into each of those lines by answering the opponent's
//! moves, whoever moves first. Neither a further stone of the prover's nor a move outside the area
//! spoils that. So the prover does not lose any position where the area is empty and the lemma stops
//! every line that is still open to the opponent.

use std::array;
use std::ops::{BitAnd, BitOr};

use super::cell_set::CellSet;
use super::rulebook::{DIRECTIONS, Rulebook};
use super::symmetry::SymmetryNumber;
use super::{Checked, require};

/// A set of more cells than this is weighed as if it had this many. Too heavy a weight does no harm.
const LARGEST_WEIGHED: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Lemma<const W: usize> {
    area: CellSet<W>,
    stopped: LineSet<W>,
}

impl<const W: usize> Lemma<W> {
    /// It needs no cell, and stops no line.
    pub(super) const NOTHING: Self = Self {
        area: CellSet::EMPTY,
        stopped: LineSet::EMPTY,
    };

    /// Checks that it keeps the opponent from filling any line, given these stones.
    pub(super) fn saves(
        &self,
        rules: &Rulebook<W>,
        prover: CellSet<W>,
        opponent: CellSet<W>,
    ) -> Checked<()> {
        require(
            self.area.is_disjoint(prover | opponent),
            "a cell that the linked step needs is taken",
        )?;
        let mut lines = rules.lines.iter().enumerate();
        require(
            lines.all(|(index, line)| {
                self.stopped.contains(index) || !line.cells.is_disjoint(prover)
            }),
            "the linked step leaves a line open",
        )
    }
}

/// One word of `choice`: a move of the prover's, and the lemma to follow after it.
pub(super) struct ChoiceOption<const W: usize> {
    pub(super) cell: usize,
    pub(super) then: Lemma<W>,
}

/// The ways to make a lemma. Each keeps the promise, if the lemmas that it builds on do.
pub(super) struct LemmaRules<'a, const W: usize> {
    rules: &'a Rulebook<W>,
    /// For each cell, the lines through it.
    through: Vec<LineSet<W>>,
    /// For each symmetry, the index of each line's image.
    line_images: Vec<Vec<usize>>,
}

impl<'a, const W: usize> LemmaRules<'a, W> {
    pub(super) fn new(rules: &'a Rulebook<W>) -> Self {
        let through = rules.through.iter();
        let symmetries = rules.symmetries.all();
        Self {
            rules,
            through: through
                .map(|lines| lines.iter().copied().collect())
                .collect(),
            line_images: symmetries
                .map(|symmetry| line_images(rules, symmetry))
                .collect(),
        }
    }

    /// Under gravity an answer may not be playable, and under misère it may lose.
    pub(super) fn require_usable(&self) -> Checked<()> {
        let game = self.rules.game;
        require(
            !game.gravity() && !game.misere() && !game.renju(),
            "this step is unsound under gravity, misère or renju",
        )
    }

    /// The prover answers either cell of `pair` with the other, and a move in the area of `lemma` as
    /// before. No move needs two answers, because the two do not overlap.
    pub(super) fn with_pair(&self, lemma: Lemma<W>, pair: CellSet<W>) -> Checked<Lemma<W>> {
        require(
            lemma.area.is_disjoint(pair),
            "a pair overlaps another, or the step that it builds on",
        )?;
        Ok(Lemma {
            area: lemma.area | pair,
            stopped: lemma.stopped | self.lines_holding(pair),
        })
    }

    /// Erdős and Selfridge (1973): if the sum of 2^−size over some sets is below ½, the second player
    /// can get a stone into each of them.
    pub(super) fn potential(&self, sets: &[CellSet<W>]) -> Checked<Lemma<W>> {
        let weight = |size: usize| 1_u64 << (LARGEST_WEIGHED - size.min(LARGEST_WEIGHED));
        let total: u64 = sets.iter().map(|set| weight(set.len())).sum();
        let half = weight(1);
        require(total < half, "the potential is not below one half")?;
        let mut lemma = Lemma::NOTHING;
        for &set in sets {
            lemma.area |= set;
            lemma.stopped = lemma.stopped | self.lines_holding(set);
        }
        Ok(lemma)
    }

    /// If no cell is needed by every option, then any move of the opponent's leaves one option whole,
    /// and the prover takes that. The opponent decides which, so only the lines that all stop count.
    pub(super) fn choice(&self, options: &[ChoiceOption<W>]) -> Checked<Lemma<W>> {
        let mut area = CellSet::EMPTY;
        let mut needed_by_all = self.rules.all_cells;
        let mut stopped = LineSet::FULL;
        for &ChoiceOption { cell, then } in options {
            require(
                !then.area.contains(cell),
                "an option takes a cell that the step after it needs",
            )?;
            let needed = then.area.with(cell);
            area |= needed;
            needed_by_all = needed_by_all & needed;
            stopped = stopped & (then.stopped | self.through[cell]);
        }
        match needed_by_all.first() {
            Some(cell) => Err(format!(
                "a move to {} spoils every option",
                self.rules.name(cell)
            )),
            None => Ok(Lemma { area, stopped }),
        }
    }

    /// `lemma` is about the board after `symmetry`. This is what it says about the board before.
    pub(super) fn mapped_back(&self, lemma: &Lemma<W>, symmetry: SymmetryNumber) -> Lemma<W> {
        if symmetry == SymmetryNumber::IDENTITY {
            return *lemma;
        }
        let images = &self.line_images[symmetry.index()];
        let stopped = (0..images.len()).filter(|&index| lemma.stopped.contains(images[index]));
        Lemma {
            area: self.rules.symmetries.undo(symmetry, lemma.area),
            stopped: stopped.collect(),
        }
    }

    /// The lines that have all of `cells`, of which there is at least one.
    fn lines_holding(&self, cells: CellSet<W>) -> LineSet<W> {
        let through_each = cells.iter().map(|cell| self.through[cell]);
        through_each.fold(LineSet::FULL, BitAnd::bitand)
    }
}

fn line_images<const W: usize>(rules: &Rulebook<W>, symmetry: SymmetryNumber) -> Vec<usize> {
    let index_of = |cells: CellSet<W>| {
        let mut candidates = rules.through[cells.first()?].iter().copied();
        candidates.find(|&index| rules.lines[index].cells == cells)
    };
    let images = rules.lines.iter().map(|line| {
        index_of(rules.symmetries.apply(symmetry, line.cells))
            .expect("a symmetry maps lines to lines")
    });
    images.collect()
}

/// A bit for each index in [`Rulebook::lines`]. A cell begins at most one line in each direction, so
/// the size is fixed, and the millions of sets that a proof works through need no allocation.
#[derive(Clone, Copy)]
struct LineSet<const W: usize>([[u64; DIRECTIONS.len()]; W]);

impl<const W: usize> LineSet<W> {
    const EMPTY: Self = Self([[0; _]; W]);
    const FULL: Self = Self([[!0; _]; W]);

    fn contains(&self, index: usize) -> bool {
        self.0.as_flattened()[index / 64] & (1 << (index % 64)) != 0
    }

    fn word_by_word(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(array::from_fn(|group| {
            array::from_fn(|word| combine(self.0[group][word], other.0[group][word]))
        }))
    }
}

impl<const W: usize> FromIterator<usize> for LineSet<W> {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        let mut set = Self::EMPTY;
        for index in indices {
            set.0.as_flattened_mut()[index / 64] |= 1 << (index % 64);
        }
        set
    }
}

impl<const W: usize> BitOr for LineSet<W> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.word_by_word(other, u64::bitor)
    }
}

impl<const W: usize> BitAnd for LineSet<W> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.word_by_word(other, u64::bitand)
    }
}
