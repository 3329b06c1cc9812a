//! Finds the dead draws among line-free positions: those where every line that its shape lets a
//! player fill has an enemy stone.

use super::Stack;
use super::last::{Last, Lines, Stacks};
use crate::census::seen::Seen;
use crate::game::continuation::is_fillable;
use crate::game::{Bits, Board, Game, Geometry, Player};
use crate::runtime::{Budget, Stopped};

/// The lines that can be filled, with the last column at one height.
struct Fillable {
    height: usize,
    across: Lines,
    /// By player, then by column, as in [`Stack::upright`].
    upright: [[u16; 4]; 2],
}

/// For some heights of the first three columns.
struct Shape<const W: usize> {
    /// For the heights of the last column at which not every position is winnable.
    fillable: Vec<Fillable>,
    /// Its stacks that leave no upright line to fill.
    spent: Stacks<W>,
}

pub(super) struct Shapes<const W: usize> {
    base: usize,
    all: Vec<Shape<W>>,
}

/// `None` if a line without stones can be filled.
fn fillable(
    geometry: &Geometry<1>,
    heights: [usize; 4],
    budget: &Budget<'_>,
) -> Result<Option<Fillable>, Stopped> {
    let height_of = |cell: usize| geometry.game.rows() - 1 - cell / 4;
    let cells = geometry.full.into_iter();
    let occupied: Bits<1> = cells
        .filter(|&cell| height_of(cell) < heights[cell % 4])
        .collect();
    let mut found = Fillable {
        height: heights[3],
        across: Lines::default(),
        upright: [[0; 4]; 2],
    };
    let mut lines = geometry.lines().to_vec();
    lines.sort_by_key(|&line| (line & occupied).len());
    for line in lines.into_iter().filter(|line| !line.is_subset(occupied)) {
        for player in Player::BOTH {
            if !is_fillable(
                geometry,
                Board([occupied, Bits::EMPTY]),
                player,
                line,
                budget,
            )? {
                continue;
            } else if !line.intersects(occupied) {
                return Ok(None);
            }
            let mut cells =
                Vec::from_iter(line.into_iter().map(|cell| (cell % 4, height_of(cell))));
            cells.sort_unstable();
            let ((col, start), (last_col, end)) = (cells[0], cells[3]);
            if col == last_col {
                found.upright[player.index()][col] |= 1 << start;
            } else {
                let field = usize::from(start < end) + 2 * usize::from(start > end);
                found.across.0[player.index()] |= 1 << (16 * field + end);
            }
        }
    }
    Ok(Some(found))
}

impl<const W: usize> Shapes<W> {
    pub(super) fn new(game: Game, stacks: &[Stack], budget: &Budget<'_>) -> Result<Self, Stopped> {
        let (geometry, base) = (Geometry::new(game), game.rows() + 1);
        let shape = |number: usize| {
            budget.check()?;
            let heights = |last| {
                [
                    number / base / base,
                    number / base % base,
                    number % base,
                    last,
                ]
            };
            let each = (0..base).map(|last| fillable(&geometry, heights(last), budget));
            let fillable: Vec<_> = each
                .filter_map(Result::transpose)
                .collect::<Result<_, _>>()?;
            let is_spent = |stack: &Stack| {
                fillable
                    .iter()
                    .any(|lines| lines.height == stack.height && lines.upright_in(3, stack) == 0)
            };
            Ok(Shape {
                spent: Stacks::such_that(stacks, is_spent),
                fillable,
            })
        };
        let all = (0..base.pow(3)).map(shape).collect::<Result<_, _>>()?;
        Ok(Self { base, all })
    }

    /// Adds the dead draws among `open` to `seen`, by the last column's height.
    #[inline(always)]
    pub(super) fn count_dead(
        &self,
        [a, b, c]: [&Stack; 3],
        open: &Stacks<W>,
        last: &Last<W>,
        seen: &mut [Seen],
    ) {
        let shape = &self.all[(a.height * self.base + b.height) * self.base + c.height];
        let clear = a.clear[0] & b.clear[1] & c.clear[2];
        for lines in &shape.fillable {
            let across = lines.across & clear;
            let [ends_a, ends_b] = across.ends();
            // Only a stone in the last column can still block one of these lines.
            let unblocked = (ends_a | ends_b) >> lines.height;
            if unblocked | lines.upright_in(0, a) | lines.upright_in(1, b) | lines.upright_in(2, c)
                == 0
            {
                seen[lines.height].dead +=
                    last.count_off(across, lines.height, [open, &shape.spent]);
            }
        }
    }
}

impl Fillable {
    /// The upright lines that `stack` leaves open in column `col`.
    #[inline(always)]
    fn upright_in(&self, col: usize, stack: &Stack) -> u16 {
        self.upright[0][col] & stack.upright[0] | self.upright[1][col] & stack.upright[1]
    }
}
