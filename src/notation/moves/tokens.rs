//! Splits a move list into numbers, cell names and players' tags, noting what lies between them.
//!
//! Every character must be one of those, or known decoration: separators, brackets, quotes, move
//! numbers, a result at the end, and a few words such as `then`.

use super::players::{self, Tag};
use crate::notation::error::{Fault, Stage::Unreadable, excerpt};
use crate::notation::text::MAX_NESTING;

/// Larger numbers are read as this one, which is off every board.
const HUGE: i32 = 1_000_000;

/// Separators, each with its own bit in [`Gap::signs`].
const SIGNS: &str = ",;:|/->→&_";
const FILLERS: [&str; 10] = [
    "and", "at", "move", "moves", "played", "player", "plays", "then", "to", "turn",
];
pub(super) const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];

/// What separates a token from the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Gap {
    pub(super) signs: u16,
    pub(super) has_space: bool,
    pub(super) has_bracket: bool,
    /// It has a line end, a player's tag or the word `row`, which only come before a whole move.
    pub(super) starts_move: bool,
    /// How many of the brackets and quotes around the token before are closed in it.
    pub(super) closed: usize,
}

impl Gap {
    fn has(self, sign: char) -> bool {
        let kind = SIGNS.chars().position(|known| known == sign);
        kind.is_some_and(|kind| self.signs & 1 << kind != 0)
    }
}

/// A number, a cell's name or a column's letter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    /// The column of a name or a letter, from 0.
    pub(super) letter: Option<u8>,
    pub(super) number: i32,
    pub(super) gap: Gap,
    /// How many brackets and quotes are around it.
    pub(super) depth: usize,
    /// Whether it is in parentheses or in nested brackets, as a lone pair would be.
    pub(super) is_enclosed: bool,
}

/// A move list in pieces.
#[derive(Default)]
pub(super) struct Tokens<'a> {
    pub(super) tokens: Vec<Token<'a>>,
    pub(super) tags: Vec<Tag<'a>>,
}

/// What letters stand for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Letters {
    /// The columns of cell names such as `h8`, and words.
    #[default]
    InNames,
    /// A move each, as in `ddec`.
    AreColumns,
}

#[derive(Default)]
struct Lexer<'a> {
    rest: &'a str,
    letters: Letters,
    cols: usize,
    /// Whether `2.5` is move 2, column 5.
    has_tight_numbers: bool,
    /// Whether every number by itself counts the moves.
    has_bare_numbers: bool,
    found: Tokens<'a>,
    gap: Gap,
    brackets: Vec<char>,
    quote: Option<char>,
    move_number: Option<i32>,
    follows_word: bool,
}

/// `cols` is the width of the board.
pub(super) fn split(text: &str, letters: Letters, cols: usize) -> Result<Tokens<'_>, Fault> {
    let mut lexer = Lexer {
        rest: text.trim(),
        letters,
        cols,
        has_tight_numbers: has_tight_numbers(text.trim()),
        has_bare_numbers: has_bare_numbers(text),
        ..Lexer::default()
    };
    while let Some(c) = lexer.rest.chars().next() {
        lexer.advance(c)?;
    }
    if let Some(bracket) = lexer.brackets.last() {
        let message = format!("the text is cut short: a '{bracket}' is never closed");
        return Err(Unreadable.at(lexer.rest, message));
    }
    if letters == Letters::InNames {
        split_off_marks(&mut lexer.found, cols);
    }
    Ok(lexer.found)
}

/// Unless the board has a column x, `x5 o1` are not names, but players' marks and cell numbers.
fn split_off_marks(found: &mut Tokens<'_>, cols: usize) {
    const X: Option<u8> = Some(b'x' - b'a');
    const O: Option<u8> = Some(b'o' - b'a');
    let letters = || found.tokens.iter().map(|token| token.letter);
    if cols > usize::from(b'x' - b'a')
        || !letters().any(|letter| letter == X)
        || !letters().all(|letter| matches!(letter, X | O | None))
    {
        return;
    }
    for (at, token) in found.tokens.iter_mut().enumerate() {
        if token.letter.take().is_some() {
            let (mark, number) = token.text.split_at(1);
            found.tags.push(Tag::new(mark, at));
            token.text = number;
            token.gap.starts_move = true;
        }
    }
}

/// Whether the text goes `1.4 2.5 3.4`. Numbers such as NumPy's `1.0 2.0` have no other fraction than 0.
fn has_tight_numbers(text: &str) -> bool {
    let fractions = || text.split('.').skip(1).map(|rest| &rest[..digits(rest)]);
    text.starts_with("1.")
        && text.contains(" 2.")
        && fractions().any(|fraction| fraction.bytes().any(|digit| digit != b'0'))
}

/// Whether the text goes `1 h8 i9 2 h7`, with a cell's name after each number.
fn has_bare_numbers(text: &str) -> bool {
    let words = || text.split_whitespace();
    let is_number = |word: &str| digits(word) == word.len();
    let is_name = |word: &str| {
        let row = word.strip_prefix(|c: char| c.is_ascii_alphabetic());
        row.is_some_and(|row| !row.is_empty() && is_number(row))
    };
    let mut with_next = words().zip(words().skip(1).chain([""]));
    words().next() == Some("1")
        && words().any(|word| word == "2")
        && with_next.all(|(word, next)| is_name(word) || is_number(word) && is_name(next))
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

/// Checks that a move's number, which may count moves or pairs of moves, follows the `last`.
pub(super) fn count_move(last: &mut Option<i32>, text: &str) -> Result<(), Fault> {
    let number = value(text);
    match last.replace(number) {
        Some(last) if number != last && number != last + 1 => {
            let message = format!("move number {} follows number {last}", excerpt(text));
            Err(Unreadable.at(text, message))
        }
        _ => Ok(()),
    }
}

impl<'a> Lexer<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn depth(&self) -> usize {
        self.brackets.len() + usize::from(self.quote.is_some())
    }

    /// Reads the next piece, which starts with `c`.
    fn advance(&mut self, c: char) -> Result<(), Fault> {
        let follows_name = self
            .found
            .tokens
            .last()
            .is_some_and(|it| it.letter.is_some());
        let follows_word = self.follows_word;
        self.follows_word = c.is_ascii_alphanumeric() || matches!(c, ')' | ']' | '}');
        let is_whole_word = |word: &str| {
            let after = self.rest.strip_prefix(word);
            after.is_some_and(|it| it.is_empty() || it.starts_with(char::is_whitespace))
        };
        if follows_name && !follows_word && RESULTS.contains(&self.rest) {
            self.take(self.rest.len());
        } else if !follows_word && is_whole_word(players::NO_MOVE) {
            self.tag(players::NO_MOVE.len());
        } else if c.is_ascii_digit() || (c == '-' && !follows_word && digits(&self.rest[1..]) > 0) {
            self.follows_word = true;
            self.number()?;
        } else if c.is_ascii_alphabetic() {
            self.word()?;
        } else {
            let sign = self.take(c.len_utf8());
            self.punctuation(c, sign, follows_word)?;
        }
        Ok(())
    }

    fn punctuation(&mut self, c: char, sign: &'a str, follows_word: bool) -> Result<(), Fault> {
        let joins_words =
            follows_word && self.rest.starts_with(|c: char| c.is_ascii_alphanumeric());
        let is_in_columns = self.letters == Letters::AreColumns;
        match c {
            '[' | '(' | '{' | '<' if self.brackets.len() == MAX_NESTING => {
                let message = format!("brackets are nested too deep: the limit is {MAX_NESTING}");
                return Err(Unreadable.at(sign, message));
            }
            '[' | '(' | '{' | '<' => {
                self.brackets.push(c);
                self.gap.has_bracket = true;
            }
            ']' | ')' | '}' => self.close(sign)?,
            '>' if self.brackets.last() == Some(&'<') => self.close(sign)?,
            '"' | '\'' | '`' if self.quote.is_none() => self.quote = Some(c),
            '"' | '\'' | '`' => {
                self.quote.take_if(|open| *open == c);
                self.note_closed();
            }
            // Elsewhere these are a board's empty cells, and the ends of its rows.
            '_' if !joins_words => return Err(unexpected(sign)),
            '-' if is_in_columns && !joins_words => return Err(unexpected(sign)),
            '/' | '|' if is_in_columns => return Err(unexpected(sign)),
            '-' if self.gap.has(c) && self.gap.has_space && !self.rest.starts_with('>') => {
                return Err(unexpected(sign));
            }
            '\n' => self.gap.starts_move = true,
            _ if c.is_whitespace() => self.gap.has_space = true,
            '.' if self.rest.is_empty() && !self.found.tokens.is_empty() && !is_in_columns => {}
            _ => {
                let kind = SIGNS.chars().position(|known| known == c);
                self.gap.signs |= 1 << kind.ok_or_else(|| unexpected(sign))?;
            }
        }
        Ok(())
    }

    fn close(&mut self, bracket: &'a str) -> Result<(), Fault> {
        let opened = self.brackets.pop();
        if !matches!(
            (opened, bracket),
            (Some('['), "]") | (Some('('), ")") | (Some('{'), "}") | (Some('<'), ">")
        ) {
            return Err(Unreadable.at(bracket, format!("this '{bracket}' closes no bracket")));
        }
        self.gap.has_bracket = true;
        self.note_closed();
        Ok(())
    }

    fn note_closed(&mut self) {
        let before = self.found.tokens.last().map_or(0, |token| token.depth);
        self.gap.closed = self.gap.closed.max(before.saturating_sub(self.depth()));
    }

    fn number(&mut self) -> Result<(), Fault> {
        let whole = self.rest;
        let sign = usize::from(whole.starts_with('-'));
        let text = self.take(sign + digits(&whole[sign..]));
        let after_dots = self.rest.trim_start_matches('.');
        let dots = self.rest.len() - after_dots.len();
        let is_ordinal = self.has_bare_numbers
            || dots > 0 && (digits(after_dots) == 0 || self.has_tight_numbers);
        let counts_moves = is_ordinal || self.rest.starts_with(')') || self.rest.starts_with(": ");
        if counts_moves && self.brackets.is_empty() && !after_dots.is_empty() {
            self.take(if self.has_bare_numbers {
                0
            } else {
                dots.max(1)
            });
            return count_move(&mut self.move_number, text);
        } else if self.letters == Letters::AreColumns {
            return Err(unexpected(text));
        }
        if dots == 1 && !self.rest[1..].is_empty() {
            // NumPy's `1.` and JSON's `1.0`.
            let fraction = &self.take(1 + digits(after_dots))[1..];
            if fraction.bytes().any(|digit| digit != b'0') || self.rest.starts_with('.') {
                return Err(unexpected(&whole[..whole.len() - self.rest.len()]));
            } else if text.len() > f64::DIGITS as usize {
                return Err(Unreadable.at(text, super::LOST_DIGITS));
            }
        }
        self.push(text, None, value(text));
        Ok(())
    }

    fn word(&mut self) -> Result<(), Fault> {
        let letters = self
            .rest
            .bytes()
            .take_while(u8::is_ascii_alphabetic)
            .count();
        let with_digits = letters + digits(&self.rest[letters..]);
        let word = self.rest[..letters].to_ascii_lowercase();
        if players::is_colour(&word) {
            self.tag(letters);
            return Ok(());
        } else if self.letters == Letters::AreColumns {
            return self.column_letters(&word);
        }
        let expects_column = self.found.tokens.len() % 2 == 1;
        match word.as_bytes() {
            [letter] if with_digits > 1 => {
                let text = self.take(with_digits);
                self.push(text, Some(letter - b'a'), value(&text[1..]));
            }
            [b'x' | b'o' | b'a' | b'b'] => self.tag(1),
            // `Xa3`
            [b'x' | b'o', _] if with_digits > 2 => self.tag(1),
            b"row" if !expects_column => {
                self.take(letters);
                self.gap.starts_move = true;
            }
            b"col" | b"column" if expects_column => {
                self.take(letters);
                self.gap.starts_move = false;
            }
            _ if FILLERS.contains(&word.as_str()) && with_digits == letters => {
                _ = self.take(letters)
            }
            _ => return Err(unexpected(self.take(with_digits))),
        }
        Ok(())
    }

    /// One token for each letter of `word`, which is next in the text.
    fn column_letters(&mut self, word: &str) -> Result<(), Fault> {
        // In `AB-A` the dash is an empty cell.
        let touches_dash = self.gap.has('-')
            || self.gap.has('_')
            || self.rest[word.len()..].starts_with(['-', '_']);
        let is_off_board = word.bytes().any(|it| usize::from(it - b'a') >= self.cols);
        if is_off_board || (word.len() > 1 && touches_dash) {
            return Err(unexpected(self.take(word.len())));
        }
        for letter in word.bytes() {
            let text = self.take(1);
            self.push(text, Some(letter - b'a'), 0);
        }
        Ok(())
    }

    fn tag(&mut self, length: usize) {
        let text = self.take(length);
        self.found
            .tags
            .push(Tag::new(text, self.found.tokens.len()));
        self.gap.starts_move = true;
    }

    fn push(&mut self, text: &'a str, letter: Option<u8>, number: i32) {
        let token = Token {
            text,
            letter,
            number,
            gap: std::mem::take(&mut self.gap),
            depth: self.depth(),
            is_enclosed: !matches!(self.brackets[..], [] | ['[']),
        };
        self.found.tokens.push(token);
    }
}
