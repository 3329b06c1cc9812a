//! An analysis as a picture: the board on the left, and what it means on the right.
//!
//! Words, shapes and dashes carry everything, so that it reads without colour.

use std::io::{self, Write};

use super::board::Board;
use super::svg::{self, Point, Size, point};
use crate::advice::Advice;
use crate::analysis::explanation::shown_lines;
use crate::analysis::{Analysis, Fate, Line, MoveValue};
use crate::game::{Cell, Game, Mark, Outcome, Player, Status};
use crate::notation::Reading;

const MARGIN: f64 = 44.0;
/// Between the board and the panel of text.
const GUTTER: f64 = 36.0;
const PANEL_WIDTH: f64 = 490.0;
const LINE_SPACING: f64 = 1.35;
/// The room for the sample stroke before the text about an open line.
const SAMPLE_WIDTH: f64 = 44.0;
/// On a larger board, question marks would crowd out what is known.
const MOST_CELLS_TO_MARK_UNKNOWN: usize = 64;
/// The most moves of an advised line that are shown.
const LONGEST_LINE: usize = 9;

/// The board with what each move leads to, and what that means, as SVG. Cells are named as in
/// `reading`.
pub fn analysis(out: &mut impl Write, analysis: &Analysis, reading: &Reading) -> io::Result<()> {
    let game = analysis.board.game();
    let longer_side = game.rows().max(game.cols()) as f64;
    let board = Board {
        game,
        top_left: point(MARGIN, MARGIN),
        cell: (480.0 / longer_side).clamp(44.0, 150.0).floor(),
    };
    let lines = if hides_lines(analysis) {
        &[]
    } else {
        shown_lines(analysis).1
    };
    let status = analysis.status.map_or("unknown", Status::as_str);
    let panel = Panel::new(analysis, status, reading, lines);

    let panel_left = MARGIN + board.size().width + GUTTER;
    let page = Size {
        width: panel_left + PANEL_WIDTH,
        height: 2.0 * MARGIN + panel.height().max(board.size().height),
    };
    svg::open(out, page, &format!("{}: {status}", analysis.board))?;
    write_board(out, &board, analysis, lines)?;
    board.write_margins(out, reading)?;
    panel.write(out, game, panel_left)?;
    svg::close(out)
}

/// On a large board, open lines would crowd out the advice.
fn hides_lines(analysis: &Analysis) -> bool {
    !analysis.advice.is_empty() && analysis.board.game().cells() > MOST_CELLS_TO_MARK_UNKNOWN
}

/// How a paragraph of the panel is set.
#[derive(Clone, Copy)]
struct Style {
    font: f64,
    attributes: &'static str,
    space_above: f64,
}

impl Style {
    const FIRST_HEADING: Self = Self::new(26.0, svg::BOLD, 0.0);
    const HEADING: Self = Self::new(26.0, svg::BOLD, 14.0);
    const MEANING: Self = Self::new(18.0, "", 2.0);
    const KEY: Self = Self::new(16.0, "", 14.0);
    const LIST_HEADING: Self = Self::new(16.0, svg::BOLD, 14.0);
    const LIST_ITEM: Self = Self::new(16.0, "", 2.0);
    const FOOTER: Self = Self::new(14.0, svg::FAINT, 14.0);

    const fn new(font: f64, attributes: &'static str, space_above: f64) -> Self {
        Self {
            font,
            attributes,
            space_above,
        }
    }

    fn row_height(self) -> f64 {
        self.space_above + self.font * LINE_SPACING
    }
}

/// The text beside the board, broken into rows.
#[derive(Default)]
struct Panel {
    rows: Vec<Row>,
}

struct Row {
    text: String,
    style: Style,
    indent: f64,
    /// The open line whose kind of stroke is shown before the text.
    sample: Option<Line>,
}

impl Panel {
    fn new(analysis: &Analysis, status: &str, reading: &Reading, lines: &[Line]) -> Self {
        let game = analysis.board.game();
        let words = analysis.explain(reading);
        let mut panel = Self::default();
        panel.add(&format!("Status: {status}"), Style::FIRST_HEADING);
        panel.add(&words.status, Style::MEANING);
        if let Some(mover) = analysis.to_move
            && let Some(meaning) = &words.value
        {
            let value = match analysis.value.and_then(Outcome::winner) {
                Some(winner) => &game.player_name(winner),
                None => analysis.value.map_or("unknown", Outcome::as_str),
            };
            panel.add(&format!("Value: {value}"), Style::HEADING);
            panel.add(meaning, Style::MEANING);
            if let Some(why) = &words.why {
                panel.add(why, Style::MEANING);
            }
            panel.add(&key(analysis, mover), Style::KEY);
        }
        if let Some(cells) = &words.forbidden {
            panel.add("Forbidden, in triangles", Style::LIST_HEADING);
            panel.add(cells, Style::LIST_ITEM);
        }
        panel.add_advice(analysis, reading);
        if !words.heading.is_empty() && !hides_lines(analysis) {
            panel.add(&words.heading, Style::LIST_HEADING);
        }
        for (&line, text) in lines.iter().zip(&words.lines) {
            panel.add_paragraph(text, Style::LIST_ITEM, Some(line));
        }
        panel.add(&(game.describe() + "."), Style::FOOTER);
        panel
    }

    fn add_advice(&mut self, analysis: &Analysis, reading: &Reading) {
        if !analysis.advice.is_empty() {
            self.add(
                "Advice: estimated chances, in dashed rings",
                Style::LIST_HEADING,
            );
        }
        for (advice, rank) in analysis.advice.iter().zip(1..) {
            let line: Vec<_> = advice
                .line
                .iter()
                .take(LONGEST_LINE)
                .map(|&cell| reading.name(cell))
                .collect();
            let outlook = analysis.outlook(advice);
            self.add(
                &format!("{rank}. {outlook}: {}", line.join(" ")),
                Style::LIST_ITEM,
            );
        }
    }

    fn add(&mut self, text: &str, style: Style) {
        self.add_paragraph(text, style, None);
    }

    fn add_paragraph(&mut self, text: &str, mut style: Style, mut sample: Option<Line>) {
        let indent = if sample.is_some() { SAMPLE_WIDTH } else { 0.0 };
        for text in svg::wrap(text, style.font, PANEL_WIDTH - indent) {
            self.rows.push(Row {
                text,
                style,
                indent,
                sample,
            });
            // Only the first row has these.
            style.space_above = 0.0;
            sample = None;
        }
    }

    fn height(&self) -> f64 {
        self.rows.iter().map(|row| row.style.row_height()).sum()
    }

    fn write(&self, out: &mut impl Write, game: Game, left: f64) -> io::Result<()> {
        let mut baseline = MARGIN - 10.0;
        for row in &self.rows {
            baseline += row.style.row_height();
            if let Some(line) = &row.sample {
                let middle = baseline - 0.33 * row.style.font;
                let ends = [
                    point(left + 3.0, middle),
                    point(left + SAMPLE_WIDTH - 12.0, middle),
                ];
                write_stroke(out, game, line, ends, 4.0)?;
            }
            let start = point(left + row.indent, baseline);
            svg::text(out, start, row.style.font, row.style.attributes, &row.text)?;
        }
        Ok(())
    }
}

/// How to read the cells.
fn key(analysis: &Analysis, mover: Player) -> String {
    let mut key = analysis.board.game().player_name(mover) + " to move. ";
    if analysis.moves.iter().all(|option| option.value.is_none()) {
        return key + "No move's result is proved.";
    }
    key += "Each cell shows how that move ends with perfect play, and after how many moves.";
    if analysis.best.is_some() {
        key += " The best are framed.";
    }
    if analysis.moves.iter().any(|option| option.plies.is_none()) {
        key += " The rest is unknown.";
    }
    key
}

/// From the back: each move's ground, the rulings, the lines, the stones, and each move's result.
fn write_board(
    out: &mut impl Write,
    board: &Board,
    analysis: &Analysis,
    lines: &[Line],
) -> io::Result<()> {
    let mover = analysis.board.mover();
    for option in &analysis.moves {
        let ground = svg::result_ground(mover, option.value);
        write_square(out, board, option.cell, 1.0, &format!(r#"fill="{ground}""#))?;
    }
    board.write_rulings(out)?;
    for line in lines {
        write_line(out, board, line)?;
    }
    board.write_stones(out, &analysis.board)?;

    let thickness = (0.022 * board.cell).max(2.0);
    let frame = format!(
        r#"fill="none" stroke="{}" stroke-width="{thickness:.1}""#,
        svg::INK
    );
    for option in &analysis.moves {
        match analysis
            .advice
            .iter()
            .position(|advice| advice.cell == option.cell)
        {
            _ if analysis.forbidden.contains(&option.cell) => write_foul(out, board, option.cell)?,
            Some(rank) if option.value.is_none() => {
                write_estimate(out, board, &analysis.advice[rank], rank)?
            }
            _ => write_result(out, board, mover, option)?,
        }
        if analysis.is_best(option.cell) {
            write_square(out, board, option.cell, 0.88, &frame)?;
        }
    }
    Ok(())
}

fn write_line(out: &mut impl Write, board: &Board, line: &Line) -> io::Result<()> {
    // The two players' lines run a little apart, since an empty line is open for both.
    let aside = match (line.fate, board.game.mark(line.player)) {
        (Fate::Made, _) => 0.0,
        (_, Mark::X) => -0.035 * board.cell,
        (_, Mark::O) => 0.035 * board.cell,
    };
    let is_level = line.ends[0].row() == line.ends[1].row();
    let ends = line.ends.map(|cell| {
        let Point { x, y } = board.centre(cell);
        if is_level {
            point(x, y + aside)
        } else {
            point(x + aside, y)
        }
    });
    let share_of_cell = if line.fate == Fate::Made { 0.08 } else { 0.03 };
    write_stroke(
        out,
        board.game,
        line,
        ends,
        (board.cell * share_of_cell).max(2.5),
    )
}

/// A made line is solid, one that can be filled is dashed, and one that cannot is dotted.
fn write_stroke(
    out: &mut impl Write,
    game: Game,
    line: &Line,
    [from, to]: [Point; 2],
    width: f64,
) -> io::Result<()> {
    let colour = match line.fate {
        Fate::Made => svg::INK,
        _ => svg::mark_colour(game.mark(line.player)),
    };
    let dashes = match line.fate {
        Fate::Made => "none".to_owned(),
        Fate::Fillable | Fate::Unknown => format!("{0:.1} {0:.1}", 2.2 * width),
        Fate::TooFewMoves(_) | Fate::WrongTurns => format!("0.1 {:.1}", 2.0 * width),
    };
    writeln!(
        out,
        r#"<path d="M{:.1} {:.1}L{:.1} {:.1}" stroke="{colour}" stroke-width="{width:.1}" stroke-dasharray="{dashes}" stroke-linecap="round" opacity="0.7"/>"#,
        from.x, from.y, to.x, to.y
    )
}

/// A square in the middle of `cell`, with `scale` times its side.
fn write_square(
    out: &mut impl Write,
    board: &Board,
    cell: Cell,
    scale: f64,
    attributes: &str,
) -> io::Result<()> {
    let side = scale * board.cell;
    let x = board.centre(cell).x - side / 2.0;
    let y = board.centre(cell).y - side / 2.0;
    writeln!(
        out,
        r#"<rect x="{x:.1}" y="{y:.1}" width="{side:.1}" height="{side:.1}" {attributes}/>"#
    )
}

/// A chance in a dashed ring, which no proved result has. That of the first `rank`, 0, is thicker.
fn write_estimate(
    out: &mut impl Write,
    board: &Board,
    advice: &Advice,
    rank: usize,
) -> io::Result<()> {
    let Point { x, y } = board.centre(advice.cell);
    let font = (0.2 * board.cell).max(12.0);
    writeln!(
        out,
        r#"<circle cx="{x:.1}" cy="{y:.1}" r="{:.1}" fill="white" stroke="{}" stroke-width="{}" stroke-dasharray="4 3"/>"#,
        1.65 * font,
        svg::INK,
        if rank == 0 { 2.5 } else { 1.0 }
    )?;
    let text = format!("~{}", advice.chance);
    svg::text(out, point(x, y + 0.35 * font), font, svg::CENTRED, &text)
}

/// A warning triangle.
fn write_foul(out: &mut impl Write, board: &Board, cell: Cell) -> io::Result<()> {
    let Point { x, y } = board.centre(cell);
    let half = 0.36 * board.cell;
    writeln!(
        out,
        r#"<path d="M{x:.1} {:.1}l{half:.1} {:.1}h-{:.1}z" fill="white" stroke="{}" stroke-width="2" stroke-linejoin="round"/>"#,
        y - half,
        1.8 * half,
        2.0 * half,
        svg::INK
    )?;
    svg::text(
        out,
        point(x, y + 0.6 * half),
        1.1 * half,
        svg::CENTRED_BOLD,
        "!",
    )
}

/// Such as "win", with "in 5" below it.
fn write_result(
    out: &mut impl Write,
    board: &Board,
    mover: Player,
    option: &MoveValue,
) -> io::Result<()> {
    let Point { x, y } = board.centre(option.cell);
    let font = (0.2 * board.cell).max(13.0);
    if option.value.is_none() {
        if board.game.cells() <= MOST_CELLS_TO_MARK_UNKNOWN {
            svg::text(
                out,
                point(x, y + 0.35 * font),
                font,
                svg::CENTRED_FAINT,
                "?",
            )?;
        }
        return Ok(());
    }
    // This keeps the words clear of any line that passes under them.
    writeln!(
        out,
        r#"<ellipse cx="{x:.1}" cy="{y:.1}" rx="{:.1}" ry="{:.1}" fill="{}"/>"#,
        1.55 * font,
        1.35 * font,
        svg::result_ground(mover, option.value)
    )?;
    let verdict = option.verdict(mover);
    svg::text(
        out,
        point(x, y - 0.05 * font),
        font,
        svg::CENTRED_BOLD,
        verdict,
    )?;
    let plies = match option.plies {
        Some(plies) => format!("in {plies}"),
        None => "in ?".to_owned(),
    };
    svg::text(
        out,
        point(x, y + 0.85 * font),
        0.8 * font,
        svg::CENTRED,
        &plies,
    )
}
