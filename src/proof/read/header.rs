//! The first four lines of a proof, which say what it claims.

use super::text::{TextLines, Words};
use super::words::number;
use super::{Checked, Claim, VerifyError, require};
use crate::game::{Game, Mark, Outcome, Player};

/// A claim that is still to be proved, and where its parts stand in the file.
pub(in crate::proof) struct Header {
    pub(in crate::proof) claim: Claim,
    pub(in crate::proof) board_line: usize,
    pub(in crate::proof) value_line: usize,
}

struct GameLine {
    game: Game,
    maker_breaker: bool,
}

struct BoardLine {
    rows: String,
    to_move: Player,
}

pub(in crate::proof) fn header(text: &mut TextLines<'_>) -> Result<Header, VerifyError> {
    text.parse_next(version)?;
    let GameLine {
        game,
        maker_breaker,
    } = text.parse_next(game)?;
    let BoardLine { rows, to_move } = text.parse_next(|words| board(words, game))?;
    let board_line = text.line();
    let value = text.parse_next(value)?;
    let claim = Claim {
        game,
        maker_breaker,
        board: rows,
        to_move,
        value,
        steps: 0,
        against_passes: None,
    };
    Ok(Header {
        claim,
        board_line,
        value_line: text.line(),
    })
}

fn version(words: Words<'_>) -> Checked<()> {
    let ["inarow-proof", version] = Vec::from_iter(words)[..] else {
        return Err("a proof begins with 'inarow-proof' and its version".to_owned());
    };
    require(
        version == "1",
        "the version is not 1, the only one that this release reads",
    )
}

fn game(words: Words<'_>) -> Checked<GameLine> {
    let words = Vec::from_iter(words);
    let ["game", shape, switches @ ..] = &words[..] else {
        return Err("this should be 'game', ROWS,COLS,K and any switches".to_owned());
    };
    let numbers = Vec::from_iter(shape.split(',').map(number));
    let [Some(rows), Some(cols), Some(k)] = numbers[..] else {
        return Err("the game is not ROWS,COLS,K".to_owned());
    };
    let mut game =
        Game::new(rows as usize, cols as usize, k as usize).map_err(|error| error.to_string())?;
    let mut maker_breaker = false;
    for (index, switch) in switches.iter().enumerate() {
        require(
            !switches[..index].contains(switch),
            "a switch is given twice",
        )?;
        match *switch {
            "gravity" => game = game.with_gravity(true),
            "misere" => game = game.with_misere(true),
            "exact" => game = game.with_exact(true),
            "o-starts" => game = game.with_first(Mark::O),
            "maker-breaker" => maker_breaker = true,
            "renju" => {}
            _ => {
                return Err(
                    "the switches are gravity, misere, exact, maker-breaker, renju and o-starts"
                        .to_owned(),
                );
            }
        }
    }
    require(
        !maker_breaker || !(game.gravity() || game.misere() || game.exact()),
        "maker-breaker goes with none of gravity, misere and exact",
    )?;
    if switches.contains(&"renju") {
        require(
            game.with_first(Mark::X) == Game::GOMOKU && !maker_breaker,
            "renju is played on 15,15,5, and goes with no switch but o-starts",
        )?;
        game = Game::RENJU.with_first(game.mark(Player::A));
    }
    Ok(GameLine {
        game,
        maker_breaker,
    })
}

fn board(words: Words<'_>, game: Game) -> Checked<BoardLine> {
    let (rows, to_move) = match Vec::from_iter(words)[..] {
        ["board", rows, "A"] => (rows, Player::A),
        ["board", rows, "B"] => (rows, Player::B),
        _ => {
            return Err(
                "this should be 'board', its rows joined by '/', and A or B to move".to_owned(),
            );
        }
    };
    let is_row =
        |row: &str| row.len() == game.cols() && row.chars().all(|mark| "XO.".contains(mark));
    require(
        rows.split('/').count() == game.rows() && rows.split('/').all(is_row),
        "the board is not one of this game, in X, O and dots",
    )?;
    Ok(BoardLine {
        rows: rows.to_owned(),
        to_move,
    })
}

fn value(words: Words<'_>) -> Checked<Outcome> {
    match Vec::from_iter(words)[..] {
        ["value", "A"] => Ok(Outcome::A),
        ["value", "B"] => Ok(Outcome::B),
        ["value", "Draw"] => Ok(Outcome::Draw),
        _ => Err("this should be 'value', and A, B or Draw".to_owned()),
    }
}
