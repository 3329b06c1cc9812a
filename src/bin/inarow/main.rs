//! The command line: a client of the library's public interface, and the only code that prints.

mod checkpoint;
mod commands;
mod exit;
mod input;
mod level;
mod options;
mod output;
mod output_file;
mod progress;
mod races;
mod records;
mod schedule;
mod show;
mod signals;
mod text;
mod typed_line;
mod wanted;
mod word_list;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser};
use commands::Command;
use exit::{Exit, Failure};

/// Exact answers for noughts and crosses, Connect Four, gomoku and every k-in-a-row game.
#[derive(Parser)]
#[command(name = "inarow", version, max_term_width = 100)]
#[command(before_help = "Examples:
  inarow analyse X../.O./...
  inarow winner '[[0,0],[2,0],[1,1],[2,1],[2,2]]'
  inarow count --game 4,4,4
  inarow play")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    signals::catch();
    let result = run();
    progress::clear();
    let exit = result.unwrap_or_else(Failure::report);
    ExitCode::from(signals::received().unwrap_or(exit as u8))
}

fn run() -> Result<Exit, Failure> {
    match Cli::try_parse_from(arguments()) {
        Ok(cli) => cli.command.run().or_else(|failure| match misspelt_flag() {
            Some(usage) => Ok(show_usage(usage)),
            None => Err(failure),
        }),
        Err(usage) if usage.use_stderr() => Ok(show_usage(misspelt_flag().unwrap_or(usage))),
        Err(help) => {
            help.print()?;
            Ok(Exit::Answered)
        }
    }
}

/// Gomocup's managers start a program named `pbrain-…` with no arguments, and Yixin-Board starts one
/// named `engine`.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    if let [program] = &arguments[..]
        && let Some(name) = Path::new(program).file_stem()
        && let name = name.to_string_lossy().to_lowercase()
        && (name.starts_with("pbrain-") || name == "engine")
    {
        arguments.push("engine".into());
    }
    arguments
}

/// A board may start with `-`, so an unknown flag first passes for a position. Once that has failed,
/// this finds any such argument that reads as a word rather than a board.
fn misspelt_flag() -> Option<clap::Error> {
    let mut built = Cli::command();
    built.build();
    let strict = built.mut_subcommands(|command| {
        command.mut_args(|arg| {
            let takes_hyphens = arg.is_allow_hyphen_values_set() && !arg.is_positional();
            arg.allow_hyphen_values(takes_hyphens)
        })
    });
    let error = strict.try_get_matches().err()?;
    let typed = error.get(ContextKind::InvalidArg)?.to_string();
    let word = typed.strip_prefix("--")?;
    let letters: BTreeSet<_> = word.chars().filter(|&c| c != '-').collect();
    // A board has no more than two marks besides the dash.
    let is_word = letters.len() > 2 && letters.iter().all(|c| c.is_alphabetic());
    (error.kind() == ErrorKind::UnknownArgument && is_word).then_some(error)
}

fn show_usage(usage: clap::Error) -> Exit {
    // There is nowhere left to report a failure to write to standard error.
    let _ = usage.print();
    Exit::Usage
}
