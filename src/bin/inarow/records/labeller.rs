//! Works out a position's fields, and writes them.

use std::fmt::Display;
use std::time::Instant;

use inarow::Verdict::{self, Best, FasterLoss, Mistake, SlowerWin};
use inarow::{Cell, Evaluation, Game, Limits, Mark, MoveValue, Outcome, Player, Position};
use inarow::{Solver, Status};

use super::fields::{Field, Fields, NAMES};
use super::format::{Naming, Pen, RecordFormat, push_json};
use crate::schedule;

pub(crate) const VERDICTS: [Verdict; 4] = [Best, SlowerWin, FasterLoss, Mistake];

/// One position's fields. What was not asked for, or is not proved yet, is `None`.
#[derive(Default)]
pub(super) struct Labels {
    pub(super) status: Option<Status>,
    can_win: Option<Vec<Player>>,
    evaluation: Evaluation,
    best: Option<Vec<Cell>>,
    moves: Option<Vec<MoveValue>>,
    keeps: Option<Vec<Cell>>,
    history: Option<Vec<Cell>>,
    played: Option<Cell>,
    pub(super) verdict: Option<Verdict>,
}

impl Labels {
    pub(super) fn of(status: Option<Status>, played: Option<Cell>) -> Self {
        Self {
            status,
            played,
            ..Self::default()
        }
    }

    fn knows_moves(&self) -> bool {
        let knows_all = |moves: &Vec<MoveValue>| moves.iter().all(|option| option.plies.is_some());
        self.moves.as_ref().is_some_and(knows_all)
    }
}

/// For one game's positions. Threads may share it, and its solver.
pub(crate) struct Labeller {
    /// Those asked for, then `first` if O starts.
    pub(super) fields: Fields,
    solver: Solver,
    /// Whether the status is all that has to be worked out.
    pub(super) needs_only_status: bool,
}

impl Labeller {
    pub(crate) fn new(game: Game, fields: &Fields, solver: Solver) -> Self {
        let first = (game.mark(Player::A) == Mark::O).then_some(Field::First);
        Self {
            needs_only_status: fields
                .0
                .iter()
                .all(|it| matches!(it, Field::Status | Field::Board)),
            fields: Fields(fields.0.iter().copied().chain(first).collect()),
            solver,
        }
    }

    /// The CSV header's cells for what [`Self::append`] writes, each after a comma.
    pub(crate) fn csv_header(&self) -> String {
        let names = self.fields.0.iter().map(|&field| NAMES[field as usize]);
        names.flat_map(|name| [",", name]).collect()
    }

    /// Appends each field after a comma, as `,A` or `,"status":"A"`. Returns whether all were proved.
    pub(crate) fn append(
        &self,
        (position, status): (&Position, Status),
        format: RecordFormat,
        limits: &Limits,
        out: &mut Vec<u8>,
    ) -> bool {
        let (mut labels, delimiter) = (Labels::of(Some(status), None), format.delimiter());
        self.prove(position, &mut labels, &limits.clone().with_threads(1));
        let mut pen = Pen {
            delimiter,
            naming: Naming::default(),
            out,
        };
        self.write(position, position.game(), &labels, &mut pen)
    }

    /// Adds to `labels` what they lack, the cheapest first, as far as the budget allows.
    pub(super) fn prove(&self, position: &Position, labels: &mut Labels, limits: &Limits) {
        let started = limits.time().map(|_| Instant::now());
        let rest = || started.map_or_else(|| limits.clone(), |at| schedule::rest(limits, at));
        let solver = || self.solver.with_limits(rest());
        let wants = |field| self.fields.0.contains(&field);
        labels.status = labels.status.or_else(|| position.status(limits));
        if labels.can_win.is_none() && wants(Field::CanWin) {
            labels.can_win = position.can_win(&rest());
        }
        if labels.history.is_none() && wants(Field::History) {
            labels.history = position.history(&rest()).ok();
        }
        let known = &mut labels.evaluation;
        if labels.status == Some(Status::DeadDraw) {
            known.value = Some(Outcome::Draw);
            known.plies = Some(position.game().cells() - position.ply());
            labels.best = Some(position.legal_moves());
            (labels.keeps, labels.verdict) = (labels.best.clone(), labels.played.map(|_| Best));
        } else if known.plies.is_none() && (wants(Field::Plies) || wants(Field::Best)) {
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

    /// Writes each field after a separator, and returns whether all of them were proved.
    pub(super) fn write(
        &self,
        board: &dyn Display,
        game: Game,
        labels: &Labels,
        pen: &mut Pen,
    ) -> bool {
        let (mut is_complete, known) = (true, &labels.evaluation);
        for &field in &self.fields.0 {
            pen.open(field);
            match field {
                Field::Status if let Some(status) = labels.status => pen.word(status.as_str()),
                Field::CanWin if let Some(players) = &labels.can_win => pen.json(players),
                Field::Value if let Some(value) = known.value => pen.word(value.as_str()),
                Field::Plies if let Some(plies) = known.plies => push_json(&plies, pen.out),
                Field::Best if let Some(cells) = &labels.best => pen.json(cells),
                Field::Moves if let Some(moves) = &labels.moves => {
                    is_complete &= labels.knows_moves();
                    pen.json(moves);
                }
                Field::Keeps if let Some(cells) = &labels.keeps => pen.json(cells),
                Field::History if let Some(cells) = &labels.history => pen.json(cells),
                Field::Verdict if let Some(verdict) = labels.verdict => pen.word(verdict.as_str()),
                Field::Board => pen.shown(board),
                Field::First => pen.shown(&game.mark(Player::A)),
                _ => {
                    is_complete = false;
                    pen.out
                        .extend(pen.delimiter.map_or("null", |_| "unknown").bytes());
                }
            }
        }
        is_complete
    }
}
