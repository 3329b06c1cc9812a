//! Puzzles to print: plain boards, six to a page, and then their answers.

use std::io::{self, Write};

use super::svg::{self, Escaped};
use crate::analysis::Analysis;
use crate::game::{Cell, Player, Position};
use crate::notation::Reading;

const STYLE: &str = "@page { margin: 15mm }
body { font: 11pt Helvetica, Arial, sans-serif; max-width: 180mm; margin: auto; color: #1b1f24 }
section { display: grid; grid-template-columns: 1fr 1fr; gap: 4mm 10mm; align-content: start }
section + section { break-before: page }
h1 { grid-column: 1 / -1; font-size: 14pt; margin: 4mm 0 0 }
figure { margin: 0; break-inside: avoid }
svg { display: block; width: 100%; height: 58mm }";
const PER_PAGE: usize = 6;
const MARGIN: f64 = 30.0;

/// An HTML page of the unfinished positions among `puzzles`, with their answers on separate printed
/// pages. Cells are named as in `reading`.
pub fn worksheet(out: &mut impl Write, puzzles: &[Analysis], reading: &Reading) -> io::Result<()> {
    let rules = reading.position.game().describe();
    writeln!(
        out,
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Puzzles</title>\n<style>{STYLE}</style>"
    )?;
    let posed = puzzles
        .iter()
        .filter_map(|puzzle| Some((puzzle, puzzle.to_move?)));
    let numbered: Vec<_> = (1..).zip(posed).collect();
    for (title, is_answered) in [("Puzzles", false), ("Answers", true)] {
        for page in numbered.chunks(PER_PAGE) {
            writeln!(out, "<section>\n<h1>{title}: {}</h1>", Escaped(&rules))?;
            for &(number, (puzzle, mover)) in page {
                writeln!(out, "<figure>")?;
                let keepers = puzzle.moves.iter().filter(|option| {
                    is_answered && option.value.is_some() && option.value == puzzle.value
                });
                let keepers: Vec<_> = keepers.map(|option| option.cell).collect();
                board(out, &puzzle.board, &keepers, reading)?;
                let caption = if is_answered {
                    answer(puzzle, &keepers, reading)
                } else {
                    question(puzzle, mover)
                };
                writeln!(
                    out,
                    "<figcaption><b>{number}.</b> {}</figcaption>\n</figure>",
                    Escaped(&caption)
                )?;
            }
            writeln!(out, "</section>")?;
        }
    }
    writeln!(out, "</html>")
}

fn question(puzzle: &Analysis, mover: Player) -> String {
    let task = match puzzle.value.map(|value| value.winner()) {
        Some(Some(winner)) if winner == mover => " and win",
        Some(None) => " and draw",
        _ => "",
    };
    format!("{} to move{task}.", puzzle.board.game().mark(mover))
}

fn answer(puzzle: &Analysis, keepers: &[Cell], reading: &Reading) -> String {
    let names = |cells: &[Cell], between| {
        cells
            .iter()
            .map(|&cell| reading.name(cell))
            .collect::<Vec<_>>()
            .join(between)
    };
    let why = puzzle
        .explain(reading)
        .why
        .map_or(String::new(), |why| format!(" Move {why}"));
    let line = puzzle.line.as_ref().map_or(String::new(), |line| {
        format!(" Best play: {}.", names(line, " "))
    });
    format!("Play {}.{why}{line}", names(keepers, " or "))
}

/// A plain board as SVG, with the names of `reading` in its margins.
pub fn position(out: &mut impl Write, position: &Position, reading: &Reading) -> io::Result<()> {
    board(out, position, &[], reading)
}

fn board(
    out: &mut impl Write,
    position: &Position,
    starred: &[Cell],
    reading: &Reading,
) -> io::Result<()> {
    let game = position.game();
    let size = (240.0 / game.rows().max(game.cols()) as f64).max(20.0);
    svg::open(
        out,
        [game.cols(), game.rows()].map(|cells| cells as f64 * size + 2.0 * MARGIN),
        &position.to_string(),
    )?;
    svg::grid(out, [MARGIN; 2], [game.rows(), game.cols()], size)?;
    svg::margins(out, [MARGIN; 2], size, game, reading)?;
    for cell in (0..game.cells()).map(|index| game.cell(index)) {
        let [x, y] = [cell.col(), cell.row()].map(|index| MARGIN + (index as f64 + 0.5) * size);
        match position.stone(cell) {
            Some(player) => svg::mark(out, game.mark(player), [x, y], size)?,
            None if starred.contains(&cell) => {
                svg::text(out, [x, y + 0.25 * size], 0.7 * size, svg::CENTRED, "★")?
            }
            None => {}
        }
    }
    svg::close(out)
}
