//! Counts the line-free and the won positions, wall by wall.
//!
//! The left's fillings are tallied by the automaton's state after them, and each state then takes
//! its endings on the right 64 at a time. A won board is a position if it is one without some top
//! stone that lies on all its lines, so it has a state for each such stone, and any may accept.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cut::{Cut, Tally};
use super::lines::{SideLines, Sorted};
use super::side::{Group, words_of};
use super::stacks::{cells_of, lead};
use super::turns::{NEVER, OPEN};
use crate::census::seen::PlySeen;
use crate::game::{Bits, Player};
use crate::runtime::{Budget, Stopped};

/// How many times a pass counts each kind of board. It never counts those with lines on the right
/// alone, since their mirror images have lines on the left alone.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    /// No lines, or some on each side.
    pub(super) even: u64,
    pub(super) left_alone: u64,
}

pub(super) struct Pass<'a> {
    pub(super) cut: Cut<'a>,
    weights: Weights,
    lines: [SideLines; 2],
    /// The cells of each column of the wall.
    columns: Vec<Bits<1>>,
}

/// A way to have come to a board: a state, and in the low bits the column of the wall that took the
/// last stone, from 1. With 0 there, the left took it, or there is no line.
type Way = u32;
const COLUMN_BITS: u32 = 5;

/// Numbers for lists of ways. A list of one is numbered as that way is.
struct Lists {
    singles: u32,
    longer: Vec<(u32, Way)>,
    numbers: FxHashMap<(u32, Way), u32>,
}

impl Lists {
    const EMPTY: u32 = 0;

    #[inline(always)]
    fn with(&mut self, list: u32, state: u32, column: usize) -> u32 {
        let way = state << COLUMN_BITS | column as u32;
        match (list, state) {
            (_, NEVER) => list,
            (Self::EMPTY, _) => way,
            _ => *self.numbers.entry((list, way)).or_insert_with(|| {
                self.longer.push((list, way));
                self.singles + self.longer.len() as u32 - 1
            }),
        }
    }

    /// The rest of the list, and its last way.
    #[inline(always)]
    fn split(&self, list: u32) -> (u32, Way) {
        list.checked_sub(self.singles)
            .map_or((Self::EMPTY, list), |at| self.longer[at as usize])
    }
}

struct Counter<'a> {
    pass: &'a Pass<'a>,
    plies: &'a mut [PlySeen],
    /// The wall's stones and its state; then its state without the top stone of each column.
    stones: usize,
    state: u32,
    earlier: Vec<u32>,
    sides: [Sorted; 2],
    lists: Lists,
    tally: Tally,
    /// The right's fillings that end a position: without a line, and with.
    endings: [Vec<u64>; 2],
}

impl<'a> Pass<'a> {
    pub(super) fn new(cut: Cut<'a>, weights: Weights) -> Self {
        let lines = [&cut.left, &cut.right].map(|side| SideLines::new(&cut, side));
        let columns = cut
            .wall
            .clone()
            .map(|col| cells_of(cut.geometry.game, col..col + 1))
            .collect();
        Self {
            cut,
            weights,
            lines,
            columns,
        }
    }

    #[inline(always)]
    pub(super) fn count(
        &self,
        walls: Range<u64>,
        plies: &mut [PlySeen],
        budget: &Budget<'_>,
    ) -> Result<(), Stopped> {
        let cut = &self.cut;
        let lists = Lists {
            singles: (cut.turns.states(cut.wall.end) as u32) << COLUMN_BITS,
            longer: Vec::new(),
            numbers: FxHashMap::default(),
        };
        let mut counter = Counter {
            pass: self,
            plies,
            stones: 0,
            state: NEVER,
            earlier: Vec::new(),
            sides: Default::default(),
            lists,
            tally: Tally::default(),
            endings: Default::default(),
        };
        for number in walls {
            budget.check()?;
            counter.count(cut.stacks.digits(number, cut.wall.len()).collect());
        }
        Ok(())
    }
}

impl Counter<'_> {
    #[inline(always)]
    fn count(&mut self, mut stacks: Vec<u16>) {
        let Pass {
            cut,
            weights,
            lines,
            columns,
        } = self.pass;
        let wall = cut.stacks.board(&stacks, cut.wall.start);
        (self.stones, self.state) = (wall.ply(), cut.turns.after(0, OPEN, &stacks));
        self.earlier.clear();
        for at in 0..stacks.len() {
            let stack = stacks[at];
            stacks[at] = cut.stacks.0[usize::from(stack)].below as u16;
            self.earlier.push(cut.turns.after(0, OPEN, &stacks));
            stacks[at] = stack;
        }
        if self.state == NEVER && self.earlier.iter().all(|&state| state == NEVER) {
            return;
        }
        for ((lines, side), sorted) in lines
            .iter()
            .zip([&cut.left, &cut.right])
            .zip(&mut self.sides)
        {
            lines.sort(cut, side, wall, columns, sorted);
        }
        for left in cut.left.groups.chunk_by(|one, next| one.lead == next.lead) {
            // A leads by one after A's move, and by none after B's.
            let rights = [1, 0].map(|total| cut.right.leading(total - lead(wall) - left[0].lead));
            if weights.even > 0 && rights.iter().any(|right| !right.is_empty()) {
                self.tally_free(left);
                for right in rights {
                    self.join(left, right, None);
                }
            }
            for (last, right) in Player::BOTH.into_iter().zip(rights) {
                if !right.is_empty() {
                    self.tally_won(left, last);
                    self.join(left, right, Some(last));
                }
            }
        }
    }

    #[inline(always)]
    fn tally_free(&mut self, left: &[Group]) {
        let cut = &self.pass.cut;
        self.tally.restart(left.len());
        for (at, group) in left.iter().enumerate() {
            for word in group.words.clone() {
                for bit in Bits([self.sides[0].free[word]]) {
                    let state = cut.turns.after(
                        cut.wall.len(),
                        self.state,
                        cut.left.stacks(64 * word + bit),
                    );
                    self.tally.add(state << COLUMN_BITS, at);
                }
            }
        }
    }

    #[inline(always)]
    fn tally_won(&mut self, left: &[Group], last: Player) {
        let cut = &self.pass.cut;
        let (read, width) = (cut.wall.len(), cut.left.cols.len());
        let lasts = &self.sides[0].won[last.index()][1..];
        self.tally.restart(left.len());
        for (at, group) in left.iter().enumerate() {
            for word in group.words.clone() {
                let (mut lists, mut any) = ([Lists::EMPTY; 64], 0);
                for (col, lasts) in lasts.iter().enumerate() {
                    any |= lasts[word];
                    for bit in Bits([lasts[word]]) {
                        let stacks = cut.left.stacks(64 * word + bit);
                        let state = match col.checked_sub(width) {
                            Some(in_wall) => cut.turns.after(read, self.earlier[in_wall], stacks),
                            None => {
                                let below = cut.stacks.0[usize::from(stacks[col])].below as u16;
                                let state = cut.turns.after(read, self.state, &stacks[..col]);
                                let state = cut.turns.after(read + col, state, &[below]);
                                cut.turns.after(read + col + 1, state, &stacks[col + 1..])
                            }
                        };
                        lists[bit] =
                            self.lists
                                .with(lists[bit], state, (col + 1).saturating_sub(width));
                    }
                }
                for bit in Bits([any]) {
                    self.tally.add(lists[bit], at);
                }
            }
        }
    }

    /// Adds the positions that the tally of `left` makes with `right`. With lines, they are `last`'s.
    #[inline(always)]
    fn join(&mut self, left: &[Group], right: &[Group], last: Option<Player>) {
        let Pass { cut, weights, .. } = self.pass;
        let (words, sorted) = (words_of(right), &self.sides[1]);
        let free = &sorted.free[words.clone()];
        let [plain, lined] = &mut self.endings;
        // By the stones of both sides, which go up in twos in each.
        let mut sums = [0; 64];
        for (mut list, counts) in self.tally.iter() {
            if list == Lists::EMPTY || right.is_empty() {
                continue;
            }
            for endings in [&mut *plain, &mut *lined] {
                endings.clear();
                endings.resize(words.len(), 0);
            }
            while list != Lists::EMPTY {
                let way;
                (list, way) = self.lists.split(list);
                let endings = cut.endings(way >> COLUMN_BITS, right[0].lead);
                add_both(plain, endings, free);
                if let (Some(last), column @ 1..) = (
                    last.filter(|_| weights.even > 0),
                    way as usize % (1 << COLUMN_BITS),
                ) {
                    add_both(
                        lined,
                        endings,
                        &sorted.won[last.index()][cut.right.cols.len() + column][words.clone()],
                    );
                }
            }
            for group in right {
                let within = group.words.start - words.start..group.words.end - words.start;
                let ways = match last {
                    None => ones(&plain[within]) * weights.even,
                    Some(_) => {
                        ones(&plain[within.clone()]) * weights.left_alone
                            + ones(&lined[within]) * weights.even
                    }
                };
                for (own, &count) in left.iter().zip(counts) {
                    sums[(own.stones + group.stones) / 2 % 64] += ways * u64::from(count);
                }
            }
        }
        let odd = right
            .first()
            .map_or(0, |group| (group.stones + left[0].stones) % 2);
        for (seen, sum) in self
            .plies
            .iter_mut()
            .skip(self.stones + odd)
            .step_by(2)
            .zip(sums)
        {
            *if last.is_some() {
                &mut seen.all.won
            } else {
                &mut seen.all.open
            } += sum;
        }
    }
}

/// Adds to `all` the fillings that are in both of the others.
#[inline(always)]
fn add_both(all: &mut [u64], one: &[u64], other: &[u64]) {
    for (all, (one, other)) in all.iter_mut().zip(one.iter().zip(other)) {
        *all |= one & other;
    }
}

#[inline(always)]
fn ones(words: &[u64]) -> u64 {
    let mut ones = 0;
    for word in words {
        ones += u64::from(word.count_ones());
    }
    ones
}
