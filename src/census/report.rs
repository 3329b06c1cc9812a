//! What a count finds, as tables.

use num_bigint::BigUint;

use super::{CountError, StopAt};
use crate::game::{Game, Outcome, Status};

/// What one table of a [`Report`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// Boards that some legal game reaches, by status.
    Positions,
    /// The same, with rotations and reflections counted once.
    Classes,
    /// Sequences of moves, by result. A game counts at the ply where it ends.
    Games,
    /// Games that one symmetry maps onto each other, move for move, count once.
    GamesUpToSymmetry,
    /// At each turn, the moves that lead to symmetric positions count once.
    GamesMerged,
    /// Positions by their result under perfect play.
    Values,
}

/// One column of a [`Subject`]'s table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column {
    /// Its name in JSON and CSV.
    pub key: &'static str,
    /// Its name in words.
    pub name: &'static str,
    /// Its definition, unless it is the total.
    pub meaning: &'static str,
    status: Option<Status>,
}

const fn column(
    status: Option<Status>,
    key: &'static str,
    name: &'static str,
    meaning: &'static str,
) -> Column {
    Column {
        key,
        name,
        meaning,
        status,
    }
}

#[rustfmt::skip]
const STATUSES: [Column; 6] = [
    column(None, "total", "Total", ""),
    column(Some(Status::A), "a", "A", "won by A, the first player"),
    column(Some(Status::B), "b", "B", "won by B, the second player"),
    column(Some(Status::Draw), "draw", "Draw", "board full, and no winner"),
    column(Some(Status::Winnable), "winnable", "Winnable", "unfinished; some continuation has a winner"),
    column(Some(Status::DeadDraw), "dead_draw", "Dead draw", "unfinished; no continuation has a winner"),
];
const RESULTS: [Column; 4] = [
    STATUSES[0],
    STATUSES[1],
    STATUSES[2],
    column(Some(Status::Draw), "draw", "Draw", "no winner"),
];
const VALUES: [Column; 3] = [
    column(Some(Status::A), "a", "A", "A has won, or can force a win"),
    column(Some(Status::B), "b", "B", "B has won, or can force a win"),
    column(Some(Status::Draw), "draw", "Draw", "neither"),
];

impl Subject {
    const ALL: [Self; 6] = [
        Self::Positions,
        Self::Classes,
        Self::Games,
        Self::GamesUpToSymmetry,
        Self::GamesMerged,
        Self::Values,
    ];

    /// Its name in JSON and CSV.
    pub fn key(self) -> &'static str {
        match self {
            Self::Positions => "positions",
            Self::Classes => "classes",
            Self::Games => "games",
            Self::GamesUpToSymmetry => "games_up_to_symmetry",
            Self::GamesMerged => "games_merged",
            Self::Values => "values",
        }
    }

    /// The columns of its table.
    pub fn columns(self) -> &'static [Column] {
        match self {
            Self::Positions | Self::Classes => &STATUSES,
            Self::Games | Self::GamesUpToSymmetry | Self::GamesMerged => &RESULTS,
            Self::Values => &VALUES,
        }
    }
}

/// The figures that a [`Census`](super::Census) asked for. One that is unknown is `None`.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub(super) game: Game,
    pub(super) stop_at: Option<StopAt>,
    /// By [`Subject`]. A table has a row for each ply, up to the last that has anything.
    tables: [Option<Result<Vec<ReportRow>, CountError>>; Subject::ALL.len()],
}

/// The figures of one ply, by [`Status`]. A result has the same number as its status.
pub(super) type ReportRow = [BigUint; Status::ALL.len()];

impl Report {
    pub(crate) fn new(game: Game) -> Self {
        Self {
            game,
            stop_at: None,
            tables: Default::default(),
        }
    }

    /// Sets a subject's table, or the reason why it has none.
    pub(super) fn set(&mut self, subject: Subject, mut table: Result<Vec<ReportRow>, CountError>) {
        if let Ok(rows) = &mut table {
            while rows.pop_if(|row| *row == ReportRow::default()).is_some() {}
        }
        self.tables[subject as usize] = Some(table);
    }

    /// Whether a method has counted `subject`, or has said why it could not.
    pub(super) fn has(&self, subject: Subject) -> bool {
        self.tables[subject as usize].is_some()
    }

    /// Keeps the tables that are `wanted`. One that is missing was stopped.
    pub(super) fn only(mut self, wanted: impl Fn(Subject) -> bool) -> Self {
        for (subject, table) in Subject::ALL.into_iter().zip(&mut self.tables) {
            if wanted(subject) {
                table.get_or_insert(Err(CountError::Stopped));
            } else {
                *table = None;
            }
        }
        self
    }

    pub(super) fn figures(&self, subject: Subject) -> Result<&[ReportRow], CountError> {
        match &self.tables[subject as usize] {
            Some(Ok(rows)) => Ok(rows),
            Some(Err(error)) => Err(error.clone()),
            None => Err(CountError::Stopped),
        }
    }

    /// The game that was counted.
    pub fn game(&self) -> Game {
        self.game
    }

    /// Where games were taken to stop, if that was chosen.
    pub fn stop_at(&self) -> Option<StopAt> {
        self.stop_at
    }

    /// The tables that were asked for, known or not.
    pub fn subjects(&self) -> impl Iterator<Item = Subject> {
        Subject::ALL
            .into_iter()
            .filter(|&subject| self.has(subject))
    }

    /// How many plies the longest table has, from ply 0.
    pub fn plies(&self) -> usize {
        let known = self.tables.iter().flatten().flatten();
        known.map(Vec::len).max().unwrap_or(0)
    }

    /// A figure for each of the subject's [columns](Subject::columns): at one ply, or over all.
    pub fn row(&self, subject: Subject, ply: Option<usize>) -> Option<Vec<BigUint>> {
        subject
            .columns()
            .iter()
            .map(|column| self.sum(subject, column.status, ply))
            .collect()
    }

    /// How many there are in all.
    pub fn total(&self, subject: Subject) -> Option<BigUint> {
        self.sum(subject, None, None)
    }

    /// How many have this status, result or value.
    pub fn count(&self, subject: Subject, status: Status) -> Option<BigUint> {
        self.sum(subject, Some(status), None)
    }

    /// The figure for `status` at `ply`. Where either is `None`, it is the sum over all of them.
    fn sum(&self, subject: Subject, status: Option<Status>, ply: Option<usize>) -> Option<BigUint> {
        let mut rows = self.figures(subject).ok()?;
        if let Some(ply) = ply {
            rows = rows.get(ply..=ply).unwrap_or_default();
        }
        Some(match status {
            Some(status) => rows.iter().map(|row| &row[status as usize]).sum(),
            None => rows.as_flattened().iter().sum(),
        })
    }

    /// The result of perfect play from the empty board, if values were counted.
    pub fn value(&self) -> Option<Outcome> {
        let start = self.figures(Subject::Values).ok()?.first()?;
        Outcome::ALL
            .into_iter()
            .find(|&value| start[value as usize] != BigUint::ZERO)
    }

    /// What is unknown, and why.
    pub fn reason(&self) -> Option<String> {
        let unknown: Vec<(Subject, CountError)> = self
            .subjects()
            .filter_map(|subject| Some((subject, self.figures(subject).err()?)))
            .collect();
        if unknown.is_empty() {
            return None;
        }
        let mut sentences = Vec::new();
        for alike in unknown.chunk_by(|(_, one), (_, next)| one == next) {
            let keys: Vec<_> = alike.iter().map(|(subject, _)| subject.key()).collect();
            let (_, error) = &alike[0];
            sentences.push(format!("{} not counted: {error}", keys.join(", ")));
        }
        Some(sentences.join("; "))
    }

    /// A subject's name, with its definition.
    pub fn heading(&self, subject: Subject) -> String {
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
