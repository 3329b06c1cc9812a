//! `inarow bench`.

use super::exit::{Exit, Failure};

#[derive(clap::Args)]
pub(super) struct Args {}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        Err(Failure::usage("not built yet"))
    }
}
