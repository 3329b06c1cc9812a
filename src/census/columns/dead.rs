//! Counts the dead draws, shape by shape.
//!
//! Whether a player could fill the gaps of a line depends only on the heights of the columns. So
//! each shape has its list of bans, "these cells are not all that player's", and a line-free
//! position is dead when it breaks none.

use super::cut::{Cut, Tally};
use super::side::{Side, words_of};
use super::stacks::lead;
use super::turns::{NEVER, OPEN};
use crate::game::continuation::is_fillable;
use crate::game::{Bits, Board, Player};
use crate::runtime::{Budget, Stopped};

type Ban = (Player, Bits<1>);

/// The fillings of one side that have its part of a shape. Only the words that hold some are kept.
struct Shaped {
    words: Vec<usize>,
    /// Those that break no ban by themselves, and those that break none with the wall in hand.
    allowed: Vec<u64>,
    kept: Vec<u64>,
    /// Each ban's cells in the wall, and the fillings that have the rest of it.
    bans: Vec<(Ban, Vec<u64>)>,
}

impl Shaped {
    fn new(cut: &Cut<'_>, side: &Side, occupied: Bits<1>, bans: &[Ban]) -> Self {
        let own = bans.iter().filter(|ban| ban.1.intersects(side.cells));
        let (shared, alone): (Vec<&Ban>, Vec<_>) =
            own.partition(|ban| ban.1.intersects(cut.wall_cells));
        let allow = |word| {
            (
                word,
                alone
                    .iter()
                    .fold(side.shaped(occupied, word), |allowed, ban| {
                        allowed & !side.holding(ban.0, ban.1, word)
                    }),
            )
        };
        let groups = side
            .groups
            .iter()
            .filter(|group| group.stones == (occupied & side.cells).len());
        let (words, allowed): (Vec<_>, Vec<_>) = groups
            .flat_map(|group| group.words.clone())
            .map(allow)
            .filter(|word| word.1 != 0)
            .unzip();
        let split = |&(player, cells): &Ban| {
            (
                (player, cells & cut.wall_cells),
                words
                    .iter()
                    .map(|&word| side.holding(player, cells, word))
                    .collect(),
            )
        };
        Self {
            bans: shared.into_iter().map(split).collect(),
            words,
            allowed,
            kept: Vec::new(),
        }
    }

    /// Says whether any filling goes with `wall`.
    #[inline(always)]
    fn keep(&mut self, wall: Board<1>) -> bool {
        self.kept.clone_from(&self.allowed);
        for (ban, holding) in &self.bans {
            if breaks(wall, ban) {
                for (kept, holding) in self.kept.iter_mut().zip(holding) {
                    *kept &= !holding;
                }
            }
        }
        self.kept.iter().any(|&word| word != 0)
    }

    /// Where the words from `start` to `end` of the whole side are among ours.
    fn among(&self, words: std::ops::Range<usize>) -> std::ops::Range<usize> {
        self.words.partition_point(|&word| word < words.start)
            ..self.words.partition_point(|&word| word < words.end)
    }
}

#[inline(always)]
fn breaks(board: Board<1>, &(player, cells): &Ban) -> bool {
    cells.is_subset(board.stones(player))
}

/// `None` if every position of this shape is winnable.
fn bans(
    cut: &Cut<'_>,
    occupied: Bits<1>,
    budget: &Budget<'_>,
) -> Result<Option<Vec<Ban>>, Stopped> {
    let mut lines = cut.geometry.lines().to_vec();
    lines.sort_by_key(|&line| (line & occupied).len());
    let mut bans: Vec<Ban> = Vec::new();
    for line in lines {
        for player in Player::BOTH {
            let cells = line & occupied;
            let is_implied = bans
                .iter()
                .any(|ban| ban.0 == player && ban.1.is_subset(cells));
            if !is_implied
                && (cells == line
                    || is_fillable(
                        &cut.geometry,
                        Board([occupied, Bits::EMPTY]),
                        player,
                        line,
                        budget,
                    )?)
            {
                if cells.is_empty() {
                    return Ok(None);
                }
                bans.push((player, cells));
            }
        }
    }
    Ok(Some(bans))
}

/// The line-free positions with these `heights` in which no line can be made.
#[inline(always)]
pub(super) fn count(
    cut: &Cut<'_>,
    heights: &[usize],
    tally: &mut Tally,
    budget: &Budget<'_>,
) -> Result<u64, Stopped> {
    let game = cut.geometry.game;
    let column = |col: usize| {
        (game.rows() - heights[col]..game.rows()).map(move |row| row * game.cols() + col)
    };
    let occupied: Bits<1> = (0..game.cols()).flat_map(column).collect();
    let Some(bans) = bans(cut, occupied, budget)? else {
        return Ok(0);
    };
    let [mut left, mut right] =
        [&cut.left, &cut.right].map(|side| Shaped::new(cut, side, occupied, &bans));
    if left.words.is_empty() || right.words.is_empty() {
        return Ok(0);
    }
    let leads: Vec<_> = cut
        .left
        .groups
        .chunk_by(|one, next| one.lead == next.lead)
        .map(|groups| (groups[0].lead, left.among(words_of(groups))))
        .filter(|lead| !lead.1.is_empty())
        .collect();
    let (mut dead, mut nodes) = (0, 0);
    let mut walls = vec![(Board::default(), OPEN, cut.wall.start)];
    let in_wall: Vec<_> = bans
        .iter()
        .filter(|ban| ban.1.is_subset(cut.wall_cells))
        .collect();
    while let Some((wall, state, col)) = walls.pop() {
        budget.tick(&mut nodes)?;
        if col < cut.wall.end {
            let lower = |height| cut.stacks.0.partition_point(|stack| stack.height < height);
            for stack in lower(heights[col])..lower(heights[col] + 1) {
                let (stack, read) = ([stack as u16], col - cut.wall.start);
                let (added, state) = (
                    cut.stacks.board(&stack, col),
                    cut.turns.after(read, state, &stack),
                );
                let wall = Board([wall.0[0] | added.0[0], wall.0[1] | added.0[1]]);
                if state != NEVER && !in_wall.iter().any(|ban| breaks(wall, ban)) {
                    walls.push((wall, state, col + 1));
                }
            }
        } else if right.keep(wall) && left.keep(wall) {
            for (left_lead, lefts) in &leads {
                let right_lead = (occupied.len() % 2) as i32 - lead(wall) - left_lead;
                let words = words_of(cut.right.leading(right_lead));
                let rights = right.among(words.clone());
                if right.kept[rights.clone()].iter().all(|&word| word == 0) {
                    continue;
                }
                tally.restart(1);
                for at in lefts.clone() {
                    for bit in Bits([left.kept[at]]) {
                        tally.add(
                            cut.turns.after(
                                cut.wall.len(),
                                state,
                                cut.left.stacks(64 * left.words[at] + bit),
                            ),
                            0,
                        );
                    }
                }
                for (state, count) in tally.iter() {
                    let endings = cut.endings(state, right_lead);
                    for at in rights.clone() {
                        let both = right.kept[at] & endings[right.words[at] - words.start];
                        dead += u64::from(count[0]) * u64::from(both.count_ones());
                    }
                }
            }
        }
    }
    Ok(dead)
}
