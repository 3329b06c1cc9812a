//! What the page calls. Everything crosses over as JSON, in the shapes of `src/types.ts`.

mod scene;
mod view;

use std::time::Duration;

use inarow::{Book, Cell, Level, Limits, Solver};
use scene::Scene;
use serde_json::json;
use wasm_bindgen::prelude::*;

/// It suits a phone.
const MEMORY: u64 = 192 << 20;

fn limits(millis: u32) -> Limits {
    Limits::default()
        .with_time(Duration::from_millis(millis.into()))
        .with_memory(MEMORY)
        .with_threads(1)
}

/// What there is to draw of a scene.
#[wasm_bindgen]
pub fn view(scene: &str) -> Result<String, JsError> {
    Ok(view::of(&Scene::from_json(scene)?)?.to_string())
}

/// The scene that a text gives, in any notation. The rules are those of `scene`, unless it has its own.
#[wasm_bindgen]
pub fn read(scene: &str, text: &str, notation: &str) -> Result<String, JsError> {
    Ok(serde_json::to_string(
        &Scene::from_json(scene)?.read(text, notation)?,
    )?)
}

/// The scene's last position as a set-up: with `mark` to move, or else put on `cell`.
#[wasm_bindgen]
pub fn edit(scene: &str, cell: Option<usize>, mark: char) -> Result<String, JsError> {
    Ok(serde_json::to_string(
        &Scene::from_json(scene)?.edit(cell, mark)?,
    )?)
}

/// A solver, which keeps what it proves from one question to the next.
#[wasm_bindgen]
pub struct Engine(Solver);

#[wasm_bindgen]
impl Engine {
    /// `book` may be empty.
    #[wasm_bindgen(constructor)]
    pub fn new(book: &[u8]) -> Self {
        Self(
            Book::from_bytes(book)
                .into_iter()
                .fold(Solver::new(limits(0)), Solver::with_book),
        )
    }

    pub fn analyse(&self, scene: &str, millis: u32) -> Result<String, JsError> {
        let play = Scene::from_json(scene)?.play()?;
        let analysis = self.0.with_limits(limits(millis)).analyse(&play.end());
        let words = analysis.explain(&play.reading);
        Ok(json!({ "analysis": analysis, "complete": analysis.is_complete(), "heading": words.heading, "lines": words.lines }).to_string())
    }

    pub fn review(&self, scene: &str, millis: u32) -> Result<String, JsError> {
        let play = Scene::from_json(scene)?.play()?;
        let review = self
            .0
            .with_limits(limits(millis))
            .review(&play.positions[0], &play.moves)?;
        Ok(json!({ "review": review, "complete": review.is_complete() }).to_string())
    }

    /// Levels count from 0, the easiest.
    pub fn choose(
        &self,
        scene: &str,
        millis: u32,
        level: usize,
        seed: u32,
    ) -> Result<String, JsError> {
        let position = Scene::from_json(scene)?.play()?.end();
        let level = [Level::Easy, Level::Medium, Level::Hard]
            .get(level)
            .copied()
            .unwrap_or(Level::Perfect);
        let choice = self
            .0
            .with_limits(limits(millis))
            .choose_at(&position, level, seed.into());
        let cell: Cell = choice.ok_or(JsError::new("the game is over"))?.cell;
        let value = choice.and_then(|choice| choice.proved.value);
        Ok(json!({ "cell": cell, "reason": position.reason(cell), "value": value, "complete": true }).to_string())
    }

    /// As `inarow solve` does, with no book: for comparing speeds.
    pub fn solve(&self, scene: &str) -> Result<String, JsError> {
        let solution = self
            .0
            .with_limits(limits(u32::MAX))
            .solve(&Scene::from_json(scene)?.play()?.end());
        Ok(serde_json::to_string(&solution)?)
    }
}
