//! The steps of an outline, and their bytes.
//!
//! A cell is one byte, or two on a board of over 256 cells. Every other number is an unsigned LEB128,
//! and a list is its length and then its cells.
//!
//! ```text
//! step:    0, the list of fours
//!          1, the cell, the most stones that the attacker needs, a link
//!          2 + 2 × (the number of answers) + (1 if it is symmetric), the answers
//! link:    0 to 2 for a leaf, by its finder; or else 2 + how far before this link a step begins
//! answer:  (the number of stones) + 8 × (its reach) + (32 if it has a shift), the stones,
//!          the list of a reach of 1, the list of a shift, a link
//! ```
//!
//! A step is read where it lies, so a book needs no unpacking. Links lead only backwards.

use super::leaf::Finder;
use crate::game::{Bits, Game};

/// What comes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Next {
    Leaf(Finder),
    /// Where the step begins in the bytes.
    Step(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step<const N: usize> {
    /// A VCF that the search would not find again as it is.
    Fours(Vec<u16>),
    Move {
        cell: usize,
        /// The most stones that the attacker needs.
        moves: u16,
        next: Next,
    },
    /// The most stubborn defences come first. If the step `is_symmetric`, a reply with no answer of its
    /// own is answered as one of its images is.
    Replies {
        answers: Vec<StoredAnswer<N>>,
        is_symmetric: bool,
    },
}

/// As an [`Answer`](crate::search::threats::win::Answer). It lists the replies that its zone lets it
/// answer, since the zone is not known until all its leaves have been found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct StoredAnswer<const N: usize> {
    /// The defender is given all of these.
    pub(super) stones: Bits<N>,
    pub(super) reach: Reach<N>,
    /// The cells where the defender then gains or loses a stone, to come to the position whose win is reused.
    pub(super) shift: Bits<N>,
    pub(super) next: Next,
}

/// The replies that an answer is for, besides its own stones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach<const N: usize> {
    NoOthers,
    Also(Bits<N>),
    /// Those that no other answer is for.
    AllOthers,
}

impl<const N: usize> StoredAnswer<N> {
    /// The replies that it names.
    pub(super) fn replies(&self) -> Bits<N> {
        match self.reach {
            Reach::Also(others) => self.stones | others,
            Reach::NoOthers | Reach::AllOthers => self.stones,
        }
    }

    /// The defender's stones in the position that comes next.
    pub(super) fn defender_after(&self, before: Bits<N>) -> Bits<N> {
        (before | self.stones) ^ self.shift
    }
}

const FOURS: usize = 0;
const MOVE: usize = 1;
const REPLIES: usize = 2;
const REACH: usize = 8;
const HAS_SHIFT: usize = 32;

fn cell_bytes(game: Game) -> usize {
    if game.cells() <= 256 { 1 } else { 2 }
}

pub(super) struct StepWriter {
    pub(super) bytes: Vec<u8>,
    game: Game,
}

impl StepWriter {
    pub(super) fn new(game: Game) -> Self {
        let bytes = Vec::new();
        Self { bytes, game }
    }

    pub(super) fn step<const N: usize>(&mut self, step: &Step<N>) -> Next {
        let start = self.bytes.len();
        match step {
            Step::Fours(fours) => {
                self.number(FOURS);
                self.number(fours.len());
                fours.iter().for_each(|&cell| self.cell(cell.into()));
            }
            &Step::Move { cell, moves, next } => {
                self.number(MOVE);
                self.cell(cell);
                self.number(moves.into());
                self.link(next);
            }
            Step::Replies {
                answers,
                is_symmetric,
            } => {
                self.number(REPLIES + 2 * answers.len() + usize::from(*is_symmetric));
                answers.iter().for_each(|answer| self.answer(answer));
            }
        }
        Next::Step(start)
    }

    pub(super) fn link(&mut self, next: Next) {
        self.number(match next {
            Next::Leaf(finder) => finder as usize,
            Next::Step(start) => Finder::ALL.len() - 1 + self.bytes.len() - start,
        });
    }

    fn answer<const N: usize>(&mut self, answer: &StoredAnswer<N>) {
        let reach = match answer.reach {
            Reach::NoOthers => 0,
            Reach::Also(_) => 1,
            Reach::AllOthers => 2,
        };
        let has_shift = !answer.shift.is_empty();
        self.number(answer.stones.len() + REACH * reach + HAS_SHIFT * usize::from(has_shift));
        answer.stones.into_iter().for_each(|cell| self.cell(cell));
        if let Reach::Also(others) = answer.reach {
            self.list(others);
        }
        if has_shift {
            self.list(answer.shift);
        }
        self.link(answer.next);
    }

    fn list<const N: usize>(&mut self, cells: Bits<N>) {
        self.number(cells.len());
        cells.into_iter().for_each(|cell| self.cell(cell));
    }

    fn cell(&mut self, cell: usize) {
        self.bytes
            .extend(&cell.to_le_bytes()[..cell_bytes(self.game)]);
    }

    fn number(&mut self, number: usize) {
        leb128::write::unsigned(&mut self.bytes, number as u64).expect("a Vec takes any write");
    }
}

/// Each method gives `None` where the bytes are not what a [`StepWriter`] writes.
pub(super) struct StepReader<'a> {
    length: usize,
    rest: &'a [u8],
    game: Game,
}

impl<'a> StepReader<'a> {
    pub(super) fn at(start: usize, bytes: &'a [u8], game: Game) -> Self {
        Self {
            length: bytes.len(),
            rest: bytes.get(start..).unwrap_or_default(),
            game,
        }
    }

    pub(super) fn step<const N: usize>(&mut self) -> Option<Step<N>> {
        Some(match self.number()? {
            FOURS => {
                let fours = (0..self.number()?).map(|_| Some(self.cell()? as u16));
                Step::Fours(fours.collect::<Option<_>>()?)
            }
            MOVE => Step::Move {
                cell: self.cell()?,
                moves: self.number()?.try_into().ok()?,
                next: self.link()?,
            },
            tag => Step::Replies {
                answers: (0..(tag - REPLIES) / 2)
                    .map(|_| self.answer())
                    .collect::<Option<_>>()?,
                is_symmetric: tag % 2 == 1,
            },
        })
    }

    pub(super) fn link(&mut self) -> Option<Next> {
        let here = self.length - self.rest.len();
        let number = self.number()?;
        Some(match Finder::ALL.get(number) {
            Some(&finder) => Next::Leaf(finder),
            None => Next::Step(here.checked_sub(number + 1 - Finder::ALL.len())?),
        })
    }

    fn answer<const N: usize>(&mut self) -> Option<StoredAnswer<N>> {
        let head = self.number()?;
        Some(StoredAnswer {
            stones: self.cells(head % REACH)?,
            reach: match head % HAS_SHIFT / REACH {
                0 => Reach::NoOthers,
                1 => Reach::Also(self.list()?),
                _ => Reach::AllOthers,
            },
            shift: if head >= HAS_SHIFT {
                self.list()?
            } else {
                Bits::EMPTY
            },
            next: self.link()?,
        })
    }

    fn list<const N: usize>(&mut self) -> Option<Bits<N>> {
        let count = self.number()?;
        self.cells(count)
    }

    fn cells<const N: usize>(&mut self, count: usize) -> Option<Bits<N>> {
        (0..count).map(|_| self.cell()).collect()
    }

    fn cell(&mut self) -> Option<usize> {
        let bytes = self.rest.split_off(..cell_bytes(self.game))?;
        let cell = bytes
            .iter()
            .rev()
            .fold(0, |cell, &byte| cell << 8 | usize::from(byte));
        (cell < self.game.cells()).then_some(cell)
    }

    fn number(&mut self) -> Option<usize> {
        let number = leb128::read::unsigned(&mut self.rest).ok()?;
        u32::try_from(number).ok()?.try_into().ok()
    }
}
