//! Detection on any board: a line is an AND of k [slices](super::slice), for 512 positions at once.

use super::labels::{ByteLabel, Detail, LabelBytes, as_bytes};
use super::slice::{Slice, Words};
use super::sliced_boards::{BLOCK, BlockSlices, SlicedBoards};
use crate::game::{Game, Geometry, MAX_WORDS};
use crate::runtime::{Cpu, CpuPath, Kernel};

/// The cells `start + n × step` for n below k.
#[derive(Clone, Copy, Debug)]
pub(super) struct SlicedLine {
    pub(super) start: usize,
    pub(super) step: usize,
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
pub(super) struct BlockFindings<C> {
    a_moved_last: Slice<C>,
    pub(super) full: Slice<C>,
    /// The last mover has made a line.
    pub(super) won: Slice<C>,
    /// A pending game is winnable.
    pub(super) winnable: Slice<C>,
    /// No way to reach the board has been found, so it may be illegal.
    pub(super) doubtful: Slice<C>,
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
        path.dispatch(Labelling {
            kernel: self,
            boards,
            last_block: &boards.unfinished_block(path),
            labels,
            out,
        });
    }

    #[inline(always)]
    fn examine<C: Cpu>(
        &self,
        block: &BlockSlices<'_, C>,
        detail: Detail,
        k: usize,
    ) -> BlockFindings<C> {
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
        if detail == Detail::Unchecked {
            findings.doubtful = runs | self.runs(block.other, k);
        }
        findings
    }

    /// Where `stones` have a run of k.
    #[inline(always)]
    pub(super) fn runs<C: Cpu>(&self, stones: &[Slice<C>], k: usize) -> Slice<C> {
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
}

struct Labelling<'a> {
    kernel: &'a LineKernel,
    boards: &'a SlicedBoards,
    last_block: &'a [Words],
    labels: LabelBytes,
    out: &'a mut [u8],
}

impl Kernel for Labelling<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self, cpu: C) {
        let Self { kernel, labels, .. } = self;
        let blocks = self.boards.blocks::<C>(self.last_block);
        for (block, out) in blocks.zip(self.out.chunks_mut(BLOCK)) {
            // The usual lengths get their own code, with the loops along a line unrolled.
            let mut findings = match kernel.game.k() {
                3 => kernel.examine(&block, labels.detail, 3),
                4 => kernel.examine(&block, labels.detail, 4),
                5 => kernel.examine(&block, labels.detail, 5),
                k => kernel.examine(&block, labels.detail, k),
            };
            if labels.detail != Detail::Outcome {
                // Lending `block` itself would keep it in memory, and slow the loops above.
                kernel.try_orders(&{ block }, labels.detail, &mut findings, cpu);
            }
            findings.write(labels, out, cpu);
        }
    }
}

impl SlicedLine {
    #[inline(always)]
    pub(super) fn cells(&self, k: usize) -> impl Iterator<Item = usize> {
        (0..k).map(|along| self.start + along * self.step)
    }

    /// Where every cell of the line has one of `stones`.
    #[inline(always)]
    pub(super) fn held_by<C: Cpu>(&self, stones: &[Slice<C>], k: usize) -> Slice<C> {
        let mut all = Slice::ALL;
        for along in 0..k {
            all &= stones[self.start + along * self.step];
        }
        all
    }

    /// Where some cell of the line has one of `stones`.
    #[inline(always)]
    pub(super) fn touched_by<C: Cpu>(&self, stones: &[Slice<C>], k: usize) -> Slice<C> {
        let mut any = Slice::NONE;
        for along in 0..k {
            any |= stones[self.start + along * self.step];
        }
        any
    }

    /// Where one of `own` stones would make the line too long.
    #[inline(always)]
    pub(super) fn spoilt_by<C: Cpu>(&self, own: &[Slice<C>]) -> Slice<C> {
        match self.flanks {
            [Some(one), other] => own[one] | own[other.unwrap_or(one)],
            [None, _] => Slice::NONE,
        }
    }
}

impl<C: Cpu> BlockFindings<C> {
    /// Spreads the findings over a byte for each position.
    ///
    /// Inlined, this would have the compiler carry the slices as single bytes through the loops
    /// that find them, which doubles their time.
    #[inline(never)]
    fn write(&self, labels: LabelBytes, out: &mut [u8], cpu: C) {
        cpu.run(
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
    fn label_bits<const BITS: usize>(&self, labels: LabelBytes) -> [Slice<C>; BITS] {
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
fn set_label<C: Cpu, const BITS: usize>(
    bits: &mut [Slice<C>; BITS],
    positions: Slice<C>,
    label: u8,
) {
    assert!(label >> BITS == 0);
    for (place, bit) in bits.iter_mut().enumerate() {
        if label >> place & 1 == 1 {
            *bit |= positions;
        } else {
            *bit &= !positions;
        }
    }
}
