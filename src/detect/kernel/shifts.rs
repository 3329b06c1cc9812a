//! Detection on any board, by shifting whole boards along each direction.

use super::Label;
use super::lanes::{Lane, Planes, Sets, each};
use crate::game::{Board, Geometry, Player, Status};
use crate::runtime::{Cpu, CpuPath};

#[inline(always)]
pub(super) fn label<C: Cpu, T: Lane, const L: usize, const N: usize, O: Label>(
    geometry: &Geometry<N>,
    planes: &Planes<T, L, N>,
    out: &mut [O],
) {
    let game = geometry.game;
    let [a_line, b_line] = Player::BOTH.map(|maker| O::of(game.line_outcome(maker).into()));
    let (draw, winnable, dead) = (
        O::of(Status::Draw),
        O::of(Status::Winnable),
        O::of(Status::DeadDraw),
    );
    let cells = T::of(game.cells());
    planes.map_into(
        out,
        #[inline(always)]
        |a, b| {
            if game.exact() {
                return each(draw, |lane| {
                    let board = Board([a.get(lane), b.get(lane)]);
                    let pending = || {
                        if O::SPLITS_PENDING && !board.has_fillable_line(geometry) {
                            dead
                        } else {
                            winnable
                        }
                    };
                    board
                        .outcome(geometry)
                        .map_or_else(pending, |outcome| O::of(outcome.into()))
                });
            }
            let ply = (*a | *b).len();
            // In a legal position only the last mover can have a line.
            let a_last: [T; L] = each(
                T::ZERO,
                #[inline(always)]
                |lane| T::mask(ply[lane] & T::ONE != T::ZERO),
            );
            let last = Sets::<T, L, N>::build(
                #[inline(always)]
                |word, lane| a.0[word][lane] & a_last[lane] | b.0[word][lane] & !a_last[lane],
            );
            let line = has_line::<C, T, L, N>(geometry, last);
            let live = if O::SPLITS_PENDING {
                fillable::<C, T, L, N>(geometry, [a, b], ply, line)
            } else {
                [T::ONE; L]
            };
            each(
                draw,
                #[inline(always)]
                |lane| {
                    let won = if a_last[lane] != T::ZERO {
                        a_line
                    } else {
                        b_line
                    };
                    let pending = if live[lane] != T::ZERO {
                        winnable
                    } else {
                        dead
                    };
                    let lineless = if ply[lane] == cells { draw } else { pending };
                    if line[lane] != T::ZERO { won } else { lineless }
                },
            )
        },
    );
}

/// Per lane, non-zero if a line lies wholly in the set.
#[inline(always)]
fn has_line<C: Cpu, T: Lane, const L: usize, const N: usize>(
    geometry: &Geometry<N>,
    set: Sets<T, L, N>,
) -> [T; L] {
    // Without wide registers, a block of large boards would be shuffled through memory.
    if N > 2 && C::PATH == CpuPath::Portable {
        return each(T::ZERO, |lane| T::mask(geometry.has_line(set.get(lane))));
    }
    let mut starts = Sets::EMPTY;
    for direction in geometry.directions() {
        let mut run = set;
        for &shift in direction.shifts() {
            run = run.and_shifted(shift.into());
        }
        starts = starts | run & Sets::splat(direction.starts);
    }
    starts.any()
}

/// Per lane, non-zero if [`Board::has_fillable_line`]. Lanes that are `won` may say either.
#[inline(always)]
fn fillable<C: Cpu, T: Lane, const L: usize, const N: usize>(
    geometry: &Geometry<N>,
    stones: [&Sets<T, L, N>; 2],
    ply: [T; L],
    won: [T; L],
) -> [T; L] {
    let (cells, k) = (geometry.game.cells(), T::of(geometry.game.k()));
    let moves_left = |player: Player| -> [T; L] {
        let (all, first) = (
            T::of((cells + 1 - player.index()) / 2),
            T::of(1 - player.index()),
        );
        each(
            T::ZERO,
            #[inline(always)]
            |lane| all - ((ply[lane] + first) >> T::ONE),
        )
    };

    // With k moves left any open line will do, which settles nearly every lane of a large board.
    let (mut sure, mut maybe) = (won, [T::ZERO; L]);
    for player in Player::BOTH {
        let (open, left) = (
            has_line::<C, T, L, N>(geometry, !*stones[player.opponent().index()]),
            moves_left(player),
        );
        sure = each(
            T::ZERO,
            #[inline(always)]
            |lane| sure[lane] | open[lane] & T::mask(left[lane] >= k),
        );
        maybe = each(
            T::ZERO,
            #[inline(always)]
            |lane| maybe[lane] | open[lane],
        );
    }
    let doubt: [T; L] = each(
        T::ZERO,
        #[inline(always)]
        |lane| maybe[lane] & T::mask(sure[lane] == T::ZERO),
    );
    if doubt.iter().fold(T::ZERO, |any, &lane| any | lane) == T::ZERO {
        return sure;
    }

    if N > 1 {
        let board = |lane| Board(stones.map(|stones| stones.get(lane)));
        let settle = |lane: usize| {
            T::mask(doubt[lane] != T::ZERO && board(lane).has_fillable_line(geometry))
        };
        return each(T::ZERO, |lane| sure[lane] | settle(lane));
    }
    let [a, b] = stones.map(|stones| &stones.0[0]);
    let (a_left, b_left) = (moves_left(Player::A), moves_left(Player::B));
    for line in geometry.lines() {
        let line = T::from_word(line.0[0]);
        sure = each(
            T::ZERO,
            #[inline(always)]
            |lane| {
                let need = (line & !(a[lane] | b[lane])).ones();
                let fills =
                    |opponent: T, left: T| T::mask((line & opponent == T::ZERO) & (need <= left));
                sure[lane] | fills(b[lane], a_left[lane]) | fills(a[lane], b_left[lane])
            },
        );
    }
    sure
}
