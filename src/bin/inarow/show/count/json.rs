//! A count as one JSON object.

use std::io::{self, Write};

use inarow::{BigUint, Report, Subject};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::{has, is_games, positions_by_ply};
use crate::show::json::write_answer;

pub(crate) fn write(out: &mut impl Write, report: &Report, by_ply: bool) -> io::Result<()> {
    let mut fields = Object::default();
    super::reason(report).inspect(|reason| fields.add("reason", reason));
    report
        .stop_at()
        .inspect(|stop_at| fields.add("stop_at", stop_at));
    if has(report, Subject::Values) {
        fields.add("value", &report.value());
    }
    fields.add_rows(report, None);
    if has(report, Subject::Positions) {
        fields.add(
            "positions_by_ply",
            &positions_by_ply(report).map(|totals| Vec::from_iter(totals.iter().map(number))),
        );
    }
    if by_ply {
        let at_ply = |ply| {
            let mut fields = Object::default();
            fields.add("ply", &ply);
            fields.add_rows(report, Some(ply));
            fields
        };
        fields.add(
            "by_ply",
            &(report.plies() > 0).then(|| Vec::from_iter((0..report.plies()).map(at_ply))),
        );
    }
    write_answer(out, report.game(), report.reason().is_none(), &fields)
}

/// An integer of any size.
fn number(figure: &BigUint) -> Box<RawValue> {
    RawValue::from_string(figure.to_string()).expect("digits are JSON")
}

/// Members in the order in which they were added.
#[derive(Default)]
struct Object(Vec<(&'static str, Box<RawValue>)>);

impl Object {
    fn add(&mut self, key: &'static str, value: &impl Serialize) {
        self.0.push((
            key,
            serde_json::value::to_raw_value(value).expect("it is plain data"),
        ));
    }

    fn add_rows(&mut self, report: &Report, ply: Option<usize>) {
        for subject in report.subjects() {
            let row = report.row(subject, ply).map(|figures| {
                let mut row = Self::default();
                for (column, figure) in subject.columns().iter().zip(figures) {
                    match is_games(subject) {
                        true => row.add(column.key, &figure.to_string()),
                        false => row.add(column.key, &number(&figure)),
                    }
                }
                row
            });
            self.add(subject.key(), &row);
        }
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}
