//! The Gomocup protocol, as Petr Laštovička specifies it for Piskvork, with its swap2 command and what
//! Yixin-Board adds. This is the text of requests and replies, and nothing of what is done about them.

use std::fmt;
use std::time::Duration;

use inarow::{Advice, Chance, Game, Limits};

use super::board::Board;
use super::player::LEAST_MEMORY;
use crate::show::words::excerpt;

/// Two numbers from 0 at the top left, in the order of the [`Axes`]. It may be off the board.
#[derive(Clone, Copy)]
pub(super) struct Point(pub(super) usize, pub(super) usize);

/// Gomocup gives a point's column first, and Yixin-Board its row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Axes {
    ColumnFirst,
    RowFirst,
}

#[derive(Clone, Copy)]
pub(super) struct Stone {
    pub(super) point: Point,
    pub(super) is_ours: bool,
}

pub(super) enum Request {
    About,
    /// `START` or `RECTSTART`: a new, empty board.
    Start {
        rows: usize,
        cols: usize,
        axes: Axes,
    },
    /// Empty the board.
    Restart,
    TakeBack(Point),
    /// Move first.
    Begin,
    /// The opponent has played here: reply.
    Turn(Point),
    /// Move on a board with these stones.
    Board(Vec<Stone>),
    /// Take the step of swap2 that follows these moves.
    Swap2(Vec<Point>),
    Info(Info),
    Unknown(String),

    // The rest are Yixin-Board's.
    /// Put these stones on the board, and do not move.
    SetBoard(Vec<Stone>),
    /// Show so many of the best moves, and play the first.
    BestMoves(usize),
    /// Empty the tables.
    Forget,
    ShowLimits,
    ShowForbidden,
    /// Put down the first three stones of swap2.
    YixinOpening,
    /// Make the first or the second choice of sides in swap2.
    YixinChoice(u8),
}

/// The keys of `INFO` that we heed. `None` is no limit.
pub(super) enum Info {
    TurnTime(Duration),
    MatchTimeLeft(Option<Duration>),
    MaxNodes(Option<u64>),
    MaxMemory(Option<u64>),
    Threads(Option<usize>),
    /// For [`game_under_rule`].
    Rule(i64),
    ShowThinking(bool),
}

pub(super) enum Reply {
    Ok,
    Moves(Vec<Point>),
    Swap,
    About,
    Unknown(String),
    Error(String),
    /// The candidates so far, the best first. There is at least one.
    Thinking(Vec<Candidate>),
    Limits(Limits),
    Forbidden(Vec<Point>),
    YixinOpening(Vec<Point>),
    YixinChoice {
        number: u8,
        swaps: bool,
    },
}

pub(super) struct Candidate {
    point: Point,
    chance: Chance,
    /// As cell names.
    line: String,
}

impl Reply {
    pub(super) fn thinking(advice: &[Advice], board: &Board) -> Self {
        let candidate = |advice: &Advice| {
            let names: Vec<_> = advice
                .line
                .iter()
                .map(|&cell| board.game.cell_name(cell))
                .collect();
            Candidate {
                point: board.point(advice.cell),
                chance: advice.chance,
                line: names.join(" "),
            }
        };
        Self::Thinking(advice.iter().map(candidate).collect())
    }
}

/// The request that starts with `line`, and may go on in `more`. `None` if it needs nothing done.
pub(super) fn parse(
    line: &str,
    more: &mut impl Iterator<Item = String>,
) -> Result<Option<Request>, String> {
    let (command, rest) = first_word(line);
    Ok(Some(match command.to_uppercase().as_str() {
        "INFO" => return Ok(parse_info(rest).map(Request::Info)),
        "ABOUT" => Request::About,
        "START" => parse_start(rest)?,
        "RECTSTART" => {
            let [cols, rows] = numbers(rest)?;
            let axes = Axes::ColumnFirst;
            Request::Start { rows, cols, axes }
        }
        "RESTART" => Request::Restart,
        "TAKEBACK" => Request::TakeBack(parse_point(rest)?),
        "BEGIN" => Request::Begin,
        "TURN" => Request::Turn(parse_point(rest)?),
        "BOARD" => Request::Board(until_done(more, parse_stone)?),
        "SWAP2BOARD" => Request::Swap2(until_done(more, parse_point)?),
        "YXBOARD" => Request::SetBoard(until_done(more, parse_stone)?),
        "YXNBEST" => Request::BestMoves(numbers::<1>(rest)?[0].clamp(1, Game::MAX_CELLS)),
        "YXHASHCLEAR" => Request::Forget,
        "YXSHOWINFO" => Request::ShowLimits,
        "YXSHOWFORBID" => Request::ShowForbidden,
        "YXSWAP2STEP1" => Request::YixinOpening,
        "YXSWAP2STEP2" => Request::YixinChoice(1),
        "YXSWAP2STEP3" => Request::YixinChoice(2),
        // Yixin-Board asks this after every move. We keep no database, so there is nothing to tell.
        "YXQUERYDATABASEALL" => return until_done(more, |_| Ok(())).map(|_| None),
        // It also sends a second DONE before YXNBEST, and clears the cells that a user may have blocked.
        "" | "DONE" | "YXBLOCKRESET" | "YXBLOCKPATHRESET" => return Ok(None),
        unknown => Request::Unknown(excerpt(unknown)),
    }))
}

/// One side, or from Yixin-Board the width and the height.
fn parse_start(text: &str) -> Result<Request, String> {
    let (width, height) = first_word(text);
    let [cols] = numbers(width)?;
    let (rows, axes) = match height {
        "" => (cols, Axes::ColumnFirst),
        _ => (numbers::<1>(height)?[0], Axes::RowFirst),
    };
    Ok(Request::Start { rows, cols, axes })
}

/// The lines are read as far as `DONE` even if one of them is wrong.
fn until_done<T>(
    lines: &mut impl Iterator<Item = String>,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let mut items = Vec::new();
    for line in lines {
        if line.eq_ignore_ascii_case("DONE") {
            return items.into_iter().collect();
        }
        // One stone more than any board holds is enough to have the board refused.
        if !line.is_empty() && items.len() <= Game::MAX_CELLS {
            items.push(parse(&line));
        }
    }
    Err("the board has no DONE".to_owned())
}

/// The game that `INFO rule` would have played on `board`. To Yixin-Board, renju is 2.
pub(super) fn game_under_rule(board: &Board, rule: i64) -> Result<Game, String> {
    let is_renju = rule == 4 || (rule == 2 && board.axes == Axes::RowFirst);
    match rule {
        0 => Ok(board.game),
        1 => Ok(board.game.with_exact(true)),
        _ if is_renju && board.game == Game::GOMOKU => Ok(Game::RENJU),
        _ if is_renju => Err("renju is played only on 15x15".to_owned()),
        _ => Err(format!(
            "rule {rule} is not played: only 0 (five or more), 1 (exactly five) and 4 (renju) are; caro and continuous games are not"
        )),
    }
}

/// The first word of `text`, and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim())
}

/// `None` for a key that we have no use for, which the protocol lets us ignore.
fn parse_info(text: &str) -> Option<Info> {
    let (key, value) = first_word(text);
    let value: i64 = value.parse().ok()?;
    // The time left can be negative, once it has run out.
    let amount = value.max(0) as u64;
    let time = Duration::from_millis(amount);
    let limit = (amount > 0).then_some(amount);
    match key.to_lowercase().as_str() {
        "timeout_turn" => Some(Info::TurnTime(time)),
        "timeout_match" => Some(Info::MatchTimeLeft((amount > 0).then_some(time))),
        "time_left" => Some(Info::MatchTimeLeft(Some(time))),
        "max_memory" => Some(Info::MaxMemory(limit)),
        // This one is in KiB, and is only about tables, so no value is too small.
        "hash_size" => Some(Info::MaxMemory(
            limit.map(|it| it.saturating_mul(1024).max(LEAST_MEMORY.0)),
        )),
        "max_node" => Some(Info::MaxNodes(limit)),
        "thread_num" => Some(Info::Threads(limit.and_then(|it| it.try_into().ok()))),
        "show_detail" => Some(Info::ShowThinking(value > 0)),
        "rule" => Some(Info::Rule(value)),
        _ => None,
    }
}

fn parse_point(text: &str) -> Result<Point, String> {
    let [x, y] = numbers(text)?;
    Ok(Point(x, y))
}

fn parse_stone(text: &str) -> Result<Stone, String> {
    let [x, y, owner] = numbers(text)?;
    let point = Point(x, y);
    match owner {
        1 | 2 => Ok(Stone {
            point,
            is_ours: owner == 1,
        }),
        _ => Err(format!(
            "the stone at {point} is neither 1 nor 2: continuous games are not played"
        )),
    }
}

fn numbers<const N: usize>(text: &str) -> Result<[usize; N], String> {
    let parse = || {
        let numbers = text.split(',').map(|number| number.trim().parse().ok());
        numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
    };
    parse().ok_or_else(|| {
        let text = excerpt(text);
        match N {
            1 => format!("'{text}' should be a whole number from 0"),
            _ => format!("'{text}' should be {N} whole numbers from 0, with commas between"),
        }
    })
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0, self.1)
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const VERSION: &str = env!("CARGO_PKG_VERSION");
        match self {
            Self::Ok => write!(f, "OK"),
            Self::Moves(points) => {
                let points: Vec<_> = points.iter().map(Point::to_string).collect();
                write!(f, "{}", points.join(" "))
            }
            Self::Swap => write!(f, "SWAP"),
            Self::About => write!(f, r#"name="inarow", version="{VERSION}""#),
            Self::Unknown(command) => write!(f, "UNKNOWN {command}"),
            Self::Error(cause) => write!(f, "ERROR {cause}"),
            Self::Thinking(candidates) => write_thinking(f, candidates),
            Self::Limits(limits) => {
                writeln!(f, "MESSAGE INFO MAX_THREAD_NUM {}", limits.threads())?;
                // The logarithm of the size in KiB.
                write!(
                    f,
                    "MESSAGE INFO MAX_HASH_SIZE {}",
                    (limits.memory() >> 10).max(1).ilog2()
                )
            }
            Self::Forbidden(points) => {
                let digits = |Point(x, y): &Point| format!("{x:02}{y:02}");
                write!(
                    f,
                    "FORBID {}.",
                    points.iter().map(digits).collect::<String>()
                )
            }
            Self::YixinOpening(points) => {
                let line = |(point, number): (&Point, u8)| {
                    format!("MESSAGE SWAP2 MOVE{number} {} {}", point.0, point.1)
                };
                let lines: Vec<_> = points.iter().zip(1..).map(line).collect();
                write!(f, "{}", lines.join("\n"))
            }
            Self::YixinChoice { number, swaps } => {
                write!(
                    f,
                    "MESSAGE SWAP2 SWAP{number} {}",
                    if *swaps { "YES" } else { "NO" }
                )
            }
        }
    }
}

/// Yixin-Board marks the cells of `REALTIME` messages on its board, and shows the others in its log.
fn write_thinking(f: &mut fmt::Formatter<'_>, candidates: &[Candidate]) -> fmt::Result {
    writeln!(f, "MESSAGE REALTIME REFRESH")?;
    for (
        Candidate {
            point,
            chance,
            line,
        },
        rank,
    ) in candidates.iter().zip(1..)
    {
        writeln!(f, "MESSAGE REALTIME POS {point}")?;
        writeln!(f, "MESSAGE REALTIME DONE {point}")?;
        let outlook = match chance.get() {
            1.0 => "proved win".to_owned(),
            0.0 => "proved loss".to_owned(),
            _ => format!("estimate {chance}"),
        };
        writeln!(f, "MESSAGE ({rank}) {point} | {outlook} | {line}")?;
    }
    let best = &candidates[0];
    // Its scores run from a loss at -10000 to a win at 10000.
    writeln!(
        f,
        "MESSAGE REALTIME VAL {:.0}",
        20_000.0 * best.chance.get() - 10_000.0
    )?;
    writeln!(f, "MESSAGE REALTIME PV {}", best.line)?;
    write!(f, "MESSAGE REALTIME BEST {}", best.point)
}
