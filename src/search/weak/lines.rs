//! The lines that Maker may still complete, and the reductions that keep the weak game's winner.

use crate::bits::Bits;
use crate::geometry::Geometry;
use crate::search::frame::Key;
use crate::search::pruning::{Pruning, Rule};
use crate::search::tally::Scores;

/// Every line, with those along one row, column or diagonal together and in order.
pub(super) fn in_tracks<const N: usize>(geometry: &Geometry<N>) -> Vec<Bits<N>> {
    let mut lines = Vec::new();
    for direction in geometry.directions() {
        for first in direction.starts & !(direction.starts << direction.step) {
            let track = (first..geometry.game.cells()).step_by(direction.step);
            let starts = track.take_while(|&start| direction.starts.contains(start));
            lines.extend(starts.map(|start| direction.line(start, geometry.game.k())));
        }
    }
    lines
}

/// A position of the weak game. A line's *gap* is its empty cells; Maker has the others.
pub(super) struct Lines<const N: usize> {
    whole: Vec<Bits<N>>,
    /// The empty cells that lie in some line.
    empty: Bits<N>,
}

/// What [`Lines::reduce`] did and found.
#[derive(Default)]
pub(super) struct Reduction<const N: usize> {
    /// The zone of a win in one or two moves.
    pub(super) quick_win: Option<Bits<N>>,
    /// Moves that Maker need not try.
    pub(super) dominated: Bits<N>,
    /// The cells that Breaker keeps in pairs.
    paired: Bits<N>,
    /// Each cell that Maker took with a free threat, and the line that it threatened.
    threats: Vec<(usize, Bits<N>)>,
}

impl<const N: usize> Reduction<N> {
    /// Turns a zone of the reduced position into one of the original.
    #[inline]
    pub(super) fn restore(&self, maker_wins: bool, zone: Bits<N>) -> Bits<N> {
        if !maker_wins {
            return zone | self.paired;
        }
        let threats = self.threats.iter().rev();
        threats.fold(zone, |zone, &(cell, line)| {
            if zone.contains(cell) {
                zone | line
            } else {
                zone
            }
        })
    }
}

impl<const N: usize> Lines<N> {
    #[inline]
    pub(super) fn new(
        lines: &[Bits<N>],
        blocked: Bits<N>,
        empty: Bits<N>,
        pruning: Pruning,
    ) -> Self {
        let mut open = Self {
            whole: lines.to_vec(),
            empty,
        };
        open.block(blocked);
        open.drop_supersets(pruning);
        open
    }

    #[inline]
    pub(super) fn after_maker(&self, cell: usize, pruning: Pruning) -> Self {
        let mut next = Self {
            whole: self.whole.clone(),
            empty: self.empty.without(cell),
        };
        next.drop_supersets(pruning);
        next
    }

    #[inline]
    pub(super) fn after_breaker(&self, cell: usize) -> Self {
        let mut next = Self {
            whole: self.whole.clone(),
            empty: self.empty,
        };
        next.block(Bits::single(cell));
        next
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.whole.len()
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.whole.is_empty()
    }

    #[inline]
    pub(super) fn empty(&self) -> Bits<N> {
        self.empty
    }

    #[inline]
    pub(super) fn gaps(&self) -> impl Iterator<Item = Bits<N>> {
        self.whole.iter().map(|&line| line & self.empty)
    }

    /// The lines inside the first set are these, and some supersets that change nothing.
    #[inline]
    pub(super) fn key(&self) -> Key<N> {
        [self.reach(), self.empty]
    }

    /// A line that lacks one stone.
    #[inline]
    pub(super) fn threat(&self) -> Option<Bits<N>> {
        self.whole
            .iter()
            .copied()
            .find(|&line| (line & self.empty).len() == 1)
    }

    /// Erdős and Selfridge: let a line that lacks n stones weigh 2^-n. If Breaker always takes the
    /// heaviest cell, Maker's next move adds no more than Breaker removed. So a total below 1/2 with
    /// Maker to move never reaches the 1 of a whole line.
    #[inline]
    pub(super) fn has_low_potential(&self) -> bool {
        self.gaps().map(|gap| 1u64 << 32 >> gap.len()).sum::<u64>() < 1 << 31
    }

    #[inline]
    pub(super) fn scores(&self, side: usize) -> Scores<N> {
        let weights = [[0, 256, 128, 64, 32, 16], [0, 81, 40, 30, 24, 20]][side];
        let mut scores = Scores::new();
        for gap in self.gaps() {
            let weight = weights[gap.len().min(5)];
            gap.into_iter().for_each(|cell| scores.add(cell, weight));
        }
        scores
    }

    /// Simplifies the position, with Maker to move, until no reduction applies.
    #[inline(never)]
    pub(super) fn reduce(&mut self, pruning: Pruning) -> Reduction<N> {
        let mut reduction = Reduction::default();
        loop {
            reduction.quick_win = self.quick_win(pruning);
            if reduction.quick_win.is_some() {
                return reduction;
            }
            let (twins, dominated) = self.twins_and_dominated();
            // Partial pairing: if two cells lie in just the same lines, Breaker answers one with the
            // other. That stops those lines, and Maker's stone is in no other.
            if pruning.has(Rule::PartialPairing) && !twins.is_empty() {
                reduction.paired |= twins;
                self.block(twins);
            } else if !(pruning.has(Rule::FreeThreats)
                && self.play_free_threat(&mut reduction, pruning))
            {
                if pruning.has(Rule::Domination) {
                    reduction.dominated = dominated;
                }
                return reduction;
            }
        }
    }

    /// For each of `cells`, a cell outside `dominated` that lies in all its lines.
    pub(super) fn dominators(&self, cells: Bits<N>, dominated: Bits<N>) -> Bits<N> {
        let shared = |cell| {
            self.gaps()
                .filter(|gap| gap.contains(cell))
                .fold(!dominated, |all, gap| all & gap)
        };
        cells
            .into_iter()
            .filter_map(|cell| shared(cell).first())
            .collect()
    }

    #[inline]
    fn reach(&self) -> Bits<N> {
        self.whole.iter().fold(Bits::EMPTY, |all, &line| all | line)
    }

    /// Gives Breaker `cells`.
    #[inline]
    fn block(&mut self, cells: Bits<N>) {
        let mut kept = 0;
        for index in 0..self.whole.len() {
            let line = self.whole[index];
            self.whole[kept] = line;
            kept += usize::from(!line.intersects(cells));
        }
        self.whole.truncate(kept);
        self.empty &= self.reach();
    }

    /// A line whose gap holds another's whole gap is never the first to be completed. Such lines
    /// are neighbours in the list.
    #[inline]
    fn drop_supersets(&mut self, pruning: Pruning) {
        if !pruning.has(Rule::Supersets) {
            return;
        }
        let mut kept = 0;
        for index in 0..self.whole.len() {
            let line = self.whole[index];
            while kept > 0 && (line & self.empty).is_subset(self.whole[kept - 1]) {
                kept -= 1;
            }
            if kept == 0 || !(self.whole[kept - 1] & self.empty).is_subset(line) {
                self.whole[kept] = line;
                kept += 1;
            }
        }
        self.whole.truncate(kept);
        self.empty &= self.reach();
    }

    /// A line that lacks one stone, or two lines that lack two and share just one of them: Maker
    /// takes that cell, and Breaker cannot block both.
    #[inline]
    fn quick_win(&self, pruning: Pruning) -> Option<Bits<N>> {
        let mut seen = Bits::EMPTY;
        for (index, gap) in self.gaps().enumerate() {
            let line = self.whole[index];
            match gap.len() {
                1 => return Some(line),
                2 if pruning.has(Rule::Forks) => {
                    let forks = |&&other: &&Bits<N>| {
                        (other & self.empty).len() == 2 && (other & gap).len() == 1
                    };
                    if gap.intersects(seen)
                        && let Some(&other) = self.whole[..index].iter().find(forks)
                    {
                        return Some(line | other);
                    }
                    seen |= gap;
                }
                _ => {}
            }
        }
        None
    }

    /// Pairs of cells that lie in just the same lines; and the cells whose lines all pass through
    /// another cell. Maker may as well take that other: swapping the two cells in any winning
    /// strategy loses no line.
    #[inline]
    fn twins_and_dominated(&self) -> (Bits<N>, Bits<N>) {
        let mut shared = [[self.empty; 64]; N];
        let shared = shared.as_flattened_mut();
        for gap in self.gaps() {
            gap.into_iter().for_each(|cell| shared[cell] &= gap);
        }
        let (mut twins, mut dominated) = (Bits::EMPTY, Bits::EMPTY);
        for cell in self.empty {
            for other in shared[cell].without(cell) {
                if !shared[other].contains(cell) {
                    dominated = dominated.with(cell);
                } else if !twins.intersects(shared[cell]) {
                    twins = twins.with(cell).with(other);
                }
            }
        }
        (twins, dominated)
    }

    /// If a line lacks two cells and one is in no other line, Maker takes the other and Breaker's
    /// forced block is wasted. Maker loses nothing by it: Breaker could have paired the two.
    #[inline]
    fn play_free_threat(&mut self, reduction: &mut Reduction<N>, pruning: Pruning) -> bool {
        let (mut once, mut twice) = (Bits::EMPTY, Bits::EMPTY);
        for gap in self.gaps() {
            twice |= once & gap;
            once |= gap;
        }
        let free = self.whole.iter().find_map(|&line| {
            let gap = line & self.empty;
            let block = (gap & !twice).first().filter(|_| gap.len() == 2)?;
            Some((line, gap.without(block).first()?, block))
        });
        let Some((line, taken, block)) = free else {
            return false;
        };
        reduction.paired |= line & self.empty;
        reduction.threats.push((taken, line));
        self.empty = self.empty.without(taken);
        self.block(Bits::single(block));
        self.drop_supersets(pruning);
        true
    }
}
