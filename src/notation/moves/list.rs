//! Lists of pairs, cell numbers, cell names or columns.

use super::tokens::{self, Gap, Token};
use super::{Step, Style};
use crate::game::{Game, Mark, Player};
use crate::notation::error::Stage::{BadMove, Unreadable};
use crate::notation::error::{Fault, Setting, excerpt};
use crate::notation::text::ink;

pub(in crate::notation) struct List<'a> {
    text: &'a str,
    game: Game,
    tokens: Vec<Token<'a>>,
    tags: Vec<&'a str>,
}

impl<'a> List<'a> {
    pub(in crate::notation) fn new(text: &'a str, game: Game) -> Result<Self, Fault> {
        let (tokens, tags) = tokens::split(text, game.cols())?;
        let is_brackets = || text.contains(['[', '(', '{']) && ink(text) == 2;
        if tokens.is_empty() && !is_brackets() {
            return Err(Unreadable.at(text.trim(), "there are no moves; [] is the empty board"));
        }
        Ok(Self {
            text,
            game,
            tokens,
            tags,
        })
    }

    /// The styles in which, by the conventions, the list may be written.
    pub(in crate::notation) fn styles(&self) -> &'static [Style] {
        let gravity = self.game.gravity();
        let is_spaced = || self.gaps(1).all(|gap| gap.signs == 0);
        match self.tokens.first() {
            Some(first) if first.letter.is_some() => &[Style::Names],
            first if first.is_none() || self.is_bracketed() => &[Style::Pairs],
            _ if self.is_paired() && gravity && is_spaced() => &[Style::Columns, Style::Pairs],
            _ if self.is_paired() => &[Style::Pairs],
            _ if gravity => &[Style::Columns],
            _ if self.tokens.len() % 2 == 1 => &[Style::Cells0, Style::Cells1],
            _ => &[Style::Cells0, Style::Cells1, Style::Pairs],
        }
    }

    /// The gap before every other token, from the one at `first`.
    fn gaps(&self, first: usize) -> impl Iterator<Item = Gap> {
        self.tokens.iter().skip(first).step_by(2).map(|it| it.gap)
    }

    fn groups(&self) -> impl Iterator<Item = &[Token<'a>]> {
        self.tokens.chunk_by(|_, next| !next.gap.bracket)
    }

    /// Whether brackets gather the numbers into moves.
    fn is_bracketed(&self) -> bool {
        match self.groups().count() {
            1 => self.tokens.len() == 2 && self.tokens[0].enclosed,
            groups => groups < self.tokens.len(),
        }
    }

    /// Whether the separators alternate, as in `0,0 1,1`.
    fn is_paired(&self) -> bool {
        let gaps = |first| self.gaps(first);
        let Some(within) = gaps(1).next() else {
            return false;
        };
        let is_wider =
            |gap: Gap| gap.fresh || gap.signs != within.signs || (gap.space && !within.space);
        let is_even = self.tokens.len().is_multiple_of(2);
        let is_tagged_pair = self.tokens.len() == 2 && self.tags.len() == 1;
        (self.tokens.len() > 2 || is_tagged_pair)
            && gaps(1).all(|gap| !gap.fresh && gap.signs == within.signs)
            && gaps(2).all(is_wider)
            && (is_even || (within.signs != 0 && gaps(2).all(|gap| gap.signs != within.signs)))
    }

    pub(in crate::notation) fn steps(&self, style: Style) -> Result<Vec<Step<'a>>, Fault> {
        let is_odd = |token: &&Token<'_>| token.letter.is_some() != (style == Style::Names);
        if let Some(odd) = self.tokens.iter().find(is_odd) {
            let complaint = format!("does not belong among {}", style.describe());
            return Err(Unreadable.quoting(odd.text, &complaint));
        }
        let steps = match style {
            Style::Pairs | Style::Pairs1 | Style::Psq => self.pairs()?,
            Style::Columns => self.singles(self.game.cols())?,
            Style::Columns0 => self.singles(self.game.cols() - 1)?,
            _ => self.singles(self.game.cells())?,
        };
        self.check_tags(steps.len())?;
        Ok(steps)
    }

    /// One step for each token; or for each digit, where even the `greatest` number needs only one.
    fn singles(&self, greatest: usize) -> Result<Vec<Step<'a>>, Fault> {
        if self.groups().count() > 1 && self.is_bracketed() && self.tokens[0].letter.is_none() {
            let message = "each move should be one number, but these are in groups";
            return Err(Unreadable.at(self.span(&self.tokens[..2]), message));
        }
        let digit = |text: &'a str| (text, [i32::from(text.as_bytes()[0] - b'0'), 0]);
        let step = |token: &Token<'a>| match token.letter {
            Some(col) => (token.text, [col.into(), token.number]),
            None => (token.text, [token.number, 0]),
        };
        Ok(match self.tokens[..] {
            [run] if greatest <= 9 && run.text.bytes().all(|byte| byte.is_ascii_digit()) => {
                run.text.matches(|_| true).map(digit).collect()
            }
            _ => self.tokens.iter().map(step).collect(),
        })
    }

    fn pairs(&self) -> Result<Vec<Step<'a>>, Fault> {
        let step = |(group, number): (&[Token<'a>], usize)| match (group, self.span(group)) {
            ([row, col], text) => Ok((text, [row.number, col.number])),
            (_, text) => {
                let what = format!("move {number}, {},", excerpt(text));
                Err(Unreadable.at(text, what + " is not a row and a column"))
            }
        };
        match self.is_bracketed() {
            true => self.groups().zip(1..).map(step).collect(),
            false => self.tokens.chunks(2).zip(1..).map(step).collect(),
        }
    }

    /// The text from the first of `tokens` to the last, with the brackets that hug it.
    fn span(&self, tokens: &[Token<'a>]) -> &'a str {
        let offset = |token: &Token<'_>| token.text.as_ptr().addr() - self.text.as_ptr().addr();
        let last = &tokens[tokens.len() - 1];
        let (start, end) = (offset(&tokens[0]), offset(last) + last.text.len());
        let hugged = self.text[..start].ends_with(['[', '(', '{'])
            && self.text[end..].starts_with([']', ')', '}']);
        &self.text[start - usize::from(hugged)..end + usize::from(hugged)]
    }

    fn check_tags(&self, moves: usize) -> Result<(), Fault> {
        if let Some(tag) = self.tags.first().filter(|_| self.tags.len() != moves) {
            return Err(BadMove.at(tag, "name the player of every move, or of none"));
        }
        for (ply, tag) in self.tags.iter().enumerate() {
            let (player, mark) = match tag.to_ascii_uppercase().as_str() {
                "X" => (self.game.player(Mark::X), Some(Mark::X)),
                "O" => (self.game.player(Mark::O), Some(Mark::O)),
                "A" => (Player::A, None),
                _ => (Player::B, None),
            };
            if player != Player::at_ply(ply) {
                let fault = BadMove.at(tag, format!("move {} is {tag}'s, out of turn", ply + 1));
                let advice = format!("if {tag} starts, use");
                return Err(match mark.filter(|_| ply == 0) {
                    Some(mark) => fault.recommend(&advice, Setting::First(mark)),
                    None => fault,
                });
            }
        }
        Ok(())
    }
}
