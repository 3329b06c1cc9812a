//! The library's public API, for the TypeScript in `../src`. Everything crosses over as JSON, and only an
//! [`engine::Engine`] keeps anything between calls.

mod compose;
mod engine;
mod read;
mod record;
mod rules;

use std::time::Duration;

use inarow::Limits;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsError;

/// JSON, or an `Error` for JavaScript to throw.
type Answer = Result<String, JsError>;

fn answer(value: &impl Serialize) -> Answer {
    Ok(serde_json::to_string(value)?)
}

/// Reads an object that the user made. An error gives no place in the JSON, which the user never saw.
fn from_user<T: DeserializeOwned>(json: &str) -> Result<T, JsError> {
    serde_json::from_str(json).map_err(|error| {
        let message = error.to_string();
        let place = message.rfind(" at line ");
        JsError::new(&message[..place.unwrap_or(message.len())])
    })
}

/// One thread, for so many `seconds`, which may be infinite.
fn limits(seconds: f64) -> Limits {
    let limits = Limits::default().with_threads(1);
    match Duration::try_from_secs_f64(seconds) {
        Ok(time) => limits.with_time(time),
        Err(_) => limits,
    }
}
