//! Positions under renju: their fouls, and which boards a game can reach.
//!
//! A board does not show the order of its stones, and most fouls depend on that: two threes that one
//! stone makes together may also be made one after the other. So a board is read as a game that no foul
//! has ended, if any order of moves allows that.

use rustc_hash::FxHashSet;

use super::{Board, BoardError, Position};
use crate::game::renju::WORDS;
use crate::game::{Bits, Cell, Foul, Game, Geometry, Outcome, Player, RenjuBoard, Ruling};
use crate::runtime::{Budget, ColdSort, Stopped};

/// The search for an order of moves gives up after so many boards. One that a game has reached seldom
/// takes more than it has stones.
const MOST_BOARDS: u64 = 50_000;

type Stones = Board<WORDS>;

impl Position {
    /// Under renju with Black to move, the cells that would be fouls, row by row from the top left,
    /// each with its reason. They are [legal moves](Self::legal_moves), which lose at once.
    ///
    /// ```
    /// use inarow::{Foul, Game, Outcome, Position};
    ///
    /// let position = Position::parse(Game::RENJU, "f8 a1 g8 a3 h9 a5 h10 a7")?;
    /// let [(cell, foul)] = position.forbidden()[..] else { panic!() };
    /// assert_eq!((Game::RENJU.cell_name(cell), foul), ("h8".into(), Foul::DoubleThree));
    /// assert_eq!(position.play(cell)?.outcome(), Some(Outcome::B));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn forbidden(&self) -> Vec<(Cell, Foul)> {
        if !self.game.renju() || self.to_move() != Some(Player::A) {
            return Vec::new();
        }
        let board = RenjuBoard::from(self.board);
        let with_foul = |cell| Some((cell, board.ruling(self.game.index(cell)).foul()?));
        let cells = self.legal_moves().into_iter();
        cells.filter_map(with_foul).collect()
    }

    /// The foul that has ended the game, if one has.
    #[inline]
    pub fn foul(&self) -> Option<Foul> {
        self.foul
    }

    /// As [`Self::from_board`], for the right numbers of stones.
    pub(super) fn from_renju_board(
        game: Game,
        board: Stones,
        budget: &Budget<'_>,
    ) -> Result<Self, BoardError> {
        let mut position = Self::set_up_renju(game, board, board.mover())?;
        position.is_set_up = false;
        let mut search = TakeBack::new(game, board, budget);
        let mut is_reached = |foul| match search.moves(board, foul) {
            Ok(moves) => Ok(moves.is_some()),
            Err(Stopped) => Err(BoardError::Unknown),
        };
        if is_reached(position.foul)? {
            return Ok(position);
        }
        let may_be_a_foul = position.mover == Player::B && position.outcome != Some(Outcome::A);
        if may_be_a_foul && position.foul.is_none() {
            for foul in [Foul::DoubleFour, Foul::DoubleThree] {
                if is_reached(Some(foul))? {
                    position.foul = Some(foul);
                    position.outcome = Some(Outcome::B);
                    return Ok(position);
                }
            }
        }
        Err(BoardError::NoRenjuOrder)
    }

    /// As [`Self::set_up`]. An overline is the one foul that shows on a board.
    pub(super) fn set_up_renju(
        game: Game,
        board: Stones,
        to_move: Player,
    ) -> Result<Self, BoardError> {
        let lines = Lines::new(game);
        let last_mover = to_move.opponent();
        let has_won = lines.has_made(board, last_mover);
        let has_overline = lines.has_overline(board);
        if lines.has_made(board, to_move) {
            return Err(if has_won {
                BoardError::BothHaveLines
            } else {
                BoardError::MovedAfterLine(game.mark(to_move))
            });
        } else if has_overline && to_move == Player::A {
            return Err(BoardError::MovedAfterOverline(game.mark(Player::A)));
        }
        let foul = (has_overline && !has_won).then_some(Foul::Overline);
        let outcome = if has_won {
            Some(last_mover.into())
        } else if foul.is_some() {
            Some(Outcome::B)
        } else {
            (board.ply() == game.cells()).then_some(Outcome::Draw)
        };
        Ok(Self {
            game,
            board: board.resize(),
            ply: board.ply() as u16,
            mover: to_move,
            outcome,
            foul,
            is_set_up: true,
        })
    }

    /// As [`Self::history`].
    pub(super) fn renju_history(&self, budget: &Budget<'_>) -> Result<Vec<Cell>, Stopped> {
        let board = self.board();
        let moves = TakeBack::new(self.game, board, budget).moves(board, self.foul)?;
        let cells = moves.ok_or(Stopped)?.into_iter();
        Ok(cells.map(|cell| self.game.cell(cell)).collect())
    }
}

/// Each player's lines.
struct Lines([Geometry<WORDS>; 2]);

impl Lines {
    fn new(game: Game) -> Self {
        Self(Player::BOTH.map(|player| Geometry::new(game.lines_of(player))))
    }

    fn has_made(&self, board: Stones, player: Player) -> bool {
        self.0[player.index()].has_made(board.stones(player))
    }

    fn has_overline(&self, board: Stones) -> bool {
        let black = board.stones(Player::A);
        self.0[0].directions().iter().any(|direction| {
            let starts = direction.line_starts(black);
            starts.intersects(starts >> direction.step)
        })
    }

    /// Whether anybody has five or more in a row.
    fn have_ended_the_game(&self, board: Stones) -> bool {
        board.0.iter().any(|&stones| self.0[0].has_line(stones))
    }
}

/// A search for an order of moves, which takes stones back.
struct TakeBack<'a> {
    lines: Lines,
    /// Each player's stones, in the order in which to try taking them back.
    order: [Vec<usize>; 2],
    budget: &'a Budget<'a>,
    dead_ends: FxHashSet<Stones>,
    nodes: u64,
}

impl<'a> TakeBack<'a> {
    /// Fouls come where black stones crowd. So those go first, and the white stones among them, which
    /// spoil threes and fours, go last.
    fn new(game: Game, board: Stones, budget: &'a Budget<'a>) -> Self {
        let lines = Lines::new(game);
        let black = board.stones(Player::A);
        let mut crowding = vec![0_usize; game.cells()];
        for &line in lines.0[0].lines() {
            if let stones @ 3.. = (line & black).len() {
                line.into_iter().for_each(|cell| crowding[cell] += stones);
            }
        }
        let mut order = board.0.map(Vec::from_iter);
        for stones in &mut order {
            stones.cold_sort_by_key(|&cell| crowding[cell]);
        }
        order[Player::A.index()].reverse();
        Self {
            lines,
            order,
            budget,
            dead_ends: FxHashSet::default(),
            nodes: 0,
        }
    }

    /// Moves that build `board` with no end before the last. That one is `foul`, or with `None` no foul.
    fn moves(&mut self, board: Stones, foul: Option<Foul>) -> Result<Option<Vec<usize>>, Stopped> {
        if board.occupied() == Bits::EMPTY {
            return Ok(Some(Vec::new()));
        } else if self.nodes > MOST_BOARDS {
            return Err(Stopped);
        }
        self.budget.tick(&mut self.nodes)?;
        let last_mover = board.mover().opponent();
        for place in 0..self.order[last_mover.index()].len() {
            let cell = self.order[last_mover.index()][place];
            let before = board.without(cell);
            if before == board
                || self.dead_ends.contains(&before)
                || self.lines.have_ended_the_game(before)
            {
                continue;
            }
            let ruling = match last_mover {
                Player::A => RenjuBoard::from(before).ruling(cell),
                Player::B => Ruling::PlayGoesOn,
            };
            if ruling.foul() == foul {
                if let Some(mut moves) = self.moves(before, None)? {
                    moves.push(cell);
                    return Ok(Some(moves));
                }
                self.dead_ends.insert(before);
            }
        }
        Ok(None)
    }
}
