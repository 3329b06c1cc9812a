//! What the marks on a board mean.

use crate::game::{Game, Mark, Player};
use crate::notation::error::{Fault, Setting, excerpt};
use crate::notation::parser::Marks;

const CROSSES: &str = "xX×✕✖✗✘❌❎╳☓⨯χΧхХ🇽";
const NOUGHTS: &str = "oO○◯⭕〇◦οΟоО🅾🇴";
const BLANKS: &str = "._-+·•∙⋅‧・□▢☐◻◼▫▪◽◾⬜⬛🔲🔳➖";
/// These could be a player's marks, so they are blanks only on a board that has no other kind.
const DOUBTFUL_BLANKS: &str = "bBeEnN*#?~⚪⚫🔵🟦";
const BLANK_WORDS: [&str; 9] = [
    "",
    "none",
    "null",
    "nil",
    "nan",
    "na",
    "empty",
    "blank",
    "undefined",
];
/// Either colour may start. White alone is a nought or a blank.
const COLOURS: [[char; 2]; 5] = [
    ['🔴', '🟡'],
    ['🔴', '🔵'],
    ['🟥', '🟨'],
    ['●', '○'],
    ['⚫', '⚪'],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::notation) enum Alphabet {
    /// X and O, where 0 is a nought.
    Letters,
    /// X and O, where 0 is an empty cell.
    LettersAndZeros,
    /// A and B.
    Players,
    /// 1 for the first player, 2 or −1 for the second.
    Numbers,
    /// The first player's colour and the second's.
    Colours([char; 2]),
    /// The [`Marks`] given.
    Own,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::notation) enum Symbol {
    Stone(Player),
    Blank,
    /// A blank that may not be mixed with other blanks.
    Doubtful(char),
    /// An empty cell that shows its number.
    Numbered(usize),
}

/// A whole number, also written as `+1`, `1.` or `1.0`.
fn integer(token: &str) -> Option<i32> {
    let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
    whole
        .parse()
        .ok()
        .filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

fn only_char(token: &str) -> Option<char> {
    let mut chars = token.chars();
    chars.next().filter(|_| chars.next().is_none())
}

/// The marks under which a board of 1, 0 and −1 has a fair share of stones for each player.
pub(super) fn marks_if_minus_one_is_empty(cells: &[&str]) -> Option<&'static str> {
    let count = |number| {
        cells
            .iter()
            .filter(|cell| integer(cell) == Some(number))
            .count() as i32
    };
    match count(1) - count(0) {
        _ if count(-1) == 0 => None,
        0 | 1 => Some("1,0,-1"),
        -1 => Some("0,1,-1"),
        _ => None,
    }
}

/// Whether `token` is one cell, rather than a row of them run together.
pub(in crate::notation) fn is_one_cell(token: &str, marks: Option<&Marks>) -> bool {
    let is_signed =
        || integer(token).is_some() && (token.ends_with(".0") || token == "-1" || token == "+1");
    only_char(token).is_some()
        || BLANK_WORDS
            .iter()
            .any(|word| token.eq_ignore_ascii_case(word))
        || is_signed()
        || marks.is_some_and(|marks| marks.0.iter().any(|mark| mark.eq_ignore_ascii_case(token)))
}

/// Whether a row shows its empty cells, so that its spaces are not cells.
pub(super) fn shows_blanks(row: &str, marks: Option<&Marks>) -> bool {
    let own =
        |c| marks.is_some_and(|marks| marks.0[..2].iter().any(|mark| only_char(mark) == Some(c)));
    let is_stone = |c| own(c) || CROSSES.contains(c) || NOUGHTS.contains(c) || "AB0●".contains(c);
    row.chars().any(|c| c != ' ' && !is_stone(c))
}

impl Alphabet {
    /// The alphabets in which a board with these cells may be written.
    pub(super) fn candidates(cells: &[&str], game: Game, marks: Option<&Marks>) -> Vec<Self> {
        if marks.is_some() {
            return vec![Self::Own];
        }
        let has = |wanted: &str| {
            cells
                .iter()
                .any(|&cell| only_char(cell).is_some_and(|c| wanted.contains(c)))
        };
        let has_letters = has(CROSSES) || has("oO⭕");
        if !has_letters
            && cells.iter().any(|cell| integer(cell).is_some())
            && Self::Numbers.symbols(cells, game, None).is_ok()
        {
            return vec![Self::Numbers];
        }
        let mut found = vec![Self::Letters];
        found.extend(has("0").then_some(Self::LettersAndZeros));
        found.extend((!has_letters && has("aAB")).then_some(Self::Players));
        for [one, other] in COLOURS {
            let shown = |colour| cells.iter().any(|&cell| only_char(cell) == Some(colour));
            if shown(one) || (shown(other) && !"○⚪🔵".contains(other)) {
                found.extend([Self::Colours([one, other]), Self::Colours([other, one])]);
            }
        }
        found
    }

    pub(in crate::notation) fn symbol(
        self,
        token: &str,
        game: Game,
        marks: Option<&Marks>,
    ) -> Option<Symbol> {
        let c = only_char(token);
        let is = |set: &str| c.is_some_and(|c| set.contains(c));
        let stone = match self {
            Self::Letters if token == "0" => Some(game.player(Mark::O)),
            Self::Letters | Self::LettersAndZeros if is(CROSSES) => Some(game.player(Mark::X)),
            Self::Letters | Self::LettersAndZeros => is(NOUGHTS).then(|| game.player(Mark::O)),
            Self::Players if is("aA🅰") => Some(Player::A),
            Self::Players => is("bB🅱").then_some(Player::B),
            Self::Numbers => match integer(token) {
                Some(0) => return Some(Symbol::Doubtful('0')),
                Some(1) => Some(Player::A),
                Some(2 | -1) => Some(Player::B),
                Some(_) => return None,
                None => None,
            },
            Self::Colours(colours) => Player::BOTH
                .into_iter()
                .find(|player| c == Some(colours[player.index()])),
            Self::Own => match own_mark(token, marks?) {
                Some(2) => return Some(Symbol::Blank),
                index => index.map(|index| Player::BOTH[index]),
            },
        };
        if let Some(player) = stone {
            Some(Symbol::Stone(player))
        } else if is(BLANKS)
            || BLANK_WORDS
                .iter()
                .any(|word| token.eq_ignore_ascii_case(word))
        {
            Some(Symbol::Blank)
        } else if self == Self::Own {
            None
        } else if is(DOUBTFUL_BLANKS) {
            c.map(|c| Symbol::Doubtful(c.to_ascii_lowercase()))
        } else {
            token.parse().ok().map(Symbol::Numbered)
        }
    }

    /// The meaning of every cell.
    pub(super) fn symbols(
        self,
        cells: &[&str],
        game: Game,
        marks: Option<&Marks>,
    ) -> Result<Vec<Symbol>, Fault> {
        let mut symbols = Vec::with_capacity(cells.len());
        let mut first_blank: Option<(Symbol, &str)> = None;
        for &cell in cells {
            let symbol = self
                .symbol(cell, game, marks)
                .ok_or_else(|| self.not_a_mark(cell))?;
            symbols.push(symbol);
            let kind = match symbol {
                Symbol::Stone(_) => continue,
                Symbol::Numbered(_) => Symbol::Numbered(0),
                blank => blank,
            };
            let (first_kind, first) = *first_blank.get_or_insert((kind, cell));
            if kind != first_kind {
                return Err(self.mixed_blanks(first, cell, kind));
            }
        }
        let find = |wanted| cells.iter().find(|cell| integer(cell) == Some(wanted));
        match (self == Self::Numbers)
            .then(|| find(-1).and(find(2)))
            .flatten()
        {
            Some(two) => Err(Fault::unreadable(two, "the board holds 1, 2 and -1")
                .recommend("say what they mean with", Setting::Marks(None))),
            None => Ok(symbols),
        }
    }

    fn not_a_mark(self, cell: &str) -> Fault {
        let fault = Fault::unreadable(cell, format_args!("'{}' is not a mark", excerpt(cell)));
        match self {
            Self::Own => fault.advise("it is not among the marks given"),
            _ => fault.recommend("other marks need", Setting::Marks(None)),
        }
    }

    fn mixed_blanks(self, first: &str, second: &str, second_kind: Symbol) -> Fault {
        match (first, second) {
            ("", _) if second_kind == Symbol::Numbered(0) => self.not_a_mark(second),
            (missing @ "", first) | (first, missing @ "") => Fault::unreadable(
                missing,
                format_args!(
                    "a cell is missing: empty cells here are '{}'",
                    excerpt(first)
                ),
            ),
            _ => {
                let message = format_args!(
                    "'{}' and '{}' cannot both be empty cells",
                    excerpt(first),
                    excerpt(second)
                );
                Fault::unreadable(second, message)
                    .recommend("other marks need", Setting::Marks(None))
            }
        }
    }

    /// The [`Marks`] that ask for this alphabet.
    pub(in crate::notation) fn marks(self, game: Game) -> Option<String> {
        let [a, b] = Player::BOTH.map(|player| game.mark(player));
        match self {
            Self::Letters => Some(format!("{a},{b},.").replace('O', "0")),
            Self::LettersAndZeros => Some(format!("{a},{b},0")),
            Self::Colours([a, b]) => Some(format!("{a},{b},EMPTY")),
            Self::Players | Self::Numbers | Self::Own => None,
        }
    }

    /// The marks in a phrase that follows "a board", where they are not plain.
    pub(in crate::notation) fn describe(self) -> String {
        match self {
            Self::Letters | Self::Players => String::new(),
            Self::LettersAndZeros => " with 0 for an empty cell".to_owned(),
            Self::Numbers => " with 1 for the first player".to_owned(),
            Self::Colours([first, _]) => format!(" with {first} for the first player"),
            Self::Own => " in the marks given".to_owned(),
        }
    }
}

/// Which of the user's three marks `token` is. An exact match comes before a loose one.
fn own_mark(token: &str, marks: &Marks) -> Option<usize> {
    let is_like = |mark: &String| {
        mark.eq_ignore_ascii_case(token) || integer(mark).is_some_and(|n| integer(token) == Some(n))
    };
    marks
        .0
        .iter()
        .position(|mark| mark == token)
        .or_else(|| marks.0.iter().position(is_like))
}
