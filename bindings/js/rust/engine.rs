//! The searches, which run in a worker.

use inarow::{
    Book, Choice, Explanation, Game, Level, Opponent, Parser, PuzzleOptions, Solver, Strength,
    Weights,
};
use serde::Serialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::record::{Record, position};
use crate::{Answer, answer, compose, limits};

/// In the making of a puzzle, a position that takes longer is passed over.
const SECONDS_PER_CANDIDATE: f64 = 0.1;

/// A result with the two fields that the command line puts before it.
#[derive(Serialize)]
struct Report<Body> {
    game: Game,
    complete: bool,
    #[serde(flatten)]
    body: Body,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Explanation>,
}

fn report(game: Game, complete: bool, body: impl Serialize) -> Answer {
    answer(&Report {
        game,
        complete,
        body,
        explanation: None,
    })
}

fn choice(choice: Option<Choice>) -> Answer {
    let choice = choice.ok_or_else(|| JsError::new("the game is over"))?;
    answer(&json!({
        "cell": choice.cell,
        "value": choice.proved.value,
        "plies": choice.proved.plies,
        "chance": choice.chance,
    }))
}

/// A solver, which keeps what it proves from one question to the next.
#[wasm_bindgen]
pub struct Engine {
    solver: Solver,
    memory: u64,
    book: Option<Book>,
    /// Made at the first call of [`Self::act`].
    opponent: Option<Opponent>,
}

#[wasm_bindgen]
impl Engine {
    /// Its tables take at most `memory` bytes.
    #[wasm_bindgen(constructor)]
    pub fn new(memory: u32) -> Self {
        let memory = memory.into();
        let solver = Solver::new(limits(0.0).with_memory(memory));
        Self {
            solver,
            memory,
            book: None,
            opponent: None,
        }
    }

    /// Takes a network's weights or a book, by the name of its file, and refuses one that is damaged.
    pub fn add_file(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), JsError> {
        match Weights::ALL.iter().find(|it| it.file_name() == name) {
            Some(weights) => weights.supply(bytes)?,
            None => {
                let book = Book::from_bytes(&bytes)?;
                self.solver = self.within(0.0).with_book(book.clone());
                self.book = Some(book);
            }
        }
        Ok(())
    }

    pub fn analyse(&self, record: &str, seconds: f64) -> Answer {
        let position = position(record)?;
        let game = position.game();
        let analysis = self.within(seconds).analyse(&position);
        answer(&Report {
            game,
            complete: analysis.is_complete(),
            explanation: Some(analysis.explain(&Parser::new(game).empty())),
            body: analysis,
        })
    }

    pub fn review(&self, record: &str, seconds: f64) -> Answer {
        let record = Record::from_json(record)?;
        let start = record.start()?;
        let review = self.within(seconds).review(&start, &record.moves)?;
        report(start.game(), review.is_complete(), review)
    }

    pub fn solve(&self, record: &str, seconds: f64) -> Answer {
        let position = position(record)?;
        let solution = self.within(seconds).solve(&position);
        report(position.game(), solution.value.is_some(), solution)
    }

    pub fn puzzle(&self, record: &str, seconds: f64, within: Option<usize>, fours: bool) -> Answer {
        let position = position(record)?;
        let options = PuzzleOptions::default()
            .with_most_plies(within)
            .with_fours(fours);
        answer(&self.within(seconds).puzzle(&position, options))
    }

    /// A puzzle whose solution takes from `least` to `most` plies, or `null` if this `seed` gives none.
    pub fn compose(
        &self,
        game: &str,
        seconds: f64,
        least: usize,
        most: usize,
        seed: u32,
    ) -> Answer {
        let game = serde_json::from_str(game)?;
        let solver = self.within(SECONDS_PER_CANDIDATE);
        answer(&compose::puzzle(
            game,
            least..=most,
            seed.into(),
            &solver,
            &limits(seconds),
        ))
    }

    /// The strongest move. The `seed` picks among those that are equally good.
    pub fn choose(&self, record: &str, seconds: f64, seed: u32) -> Answer {
        let solver = self.within(seconds).with_level(Level::Perfect, seed.into());
        choice(solver.choose(&position(record)?))
    }

    /// An opponent's move, after it has chosen so many. An engine serves one `strength` and `seed`.
    pub fn act(
        &mut self,
        record: &str,
        seconds: f64,
        strength: f64,
        seed: u64,
        chosen: u32,
    ) -> Answer {
        let opponent = match (self.opponent.take(), &self.book) {
            (Some(opponent), _) => opponent,
            (None, Some(book)) => {
                Opponent::new(Strength::new(strength)?, seed).with_book(book.clone())
            }
            (None, None) => Opponent::new(Strength::new(strength)?, seed),
        };
        let opponent = self
            .opponent
            .insert(opponent.with_moves_chosen(chosen.into()));
        choice(opponent.choose_within(&position(record)?, &limits(seconds)))
    }
}

impl Engine {
    fn within(&self, seconds: f64) -> Solver {
        let limits = limits(seconds).with_memory(self.memory);
        self.solver.with_limits(limits)
    }
}
