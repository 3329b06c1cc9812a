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
mod review;
mod solve;
mod tree;
mod verify;
mod winner;
mod worksheet;

use clap::Subcommand;

use crate::exit::{Exit, Failure};

#[derive(Subcommand)]
pub(crate) enum Command {
    Winner(winner::Args),
    #[command(alias = "analyze")]
    Analyse(analyse::Args),
    Review(review::Args),
    Label(label::Args),
    Solve(solve::Args),
    Verify(verify::Args),
    Count(count::Args),
    List(list::Args),
    Tree(tree::Args),
    Explore(explore::Args),
    Worksheet(worksheet::Args),
    Play(play::Args),
    Engine(engine::Args),
    Merge(merge::Args),
    Book(book::Args),
    Common(common::Args),
    Bench(bench::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    pub(crate) fn run(self) -> Result<Exit, Failure> {
        match self {
            Self::Winner(args) => args.run(),
            Self::Analyse(args) => args.run(),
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
