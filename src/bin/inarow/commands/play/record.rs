//! A played game as a file that `review` reads: SGF, or a plain list of moves.

use std::path::Path;

use inarow::{Cell, Game, Player, Position};

use crate::exit::Failure;
use crate::output_file::{FileFormat, OutputFile, STANDARD_STREAM, promised_format};

/// SGF names a row or a column by one letter.
const LONGEST_SGF_SIDE: usize = 26;

/// A game's file is written before the first move and after each, so it must not be one that holds
/// another game, or anything else.
pub(super) fn check_new(path: &Path) -> Result<(), Failure> {
    if path == "" || path == STANDARD_STREAM {
        Err(Failure::usage("give the name of a file, such as game.sgf"))
    } else if path.exists() {
        Err(Failure::usage(format_args!(
            "there is a file {} already: give another name",
            path.display()
        )))
    } else {
        Ok(())
    }
}

/// Writes the game that `moves` make from `start`. It is SGF if the file's name says so.
pub(super) fn save(path: &Path, start: &Position, moves: &[Cell]) -> Result<(), Failure> {
    let text = text_for(path, start, moves)?;
    OutputFile::create(path)?.save(text.as_bytes())
}

/// The file's text, or why the game cannot be saved under that name.
fn text_for(path: &Path, start: &Position, moves: &[Cell]) -> Result<String, Failure> {
    let game = start.game();
    if promised_format(path, &[FileFormat::Sgf])?.is_some() {
        if game.rows().max(game.cols()) > LONGEST_SGF_SIDE {
            return Err(Failure::usage(format_args!(
                "SGF holds no board with a side over {LONGEST_SGF_SIDE}: give a name that ends in .txt"
            )));
        }
        return Ok(sgf(start, moves));
    }
    if *start != Position::new(game) {
        return Err(Failure::usage(
            "a list of moves cannot hold the board that this game began with: give a name that ends in .sgf",
        ));
    }
    let names: Vec<_> = moves.iter().map(|&cell| game.cell_name(cell)).collect();
    Ok(if names.is_empty() {
        "[]".to_owned()
    } else {
        names.join(" ")
    } + "\n")
}

fn sgf(start: &Position, moves: &[Cell]) -> String {
    let game = start.game();
    let colour = |player| if player == Player::A { 'B' } else { 'W' };
    let mut text = format!("(;GM[4]FF[4]SZ[{}]RU[{}]", size(game), rules(game));
    let first = start.to_move().unwrap_or(Player::A);
    if *start != Position::new(game) {
        for player in Player::BOTH {
            let stones = start
                .cells()
                .enumerate()
                .filter(|&(_, stone)| stone == Some(player));
            let cell = |index| Cell::new((index / game.cols()) as u8, (index % game.cols()) as u8);
            let points: String = stones.map(|(index, _)| point(cell(index))).collect();
            if !points.is_empty() {
                text += &format!("A{}{points}", colour(player));
            }
        }
        text += &format!("PL[{}]", colour(first));
    }
    for (&cell, player) in moves
        .iter()
        .zip([first, first.opponent()].into_iter().cycle())
    {
        text += &format!(";{}{}", colour(player), point(cell));
    }
    text + ")\n"
}

fn size(game: Game) -> String {
    if game.rows() == game.cols() {
        game.rows().to_string()
    } else {
        format!("{}:{}", game.cols(), game.rows())
    }
}

/// Gomoku's rules have Gomocup's numbers, which other programs read. The rest are spelt out.
fn rules(game: Game) -> String {
    if game.renju() {
        return "4".to_owned();
    } else if game.k() == 5 && !game.gravity() && !game.misere() {
        return u8::from(game.exact()).to_string();
    }
    let mut text = format!("{} in a row", game.k());
    for (is_on, word) in [
        (game.gravity(), ", gravity"),
        (game.misere(), ", misere"),
        (game.exact(), ", exact"),
    ] {
        if is_on {
            text += word;
        }
    }
    text
}

/// The column's letter and then the row's, from the top, in brackets.
fn point(cell: Cell) -> String {
    let letter = |index: usize| char::from(b'a' + index as u8);
    format!("[{}{}]", letter(cell.col()), letter(cell.row()))
}
