//! `inarow book`: works out an opening book, goes on with one, or checks one.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, io};

use inarow::{
    Book, Cell, CheckError, CheckedWin, Checkpoint, FileLock, Limits, Player, Position, ProofError,
    Solver, Stopped,
};

use crate::checkpoint::CheckpointAt;
use crate::exit::{Exit, Failure};
use crate::input::FromArgs;
use crate::options::{GameArgs, LimitArgs, read_book};
use crate::output_file::{FileFormat, OutputFile, check_apart, promised_format};
use crate::schedule::rest;
use crate::show::words;
use crate::{output, progress};

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow book --game connect4 --depth 10 --output connect4.book
  inarow book --game 5,5,4 --misere --output misere.book
  inarow book --game gomoku --from 'h8 h9 i9' --output kagetsu.book
  inarow book --game gomoku --check --proof gomoku.proof.gz")]
pub(crate) struct Args {
    /// Solve every position of up to this many moves [default: keep only what it takes to play perfectly]
    #[arg(long, value_name = "MOVES", conflicts_with = "from", value_parser = clap::value_parser!(u8).range(..=Book::MAX_DEPTH as i64))]
    depth: Option<u8>,
    /// The book, which is added to if it exists. The work is saved every minute, at a limit and on a signal, and
    /// the same command goes on from there; - is standard output
    #[arg(long, short, value_name = "FILE", required_unless_present = "check")]
    output: Option<PathBuf>,
    /// Show that each win by threats in this book is whole, or only the one that --from names [default: the
    /// built-in book]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["depth", "output"])]
    check: Option<Option<PathBuf>>,
    /// With --check, also write the first of those wins as a proof, for verify
    #[arg(long, value_name = "FILE", requires = "check")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    from: FromArgs,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let limits = self.limits.limits(None);
        let started = Instant::now();
        let from = self.from.read(&self.rules, &limits)?.position;
        let Some(path) = &self.output else {
            return self.check(&from, || rest(&limits, started));
        };
        promised_format(path, &[FileFormat::Book])?;
        if self.depth.is_some() && from.game().renju() {
            return Err(Failure::usage(
                "a book of renju holds only wins by threats, so it takes no --depth",
            ));
        }
        if self.depth > Some(18) && !from.game().gravity() {
            return Err(Failure::usage("without gravity, --depth is at most 18"));
        }
        let file = OutputFile::create(path)?;
        let _lock = file.is_replaceable().then(|| lock(path)).transpose()?;
        let mut book = Book::new(from.game());
        if file.is_replaceable() && path.exists() {
            book = read_book(path, Some(from.game()))?;
        }
        progress::finish_on_interrupt();
        let solver = Solver::new(rest(&limits, started));
        match self.depth {
            Some(depth) => extend(&solver, &mut book, depth.into(), file)?,
            None => add_strategy(&solver, &mut book, &from, file)?,
        }
        // Freeing a large win step by step would only delay the exit.
        std::mem::forget(solver);
        Ok(Exit::Answered)
    }

    fn check(&self, from: &Position, left: impl Fn() -> Limits) -> Result<Exit, Failure> {
        let path = self.check.as_ref().and_then(Option::as_deref);
        let book = match path {
            Some(path) => read_book(path, self.rules.game.is_some().then_some(from.game()))?.into(),
            None => Book::built_in(from.game()).ok_or_else(|| {
                Failure::usage(format_args!(
                    "{} has no built-in book: give --check a file",
                    from.game()
                ))
            })?,
        };
        let starts: Vec<_> = if self.from.is_given() {
            vec![*from]
        } else {
            book.wins().collect()
        };
        if starts.is_empty() && self.proof.is_some() {
            return Err(Failure::refused(
                "the book has no win by threats, and only those can be written as a proof",
            ));
        } else if starts.is_empty() {
            let line = "The book is undamaged. It has no win by threats, so there are no leaves to find again.";
            output::print(|out| writeln!(out, "{line}"))?;
        }
        let mut proof = None;
        if let Some(name) = &self.proof {
            promised_format(name, &[FileFormat::Proof])?;
            check_apart(name, path)?;
            proof = Some(OutputFile::create(name)?);
        }
        let is_aside = proof.as_ref().is_some_and(OutputFile::is_standard_output);
        progress::finish_on_interrupt();
        for start in starts {
            let check = |out: Option<&mut dyn Write>| {
                let checked = book.check(&start, out, &left());
                checked.map_err(|error| self.check_failure(&start, error))
            };
            let mut checked = None;
            match proof.take() {
                Some(file) => file.fill(|out| check(Some(out)).map(|win| checked = Some(win)))?,
                None => checked = Some(check(None)?),
            }
            let line = checked.as_ref().map(describe).unwrap_or_default();
            if is_aside {
                output::print_aside(|out| writeln!(out, "{line}"))?;
            } else {
                output::print(|out| writeln!(out, "{line}"))?;
            }
        }
        Ok(Exit::Answered)
    }

    fn check_failure(&self, start: &Position, error: CheckError) -> Failure {
        match (error, &self.proof) {
            (CheckError::Unfinished(ProofError::Write(error)), Some(path)) => {
                Failure::unwritten(path, error)
            }
            (CheckError::Unfinished(_), _) => {
                Failure::limit(format_args!("{}: the check is unfinished", cause()))
            }
            (error @ CheckError::NoSuchWin, _) => Failure::refused(error),
            (error, _) => Failure::refused(format_args!(
                "the win from {} is not whole: {error}",
                name(start)
            )),
        }
    }
}

/// Two runs that added to one book would each replace the other's work.
fn lock(path: &Path) -> Result<FileLock, Failure> {
    let lock = FileLock::take(path).map_err(|error| Failure::file("write", path, &error))?;
    lock.ok_or_else(|| {
        Failure::refused(format_args!(
            "{}: another run is adding to this book",
            path.display()
        ))
    })
}

fn extend(solver: &Solver, book: &mut Book, depth: usize, file: OutputFile) -> Result<(), Failure> {
    let path = file.path.clone();
    if !file.is_replaceable() {
        let extended = solver.extend(book, depth, |_| {});
        file.save(&book.to_bytes())?;
        return extended.map_err(|Stopped| {
            Failure::limit(format_args!(
                "{}: the book has only what was finished",
                cause()
            ))
        });
    }
    // A book of an earlier format is in the present one from here on.
    file.save(&book.to_bytes())?;
    let mut latest_save = Ok(());
    let extended = solver.extend(book, depth, |book| {
        // The work goes on after a failure, since the disk may have room by the next save.
        let saved = OutputFile::create(&path).and_then(|file| file.save(&book.to_bytes()));
        latest_save = saved.inspect_err(Failure::note);
    });
    latest_save?;
    extended.map_err(|Stopped| unfinished(&path))
}

/// Until the book is written, the work is kept in a checkpoint beside it.
fn add_strategy(
    solver: &Solver,
    book: &mut Book,
    from: &Position,
    file: OutputFile,
) -> Result<(), Failure> {
    if book.has_win_from(from) {
        let line = format!(
            "The book has the win from {} already. To find it afresh, write to a new file.",
            name(from)
        );
        return Ok(output::print_aside(|out| writeln!(out, "{line}"))?);
    }
    if !file.is_replaceable() {
        let value = solver.add_strategy(book, from);
        value.ok_or_else(|| Failure::limit(format_args!("{}: no book was written", cause())))?;
        return save_with(book, from, file);
    }
    let path = file.path.with_added_extension("checkpoint");
    let at = CheckpointAt {
        path: &path,
        checkpoint: Checkpoint::new(&path),
    };
    let run = solver.add_strategy_with_checkpoint(book, from, &at.checkpoint);
    let run = run.map_err(|error| at.refusal(error))?;
    if run.answer.is_none() {
        at.conclude(run.saved, false)?;
        return Err(unfinished(&path));
    }
    let saved = save_with(book, from, file);
    if saved.is_err() && book.holds(from) {
        // The checkpoint will serve when the book can be written.
        return saved;
    }
    match fs::remove_file(&path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Failure::file("remove", &path, &error))
        }
        _ => saved,
    }
}

/// Writes the book, unless it had no place for the strategy from `from`.
fn save_with(book: &Book, from: &Position, file: OutputFile) -> Result<(), Failure> {
    if book.holds(from) {
        return file.save(&book.to_bytes());
    }
    Err(Failure::refused(if from.game().renju() {
        "a book of renju holds only wins by threats, and none was found here"
    } else {
        "a book has no place for this position: unless it is won by threats, it must be unfinished, \
         reached by play, and have at most 18 stones, or 20 with gravity"
    }))
}

fn cause() -> &'static str {
    if progress::interrupted() {
        "interrupted"
    } else {
        "time or memory ran out"
    }
}

fn unfinished(saved_in: &Path) -> Failure {
    Failure::limit(format_args!(
        "{}: {} has what was finished, and the same command goes on",
        cause(),
        saved_in.display()
    ))
}

fn describe(win: &CheckedWin) -> String {
    format!(
        "The win for {} from {} is whole. Steps: {}. Leaves: {}, each found within {} nodes.",
        win.board.game().player_name(win.winner),
        name(&win.board),
        words::grouped(win.steps),
        words::grouped(win.leaves),
        words::grouped(win.leaf_nodes),
    )
}

/// Such as `X on h8 i9, O on h9`.
fn name(position: &Position) -> String {
    let game = position.game();
    let cells = (0..game.rows())
        .flat_map(|row| (0..game.cols()).map(move |col| Cell::new(row as u8, col as u8)));
    let stones_of = |player| {
        let own = cells
            .clone()
            .filter(|&cell| position.stone(cell) == Some(player));
        let names: Vec<_> = own.map(|cell| game.cell_name(cell)).collect();
        (!names.is_empty()).then(|| format!("{} on {}", game.mark(player), names.join(" ")))
    };
    let parts: Vec<_> = [Player::A, Player::B]
        .into_iter()
        .filter_map(stones_of)
        .collect();
    if parts.is_empty() {
        "the empty board".to_owned()
    } else {
        parts.join(", ")
    }
}
