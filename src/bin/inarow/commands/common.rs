//! `inarow common`.

use std::io::{self, Cursor, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use inarow::{CommonCharacters, common_characters};

use crate::exit::{Exit, Failure};
use crate::input::{self, EncodingArgs, STDIN};
use crate::options::Format;
use crate::output;
use crate::show::json;
use crate::show::words::excerpt;
use crate::word_list::{self, ListError, SIGNS, Words};

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow common bella label roller
  inarow common '[\"cool\", \"lock\", \"cook\"]' --format json")]
pub(crate) struct Args {
    /// The words, or one list such as bella,label or ("bella", "label") [default: standard input]
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// Read the words from a file: a list, or words between spaces, commas, semicolons or line ends
    #[arg(long, value_name = "PATH", conflicts_with = "words")]
    file: Option<PathBuf>,
    #[command(flatten)]
    encoding: EncodingArgs,
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Exit, Failure> {
        if self.words == [STDIN] {
            self.words.clear();
            self.file = Some(STDIN.into());
        } else if let [word] = &self.words[..]
            && Path::new(word).is_file()
        {
            let note = format!(
                "'{}' was read as a word; to read that file, use --file",
                excerpt(word)
            );
            output::print_aside(|out| writeln!(out, "note: {note}"))?;
        }
        let text = self.words.join(" ");
        let path = self.file.as_deref().unwrap_or(Path::new(STDIN));
        // In `bella,label` and `bella; label` the signs part the words.
        let is_list = word_list::opening(&text, true).is_some()
            || self.words.split_last().is_some_and(|(last, others)| {
                others.iter().all(|word| word.ends_with(SIGNS))
                    && (!others.is_empty() || last.trim_matches(SIGNS).contains(SIGNS))
            });
        let common = if is_list {
            of_all(Cursor::new(text))
        } else if !self.words.is_empty() {
            Ok(Some(common_characters(&self.words)))
        } else if self.file.is_none() && io::stdin().is_terminal() {
            return Err(Failure::usage(
                "give some words, as in: inarow common bella label roller",
            ));
        } else {
            of_all(self.encoding.open(path)?.bytes)
        };
        let common = common.map_err(|error| match error {
            ListError::Read(error) => input::unread(path, error),
            error if is_list => Failure::refused(error),
            error => Failure::refused(format_args!("{}: {error}", input::name(path).display())),
        })?;
        let common = common.ok_or_else(|| Failure::refused("there are no words"))?;
        output::print(|out| match self.format {
            Format::Text => writeln!(out, "{common}"),
            Format::Json => json::write_line(out, &common),
        })?;
        Ok(Exit::Answered)
    }
}

/// `None` if there are no words.
fn of_all(input: impl Read) -> Result<Option<CommonCharacters>, ListError> {
    let mut words = Words::new(input)?;
    let mut has_words = false;
    let mut failure = None;
    let common = common_characters(std::iter::from_fn(|| {
        let word = words.next().map_err(|error| failure = Some(error)).ok()??;
        has_words = true;
        Some(word)
    }));
    match failure {
        Some(error) => Err(error),
        None => Ok(has_words.then_some(common)),
    }
}
