//! The weak game as a game of its own: A, as Maker, wins with a line, and B by preventing that.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::certify::{Item, Link, ProofOutput, Steps};
use super::pairing::{Pairing, Pairings};
use super::portfolio::central_cell;
use super::pruning::Pruning;
use super::weak::{HoldWriter, WeakGame};
use super::worker::{self, Worker};
use super::{Proved, Task, ThreatSearch};
use crate::game::{Bits, Geometry, Monotone, Outcome, Player, Position, off_centre, with_width};
use crate::runtime::{Budget, Decoder, Encoder, Limits, Stopped, Unusable};

const MAKER: Player = Player::A;
const BREAKER: Player = Player::B;

/// On more cells than this, the real game is searched first: a win there is one for Maker too.
const LARGE_BOARD: usize = 64;
/// The nodes for that, which take a few seconds.
const REAL_GAME_NODES: u64 = 1 << 24;

fn pairing(monotone: Monotone, position: &Position) -> Option<Pairing> {
    Pairings::new(monotone.against(MAKER))?.find(position)
}

/// The search for the winner of `position`.
pub(crate) fn task<'a>(
    monotone: Monotone,
    position: &'a Position,
    limits: &Limits,
) -> Box<dyn Task + 'a> {
    let game = monotone.game();
    let mut bytes = limits.table_memory();
    let mut real_game = None;
    if game.cells() > LARGE_BOARD {
        real_game = ThreatSearch::new(game, bytes / 2);
    }
    if real_game.is_some() {
        // The allocator may keep what the trees took.
        bytes /= 2;
    }
    with_width!(game, N => Box::new(MakerBreakerTask {
        monotone,
        position,
        real_game,
        real_game_nodes_left: REAL_GAME_NODES,
        solver: MakerBreaker::<N>::new(monotone, bytes),
        nodes: AtomicU64::new(0),
    }))
}

struct MakerBreakerTask<'a, const N: usize> {
    monotone: Monotone,
    position: &'a Position,
    real_game: Option<ThreatSearch>,
    real_game_nodes_left: u64,
    solver: MakerBreaker<N>,
    /// The weak game's.
    nodes: AtomicU64,
}

impl<const N: usize> MakerBreakerTask<'_, N> {
    /// The winner, and their winning move if it is their turn and it matters which.
    fn winner(&mut self, budget: &Budget<'_>) -> Result<(Player, Option<usize>), Stopped> {
        let position = self.position;
        if let Some(pairing) = pairing(self.monotone, position) {
            return Ok((BREAKER, pairing.keeping_move()));
        }
        if let Some(search) = &mut self.real_game {
            let before = search.effort(MAKER);
            if let Some(win) =
                search.find_win_for(MAKER, position, self.real_game_nodes_left, budget)
            {
                return Ok((MAKER, Some(position.game().index(win.line[0]))));
            }
            let spent = search.effort(MAKER) - before;
            self.real_game_nodes_left = self.real_game_nodes_left.saturating_sub(spent);
            budget.check()?;
            *self.nodes.get_mut() += search.nodes();
            self.real_game = None;
        }
        let solver = &self.solver;
        let job =
            |worker: &mut Worker<'_>| solver.solve(position.board().0, position.mover(), worker);
        worker::run(budget, u64::MAX, &self.nodes, &job)
    }
}

impl<const N: usize> Task for MakerBreakerTask<'_, N> {
    fn run(&mut self, budget: &Budget<'_>, pause_after: Option<Duration>) -> Proved {
        let position = self.position;
        if let Some(winner) = position.maker_breaker_winner() {
            return Proved::solved(winner.into(), None);
        }
        let Ok((winner, cell)) = self.winner(&budget.until(pause_after)) else {
            return Proved {
                ruled_out: vec![Outcome::Draw],
                solved: None,
            };
        };
        let cell = cell.map(|cell| position.game().cell(cell));
        Proved::solved(winner.into(), cell.or_else(|| central_cell(position)))
    }

    fn save(&self, out: &mut Encoder<'_>) {
        self.solver.weak.save_table(out);
        out.flag(self.real_game.is_some());
        if let Some(search) = &self.real_game {
            out.number(self.real_game_nodes_left);
            search.save(out);
        }
    }

    fn restore(&mut self, input: &mut Decoder) -> Result<(), Unusable> {
        self.solver.weak.restore_table(input)?;
        if !input.flag()? {
            self.real_game = None;
            return Ok(());
        }
        self.real_game_nodes_left = input.number()?;
        let search = self.real_game.as_mut().ok_or(Unusable::Damaged)?;
        search.restore(MAKER, self.position, input)
    }

    fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed) + self.real_game.as_ref().map_or(0, ThreatSearch::nodes)
    }
}

/// Writes the steps of `winner`'s win, where the game is not over.
pub(crate) fn certify(
    monotone: Monotone,
    position: &Position,
    winner: Player,
    steps: &mut Steps<'_>,
    budget: &Budget<'_>,
) -> Result<Link, Stopped> {
    if let Some(pairing) = pairing(monotone, position) {
        return pairing.write(position, steps);
    }
    let mut out = ProofOutput::new(steps, budget, budget.limits.table_memory());
    with_width!(monotone.game(), N => {
        let solver = MakerBreaker::<N>::new(monotone, out.take_half());
        let mut writer = MakerBreakerWriter {
            solver: &solver,
            out: &mut out,
            worker: Worker::alone(budget),
            written: FxHashMap::default(),
        };
        match winner {
            MAKER => Ok(writer.write_win(position.board().0, position.mover())?.link),
            BREAKER => writer.write_hold(position.board().0, position.mover()),
        }
    })
}

/// Its positions are Maker's stones, then Breaker's.
struct MakerBreaker<const N: usize> {
    geometry: Geometry<N>,
    weak: WeakGame<N>,
}

impl<const N: usize> MakerBreaker<N> {
    fn new(monotone: Monotone, bytes: u64) -> Self {
        Self {
            geometry: Geometry::new(monotone.game()),
            weak: WeakGame::new(monotone.against(MAKER), bytes, Pruning::default()),
        }
    }

    /// The winner, and their winning move if it is their turn and it matters which.
    fn solve(
        &self,
        stones: [Bits<N>; 2],
        mover: Player,
        worker: &mut Worker<'_>,
    ) -> Result<(Player, Option<usize>), Stopped> {
        Ok(match mover {
            BREAKER => match self.weak.hold_by_move(stones, worker)? {
                Some(hold) => (BREAKER, hold.cell),
                None => (MAKER, None),
            },
            MAKER if self.weak.holds(stones, worker)? => (BREAKER, None),
            MAKER => (MAKER, Some(self.winning_move(stones, worker)?)),
        })
    }

    /// For Maker, who is to move and has a win: one that makes a line, or else the most central.
    fn winning_move(
        &self,
        [maker, breaker]: [Bits<N>; 2],
        worker: &mut Worker<'_>,
    ) -> Result<usize, Stopped> {
        let game = self.geometry.game;
        let mut untried = self.geometry.full & !(maker | breaker);
        let central = |cells: Bits<N>| {
            let cells = cells.into_iter();
            cells.min_by_key(|&cell| off_centre(game, game.cell(cell)))
        };
        if let Some(cell) = central(self.geometry.completions(maker) & untried) {
            return Ok(cell);
        }
        while let Some(cell) = central(untried) {
            let after = [maker.with(cell), breaker];
            if self.weak.hold_by_move(after, worker)?.is_none() {
                return Ok(cell);
            }
            untried = untried.without(cell);
        }
        Err(Stopped)
    }
}

#[derive(Clone, Copy)]
struct WrittenWin<const N: usize> {
    link: Link,
    /// The empty cells that the win needs.
    zone: Bits<N>,
}

struct MakerBreakerWriter<'a, 'b, 'c, const N: usize> {
    solver: &'a MakerBreaker<N>,
    out: &'a mut ProofOutput<'b, 'c>,
    worker: Worker<'a>,
    written: FxHashMap<[Bits<N>; 2], WrittenWin<N>>,
}

impl<const N: usize> MakerBreakerWriter<'_, '_, '_, N> {
    fn write_hold(&mut self, stones: [Bits<N>; 2], mover: Player) -> Result<Link, Stopped> {
        let weak = &self.solver.weak;
        let mut holds = HoldWriter::new(weak);
        if mover == MAKER {
            let link = holds.write(stones, self.out, &mut self.worker)?;
            return link.ok_or(Stopped);
        }
        let [maker, breaker] = stones;
        let empty = self.solver.geometry.full & !(maker | breaker);
        let hold = weak
            .hold_by_move(stones, &mut self.worker)?
            .ok_or(Stopped)?;
        let cell = hold.cell.or(empty.first()).ok_or(Stopped)?;
        // A move that fills the board needs no step after it.
        let then = if empty.len() == 1 {
            None
        } else {
            holds.write([maker, breaker.with(cell)], self.out, &mut self.worker)?
        };
        self.out.steps.add("move", [Item::<N>::new([cell], then)])
    }

    fn write_win(&mut self, stones: [Bits<N>; 2], mover: Player) -> Result<WrittenWin<N>, Stopped> {
        if let Some(&written) = self.written.get(&stones) {
            return Ok(written);
        }
        self.worker.tick()?;
        let written = match mover {
            MAKER => self.write_move(stones)?,
            BREAKER => self.write_replies(stones)?,
        };
        self.out.remember(&mut self.written, stones, written)?;
        Ok(written)
    }

    fn write_move(&mut self, stones: [Bits<N>; 2]) -> Result<WrittenWin<N>, Stopped> {
        let [maker, breaker] = stones;
        let cell = self.solver.winning_move(stones, &mut self.worker)?;
        let mut zone = Bits::single(cell);
        let mut then = None;
        if !self.solver.geometry.completes_line(maker, cell) {
            let rest = self.write_win([maker.with(cell), breaker], BREAKER)?;
            zone |= rest.zone;
            then = Some(rest.link);
        }
        let link = self.out.steps.add("move", [Item::<N>::new([cell], then)])?;
        Ok(WrittenWin { link, zone })
    }

    fn write_replies(&mut self, stones: [Bits<N>; 2]) -> Result<WrittenWin<N>, Stopped> {
        let [maker, breaker] = stones;
        let empty = self.solver.geometry.full & !(maker | breaker);
        let threats = self.solver.geometry.completions(maker) & empty;
        let mut open = match threats.len() {
            0 => empty,
            // Any reply but the block lets Maker make the line.
            1 => threats,
            // Breaker cannot block two.
            _ => Bits::EMPTY,
        };
        let mut zone = threats;
        let mut items = Vec::new();
        // The win against one reply also answers every reply outside its zone.
        while let Some(cell) = open.first() {
            let win = self.write_win([maker, breaker.with(cell)], MAKER)?;
            open &= win.zone;
            zone |= win.zone;
            items.push(Item::<N> {
                is_wide: true,
                ..Item::new([cell], win.link)
            });
        }
        let link = self.out.steps.add("replies", items)?;
        Ok(WrittenWin { link, zone })
    }
}
