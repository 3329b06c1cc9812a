//! Puzzles to print: plain boards, six to a page, and then their answers.

use std::io::{self, Write};

use super::board::Board;
use super::go_board;
use super::svg::{self, Escaped, Size, point};
use crate::analysis::{Analysis, Puzzle};
use crate::game::{Cell, Outcome, Position};
use crate::notation::Reading;

const STYLE: &str = "@page { margin: 15mm }
body { font: 11pt Helvetica, Arial, sans-serif; max-width: 180mm; margin: auto; color: #1b1f24 }
section { display: grid; grid-template-columns: 1fr 1fr; gap: 4mm 10mm; align-content: start }
section + section { break-before: page }
h1 { grid-column: 1 / -1; font-size: 14pt; margin: 4mm 0 0 }
figure { margin: 0; break-inside: avoid }
svg { display: block; width: 100%; height: 58mm }
.go svg { height: 63mm }";
const PER_PAGE: usize = 6;
const MARGIN: f64 = 30.0;

/// An HTML page of the unfinished positions among `puzzles`, with their answers on separate printed
/// pages. Cells are named as in `reading`.
pub fn worksheet(out: &mut impl Write, puzzles: &[Analysis], reading: &Reading) -> io::Result<()> {
    let posed = puzzles.iter().filter(|puzzle| puzzle.to_move.is_some());
    let questions: Vec<_> = posed.clone().map(question).collect();
    let answers: Vec<_> = posed.map(|puzzle| answer(puzzle, reading)).collect();
    write_document(out, &questions, &answers, reading)
}

/// As [`worksheet`], for the `puzzles` that have a solution. Stones stand on the crossings of a go board,
/// and each answer numbers the moves of the shortest solution.
pub fn puzzles(out: &mut impl Write, puzzles: &[Puzzle], reading: &Reading) -> io::Result<()> {
    let mut questions = Vec::new();
    let mut answers = Vec::new();
    for puzzle in puzzles {
        let Some(win) = puzzle.solutions.first() else {
            continue;
        };
        let colour = go_board::colour_name(puzzle.board.mover());
        let means = if puzzle.options.fours {
            "fours"
        } else {
            "threats"
        };
        let length = match win.plies {
            1 => "1 move".to_owned(),
            plies => format!("{plies} moves, counting both players'"),
        };
        questions.push(Figure {
            position: puzzle.board,
            picture: Picture::Numbered(Vec::new()),
            caption: format!("{colour} to move and win by {means}, in {length}."),
        });
        let names: Vec<_> = win.line.iter().map(|&cell| reading.name(cell)).collect();
        answers.push(Figure {
            position: puzzle.board,
            picture: Picture::Numbered(win.line.clone()),
            caption: format!("Play {}. Best play: {}.", names[0], names.join(" ")),
        });
    }
    write_document(out, &questions, &answers, reading)
}

fn write_document(
    out: &mut impl Write,
    questions: &[Figure],
    answers: &[Figure],
    reading: &Reading,
) -> io::Result<()> {
    writeln!(
        out,
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Puzzles</title>\n<style>{STYLE}</style>"
    )?;
    write_pages(out, "Puzzles", questions, reading)?;
    write_pages(out, "Answers", answers, reading)?;
    writeln!(out, "</html>")
}

struct Figure {
    position: Position,
    picture: Picture,
    caption: String,
}

enum Picture {
    /// Noughts and crosses in cells, with a star in each of these.
    Starred(Vec<Cell>),
    /// A go board, with these moves as numbered stones.
    Numbered(Vec<Cell>),
}

fn question(puzzle: &Analysis) -> Figure {
    let mover = puzzle.board.mover();
    let task = match puzzle.value {
        Some(Outcome::Draw) => " and draw",
        Some(value) if value == mover.into() => " and win",
        _ => "",
    };
    Figure {
        position: puzzle.board,
        picture: Picture::Starred(Vec::new()),
        caption: format!("{} to move{task}.", puzzle.board.game().mark(mover)),
    }
}

/// It stars each move that is proved to keep the value.
fn answer(puzzle: &Analysis, reading: &Reading) -> Figure {
    let starred: Vec<_> = (puzzle.moves.iter())
        .filter(|option| option.value.is_some() && option.value == puzzle.value)
        .map(|option| option.cell)
        .collect();
    let names =
        |cells: &[Cell]| -> Vec<_> { cells.iter().map(|&cell| reading.name(cell)).collect() };
    let mut caption = format!("Play {}.", names(&starred).join(" or "));
    if let Some(why) = puzzle.explain(reading).why {
        caption += &format!(" Move {why}");
    }
    if let Some(line) = &puzzle.line {
        caption += &format!(" Best play: {}.", names(line).join(" "));
    }
    Figure {
        position: puzzle.board,
        picture: Picture::Starred(starred),
        caption,
    }
}

/// The figures, numbered from 1, with a section for each printed page.
fn write_pages(
    out: &mut impl Write,
    title: &str,
    figures: &[Figure],
    reading: &Reading,
) -> io::Result<()> {
    let rules = reading.position.game().describe();
    let mut number = 0;
    for page in figures.chunks(PER_PAGE) {
        writeln!(out, "<section>\n<h1>{title}: {}</h1>", Escaped(&rules))?;
        for figure in page {
            number += 1;
            match &figure.picture {
                Picture::Starred(cells) => {
                    writeln!(out, "<figure>")?;
                    write_board(out, &figure.position, cells, reading)?;
                }
                Picture::Numbered(line) => {
                    writeln!(out, "<figure class=\"go\">")?;
                    go_board::write(out, &figure.position, line, reading)?;
                }
            }
            let caption = Escaped(&figure.caption);
            writeln!(
                out,
                "<figcaption><b>{number}.</b> {caption}</figcaption>\n</figure>"
            )?;
        }
        writeln!(out, "</section>")?;
    }
    Ok(())
}

/// A plain board as SVG, with the names of `reading` in its margins.
pub fn position(out: &mut impl Write, position: &Position, reading: &Reading) -> io::Result<()> {
    write_board(out, position, &[], reading)
}

fn write_board(
    out: &mut impl Write,
    position: &Position,
    starred: &[Cell],
    reading: &Reading,
) -> io::Result<()> {
    let game = position.game();
    let board = Board {
        game,
        top_left: point(MARGIN, MARGIN),
        cell: (240.0 / game.rows().max(game.cols()) as f64).max(20.0),
    };
    let page = Size {
        width: board.size().width + 2.0 * MARGIN,
        height: board.size().height + 2.0 * MARGIN,
    };
    svg::open(out, page, &position.to_string())?;
    board.write_rulings(out)?;
    board.write_margins(out, reading)?;
    for cell in board.cells() {
        if let Some(player) = position.stone(cell) {
            board.write_mark(out, cell, game.mark(player))?;
        } else if starred.contains(&cell) {
            let centre = board.centre(cell);
            let baseline = point(centre.x, centre.y + 0.25 * board.cell);
            svg::text(out, baseline, 0.7 * board.cell, svg::CENTRED, "★")?;
        }
    }
    svg::close(out)
}
