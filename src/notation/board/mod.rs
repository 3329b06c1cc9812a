//! Boards: [`layout`] finds the cells in a text, and an [`Alphabet`] says what they hold.

mod alphabet;
mod cells;
mod frame;
mod layout;
mod margins;
mod spaces;

pub(super) use alphabet::{Alphabet, Symbol};
use alphabet::{marks_if_minus_one_is_empty, other_marks};
pub(super) use cells::bare;
pub(super) use frame::redrawn;

use super::error::Stage::{Illegal, Misread, OtherGame, Ragged, Unreadable};
use super::error::{Fault, Setting, Unproved};
use super::form::{Attempt, Form, Task};
use super::moves::Style;
use super::parser::Parser;
use super::reading::Reading;
use crate::game::{BoardError, Game, Player, Position};

/// The text of each cell of each row.
type CellRows<'a> = Vec<Vec<&'a str>>;
type Stones = [Option<Player>];

/// One way of laying out a text as cells.
pub(super) struct Grid<'a> {
    cells: Vec<&'a str>,
    /// The length of each row, unless the text does not show its rows.
    rows: Option<Vec<usize>>,
    /// How the layout suggests that moves be named.
    style: Option<Style>,
}

impl<'a> Grid<'a> {
    pub(super) fn flat(cells: Vec<&'a str>) -> Self {
        let (rows, style) = (None, None);
        Self { cells, rows, style }
    }

    pub(super) fn of_rows(table: CellRows<'a>) -> Self {
        let rows = Some(table.iter().map(Vec::len).collect());
        Self {
            rows,
            ..Self::flat(table.concat())
        }
    }

    /// The length that the rows share, if the text shows rows.
    fn cols(&self) -> Result<Option<usize>, Fault> {
        let Some(rows) = &self.rows else {
            return Ok(None);
        };
        let share = |length: &&usize| rows.iter().filter(|other| other == length).count();
        let top = rows.iter().take(Game::MAX_SIDE);
        let usual = *top.rev().max_by_key(share).unwrap_or(&0);
        let Some(odd) = rows.iter().position(|&length| length != usual) else {
            return Ok(Some(usual));
        };
        let (number, length) = (odd + 1, rows[odd]);
        let way = if length < usual { "short" } else { "long" };
        let message = format!("row {number} is too {way}: its length is {length}, not {usual}");
        let start: usize = rows[..odd].iter().sum();
        Err(Ragged.at(self.cells.get(start).unwrap_or(&""), message))
    }

    fn shape(&self, parser: &Parser) -> Result<(usize, usize), Fault> {
        let (found, expected) = (self.cells.len(), parser.game.cells());
        let (side, fault) = (found.isqrt(), || {
            Ragged.says(BoardError::Size { found, expected })
        });
        match self.cols()? {
            Some(cols) => Ok((found / cols, cols)),
            None if found == expected => Ok((parser.game.rows(), parser.game.cols())),
            None if parser.is_shape_given => Err(fault()),
            None if side * side == found && side > 1 => Ok((side, side)),
            None => Err(fault().recommend("for another board, use", Setting::Game)),
        }
    }

    /// How the empty cells are numbered, if they are.
    fn numbering(&self, symbols: &[Symbol], shape: (usize, usize)) -> Result<Option<Style>, Fault> {
        let is_numbered = |symbol: &Symbol| matches!(symbol, Symbol::Numbered(1..));
        let (true, Ok(game)) = (
            symbols.iter().any(is_numbered),
            Game::new(shape.0, shape.1, 1),
        ) else {
            return Ok(None);
        };
        let mut furthest = 0;
        for style in [Style::Cells1, Style::Cells0, Style::Numpad] {
            let name = |index| style.name(game, game.cell(index));
            let misfit = |&at: &usize| matches!(symbols[at], Symbol::Numbered(n) if n.to_string() != name(at));
            match (0..symbols.len()).find(misfit) {
                Some(index) => furthest = furthest.max(index),
                None => return Ok(Some(style)),
            }
        }
        let complaint = "is neither a mark nor that cell's number";
        Err(other_marks(
            Unreadable.quoting(self.cells[furthest], complaint),
        ))
    }

    fn read(&self, alphabet: Alphabet, task: &Task<'_>) -> Result<Reading, Fault> {
        let Task { parser, limits, .. } = *task;
        let (symbols, shape) = (alphabet.symbols(&self.cells, parser)?, self.shape(parser));
        let are_numbers = self.cells.iter().all(|cell| cell.parse::<i16>().is_ok());
        let is_numbered = symbols.iter().any(|it| matches!(it, Symbol::Numbered(_)));
        let is_expected = shape == Ok((parser.game.rows(), parser.game.cols()));
        // Numbers are far likelier to be moves than a board, so they are one only in the game's own
        // shape or in rows of three or more.
        let has_marks = !are_numbers || matches!(alphabet, Alphabet::Numbers | Alphabet::Own);
        let is_board = match &self.rows {
            Some(rows) => is_expected || (rows.len() > 1 && rows[0] > 2),
            None => (is_expected || self.cells.len() >= 9) && has_marks,
        };
        if task.may_be_moves() && (is_numbered || are_numbers) && !is_board {
            return Err(Unreadable.says("these numbers are not a board"));
        }
        let (shape, is_flat) = (shape?, self.rows.is_none());
        let numbering = self.numbering(&symbols, shape);
        let numbering =
            numbering.map_err(|it| it.staged(is_expected && !are_numbers, OtherGame))?;
        let game = parser.game_on(shape, None);
        // `b2 b2` is a slip among moves, sooner than a small board of 2s and blanks.
        let is_likelier_moves = (are_numbers && is_flat)
            || (alphabet == Alphabet::Numbers && !are_numbers && !is_board);
        let game = game.map_err(|fault| fault.staged(is_likelier_moves, Ragged))?;

        let stones: Vec<_> = symbols.iter().map(Symbol::stone).collect();
        let checked = game.with_gravity(game.gravity() && limits.is_some());
        let position = match parser.to_move {
            Some(player) => Position::set_up(checked, &stones, player),
            None => Position::from_cells(checked, &stones, &limits.cloned().unwrap_or_default()),
        };
        let floats = (checked != game).then(|| floating(game, &stones)).flatten();
        let floats = floats.map(|index| BoardError::Floating(game.cell(index)));
        let position = position.and_then(|position| floats.map_or(Ok(position), Err));
        let position = position.map_err(|error| self.illegal(error, game, &stones, alphabet))?;
        let style = numbering.or(self.style.filter(|_| !game.gravity()));
        let mut reading = Reading::new(position, style.unwrap_or(Style::usual(game)));
        (reading.moves, reading.alphabet) = (None, Some(alphabet));
        Ok(reading)
    }

    fn illegal(&self, error: BoardError, game: Game, stones: &Stones, alphabet: Alphabet) -> Fault {
        let mut fault = Illegal.says(&error);
        let upended: Vec<_> = stones.iter().rev().copied().collect();
        let other = game.mark(Player::B);
        match error {
            BoardError::Floating(_) if floating(game, &upended).is_none() => Misread
                .says("the board is upside down: its stones float, so give the top row first"),
            BoardError::Floating(cell) => fault.at(self.cells[game.index(cell)]),
            BoardError::Turns { .. }
                if alphabet == Alphabet::Numbers
                    && let Some(marks) = marks_if_minus_one_is_empty(&self.cells) =>
            {
                let marks = Setting::Marks(Some(marks.to_owned()));
                Misread
                    .says(error)
                    .recommend("if -1 is an empty cell, use", marks)
            }
            BoardError::Turns {
                firsts, seconds, ..
            } if seconds == firsts + 1 => match alphabet {
                Alphabet::Letters | Alphabet::LettersAndZeros => {
                    fault.recommend(&format!("if {other} starts, use"), Setting::First(other))
                }
                _ => fault.recommend("to say who starts, use", Setting::Marks(None)),
            },
            BoardError::Unknown => {
                let mark = |stone: &Option<_>| stone.map_or('.', |by| game.mark(by).as_char());
                let row = |row: &Stones| row.iter().map(mark).collect::<String>();
                let rows: Vec<_> = stones.chunks(game.cols()).map(row).collect();
                let board = rows.join("/");
                fault.unproved = Some(Box::new(Unproved { game, board }));
                fault
            }
            _ => fault,
        }
    }

    /// Reads the cells in each alphabet that they may be written in.
    pub(super) fn attempts(&self, task: &Task<'_>) -> Vec<Attempt> {
        let alphabets = match task.form {
            Some(Form::Board(alphabet)) => vec![alphabet],
            _ => Alphabet::candidates(&self.cells, task.parser),
        };
        let attempt = |alphabet| (Form::Board(alphabet), self.read(alphabet, task));
        alphabets.into_iter().map(attempt).collect()
    }
}

fn floating(game: Game, stones: &Stones) -> Option<usize> {
    let mut pairs = stones.iter().zip(&stones[game.cols()..]);
    pairs.position(|(stone, below)| stone.is_some() && below.is_none())
}

/// Reads `text` as a board in each way that it may be one.
pub(super) fn attempts(text: &str, task: &Task<'_>) -> Result<Vec<Attempt>, Fault> {
    let mut attempts = Vec::new();
    for grids in layout::rounds(text, task.parser)? {
        let grids = grids.iter().filter(|grid| !grid.cells.is_empty());
        attempts.extend(grids.flat_map(|grid| grid.attempts(task)));
        let is_no_board = |it: &Attempt| it.1.as_ref().is_err_and(|fault| fault.stage < Illegal);
        if !attempts.iter().all(is_no_board) {
            break;
        }
    }
    Ok(attempts)
}
