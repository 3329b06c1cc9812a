//! The weak game: Maker tries to complete a line, and Breaker only to stop that.
//!
//! Breaker's own lines count for nothing, so whoever holds as Breaker also holds in the real game.
//! An extra stone never hurts its owner here, so each proof comes with a *zone*, and stands even if
//! the loser is given every empty cell outside it. The loser's moves outside the zone of any one
//! refutation need no search: the same refutation answers them.

mod lines;
mod pairing;
#[cfg(test)]
mod tests;

use lines::Lines;

use super::frame::{Frames, Key};
use super::pruning::{Pruning, Rule};
use super::table::Table;
use super::worker::{Moves, Worker};
use crate::bits::Bits;
use crate::geometry::Geometry;
use crate::limits::Stopped;

#[derive(Clone, Copy, Debug, Default)]
struct Verdict<const N: usize> {
    maker_wins: bool,
    /// Maker's zone is a union of whole lines, with the stones in them. Breaker's is empty cells.
    zone: Bits<N>,
}

/// A way for Breaker, who is to move, to stop every line.
pub(super) struct Hold<const N: usize> {
    /// `None` if no line is open.
    pub(super) cell: Option<usize>,
    pub(super) zone: Bits<N>,
}

pub(super) struct WeakGame<const N: usize> {
    /// Every line, with those along one row, column or diagonal together and in order.
    lines: Vec<Bits<N>>,
    full: Bits<N>,
    frames: Frames,
    table: Table<Key<N>, Verdict<N>>,
    pruning: Pruning,
}

impl<const N: usize> WeakGame<N> {
    pub(super) fn new(geometry: &Geometry<N>, bytes: u64, pruning: Pruning) -> Self {
        Self {
            lines: lines::in_tracks(geometry),
            full: geometry.full,
            frames: Frames::new(geometry.game, pruning.has(Rule::Symmetry)),
            table: Table::new(bytes),
            pruning,
        }
    }

    /// The zone of Breaker's defence, if there is one with Maker to move.
    pub(super) fn holds(
        &self,
        stones: [Bits<N>; 2],
        worker: &mut Worker<'_>,
    ) -> Result<Option<Bits<N>>, Stopped> {
        let (lines, ply) = self.start(stones);
        let verdict = self.maker(lines, ply, worker)?;
        Ok((!verdict.maker_wins).then_some(verdict.zone))
    }

    /// Breaker's defence, if there is one with Breaker to move.
    pub(super) fn defence(
        &self,
        stones: [Bits<N>; 2],
        worker: &mut Worker<'_>,
    ) -> Result<Option<Hold<N>>, Stopped> {
        let (lines, ply) = self.start(stones);
        let (verdict, cell) = self.breaker(&lines, ply, worker)?;
        Ok((!verdict.maker_wins).then_some(Hold {
            cell,
            zone: verdict.zone,
        }))
    }

    fn start(&self, [maker, breaker]: [Bits<N>; 2]) -> (Lines<N>, usize) {
        let taken = maker | breaker;
        (
            Lines::new(&self.lines, breaker, self.full & !taken, self.pruning),
            taken.len(),
        )
    }

    fn maker(
        &self,
        mut lines: Lines<N>,
        ply: usize,
        worker: &mut Worker<'_>,
    ) -> Result<Verdict<N>, Stopped> {
        worker.tick()?;
        let reduction = lines.reduce(self.pruning);
        let verdict = match reduction.quick_win {
            Some(zone) => Verdict {
                maker_wins: true,
                zone,
            },
            None => self.look_up_or_search(&lines, reduction.dominated, ply, worker)?,
        };
        Ok(Verdict {
            zone: reduction.restore(verdict.maker_wins, verdict.zone),
            ..verdict
        })
    }

    fn look_up_or_search(
        &self,
        lines: &Lines<N>,
        dominated: Bits<N>,
        ply: usize,
        worker: &mut Worker<'_>,
    ) -> Result<Verdict<N>, Stopped> {
        if lines.is_empty() {
            return Ok(Verdict::default());
        }
        let (key, frame) = self.frames.file(lines.key(), ply);
        if let Some(known) = self.table.get(&key) {
            return Ok(Verdict {
                zone: frame.load(known.zone),
                ..known
            });
        }
        let before = worker.nodes();
        let verdict = match self.hold_without_search(lines) {
            Some(zone) => Verdict {
                maker_wins: false,
                zone,
            },
            None => self.try_attacks(lines, dominated, ply, worker)?,
        };
        let stored = Verdict {
            zone: frame.store(verdict.zone),
            ..verdict
        };
        self.table
            .update(&key, worker.nodes() - before, |entry| *entry = stored);
        Ok(verdict)
    }

    fn hold_without_search(&self, lines: &Lines<N>) -> Option<Bits<N>> {
        let paired = self
            .pruning
            .has(Rule::Pairing)
            .then(|| pairing::find(lines))
            .flatten();
        paired.or_else(|| {
            (self.pruning.has(Rule::Potential) && lines.has_low_potential()).then(|| lines.empty())
        })
    }

    fn try_attacks(
        &self,
        lines: &Lines<N>,
        dominated: Bits<N>,
        ply: usize,
        worker: &mut Worker<'_>,
    ) -> Result<Verdict<N>, Stopped> {
        let mut moves = ranked(lines, lines.empty() & !dominated, 0, worker);
        let (mut unanswered, mut zone) = (lines.empty(), Bits::EMPTY);
        while let Some(cell) = moves.next(|cell| unanswered.contains(cell)) {
            let (child, _) =
                self.breaker(&lines.after_maker(cell, self.pruning), ply + 1, worker)?;
            if child.maker_wins {
                return Ok(child);
            }
            zone |= child.zone;
            if self.pruning.has(Rule::HoldZones) {
                unanswered &= child.zone;
            }
        }
        // A dominated move is answered as its dominator was, with the two cells swapped.
        zone |= lines.dominators(unanswered & dominated, dominated);
        Ok(Verdict {
            maker_wins: false,
            zone,
        })
    }

    fn breaker(
        &self,
        lines: &Lines<N>,
        ply: usize,
        worker: &mut Worker<'_>,
    ) -> Result<(Verdict<N>, Option<usize>), Stopped> {
        worker.tick()?;
        if lines.is_empty() {
            return Ok((Verdict::default(), None));
        }
        // Any reply but a block loses to the line that lacks one stone.
        let threat = lines
            .threat()
            .filter(|_| self.pruning.has(Rule::ForcedReplies));
        let (mut unanswered, mut zone) = (
            threat.unwrap_or(self.full) & lines.empty(),
            threat.unwrap_or_default(),
        );
        let mut moves = ranked(lines, unanswered, 1, worker);
        while let Some(cell) = moves.next(|cell| unanswered.contains(cell)) {
            let child = self.maker(lines.after_breaker(cell), ply + 1, worker)?;
            if !child.maker_wins {
                return Ok((
                    Verdict {
                        zone: child.zone.with(cell),
                        ..child
                    },
                    Some(cell),
                ));
            }
            zone |= child.zone;
            if self.pruning.has(Rule::WinZones) {
                unanswered &= child.zone;
            }
        }
        Ok((
            Verdict {
                maker_wins: true,
                zone,
            },
            None,
        ))
    }
}

/// Out of line, to keep the scores off the stack while the search goes deeper.
#[inline(never)]
fn ranked<'a, const N: usize>(
    lines: &Lines<N>,
    cells: Bits<N>,
    side: usize,
    worker: &Worker<'a>,
) -> Moves<'a> {
    let scores = lines.scores(side);
    worker.moves(&(lines.empty(), lines.len(), side), cells, |cell| {
        scores.get(cell)
    })
}
