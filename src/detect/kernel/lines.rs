//! Detection on any board: a line is an AND of k [slices](super::slice), for 512 positions at once.

use super::fillable::Counted;
use super::labels::{ByteLabel, Detail, LabelBytes, as_bytes};
use super::short_pair::ShortPair;
use super::slice::{Slice, Words};
use super::sliced_boards::{BLOCK, BlockSlices, SlicedBoards};
use crate::game::{Game, Geometry, MAX_WORDS};
use crate::runtime::{Cpu, CpuPath, Kernel};

/// The cells `start + n × step` for n below k.
#[derive(Clone, Copy, Debug)]
pub(super) struct SlicedLine {
    start: u16,
    step: u16,
    /// Under exact k, the cells just before and just after it. Where the board has only one of them,
    /// both are that one.
    flanks: Option<[u16; 2]>,
}

/// A line and the next one along its direction, which share all their cells but two:
///
/// ```text
/// s m m m e     There is a run of four if m, m and m are all there, with s or e.
/// ```
#[derive(Clone, Copy, Debug)]
pub(super) struct LinePair {
    /// The first of the two.
    pub(super) line: SlicedLine,
    /// The next line's last cell. For a line that has no partner it is its own start again.
    end: u16,
}

#[derive(Clone, Debug)]
pub(in crate::detect) struct LineKernel {
    pub(super) game: Game,
    pub(super) lines: Vec<SlicedLine>,
    /// Every line is in one of these.
    pub(super) pairs: Vec<LinePair>,
    /// The same, in an order in which the first few cover the board. Under exact k no line has a
    /// partner here, since each has flanks of its own.
    pub(super) scattered_pairs: Vec<LinePair>,
    /// The same again, if their lines are short.
    pub(super) short_pairs: Vec<ShortPair>,
}

/// What has been found of a block's positions.
pub(super) struct BlockFindings<C> {
    a_moved_last: Slice<C>,
    full: Slice<C>,
    /// The last mover has made a line.
    pub(super) won: Slice<C>,
    /// A pending game is winnable.
    pub(super) winnable: Slice<C>,
    /// No way to reach the board has been found, so it may be illegal.
    pub(super) unexplained: Slice<C>,
    /// The other player has a run of k, so it is illegal unless that is an overline.
    other_has_run: Slice<C>,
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
                let flanks = direction.flanks(start, k).into_iter();
                let flanks: Vec<_> = flanks.map(|cell| cell as u16).collect();
                let line = SlicedLine {
                    start: start as u16,
                    step: step as u16,
                    flanks: flanks.first().map(|&one| [one, flanks[flanks.len() - 1]]),
                };
                lines.push(line);
                if !unpaired.contains(start) {
                    continue;
                }
                let mut pair = LinePair::alone(line);
                if k > 1 && unpaired.contains(start + step) {
                    unpaired = unpaired.without(start + step);
                    pair.end = line.cell(k) as u16;
                }
                pairs.push(pair);
            }
        }
        let mut scattered_pairs = if game.exact() {
            lines.iter().copied().map(LinePair::alone).collect()
        } else {
            pairs.clone()
        };
        fastrand::Rng::with_seed(0).shuffle(&mut scattered_pairs);
        let short = |pair| ShortPair::new(pair, k);
        Self {
            game,
            lines,
            pairs,
            short_pairs: scattered_pairs.iter().filter_map(short).collect(),
            scattered_pairs,
        }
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

    /// Labels the positions of one block.
    #[inline(always)]
    fn label_block<C: Cpu>(
        &self,
        block: &BlockSlices<'_, C>,
        labels: LabelBytes,
        out: &mut [u8],
        k: usize,
        cpu: C,
    ) {
        let detail = labels.detail;
        let wants_fillable = detail != Detail::Outcome && !self.game.gravity();
        let needs_counting = wants_fillable && block.has_late_position(k);
        // Lending `block` itself would keep it in memory, and slow the loops.
        let Counted { runs, fillable } = if needs_counting {
            self.count_stones(&{ *block }, k, cpu)
        } else {
            Counted {
                runs: self.runs(block.last, k),
                fillable: Slice::ALL,
            }
        };
        let mut findings = BlockFindings {
            a_moved_last: block.a_moved_last(),
            full: !block.empty_at_least(1),
            won: runs,
            winnable: fillable,
            unexplained: runs,
            other_has_run: Slice::NONE,
        };
        if self.game.exact() {
            findings.won = Slice::NONE;
            for line in &self.lines {
                findings.won |= line.held_by(block.last, k) & !line.spoilt_by(block.last);
            }
        }
        if wants_fillable && !needs_counting {
            self.find_open_lines(&{ *block }, &mut findings, cpu);
        }
        if detail == Detail::Unchecked {
            findings.other_has_run = self.runs(block.other, k);
        }
        if detail != Detail::Outcome {
            self.try_orders(&{ *block }, detail, &mut findings, cpu);
        }
        findings.write(labels, out, cpu);
    }

    /// Where `stones` have a run of k.
    #[inline(always)]
    pub(super) fn runs<C: Cpu>(&self, stones: &[Slice<C>], k: usize) -> Slice<C> {
        let mut runs = Slice::NONE;
        for pair in &self.pairs {
            let [start, end] = pair.ends();
            runs |= pair.shared_held_by(stones, k) & (stones[start] | stones[end]);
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
            match kernel.game.k() {
                3 => kernel.label_block(&block, labels, out, 3, cpu),
                4 => kernel.label_block(&block, labels, out, 4, cpu),
                5 => kernel.label_block(&block, labels, out, 5, cpu),
                k => kernel.label_block(&block, labels, out, k, cpu),
            }
        }
    }
}

impl LinePair {
    fn alone(line: SlicedLine) -> Self {
        Self {
            line,
            end: line.start,
        }
    }

    /// Where every cell that its lines share has one of `stones`.
    #[inline(always)]
    pub(super) fn shared_held_by<C: Cpu>(&self, stones: &[Slice<C>], k: usize) -> Slice<C> {
        let mut all = Slice::ALL;
        // Once the furthest cell is known to be there, the others need no check of bounds.
        assert!(self.line.cell(k - 1) < stones.len());
        for along in 1..k {
            all &= stones[self.line.cell(along)];
        }
        all
    }

    /// The cell that only the first line has, and the one that only the second has.
    #[inline(always)]
    pub(super) fn ends(&self) -> [usize; 2] {
        [self.line.start.into(), self.end.into()]
    }
}

impl SlicedLine {
    #[inline(always)]
    pub(super) fn cell(&self, along: usize) -> usize {
        usize::from(self.start) + along * usize::from(self.step)
    }

    /// Where every cell of the line has one of `stones`.
    #[inline(always)]
    fn held_by<C: Cpu>(&self, stones: &[Slice<C>], k: usize) -> Slice<C> {
        let mut all = Slice::ALL;
        for along in 0..k {
            all &= stones[self.cell(along)];
        }
        all
    }

    /// Where one of `own` stones would make the line too long.
    #[inline(always)]
    pub(super) fn spoilt_by<C: Cpu>(&self, own: &[Slice<C>]) -> Slice<C> {
        match self.flanks {
            Some([before, after]) => own[usize::from(before)] | own[usize::from(after)],
            None => Slice::NONE,
        }
    }
}

impl<C: Cpu> BlockFindings<C> {
    #[inline(always)]
    pub(super) fn is_over(&self) -> Slice<C> {
        self.won | self.full
    }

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
        if let Some(whole_block) = out.first_chunk_mut() {
            Slice::spread(&bits, whole_block);
        } else {
            let mut whole_block = [0; BLOCK];
            Slice::spread(&bits, &mut whole_block);
            out.copy_from_slice(&whole_block[..out.len()]);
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
            set_label(
                &mut bits,
                self.unexplained | self.other_has_run,
                labels.unknown,
            );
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
