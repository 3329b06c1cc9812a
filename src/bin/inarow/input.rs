//! The options that give a command its position.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use inarow::{Limits, Marks, Notation, ParseError, Parser, Reading, Setting, Unproved};

use super::exit::Failure;
use super::options::{GameArgs, one_of};
use crate::decode::decode;
use crate::show::words::excerpt;

/// The file name that means standard input.
pub(crate) const STDIN: &str = "-";

#[rustfmt::skip]
const NOTATIONS: [(&str, Notation, &str); 9] = [
    ("pairs", Notation::Pairs, "Moves as row and column, from 0"),
    ("pairs1", Notation::Pairs1, "Moves as row and column, from 1"),
    ("cells0", Notation::Cells0, "Moves as cell numbers from 0, row by row from the top left"),
    ("cells1", Notation::Cells1, "Moves as cell numbers from 1, row by row from the top left"),
    ("numpad", Notation::Numpad, "Moves as on a numeric keypad: 1 is the bottom left"),
    ("names", Notation::Names, "Moves as cell names: a1 is the bottom left"),
    ("columns", Notation::Columns, "Moves as columns from 1, under gravity"),
    ("columns0", Notation::Columns0, "Moves as columns from 0, under gravity"),
    ("board", Notation::Board, "The cells of a board, row by row from the top left"),
];

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Notation")]
pub(crate) struct NotationArgs {
    /// How the position is written [default: told from the text]
    #[arg(long, value_parser = one_of(&NOTATIONS), ignore_case = true)]
    notation: Option<Notation>,
    /// Other marks than X, O and a dot, such as R,Y,e
    #[arg(long, value_name = "FIRST,SECOND,EMPTY", allow_hyphen_values = true)]
    marks: Option<Marks>,
}

impl NotationArgs {
    pub(crate) fn parser(&self, game: &GameArgs) -> Result<Parser, Failure> {
        let parser = Parser::new(game.game()?);
        let parser = match (&game.game, game.k) {
            (Some(_), _) => parser,
            (None, Some(_)) => parser.with_any_shape(),
            (None, None) => parser.with_any_game(),
        };
        let parser = self
            .notation
            .into_iter()
            .fold(parser, Parser::with_notation);
        Ok(self
            .marks
            .clone()
            .into_iter()
            .fold(parser, Parser::with_marks))
    }
}

// The position that a command is about.
#[derive(Args, Clone, Debug)]
pub(crate) struct PositionArgs {
    /// A move list or a board; [] is the empty board [default: standard input]
    #[arg(allow_hyphen_values = true, help_heading = None)]
    position: Option<String>,
    /// Read the position from a file
    #[arg(long, value_name = "PATH", conflicts_with = "position", help_heading = None)]
    file: Option<PathBuf>,
    #[command(flatten)]
    notation: NotationArgs,
}

impl PositionArgs {
    /// The position, or the board alone where a limit left its legality unknown.
    pub(crate) fn read_or_unproved(
        &self,
        game: &GameArgs,
        limits: &Limits,
    ) -> Result<Result<Reading, Unproved>, Failure> {
        match self.parse(game, limits)? {
            Ok(reading) => Ok(Ok(reading)),
            Err(error) => error.unproved().cloned().map(Err).ok_or(error.into()),
        }
    }

    pub(crate) fn read(&self, game: &GameArgs, limits: &Limits) -> Result<Reading, Failure> {
        Ok(self.parse(game, limits)??)
    }

    fn parse(
        &self,
        game: &GameArgs,
        limits: &Limits,
    ) -> Result<Result<Reading, ParseError>, Failure> {
        let parser = self.notation.parser(game)?;
        let bytes = match (self.position.as_deref(), self.file.as_deref()) {
            (Some(text), _) if text != STDIN => return parse_argument(text, &parser, limits),
            (_, Some(path)) if path != Path::new(STDIN) => read_all(path, File::open(path))?,
            (None, None) if io::stdin().is_terminal() => {
                return Err(Failure::usage(
                    "give a position, such as 'X../.O./...', or --file PATH, or pipe one in",
                ));
            }
            _ => read_all(Path::new("standard input"), Ok(io::stdin()))?,
        };
        if bytes.len() > Parser::MAX_BYTES {
            return Err(Failure::refused(
                "the position is too long: the limit is 1 MiB",
            ));
        }
        // A game record may name its players in an older encoding.
        Ok(parser.parse(&decode(&bytes).unwrap_or_else(|error| error.lossy), limits))
    }
}

/// A board may start with `-`, so clap hands us a mistyped option as a position.
fn parse_argument(
    text: &str,
    parser: &Parser,
    limits: &Limits,
) -> Result<Result<Reading, ParseError>, Failure> {
    let reading = parser.parse(text, limits);
    let name = text
        .strip_prefix("--")
        .or(text.strip_prefix('-'))
        .unwrap_or_default();
    let is_option = name.starts_with(char::is_alphabetic)
        && !name.contains(['/', '\n'])
        && name.contains(|c: char| c.is_ascii_alphabetic() && !"xoabeXOABE".contains(c));
    match reading {
        Err(_) if is_option => Err(Failure::usage(format_args!(
            "unexpected option '{}': try --help",
            excerpt(text)
        ))),
        Err(_) if Path::new(text).is_file() => Err(Failure::refused(format_args!(
            "'{}' is not a position; to read that file, use --file, or `inarow label` for many positions",
            excerpt(text)
        ))),
        reading => Ok(reading),
    }
}

/// Reads no more than it takes to see that the text is too long.
fn read_all(name: &Path, opened: io::Result<impl Read>) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    opened
        .and_then(|input| {
            input
                .take(Parser::MAX_BYTES as u64 + 1)
                .read_to_end(&mut bytes)
        })
        .map_err(|error| Failure::file("read", name, &error))?;
    Ok(bytes)
}

// The position that a command starts from.
#[derive(Args, Clone, Debug)]
pub(crate) struct FromArgs {
    /// Start from this move list or board [default: the empty board]
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true, help_heading = None)]
    from: Option<String>,
    #[command(flatten)]
    notation: NotationArgs,
}

impl FromArgs {
    pub(crate) fn read(&self, game: &GameArgs, limits: &Limits) -> Result<Reading, Failure> {
        let parser = self.notation.parser(game)?;
        Ok(match &self.from {
            Some(text) => parser.parse(text, limits)?,
            None => parser.empty(),
        })
    }
}

impl From<ParseError> for Failure {
    fn from(error: ParseError) -> Self {
        match error.unproved() {
            Some(_) => Self::limit(error),
            None => Self::refused(format_args!("{:#}", with_flags(error))),
        }
    }
}

/// The same error, recommending flags.
pub(crate) fn with_flags(error: ParseError) -> ParseError {
    error.naming(|setting| match setting {
        Setting::Notation(notation) => format!("--notation {notation}"),
        Setting::Marks(marks) => format!(
            "--marks {}",
            marks.as_deref().unwrap_or("FIRST,SECOND,EMPTY")
        ),
        Setting::First(mark) => format!("--first {mark}").to_lowercase(),
        Setting::Game => "--game".to_owned(),
        Setting::LineLength => "-k or --game".to_owned(),
        Setting::Gravity => "--gravity".to_owned(),
        other => other.to_string(),
    })
}
