//! The fields that we add to a record.

use std::str::FromStr;

/// One field. `docs/data-sets.md` says what each holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Label {
    Status,
    CanWin,
    Value,
    Plies,
    Best,
    Moves,
    Keeps,
    History,
    Advice,
    Board,
    Verdict,
    First,
    ToMove,
    File,
    Complete,
    Error,
}

impl Label {
    /// In the order of declaration. Those before `Board` can always be asked for.
    pub(super) const ALL: [Self; 16] = [
        Self::Status,
        Self::CanWin,
        Self::Value,
        Self::Plies,
        Self::Best,
        Self::Moves,
        Self::Keeps,
        Self::History,
        Self::Advice,
        Self::Board,
        Self::Verdict,
        Self::First,
        Self::ToMove,
        Self::File,
        Self::Complete,
        Self::Error,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Status => "status",
            Self::CanWin => "can_win",
            Self::Value => "value",
            Self::Plies => "plies",
            Self::Best => "best",
            Self::Moves => "moves",
            Self::Keeps => "keeps",
            Self::History => "history",
            Self::Advice => "advice",
            Self::Board => "board",
            Self::Verdict => "verdict",
            Self::First => "first",
            Self::ToMove => "to_move",
            Self::File => "file",
            Self::Complete => "complete",
            Self::Error => "error",
        }
    }
}

/// Distinct fields in the order asked for. The default is `status` alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fields(pub(super) Vec<Label>);

impl Fields {
    /// Like [`str::parse`], but `board` may be asked for too.
    pub(crate) fn parse_with_board(text: &str) -> Result<Self, String> {
        Self::parse(text, &Label::ALL[..=Label::Board as usize])
    }

    fn parse(text: &str, known: &[Label]) -> Result<Self, String> {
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

    pub(crate) fn with_verdict(mut self) -> Self {
        self.0.push(Label::Verdict);
        self
    }

    pub(crate) fn with_to_move(mut self) -> Self {
        self.0.push(Label::ToMove);
        self
    }

    pub(crate) fn has_history(&self) -> bool {
        self.0.contains(&Label::History)
    }

    pub(crate) fn has_moves(&self) -> bool {
        self.0.contains(&Label::Moves)
    }
}

impl Default for Fields {
    fn default() -> Self {
        Self(vec![Label::Status])
    }
}

impl FromStr for Fields {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text, &Label::ALL[..Label::Board as usize])
    }
}
