//! An analysis in words, which the terminal and the pictures share.

use super::{Analysis, Fate, Line, MoveValue};
use crate::advice::Advice;
use crate::game::{Cell, Game, Outcome, Player, Status};
use crate::notation::Reading;
use crate::runtime::ColdSort;

/// More lines than this make a tangle.
const MOST_LINES: usize = 8;

/// An [`Analysis`] in words.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// What the status means here.
    pub status: String,
    /// What perfect play leads to, unless the game is over.
    pub value: Option<String>,
    /// What the best moves do, where that is quickly said.
    pub why: Option<String>,
    /// Under renju, the cells where Black would foul, each with its reason.
    pub forbidden: Option<String>,
    /// Which lines follow, or why none does; empty for a full board.
    pub heading: String,
    /// The lines made, or the open ones of most interest, each with what it still needs.
    pub lines: Vec<String>,
    /// The cells of the lines made.
    pub made: Vec<Cell>,
}

impl Analysis {
    /// Says what the status and the value mean, and which lines are behind them. Cells are named as
    /// in `reading`.
    pub fn explain(&self, reading: &Reading) -> Explanation {
        let game = self.board.game();
        let (heading, shown) = shown_lines(self);
        let made = shown.iter().filter(|line| line.fate == Fate::Made);
        Explanation {
            status: status_meaning(self),
            value: value_meaning(self),
            why: why(self, reading),
            forbidden: forbidden(self, reading),
            heading,
            lines: shown
                .iter()
                .map(|line| line_story(game, reading, line))
                .collect(),
            made: made
                .flat_map(|line| line.cells)
                .map(|cell| game.cell(cell))
                .collect(),
        }
    }

    /// What one piece of its advice promises: `about 62%`, or `proved win` and the like.
    pub fn outlook(&self, advice: &Advice) -> String {
        let option = self.moves.iter().find(|option| option.cell == advice.cell);
        match option.and_then(|option| option.value).map(Outcome::winner) {
            None => format!("about {}", advice.chance),
            Some(None) => "proved draw".to_owned(),
            Some(winner) if winner == self.to_move => "proved win".to_owned(),
            Some(Some(_)) => "proved loss".to_owned(),
        }
    }

    /// Whether the move to `cell` is proved to be one of the best.
    pub fn is_best(&self, cell: Cell) -> bool {
        self.best.as_ref().is_some_and(|best| best.contains(&cell))
    }
}

impl MoveValue {
    /// The result for `mover`, who makes the move: `win`, `draw`, `lose` or `?`.
    pub fn verdict(&self, mover: Player) -> &'static str {
        match self.value.map(|value| value.winner()) {
            None => "?",
            Some(None) => "draw",
            Some(Some(winner)) if winner == mover => "win",
            Some(Some(_)) => "lose",
        }
    }
}

fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn status_meaning(analysis: &Analysis) -> String {
    let game = analysis.board.game();
    match (analysis.status, analysis.can_win.as_deref()) {
        (None, _) => "A limit ended the search for a continuation with a winner.".to_owned(),
        (Some(Status::Draw), _) => "The board is full and nobody has a line.".to_owned(),
        (Some(Status::DeadDraw), _) => {
            "Nobody can win any more, however the game goes on.".to_owned()
        }
        (Some(Status::Winnable), winners) => {
            let who = match winners {
                Some(&[winner]) => format!("Only {}", game.player_name(winner)),
                Some(_) => "Either player".to_owned(),
                None => "Somebody".to_owned(),
            };
            format!("{who} can still win, if the moves allow it.")
        }
        (Some(status), _) => {
            let winner = if status == Status::A {
                Player::A
            } else {
                Player::B
            };
            let reason = match analysis.board.foul() {
                Some(foul) => format!(": Black's {foul} is a foul"),
                None if game.misere() => ": the other player made a line".to_owned(),
                None => String::new(),
            };
            format!("{} has won{reason}.", game.player_name(winner))
        }
    }
}

fn value_meaning(analysis: &Analysis) -> Option<String> {
    analysis.to_move?;
    Some(match analysis.value.map(|value| value.winner()) {
        None => "A limit ended the search before the result of perfect play was proved.".to_owned(),
        Some(None) => "Nobody can force a win: perfect play draws.".to_owned(),
        Some(Some(winner)) => {
            let length = match (analysis.plies, &analysis.forced_win) {
                (Some(plies), _) => plural(plies, "move"),
                (None, Some(win)) => format!("at most {}", plural(win.at_most, "move")),
                (None, None) => "an unknown number of moves".to_owned(),
            };
            format!(
                "{} can force a win in {length}, counting both players'.",
                analysis.board.game().player_name(winner)
            )
        }
    })
}

fn why(analysis: &Analysis, reading: &Reading) -> Option<String> {
    if analysis.reasons.is_empty() {
        return None;
    }
    let mut reasons = analysis.reasons.clone();
    reasons.cold_sort_by_key(|given| given.reason);
    let phrases = reasons
        .chunk_by(|one, next| one.reason == next.reason)
        .map(|alike| {
            let names: Vec<_> = alike.iter().map(|given| reading.name(given.cell)).collect();
            format!("{} {}", names.join(" or "), alike[0].reason)
        });
    Some(phrases.collect::<Vec<_>>().join("; ") + ".")
}

/// `h8 (double three), j9 (overline).`
fn forbidden(analysis: &Analysis, reading: &Reading) -> Option<String> {
    let fouls = analysis.forbidden.iter().zip(&analysis.fouls);
    let phrases: Vec<_> = fouls
        .map(|(&cell, foul)| format!("{} ({foul})", reading.name(cell)))
        .collect();
    (!phrases.is_empty()).then(|| phrases.join(", ") + ".")
}

/// The lines to show, and a heading that says which they are.
pub(crate) fn shown_lines(analysis: &Analysis) -> (String, &[Line]) {
    let game = analysis.board.game();
    let lines = &analysis.lines[..];
    if analysis.to_move.is_none() {
        let heading = match lines.len() {
            0 => "",
            1 => "Line made",
            _ => "Lines made",
        };
        return (heading.to_owned(), lines);
    }
    if lines.is_empty() {
        let is_possible = game.k() <= game.rows().max(game.cols());
        let reason = if is_possible {
            "each holds both marks"
        } else {
            "none fits on this board"
        };
        return (format!("No line is open: {reason}"), lines);
    }
    let count = |player| {
        format!(
            "{} for {}",
            lines.iter().filter(|line| line.player == player).count(),
            game.mark(player)
        )
    };
    let heading = format!("Open lines: {}, {}", count(Player::A), count(Player::B));
    // A dead draw is explained by all its open lines; otherwise only those begun are of interest.
    let begun = lines
        .iter()
        .take_while(|line| line.gaps < game.k() && line.fate == Fate::Fillable)
        .count();
    if analysis.status == Some(Status::DeadDraw) || lines.len() <= MOST_LINES {
        return (heading, lines);
    }
    match begun.min(MOST_LINES) {
        0 => (heading, &[]),
        shown => (
            format!("{heading}; the {shown} nearest to full"),
            &lines[..shown],
        ),
    }
}

/// `O a1–c1 needs 1 cell, but O has no move left`.
fn line_story(game: Game, reading: &Reading, line: &Line) -> String {
    let mark = game.mark(line.player);
    let name = format!("{mark} {}", reading.line_name(line.ends));
    let obstacle = match line.fate {
        Fate::Made => return name,
        Fate::Fillable | Fate::Unknown => String::new(),
        Fate::TooFewMoves(0) => format!(", but {mark} has no move left"),
        Fate::TooFewMoves(left) => format!(", but {mark} has {} left", plural(left, "move")),
        Fate::WrongTurns => format!(", but every order of drops gives {} one", mark.other()),
    };
    format!("{name} needs {}{obstacle}", plural(line.gaps, "cell"))
}
