//! One file for each command.

mod analyse;
mod bench;
mod book;
mod common;
mod completions;
mod count;
mod engine;
mod explore;
mod label;
mod list;
mod man;
mod merge;
mod play;
mod puzzle;
mod review;
mod solve;
mod tree;
mod verify;
mod winner;
mod worksheet;

use clap::Subcommand;

use crate::exit::{Exit, Failure};

// Building every command's flags would take longer than a small job does.
#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Say what has happened: A, B, Draw, Pending (winnable) or Pending (dead draw)
    Winner(winner::Args),
    /// Show the status, the value under perfect play and what each move leads to
    #[command(alias = "analyze")]
    Analyse(analyse::Args),
    /// Find every first move that wins, each with its shortest length and its line
    Puzzle(puzzle::Args),
    /// Go through a game: which move gave the result away, and when it became a dead draw
    Review(review::Args),
    /// Add the status, the value or the best moves to every record of a file
    Label(label::Args),
    /// Prove the value under perfect play, and give one move that keeps it
    Solve(solve::Args),
    /// Check a proof from solve --proof, with code that shares nothing with the solver
    Verify(verify::Args),
    /// Count every position and every game, and with --values solve every position
    Count(count::Args),
    /// Write out every position or every game, or a uniform sample of them
    List(list::Args),
    /// Draw the game graph, each position marked with its status and value
    Tree(tree::Args),
    /// Write a page to click through every position, which works offline
    Explore(explore::Args),
    /// Write puzzles to print, with the answers on another page
    Worksheet(worksheet::Args),
    /// Play against the engine, which thinks for up to 3 seconds a move
    Play(play::Args),
    /// Play gomoku or renju through the Gomocup protocol, on standard input and output
    Engine(engine::Args),
    /// Put the shards of a count or a solve together into the whole answer
    Merge(merge::Args),
    /// Work out an opening book, or check one
    Book(book::Args),
    /// Print the characters that every word has, repeats included
    Common(common::Args),
    /// Measure detection speed on this computer
    Bench(bench::Args),
    /// Print the script that completes commands and flags in a shell
    Completions(completions::Args),
    /// Print the manual page, which covers every command
    Man(man::Args),
}

impl Command {
    pub(crate) fn run(self) -> Result<Exit, Failure> {
        match self {
            Self::Winner(args) => args.run(),
            Self::Analyse(args) => args.run(),
            Self::Puzzle(args) => args.run(),
            Self::Review(args) => args.run(),
            Self::Tree(args) => args.run(),
            Self::Explore(args) => args.run(),
            Self::Worksheet(args) => args.run(),
            Self::Play(args) => args.run(),
            Self::Engine(args) => args.run(),
            Self::Completions(args) => args.run(),
            Self::Man(args) => args.run(),
            Self::Label(args) => args.run(),
            Self::Solve(args) => args.run(),
            Self::Verify(args) => args.run(),
            Self::Count(args) => args.run(),
            Self::List(args) => args.run(),
            Self::Merge(args) => args.run(),
            Self::Book(args) => args.run(),
            Self::Common(args) => args.run(),
            Self::Bench(args) => args.run(),
        }
    }
}
