//! What a count found.

pub(crate) mod csv;
pub(crate) mod json;
pub(crate) mod perft;
pub(crate) mod text;

use inarow::{BigUint, Report, Subject};

fn has(report: &Report, subject: Subject) -> bool {
    report.subjects().any(|asked| asked == subject)
}

fn is_games(subject: Subject) -> bool {
    subject.key().starts_with("games")
}

fn positions_by_ply(report: &Report) -> Option<Vec<BigUint>> {
    report.total(Subject::Positions)?;
    (0..report.plies())
        .map(|ply| {
            report
                .row(Subject::Positions, Some(ply))?
                .into_iter()
                .next()
        })
        .collect()
}

/// What is unknown and why, naming our flag where the library names a kind of count.
pub(crate) fn reason(report: &inarow::Report) -> Option<String> {
    Some(
        report
            .reason()?
            .replace("a count of games only", "--games-only"),
    )
}
