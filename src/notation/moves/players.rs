//! What a move list says about who played each move, which must agree with the order of play.

use crate::game::{Mark, Player, Position};
use crate::notation::error::{Fault, Setting, Stage::BadMove, excerpt};

/// A turn without a stone.
pub(super) const NO_MOVE: &str = "--";
/// Under swap2 the colours are chosen after three stones, or after five.
const STONES_BEFORE_CHOICE: [usize; 2] = [3, 5];

/// A player's mark, colour or name in a move list, or [`NO_MOVE`].
#[derive(Clone, Copy)]
pub(super) struct Tag<'a> {
    text: &'a str,
    /// How many tokens come before it.
    follows: usize,
}

impl<'a> Tag<'a> {
    pub(super) fn new(text: &'a str, follows: usize) -> Self {
        Self { text, follows }
    }
}

/// `word` is in lower case.
pub(super) fn is_colour(word: &str) -> bool {
    matches!(word, "black" | "white" | "red" | "yellow")
}

/// Checks the tags of a list of so many `moves` from `start`, each of which is so many tokens.
pub(super) fn check(
    tags: &[Tag<'_>],
    moves: usize,
    tokens_each: usize,
    start: &Position,
) -> Result<(), Fault> {
    let is_whole_game = *start == Position::new(start.game());
    if tags.is_empty() || is_whole_game && is_swap2(tags) {
        return Ok(());
    } else if let Some(pass) = tags.iter().find(|tag| tag.text == NO_MOVE) {
        return Err(BadMove.at(pass.text, "this turn has no move, and nobody may pass"));
    } else if tags.len() != moves || !one_for_each_move(tags, tokens_each) {
        return Err(BadMove.at(tags[0].text, "name the player of every move, or of none"));
    }
    let turns = [start.mover(), start.mover().opponent()];
    let has_w = tags.iter().any(|tag| tag.text.eq_ignore_ascii_case("w"));
    for (at, &Tag { text, .. }) in tags.iter().enumerate() {
        let word = text.to_ascii_lowercase();
        let mark = match word.as_str() {
            "x" => Some(Mark::X),
            "o" => Some(Mark::O),
            _ => None,
        };
        let is_like = |other: usize| text.eq_ignore_ascii_case(tags[other].text);
        let player = match (mark, word.as_str()) {
            (Some(mark), _) => Some(start.game().player(mark)),
            (_, "a") => Some(Player::A),
            (_, "b") if !has_w => Some(Player::B),
            // Only a whole game shows which colour started. Otherwise that is Black, as in gomoku.
            (_, "black" | "b") if !is_whole_game => Some(Player::A),
            (_, "white" | "w") if !is_whole_game => Some(Player::B),
            _ if is_like(0) => Some(turns[0]),
            _ => is_like(1).then_some(turns[1]),
        };
        if player != Some(turns[at % 2]) {
            let number = start.ply() + at + 1;
            let message = format!("move {number} is {}'s, out of turn", excerpt(text));
            let fault = BadMove.at(text, message);
            return Err(match mark.filter(|_| is_whole_game && at == 0) {
                Some(mark) => {
                    fault.recommend(&format!("if {text} starts, use"), Setting::First(mark))
                }
                None => fault,
            });
        }
    }
    Ok(())
}

/// Whether each tag stands before its move, or each after it.
fn one_for_each_move(tags: &[Tag<'_>], tokens_each: usize) -> bool {
    let stand_from = |first| {
        (first..)
            .zip(tags)
            .all(|(at, tag)| tag.follows == at * tokens_each)
    };
    stand_from(0) || stand_from(1)
}

/// Whether the tags are only a swap2 opening, as PlayOK writes it: `1. d4 k9 2. e5 white 3. -- k10`.
///
/// One player names a colour, and a [`NO_MOVE`] keeps each player in their own column. Neither is a
/// move, and the stones alternate as always.
fn is_swap2(tags: &[Tag<'_>]) -> bool {
    let is_choice = |tag: &&Tag<'_>| {
        tag.text.eq_ignore_ascii_case("black") || tag.text.eq_ignore_ascii_case("white")
    };
    let choices = tags.iter().filter(is_choice).count();
    let is_in_opening = |tag: &Tag<'_>| {
        (is_choice(&tag) && STONES_BEFORE_CHOICE.contains(&tag.follows))
            || (tag.text == NO_MOVE && tag.follows <= STONES_BEFORE_CHOICE[1])
    };
    choices == 1 && tags.iter().all(is_in_opening)
}
