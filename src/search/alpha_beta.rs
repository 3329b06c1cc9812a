//! Alpha-beta with null windows and a table, for any rules. It never assumes that a move helps the
//! player who makes it, so it is the engine for misère.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::frame::{Frame, Frames, Key};
use super::open_lines::{FAR, OpenLines, Scores};
use super::pruning::{Pruning, Rule};
use super::table::{Entry, ProofTable};
use super::worker::{self, Worker};
use super::{Engine, Evaluation, Proved};
use crate::game::{
    Bits, Game, Geometry, Goal, Length, Outcome, Placement, Player, Position, Rules,
};
use crate::runtime::{Budget, Stopped};

/// Scores are the mover's: 0 for a draw, else one more than the cells left empty at the end,
/// negated for a loss.
type Score = i16;

/// A bound on the score, and the move that reaches it if it is a lower bound.
type Found = (Score, usize);

const MOVER: usize = 0;
const OTHER: usize = 1;

/// For ordering moves, the weight of an open line that lacks 1, 2, … stones.
const WEIGHTS: [u16; FAR] = [81, 27, 9, 3, 1];

pub(super) struct AlphaBeta<const N: usize> {
    geometry: Geometry<N>,
    frames: Frames,
    table: ProofTable<N, 3, 0, Bounds>,
    pruning: Pruning,
    nodes: AtomicU64,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Bounds {
    least: Score,
    most: Score,
    /// The move that reached `least`, or −1. It is only a hint: it may be a dead cell of another
    /// position.
    cell: i16,
}

impl Default for Bounds {
    fn default() -> Self {
        Self {
            least: -Score::MAX,
            most: Score::MAX,
            cell: -1,
        }
    }
}

/// A node that needs a search.
struct Plan<'a, const N: usize> {
    /// The two sets that fix the open lines, then the number of empty cells.
    key: [Bits<N>; 3],
    frame: Frame<'a>,
    cells: Bits<N>,
    hint: Option<usize>,
    scores: Scores<N>,
}

impl<const N: usize> AlphaBeta<N> {
    pub(super) fn new(game: Game, bytes: u64, pruning: Pruning) -> Self {
        // The rules that the bounds and the keys below allow for.
        let Rules(
            Placement::Free | Placement::Gravity,
            Goal::MakeLine | Goal::AvoidLine,
            Length::AtLeast | Length::Exactly,
        ) = game.rules();
        Self {
            geometry: Geometry::new(game),
            frames: Frames::new(game, pruning.has(Rule::Symmetry)),
            table: ProofTable::new(bytes),
            pruning,
            nodes: AtomicU64::new(0),
        }
    }

    /// A lower bound of at least `target`, or else an upper bound below it.
    fn test(
        &self,
        position: &Position,
        target: Score,
        budget: &Budget<'_>,
    ) -> Result<Found, Stopped> {
        let (board, mover) = (position.board(), Player::at_ply(position.ply()));
        let stones = [board.stones(mover), board.stones(mover.opponent())];
        worker::run(budget, u64::MAX, &self.nodes, &|worker| {
            self.search(stones, target, true, worker)
        })
    }

    fn search(
        &self,
        stones: [Bits<N>; 2],
        target: Score,
        is_root: bool,
        worker: &mut Worker<'_>,
    ) -> Result<Found, Stopped> {
        worker.tick()?;
        let plan = match self.plan(stones, target, is_root) {
            Break(found) => return Ok(found),
            Continue(plan) => plan,
        };
        let (before, mut best) = (worker.nodes(), (-Score::MAX, 0));
        let mut moves = worker.moves(&stones, plan.cells);
        // Under misère a good move neither builds one's own lines nor blocks the other's.
        let choose = |cells: Bits<N>| match plan.hint {
            Some(hint) if cells.contains(hint) => Some(hint),
            _ if self.geometry.game.misere() => plan.scores.lowest(cells),
            _ => plan.scores.highest(cells),
        };
        while best.0 < target
            && let Some(cell) = moves.next(plan.cells, choose)
        {
            let child = [stones[OTHER], stones[MOVER].with(cell)];
            let score = -self.search(child, 1 - target, false, worker)?.0;
            if score > best.0 {
                best = (score, cell);
            }
        }
        self.table
            .update(&plan.key, worker.nodes() - before, |known| {
                let mut bounds = known.map(|entry| entry.notes).unwrap_or_default();
                if best.0 < target {
                    bounds.most = bounds.most.min(best.0);
                } else {
                    bounds.least = bounds.least.max(best.0);
                    bounds.cell = plan.frame.store_cell(best.1) as i16;
                }
                Entry {
                    sets: [],
                    notes: bounds,
                }
            });
        Ok(best)
    }

    /// The root takes no short cut that gives a score without a move.
    #[inline(never)]
    fn plan(
        &self,
        stones: [Bits<N>; 2],
        target: Score,
        is_root: bool,
    ) -> ControlFlow<Found, Plan<'_, N>> {
        let lines = OpenLines::new(&self.geometry, stones);
        let left = lines.empty().len() as Score;
        let cells = self.quiet_moves(&lines, left)?;
        let cut = |least: Score, most: Score| match (least >= target, most < target) {
            (true, _) if !is_root => Break((least, 0)),
            (_, true) if !is_root => Break((most, 0)),
            _ => Continue(()),
        };
        let (least, most) = self.range(&lines, left);
        cut(least, most)?;
        let (key, cells) = self.forget_dead_cells(stones, &lines, cells);
        let (key, frame) = self.frames.file(key, (stones[MOVER] | stones[OTHER]).len());
        let key = [key[0], key[1], Bits([left as u64; N])];
        let known = self
            .table
            .get(&key)
            .map(|entry| entry.notes)
            .unwrap_or_default();
        cut(known.least, known.most)?;
        let hint = usize::try_from(known.cell)
            .ok()
            .map(|cell| frame.load_cell(cell));
        let mut scores = Scores::new();
        lines.weigh(MOVER, &WEIGHTS, &mut scores);
        lines.weigh(OTHER, &WEIGHTS, &mut scores);
        Continue(Plan {
            key,
            frame,
            cells,
            hint,
            scores,
        })
    }

    /// The moves that make no line, unless the game ends now. Making a line is the best possible
    /// move, or under misère the worst.
    #[inline(always)]
    fn quiet_moves(&self, lines: &OpenLines<'_, N>, left: Score) -> ControlFlow<Found, Bits<N>> {
        let playable = self.geometry.playable(self.geometry.full & !lines.empty());
        let ending = lines.gaps(MOVER, 1..=1) & playable;
        let quiet = playable & !ending;
        match (ending.first(), self.geometry.game.misere()) {
            (Some(cell), false) => Break((left, cell)),
            (Some(cell), true) if quiet.is_empty() => Break((-left, cell)),
            _ if quiet.is_empty() => Break((0, 0)),
            // Any other move loses at once, which is the worst that can happen.
            (None, false)
                if self.geometry.game.exact()
                    && self.pruning.has(Rule::ForcedReplies)
                    && let Some(block) = (lines.gaps(OTHER, 1..=1) & quiet).first() =>
            {
                Continue(Bits::single(block))
            }
            _ => Continue(quiet),
        }
    }

    /// Bounds on the score of a mover who makes no line now. A player's line comes no sooner than
    /// their next move, and never if each open line lacks more stones than they have moves.
    #[inline(always)]
    fn range(&self, lines: &OpenLines<'_, N>, left: Score) -> (Score, Score) {
        let best_line = |side: usize, moves: Score, soonest: Score| {
            let lack = 1..=(moves as usize).clamp(1, FAR);
            if self.pruning.has(Rule::OpenLines) && !lines.has(side, lack) {
                0
            } else {
                soonest.max(0)
            }
        };
        let (own, others) = (
            best_line(MOVER, (left + 1) / 2, left - 2),
            best_line(OTHER, left / 2, left - 1),
        );
        if self.geometry.game.misere() {
            (-own, others)
        } else {
            (-others, own)
        }
    }

    /// The key, and the moves to try. A stone in no open line is forgotten. Without gravity the
    /// empty cells in no open line are all alike, so one of them is tried and only their number,
    /// which the count of empty cells fixes, is kept.
    #[inline(always)]
    fn forget_dead_cells(
        &self,
        stones: [Bits<N>; 2],
        lines: &OpenLines<'_, N>,
        cells: Bits<N>,
    ) -> (Key<N>, Bits<N>) {
        // Under exact k, a stone in no open line may still spoil one.
        if !self.pruning.has(Rule::DeadCells) || self.geometry.game.exact() {
            return (stones.map(|own| own | lines.empty()), cells);
        }
        let reach = [lines.reach(MOVER), lines.reach(OTHER)];
        let dead = if self.geometry.game.gravity() {
            Bits::EMPTY
        } else {
            lines.empty() & !(reach[MOVER] | reach[OTHER])
        };
        let key = reach.map(|cells| cells | lines.empty() & !dead);
        (
            key,
            dead.first().map_or(cells, |one| (cells & !dead).with(one)),
        )
    }

    /// The score of a position whose score is in `least..=most`.
    fn narrow(
        &self,
        position: &Position,
        (mut least, mut most): (Score, Score),
        budget: &Budget<'_>,
    ) -> Result<Score, Stopped> {
        while least < most {
            let target = most - (most - least) / 2;
            match self.test(position, target, budget)?.0 {
                bound if bound >= target => least = bound,
                bound => most = bound,
            }
        }
        Ok(least)
    }
}

impl<const N: usize> Engine for AlphaBeta<N> {
    fn prove(&self, position: &Position, budget: &Budget<'_>) -> Proved {
        let mover = Player::at_ply(position.ply());
        let solved = |value: Outcome, cell| Proved::solved(value, position.game().cell(cell));
        match self.test(position, 1, budget) {
            Err(Stopped) => Proved::default(),
            Ok((1.., cell)) => solved(mover.into(), cell),
            Ok(_) => match self.test(position, 0, budget) {
                Err(Stopped) => Proved::ruling_out([mover]),
                Ok((0.., cell)) => solved(Outcome::Draw, cell),
                Ok((_, cell)) => solved(mover.opponent().into(), cell),
            },
        }
    }

    fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation {
        let Some((value, _)) = self.prove(position, budget).solved else {
            return Evaluation::default();
        };
        let left = position.empty_cells() as Score;
        let range = match value.winner() {
            None => (0, 0),
            Some(winner) if winner == Player::at_ply(position.ply()) => (1, left),
            Some(_) => (-left, -1),
        };
        let score = self.narrow(position, range, budget).ok();
        Evaluation {
            value: Some(value),
            plies: score.map(|score| (left + 1 - score.abs().max(1)) as usize),
        }
    }

    fn wins_within(
        &self,
        position: &Position,
        player: Player,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        let score = position.empty_cells().saturating_sub(plies) as Score + 1;
        Ok(if player == Player::at_ply(position.ply()) {
            self.test(position, score, budget)?.0 >= score
        } else {
            self.test(position, 1 - score, budget)?.0 <= -score
        })
    }

    fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}
