//! What a count finds, as tables.

use std::collections::BTreeMap;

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
        [
            "positions",
            "classes",
            "games",
            "games_up_to_symmetry",
            "games_merged",
            "values",
        ][self as usize]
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
    /// By ply, to the last that has anything, then by [`Status`].
    tables: BTreeMap<Subject, Result<Vec<[BigUint; 5]>, CountError>>,
}

impl Report {
    pub(super) fn new(game: Game) -> Self {
        Self {
            game,
            stop_at: None,
            tables: BTreeMap::new(),
        }
    }

    pub(super) fn with<T: Into<BigUint>>(
        mut self,
        subject: Subject,
        rows: Result<impl IntoIterator<Item = impl IntoIterator<Item = T>>, CountError>,
    ) -> Self {
        let table = rows.map(|rows| {
            let rows = rows.into_iter().map(IntoIterator::into_iter);
            let mut rows: Vec<[BigUint; 5]> = rows
                .map(|mut row| std::array::from_fn(|_| row.next().map(T::into).unwrap_or_default()))
                .collect();
            while rows.pop_if(|row| *row == [BigUint::ZERO; 5]).is_some() {}
            rows
        });
        self.tables.insert(subject, table);
        self
    }

    /// Keeps the tables that are `wanted`. One that is missing was stopped.
    pub(super) fn only(mut self, wanted: impl Fn(Subject) -> bool) -> Self {
        let mut take = |subject| {
            (
                subject,
                self.tables
                    .remove(&subject)
                    .unwrap_or(Err(CountError::Stopped)),
            )
        };
        self.tables = Subject::ALL
            .into_iter()
            .filter(|&subject| wanted(subject))
            .map(&mut take)
            .collect();
        self
    }

    pub(super) fn figures(&self, subject: Subject) -> Result<&[[BigUint; 5]], CountError> {
        self.tables
            .get(&subject)
            .ok_or(CountError::Stopped)?
            .as_deref()
            .map_err(Clone::clone)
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
        self.tables.keys().copied()
    }

    /// How many plies the longest table has, from ply 0.
    pub fn plies(&self) -> usize {
        self.tables
            .values()
            .flatten()
            .map(Vec::len)
            .max()
            .unwrap_or(0)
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

    fn sum(&self, subject: Subject, status: Option<Status>, ply: Option<usize>) -> Option<BigUint> {
        let rows = self.figures(subject).ok()?;
        let rows = ply.map_or(rows, |ply| rows.get(ply..=ply).unwrap_or_default());
        let columns = status.map_or(0..=4, |status| status as usize..=status as usize);
        Some(rows.iter().flat_map(|row| &row[columns.clone()]).sum())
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
        let tables = self.tables.iter();
        let unknown: Vec<_> = tables
            .filter_map(|(subject, table)| Some((subject.key(), table.as_ref().err()?)))
            .collect();
        let sentences = unknown.chunk_by(|a, b| a.1 == b.1).map(|same| {
            let keys: Vec<_> = same.iter().map(|&(key, _)| key).collect();
            format!("{} not counted: {}", keys.join(", "), same[0].1)
        });
        (!unknown.is_empty()).then(|| sentences.collect::<Vec<_>>().join("; "))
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
