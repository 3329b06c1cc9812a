//! Exit codes, and the one place where errors are printed.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use inarow::GameError;

use crate::records::DataError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Answered = 0,
    Refused = 1,
    Usage = 2,
    Limit = 3,
    File = 4,
    Interrupted = 130,
    Terminated = 143,
}

impl Exit {
    /// For a command that has printed all that it proved.
    pub(crate) fn answered(complete: bool) -> Self {
        if complete {
            Self::Answered
        } else {
            Self::Limit
        }
    }
}

/// What ended a command early.
#[derive(Debug)]
pub(crate) struct Failure {
    exit: Exit,
    message: Option<String>,
}

impl Failure {
    fn new(exit: Exit, message: impl Display) -> Self {
        Self {
            exit,
            message: Some(message.to_string()),
        }
    }

    /// The input is unreadable, ambiguous, illegal or too large.
    pub(crate) fn refused(message: impl Display) -> Self {
        Self::new(Exit::Refused, message)
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(Exit::Usage, message)
    }

    /// A limit was reached, or would be.
    pub(crate) fn limit(message: impl Display) -> Self {
        Self::new(Exit::Limit, message)
    }

    /// `verb` is what could not be done to the file: "read", "write".
    pub(crate) fn file(verb: &str, path: &Path, error: &io::Error) -> Self {
        Self::new(
            Exit::File,
            format_args!("cannot {verb} {}: {error}", path.display()),
        )
    }

    pub(crate) fn in_data(path: &Path, error: DataError) -> Self {
        let name = crate::input::name(path);
        match error {
            DataError::Read(error) => Self::file("read", name, &error),
            DataError::Write(error) => error.into(),
            DataError::Refused(cause) => Self::refused(format_args!("{}: {cause}", name.display())),
            DataError::NoSuchColumn(cause) => {
                Self::usage(format_args!("{}: {cause}", name.display()))
            }
            DataError::Interrupted => {
                Self::limit("interrupted: only the first records were written")
            }
        }
    }

    /// A failure to write to a named file, which may be a pipe that its reader has closed.
    pub(crate) fn unwritten(path: &Path, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => error.into(),
            _ => Self::file("write", path, &error),
        }
    }

    pub(crate) fn report(self) -> Exit {
        if let Some(message) = self.message {
            // There is nowhere left to report a failure to write to standard error.
            let _ = writeln!(io::stderr(), "error: {message}");
        }
        self.exit
    }
}

/// A bare I/O error is a failure to write the answer. A closed pipe means that the reader has all
/// that it wants, so it ends the command quietly.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self {
                exit: Exit::Answered,
                message: None,
            },
            _ => Self::new(Exit::File, format_args!("cannot write the output: {error}")),
        }
    }
}

impl From<GameError> for Failure {
    fn from(error: GameError) -> Self {
        match error {
            GameError::Unknown(ref typed) => match tip(typed) {
                Some(tip) => Self::usage(format_args!("{error}\n\n  tip: {tip}")),
                None => Self::usage(error),
            },
            GameError::Renju => Self::usage(error),
            _ => Self::refused(error),
        }
    }
}

fn tip(typed: &str) -> Option<String> {
    const OTHER_NAMES: [(&str, &str); 4] = [
        ("noughtsandcrosses", "tictactoe"),
        ("connectfour", "connect4"),
        ("fourinarow", "connect4"),
        ("fiveinarow", "gomoku"),
    ];

    let numbers: Vec<_> = typed
        .split(|c: char| !c.is_ascii_digit())
        .filter(|part| !part.is_empty())
        .collect();
    let meant = |game: &str| Some(format!("did you mean '--game {game}'?"));
    let is_product = typed.matches(['x', 'X', '×', '*']).count() + 1 == numbers.len();
    match numbers[..] {
        // Connect Four is known by its width first.
        ["7", "6"] | ["6", "7"] | ["7", "6", "4"] | ["6", "7", "4"] => return meant("connect4"),
        [rows, cols] => {
            return Some(format!(
                "for {rows} rows and {cols} columns, use '--game {rows},{cols},K', where K is the line length"
            ));
        }
        [a, b, c] if is_product && a == b && b == c => {
            return Some("only flat boards are played, and a cube is another game".to_owned());
        }
        [_, _, _] => return meant(&numbers.join(",")),
        _ => {}
    }
    let typed = typed.to_lowercase().replace(['-', '_', ' '], "");
    let names = ["tictactoe", "connect4", "gomoku", "gomoku-standard"]
        .map(|name| (name, name))
        .into_iter()
        .chain(OTHER_NAMES);
    let scored = names.map(|(spelling, name)| (strsim::jaro(&typed, spelling), name));
    let (likeness, name) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    meant(name).filter(|_| likeness > 0.7)
}
