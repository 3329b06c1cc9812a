//! Reads a position from text.

use inarow::{Game, Notation, ParseError, Parser, Player, Setting};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::record::Record;
use crate::{Answer, answer, from_user, limits};

/// For the search that proves a board legal under gravity.
const SECONDS: f64 = 1.0;

/// The `ReadOptions` of `src/position.ts`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Options {
    notation: Option<String>,
    marks: Option<String>,
    to_move: Option<Player>,
    bottom_first: bool,
    ignore: Vec<String>,
}

impl Options {
    fn apply(&self, mut parser: Parser) -> Result<Parser, JsError> {
        if let Some(name) = &self.notation {
            let notation = Notation::ALL.iter().find(|it| it.to_string() == *name);
            let unknown = || JsError::new(&format!("there is no notation {name:?}"));
            parser = parser.with_notation(*notation.ok_or_else(unknown)?);
        }
        if let Some(marks) = &self.marks {
            parser = parser.with_marks(marks.parse().map_err(refusal)?);
        }
        if let Some(player) = self.to_move {
            parser = parser.with_to_move(player);
        }
        if self.bottom_first {
            parser = parser.with_bottom_first();
        }
        for name in &self.ignore {
            parser = parser.ignoring(name);
        }
        Ok(parser)
    }
}

/// A position of `game`. A record that states other rules is refused.
#[wasm_bindgen]
pub fn parse(text: &str, game: &str, options: &str) -> Answer {
    read_with(Parser::new(serde_json::from_str(game)?), text, options)
}

/// A position of the game that the text names, or else of `game`.
#[wasm_bindgen]
pub fn read(text: &str, game: &str, options: &str) -> Answer {
    let parser = if Parser::names_game(text) {
        Parser::new(Game::default()).with_any_game()
    } else {
        Parser::new(serde_json::from_str(game)?).with_any_switches()
    };
    read_with(parser, text, options)
}

fn read_with(parser: Parser, text: &str, options: &str) -> Answer {
    let options: Options = from_user(options)?;
    let reading = options.apply(parser)?.parse(text, &limits(SECONDS));
    answer(&Record::of(reading.map_err(refusal)?, options.to_move))
}

/// Names each setting as JavaScript gives it, between backticks.
fn refusal(error: ParseError) -> JsError {
    let error = error.naming(|setting| match setting {
        Setting::Notation(notation) => format!("`notation: \"{notation}\"`"),
        Setting::Marks(Some(marks)) => format!("`marks: {marks:?}`"),
        Setting::Marks(None) => "`marks`".to_owned(),
        Setting::First(mark) => format!("`first: \"{mark}\"`"),
        Setting::Gravity => "`gravity`".to_owned(),
        Setting::Exact => "`exact`".to_owned(),
        Setting::Misere => "`misere`".to_owned(),
        Setting::Renju => "`renju`".to_owned(),
        Setting::BottomFirst => "`bottomFirst`".to_owned(),
        Setting::FirstToMove => "`toMove: \"A\"`".to_owned(),
        Setting::Ignore(name) => format!("`ignore: [{name:?}]`"),
        _ => "`new Game`".to_owned(),
    });
    JsError::new(&error.to_string())
}
