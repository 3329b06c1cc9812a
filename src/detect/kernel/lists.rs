//! Move lists to boards of one word with AVX2, eight lists at a time. The
//! [replay](crate::detect::replay) says why one test for a line is enough.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, Shr};

use bytemuck::cast;

use super::slices::{GROUP, Group};
use crate::game::{Cell, Game, Geometry};
use crate::runtime::CpuPath;

#[derive(Clone, Debug)]
pub(crate) struct ListReader {
    game: Game,
    /// For each direction, where its lines start and the shifts that find them.
    directions: Vec<(u64, [u32; 3])>,
}

impl ListReader {
    /// `None` unless the game and the CPU suit it. Under gravity, the heights are nibbles of 32 bits.
    pub(crate) fn new(game: Game, path: CpuPath) -> Option<Self> {
        let fits = game.cells() <= 64
            && game.k() <= 8
            && (!game.gravity() || (game.cols() <= 8 && game.rows() < 16));
        let has_avx2 = matches!(path, CpuPath::Avx2 | CpuPath::Avx512) && path.is_available();
        (fits && has_avx2 && !game.exact()).then(|| {
            let geometry = Geometry::<1>::new(game);
            let directions = geometry.directions().iter().map(|direction| {
                let shift = |round: usize| {
                    direction
                        .shifts()
                        .get(round)
                        .map_or(0, |&shift| shift.into())
                };
                (direction.starts.0[0], [0, 1, 2].map(shift))
            });
            Self {
                game,
                directions: directions.collect(),
            }
        })
    }

    /// Says whether the lists are all legal, and none empty. If so, it has filled `boards`.
    #[inline(always)]
    pub(crate) fn read(&self, lists: &[&[Cell]; GROUP], boards: &mut Group) -> bool {
        // SAFETY: `new` found AVX2.
        unsafe {
            match (self.game.cells() > 32, self.game.gravity()) {
                (false, false) => self.replay::<false, false>(lists, boards),
                (false, true) => self.replay::<false, true>(lists, boards),
                (true, false) => self.replay::<true, false>(lists, boards),
                (true, true) => self.replay::<true, true>(lists, boards),
            }
        }
    }

    #[target_feature(enable = "avx2")]
    fn replay<const WIDE: bool, const GRAVITY: bool>(
        &self,
        lists: &[&[Cell]; GROUP],
        [a, b, plies]: &mut Group,
    ) -> bool {
        let (mut lengths, mut lasts) = ([0; GROUP], [0; GROUP]);
        for (at, list) in lists.iter().enumerate() {
            if !(1..=64).contains(&list.len()) {
                return false;
            }
            let last = list[list.len() - 1];
            (lengths[at], lasts[at]) = (list.len() as u32, (last.row() | last.col() << 8) as u32);
        }
        // For the low and the high half of the board: A's and B's earlier stones, and the last one.
        let (mut stones, mut faults) = (
            [[[_mm256_setzero_si256(); GROUP / 8]; 3]; 2],
            _mm256_setzero_si256(),
        );
        for (at, lists) in lists.as_chunks::<8>().0.iter().enumerate() {
            let [lengths, lasts] = [lengths.as_chunks::<8>().0[at], lasts.as_chunks::<8>().0[at]];
            let found = self.eight::<WIDE, GRAVITY>(lists, lengths, cast(lasts), &mut faults);
            for half in 0..=usize::from(WIDE) {
                (0..3).for_each(|kind| stones[half][kind][at] = found[half][kind]);
            }
        }
        let [low, high]: &[[[u32; GROUP]; 3]; 2] = bytemuck::cast_ref(&stones);

        let mut flaws = 0;
        if WIDE {
            for at in 0..GROUP {
                [a[at], b[at]] =
                    [0, 1].map(|kind| u64::from(low[kind][at]) | u64::from(high[kind][at]) << 32);
            }
        }
        let has_ended = if WIDE {
            self.has_line(a) || self.has_line(b)
        } else {
            self.has_line(&low[0]) || self.has_line(&low[1])
        };
        for at in 0..GROUP {
            let is_second = (lengths[at] & 1).wrapping_sub(1);
            let after = |half: &[[u32; GROUP]; 3]| {
                [
                    half[0][at] | half[2][at] & !is_second,
                    half[1][at] | half[2][at] & is_second,
                ]
            };
            let (low, high) = (after(low), if WIDE { after(high) } else { [0; 2] });
            // Under gravity the heights have shown that no cell is played twice.
            if !GRAVITY {
                flaws |= ((low[0] | low[1]).count_ones() + (high[0] | high[1]).count_ones())
                    ^ lengths[at];
            }
            (a[at], b[at]) = (
                u64::from(low[0]) | u64::from(high[0]) << 32,
                u64::from(low[1]) | u64::from(high[1]) << 32,
            );
            plies[at] = lengths[at].into();
        }
        !has_ended && flaws == 0 && _mm256_testz_si256(faults, faults) == 1
    }

    #[inline(always)]
    fn has_line<T>(&self, boards: &[T; GROUP]) -> bool
    where
        T: Copy
            + Default
            + Into<u64>
            + BitAnd<Output = T>
            + BitOr<Output = T>
            + Shr<u32, Output = T>,
    {
        let mut lines = 0;
        for &(starts, [first, second, third]) in &self.directions {
            let mut runs = T::default();
            for &stones in boards {
                let run = stones & stones >> first;
                let run = run & run >> second;
                runs = runs | if third == 0 { run } else { run & run >> third };
            }
            lines |= runs.into() & starts;
        }
        lines != 0
    }

    /// Plays eight lists, one to a lane. A lane takes a move of A's and the reply at a time, each a
    /// byte for its row and one for its column. Whatever is illegal sets some bit of `faults`.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn eight<const WIDE: bool, const GRAVITY: bool>(
        &self,
        lists: &[&[Cell]; 8],
        lengths: [u32; 8],
        lasts: __m256i,
        faults: &mut __m256i,
    ) -> [[__m256i; 3]; 2] {
        let (rows, cols, none) = (
            self.game.rows() as i16,
            self.game.cols() as i16,
            _mm256_setzero_si256(),
        );
        let (words, lanes, or) = (
            |word| _mm256_set1_epi16(word),
            |lane| _mm256_set1_epi32(lane),
            |x, y| _mm256_or_si256(x, y),
        );
        let halves = |pairs| {
            [
                _mm256_and_si256(pairs, lanes(0xFFFF)),
                _mm256_srli_epi32::<16>(pairs),
            ]
        };
        // A shift of 32 or more gives no bit.
        let bit = |shifts| _mm256_sllv_epi32(lanes(1), shifts);
        let mut heights = none;
        let mut play = |moves, unplayed| {
            *faults = or(
                *faults,
                _mm256_subs_epu8(moves, words((cols - 1) << 8 | (rows - 1))),
            );
            if GRAVITY {
                // A stone's row and the height that it brings its column to must add up to the rows.
                let [first, second] =
                    halves(or(_mm256_maddubs_epi16(moves, words(4 << 8)), unplayed));
                let between = _mm256_add_epi32(heights, bit(first));
                heights = _mm256_add_epi32(between, bit(second));
                let both = _mm256_blend_epi16::<0xAA>(
                    _mm256_srlv_epi32(between, first),
                    _mm256_slli_epi32::<16>(_mm256_srlv_epi32(heights, second)),
                );
                let excess = _mm256_sub_epi16(_mm256_add_epi16(both, moves), words(rows));
                *faults = or(
                    *faults,
                    _mm256_andnot_si256(unplayed, _mm256_slli_epi16::<12>(excess)),
                );
            }
            let [first, second] = halves(or(
                _mm256_maddubs_epi16(moves, words(1 << 8 | cols)),
                unplayed,
            ));
            let high = |cells| {
                if WIDE {
                    bit(_mm256_xor_si256(cells, lanes(32)))
                } else {
                    none
                }
            };
            [[bit(first), bit(second)], [high(first), high(second)]]
        };

        let mut stones = [[none; 3]; 2];
        let longest = lengths.into_iter().fold(0, u32::max) as usize;
        // In each half of a lane, the moves before the last that are still to come, counting its own.
        let mut left = _mm256_sub_epi16(
            or(cast(lengths), _mm256_slli_epi32::<16>(cast(lengths))),
            lanes(2 << 16 | 1),
        );
        for start in (0..longest - 1).step_by(8) {
            let load = |at: usize, left| {
                let wanted = _mm256_cmpgt_epi16(
                    left,
                    _mm256_setr_epi16(0, 0, 2, 2, 4, 4, 6, 6, 0, 0, 2, 2, 4, 4, 6, 6),
                );
                let wanted = _mm256_slli_epi32::<16>(wanted);
                let from = |at: usize| lists[at].as_ptr().wrapping_add(start).cast();
                // SAFETY: a `Cell` is two bytes. A lane is read only if its first move is before the
                // list's last, so both of its moves are in the list.
                unsafe {
                    _mm256_setr_m128i(
                        _mm_maskload_epi32(from(at), _mm256_castsi256_si128(wanted)),
                        _mm_maskload_epi32(from(at + 4), _mm256_extracti128_si256::<1>(wanted)),
                    )
                }
            };
            let (w, x) = (
                load(0, _mm256_shuffle_epi32::<0x00>(left)),
                load(1, _mm256_shuffle_epi32::<0x55>(left)),
            );
            let (y, z) = (
                load(2, _mm256_shuffle_epi32::<0xAA>(left)),
                load(3, _mm256_shuffle_epi32::<0xFF>(left)),
            );
            for (half, (one, other)) in [
                (_mm256_unpacklo_epi32(w, x), _mm256_unpacklo_epi32(y, z)),
                (_mm256_unpackhi_epi32(w, x), _mm256_unpackhi_epi32(y, z)),
            ]
            .into_iter()
            .enumerate()
            {
                if start + 4 * half + 1 >= longest {
                    break;
                }
                for moves in [
                    _mm256_unpacklo_epi64(one, other),
                    _mm256_unpackhi_epi64(one, other),
                ] {
                    let [low, high] = play(moves, _mm256_cmpgt_epi16(words(1), left));
                    for player in 0..2 {
                        stones[0][player] = or(stones[0][player], low[player]);
                        stones[1][player] = or(stones[1][player], high[player]);
                    }
                    left = _mm256_sub_epi16(left, words(2));
                }
            }
        }
        [[stones[0][2], _], [stones[1][2], _]] = play(lasts, lanes(-1 << 16));
        stones
    }
}
