//! Writes a strategy out in a second pass over a solved position.
//!
//! The engine is asked for each of the prover's moves, and the plain rules give the opponent's. Where
//! the rules allow, a short cut ends a branch early: a quick win by threats, a hold in the weak game,
//! or follow-up play.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::follow_up::{self, FollowUpStep};
use super::{Item, Link, ProofGoal, ProofOutput};
use crate::game::{
    Bits, Board, FollowUpPlay, Geometry, Goal, Length, LocalDefence, MonotoneDefence, Placement,
    Player, Position, RenjuBoard, Rules, WideBits, with_width,
};
use crate::runtime::Stopped;
use crate::search::engine::Engine;
use crate::search::pruning::Pruning;
use crate::search::threats::{self, ThreatProver};
use crate::search::weak::{HoldWriter, WeakGame};
use crate::search::worker::Worker;

/// For an engine that has no weak game of its own.
pub(in crate::search) fn write_with_oracle(
    position: &Position,
    goal: ProofGoal,
    oracle: &dyn Engine,
    out: &mut ProofOutput<'_, '_>,
) -> Result<Link, Stopped> {
    let game = position.game();
    let defence = MonotoneDefence::against(goal.prover.opponent(), game).filter(|_| !goal.must_win);
    with_width!(game, N => {
        let weak = defence.map(|own| WeakGame::<N>::new(own, out.take_half(), Pruning::default()));
        write(position, goal, weak.as_ref(), oracle, out)
    })
}

/// `weak` is a weak game in which the prover is Breaker, if the rules allow one.
pub(in crate::search) fn write<const N: usize>(
    position: &Position,
    goal: ProofGoal,
    weak: Option<&WeakGame<N>>,
    oracle: &dyn Engine,
    out: &mut ProofOutput<'_, '_>,
) -> Result<Link, Stopped> {
    let game = position.game();
    let defence = LocalDefence::against(goal.prover, game).filter(|_| goal.must_win);
    let [threats] = threats::provers([defence], &Arc::default(), Pruning::default());
    let mut writer = StrategyWriter {
        geometry: Geometry::new(game.lines_of(goal.prover)),
        opponents_lines: Geometry::new(game.lines_of(goal.prover.opponent())),
        root: position,
        goal,
        oracle,
        threats,
        holds: weak.filter(|_| !goal.must_win).map(HoldWriter::new),
        follow_up: FollowUpPlay::of(game),
        worker: Worker::alone(out.budget),
        written: FxHashMap::default(),
        out,
    };
    let turn = if position.mover() == goal.prover {
        Turn::Provers
    } else {
        Turn::Opponents
    };
    Ok(writer.write(position.board(), turn)?.link)
}

#[derive(Clone, Copy)]
enum Turn {
    Provers,
    Opponents,
}

struct Written<const N: usize> {
    link: Link,
    /// Its relevance zone, if it is a win by threats.
    zone: Option<Bits<N>>,
}

impl<const N: usize> From<Link> for Written<N> {
    fn from(link: Link) -> Self {
        Self { link, zone: None }
    }
}

/// Why a move of the prover's needs no search, the best reason first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ShortCut {
    EndsTheGame,
    AlreadyWritten,
    OneStepLeft,
}

struct StrategyWriter<'a, 'b, 'c, const N: usize> {
    /// With the prover's lines, which under renju are not the opponent's.
    geometry: Geometry<N>,
    opponents_lines: Geometry<N>,
    root: &'a Position,
    goal: ProofGoal,
    oracle: &'a dyn Engine,
    threats: Option<Arc<dyn ThreatProver>>,
    holds: Option<HoldWriter<'a, N>>,
    follow_up: Option<FollowUpPlay>,
    worker: Worker<'a>,
    /// By the least image of the board. The number of stones says whose turn it is.
    written: FxHashMap<[Bits<N>; 2], Link>,
    out: &'a mut ProofOutput<'b, 'c>,
}

impl<const N: usize> StrategyWriter<'_, '_, '_, N> {
    /// The prover's stones, then the opponent's.
    fn sides(&self, board: Board<N>) -> [Bits<N>; 2] {
        let prover = self.goal.prover;
        [board.stones(prover), board.stones(prover.opponent())]
    }

    /// The cells that `player` can play without a foul.
    fn sound_moves(&self, board: Board<N>, player: Player) -> Bits<N> {
        let playable = self.geometry.playable(board.occupied());
        if self.root.game().renju() && player == Player::A {
            playable & !RenjuBoard::from(board).fouls_among(playable)
        } else {
            playable
        }
    }

    /// For an unfinished board where the goal holds.
    fn write(&mut self, board: Board<N>, turn: Turn) -> Result<Written<N>, Stopped> {
        let (key, symmetry) = self.out.steps.least(board.0);
        if let Some(&link) = self.written.get(&key) {
            return Ok(self.out.steps.after_turn(symmetry, link).into());
        }
        self.worker.tick()?;
        let written = match turn {
            Turn::Provers => self.write_move(board)?,
            Turn::Opponents => self.write_replies(board)?.into(),
        };
        let steps = &self.out.steps;
        let link = steps.after_turn(steps.inverse(symmetry), written.link);
        self.out.remember(&mut self.written, key, link)?;
        Ok(written)
    }

    /// Writes a quick win by threats for the prover to move, unless its zone holds all of `avoid`.
    fn write_quick_win(
        &mut self,
        board: Board<N>,
        avoid: Option<Bits<N>>,
    ) -> Result<Option<Written<N>>, Stopped> {
        let Some(threats) = &self.threats else {
            return Ok(None);
        };
        let stones = self.sides(board).map(Bits::resize);
        let is_wanted = |zone: WideBits| avoid.is_none_or(|cells| !cells.resize().is_subset(zone));
        let win = threats.write_quick_win(stones, &is_wanted, self.out)?;
        Ok(win.map(|(link, zone)| Written {
            link,
            zone: Some(zone.resize()),
        }))
    }

    fn write_move(&mut self, board: Board<N>) -> Result<Written<N>, Stopped> {
        if let Some(written) = self.write_quick_win(board, None)? {
            return Ok(written);
        }
        let cell = self.choose_move(board)?;
        let child = board.with(self.goal.prover, cell);
        let then = if self.reaches_goal_at_once(child).is_some() {
            None
        } else {
            Some(self.write(child, Turn::Opponents)?.link)
        };
        let link = self.out.steps.add("move", [Item::<N>::new([cell], then)])?;
        Ok(link.into())
    }

    /// If the prover's last move has ended the game, whether it has ended it well.
    fn reaches_goal_at_once(&self, board: Board<N>) -> Option<bool> {
        let ProofGoal { prover, must_win } = self.goal;
        let game = self.geometry.game;
        if self.geometry.has_made(board.stones(prover)) {
            Some(game.line_outcome(prover) == prover.into())
        } else {
            (board.ply() == game.cells()).then_some(!must_win)
        }
    }

    /// A move that ends the proof, or leads back into it, is better than the engine's.
    fn choose_move(&mut self, board: Board<N>) -> Result<usize, Stopped> {
        let playable = self.sound_moves(board, self.goal.prover);
        let ranked = |cell| Some((self.short_cut(board.with(self.goal.prover, cell))?, cell));
        if let Some((_, cell)) = playable.into_iter().filter_map(ranked).min() {
            return Ok(cell);
        }
        let [own, other] = self.sides(board);
        if let Some(holds) = &self.holds
            && let Some(hold) = holds.game().hold_by_move([other, own], &mut self.worker)?
        {
            return hold.cell.or(playable.first()).ok_or(Stopped);
        }
        // A query may end before it has looked at the clock, however many there are.
        self.out.budget.check()?;
        let (_, cell) = self
            .oracle
            .solve(&self.root.later(board), self.out.budget)?;
        Ok(self.geometry.game.index(cell.ok_or(Stopped)?))
    }

    fn short_cut(&self, child: Board<N>) -> Option<ShortCut> {
        if let Some(is_reached) = self.reaches_goal_at_once(child) {
            is_reached.then_some(ShortCut::EndsTheGame)
        } else if self.written.contains_key(&self.out.steps.least(child.0).0) {
            Some(ShortCut::AlreadyWritten)
        } else {
            let is_last = self.follow_up_step(child).is_some()
                || self.open_replies(child) == Some(Bits::EMPTY);
            is_last.then_some(ShortCut::OneStepLeft)
        }
    }

    fn follow_up_step(&self, board: Board<N>) -> Option<FollowUpStep> {
        let sides = self.sides(board);
        follow_up::find(self.follow_up?, &self.geometry, sides, self.goal.must_win)
    }

    /// The opponent's moves that need a step: those that neither end the game well for the prover nor
    /// let the prover win at once. `None` if one ends it badly.
    fn open_replies(&self, board: Board<N>) -> Option<Bits<N>> {
        let geometry = &self.geometry;
        let Rules(
            Placement::Free | Placement::Gravity,
            goal,
            Length::AtLeast | Length::Exactly | Length::Renju,
        ) = self.root.game().rules();
        let [own, other] = self.sides(board);
        let playable = self.sound_moves(board, self.goal.prover.opponent());
        let making_lines = playable & self.opponents_lines.completions(other);
        let threats = match goal {
            Goal::MakeLine if !making_lines.is_empty() => return None,
            Goal::MakeLine => geometry.completions(own),
            Goal::AvoidLine => Bits::EMPTY,
        };
        let quiet = playable & !making_lines;
        if board.ply() + 1 == geometry.game.cells() {
            let is_drawn = !quiet.is_empty();
            return (!(is_drawn && self.goal.must_win)).then_some(Bits::EMPTY);
        }
        let is_safe =
            |&cell: &usize| !threats.intersects(geometry.playable((own | other).with(cell)));
        Some(quiet.into_iter().filter(is_safe).collect())
    }

    fn write_replies(&mut self, board: Board<N>) -> Result<Link, Stopped> {
        if let Some(step) = self.follow_up_step(board) {
            let item = step.odd_threat.map(|cell| Item::<N>::new([cell], None));
            return self.out.steps.add("follow-up", item);
        }
        let [own, other] = self.sides(board);
        if let Some(holds) = &mut self.holds
            && let Some(link) = holds.write([other, own], self.out, &mut self.worker)?
        {
            return Ok(link);
        }
        let mut open = self
            .open_replies(board)
            .expect("the search found that the goal holds");
        let mut items = Vec::new();
        // A win after a pass answers every reply outside its zone.
        if open.len() > 2
            && let Some(after_pass) = self.write_quick_win(board, Some(open))?
        {
            items.push(answer(None, after_pass, &mut open));
        }
        while let Some(cell) = open.first() {
            let child = board.with(self.goal.prover.opponent(), cell);
            let mut written = self.write(child, Turn::Provers)?;
            // Under renju, a win whose zone holds the reply's own stone may need that stone.
            if self.root.game().renju() {
                written.zone.take_if(|zone| zone.contains(cell));
            }
            open = open.without(cell);
            items.push(answer(Some(cell), written, &mut open));
        }
        self.out.steps.add("replies", items)
    }
}

/// The answer to a reply or a pass. If its zone answers some of the `open` replies too, they are removed.
fn answer<const N: usize>(
    reply: Option<usize>,
    written: Written<N>,
    open: &mut Bits<N>,
) -> Item<N> {
    let mut item = Item::new(reply, written.link);
    if let Some(zone) = written.zone
        && !open.is_subset(zone)
    {
        item.is_wide = true;
        *open &= zone;
    }
    item
}
