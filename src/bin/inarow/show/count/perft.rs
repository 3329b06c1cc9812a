//! The result of `count --depth`.

use std::io::{self, Write};

use inarow::{Perft, Reading};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::show::words::grouped;

pub(crate) fn text(out: &mut dyn Write, from: &Reading, perft: &Perft) -> io::Result<()> {
    writeln!(
        out,
        "{}\nFrom {}\n",
        from.position.game().describe(),
        from.position
    )?;
    let width = perft
        .sequences_by_ply
        .iter()
        .map(|count| grouped(count).len())
        .fold(9, usize::max);
    writeln!(
        out,
        "Moves  {:>width$}  {:>width$}",
        "Positions", "Sequences"
    )?;
    for (ply, (positions, sequences)) in perft
        .positions_by_ply
        .iter()
        .zip(&perft.sequences_by_ply)
        .enumerate()
    {
        writeln!(
            out,
            "{ply:>5}  {:>width$}  {:>width$}",
            grouped(positions),
            grouped(sequences)
        )?;
    }
    if let Some(moves @ [_, ..]) = perft.sequences_by_move.as_deref() {
        writeln!(out, "\nThe longest sequences, by their first move")?;
        for (cell, sequences) in moves {
            writeln!(
                out,
                "{:>7}  {:>width$}",
                from.name(*cell),
                grouped(sequences)
            )?;
        }
    }
    Ok(())
}

pub(crate) fn csv(out: &mut dyn Write, _: &Reading, perft: &Perft) -> io::Result<()> {
    writeln!(out, "ply,positions,sequences")?;
    let mut plies = perft
        .positions_by_ply
        .iter()
        .zip(&perft.sequences_by_ply)
        .enumerate();
    plies.try_for_each(|(ply, (positions, sequences))| {
        writeln!(out, "{ply},{positions},{sequences}")
    })
}

pub(crate) fn json(mut out: &mut dyn Write, from: &Reading, perft: &Perft) -> io::Result<()> {
    #[derive(Serialize)]
    struct Fields {
        board: inarow::Position,
        positions_by_ply: Vec<Box<RawValue>>,
        sequences_by_ply: Vec<String>,
        sequences_by_move: Option<Vec<serde_json::Value>>,
    }
    let first = |(cell, count): &(_, inarow::BigUint)| serde_json::json!({ "cell": cell, "sequences": count.to_string() });
    let fields = Fields {
        board: from.position,
        positions_by_ply: perft
            .positions_by_ply
            .iter()
            .map(|count| RawValue::from_string(count.to_string()))
            .collect::<Result<_, _>>()?,
        sequences_by_ply: perft
            .sequences_by_ply
            .iter()
            .map(ToString::to_string)
            .collect(),
        sequences_by_move: perft
            .sequences_by_move
            .as_ref()
            .map(|moves| moves.iter().map(first).collect()),
    };
    crate::show::json::write_answer(
        &mut out,
        from.position.game(),
        perft.sequences_by_move.is_some(),
        &fields,
    )
}
