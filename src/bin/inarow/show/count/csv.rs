//! A count as CSV: one record of totals, or one for each ply. An unknown figure is left empty.

use std::io::{self, Write};

use inarow::{Column, Outcome, Report, Subject};

use super::has;

pub(crate) fn write(out: &mut impl Write, report: &Report, by_ply: bool) -> io::Result<()> {
    let mut header = Vec::new();
    for subject in report.subjects() {
        let name = |Column { key, .. }: &Column| format!("{}_{key}", subject.key());
        header.extend(subject.columns().iter().map(name));
    }
    let header = header.join(",");
    if by_ply {
        writeln!(out, "ply,{header}")?;
        (0..report.plies()).try_for_each(|ply| writeln!(out, "{ply},{}", record(report, Some(ply))))
    } else if has(report, Subject::Values) {
        let value = report.value().map_or("", Outcome::as_str);
        writeln!(out, "{header},value\n{},{value}", record(report, None))
    } else {
        writeln!(out, "{header}\n{}", record(report, None))
    }
}

fn record(report: &Report, ply: Option<usize>) -> String {
    let mut fields = Vec::new();
    for subject in report.subjects() {
        match report.row(subject, ply) {
            Some(figures) => fields.extend(figures.iter().map(ToString::to_string)),
            None => fields.extend(subject.columns().iter().map(|_| String::new())),
        }
    }
    fields.join(",")
}
