//! Writes the steps of a proof, in the format of `docs/proofs.md`.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::game::{Bits, Game, Symmetry};
use crate::runtime::Stopped;

/// A step that has been written, and the turn that takes the board to the way that it lies there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Link {
    step: u32,
    turn: u8,
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.turn {
            0 => write!(f, "@{}", self.step),
            turn => write!(f, "@{}/{turn}", self.step),
        }
    }
}

/// One word of a step.
#[derive(Clone, Copy)]
pub(crate) struct Item<const N: usize> {
    pub(super) is_wide: bool,
    pub(super) cells: Bits<N>,
    pub(super) link: Option<Link>,
}

impl<const N: usize> Item<N> {
    pub(crate) fn new(
        cells: impl IntoIterator<Item = usize>,
        link: impl Into<Option<Link>>,
    ) -> Self {
        Self {
            is_wide: false,
            cells: cells.into_iter().collect(),
            link: link.into(),
        }
    }
}

pub(crate) struct Steps<'a> {
    out: &'a mut dyn Write,
    names: Vec<String>,
    pub(super) turns: Vec<Symmetry>,
    /// The turn that is one and then another.
    products: Vec<Vec<u8>>,
    count: u32,
    line: String,
    /// Why writing stopped, if it was not a limit.
    pub(crate) failure: Option<io::Error>,
}

impl<'a> Steps<'a> {
    pub(crate) fn new(game: Game, out: &'a mut dyn Write) -> Self {
        let turns = Symmetry::numbered(game);
        let product = |one: &Symmetry, other: &Symmetry| {
            let is_same = |turn: &Symmetry| {
                (0..game.cells())
                    .all(|cell| turn.map_cell(cell) == other.map_cell(one.map_cell(cell)))
            };
            turns
                .iter()
                .position(is_same)
                .expect("symmetries are a group") as u8
        };
        Self {
            out,
            names: (0..game.cells())
                .map(|cell| game.cell_name(game.cell(cell)))
                .collect(),
            products: turns
                .iter()
                .map(|one| turns.iter().map(|other| product(one, other)).collect())
                .collect(),
            turns,
            count: 0,
            line: String::new(),
            failure: None,
        }
    }

    pub(crate) fn add<const N: usize>(
        &mut self,
        kind: &str,
        items: impl IntoIterator<Item = Item<N>>,
    ) -> Result<Link, Stopped> {
        self.begin()?;
        self.line += kind;
        for Item {
            is_wide,
            cells,
            link,
        } in items
        {
            self.line += if is_wide { " *" } else { " " };
            for (at, cell) in cells.into_iter().enumerate() {
                self.line
                    .extend([if at == 0 { "" } else { "-" }, &self.names[cell]]);
            }
            if let Some(link) = link {
                _ = write!(self.line, "{link}");
            }
        }
        self.end()
    }

    /// Copies steps that were numbered from 1, and gives what `link` into them has become. `None` if
    /// they are not such steps.
    pub(crate) fn copy(&mut self, text: &str, link: Link) -> Option<Result<Link, Stopped>> {
        let before = self.count;
        for line in text.lines() {
            let mut pieces = line.split_once(' ')?.1.split('@');
            self.begin().ok()?;
            self.line += pieces.next()?;
            for piece in pieces {
                let (step, rest) = piece.split_at(piece.find([' ', '/']).unwrap_or(piece.len()));
                _ = write!(
                    self.line,
                    "@{}{rest}",
                    before.checked_add(step.parse().ok()?)?
                );
            }
            if self.end().is_err() {
                return Some(Err(Stopped));
            }
        }
        let step = before.checked_add(link.step)?;
        (usize::from(link.turn) < self.turns.len()).then_some(Ok(Link { step, ..link }))
    }

    fn begin(&mut self) -> Result<(), Stopped> {
        self.count = self.count.checked_add(1).ok_or(Stopped)?;
        self.line.clear();
        _ = write!(self.line, "{} ", self.count);
        Ok(())
    }

    fn end(&mut self) -> Result<Link, Stopped> {
        self.line.push('\n');
        self.failure = self.out.write_all(self.line.as_bytes()).err();
        self.failure
            .is_none()
            .then_some(Link {
                step: self.count,
                turn: 0,
            })
            .ok_or(Stopped)
    }

    /// The link for a board that `turn` takes to the one that `link` is for.
    pub(crate) fn after_turn(&self, turn: usize, link: Link) -> Link {
        Link {
            turn: self.products[turn][usize::from(link.turn)],
            ..link
        }
    }

    pub(crate) fn inverse(&self, turn: usize) -> usize {
        self.products[turn]
            .iter()
            .position(|&product| product == 0)
            .expect("symmetries are a group")
    }

    /// The least image of `sets`, and the turn that gives it.
    pub(crate) fn least<const N: usize>(&self, sets: [Bits<N>; 2]) -> ([Bits<N>; 2], usize) {
        let images = self
            .turns
            .iter()
            .zip(0..)
            .skip(1)
            .map(|(turn, number)| (sets.map(|set| turn.map(set)), number));
        images.fold((sets, 0), Ord::min)
    }
}
