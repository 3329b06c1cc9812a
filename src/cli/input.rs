//! The options that give a command its position.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;

use super::exit::Failure;
use super::options::GameArgs;
use crate::limits::Limits;
use crate::notation::{self, Marks, Notation, Options, ParseError, Reading, Rules, Unproved};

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
                first: game.first,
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
        let options = self.notation.options(game)?;
        match notation::read(&self.text()?, &options, &limits.start()) {
            Ok(reading) => Ok(Ok(reading)),
            Err(error) => error.unproved().cloned().map(Err).ok_or(error.into()),
        }
    }

    pub(super) fn read(&self, game: &GameArgs, limits: &Limits) -> Result<Reading, Failure> {
        let options = self.notation.options(game)?;
        Ok(notation::read(&self.text()?, &options, &limits.start())?)
    }

    fn text(&self) -> Result<String, Failure> {
        let mut text = String::new();
        match (&self.position, &self.file) {
            (Some(position), _) => text.clone_from(position),
            (None, Some(path)) => drop(File::open(path).and_then(|mut file| file.read_to_string(&mut text)).map_err(|error| Failure::file("read", path, &error))?),
            (None, None) if io::stdin().is_terminal() => return Err(Failure::usage("give a position")),
            (None, None) => drop(io::stdin().read_to_string(&mut text).map_err(|error| Failure::file("read", Path::new("standard input"), &error))?),
        }
        Ok(text)
    }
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
            Some(text) => notation::read(text, &options, &limits.start())?,
            None => Reading::empty(&options)?,
        })
    }
}

impl From<ParseError> for Failure {
    fn from(error: ParseError) -> Self {
        match error.unproved() {
            Some(_) => Self::limit(error),
            None => Self::refused(error),
        }
    }
}
