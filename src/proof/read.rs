//! The text of a proof.

use std::io::{BufRead, Read};

use super::rules::{Rules, Set};
use super::{Claim, Flawed, VerifyError, require};
use crate::game::{Game, Mark, Outcome, Player};

const LONGEST_LINE: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Move,
    Replies,
    Fours,
    Like,
    FollowUp,
    Pairs,
    Potential,
    Choice,
}

/// An earlier step, and the turn that takes the board to the way that it lies there.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) step: u32,
    pub(super) turn: u8,
}

/// One word after a step's kind: `*`, cells joined by `-`, then `@step/turn`. Each part may be missing.
#[derive(Clone, Copy)]
pub(super) struct Item<const W: usize> {
    pub(super) is_wide: bool,
    pub(super) cells: Set<W>,
    pub(super) link: Option<Link>,
}

pub(super) struct Text<'a> {
    input: &'a mut dyn BufRead,
    bytes: Vec<u8>,
    pub(super) line: usize,
}

pub(super) fn flaw(line: usize) -> impl Fn(String) -> VerifyError {
    move |reason| VerifyError::Flaw { line, reason }
}

impl<'a> Text<'a> {
    pub(super) fn new(input: &'a mut dyn BufRead) -> Self {
        Self {
            input,
            bytes: Vec::new(),
            line: 0,
        }
    }

    /// Hands `read` the words of the next line that has any; none at the end of the file.
    pub(super) fn next<T>(
        &mut self,
        read: impl FnOnce(&[&str]) -> Flawed<T>,
    ) -> Result<T, VerifyError> {
        loop {
            self.bytes.clear();
            self.line += 1;
            let length = (&mut self.input)
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut self.bytes)?;
            require(
                (length as u64) < LONGEST_LINE,
                "the line is longer than 1 MiB",
            )
            .map_err(flaw(self.line))?;
            let text = String::from_utf8_lossy(&self.bytes);
            let text = text
                .trim_start_matches('\u{FEFF}')
                .split('#')
                .next()
                .unwrap_or_default();
            let words: Vec<_> = text.split_ascii_whitespace().collect();
            if length == 0 || !words.is_empty() {
                return read(&words).map_err(flaw(self.line));
            }
        }
    }

    pub(super) fn claim(&mut self) -> Result<Claim, VerifyError> {
        self.next(|words| match words {
            ["inarow-proof", version] => require(
                *version == "1",
                "the version is not 1, the only one that this release reads",
            ),
            _ => Err("a proof begins with 'inarow-proof' and its version".to_owned()),
        })?;
        let (game, maker_breaker) = self.next(game)?;
        let (board, to_move) = self.next(|words| {
            let ["board", board, to_move @ ("A" | "B")] = words else {
                return Err(
                    "this should be 'board', its rows joined by '/', and A or B to move".to_owned(),
                );
            };
            let is_row = |row: &str| {
                row.len() == game.cols() && row.bytes().all(|mark| b"XO.".contains(&mark))
            };
            require(
                board.split('/').count() == game.rows() && board.split('/').all(is_row),
                "the board is not one of this game, in X, O and dots",
            )?;
            Ok((
                board.to_string(),
                if *to_move == "A" {
                    Player::A
                } else {
                    Player::B
                },
            ))
        })?;
        let value = self.next(|words| match words {
            ["value", "A"] => Ok(Outcome::A),
            ["value", "B"] => Ok(Outcome::B),
            ["value", "Draw"] if !maker_breaker => Ok(Outcome::Draw),
            _ => Err("this should be 'value' and a result that the game has".to_owned()),
        })?;
        Ok(Claim {
            game,
            maker_breaker,
            board,
            to_move,
            value,
            steps: 0,
        })
    }
}

fn game(words: &[&str]) -> Flawed<(Game, bool)> {
    let ["game", shape, switches @ ..] = words else {
        return Err("this should be 'game', ROWS,COLS,K and any switches".to_owned());
    };
    let numbers: Result<Vec<_>, _> = shape.split(',').map(str::parse).collect();
    let Ok(&[rows, cols, k]) = numbers.as_deref() else {
        return Err("the game is not ROWS,COLS,K".to_owned());
    };
    let (mut game, mut maker_breaker) = (
        Game::new(rows, cols, k).map_err(|error| error.to_string())?,
        false,
    );
    for &switch in switches {
        match switch {
            "gravity" => game = game.with_gravity(true),
            "misere" => game = game.with_misere(true),
            "exact" => game = game.with_exact(true),
            "o-starts" => game = game.with_first(Mark::O),
            "maker-breaker" => maker_breaker = true,
            _ => {
                return Err(
                    "the switches are gravity, misere, exact, maker-breaker and o-starts"
                        .to_owned(),
                );
            }
        }
    }
    require(
        !maker_breaker || !(game.gravity() || game.misere() || game.exact()),
        "maker-breaker goes with no other rule",
    )?;
    Ok((game, maker_breaker))
}

pub(super) fn kind(word: &str) -> Flawed<Kind> {
    Ok(match word {
        "move" => Kind::Move,
        "replies" => Kind::Replies,
        "fours" => Kind::Fours,
        "like" => Kind::Like,
        "follow-up" => Kind::FollowUp,
        "pairs" => Kind::Pairs,
        "potential" => Kind::Potential,
        "choice" => Kind::Choice,
        _ => return Err("there is no such kind of step".to_owned()),
    })
}

/// A link may lead only to one of the `earlier` steps, so there can be no cycle.
pub(super) fn item<const W: usize>(
    word: &str,
    rules: &Rules<W>,
    earlier: usize,
) -> Flawed<Item<W>> {
    let (rows, cols) = (rules.game.rows(), rules.game.cols());
    let (names, link) = word
        .split_once('@')
        .map_or((word, None), |(names, link)| (names, Some(link)));
    let cell = |name: &str| {
        let col = usize::from(name.bytes().next()?.checked_sub(b'a')?);
        let row = rows.checked_sub(name.get(1..)?.parse().ok()?)?;
        (col < cols && row < rows).then_some(row * cols + col)
    };
    let mut cells = Set::NONE;
    for name in names
        .strip_prefix('*')
        .unwrap_or(names)
        .split_terminator('-')
    {
        cells = cells | Set::of([cell(name).ok_or("a cell is not on the board")?]);
    }
    let read = |link: &str| -> Flawed<Link> {
        let (step, turn) = link.split_once('/').unwrap_or((link, "0"));
        let step = step
            .parse()
            .ok()
            .filter(|&step: &u32| (1..=earlier).contains(&(step as usize)));
        let turn = turn.parse().ok().filter(|&turn| rules.allows(turn));
        Ok(Link {
            step: step.ok_or("a link does not lead to an earlier step")? - 1,
            turn: turn.ok_or("a turn is no symmetry of this game")?,
        })
    };
    Ok(Item {
        is_wide: word.starts_with('*'),
        cells,
        link: link.map(read).transpose()?,
    })
}
