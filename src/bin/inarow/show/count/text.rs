//! A count for people to read, each figure with its definition.

use std::io::{self, Write};
use std::iter::once;

use inarow::{BigUint, Column, Report, Subject};

use super::{has, is_games};
use crate::show::words::{grouped, or_unknown};

pub(crate) fn write(out: &mut impl Write, report: &Report, by_ply: bool) -> io::Result<()> {
    writeln!(out, "{}", report.game().describe())?;
    for subject in report.subjects() {
        writeln!(out, "\n{}", report.heading(subject))?;
        let Some(totals) = report.row(subject, None) else {
            writeln!(out, "  unknown")?;
            continue;
        };
        if by_ply {
            write_plies(out, report, subject, &totals)?;
        } else {
            write_totals(out, subject.columns(), &totals)?;
        }
    }
    if !by_ply && let Some(totals) = super::positions_by_ply(report) {
        writeln!(out, "\nPositions by ply: the number of moves played")?;
        let row = |(ply, total): (usize, &BigUint)| vec![ply.to_string(), grouped(total)];
        write_aligned(out, &totals.iter().enumerate().map(row).collect::<Vec<_>>())?;
    }
    if has(report, Subject::Values) {
        let value = or_unknown(report.value());
        writeln!(
            out,
            "\nValue: {value} (the result of perfect play from the empty board)"
        )?;
    }
    Ok(())
}

fn write_totals(out: &mut impl Write, columns: &[Column], totals: &[BigUint]) -> io::Result<()> {
    let figures: Vec<_> = totals.iter().map(grouped).collect();
    let width = figures.iter().map(String::len).max().unwrap_or(0);
    for (Column { name, meaning, .. }, figure) in columns.iter().zip(figures) {
        let line = format!("  {name:<9}  {figure:>width$}  {meaning}");
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

fn write_plies(
    out: &mut impl Write,
    report: &Report,
    subject: Subject,
    totals: &[BigUint],
) -> io::Result<()> {
    let columns = subject.columns();
    let ply_name = if is_games(subject) { "Length" } else { "Ply" };
    let names = columns.iter().map(|column| column.name.to_owned());
    let mut rows = vec![once(ply_name.to_owned()).chain(names).collect()];
    let row = |name, figures: &[BigUint]| once(name).chain(figures.iter().map(grouped)).collect();
    let plies: Vec<_> = (0..report.plies())
        .filter_map(|ply| report.row(subject, Some(ply)))
        .collect();
    let last = plies
        .iter()
        .rposition(|row| row.iter().any(|figure| *figure != BigUint::ZERO));
    for (ply, figures) in plies[..=last.unwrap_or(0)].iter().enumerate() {
        rows.push(row(ply.to_string(), figures));
    }
    rows.push(row("All".to_owned(), totals));
    write_aligned(out, &rows)?;
    writeln!(out, "  {ply_name}: the number of moves played")?;
    for Column { name, meaning, .. } in columns.iter().filter(|column| !column.meaning.is_empty()) {
        writeln!(out, "  {name}: {meaning}")?;
    }
    Ok(())
}

fn write_aligned(out: &mut impl Write, rows: &[Vec<String>]) -> io::Result<()> {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    for row in rows {
        for (entry, width) in row.iter().zip(&widths) {
            write!(out, "  {entry:>width$}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}
