//! A count for people to read, each figure with its definition.

use std::io::{self, Write};

use num_bigint::BigUint;

use super::{Column, Report, Subject, Table};
use crate::render::words::{self, grouped, or_unknown};

pub(crate) fn write(out: &mut impl Write, report: &Report, by_ply: bool) -> io::Result<()> {
    writeln!(out, "{}", words::rules(report.game))?;
    for table in &report.tables {
        writeln!(out, "\n{}", report.heading(table.subject))?;
        let Some(totals) = table.row(None) else {
            writeln!(out, "  unknown")?;
            continue;
        };
        if by_ply {
            write_plies(out, table, &totals)?;
        } else {
            write_totals(out, table.subject.columns(), &totals)?;
        }
    }
    let positions = report.table(Subject::Positions).filter(|_| !by_ply);
    if let Some(Ok(plies)) = positions.map(|table| &table.figures) {
        writeln!(out, "\nPositions by ply: the number of moves played")?;
        let row = |(ply, row): (usize, &Vec<BigUint>)| vec![ply.to_string(), grouped(&row[0])];
        write_aligned(out, &plies.iter().enumerate().map(row).collect::<Vec<_>>())?;
    }
    if report.table(Subject::Values).is_some() {
        let value = or_unknown(report.value);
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
    for ((_, name, meaning), figure) in columns.iter().zip(figures) {
        let line = format!("  {name:<9}  {figure:>width$}  {meaning}");
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

fn write_plies(out: &mut impl Write, table: &Table, totals: &[BigUint]) -> io::Result<()> {
    let columns = table.subject.columns();
    let ply_name = if table.subject.is_games() {
        "Length"
    } else {
        "Ply"
    };
    let names = columns.iter().map(|&(_, name, _)| name);
    let mut rows = vec![
        [ply_name]
            .into_iter()
            .chain(names)
            .map(str::to_owned)
            .collect(),
    ];
    let row = |name: String, figures: &[BigUint]| {
        [name]
            .into_iter()
            .chain(figures.iter().map(grouped))
            .collect()
    };
    for (ply, figures) in table.figures.iter().flatten().enumerate() {
        rows.push(row(ply.to_string(), figures));
    }
    rows.push(row("All".to_owned(), totals));
    write_aligned(out, &rows)?;
    writeln!(out, "  {ply_name}: the number of moves played")?;
    for (_, name, meaning) in columns.iter().filter(|(.., meaning)| !meaning.is_empty()) {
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
