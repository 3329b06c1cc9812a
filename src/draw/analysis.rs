//! An analysis as a picture: the board on the left, and what it means on the right.
//!
//! Words, shapes and dashes carry everything, so that it reads without colour.

use std::io::{self, Write};

use crate::analysis::explanation::shown_lines;
use crate::analysis::{Analysis, Fate, Line, MoveValue};
use crate::draw::svg;
use crate::game::{Cell, Game, Mark, Outcome, Player, Status};
use crate::notation::Reading;

const MARGIN: f64 = 44.0;
const PANEL_WIDTH: f64 = 490.0;
const LINE_SPACING: f64 = 1.35;
/// The width of the sample stroke before a line's story.
const SAMPLE: f64 = 44.0;

/// The board with what each move leads to, and what that means, as SVG. Cells are named as in
/// `reading`.
pub fn analysis(out: &mut impl Write, analysis: &Analysis, reading: &Reading) -> io::Result<()> {
    let game = analysis.board.game();
    let size = 480.0 / game.rows().max(game.cols()) as f64;
    let size = size.clamp(44.0, 150.0).floor();
    let (board, shown) = (Board { game, size }, shown_lines(analysis).1);
    let status = analysis.status.map_or("unknown", Status::as_str);
    let panel = panel(analysis, status, reading, shown);

    let left = MARGIN + size * game.cols() as f64 + 36.0;
    let heights = panel.iter().map(|row| row.space + row.size * LINE_SPACING);
    let height = 2.0 * MARGIN + heights.sum::<f64>().max(size * game.rows() as f64);
    let title = format!("{}: {status}", analysis.board);
    svg::open(out, [left + PANEL_WIDTH, height], &title)?;
    board.write(out, analysis, shown)?;
    svg::margins(out, [MARGIN; 2], board.size, game, reading)?;
    let mut y = MARGIN - 10.0;
    for row in panel {
        y += row.space + row.size * LINE_SPACING;
        if let Some(line) = row.sample {
            let middle = y - 0.33 * row.size;
            let ends = [[left + 3.0, middle], [left + SAMPLE - 12.0, middle]];
            stroke(out, game, &line, ends, 4.0)?;
        }
        let start = [left + row.indent, y];
        svg::text(out, start, row.size, row.attributes, &row.text)?;
    }
    svg::close(out)
}

/// One line of the panel's text.
struct Row {
    text: String,
    size: f64,
    attributes: &'static str,
    space: f64,
    indent: f64,
    sample: Option<Line>,
}

fn panel(analysis: &Analysis, status: &str, reading: &Reading, shown: &[Line]) -> Vec<Row> {
    let (game, words) = (analysis.board.game(), analysis.explain(reading));
    let mut rows = Vec::new();
    let mut add = |text: &str, size: f64, attributes, space, line: Option<Line>| {
        let indent = if line.is_some() { SAMPLE } else { 0.0 };
        let lines = svg::wrap(text, size, PANEL_WIDTH - indent);
        for (at, text) in lines.into_iter().enumerate() {
            let (space, sample) = if at == 0 { (space, line) } else { (0.0, None) };
            rows.push(Row {
                text,
                size,
                attributes,
                space,
                indent,
                sample,
            });
        }
    };
    add(&format!("Status: {status}"), 26.0, svg::BOLD, 0.0, None);
    add(&words.status, 18.0, "", 2.0, None);
    if let (Some(mover), Some(meaning)) = (analysis.to_move, words.value) {
        let value = match analysis.value.and_then(Outcome::winner) {
            Some(winner) => &game.player_name(winner),
            None => analysis.value.map_or("unknown", Outcome::as_str),
        };
        add(&format!("Value: {value}"), 26.0, svg::BOLD, 14.0, None);
        for sentence in [&meaning].into_iter().chain(&words.why) {
            add(sentence, 18.0, "", 2.0, None);
        }
        let mut key = game.player_name(mover) + " to move. ";
        key += "Each cell shows how that move ends with perfect play, and after how many moves.";
        key.extend(analysis.best.as_ref().map(|_| " The best are framed."));
        if analysis.moves.iter().any(|option| option.plies.is_none()) {
            key += " The rest is unknown.";
        }
        add(&key, 16.0, "", 14.0, None);
    }
    if !words.heading.is_empty() {
        add(&words.heading, 16.0, svg::BOLD, 14.0, None);
    }
    for (line, story) in shown.iter().zip(&words.lines) {
        add(story, 16.0, "", 2.0, Some(*line));
    }
    let rules = game.describe() + ".";
    add(&rules, 14.0, r##"fill="#57606a""##, 14.0, None);
    rows
}

/// A made line is solid, one that can be filled is dashed, and one that cannot is dotted.
fn stroke(
    out: &mut impl Write,
    game: Game,
    line: &Line,
    [[x1, y1], [x2, y2]]: [[f64; 2]; 2],
    width: f64,
) -> io::Result<()> {
    let (own, dash) = (svg::mark_colour(game.mark(line.player)), 2.2 * width);
    let (colour, dashes) = match line.fate {
        Fate::Made => (svg::INK, "none".to_owned()),
        Fate::Fillable | Fate::Unknown => (own, format!("{dash:.1} {dash:.1}")),
        Fate::TooFewMoves(_) | Fate::WrongTurns => (own, format!("0.1 {:.1}", 2.0 * width)),
    };
    writeln!(
        out,
        r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="{colour}" stroke-width="{width:.1}" stroke-dasharray="{dashes}" stroke-linecap="round" opacity="0.7"/>"#
    )
}

struct Board {
    game: Game,
    /// The side of a cell.
    size: f64,
}

impl Board {
    fn centre(&self, cell: Cell) -> [f64; 2] {
        [cell.col(), cell.row()].map(|index| MARGIN + (index as f64 + 0.5) * self.size)
    }

    fn write(&self, out: &mut impl Write, analysis: &Analysis, lines: &[Line]) -> io::Result<()> {
        let (game, mover) = (self.game, analysis.board.mover());
        for option in &analysis.moves {
            let ground = svg::result_ground(mover, option.value);
            self.square(out, option.cell, 1.0, &format!(r#"fill="{ground}""#))?;
        }
        svg::grid(out, [MARGIN; 2], [game.rows(), game.cols()], self.size)?;

        for line in lines {
            // The two players' lines run a little apart, since an empty line is open for both.
            let aside = match (line.fate, game.mark(line.player)) {
                (Fate::Made, _) => 0.0,
                (_, Mark::X) => -0.035 * self.size,
                (_, Mark::O) => 0.035 * self.size,
            };
            let is_level = line.ends[0].row() == line.ends[1].row();
            let mut ends = line.ends.map(|cell| self.centre(cell));
            ends.iter_mut()
                .for_each(|end| end[usize::from(is_level)] += aside);
            let width = self.size * if line.fate == Fate::Made { 0.08 } else { 0.03 };
            stroke(out, game, line, ends, width.max(2.5))?;
        }
        for cell in (0..game.cells()).map(|index| game.cell(index)) {
            if let Some(player) = analysis.board.stone(cell) {
                svg::mark(out, game.mark(player), self.centre(cell), self.size)?;
            }
        }
        for option in &analysis.moves {
            self.write_move(out, mover, option)?;
            if analysis.is_best(option.cell) {
                let (ink, width) = (svg::INK, (0.022 * self.size).max(2.0));
                let pen = format!(r#"fill="none" stroke="{ink}" stroke-width="{width:.1}""#);
                self.square(out, option.cell, 0.88, &pen)?;
            }
        }
        Ok(())
    }

    fn square(&self, out: &mut impl Write, cell: Cell, scale: f64, pen: &str) -> io::Result<()> {
        let side = scale * self.size;
        let [x, y] = self.centre(cell).map(|middle| middle - side / 2.0);
        writeln!(
            out,
            r#"<rect x="{x:.1}" y="{y:.1}" width="{side:.1}" height="{side:.1}" {pen}/>"#
        )
    }

    fn write_move(
        &self,
        out: &mut impl Write,
        mover: Player,
        option: &MoveValue,
    ) -> io::Result<()> {
        let ([x, y], font) = (self.centre(option.cell), (0.2 * self.size).max(13.0));
        let ground = svg::result_ground(mover, option.value);
        if option.value.is_none() && self.game.cells() > 64 {
            return Ok(());
        } else if option.value.is_none() {
            let pen = format!(r#"{} fill="{}""#, svg::CENTRED, svg::GREY);
            return svg::text(out, [x, y + 0.35 * font], font, &pen, "?");
        }
        // Keeps the words clear of any line that passes under them.
        writeln!(
            out,
            r#"<ellipse cx="{x:.1}" cy="{y:.1}" rx="{:.1}" ry="{:.1}" fill="{ground}"/>"#,
            1.55 * font,
            1.35 * font
        )?;
        let verdict = option.verdict(mover);
        svg::text(out, [x, y - 0.05 * font], font, svg::CENTRED_BOLD, verdict)?;
        let plies = option
            .plies
            .map_or("in ?".to_owned(), |plies| format!("in {plies}"));
        svg::text(out, [x, y + 0.85 * font], 0.8 * font, svg::CENTRED, &plies)
    }
}
