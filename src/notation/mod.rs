//! Reads positions as people write them.

mod options;

pub(crate) use options::{Marks, Notation, Options, Rules};

use crate::limits::{Budget, Limits};
use crate::position::{BoardError, Position};
use crate::rules::{Cell, Game, Mark};

/// Why a text is not a position. Its message names the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    message: String,
    unproved: Option<Unproved>,
}

/// A board whose legality a limit left unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unproved {
    pub(crate) game: Game,
    /// Rows from the top, joined by `/`.
    pub(crate) board: String,
}

impl ParseError {
    fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), unproved: None }
    }

    pub(crate) fn unproved(&self) -> Option<&Unproved> {
        self.unproved.as_ref()
    }
}

/// A position, and how it was written.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub(crate) position: Position,
    /// The moves, if the text gave them.
    pub(crate) moves: Option<Vec<Cell>>,
    notation: Notation,
}

impl Reading {
    /// The empty board, for a user who will go on in `options.notation`.
    pub(crate) fn empty(options: &Options) -> Result<Self, ParseError> {
        let position = Position::new(options.rules.game);
        Ok(Self { position, moves: Some(Vec::new()), notation: options.notation.unwrap_or(Notation::Pairs) })
    }

    /// How the text was read, as a phrase that follows "Read as".
    pub(crate) fn how(&self) -> String {
        self.notation.to_string()
    }

    /// The move to `cell`, as the user would write it.
    pub(crate) fn name(&self, cell: Cell) -> String {
        match self.notation {
            Notation::Columns => (cell.col() + 1).to_string(),
            Notation::Board => self.position.game().cell_name(cell),
            _ => cell.to_string(),
        }
    }

    /// Reads one more move, which must be legal in `position`.
    pub(crate) fn read_move(&self, position: &Position, text: &str) -> Result<Cell, ParseError> {
        let named = position.legal_moves().into_iter().find(|&cell| self.name(cell) == text.trim());
        named.ok_or_else(|| ParseError::new("that is not a legal move"))
    }
}

impl Position {
    /// Reads a move list or a board of `game`.
    ///
    /// # Errors
    /// If the text is unreadable, ambiguous or illegal.
    pub fn parse(game: Game, text: &str) -> Result<Self, ParseError> {
        let options = Options { rules: game.into(), notation: None, marks: None };
        read(text, &options, &Limits::default().start()).map(|reading| reading.position)
    }
}

pub(crate) fn read(text: &str, options: &Options, budget: &Budget<'_>) -> Result<Reading, ParseError> {
    let (text, game) = (text.trim(), options.rules.game);
    if text.is_empty() {
        return Err(ParseError::new("there is no position"));
    }
    if text.contains(['X', 'O', '.']) {
        let rows = text.split('/').count();
        let stone = |c| match c {
            'X' => Some(game.player(Mark::X)),
            'O' => Some(game.player(Mark::O)),
            _ => None,
        };
        let cells: Vec<_> = text.chars().filter(|&c| c != '/').map(stone).collect();
        let game = if options.rules.shape_given {
            game
        } else {
            Game::new(rows, cells.len() / rows, game.k()).map_err(ParseError::new)?
                .with_gravity(game.gravity()).with_misere(game.misere()).with_first(game.mark(crate::rules::Player::A))
        };
        let position = Position::from_cells(game, &cells, budget.limits).map_err(|error| ParseError {
            message: error.to_string(),
            unproved: (error == BoardError::Unknown).then(|| Unproved { game, board: text.to_owned() }),
        })?;
        return Ok(Reading { position, moves: None, notation: Notation::Board });
    }
    let (mut position, mut moves) = (Position::new(game), Vec::new());
    let columns = game.gravity() && !text.contains('[');
    let numbers: Vec<u8> = if columns {
        text.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect()
    } else {
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect()
    };
    for step in numbers.chunks_exact(if columns { 1 } else { 2 }) {
        let cell = match *step {
            [row, col] => Some(Cell::new(row, col)),
            _ => position.landing(usize::from(step[0]).wrapping_sub(1)),
        };
        let cell = cell.ok_or_else(|| ParseError::new(format!("move {} has no room", moves.len() + 1)))?;
        position = position.play(cell).map_err(ParseError::new)?;
        moves.push(cell);
    }
    Ok(Reading { position, moves: Some(moves), notation: if columns { Notation::Columns } else { Notation::Pairs } })
}
