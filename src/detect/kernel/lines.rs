//! Detection on any board: a line is an AND of k slices, for 512 positions at once.

use super::slices::{BLOCK, Slice, Slices, TAG_BITS};
use super::{Label, each};
use crate::game::{Game, Geometry, MAX_WORDS, Player, Status};

/// The cells `start + n × step` for n below k.
#[derive(Clone, Copy, Debug)]
struct Line {
    start: usize,
    step: usize,
    /// Under exact k, the cells just before and just after it.
    flanks: [Option<usize>; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct Lines {
    game: Game,
    /// In a scattered order, so that the first few cover the board.
    all: Vec<Line>,
    /// Neighbours along a direction share all but their ends. Each of these is a line and the next
    /// one; or with `false`, a line alone.
    couples: Vec<(u16, u16, bool)>,
}

impl Lines {
    pub(crate) fn new(game: Game) -> Self {
        let (mut all, mut couples, k) = (Vec::new(), Vec::new(), game.k());
        for direction in Geometry::<MAX_WORDS>::new(game).directions() {
            let (step, mut left) = (direction.step, direction.starts);
            for start in direction.starts {
                let mut flanks = direction.flanks(start, k).into_iter();
                all.push(Line {
                    start,
                    step,
                    flanks: [flanks.next(), flanks.next()],
                });
                if left.contains(start) {
                    let has_next = k > 1 && left.contains(start + step);
                    couples.push((start as u16, step as u16, has_next));
                    left = if has_next {
                        left.without(start + step)
                    } else {
                        left
                    };
                }
            }
        }
        fastrand::Rng::with_seed(0).shuffle(&mut all);
        Self { game, all, couples }
    }

    /// Fills `out`, which has a place for each position. Dead draws are exact only without gravity.
    #[inline(always)]
    pub(super) fn label<O: Label>(&self, slices: &Slices, out: &mut [O]) {
        let [by_a, by_b] = Player::BOTH.map(|maker| O::of(self.game.line_outcome(maker).into()));
        let (mut chunks, cells) = (out.chunks_mut(BLOCK), self.game.cells());
        slices.for_each_block(
            #[inline(always)]
            |block| {
                let stones = [&block[..cells], &block[slices.other_at..][..cells]];
                let tag: &[Slice; TAG_BITS] = block[slices.tag_at..]
                    .first_chunk()
                    .expect("a record has a tag");
                let (made, winnable, is_odd) = match self.game.k() {
                    4 => self.judge::<O, 4>(stones, tag, 4),
                    5 => self.judge::<O, 5>(stones, tag, 5),
                    3 => self.judge::<O, 3>(stones, tag, 3),
                    k => self.judge::<O, { Game::MAX_SIDE }>(stones, tag, k),
                };
                let [made, a_last, full, winnable, is_odd] =
                    [made, tag[0], at_most(tag, 0), winnable, is_odd].map(Slice::bytes);
                for (bit, out) in chunks.next().unwrap_or_default().chunks_mut(64).enumerate() {
                    let labels: [O; 64] = each(
                        by_a,
                        #[inline(always)]
                        |at| {
                            let has = |bytes: &[u8; 64]| bytes[at] & 1 << (bit % 8) != 0;
                            let pending = O::of(if !O::SPLITS_PENDING || has(&winnable) {
                                Status::Winnable
                            } else {
                                Status::DeadDraw
                            });
                            let lineless = if has(&full) {
                                O::of(Status::Draw)
                            } else {
                                pending
                            };
                            let won = if has(&a_last) { by_a } else { by_b };
                            let label = if has(&made) { won } else { lineless };
                            O::DOUBTFUL.filter(|_| has(&is_odd)).unwrap_or(label)
                        },
                    );
                    match <&mut [O; 64]>::try_from(&mut *out) {
                        Ok(whole) => *whole = labels,
                        Err(_) => out.copy_from_slice(&labels[..out.len()]),
                    }
                }
            },
        );
    }

    /// Where the last mover has made a line; where a pending game is winnable; and, if the label
    /// has a word for it, where either player has a run of k, so that the board may be illegal.
    #[inline(always)]
    fn judge<O: Label, const MOST: usize>(
        &self,
        stones: [&[Slice]; 2],
        tag: &[Slice; TAG_BITS],
        k: usize,
    ) -> (Slice, Slice, Slice) {
        let runs = self.runs(stones[0], k);
        let mut made = runs;
        if self.game.exact() {
            made = Slice::NONE;
            for line in &self.all {
                made = made | !(line.any(stones[0], k, true) | line.spoilt(stones[0]));
            }
        }
        let winnable = if O::SPLITS_PENDING {
            self.fillable::<MOST>(stones, tag, made | at_most(tag, 0), k)
        } else {
            made
        };
        (
            made,
            winnable,
            if O::DOUBTFUL.is_some() {
                runs | self.runs(stones[1], k)
            } else {
                made
            },
        )
    }

    #[inline(always)]
    fn runs(&self, stones: &[Slice], k: usize) -> Slice {
        let mut runs = Slice::NONE;
        for &(start, step, has_next) in &self.couples {
            let (start, step) = (usize::from(start), usize::from(step));
            let mut run = stones[start] | stones[start + step * k * usize::from(has_next)];
            for at in 1..k {
                run = run & stones[start + at * step];
            }
            runs = runs | run;
        }
        runs
    }

    /// Where [`Board::has_fillable_line`](crate::game::Board), or the position is `settled` anyway.
    /// `MOST` is at least k.
    #[inline(always)]
    fn fillable<const MOST: usize>(
        &self,
        [last, other]: [&[Slice]; 2],
        tag: &[Slice; TAG_BITS],
        mut settled: Slice,
        k: usize,
    ) -> Slice {
        // With k moves left any open line will do, which soon settles a large board.
        let (is_late, is_ending) = (at_most(tag, 2 * k - 1), at_most(tag, 2 * k - 2));
        for lines in self.all.chunks(8) {
            for line in lines {
                settled = settled
                    | !(line.any(other, k, false) | line.spoilt(last) | is_late)
                    | !(line.any(last, k, false) | line.spoilt(other) | is_ending);
            }
            if (settled | is_late).is_all() {
                break;
            }
        }
        if settled.is_all() || self.all.is_empty() {
            return settled;
        }
        // Item n: where the last mover, and the other player, have no more than n moves left.
        let mut short = [[Slice::NONE; 2]; MOST];
        for (moves, short) in short[..k].iter_mut().enumerate() {
            *short = [at_most(tag, 2 * moves + 1), at_most(tag, 2 * moves)];
        }
        for line in &self.all {
            // Item n: where the line has more than n empty cells.
            let (mut over, mut barred) =
                ([Slice::NONE; MOST], [line.spoilt(last), line.spoilt(other)]);
            for at in 0..k {
                let (lasts, others) = (
                    last[line.start + at * line.step],
                    other[line.start + at * line.step],
                );
                for count in (1..=at).rev() {
                    over[count] = over[count] | over[count - 1] & !(lasts | others);
                }
                (over[0], barred) = (
                    over[0] | !(lasts | others),
                    [barred[0] | others, barred[1] | lasts],
                );
            }
            for gaps in 0..k {
                barred = [
                    barred[0] | over[gaps] & short[gaps][0],
                    barred[1] | over[gaps] & short[gaps][1],
                ];
            }
            settled = settled | !(barred[0] & barred[1]);
        }
        settled
    }
}

impl Line {
    /// Where some cell of the line has one of `stones`; or with `lacks`, has none.
    #[inline(always)]
    fn any(&self, stones: &[Slice], k: usize, lacks: bool) -> Slice {
        let mut any = Slice::NONE;
        for at in 0..k {
            let cell = stones[self.start + at * self.step];
            any = any | if lacks { !cell } else { cell };
        }
        any
    }

    #[inline(always)]
    fn spoilt(&self, own: &[Slice]) -> Slice {
        match self.flanks {
            [Some(one), other] => own[one] | own[other.unwrap_or(one)],
            _ => Slice::NONE,
        }
    }
}

/// Where at most `most` cells are empty.
#[inline(always)]
fn at_most(tag: &[Slice; TAG_BITS], most: usize) -> Slice {
    let mut holds = !Slice::NONE;
    for bit in 0..TAG_BITS - 1 {
        holds = if most.min(126) >> bit & 1 == 1 {
            holds | !tag[1 + bit]
        } else {
            holds & !tag[1 + bit]
        };
    }
    holds
}
