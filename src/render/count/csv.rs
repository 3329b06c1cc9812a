//! A count as CSV: one record of totals, or one for each ply. An unknown figure is left empty.

use std::io::{self, Write};

use super::{Report, Subject};
use crate::rules::Outcome;

pub(crate) fn write(out: &mut impl Write, report: &Report, by_ply: bool) -> io::Result<()> {
    let mut header = Vec::new();
    for table in &report.tables {
        let name = |(key, ..): &super::Column| format!("{}_{key}", table.subject.key());
        header.extend(table.subject.columns().iter().map(name));
    }
    let header = header.join(",");
    if by_ply {
        writeln!(out, "ply,{header}")?;
        (0..report.plies()).try_for_each(|ply| writeln!(out, "{ply},{}", record(report, Some(ply))))
    } else if report.table(Subject::Values).is_some() {
        let value = report.value.map_or("", Outcome::as_str);
        writeln!(out, "{header},value\n{},{value}", record(report, None))
    } else {
        writeln!(out, "{header}\n{}", record(report, None))
    }
}

fn record(report: &Report, ply: Option<usize>) -> String {
    let mut fields = Vec::new();
    for table in &report.tables {
        match table.row(ply) {
            Some(figures) => fields.extend(figures.iter().map(ToString::to_string)),
            None => fields.extend(table.subject.columns().iter().map(|_| String::new())),
        }
    }
    fields.join(",")
}
