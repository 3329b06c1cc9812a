//! Pairings that repeat across the board, after Hales and Jewett.
//!
//! If each of a player's open lines holds a pair of empty cells, and no two pairs share a cell, the
//! opponent answers either cell with the other and stops every line. That needs no monotony, since
//! it counts no line of the opponent's. The pattern is found when it is asked for, and checked
//! against the board's own lines.

use super::steps::{Item, Link, Steps};
use crate::game::{Board, Geometry, MAX_WORDS, Player, WideBits};
use crate::runtime::Stopped;

/// The ways that lines run, as rows down and columns across.
type Way = (usize, isize);

/// Pairs that stop `maker`, and the move that the other player must make first if it is their turn
/// and one is needed.
pub(super) struct Pairing {
    pairs: Vec<[usize; 2]>,
    cell: Option<usize>,
}

impl Pairing {
    /// A move that keeps the lines stopped, unless any will.
    pub(super) fn keeper(&self) -> Option<usize> {
        self.cell.or(self.pairs.first().map(|pair| pair[0]))
    }

    /// `is_last` says that one cell is empty, so that a move there ends the game.
    pub(super) fn write(&self, is_last: bool, steps: &mut Steps<'_>) -> Result<Link, Stopped> {
        let pairs = |steps: &mut Steps<'_>| {
            steps.add(
                "pairs",
                self.pairs
                    .iter()
                    .map(|&pair| Item::<MAX_WORDS>::new(pair, None)),
            )
        };
        let Some(cell) = self.cell else {
            return pairs(steps);
        };
        let then = (!is_last).then(|| pairs(steps)).transpose()?;
        steps.add("move", [Item::<MAX_WORDS>::new([cell], then)])
    }
}

pub(super) fn find(
    geometry: &Geometry<MAX_WORDS>,
    board: Board<MAX_WORDS>,
    maker: Player,
) -> Option<Pairing> {
    let game = geometry.game;
    let (across, down) = (game.cols() >= game.k(), game.rows() >= game.k());
    let fitting = [
        ((0, 1), across),
        ((1, 0), down),
        ((1, 1), across && down),
        ((1, -1), across && down),
    ];
    let ways: Vec<Way> = fitting
        .into_iter()
        .filter_map(|(way, fits)| fits.then_some(way))
        .collect();
    // Each line of a torus needs a pair, and this is the smallest torus that has cells enough.
    let period = 2 * ways.len().max(1);
    let mut tile = vec![None; period * period];
    if period >= game.k() || !fill(&mut tile, &ways, period, &mut [0; 4]) {
        return None;
    }
    let (empty, lines): (_, Vec<_>) = (
        geometry.full & !board.occupied(),
        geometry.lines_in(!board.stones(maker.opponent())).collect(),
    );
    (0..period * period).find_map(|shift| {
        let pair = |cell: usize| {
            let (row, col) = (cell / game.cols(), cell % game.cols());
            let way: Way =
                tile[(row + shift / period) % period * period + (col + shift) % period]??;
            let (row, col) = (row + way.0, col.checked_add_signed(way.1)?);
            (row < game.rows() && col < game.cols()).then_some([cell, row * game.cols() + col])
        };
        let mut pairs: Vec<_> = (0..game.cells())
            .filter_map(pair)
            .filter(|pair| pair.iter().all(|&cell| empty.contains(cell)))
            .collect();
        let loose = lines.iter().filter(|line| {
            !pairs
                .iter()
                .any(|pair| pair.iter().all(|&cell| line.contains(cell)))
        });
        let blocks: Option<WideBits> = loose
            .map(|&line| line & empty)
            .reduce(|common, gap| common & gap);
        let cell = match blocks {
            Some(blocks) => Some(blocks.first().filter(|_| board.mover() != maker)?),
            None => None,
        };
        pairs.retain(|pair| cell.is_none_or(|cell| !pair.contains(&cell)));
        Some(Pairing { pairs, cell })
    })
}

/// Covers a torus with pairs, one on each of its lines. A pair's first cell holds its way.
fn fill(
    tile: &mut [Option<Option<Way>>],
    ways: &[Way],
    period: usize,
    served: &mut [u32; 4],
) -> bool {
    let Some(free) = tile
        .iter()
        .position(Option::is_none)
        .filter(|_| !ways.is_empty())
    else {
        return true;
    };
    let (row, col, side) = (
        (free / period) as isize,
        (free % period) as isize,
        period as isize,
    );
    for (number, &way) in ways.iter().enumerate() {
        let line = 1 << (row * way.1 - col * way.0 as isize).rem_euclid(side);
        for sign in [1, -1] {
            let other = ((row + sign * way.0 as isize).rem_euclid(side) * side
                + (col + sign * way.1).rem_euclid(side)) as usize;
            if served[number] & line == 0 && tile[other].is_none() {
                (tile[free], tile[other]) = (
                    Some((sign == 1).then_some(way)),
                    Some((sign != 1).then_some(way)),
                );
                served[number] ^= line;
                if fill(tile, ways, period, served) {
                    return true;
                }
                served[number] ^= line;
                (tile[free], tile[other]) = (None, None);
            }
        }
    }
    false
}
