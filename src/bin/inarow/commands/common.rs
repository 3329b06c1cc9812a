//! `inarow common`.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use inarow::common_characters;

use crate::decode::decode;
use crate::exit::{Exit, Failure};
use crate::options::Format;
use crate::show::json;
use crate::{output, word_list};

/// Print the characters that every word has, repeats included
#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow common bella label roller
  inarow common '[\"cool\", \"lock\", \"cook\"]' --format json")]
pub(crate) struct Args {
    /// The words, or one list such as ("bella", "label") [default: standard input]
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// Read the words from a file: a list, or words between spaces, commas or line ends
    #[arg(long, value_name = "PATH", conflicts_with = "words")]
    file: Option<PathBuf>,
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let text = if self.words.is_empty() {
            self.read()?
        } else {
            self.words.join(" ")
        };
        let mut words: Box<dyn Iterator<Item = Cow<'_, str>>> = match word_list::listed(&text) {
            Some(listed) => Box::new(listed.map_err(Failure::refused)?.into_iter()),
            None if self.words.is_empty() => Box::new(word_list::bare(&text).map(Cow::from)),
            None => Box::new(self.words.iter().map(Cow::from)),
        };
        let first = words
            .next()
            .ok_or_else(|| Failure::refused("there are no words"))?;
        let common = common_characters(std::iter::once(first).chain(words));
        output::print(|out| match self.format {
            Format::Text => writeln!(out, "{common}"),
            Format::Json => json::write_line(out, &common),
        })?;
        Ok(Exit::Answered)
    }

    fn read(&self) -> Result<String, Failure> {
        let mut bytes = Vec::new();
        let (path, read) = match self.file.as_deref().filter(|&path| path != Path::new("-")) {
            Some(path) => (
                path,
                std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
            ),
            None if self.file.is_none() && io::stdin().is_terminal() => {
                return Err(Failure::usage(
                    "give some words, as in: inarow common bella label roller",
                ));
            }
            None => (
                Path::new("standard input"),
                io::stdin().read_to_end(&mut bytes),
            ),
        };
        read.map_err(|error| Failure::file("read", path, &error))?;
        decode(&bytes)
            .map_err(|error| Failure::refused(format_args!("{}: {error}", path.display())))
    }
}
