//! Renju's fouls, ruled on from the lines of the [`Rulebook`] and with none of the solvers' code.
//!
//! The words are those of the section on renju in `docs/proofs.md`. A ruling's *grounds* are cells on
//! which the opponent's stones must stay as they are, for the ruling to stand.

use super::cell_set::CellSet;
use super::rulebook::{DIRECTIONS, Line, Rulebook};

/// A black stone that has just been put on `cell`.
#[derive(Clone, Copy)]
pub(super) struct BlackMove<'a, const W: usize> {
    rules: &'a Rulebook<W>,
    cell: usize,
    /// With the new stone.
    black: CellSet<W>,
    white: CellSet<W>,
}

/// One way to make five with one more stone.
struct Completion<const W: usize> {
    /// The four stones. A straight four has two completions with the same ones.
    four: CellSet<W>,
    direction: usize,
}

impl<'a, const W: usize> BlackMove<'a, W> {
    /// The stones are those before the move.
    pub(super) fn new(
        rules: &'a Rulebook<W>,
        black: CellSet<W>,
        white: CellSet<W>,
        cell: usize,
    ) -> Self {
        Self {
            rules,
            cell,
            black: black.with(cell),
            white,
        }
    }

    pub(super) fn is_foul(self) -> bool {
        if self.makes_five() {
            return false;
        }
        let is_three = |&direction: &usize| {
            let mut moves = self.straightening_cells(direction).iter();
            moves.any(|cell| !self.then(cell).makes_five() && !self.then(cell).is_foul())
        };
        self.makes_overline()
            || self.fours() > 1
            || (self.seeming_threes() > 1 && (0..DIRECTIONS.len()).filter(is_three).count() > 1)
    }

    /// For a move that is no foul, the cells where White's stones must stay as they are.
    pub(super) fn grounds_of_legality(self) -> CellSet<W> {
        let bare = self.on_bare_board();
        if self.makes_five() || (bare.fours() <= 1 && bare.seeming_threes() <= 1) {
            CellSet::EMPTY
        } else if self.turns_on_threes() {
            self.white_view()
        } else {
            self.white_view() & self.white
        }
    }

    /// For a foul, the cells where Black's stones must stay as they are.
    pub(super) fn grounds_of_foul(self) -> CellSet<W> {
        let directions: Vec<_> = if self.makes_overline() {
            self.lines_lacking(0).map(|line| line.direction).collect()
        } else if self.fours() > 1 {
            self.completions().map(|way| way.direction).collect()
        } else {
            return self.black_view();
        };
        union(
            directions
                .into_iter()
                .map(|direction| self.sight(direction)),
        )
    }

    fn white_view(self) -> CellSet<W> {
        let bare = self.on_bare_board();
        let is_live = |&direction: &usize| {
            bare.completions().any(|way| way.direction == direction)
                || !bare.straightening_cells(direction).is_empty()
        };
        let near = |direction| self.rays(direction, 4, CellSet::EMPTY);
        let own = union((0..DIRECTIONS.len()).filter(is_live).map(near));
        own | union(self.further_moves().map(Self::white_view))
    }

    fn black_view(self) -> CellSet<W> {
        let own = union((0..DIRECTIONS.len()).map(|direction| self.sight(direction)));
        own | union(self.further_moves().map(Self::black_view))
    }

    /// Whether the ruling depends on which of its seeming threes are threes.
    fn turns_on_threes(self) -> bool {
        self.lines_lacking(0).next().is_none() && self.fours() <= 1 && self.seeming_threes() > 1
    }

    /// If so, the moves that would make straight fours of them.
    fn further_moves(self) -> impl Iterator<Item = Self> {
        let mut cells = CellSet::EMPTY;
        if self.turns_on_threes() {
            cells =
                union((0..DIRECTIONS.len()).map(|direction| self.straightening_cells(direction)));
        }
        cells.iter().map(move |cell| self.then(cell))
    }

    fn makes_five(self) -> bool {
        let mut filled = self.lines_lacking(0);
        filled.any(|line| !line.is_flanked_by(self.black))
    }

    fn makes_overline(self) -> bool {
        let mut filled = self.lines_lacking(0);
        filled.any(|line| line.is_flanked_by(self.black))
    }

    fn fours(self) -> usize {
        let mut fours: Vec<_> = self.completions().map(|way| way.four).collect();
        // The two lines of a straight four are neighbours among those of their direction.
        fours.dedup();
        fours.len()
    }

    /// The directions in which one more stone would make a straight four.
    fn seeming_threes(self) -> usize {
        let is_three = |&direction: &usize| !self.straightening_cells(direction).is_empty();
        (0..DIRECTIONS.len()).filter(is_three).count()
    }

    /// The empty cells where one more stone would make a straight four with this one, in `direction`.
    fn straightening_cells(self, direction: usize) -> CellSet<W> {
        let lines = self.lines_lacking(2);
        let gaps = lines.filter(|line| line.direction == direction);
        union(gaps.map(|line| line.cells - self.black)).filter(|cell| {
            let black = self.black.with(cell);
            let ways = Self { black, ..self }.completions();
            let fours = ways.filter(|way| way.four.contains(cell));
            let fours: Vec<_> = fours.map(|way| way.four).collect();
            fours.windows(2).any(|two| two[0] == two[1])
        })
    }

    /// Those with the new stone, one direction after another.
    fn completions(self) -> impl Iterator<Item = Completion<W>> {
        let lines = self.lines_lacking(1);
        let mut ways: Vec<_> = lines
            .filter(|line| !line.is_flanked_by(self.black))
            .map(|line| Completion {
                four: line.cells & self.black,
                direction: line.direction,
            })
            .collect();
        ways.sort_by_key(|way| way.direction);
        ways.into_iter()
    }

    /// The lines through the new stone that have no white one, and so many empty cells.
    fn lines_lacking(self, gaps: usize) -> impl Iterator<Item = &'a Line<W>> {
        self.rules.lines_through(self.cell).filter(move |line| {
            line.cells.is_disjoint(self.white) && (line.cells - self.black).len() == gaps
        })
    }

    fn sight(self, direction: usize) -> CellSet<W> {
        self.rays(direction, 5, self.white)
    }

    /// The new stone's cell, and up to `length` cells each way in `direction`, short of any of `stops`.
    fn rays(self, direction: usize, length: isize, stops: CellSet<W>) -> CellSet<W> {
        let ray = |sign: isize| {
            (0..=length)
                .map_while(move |steps| self.rules.cell_at(self.cell, direction, sign * steps))
                .take_while(move |&cell| !stops.contains(cell))
        };
        ray(1).chain(ray(-1)).collect()
    }

    fn then(self, cell: usize) -> Self {
        Self::new(self.rules, self.black, self.white, cell)
    }

    fn on_bare_board(self) -> Self {
        Self {
            white: CellSet::EMPTY,
            ..self
        }
    }
}

pub(super) fn union<const W: usize>(sets: impl Iterator<Item = CellSet<W>>) -> CellSet<W> {
    sets.fold(CellSet::EMPTY, |all, set| all | set)
}
