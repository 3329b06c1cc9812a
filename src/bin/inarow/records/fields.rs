//! The fields that `--fields` adds to a record.

use std::str::FromStr;

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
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

/// By [`Field`].
pub(super) const NAMES: [&str; 14] = [
    "status", "can_win", "value", "plies", "best", "moves", "keeps", "history", "board", "verdict",
    "first", "file", "complete", "error",
];

/// Distinct fields in the order asked for. The default is `status` alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fields(pub(super) Vec<Field>);

impl Fields {
    /// Like [`str::parse`], but `board` may be asked for too.
    pub(crate) fn parse_with_board(text: &str) -> Result<Self, String> {
        Self::parse(text, &NAMES[..=Field::Board as usize])
    }

    fn parse(text: &str, known: &[&str]) -> Result<Self, String> {
        let mut fields = Vec::new();
        for name in text.split(',').map(str::trim) {
            let wanted = name.to_ascii_lowercase().replace('-', "_");
            let unknown = || format!("'{name}' is not a field: choose from {}", known.join(", "));
            let index = known.iter().position(|&own| own == wanted);
            let field = Field::value_variants()[index.ok_or_else(unknown)?];
            if !fields.contains(&field) {
                fields.push(field);
            }
        }
        Ok(Self(fields))
    }

    pub(crate) fn with_verdict(mut self) -> Self {
        self.0.push(Field::Verdict);
        self
    }

    pub(crate) fn has_moves(&self) -> bool {
        self.0.contains(&Field::Moves)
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
        Self::parse(text, &NAMES[..Field::Board as usize])
    }
}
