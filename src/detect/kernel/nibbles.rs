//! Detection on 3,3,3, a byte per position.
//!
//! The game has eight lines, so a set of lines is a byte. A player's stones are three nibbles
//! (cells 0 to 3, 4 to 7, and 8), and a 16-entry look-up per nibble says what those cells do for
//! each line.

use super::bytes::Bytes;
use super::{Cpu, Label, Planes, each};
use crate::game::{Game, Player, Status};

const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// The bits of an index into the table of labels.
const FULL: u8 = 1;
const A_LINE: u8 = 2;
const B_LINE: u8 = 4;
const FILLABLE: u8 = 8;

type Nibbles<V> = [V; 3];

struct Tables<V> {
    /// The lines of which this nibble misses no cell.
    whole: Nibbles<V>,
    /// The lines on which this nibble has a stone.
    touched: Nibbles<V>,
    /// The lines on which this nibble has an odd number of stones.
    odd: Nibbles<V>,
    ones: V,
    /// `FULL` for a nibble with all four stones.
    full: V,
    /// By ply, all ones if the player has fewer than 1, 2 or 3 moves left.
    short_of: [[V; 3]; 2],
    labels: V,
}

#[inline(always)]
pub(super) fn label<V: Bytes, C: Cpu, O: Label>(
    cpu: C,
    game: Game,
    planes: &Planes,
    out: &mut [O],
) {
    let tables = Tables::<V>::new::<C, O>(cpu, game);
    // SAFETY: a label is one byte, and each byte written below is copied from a label.
    let out: &mut [u8] =
        unsafe { std::slice::from_raw_parts_mut(out.as_mut_ptr().cast(), out.len()) };
    let [a, b] = planes.flat();
    let whole = out.len() / V::LEN * V::LEN;
    let (out, out_tail) = out.split_at_mut(whole);
    for ((a, b), out) in a
        .chunks_exact(V::LEN)
        .zip(b.chunks_exact(V::LEN))
        .zip(out.chunks_exact_mut(V::LEN))
    {
        tables.label::<C, O>(cpu, a, b).store(out);
    }

    let [a, b] =
        [a, b].map(|stones| each::<_, 64>(0, |at| stones.get(whole + at).copied().unwrap_or(0)));
    let mut labels = [0; 64];
    tables
        .label::<C, O>(cpu, &a[..V::LEN], &b[..V::LEN])
        .store(&mut labels[..V::LEN]);
    out_tail.copy_from_slice(&labels[..out_tail.len()]);
}

/// For each nibble and value, the lines for which `test(stones, cells)` holds, where `cells` are
/// the line's cells in that nibble and `stones` those of them that are set.
fn line_tables(test: fn(u16, u16) -> bool) -> Nibbles<[u8; 16]> {
    [0, 4, 8].map(|shift| {
        each(0, |value| {
            let cells = LINES.map(|line| line >> shift & 15);
            cells.iter().fold(0, |lines, &cells| {
                lines << 1 | u8::from(test(value as u16 & cells, cells))
            })
        })
    })
}

fn label_byte<O: Label>(game: Game, flags: u8) -> u8 {
    let status = match [A_LINE, B_LINE, FULL, FILLABLE].map(|flag| flags & flag != 0) {
        [true, ..] => game.line_outcome(Player::A).into(),
        [_, true, ..] => game.line_outcome(Player::B).into(),
        [_, _, true, _] => Status::Draw,
        [.., true] => Status::Winnable,
        [.., false] => Status::DeadDraw,
    };
    // SAFETY: a label is one initialised byte.
    unsafe { std::mem::transmute_copy(&O::of(status)) }
}

impl<V: Bytes> Tables<V> {
    #[inline(always)]
    fn new<C: Cpu, O: Label>(cpu: C, game: Game) -> Self {
        let short_of = |player| {
            [1, 2, 3].map(|moves| {
                each(0, |ply| {
                    if game.moves_left(player, ply.min(9)) < moves {
                        !0
                    } else {
                        0
                    }
                })
            })
        };
        Self {
            whole: Self::load(cpu, line_tables(|stones, cells| stones == cells)),
            touched: Self::load(cpu, line_tables(|stones, _| stones != 0)),
            odd: Self::load(cpu, line_tables(|stones, _| stones.count_ones() % 2 == 1)),
            ones: V::table(cpu, each(0, |value| value.count_ones() as u8)),
            full: V::table(cpu, each(0, |value| FULL * u8::from(value == 15))),
            short_of: [
                Self::load(cpu, short_of(Player::A)),
                Self::load(cpu, short_of(Player::B)),
            ],
            labels: V::table(cpu, each(0, |flags| label_byte::<O>(game, flags as u8))),
        }
    }

    #[inline(always)]
    fn load<C: Cpu>(cpu: C, tables: [[u8; 16]; 3]) -> [V; 3] {
        [
            V::table(cpu, tables[0]),
            V::table(cpu, tables[1]),
            V::table(cpu, tables[2]),
        ]
    }

    #[inline(always)]
    fn label<C: Cpu, O: Label>(&self, cpu: C, a: &[u16], b: &[u16]) -> V {
        let (a, b) = (nibbles::<V, C>(cpu, a), nibbles::<V, C>(cpu, b));
        let taken = [a[0].or(b[0]), a[1].or(b[1]), a[2].or(b[2])];
        // `FULL` is the bit that cell 8 has in its nibble.
        let full = self.full.look_up(taken[0].and(taken[1])).and(taken[2]);
        let mut flags = flag(cpu, self.lines(a), A_LINE)
            .or(flag(cpu, self.lines(b), B_LINE))
            .or(full);
        if O::SPLITS_PENDING {
            flags = flags.or(flag(cpu, self.fillable(cpu, [a, b], taken), FILLABLE));
        }
        self.labels.look_up(flags)
    }

    #[inline(always)]
    fn lines(&self, stones: Nibbles<V>) -> V {
        let [x, y, z] = look_up(self.whole, stones);
        x.and(y).and(z)
    }

    /// The open lines that their player has moves enough to fill.
    #[inline(always)]
    fn fillable<C: Cpu>(&self, cpu: C, stones: [Nibbles<V>; 2], taken: Nibbles<V>) -> V {
        let ply = self
            .ones
            .look_up(taken[0])
            .add(self.ones.look_up(taken[1]))
            .add(taken[2]);
        let [x, y, z] = look_up(self.odd, taken);
        // An open, unfinished line holds 0, 1 or 2 stones, all one player's.
        let one_stone = x.xor(y).xor(z);
        let [x, y, z] = look_up(self.touched, stones[0]);
        let by_a = x.or(y).or(z);
        let [x, y, z] = look_up(self.touched, stones[1]);
        let by_b = x.or(y).or(z);

        let all = splat(cpu, !0);
        let mut lines = splat::<V, C>(cpu, 0);
        for (short_of, own, other) in [
            (self.short_of[0], by_a, by_b),
            (self.short_of[1], by_b, by_a),
        ] {
            let [of_one, of_two, of_three] = look_up(short_of, [ply; 3]);
            let beyond = of_one.or(of_two.and(one_stone)).or(of_three.and_not(own));
            lines = lines.or(other.or(beyond).xor(all));
        }
        lines
    }
}

#[inline(always)]
fn splat<V: Bytes, C: Cpu>(cpu: C, byte: u8) -> V {
    V::table(cpu, [byte; 16])
}

#[inline(always)]
fn nibbles<V: Bytes, C: Cpu>(cpu: C, stones: &[u16]) -> Nibbles<V> {
    let [low, high] = V::split(cpu, stones);
    [low.to_index(cpu), low.shift_nibble().to_index(cpu), high]
}

#[inline(always)]
fn look_up<V: Bytes>(tables: [V; 3], indices: [V; 3]) -> [V; 3] {
    [
        tables[0].look_up(indices[0]),
        tables[1].look_up(indices[1]),
        tables[2].look_up(indices[2]),
    ]
}

/// `bit` in each byte that is not zero.
#[inline(always)]
fn flag<V: Bytes, C: Cpu>(cpu: C, bytes: V, bit: u8) -> V {
    let mut flag = bytes.min(splat(cpu, 1));
    for _ in 0..bit.trailing_zeros() {
        flag = flag.add(flag);
    }
    flag
}
