//! `inarow play`.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::Path;
use std::time::Duration;

use inarow::{Choice, Level, Limits, Player, Position, Reading, Solver, Status};

use crate::exit::{Exit, Failure};
use crate::input::FromArgs;
use crate::options::{BookArgs, ColourArgs, GameArgs, LimitArgs, Side, one_of};
use crate::show::grid::{self, Entry};
use crate::show::palette::{self, Palette};
use crate::show::words::plural;

const TIME_PER_MOVE: Duration = Duration::from_secs(3);
const LONGEST_LINE: u64 = 1024;
const COMMANDS: &str = "hint, undo or quit";

#[rustfmt::skip]
const LEVELS: [(&str, Level, &str); 4] = [
    ("easy", Level::Easy, "Takes a win, and otherwise plays at random"),
    ("medium", Level::Medium, "Also blocks and forks"),
    ("hard", Level::Hard, "Sees seven moves ahead"),
    ("perfect", Level::Perfect, "Plays a best move wherever it can prove one in time"),
];

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow play
  inarow play --as o
  inarow play --game connect4 --time-limit 10")]
pub(crate) struct Args {
    /// Your side: a mark, or a for the first player and b for the second [default: whoever is to move]
    #[arg(long = "as", value_enum, ignore_case = true, value_name = "SIDE")]
    side: Option<Side>,
    /// How well the engine plays
    #[arg(long, default_value = "perfect", value_parser = one_of(&LEVELS), ignore_case = true)]
    level: Level,
    /// Picks among equal moves [default: at a keyboard, a new one each game]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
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
        let (position, game) = (reading.position, reading.position.game());
        let user = self.side.map(|side| side.player(game));
        let user = user.or(position.to_move()).unwrap_or(Player::A);
        let (solver, is_typed) = (self.book.solver(&limits)?, io::stdin().is_terminal());
        let seed = self.seed.or_else(|| is_typed.then(|| fastrand::u64(..)));
        let (out, palette) = (io::stdout().lock(), self.colour.palette());
        Match {
            out,
            palette,
            reading,
            solver,
            limits,
            user,
            position,
            earlier: Vec::new(),
            is_dead: false,
            level: self.level,
            seed,
        }
        .play()?;
        Ok(Exit::Answered)
    }
}

struct Match<W> {
    out: W,
    palette: Palette,
    reading: Reading,
    solver: Solver,
    limits: Limits,
    level: Level,
    /// Without one, a script always meets the same replies.
    seed: Option<u64>,
    user: Player,
    position: Position,
    /// The position before each of the user's moves.
    earlier: Vec<Position>,
    /// Whether a dead draw has been announced.
    is_dead: bool,
}

impl<W: Write> Match<W> {
    fn play(mut self) -> Result<(), Failure> {
        let game = self.position.game();
        let (you, is_typed) = (game.player_name(self.user), io::stdin().is_terminal());
        writeln!(self.out, "{}. You are {you}.", game.describe())?;
        if let Some(&cell) = self.position.legal_moves().last() {
            let example = self.reading.name(cell);
            writeln!(self.out, "Type a move, such as {example}, or {COMMANDS}.")?;
        }
        self.carry_on()?;
        loop {
            // A lost game can still be taken back, and at a keyboard any game.
            let may_undo = |end| is_typed || end == self.user.opponent().into();
            match self.position.outcome() {
                None => write!(self.out, "Your move: ")?,
                Some(end) if !may_undo(end) || self.earlier.is_empty() => break,
                Some(_) => write!(self.out, "Undo or quit: ")?,
            }
            self.out.flush()?;
            let unread = |error| Failure::file("read", Path::new("standard input"), &error);
            let typed = read_line().map_err(unread)?;
            if typed.is_none() || !is_typed {
                writeln!(self.out)?;
            }
            match typed.as_deref().map(str::trim) {
                None | Some("quit" | "q" | "exit") => break,
                Some("" | "help") => writeln!(self.out, "Type a move, or {COMMANDS}.")?,
                Some("hint" | "h" | "?") => self.hint()?,
                Some("undo" | "u") => self.undo()?,
                Some(_) if self.position.outcome().is_some() && !is_typed => break,
                Some(text) => self.try_move(text)?,
            }
        }
        Ok(self.out.flush()?)
    }

    fn try_move(&mut self, text: &str) -> io::Result<()> {
        let read = self.reading.read_move(&self.position, text);
        match read.map(|cell| self.position.play(cell).expect("a legal move was read")) {
            Ok(next) => {
                self.earlier.push(self.position);
                self.position = next;
                self.carry_on()
            }
            Err(error) => writeln!(self.out, "{error}\nTry again, or type {COMMANDS}."),
        }
    }

    fn undo(&mut self) -> io::Result<()> {
        let Some(position) = self.earlier.pop() else {
            return writeln!(self.out, "There is no move to undo.");
        };
        (self.position, self.is_dead) = (position, false);
        self.carry_on()
    }

    fn hint(&mut self) -> io::Result<()> {
        let Some(choice) = self.solver.choose(&self.position) else {
            return writeln!(self.out, "The game is over.");
        };
        let (cell, outlook) = (self.reading.name(choice.cell), self.outlook(&choice, 0));
        match self.position.reason(choice.cell) {
            Some(reason) => writeln!(self.out, "Hint: {cell}, which {reason}. {outlook}"),
            None => writeln!(self.out, "Hint: {cell}. {outlook}"),
        }
    }

    /// Makes the engine's move if it is due, and shows where the game stands.
    fn carry_on(&mut self) -> io::Result<()> {
        self.announce_dead_draw()?;
        if self.position.to_move() == Some(self.user.opponent())
            && let Some(choice) = self.reply()
            && let Ok(next) = self.position.play(choice.cell)
        {
            write!(self.out, "I play {}.", self.reading.name(choice.cell))?;
            if next.outcome().is_none() && self.level == Level::Perfect {
                write!(self.out, " {}", self.outlook(&choice, 1))?;
            }
            writeln!(self.out)?;
            self.position = next;
            self.announce_dead_draw()?;
        }

        let (position, legal) = (&self.position, self.position.legal_moves());
        writeln!(self.out)?;
        let entry = |cell| match grid::is_roomy(position) && legal.contains(&cell) {
            true => Entry {
                text: self.reading.name(cell),
                style: palette::FAINT,
                ..Entry::default()
            },
            false => Entry::stone(position, cell),
        };
        grid::write(&mut self.out, position, &self.reading, self.palette, entry)?;
        match position.outcome().map(|outcome| outcome.winner()) {
            None => writeln!(self.out),
            Some(None) => writeln!(self.out, "\nResult: Draw."),
            Some(Some(winner)) => {
                writeln!(self.out, "\nResult: {winner}. {} win.", self.who(winner))
            }
        }
    }

    fn who(&self, player: Player) -> &'static str {
        if player == self.user { "You" } else { "I" }
    }

    fn reply(&self) -> Option<Choice> {
        let seed = self.seed.unwrap_or(0).rotate_left(16) ^ self.position.ply() as u64;
        match (self.level, self.seed) {
            (Level::Perfect, None) => self.solver.choose(&self.position),
            (level, _) => self.solver.choose_at(&self.position, level, seed),
        }
    }

    fn announce_dead_draw(&mut self) -> io::Result<()> {
        if !self.is_dead && self.position.status(&self.limits) == Some(Status::DeadDraw) {
            self.is_dead = true;
            writeln!(
                self.out,
                "This is a dead draw: nobody can win any more. Play on, undo or quit."
            )?;
        }
        Ok(())
    }

    /// What is proved, once `played` moves of it have been made.
    fn outlook(&self, choice: &Choice, played: usize) -> String {
        let length = choice.proved.plies.map_or(String::new(), |plies| {
            format!(" in {}", plural(plies - played, "move"))
        });
        match choice.proved.value.map(|value| value.winner()) {
            None => "I am not certain: I could not solve this position in time.".to_owned(),
            Some(None) => "Perfect play draws.".to_owned(),
            Some(Some(winner)) => format!("{} can force a win{length}.", self.who(winner)),
        }
    }
}

/// The next line in lower case, cut short if it is absurdly long; `None` at the end of input.
fn read_line() -> io::Result<Option<String>> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    let length = (&mut input)
        .take(LONGEST_LINE)
        .read_until(b'\n', &mut line)?;
    if length as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok((length > 0).then(|| String::from_utf8_lossy(&line).to_lowercase()))
}
