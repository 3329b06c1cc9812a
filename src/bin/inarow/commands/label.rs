//! `inarow label`.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use inarow::{Limits, Notation, Parser, Progress, Shard};
use same_file::Handle;

use crate::exit::{Exit, Failure};
use crate::input::{EncodingArgs, NOTATIONS, NotationArgs, STDIN};
use crate::options::{BookArgs, GameArgs, LimitArgs, one_of};
use crate::output_file::OutputFile;
use crate::progress;
use crate::records::{DataError, DataSet, Fields, RecordFormat, Run, Source, Summary, VERDICTS};

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow label boards.txt
  inarow label games.csv --fields status,value,plies --output labelled.csv
  inarow label connect-4.csv.gz --game connect4 --format jsonl
  inarow label games/*.psq
  inarow list positions --ply 4 --format jsonl | inarow label --fields best")]
#[command(mut_arg("time_limit", |limit| limit.help(
    "Give up on a record after this long, and say \"unknown\" for what is not proved"
)))]
pub(crate) struct Args {
    /// Lines, CSV, TSV, JSON, ARFF or game records, plain or gzipped [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What to add, of status, can_win, value, plies, best, moves, keeps, history and board [default: status]
    #[arg(long, value_name = "FIELD,…", value_parser = Fields::parse_with_board)]
    fields: Option<Fields>,
    /// The position's column, by name or by number from 1; a path into JSON such as step.board; or a
    /// range such as 2..10, of cells, of moves or of a plane for each player [default: told from the file]
    #[arg(long, value_name = "COLUMN")]
    column: Option<String>,
    /// Judge the move in this column, and add its verdict
    #[arg(long, value_name = "COLUMN")]
    played: Option<String>,
    /// How those moves are written [default: told from the file]
    #[arg(long, value_name = "NOTATION", requires = "played", value_parser = one_of(&NOTATIONS[..NOTATIONS.len() - 1]), ignore_case = true, hide_possible_values = true)]
    played_notation: Option<Notation>,
    /// How to write the records [default: as they were read, and CSV for lines and ARFF]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<RecordFormat>,
    /// Write this file, whole or not at all; gzipped if its name ends in .gz
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Label only part I of N of a regular file, or of the files; joined in order, the parts are the whole output
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    encoding: EncodingArgs,
    #[command(flatten)]
    notation: NotationArgs,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    book: BookArgs,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Exit, Failure> {
        let parser = self.notation.parser(&self.rules)?;
        if self.files.is_empty() {
            if io::stdin().is_terminal() {
                return Err(Failure::usage("give a file of positions, or pipe one in"));
            }
            self.files.push(STDIN.into());
        }
        let sizes: Vec<_> = self
            .files
            .iter()
            .map(|path| size_of(path))
            .collect::<Result<_, _>>()?;
        let size: Option<u64> = sizes.iter().copied().sum();
        self.check_usage(size)?;
        let mut limits = self.limits.limits(None);
        if self.output().is_none() && io::stdout().is_terminal() {
            limits = limits.with_progress(Arc::new(WithoutBar));
        }

        let first = self.open(&self.files[0], &parser, &limits)?;
        let (how, format) = (first.how(), self.format(&first, &limits));
        let share = size.map(|size| size / u64::from(self.shard().count()));
        let fields = self
            .played
            .iter()
            .fold(self.fields.clone().unwrap_or_default(), |fields, _| {
                fields.with_verdict()
            });
        let mut run = Run::new(
            parser.game(),
            fields,
            self.book.solver(&limits)?,
            format,
            &limits,
            share,
        );
        let (header, has_mark) = run.header(&first, self.name(&self.files[0]).as_deref());
        // Every file is settled before any is labelled. Those that can be opened again are closed.
        let mut opened = vec![Some(first)];
        for (path, size) in self.files.iter().zip(&sizes).skip(1) {
            let data = self.open(path, &parser, &limits)?;
            if run.header(&data, self.name(path).as_deref()).0 != header {
                let cause = format!(
                    "its columns are not those of {}: use --format jsonl",
                    self.files[0].display()
                );
                return Err(self.failure(path, DataError::Refused(cause)));
            }
            opened.push(size.is_none().then_some(data));
        }
        if size.is_some() {
            // Ctrl-C then leaves only whole rows. A pipe could keep us waiting, so there it exits.
            progress::finish_on_interrupt();
        }
        let unwritten = |error| self.failure(Path::new(STDIN), DataError::Write(error));
        let write = |out: &mut (dyn Write + Send)| {
            if self.shard().number() == 1 {
                let mark = if has_mark { "\u{FEFF}" } else { "" };
                out.write_all(&[mark.as_bytes(), &header].concat())
                    .map_err(unwritten)?;
            }
            let part = if self.files.len() > 1 {
                self.shard().span(self.files.len() as u64)
            } else {
                0..1
            };
            for (path, data) in self
                .files
                .iter()
                .zip(opened)
                .take(part.end as usize)
                .skip(part.start as usize)
            {
                let data = data.map_or_else(|| self.open(path, &parser, &limits), Ok)?;
                run.label(data, self.name(path).as_deref(), out)
                    .map_err(|error| self.failure(path, error))?;
            }
            out.write_all(run.footer())
                .and_then(|()| out.flush())
                .map_err(unwritten)
        };
        match self.output() {
            Some(path) => OutputFile::create(path)?.fill(write)?,
            None => write(&mut io::stdout())?,
        }
        progress::clear();
        Ok(report(&run.summary, &how))
    }

    fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    fn output(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != STDIN)
    }

    /// What each record of a file is marked with, where there are several.
    fn name(&self, path: &Path) -> Option<String> {
        (self.files.len() > 1).then(|| path.display().to_string())
    }

    fn check_usage(&self, size: Option<u64>) -> Result<(), Failure> {
        let output = regular_file(self.output(), Handle::stdout);
        let is_output = |path: &PathBuf| {
            regular_file(Some(&**path).filter(|&path| path != STDIN), Handle::stdin) == output
        };
        let complaint = if self.shard.is_some() && size.is_none() {
            "--shard needs a regular file, not a pipe: every shard reads it from its start"
        } else if self.shard.is_some() && self.format == Some(RecordFormat::Json) {
            "the shards of a JSON array could not be joined: use --format jsonl or csv"
        } else if output.is_some() && self.files.iter().any(is_output) {
            "the output is the same file as the input: give another name to --output"
        } else {
            return Ok(());
        };
        Err(Failure::usage(complaint))
    }

    fn open(&self, path: &Path, parser: &Parser, limits: &Limits) -> Result<DataSet, Failure> {
        let source = || Source::new(crate::input::open(path)?, self.encoding.encoding);
        let open = || {
            let is_eager = self.notation.is_given() && (path == STDIN || !path.is_file());
            let mut data =
                DataSet::open(source()?, path, parser, self.column.as_deref(), is_eager)?;
            if let Some(column) = &self.played {
                data.find_played(column, self.played_notation, limits)?;
            }
            // Among many files, one game that cannot be read is just a bad record.
            if self.files.len() == 1 {
                data.require_position(limits)?;
                if let Some(shard) = self.shard {
                    data.keep_only(shard, fs::metadata(path)?.len(), source)?;
                }
            }
            Ok(data)
        };
        open().map_err(|error| self.failure(path, error))
    }

    fn format(&self, data: &DataSet, limits: &Limits) -> RecordFormat {
        match self.format.unwrap_or(data.format()) {
            RecordFormat::Json if self.shard.is_some() => {
                limits.progress().note("the shards of a JSON array could not be joined, so this is JSON Lines: --format jsonl asks for that");
                RecordFormat::Jsonl
            }
            format => format,
        }
    }

    fn failure(&self, path: &Path, error: DataError) -> Failure {
        match (error, self.output()) {
            (DataError::Write(error), Some(output)) => Failure::unwritten(output, error),
            (DataError::Interrupted, Some(output)) => Failure::limit(format_args!(
                "interrupted: {} was not written",
                output.display()
            )),
            (error, _) => Failure::in_data(path, error),
        }
    }
}

/// The size of an input, if it is a regular file.
fn size_of(path: &Path) -> Result<Option<u64>, Failure> {
    let metadata = (path != STDIN).then(|| fs::metadata(path)).transpose();
    let metadata = metadata.map_err(|error| Failure::file("read", path, &error))?;
    Ok(metadata
        .filter(fs::Metadata::is_file)
        .map(|file| file.len()))
}

/// The file at `path`, or else behind a standard stream, if it is a regular one. Opening a named
/// pipe just to look would disturb it.
fn regular_file(path: Option<&Path>, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    match path {
        Some(path) => path.is_file().then(|| Handle::from_path(path).ok())?,
        None => (standard().ok())
            .filter(|stream| stream.as_file().metadata().is_ok_and(|m| m.is_file())),
    }
}

/// On a terminal the rows show the progress, and a bar would get in among them.
struct WithoutBar;

impl Progress for WithoutBar {
    fn note(&self, message: &str) {
        progress::terminal().note(message);
    }

    fn cancelled(&self) -> bool {
        progress::interrupted()
    }
}

/// Prints the summary.
fn report(summary: &Summary, how: &str) -> Exit {
    let counted = |count: u64, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let Summary { unknown, bad, .. } = *summary;
    let mut text = counted(summary.records, "record");
    if summary.records > 0 {
        text += &format!("; read {how}");
    }
    if let judged @ 1.. = summary.verdicts.iter().sum() {
        let rates = VERDICTS
            .iter()
            .zip(summary.verdicts)
            .map(|(verdict, count)| {
                let share = 100.0 * count as f64 / judged as f64;
                format!("{} {count} ({share:.1}%)", verdict.as_str())
            });
        let rates = rates.collect::<Vec<_>>().join(", ");
        text += &format!("\nof {}: {rates}", counted(judged, "played move"));
    }
    if let Some(name) = summary.guessed.map(|charset| charset.name()) {
        text += &format!("\nthe text was taken to be {name}: --encoding names another");
    }
    if unknown > 0 {
        text += &format!(
            "\na limit left fields unknown in {}",
            counted(unknown, "record")
        );
    }
    if let Some(error) = &summary.first_bad {
        let which = if bad == 1 { "" } else { " the first" };
        text += &format!("\nerror: {},{which} on {error}", counted(bad, "bad record"));
    }
    // There is nowhere left to report a failure to write to standard error.
    let _ = writeln!(io::stderr(), "{text}");
    if bad > 0 {
        Exit::Refused
    } else {
        Exit::answered(unknown == 0)
    }
}
