//! The fields that `--fields` adds to a record: what they hold, and how they are written.

use std::str::FromStr;

use serde::Serialize;

use crate::limits::Limits;
use crate::position::Position;
use crate::rules::{Cell, Game, Mark, Player, Status};
use crate::search::{Evaluation, Search};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Status,
    CanWin,
    Value,
    Plies,
    Best,
}

impl Field {
    const ALL: [Self; 5] = [
        Self::Status,
        Self::CanWin,
        Self::Value,
        Self::Plies,
        Self::Best,
    ];

    pub(crate) fn name(self) -> &'static str {
        ["status", "can_win", "value", "plies", "best"][self as usize]
    }
}

/// Distinct fields in the order asked for. The default is `status` alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fields(Vec<Field>);

impl Fields {
    pub(crate) fn contains(&self, field: Field) -> bool {
        self.0.contains(&field)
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
        let mut fields = Vec::new();
        for name in text.split(',').map(str::trim) {
            let wanted = name.to_ascii_lowercase().replace('-', "_");
            let field = Field::ALL.into_iter().find(|field| field.name() == wanted);
            let field = field.ok_or_else(|| {
                let known = Field::ALL.map(Field::name).join(", ");
                format!("'{name}' is not a field: choose from {known}")
            })?;
            if !fields.contains(&field) {
                fields.push(field);
            }
        }
        Ok(Self(fields))
    }
}

/// The formats of a command that writes many records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RecordFormat {
    Csv,
    Jsonl,
}

/// One position's fields. What was not asked for, or was left unproved, is `None`.
#[derive(Default)]
struct Labels {
    status: Option<Status>,
    can_win: Option<Vec<Player>>,
    evaluation: Evaluation,
    best: Option<Vec<Cell>>,
}

/// Works out and writes the fields of one game's positions. Threads may share it, and its solver.
pub(crate) struct Labeller {
    game: Game,
    fields: Fields,
    limits: Limits,
    search: Option<Search>,
}

impl Labeller {
    /// The time limit is per position.
    pub(crate) fn new(game: Game, fields: &Fields, limits: &Limits) -> Self {
        let solves = [Field::Value, Field::Plies, Field::Best]
            .into_iter()
            .any(|field| fields.contains(field));
        Self {
            game,
            fields: fields.clone(),
            limits: limits.clone().with_threads(1),
            search: solves.then(|| Search::new(game, limits)),
        }
    }

    /// The CSV header's cells for what [`Self::append`] writes, each after a comma.
    pub(crate) fn csv_header(&self) -> String {
        let first = (self.game.mark(Player::A) == Mark::O).then_some("first");
        let names = self.fields.0.iter().map(|field| field.name()).chain(first);
        names.flat_map(|name| [",", name]).collect()
    }

    /// Appends each field after a comma, as `,A` or `,"status":"A"`, then `first` if O starts.
    /// `status` saves working it out again. Returns whether every field was proved.
    pub(crate) fn append(
        &self,
        position: &Position,
        status: Option<Status>,
        format: RecordFormat,
        out: &mut Vec<u8>,
    ) -> bool {
        let labels = self.label(position, status);
        let mut complete = true;
        for &field in &self.fields.0 {
            let json = match field {
                Field::Status => json(labels.status),
                Field::CanWin => json(&labels.can_win),
                Field::Value => json(labels.evaluation.value),
                Field::Plies => json(labels.evaluation.plies),
                Field::Best => json(&labels.best),
            };
            complete &= json != "null";
            put(field.name(), &json, format, out);
        }
        if self.game.mark(Player::A) == Mark::O {
            put("first", "\"O\"", format, out);
        }
        complete
    }

    fn label(&self, position: &Position, status: Option<Status>) -> Labels {
        let budget = self.limits.start();
        let mut labels = Labels {
            status: status.or_else(|| position.status_within(&budget).ok()),
            ..Labels::default()
        };
        if self.fields.contains(Field::CanWin) {
            labels.can_win = position.can_win_within(&budget).ok();
        }
        if let Some(search) = &self.search {
            labels.evaluation = search.evaluate(position, &budget);
        }
        labels
    }
}

fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).unwrap_or_default()
}

fn put(name: &str, json: &str, format: RecordFormat, out: &mut Vec<u8>) {
    let text = match format {
        RecordFormat::Jsonl => format!(",\"{name}\":{json}"),
        RecordFormat::Csv if json == "null" => ",unknown".to_owned(),
        RecordFormat::Csv if json.starts_with('[') => format!(",\"{}\"", json.replace('"', "\"\"")),
        RecordFormat::Csv => format!(",{}", json.trim_matches('"')),
    };
    out.extend_from_slice(text.as_bytes());
}
