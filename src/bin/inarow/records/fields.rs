//! The fields that `--fields` adds to a record, and how they are worked out.

use std::str::FromStr;
use std::time::Instant;

use inarow::{
    Cell, Evaluation, Game, Limits, Mark, MoveValue, Outcome, Player, Position, Solver, Status,
    Verdict,
};

use super::output::{Naming, RecordFormat};
use crate::schedule;

pub(crate) const VERDICTS: [Verdict; 4] = [
    Verdict::Best,
    Verdict::SlowerWin,
    Verdict::FasterLoss,
    Verdict::Mistake,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Status,
    CanWin,
    Value,
    Plies,
    Best,
    Moves,
    Keeps,
    History,
    Board,
    Verdict,
    First,
    File,
    Complete,
    Error,
}

impl Field {
    pub(super) const ALL: [Self; 14] = [
        Self::Status,
        Self::CanWin,
        Self::Value,
        Self::Plies,
        Self::Best,
        Self::Moves,
        Self::Keeps,
        Self::History,
        Self::Board,
        Self::Verdict,
        Self::First,
        Self::File,
        Self::Complete,
        Self::Error,
    ];

    pub(super) fn name(self) -> &'static str {
        const NAMES: [&str; Field::ALL.len()] = [
            "status", "can_win", "value", "plies", "best", "moves", "keeps", "history", "board",
            "verdict", "first", "file", "complete", "error",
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

    pub(crate) fn with_verdict(mut self) -> Self {
        self.0.push(Field::Verdict);
        self
    }

    pub(crate) fn has_moves(&self) -> bool {
        self.has(&[Field::Moves])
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
    pub(super) moves: Option<Vec<MoveValue>>,
    pub(super) keeps: Option<Vec<Cell>>,
    pub(super) history: Option<Vec<Cell>>,
    pub(super) played: Option<Cell>,
    pub(super) verdict: Option<Verdict>,
}

impl Labels {
    pub(super) fn knows_moves(&self) -> bool {
        self.moves
            .as_ref()
            .is_some_and(|moves| moves.iter().all(|option| option.plies.is_some()))
    }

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
    solver: Solver,
    is_status_alone: bool,
}

impl Labeller {
    pub(crate) fn new(game: Game, fields: &Fields, solver: Solver) -> Self {
        let mut fields = fields.clone();
        fields
            .0
            .extend((game.mark(Player::A) == Mark::O).then_some(Field::First));
        let is_status_alone = fields
            .0
            .iter()
            .all(|field| matches!(field, Field::Status | Field::Board | Field::First));
        Self {
            fields,
            solver,
            is_status_alone,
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
        self.is_status_alone
    }

    /// Adds to `labels` what they lack, the cheapest first, as far as the budget allows.
    pub(super) fn prove(&self, position: &Position, labels: &mut Labels, limits: &Limits) {
        let started = limits.time().map(|_| Instant::now());
        let rest =
            || started.map_or_else(|| limits.clone(), |started| schedule::rest(limits, started));
        if labels.status.is_none() {
            labels.status = position.status(limits);
        }
        if labels.can_win.is_none() && self.fields.has(&[Field::CanWin]) {
            labels.can_win = position.can_win(&rest());
        }
        let (solver, wants) = (
            || self.solver.with_limits(rest()),
            |field| self.fields.has(&[field]),
        );
        if labels.history.is_none() && wants(Field::History) {
            labels.history = position.history(&rest()).ok();
        }
        let known = &mut labels.evaluation;
        if labels.status == Some(Status::DeadDraw) {
            (known.value, known.plies) = (
                Some(Outcome::Draw),
                Some(position.game().cells() - position.ply()),
            );
            (labels.best, labels.keeps) =
                (Some(position.legal_moves()), Some(position.legal_moves()));
            labels.verdict = labels.played.map(|_| Verdict::Best);
        } else if known.plies.is_none() && self.fields.has(&[Field::Plies, Field::Best]) {
            let found = solver().evaluate(position);
            (known.value, known.plies) = (known.value.or(found.value), found.plies);
        } else if known.value.is_none() && wants(Field::Value) {
            known.value = solver().value(position);
        }
        if let (None, Some(cell)) = (labels.verdict, labels.played) {
            labels.verdict = solver().judge(position, cell).ok().flatten();
        }
        if labels.keeps.is_none() && wants(Field::Keeps) {
            labels.keeps = solver().keeping_moves(position);
        }
        if labels.best.is_none() && wants(Field::Best) {
            labels.best = solver().best_moves(position);
        }
        if !labels.knows_moves() && wants(Field::Moves) {
            labels.moves = Some(solver().move_values(position));
        }
    }
}
