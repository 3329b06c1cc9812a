//! The rules and the moves, as the page and its links hold them. X is always A.

use inarow::{Cell, Game, Mark, Notation, ParseError, Parser, Player, Position, Reading, Setting};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsError;

/// The milliseconds for proving a board legal.
const READING_TIME: u32 = 500;

#[derive(Clone, Deserialize, Serialize)]
pub struct Scene {
    /// `ROWS,COLS,K`.
    game: String,
    gravity: bool,
    misere: bool,
    exact: bool,
    /// The board before the moves, or nothing for the empty one, and the mark that moves there.
    start: String,
    turn: char,
    /// Cell names.
    moves: Vec<String>,
}

/// A scene, played through.
pub struct Play {
    pub positions: Vec<Position>,
    pub moves: Vec<Cell>,
    /// How moves are named on the page.
    pub reading: Reading,
}

impl Play {
    pub fn end(&self) -> Position {
        self.positions[self.moves.len()]
    }
}

fn player(mark: char) -> Option<Player> {
    "XO".find(mark).map(|at| Player::BOTH[at])
}

/// The page has no flags, so each setting is named as its control is.
fn refusal(error: ParseError) -> JsError {
    let error = error.naming(|setting| match setting {
        Setting::Notation(notation) => format!("the notation “{notation}”"),
        Setting::First(_) => "“Set up”".to_owned(),
        Setting::Marks(_) => "X, O and dots".to_owned(),
        Setting::Gravity => "“Gravity” in the rules".to_owned(),
        Setting::Exact => "“Exactly that many” in the rules".to_owned(),
        _ => "the rules above the board".to_owned(),
    });
    JsError::new(&error.to_string())
}

impl Scene {
    pub fn from_json(json: &str) -> Result<Self, JsError> {
        Ok(serde_json::from_str(json)?)
    }

    fn game(&self) -> Result<Game, JsError> {
        let game: Game = self.game.parse()?;
        Ok(game
            .with_gravity(game.gravity() || self.gravity)
            .with_misere(self.misere)
            .with_exact(game.exact() || self.exact))
    }

    /// `turn` is for a finished position, which has no player to move.
    fn starting(&self, start: &Position, turn: char, moves: &[Cell]) -> Self {
        let game = start.game();
        Self {
            game: format!("{},{},{}", game.rows(), game.cols(), game.k()),
            start: if start.ply() == 0 {
                String::new()
            } else {
                start.to_string()
            },
            turn: start
                .to_move()
                .map_or(turn, |player| game.mark(player).as_char()),
            moves: moves.iter().map(|&cell| game.cell_name(cell)).collect(),
            ..*self
        }
    }

    pub fn play(&self) -> Result<Play, JsError> {
        let (game, turn) = (
            self.game()?,
            player(self.turn).ok_or(JsError::new("the turn is neither X's nor O's"))?,
        );
        let parser = Parser::new(game).with_to_move(turn);
        let start = match &*self.start {
            "" => parser.empty(),
            board => parser
                .with_notation(Notation::Board)
                .parse(board, &crate::limits(READING_TIME))
                .map_err(refusal)?,
        };
        let names = Parser::new(game).with_notation(Notation::Names).empty();
        let mut play = Play {
            positions: vec![start.position],
            moves: Vec::new(),
            reading: Parser::new(game).empty(),
        };
        for name in &self.moves {
            let cell = names.read_move(&play.end(), name).map_err(refusal)?;
            play.positions.push(play.end().play(cell)?);
            play.moves.push(cell);
        }
        Ok(play)
    }

    pub fn read(&self, text: &str, notation: &str) -> Result<Self, JsError> {
        use Notation::{
            Board, Cells0, Cells1, Columns, Columns0, Letters, Names, Numpad, Pairs, Pairs1,
        };

        let known = [
            Pairs, Pairs1, Cells0, Cells1, Numpad, Names, Columns, Columns0, Letters, Board,
        ];
        let (game, limits) = (self.game()?, crate::limits(READING_TIME));
        let parser = known
            .into_iter()
            .filter(|known| known.to_string() == notation)
            .fold(Parser::new(game), Parser::with_notation);
        // A game record brings its own board, and a board where O has started says so by its counts.
        let others = [
            parser.clone().with_any_game(),
            parser.clone().with_to_move(Player::A),
        ];
        let reading = parser.parse(text, &limits).or_else(|error| {
            let lead = |reading: &Reading| {
                reading
                    .position
                    .cells()
                    .flatten()
                    .map(|player| if player == Player::B { 1 } else { -1 })
                    .sum::<i32>()
            };
            let [record, turned] = others.map(|other| other.parse(text, &limits).ok());
            record
                .or(turned.filter(|reading| reading.moves.is_none() && lead(reading) == 1))
                .ok_or(error)
        });
        let reading = reading.map_err(refusal)?;
        let turn = [Mark::X, Mark::O][reading.start.ply() % 2].as_char();
        Ok(self.starting(&reading.start, turn, &reading.moves.unwrap_or_default()))
    }

    /// Under gravity a stone drops into the cell's column, and the rubber takes that column's top one.
    pub fn edit(&self, cell: Option<usize>, mark: char) -> Result<Self, JsError> {
        let play = self.play()?;
        let (end, game) = (play.end(), play.end().game());
        let mut cells: Vec<_> = end.cells().collect();
        let mut turn = Player::BOTH[(usize::from(self.turn == 'O') + play.moves.len()) % 2];
        match cell.filter(|&cell| cell < cells.len()) {
            None => turn = player(mark).unwrap_or(turn),
            Some(cell) if !game.gravity() => {
                cells[cell] = player(mark).filter(|&own| cells[cell] != Some(own))
            }
            Some(cell) => {
                let column = || (cell % game.cols()..game.cells()).step_by(game.cols());
                let place = if player(mark).is_some() {
                    column().rfind(|&at| cells[at].is_none())
                } else {
                    column().find(|&at| cells[at].is_some())
                };
                place.into_iter().for_each(|at| cells[at] = player(mark));
            }
        }
        // Whoever has a line has moved last.
        let set_up = |turn: Player| {
            Position::set_up(game, &cells, turn)
                .map(|start| self.starting(&start, game.mark(turn).as_char(), &[]))
        };
        Ok(set_up(turn).or_else(|error| {
            if cell.is_some() {
                set_up(turn.opponent())
            } else {
                Err(error)
            }
        })?)
    }
}
