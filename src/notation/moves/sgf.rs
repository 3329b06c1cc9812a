//! The main line of a game in Smart Game Format: the first variation at every fork.

use super::{Style, WrittenMove, play};
use crate::game::{Game, Player, Position};
use crate::notation::error::{Fault, Setting, Stage::OtherGame, excerpt};
use crate::notation::{Parser, Reading, StatedRules};

/// `SZ[15]`. A property with several values is several of these.
#[derive(Clone, Copy)]
struct Property<'a> {
    name: &'a str,
    value: &'a str,
}

impl Property<'_> {
    /// Before version 4 of the format, small letters could spell a name out, as in `SiZe` and `Black`.
    fn capitals(self) -> String {
        self.name.chars().filter(char::is_ascii_uppercase).collect()
    }
}

/// A stone, or with `AE` an empty cell, on a point or on the rectangle between two, such as `aa:cc`.
struct Placement<'a> {
    stone: Option<Player>,
    points: &'a str,
}

/// What the properties have said so far.
#[derive(Default)]
struct Record<'a> {
    stated: StatedRules,
    is_gomoku: bool,
    placements: Vec<Placement<'a>>,
    /// The colour of the first move. Black is A.
    first: Option<Player>,
    moves: Vec<WrittenMove<'a>>,
    /// Some sites write a resignation as a last move, `W[resign]`.
    has_resigned: bool,
}

pub(in crate::notation) fn is_record(text: &str) -> bool {
    let tree = text.trim_start().strip_prefix('(');
    tree.is_some_and(|tree| tree.trim_start().starts_with(';'))
}

/// Whether the record says which game it is of. One that cannot be read is of no game that we could give.
pub(in crate::notation) fn names_game(text: &str) -> bool {
    let is_game = |property: &Property<'_>| property.capitals() == "GM";
    main_line(text).map_or(true, |properties| properties.iter().any(is_game))
}

pub(in crate::notation) fn read(text: &str, parser: &Parser) -> Result<Reading, Fault> {
    let mut record = Record::default();
    for property in main_line(text)? {
        record.add(property, parser)?;
    }
    if record.is_gomoku && record.stated.shape().is_none() && !parser.is_shape_given {
        let fault = OtherGame.says("the record is of gomoku, but has no SZ");
        return Err(fault.recommend("give its size with", Setting::Game));
    }
    let game = parser.game_for(&record.stated)?;
    // With nothing set up, whoever moves first is A.
    let start = if record.placements.is_empty() {
        Position::new(game)
    } else {
        record.set_up(game)?
    };
    play(start, Style::Sgf, &record.moves)
}

impl<'a> Record<'a> {
    fn add(&mut self, property: Property<'a>, parser: &Parser) -> Result<(), Fault> {
        let Property { name, value } = property;
        let capitals = property.capitals();
        match capitals.as_str() {
            "GM" if parser.ignores("GM") => Ok(()),
            "GM" => self.add_kind(value),
            "RU" | "SZ" => parser.note(&mut self.stated, &capitals, value),
            "B" => self.add_move(Player::A, property),
            "W" => self.add_move(Player::B, property),
            "AB" | "AW" | "AE" | "PL" if !self.moves.is_empty() => {
                let what = format!(
                    "{name} changes the position after move {}",
                    self.moves.len()
                );
                Err(OtherGame.at(name, format!("{what}: give it as a board")))
            }
            "AB" | "AW" | "AE" => {
                self.placements.push(Placement {
                    stone: colour(&capitals[1..]),
                    points: value,
                });
                Ok(())
            }
            "PL" => {
                let neither = || OtherGame.at(value, "PL is neither B nor W");
                self.first = Some(colour(value.trim()).ok_or_else(neither)?);
                Ok(())
            }
            "" => Err(OtherGame.at(value, "the name of this property has no capital letter")),
            _ => refuse_swallowed_move(property),
        }
    }

    fn add_kind(&mut self, value: &str) -> Result<(), Fault> {
        let game = match value.trim() {
            "4" => {
                self.is_gomoku = true;
                self.stated.suggest(Game::GOMOKU);
                return Ok(());
            }
            "1" => "Go",
            _ => "another game",
        };
        let what = format!("GM[{}] is a record of {game}", excerpt(value));
        let fault = OtherGame.at(value, format!("{what}; k in a row is GM[4]"));
        Err(fault.recommend(
            "to read it all the same, use",
            Setting::Ignore("GM".to_owned()),
        ))
    }

    fn add_move(&mut self, colour: Player, property: Property<'a>) -> Result<(), Fault> {
        let Property { name, value } = property;
        let number = self.moves.len() + 1;
        let is_firsts_turn = number % 2 == 1;
        if (*self.first.get_or_insert(colour) == colour) != is_firsts_turn {
            let message = match number {
                1 => "the first move is not the one that PL gives".to_owned(),
                _ => format!("move {number} is {name}'s, out of turn"),
            };
            return Err(OtherGame.at(name, message));
        }
        if self.has_resigned {
            return Err(OtherGame.at(value, format!("move {number} comes after a resignation")));
        } else if value.eq_ignore_ascii_case("resign") {
            self.has_resigned = true;
            return Ok(());
        }
        let Some(point) = point(value) else {
            let what = format!("move {number}, [{}], is not a point", excerpt(value));
            return Err(OtherGame.at(value, format!("{what}, and nobody may pass")));
        };
        self.moves.push(point);
        Ok(())
    }

    fn set_up(&self, game: Game) -> Result<Position, Fault> {
        let mut cells = vec![None; game.cells()];
        let empty = Position::new(game);
        let corner = |text| Style::Sgf.cell(&empty, point(text)?.numbers);
        let between = |one: usize, other: usize| one.min(other)..=one.max(other);
        for &Placement { stone, points } in &self.placements {
            let (one, other) = points.split_once(':').unwrap_or((points, points));
            let Some((one, other)) = corner(one).zip(corner(other)) else {
                let message = format!("[{}] is not on the board", excerpt(points));
                return Err(OtherGame.at(points, message));
            };
            for row in between(one.row(), other.row()) {
                cells[row * game.cols()..][between(one.col(), other.col())].fill(stone);
            }
        }
        let count = |player| cells.iter().filter(|&&stone| stone == Some(player)).count();
        let to_move = match (self.first, count(Player::A).checked_sub(count(Player::B))) {
            (Some(player), _) => player,
            (None, Some(0)) => Player::A,
            (None, Some(1)) => Player::B,
            _ => {
                let message = "the record sets up stones, but has no PL to say who moves";
                return Err(OtherGame.says(message));
            }
        };
        Position::set_up(game, &cells, to_move).map_err(|error| OtherGame.says(error))
    }
}

/// Read in the wrong encoding, the last byte of a name can escape its `]` or merge with it. The
/// value then runs on to the end of the next property, and a move there would be lost.
fn refuse_swallowed_move(Property { name, value }: Property<'_>) -> Result<(), Fault> {
    match value.rsplit_once('[') {
        Some((before, last)) if before.ends_with(['B', 'W']) && point(last).is_some() => {
            let what = format!("the value of {name} runs on into a move");
            Err(OtherGame.at(
                value,
                format!("{what}: the text may be in another encoding"),
            ))
        }
        _ => Ok(()),
    }
}

fn colour(letter: &str) -> Option<Player> {
    match letter {
        "B" | "b" | "1" => Some(Player::A),
        "W" | "w" | "2" => Some(Player::B),
        _ => None,
    }
}

/// Two small letters: the column, and the row from the top.
pub(in crate::notation) fn point(text: &str) -> Option<WrittenMove<'_>> {
    let &[col @ b'a'..=b'z', row @ b'a'..=b'z'] = text.trim().as_bytes() else {
        return None;
    };
    let numbers = [col, row].map(|letter| i32::from(letter - b'a'));
    Some(WrittenMove { text, numbers })
}

/// The properties up to the first `)`, after which come only other variations.
fn main_line(text: &str) -> Result<Vec<Property<'_>>, Fault> {
    const MORE: &str = "more follows the end of the game: give one game at a time";
    let mut rest = text.trim();
    let mut name = "";
    let mut properties = Vec::new();
    let mut depth = 0_usize;
    let mut is_on_main_line = true;
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        match c {
            '(' => depth += 1,
            ')' if depth > 1 => {
                depth -= 1;
                is_on_main_line = false;
            }
            ')' if rest.len() == 1 => return Ok(properties),
            ')' => return Err(OtherGame.at(rest[1..].trim_start(), MORE)),
            '[' => {
                let Some(end) = value_end(rest) else { break };
                if is_on_main_line {
                    let value = &rest[1..end];
                    properties.push(Property { name, value });
                }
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
