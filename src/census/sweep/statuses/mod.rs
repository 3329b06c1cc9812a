//! Counts the positions of a game without gravity by status, in next to no memory.
//!
//! A board's status follows from the board alone, so nothing is stored and the work splits freely.
//! The small half's fillings lie along the lanes, a chunk at a time, and the large half's are run
//! past them, one of each symmetric family.

mod chunk;
mod subsets;

use crate::census::part::Part;
pub(super) use chunk::CHUNK;
use chunk::Chunk;
use rayon::prelude::*;
use subsets::Unions;

use super::lines::StubbedLines;
use super::split::{Cells, Class, Split, choose, cycles, filling_counts};
use crate::census::seen::{PlySeen, Seen, add_plies};
use crate::game::{Game, Symmetry};
use crate::runtime::{Budget, CpuPath, Shard, Stopped};

/// Counts `shard`'s share of the positions.
pub(super) fn count(
    game: Game,
    shard: Shard,
    path: CpuPath,
    budget: &Budget<'_>,
) -> Result<Part, Stopped> {
    let split = Split::new(game);
    let families: Vec<_> = (0..split.group.len())
        .map(|map| Family::new(&split, map))
        .collect();
    let dealt = (0..).zip(families.iter().flat_map(Family::pieces));
    let pieces: Vec<_> = dealt
        .filter_map(|(number, piece)| shard.is_dealt(number).then_some(piece))
        .collect();
    let progress = budget.limits.progress();
    progress.stage("Counting", Some(pieces.iter().map(Piece::rows).sum()));
    let lines = StubbedLines::new(&split.geometry, split.large);
    let nothing = || vec![PlySeen::default(); game.cells() + 1];
    let count_piece = |piece: &Piece<'_>| {
        let mut plies = nothing();
        path.run(
            #[inline(always)]
            || piece.count(&split, &lines, &mut plies, budget),
        )?;
        progress.advance(piece.rows());
        Ok(plies)
    };
    let add = |left, right| Ok(add_plies(left, right));
    let each = pieces.par_iter().with_max_len(1).map(count_piece);
    Ok(Part::new(pieces.len(), each.try_reduce(nothing, add)?))
}

/// How many pieces all of a game's shards have between them.
pub(in crate::census) fn piece_count(game: Game) -> u64 {
    let split = Split::new(game);
    let of_map = |map| chunks(&cycles(map, split.small)).count() as u64;
    split.group.iter().map(of_map).sum()
}

/// The class and first filling of each chunk of a half that has these `cycles`.
fn chunks(cycles: &[Cells]) -> impl Iterator<Item = (Class, usize)> + use<> {
    let counts = filling_counts(cycles);
    Class::up_to(cycles.iter().map(|cycle| cycle.len()).sum()).flat_map(move |class| {
        let firsts = (0..counts[class] as usize).step_by(CHUNK);
        firsts.map(move |first| (class, first))
    })
}

/// The boards that one symmetry leaves unchanged. For the identity that is all of them; the others
/// are for Burnside's lemma.
struct Family {
    is_everything: bool,
    lane_cycles: Vec<Cells>,
    row_cycles: Vec<Cells>,
    /// By size, the last player's stones in the row, and how many such sets each stands for.
    last_stones: Vec<Vec<(Cells, u64)>>,
}

impl Family {
    fn new(split: &Split, map: usize) -> Self {
        let is_everything = map == 0;
        let group = &split.group[..if is_everything { split.group.len() } else { 1 }];
        let row_cycles = cycles(&split.group[map], split.large);
        Self {
            is_everything,
            lane_cycles: cycles(&split.group[map], split.small),
            last_stones: orbits(&row_cycles, group),
            row_cycles,
        }
    }

    fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        chunks(&self.lane_cycles).map(move |(class, first)| Piece {
            family: self,
            class,
            first,
        })
    }
}

/// By size, the least of each orbit of the unions of `cycles`, with the size of the orbit.
fn orbits(cycles: &[Cells], group: &[Symmetry]) -> Vec<Vec<(Cells, u64)>> {
    let cells: usize = cycles.iter().map(|cycle| cycle.len()).sum();
    let mut by_size = vec![Vec::new(); cells + 1];
    let images_of = |&cycle: &Cells| group.iter().map(|map| map.map(cycle)).collect();
    let cycle_images: Vec<Vec<_>> = cycles.iter().map(images_of).collect();
    let mut images = vec![Cells::EMPTY; group.len()];
    // A Gray code: each step adds or removes one cycle.
    for step in 1..=1_u64 << cycles.len() {
        let set = images[0];
        if images.iter().all(|&image| image >= set) {
            let stabiliser = images.iter().filter(|&&image| image == set).count();
            by_size[set.len()].push((set, (group.len() / stabiliser) as u64));
        }
        if let Some(changes) = cycle_images.get(step.trailing_zeros() as usize) {
            for (image, &change) in images.iter_mut().zip(changes) {
                *image ^= change;
            }
        }
    }
    by_size
}

/// One chunk of lanes against every row: the unit that threads and shards are dealt.
struct Piece<'a> {
    family: &'a Family,
    /// The last player's stones and the mover's.
    class: Class,
    first: usize,
}

impl Piece<'_> {
    /// Given how many stones the last player has in the row: each ply that the board can be at,
    /// with how many the mover then has there.
    #[inline(always)]
    fn plies(&self, last_in_row: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let [last_in_lane, mover_in_lane] = self.class.0;
        let last = last_in_lane + last_in_row;
        let room = self.family.last_stones.len() - 1 - last_in_row;
        (last.saturating_sub(1)..=last).filter_map(move |mover| {
            let in_row = mover.checked_sub(mover_in_lane)?;
            (in_row <= room).then_some((last + mover, in_row))
        })
    }

    /// The work, for the progress bar. Symmetric boards are too few to show.
    fn rows(&self) -> u64 {
        let (by_size, mut rows) = (&self.family.last_stones, 0);
        for (size, sets) in by_size.iter().enumerate() {
            for (_, in_row) in self.plies(size).filter(|_| self.family.is_everything) {
                rows += sets.len() as u64 * choose(by_size.len() - 1 - size, in_row);
            }
        }
        rows
    }

    fn lanes(&self) -> Vec<[Cells; 2]> {
        let (cycles, [last_size, mover_size]) = (&self.family.lane_cycles, self.class.0);
        let (mut lanes, mut skip) = (Vec::with_capacity(CHUNK), self.first);
        for last in Unions::new(cycles, Cells::EMPTY).of_size(last_size) {
            let free = Unions::new(cycles, last);
            if let Some(left) = skip.checked_sub(free.count_of_size(mover_size)) {
                skip = left;
                continue;
            }
            let movers = free.of_size(mover_size).skip(std::mem::take(&mut skip));
            lanes.extend(movers.take(CHUNK - lanes.len()).map(|mover| [last, mover]));
            if lanes.len() == CHUNK {
                break;
            }
        }
        lanes
    }

    #[inline(always)]
    fn count(
        &self,
        split: &Split,
        lines: &StubbedLines,
        plies: &mut [PlySeen],
        budget: &Budget<'_>,
    ) -> Result<(), Stopped> {
        let family = self.family;
        let chunk = Chunk::new(&split.geometry, lines, &self.lanes());
        for (size, sets) in family.last_stones.iter().enumerate() {
            if self.plies(size).next().is_none() {
                continue;
            }
            for &(stones, orbit) in sets {
                budget.check()?;
                let last = chunk.last_player(stones, split.large);
                if !last.is_possible() {
                    continue;
                }
                let free = Unions::new(&family.row_cycles, stones);
                for (ply, in_row) in self.plies(size) {
                    let PlySeen { all, symmetric } = &mut plies[ply];
                    let sum: &mut Seen = if family.is_everything { all } else { symmetric };
                    *sum = *sum + chunk.count(&last, &free, in_row, ply) * orbit;
                }
            }
        }
        Ok(())
    }
}
