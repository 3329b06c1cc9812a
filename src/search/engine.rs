//! What every engine answers, and which engine serves which rules.

use super::alpha_beta::AlphaBeta;
use super::certify::{self, Link, ProofGoal, ProofOutput, Steps};
use super::portfolio::{CompleteSearch, Helpers, PortfolioEngine};
use super::pruning::Pruning;
use super::renju::RenjuSearch;
use super::strong::StrongGame;
use super::task::{FromTheRoot, Task};
use super::threats::outline::{Condensing, Outline};
use super::{Evaluation, ForcedWin, Proved, gravity};
use crate::game::{
    Cell, FollowUpPlay, Game, LocalDefence, Monotone, Outcome, Player, Position, SwappableColours,
    with_width,
};
use crate::runtime::{Budget, Decoder, Encoder, Limits, Stopped, Unusable};

/// On so few cells the complete search needs no help.
const SMALL_BOARD: usize = 20;

/// A search for the unfinished positions of one game, which remembers what it proves from one query
/// to the next. Threads may query it at the same time.
pub(crate) trait Engine: Send + Sync {
    /// The value and one move that keeps it, or what was proved before a limit ended the search.
    fn prove(&self, position: &Position, budget: &Budget<'_>) -> Proved;

    /// The value and plies. If the budget ends between the two, the value is still given.
    fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation;

    /// Whether `player` can force a win in at most `plies` more moves, counting both players'.
    fn wins_within(
        &self,
        position: &Position,
        player: Player,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped>;

    /// A win that has already been proved, where the engine keeps its moves. Only a book needs time for that.
    fn forced_win(&self, _position: &Position, _budget: &Budget<'_>) -> Option<ForcedWin> {
        None
    }

    /// The value, if a book has it together with a move that keeps it.
    fn recall(&self, _position: &Position, _budget: &Budget<'_>) -> Option<Outcome> {
        None
    }

    /// The outline of the win by threats that has been proved at exactly this position, if one has.
    fn outline(
        &self,
        _position: &Position,
        _work: &mut Condensing,
        _budget: &Budget<'_>,
    ) -> Result<Option<Outline>, Stopped> {
        Ok(None)
    }

    /// Writes the steps that reach `goal`, which must hold. `oracle` is the engine to ask for moves:
    /// this one, or one that wraps it.
    fn certify(
        &self,
        position: &Position,
        goal: ProofGoal,
        oracle: &dyn Engine,
        out: &mut ProofOutput<'_, '_>,
    ) -> Result<Link, Stopped> {
        certify::write_with_oracle(position, goal, oracle, out)
    }

    /// Lets the tables grow to only so much of their memory, and returns the most bytes that they can
    /// then hold. Those that are larger already stay so.
    fn cap_tables(&self, _cap: TableCap) -> u64 {
        0
    }

    /// Its own way to find a value, if it has more in hand than its tables while it does so.
    fn own_task<'a>(&'a self, _position: &'a Position) -> Option<Box<dyn Task + 'a>> {
        None
    }

    /// Writes those entries of its tables that would take long to prove again.
    fn save_tables(&self, _out: &mut Encoder<'_>) {}

    /// Adds what [`Self::save_tables`] wrote for the same game.
    fn restore_tables(&self, _input: &mut Decoder) -> Result<(), Unusable> {
        Ok(())
    }

    /// The nodes searched in all queries so far.
    fn nodes(&self) -> u64;

    fn solve(
        &self,
        position: &Position,
        budget: &Budget<'_>,
    ) -> Result<(Outcome, Option<Cell>), Stopped> {
        self.prove(position, budget).solved.ok_or(Stopped)
    }

    fn value(&self, position: &Position, budget: &Budget<'_>) -> Result<Outcome, Stopped> {
        Ok(self.solve(position, budget)?.0)
    }

    /// Whether `player` can force a win. It costs less than the value.
    fn wins(
        &self,
        position: &Position,
        player: Player,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        self.wins_within(position, player, position.empty_cells(), budget)
    }
}

/// How much of their memory an engine's tables may grow to.
#[derive(Clone, Copy)]
pub(crate) enum TableCap {
    All,
    /// The rest is for writing a proof.
    Half,
}

impl TableCap {
    pub(super) fn of(self, bytes: u64) -> u64 {
        match self {
            Self::All => bytes,
            Self::Half => bytes / 2,
        }
    }
}

/// An engine that also answers for finished positions.
pub(crate) struct Search(pub(crate) Box<dyn Engine>);

impl Search {
    /// The best engine for `game`. Its tables are held to the memory of `limits`. Time and threads
    /// come with each query.
    pub(crate) fn new(game: Game, limits: &Limits) -> Self {
        Self::with_pruning(game, limits, Pruning::default())
    }

    /// The same, with other rules or weights than the usual ones.
    pub(crate) fn with_pruning(game: Game, limits: &Limits, pruning: Pruning) -> Self {
        Self::specialised_with(game, limits, pruning)
            .unwrap_or_else(|| Self::complete(game, table_bytes(game, limits), pruning))
    }

    /// The best engine for `game`, unless that is plain alpha-beta for want of a better.
    pub(crate) fn specialised(game: Game, limits: &Limits) -> Option<Self> {
        Self::specialised_with(game, limits, Pruning::default())
    }

    fn specialised_with(game: Game, limits: &Limits, pruning: Pruning) -> Option<Self> {
        if let Some(follow_up) = FollowUpPlay::of(game) {
            return gravity::engine(follow_up, limits, pruning).map(Self);
        }
        let defences = Player::BOTH.map(|attacker| LocalDefence::against(attacker, game));
        if defences.iter().all(Option::is_none) {
            return None;
        }
        let bytes = table_bytes(game, limits);
        let tree_bytes = match game.cells() {
            ..=SMALL_BOARD => return Some(Self::complete(game, bytes, pruning)),
            // A board of one word is mostly the complete search's, and a larger one the trees'. Beyond
            // 10×10, it is the size of a tree's wins that decides what can be solved.
            21..=64 => bytes / 8,
            65..=100 => bytes / 4 * 3,
            _ => bytes / 16 * 15,
        };
        let helpers = Helpers::new(game, tree_bytes, pruning);
        Some(Self::portfolio(game, bytes - tree_bytes, helpers, pruning))
    }

    /// A complete search for any game, with no help from threats, pairings or follow-up play.
    pub(super) fn complete(game: Game, bytes: u64, pruning: Pruning) -> Self {
        let (None, Some(colours)) = (Monotone::of(game), SwappableColours::of(game)) else {
            return Self::portfolio(game, bytes, Helpers::default(), pruning);
        };
        Self(with_width!(game, N => Box::new(AlphaBeta::<N>::new(game, colours, bytes, pruning))))
    }

    fn portfolio(game: Game, bytes: u64, helpers: Helpers, pruning: Pruning) -> Self {
        let complete: Box<dyn CompleteSearch> = match SwappableColours::of(game) {
            Some(colours) => with_width!(game, N => match Monotone::of(game) {
                Some(monotone) => Box::new(StrongGame::<N>::new(monotone, colours, bytes, pruning)),
                None => Box::new(AlphaBeta::<N>::new(game, colours, bytes, pruning)),
            }),
            None => Box::new(RenjuSearch::new(game, bytes, pruning)),
        };
        Self(Box::new(PortfolioEngine::new(
            game, complete, helpers, pruning,
        )))
    }

    /// The search for the value of `position`, in a form that can be saved.
    pub(crate) fn task<'a>(&'a self, position: &'a Position) -> Box<dyn Task + 'a> {
        if position.outcome().is_some() {
            return Box::new(FromTheRoot::new(self, position));
        }
        let own = self.0.own_task(position);
        own.unwrap_or_else(|| Box::new(FromTheRoot::new(&*self.0, position)))
    }

    /// Writes the steps that reach `goal`, which must hold. The writer's own memory is what the tables
    /// leave of the limit, and it stops if that is too little.
    pub(crate) fn write(
        &self,
        position: &Position,
        goal: ProofGoal,
        steps: &mut Steps<'_>,
        budget: &Budget<'_>,
    ) -> Result<Link, Stopped> {
        let held = self.cap_tables(TableCap::Half);
        let free = budget.limits.table_memory().saturating_sub(held);
        let mut out = ProofOutput::new(steps, budget, free);
        let link = self.0.certify(position, goal, self, &mut out);
        self.cap_tables(TableCap::All);
        link
    }
}

/// The bytes for the tables that grow a little at a time, until they fill what they are given. An
/// eighth is kept back, so that a proof can be written even then.
fn table_bytes(game: Game, limits: &Limits) -> u64 {
    match limits.chosen() {
        // Every position of a 3×3 game fits, and to ask the system for its free memory takes longer
        // than to solve one.
        (_, None) if game.cells() <= 9 => 4 << 20,
        _ => limits.table_memory() / 8 * 7,
    }
}

impl Engine for Search {
    fn prove(&self, position: &Position, budget: &Budget<'_>) -> Proved {
        match position.outcome() {
            Some(outcome) => Proved::solved(outcome, None),
            None => self.0.prove(position, budget),
        }
    }

    fn value(&self, position: &Position, budget: &Budget<'_>) -> Result<Outcome, Stopped> {
        match position.outcome() {
            Some(outcome) => Ok(outcome),
            None => self.0.value(position, budget),
        }
    }

    fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation {
        match position.outcome() {
            None => self.0.evaluate(position, budget),
            value => Evaluation {
                value,
                plies: Some(0),
            },
        }
    }

    fn wins_within(
        &self,
        position: &Position,
        player: Player,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        match position.outcome() {
            Some(outcome) => Ok(outcome == player.into()),
            None => self.0.wins_within(position, player, plies, budget),
        }
    }

    fn forced_win(&self, position: &Position, budget: &Budget<'_>) -> Option<ForcedWin> {
        match position.outcome() {
            Some(_) => None,
            None => self.0.forced_win(position, budget),
        }
    }

    fn recall(&self, position: &Position, budget: &Budget<'_>) -> Option<Outcome> {
        position
            .outcome()
            .or_else(|| self.0.recall(position, budget))
    }

    fn outline(
        &self,
        position: &Position,
        work: &mut Condensing,
        budget: &Budget<'_>,
    ) -> Result<Option<Outline>, Stopped> {
        self.0.outline(position, work, budget)
    }

    fn cap_tables(&self, cap: TableCap) -> u64 {
        self.0.cap_tables(cap)
    }

    fn nodes(&self) -> u64 {
        self.0.nodes()
    }
}
