//! Counts the positions of a game without gravity by status, in next to no memory.
//!
//! A board's status follows from the board alone, so nothing is stored and the work splits freely.
//! The small half's fillings lie along the lanes, a chunk at a time, and the large half's are run
//! past them, one of each orbit.

mod chunk;
mod subsets;

use arrayvec::ArrayVec;

pub(super) use self::chunk::CHUNK;
use self::chunk::{LaneChunk, Sides};
use self::subsets::Unions;
use super::halves::{Cells, Halves, Material, cycles, filling_counts};
use super::lines::StubbedLines;
use crate::census::CountError;
use crate::census::binomials::choose;
use crate::census::parallel;
use crate::census::part::Part;
use crate::census::tally::{PlyTally, add_plies};
use crate::game::{Game, Symmetry};
use crate::runtime::{Budget, CpuPath, Locked, Shard, Stopped};

/// Counts `shard`'s share of the positions. Shard files depend on the order of the pieces.
pub(in crate::census) fn count(
    game: Game,
    shard: Shard,
    path: CpuPath,
    budget: &Budget<'_>,
) -> Result<Part, CountError> {
    let halves = Halves::new(game);
    let fixed_by = |map| FixedBoards::new(&halves, map);
    let all_boards: Vec<_> = (0..halves.group.len()).map(fixed_by).collect();
    let mut pieces = Vec::new();
    let mut number = 0;
    for boards in &all_boards {
        for start in chunk_starts(&boards.lane_cycles) {
            if shard.is_dealt(number) {
                pieces.push(ChunkPiece { boards, start });
            }
            number += 1;
        }
    }
    let progress = budget.limits.progress();
    progress.stage("Counting", Some(pieces.iter().map(ChunkPiece::rows).sum()));
    let lines = StubbedLines::new(&halves.geometry, halves.large);
    let total = Locked::new(PlyTally::for_each_ply(game));
    parallel::for_each_index(pieces.len(), |at| {
        let plies = pieces[at].count(&halves, &lines, path, budget)?;
        add_plies(&mut total.lock(), &plies);
        progress.advance(pieces[at].rows());
        Ok::<(), Stopped>(())
    })?;
    Ok(Part::new(pieces.len(), total.into_inner()))
}

/// How many pieces all of a game's shards have between them.
pub(in crate::census) fn piece_count(game: Game) -> u64 {
    let halves = Halves::new(game);
    let of_map = |map| chunk_starts(&cycles(map, halves.small)).count() as u64;
    halves.group.iter().map(of_map).sum()
}

/// Where a chunk begins among the small half's fillings.
#[derive(Clone, Copy)]
struct ChunkStart {
    /// The last player's stones and the mover's.
    material: Material,
    /// The fillings of that material that earlier chunks have.
    skipped: usize,
}

/// The chunks of a half that has these `cycles`.
fn chunk_starts(cycles: &[Cells]) -> impl Iterator<Item = ChunkStart> + use<> {
    let counts = filling_counts(cycles);
    Material::up_to(cycles.iter().map(|cycle| cycle.len()).sum()).flat_map(move |material| {
        let starts = (0..counts[material] as usize).step_by(CHUNK);
        starts.map(move |skipped| ChunkStart { material, skipped })
    })
}

/// The boards that one symmetry leaves unchanged. For the identity that is all of them; the others
/// are for Burnside's lemma.
struct FixedBoards {
    is_everything: bool,
    lane_cycles: Vec<Cells>,
    row_cycles: Vec<Cells>,
    /// By their number, the stones that the last player can have in the row.
    last_stones: Vec<Vec<Orbit>>,
}

/// A set of stones that stands for all its images.
#[derive(Clone, Copy)]
struct Orbit {
    least: Cells,
    size: u64,
}

impl FixedBoards {
    fn new(halves: &Halves, map: usize) -> Self {
        let is_everything = map == 0;
        let group = if is_everything {
            &halves.group[..]
        } else {
            &halves.group[..1]
        };
        let row_cycles = cycles(&halves.group[map], halves.large);
        Self {
            is_everything,
            lane_cycles: cycles(&halves.group[map], halves.small),
            last_stones: orbits(&row_cycles, group),
            row_cycles,
        }
    }
}

/// The orbits under `group` of the unions of `cycles`, by their number of cells.
fn orbits(cycles: &[Cells], group: &[Symmetry]) -> Vec<Vec<Orbit>> {
    let cells: usize = cycles.iter().map(|cycle| cycle.len()).sum();
    let mut by_size = vec![Vec::new(); cells + 1];
    let images_of = |&cycle: &Cells| group.iter().map(|map| map.map(cycle)).collect();
    let cycle_images: Vec<Vec<_>> = cycles.iter().map(images_of).collect();
    let mut images = vec![Cells::EMPTY; group.len()];
    // A Gray code: each step adds or removes one cycle.
    for step in 1..=1_u64 << cycles.len() {
        let least = images[0];
        if images.iter().all(|&image| image >= least) {
            let stabiliser = images.iter().filter(|&&image| image == least).count();
            let size = (group.len() / stabiliser) as u64;
            by_size[least.len()].push(Orbit { least, size });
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
struct ChunkPiece<'a> {
    boards: &'a FixedBoards,
    start: ChunkStart,
}

/// A ply that a board can be at, and how many stones the mover then has in the row.
struct PlyInRow {
    ply: usize,
    mover_in_row: usize,
}

impl ChunkPiece<'_> {
    /// The one or two plies that go with so many stones of the last player's in the row.
    fn plies(&self, last_in_row: usize) -> ArrayVec<PlyInRow, 2> {
        let [last_in_lane, mover_in_lane] = self.start.material.0;
        let last = last_in_lane + last_in_row;
        let room = self.boards.last_stones.len() - 1 - last_in_row;
        let mut plies = ArrayVec::new();
        for mover in last.saturating_sub(1).max(mover_in_lane)..=last.min(mover_in_lane + room) {
            plies.push(PlyInRow {
                ply: last + mover,
                mover_in_row: mover - mover_in_lane,
            });
        }
        plies
    }

    /// The work, for the progress bar. Symmetric boards are too few to show.
    fn rows(&self) -> u64 {
        if !self.boards.is_everything {
            return 0;
        }
        let row_cells = self.boards.last_stones.len() - 1;
        let mut rows = 0;
        for (last_in_row, orbits) in self.boards.last_stones.iter().enumerate() {
            for ply in self.plies(last_in_row) {
                rows += orbits.len() as u64 * choose(row_cells - last_in_row, ply.mover_in_row);
            }
        }
        rows
    }

    /// The filling of each lane.
    fn lanes(&self) -> Vec<Sides<Cells>> {
        let cycles = &self.boards.lane_cycles;
        let [last_size, mover_size] = self.start.material.0;
        let mut lanes = Vec::with_capacity(CHUNK);
        let mut to_skip = self.start.skipped;
        for last in Unions::new(cycles, Cells::EMPTY).of_size(last_size) {
            let free = Unions::new(cycles, last);
            if let Some(left) = to_skip.checked_sub(free.count_of_size(mover_size)) {
                to_skip = left;
                continue;
            }
            for mover in free.of_size(mover_size).skip(to_skip) {
                lanes.push(Sides { last, mover });
                if lanes.len() == CHUNK {
                    return lanes;
                }
            }
            to_skip = 0;
        }
        lanes
    }

    fn count(
        &self,
        halves: &Halves,
        lines: &StubbedLines,
        path: CpuPath,
        budget: &Budget<'_>,
    ) -> Result<Vec<PlyTally>, Stopped> {
        let mut tallies = PlyTally::for_each_ply(halves.game());
        let chunk = LaneChunk::new(&halves.geometry, lines, &self.lanes(), path);
        for (last_in_row, orbits) in self.boards.last_stones.iter().enumerate() {
            let plies = self.plies(last_in_row);
            if plies.is_empty() {
                continue;
            }
            for orbit in orbits {
                budget.check()?;
                path.run(
                    #[inline(always)]
                    || {
                        let last = chunk.last_player(orbit.least, halves.large);
                        if !last.is_possible() {
                            return;
                        }
                        let free = Unions::new(&self.boards.row_cycles, orbit.least);
                        for &PlyInRow { ply, mover_in_row } in &plies {
                            let tally = chunk.count(&last, &free, mover_in_row, ply) * orbit.size;
                            if self.boards.is_everything {
                                tallies[ply].all += tally;
                            } else {
                                tallies[ply].symmetric += tally;
                            }
                        }
                    },
                );
            }
        }
        Ok(tallies)
    }
}
