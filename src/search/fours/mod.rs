//! The complete search for wins by continuous fours, in any game in which a line wins.
//!
//! [`threats`](super::threats) wants any one win quickly, and leaves fours out to get it. This search
//! tries every four, so it also shows that there is no win, or none that is shorter.

mod board;

use board::{Board, Reply};
use rustc_hash::FxHashMap;

use crate::evaluate::Side::{Attacker, Defender};
use crate::evaluate::Stones;
use crate::game::{Cell, Game, MAX_WORDS, Position, WideBits};
use crate::runtime::{Budget, Stopped};

/// An entry's part of a hash table that is half empty and being copied.
const ENTRY_BYTES: u64 = 4 * size_of::<(Stones<MAX_WORDS>, usize)>() as u64;
/// The nodes between two reports of progress.
const REPORTED_NODES: u64 = 1024;

/// Whether a first move wins within some number of plies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    /// It does, by this line, which starts with that move and ends the game.
    Wins(Vec<Cell>),
    /// It does not, but it may with more plies.
    NotSoSoon,
    /// It does not with any number.
    Never,
}

/// The search from one unfinished position. It remembers its failures from one question to the next.
pub(crate) struct Fours {
    game: Game,
    board: Board,
    /// With the attacker to move, the most plies that are known to be too few. Many orders of the same
    /// fours lead to one position.
    failures: FxHashMap<Stones<MAX_WORDS>, usize>,
    most_failures: usize,
    nodes: u64,
}

impl Fours {
    /// `None` under misère, where a threat to make a line forces nothing. It takes at most `bytes`.
    pub(crate) fn new(position: &Position, bytes: u64) -> Option<Self> {
        let game = position.game();
        (!game.misere()).then(|| Self {
            game,
            board: Board::new(position),
            failures: FxHashMap::default(),
            most_failures: usize::try_from(bytes / ENTRY_BYTES).unwrap_or(usize::MAX),
            nodes: 0,
        })
    }

    /// Whether the legal move to `cell` wins by fours within `plies`, itself included. The line is a
    /// shortest one if fewer plies are too few.
    pub(crate) fn try_first_move(
        &mut self,
        cell: Cell,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<Finding, Stopped> {
        let index = self.game.index(cell);
        if self.board.wins(Attacker).contains(index) {
            return Ok(Finding::Wins(vec![cell]));
        } else if plies < self.shortest_four() {
            return Ok(Finding::NotSoSoon);
        }
        self.try_four(index, plies, budget)
    }

    /// The fewest plies in which a four can win: the four, a reply and the line, or the four and a foul.
    pub(crate) fn shortest_four(&self) -> usize {
        if self.board.defender_can_foul() { 2 } else { 3 }
    }

    /// The attacker plays `cell`, which makes no line, and has `plies` enough for the shortest four.
    fn try_four(
        &mut self,
        cell: usize,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<Finding, Stopped> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(REPORTED_NODES) {
            budget.limits.progress().advance(REPORTED_NODES);
            budget.check()?;
        }
        if self.board.is_foul(Attacker, cell) {
            return Ok(Finding::Never);
        }
        let four = self.board.play(Attacker, cell);
        let finding = match self.board.reply() {
            Reply::Escape => Ok(Finding::Never),
            Reply::Foul(block) => Ok(self.after([cell, block], Finding::Wins(Vec::new()))),
            _ if plies < 3 => Ok(Finding::NotSoSoon),
            Reply::Beaten { block, last } => Ok(self.after([cell, block], self.won_by(last))),
            Reply::Block(block) => {
                let played = self.board.play(Defender, block);
                let rest = self.attack(plies - 2, budget);
                self.board.undo(played);
                rest.map(|rest| self.after([cell, block], rest))
            }
        };
        self.board.undo(four);
        finding
    }

    /// The attacker's turn, with at least one of the `plies` left.
    fn attack(&mut self, plies: usize, budget: &Budget<'_>) -> Result<Finding, Stopped> {
        if let Some(cell) = self.board.wins(Attacker).first() {
            return Ok(self.won_by(cell));
        }
        // So near the horizon, to search again costs less than to remember.
        if plies < self.shortest_four() + 2 {
            if plies >= self.shortest_four()
                && let won @ Finding::Wins(_) = self.try_each(self.board.forks(), plies, budget)?
            {
                return Ok(won);
            }
            return Ok(Finding::NotSoSoon);
        }
        match self.failures.get(&self.board.stones()) {
            Some(&usize::MAX) => return Ok(Finding::Never),
            Some(&too_few) if too_few >= plies => return Ok(Finding::NotSoSoon),
            _ => {}
        }
        let finding = self.try_each(self.board.attacks(), plies, budget)?;
        match finding {
            Finding::Wins(_) => {}
            Finding::NotSoSoon => self.note_failure(plies),
            Finding::Never => self.note_failure(usize::MAX),
        }
        Ok(finding)
    }

    fn try_each(
        &mut self,
        cells: WideBits,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<Finding, Stopped> {
        let mut finding = Finding::Never;
        for cell in cells {
            match self.try_four(cell, plies, budget)? {
                won @ Finding::Wins(_) => return Ok(won),
                Finding::NotSoSoon => finding = Finding::NotSoSoon,
                Finding::Never => {}
            }
        }
        Ok(finding)
    }

    fn note_failure(&mut self, too_few: usize) {
        if self.failures.len() >= self.most_failures {
            self.failures.clear();
        }
        self.failures.insert(self.board.stones(), too_few);
    }

    fn won_by(&self, cell: usize) -> Finding {
        Finding::Wins(vec![self.game.cell(cell)])
    }

    /// The finding for a four and its block, given that for the `rest`.
    fn after(&self, moves: [usize; 2], mut rest: Finding) -> Finding {
        if let Finding::Wins(line) = &mut rest {
            line.splice(..0, moves.map(|cell| self.game.cell(cell)));
        }
        rest
    }
}
