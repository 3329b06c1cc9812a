//! Works out the part of a book that plays perfectly from one position.
//!
//! A win by threats goes in as its [`Outline`]. Any other value goes in the table, with a *strategy* for each
//! player: one move that keeps the value at each of their turns, and every move at their opponent's. It goes
//! down as far as the search would be slow.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;

use super::Book;
use super::key::{self, Key};
use super::table::{Entry, PackedResult};
use crate::analysis::Solver;
use crate::analysis::checkpoint::{Checkpoint, CheckpointError, Checkpointed, Question};
use crate::game::{Outcome, Player, Position};
use crate::runtime::{Budget, Decoder, Encoder, Stopped, Unusable};
use crate::search::threats::outline::{Condensing, Outline};
use crate::search::{Engine, Proved, Search, Task, with_node_limit};

/// A leaf of an outline is found within so many nodes, which take about a tenth of a second.
const LEAF_NODES: u64 = 300_000;
/// A strategy ends at the first ply where a sample of its positions are each solved within so many nodes.
const QUICK_NODES: u64 = 1_000_000;
const SAMPLE: usize = 24;
const SAMPLE_BYTES: u64 = 64 << 20;
/// What a position takes while its ply is worked on.
const BYTES_PER_POSITION: u64 = 512;

impl Solver {
    /// Adds to `book` what it takes to play perfectly from `position`, and gives the value. That is `None` if a
    /// limit ended the work, and the book is then as it was. Unless it is won by threats, a position that is
    /// set up, finished or past [`Book::MAX_DEPTH`] has no place in a book: see [`Book::holds`].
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
        }
    }

    fn add(&mut self, budget: &Budget<'_>, pause: &Budget<'_>) -> Result<(), Stopped> {
        match self
            .search
            .outline(self.position, &mut self.condensing, pause)?
        {
            Some(outline) => self.book.add_outline(outline),
            // Its work is in the search's tables, so it has no need to pause.
            None => {
                let new = table_entries(self.search, self.position, budget)?.into_iter();
                let new = new.filter(|&(key, _)| self.book.table.get(key).is_none());
                let table = self
                    .book
                    .table
                    .with(new.map(|(key, result)| Entry { key, result }));
                self.book.table = table;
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
        self.solving.save(out);
    }

    fn restore(&mut self, input: &mut Decoder) -> Result<(), Unusable> {
        self.condensing.restore(input)?;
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

/// The positions of one ply, one of each set of images.
type Ply = BTreeMap<Key, Position>;

/// The values along each player's strategy from `root`.
fn table_entries(
    search: &Search,
    root: &Position,
    budget: &Budget<'_>,
) -> Result<BTreeMap<Key, PackedResult>, Stopped> {
    let progress = budget.limits.progress();
    let quiet = budget.limits.clone().without_reports();
    let budget = &budget.under(&quiet);
    let most_positions = budget.limits.memory() / 8 / BYTES_PER_POSITION;
    let mut entries = BTreeMap::new();
    for player in Player::BOTH {
        let mut ply = Ply::new();
        add_to(&mut ply, *root);
        while let Some(first) = ply.values().next().copied() {
            let is_own_turn = first.mover() == player;
            let is_too_wide = (ply.len() * first.empty_cells()) as u64 > most_positions;
            if first != *root && (is_too_wide || is_own_turn && is_quick(&ply, budget)?) {
                break;
            }
            let stage = format!("{player}'s strategy at ply {}:", first.ply());
            progress.stage(&stage, Some(ply.len() as u64));
            let mut next = Ply::new();
            for (&key, position) in &ply {
                budget.check()?;
                let (value, keeping_move) = search.solve(position, budget)?;
                entries.insert(key, PackedResult::of_value(value));
                for (cell, child) in position.children() {
                    if !is_own_turn {
                        add_to(&mut next, child);
                    } else if Some(cell) == keeping_move {
                        entries.extend(
                            key::of(&child).map(|key| (key, PackedResult::of_value(value))),
                        );
                        // Where the game is lost there is nothing left to keep.
                        if value != player.opponent().into() {
                            add_to(&mut next, child);
                        }
                    }
                }
                progress.advance(1);
            }
            ply = next;
        }
    }
    Ok(entries)
}

fn add_to(ply: &mut Ply, position: Position) {
    if position.outcome().is_none()
        && let Some(key) = key::of(&position)
    {
        ply.entry(key).or_insert(position);
    }
}

/// Whether a search with empty tables soon solves each of a sample of the positions.
fn is_quick(ply: &Ply, budget: &Budget<'_>) -> Result<bool, Stopped> {
    let alone = budget
        .limits
        .clone()
        .with_threads(1)
        .with_memory(SAMPLE_BYTES.min(budget.limits.memory() / 8));
    for position in Rng::with_seed(1).choose_multiple(ply.values(), SAMPLE) {
        let limits = with_node_limit(&alone, QUICK_NODES);
        let search = Search::new(position.game(), &limits);
        if search.value(position, &budget.under(&limits)).is_err() {
            return budget.check().map(|()| false);
        }
    }
    Ok(true)
}
