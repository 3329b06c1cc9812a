//! A count as one JSON object.

use std::io::{self, Write};

use serde::ser::{Error, SerializeMap};
use serde::{Serialize, Serializer};

use super::{Report, Subject, Table};
use crate::render::json::write_answer;

pub(crate) fn write(out: &mut impl Write, report: &Report, by_ply: bool) -> io::Result<()> {
    let complete = report.reason().is_none();
    write_answer(out, report.game, complete, &Fields { report, by_ply })
}

struct Fields<'a> {
    report: &'a Report,
    by_ply: bool,
}

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (report, mut map) = (self.report, serializer.serialize_map(None)?);
        if let Some(reason) = report.reason() {
            map.serialize_entry("reason", &reason)?;
        }
        if let Some(stop_at) = &report.stop_at {
            map.serialize_entry("stop_at", stop_at)?;
        }
        if report.table(Subject::Values).is_some() {
            map.serialize_entry("value", &report.value)?;
        }
        for table in &report.tables {
            map.serialize_entry(table.subject.key(), &Row { table, ply: None })?;
        }
        if let Some(positions) = report.table(Subject::Positions) {
            let totals = positions.figures.as_ref().ok().and_then(|plies| {
                let totals = plies.iter().map(|row| u64::try_from(&row[0]).ok());
                totals.collect::<Option<Vec<_>>>()
            });
            map.serialize_entry("positions_by_ply", &totals)?;
        }
        if self.by_ply {
            let plies: Vec<_> = (0..report.plies()).map(|ply| Ply { report, ply }).collect();
            map.serialize_entry("by_ply", &(!plies.is_empty()).then_some(plies))?;
        }
        map.end()
    }
}

struct Ply<'a> {
    report: &'a Report,
    ply: usize,
}

impl Serialize for Ply<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (ply, mut map) = (Some(self.ply), serializer.serialize_map(None)?);
        map.serialize_entry("ply", &ply)?;
        for table in &self.report.tables {
            map.serialize_entry(table.subject.key(), &Row { table, ply })?;
        }
        map.end()
    }
}

struct Row<'a> {
    table: &'a Table,
    ply: Option<usize>,
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(figures) = self.table.row(self.ply) else {
            return serializer.serialize_none();
        };
        let (subject, mut map) = (self.table.subject, serializer.serialize_map(None)?);
        for ((key, ..), figure) in subject.columns().iter().zip(figures) {
            if subject.is_games() {
                map.serialize_entry(key, &figure.to_string())?;
            } else {
                map.serialize_entry(key, &u64::try_from(figure).map_err(S::Error::custom)?)?;
            }
        }
        map.end()
    }
}
