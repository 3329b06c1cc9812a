//! Puzzles with exactly one solution, found in games that the playing engine plays against itself.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::{Puzzle, PuzzleOptions};
use crate::advice::rank;
use crate::analysis::Solver;
use crate::analysis::promise::by_promise;
use crate::game::{Geometry, MAX_WORDS, Position};
use crate::runtime::{Budget, ColdSort, Limits, Stopped};
use crate::search::{Engine, ThreatSearch, with_node_limit};

/// With so few playouts the moves look natural, and a game soon has a winner.
const PLAYOUTS: u32 = 4;
/// A game that lasts so long past the first position that is wanted is likely to fill the board.
const LONGEST_GAME: usize = 80;
/// A game's wins by threats lie among its last so many positions.
const ENDING: usize = 16;
/// A position is passed over if a question about it takes more nodes.
const QUOTA: u64 = 400_000;
/// It is passed over far sooner if so many nodes of the quick search find no short win by threats.
const SCOUT_NODES: u64 = 2_000;
/// The size of a table changes how far that goes, so it must not depend on the machine.
const MEMORY: u64 = 128 << 20;
/// Unless only longer ones are wanted, a win by threats takes at most so many plies.
const LONGEST_BY_THREATS: usize = 9;
/// A puzzle of fours is spoilt by any other first move that wins as soon, up to so many plies.
const OBVIOUS: usize = 7;
/// Of the moves that look likeliest, so many are tried in place of each of the engine's.
const SLIPS: usize = 6;
/// After so many games in a row with no puzzle, the lengths may be less even. Then the kinds may be,
/// and at last the set is given up.
const LEAN_GAMES: usize = 15;
const LEANER_GAMES: usize = 100;
const BARREN_GAMES: usize = 300;

/// What the winner's moves are, in a puzzle from a [`Composer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PuzzleKind {
    /// Each is a four. No other first move wins by fours, at any length.
    Fours,
    /// Fours alone do not win. No other first move wins as soon.
    Threats,
}

/// Makes puzzles for games such as gomoku, from the playing engine's own games. Each has exactly one
/// solution, and a seed gives the same ones again.
#[derive(Clone, Debug)]
pub struct Composer {
    start: Position,
    kind: Option<PuzzleKind>,
    lengths: RangeInclusive<usize>,
    stones: RangeInclusive<usize>,
}

impl PuzzleKind {
    /// Puzzles of this kind are spread over so many lengths, if those can be found.
    fn spread(self) -> usize {
        match self {
            Self::Fours => 6,
            Self::Threats => 3,
        }
    }
}

/// A position that might make a puzzle of this kind.
struct Prospect {
    position: Position,
    kind: PuzzleKind,
}

/// How hard a puzzle is. They sort the easiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Grade {
    kind: PuzzleKind,
    plies: usize,
}

impl Grade {
    fn of(puzzle: &Puzzle) -> Self {
        let kind = if puzzle.options.fours {
            PuzzleKind::Fours
        } else {
            PuzzleKind::Threats
        };
        let plies = puzzle.solutions[0].plies;
        Self { kind, plies }
    }
}

impl Composer {
    /// For puzzles of both kinds and of 5 to 15 plies, from games that follow `start`. `None` unless
    /// the game is five in a row on more than 64 cells, without gravity or misère.
    pub fn new(start: Position) -> Option<Self> {
        let game = start.game();
        let is_suited = game.k() == 5 && game.cells() > 64 && !game.gravity() && !game.misere();
        is_suited.then_some(Self {
            start,
            kind: None,
            lengths: 5..=15,
            stones: 0..=usize::MAX,
        })
    }

    /// Only puzzles of this kind.
    #[must_use]
    pub fn with_kind(self, kind: PuzzleKind) -> Self {
        let kind = Some(kind);
        Self { kind, ..self }
    }

    /// Only puzzles whose solutions take so many plies.
    #[must_use]
    pub fn with_lengths(self, lengths: RangeInclusive<usize>) -> Self {
        Self { lengths, ..self }
    }

    /// Only positions with so many stones.
    #[must_use]
    pub fn with_stones(self, stones: RangeInclusive<usize>) -> Self {
        Self { stones, ..self }
    }

    /// So many puzzles, or fewer if hundreds of games in a row have none. Those of fours come first, and
    /// each kind goes from short to long. Each is from another game, and none is an image of another.
    ///
    /// # Errors
    /// If the time of `limits` runs out, or they cancel the work.
    pub fn compose(
        &self,
        count: usize,
        seed: u64,
        limits: &Limits,
    ) -> Result<Vec<Puzzle>, Stopped> {
        let budget = limits.start();
        let untimed = limits.clone().without_reports().without_time();
        let mut set = Set {
            composer: self,
            limits: untimed.with_threads(1).with_memory(MEMORY),
            most_of_a_kind: self.kind.map_or(count.div_ceil(2), |_| count),
            slack: 0,
            puzzles: Vec::new(),
        };
        let mut rng = Rng::with_seed(seed);
        let mut lean_games = 0;
        limits.progress().stage("puzzles:", Some(count as u64));
        while set.puzzles.len() < count && lean_games < BARREN_GAMES {
            let prospects = self.play(&mut rng, &budget)?;
            if set.take_one(&prospects, &budget)? {
                limits.progress().advance(1);
                lean_games = 0;
                continue;
            }
            lean_games += 1;
            if lean_games.is_multiple_of(LEAN_GAMES) {
                set.slack = count.min(2 * set.slack + 1);
            }
            if lean_games == LEANER_GAMES {
                set.most_of_a_kind = count;
            }
        }
        set.puzzles.cold_sort_by_key(Grade::of);
        Ok(set.puzzles)
    }

    /// Plays a game, and gives its prospects.
    fn play(&self, rng: &mut Rng, budget: &Budget<'_>) -> Result<Vec<Prospect>, Stopped> {
        let mut position = self.start;
        let mut positions = Vec::new();
        let last_ply = LONGEST_GAME.saturating_add(self.start.ply().max(*self.stones.start()));
        while position.outcome().is_none() && position.ply() < last_ply {
            budget.check()?;
            positions.push(position);
            // Players open in the middle, which the engine finds no better than the cells around it.
            let cell = match position.ply() {
                0 => by_promise(&position)[0].cell,
                _ => rank(&position, PLAYOUTS, rng)[0],
            };
            position = position.play(cell).expect("the move is legal");
        }
        let mut prospects = Vec::new();
        let mut add = |position: Position, kind| {
            if position.outcome().is_none() && self.stones.contains(&position.ply()) {
                prospects.push(Prospect { position, kind });
            }
        };
        for turn in &positions {
            let is_late = turn.ply() + ENDING >= position.ply();
            if is_late && position.outcome() == Some(turn.mover().into()) {
                add(*turn, PuzzleKind::Threats);
            }
            // The engine sees every win by fours coming, so those follow the moves of a player who does not.
            for slip in by_promise(turn).iter().take(SLIPS) {
                add(slip.child, PuzzleKind::Fours);
            }
        }
        Ok(prospects)
    }
}

/// The puzzles so far.
struct Set<'a> {
    composer: &'a Composer,
    /// For each search, beside its quota.
    limits: Limits,
    most_of_a_kind: usize,
    /// How many more than its even share a grade may have.
    slack: usize,
    puzzles: Vec<Puzzle>,
}

impl Set<'_> {
    /// Adds the first of a game's `prospects` that makes a puzzle, and says whether there was one.
    fn take_one(&mut self, prospects: &[Prospect], budget: &Budget<'_>) -> Result<bool, Stopped> {
        let solver = Solver::new(self.limits.clone()).without_book();
        for prospect in prospects {
            let puzzle = self.puzzle_at(prospect, &solver);
            budget.check()?;
            if let Some(puzzle) = puzzle.filter(|puzzle| self.is_new(&puzzle.board)) {
                self.puzzles.push(puzzle);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn puzzle_at(&self, prospect: &Prospect, solver: &Solver) -> Option<Puzzle> {
        let Prospect { position, kind } = prospect;
        if !self.has_room_for(*kind) || must_block(position) {
            return None;
        }
        let solve = |options| {
            let solver = solver.with_limits(with_node_limit(&self.limits, QUOTA));
            Some(solver.puzzle(position, options)).filter(|puzzle| puzzle.complete)
        };
        let within = |plies| PuzzleOptions::default().with_most_plies(plies);
        let by_fours = solve(PuzzleOptions::default().with_fours(true))?;
        match &by_fours.solutions[..] {
            [] if *kind == PuzzleKind::Threats => {
                let plies = self.length_by_threats(position, solver)?;
                solve(within(plies)).filter(|puzzle| puzzle.solutions.len() == 1)
            }
            [only] if self.has_room(Grade::of(&by_fours)) => {
                let rivals = solve(within(only.plies.min(OBVIOUS)))?.solutions;
                let is_unrivalled = (rivals.iter())
                    .all(|rival| rival.cell == only.cell && rival.plies == only.plies);
                is_unrivalled.then_some(by_fours)
            }
            _ => None,
        }
    }

    /// The plies of the shortest win, if there is room for a puzzle of threats that is so long, and no
    /// second move wins as soon.
    fn length_by_threats(&self, position: &Position, solver: &Solver) -> Option<usize> {
        let has_room = |&plies: &usize| {
            let kind = PuzzleKind::Threats;
            self.has_room(Grade { kind, plies })
        };
        let most = LONGEST_BY_THREATS.max(self.composer.lengths.start().saturating_add(1));
        let mut lengths = (1..=most.min(position.empty_cells())).filter(|plies| plies % 2 == 1);
        let longest = lengths.clone().rfind(has_room)?;
        // To rule a win out takes far longer than to find one, so only a win in hand is looked into.
        let found = ThreatSearch::new(position.game(), MEMORY)?.find_win(position, SCOUT_NODES)?;
        if found.at_most > longest + 2 {
            return None;
        }
        let search = solver.search(position.game());
        let limits = with_node_limit(&self.limits, QUOTA);
        let budget = limits.start();
        // A question that the quota cuts short ends each loop, as a win does.
        let may_win = |at: &Position, plies| {
            search.wins_within(at, position.mover(), plies, &budget) != Ok(false)
        };
        let plies = lengths.find(|&plies| plies > longest || may_win(position, plies));
        let plies = plies.filter(has_room)?;
        let candidates = by_promise(position);
        let mut wins = candidates.iter().filter(|it| may_win(&it.child, plies - 1));
        (wins.nth(1).is_none() && budget.check().is_ok()).then_some(plies)
    }

    fn is_new(&self, position: &Position) -> bool {
        let canonical = position.canonical();
        self.puzzles
            .iter()
            .all(|it| it.board.canonical() != canonical)
    }

    fn grades(&self) -> impl Iterator<Item = Grade> {
        self.puzzles.iter().map(Grade::of)
    }

    fn has_room_for(&self, kind: PuzzleKind) -> bool {
        let taken = self.grades().filter(|grade| grade.kind == kind).count();
        self.composer.kind.is_none_or(|wanted| wanted == kind) && taken < self.most_of_a_kind
    }

    fn has_room(&self, grade: Grade) -> bool {
        let taken = self.grades().filter(|&other| other == grade).count();
        self.has_room_for(grade.kind)
            && self.composer.lengths.contains(&grade.plies)
            && taken < self.most_of_a_kind.div_ceil(grade.kind.spread()) + self.slack
    }
}

/// Whether the opponent has a four, which gives the first move away.
fn must_block(position: &Position) -> bool {
    let board = position.board::<MAX_WORDS>();
    let opponent = position.mover().opponent();
    let threats =
        Geometry::new(position.game().lines_of(opponent)).completions(board.stones(opponent));
    threats.intersects(!board.occupied())
}
