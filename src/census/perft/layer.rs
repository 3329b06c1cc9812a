//! The number of sequences that reach each unfinished position of one ply.
//!
//! A position is a [shape](super::shapes) and a *colouring*, which says whose each cell of the shape
//! is. Every shape of a ply has the same colourings, so the counts are one dense array, and nothing
//! is hashed.
//!
//! ```text
//! X . O
//! . X .     From the empty board: shape {0, 2, 4}, and colouring 101
//! . . .
//! ```

use arrayvec::ArrayVec;

use super::PlyCount;
use super::shapes::{self, LineMask, PlyShapes};
use crate::census::CountError;
use crate::census::binomials::choose;
use crate::census::memory::Meter;
use crate::census::parallel;
use crate::game::{Player, Position};
use crate::runtime::{Budget, Locked, Zeroed, zeroed};

/// Up to here a position's sequences fit in 64 bits: 13! × 12! does.
pub(super) const MAX_DEPTH: usize = 25;
/// About the positions in one piece of work.
const PIECE: usize = 1 << 16;

/// A bit for each cell of a shape, in the cells' order. It is set for the root's mover.
pub(super) type Colouring = u32;

pub(super) struct SequenceCounts {
    /// The player to move at the root.
    first: Player,
    ply: usize,
    shapes: Box<dyn PlyShapes>,
    /// In rising order.
    colourings: Vec<Colouring>,
    /// By shape and then by colouring, with 0 for a finished game. It is empty at the root.
    sequences: Option<Zeroed<u64>>,
    /// Whether any of the positions is unfinished.
    has_unfinished: bool,
}

/// Running totals of one ply.
#[derive(Clone, Copy, Default)]
struct Totals {
    positions: u128,
    sequences: u128,
    has_unfinished: bool,
}

impl Totals {
    fn add(&mut self, other: Self) {
        self.positions += other.positions;
        self.sequences += other.sequences;
        self.has_unfinished |= other.has_unfinished;
    }
}

impl From<Totals> for PlyCount {
    fn from(totals: Totals) -> Self {
        Self {
            positions: totals.positions.into(),
            sequences: totals.sequences.into(),
        }
    }
}

impl SequenceCounts {
    pub(super) fn new(root: &Position) -> Self {
        Self {
            first: root.mover(),
            ply: 0,
            shapes: shapes::of_root(root),
            colourings: vec![0],
            sequences: None,
            has_unfinished: root.outcome().is_none(),
        }
    }

    /// Whether every game has ended.
    pub(super) fn is_exhausted(&self) -> bool {
        !self.has_unfinished
    }

    fn sequences(&self) -> &[u64] {
        self.sequences.as_deref().unwrap_or(&[1])
    }

    /// Counts the next ply, and becomes its layer.
    pub(super) fn advance(&mut self, budget: &Budget<'_>) -> Result<PlyCount, CountError> {
        self.next_ply(true, budget)
    }

    /// Counts the next ply without keeping it. The layer is of no more use.
    pub(super) fn count_next(&mut self, budget: &Budget<'_>) -> Result<PlyCount, CountError> {
        self.next_ply(false, budget)
    }

    /// Counts only the next ply's sequences.
    pub(super) fn count_next_sequences(&self, budget: &Budget<'_>) -> Result<PlyCount, CountError> {
        let width = self.colourings.len();
        let shapes_in_piece = (PIECE / width).max(1);
        let shapes = &*self.shapes;
        let totals = Locked::new(Totals::default());
        let pieces = self.sequences().chunks(shapes_in_piece * width);
        parallel::for_each(pieces.enumerate(), |(piece, rows)| {
            budget.check()?;
            let mut sequences = 0;
            for (shape, row) in (piece * shapes_in_piece..).zip(rows.chunks(width)) {
                let reaching: u128 = row.iter().map(|&count| u128::from(count)).sum();
                sequences += reaching * shapes.moves(shape) as u128;
            }
            totals.lock().sequences += sequences;
            Ok::<(), CountError>(())
        })?;
        Ok(totals.into_inner().into())
    }

    fn next_ply(&mut self, is_kept: bool, budget: &Budget<'_>) -> Result<PlyCount, CountError> {
        let ply = self.ply + 1;
        if ply > MAX_DEPTH {
            return Err(CountError::Overflow);
        }
        let len = self.shapes.next_len();
        let colouring_count = choose(ply, ply.div_ceil(2)) as usize;
        let kept_width = if is_kept { colouring_count } else { 0 };
        let meter = Meter::new(budget.limits);
        meter.take(size_of_val(self.sequences()))?;
        meter.take(
            size_of::<u64>()
                .saturating_mul(len)
                .saturating_mul(kept_width),
        )?;
        meter.take(
            self.shapes
                .shape_bytes()
                .saturating_mul(self.shapes.len() + len),
        )?;
        // The colourings of both plies, and the table of ranks.
        meter
            .take(2 * size_of::<Colouring>() * colouring_count + (size_of::<u32>() << self.ply))?;

        let progress = budget.limits.progress();
        progress.stage(&format!("ply {ply}"), Some(len as u64));
        self.shapes.advance(len);
        let mut colourings = Vec::with_capacity(colouring_count);
        colourings.extend(
            (0..1 << ply).filter(|bits: &Colouring| bits.count_ones() as usize == ply.div_ceil(2)),
        );
        let mut sequences = zeroed(len * kept_width).ok_or(CountError::OutOfMemory)?;
        let filler = Filler::new(self, &colourings)?;

        let shapes_in_piece = (PIECE / colouring_count).max(1);
        let mut rest = &mut sequences[..];
        let pieces = (0..len).step_by(shapes_in_piece).map(|first| {
            let shapes = first..len.min(first + shapes_in_piece);
            let rows = rest.split_off_mut(..shapes.len() * kept_width);
            (shapes, rows.expect("each shape has a row"))
        });
        let totals = Locked::new(Totals::default());
        parallel::for_each(pieces, |(shapes, rows)| {
            budget.check()?;
            progress.advance(shapes.len() as u64);
            let counted = filler.fill(shapes, rows);
            totals.lock().add(counted);
            Ok::<(), CountError>(())
        })?;

        let totals = totals.into_inner();
        self.ply = ply;
        self.colourings = colourings;
        self.sequences = Some(sequences);
        self.has_unfinished = totals.has_unfinished;
        Ok(totals.into())
    }
}

/// Works out the counts of one ply from those of the ply before.
struct Filler<'a> {
    shapes: &'a dyn PlyShapes,
    colourings: &'a [Colouring],
    mover: Player,
    /// A colouring with these bits flipped has the mover's cells.
    flip: Colouring,
    parent_sequences: &'a [u64],
    /// How many colourings the ply before has, and the place of each in their list.
    parent_width: usize,
    parent_ranks: Zeroed<u32>,
}

impl<'a> Filler<'a> {
    /// The shapes of `before` have already gone on to the new ply.
    fn new(before: &'a SequenceCounts, colourings: &'a [Colouring]) -> Result<Self, CountError> {
        let mut parent_ranks = zeroed(1 << before.ply).ok_or(CountError::OutOfMemory)?;
        for (rank, &colouring) in (0..).zip(&before.colourings) {
            parent_ranks[colouring as usize] = rank;
        }
        let is_first = before.ply.is_multiple_of(2);
        Ok(Self {
            shapes: &*before.shapes,
            colourings,
            mover: if is_first {
                before.first
            } else {
                before.first.opponent()
            },
            flip: if is_first { 0 } else { !0 },
            parent_sequences: before.sequences(),
            parent_width: before.colourings.len(),
            parent_ranks,
        })
    }

    /// Counts some `shapes`, and fills their `rows` unless that is empty.
    fn fill(&self, shapes: std::ops::Range<usize>, rows: &mut [u64]) -> Totals {
        let ranks = &self.parent_ranks[..];
        let mut totals = Totals::default();
        let mut rows = rows.chunks_exact_mut(self.colourings.len());
        let mut parents = ArrayVec::new();
        let mut parent_rows: [&[u64]; MAX_DEPTH] = [&[]; _];
        let mut lines = Vec::new();
        for shape in shapes {
            self.shapes.parents(shape, &mut parents);
            let mut removable: Colouring = 0;
            for parent in &parents {
                parent_rows[parent.place] =
                    &self.parent_sequences[parent.shape * self.parent_width..];
                removable |= 1 << parent.place;
            }
            let row = rows.next().unwrap_or_default();
            if !row.is_empty() {
                self.shapes.lines(shape, self.mover, &mut lines);
            }
            for (rank, &colouring) in self.colourings.iter().enumerate() {
                let own = colouring ^ self.flip;
                let mut sequences = 0;
                let mut last_moves = own & removable;
                while last_moves != 0 {
                    // The parent's colouring lacks this bit, so those above it move down.
                    let below = (last_moves & last_moves.wrapping_neg()) - 1;
                    let parent = ranks[(colouring & below | colouring >> 1 & !below) as usize];
                    sequences += parent_rows[last_moves.trailing_zeros() as usize][parent as usize];
                    last_moves &= last_moves - 1;
                }
                totals.positions += u128::from(sequences > 0);
                totals.sequences += u128::from(sequences);
                if let Some(slot) = row.get_mut(rank) {
                    *slot = if has_line(&lines, own) { 0 } else { sequences };
                    totals.has_unfinished |= *slot > 0;
                }
            }
        }
        totals
    }
}

/// Without an early exit, since that would be a branch that is hard to predict.
#[inline(always)]
fn has_line(lines: &[LineMask], own: Colouring) -> bool {
    let mut has_line = false;
    for line in lines {
        has_line |= own & line.with_flanks == line.cells;
    }
    has_line
}
