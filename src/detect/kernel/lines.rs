//! Detection on any board: a line is an AND of k [slices](super::slices), for 512 positions at once.

use super::labels::{ByteLabel, Detail, LabelBytes, as_bytes};
use super::slices::{BLOCK, BlockSlices, Slice, SlicedBoards};
use crate::game::{Game, Geometry, MAX_WORDS};
use crate::runtime::CpuPath;

/// The cells `start + n × step` for n below k.
#[derive(Clone, Copy, Debug)]
pub(super) struct SlicedLine {
    start: usize,
    step: usize,
    /// Under exact k, the cells just before and just after it, where the board has them.
    flanks: [Option<usize>; 2],
}

/// A line and the next one along its direction, which share all their cells but two:
///
/// ```text
/// s m m m e     There is a run of four if m, m and m are all there, with s or e.
/// ```
#[derive(Clone, Copy, Debug)]
struct LinePair {
    start: u16,
    step: u16,
    /// The next line's last cell. For a line that has no partner it is `start` again.
    end: u16,
}

#[derive(Clone, Debug)]
pub(in crate::detect) struct LineKernel {
    pub(super) game: Game,
    /// In a scattered order, so that the first few cover the board.
    pub(super) lines: Vec<SlicedLine>,
    /// Every line is in one of these.
    pairs: Vec<LinePair>,
}

/// What has been found of a block's positions.
pub(super) struct BlockFindings {
    a_moved_last: Slice,
    pub(super) full: Slice,
    /// The last mover has made a line.
    pub(super) won: Slice,
    /// A pending game is winnable.
    pub(super) winnable: Slice,
    /// No way to reach the board has been found, so it may be illegal.
    pub(super) doubtful: Slice,
}

impl LineKernel {
    pub(in crate::detect) fn new(game: Game) -> Self {
        let k = game.k();
        let mut lines = Vec::new();
        let mut pairs = Vec::new();
        for direction in Geometry::<MAX_WORDS>::new(game).directions() {
            let step = direction.step;
            let mut unpaired = direction.starts;
            for start in direction.starts {
                let mut flanks = direction.flanks(start, k).into_iter();
                lines.push(SlicedLine {
                    start,
                    step,
                    flanks: [flanks.next(), flanks.next()],
                });
                if !unpaired.contains(start) {
                    continue;
                }
                let mut end = start;
                if k > 1 && unpaired.contains(start + step) {
                    unpaired = unpaired.without(start + step);
                    end += k * step;
                }
                pairs.push(LinePair {
                    start: start as u16,
                    step: step as u16,
                    end: end as u16,
                });
            }
        }
        fastrand::Rng::with_seed(0).shuffle(&mut lines);
        Self { game, lines, pairs }
    }

    /// Fills `out`, which has a place for each position. Dead draws are right only where
    /// [counting finds them](crate::detect::rules::Shortcuts::counting_finds_dead_draws). Under
    /// gravity some of them are winnable.
    pub(in crate::detect) fn label<L: ByteLabel>(
        &self,
        boards: &SlicedBoards,
        out: &mut [L],
        path: CpuPath,
    ) {
        let labels = LabelBytes::new::<L>(self.game);
        // SAFETY: `BlockFindings::write` writes nothing but `labels`.
        self.label_bytes(boards, labels, unsafe { as_bytes(out) }, path);
    }

    fn label_bytes(
        &self,
        boards: &SlicedBoards,
        labels: LabelBytes,
        out: &mut [u8],
        path: CpuPath,
    ) {
        let last_block = boards.unfinished_block(path);
        let blocks = boards.blocks(&last_block).zip(out.chunks_mut(BLOCK));
        path.run(
            #[inline(always)]
            || {
                for (block, out) in blocks {
                    // The usual lengths get their own code, with the loops along a line unrolled.
                    let mut findings = match self.game.k() {
                        3 => self.examine::<3>(&block, labels.detail, 3),
                        4 => self.examine::<4>(&block, labels.detail, 4),
                        5 => self.examine::<5>(&block, labels.detail, 5),
                        k => self.examine::<{ Game::MAX_SIDE }>(&block, labels.detail, k),
                    };
                    if labels.detail != Detail::Outcome {
                        // Lending `block` itself would keep it in memory, and slow the loops above.
                        self.try_orders(&{ block }, labels.detail, &mut findings, path);
                    }
                    findings.write(labels, out, path);
                }
            },
        );
    }

    /// `MOST` is at least k, unless the board has no lines.
    #[inline(always)]
    fn examine<const MOST: usize>(
        &self,
        block: &BlockSlices<'_>,
        detail: Detail,
        k: usize,
    ) -> BlockFindings {
        let runs = self.runs(block.last, k);
        let mut findings = BlockFindings {
            a_moved_last: block.a_moved_last(),
            full: block.empty_at_most(0),
            won: runs,
            winnable: Slice::ALL,
            doubtful: Slice::NONE,
        };
        if self.game.exact() {
            findings.won = Slice::NONE;
            for line in &self.lines {
                findings.won |= line.held_by(block.last, k) & !line.spoilt_by(block.last);
            }
        }
        if detail != Detail::Outcome && !self.game.gravity() {
            let finished = findings.won | findings.full;
            findings.winnable = self.fillable::<MOST>(block, finished, k);
        }
        if detail == Detail::Unchecked {
            findings.doubtful = runs | self.runs(block.other, k);
        }
        findings
    }

    /// Where `stones` have a run of k.
    #[inline(always)]
    pub(super) fn runs(&self, stones: &[Slice], k: usize) -> Slice {
        let mut runs = Slice::NONE;
        for pair in &self.pairs {
            let start = usize::from(pair.start);
            let mut run = stones[start] | stones[usize::from(pair.end)];
            for along in 1..k {
                run &= stones[start + along * usize::from(pair.step)];
            }
            runs |= run;
        }
        runs
    }

    /// Where a player has moves enough to fill an open line, as in
    /// [`Board::has_fillable_line`](crate::game::Board::has_fillable_line), or the position is
    /// `settled` anyway.
    #[inline(always)]
    fn fillable<const MOST: usize>(
        &self,
        block: &BlockSlices<'_>,
        mut settled: Slice,
        k: usize,
    ) -> Slice {
        let BlockSlices { last, other, .. } = *block;
        // With k moves left any open line will do, which soon settles a large board.
        let last_is_short = block.empty_at_most(2 * k - 1);
        let other_is_short = block.empty_at_most(2 * k - 2);
        for lines in self.lines.chunks(8) {
            for line in lines {
                settled |= !(line.touched_by(other, k) | line.spoilt_by(last) | last_is_short);
                settled |= !(line.touched_by(last, k) | line.spoilt_by(other) | other_is_short);
            }
            if (settled | last_is_short).is_all() {
                break;
            }
        }
        if settled.is_all() || self.lines.is_empty() {
            return settled;
        }

        // Item n says where the last mover, and the other player, have no more than n moves left.
        let mut last_has_at_most = [Slice::NONE; MOST];
        let mut other_has_at_most = [Slice::NONE; MOST];
        for moves in 0..k {
            last_has_at_most[moves] = block.empty_at_most(2 * moves + 1);
            other_has_at_most[moves] = block.empty_at_most(2 * moves);
        }
        for line in &self.lines {
            let mut last_cannot = line.spoilt_by(last);
            let mut other_cannot = line.spoilt_by(other);
            // A counter in unary: item n says where the line has more than n empty cells.
            let mut more_gaps_than = [Slice::NONE; MOST];
            for along in 0..k {
                let cell = line.start + along * line.step;
                let is_empty = !(last[cell] | other[cell]);
                for gaps in (1..=along).rev() {
                    more_gaps_than[gaps] |= more_gaps_than[gaps - 1] & is_empty;
                }
                more_gaps_than[0] |= is_empty;
                last_cannot |= other[cell];
                other_cannot |= last[cell];
            }
            for gaps in 0..k {
                last_cannot |= more_gaps_than[gaps] & last_has_at_most[gaps];
                other_cannot |= more_gaps_than[gaps] & other_has_at_most[gaps];
            }
            settled |= !(last_cannot & other_cannot);
        }
        settled
    }
}

impl SlicedLine {
    #[inline(always)]
    pub(super) fn cells(&self, k: usize) -> impl Iterator<Item = usize> {
        (0..k).map(|along| self.start + along * self.step)
    }

    /// Where every cell of the line has one of `stones`.
    #[inline(always)]
    pub(super) fn held_by(&self, stones: &[Slice], k: usize) -> Slice {
        let mut all = Slice::ALL;
        for along in 0..k {
            all &= stones[self.start + along * self.step];
        }
        all
    }

    /// Where some cell of the line has one of `stones`.
    #[inline(always)]
    fn touched_by(&self, stones: &[Slice], k: usize) -> Slice {
        let mut any = Slice::NONE;
        for along in 0..k {
            any |= stones[self.start + along * self.step];
        }
        any
    }

    /// Where one of `own` stones would make the line too long.
    #[inline(always)]
    fn spoilt_by(&self, own: &[Slice]) -> Slice {
        match self.flanks {
            [Some(one), other] => own[one] | own[other.unwrap_or(one)],
            [None, _] => Slice::NONE,
        }
    }
}

impl BlockFindings {
    /// Spreads the findings over a byte for each position.
    ///
    /// Inlined, this would have the compiler carry the slices as single bytes through the loops
    /// that find them, which doubles their time.
    #[inline(never)]
    fn write(&self, labels: LabelBytes, out: &mut [u8], path: CpuPath) {
        path.run(
            #[inline(always)]
            move || {
                if labels.detail == Detail::Outcome {
                    self.write_as::<2>(labels, out);
                } else {
                    self.write_as::<3>(labels, out);
                }
            },
        );
    }

    /// No label has more than `BITS` bits.
    #[inline(always)]
    fn write_as<const BITS: usize>(&self, labels: LabelBytes, out: &mut [u8]) {
        let bits = self.label_bits::<BITS>(labels);
        let (runs, rest) = out.as_chunks_mut();
        for (run, out) in runs.iter_mut().enumerate() {
            *out = Slice::to_bytes(&bits, run);
        }
        if !rest.is_empty() {
            rest.copy_from_slice(&Slice::to_bytes(&bits, runs.len())[..rest.len()]);
        }
    }

    /// A slice for each bit of the positions' labels.
    #[inline(always)]
    fn label_bits<const BITS: usize>(&self, labels: LabelBytes) -> [Slice; BITS] {
        let mut bits = [Slice::NONE; BITS];
        // Each finding overrides those before it.
        set_label(&mut bits, Slice::ALL, labels.winnable);
        if labels.detail != Detail::Outcome {
            set_label(&mut bits, !self.winnable, labels.dead_draw);
        }
        set_label(&mut bits, self.full, labels.draw);
        set_label(&mut bits, self.won & self.a_moved_last, labels.line_of_a);
        set_label(&mut bits, self.won & !self.a_moved_last, labels.line_of_b);
        if labels.detail == Detail::Unchecked {
            set_label(&mut bits, self.doubtful, labels.unknown);
        }
        bits
    }
}

/// Gives `label` to the `positions`, whatever they had.
#[inline(always)]
fn set_label<const BITS: usize>(bits: &mut [Slice; BITS], positions: Slice, label: u8) {
    assert!(label >> BITS == 0);
    for (place, bit) in bits.iter_mut().enumerate() {
        if label >> place & 1 == 1 {
            *bit |= positions;
        } else {
            *bit &= !positions;
        }
    }
}
