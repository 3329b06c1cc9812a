//! Lists of pairs, cell numbers, cell names or columns.

use super::tokens::{self, Gap, Token, Tokens};
use super::{Step, Style};
use crate::game::{Game, Mark, Player};
use crate::notation::error::{Fault, Setting, Stage, excerpt};

pub(in crate::notation) struct List<'a> {
    text: &'a str,
    game: Game,
    tokens: Vec<Token<'a>>,
    tags: Vec<&'a str>,
}

impl<'a> List<'a> {
    pub(in crate::notation) fn new(text: &'a str, game: Game) -> Result<Self, Fault> {
        let mut found = tokens::split(text)?;
        if game.cols() <= usize::from(b'x' - b'a') {
            found.detach_tags();
        }
        let Tokens { tokens, tags } = found;
        let is_brackets = || {
            text.chars().filter(|c| !c.is_whitespace()).count() == 2
                && text.contains(['[', '(', '{'])
        };
        if tokens.is_empty() && !is_brackets() {
            return Err(Fault::unreadable(
                text.trim(),
                "there are no moves; [] is the empty board",
            ));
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
        let Some(first) = self.tokens.first() else {
            return &[Style::Pairs];
        };
        let spaced_pairs = || {
            self.tokens
                .chunks_exact(2)
                .all(|pair| pair[1].gap.signs == 0)
        };
        if first.letter.is_some() {
            &[Style::Names]
        } else if self.is_bracketed() {
            &[Style::Pairs]
        } else if self.is_paired() {
            if gravity && spaced_pairs() {
                &[Style::Columns, Style::Pairs]
            } else {
                &[Style::Pairs]
            }
        } else if gravity {
            &[Style::Columns]
        } else if self.tokens.len().is_multiple_of(2) {
            &[Style::Cells0, Style::Cells1, Style::Pairs]
        } else {
            &[Style::Cells0, Style::Cells1]
        }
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
        let gaps = |skip| {
            self.tokens
                .iter()
                .skip(skip)
                .step_by(2)
                .map(|token| token.gap)
        };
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
        let wants_names = style == Style::Names;
        if let Some(odd) = self
            .tokens
            .iter()
            .find(|token| token.letter.is_some() != wants_names)
        {
            let message = format_args!(
                "'{}' does not belong among {}",
                excerpt(odd.text),
                style.describe()
            );
            return Err(Fault::unreadable(odd.text, message));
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
            let text = self.span(&self.tokens[..2]);
            return Err(Fault::unreadable(
                text,
                "each move should be one number, but these are in groups",
            ));
        }
        Ok(match self.tokens[..] {
            [run] if greatest <= 9 && run.text.bytes().all(|byte| byte.is_ascii_digit()) => {
                let step = |(at, digit)| Step {
                    text: &run.text[at..=at],
                    numbers: [i32::from(digit - b'0'), 0],
                };
                run.text.bytes().enumerate().map(step).collect()
            }
            _ => {
                let numbers = |token: &Token<'_>| {
                    token
                        .letter
                        .map_or([token.number, 0], |col| [col.into(), token.number])
                };
                self.tokens
                    .iter()
                    .map(|token| Step {
                        text: token.text,
                        numbers: numbers(token),
                    })
                    .collect()
            }
        })
    }

    fn pairs(&self) -> Result<Vec<Step<'a>>, Fault> {
        let groups: Vec<_> = if self.is_bracketed() {
            self.groups().collect()
        } else {
            self.tokens.chunks(2).collect()
        };
        let step = |(index, group): (usize, &[Token<'a>])| {
            let text = self.span(group);
            match group {
                [row, col] => Ok(Step {
                    text,
                    numbers: [row.number, col.number],
                }),
                _ => Err(Fault::unreadable(
                    text,
                    format_args!(
                        "move {}, {}, is not a row and a column",
                        index + 1,
                        excerpt(text)
                    ),
                )),
            }
        };
        groups.into_iter().enumerate().map(step).collect()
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
            return Err(
                Fault::new(Stage::BadMove, "name the player of every move, or of none").at(tag),
            );
        }
        for (ply, tag) in self.tags.iter().enumerate() {
            let (player, mark) = match tag.to_ascii_uppercase().as_str() {
                "X" => (self.game.player(Mark::X), Some(Mark::X)),
                "O" => (self.game.player(Mark::O), Some(Mark::O)),
                "A" => (Player::A, None),
                _ => (Player::B, None),
            };
            if player != Player::at_ply(ply) {
                let fault = Fault::new(
                    Stage::BadMove,
                    format_args!("move {} is {tag}'s, out of turn", ply + 1),
                )
                .at(tag);
                return Err(match mark.filter(|_| ply == 0) {
                    Some(mark) => {
                        fault.recommend(format_args!("if {tag} starts, use"), Setting::First(mark))
                    }
                    None => fault,
                });
            }
        }
        Ok(())
    }
}
