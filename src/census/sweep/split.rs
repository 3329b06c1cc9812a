//! Cuts the board into two halves, so that a position is a pair of fillings, one of each.

use std::ops::{Index, IndexMut};

use crate::game::{Bits, Game, Geometry, Player, Symmetry};

pub(super) type Cells = Bits<1>;

/// No machine holds a layer of a larger board, or gets through its positions.
pub(super) const MAX_CELLS: usize = 48;

pub(super) struct Split {
    pub(super) geometry: Geometry<1>,
    /// The symmetries that map each half onto itself, the identity first.
    pub(super) group: Vec<Symmetry>,
    pub(super) small: Cells,
    pub(super) large: Cells,
}

impl Split {
    /// Without gravity the halves are whole orbits, so every symmetry is kept. With it they are
    /// whole columns, the large half on the left: keeping the mirror would leave six columns split
    /// two to four.
    pub(super) fn new(game: Game) -> Self {
        debug_assert!(game.cells() <= MAX_CELLS);
        let geometry = Geometry::new(game);
        let mut group = Symmetry::group(game);
        let small = if game.gravity() {
            group.truncate(1);
            let is_right = |cell: &usize| cell % game.cols() >= game.cols().div_ceil(2);
            geometry.full.into_iter().filter(is_right).collect()
        } else {
            let orbit = |cell| group.iter().map(|map| map.map_cell(cell)).collect();
            largest_union(&parts(geometry.full, orbit), game.cells() / 2)
        };
        Self {
            large: geometry.full ^ small,
            small,
            geometry,
            group,
        }
    }

    pub(super) fn game(&self) -> Game {
        self.geometry.game
    }

    /// The parts of `half` that fill independently, each from its first cell to its last: columns
    /// under gravity, and otherwise single cells.
    pub(super) fn stacks(&self, half: Cells) -> Vec<Vec<usize>> {
        let game = self.game();
        let height = if game.gravity() { game.rows() } else { 1 };
        let stack = |base: usize| (0..height).map(|up| base - up * game.cols()).collect();
        let bases = self.geometry.playable(Cells::EMPTY) & half;
        bases.into_iter().map(stack).collect()
    }

    /// How many fillings of `half` there are in each class, counting symmetric ones once.
    pub(super) fn orbit_counts(&self, half: Cells) -> ByClass<u64> {
        let game = self.game();
        if game.gravity() {
            let column = Class::up_to(game.rows())
                .map(|class| (class, choose(class.stones(), class.0[0])))
                .collect();
            return product(half.len(), vec![column; half.len() / game.rows()]);
        }
        // Burnside's lemma.
        let fixed: Vec<_> = (self.group.iter())
            .map(|map| filling_counts(&cycles(map, half)))
            .collect();
        ByClass::new(half.len(), |class| {
            fixed.iter().map(|counts| counts[class]).sum::<u64>() / fixed.len() as u64
        })
    }
}

/// The distinct sets that `part_of` gives for the members of `cells`.
fn parts(mut cells: Cells, part_of: impl Fn(usize) -> Cells) -> Vec<Cells> {
    let mut parts = Vec::new();
    while let Some(part) = cells.first().map(&part_of) {
        parts.push(part);
        cells &= !part;
    }
    parts
}

fn largest_union(parts: &[Cells], max_len: usize) -> Cells {
    let mut by_len = vec![None; max_len + 1];
    by_len[0] = Some(Cells::EMPTY);
    for &part in parts {
        for len in (part.len()..=max_len).rev() {
            by_len[len] = by_len[len].or(by_len[len - part.len()].map(|union| union | part));
        }
    }
    by_len.into_iter().flatten().next_back().unwrap_or_default()
}

/// The sets of cells of `half` that must hold the same thing if `map` is to change nothing.
pub(super) fn cycles(map: &Symmetry, half: Cells) -> Vec<Cells> {
    let cycle = |cell| std::iter::successors(Some(cell), |&cell| Some(map.map_cell(cell)));
    // No rotation or reflection of a board has a longer cycle.
    parts(half, |cell| cycle(cell).take(4).collect())
}

/// How many ways there are, in each class, to give each of `cycles` to one player or to nobody.
pub(super) fn filling_counts(cycles: &[Cells]) -> ByClass<u64> {
    let ways = |cycle: &Cells| {
        let classes = [[0, 0], [cycle.len(), 0], [0, cycle.len()]];
        classes.map(|stones| (Class(stones), 1)).to_vec()
    };
    let cells = cycles.iter().map(|cycle| cycle.len()).sum();
    product(cells, cycles.iter().map(ways).collect())
}

/// Multiplies the ways to fill independent parts, which have `cells` cells in all.
fn product(cells: usize, parts: Vec<Vec<(Class, u64)>>) -> ByClass<u64> {
    let empty = ByClass::new(cells, |class| u64::from(class.stones() == 0));
    parts.iter().fold(empty, |counts, part| {
        ByClass::new(cells, |class| {
            let with = |&(used, ways): &(Class, u64)| Some(counts[class.minus(used)?] * ways);
            part.iter().filter_map(with).sum()
        })
    })
}

/// The binomial coefficient, for `n` up to [`MAX_CELLS`].
pub(in crate::census) fn choose(n: usize, k: usize) -> u64 {
    (0..k as u64).fold(1, |ways, i| ways * (n as u64).saturating_sub(i) / (i + 1))
}

/// How many stones each of two players has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Class(pub(super) [usize; 2]);

impl Class {
    /// The whole board's class after `ply` moves.
    pub(super) fn at_ply(ply: usize) -> Self {
        Self([ply.div_ceil(2), ply / 2])
    }

    pub(super) fn one(player: Player) -> Self {
        Self(Player::BOTH.map(|owner| usize::from(owner == player)))
    }

    /// Every class that fits in `cells` cells, in the order of [`ByClass`].
    pub(super) fn up_to(cells: usize) -> impl Iterator<Item = Self> {
        (0..=cells).flat_map(|stones| (0..=stones).map(move |b| Self([stones - b, b])))
    }

    pub(super) fn stones(self) -> usize {
        self.0[0] + self.0[1]
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }

    pub(super) fn minus(self, other: Self) -> Option<Self> {
        let left = |side: usize| self.0[side].checked_sub(other.0[side]);
        Some(Self([left(0)?, left(1)?]))
    }

    fn index(self) -> usize {
        self.stones() * (self.stones() + 1) / 2 + self.0[1]
    }
}

/// One item for each class of a half.
pub(super) struct ByClass<T>(pub(super) Vec<T>);

impl<T> ByClass<T> {
    pub(super) fn new(cells: usize, item: impl FnMut(Class) -> T) -> Self {
        Self(Class::up_to(cells).map(item).collect())
    }

    /// `None` if the class has more stones than the half has cells.
    pub(super) fn get(&self, class: Class) -> Option<&T> {
        self.0.get(class.index())
    }
}

impl<T> Index<Class> for ByClass<T> {
    type Output = T;

    fn index(&self, class: Class) -> &T {
        &self.0[class.index()]
    }
}

impl<T> IndexMut<Class> for ByClass<T> {
    fn index_mut(&mut self, class: Class) -> &mut T {
        &mut self.0[class.index()]
    }
}
