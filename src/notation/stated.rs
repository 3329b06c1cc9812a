//! What a record says about its own rules, in tags such as SGF's `RU[1]` or in the columns of a table.
//!
//! Each such statement is obeyed, or refused by name. A rule that we do not know is refused too,
//! since a game that is judged by other rules than its own may get another result.

use serde_json::{Map, Value};

use super::error::Stage::OtherGame;
use super::error::{Fault, ParseError, SLOT, Setting, excerpt};
use super::parser::Parser;
use super::text::words;
use crate::game::{Game, GameError, Mark, Player};

/// The rules that one record states. [`Parser::obeying`] joins them with the user's.
///
/// ```
/// use inarow::{Game, Parser, StatedRules};
///
/// let mut stated = StatedRules::default();
/// stated.add("board_size", "15")?;
/// stated.add("rule", "exact five")?;
/// let parser = Parser::new(Game::TICTACTOE).with_any_game();
/// assert_eq!(parser.obeying(&stated)?.game(), Game::GOMOKU_STANDARD);
/// assert!(stated.add("rule", "caro").is_err());
/// # Ok::<(), inarow::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StatedRules {
    rows: Option<usize>,
    cols: Option<usize>,
    k: Option<usize>,
    /// A game such as gomoku is played on many boards, so its name only fills in what nobody gives.
    named: Option<Game>,
    gravity: Option<bool>,
    misere: Option<bool>,
    exact: Option<bool>,
    renju: Option<bool>,
    /// In gomoku, "standard" means exactly five. In any other game it means nothing special.
    is_standard: bool,
    /// Gomocup's rule 1 is exactly five, and nobody knows what that number means in another game.
    is_gomocups_exact: bool,
    first: Option<Mark>,
}

/// What a tag is about.
#[derive(Clone, Copy)]
enum Subject {
    Game,
    PlayOkType,
    Rule,
    Size,
    Rows,
    Cols,
    LineLength,
    Gravity,
    Misere,
    Exact,
    Renju,
    First,
}

impl Subject {
    fn of(name: &str) -> Option<Self> {
        Some(match words(name).concat().as_str() {
            "game" | "mode" | "gamemode" => Self::Game,
            "gametype" => Self::PlayOkType,
            "ru" | "rule" | "rules" | "ruleset" | "ruletype" | "variant" => Self::Rule,
            "sz" | "size" | "boardsize" => Self::Size,
            "rows" => Self::Rows,
            "cols" | "columns" => Self::Cols,
            "k" | "winlength" | "inarow" => Self::LineLength,
            "gravity" => Self::Gravity,
            "misere" | "misère" | "ismisere" => Self::Misere,
            "exact" => Self::Exact,
            "renju" => Self::Renju,
            "first" | "firstplayer" | "starter" | "startingplayer" => Self::First,
            _ => return None,
        })
    }
}

/// Renju, and the opening protocols that are used only with it.
const RENJU: [&str; 7] = [
    "renju",
    "rif",
    "sakata",
    "soosyrv",
    "taraguchi",
    "tarannikov",
    "yamaguchi",
];
/// Other relatives whose rules we do not have.
const FOREIGN: [&str; 8] = [
    "caro",
    "continuous",
    "keryo",
    "ninuki",
    "omok",
    "pente",
    "popout",
    "ultimate",
];
/// Words that may stand in a rule's name, and that change no result. The opening protocols among
/// them only limit where the first stones go.
const NEUTRAL: [&str; 16] = [
    "a", "classic", "default", "five", "game", "in", "long", "normal", "opening", "or", "pro",
    "row", "rule", "rules", "style", "swap",
];

impl StatedRules {
    /// Whether a tag or a column of this name speaks of the rules. The names are listed in
    /// `docs/notation.md`.
    pub fn is_about_rules(name: &str) -> bool {
        Subject::of(name).is_some()
    }

    /// Notes what a tag says. A tag that is not about the rules, or is empty, says nothing.
    ///
    /// # Errors
    /// If it names rules that we do not have, or its value is not understood.
    pub fn add(&mut self, name: &str, value: &str) -> Result<(), ParseError> {
        let value = value.trim();
        let Some(subject) = Subject::of(name).filter(|_| !value.is_empty()) else {
            return Ok(());
        };
        self.add_about(subject, value).map_err(|complaint| {
            let message = format!("{} is '{}', {complaint}", excerpt(name), excerpt(value));
            let advice = "to judge the record without that, use";
            let ignore = Setting::Ignore(excerpt(name));
            OtherGame.at(value, message).recommend(advice, ignore)
        })
    }

    /// The error is a phrase that follows the value.
    fn add_about(&mut self, subject: Subject, value: &str) -> Result<(), String> {
        match subject {
            Subject::Game => self.add_game(value)?,
            Subject::PlayOkType => self.add_playok_type(value)?,
            Subject::Rule => self.add_rule(value)?,
            Subject::Size => self.add_size(value)?,
            Subject::Rows => self.rows = Some(number(value)?),
            Subject::Cols => self.cols = Some(number(value)?),
            Subject::LineLength => self.k = Some(number(value)?),
            Subject::Gravity => self.gravity = Some(switch(value)?),
            Subject::Misere => self.misere = Some(switch(value)?),
            Subject::Exact => self.exact = Some(switch(value)?),
            Subject::Renju if switch(value)? => self.name_renju(),
            Subject::Renju => self.renju = Some(false),
            Subject::First => self.first = Some(mark(value)?),
        }
        Ok(())
    }

    /// The whole game as our own JSON has it, or its name. Anything else is a game's title or number.
    fn add_game(&mut self, value: &str) -> Result<(), String> {
        if value.starts_with('{') && value.contains("rows") {
            // pandas writes a nested object into CSV as Python prints it.
            let json = value.replace('\'', "\"");
            let json = json.replace("True", "true").replace("False", "false");
            let members: Map<String, Value> =
                serde_json::from_str(&json).map_err(|_| "which is not JSON")?;
            for (name, value) in &members {
                let complaint = || format!("in which {} is not understood", excerpt(name));
                let subject = Subject::of(name).ok_or_else(complaint)?;
                let text = value.to_string();
                self.add_about(subject, text.trim_matches('"'))
                    .map_err(|_| complaint())?;
            }
        } else if !value.starts_with(['(', '[', '{']) {
            refuse_foreign(value)?;
            let mut titled = *self;
            if value.starts_with(char::is_alphabetic) && titled.add_rule(value).is_ok() {
                *self = titled;
            } else if words(value)
                .iter()
                .any(|word| RENJU.contains(&word.as_str()))
            {
                self.name_renju();
            }
        }
        Ok(())
    }

    /// PlayOK writes `61,15` for gomoku on 15×15, which it plays with exactly five.
    fn add_playok_type(&mut self, value: &str) -> Result<(), String> {
        let mut parts = value.split(',').map(str::trim);
        match parts.next() {
            Some("61") => {
                self.name(Game::GOMOKU);
                self.exact = Some(true);
                parts.next().map_or(Ok(()), |size| self.add_size(size))
            }
            _ if value.starts_with(char::is_alphabetic) => self.add_game(value),
            _ => Err("which is not gomoku's number, 61".to_owned()),
        }
    }

    fn add_rule(&mut self, value: &str) -> Result<(), String> {
        if let Ok(bits) = value.parse() {
            return self.add_gomocup_rule(bits);
        }
        refuse_foreign(value)?;
        if let Some((k, _)) = value
            .to_lowercase()
            .replace('-', " ")
            .split_once("in a row")
            && let Ok(k) = k.trim().parse()
        {
            self.k = Some(k);
        }
        let mut spelt = words(value).join(" ");
        for (name, game) in [
            ("connect four", Game::CONNECT4),
            ("connectfour", Game::CONNECT4),
            ("tic tac toe", Game::TICTACTOE),
            ("tictactoe", Game::TICTACTOE),
            ("noughts and crosses", Game::TICTACTOE),
            ("gomoku", Game::GOMOKU),
        ] {
            if spelt.contains(name) {
                self.name(game);
                spelt = spelt.replace(name, "");
            }
        }
        for word in spelt.split_whitespace() {
            match word {
                "connect" if value.ends_with('4') => self.name(Game::CONNECT4),
                "free" | "freestyle" | "fast" | "fastgame" | "more" => self.exact = Some(false),
                "exact" | "exactly" => self.exact = Some(true),
                "standard" => self.is_standard = true,
                "misere" | "misère" => self.misere = Some(true),
                "gravity" => self.gravity = Some(true),
                _ if RENJU.contains(&word) => self.name_renju(),
                _ if NEUTRAL.contains(&word) => {}
                _ => return Err("which is not a rule that we know".to_owned()),
            }
        }
        if self.named.is_none() && words(value).iter().any(|word| word == "five") {
            self.name(Game::GOMOKU);
        }
        Ok(())
    }

    /// The Gomocup protocol's sum of 1 (exactly five), 2 (continuous), 4 (renju) and 8 (caro).
    fn add_gomocup_rule(&mut self, bits: u32) -> Result<(), String> {
        match bits {
            0 | 1 => {
                self.exact = Some(bits == 1);
                self.is_gomocups_exact = bits == 1;
                Ok(())
            }
            4 | 5 => {
                self.name_renju();
                Ok(())
            }
            2 | 3 | 6 | 7 => refuse_foreign("continuous"),
            8..16 => refuse_foreign("caro"),
            _ => Err("which is not a rule that we know".to_owned()),
        }
    }

    /// One side of a square, or SGF's `columns:rows`. `7x6` does not say which is which.
    fn add_size(&mut self, value: &str) -> Result<(), String> {
        let (cols, rows) = value
            .split_once([':', 'x', 'X', '×'])
            .unwrap_or((value, value));
        let rows = number(rows)?;
        let cols = number(cols)?;
        if rows != cols && !value.contains(':') {
            return Err("which does not say whether the rows or the columns come first".to_owned());
        }
        self.set_shape(rows, cols);
        Ok(())
    }

    pub(super) fn set_shape(&mut self, rows: usize, cols: usize) {
        self.rows = Some(rows);
        self.cols = Some(cols);
    }

    /// Takes the board and the line length from `game`, unless they are given.
    pub(super) fn suggest(&mut self, game: Game) {
        self.named = Some(game);
    }

    fn name(&mut self, game: Game) {
        // Its name is also used for any larger board.
        if game != Game::TICTACTOE {
            self.suggest(game);
        }
        if game.gravity() {
            self.gravity = Some(true);
        }
    }

    fn name_renju(&mut self) {
        self.suggest(Game::GOMOKU);
        self.renju = Some(true);
    }

    /// The rows and columns, if the record gives both.
    pub(super) fn shape(&self) -> Option<(usize, usize)> {
        self.rows.zip(self.cols)
    }
}

fn refuse_foreign(value: &str) -> Result<(), String> {
    for word in words(value) {
        if FOREIGN.contains(&word.as_str()) {
            return Err(format!("and {word} is not among our rules"));
        } else if word == "connect" && value.ends_with('6') {
            return Err("and Connect6 is not among our rules".to_owned());
        }
    }
    Ok(())
}

fn number(value: &str) -> Result<usize, &'static str> {
    let digits = value.trim().trim_end_matches(".0");
    digits.parse().map_err(|_| "which is not a size")
}

fn switch(value: &str) -> Result<bool, &'static str> {
    match value.to_ascii_lowercase().as_str() {
        "true" | "yes" | "1" => Ok(true),
        "false" | "no" | "0" => Ok(false),
        _ => Err("which is neither true nor false"),
    }
}

fn mark(value: &str) -> Result<Mark, &'static str> {
    match value {
        "x" | "X" => Ok(Mark::X),
        "o" | "O" => Ok(Mark::O),
        _ => Err("which is neither X nor O"),
    }
}

impl Parser {
    /// The parser for a record that states these rules.
    ///
    /// # Errors
    /// If they contradict what this parser was given, or leave the line length open.
    pub fn obeying(&self, stated: &StatedRules) -> Result<Self, ParseError> {
        let game = self.game_for(stated)?;
        if stated.shape().is_some() || stated.named.is_some() {
            return Ok(self.for_game(game));
        }
        let mut parser = self.clone();
        parser.game = game;
        parser.is_k_given |= stated.k.is_some();
        Ok(parser)
    }

    pub(super) fn game_for(&self, stated: &StatedRules) -> Result<Game, ParseError> {
        let game = if self.game.renju() || stated.renju == Some(true) {
            self.renju_for(stated)?
        } else {
            self.switches_for(self.board_for(stated)?, stated)?
        };
        match stated.first {
            Some(first) if self.are_switches_given && game.with_first(first) != game => {
                let fault = OtherGame.says(format!("in the record {first} starts"));
                Err(fault.recommend("use", Setting::First(first)))
            }
            Some(first) => Ok(game.with_first(first)),
            None => Ok(game),
        }
    }

    fn switches_for(&self, game: Game, stated: &StatedRules) -> Result<Game, Fault> {
        let is_gomoku = game.k() == 5 && !game.gravity();
        if stated.is_gomocups_exact && !is_gomoku && !game.exact() {
            let fault =
                OtherGame.says("rule 1 is Gomocup's exact five, but this game is not gomoku");
            return Err(fault.recommend("if a line is exactly k long, use", Setting::Exact));
        }
        let exact = stated
            .exact
            .or((stated.is_standard && is_gomoku).then_some(true));
        Ok(game
            .with_gravity(self.switch(game.gravity(), stated.gravity, Setting::Gravity)?)
            .with_misere(self.switch(game.misere(), stated.misere, Setting::Misere)?)
            .with_exact(self.switch(game.exact(), exact, Setting::Exact)?))
    }

    /// Renju, which the user or the record has asked for, unless the other asks for something else.
    fn renju_for(&self, stated: &StatedRules) -> Result<Game, Fault> {
        let own = self.game;
        let is_other_gomoku = stated.exact.is_some() || stated.is_standard;
        if !stated.renju.unwrap_or(!is_other_gomoku) {
            let message = format!("the record is not played under renju: leave out {SLOT}");
            return Err(OtherGame.says(message).about(Setting::Renju));
        }
        let is_free = !self.is_shape_given && !self.are_switches_given;
        let has_switch = own.gravity() || own.misere() || own.exact();
        if !own.renju() && (!is_free || has_switch) {
            let message = format!("the record is played under renju: use {SLOT}");
            return Err(OtherGame.says(message).about(Setting::Renju));
        }
        let board = self.board_for(stated)?;
        let adds_switch = [stated.gravity, stated.misere].contains(&Some(true));
        if (board.rows(), board.cols(), board.k()) != (15, 15, 5) || adds_switch {
            return Err(OtherGame.says(GameError::Renju));
        }
        Ok(Game::RENJU.with_first(own.mark(Player::A)))
    }

    /// This parser's game, with the shape and the line length that the record may change.
    fn board_for(&self, stated: &StatedRules) -> Result<Game, Fault> {
        let own = self.game;
        if let Some(k) = stated.k.filter(|&k| self.is_k_given && k != own.k()) {
            let message = format!(
                "the record's line length is {k}, not {}: check {SLOT}",
                own.k()
            );
            return Err(OtherGame.says(message).about(Setting::LineLength));
        }
        let usual = stated.named.filter(|_| !self.is_shape_given).unwrap_or(own);
        let (rows, cols) = stated.shape().unwrap_or((usual.rows(), usual.cols()));
        let usual_k = stated.named.map(Game::k).filter(|&k| k <= rows.max(cols));
        self.game_on((rows, cols), stated.k.or(usual_k))
    }

    /// A rule switch. The record may turn one on, if the parser lets it, but never off.
    fn switch(&self, given: bool, stated: Option<bool>, setting: Setting) -> Result<bool, Fault> {
        let rule = match setting {
            Setting::Gravity => "gravity",
            Setting::Misere => "the misère rule",
            _ => "lines of exactly k",
        };
        let message = match stated {
            Some(true) if !given && self.are_switches_given => {
                format!("the record is played with {rule}: use {SLOT}")
            }
            Some(false) if given => {
                format!("the record is played without {rule}: leave out {SLOT}")
            }
            _ => return Ok(stated.unwrap_or(given)),
        };
        Err(OtherGame.says(message).about(setting))
    }

    /// Adds a record's tag to `stated`, unless it is one to ignore.
    pub(super) fn note(
        &self,
        stated: &mut StatedRules,
        tag: &str,
        value: &str,
    ) -> Result<(), Fault> {
        if self.ignores(tag) {
            return Ok(());
        }
        stated.add(tag, value)
    }
}
