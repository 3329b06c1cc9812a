//! Works out the part of a book that plays perfectly from one position.
//!
//! A win by threats goes in as its [`Outline`]. Any other value goes in the table, with the values along
//! a [strategy for each player](super::walk).

use std::time::Duration;

use super::Book;
use super::table::Entry;
use super::walk::StrategyWalk;
use crate::analysis::Solver;
use crate::analysis::checkpoint::{Checkpoint, CheckpointError, Checkpointed, Question};
use crate::game::{Outcome, Position};
use crate::runtime::{Budget, Decoder, Encoder, Stopped, Unusable};
use crate::search::threats::outline::{Condensing, Outline};
use crate::search::{Engine, Proved, Search, Task};

/// A leaf of an outline is found within so many nodes, which take about a fifth of a second.
const LEAF_NODES: u64 = 400_000;

impl Solver {
    /// Adds to `book` what it takes to play perfectly from `position`, and gives the value. That is `None` if a
    /// limit ended the work, and the book is then as it was. Unless it is won by threats, a position that is
    /// set up, finished or past [`Book::MAX_DEPTH`] has no place in a book, and nor has any under renju: see
    /// [`Book::holds`].
    ///
    /// # Panics
    /// Unless the book [serves](Book::serves) the position's game.
    pub fn add_strategy(&self, book: &mut Book, position: &Position) -> Option<Outcome> {
        let search = self.unbooked(position.game());
        let mut task = StrategyTask::new(book, &search, position);
        task.run(&self.limits.start(), None).value()
    }

    /// The same, but it goes on from `checkpoint` if that exists, and saves its work there.
    ///
    /// # Errors
    /// If the file is there and cannot be used, or cannot be made.
    ///
    /// # Panics
    /// Unless the book [serves](Book::serves) the position's game.
    pub fn add_strategy_with_checkpoint(
        &self,
        book: &mut Book,
        position: &Position,
        checkpoint: &Checkpoint,
    ) -> Result<Checkpointed<Option<Outcome>>, CheckpointError> {
        let file = checkpoint.open(Question::book(position), &self.limits)?;
        let search = self.unbooked(position.game());
        let run = self.run_task(
            position,
            &mut StrategyTask::new(book, &search, position),
            file,
        )?;
        Ok(Checkpointed {
            answer: run.answer.value,
            saved: run.saved,
        })
    }
}

/// Solves a position, and then adds its strategy to a book. Until that is done, it reports no value.
struct StrategyTask<'a> {
    book: &'a mut Book,
    search: &'a Search,
    position: &'a Position,
    solving: Box<dyn Task + 'a>,
    solved: Proved,
    condensing: Condensing,
    walk: StrategyWalk,
}

impl<'a> StrategyTask<'a> {
    fn new(book: &'a mut Book, search: &'a Search, position: &'a Position) -> Self {
        assert!(book.serves(position.game()), "the book is of another game");
        Self {
            book,
            search,
            position,
            solving: search.task(position),
            solved: Proved::default(),
            condensing: Condensing::new(LEAF_NODES),
            walk: StrategyWalk::default(),
        }
    }

    fn add(&mut self, budget: &Budget<'_>, pause: &Budget<'_>) -> Result<(), Stopped> {
        match self
            .search
            .outline(self.position, &mut self.condensing, pause)?
        {
            Some(outline) => self.book.add_outline(outline),
            None => {
                self.walk.run(self.search, self.position, budget, pause)?;
                let table = &self.book.table;
                let is_new = |entry: &Entry| table.get(entry.key).is_none();
                self.book.table = table.with(self.walk.entries().filter(is_new));
            }
        }
        Ok(())
    }
}

impl Task for StrategyTask<'_> {
    fn run(&mut self, budget: &Budget<'_>, pause_after: Option<Duration>) -> Proved {
        let pause = budget.until(pause_after);
        if self.solved.solved.is_none() {
            budget.limits.progress().stage("nodes searched:", None);
            self.solved = self.solving.run(budget, pause_after);
        }
        if self.solved.solved.is_some() && self.add(budget, &pause).is_ok() {
            return self.solved.clone();
        }
        Proved::default()
    }

    fn save(&self, out: &mut Encoder<'_>) {
        self.condensing.save(out);
        self.walk.save(out);
        self.solving.save(out);
    }

    fn restore(&mut self, input: &mut Decoder) -> Result<(), Unusable> {
        self.condensing.restore(input)?;
        self.walk.restore(self.position.game(), input)?;
        self.solving.restore(input)
    }

    fn nodes(&self) -> u64 {
        self.solving.nodes()
    }
}

impl Book {
    /// It takes the place of any other for the same position.
    fn add_outline(&mut self, outline: Outline) {
        let new = &outline.head;
        self.outlines
            .retain(|old| old.head.stones != new.stones || old.head.to_move != new.to_move);
        self.outlines.push(outline);
    }
}
