//! `inarow verify`: checks a proof, and prints what it proves or where it fails.

use std::io::{self, BufReader, Write};
use std::path::PathBuf;

use inarow::{Claim, VerifyError};
use serde_json::json;

use crate::exit::{Exit, Failure};
use crate::options::Format;
use crate::show::json::write_line;
use crate::show::words::plural;
use crate::{input, output, text};

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow solve --game 5,5,4 --proof draw.proof
  inarow verify draw.proof")]
pub(crate) struct Args {
    /// The proof, plain or gzipped; - is standard input
    file: PathBuf,
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(serde::Serialize)]
struct Verified<'a> {
    verified: bool,
    #[serde(flatten)]
    claim: &'a Claim,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let name = input::name(&self.file);
        match self.check() {
            Ok(claim) => {
                output::print(|out| self.write_claim(out, &claim))?;
                Ok(Exit::Answered)
            }
            // Any other error in reading is damage to a gzipped file, and so a flaw of the proof.
            Err(VerifyError::Read(error)) if error.raw_os_error().is_some() => {
                Err(Failure::file("read", name, &error))
            }
            Err(error) => {
                if self.format == Format::Json {
                    let refusal = json!({ "verified": false, "error": error.to_string() });
                    output::print(|out| write_line(out, &refusal))?;
                }
                Err(Failure::refused(format_args!(
                    "{} does not hold: {error}",
                    name.display()
                )))
            }
        }
    }

    fn check(&self) -> Result<Claim, VerifyError> {
        let (proof, _was_gzipped) = text::unpack(input::open(&self.file)?)?;
        inarow::verify(BufReader::new(proof))
    }

    fn write_claim(&self, out: &mut impl Write, claim: &Claim) -> io::Result<()> {
        match self.format {
            Format::Text => write_text(out, claim),
            Format::Json => {
                let verified = true;
                write_line(out, &Verified { verified, claim })
            }
        }
    }
}

fn write_text(out: &mut impl Write, claim: &Claim) -> io::Result<()> {
    let twist = if claim.maker_breaker {
        "; Maker-Breaker, so B wins by stopping A"
    } else {
        ""
    };
    writeln!(
        out,
        "Verified, in {}.\nRules: {}{twist}",
        plural(claim.steps, "step"),
        claim.game.describe()
    )?;
    writeln!(
        out,
        "Board: {}, with {} to move\nValue: {}",
        claim.board,
        claim.game.player_name(claim.to_move),
        claim.value
    )?;
    match claim.against_passes {
        Some(true) => writeln!(out, "It holds even if the loser may pass."),
        Some(false) => writeln!(out, "It assumes that nobody passes."),
        None => Ok(()),
    }
}
