//! Numbers the bags of each ply from 0, without gaps.
//!
//! A bag's stacks are kept sorted, and bags are ordered by their last stack first. So a bag's number
//! is a sum over its places: how many bags agree with it after that place, and are less in it.

use crate::game::{Game, Player};

pub(super) const MOST_COLS: usize = 10;
const MOST_STACKS: usize = 1500;

/// What a column can hold without an upright line.
#[derive(Clone, Copy, Default)]
struct Stack {
    /// Each player's, in the first column.
    stones: [u64; 2],
    /// Its [`Share`].
    share: Share,
    top: Option<Player>,
    /// The stack without its top stone, which has a lower number.
    below: u16,
}

/// So many stones of each player, as `a * side + b`. Shares add as their stones do.
type Share = usize;

/// One more than the most stones that a player has.
fn side(game: Game) -> usize {
    game.cells().div_ceil(2) + 1
}

fn share_at(game: Game, ply: usize) -> Share {
    ply.div_ceil(2) * side(game) + ply / 2
}

/// `None` if there are too many.
fn stacks(game: Game) -> Option<Vec<Stack>> {
    let (mut all, mut at) = (vec![Stack::default()], 0);
    while let Some(&stack) = all.get(at) {
        let height = (stack.stones[0] | stack.stones[1]).count_ones() as usize;
        for player in Player::BOTH.into_iter().filter(|_| height < game.rows()) {
            let mut above = Stack {
                share: stack.share + [side(game), 1][player.index()],
                top: Some(player),
                below: at as u16,
                ..stack
            };
            above.stones[player.index()] |= 1 << ((game.rows() - 1 - height) * game.cols());
            let down =
                std::iter::successors(Some(&above), |stack| all.get(usize::from(stack.below)));
            let run = down.take_while(|stack| stack.top == Some(player)).count();
            if run < game.k() && (above.stones[player.index()].count_ones() as usize) < side(game) {
                all.push(above);
            }
        }
        at += 1;
        if all.len() > MOST_STACKS {
            return None;
        }
    }
    Some(all)
}

/// How many bags there are, by their columns less one and then by share. Tells `each` the same for
/// the bags of only the first 1, 2, 3… stacks.
fn tally(game: Game, stacks: &[Stack], mut each: impl FnMut(usize, &[f64])) -> Vec<f64> {
    let (side, shares) = (side(game), side(game).pow(2));
    let mut bags = vec![0.0; game.cols() * shares];
    for (number, stack) in stacks.iter().enumerate() {
        bags[stack.share] += 1.0;
        for at in shares..bags.len() {
            if at % shares >= stack.share && at % side >= stack.share % side {
                bags[at] += bags[at - shares - stack.share];
            }
        }
        each(number + 1, &bags);
    }
    bags
}

/// How many bags each ply has, or `None` if they cannot be numbered.
pub(super) fn sizes(game: Game) -> Option<Vec<f64>> {
    let is_narrow = (2..=MOST_COLS).contains(&game.cols()) && game.cells() <= 64;
    let bags = tally(game, &is_narrow.then(|| stacks(game))??, |_, _| {});
    let whole = &bags[bags.len() - side(game).pow(2)..];
    let sizes: Vec<_> = (0..=game.cells())
        .map(|ply| whole[share_at(game, ply)])
        .collect();
    sizes
        .iter()
        .all(|&size| size < u32::MAX.into())
        .then_some(sizes)
}

#[derive(Clone, Copy, Default)]
pub(super) struct Bag {
    stacks: [u16; MOST_COLS],
    /// Of the stacks up to and with each place.
    shares: [Share; MOST_COLS],
}

pub(super) struct Numbering {
    game: Game,
    stacks: Vec<Stack>,
    shares: usize,
    /// By [`Self::at`]: the ways to fill the places up to this one with lower stacks alone.
    before: Vec<u32>,
    /// By the same: the least stack, from this one on, that can be the last of those places.
    next: Vec<u16>,
}

impl Numbering {
    pub(super) fn bytes(game: Game) -> f64 {
        let stacks = stacks(game).map_or(MOST_STACKS, |stacks| stacks.len());
        (6 * game.cols() * side(game).pow(2) * stacks) as f64
    }

    /// For a game that has [`sizes`].
    pub(super) fn new(game: Game) -> Self {
        let stacks = stacks(game).expect("the game has sizes");
        let (shares, row) = (side(game).pow(2), stacks.len() + 1);
        let mut before = vec![0; game.cols() * shares * row];
        tally(game, &stacks, |lower, bags| {
            for (before, &bags) in before.chunks_exact_mut(row).zip(bags) {
                before[lower] = bags as u32;
            }
        });
        let mut next = vec![u16::MAX; before.len()];
        for (next, before) in next.chunks_exact_mut(row).zip(before.chunks_exact(row)) {
            for stack in (0..stacks.len()).rev() {
                let fits = before[stack + 1] > before[stack];
                next[stack] = if fits { stack as u16 } else { next[stack + 1] };
            }
        }
        Self {
            game,
            stacks,
            shares,
            before,
            next,
        }
    }

    #[inline(always)]
    fn at(&self, place: usize, share: Share, stack: u16) -> usize {
        (place * self.shares + share) * (self.stacks.len() + 1) + usize::from(stack)
    }

    #[inline(always)]
    fn stack(&self, number: u16) -> &Stack {
        &self.stacks[usize::from(number)]
    }

    pub(super) fn size(&self, ply: usize) -> usize {
        let (last, share) = (self.game.cols() - 1, share_at(self.game, ply));
        self.before[self.at(last, share, self.stacks.len() as u16)] as usize
    }

    pub(super) fn bag(&self, ply: usize, mut number: u32) -> Bag {
        let (mut bag, mut share) = (Bag::default(), share_at(self.game, ply));
        for place in (0..self.game.cols()).rev() {
            let before = &self.before[self.at(place, share, 0)..][..self.stacks.len()];
            let stack = before.partition_point(|&before| before <= number) - 1;
            (bag.stacks[place], bag.shares[place]) = (stack as u16, share);
            number -= before[stack];
            share -= self.stacks[stack].share;
        }
        bag
    }

    /// Goes on to the next bag of the ply, if there is one.
    #[inline(always)]
    pub(super) fn advance(&self, bag: &mut Bag) {
        let cols = self.game.cols();
        for place in 0..cols {
            let stack = self.next[self.at(place, bag.shares[place], bag.stacks[place] + 1)];
            let most = bag.stacks[..cols].get(place + 1).unwrap_or(&(u16::MAX - 1));
            if stack <= *most {
                bag.stacks[place] = stack;
                for lower in (0..place).rev() {
                    let share = bag.shares[lower + 1] - self.stack(bag.stacks[lower + 1]).share;
                    (bag.shares[lower], bag.stacks[lower]) =
                        (share, self.next[self.at(lower, share, 0)]);
                }
                return;
            }
        }
    }

    /// Gives `each` the number of the bag without a top stone of `last`'s, for each such stone.
    #[inline(always)]
    pub(super) fn parents(&self, bag: &Bag, last: Player, mut each: impl FnMut(u32)) {
        let (cols, stone) = (self.game.cols(), [side(self.game), 1][last.index()]);
        let term = |place, share, stack| self.before[self.at(place, share, stack)];
        // The places below the shortened stack's new one keep their terms.
        let mut kept = [0; MOST_COLS];
        for place in 1..cols {
            kept[place] =
                kept[place - 1] + term(place - 1, bag.shares[place - 1], bag.stacks[place - 1]);
        }
        // Those above its old one only lack a stone.
        let mut above = 0_u32;
        for from in (0..cols).rev() {
            let stack = self.stack(bag.stacks[from]);
            if stack.top == Some(last) {
                let (share, mut place, mut number) = (stack.share - stone, from, above);
                while place > 0 && bag.stacks[place - 1] > stack.below {
                    number += term(place, bag.shares[place - 1] + share, bag.stacks[place - 1]);
                    place -= 1;
                }
                let lower = place.checked_sub(1).map_or(0, |place| bag.shares[place]);
                each(number + term(place, lower + share, stack.below) + kept[place]);
            }
            // Where these stacks have no such stone the sum is junk, and is never used.
            above = above.wrapping_add(term(
                from,
                bag.shares[from].saturating_sub(stone),
                bag.stacks[from],
            ));
        }
    }

    /// Each player's stones, with the stacks in their order.
    #[inline(always)]
    pub(super) fn board(&self, bag: &Bag) -> [u64; 2] {
        let mut board = [0; 2];
        for (col, &stack) in bag.stacks[..self.game.cols()].iter().enumerate() {
            for (all, stones) in board.iter_mut().zip(self.stack(stack).stones) {
                *all |= stones << col;
            }
        }
        board
    }

    /// How many orders of the bag's columns give each of its boards.
    #[inline(always)]
    pub(super) fn repeats(&self, bag: &Bag) -> u32 {
        let (mut repeats, mut run) = (1, 1);
        for pair in bag.stacks[..self.game.cols()].windows(2) {
            run = 1 + run * u32::from(pair[0] == pair[1]);
            repeats *= run;
        }
        repeats
    }
}
