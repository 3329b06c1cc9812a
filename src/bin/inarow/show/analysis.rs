//! An analysis in the terminal.

use std::io::{self, Write};

use inarow::{Analysis, Cell, Explanation, MoveValue, Outcome, Player, Reading, Status};

use crate::show::grid::{self, Entry};
use crate::show::palette::{self, Palette};
use crate::show::words::{self, or_unknown};

/// An advised line is cut to fit in so many columns.
const SCREEN_WIDTH: usize = 80;
/// With advice, a board of more rows is shown as briefly as a large one, so that both fit on a screen.
const ROWS_WITH_ADVICE: usize = 5;
/// Marks a cell where Black would foul.
const FOUL: &str = "#";

/// Writes the board with each move's result, then the status and value, then the advice and the open
/// lines.
pub(crate) fn write(
    out: &mut impl Write,
    reading: &Reading,
    analysis: &Analysis,
    palette: Palette,
) -> io::Result<()> {
    let is_too_tall =
        !analysis.advice.is_empty() && analysis.board.game().rows() > ROWS_WITH_ADVICE;
    let is_roomy = grid::is_roomy(&analysis.board) && !is_too_tall;
    let view = View {
        reading,
        analysis,
        explanation: analysis.explain(reading),
        palette,
        is_roomy,
    };
    writeln!(out, "{}", words::heading(reading))?;
    grid::write_as(out, &analysis.board, reading, palette, is_roomy, |cell| {
        view.entry(cell)
    })?;
    view.write_key(out)?;
    writeln!(out)?;
    view.write_status(out)?;
    if let Some(cells) = &view.explanation.forbidden {
        write_row(out, &format!("Fouls ({FOUL}):"), cells)?;
    }
    view.write_perfect_play(out)?;
    view.write_advice(out)?;
    if view.is_brief() {
        Ok(())
    } else {
        view.write_open_lines(out)
    }
}

struct View<'a> {
    reading: &'a Reading,
    analysis: &'a Analysis,
    explanation: Explanation,
    palette: Palette,
    /// Whether a cell has room for whole words.
    is_roomy: bool,
}

impl View<'_> {
    /// Whether to leave out what a player has least use for, so that the rest fits on a screen.
    fn is_brief(&self) -> bool {
        !self.is_roomy && !self.analysis.advice.is_empty()
    }

    /// What the board shows on `cell`: the result of moving there, or else its stone.
    fn entry(&self, cell: Cell) -> Entry {
        if self.analysis.forbidden.contains(&cell) {
            return Entry {
                text: FOUL.to_owned(),
                caption: self.reading.name(cell),
                style: palette::result(Player::A, Some(Outcome::B)),
            };
        }
        let option = self.analysis.moves.iter().find(|it| it.cell == cell);
        let mut ranked = self.analysis.advice.iter().zip(1..);
        if option.is_some_and(|option| option.value.is_none())
            && let Some((advice, rank)) = ranked.find(|(advice, _)| advice.cell == cell)
        {
            return Entry {
                text: if self.is_roomy {
                    format!("~{}", advice.chance)
                } else {
                    format!("{rank}")
                },
                caption: self.reading.name(cell),
                style: palette::STRONG,
            };
        }
        if let Some(option) = option
            && let Some(mover) = self.analysis.to_move
            && (self.is_roomy || option.value.is_some())
        {
            let mut text = self.result_text(mover, option);
            if self.analysis.is_best(cell) {
                text.push('*');
            }
            return Entry {
                text,
                caption: self.reading.name(cell),
                style: palette::result(mover, option.value),
            };
        }
        let mut stone = Entry::stone(&self.analysis.board, cell);
        if self.explanation.made.contains(&cell) {
            stone.text = format!("[{}]", stone.text);
        }
        stone
    }

    /// `win 5`, or `W5` where there is no room.
    fn result_text(&self, mover: Player, option: &MoveValue) -> String {
        let verdict = option.verdict(mover);
        let has_winner = option.value.and_then(Outcome::winner).is_some();
        let plies = option.plies.filter(|_| has_winner);
        if self.is_roomy {
            match plies {
                Some(plies) => format!("{verdict} {plies}"),
                None if has_winner => format!("{verdict} ?"),
                None => verdict.to_owned(),
            }
        } else {
            let initial = verdict[..1].to_uppercase();
            match plies {
                Some(plies) => format!("{initial}{plies}"),
                None => initial,
            }
        }
    }

    /// Explains the marks that the board has, and no others.
    fn write_key(&self, out: &mut impl Write) -> io::Result<()> {
        let Some(mover) = self.analysis.to_move else {
            return Ok(());
        };
        let mover = self.analysis.board.game().player_name(mover);
        if self.is_brief() {
            writeln!(
                out,
                "\n{mover} to move. A digit ranks an estimate. A proved result is W for a win,"
            )?;
            return writeln!(
                out,
                "D for a draw or L for a loss, with the moves to the end where they are known."
            );
        }
        let meaning = "Each cell shows how that move ends with perfect play.";
        writeln!(out, "\n{mover} to move. {meaning}")?;

        let moves = &self.analysis.moves;
        let mut key = Vec::new();
        if !self.is_roomy {
            key.push("W win, D draw, L lose.");
        }
        if self.analysis.best.is_some() {
            key.push("* marks the best moves.");
        }
        if moves
            .iter()
            .any(|it| it.value.and_then(Outcome::winner).is_some())
        {
            key.push("A number is the moves to the end, counting both players'.");
        }
        if moves.iter().any(|it| it.plies.is_none()) {
            key.push(if self.is_roomy {
                "? is unknown."
            } else {
                "What is not shown is unknown."
            });
        }
        if !self.analysis.advice.is_empty() {
            key.push("~ is an estimated chance.");
        }
        if !key.is_empty() {
            writeln!(out, "{}", key.join(" "))?;
        }
        Ok(())
    }

    fn write_status(&self, out: &mut impl Write) -> io::Result<()> {
        let status = self.strong(or_unknown(self.analysis.status));
        write_row(
            out,
            "Status:",
            &format!("{status}. {}", self.explanation.status),
        )
    }

    /// The value of an unfinished game, and the moves that go with it.
    fn write_perfect_play(&self, out: &mut impl Write) -> io::Result<()> {
        let analysis = self.analysis;
        let (Some(mover), Some(meaning)) = (analysis.to_move, &self.explanation.value) else {
            return Ok(());
        };
        let value = self.strong(or_unknown(analysis.value));
        write_row(out, "Value:", &format!("{value}. {meaning}"))?;
        if !self.is_brief() {
            write_row(
                out,
                "Best moves:",
                &self.some_names(analysis.best.as_deref()),
            )?;
        }
        if let Some(why) = &self.explanation.why {
            write_row(out, "Why:", why)?;
        }
        if analysis.best.is_none() && analysis.value == Some(mover.into()) {
            write_row(
                out,
                "Known wins:",
                &self.some_names(self.known_wins().as_deref()),
            )?;
        }
        match &analysis.forced_win {
            Some(win) if analysis.plies.is_some_and(|plies| plies < win.at_most) => {
                write_row(out, "Slower win:", &self.names(Some(&win.line)))?;
            }
            Some(win) => write_row(out, "Win:", &self.names(Some(&win.line)))?,
            None if self.is_brief() && analysis.line.is_none() => {}
            None => write_row(out, "Best line:", &self.names(analysis.line.as_deref()))?,
        }
        if analysis.status == Some(Status::Winnable) && !self.is_brief() {
            let mut text = self.names(analysis.witness.as_deref());
            if let Some(winner) = self.witness_winner() {
                let winner = analysis.board.game().player_name(winner);
                text += &format!(" is one way for {winner} to win; it need not be good play.");
            }
            write_row(out, "Winnable:", &text)?;
        }
        Ok(())
    }

    fn write_advice(&self, out: &mut impl Write) -> io::Result<()> {
        let Some(mover) = self
            .analysis
            .to_move
            .filter(|_| !self.analysis.advice.is_empty())
        else {
            return Ok(());
        };
        let name = self.analysis.board.game().player_name(mover);
        writeln!(
            out,
            "\nAdvice, with the estimated chance for {name} and the expected line:"
        )?;
        for (advice, rank) in self.analysis.advice.iter().zip(1..) {
            let mut row = format!(
                "{rank:>3}. {:<5} {:<12}",
                self.reading.name(advice.cell),
                self.analysis.outlook(advice)
            );
            for &cell in &advice.line {
                let name = self.reading.name(cell);
                if row.len() + name.len() + 3 > SCREEN_WIDTH {
                    row += " …";
                    break;
                }
                row += &format!(" {name}");
            }
            writeln!(out, "{row}")?;
        }
        Ok(())
    }

    /// In a won position, the moves that are proved to win, if any are.
    fn known_wins(&self) -> Option<Vec<Cell>> {
        let moves = self.analysis.moves.iter();
        let wins: Vec<_> = moves
            .filter(|option| option.value == self.analysis.value)
            .map(|option| option.cell)
            .collect();
        (!wins.is_empty()).then_some(wins)
    }

    fn witness_winner(&self) -> Option<Player> {
        let mut position = self.analysis.board;
        for &cell in self.analysis.witness.as_ref()? {
            position = position.play(cell).ok()?;
        }
        position.outcome()?.winner()
    }

    fn write_open_lines(&self, out: &mut impl Write) -> io::Result<()> {
        let Explanation { heading, lines, .. } = &self.explanation;
        if !heading.is_empty() {
            let end = if lines.is_empty() { "." } else { ":" };
            writeln!(out, "\n{heading}{end}")?;
        }
        for line in lines {
            writeln!(out, "  {line}")?;
        }
        Ok(())
    }

    fn names(&self, cells: Option<&[Cell]>) -> String {
        or_unknown(cells.map(|cells| words::moves(self.reading, cells)))
    }

    /// The same for moves that are alternatives, of which a large board may have hundreds.
    fn some_names(&self, cells: Option<&[Cell]>) -> String {
        match cells {
            Some(cells) if !self.is_roomy => words::some_moves(self.reading, cells),
            _ => self.names(cells),
        }
    }

    fn strong(&self, text: String) -> String {
        self.palette.paint(palette::STRONG, text)
    }
}

fn write_row(out: &mut impl Write, label: &str, text: &str) -> io::Result<()> {
    writeln!(out, "{label:<11} {text}")
}
