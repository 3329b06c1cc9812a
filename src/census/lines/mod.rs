//! Counts the positions of a game without gravity from its lines, and visits only the few boards
//! that a symmetry leaves unchanged.
//!
//! The line-free boards come by [inclusion and exclusion](line_free). A won board is a position when
//! some cell lies on all its lines, since the last stone made them all. Such cells are neighbours
//! along one line, so there is one more of them than there are pairs of neighbours among them:
//!
//! ```text
//! X X X X X     With k = 4, the three middle cells lie on both lines, and they make two pairs.
//!   ^ ^ ^
//! ```
//!
//! So each won position is counted once if we add, for each cell, the boards whose lines all pass
//! through it, and take away the same for each pair of neighbours.

mod dead;
mod symmetric;
#[cfg(test)]
mod tests;

use super::cost::Cost;
use super::games::{self, line_free};
use super::part::Part;
use super::tally::{self, PlyTally};
use super::{CountError, Report, Subject, sweep};
use crate::game::{Bits, Game, Geometry, Symmetry};
use crate::runtime::{Budget, Shard};

/// `None` if the lines are too long, or the figures might overflow.
pub(super) fn cost(game: Game, threads: usize) -> Option<Cost> {
    if game.k() > dead::LONGEST_LINE || !sweep::is_countable(game) {
        return None;
    }
    let game = line_free::upright(game);
    let line_free = line_free::cost(game, threads);
    let dead = dead::cost(game);
    let symmetric = symmetric::cost(game);
    // With excused cells the colours cannot be swapped, which doubles the time and the memory.
    let runs = 2.0 * shared_cells(&Geometry::new(game)).len() as f64;
    Some(Cost {
        bytes: dead.bytes.max(2.0 * line_free.bytes) + symmetric.bytes,
        seconds: dead.seconds + runs * line_free.seconds + symmetric.seconds,
    })
}

/// A cell of a line, or two neighbouring cells of one, that stands for all its images.
struct SharedCells {
    cells: Bits<1>,
    images: i64,
}

impl SharedCells {
    /// How many times the boards whose lines all pass through them are added.
    fn weight(&self) -> i64 {
        if self.cells.len() == 1 {
            self.images
        } else {
            -self.images
        }
    }
}

fn shared_cells(geometry: &Geometry<1>) -> Vec<SharedCells> {
    let mut all = Vec::new();
    for &line in geometry.lines() {
        let mut previous = Bits::EMPTY;
        for cell in line {
            for cells in [Bits::single(cell), previous.with(cell)] {
                if !all.contains(&cells) {
                    all.push(cells);
                }
            }
            previous = Bits::single(cell);
        }
    }
    let group = Symmetry::group(geometry.game);
    let mut shared_cells = Vec::new();
    for cells in all {
        if group.iter().all(|symmetry| symmetry.map(cells) >= cells) {
            let fixing = group.iter().filter(|symmetry| symmetry.map(cells) == cells);
            let images = (group.len() / fixing.count()) as i64;
            shared_cells.push(SharedCells { cells, images });
        }
    }
    shared_cells
}

/// Counts the positions, their classes and the games.
pub(super) fn count(game: Game, budget: &Budget<'_>) -> Result<Report, CountError> {
    let whole = count_shard(game, Shard::WHOLE, budget)?;
    let mut report = tally::report(game, whole.plies());
    report.set(Subject::Games, Ok(games::from_tallies(game, whole.plies())));
    Ok(report)
}

/// Deals pieces of work out to shards in turn. Shard files depend on their order.
struct Dealer {
    shard: Shard,
    next: u64,
    /// How many this shard has had.
    taken: usize,
}

impl Dealer {
    /// Whether the next piece is this shard's.
    fn deal(&mut self) -> bool {
        let is_own = self.shard.is_dealt(self.next);
        self.next += 1;
        self.taken += usize::from(is_own);
        is_own
    }
}

pub(super) fn piece_count(game: Game) -> u64 {
    let game = line_free::upright(game);
    let sums = 1 + shared_cells(&Geometry::new(game)).len();
    (dead::runs(game).len() + sums + symmetric::piece_count(game)) as u64
}

/// Counts `shard`'s share of the sums.
pub(super) fn count_shard(
    game: Game,
    shard: Shard,
    budget: &Budget<'_>,
) -> Result<Part, CountError> {
    let geometry = Geometry::new(line_free::upright(game));
    let mut plies = PlyTally::for_each_ply(game);
    let mut dealer = Dealer {
        shard,
        next: 0,
        taken: 0,
    };
    // This needs the most memory, so a count that does not fit ends early.
    let mut runs = dead::runs(geometry.game);
    runs.retain(|_| dealer.deal());
    dead::count(&geometry, &runs, &mut plies, budget)?;

    // A count of boards with excused cells has the line-free ones too, which must be taken away again.
    let mut shared_cells = shared_cells(&geometry);
    let surplus: i64 = shared_cells.iter().map(SharedCells::weight).sum();
    let has_line_free = dealer.deal();
    shared_cells.retain(|_| dealer.deal());
    let steps = (usize::from(has_line_free) + shared_cells.len()) * geometry.lines().len();
    let progress = budget.limits.progress();
    progress.stage("Counting positions", Some(steps as u64));
    // The sum may wrap on its way, but it ends as a number of boards.
    let add_won = |tally: &mut PlyTally, weight: i64, boards: u64| {
        tally.all.won = tally
            .all
            .won
            .wrapping_add(boards.wrapping_mul(weight as u64));
    };
    if has_line_free {
        for (tally, boards) in plies.iter_mut().zip(boards(geometry.game, None, budget)?) {
            tally.all.line_free = boards;
            add_won(tally, -surplus, boards);
        }
    }
    for shared in shared_cells {
        let excused = boards(geometry.game, Some(shared.cells), budget)?;
        for (tally, boards) in plies.iter_mut().zip(excused) {
            add_won(tally, shared.weight(), boards);
        }
    }
    symmetric::count(&geometry, &mut || dealer.deal(), &mut plies, budget)?;
    Ok(Part::by_lines(dealer.taken, plies))
}

/// [`line_free::by_ply`], in machine words.
fn boards(
    game: Game,
    excused: Option<Bits<1>>,
    budget: &Budget<'_>,
) -> Result<Vec<u64>, CountError> {
    let mut boards = Vec::new();
    for count in line_free::by_ply(game, excused.map(Bits::resize), budget)? {
        boards.push(count.try_into().map_err(|_| CountError::Overflow)?);
    }
    Ok(boards)
}
