//! What one thread knows about the positions that it has met, as the text that ends their rows.

use std::ops::Range;
use std::time::{Duration, Instant};

use inarow::{Mark, ParseError, Player, Position};
use rustc_hash::FxHashMap;

use super::cells::Cell;
use super::crew::Job;
use super::fields::Labels;
use super::output::Naming;
use super::pipeline::Plan;
use super::place::{Place, unguarded};

/// Everything is forgotten when it takes about this many bytes.
const MAX_BYTES: usize = 1 << 23;
/// On a larger board, repeats are too rare to look for where the answer is cheap.
const SMALL_BOARD: usize = 12;

/// What follows a record's own cells.
pub(super) enum Answer<T> {
    Labelled {
        ending: T,
        is_proved: bool,
    },
    /// Why the position is refused.
    Bad(T),
    /// It is among the jobs.
    Awaited,
}

#[derive(Clone, Copy)]
pub(super) struct Ticket(usize);

pub(super) struct Answers<'a> {
    plan: &'a Plan<'a>,
    /// By [`Self::make_key`].
    tickets: FxHashMap<Box<[u8]>, Ticket>,
    key_bytes: usize,
    key: Vec<u8>,
    /// By ticket, as ranges of `texts`.
    answers: Vec<Answer<Range<usize>>>,
    texts: Vec<u8>,
    jobs: Vec<Job>,
    /// For each job, the answer that it will give and the names to use.
    awaited: Vec<(Ticket, Naming)>,
}

impl<'a> Answers<'a> {
    pub(super) fn new(plan: &'a Plan<'a>) -> Self {
        Self {
            plan,
            tickets: FxHashMap::default(),
            key_bytes: 0,
            key: Vec::new(),
            answers: Vec::new(),
            texts: Vec::new(),
            jobs: Vec::new(),
            awaited: Vec::new(),
        }
    }

    /// Looks up the position among a record's `cells`, or else reads it and makes it a job.
    pub(super) fn ask(
        &mut self,
        cells: &[Cell<'_>],
        first: Option<Mark>,
        naming: Naming,
    ) -> Ticket {
        let Plan { layout, limits, .. } = self.plan;
        let compact = self.make_key(cells, first, naming);
        if let Some(&ticket) = self.tickets.get(&self.key[..]) {
            return ticket;
        }
        let (reader, ticket) = (self.plan.reader(first), Ticket(self.answers.len()));
        let started = limits.time().map(|_| Instant::now());
        let quick = reader.read_compact(&self.key[compact], limits);
        if quick.is_none() || self.plan.searches() || reader.game().cells() <= SMALL_BOARD {
            self.key_bytes += self.key.len();
            self.tickets.insert(self.key[..].into(), ticket);
        }
        let read = quick.map_or_else(|| reader.read(&layout.place.written(cells), limits), Ok);
        let spent = started.map_or(Duration::ZERO, |started| started.elapsed());
        let answer = match read {
            Ok(position) => {
                self.jobs.push(Job {
                    position,
                    status: None,
                    spent,
                });
                self.awaited.push((ticket, naming));
                Answer::Awaited
            }
            Err(error) => self.refusal(&error, naming),
        };
        self.answers.push(answer);
        ticket
    }

    pub(super) fn get(&self, ticket: Ticket) -> Answer<&[u8]> {
        match self.answers[ticket.0] {
            Answer::Labelled {
                ref ending,
                is_proved,
            } => Answer::Labelled {
                ending: &self.texts[ending.clone()],
                is_proved,
            },
            Answer::Bad(ref cause) => Answer::Bad(&self.texts[cause.clone()]),
            Answer::Awaited => Answer::Awaited,
        }
    }

    pub(super) fn jobs(&self) -> usize {
        self.awaited.len()
    }

    /// Exchanges the jobs, in the order of asking, for an empty list.
    pub(super) fn take_jobs(&mut self, jobs: &mut Vec<Job>) {
        jobs.clear();
        std::mem::swap(&mut self.jobs, jobs);
    }

    /// Gives job number `job`, which was about `position`, its answer.
    pub(super) fn resolve(&mut self, job: usize, position: &Position, labels: &Labels) {
        let ((ticket, naming), start) = (self.awaited[job], self.texts.len());
        let first = position.game().mark(Player::A);
        let is_proved = (self.plan.output).end(naming, (position, first), labels, &mut self.texts);
        let ending = start..self.texts.len();
        self.answers[ticket.0] = Answer::Labelled { ending, is_proved };
    }

    /// Once every job is resolved: ends the validity of the tickets, and bounds the memory.
    pub(super) fn tidy(&mut self) {
        const ENTRY: usize = size_of::<(Box<[u8]>, Ticket, Answer<Range<usize>>)>();
        self.awaited.clear();
        let bytes = self.key_bytes + self.texts.len() + self.answers.len() * ENTRY;
        if self.tickets.is_empty() || bytes > MAX_BYTES {
            self.tickets.clear();
            self.answers.clear();
            self.texts.clear();
            self.key_bytes = 0;
        }
    }

    /// Makes a key of all that the answer depends on, and returns where in it the position is, if
    /// that may be in a compact form.
    fn make_key(
        &mut self,
        cells: &[Cell<'_>],
        first: Option<Mark>,
        naming: Naming,
    ) -> Range<usize> {
        self.key.clear();
        self.key.push(first.map_or(0, |mark| 1 + mark as u8));
        self.key.extend_from_slice(bytemuck::bytes_of(&naming.0));
        let start = self.key.len();
        let columns = match &self.plan.layout.place {
            Place::Column(column) => {
                self.key.extend_from_slice(unguarded(&cells[*column].text));
                return start..self.key.len();
            }
            Place::Cells(columns, _) => columns.iter().map(|&at| cells[at].text.trim_ascii()),
        };
        // A slash would pass for the end of a row.
        if columns.clone().all(|cell| cell.len() == 1 && cell != b"/") {
            self.key.extend(columns.map(|cell| cell[0]));
            return start..self.key.len();
        }
        for cell in columns {
            self.key
                .extend_from_slice(&(cell.len() as u32).to_le_bytes());
            self.key.extend_from_slice(cell);
        }
        0..0
    }

    /// A board whose legality a limit left open is no bad record: its fields are all unknown.
    fn refusal(&mut self, error: &ParseError, naming: Naming) -> Answer<Range<usize>> {
        let start = self.texts.len();
        let Some(unproved) = error.unproved() else {
            self.texts.extend_from_slice(
                crate::input::with_flags(error.clone())
                    .to_string()
                    .as_bytes(),
            );
            return Answer::Bad(start..self.texts.len());
        };
        let (output, first) = (&self.plan.output, unproved.game.mark(Player::A));
        output.end(
            naming,
            (&unproved.board, first),
            &Labels::default(),
            &mut self.texts,
        );
        Answer::Labelled {
            ending: start..self.texts.len(),
            is_proved: false,
        }
    }
}
