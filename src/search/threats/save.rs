//! Wins, as a checkpoint holds them.
//!
//! A win is written before its parts. Wins share parts, so one that others hold too is written once.
//! It takes the next number when its last part is written, and that number stands for it afterwards.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::win::{Answer, Defences, MOST_STONES_AT_ONCE, Original, Win, WinKind};
use crate::evaluate::Stones;
use crate::game::Bits;
use crate::runtime::{Decoder, Encoder, Unusable, prefetch};

/// How a part that others may hold is written.
#[derive(Clone, Copy)]
enum Sharing {
    /// In full, and it will not come again.
    Alone,
    /// In full, and it takes a number.
    First,
    /// As its number.
    Again,
}

/// The variants of [`WinKind`].
#[derive(Clone, Copy)]
enum Tag {
    Vcf,
    Move,
    Replies,
    Reused,
    /// A move whose zone also has the grounds of a ruling on a foul.
    GroundedMove,
}

/// The numbers of the shared parts of one type, by their addresses.
type Numbers = FxHashMap<usize, u32>;

pub(super) struct WinSaver<'a, 'b> {
    pub(super) out: &'a mut Encoder<'b>,
    wins: Numbers,
    originals: Numbers,
}

impl<'a, 'b> WinSaver<'a, 'b> {
    pub(super) fn new(out: &'a mut Encoder<'b>) -> Self {
        Self {
            out,
            wins: Numbers::default(),
            originals: Numbers::default(),
        }
    }

    pub(super) fn optional_win<const N: usize>(&mut self, win: Option<&Arc<Win<N>>>) {
        self.out.flag(win.is_some());
        if let Some(win) = win {
            self.win(win);
        }
    }

    pub(super) fn stones<const N: usize>(&mut self, stones: Stones<N>) {
        for own in stones {
            self.out.words(&own.0);
        }
    }

    pub(super) fn answers<const N: usize>(&mut self, answers: &[Answer<N>]) {
        self.out.size(answers.len());
        // A save mostly waits for memory. In passes over all the answers, those waits overlap.
        let wins = || answers.iter().map(|answer| &*answer.win);
        wins().for_each(prefetch_win);
        wins().for_each(prefetch_part);
        for answer in answers {
            self.cells(&answer.stones);
            self.out.flag(answer.is_wide);
            self.win(&answer.win);
        }
    }

    fn win<const N: usize>(&mut self, win: &Arc<Win<N>>) {
        self.shared(win, |saver| &mut saver.wins, Self::whole_win);
    }

    fn whole_win<const N: usize>(&mut self, win: &Win<N>) {
        match &win.kind {
            WinKind::Vcf { fours, wider } => {
                self.out.size(Tag::Vcf as usize);
                self.out.words(&win.zone.0);
                self.out.words(&wider.0);
                self.cells(fours);
            }
            WinKind::Move(cell, then) => {
                if win.zone == then.zone.with(usize::from(*cell)) {
                    self.out.size(Tag::Move as usize);
                } else {
                    self.out.size(Tag::GroundedMove as usize);
                    self.out.words(&win.zone.0);
                }
                self.out.size(usize::from(*cell));
                self.win(then);
            }
            WinKind::Replies(answers) => {
                self.out.size(Tag::Replies as usize);
                self.out.words(&win.zone.0);
                self.answers(answers);
            }
            WinKind::Reused(original) => {
                self.out.size(Tag::Reused as usize);
                self.out.words(&win.zone.0);
                self.shared(original, |saver| &mut saver.originals, Self::whole_original);
            }
        }
    }

    fn whole_original<const N: usize>(&mut self, original: &Original<N>) {
        self.stones(original.stones);
        self.win(&original.win);
    }

    fn cells(&mut self, cells: &[u16]) {
        self.out.size(cells.len());
        for &cell in cells {
            self.out.size(cell.into());
        }
    }

    fn shared<T>(
        &mut self,
        part: &Arc<T>,
        numbers: fn(&mut Self) -> &mut Numbers,
        write_whole: fn(&mut Self, &T),
    ) {
        let address = Arc::as_ptr(part).addr();
        if Arc::strong_count(part) == 1 {
            self.out.size(Sharing::Alone as usize);
            write_whole(self, part);
        } else if let Some(&number) = numbers(self).get(&address) {
            self.out.size(Sharing::Again as usize);
            self.out.number(number.into());
        } else {
            self.out.size(Sharing::First as usize);
            write_whole(self, part);
            let numbers = numbers(self);
            numbers.insert(address, numbers.len() as u32);
        }
    }
}

/// A win lies in two cache lines.
fn prefetch_win<const N: usize>(win: &Win<N>) {
    prefetch(win);
    prefetch(&win.steps);
}

/// Asks for what `win` points to.
fn prefetch_part<const N: usize>(win: &Win<N>) {
    match &win.kind {
        WinKind::Vcf { fours, .. } => fours.first().into_iter().for_each(prefetch),
        WinKind::Move(_, then) => prefetch_win(then),
        WinKind::Replies(answers) => answers.first().into_iter().for_each(prefetch),
        WinKind::Reused(original) => prefetch(&**original),
    }
}

/// Reads what a [`WinSaver`] wrote.
pub(super) struct WinLoader<'a, const N: usize> {
    pub(super) input: &'a mut Decoder,
    /// Of the board.
    pub(super) cells: usize,
    /// The steps that have been read, and the most that there is memory for.
    pub(super) steps: u64,
    most_steps: u64,
    /// How many wins the one that is being read lies within.
    depth: usize,
    wins: Vec<Arc<Win<N>>>,
    originals: Vec<Arc<Original<N>>>,
}

impl<'a, const N: usize> WinLoader<'a, N> {
    pub(super) fn new(input: &'a mut Decoder, cells: usize, most_bytes: u64) -> Self {
        Self {
            input,
            cells,
            steps: 0,
            most_steps: most_bytes / Win::<N>::BYTES,
            depth: 0,
            wins: Vec::new(),
            originals: Vec::new(),
        }
    }

    pub(super) fn optional_win(&mut self) -> Result<Option<Arc<Win<N>>>, Unusable> {
        self.input.flag()?.then(|| self.win()).transpose()
    }

    pub(super) fn bits(&mut self) -> Result<Bits<N>, Unusable> {
        self.input.words().map(Bits)
    }

    pub(super) fn stones(&mut self) -> Result<Stones<N>, Unusable> {
        Ok([self.bits()?, self.bits()?])
    }

    pub(super) fn answers(&mut self) -> Result<Vec<Answer<N>>, Unusable> {
        // Each reply may have an answer, and so may a pass.
        let count = self.input.below(self.cells + 2)?;
        let mut answers = Vec::with_capacity(count);
        for _ in 0..count {
            let mut stones = Defences::new();
            for _ in 0..self.input.below(MOST_STONES_AT_ONCE + 1)? {
                stones.push(self.cell()?);
            }
            answers.push(Answer {
                stones,
                is_wide: self.input.flag()?,
                win: self.win()?,
            });
        }
        Ok(answers)
    }

    pub(super) fn cell(&mut self) -> Result<u16, Unusable> {
        Ok(self.input.below(self.cells)? as u16)
    }

    fn win(&mut self) -> Result<Arc<Win<N>>, Unusable> {
        self.steps += 1;
        self.depth += 1;
        if self.steps > self.most_steps {
            return Err(Unusable::Memory);
        }
        // A ply takes at most two wins: its own, and one that reuses it.
        if self.depth > 4 * self.cells {
            return Err(Unusable::Damaged);
        }
        let win = self.shared(|loader| &mut loader.wins, Self::whole_win);
        self.depth -= 1;
        win
    }

    fn whole_win(&mut self) -> Result<Arc<Win<N>>, Unusable> {
        let tags = [
            Tag::Vcf,
            Tag::Move,
            Tag::Replies,
            Tag::Reused,
            Tag::GroundedMove,
        ];
        Ok(match self.input.one_of(&tags)? {
            Tag::Vcf => {
                let zone = self.bits()?;
                let wider = self.bits()?;
                let mut fours = vec![0; self.input.below(self.cells)?];
                for four in &mut fours {
                    *four = self.cell()?;
                }
                Win::by_fours(fours.into(), zone, wider)
            }
            Tag::Move => Win::after_move(self.cell()?.into(), Bits::EMPTY, self.win()?),
            Tag::GroundedMove => {
                let zone = self.bits()?;
                Win::after_move(self.cell()?.into(), zone, self.win()?)
            }
            Tag::Replies => {
                let zone = self.bits()?;
                Win::after_replies(self.answers()?, zone)
            }
            Tag::Reused => {
                let zone = self.bits()?;
                let original = self.shared(|loader| &mut loader.originals, Self::whole_original)?;
                Win::reused(original, zone)
            }
        })
    }

    fn whole_original(&mut self) -> Result<Arc<Original<N>>, Unusable> {
        Ok(Arc::new(Original {
            stones: self.stones()?,
            win: self.win()?,
        }))
    }

    fn shared<T>(
        &mut self,
        numbered: fn(&mut Self) -> &mut Vec<Arc<T>>,
        read_whole: fn(&mut Self) -> Result<Arc<T>, Unusable>,
    ) -> Result<Arc<T>, Unusable> {
        let ways = [Sharing::Alone, Sharing::First, Sharing::Again];
        match self.input.one_of(&ways)? {
            Sharing::Alone => read_whole(self),
            Sharing::First => {
                let part = read_whole(self)?;
                numbered(self).push(part.clone());
                Ok(part)
            }
            Sharing::Again => {
                self.steps = self.steps.saturating_sub(1);
                let known = numbered(self).len();
                let number = self.input.below(known)?;
                Ok(numbered(self)[number].clone())
            }
        }
    }
}
