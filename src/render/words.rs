//! Phrases that several commands print.

use std::fmt::Display;

use crate::rules::{Game, Player};

pub(crate) const LEGALITY_UNKNOWN: &str =
    "a limit was reached before an order of drops that builds this board was found or ruled out";

/// A whole number with commas between its thousands.
pub(crate) fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 move`, `2 moves`.
pub(crate) fn plural(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

pub(crate) fn or_unknown(proved: Option<impl Display>) -> String {
    proved.map_or_else(|| "unknown".to_owned(), |proved| proved.to_string())
}

/// A player with their mark: `A (X)`.
pub(crate) fn player(game: Game, player: Player) -> String {
    format!("{player} ({})", game.mark(player))
}

/// The rules in a sentence.
pub(crate) fn rules(game: Game) -> String {
    format!(
        "{}×{} board{}, {} in a row {}, {} starts",
        game.rows(),
        game.cols(),
        if game.gravity() { " with gravity" } else { "" },
        game.k(),
        if game.misere() { "loses" } else { "wins" },
        game.mark(Player::A),
    )
}
