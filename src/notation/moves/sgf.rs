//! The main line of a game in Smart Game Format: the first variation at every fork.

use super::{Step, Style, replay};
use crate::game::{Game, Player, Position};
use crate::notation::error::{Fault, Setting, Stage::OtherGame, excerpt};
use crate::notation::{Parser, Reading};

pub(in crate::notation) fn is_record(text: &str) -> bool {
    let tree = text.trim_start().strip_prefix('(');
    tree.is_some_and(|tree| tree.trim_start().starts_with(';'))
}

pub(in crate::notation) fn read(text: &str, parser: &Parser) -> Result<Reading, Fault> {
    let (mut size, mut is_gomoku, mut rules) = (None, false, "");
    let (mut placed, mut steps, mut first) = (Vec::new(), Vec::new(), None);
    for (name, value) in main_line(text)? {
        // Before FF[4], small letters could spell a name out, as in `SiZe` and `Black`.
        let capitals: String = name.chars().filter(char::is_ascii_uppercase).collect();
        let (made, number, written) = (steps.len(), steps.len() + 1, || excerpt(value));
        let bad_name = |message: &str| Err(OtherGame.at(name, message));
        let bad_value = |message: &str| Err(OtherGame.at(value, message));
        let mover = colour(&capitals);
        let is_in_turn =
            mover.is_none_or(|mover| (*first.get_or_insert(mover) == mover) == (made % 2 == 0));
        match (&*capitals, value.trim()) {
            ("GM", "4") => is_gomoku = true,
            ("GM", kind) => {
                let game = if kind == "1" { "Go" } else { "another game" };
                let what = format!("GM[{}] is a record of {game}", written());
                return bad_value(&format!("{what}; k in a row is GM[4]"));
            }
            ("RU", _) => rules = value,
            ("SZ", _) => size = Some(value),
            _ if !is_in_turn && made == 0 => {
                return bad_name("the first move is not the one that PL gives");
            }
            _ if !is_in_turn => {
                return bad_name(&format!("move {number} is {name}'s, out of turn"));
            }
            ("B" | "W", _) if let Some(step) = point(value) => steps.push(step),
            ("B" | "W", _) => {
                let what = format!("move {number}, [{}], is not a point", written());
                return bad_value(&format!("{what}, and nobody may pass"));
            }
            ("AB" | "AW" | "AE" | "PL", _) if made > 0 => {
                let what = format!("{name} changes the position after move {made}");
                return bad_name(&format!("{what}: give it as a board"));
            }
            ("AB" | "AW" | "AE", _) => placed.push((colour(&capitals[1..]), value)),
            ("PL", letter) if let Some(player) = colour(letter) => first = Some(player),
            ("PL", _) => return bad_value("PL is neither B nor W"),
            ("", _) => return bad_value("the name of this property has no capital letter"),
            _ => {}
        }
    }
    let game = match size {
        Some(size) => game_on(size, is_gomoku, parser).map_err(|fault| fault.at(size))?,
        None if is_gomoku && !parser.is_shape_given => {
            let fault = OtherGame.says("the record is of gomoku, but has no SZ");
            return Err(fault.recommend("give its size with", Setting::Game));
        }
        None => parser.game,
    };
    // With nothing set up, whoever moves first is A.
    let start = match placed[..] {
        [] => Position::new(game),
        _ => set_up(game, &placed, first)?,
    };
    replay(start, Style::Sgf, &steps, rules)
}

fn game_on(size: &str, is_gomoku: bool, parser: &Parser) -> Result<Game, Fault> {
    let (cols, rows) = size.split_once(':').unwrap_or((size, size));
    let (Ok(rows), Ok(cols)) = (rows.trim().parse::<usize>(), cols.trim().parse()) else {
        return Err(OtherGame.says("SZ does not hold a size"));
    };
    let k = (is_gomoku && rows.max(cols) >= 5).then_some(5);
    parser.game_on((rows, cols), k)
}

fn colour(letter: &str) -> Option<Player> {
    match letter {
        "B" | "b" | "1" => Some(Player::A),
        "W" | "w" | "2" => Some(Player::B),
        _ => None,
    }
}

/// What is put on a point, or on the rectangle between two corners such as `aa:cc`.
type Placed<'a> = (Option<Player>, &'a str);

/// Black is A.
fn set_up(game: Game, placed: &[Placed], first: Option<Player>) -> Result<Position, Fault> {
    let (mut cells, empty) = (vec![None; game.cells()], Position::new(game));
    for &(stone, value) in placed {
        let corner = |text| Style::Sgf.cell(&empty, point(text)?.1);
        let (one, other) = value.split_once(':').unwrap_or((value, value));
        let Some((one, other)) = corner(one).zip(corner(other)) else {
            let message = format!("[{}] is not on the board", excerpt(value));
            return Err(OtherGame.at(value, message));
        };
        let between = |one: usize, other: usize| one.min(other)..=one.max(other);
        for row in between(one.row(), other.row()) {
            cells[row * game.cols()..][between(one.col(), other.col())].fill(stone);
        }
    }
    let count = |player| cells.iter().filter(|&&stone| stone == Some(player)).count();
    let lead = count(Player::A).wrapping_sub(count(Player::B));
    let Some(to_move) = first.or(Player::BOTH.get(lead).copied()) else {
        return Err(OtherGame.says("the record sets up stones, but has no PL to say who moves"));
    };
    Position::set_up(game, &cells, to_move).map_err(|error| OtherGame.says(error))
}

pub(in crate::notation) fn point(text: &str) -> Option<Step<'_>> {
    let &[col @ b'a'..=b'z', row @ b'a'..=b'z'] = text.trim().as_bytes() else {
        return None;
    };
    Some((text, [col, row].map(|letter| i32::from(letter - b'a'))))
}

/// Each property's name and value up to the first `)`, after which come only other variations.
fn main_line(text: &str) -> Result<Vec<(&str, &str)>, Fault> {
    const MORE: &str = "more follows the end of the game: give one game at a time";
    let (mut rest, mut name) = (text.trim(), "");
    let (mut properties, mut depth, mut on_main_line) = (Vec::new(), 0_usize, true);
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        match c {
            '(' => depth += 1,
            ')' if depth > 1 => (depth, on_main_line) = (depth - 1, false),
            ')' if rest.len() == 1 => return Ok(properties),
            ')' => return Err(OtherGame.at(rest[1..].trim_start(), MORE)),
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
            _ => return Err(OtherGame.at(&rest[..length], "this is not part of an SGF record")),
        }
        rest = &rest[length..];
    }
    Err(OtherGame.at(rest, "the SGF record is cut short"))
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
