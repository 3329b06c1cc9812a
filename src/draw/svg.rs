//! What the pictures share: the page, escaped text, and the marks.

use std::fmt::{self, Display};
use std::io::{self, Write};

use crate::game::{Cell, Game, Mark, Outcome, Player};
use crate::notation::Reading;

pub(crate) const INK: &str = "#1b1f24";
pub(crate) const GREY: &str = "#57606a";

/// Text for XML or HTML content and attributes.
pub(crate) struct Escaped<'a>(pub(crate) &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' | '<' | '>' | '"' | '\'' => write!(f, "&#{};", u32::from(character)),
            _ if character.is_control() => f.write_str(" "),
            _ => character.fmt(f),
        })
    }
}

/// Opens a white page. `title` is what a screen reader says of it.
pub(crate) fn open(out: &mut impl Write, [width, height]: [f64; 2], title: &str) -> io::Result<()> {
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" role="img" font-family="Helvetica, Arial, sans-serif" fill="{INK}">"#
    )?;
    writeln!(out, "<title>{}</title>", Escaped(title))?;
    writeln!(out, r#"<rect width="100%" height="100%" fill="white"/>"#)
}

pub(crate) fn close(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "</svg>")
}

pub(crate) const CENTRED: &str = r#"text-anchor="middle""#;
pub(crate) const BOLD: &str = r#"font-weight="bold""#;
pub(crate) const CENTRED_BOLD: &str = r#"text-anchor="middle" font-weight="bold""#;

/// One line of text whose baseline starts at, or with [`CENTRED`] is centred on, the point.
pub(crate) fn text(
    out: &mut impl Write,
    [x, y]: [f64; 2],
    size: f64,
    attributes: &str,
    text: &str,
) -> io::Result<()> {
    writeln!(
        out,
        r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" {attributes}>{}</text>"#,
        Escaped(text)
    )
}

/// Breaks `text` at spaces into lines that fit in `width`, even in a wide font.
pub(crate) fn wrap(text: &str, size: f64, width: f64) -> Vec<String> {
    let fit = (width / (0.57 * size)) as usize;
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + 1 + word.chars().count() <= fit => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

pub(crate) fn mark_colour(mark: Mark) -> &'static str {
    match mark {
        Mark::X => "#0b5cad",
        Mark::O => "#b3470b",
    }
}

/// A pale ground for a result, as `player` feels about it.
pub(crate) fn result_ground(player: Player, value: Option<Outcome>) -> &'static str {
    match value.map(Outcome::winner) {
        Some(Some(winner)) if winner == player => "#d3f2d8",
        Some(Some(_)) => "#fbdcdc",
        Some(None) => "#f3f0df",
        None => "white",
    }
}

/// A cross or a nought in the middle of a cell of this `size`.
pub(crate) fn mark(
    out: &mut impl Write,
    mark: Mark,
    [x, y]: [f64; 2],
    size: f64,
) -> io::Result<()> {
    let pen = format!(
        r#"fill="none" stroke="{}" stroke-width="{:.1}" stroke-linecap="round""#,
        mark_colour(mark),
        (0.09 * size).max(1.8)
    );
    let (reach, across) = (0.25 * size, 0.5 * size);
    match mark {
        Mark::X => writeln!(
            out,
            r#"<path d="M{:.1} {:.1}l{across:.1} {across:.1}m0 -{across:.1}l-{across:.1} {across:.1}" {pen}/>"#,
            x - reach,
            y - reach
        ),
        Mark::O => writeln!(
            out,
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{:.1}" {pen}/>"#,
            0.28 * size
        ),
    }
}

/// The rulings of a board whose top left corner is at the point.
pub(crate) fn grid(
    out: &mut impl Write,
    [x, y]: [f64; 2],
    [rows, cols]: [usize; 2],
    size: f64,
) -> io::Result<()> {
    write!(
        out,
        r#"<path fill="none" stroke="{GREY}" stroke-width="{:.1}" stroke-linecap="square" d=""#,
        (size / 60.0).max(0.7)
    )?;
    (0..=rows).try_for_each(|row| {
        write!(
            out,
            "M{x:.1} {:.1}h{:.1}",
            y + row as f64 * size,
            cols as f64 * size
        )
    })?;
    (0..=cols).try_for_each(|col| {
        write!(
            out,
            "M{:.1} {y:.1}v{:.1}",
            x + col as f64 * size,
            rows as f64 * size
        )
    })?;
    writeln!(out, r#""/>"#)
}

/// The names of the columns below a board whose top left corner is at the point, and of its rows.
pub(crate) fn margins(
    out: &mut impl Write,
    [x, y]: [f64; 2],
    size: f64,
    game: Game,
    reading: &Reading,
) -> io::Result<()> {
    let (grey, font) = (
        format!(r#"{CENTRED} fill="{GREY}""#),
        (0.45 * size).clamp(9.0, 17.0),
    );
    for col in 0..game.cols() {
        let point = [
            x + (col as f64 + 0.5) * size,
            y + game.rows() as f64 * size + 1.4 * font,
        ];
        text(
            out,
            point,
            font,
            &grey,
            &reading.margins(Cell::new(0, col as u8))[0],
        )?;
    }
    (0..game.rows()).try_for_each(|row| {
        let point = [x - font, y + (row as f64 + 0.5) * size + 0.35 * font];
        text(
            out,
            point,
            font,
            &grey,
            &reading.margins(Cell::new(row as u8, 0))[1],
        )
    })
}
