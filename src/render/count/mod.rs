//! Writes what `count` found.

pub(crate) mod csv;
pub(crate) mod json;
pub(crate) mod svg;
pub(crate) mod text;

use num_bigint::BigUint;

use crate::enumerate::StopAt;
use crate::rules::{Game, Outcome};
use crate::sweep::{ByStatus, Counts};

/// What a table counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Positions,
    Classes,
    Games,
    GamesUpToSymmetry,
    GamesMerged,
    Values,
}

/// The name in JSON and CSV, the name in text, and the definition.
type Column = (&'static str, &'static str, &'static str);

const STATUSES: [Column; 6] = [
    ("total", "Total", ""),
    ("a", "A", "won by A, the first player"),
    ("b", "B", "won by B, the second player"),
    ("draw", "Draw", "board full, and no winner"),
    (
        "winnable",
        "Winnable",
        "unfinished; some continuation has a winner",
    ),
    (
        "dead_draw",
        "Dead draw",
        "unfinished; no continuation has a winner",
    ),
];
const RESULTS: [Column; 4] = [
    STATUSES[0],
    STATUSES[1],
    STATUSES[2],
    ("draw", "Draw", "no winner"),
];
const VALUES: [Column; 3] = [
    ("a", "A", "A has won, or can force a win"),
    ("b", "B", "B has won, or can force a win"),
    ("draw", "Draw", "neither"),
];

impl Subject {
    fn key(self) -> &'static str {
        match self {
            Self::Positions => "positions",
            Self::Classes => "classes",
            Self::Games => "games",
            Self::GamesUpToSymmetry => "games_up_to_symmetry",
            Self::GamesMerged => "games_merged",
            Self::Values => "values",
        }
    }

    fn columns(self) -> &'static [Column] {
        match self {
            Self::Positions | Self::Classes => &STATUSES,
            Self::Values => &VALUES,
            _ => &RESULTS,
        }
    }

    fn is_games(self) -> bool {
        matches!(
            self,
            Self::Games | Self::GamesUpToSymmetry | Self::GamesMerged
        )
    }
}

/// One subject's figures.
struct Table {
    subject: Subject,
    /// By ply and column; or why they are unknown.
    figures: Result<Vec<Vec<BigUint>>, String>,
}

impl Table {
    /// The figures of one ply, or of all together.
    fn row(&self, ply: Option<usize>) -> Option<Vec<BigUint>> {
        let plies = self.figures.as_ref().ok()?.iter().enumerate();
        let chosen = plies.filter(|(at, _)| ply.is_none_or(|ply| ply == *at));
        let sum = |column: usize| chosen.clone().map(|(_, row)| &row[column]).sum();
        Some((0..self.subject.columns().len()).map(sum).collect())
    }
}

pub(crate) struct Report {
    game: Game,
    tables: Vec<Table>,
    value: Option<Outcome>,
    /// Where games were taken to stop, if the user chose.
    stop_at: Option<StopAt>,
}

impl Report {
    pub(crate) fn new(game: Game, stop_at: Option<StopAt>) -> Self {
        Self {
            game,
            tables: Vec::new(),
            value: None,
            stop_at,
        }
    }

    /// Adds every figure of `counts` that the report does not have yet.
    pub(crate) fn add_counts(&mut self, counts: &Counts) {
        let statuses = |plies: &[ByStatus]| {
            let row = |counts: &ByStatus| with_total(&counts.0.map(BigUint::from));
            Ok(plies.iter().map(row).collect())
        };
        self.add(Subject::Positions, statuses(&counts.positions));
        self.add(Subject::Classes, statuses(&counts.classes));
        self.add_games(Subject::Games, counts.games.as_deref());
        if let Some(values) = &counts.values {
            let rows = |plies: &Vec<[u64; 3]>| {
                plies
                    .iter()
                    .map(|ply| ply.map(BigUint::from).into())
                    .collect()
            };
            self.add(
                Subject::Values,
                values.as_ref().map(rows).map_err(ToString::to_string),
            );
            self.value = counts.value();
        }
    }

    /// `games` is by length and then by outcome.
    pub(crate) fn add_games(
        &mut self,
        subject: Subject,
        games: Result<&[[BigUint; 3]], impl ToString>,
    ) {
        let rows = |plies: &[[BigUint; 3]]| plies.iter().map(|ply| with_total(ply)).collect();
        self.add(
            subject,
            games.map(rows).map_err(|reason| reason.to_string()),
        );
    }

    pub(crate) fn add_unknown(&mut self, subjects: &[Subject], reason: &impl ToString) {
        for &subject in subjects {
            self.add(subject, Err(reason.to_string()));
        }
    }

    fn add(&mut self, subject: Subject, figures: Result<Vec<Vec<BigUint>>, String>) {
        if let Err(at) = self
            .tables
            .binary_search_by_key(&subject, |table| table.subject)
        {
            self.tables.insert(at, Table { subject, figures });
        }
    }

    /// What is unknown, and why.
    pub(crate) fn reason(&self) -> Option<String> {
        let unknown: Vec<_> = (self.tables.iter())
            .filter_map(|table| Some((table.subject.key(), table.figures.as_ref().err()?)))
            .collect();
        let sentences = unknown.chunk_by(|a, b| a.1 == b.1).map(|same| {
            let keys: Vec<_> = same.iter().map(|&(key, _)| key).collect();
            format!("{} not counted: {}", keys.join(", "), same[0].1)
        });
        (!unknown.is_empty()).then(|| sentences.collect::<Vec<_>>().join("; "))
    }

    fn table(&self, subject: Subject) -> Option<&Table> {
        self.tables.iter().find(|table| table.subject == subject)
    }

    /// How many plies the longest table has.
    fn plies(&self) -> usize {
        let known = self
            .tables
            .iter()
            .filter_map(|table| table.figures.as_ref().ok());
        known.map(Vec::len).max().unwrap_or(0)
    }

    /// A subject's name, with its definition.
    fn heading(&self, subject: Subject) -> String {
        let symmetries = if self.game.gravity() {
            "mirror images"
        } else {
            "rotations and reflections"
        };
        let ending = match self.stop_at {
            None | Some(StopAt::End) => "a line or a full board",
            Some(StopAt::DeadDraw) => "a line, a full board or a dead draw",
            Some(StopAt::Decided) => "where every continuation has the same result",
        };
        match subject {
            Subject::Positions => "Positions: boards that some legal game reaches".to_owned(),
            Subject::Classes => format!("Classes: positions, with {symmetries} counted once"),
            Subject::Games => format!("Games: sequences of moves up to {ending}"),
            Subject::GamesUpToSymmetry => {
                format!("Games up to symmetry: {symmetries} of a whole game counted once")
            }
            Subject::GamesMerged => {
                "Games merged: at each turn, moves to symmetric positions counted once".to_owned()
            }
            Subject::Values => "Values: positions by their result under perfect play".to_owned(),
        }
    }
}

fn with_total(counts: &[BigUint]) -> Vec<BigUint> {
    [&[counts.iter().sum()], counts].concat()
}
