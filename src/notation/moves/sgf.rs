//! The main line of a game in Smart Game Format: the first variation at every fork.

use super::{Record, Step, Style};
use crate::game::{Game, Player, Position};
use crate::notation::error::{Fault, Setting, Stage, excerpt};
use crate::notation::parser::Given;

/// SGF's number for gomoku and renju.
const GOMOKU: &str = "4";

pub(in crate::notation) fn is_record(text: &str) -> bool {
    text.trim_start()
        .strip_prefix('(')
        .is_some_and(|tree| tree.trim_start().starts_with(';'))
}

pub(in crate::notation) fn read<'a>(text: &'a str, given: Given) -> Result<Record<'a>, Fault> {
    let (mut steps, mut last_mover) = (Vec::new(), None);
    let (mut size, mut is_gomoku, mut rules) = (None, false, "");
    let (mut placed, mut first) = (Vec::new(), None);
    for (name, value) in main_line(text)? {
        // Before FF[4], small letters could spell a name out, as in `SiZe` and `Black`.
        let capitals: String = name.chars().filter(char::is_ascii_uppercase).collect();
        if steps.is_empty()
            && let Some(mover) = colour(&capitals)
            && *first.get_or_insert(mover) != mover
        {
            return Err(broken(name, "the first move is not the one that PL gives"));
        }
        match &*capitals {
            "GM" if value.trim() == GOMOKU => is_gomoku = true,
            "GM" => {
                let game = if value.trim() == "1" {
                    "Go"
                } else {
                    "another game"
                };
                return Err(broken(
                    value,
                    format_args!(
                        "GM[{}] is a record of {game}; k in a row is GM[{GOMOKU}]",
                        excerpt(value)
                    ),
                ));
            }
            "RU" => rules = value,
            "SZ" => size = Some(value),
            "B" | "W"
                if last_mover
                    .replace(capitals.clone())
                    .is_some_and(|last| last == capitals) =>
            {
                return Err(broken(
                    name,
                    format_args!("move {} is {name}'s, out of turn", steps.len() + 1),
                ));
            }
            "B" | "W" => steps.push(point(value).ok_or_else(|| {
                let (number, written) = (steps.len() + 1, excerpt(value));
                broken(
                    value,
                    format_args!("move {number}, [{written}], is not a point, and nobody may pass"),
                )
            })?),
            "AB" | "AW" | "AE" | "PL" if !steps.is_empty() => {
                return Err(broken(
                    name,
                    format_args!(
                        "{name} changes the position after move {}: give it as a board",
                        steps.len()
                    ),
                ));
            }
            "AB" | "AW" | "AE" => placed.push((colour(&capitals[1..]), value)),
            "PL" => {
                first = Some(
                    colour(value.trim()).ok_or_else(|| broken(value, "PL is neither B nor W"))?,
                )
            }
            "" => {
                return Err(broken(
                    value,
                    "the name of this property has no capital letter",
                ));
            }
            _ => {}
        }
    }
    let game = match size {
        Some(value) => {
            let (cols, rows) = value.split_once(':').unwrap_or((value, value));
            let (Ok(rows), Ok(cols)) = (rows.trim().parse::<usize>(), cols.trim().parse()) else {
                return Err(broken(value, "SZ does not hold a size"));
            };
            let given = if is_gomoku && rows.max(cols) >= 5 {
                given.or_k(5)
            } else {
                given
            };
            given.game_on(rows, cols).map_err(|fault| fault.at(value))?
        }
        None if is_gomoku && !given.shape_given => {
            return Err(broken("", "the record is of gomoku, but has no SZ")
                .recommend("give its size with", Setting::Game));
        }
        None => given.game,
    };
    let start = match (&placed[..], first) {
        // With nothing set up, whoever moves first is A.
        ([], _) => Position::new(game),
        _ => set_up(game, &placed, first)?,
    };
    Ok(Record {
        start,
        steps,
        rules,
    })
}

fn colour(letter: &str) -> Option<Player> {
    match letter {
        "B" | "b" | "1" => Some(Player::A),
        "W" | "w" | "2" => Some(Player::B),
        _ => None,
    }
}

/// Black is A. Each value is a point, or two corners of a rectangle such as `aa:cc`.
fn set_up(
    game: Game,
    placed: &[(Option<Player>, &str)],
    first: Option<Player>,
) -> Result<Position, Fault> {
    let (mut cells, empty) = (vec![None; game.cells()], Position::new(game));
    for &(stone, value) in placed {
        let corner = |text| Style::Sgf.cell(&empty, point(text)?.numbers);
        let (one, other) = value.split_once(':').unwrap_or((value, value));
        let (one, other) = corner(one).zip(corner(other)).ok_or_else(|| {
            broken(
                value,
                format_args!("[{}] is not on the board", excerpt(value)),
            )
        })?;
        for row in one.row().min(other.row())..=one.row().max(other.row()) {
            cells[row * game.cols()..][one.col().min(other.col())..=one.col().max(other.col())]
                .fill(stone);
        }
    }
    let count = |player| cells.iter().filter(|&&stone| stone == Some(player)).count();
    let by_count = count(Player::A)
        .checked_sub(count(Player::B))
        .and_then(|lead| Player::BOTH.get(lead).copied());
    let to_move = first.or(by_count).ok_or_else(|| {
        broken(
            "",
            "the record sets up stones, but has no PL to say who moves",
        )
    })?;
    Position::set_up(game, &cells, to_move).map_err(|error| broken("", error))
}

pub(in crate::notation) fn point(text: &str) -> Option<Step<'_>> {
    match *text.trim().as_bytes() {
        [col @ b'a'..=b'z', row @ b'a'..=b'z'] => Some(Step {
            text,
            numbers: [col, row].map(|letter| i32::from(letter - b'a')),
        }),
        _ => None,
    }
}

fn broken(part: &str, message: impl std::fmt::Display) -> Fault {
    Fault::new(Stage::OtherGame, message).at(part)
}

/// Each property's name and value up to the first `)`, after which come only other variations.
fn main_line(text: &str) -> Result<Vec<(&str, &str)>, Fault> {
    let (mut rest, mut name) = (text.trim(), "");
    let (mut properties, mut depth, mut on_main_line) = (Vec::new(), 0_usize, true);
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        match c {
            '(' => depth += 1,
            ')' if depth > 1 => (depth, on_main_line) = (depth - 1, false),
            ')' if rest.len() == 1 => return Ok(properties),
            ')' => {
                return Err(broken(
                    rest[1..].trim_start(),
                    "more follows the end of the game: give one game at a time",
                ));
            }
            '[' => {
                let Some(end) = value_end(rest) else { break };
                properties.extend(on_main_line.then(|| (name, &rest[1..end])));
                length = end + 1;
            }
            ';' => name = "",
            _ if c.is_ascii_alphabetic() => {
                length = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
                name = &rest[..length];
            }
            _ if c.is_whitespace() => {}
            _ => return Err(broken(&rest[..length], "this is not part of an SGF record")),
        }
        rest = &rest[length..];
    }
    Err(broken(rest, "the SGF record is cut short"))
}

/// Where the first `]` that no backslash escapes is.
pub(in crate::notation) fn value_end(text: &str) -> Option<usize> {
    let mut escaped = false;
    text.bytes().position(|byte| {
        let ends = byte == b']' && !escaped;
        escaped = byte == b'\\' && !escaped;
        ends
    })
}
