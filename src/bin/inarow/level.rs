//! Reads how well the engine is to play: a level's name, or a number from 0 to 1.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Command};
use inarow::{Level, Strength};

#[rustfmt::skip]
const LEVELS: [(&str, Level, &str); 4] = [
    ("easy", Level::Easy, "0.2: takes a win, and otherwise plays a likely move at random"),
    ("medium", Level::Medium, "0.4: also blocks and forks"),
    ("hard", Level::Hard, "0.6: sees seven moves ahead"),
    ("perfect", Level::Perfect, "1: plays a best move where it can prove one in time, and otherwise its best estimate"),
];

/// A plain function could not offer the names to the help and to completions.
#[derive(Clone)]
pub(crate) struct StrengthParser;

impl TypedValueParser for StrengthParser {
    type Value = Strength;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Strength, clap::Error> {
        parse.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let names = LEVELS.map(|(name, _, help)| PossibleValue::new(name).help(help));
        Some(Box::new(names.into_iter()))
    }
}

fn parse(text: &str) -> Result<Strength, &'static str> {
    let mut levels = LEVELS.into_iter();
    let named = levels.find(|(name, ..)| name.eq_ignore_ascii_case(text));
    named
        .map(|(_, level, _)| level.strength())
        .or_else(|| Strength::new(text.parse().ok()?).ok())
        .ok_or("give easy, medium, hard or perfect, or a number from 0 to 1")
}
