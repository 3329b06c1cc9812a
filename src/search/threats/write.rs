//! Writes a [`Win`] out as the steps of a proof. A win holds all its reasons, so only renju's
//! [passes](super::passes) need a further search.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::prover::Prover;
use super::win::{Answer, Original, Win, WinKind};
use crate::evaluate::Side::{Attacker, Defender};
use crate::evaluate::{Stones, with_stone};
use crate::runtime::Stopped;
use crate::search::certify::{Item, Link, ProofOutput};

impl<const N: usize> Prover<N> {
    /// Writes `win`, which is for `stones`, and each of its large parts once.
    pub(super) fn write(
        &self,
        win: &Arc<Win<N>>,
        stones: Stones<N>,
        out: &mut ProofOutput<'_, '_>,
    ) -> Result<Link, Stopped> {
        let mut writer = WinWriter {
            prover: self,
            out,
            written: FxHashMap::default(),
            ticks: 0,
        };
        writer.write(win, stones)
    }

    /// The same for a small win. The writer's map of it is gone again at once, so that is not charged for.
    pub(super) fn write_small(
        &self,
        win: &Arc<Win<N>>,
        stones: Stones<N>,
        out: &mut ProofOutput<'_, '_>,
    ) -> Result<Link, Stopped> {
        let mut scratch = ProofOutput::new(out.steps, out.budget, u64::MAX);
        self.write(win, stones, &mut scratch)
    }
}

struct WinWriter<'a, 'b, 'c, const N: usize> {
    prover: &'a Prover<N>,
    out: &'a mut ProofOutput<'b, 'c>,
    /// The wins and the originals that may be met again, by address. Each is for one position.
    written: FxHashMap<usize, Link>,
    ticks: u64,
}

impl<const N: usize> WinWriter<'_, '_, '_, N> {
    fn write(&mut self, win: &Arc<Win<N>>, stones: Stones<N>) -> Result<Link, Stopped> {
        if win.may_be_pooled() {
            self.write_anew(win, stones)
        } else {
            self.write_once(win, win, stones)
        }
    }

    /// Writes `win`, unless its `holder` has been met before.
    fn write_once<T>(
        &mut self,
        holder: &Arc<T>,
        win: &Win<N>,
        stones: Stones<N>,
    ) -> Result<Link, Stopped> {
        if Arc::strong_count(holder) == 1 {
            return self.write_anew(win, stones);
        }
        let address = Arc::as_ptr(holder).addr();
        if let Some(&link) = self.written.get(&address) {
            return Ok(link);
        }
        let link = self.write_anew(win, stones)?;
        self.out.remember(&mut self.written, address, link)?;
        Ok(link)
    }

    fn write_anew(&mut self, win: &Win<N>, stones: Stones<N>) -> Result<Link, Stopped> {
        self.out.budget.tick(&mut self.ticks)?;
        match &win.kind {
            WinKind::Vcf { fours, .. } => {
                let item = |&cell: &u16| Item::<N>::new([cell.into()], None);
                self.out.steps.add("fours", fours.iter().map(item))
            }
            WinKind::Move(cell, then) => {
                let cell = usize::from(*cell);
                let link = self.write(then, with_stone(stones, Attacker, cell))?;
                self.out.steps.add("move", [Item::<N>::new([cell], link)])
            }
            WinKind::Reused(original) => self.write_reuse(original, stones),
            WinKind::Replies(answers) => {
                let mut items = self.write_answers(answers, stones)?;
                // The search may have skipped replies that are images of others, which a proof must
                // list. Wherever it does that, it makes the zone the whole board.
                if win.zone == Win::EVERYWHERE {
                    self.add_images(&mut items, stones);
                    items.extend(self.write_pass(win, stones)?);
                }
                self.out.steps.add("replies", items)
            }
        }
    }

    /// Writes the original win, and a `like` step that lists how the defender's stones differ from it.
    fn write_reuse(
        &mut self,
        original: &Arc<Original<N>>,
        stones: Stones<N>,
    ) -> Result<Link, Stopped> {
        let link = if Arc::strong_count(original) > 1 {
            self.write_once(original, &original.win, original.stones)?
        } else {
            self.write(&original.win, original.stones)?
        };
        let extra = stones[Defender] & !original.stones[Defender];
        let missing = original.stones[Defender] & !stones[Defender];
        if extra.is_empty() && missing.is_empty() {
            return Ok(link);
        }
        let extra = (!extra.is_empty()).then(|| Item::<N>::new(extra, None));
        let items = extra.into_iter().chain([Item::new(missing, link)]);
        self.out.steps.add("like", items)
    }

    fn write_answers(
        &mut self,
        answers: &[Answer<N>],
        stones: Stones<N>,
    ) -> Result<Vec<Item<N>>, Stopped> {
        let mut items = Vec::new();
        for answer in answers {
            let after = [stones[Attacker], stones[Defender] | answer.cells()];
            items.push(Item {
                is_wide: answer.is_wide,
                cells: answer.cells(),
                link: Some(self.write(&answer.win, after)?),
            });
        }
        Ok(items)
    }

    fn write_pass(&mut self, turn: &Win<N>, stones: Stones<N>) -> Result<Option<Item<N>>, Stopped> {
        let Some(win) = self.prover.win_after_pass(turn, stones, self.out.budget)? else {
            return Ok(None);
        };
        // It needs a map of its own, since its addresses will be used again.
        let link = self.prover.write_small(&win, stones, self.out)?;
        Ok(Some(Item::new([], link)))
    }

    /// Adds the image of each of `items` under each symmetry of the position. The code calls a symmetry
    /// a `turn`, and the image's link undoes it, so as to share the original's step.
    fn add_images(&self, items: &mut Vec<Item<N>>, stones: Stones<N>) {
        let steps = &*self.out.steps;
        let originals = items.len();
        for (number, turn) in steps.turns.iter().enumerate().skip(1) {
            if stones.iter().any(|&own| turn.map(own) != own) {
                continue;
            }
            let back = steps.inverse(number);
            for place in 0..originals {
                let item = items[place];
                items.push(Item {
                    cells: turn.map(item.cells),
                    link: item.link.map(|link| steps.after_turn(back, link)),
                    ..item
                });
            }
        }
    }
}
