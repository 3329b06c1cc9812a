//! Lists of pairs, cell numbers, cell names or columns: gathers their tokens into moves.

use super::players::{self, Tag};
use super::tokens::{self, Gap, Letters, Token, Tokens};
use super::{Style, WrittenMove, objects};
use crate::game::{Game, Position};
use crate::notation::error::{Fault, Stage::Unreadable, excerpt};
use crate::notation::text::ink;

pub(in crate::notation) struct MoveList<'a> {
    text: &'a str,
    game: Game,
    letters: Letters,
    tokens: Vec<Token<'a>>,
    tags: Vec<Tag<'a>>,
}

impl<'a> MoveList<'a> {
    /// `asked` is the style, if that is known.
    pub(in crate::notation) fn new(
        text: &'a str,
        game: Game,
        asked: Option<Style>,
    ) -> Result<Self, Fault> {
        let list = |letters, Tokens { tokens, tags }| Self {
            text,
            game,
            letters,
            tokens,
            tags,
        };
        if asked.map_or(game.gravity(), |style| style == Style::Letters)
            && let Ok(found) = tokens::split(text, Letters::AreColumns, game.cols())
            && !found.tokens.is_empty()
        {
            return Ok(list(Letters::AreColumns, found));
        }
        let found = if objects::is_list(text) {
            objects::split(text, game.cols())?
        } else {
            tokens::split(text, Letters::InNames, game.cols())?
        };
        let is_empty_brackets = || text.contains(['[', '(', '{']) && ink(text) == 2;
        if found.tokens.is_empty() && !is_empty_brackets() {
            return Err(Unreadable.at(text.trim(), "there are no moves; [] is the empty board"));
        }
        Ok(list(Letters::InNames, found))
    }

    /// The styles in which, by the conventions, the list may be written.
    pub(in crate::notation) fn styles(&self) -> &'static [Style] {
        let gravity = self.game.gravity();
        let Some(first) = self.tokens.first() else {
            return if gravity {
                &[Style::Columns]
            } else {
                &[Style::Pairs]
            };
        };
        if self.letters == Letters::AreColumns {
            &[Style::Letters]
        } else if first.letter.is_some() {
            &[Style::Names]
        } else if self.is_bracketed() {
            &[Style::Pairs]
        } else if self.is_paired() && gravity && self.gaps(1).all(|gap| gap.signs == 0) {
            // `4 4, 5 3` may be a column for each player, a turn at a time.
            &[Style::Columns, Style::Pairs]
        } else if self.is_paired() {
            &[Style::Pairs]
        } else if gravity {
            &[Style::Columns]
        } else if self.tokens.len() % 2 == 1 {
            &[Style::Cells0, Style::Cells1]
        } else {
            &[Style::Cells0, Style::Cells1, Style::Pairs]
        }
    }

    /// The gap before every other token, from the one at `first`.
    fn gaps(&self, first: usize) -> impl Iterator<Item = Gap> {
        self.tokens.iter().skip(first).step_by(2).map(|it| it.gap)
    }

    /// The runs of tokens that no bracket parts.
    fn groups(&self) -> impl Iterator<Item = &[Token<'a>]> {
        self.tokens.chunk_by(|_, next| !next.gap.has_bracket)
    }

    /// Whether brackets gather the numbers into moves.
    fn is_bracketed(&self) -> bool {
        match self.groups().count() {
            1 => self.tokens.len() == 2 && self.tokens[0].is_enclosed,
            groups => groups < self.tokens.len(),
        }
    }

    /// Whether the separators alternate, as in `0,0 1,1`.
    fn is_paired(&self) -> bool {
        let Some(within) = self.gaps(1).next() else {
            return false;
        };
        let is_like = |gap: Gap| !gap.starts_move && gap.signs == within.signs;
        let is_wider = |gap: Gap| !is_like(gap) || (gap.has_space && !within.has_space);
        let is_tagged_pair = self.tokens.len() == 2 && self.tags.len() == 1;
        // With a number left over, only plainly different signs show that pairs were meant.
        let is_plain = || within.signs != 0 && self.gaps(2).all(|gap| gap.signs != within.signs);
        (self.tokens.len() > 2 || is_tagged_pair)
            && self.gaps(1).all(is_like)
            && self.gaps(2).all(is_wider)
            && (self.tokens.len().is_multiple_of(2) || is_plain())
    }

    /// The moves from `start`, if the list is written in `style`.
    pub(in crate::notation) fn moves(
        &self,
        start: &Position,
        style: Style,
    ) -> Result<Vec<WrittenMove<'a>>, Fault> {
        let belongs = |token: &Token<'_>| match (style, self.letters) {
            (Style::Letters, letters) => letters == Letters::AreColumns,
            (_, Letters::AreColumns) => false,
            _ => token.letter.is_some() == (style == Style::Names),
        };
        if let Some(stranger) = self.tokens.iter().find(|token| !belongs(token)) {
            let complaint = format!("does not belong among {}", style.describe());
            return Err(Unreadable.quoting(stranger.text, &complaint));
        }
        let moves = match style {
            Style::Columns => self.singles(self.game.cols())?,
            Style::Columns0 => self.singles(self.game.cols() - 1)?,
            _ if style.has_pairs() => self.pairs()?,
            _ => self.singles(self.game.cells())?,
        };
        let tokens_each = if style.has_pairs() { 2 } else { 1 };
        players::check(&self.tags, moves.len(), tokens_each, start)?;
        Ok(moves)
    }

    /// One move for each token; or for each digit, where even the `greatest` number needs only one.
    fn singles(&self, greatest: usize) -> Result<Vec<WrittenMove<'a>>, Fault> {
        require_one_list(self.tokens.iter())?;
        let of_digit = |text: &'a str| WrittenMove {
            text,
            numbers: [i32::from(text.as_bytes()[0] - b'0'), 0],
        };
        let of_token = |token: &Token<'a>| WrittenMove {
            text: token.text,
            numbers: match token.letter {
                Some(col) => [col.into(), token.number],
                None => [token.number, 0],
            },
        };
        match self.tokens[..] {
            [run] if greatest <= 9 && run.text.bytes().all(|byte| byte.is_ascii_digit()) => {
                Ok(run.text.matches(|_| true).map(of_digit).collect())
            }
            [first, second, ..]
                if first.letter.is_none() && self.groups().count() > 1 && self.is_bracketed() =>
            {
                let message = "each move should be one number, but these are in groups";
                Err(Unreadable.at(self.span(&[first, second]), message))
            }
            _ => Ok(self.tokens.iter().map(of_token).collect()),
        }
    }

    fn pairs(&self) -> Result<Vec<WrittenMove<'a>>, Fault> {
        let groups: Vec<_> = if self.is_bracketed() {
            self.groups().collect()
        } else {
            self.tokens.chunks(2).collect()
        };
        let mut moves = Vec::with_capacity(groups.len());
        for group in &groups {
            let text = self.span(group);
            let [first, second] = group else {
                let what = format!("move {}, {},", moves.len() + 1, excerpt(text));
                return Err(Unreadable.at(text, what + " is not a row and a column"));
            };
            let numbers = [first.number, second.number];
            moves.push(WrittenMove { text, numbers });
        }
        require_one_list(groups.iter().map(|group| &group[0]))?;
        Ok(moves)
    }

    /// The text that holds all of `tokens`, with the brackets that hug it.
    fn span(&self, tokens: &[Token<'a>]) -> &'a str {
        let offset = |token: &Token<'_>| token.text.as_ptr().addr() - self.text.as_ptr().addr();
        let start = tokens.iter().map(offset).min().unwrap_or(0);
        let ends = tokens.iter().map(|token| offset(token) + token.text.len());
        let end = ends.max().unwrap_or(0);
        let is_hugged = self.text[..start].ends_with(['[', '(', '{'])
            && self.text[end..].starts_with([']', ')', '}']);
        let margin = usize::from(is_hugged);
        &self.text[start - margin..end + margin]
    }
}

/// Refuses moves that are not all items of one list, given the first token of each. In
/// `["b2 a1", "c3 c1"]` a quote closes before `c3` but none before `a1`: that is two games.
fn require_one_list<'a>(mut starts: impl Iterator<Item = &'a Token<'a>>) -> Result<(), Fault> {
    let Some(first) = starts.next() else {
        return Ok(());
    };
    let mut usual = None;
    for start in starts {
        if start.depth != first.depth || *usual.get_or_insert(start.gap.closed) != start.gap.closed
        {
            let message = "these moves are in several lists: give one game at a time";
            return Err(Unreadable.at(start.text, message));
        }
    }
    Ok(())
}
