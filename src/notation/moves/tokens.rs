//! Splits a move list into numbers, cell names and players' tags, noting what lies between.

use crate::notation::error::{Fault, Stage::Unreadable, excerpt};
use crate::notation::text::MAX_NESTING;

/// Larger numbers are read as this one, which is off every board.
const HUGE: i32 = 1_000_000;

/// Separators, each with its own bit in [`Gap::signs`].
const SIGNS: &str = ",;:|/->→&_";
const FILLERS: &str = "and at move moves played player plays then to turn";
pub(super) const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];

/// What separates a token from the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Gap {
    pub(super) signs: u16,
    pub(super) space: bool,
    pub(super) bracket: bool,
    /// A line end, a player's tag or the word `row`: what only comes before a whole move.
    pub(super) fresh: bool,
}

/// A number, or a cell's name.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    /// A name's column, from 0.
    pub(super) letter: Option<u8>,
    pub(super) number: i32,
    pub(super) gap: Gap,
    /// Whether it is in parentheses or in nested brackets, as a lone pair would be.
    pub(super) enclosed: bool,
}

#[derive(Default)]
struct Lexer<'a> {
    rest: &'a str,
    tokens: Vec<Token<'a>>,
    tags: Vec<&'a str>,
    gap: Gap,
    open: Vec<char>,
    move_number: Option<i32>,
    follows_word: bool,
}

/// The tokens, and each `X`, `O`, `A` or `B` that says whose move one is. Unless the board has a
/// column x, `x5 o1` are such tags and numbers.
pub(super) fn split(text: &str, cols: usize) -> Result<(Vec<Token<'_>>, Vec<&str>), Fault> {
    let mut lexer = Lexer {
        rest: text.trim(),
        ..Lexer::default()
    };
    while let Some(c) = lexer.rest.chars().next() {
        lexer.step(c)?;
    }
    if let Some(bracket) = lexer.open.last() {
        let message = format!("the text is cut short: a '{bracket}' is never closed");
        return Err(Unreadable.at(lexer.rest, message));
    }
    let [x, o] = [b'x', b'o'].map(|letter| Some(letter - b'a'));
    let mut letters = lexer.tokens.iter().map(|token| token.letter);
    let has_x = cols <= usize::from(b'x' - b'a') && letters.clone().any(|letter| letter == x);
    if has_x && letters.all(|letter| [x, o, None].contains(&letter)) {
        for token in lexer.tokens.iter_mut().filter(|it| it.letter.is_some()) {
            lexer.tags.push(&token.text[..1]);
            (token.text, token.letter, token.gap.fresh) = (&token.text[1..], None, true);
        }
    }
    Ok((lexer.tokens, lexer.tags))
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn value(number: &str) -> i32 {
    number.parse().unwrap_or(HUGE).clamp(-HUGE, HUGE)
}

fn unexpected(text: &str) -> Fault {
    Unreadable.quoting(text, "is not a move")
}

impl<'a> Lexer<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn step(&mut self, c: char) -> Result<(), Fault> {
        let after_name = self.tokens.last().is_some_and(|it| it.letter.is_some());
        let follows_word = self.follows_word;
        self.follows_word = c.is_ascii_alphanumeric() || matches!(c, ')' | ']' | '}');
        if after_name && !follows_word && RESULTS.contains(&self.rest) {
            self.take(self.rest.len());
        } else if c.is_ascii_digit() || (c == '-' && !follows_word && digits(&self.rest[1..]) > 0) {
            self.follows_word = true;
            self.number(usize::from(c == '-'))?;
        } else if c.is_ascii_alphabetic() {
            self.word()?;
        } else {
            let sign = self.take(c.len_utf8());
            self.punctuation(c, sign)?;
        }
        Ok(())
    }

    fn punctuation(&mut self, c: char, sign: &'a str) -> Result<(), Fault> {
        let follows_move = !self.tokens.is_empty() && self.gap == Gap::default();
        match c {
            '[' | '(' | '{' | '<' if self.open.len() == MAX_NESTING => {
                let message = format!("brackets are nested too deep: the limit is {MAX_NESTING}");
                return Err(Unreadable.at(sign, message));
            }
            '[' | '(' | '{' | '<' => {
                self.open.push(c);
                self.gap.bracket = true;
            }
            ']' | ')' | '}' | '>' if c != '>' || self.open.last() == Some(&'<') => {
                let pair = (self.open.pop().unwrap_or(c), c);
                if !matches!(pair, ('[', ']') | ('(', ')') | ('{', '}') | ('<', '>')) {
                    return Err(Unreadable.at(sign, format!("this '{c}' closes no bracket")));
                }
                self.gap.bracket = true;
            }
            // Elsewhere it is an empty cell.
            '_' if !follows_move || !self.rest.starts_with(|c: char| c.is_ascii_alphanumeric()) => {
                return Err(unexpected(sign));
            }
            '\n' => self.gap.fresh = true,
            _ if c.is_whitespace() => self.gap.space = true,
            '"' | '\'' | '`' => {}
            '.' if self.rest.is_empty() && !self.tokens.is_empty() => {}
            _ => {
                self.gap.signs |= 1
                    << SIGNS
                        .chars()
                        .position(|it| it == c)
                        .ok_or_else(|| unexpected(sign))?
            }
        }
        Ok(())
    }

    fn number(&mut self, sign: usize) -> Result<(), Fault> {
        let whole = self.rest;
        let text = self.take(sign + digits(&whole[sign..]));
        let after_dots = self.rest.trim_start_matches('.');
        let dots = self.rest.len() - after_dots.len();
        let is_ordinal = dots > 0 && digits(after_dots) == 0;
        let counts_moves = is_ordinal || self.rest.starts_with(')') || self.rest.starts_with(": ");
        if counts_moves && self.open.is_empty() && !after_dots.is_empty() {
            self.take(dots.max(1));
            return self.count_move(text);
        }
        if dots == 1 && !self.rest[1..].is_empty() {
            // NumPy's `1.` and JSON's `1.0`.
            let fraction = &self.take(1 + digits(after_dots))[1..];
            if fraction.bytes().any(|digit| digit != b'0') || self.rest.starts_with('.') {
                return Err(unexpected(&whole[..whole.len() - self.rest.len()]));
            } else if text.len() > f64::DIGITS as usize {
                let what = "these moves were saved as a floating-point number, which loses digits";
                return Err(Unreadable.at(text, format!("{what}: save them as text")));
            }
        }
        self.push(text, None, value(text));
        Ok(())
    }

    /// Checks a move number, which may count moves or pairs of moves.
    fn count_move(&mut self, text: &'a str) -> Result<(), Fault> {
        let number = value(text);
        match self.move_number.replace(number) {
            Some(last) if number != last && number != last + 1 => {
                let message = format!("move number {} follows number {last}", excerpt(text));
                Err(Unreadable.at(text, message))
            }
            _ => Ok(()),
        }
    }

    fn word(&mut self) -> Result<(), Fault> {
        let letters = self
            .rest
            .bytes()
            .take_while(u8::is_ascii_alphabetic)
            .count();
        let length = letters + digits(&self.rest[letters..]);
        let word = self.rest[..letters].to_ascii_lowercase();
        let is_column = self.tokens.len() % 2 == 1;
        match word.as_bytes() {
            [letter] if length > 1 => {
                let text = self.take(length);
                self.push(text, Some(letter - b'a'), value(&text[1..]));
            }
            [b'x' | b'o' | b'a' | b'b'] => self.tag(),
            [b'x' | b'o', _] if length > 2 => self.tag(),
            b"row" | b"col" | b"column" if is_column == (word != "row") => {
                self.take(letters);
                self.gap.fresh = !is_column;
            }
            _ if FILLERS.split(' ').any(|filler| filler == word) => drop(self.take(letters)),
            _ => return Err(unexpected(self.take(length))),
        }
        Ok(())
    }

    fn tag(&mut self) {
        let tag = self.take(1);
        self.tags.push(tag);
        self.gap.fresh = true;
    }

    fn push(&mut self, text: &'a str, letter: Option<u8>, number: i32) {
        self.tokens.push(Token {
            text,
            letter,
            number,
            gap: std::mem::take(&mut self.gap),
            enclosed: !matches!(self.open[..], [] | ['[']),
        });
    }
}
