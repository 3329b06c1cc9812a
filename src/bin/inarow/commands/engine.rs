//! `inarow engine`: the Gomocup protocol, as Petr Laštovička specifies it for Piskvork.

use std::io::{self, BufRead, Read, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use inarow::{Game, Limits, Player, Position, Progress, Solver};

use crate::exit::{Exit, Failure};
use crate::options::LimitArgs;
use crate::show::words::excerpt;

const LONGEST_LINE: u64 = 1024;
/// The time for a move where the manager gives none.
const USUAL_TURN: Duration = Duration::from_secs(5);
/// Kept back from each turn, for the pipes and for tidying up.
const RESERVE: Duration = Duration::from_millis(40);
/// A move gets no more than this part of what is left of the match.
const MOVES_AHEAD: u32 = 15;
const LEAST_MEMORY: u64 = 16 << 20;

#[derive(clap::Args)]
#[command(before_help = "Examples:
  printf 'START 15\\nINFO timeout_turn 1000\\nBEGIN\\n' | inarow engine

A copy of the program named pbrain-inarow does this when it is given no arguments.")]
pub(crate) struct Args {
    #[command(flatten)]
    limits: LimitArgs,
}

/// Set once `END` has come while a person could be waiting for the brain to stop.
#[derive(Default)]
struct Ended(AtomicBool);

impl Progress for Ended {
    fn cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let ended = Arc::new(Ended::default());
        let limits = self
            .limits
            .limits(Some(USUAL_TURN))
            .with_progress(ended.clone());
        let mut brain = Brain {
            lines: listen(ended),
            solver: Solver::new(limits.clone()),
            turn: limits.time().unwrap_or(USUAL_TURN),
            limits,
            shape: None,
            cells: Vec::new(),
            rule: 0,
            left: None,
            memory: 0,
        };
        while let Ok(line) = brain.lines.recv() {
            let (command, rest) = line
                .trim()
                .split_once(char::is_whitespace)
                .unwrap_or((line.trim(), ""));
            let answer = match &*command.to_uppercase() {
                "END" => break,
                command => brain
                    .obey(command, rest.trim())
                    .unwrap_or_else(|cause| Some(format!("ERROR {cause}"))),
            };
            if let Some(answer) = answer {
                let mut out = io::stdout().lock();
                writeln!(out, "{answer}").and_then(|()| out.flush())?;
            }
        }
        Ok(Exit::Answered)
    }
}

/// Reads on a thread of its own, so that `END` is heard while the brain thinks.
fn listen(ended: Arc<Ended>) -> Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(1 << 10);
    std::thread::spawn(move || {
        let (mut input, mut line, mut last) = (io::stdin().lock(), Vec::new(), Instant::now());
        while (&mut input)
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut line)
            .is_ok_and(|length| length > 0)
        {
            let text = String::from_utf8_lossy(&line).into_owned();
            // A script that sends everything at once wants its answers thought out.
            let is_late = std::mem::replace(&mut last, Instant::now()).elapsed() > RESERVE;
            ended
                .0
                .fetch_or(is_late && text.trim().eq_ignore_ascii_case("END"), Relaxed);
            if (!line.ends_with(b"\n") && input.skip_until(b'\n').is_err())
                || sender.send(text).is_err()
            {
                break;
            }
            line.clear();
        }
    });
    lines
}

/// The brain's own stones are A's.
struct Brain {
    lines: Receiver<String>,
    solver: Solver,
    limits: Limits,
    shape: Option<Game>,
    cells: Vec<Option<Player>>,
    rule: i64,
    turn: Duration,
    left: Option<Duration>,
    /// 0 is no limit.
    memory: u64,
}

fn numbers<const N: usize>(text: &str) -> Result<[usize; N], String> {
    let numbers: Option<Vec<_>> = text
        .split(',')
        .map(|number| number.trim().parse().ok())
        .collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| {
            format!(
                "'{}' should be {N} whole numbers from 0, with commas between",
                excerpt(text)
            )
        })
}

impl Brain {
    fn obey(&mut self, command: &str, rest: &str) -> Result<Option<String>, String> {
        let started = Instant::now();
        match command {
            "" => return Ok(None),
            "INFO" => {
                self.note(rest);
                return Ok(None);
            }
            "ABOUT" => {
                return Ok(Some(format!(
                    r#"name="inarow", version="{}""#,
                    env!("CARGO_PKG_VERSION")
                )));
            }
            "START" => numbers(rest).and_then(|[side]| self.start(side, side))?,
            "RECTSTART" => numbers(rest).and_then(|[width, height]| self.start(height, width))?,
            "RESTART" => self.game().map(|_| self.cells.fill(None))?,
            "TAKEBACK" => {
                _ = self
                    .cell(numbers(rest)?)?
                    .take()
                    .ok_or("that cell is empty")?
            }
            "BEGIN" => return self.think(started).map(Some),
            "TURN" => {
                return self
                    .place(numbers(rest)?, Player::B)
                    .and_then(|()| self.think(started))
                    .map(Some);
            }
            "BOARD" => {
                return self
                    .read_board()
                    .and_then(|()| self.think(started))
                    .map(Some);
            }
            _ => return Ok(Some(format!("UNKNOWN {}", excerpt(command)))),
        }
        Ok(Some("OK".to_owned()))
    }

    /// `INFO` has no answer, so a fault in it is reported when a move is next asked for.
    fn note(&mut self, text: &str) {
        let Some((key, Ok(value))) = text
            .split_once(char::is_whitespace)
            .map(|(key, value)| (key, value.trim().parse::<i64>()))
        else {
            return;
        };
        let time = Duration::from_millis(value.max(0) as u64);
        match &*key.to_lowercase() {
            "timeout_turn" => self.turn = time,
            "timeout_match" => self.left = (value > 0).then_some(time),
            "time_left" => self.left = Some(time),
            "rule" => self.rule = value,
            "max_memory" if self.memory != value.max(0) as u64 => {
                self.memory = value.max(0) as u64;
                // The manager counts the whole process, and the allocator keeps some slack.
                let bytes = if self.memory == 0 {
                    u64::MAX
                } else {
                    self.memory / 2
                };
                self.limits = self
                    .limits
                    .clone()
                    .with_memory(bytes.min(Limits::default().memory()));
                self.solver = Solver::new(self.limits.clone());
            }
            _ => {}
        }
    }

    fn start(&mut self, rows: usize, cols: usize) -> Result<(), String> {
        let game = Game::new(rows, cols, 5).map_err(|error| error.to_string())?;
        if rows.max(cols) < game.k() {
            return Err("the board has no room for five in a row".to_owned());
        }
        (self.shape, self.cells) = (Some(game), vec![None; game.cells()]);
        Ok(())
    }

    fn game(&self) -> Result<Game, String> {
        self.shape
            .ok_or_else(|| "there is no board yet: send START".to_owned())
    }

    fn cell(&mut self, [x, y]: [usize; 2]) -> Result<&mut Option<Player>, String> {
        let game = self.game()?;
        if x >= game.cols() || y >= game.rows() {
            return Err(format!("{x},{y} is off the board"));
        }
        Ok(&mut self.cells[y * game.cols() + x])
    }

    fn place(&mut self, [x, y]: [usize; 2], player: Player) -> Result<(), String> {
        match self.cell([x, y])? {
            Some(_) => Err(format!("{x},{y} is taken")),
            empty => {
                *empty = Some(player);
                Ok(())
            }
        }
    }

    /// Reads as far as `DONE` whatever goes wrong, and then keeps the old board.
    fn read_board(&mut self) -> Result<(), String> {
        let (old, mut result) = (self.cells.clone(), Ok(()));
        self.cells.fill(None);
        loop {
            let line = self.lines.recv().map_err(|_| "the board has no DONE")?;
            if line.trim().eq_ignore_ascii_case("DONE") {
                return result.inspect_err(|_| self.cells = old);
            } else if result.is_ok() && !line.trim().is_empty() {
                result = numbers(&line).and_then(|[x, y, owner]| match owner {
                    1 | 2 => self.place([x, y], Player::BOTH[owner - 1]),
                    _ => Err(format!(
                        "the stone at {x},{y} is neither 1 nor 2: continuous games are not played"
                    )),
                });
            }
        }
    }

    fn think(&mut self, started: Instant) -> Result<String, String> {
        let game = match self.rule {
            0 | 1 => self.game()?.with_exact(self.rule == 1),
            rule => {
                return Err(format!(
                    "rule {rule} is not played: only 0 (five or more) and 1 (exactly five) are; renju, caro and continuous games are not"
                ));
            }
        };
        if (1..LEAST_MEMORY).contains(&self.memory) {
            return Err(format!(
                "max_memory is below the {} MiB that are needed",
                LEAST_MEMORY >> 20
            ));
        }
        let position =
            Position::set_up(game, &self.cells, Player::A).map_err(|_| "the game is over")?;
        let allowed = self
            .left
            .map_or(self.turn, |left| self.turn.min(left / MOVES_AHEAD));
        let time = allowed
            .mul_f64(0.8)
            .saturating_sub(RESERVE + started.elapsed());
        let cell = self
            .solver
            .with_limits(self.limits.clone().with_time(time))
            .choose(&position)
            .ok_or("the game is over")?
            .cell;
        self.place([cell.col(), cell.row()], Player::A)?;
        self.left = self.left.map(|left| left.saturating_sub(started.elapsed()));
        Ok(format!("{},{}", cell.col(), cell.row()))
    }
}
