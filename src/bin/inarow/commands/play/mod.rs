//! `inarow play`: a game against the engine, in the terminal.

mod record;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use inarow::{
    Cell, Choice, Level, Limits, Outcome, Player, Position, Reading, Solver, Status, Strength,
};

use crate::exit::{Exit, Failure};
use crate::input::FromArgs;
use crate::level::StrengthParser;
use crate::options::{BookArgs, ColourArgs, GameArgs, LimitArgs, Side};
use crate::show::grid::{self, Entry};
use crate::show::palette::{self, Palette};
use crate::show::words::{plural, with_flags};
use crate::typed_line;

const TIME_PER_MOVE: Duration = Duration::from_secs(3);
const COMMANDS: &str = "hint, undo, save FILE or quit";

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow play
  inarow play --as o
  inarow play --game connect4 --time-limit 10
  inarow play --game connect4 --level 0.5
  inarow play --game gomoku --level medium --save game.sgf")]
pub(crate) struct Args {
    /// Your side: a mark, or a for the first player and b for the second [default: whoever is to move]
    #[arg(long = "as", value_enum, ignore_case = true, value_name = "SIDE")]
    side: Option<Side>,
    /// How well the engine plays: a name, or any number from 0 (random) to 1
    #[arg(long, default_value = "perfect", value_parser = StrengthParser)]
    level: Strength,
    /// Picks among equal moves [default: at a keyboard, a new one each game]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Keep the game in this new file, for review: SGF if its name ends in .sgf, and otherwise a list of moves
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    colour: ColourArgs,
    #[command(flatten)]
    from: FromArgs,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    book: BookArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let limits = self.limits.limits(Some(TIME_PER_MOVE));
        let reading = self.from.read(&self.rules, &limits)?;
        let position = reading.position;
        let user = match self.side {
            Some(side) => side.player(position.game()),
            None => position.to_move().unwrap_or(Player::A),
        };
        let is_at_keyboard = io::stdin().is_terminal();
        let engine = Engine {
            solver: self.book.solver_for(position.game(), &limits)?,
            level: self.level,
            seed: self
                .seed
                .or_else(|| is_at_keyboard.then(|| fastrand::u64(..))),
        };
        let (start, moves) = match &reading.moves {
            Some(moves) => (reading.start, moves.clone()),
            None => (position, Vec::new()),
        };
        if let Some(path) = &self.save {
            record::check_new(path)?;
        }
        let game = Match {
            start,
            moves,
            files: Vec::from_iter(self.save),
            out: io::stdout().lock(),
            palette: self.colour.palette(),
            is_at_keyboard,
            reading,
            engine,
            limits,
            user,
            position,
            earlier: Vec::new(),
            has_announced_dead_draw: false,
        };
        game.play()?;
        Ok(Exit::Answered)
    }
}

/// Chooses the engine's moves and the user's hints.
struct Engine {
    solver: Solver,
    level: Strength,
    /// Without one, a script always meets the same replies.
    seed: Option<u64>,
}

impl Engine {
    fn is_perfect(&self) -> bool {
        self.level == Level::Perfect.strength()
    }

    fn reply(&self, position: &Position) -> Option<Choice> {
        let solver = self.solver.bold();
        if self.is_perfect() && self.seed.is_none() {
            return solver.choose(position);
        }
        // Each move has a seed of its own, which an undo brings back.
        let seed = self.seed.unwrap_or(0).rotate_left(16) ^ position.ply() as u64;
        solver.with_level(self.level, seed).choose(position)
    }

    /// The move that the top level would play, whatever its own level.
    fn hint(&self, position: &Position) -> Option<Choice> {
        self.solver.choose(position)
    }
}

/// The dialogue with the user.
struct Match<W> {
    out: W,
    palette: Palette,
    /// Whether a person is typing, rather than a script.
    is_at_keyboard: bool,
    /// How moves are read and named.
    reading: Reading,
    engine: Engine,
    limits: Limits,
    user: Player,
    /// `moves` lead from `start` to `position`.
    start: Position,
    moves: Vec<Cell>,
    position: Position,
    /// The files that are kept up to date with the game.
    files: Vec<PathBuf>,
    /// The position before each of the user's moves.
    earlier: Vec<Position>,
    has_announced_dead_draw: bool,
}

impl<W: Write> Match<W> {
    fn play(mut self) -> Result<(), Failure> {
        self.update_files()?;
        self.greet()?;
        self.carry_on()?;
        self.update_files()?;
        while let Some(typed) = self.ask()? {
            let (command, name) = typed.split_once(' ').unwrap_or((&typed, ""));
            match typed.to_lowercase().as_str() {
                _ if command.eq_ignore_ascii_case("save") => self.save_as(name.trim())?,
                "quit" | "q" | "exit" => break,
                "" | "help" => writeln!(self.out, "Type a move, or {COMMANDS}.")?,
                "hint" | "h" | "?" => self.hint()?,
                "undo" | "u" => self.undo()?,
                // A script may have more moves than the game took.
                _ if self.position.outcome().is_some() && !self.is_at_keyboard => break,
                text => self.try_move(text)?,
            }
            self.update_files()?;
        }
        Ok(self.out.flush()?)
    }

    fn greet(&mut self) -> io::Result<()> {
        let game = self.position.game();
        let you = game.player_name(self.user);
        writeln!(self.out, "{}. You are {you}.", game.describe())?;
        if let Some(&cell) = self.position.legal_moves().last() {
            let example = self.reading.name(cell);
            writeln!(self.out, "Type a move, such as {example}, or {COMMANDS}.")?;
        }
        Ok(())
    }

    /// The user's next line. `None` if the input has ended, or the game for good.
    fn ask(&mut self) -> Result<Option<String>, Failure> {
        match self.position.outcome() {
            None => write!(self.out, "Your move: ")?,
            Some(outcome) if self.may_take_back(outcome) => {
                write!(self.out, "Undo, save FILE or quit: ")?
            }
            Some(_) => return Ok(None),
        }
        self.out.flush()?;
        let typed = typed_line::read(&mut io::stdin().lock())
            .map_err(|error| Failure::file("read", Path::new("standard input"), &error))?;
        // Only a person's Enter key ends the prompt's line.
        if typed.is_none() || !self.is_at_keyboard {
            writeln!(self.out)?;
        }
        Ok(typed)
    }

    /// A lost game can still be taken back, and at a keyboard any game.
    fn may_take_back(&self, outcome: Outcome) -> bool {
        let is_lost = outcome == self.user.opponent().into();
        !self.earlier.is_empty() && (is_lost || self.is_at_keyboard)
    }

    fn try_move(&mut self, text: &str) -> io::Result<()> {
        match self.reading.read_move(&self.position, text) {
            Ok(cell) => {
                self.earlier.push(self.position);
                self.make_move(cell);
                self.carry_on()
            }
            Err(error) => writeln!(
                self.out,
                "{}\nTry again, or type {COMMANDS}.",
                with_flags(error)
            ),
        }
    }

    fn make_move(&mut self, cell: Cell) {
        self.position = self.position.play(cell).expect("the move is legal");
        self.moves.push(cell);
    }

    fn update_files(&self) -> Result<(), Failure> {
        let mut files = self.files.iter();
        files.try_for_each(|path| record::save(path, &self.start, &self.moves))
    }

    fn save_as(&mut self, name: &str) -> io::Result<()> {
        let unquoted = |quote| name.strip_prefix(quote)?.strip_suffix(quote);
        let name = unquoted('"').or(unquoted('\'')).unwrap_or(name);
        let path = Path::new(name);
        if !self.files.iter().any(|kept| kept == path) {
            let saved =
                record::check_new(path).and_then(|()| record::save(path, &self.start, &self.moves));
            if let Err(failure) = saved {
                return writeln!(self.out, "Not saved: {failure}.");
            }
            self.files.push(path.to_owned());
        }
        writeln!(self.out, "Saved. {name} will be kept up to date.")
    }

    fn undo(&mut self) -> io::Result<()> {
        let Some(position) = self.earlier.pop() else {
            return writeln!(self.out, "There is no move to undo.");
        };
        self.position = position;
        self.moves.truncate(position.ply() - self.start.ply());
        self.has_announced_dead_draw = false;
        self.carry_on()
    }

    fn hint(&mut self) -> io::Result<()> {
        let Some(choice) = self.engine.hint(&self.position) else {
            return writeln!(self.out, "The game is over.");
        };
        let cell = self.reading.name(choice.cell);
        let outlook = self.outlook(&choice, 0);
        match self.position.reason(choice.cell) {
            Some(reason) => writeln!(self.out, "Hint: {cell}, which {reason}. {outlook}"),
            None => writeln!(self.out, "Hint: {cell}. {outlook}"),
        }
    }

    /// Makes the engine's move if it is due, and shows where the game stands.
    fn carry_on(&mut self) -> io::Result<()> {
        self.announce_dead_draw()?;
        if self.position.to_move() == Some(self.user.opponent()) {
            self.make_engine_move()?;
            self.announce_dead_draw()?;
        }
        writeln!(self.out)?;
        self.show_board()?;
        writeln!(self.out)?;
        self.show_result()
    }

    fn make_engine_move(&mut self) -> io::Result<()> {
        let choice = self.engine.reply(&self.position);
        let choice = choice.expect("an unfinished game has a move");
        self.make_move(choice.cell);
        write!(self.out, "I play {}.", self.reading.name(choice.cell))?;
        if self.position.outcome().is_none() && self.engine.is_perfect() {
            write!(self.out, " {}", self.outlook(&choice, 1))?;
        }
        writeln!(self.out)
    }

    /// Where there is room, each legal move shows what to type for it.
    fn show_board(&mut self) -> io::Result<()> {
        let position = &self.position;
        let legal = position.legal_moves();
        let entry = |cell| {
            if grid::is_roomy(position) && legal.contains(&cell) {
                Entry {
                    text: self.reading.name(cell),
                    style: palette::FAINT,
                    ..Entry::default()
                }
            } else {
                Entry::stone(position, cell)
            }
        };
        grid::write(&mut self.out, position, &self.reading, self.palette, entry)
    }

    fn show_result(&mut self) -> io::Result<()> {
        let Some(outcome) = self.position.outcome() else {
            return Ok(());
        };
        if let (Some(foul), Some(&last)) = (self.position.foul(), self.moves.last()) {
            writeln!(self.out, "{} was a foul: {foul}.", self.reading.name(last))?;
        }
        match outcome.winner() {
            Some(winner) => writeln!(self.out, "Result: {winner}. {} win.", self.who(winner)),
            None => writeln!(self.out, "Result: Draw."),
        }
    }

    fn announce_dead_draw(&mut self) -> io::Result<()> {
        if !self.has_announced_dead_draw
            && self.position.status(&self.limits) == Some(Status::DeadDraw)
        {
            self.has_announced_dead_draw = true;
            writeln!(
                self.out,
                "This is a dead draw: nobody can win any more. Play on, undo or quit."
            )?;
        }
        Ok(())
    }

    /// What is proved about the position of `choice`, once `played` moves have been made from it.
    fn outlook(&self, choice: &Choice, played: usize) -> String {
        let Some(value) = choice.proved.value else {
            let whose = if played == 0 { "your" } else { "my" };
            let estimate = choice
                .chance
                .map(|chance| format!(" I estimate {whose} chance at {chance}."));
            return "I am not certain: I could not solve this position in time.".to_owned()
                + &estimate.unwrap_or_default();
        };
        let Some(winner) = value.winner() else {
            return "Perfect play draws.".to_owned();
        };
        let who = self.who(winner);
        match choice.proved.plies {
            Some(plies) => format!(
                "{who} can force a win in {}.",
                plural(plies - played, "move")
            ),
            None => format!("{who} can force a win."),
        }
    }

    fn who(&self, player: Player) -> &'static str {
        if player == self.user { "You" } else { "I" }
    }
}
