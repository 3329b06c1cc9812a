//! Positions and sequences of moves, ply by ply from any position.
//!
//! A *shape* is a set of newly taken cells. A *colouring* has a bit for each, in the cells' order,
//! set for the player who moves first. Each ply is a dense array by shape and colouring that holds
//! the sequences reaching that unfinished position, so nothing is hashed or sorted but the shapes.

use num_bigint::BigUint;
use rayon::prelude::*;

use crate::game::{Bits, Board, Cell, Geometry, MAX_WORDS, Player, Position, Symmetry, with_width};
use crate::runtime::{Budget, Limits, Stopped};

/// Up to here a position's sequences fit in 64 bits: 13! × 12! does.
const MAX_DEPTH: usize = 25;

/// What [`Position::perft`] counted. A limit leaves the lists short.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Perft {
    /// The distinct positions after 0, 1, 2… more moves.
    pub positions_by_ply: Vec<BigUint>,
    /// The legal sequences of 0, 1, 2… more moves.
    pub sequences_by_ply: Vec<BigUint>,
    /// The sequences of the whole depth, by their first move, unless a limit left that unknown.
    pub sequences_by_move: Option<Vec<(Cell, BigUint)>>,
}

impl Position {
    /// Counts what follows within `depth` moves, on any board.
    ///
    /// ```
    /// use inarow::{Game, Limits, Position};
    ///
    /// let perft = Position::new(Game::CONNECT4).perft(7, &Limits::default());
    /// assert_eq!(perft.positions_by_ply[7], 54_859_u32.into());
    /// assert_eq!(perft.sequences_by_ply[7], 823_536_u32.into());
    /// ```
    pub fn perft(&self, depth: usize, limits: &Limits) -> Perft {
        let budget = limits.start();
        let count = |position: &Position, depth, counts_last| with_width!(self.game(), N => Counter::<N>::new(position).count(depth, counts_last, &budget));
        limits.install(|| {
            let (positions_by_ply, sequences_by_ply): (Vec<_>, _) =
                count(self, depth, true).into_iter().unzip();
            let (group, mut known) = (Symmetry::group(self.game()), Vec::<(_, BigUint)>::new());
            let split = |(cell, child): (Cell, Position)| {
                let key = child.board::<MAX_WORDS>().canonical(&group);
                if !known.iter().any(|class| class.0 == key) {
                    known.push((
                        key,
                        count(&child, depth - 1, false)
                            .into_iter()
                            .nth(depth - 1)?
                            .1,
                    ));
                }
                known
                    .iter()
                    .find(|class| class.0 == key)
                    .map(|class| (cell, class.1.clone()))
            };
            let moves = self.children().filter(|_| depth > 0);
            let sequences_by_move = (positions_by_ply.len() > depth)
                .then(|| moves.map(split).collect())
                .flatten();
            Perft {
                positions_by_ply,
                sequences_by_ply,
                sequences_by_move,
            }
        })
    }
}

struct Counter<const N: usize> {
    geometry: Geometry<N>,
    root: Board<N>,
    first: Player,
    is_over: bool,
}

struct Layer<const N: usize> {
    /// Sorted.
    shapes: Vec<Bits<N>>,
    /// Rising.
    colourings: Vec<u32>,
    sequences: Vec<u64>,
}

impl<const N: usize> Counter<N> {
    fn new(root: &Position) -> Self {
        Self {
            geometry: Geometry::new(root.game()),
            root: root.board(),
            first: root.mover(),
            is_over: root.outcome().is_some(),
        }
    }

    /// Positions and sequences by ply. Unless it `counts_last` positions, those are left at 0.
    fn count(
        &self,
        depth: usize,
        counts_last: bool,
        budget: &Budget<'_>,
    ) -> Vec<(BigUint, BigUint)> {
        let mut plies = self.closed_form(depth);
        let mut layer = Layer {
            shapes: vec![Bits::EMPTY],
            colourings: vec![0],
            sequences: vec![u64::from(!self.is_over)],
        };
        let last = if plies.len() > depth { 0 } else { depth };
        for ply in 1..=last {
            let found = if layer.sequences.iter().all(|&count| count == 0) {
                (0, 0)
            } else if ply == depth && !counts_last {
                (0, self.sequences_after(&layer))
            } else if let Ok((next, found)) = self.advance(&layer, ply, ply < depth, budget) {
                layer = next;
                found
            } else {
                break;
            };
            plies.extend((ply == plies.len()).then(|| (found.0.into(), found.1.into())));
        }
        plies
    }

    /// Without gravity, any cells may be taken in any order until a line can have been made.
    fn closed_form(&self, depth: usize) -> Vec<(BigUint, BigUint)> {
        let mut plies = vec![(BigUint::from(1_u8), BigUint::from(1_u8))];
        let empty = self.geometry.game.cells() - self.root.ply();
        let soonest = |player: Player| {
            let gaps = self
                .root
                .open_lines(&self.geometry, player)
                .map(|line| (line & !self.root.occupied()).len())
                .min();
            gaps.map_or(empty, |gaps| {
                (2 * gaps).saturating_sub(usize::from(player == self.first))
            })
        };
        let free = if self.geometry.game.gravity() || self.is_over {
            0
        } else {
            Player::BOTH
                .map(soonest)
                .into_iter()
                .fold(empty, usize::min)
        };
        for ply in 1..=depth.min(free) {
            let (positions, sequences) = &plies[ply - 1];
            plies.push((
                positions * (empty + 1 - ply) / ply.div_ceil(2),
                sequences * (empty + 1 - ply),
            ));
        }
        if free == empty {
            plies.resize(depth + 1, Default::default());
        }
        plies
    }

    fn moves(&self, shape: Bits<N>) -> Bits<N> {
        self.geometry.playable(self.root.occupied() | shape)
    }

    fn sequences_after(&self, layer: &Layer<N>) -> u128 {
        let rows = layer
            .shapes
            .par_iter()
            .zip(layer.sequences.par_chunks(layer.colourings.len()));
        rows.map(|(&shape, row)| {
            self.moves(shape).len() as u128
                * row.iter().map(|&count| u128::from(count)).sum::<u128>()
        })
        .sum()
    }

    /// The next layer, which is left empty unless it `is_kept`, and its positions and sequences.
    fn advance(
        &self,
        before: &Layer<N>,
        ply: usize,
        is_kept: bool,
        budget: &Budget<'_>,
    ) -> Result<(Layer<N>, (u128, u128)), Stopped> {
        let game = self.geometry.game;
        // Each shape is made once, from the one without its first cell, which is never beneath another.
        let grown = |&shape: &Bits<N>| {
            let first = shape.first().unwrap_or(usize::MAX);
            self.moves(shape)
                .into_iter()
                .take_while(move |&cell| cell < first)
                .map(move |cell| shape.with(cell))
        };
        let count: usize = before
            .shapes
            .par_iter()
            .map(|shape| grown(shape).count())
            .sum();
        let colourings: Vec<u32> = (0..1 << ply.min(MAX_DEPTH))
            .filter(|word: &u32| word.count_ones() as usize == ply.div_ceil(2))
            .collect();
        let slots = if is_kept { count * colourings.len() } else { 0 };
        let bytes = 8 * (before.sequences.len() + slots + N * (before.shapes.len() + count))
            + (8 << ply.min(MAX_DEPTH));
        if ply > MAX_DEPTH || bytes as u64 > budget.limits.table_memory() {
            return Err(Stopped);
        }
        budget
            .limits
            .progress()
            .stage(&format!("ply {ply}"), Some(count as u64));
        let mut shapes = Vec::with_capacity(count);
        shapes.extend(before.shapes.iter().flat_map(grown));
        shapes.par_sort_unstable();
        let mut ranks = vec![0; 1 << (ply - 1)];
        (0..)
            .zip(&before.colourings)
            .for_each(|(rank, &word)| ranks[word as usize] = rank);

        let (mover, flip) = if ply % 2 == 1 {
            (self.first, 0)
        } else {
            (self.first.opponent(), !0)
        };
        let fill = |shape: Bits<N>, row: &mut [u64]| {
            let place = |cell: usize| (shape & Bits::below(cell)).len();
            let tops = if game.gravity() {
                shape & !(shape << game.cols())
            } else {
                shape
            };
            let mut parents = [&before.sequences[..0]; MAX_DEPTH];
            let mut removable = 0_u32;
            for cell in tops {
                let parent = before
                    .shapes
                    .binary_search(&shape.without(cell))
                    .expect("every shape is listed");
                parents[place(cell)] = &before.sequences[parent * before.colourings.len()..];
                removable |= 1 << place(cell);
            }
            let mask = |line: Bits<N>| {
                (line & shape)
                    .into_iter()
                    .fold(0_u32, |mask, cell| mask | 1 << place(cell))
            };
            // Each line as its own bits, and as those with the bits that would make it too long.
            let (mut lines, own) = (Vec::new(), self.root.stones(mover));
            for direction in self.geometry.directions().iter().filter(|_| is_kept) {
                for start in direction.line_starts(shape | own) & !direction.spoilt(own, game.k()) {
                    let line = direction.line(start, game.k());
                    lines.push((mask(line), mask(line | direction.flanks(start, game.k()))));
                }
            }
            let mut found = (0, 0);
            for (at, &word) in colourings.iter().enumerate() {
                let (own, mut sum) = (word ^ flip, 0);
                let mut last = own & removable;
                while last != 0 {
                    let below = (last & last.wrapping_neg()) - 1;
                    let rank: u32 = ranks[(word & below | word >> 1 & !below) as usize];
                    sum += parents[last.trailing_zeros() as usize][rank as usize];
                    last &= last - 1;
                }
                found = (found.0 + u128::from(sum > 0), found.1 + u128::from(sum));
                if is_kept {
                    row[at] = if lines.iter().fold(false, |made, &(line, flanked)| {
                        made | (own & flanked == line)
                    }) {
                        0
                    } else {
                        sum
                    };
                }
            }
            found
        };
        let mut sequences = vec![0; slots];
        let add = |one: (u128, u128), other: (u128, u128)| (one.0 + other.0, one.1 + other.1);
        let (width, batch) = (
            if is_kept { colourings.len() } else { 0 },
            ((1 << 16) / colourings.len()).max(1),
        );
        let mut rest = &mut sequences[..];
        let batches: Vec<_> = shapes
            .chunks(batch)
            .map(|shapes| {
                (
                    shapes,
                    rest.split_off_mut(..shapes.len() * width)
                        .unwrap_or_default(),
                )
            })
            .collect();
        let work = |(shapes, rows): (&[Bits<N>], &mut [u64])| {
            budget.check()?;
            budget.limits.progress().advance(shapes.len() as u64);
            Ok((0..shapes.len())
                .map(|at| fill(shapes[at], &mut rows[at * width..][..width]))
                .fold((0, 0), add))
        };
        let found = batches
            .into_par_iter()
            .map(work)
            .try_reduce(|| (0, 0), |one, other| Ok(add(one, other)))?;
        Ok((
            Layer {
                shapes,
                colourings,
                sequences,
            },
            found,
        ))
    }
}
