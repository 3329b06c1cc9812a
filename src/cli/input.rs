//! The options that give a command its position.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;

use super::exit::Failure;
use super::options::GameArgs;
use crate::limits::Limits;
use crate::notation::{
    self, MAX_BYTES, Marks, Notation, Options, ParseError, Reading, Rules, Unproved,
};

/// The file name that means standard input.
pub(super) const STDIN: &str = "-";

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Notation")]
pub(super) struct NotationArgs {
    /// How the position is written [default: told from the text]
    #[arg(long, value_enum, ignore_case = true)]
    notation: Option<Notation>,
    /// Other marks than X, O and a dot, such as R,Y,e
    #[arg(long, value_name = "FIRST,SECOND,EMPTY", allow_hyphen_values = true)]
    marks: Option<Marks>,
}

impl NotationArgs {
    pub(super) fn options(&self, game: &GameArgs) -> Result<Options, Failure> {
        Ok(Options {
            rules: Rules {
                game: game.game()?,
                shape_given: game.game.is_some(),
                k_given: game.game.is_some() || game.k.is_some(),
            },
            notation: self.notation,
            marks: self.marks.clone(),
        })
    }
}

// The position that a command is about.
#[derive(Args, Clone, Debug)]
pub(super) struct PositionArgs {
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
    pub(super) fn read_or_unproved(
        &self,
        game: &GameArgs,
        limits: &Limits,
    ) -> Result<Result<Reading, Unproved>, Failure> {
        match self.parse(game, limits)? {
            Ok(reading) => Ok(Ok(reading)),
            Err(error) => error.unproved().cloned().map(Err).ok_or(error.into()),
        }
    }

    pub(super) fn read(&self, game: &GameArgs, limits: &Limits) -> Result<Reading, Failure> {
        Ok(self.parse(game, limits)??)
    }

    fn parse(
        &self,
        game: &GameArgs,
        limits: &Limits,
    ) -> Result<Result<Reading, ParseError>, Failure> {
        let options = self.notation.options(game)?;
        let bytes = match (self.position.as_deref(), self.file.as_deref()) {
            (Some(text), _) if text != STDIN => return parse_argument(text, &options, limits),
            (_, Some(path)) if path != Path::new(STDIN) => read_all(path, File::open(path))?,
            (None, None) if io::stdin().is_terminal() => {
                return Err(Failure::usage(
                    "give a position, such as 'X../.O./...', or --file PATH, or pipe one in",
                ));
            }
            _ => read_all(Path::new("standard input"), Ok(io::stdin()))?,
        };
        Ok(notation::read_bytes(&bytes, &options, limits))
    }
}

/// A board may start with `-`, so clap hands us a mistyped option as a position.
fn parse_argument(
    text: &str,
    options: &Options,
    limits: &Limits,
) -> Result<Result<Reading, ParseError>, Failure> {
    let reading = notation::read(text, options, limits);
    let name = text
        .strip_prefix("--")
        .or(text.strip_prefix('-'))
        .unwrap_or_default();
    let is_option = name.starts_with(char::is_alphabetic)
        && !name.contains(['/', '\n'])
        && notation::is_wordy(name);
    match reading {
        Err(_) if is_option => Err(Failure::usage(format_args!(
            "unexpected option '{}': try --help",
            notation::excerpt(text)
        ))),
        Err(_) if Path::new(text).is_file() => Err(Failure::refused(format_args!(
            "'{}' is not a position; to read that file, use --file, or `inarow label` for many positions",
            notation::excerpt(text)
        ))),
        reading => Ok(reading),
    }
}

/// Reads no more than it takes to see that the text is too long.
fn read_all(name: &Path, opened: io::Result<impl Read>) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    opened
        .and_then(|input| input.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Failure::file("read", name, &error))?;
    Ok(bytes)
}

// The position that a command starts from.
#[derive(Args, Clone, Debug)]
pub(super) struct FromArgs {
    /// Start from this move list or board [default: the empty board]
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true, help_heading = None)]
    from: Option<String>,
    #[command(flatten)]
    notation: NotationArgs,
}

impl FromArgs {
    pub(super) fn read(&self, game: &GameArgs, limits: &Limits) -> Result<Reading, Failure> {
        let options = self.notation.options(game)?;
        Ok(match &self.from {
            Some(text) => notation::read(text, &options, limits)?,
            None => Reading::empty(&options),
        })
    }
}

impl From<ParseError> for Failure {
    fn from(error: ParseError) -> Self {
        match error.unproved() {
            Some(_) => Self::limit(error),
            None => Self::refused(format_args!("{error:#}")),
        }
    }
}
