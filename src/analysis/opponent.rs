//! Chooses a move: a perfect one where that can be proved in time, else a sensible one.

use std::cmp::Reverse;
use std::time::Duration;

use fastrand::Rng;

use super::Solver;
use super::judge::Judge;
use crate::game::{Cell, Geometry, MAX_WORDS, Outcome, Player, Position, Status, off_centre};
use crate::runtime::Budget;
use crate::search::{Engine, Evaluation, Search};

/// The time spent on looking for a shorter win than the one in hand.
const HASTE: Duration = Duration::from_millis(50);

/// The move that [`Solver::choose`] would play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    pub cell: Cell,
    /// The position's value, only if the move is proved to keep it.
    pub proved: Evaluation,
}

/// How well [`Solver::choose_at`] plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// It takes a win at once, and otherwise plays at random.
    Easy,
    /// It also blocks, and makes a fork if there is one.
    Medium,
    /// It sees seven moves ahead.
    Hard,
    /// As [`Solver::choose`].
    Perfect,
}

impl Solver {
    /// A best move where the limits allow that to be proved, and otherwise a sensible one. `None` if
    /// the game is over.
    pub fn choose(&self, position: &Position) -> Option<Choice> {
        let candidates = by_promise(position, position.to_move()?);
        choose(
            &self.search(position.game()),
            position,
            candidates,
            None,
            &self.limits.start(),
        )
    }

    /// A move at `level`. The `seed` picks among those that seem equally good.
    pub fn choose_at(&self, position: &Position, level: Level, seed: u64) -> Option<Choice> {
        let (search, budget) = (self.search(position.game()), self.limits.start());
        let (mover, mut rng) = (position.to_move()?, Rng::with_seed(seed));
        let mut candidates = by_promise(position, mover);
        let (sight, choices) = match level {
            Level::Easy => (1, candidates.len()),
            Level::Medium => (3, 5),
            Level::Hard => (7, 2),
            Level::Perfect => return choose(&search, position, candidates, Some(rng), &budget),
        };
        let first = candidates[0];
        let choices = choices.min(candidates.len());
        rng.shuffle(&mut candidates[..choices]);
        let wins = |child: &Position, player, plies| {
            search.wins_within(child, player, plies, &budget.share(0.3)) == Ok(true)
        };
        let winning = (1..=sight).find(|&plies| wins(position, mover, plies));
        let winning = winning.and_then(|plies| {
            candidates
                .iter()
                .find(|(_, child)| wins(child, mover, plies - 1))
        });
        let safe = || {
            (0..sight).rev().find_map(|plies| {
                candidates
                    .iter()
                    .take_while(|_| budget.check().is_ok())
                    .find(|(_, child)| !wins(child, mover.opponent(), plies))
            })
        };
        Some(Choice {
            cell: winning.or_else(safe).unwrap_or(&first).0,
            proved: Evaluation::default(),
        })
    }
}

fn choose(
    search: &Search,
    position: &Position,
    candidates: Vec<(Cell, Position)>,
    rng: Option<Rng>,
    budget: &Budget<'_>,
) -> Option<Choice> {
    let mover = position.to_move()?;
    let judge = Judge {
        search,
        is_dead: position.status_within(&budget.share(0.1)) == Ok(Status::DeadDraw),
    };
    // A win in hand is followed to its end, since another might not be found again in time.
    let in_hand = search
        .forced_win(position)
        .filter(|win| win.at_most % 2 == 1);
    let (whole, keeper) = judge.solve(
        position,
        &if in_hand.is_some() {
            budget.at_most(HASTE)
        } else {
            *budget
        },
    );
    if let Some(win) = in_hand
        .or_else(|| search.forced_win(position))
        .filter(|win| win.at_most % 2 == 1 && whole.plies.is_none_or(|plies| plies == win.at_most))
    {
        return Some(Choice {
            cell: win.line[0],
            proved: Evaluation {
                value: Some(mover.into()),
                ..whole
            },
        });
    }
    if let Some((value, plies)) = whole.value.zip(whole.plies) {
        let stage = budget.share(0.5);
        let mut order = candidates.clone();
        rng.into_iter().for_each(|mut rng| rng.shuffle(&mut order));
        // Among moves that lose alike, a block at least asks the winner to see the other threat.
        if value == mover.opponent().into() && plies == 2 {
            order.sort_by_key(|&(cell, _)| position.reason(cell).is_none());
        }
        let mut tried = order.iter().map_while(|(cell, child)| {
            Some((*cell, judge.keeps(child, value, plies, &stage).ok()?))
        });
        if let Some((cell, _)) = tried.find(|&(_, is_best)| is_best) {
            return Some(Choice {
                cell,
                proved: whole,
            });
        }
    }
    let proved = Evaluation {
        plies: None,
        ..whole
    };
    // In a lost position every move keeps the value, so the most stubborn is chosen below.
    if let Some(cell) = keeper.filter(|_| whole.value != Some(mover.opponent().into())) {
        return Some(Choice { cell, proved });
    }
    let is_refuted =
        |child: &Position| search.wins(child, mover.opponent(), &budget.share(0.4)) == Ok(true);
    let unrefuted = candidates
        .iter()
        .take_while(|_| budget.check().is_ok())
        .find(|(_, child)| !is_refuted(child));
    Some(Choice {
        cell: unrefuted.or(candidates.first())?.0,
        proved,
    })
}

/// The moves, likeliest first: those that win, then those that do not lose at once, and among those
/// the ones that build on the most lines of either player. Under misère, on the fewest.
fn by_promise(position: &Position, mover: Player) -> Vec<(Cell, Position)> {
    let (game, board) = (position.game(), position.board::<MAX_WORDS>());
    let geometry = Geometry::new(game);
    let weight = |cell: Cell, player: Player| -> i64 {
        let lines = geometry.lines_through(game.index(cell)).iter();
        let open = lines.filter(|line| !line.intersects(board.stones(player.opponent())));
        open.map(|&line| 1 << (3 * 12_usize.saturating_sub((line & !board.stones(player)).len())))
            .sum()
    };
    let completions = geometry.completions(board.stones(mover.opponent()));
    let mut candidates: Vec<_> = position.children().collect();
    candidates.sort_by_cached_key(|&(cell, child)| {
        let lost = Some(Outcome::from(mover.opponent()));
        let threats = completions & geometry.playable(child.board().occupied());
        let loses = child.outcome() == lost
            || (!game.misere() && child.outcome().is_none() && !threats.is_empty());
        let (own, other) = (weight(cell, mover), weight(cell, mover.opponent()));
        let promise = if game.misere() {
            -own - other / 8
        } else {
            3 * own + 2 * other
        };
        (
            child.outcome() != Some(mover.into()),
            loses,
            Reverse(promise),
            off_centre(game, cell),
        )
    });
    candidates
}
