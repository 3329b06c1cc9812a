//! Boards: [`layout`] finds the cells in a text, and an [`Alphabet`] says what they hold.

mod alphabet;
mod cells;
mod frame;
mod layout;
mod margins;
mod spaces;

use alphabet::marks_if_minus_one_is_empty;
pub(super) use alphabet::{Alphabet, Symbol, is_one_cell};
pub(super) use cells::bare;
pub(super) use frame::redrawn;

use super::error::{Fault, Setting, Stage, Unproved, excerpt};
use super::form::{Attempt, Form, Task};
use super::moves::Style;
use super::parser::Given;
use super::reading::Reading;
use crate::game::{BoardError, Game, Player, Position};

/// The text of each cell of each row.
type CellRows<'a> = Vec<Vec<&'a str>>;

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
        Self {
            cells,
            rows: None,
            style: None,
        }
    }

    pub(super) fn of_rows(table: CellRows<'a>) -> Self {
        Self {
            cells: table.concat(),
            rows: Some(table.iter().map(Vec::len).collect()),
            style: None,
        }
    }

    /// The length that the rows share, if the text shows rows.
    fn cols(&self) -> Result<Option<usize>, Fault> {
        let Some(rows) = &self.rows else {
            return Ok(None);
        };
        let share = |length: usize| rows.iter().filter(|&&other| other == length).count();
        let usual = rows
            .iter()
            .take(Game::MAX_SIDE)
            .rev()
            .copied()
            .max_by_key(|&length| share(length))
            .unwrap_or(0);
        let Some(odd) = rows.iter().position(|&length| length != usual) else {
            return Ok(Some(usual));
        };
        let fault = if rows[odd] < usual { "short" } else { "long" };
        let fault = Fault::new(
            Stage::Ragged,
            format_args!(
                "row {} is too {fault}: its length is {}, not {usual}",
                odd + 1,
                rows[odd]
            ),
        );
        let start: usize = rows[..odd].iter().sum();
        Err(fault.at(self.cells.get(start).copied().unwrap_or_default()))
    }

    fn shape(&self, given: Given) -> Result<(usize, usize), Fault> {
        let (count, game) = (self.cells.len(), given.game);
        let side = count.isqrt();
        match self.cols()? {
            Some(cols) => Ok((count / cols, cols)),
            None if count == game.cells() => Ok((game.rows(), game.cols())),
            None if !given.shape_given && side * side == count && side > 1 => Ok((side, side)),
            None => {
                let fault = Fault::new(
                    Stage::Ragged,
                    BoardError::Size {
                        found: count,
                        expected: game.cells(),
                    },
                );
                Err(if given.shape_given {
                    fault
                } else {
                    fault.recommend("for another board, use", Setting::Game)
                })
            }
        }
    }

    /// The game and the numbering of the empty cells. Numbers are far likelier to be moves than a
    /// board, so they are one only in the game's own shape or in rows of three or more.
    fn game(
        &self,
        symbols: &[Symbol],
        alphabet: Alphabet,
        task: &Task<'_>,
    ) -> Result<(Game, Option<Style>), Fault> {
        let given = task.parser.given;
        let is_numbered = symbols
            .iter()
            .any(|symbol| matches!(symbol, Symbol::Numbered(_)));
        let are_numbers = self.cells.iter().all(|cell| cell.parse::<i16>().is_ok());
        let shape = self.shape(given);
        let is_expected = shape
            .as_ref()
            .is_ok_and(|&shape| shape == (given.game.rows(), given.game.cols()));
        if task.may_be_moves() && (is_numbered || are_numbers) {
            let is_wide = match &self.rows {
                Some(rows) => rows.len() > 1 && rows[0] > 2,
                None => self.cells.len() >= 9,
            };
            let has_marks = !are_numbers || matches!(alphabet, Alphabet::Numbers | Alphabet::Own);
            if !(is_expected || is_wide) || !(has_marks || self.rows.is_some()) {
                return Err(Fault::new(
                    Stage::Unreadable,
                    "these numbers are not a board",
                ));
            }
        }
        let (rows, cols) = shape?;
        let numbering = match Game::new(rows, cols, 1) {
            Ok(shaped) => self.numbering(symbols, shaped).map_err(|mut fault| {
                if is_expected && !are_numbers {
                    fault.stage = Stage::OtherGame;
                }
                fault
            })?,
            Err(_) => None,
        };
        let game = given.game_on(rows, cols).map_err(|mut fault| {
            if are_numbers && self.rows.is_none() {
                fault.stage = Stage::Ragged;
            }
            fault
        })?;
        Ok((game, numbering))
    }

    /// How the empty cells are numbered, if they are.
    fn numbering(&self, symbols: &[Symbol], game: Game) -> Result<Option<Style>, Fault> {
        let numbered = || {
            symbols
                .iter()
                .enumerate()
                .filter_map(|(index, symbol)| match symbol {
                    Symbol::Numbered(number) => Some((index, *number)),
                    _ => None,
                })
        };
        if numbered().all(|(_, number)| number == 0) {
            return Ok(None);
        }
        let misfit = |style: Style| {
            numbered()
                .find(|&(index, number)| style.name(game, game.cell(index)) != number.to_string())
        };
        let mut furthest = 0;
        for style in [Style::Cells1, Style::Cells0, Style::Numpad] {
            match misfit(style) {
                Some((index, _)) => furthest = furthest.max(index),
                None => return Ok(Some(style)),
            }
        }
        let cell = self.cells[furthest];
        let fault = Fault::unreadable(
            cell,
            format_args!(
                "'{}' is neither a mark nor that cell's number",
                excerpt(cell)
            ),
        );
        Err(fault.recommend("other marks need", Setting::Marks(None)))
    }

    fn read(&self, alphabet: Alphabet, task: &Task<'_>) -> Result<Reading, Fault> {
        let symbols = alphabet.symbols(
            &self.cells,
            task.parser.given.game,
            task.parser.marks.as_ref(),
        )?;
        let (game, numbering) = self.game(&symbols, alphabet, task)?;
        let stone = |symbol: &Symbol| match symbol {
            Symbol::Stone(player) => Some(*player),
            _ => None,
        };
        let stones: Vec<_> = symbols.iter().map(stone).collect();
        let checked = game.with_gravity(game.gravity() && task.limits.is_some());
        let position = match task.parser.to_move {
            Some(player) => Position::set_up(checked, &stones, player),
            None => {
                Position::from_cells(checked, &stones, &task.limits.cloned().unwrap_or_default())
            }
        };
        let position = position.map_err(|error| self.illegal(&error, game, &stones, alphabet))?;
        if let Some(cell) = (checked != game).then(|| floating(game, &stones)).flatten() {
            return Err(self.illegal(
                &BoardError::Floating(game.cell(cell)),
                game,
                &stones,
                alphabet,
            ));
        }
        let drawn_style = self.style.filter(|_| !game.gravity());
        Ok(Reading::of_board(
            position,
            alphabet,
            numbering.or(drawn_style).unwrap_or(Style::usual(game)),
        ))
    }

    fn illegal(
        &self,
        error: &BoardError,
        game: Game,
        stones: &[Option<Player>],
        alphabet: Alphabet,
    ) -> Fault {
        let mut fault = Fault::new(Stage::Illegal, error);
        match *error {
            BoardError::Floating(_)
                if floating(game, &stones.iter().rev().copied().collect::<Vec<_>>()).is_none() =>
            {
                fault = Fault::new(
                    Stage::Misread,
                    "the board is upside down: its stones float, so give the top row first",
                );
            }
            BoardError::Floating(cell) => fault = fault.at(self.cells[game.index(cell)]),
            BoardError::Turns { .. }
                if alphabet == Alphabet::Numbers
                    && let Some(marks) = marks_if_minus_one_is_empty(&self.cells) =>
            {
                fault = Fault::new(Stage::Misread, error).recommend(
                    "if -1 is an empty cell, use",
                    Setting::Marks(Some(marks.to_owned())),
                );
            }
            BoardError::Turns {
                first,
                firsts,
                seconds,
            } if seconds == firsts + 1 => {
                fault = match alphabet {
                    Alphabet::Letters | Alphabet::LettersAndZeros => {
                        let other = first.other();
                        fault.recommend(
                            format_args!("if {other} starts, use"),
                            Setting::First(other),
                        )
                    }
                    _ => fault.recommend("to say who starts, use", Setting::Marks(None)),
                };
            }
            BoardError::Unknown => {
                let mark = |stone: &Option<Player>| {
                    stone.map_or('.', |player| game.mark(player).as_char())
                };
                let rows: Vec<String> = stones
                    .chunks(game.cols())
                    .map(|row| row.iter().map(mark).collect())
                    .collect();
                fault.unproved = Some(Box::new(Unproved {
                    game,
                    board: rows.join("/"),
                }));
            }
            _ => {}
        }
        fault
    }

    /// Reads the cells in each alphabet that they may be written in.
    pub(super) fn attempts(&self, task: &Task<'_>) -> Vec<Attempt> {
        let alphabets = match task.form {
            Some(Form::Board(alphabet)) => vec![alphabet],
            _ => Alphabet::candidates(
                &self.cells,
                task.parser.given.game,
                task.parser.marks.as_ref(),
            ),
        };
        let attempt = |alphabet| Attempt {
            form: Form::Board(alphabet),
            result: self.read(alphabet, task),
        };
        alphabets.into_iter().map(attempt).collect()
    }
}

fn floating(game: Game, stones: &[Option<Player>]) -> Option<usize> {
    stones
        .iter()
        .zip(&stones[game.cols()..])
        .position(|(stone, below)| stone.is_some() && below.is_none())
}

/// Reads `text` as a board in each way that it may be one.
pub(super) fn attempts(text: &str, task: &Task<'_>) -> Vec<Attempt> {
    let rounds = match layout::rounds(text, task.parser) {
        Ok(rounds) => rounds,
        Err(fault) => {
            return vec![Attempt {
                form: Form::Board(Alphabet::Letters),
                result: Err(fault),
            }];
        }
    };
    let mut attempts = Vec::new();
    for grids in rounds {
        attempts.extend(
            grids
                .iter()
                .filter(|grid| !grid.cells.is_empty())
                .flat_map(|grid| grid.attempts(task)),
        );
        if attempts.iter().any(|attempt| {
            attempt
                .result
                .as_ref()
                .err()
                .is_none_or(|fault| fault.stage >= Stage::Illegal)
        }) {
            break;
        }
    }
    attempts
}
