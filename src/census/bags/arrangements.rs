//! In how many orders a board's columns can stand without a line, for 512 boards at a time.
//!
//! A *window* is k of the columns, side by side in some order. Each is judged once, and an
//! arrangement is line-free if all its windows are. A window has a line just when its mirror image
//! does, and so has an arrangement: only one of each pair is kept.

use rustc_hash::FxHashMap;

use crate::census::lanes::{LANES, Lanes, Squares};
use crate::game::Game;

/// Enough for half the orders of the most columns.
const COUNT_BITS: usize = 21;

pub(super) struct Arrangements {
    game: Game,
    /// The k columns of each window. Those of the same columns are neighbours.
    windows: Vec<u8>,
    /// Whether each has other columns than the one before.
    is_new: Vec<bool>,
    /// The windows of each arrangement, `span` of them.
    arrangements: Vec<u32>,
    span: usize,
}

/// Calls `each` with every order of `columns` that keeps the first `fixed`.
fn permute(columns: &mut [u8], fixed: usize, each: &mut impl FnMut(&[u8])) {
    if fixed == columns.len() {
        each(columns);
    }
    for other in fixed..columns.len() {
        columns.swap(fixed, other);
        permute(columns, fixed + 1, each);
        columns.swap(fixed, other);
    }
}

fn span(game: Game) -> usize {
    (game.cols() + 1).saturating_sub(game.k())
}

fn orders(columns: usize) -> u32 {
    (1..=columns as u32).product()
}

impl Arrangements {
    pub(super) fn bytes(game: Game) -> f64 {
        let all = f64::from(orders(game.cols())) / 2.0;
        let windows = all / f64::from(orders(span(game).saturating_sub(1)));
        4.0 * all * span(game) as f64 + 150.0 * windows
    }

    pub(super) fn new(game: Game) -> Self {
        let (cols, k) = (game.cols() as u8, game.k());
        let (mut windows, mut is_new, mut arrangements) = (Vec::new(), Vec::new(), Vec::new());
        let mut numbers = FxHashMap::default();
        let spell = |word: u64, &col: &u8| word << 4 | u64::from(col);
        for set in (0..1_u32 << cols).filter(|set| set.count_ones() as usize == k) {
            let (mut columns, first) = (
                Vec::from_iter((0..cols).filter(|col| set >> col & 1 == 1)),
                is_new.len(),
            );
            permute(&mut columns, 0, &mut |window| {
                if window.first() <= window.last() {
                    numbers.insert(window.iter().fold(0, spell), is_new.len() as u32);
                    numbers.insert(window.iter().rfold(0, spell), is_new.len() as u32);
                    is_new.push(is_new.len() == first);
                    windows.extend(window);
                }
            });
        }
        permute(&mut Vec::from_iter(0..cols), 0, &mut |order| {
            if order.first() < order.last() {
                arrangements.extend(
                    order
                        .windows(k)
                        .map(|window| numbers[&window.iter().fold(0, spell)]),
                );
            }
        });
        Self {
            game,
            windows,
            is_new,
            arrangements,
            span: span(game),
        }
    }

    /// Room for [`Self::line_free`].
    pub(super) fn windows(&self) -> Vec<Lanes> {
        vec![Lanes::NONE; self.is_new.len()]
    }

    /// For each of `boards`, the orders of its columns, like ones told apart, that make no line
    /// across them.
    #[inline(always)]
    pub(super) fn line_free(&self, boards: &[[u64; 2]; LANES], free: &mut [Lanes]) -> [u32; LANES] {
        if self.span == 0 {
            return [orders(self.game.cols()); LANES];
        }
        let mut stones = [Squares::new(), Squares::new()];
        for (player, stones) in stones.iter_mut().enumerate() {
            for (lane, board) in boards.iter().enumerate() {
                stones.rows[lane % 64].0[lane / 64] = board[player];
            }
            stones.transpose();
        }
        self.judge_windows(&stones, free);

        // A counter in each lane, bit by bit. An addend waits at its place for a second one, so that
        // one full adder takes both.
        let (mut counts, mut waiting) = (Squares::new(), [Lanes::NONE; COUNT_BITS]);
        let all = self.arrangements.chunks_exact(self.span);
        let (mut carry, added) = (Lanes::NONE, all.len());
        for (number, windows) in all.enumerate() {
            let mut addend = Lanes::ALL;
            for &window in windows {
                addend &= free[window as usize];
            }
            let place = number.trailing_ones() as usize;
            for (count, &waiting) in counts.rows.iter_mut().zip(&waiting[..place]) {
                addend = add(count, waiting, addend);
            }
            waiting[place] = addend;
        }
        for (place, (count, waiting)) in counts.rows.iter_mut().zip(waiting).enumerate() {
            let waiting = if added >> place & 1 == 1 {
                waiting
            } else {
                Lanes::NONE
            };
            carry = add(count, waiting, carry);
        }
        counts.transpose();
        let mut free = [0; LANES];
        for (lane, free) in free.iter_mut().enumerate() {
            *free = 2 * counts.rows[lane % 64].0[lane / 64] as u32;
        }
        free
    }

    /// Sets, for each window, the lanes where it has no line.
    #[inline(always)]
    fn judge_windows(&self, stones: &[Squares; 2], free: &mut [Lanes]) {
        let (rows, cols, k) = (self.game.rows(), self.game.cols(), self.game.k());
        let mut level = Lanes::NONE;
        for ((window, &is_new), free) in self.windows.chunks_exact(k).zip(&self.is_new).zip(free) {
            if is_new {
                level = Lanes::NONE;
                for row in 0..rows {
                    level |= lines(stones, window, row * cols, 0);
                }
            }
            let mut lined = level;
            for row in k - 1..rows {
                lined |= lines(stones, window, row * cols, -(cols as isize));
                lined |= lines(stones, window, (row + 1 - k) * cols, cols as isize);
            }
            *free = !lined;
        }
    }
}

/// Where a player has a line across `window`, from the row that starts at cell `row`.
#[inline(always)]
fn lines(stones: &[Squares; 2], window: &[u8], mut row: usize, slope: isize) -> Lanes {
    let [mut a, mut b] = [Lanes::ALL; 2];
    for &col in window {
        let cell = (row + usize::from(col)) % 64;
        a &= stones[0].rows[cell];
        b &= stones[1].rows[cell];
        row = row.wrapping_add_signed(slope);
    }
    a | b
}

/// Adds two bits to `sum` in each lane, and gives the carry.
#[inline(always)]
fn add(sum: &mut Lanes, one: Lanes, other: Lanes) -> Lanes {
    let (odd, both) = (one ^ other, one & other);
    let carry = both | *sum & odd;
    *sum ^= odd;
    carry
}
