//! Exit codes, and the one place where errors are printed.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use inarow::GameError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Answered = 0,
    Refused = 1,
    Usage = 2,
    Limit = 3,
    File = 4,
    Interrupted = 130,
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
            GameError::Unknown(ref typed) => match nearest_game(typed) {
                Some(name) => Self::usage(format_args!(
                    "{error}\n\n  tip: did you mean '--game {name}'?"
                )),
                None => Self::usage(error),
            },
            _ => Self::refused(error),
        }
    }
}

fn nearest_game(typed: &str) -> Option<String> {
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
    match numbers[..] {
        [rows, cols] => return Some(format!("{rows},{cols},K")),
        [_, _, _] => return Some(numbers.join(",")),
        _ => {}
    }
    let typed = typed.to_lowercase().replace(['-', '_', ' '], "");
    let names = ["tictactoe", "connect4", "gomoku"]
        .map(|name| (name, name))
        .into_iter()
        .chain(OTHER_NAMES);
    let scored = names.map(|(spelling, name)| (strsim::jaro(&typed, spelling), name));
    let (likeness, name) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness > 0.7).then(|| name.to_owned())
}
