//! The table of counting methods: where each applies, what it costs and how it runs.
//!
//! Each method says which rules it is sound for by a match with no `_` arm and no `..`, so a new
//! rule does not compile until every method has been thought about. Misère only changes who wins
//! when a line is made, which [`Game::line_outcome`] settles for all of them.

use super::columns::{self, narrow};
use super::cost::Cost;
use super::part::Part;
use super::shards::Split;
use super::{CountError, Report, StopAt, games, lines, multisets, sweep, tally, walk};
use crate::game::Goal::{AvoidLine, MakeLine};
use crate::game::Length::{AtLeast, Exactly, Renju};
use crate::game::Placement::{Free, Gravity};
use crate::game::{Game, Rules};
use crate::runtime::{Budget, CpuPath, Shard};

/// What a method is asked to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CountTask {
    /// Positions and classes by status. A method adds the games if they come at no extra cost.
    Positions,
    /// The same, with the value of every position.
    Values,
    /// The games by result.
    Games,
    /// Everything, with games that end at this stop and are also counted up to symmetry.
    StoppedGames(StopAt),
}

/// One count, as it is put to the methods.
#[derive(Clone, Copy)]
pub(super) struct CountJob {
    pub(super) game: Game,
    pub(super) task: CountTask,
    pub(super) threads: usize,
    /// The core-seconds of the best method so far. An estimate need not go beyond them.
    pub(super) seconds_to_beat: f64,
}

pub(super) struct CountMethod {
    pub(super) is_sound_for: fn(Rules) -> bool,
    pub(super) does: fn(CountTask) -> bool,
    /// `None` if the board is beyond the method, whatever the limits.
    pub(super) cost: fn(CountJob) -> Option<Cost>,
    pub(super) run: fn(CountJob, &Budget<'_>) -> Result<Report, CountError>,
    /// Shard files depend on which method splits a game, and on how it does so. For each [`Split`],
    /// at most one method applies to any game.
    pub(super) sharding: Option<Sharding>,
}

/// How a count of positions is cut into pieces that are dealt out to shards.
pub(super) struct Sharding {
    pub(super) split: Split,
    pub(super) pieces: fn(Game) -> u64,
    pub(super) count: CountShard,
}

type CountShard = fn(Game, Shard, CpuPath, &Budget<'_>) -> Result<Part, CountError>;

impl CountMethod {
    /// The cost of `job`, if this method can do it.
    pub(super) fn estimate(&self, job: CountJob) -> Option<Cost> {
        if (self.is_sound_for)(job.game.rules()) && (self.does)(job.task) {
            (self.cost)(job)
        } else {
            None
        }
    }
}

/// The methods that suit small boards come first, since a quick one ends the search for a better.
pub(super) static METHODS: [CountMethod; 8] = [
    FREE_SWEEP,
    GRAVITY_SWEEP,
    INCLUSION_EXCLUSION,
    LINES,
    COLUMNS,
    NARROW,
    MULTISETS,
    WALK,
];

/// Labels every board, with a bit for each.
pub(super) const FREE_SWEEP: CountMethod = CountMethod {
    is_sound_for: |rules| match rules {
        // A board's legality and status follow from its lines, and every symmetry keeps them.
        Rules(Free, MakeLine | AvoidLine, AtLeast) => true,
        // A board with a longer run is legal only if some order of moves avoids a run of k.
        Rules(Free, MakeLine | AvoidLine, Exactly) => false,
        // A board is legal only if alternate drops can build it.
        Rules(Gravity, MakeLine | AvoidLine, AtLeast | Exactly) => false,
        Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => false,
    },
    does: |task| matches!(task, CountTask::Positions | CountTask::Values),
    cost: |job| sweep::free_cost(job.game, job.task, job.threads),
    run: |job, budget| sweep::count_free(job.game, job.task, CpuPath::best(), budget),
    sharding: Some(Sharding {
        split: Split::Boards,
        pieces: sweep::piece_count,
        count: sweep::count_shard,
    }),
};

/// Plays every move on all the boards of a ply at once, with a bit for each.
pub(super) const GRAVITY_SWEEP: CountMethod = CountMethod {
    is_sound_for: |rules| match rules {
        // It follows the drops from the empty board, and ends a game at any run of k.
        Rules(Gravity, MakeLine | AvoidLine, AtLeast) => true,
        // It would take a longer run for a line.
        Rules(Gravity, MakeLine | AvoidLine, Exactly) => false,
        // It makes no moves but drops.
        Rules(Free, MakeLine | AvoidLine, AtLeast | Exactly) => false,
        Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => false,
    },
    does: |task| matches!(task, CountTask::Positions | CountTask::Values),
    cost: |job| sweep::gravity_cost(job.game, job.task, job.threads),
    run: |job, budget| sweep::count_gravity(job.game, job.task, CpuPath::best(), budget),
    sharding: None,
};

/// Finds the games from the number of line-free boards at each ply.
pub(super) const INCLUSION_EXCLUSION: CountMethod = CountMethod {
    is_sound_for: |rules| match rules {
        // Every part of a line-free board is line-free, so its stones may come in any order.
        Rules(Free, MakeLine | AvoidLine, AtLeast) => true,
        // Some orders of a longer run pass through a run of k, and end the game.
        Rules(Free, MakeLine | AvoidLine, Exactly) => false,
        // A stone cannot come before the one beneath it.
        Rules(Gravity, MakeLine | AvoidLine, AtLeast | Exactly) => false,
        Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => false,
    },
    does: |task| task == CountTask::Games,
    cost: |job| Some(games::line_free::cost(job.game, job.threads)),
    run: |job, budget| games::count(job.game, budget),
    sharding: None,
};

/// Counts positions from the lines, and visits only the symmetric ones.
const LINES: CountMethod = CountMethod {
    is_sound_for: |rules| match rules {
        // Every line-free board is legal, and so is one whose lines all share a cell.
        Rules(Free, MakeLine | AvoidLine, AtLeast) => true,
        // Whether k stones make a line depends on the cells beyond them too.
        Rules(Free, MakeLine | AvoidLine, Exactly) => false,
        // It would count boards with floating stones.
        Rules(Gravity, MakeLine | AvoidLine, AtLeast | Exactly) => false,
        Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => false,
    },
    does: |task| task == CountTask::Positions,
    cost: |job| lines::cost(job.game, job.threads),
    run: |job, budget| lines::count(job.game, budget),
    sharding: Some(Sharding {
        split: Split::Lines,
        pieces: lines::piece_count,
        count: |game, shard, _, budget| lines::count_shard(game, shard, budget),
    }),
};

/// Counts the two sides of a few middle columns apart, and multiplies.
const COLUMNS: CountMethod = CountMethod {
    is_sound_for: |rules| match rules {
        // Every part of a line-free board is line-free, so it is legal if drops can build it.
        Rules(Gravity, MakeLine | AvoidLine, AtLeast) => true,
        // Part of a longer run is a line, and a line depends on more than k columns.
        Rules(Gravity, MakeLine | AvoidLine, Exactly) => false,
        // It takes each column to be filled from the bottom.
        Rules(Free, MakeLine | AvoidLine, AtLeast | Exactly) => false,
        Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => false,
    },
    does: |task| task == CountTask::Positions,
    cost: |job| columns::cost(job.game, job.threads),
    run: |job, budget| run_whole(columns::count, job.game, budget),
    sharding: Some(Sharding {
        split: Split::Boards,
        pieces: columns::piece_count,
        count: columns::count,
    }),
};

/// Plays four in a row on four tall columns forwards, a block of boards at a time.
const NARROW: CountMethod = CountMethod {
    is_sound_for: |rules| match rules {
        // It follows the drops from the empty board, and ends a game at any run of four.
        Rules(Gravity, MakeLine | AvoidLine, AtLeast) => true,
        // A stone above a vertical line's cells could spoil it, so its dead draws would be wrong.
        Rules(Gravity, MakeLine | AvoidLine, Exactly) => false,
        // It takes each column to be filled from the bottom.
        Rules(Free, MakeLine | AvoidLine, AtLeast | Exactly) => false,
        Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => false,
    },
    does: |task| task == CountTask::Positions,
    cost: |job| narrow::cost(job.game, job.threads),
    run: |job, budget| run_whole(narrow::count, job.game, budget),
    sharding: Some(Sharding {
        split: Split::Boards,
        pieces: narrow::piece_count,
        count: narrow::count,
    }),
};

/// Counts games once for all the boards that have the same columns in some order.
const MULTISETS: CountMethod = CountMethod {
    is_sound_for: |rules| match rules {
        // No order of drops that builds a line-free board ends early, wherever its columns stand.
        Rules(Gravity, MakeLine | AvoidLine, AtLeast) => true,
        // An order may pass through a run of k, and that depends on where the columns stand.
        Rules(Gravity, MakeLine | AvoidLine, Exactly) => false,
        // It takes each column to be filled from the bottom.
        Rules(Free, MakeLine | AvoidLine, AtLeast | Exactly) => false,
        Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => false,
    },
    does: |task| task == CountTask::Games,
    cost: |job| multisets::cost(job.game, job.threads),
    run: |job, budget| multisets::count(job.game, budget),
    sharding: None,
};

/// Visits the positions one by one, and keeps them all.
const WALK: CountMethod = CountMethod {
    is_sound_for: |rules| match rules {
        // It plays each move by the rules. It assumes only that the board, without its history,
        // says whether the game is over, and that symmetric boards have the same futures.
        Rules(Free | Gravity, MakeLine | AvoidLine, AtLeast | Exactly) => true,
        // A board does not say whether its last move was a foul. So no method counts renju.
        Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => false,
    },
    does: |_| true,
    cost: |job| walk::cost(job.game, job.seconds_to_beat),
    run: |job, budget| match job.task {
        CountTask::StoppedGames(stop) => walk::count(job.game, stop, budget),
        CountTask::Positions | CountTask::Values | CountTask::Games => {
            walk::count(job.game, StopAt::End, budget)
        }
    },
    sharding: None,
};

fn run_whole(count: CountShard, game: Game, budget: &Budget<'_>) -> Result<Report, CountError> {
    let whole = count(game, Shard::WHOLE, CpuPath::best(), budget)?;
    Ok(tally::report(game, whole.plies()))
}
