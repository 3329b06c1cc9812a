//! The fields that `--fields` adds to a record, and how they are worked out.

use std::str::FromStr;
use std::time::Instant;

use inarow::{Cell, Evaluation, Game, Limits, Mark, Outcome, Player, Position, Solver, Status};

use super::output::{Naming, RecordFormat};
use crate::schedule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Status,
    CanWin,
    Value,
    Plies,
    Best,
    Board,
    First,
    File,
    Complete,
    Error,
}

impl Field {
    pub(super) const ALL: [Self; 10] = [
        Self::Status,
        Self::CanWin,
        Self::Value,
        Self::Plies,
        Self::Best,
        Self::Board,
        Self::First,
Self::File,
        Self::Complete,
        Self::Error,
    ];

    pub(super) fn name(self) -> &'static str {
        const NAMES: [&str; Field::ALL.len()] = [
            "status", "can_win", "value", "plies", "best", "board", "first", "file", "complete", "error",
        ];
        NAMES[self as usize]
    }
}

/// Distinct fields in the order asked for. The default is `status` alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fields(pub(super) Vec<Field>);

impl Fields {
    /// Like [`str::parse`], but `board` may be asked for too.
    pub(crate) fn parse_with_board(text: &str) -> Result<Self, String> {
        Self::parse(text, &Field::ALL[..=Field::Board as usize])
    }

    fn parse(text: &str, known: &[Field]) -> Result<Self, String> {
        let mut fields = Vec::new();
        for name in text.split(',').map(str::trim) {
            let wanted = name.to_ascii_lowercase().replace('-', "_");
            let Some(&field) = known.iter().find(|field| field.name() == wanted) else {
                let names: Vec<_> = known.iter().map(|field| field.name()).collect();
                return Err(format!(
                    "'{name}' is not a field: choose from {}",
                    names.join(", ")
                ));
            };
            if !fields.contains(&field) {
                fields.push(field);
            }
        }
        Ok(Self(fields))
    }

    /// These fields, after `board` unless they place it.
    pub(super) fn with_board(mut self) -> Self {
        if !self.has(&[Field::Board]) {
            self.0.insert(0, Field::Board);
        }
        self
    }

    fn has(&self, any: &[Field]) -> bool {
        self.0.iter().any(|field| any.contains(field))
    }
}

impl Default for Fields {
    fn default() -> Self {
        Self(vec![Field::Status])
    }
}

impl FromStr for Fields {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text, &Field::ALL[..Field::Board as usize])
    }
}

/// One position's fields. What was not asked for, or is not proved yet, is `None`.
#[derive(Clone, Default)]
pub(super) struct Labels {
    pub(super) status: Option<Status>,
    pub(super) can_win: Option<Vec<Player>>,
    pub(super) evaluation: Evaluation,
    pub(super) best: Option<Vec<Cell>>,
}

impl Labels {
    pub(super) fn of(status: Option<Status>) -> Self {
        Self {
            status,
            ..Self::default()
        }
    }
}

/// Works out the fields of one game's positions. Threads may share it, and its solver.
pub(crate) struct Labeller {
    /// Those asked for, then `first` if O starts.
    pub(super) fields: Fields,
    solver: Option<Solver>,
}

impl Labeller {
    /// The time limit is per position.
    pub(crate) fn new(game: Game, fields: &Fields, limits: &Limits) -> Self {
        let mut fields = fields.clone();
        fields
            .0
            .extend((game.mark(Player::A) == Mark::O).then_some(Field::First));
        let solves = fields.has(&[Field::Value, Field::Plies, Field::Best]);
        Self {
            fields,
            solver: solves.then(|| Solver::new(limits.clone())),
        }
    }

    /// The CSV header's cells for what [`Self::append`] writes, each after a comma.
    pub(crate) fn csv_header(&self) -> String {
        self.fields
            .0
            .iter()
            .flat_map(|field| [",", field.name()])
            .collect()
    }

    /// Appends each field after a comma, as `,A` or `,"status":"A"`. `status` saves working it out
    /// again. Returns whether every field was proved.
    pub(crate) fn append(
        &self,
        position: &Position,
        status: Option<Status>,
        format: RecordFormat,
        limits: &Limits,
        out: &mut Vec<u8>,
    ) -> bool {
        let mut labels = Labels::of(status);
        self.prove(position, &mut labels, &limits.clone().with_threads(1));
        let first = position.game().mark(Player::A);
        format.write_fields(
            &self.fields,
            Naming::default(),
            (position, first),
            &labels,
            out,
        )
    }

    /// Whether the status is all that has to be worked out.
    pub(super) fn needs_only_status(&self) -> bool {
        self.solver.is_none() && !self.fields.has(&[Field::CanWin])
    }


    /// Adds to `labels` what they lack, the cheapest first, as far as the budget allows.
    pub(super) fn prove(&self, position: &Position, labels: &mut Labels, limits: &Limits) {
        let started = limits.time().map(|_| Instant::now());
        let rest = || {
            started.map_or_else(
                || limits.clone(),
                |started| schedule::rest(limits, started),
            )
        };
        if labels.status.is_none() {
            labels.status = position.status(limits);
        }
        if labels.can_win.is_none() && self.fields.has(&[Field::CanWin]) {
            labels.can_win = position.can_win(&rest());
        }
        let Some(solver) = &self.solver else {
            return;
        };
        let known = &mut labels.evaluation;
        if labels.status == Some(Status::DeadDraw) {
            (known.value, known.plies) = (
                Some(Outcome::Draw),
                Some(position.game().cells() - position.ply()),
            );
            labels.best = Some(position.legal_moves());
        } else if !self.fields.has(&[Field::Plies, Field::Best]) {
            known.value = known
                .value
                .or_else(|| solver.with_limits(rest()).value(position));
        } else if known.plies.is_none() {
            let found = solver.with_limits(rest()).evaluate(position);
            (known.value, known.plies) = (known.value.or(found.value), found.plies);
        }
        if labels.best.is_none() && self.fields.has(&[Field::Best]) {
            labels.best = solver.with_limits(rest()).best_moves(position);
        }
    }
}
