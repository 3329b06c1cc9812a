//! A reviewed game in the terminal.

use std::io::{self, Write};

use inarow::{Evaluation, Outcome, Reading, Review, ReviewedMove, Verdict};

use super::grid::{self, Entry};
use super::palette::{self, Palette};
use super::words::{self, or_unknown, plural};

/// Writes the final board, a row for each move, and then what decided the game.
pub(crate) fn write(
    out: &mut impl Write,
    reading: &Reading,
    review: &Review,
    palette: Palette,
) -> io::Result<()> {
    let view = View {
        reading,
        review,
        palette,
    };
    let board = &review.board;
    writeln!(out, "{}", words::heading(reading))?;
    grid::write(out, board, reading, palette, |cell| {
        Entry::stone(board, cell)
    })?;
    view.write_table(out)?;
    let status = palette.paint(palette::STRONG, or_unknown(review.status));
    writeln!(out, "\nStatus: {status}.")?;
    if let (Some(foul), Some(last)) = (review.foul, review.moves.last()) {
        writeln!(out, "{} was a foul: {foul}.", view.name(last.number))?;
    }
    view.write_mistakes(out)?;
    view.write_turning_point(out)?;
    view.write_unknowns(out)?;
    view.write_dead_draw(out)
}

struct View<'a> {
    reading: &'a Reading,
    review: &'a Review,
    palette: Palette,
}

impl View<'_> {
    fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(
            out,
            "\nThe value is the result under perfect play; \"A in 5\" is a forced win in 5 moves."
        )?;
        let mut head = "move  player  cell     before     after".to_owned();
        if self.unjudged() > 0 {
            writeln!(
                out,
                "The chance is A's score after the move, and ~ marks an estimate. ? is unknown."
            )?;
            head += "      chance";
        }
        writeln!(out, "\n{head}")?;
        for played in &self.review.moves {
            let row = format!(
                "{:>4}  {:<6}  {:<7}  {:<9}  {:<9}  {}{}",
                played.number,
                self.review.board.game().player_name(played.player),
                self.reading.name(played.cell),
                value(played.before),
                value(played.after),
                self.chance(played),
                self.remarks(played).join("; "),
            );
            writeln!(out, "{}", row.trim_end())?;
        }
        Ok(())
    }

    /// The move's cell in the column of chances, which only a game with unknown values has.
    fn chance(&self, played: &ReviewedMove) -> String {
        if self.unjudged() == 0 {
            return String::new();
        }
        let sign = if played.after.value.is_none() {
            "~"
        } else {
            ""
        };
        format!("{:>6}  ", format!("{sign}{}", played.chance))
    }

    fn write_turning_point(&self, out: &mut impl Write) -> io::Result<()> {
        let Some(number) = self
            .review
            .turning_point
            .filter(|_| self.review.mistakes.is_empty())
        else {
            return Ok(());
        };
        write!(
            out,
            "{} was the turning point, by estimate.",
            self.name(number)
        )?;
        if let Some(better) = self.numbered(number).advice {
            write!(out, " {} looks better.", self.reading.name(better))?;
        }
        writeln!(out)
    }

    fn remarks(&self, played: &ReviewedMove) -> Vec<String> {
        let mut remarks = Vec::new();
        if played.number == self.review.moves.len() {
            remarks.extend(self.review.foul.map(|foul| format!("a foul: {foul}")));
        }
        if let Some(fault) = self.fault(played) {
            remarks.push(fault);
            if let Some(best) = &played.instead {
                remarks.push(format!("best: {}", words::some_moves(self.reading, best)));
            }
        }
        if played.instead.is_none()
            && let Some(better) = played.advice
        {
            remarks.push(format!("{} looks better", self.reading.name(better)));
        }
        if self.review.left_proved_path == Some(played.number) {
            remarks.push("leaves the proved win".to_owned());
        }
        if self.review.dead_draw_at == Some(played.number) {
            remarks.push("now a dead draw".to_owned());
        }
        remarks
    }

    /// How a move is proved to fall short of the best.
    fn fault(&self, played: &ReviewedMove) -> Option<String> {
        match played.verdict? {
            Verdict::SlowerWin => Some("a slower win".to_owned()),
            Verdict::FasterLoss => Some("a faster loss".to_owned()),
            Verdict::Mistake => {
                let lost = if was_drawn(played) { "draw" } else { "win" };
                let fault = format!("gives away the {lost}");
                Some(self.palette.paint(palette::STRONG, fault))
            }
            _ => None,
        }
    }

    fn write_mistakes(&self, out: &mut impl Write) -> io::Result<()> {
        let gave = "gave the result away.";
        match self.review.mistakes[..] {
            [] if self.unjudged() > 0 => {}
            [] => writeln!(out, "No move {gave}")?,
            [only] => writeln!(out, "{} {gave}", self.name(only))?,
            [.., last] => writeln!(out, "{} was the last that {gave}", self.name(last))?,
        }
        for played in &self.review.moves {
            if played.verdict == Some(Verdict::Mistake)
                && let Some(line) = &played.line
            {
                let number = played.number;
                let result = if was_drawn(played) { "drawn" } else { "won" };
                let line = words::moves(self.reading, line);
                writeln!(out, "At move {number}, this would have {result}: {line}")?;
            }
        }
        Ok(())
    }

    fn write_unknowns(&self, out: &mut impl Write) -> io::Result<()> {
        if let Some(number) = self.review.left_proved_path {
            let name = self.name(number);
            writeln!(
                out,
                "{name} left the proved win. It is not known whether it wins too."
            )?;
        }
        // Where the value before it is unknown, the game may have been lost sooner.
        if let Some(first) = self.review.first_losing
            && self.numbered(first).before.value.is_none()
        {
            writeln!(
                out,
                "{} is the first that is proved to lose.",
                self.name(first)
            )?;
        }
        match self.unjudged() {
            0 if self.review.is_complete() => Ok(()),
            0 => writeln!(out, "A limit left some lengths (?) or best moves unknown."),
            count => writeln!(out, "A limit left {} unjudged.", plural(count, "move")),
        }
    }

    fn write_dead_draw(&self, out: &mut impl Write) -> io::Result<()> {
        match self.review.dead_draw_at {
            Some(0) => writeln!(out, "This game is a dead draw from the start."),
            Some(number) => writeln!(out, "The game became a dead draw on move {number}."),
            None => Ok(()),
        }
    }

    /// How many moves lack a value before or after them.
    fn unjudged(&self) -> usize {
        let is_unjudged =
            |played: &&ReviewedMove| played.before.value.is_none() || played.after.value.is_none();
        self.review.moves.iter().filter(is_unjudged).count()
    }

    /// The move with this number, from 1.
    fn numbered(&self, number: usize) -> &ReviewedMove {
        &self.review.moves[number - 1]
    }

    /// `Move 5, c2 by A (X),`
    fn name(&self, number: usize) -> String {
        let played = self.numbered(number);
        let cell = self.reading.name(played.cell);
        let player = self.review.board.game().player_name(played.player);
        format!("Move {number}, {cell} by {player},")
    }
}

fn was_drawn(played: &ReviewedMove) -> bool {
    played.before.value == Some(Outcome::Draw)
}

fn value(evaluation: Evaluation) -> String {
    match (evaluation.value, evaluation.plies) {
        (None, _) => "unknown".to_owned(),
        (Some(Outcome::Draw), _) => "Draw".to_owned(),
        (Some(winner), Some(0)) => format!("{winner} has won"),
        (Some(winner), Some(plies)) => format!("{winner} in {plies}"),
        (Some(winner), None) => format!("{winner} in ?"),
    }
}
