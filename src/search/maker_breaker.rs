//! The weak game as a game of its own: A wins with a line, and B by preventing that.

use std::sync::atomic::AtomicU64;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::pruning::Pruning;
use super::steps::{Item, Link, Steps};
use super::weak::{HoldWriter, WeakGame};
use super::worker::{self, Worker};
use super::{Engine, Proved, Search, pairing};
use crate::game::{
    Bits, Game, Geometry, Monotone, Outcome, Player, Position, off_centre, with_width,
};
use crate::runtime::{Budget, Stopped};

/// How long a large board's real game is searched first: a win there is one for Maker too.
const REAL_GAME: Duration = Duration::from_secs(5);

/// What was proved, and the nodes that it took.
pub(crate) fn prove(game: Monotone, position: &Position, budget: &Budget<'_>) -> (Proved, u64) {
    let (game, nodes) = (game.game(), AtomicU64::new(0));
    let (aligned, maker) = (position.aligned(), position.aligned_player(Player::A));
    let any = (0..game.cells())
        .map(|cell| game.cell(cell))
        .filter(|&cell| position.stone(cell).is_none())
        .min_by_key(|&cell| off_centre(game, cell));
    if position.outcome() == Some(Outcome::A) || any.is_none() {
        return (
            Proved::solved(
                position
                    .outcome()
                    .filter(|&won| won == Outcome::A)
                    .unwrap_or(Outcome::B),
                None,
            ),
            0,
        );
    } else if let Some(pairing) = pairing::find(&Geometry::new(game), aligned.board(), maker) {
        return (
            Proved::solved(
                Outcome::B,
                pairing.keeper().map(|cell| game.cell(cell)).or(any),
            ),
            0,
        );
    } else if game.cells() > 64 && position.outcome().is_none() {
        let real = Search::new(game, budget.limits);
        let proved = real.prove(position, &budget.at_most(REAL_GAME));
        if proved.value() == Some(Outcome::A) {
            return (proved, real.nodes());
        }
    }
    let found = with_width!(game, N => {
        let weak = WeakGame::<N>::new(&Geometry::new(game), budget.limits.table_memory(), Pruning::default());
        worker::run(budget, u64::MAX, &nodes, &|worker| play(&weak, game, position.board::<N>().0, position.mover(), worker))
    });
    let solved = |(winner, cell): (Player, Option<usize>)| {
        Proved::solved(winner.into(), cell.map(|cell| game.cell(cell)).or(any))
    };
    (found.map(solved).unwrap_or_default(), nodes.into_inner())
}

/// The winner, and the winning move if it is theirs.
fn play<const N: usize>(
    weak: &WeakGame<N>,
    game: Game,
    [maker, breaker]: [Bits<N>; 2],
    mover: Player,
    worker: &mut Worker<'_>,
) -> Result<(Player, Option<usize>), Stopped> {
    if mover == Player::B {
        return Ok(weak
            .defence([maker, breaker], worker)?
            .map_or((Player::A, None), |defence| (Player::B, defence.cell)));
    } else if weak.holds([maker, breaker], worker)?.is_some() {
        return Ok((Player::B, None));
    }
    let geometry = Geometry::<N>::new(game);
    let mut cells = Vec::from_iter(Bits::below(game.cells()) & !(maker | breaker));
    cells.sort_by_key(|&cell| {
        (
            !geometry.completes_line(maker, cell),
            off_centre(game, game.cell(cell)),
        )
    });
    for cell in cells {
        if geometry.completes_line(maker, cell)
            || weak.defence([maker.with(cell), breaker], worker)?.is_none()
        {
            return Ok((Player::A, Some(cell)));
        }
    }
    Err(Stopped)
}

/// Writes the steps of `winner`'s win, where A has no line yet and the board is not full.
pub(crate) fn certify(
    position: &Position,
    winner: Player,
    steps: &mut Steps<'_>,
    budget: &Budget<'_>,
) -> Result<Link, Stopped> {
    let (game, mover, is_last) = (
        position.game(),
        position.mover(),
        position.empty_cells() == 1,
    );
    if let Some(pairing) = pairing::find(
        &Geometry::new(game),
        position.aligned().board(),
        position.aligned_player(Player::A),
    ) {
        return pairing.write(is_last, steps);
    }
    with_width!(game, N => {
        let geometry = Geometry::<N>::new(game);
        let weak = WeakGame::new(&geometry, budget.limits.table_memory(), Pruning::default());
        let (mut worker, [maker, breaker]) = (Worker::alone(budget), position.board::<N>().0);
        if winner == Player::A {
            let mut writer = WinWriter { geometry, weak, steps, worker, known: FxHashMap::default() };
            return Ok(writer.write([maker, breaker], mover)?.0);
        } else if mover == Player::A {
            return HoldWriter::new(&weak).write([maker, breaker], steps, &mut worker)?.ok_or(Stopped);
        }
        let cell = weak.defence([maker, breaker], &mut worker)?.and_then(|defence| defence.cell);
        let cell = cell.or(geometry.playable(maker | breaker).first()).ok_or(Stopped)?;
        let then = if is_last { None } else { HoldWriter::new(&weak).write([maker, breaker.with(cell)], steps, &mut worker)? };
        steps.add("move", [Item::<N>::new([cell], then)])
    })
}

struct WinWriter<'a, 'b, const N: usize> {
    geometry: Geometry<N>,
    weak: WeakGame<N>,
    steps: &'a mut Steps<'b>,
    worker: Worker<'a>,
    known: FxHashMap<[Bits<N>; 2], (Link, Bits<N>)>,
}

impl<const N: usize> WinWriter<'_, '_, N> {
    /// Maker's win, and the cells that it needs.
    fn write(&mut self, stones: [Bits<N>; 2], mover: Player) -> Result<(Link, Bits<N>), Stopped> {
        if let Some(&known) = self.known.get(&stones) {
            return Ok(known);
        }
        let ([maker, breaker], mut items) = (stones, Vec::new());
        let empty = self.geometry.playable(maker | breaker);
        let mut zone = self.geometry.completions(maker) & empty;
        if mover == Player::A {
            let cell = play(
                &self.weak,
                self.geometry.game,
                stones,
                mover,
                &mut self.worker,
            )?
            .1
            .ok_or(Stopped)?;
            let then = (!zone.contains(cell))
                .then(|| self.write([maker.with(cell), breaker], Player::B))
                .transpose()?;
            zone = then.map_or(Bits::EMPTY, |then| then.1).with(cell);
            items.push(Item::<N>::new([cell], then.map(|then| then.0)));
        } else {
            let mut open = [empty, zone, Bits::EMPTY][zone.len().min(2)];
            while let Some(cell) = open.first() {
                let (link, needed) = self.write([maker, breaker.with(cell)], Player::A)?;
                (open, zone) = (open & needed, zone | needed);
                items.push(Item {
                    is_wide: true,
                    ..Item::new([cell], link)
                });
            }
        }
        let link = self.steps.add(
            if mover == Player::A {
                "move"
            } else {
                "replies"
            },
            items,
        )?;
        self.worker.fit::<([Bits<N>; 3], Link)>(self.known.len())?;
        self.known.insert(stones, (link, zone));
        Ok((link, zone))
    }
}
