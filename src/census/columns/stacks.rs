//! What one column can hold: any stones in which only the top one may complete an upright line.

use crate::game::{Bits, Board, Game, Player};

#[derive(Clone, Copy, Debug)]
pub(super) struct Stack {
    /// In the first column.
    stones: Board<1>,
    pub(super) height: usize,
    /// The stack without its top stone, and with one more of each player's.
    pub(super) below: usize,
    pub(super) above: [Option<usize>; 2],
}

/// Numbered by height, from the empty one.
pub(super) struct Stacks(pub(super) Vec<Stack>);

impl Stacks {
    pub(super) fn new(game: Game) -> Self {
        let mut all = vec![Stack {
            stones: Board::default(),
            height: 0,
            below: 0,
            above: [None; 2],
        }];
        let mut at = 0;
        while let Some(&Stack { stones, height, .. }) = all.get(at) {
            let cell = |height: usize| (game.rows() - 1 - height) * game.cols();
            let has_line = |player| {
                height >= game.k()
                    && (height - game.k()..height)
                        .all(|at| stones.stones(player).contains(cell(at)))
            };
            if height < game.rows() && !Player::BOTH.into_iter().any(has_line) {
                for player in Player::BOTH {
                    all[at].above[player.index()] = Some(all.len());
                    all.push(Stack {
                        stones: stones.with(player, cell(height)),
                        height: height + 1,
                        below: at,
                        above: [None; 2],
                    });
                }
            }
            at += 1;
        }
        Self(all)
    }

    /// How many there are, without making them.
    pub(super) fn count(game: Game) -> f64 {
        // The line-free stacks of each height: the top run has 1 to k − 1 stones.
        let mut free = vec![1.0];
        for height in 1..game.rows() {
            let runs = (1..game.k().min(height + 1)).map(|run| {
                if run == height {
                    2.0
                } else {
                    free[height - run]
                }
            });
            free.push(runs.sum());
        }
        1.0 + 2.0 * free.iter().sum::<f64>()
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// The stacks that `number` spells in base [`Self::len`], the lowest digit first.
    pub(super) fn digits(
        &self,
        number: u64,
        count: usize,
    ) -> impl Iterator<Item = u16> + Clone + use<> {
        let base = self.len() as u64;
        (0..count).scan(number, move |rest, _| {
            Some((std::mem::replace(rest, *rest / base) % base) as u16)
        })
    }

    /// The board that has `stacks` in the columns from `first` on.
    #[inline]
    pub(super) fn board(&self, stacks: &[u16], first: usize) -> Board<1> {
        let stones = |player| {
            (first..)
                .zip(stacks)
                .fold(Bits::EMPTY, |all, (col, &stack)| {
                    all | self.0[usize::from(stack)].stones.stones(player) << col
                })
        };
        Board(Player::BOTH.map(stones))
    }
}

/// A's stones less B's.
#[inline]
pub(super) fn lead(board: Board<1>) -> i32 {
    board.0[0].len() as i32 - board.0[1].len() as i32
}

/// The cells of the columns `cols`.
pub(super) fn cells_of(game: Game, cols: std::ops::Range<usize>) -> Bits<1> {
    (0..game.cells())
        .filter(|cell| cols.contains(&(cell % game.cols())))
        .collect()
}

/// The stones with none above them.
#[inline]
pub(super) fn tops(game: Game, board: Board<1>) -> Bits<1> {
    board.occupied() & !(board.occupied() << game.cols())
}
