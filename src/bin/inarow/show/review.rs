//! A reviewed game in the terminal.

use std::io::{self, Write};

use inarow::{Evaluation, Outcome, Reading, Review, ReviewedMove, Verdict};

use super::grid::{self, Entry};
use super::palette::{self, Palette};
use super::words::{self, or_unknown, plural};

pub(crate) fn write(
    out: &mut impl Write,
    reading: &Reading,
    review: &Review,
    palette: Palette,
) -> io::Result<()> {
    let (board, game) = (&review.board, review.board.game());
    writeln!(out, "{}", words::heading(reading))?;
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
        let (number, remarks) = (played.number, remarks.join("; "));
        let row =
            format!("{number:>4}  {player:<6}  {cell:<7}  {before:<9}  {after:<9}  {remarks}");
        writeln!(out, "{}", row.trim_end())?;
    }

    let status = palette.paint(palette::STRONG, or_unknown(review.status));
    writeln!(out, "\nStatus: {status}.")?;
    let is_unknown = |it: &&ReviewedMove| it.before.value.and(it.after.value).is_none();
    let unknown = review.moves.iter().filter(is_unknown).count();
    let named = |number: usize| {
        let ReviewedMove { cell, player, .. } = review.moves[number - 1];
        let (cell, player) = (reading.name(cell), game.player_name(player));
        format!("Move {number}, {cell} by {player},")
    };
    let gave = "gave the result away.";
    match review.mistakes[..] {
        [] if unknown > 0 => {}
        [] => writeln!(out, "No move {gave}")?,
        [only] => writeln!(out, "{} {gave}", named(only))?,
        [.., last] => writeln!(out, "{} was the last that {gave}", named(last))?,
    }
    for played in &review.moves {
        if let (Some(Verdict::Mistake), Some(line)) = (played.verdict, &played.line) {
            let result = if was_drawn(played) { "drawn" } else { "won" };
            let (number, line) = (played.number, words::moves(reading, line));
            writeln!(out, "At move {number}, this would have {result}: {line}")?;
        }
    }
    // Where earlier values are unknown, the game may have been lost sooner.
    let follows_unknown = |&number: &usize| review.moves[number - 1].before.value.is_none();
    if let Some(first) = review.first_losing.filter(follows_unknown) {
        writeln!(out, "{} is the first that is proved to lose.", named(first))?;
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

fn remark(reading: &Reading, played: &ReviewedMove, palette: Palette) -> Option<String> {
    let remark = match played.verdict? {
        Verdict::SlowerWin => "a slower win".to_owned(),
        Verdict::FasterLoss => "a faster loss".to_owned(),
        Verdict::Mistake => {
            let lost = if was_drawn(played) { "draw" } else { "win" };
            palette.paint(palette::STRONG, format_args!("gives away the {lost}"))
        }
        _ => return None,
    };
    Some(match &played.instead {
        Some(best) => format!("{remark}; best: {}", words::moves(reading, best)),
        None => remark,
    })
}
