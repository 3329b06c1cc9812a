//! Lists of words as people type them.

use std::borrow::Cow;
use std::io::{self, Read};

/// The most bytes in one word.
const MAX_WORD: usize = 1 << 24;
/// Whether the text is a list is told from this much of it.
const WINDOW: usize = 1 << 20;

/// Why a list is unreadable.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ListError {
    #[error("word {0} of the list {1}")]
    Word(usize, &'static str),
    #[error("word {0} is too long: the limit is {limit} MiB", limit = MAX_WORD >> 20)]
    TooLong(usize),
    #[error("the text is not UTF-8: name its encoding with --encoding")]
    NotText,
    #[error(transparent)]
    Read(#[from] io::Error),
}

const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

/// The signs that part words, as white space does. The last two are Chinese and Japanese commas.
pub(crate) const SIGNS: [char; 4] = [',', ';', '，', '、'];
/// What programs write in a list in the place of a word.
const NO_WORD: [&str; 6] = ["null", "NULL", "None", "nan", "NaN", "NA"];

fn is_separator(character: char) -> bool {
    character.is_whitespace() || SIGNS.contains(&character)
}

/// The pair of quotes of which `text` starts with the first.
fn quotes_of(text: &str) -> Option<(char, char)> {
    QUOTES.into_iter().find(|&(open, _)| text.starts_with(open))
}

/// Where the items of `("bella", "label")` or a JSON array start, perhaps behind `name =` or R's `c`, and
/// the bracket that closes them. `None` if `text`, which `is_whole` or only a start, is not such a list.
pub(crate) fn opening(text: &str, is_whole: bool) -> Option<(usize, char)> {
    let (label, list) = text.split_at(text.find(['(', '[', '{'])?);
    let close = match &list[..1] {
        "(" => ')',
        "[" => ']',
        _ => '}',
    };
    let items = list[1..].trim_end().trim_end_matches(';');
    let is_quoted = quotes_of(items.trim_start()).is_some();
    // `(a) (b)` is two words, but `(a, b)` is a list.
    let inner = if is_whole {
        items.strip_suffix(close)
    } else {
        Some(items)
    };
    let is_bare_list = inner.is_some_and(|inner| {
        !inner.contains(close) && (inner.contains(',') || inner.trim().is_empty())
    });
    let name = label.strip_suffix('c').unwrap_or(label).trim_end();
    let is_labelled = name.is_empty() || name.ends_with(['=', ':']) || name.ends_with("<-");
    (is_labelled && (is_quoted || is_bare_list)).then_some((label.len() + 1, close))
}

/// The words of a list, or else those between separators. It holds one at a time.
pub(crate) struct Words<R> {
    input: R,
    text: String,
    /// Where in `text` the next word is looked for.
    at: usize,
    /// The start of a character whose end has not been read.
    partial: Vec<u8>,
    is_whole: bool,
    close: Option<char>,
    is_closed: bool,
    /// Whether the list has words in quotes.
    is_quoted: bool,
    count: usize,
}

impl<R: Read> Words<R> {
    pub(crate) fn new(input: R) -> Result<Self, ListError> {
        let mut words = Self {
            input,
            text: String::new(),
            at: 0,
            partial: Vec::new(),
            is_whole: false,
            close: None,
            is_closed: false,
            is_quoted: false,
            count: 0,
        };
        words.read()?;
        if let Some((at, close)) = opening(&words.text, words.is_whole) {
            words.at = at;
            words.close = Some(close);
            let items = words.text[at..].trim_start();
            words.is_quoted = quotes_of(items).is_some() || items.contains('"');
        }
        Ok(words)
    }

    fn read(&mut self) -> Result<(), ListError> {
        self.text.drain(..std::mem::take(&mut self.at));
        if self.text.len() > MAX_WORD {
            return Err(ListError::TooLong(self.count + 1));
        }
        self.is_whole = self
            .input
            .by_ref()
            .take(WINDOW as u64)
            .read_to_end(&mut self.partial)?
            < WINDOW;
        let valid = self
            .partial
            .utf8_chunks()
            .next()
            .map_or("", |chunk| chunk.valid());
        self.text += valid;
        self.partial.drain(..valid.len());
        if self.partial.len() > if self.is_whole { 0 } else { 3 } {
            return Err(ListError::NotText);
        }
        Ok(())
    }

    pub(crate) fn next(&mut self) -> Result<Option<String>, ListError> {
        loop {
            let rest = self.text[self.at..].trim_start_matches(is_separator);
            self.at = self.text.len() - rest.len();
            match rest.chars().next() {
                None if !self.is_whole => self.read()?,
                None if self.is_closed || self.close.is_none() => return Ok(None),
                None => return Err(self.fault("is missing: the list is cut short")),
                Some(_) if self.is_closed => {
                    return Err(self.fault("comes after the closing bracket"));
                }
                first if first == self.close => {
                    self.at += 1;
                    self.is_closed = true;
                }
                Some(_) => match self.first_word(rest)? {
                    Some(word) if word.text.len() > MAX_WORD => {
                        return Err(ListError::TooLong(self.count + 1));
                    }
                    Some(word) => {
                        self.at += word.bytes_written;
                        self.count += 1;
                        return Ok(Some(word.text.into_owned()));
                    }
                    None => self.read()?,
                },
            }
        }
    }

    /// The word that `text` starts with. `None` if its end has not been read yet.
    fn first_word<'a>(&self, text: &'a str) -> Result<Option<Word<'a>>, ListError> {
        match quotes_of(text) {
            Some(quotes) if self.close.is_some() => self.string_literal(text, quotes),
            Some(quotes) => self.quoted_cell(text, quotes),
            None => self.bare_word(text),
        }
    }

    fn bare_word<'a>(&self, text: &'a str) -> Result<Option<Word<'a>>, ListError> {
        let end = text.find(|next| is_separator(next) || Some(next) == self.close);
        let Some(end) = end.or(self.is_whole.then_some(text.len())) else {
            return Ok(None);
        };
        if self.is_quoted && NO_WORD.contains(&&text[..end]) {
            return Err(self.fault("is missing"));
        } else if self.is_quoted && text.starts_with(':') {
            return Err(self.fault("follows a key: give the list alone"));
        }
        Ok(Some(Word {
            text: text[..end].into(),
            bytes_written: end,
        }))
    }

    /// A word in a list, with its escapes.
    fn string_literal<'a>(
        &self,
        text: &'a str,
        (open, close): (char, char),
    ) -> Result<Option<Word<'a>>, ListError> {
        let body = &text[open.len_utf8()..];
        match closing_quote(body, close) {
            Some(end) => Ok(Some(Word {
                text: unescape(&body[..end])
                    .ok_or_else(|| self.fault("has a backslash that is not a JSON escape"))?,
                bytes_written: open.len_utf8() + end + close.len_utf8(),
            })),
            None if self.is_whole => Err(self.fault("has no closing quote")),
            None => Ok(None),
        }
    }

    /// Outside a list, quotes count only if they wrap a whole word on one line. That of `'tis` is a letter.
    fn quoted_cell<'a>(
        &self,
        text: &'a str,
        (open, close): (char, char),
    ) -> Result<Option<Word<'a>>, ListError> {
        let body = &text[open.len_utf8()..];
        let (inner, rest) = body.split_at(quoted_length(body, (open, close)));
        let after = rest.strip_prefix(close);
        if after.unwrap_or(rest).is_empty() && !self.is_whole && text.len() < WINDOW {
            return Ok(None);
        }
        match after.filter(|after| after.chars().next().is_none_or(is_separator)) {
            Some(after) => Ok(Some(Word {
                text: inner.replace("\"\"", "\"").into(),
                bytes_written: text.len() - after.len(),
            })),
            None => self.bare_word(text),
        }
    }

    /// An error about the next word.
    fn fault(&self, cause: &'static str) -> ListError {
        ListError::Word(self.count + 1, cause)
    }
}

struct Word<'a> {
    text: Cow<'a, str>,
    /// What it takes in the list, with its quotes and escapes.
    bytes_written: usize,
}

/// How far a cell's quotes may reach. In CSV's a doubled one stands for itself. Single ones may be apostrophes,
/// so they hold no more than a word.
fn quoted_length(body: &str, (open, close): (char, char)) -> usize {
    let is_single = matches!(open, '\'' | '‘');
    let ends = |c| c == open || c == close || c == '\n' || is_single && is_separator(c);
    let mut length = 0;
    loop {
        length += body[length..].find(ends).unwrap_or(body.len() - length);
        if !body[length..].starts_with("\"\"") {
            return length;
        }
        length += 2;
    }
}

fn closing_quote(body: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    body.find(|character| {
        let closes = character == quote && !escaped;
        escaped = character == '\\' && !escaped;
        closes
    })
}

/// Applies JSON's escapes, and `\'`.
fn unescape(body: &str) -> Option<Cow<'_, str>> {
    if !body.contains('\\') {
        return Some(body.into());
    }
    let mut json = String::from('"');
    let mut characters = body.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => json.push_str("\\\""),
            '\\' => match characters.next()? {
                '\'' => json.push('\''),
                escape => json.extend(['\\', escape]),
            },
            _ => json.push(character),
        }
    }
    serde_json::from_str::<String>(&(json + "\""))
        .ok()
        .map(Cow::from)
}
