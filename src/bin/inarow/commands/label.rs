//! `inarow label`.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;
use inarow::{Progress, Shard};
use same_file::Handle;

use crate::exit::{Exit, Failure};
use crate::input::{NotationArgs, STDIN};
use crate::options::{GameArgs, LimitArgs};
use crate::output_file::OutputFile;
use crate::progress;
use crate::records::{DataError, DataSet, Fields, RecordFormat, Source, Summary};

/// Add the status, the value or the best moves to every record of a file
#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow label boards.txt
  inarow label games.csv --fields status,value,plies --output labelled.csv
  inarow label connect-4.csv.gz --game connect4 --format jsonl
  inarow list positions --ply 4 --format jsonl | inarow label --fields best")]
#[command(mut_arg("time_limit", |limit| limit.help(
    "Give up on a record after this long, and say \"unknown\" for what is not proved"
)))]
pub(crate) struct Args {
    /// Lines, CSV, TSV, JSON Lines, a JSON array or ARFF, plain or gzipped [default: standard input]
    file: Option<PathBuf>,
    /// What to add, of status, can_win, value, plies, best and board [default: status]
    #[arg(long, value_name = "FIELD,…", value_parser = Fields::parse_with_board)]
    fields: Option<Fields>,
    /// The position's column, by name or by number from 1, or a range such as 2..10 with a column
    /// for each cell [default: told from the file]
    #[arg(long, value_name = "COLUMN")]
    column: Option<String>,
    /// How to write the records [default: as they were read, and CSV for lines and ARFF]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<RecordFormat>,
    /// Write this file, whole or not at all; gzipped if its name ends in .gz
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Label only part I of N of a regular file; joined in order, the parts are the whole output
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    notation: NotationArgs,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let options = self.notation.parser(&self.rules)?;
        let size = self.input_size()?;
        self.check_usage(size)?;
        let (file, column) = (self.input(), self.column.as_deref());
        let source = || match file {
            Some(path) => Source::new(File::open(path).map_err(DataError::Read)?),
            None => Source::new(io::stdin()),
        };
        let open = || {
            let mut data = DataSet::open(source()?, size, &options, column)?;
            if let Some(shard) = self.shard {
                data.keep_only(shard, source)?;
            }
            Ok(data)
        };
        let data = open().map_err(|error| self.failure(error))?;
        let how = data.how();
        if size.is_some() {
            // Ctrl-C then leaves only whole rows. A pipe could keep us waiting, so there it exits.
            progress::finish_on_interrupt();
        }
        let summary = self.write(data)?;
        progress::clear();
        Ok(report(&summary, &how))
    }

    fn input(&self) -> Option<&Path> {
        self.file.as_deref().filter(|&path| path != STDIN)
    }

    fn output(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != STDIN)
    }

    /// The size of the input, if it is a regular file.
    fn input_size(&self) -> Result<Option<u64>, Failure> {
        let metadata = self.input().map(fs::metadata).transpose();
        let metadata = metadata.map_err(|error| self.failure(DataError::Read(error)))?;
        Ok(metadata
            .filter(fs::Metadata::is_file)
            .map(|file| file.len()))
    }

    fn check_usage(&self, size: Option<u64>) -> Result<(), Failure> {
        let complaint = if self.file.is_none() && io::stdin().is_terminal() {
            "give a file of positions, or pipe one in"
        } else if self.shard.is_some() && size.is_none() {
            "--shard needs a regular file, not a pipe: every shard reads it from its start"
        } else if self.shard.is_some() && self.format == Some(RecordFormat::Json) {
            "the shards of a JSON array could not be joined: use --format jsonl or csv"
        } else if regular_file(self.input(), Handle::stdin)
            .is_some_and(|input| Some(input) == regular_file(self.output(), Handle::stdout))
        {
            "the output is the same file as the input: give another name to --output"
        } else {
            return Ok(());
        };
        Err(Failure::usage(complaint))
    }

    fn write(&self, data: DataSet) -> Result<Summary, Failure> {
        let mut limits = self.limits.limits(None);
        if self.output().is_none() && io::stdout().is_terminal() {
            limits = limits.with_progress(Arc::new(WithoutBar));
        }
        let format = self.format.unwrap_or(data.format());
        let fields = self.fields.clone().unwrap_or_default();
        let label = |out: &mut (dyn Write + Send)| data.label(fields, format, &limits, out);
        let Some(path) = self.output() else {
            return label(&mut io::stdout()).map_err(|error| self.failure(error));
        };
        let mut file = OutputFile::create(path)?;
        let written = if path.extension().is_some_and(|ending| ending == "gz") {
            let mut packed = GzEncoder::new(&mut file, Compression::fast());
            label(&mut packed).and_then(|summary| {
                packed.try_finish().map_err(DataError::Write)?;
                Ok(summary)
            })
        } else {
            label(&mut file)
        };
        match written {
            Ok(summary) => file.commit().map(|()| summary),
            Err(DataError::Write(error)) => Err(file.failure(error)),
            Err(error) => Err(self.failure(error)),
        }
    }

    fn failure(&self, error: DataError) -> Failure {
        let name = self.input().unwrap_or(Path::new("standard input"));
        match error {
            DataError::Read(error) => Failure::file("read", name, &error),
            DataError::Write(error) => error.into(),
            DataError::Refused(cause) => {
                Failure::refused(format_args!("{}: {cause}", name.display()))
            }
            DataError::NoSuchColumn(cause) => Failure::usage(cause),
            DataError::Interrupted => Failure::limit(match self.output() {
                Some(path) => format!("interrupted: {} was not written", path.display()),
                None => "interrupted: only the first records were written".to_owned(),
            }),
        }
    }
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
    fn cancelled(&self) -> bool {
        progress::interrupted()
    }
}

/// Prints the summary.
fn report(summary: &Summary, how: &str) -> Exit {
    let Summary {
        records,
        unknown,
        bad,
        first_bad,
    } = summary;
    let plural = |count: u64| if count == 1 { "" } else { "s" };
    let mut text = format!("{records} record{}", plural(*records));
    if *records > 0 {
        text += &format!("; read {how}");
    }
    if *unknown > 0 {
        text += &format!(
            "\na limit left fields unknown in {unknown} record{}",
            plural(*unknown)
        );
    }
    if let Some((_, error)) = first_bad {
        let which = if *bad == 1 { "" } else { " the first" };
        text += &format!(
            "\nerror: {bad} bad record{},{which} on {error}",
            plural(*bad)
        );
    }
    // There is nowhere left to report a failure to write to standard error.
    let _ = writeln!(io::stderr(), "{text}");
    if *bad > 0 {
        Exit::Refused
    } else {
        Exit::answered(*unknown == 0)
    }
}
