//! A position as gomoku's players draw it: black and white stones on the crossings of a grid.

use std::io::{self, Write};

use super::board::Board;
use super::svg::{self, INK, Point, Size, point};
use crate::game::{Cell, Player, Position};
use crate::notation::Reading;

/// The distance between two lines.
const SPACING: f64 = 22.0;
/// The room for the names of the rows and the columns.
const MARGIN: f64 = 22.0;

pub(super) fn colour_name(player: Player) -> &'static str {
    match player {
        Player::A => "Black",
        Player::B => "White",
    }
}

/// The position as SVG, with the moves of a `line` that follows it as stones numbered from 1.
pub(super) fn write(
    out: &mut impl Write,
    position: &Position,
    line: &[Cell],
    reading: &Reading,
) -> io::Result<()> {
    let board = Board {
        game: position.game(),
        top_left: point(MARGIN, 2.0),
        cell: SPACING,
    };
    let page = Size {
        width: board.size().width + MARGIN + 2.0,
        height: board.size().height + MARGIN + 2.0,
    };
    svg::open(out, page, &position.to_string())?;
    write_grid(out, &board)?;
    board.write_margins(out, reading)?;
    for cell in board.cells() {
        if let Some(player) = position.stone(cell) {
            write_stone(out, board.centre(cell), player)?;
        }
    }
    let mut player = position.mover();
    for (&cell, number) in line.iter().zip(1..) {
        let centre = board.centre(cell);
        write_stone(out, centre, player)?;
        let style = match player {
            Player::A => r#"text-anchor="middle" font-weight="bold" fill="white""#,
            Player::B => svg::CENTRED_BOLD,
        };
        let baseline = point(centre.x, centre.y + 0.21 * SPACING);
        svg::text(out, baseline, 0.6 * SPACING, style, &format!("{number}"))?;
        player = player.opponent();
    }
    svg::close(out)
}

/// The lines through the cells' centres, with a dot in the middle and three lines in from each corner.
fn write_grid(out: &mut impl Write, board: &Board) -> io::Result<()> {
    let rows = board.game.rows() as u8;
    let cols = board.game.cols() as u8;
    let first = board.centre(Cell::new(0, 0));
    let last = board.centre(Cell::new(rows - 1, cols - 1));
    write!(
        out,
        r#"<path fill="none" stroke="{INK}" stroke-width="0.7" stroke-linecap="square" d=""#
    )?;
    for row in 0..rows {
        let y = board.centre(Cell::new(row, 0)).y;
        write!(out, "M{:.1} {y:.1}H{:.1}", first.x, last.x)?;
    }
    for col in 0..cols {
        let x = board.centre(Cell::new(0, col)).x;
        write!(out, "M{x:.1} {:.1}V{:.1}", first.y, last.y)?;
    }
    writeln!(out, r#""/>"#)?;

    let mut dots = Vec::new();
    if rows % 2 == 1 && cols % 2 == 1 {
        dots.push(Cell::new(rows / 2, cols / 2));
    }
    if rows.min(cols) >= 13 {
        for row in [3, rows - 4] {
            dots.extend([3, cols - 4].map(|col| Cell::new(row, col)));
        }
    }
    for dot in dots {
        let Point { x, y } = board.centre(dot);
        writeln!(out, r#"<circle cx="{x:.1}" cy="{y:.1}" r="2"/>"#)?;
    }
    Ok(())
}

fn write_stone(out: &mut impl Write, Point { x, y }: Point, player: Player) -> io::Result<()> {
    let fill = match player {
        Player::A => INK,
        Player::B => "white",
    };
    let radius = 0.46 * SPACING;
    writeln!(
        out,
        r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}" stroke="{INK}"/>"#
    )
}
