//! Works out a position's fields, and writes them.

use std::fmt::Display;
use std::time::{Duration, Instant};

use inarow::Verdict::{self, Best, FasterLoss, Mistake, SlowerWin};
use inarow::{Advice, Analysis, Solver, Status};
use inarow::{Cell, Evaluation, Game, Limits, Mark, MoveValue, Outcome, Player, Position};

use super::fields::{Fields, Label};
use super::format::{FieldWriter, Naming, RecordFormat, push_json};
use super::output::Ending;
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
    mover: Option<Player>,
    advice: Option<Vec<Advice>>,
    played: Option<Cell>,
    pub(super) verdict: Option<Verdict>,
}

impl Labels {
    pub(super) fn new(status: Option<Status>, played: Option<Cell>) -> Self {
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
        let first = (game.mark(Player::A) == Mark::O).then_some(Label::First);
        Self {
            needs_only_status: fields
                .0
                .iter()
                .all(|it| matches!(it, Label::Status | Label::Board)),
            fields: Fields(fields.0.iter().copied().chain(first).collect()),
            solver,
        }
    }

    /// The CSV header's cells for what [`Self::append`] writes, each after a comma.
    pub(crate) fn csv_header(&self) -> String {
        let names = self.fields.0.iter().map(|field| field.name());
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
        let mut labels = Labels::new(Some(status), None);
        labels.mover = position.to_move();
        let limits = limits.clone().with_threads(1);
        // A list's time limit is for all its rows, and advice would use the whole of it on one.
        self.advise(
            position,
            &mut labels,
            &limits.clone().with_time(Duration::MAX),
        );
        self.prove(position, &mut labels, &limits);
        let mut writer = FieldWriter {
            delimiter: format.delimiter(),
            naming: Naming::default(),
            out,
        };
        self.write(position, position.game(), &labels, &mut writer) == Ending::Complete
    }

    /// Adds the advice, if that is asked for. It uses all the time that it is given, so it leaves half
    /// for any fields that need a proof.
    pub(super) fn advise(&self, position: &Position, labels: &mut Labels, limits: &Limits) {
        use Label::{Best, Keeps, Moves, Plies, Value, Verdict};
        if !self.wants_advice() {
            return;
        }
        let needs_proof =
            |field| matches!(field, &(Value | Plies | Best | Moves | Keeps | Verdict));
        let limits = match limits.time() {
            Some(time) if self.fields.0.iter().any(needs_proof) => {
                limits.clone().with_time(time / 2)
            }
            _ => limits.clone(),
        };
        labels.advice = Some(
            self.solver
                .with_limits(limits)
                .advise(position, Analysis::CANDIDATES),
        );
    }

    pub(super) fn wants_advice(&self) -> bool {
        self.fields.0.contains(&Label::Advice)
    }

    /// Adds to `labels` what they lack, the cheapest first, as far as the budget allows.
    pub(super) fn prove(&self, position: &Position, labels: &mut Labels, limits: &Limits) {
        let started = limits.time().map(|_| Instant::now());
        let rest = || started.map_or_else(|| limits.clone(), |at| schedule::rest(limits, at));
        let solver = || self.solver.with_limits(rest());
        let wants = |field| self.fields.0.contains(&field);
        labels.status = labels.status.or_else(|| position.status(limits));
        if labels.can_win.is_none() && wants(Label::CanWin) {
            labels.can_win = position.can_win(&rest());
        }
        if labels.history.is_none() && wants(Label::History) {
            labels.history = position.history(&rest()).ok();
        }
        let known = &mut labels.evaluation;
        if labels.status == Some(Status::DeadDraw) {
            // Every game from a dead draw fills the board, so all moves are equally good.
            known.value = Some(Outcome::Draw);
            known.plies = Some(position.game().cells() - position.ply());
            labels.best = Some(position.legal_moves());
            labels.keeps = labels.best.clone();
            labels.verdict = labels.played.map(|_| Best);
        } else if known.plies.is_none() && (wants(Label::Plies) || wants(Label::Best)) {
            let found = solver().evaluate(position);
            known.value = known.value.or(found.value);
            known.plies = found.plies;
        } else if known.value.is_none() && wants(Label::Value) {
            known.value = solver().value(position);
        }
        if let (None, Some(cell)) = (labels.verdict, labels.played) {
            labels.verdict = solver().judge(position, cell).ok().flatten();
        }
        if labels.keeps.is_none() && wants(Label::Keeps) {
            labels.keeps = solver().keeping_moves(position);
        }
        if labels.best.is_none() && wants(Label::Best) {
            labels.best = solver().best_moves(position);
        }
        if !labels.knows_moves() && wants(Label::Moves) {
            labels.moves = Some(solver().move_values(position));
        }
    }

    /// Writes each field after a separator, and says whether all of them were proved.
    pub(super) fn write(
        &self,
        board: &dyn Display,
        game: Game,
        labels: &Labels,
        writer: &mut FieldWriter,
    ) -> Ending<'static> {
        let known = &labels.evaluation;
        let mut is_complete = true;
        for &field in &self.fields.0 {
            writer.open(field);
            match field {
                Label::Status if let Some(status) = labels.status => writer.word(status.as_str()),
                Label::CanWin if let Some(players) = &labels.can_win => writer.json(players),
                Label::Value if let Some(value) = known.value => writer.word(value.as_str()),
                Label::Plies if let Some(plies) = known.plies => push_json(&plies, writer.out),
                Label::Best if let Some(cells) = &labels.best => writer.json(cells),
                Label::Moves if let Some(moves) = &labels.moves => {
                    is_complete &= labels.knows_moves();
                    writer.json(moves);
                }
                Label::Keeps if let Some(cells) = &labels.keeps => writer.json(cells),
                Label::History if let Some(cells) = &labels.history => writer.json(cells),
                Label::Advice if let Some(advice) = &labels.advice => writer.json(advice),
                Label::Verdict if let Some(verdict) = labels.verdict => {
                    writer.word(verdict.as_str())
                }
                Label::Board => writer.shown(board),
                Label::ToMove => match labels.mover {
                    Some(player) => writer.shown(&player),
                    None if writer.delimiter.is_some() => {}
                    None => writer.json(&None::<Player>),
                },
                Label::First => writer.shown(&game.mark(Player::A)),
                _ => {
                    is_complete = false;
                    writer.unknown();
                }
            }
        }
        if is_complete {
            Ending::Complete
        } else {
            Ending::Unknown
        }
    }
}
