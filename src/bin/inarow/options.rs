//! Options that several commands share.

use std::fs::File;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, ValueEnum};
use inarow::{Book, Game, Limits, Mark, Player, Solver};

use crate::exit::Failure;
use crate::output_file::{self, STANDARD_STREAM};
use crate::show::palette::Palette;
use crate::{progress, text};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Rules")]
pub(crate) struct GameArgs {
    /// ROWS,COLS,K, or tictactoe (the default), connect4, gomoku, gomoku-standard, renju
    #[arg(long, value_name = "GAME")]
    pub(crate) game: Option<String>,
    /// The line length, where a board gives the shape
    #[arg(short)]
    pub(crate) k: Option<usize>,
    /// Stones drop to the bottom of their column
    #[arg(long)]
    pub(crate) gravity: bool,
    /// Whoever makes a line loses
    #[arg(long)]
    pub(crate) misere: bool,
    /// A line is exactly k long: a longer run wins for nobody
    #[arg(long)]
    pub(crate) exact: bool,
    /// The mark that starts [default: x]
    #[arg(long, value_name = "x|o", value_parser = parse_mark)]
    pub(crate) first: Option<Mark>,
}

impl GameArgs {
    /// The game that the options name, where no board gives a shape.
    pub(crate) fn game(&self) -> Result<Game, Failure> {
        let named = self.game.as_deref().map(Game::from_str).transpose()?;
        let game = match (named, self.k) {
            (Some(game), Some(k)) if k != game.k() => {
                let message = format!(
                    "-k {k} contradicts --game, whose line length is {}",
                    game.k()
                );
                return Err(Failure::usage(message));
            }
            (Some(game), _) => game,
            (None, k) => Game::new(3, 3, k.unwrap_or(3))?,
        };
        let game = game.adding(self.gravity, self.misere, self.exact)?;
        Ok(game.with_first(self.first.unwrap_or(Mark::X)))
    }
}

fn parse_mark(text: &str) -> Result<Mark, &'static str> {
    match text {
        "x" | "X" => Ok(Mark::X),
        "o" | "O" => Ok(Mark::O),
        _ => Err("give x or o"),
    }
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Limits")]
pub(crate) struct LimitArgs {
    /// Threads to use [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Give up after this long, and say "unknown" for what is not proved; inf for no limit
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// Memory to use, such as 512M or 8G [default: three quarters of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
}

impl LimitArgs {
    /// The time limit of the commands that answer one position.
    pub(crate) const INTERACTIVE: Option<Duration> = Some(Duration::from_secs(10));

    /// The limits asked for, reporting to the terminal.
    pub(crate) fn limits(&self, default_time: Option<Duration>) -> Limits {
        let mut limits = Limits::default().with_progress(progress::terminal());
        if let Some(threads) = self.threads {
            limits = limits.with_threads(threads.into());
        }
        if let Some(time) = self.time_limit.or(default_time) {
            limits = limits.with_time(time);
        }
        if let Some(bytes) = self.memory {
            limits = limits.with_memory(bytes);
        }
        limits
    }
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Limits")]
pub(crate) struct BookArgs {
    /// Search everything afresh, Connect Four's openings too
    #[arg(long)]
    no_book: bool,
    /// Look openings up in this file, from `inarow book`
    #[arg(long, value_name = "FILE", conflicts_with = "no_book")]
    book: Option<PathBuf>,
}

impl BookArgs {
    /// The file that `--book` names, which no output may replace.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.book.as_deref()
    }

    /// A solver for `game`, with the book that was asked for. A book of another game is refused.
    pub(crate) fn solver_for(&self, game: Game, limits: &Limits) -> Result<Solver, Failure> {
        let solver = Solver::new(limits.clone());
        match self.path() {
            Some(path) => {
                output_file::check_apart(Path::new(STANDARD_STREAM), [path])?;
                Ok(solver.with_book(read_book(path, Some(game))?))
            }
            None if self.no_book => Ok(solver.without_book()),
            None => Ok(solver),
        }
    }
}

/// Reads a book, plain or gzipped, and refuses it unless it serves `game`.
pub(crate) fn read_book(path: &Path, game: Option<Game>) -> Result<Book, Failure> {
    let name = path.display();
    let read = || Book::read(text::unpack(Box::new(File::open(path)?))?.0);
    let book = read()
        .map_err(|error| Failure::file("read", path, &error))?
        .map_err(|error| Failure::refused(format_args!("{name}: {error}")))?;
    match game {
        Some(game) if !book.serves(game) => Err(Failure::refused(format_args!(
            "{name} is a book of another game: it is for {}, and the game here is {game}",
            book.game()
        ))),
        _ => Ok(book),
    }
}

/// A player, by mark or by turn.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Side {
    X,
    O,
    #[value(alias = "first")]
    A,
    #[value(alias = "second")]
    B,
}

impl Side {
    pub(crate) fn player(self, game: Game) -> Player {
        match self {
            Self::X => game.player(Mark::X),
            Self::O => game.player(Mark::O),
            Self::A => Player::A,
            Self::B => Player::B,
        }
    }
}

/// Reads `5` or `5-7`.
pub(crate) fn parse_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("give a number of moves such as 5, or a rising range such as 5-7"),
    }
}

pub(crate) fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    match text.strip_suffix('s').unwrap_or(text).parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err("give a number of seconds, such as 10 or 0.5"),
    }
}

/// K, M, G and T are powers of 1,024, with or without `B` or `iB`.
fn parse_size(text: &str) -> Result<u64, &'static str> {
    // To `bytesize`, `8G` and `8GB` are decimal, and only `8Gi` and `8GiB` are binary.
    let mut text = text.to_ascii_uppercase();
    if let Some(prefix) = text.find(['K', 'M', 'G', 'T'])
        && !text.contains('I')
    {
        text.insert(prefix + 1, 'I');
    }
    match text.parse() {
        Ok(ByteSize(bytes @ 1..)) => Ok(bytes),
        _ => Err("give a size such as 512M or 8G"),
    }
}

/// The formats of a command that gives one answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Args, Clone, Copy, Debug)]
pub(crate) struct ColourArgs {
    /// When to use colour; auto means on a terminal, unless NO_COLOR is set
    #[arg(long, alias = "color", value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    colour: ColorChoice,
}

impl ColourArgs {
    pub(crate) fn palette(self) -> Palette {
        // A Windows console shows colours only once it has been asked to.
        let enable_console = || anstyle_query::windows::enable_ansi_colors() != Some(false);
        let enabled = match self.colour {
            ColorChoice::Never => false,
            ColorChoice::Always => {
                enable_console();
                true
            }
            ColorChoice::Auto => {
                let choice = anstream::AutoStream::choice(&std::io::stdout());
                choice != anstream::ColorChoice::Never && enable_console()
            }
        };
        Palette { enabled }
    }
}

/// A parser for clap that takes one of a library enum's values. Each choice is a name, its value and
/// its help.
pub(crate) fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&str, T, &str)],
) -> impl TypedValueParser<Value = T> {
    let names = choices
        .iter()
        .map(|&(name, _, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(names).try_map(|typed| {
        choices
            .iter()
            .find(|(name, ..)| name.eq_ignore_ascii_case(&typed))
            .map(|&(_, value, _)| value)
            .ok_or("there is no such choice")
    })
}

#[cfg(test)]
mod tests {
    use super::parse_size;

    #[test]
    fn sizes_are_in_powers_of_1024() {
        for text in [
            "512M", "512m", "512MB", "512MiB", "512 mib", "0.5G", "524288k",
        ] {
            assert_eq!(parse_size(text), Ok(512 << 20), "{text}");
        }
        assert_eq!(parse_size("2T"), Ok(2 << 40));
        assert_eq!(parse_size("1000"), Ok(1000));
        assert_eq!(parse_size("1000B"), Ok(1000));
        for text in ["", "0", "0G", "-1G", "G", "8X", "8GG", "1.2.3M", "8 gigs"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
