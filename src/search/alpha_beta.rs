//! Alpha-beta with null windows and a transposition table, for any rules but renju's. It never assumes that a move
//! helps the player who makes it, so it is the engine for misère.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::engine::{Engine, TableCap};
use super::frame::{Frame, Frames, Key};
use super::open_lines::{FAR, OpenLines, Scores};
use super::portfolio::{CompleteSearch, Finding, Lookahead};
use super::pruning::{Pruning, Rule};
use super::table::{Entry, ProofTable};
use super::worker::{self, Worker};
use super::{Evaluation, Proved};
use crate::game::{
    Bits, Forgettable, Game, Geometry, Goal, Length, Outcome, Placement, Player, Position, Rules,
    SwappableColours,
};
use crate::runtime::{Budget, Decoder, Encoder, Stopped, Unusable};

/// Scores are the mover's: 0 for a draw, else one more than the cells left empty at the end,
/// negated for a loss.
type EndScore = i16;

/// The answer to "does the score reach this target?": a lower bound that does, or an upper bound that
/// does not.
#[derive(Clone, Copy)]
struct Bound {
    score: EndScore,
    /// At the root, a move that reaches a lower bound, or else the best try.
    cell: usize,
}

/// The places of the two players' stones in the search.
const MOVER: usize = 0;
const OTHER: usize = 1;

/// For ordering moves, the weight of an open line that lacks 1, 2, … stones.
const WEIGHTS: [u16; FAR] = [81, 27, 9, 3, 1];

pub(super) struct AlphaBeta<const N: usize> {
    geometry: Geometry<N>,
    goal: Goal,
    forgettable: Forgettable,
    frames: Frames,
    table: ProofTable<N, 3, 0, KnownBounds>,
    pruning: Pruning,
    nodes: AtomicU64,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct KnownBounds {
    least: EndScore,
    most: EndScore,
    /// The move that reached `least`, or −1. It is only a hint: it may be a dead cell of another
    /// position.
    cell: i16,
}

impl Default for KnownBounds {
    fn default() -> Self {
        Self {
            least: -EndScore::MAX,
            most: EndScore::MAX,
            cell: -1,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    /// It takes no short cut that gives a score without a move.
    Root,
    Inner,
}

/// A node that needs a search.
struct OpenNode<'a, const N: usize> {
    /// The two sets that fix the open lines, then the number of empty cells.
    key: [Bits<N>; 3],
    frame: Frame<'a>,
    cells: Bits<N>,
    hint: Option<usize>,
    scores: Scores<N>,
}

impl<const N: usize> AlphaBeta<N> {
    /// Its nodes know only whose stones are the mover's, so the colours must be swappable.
    pub(super) fn new(game: Game, _: SwappableColours, bytes: u64, pruning: Pruning) -> Self {
        let Rules(Placement::Free | Placement::Gravity, goal, Length::AtLeast | Length::Exactly) =
            game.rules()
        else {
            unreachable!("under renju the colours cannot be swapped");
        };
        Self {
            geometry: Geometry::new(game),
            goal,
            forgettable: if pruning.has(Rule::DeadCells) {
                Forgettable::of(game)
            } else {
                Forgettable::Nothing
            },
            frames: Frames::new(game, pruning),
            table: ProofTable::new(bytes),
            pruning,
            nodes: AtomicU64::new(0),
        }
    }

    fn search_root(
        &self,
        position: &Position,
        target: EndScore,
        worker: &mut Worker<'_>,
    ) -> Result<Bound, Stopped> {
        let board = position.board();
        let mover = position.mover();
        let stones = [board.stones(mover), board.stones(mover.opponent())];
        self.search_node(stones, target, Depth::Root, worker)
    }

    fn search_node(
        &self,
        stones: [Bits<N>; 2],
        target: EndScore,
        depth: Depth,
        worker: &mut Worker<'_>,
    ) -> Result<Bound, Stopped> {
        worker.tick()?;
        let node = match self.open(stones, target, depth) {
            Break(bound) => return Ok(bound),
            Continue(node) => node,
        };
        let before = worker.nodes();
        let mut best = Bound {
            score: -EndScore::MAX,
            cell: 0,
        };
        let mut moves = worker.moves(&stones, node.cells);
        let choose = |cells: Bits<N>| match (node.hint, self.goal) {
            (Some(hint), _) if cells.contains(hint) => Some(hint),
            (_, Goal::MakeLine) => node.scores.highest(cells),
            // Under misère a good move neither builds one's own lines nor blocks the other's.
            (_, Goal::AvoidLine) => node.scores.lowest(cells),
        };
        while best.score < target
            && let Some(cell) = moves.next(node.cells, choose)
        {
            let child = [stones[OTHER], stones[MOVER].with(cell)];
            let reply = self.search_node(child, 1 - target, Depth::Inner, worker)?;
            let score = -reply.score;
            if score > best.score {
                best = Bound { score, cell };
            }
        }
        let nodes = worker.nodes() - before;
        self.table.update(&node.key, nodes, |known| {
            let mut notes = known.map(|entry| entry.notes).unwrap_or_default();
            if best.score < target {
                notes.most = notes.most.min(best.score);
            } else {
                notes.least = notes.least.max(best.score);
                notes.cell = node.frame.store_cell(best.cell) as i16;
            }
            Entry { sets: [], notes }
        });
        Ok(best)
    }

    /// Settles a node at once, or readies it for a search. It is out of line, to keep the open lines
    /// off the stack while the search goes deeper.
    #[inline(never)]
    fn open(
        &self,
        stones: [Bits<N>; 2],
        target: EndScore,
        depth: Depth,
    ) -> ControlFlow<Bound, OpenNode<'_, N>> {
        let lines = OpenLines::new(&self.geometry, stones);
        let empty_cells = lines.empty().len() as EndScore;
        let cells = self.quiet_moves(&lines, empty_cells)?;
        let cut_off = |KnownBounds { least, most, .. }| match depth {
            Depth::Inner if least >= target => Break(Bound {
                score: least,
                cell: 0,
            }),
            Depth::Inner if most < target => Break(Bound {
                score: most,
                cell: 0,
            }),
            _ => Continue(()),
        };
        cut_off(self.horizon(&lines, empty_cells))?;
        let (key, cells) = self.forget_the_dead(stones, &lines, cells);
        let (key, frame) = self.frames.file(key, (stones[MOVER] | stones[OTHER]).len());
        let key = [key[0], key[1], Bits([empty_cells as u64; N])];
        let known = self.table.get(&key).map(|entry| entry.notes);
        let known = known.unwrap_or_default();
        cut_off(known)?;
        let hint = usize::try_from(known.cell).ok();
        let mut scores = Scores::new();
        for side in [MOVER, OTHER] {
            lines.weigh(side, &WEIGHTS, &mut scores);
        }
        Continue(OpenNode {
            key,
            frame,
            cells,
            hint: hint.map(|cell| frame.load_cell(cell)),
            scores,
        })
    }

    /// The moves to try, which make no line, unless the game ends now. Making a line is the best
    /// possible move, or under misère the worst.
    #[inline(always)]
    fn quiet_moves(
        &self,
        lines: &OpenLines<'_, N>,
        empty_cells: EndScore,
    ) -> ControlFlow<Bound, Bits<N>> {
        let playable = self.geometry.playable(self.geometry.full & !lines.empty());
        let making_lines = lines.gaps(MOVER, 1..=1) & playable;
        let quiet = playable & !making_lines;
        let ends = |score, cell| Break(Bound { score, cell });
        match (self.goal, making_lines.first()) {
            (Goal::MakeLine, Some(cell)) => ends(empty_cells, cell),
            (Goal::AvoidLine, Some(cell)) if quiet.is_empty() => ends(-empty_cells, cell),
            _ if quiet.is_empty() => ends(0, 0),
            // Any move but a block loses at once, which is the worst that can happen.
            (Goal::MakeLine, None)
                if self.pruning.has(Rule::ForcedReplies)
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
    fn horizon(&self, lines: &OpenLines<'_, N>, empty_cells: EndScore) -> KnownBounds {
        let soonest_line = |side: usize, moves: EndScore, score: EndScore| {
            let lack = 1..=(moves as usize).clamp(1, FAR);
            if self.pruning.has(Rule::OpenLines) && !lines.has(side, lack) {
                0
            } else {
                score.max(0)
            }
        };
        let movers = soonest_line(MOVER, (empty_cells + 1) / 2, empty_cells - 2);
        let others = soonest_line(OTHER, empty_cells / 2, empty_cells - 1);
        let (least, most) = match self.goal {
            Goal::MakeLine => (-others, movers),
            Goal::AvoidLine => (-movers, others),
        };
        KnownBounds {
            least,
            most,
            ..KnownBounds::default()
        }
    }

    /// The key, and those of `cells` that are worth trying. In the key, each player's set is the cells
    /// that they may use, so the cells in both are the empty ones.
    #[inline(always)]
    fn forget_the_dead(
        &self,
        stones: [Bits<N>; 2],
        lines: &OpenLines<'_, N>,
        cells: Bits<N>,
    ) -> (Key<N>, Bits<N>) {
        let empty = lines.empty();
        if self.forgettable == Forgettable::Nothing {
            return (stones.map(|own| own | empty), cells);
        }
        let reach = [lines.reach(MOVER), lines.reach(OTHER)];
        let mut dead = Bits::EMPTY;
        if self.forgettable == Forgettable::StonesAndCells {
            dead = empty & !(reach[MOVER] | reach[OTHER]);
        }
        // Dead cells are all alike, so one of them is tried. The count of empty cells keeps their number.
        let cells = dead.first().map_or(cells, |one| (cells & !dead).with(one));
        (reach.map(|own| own | empty & !dead), cells)
    }

    /// If `attacker` wins within `plies`, the most that it takes; and the root's move either way.
    fn finding(
        &self,
        position: &Position,
        attacker: Player,
        plies: usize,
        worker: &mut Worker<'_>,
    ) -> Result<Finding, Stopped> {
        let empty_cells = position.empty_cells();
        let needed = empty_cells.saturating_sub(plies) as EndScore + 1;
        let is_mover = attacker == position.mover();
        let target = if is_mover { needed } else { 1 - needed };
        let bound = self.search_root(position, target, worker)?;
        let score = if is_mover { bound.score } else { -bound.score };
        let cell = Some(position.game().cell(bound.cell));
        Ok(if score >= needed {
            let plies = empty_cells + 1 - score as usize;
            Finding::Proved { plies, cell }
        } else if plies >= empty_cells {
            Finding::Refuted { cell }
        } else {
            Finding::Pending
        })
    }

    /// A whole search for `target`, on the budget's threads.
    fn test(
        &self,
        position: &Position,
        target: EndScore,
        budget: &Budget<'_>,
    ) -> Result<Bound, Stopped> {
        let job = |worker: &mut Worker<'_>| self.search_root(position, target, worker);
        worker::run(budget, u64::MAX, &self.nodes, &job)
    }

    /// The score of a position whose score is in `least..=most`, by bisection.
    fn exact_score(
        &self,
        position: &Position,
        mut least: EndScore,
        mut most: EndScore,
        budget: &Budget<'_>,
    ) -> Result<EndScore, Stopped> {
        while least < most {
            let target = most - (most - least) / 2;
            match self.test(position, target, budget)?.score {
                bound if bound >= target => least = bound,
                bound => most = bound,
            }
        }
        Ok(least)
    }
}

impl<const N: usize> Engine for AlphaBeta<N> {
    fn prove(&self, position: &Position, budget: &Budget<'_>) -> Proved {
        let mover = position.mover();
        let solved = |value, bound: Bound| Proved::solved(value, position.game().cell(bound.cell));
        match self.test(position, 1, budget) {
            Err(Stopped) => Proved::default(),
            Ok(bound) if bound.score >= 1 => solved(mover.into(), bound),
            Ok(_) => match self.test(position, 0, budget) {
                Err(Stopped) => Proved::ruling_out([mover]),
                Ok(bound) if bound.score >= 0 => solved(Outcome::Draw, bound),
                Ok(bound) => solved(mover.opponent().into(), bound),
            },
        }
    }

    fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation {
        let Some(value) = self.prove(position, budget).value() else {
            return Evaluation::default();
        };
        let empty_cells = position.empty_cells() as EndScore;
        let (least, most) = match value.winner() {
            None => (0, 0),
            Some(winner) if winner == position.mover() => (1, empty_cells),
            Some(_) => (-empty_cells, -1),
        };
        let score = self.exact_score(position, least, most, budget).ok();
        Evaluation {
            value: Some(value),
            plies: score.map(|score| (empty_cells + 1 - score.abs().max(1)) as usize),
        }
    }

    fn wins_within(
        &self,
        position: &Position,
        player: Player,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        let job = |worker: &mut Worker<'_>| self.finding(position, player, plies, worker);
        let finding = worker::run(budget, u64::MAX, &self.nodes, &job)?;
        Ok(matches!(finding, Finding::Proved { .. }))
    }

    fn cap_tables(&self, cap: TableCap) -> u64 {
        self.table.cap(cap)
    }

    fn save_tables(&self, out: &mut Encoder<'_>) {
        out.section("alpha-beta");
        self.table.save(out);
    }

    fn restore_tables(&self, input: &mut Decoder) -> Result<(), Unusable> {
        input.section("alpha-beta")?;
        self.table.restore(input)
    }

    fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}

impl<const N: usize> CompleteSearch for AlphaBeta<N> {
    fn search(
        &self,
        position: &Position,
        attacker: Player,
        lookahead: Lookahead,
        worker: &mut Worker<'_>,
    ) -> Result<Finding, Stopped> {
        let Lookahead::ShortWins(most) = lookahead else {
            return self.finding(position, attacker, usize::MAX, worker);
        };
        // The portfolio's games are won by the winner's own move.
        let first = if attacker == position.mover() { 1 } else { 2 };
        for plies in (first..=most.min(position.empty_cells())).step_by(2) {
            match self.finding(position, attacker, plies, worker)? {
                Finding::Pending => {}
                found => return Ok(found),
            }
        }
        Ok(Finding::Pending)
    }

    fn cap_tables(&self, cap: TableCap) -> u64 {
        self.table.cap(cap)
    }

    fn save_tables(&self, out: &mut Encoder<'_>) {
        Engine::save_tables(self, out);
    }

    fn restore_tables(&self, input: &mut Decoder) -> Result<(), Unusable> {
        Engine::restore_tables(self, input)
    }
}
