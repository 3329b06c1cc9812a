//! An analysis in the terminal.

use std::io::{self, Write};

use inarow::{Analysis, Cell, MoveValue, Outcome, Player, Reading, Status};

use crate::show::grid::{self, Entry};
use crate::show::palette::{self, Palette};
use crate::show::words::or_unknown;

pub(crate) fn write(
    out: &mut impl Write,
    reading: &Reading,
    analysis: &Analysis,

    palette: Palette,
) -> io::Result<()> {
    let (game, explanation) = (analysis.board.game(), analysis.explain(reading));
    writeln!(
        out,
        "Rules: {}.\nRead as {}.\n",
        game.describe(),
        reading.how()
    )?;
    write_board(out, reading, analysis, &explanation.made, palette)?;

    let strong = |text: String| palette.paint(palette::STRONG, text);
    writeln!(
        out,
        "\nStatus:     {}. {}",
        strong(or_unknown(analysis.status)),
        explanation.status
    )?;
    if let (Some(mover), Some(meaning)) = (analysis.to_move, explanation.value) {
        let names = |cells: &Option<Vec<Cell>>| {
            or_unknown(cells.as_ref().map(|cells| {
                cells
                    .iter()
                    .map(|&cell| reading.name(cell))
                    .collect::<Vec<_>>()
                    .join(" ")
            }))
        };
        writeln!(
            out,
            "Value:      {}. {meaning}",
            strong(or_unknown(analysis.value))
        )?;
        writeln!(out, "Best moves: {}", names(&analysis.best))?;
        explanation
            .why
            .iter()
            .try_for_each(|why| writeln!(out, "Why:        {why}"))?;
        if analysis.best.is_none() && analysis.value == Some(mover.into()) {
            let wins = analysis
                .moves
                .iter()
                .filter(|option| option.value == analysis.value);
            let wins: Vec<_> = wins.map(|option| option.cell).collect();
            writeln!(
                out,
                "Known wins: {}",
                names(&Some(wins).filter(|wins| !wins.is_empty()))
            )?;
        }
        match &analysis.forced_win {
            Some(win) => writeln!(out, "Win:        {}", names(&Some(win.line.clone())))?,
            None => writeln!(out, "Best line:  {}", names(&analysis.line))?,
        }
        if analysis.status == Some(Status::Winnable) {
            writeln!(
                out,
                "Winnable:   {}{}",
                names(&analysis.witness),
                witness_end(analysis).unwrap_or_default()
            )?;
        }
    }

    let (heading, shown) = (explanation.heading, explanation.lines);
    if !heading.is_empty() {
        writeln!(
            out,
            "\n{heading}{}",
            if shown.is_empty() { "." } else { ":" }
        )?;
    }
    shown.iter().try_for_each(|line| writeln!(out, "  {line}"))
}

fn witness_end(analysis: &Analysis) -> Option<String> {
    let end = analysis
        .witness
        .as_ref()?
        .iter()
        .try_fold(analysis.board, |position, &cell| position.play(cell).ok())?;
    Some(format!(
        " is one way for {} to win; it need not be good play.",
        end.game().player_name(end.outcome()?.winner()?)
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
        let option = analysis
            .moves
            .iter()
            .find(|option| option.cell == cell && (is_roomy || option.value.is_some()));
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
    let has =
        |test: fn(Option<Outcome>) -> bool| analysis.moves.iter().any(|option| test(option.value));
    writeln!(
        out,
        "\n{} to move. Each cell shows how that move ends with perfect play.",
        position.game().player_name(mover)
    )?;
    let keys = [
        (!is_roomy, "W win, D draw, L lose."),
        (analysis.best.is_some(), "* marks the best moves."),
        (
            has(|value| value.is_some_and(|value| value != Outcome::Draw)),
            "A number is the moves to the end, counting both players'.",
        ),
        (
            is_roomy && analysis.moves.iter().any(|option| option.plies.is_none()),
            "? is unknown.",
        ),
        (
            !is_roomy && analysis.moves.iter().any(|option| option.plies.is_none()),
            "What is not shown is unknown.",
        ),
    ];
    let keys: Vec<_> = keys
        .into_iter()
        .filter_map(|(applies, key)| applies.then_some(key))
        .collect();
    if keys.is_empty() {
        Ok(())
    } else {
        writeln!(out, "{}", keys.join(" "))
    }
}

fn move_text(mover: Player, option: &MoveValue, is_roomy: bool) -> String {
    let verdict = option.verdict(mover);
    let word = if is_roomy {
        verdict.to_owned()
    } else {
        verdict[..1].to_uppercase()
    };
    match option.value {
        None | Some(Outcome::Draw) => word,
        Some(_) if !is_roomy && option.plies.is_none() => word,
        Some(_) => format!(
            "{word}{}{}",
            if is_roomy { " " } else { "" },
            option
                .plies
                .map_or("?".to_owned(), |plies| plies.to_string())
        ),
    }
}
