//! What the portfolio asks of its members.

use std::sync::atomic::AtomicU64;

use crate::game::{Cell, Game, Player, Position};
use crate::runtime::{Budget, Decoder, Encoder, Stopped, Unusable};
use crate::search::certify::{self, Link, ProofGoal, ProofOutput};
use crate::search::engine::{Engine, TableCap};
use crate::search::worker::{self, Worker};

/// An answer to the question: can the attacker force a win?
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::search) enum Finding {
    /// Yes, in at most so many `plies`. The move is the attacker's winning one, or on the defender's
    /// turn a natural try, if the method has one.
    Proved { plies: usize, cell: Option<Cell> },
    /// No. On the defender's turn the move is one that holds, and `None` means that any does.
    Refuted { cell: Option<Cell> },
    /// It is not known yet.
    Pending,
}

impl Finding {
    pub(super) fn save(self, out: &mut Encoder<'_>) {
        let (kind, plies, cell) = match self {
            Self::Pending => (0, 0, None),
            Self::Refuted { cell } => (1, 0, cell),
            Self::Proved { plies, cell } => (2, plies, cell),
        };
        out.size(kind);
        out.size(plies);
        out.flag(cell.is_some());
        if let Some(cell) = cell {
            out.size(cell.row());
            out.size(cell.col());
        }
    }

    pub(super) fn load(input: &mut Decoder, game: Game) -> Result<Self, Unusable> {
        let kind = input.below(3)?;
        let plies = input.below(usize::MAX)?;
        let mut cell = None;
        if input.flag()? {
            let row = input.below(game.rows())?;
            cell = Some(game.cell(row * game.cols() + input.below(game.cols())?));
        }
        Ok(match kind {
            0 => Self::Pending,
            1 => Self::Refuted { cell },
            _ => Self::Proved { plies, cell },
        })
    }
}

/// One way to answer that question for one attacker in one position, a step at a time.
pub(in crate::search) trait Method: Send {
    /// Goes on for about `quota` nodes on each thread. It fails only if the budget ends. On one
    /// thread, the same quotas always do the same work.
    fn step(&mut self, quota: u64, budget: &Budget<'_>) -> Result<Finding, Stopped>;

    /// Whether more steps would be of no use.
    fn is_exhausted(&self) -> bool {
        false
    }

    /// A guess at the leaves that a tree has still to expand.
    fn proof_number(&self) -> Option<f32> {
        None
    }

    /// Whether it is exhausted only for want of memory.
    fn is_full(&self) -> bool {
        false
    }

    /// Writes the work that it holds itself, and not in a table.
    fn save(&self, _out: &mut Encoder<'_>) {}

    /// Takes up what [`Self::save`] wrote, before the first step.
    fn restore(&mut self, _input: &mut Decoder) -> Result<(), Unusable> {
        Ok(())
    }

    /// How far it has got, in words.
    fn progress(&self) -> Option<String> {
        None
    }
}

/// Which wins a depth-first search looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::search) enum Lookahead {
    /// Every win. Only this is sure to prove or refute one.
    ToTheEnd,
    /// Every win in at most so many plies, the shortest first.
    ShortWins(usize),
}

/// A search that can settle any position, given time. It keeps its work in its tables.
pub(in crate::search) trait CompleteSearch: Send + Sync {
    /// It is pending if no win lies within the `lookahead`.
    fn search(
        &self,
        position: &Position,
        attacker: Player,
        lookahead: Lookahead,
        worker: &mut Worker<'_>,
    ) -> Result<Finding, Stopped>;

    /// As [`Engine::certify`].
    fn certify(
        &self,
        position: &Position,
        goal: ProofGoal,
        oracle: &dyn Engine,
        out: &mut ProofOutput<'_, '_>,
    ) -> Result<Link, Stopped> {
        certify::write_with_oracle(position, goal, oracle, out)
    }

    /// As [`Engine::cap_tables`].
    fn cap_tables(&self, cap: TableCap) -> u64;

    /// As [`Engine::save_tables`].
    fn save_tables(&self, out: &mut Encoder<'_>);

    /// As [`Engine::restore_tables`].
    fn restore_tables(&self, input: &mut Decoder) -> Result<(), Unusable>;
}

/// Each step starts again from the root, and the tables take it past what has been done.
pub(super) struct DepthFirst<'a> {
    pub(super) search: &'a dyn CompleteSearch,
    pub(super) nodes: &'a AtomicU64,
    pub(super) position: &'a Position,
    pub(super) attacker: Player,
    pub(super) lookahead: Lookahead,
    pub(super) is_exhausted: bool,
}

impl Method for DepthFirst<'_> {
    fn step(&mut self, quota: u64, budget: &Budget<'_>) -> Result<Finding, Stopped> {
        let job = |worker: &mut Worker<'_>| {
            self.search
                .search(self.position, self.attacker, self.lookahead, worker)
        };
        match worker::run(budget, quota, self.nodes, &job) {
            Ok(finding) => {
                self.is_exhausted = true;
                Ok(finding)
            }
            Err(Stopped) => budget.check().map(|()| Finding::Pending),
        }
    }

    fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }
}
