//! A reviewed game in the terminal.

use std::io::{self, Write};

use inarow::{Evaluation, Outcome, Reading, Review, ReviewedMove, Verdict};

use super::grid::{self, Entry};
use super::palette::{self, Palette};
use super::words::{or_unknown, plural};

pub(crate) fn write(
    out: &mut impl Write,
    reading: &Reading,
    review: &Review,
    palette: Palette,
) -> io::Result<()> {
    let (board, game) = (&review.board, review.board.game());
    writeln!(
        out,
        "Rules: {}.\nRead as {}.\n",
        game.describe(),
        reading.how()
    )?;
    grid::write(out, board, reading, palette, |cell| {
        Entry::stone(board, cell)
    })?;

    writeln!(
        out,
        "\nThe value is the result under perfect play; \"A in 5\" is a forced win in 5 moves.\n"
    )?;
    writeln!(out, "move  player  cell     before     after")?;
    for played in &review.moves {
        let mut remarks = Vec::from_iter(remark(reading, played, palette));
        if review.dead_draw_at == Some(played.number) {
            remarks.push("now a dead draw".to_owned());
        }
        let (player, cell) = (game.player_name(played.player), reading.name(played.cell));
        let (before, after) = (value(played.before), value(played.after));
        let row = format!(
            "{:>4}  {player:<6}  {cell:<7}  {before:<9}  {after:<9}  {}",
            played.number,
            remarks.join("; ")
        );
        writeln!(out, "{}", row.trim_end())?;
    }

    writeln!(
        out,
        "\nStatus: {}.",
        palette.paint(palette::STRONG, or_unknown(review.status))
    )?;
    let unknown = review
        .moves
        .iter()
        .filter(|played| played.before.value.and(played.after.value).is_none())
        .count();
    match review
        .mistakes
        .last()
        .map(|&number| &review.moves[number - 1])
    {
        Some(last) => {
            let which = if review.mistakes.len() > 1 {
                " was the last that"
            } else {
                ""
            };
            let player = game.player_name(last.player);
            writeln!(
                out,
                "Move {}, {} by {player},{which} gave the result away.",
                last.number,
                reading.name(last.cell)
            )?;
        }
        None if unknown == 0 => writeln!(out, "No move gave the result away.")?,
        None => {}
    }
    for played in review
        .moves
        .iter()
        .filter(|played| played.verdict == Some(Verdict::Mistake))
    {
        if let Some(line) = &played.line {
            let result = if played.before.value == Some(Outcome::Draw) {
                "drawn"
            } else {
                "won"
            };
            let names: Vec<_> = line.iter().map(|&cell| reading.name(cell)).collect();
            writeln!(
                out,
                "At move {}, this would have {result}: {}",
                played.number,
                names.join(" ")
            )?;
        }
    }
    // Where earlier values are unknown, the game may have been lost sooner.
    let first = review.first_losing.map(|number| &review.moves[number - 1]);
    if let Some(first) = first.filter(|played| played.before.value.is_none()) {
        let player = game.player_name(first.player);
        writeln!(
            out,
            "Move {}, {} by {player}, is the first that is proved to lose.",
            first.number,
            reading.name(first.cell)
        )?;
    }
    if unknown > 0 {
        writeln!(out, "A limit left {} unjudged.", plural(unknown, "move"))?;
    }
    match review.dead_draw_at {
        Some(0) => writeln!(out, "This game is a dead draw from the start."),
        Some(number) => writeln!(out, "The game became a dead draw on move {number}."),
        None => Ok(()),
    }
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

fn remark(reading: &Reading, played: &ReviewedMove, palette: Palette) -> Option<String> {
    let remark = match played.verdict? {
        Verdict::SlowerWin => "a slower win".to_owned(),
        Verdict::FasterLoss => "a faster loss".to_owned(),
        Verdict::Mistake => {
            let lost = if played.before.value == Some(Outcome::Draw) {
                "draw"
            } else {
                "win"
            };
            palette.paint(palette::STRONG, format_args!("gives away the {lost}"))
        }
        _ => return None,
    };
    Some(match &played.instead {
        Some(best) => format!(
            "{remark}; best: {}",
            best.iter()
                .map(|&cell| reading.name(cell))
                .collect::<Vec<_>>()
                .join(" ")
        ),
        None => remark,
    })
}
