//! `inarow man`.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::exit::{Exit, Failure};
use crate::{Cli, output};

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow man > inarow.1")]
pub(crate) struct Args {}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        output::print(write_page)?;
        Ok(Exit::Answered)
    }
}

fn write_page(out: &mut impl Write) -> io::Result<()> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let page = Man::new(root.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    root.get_subcommands()
        .try_for_each(|command| write_command(out, command))?;
    page.render_version_section(out)
}

fn write_command(out: &mut impl Write, command: &Command) -> io::Result<()> {
    let mut roff = Roff::new();
    roff.control(
        "SH",
        [format!("INAROW {}", command.get_name().to_uppercase()).as_str()],
    );
    roff.text([roman(
        command
            .get_about()
            .map(ToString::to_string)
            .unwrap_or_default(),
    )]);
    roff.control("PP", []).control("nf", []);
    for line in command
        .get_before_help()
        .map(ToString::to_string)
        .unwrap_or_default()
        .lines()
    {
        roff.text([roman(line)]);
    }
    roff.control("fi", []).to_writer(out)?;

    // The headings of one command's options go a level down, under the command.
    let mut options = Vec::new();
    Man::new(command.clone()).render_options_section(&mut options)?;
    out.write_all(
        String::from_utf8_lossy(&options)
            .replace("\n.SH ", "\n.SS ")
            .as_bytes(),
    )
}
