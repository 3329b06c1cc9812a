//! An analysis in the terminal.

use std::io::{self, Write};

use inarow::{Analysis, Cell, MoveValue, Outcome, Player, Reading, Status};

use crate::show::grid::{self, Entry};
use crate::show::palette::{self, Palette};
use crate::show::words::{self, or_unknown};

pub(crate) fn write(
    out: &mut impl Write,
    reading: &Reading,
    analysis: &Analysis,
    palette: Palette,
) -> io::Result<()> {
    let explanation = analysis.explain(reading);
    writeln!(out, "{}", words::heading(reading))?;
    write_board(out, reading, analysis, &explanation.made, palette)?;

    let strong = |text: String| palette.paint(palette::STRONG, text);
    let status = strong(or_unknown(analysis.status));
    writeln!(out, "\nStatus:     {status}. {}", explanation.status)?;
    if let (Some(mover), Some(meaning)) = (analysis.to_move, explanation.value) {
        let names =
            |cells: Option<&Vec<Cell>>| or_unknown(cells.map(|it| words::moves(reading, it)));
        let value = strong(or_unknown(analysis.value));
        writeln!(out, "Value:      {value}. {meaning}")?;
        writeln!(out, "Best moves: {}", names(analysis.best.as_ref()))?;
        if let Some(why) = &explanation.why {
            writeln!(out, "Why:        {why}")?;
        }
        if analysis.best.is_none() && analysis.value == Some(mover.into()) {
            let wins = analysis
                .moves
                .iter()
                .filter(|it| it.value == analysis.value);
            let wins: Vec<_> = wins.map(|option| option.cell).collect();
            writeln!(out, "Known wins: {}", names(wins.first().map(|_| &wins)))?;
        }
        match &analysis.forced_win {
            Some(win) => writeln!(out, "Win:        {}", names(Some(&win.line)))?,
            None => writeln!(out, "Best line:  {}", names(analysis.line.as_ref()))?,
        }
        if analysis.status == Some(Status::Winnable) {
            let end = witness_end(analysis).unwrap_or_default();
            writeln!(out, "Winnable:   {}{end}", names(analysis.witness.as_ref()))?;
        }
    }

    let (heading, shown) = (explanation.heading, explanation.lines);
    if !heading.is_empty() {
        let end = if shown.is_empty() { "." } else { ":" };
        writeln!(out, "\n{heading}{end}")?;
    }
    shown.iter().try_for_each(|line| writeln!(out, "  {line}"))
}

fn witness_end(analysis: &Analysis) -> Option<String> {
    let mut moves = analysis.witness.as_ref()?.iter();
    let end = moves.try_fold(analysis.board, |position, &cell| position.play(cell).ok())?;
    let winner = end.game().player_name(end.outcome()?.winner()?);
    Some(format!(
        " is one way for {winner} to win; it need not be good play."
    ))
}

/// The board with each move's value on its cell, and the key to them.
fn write_board(
    out: &mut impl Write,
    reading: &Reading,
    analysis: &Analysis,
    made: &[Cell],
    palette: Palette,
) -> io::Result<()> {
    let position = &analysis.board;
    let is_roomy = grid::is_roomy(position);

    grid::write(out, position, reading, palette, |cell| {
        let is_shown = |it: &&MoveValue| it.cell == cell && (is_roomy || it.value.is_some());
        let option = analysis.moves.iter().find(is_shown);
        match (option, analysis.to_move, Entry::stone(position, cell)) {
            (Some(option), Some(mover), _) => Entry {
                text: move_text(mover, option, is_roomy)
                    + if analysis.is_best(cell) { "*" } else { "" },
                caption: reading.name(cell),
                style: palette::result(mover, option.value),
            },
            (.., stone) if made.contains(&cell) => Entry {
                text: format!("[{}]", stone.text),
                ..stone
            },
            (.., stone) => stone,
        }
    })?;

    let Some(mover) = analysis.to_move else {
        return Ok(());
    };
    let (mover, moves) = (position.game().player_name(mover), &analysis.moves);
    let meaning = "Each cell shows how that move ends with perfect play.";
    writeln!(out, "\n{mover} to move. {meaning}")?;
    let mut keys = Vec::from_iter((!is_roomy).then_some("W win, D draw, L lose."));
    keys.extend(analysis.best.as_ref().map(|_| "* marks the best moves."));
    if moves
        .iter()
        .any(|it| it.value.is_some_and(|value| value != Outcome::Draw))
    {
        keys.push("A number is the moves to the end, counting both players'.");
    }
    match moves.iter().any(|option| option.plies.is_none()) {
        true if is_roomy => keys.push("? is unknown."),
        true => keys.push("What is not shown is unknown."),
        false if keys.is_empty() => return Ok(()),
        false => {}
    }
    writeln!(out, "{}", keys.join(" "))
}

fn move_text(mover: Player, option: &MoveValue, is_roomy: bool) -> String {
    let verdict = option.verdict(mover);
    let (word, gap) = match is_roomy {
        true => (verdict.to_owned(), " "),
        false => (verdict[..1].to_uppercase(), ""),
    };
    match (option.value.and_then(Outcome::winner), option.plies) {
        (Some(_), Some(plies)) => format!("{word}{gap}{plies}"),
        (Some(_), None) if is_roomy => word + " ?",
        _ => word,
    }
}
