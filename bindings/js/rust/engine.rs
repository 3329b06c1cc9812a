//! The searches, which run in a worker.

use inarow::{Book, Explanation, Game, Level, Parser, Solver, Weights};
use serde::Serialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::record::{Record, position};
use crate::{Answer, answer, limits};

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

/// A solver, which keeps what it proves from one question to the next.
#[wasm_bindgen]
pub struct Engine {
    solver: Solver,
    memory: u64,
}

#[wasm_bindgen]
impl Engine {
    /// Its tables take at most `memory` bytes.
    #[wasm_bindgen(constructor)]
    pub fn new(memory: u32) -> Self {
        let memory = memory.into();
        let solver = Solver::new(limits(0.0).with_memory(memory));
        Self { solver, memory }
    }

    /// Takes a network's weights or a book, by the name of its file, and refuses one that is damaged.
    pub fn add_file(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), JsError> {
        match Weights::ALL.iter().find(|it| it.file_name() == name) {
            Some(weights) => weights.supply(bytes)?,
            None => self.solver = self.within(0.0).with_book(Book::from_bytes(&bytes)?),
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

    /// The strongest move. The `seed` picks among those that are equally good.
    pub fn choose(&self, record: &str, seconds: f64, seed: u32, level: &str) -> Answer {
        let level = match level {
            "easy" => Level::Easy,
            "medium" => Level::Medium,
            "hard" => Level::Hard,
            _ => Level::Perfect,
        };
        let solver = self.within(seconds).with_level(level, seed.into());
        let choice = solver.choose(&position(record)?);
        let choice = choice.ok_or_else(|| JsError::new("the game is over"))?;
        answer(&json!({
            "cell": choice.cell,
            "value": choice.proved.value,
            "plies": choice.proved.plies,
            "chance": choice.chance,
        }))
    }
}

impl Engine {
    fn within(&self, seconds: f64) -> Solver {
        let limits = limits(seconds).with_memory(self.memory);
        self.solver.with_limits(limits)
    }
}
