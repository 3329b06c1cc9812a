//! Exit codes, and the one place where errors are printed.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::path::Path;

use inarow::GameError;

use crate::output_file::STANDARD_STREAM;
use crate::records::DataError;

/// The exit codes of `docs/commands.md`. Those after a signal are in [`crate::signals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Answered = 0,
    Refused = 1,
    Usage = 2,
    Limit = 3,
    File = 4,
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

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message.as_deref().unwrap_or_default())
    }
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

    /// The command line asks for something that makes no sense.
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
        if path == STANDARD_STREAM || error.kind() == io::ErrorKind::BrokenPipe {
            error.into()
        } else {
            Self::file("write", path, &error)
        }
    }

    /// Prints the cause as a note, for a command that goes on regardless.
    pub(crate) fn note(&self) {
        if let Some(message) = &self.message {
            crate::progress::terminal().note(message);
        }
    }

    /// Prints the error, and gives the exit code.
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

/// What the user may have meant by a `--game` that is none.
fn tip(typed: &str) -> Option<String> {
    let numbers: Vec<_> = typed
        .split(|c: char| !c.is_ascii_digit())
        .filter(|part| !part.is_empty())
        .collect();
    let is_product = typed.matches(['x', 'X', '×', '*']).count() + 1 == numbers.len();
    let meant = |game: &str| format!("did you mean '--game {game}'?");
    match numbers[..] {
        // Connect Four is known by its width first.
        ["7", "6"] | ["6", "7"] | ["7", "6", "4"] | ["6", "7", "4"] => Some(meant("connect4")),
        [rows, cols] => Some(format!(
            "for {rows} rows and {cols} columns, use '--game {rows},{cols},K', where K is the line length"
        )),
        [a, b, c] if is_product && a == b && b == c => {
            Some("only flat boards are played, and a cube is another game".to_owned())
        }
        [_, _, _] => Some(meant(&numbers.join(","))),
        _ => nearest_name(typed).map(meant),
    }
}

/// The name of the game that is spelt most like `typed`, if any is near.
fn nearest_name(typed: &str) -> Option<&'static str> {
    const SPELLINGS: [(&str, &str); 9] = [
        ("tictactoe", "tictactoe"),
        ("connect4", "connect4"),
        ("gomoku", "gomoku"),
        ("gomoku-standard", "gomoku-standard"),
        ("renju", "renju"),
        ("noughtsandcrosses", "tictactoe"),
        ("connectfour", "connect4"),
        ("fourinarow", "connect4"),
        ("fiveinarow", "gomoku"),
    ];
    const LEAST_SIMILARITY: f64 = 0.7;

    let typed = typed.to_lowercase().replace(['-', '_', ' '], "");
    let (similarity, name) = SPELLINGS
        .into_iter()
        .map(|(spelling, name)| (strsim::jaro(&typed, spelling), name))
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    (similarity > LEAST_SIMILARITY).then_some(name)
}
