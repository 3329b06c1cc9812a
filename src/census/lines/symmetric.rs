//! Labels the boards that a symmetry leaves unchanged, which Burnside's lemma needs for the classes.
//!
//! On such a board each player's stones are a union of the symmetry's orbits. So each union is
//! judged once, and the boards are the pairs of disjoint unions.

use crate::census::cost::Cost;
use crate::census::parallel;
use crate::census::sweep::cycles;
use crate::census::tally::{PlyTally, Tally};
use crate::game::{Bits, Board, Game, Geometry, Symmetry};
use crate::runtime::{Budget, Locked, Stopped};

/// The sets of A's stones in one piece of work.
const PIECE: usize = 1 << 9;

/// A symmetry, and the others that are the same but for turning or flipping the board. They all
/// leave as many boards unchanged.
struct ConjugacyClass {
    orbits: Vec<Bits<1>>,
    size: u64,
}

/// Every class but the identity's.
fn conjugacy_classes(game: Game) -> Vec<ConjugacyClass> {
    let group = Symmetry::group(game);
    let are_conjugate = |one: &Symmetry, other: &Symmetry| {
        group.iter().any(|by| {
            let agrees =
                |cell| by.map_cell(one.map_cell(cell)) == other.map_cell(by.map_cell(cell));
            (0..game.cells()).all(agrees)
        })
    };
    let mut classes = Vec::new();
    for (place, symmetry) in group.iter().enumerate().skip(1) {
        if group[..place]
            .iter()
            .any(|earlier| are_conjugate(earlier, symmetry))
        {
            continue;
        }
        let members = group.iter().filter(|other| are_conjugate(symmetry, other));
        classes.push(ConjugacyClass {
            orbits: cycles(symmetry, Bits::below(game.cells())),
            size: members.count() as u64,
        });
    }
    classes
}

pub(super) fn cost(game: Game) -> Cost {
    let mut cost = Cost {
        bytes: 0.0,
        seconds: 0.0,
    };
    for class in conjugacy_classes(game) {
        let orbits = class.orbits.len() as i32;
        let per_union = size_of::<Bits<1>>() + size_of::<UnionSummary>();
        cost.bytes = cost.bytes.max(per_union as f64 * 2_f64.powi(orbits));
        cost.seconds += 1.5e-9 * 3_f64.powi(orbits);
    }
    cost
}

/// What is known of one player's stones by themselves.
#[derive(Clone, Copy)]
struct UnionSummary {
    stones: u8,
    kind: LineKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LineKind {
    /// They make no line, and touch every line.
    Blocking,
    /// They make no line, and leave some line untouched.
    Leaky,
    /// They make lines that all share a cell.
    Won,
    /// They make lines that no one move can have made.
    Illegal,
}

impl UnionSummary {
    fn new(geometry: &Geometry<1>, cells: Bits<1>) -> Self {
        let on_every_line = geometry
            .lines_in(cells)
            .reduce(|shared, line| shared & line);
        let kind = match on_every_line {
            Some(shared) if shared.is_empty() => LineKind::Illegal,
            Some(_) => LineKind::Won,
            None if geometry.has_line(!cells) => LineKind::Leaky,
            None => LineKind::Blocking,
        };
        Self {
            stones: cells.len() as u8,
            kind,
        }
    }

    /// An untouched line makes a board winnable, unless it `is_late` and moves are running out.
    #[inline(always)]
    fn allows_dead_draw(self, is_late: bool) -> bool {
        self.kind == LineKind::Blocking || (self.kind == LineKind::Leaky && is_late)
    }
}

/// Every union of some orbits. Bit n of a union's number says whether it has orbit n.
struct OrbitUnions<'a> {
    geometry: &'a Geometry<1>,
    cells: Vec<Bits<1>>,
    summaries: Vec<UnionSummary>,
}

impl<'a> OrbitUnions<'a> {
    fn new(geometry: &'a Geometry<1>, orbits: &[Bits<1>]) -> Self {
        let mut cells = Vec::with_capacity(1 << orbits.len());
        cells.push(Bits::EMPTY);
        for &orbit in orbits {
            for without in 0..cells.len() {
                cells.push(cells[without] | orbit);
            }
        }
        Self {
            geometry,
            summaries: cells
                .iter()
                .map(|&cells| UnionSummary::new(geometry, cells))
                .collect(),
            cells,
        }
    }

    /// Adds to `tallies` the positions in which A has union number `a`.
    fn label(&self, a: usize, tallies: &mut [Tally]) {
        let game = self.geometry.game;
        let of_a = self.summaries[a];
        let a_stones = usize::from(of_a.stones);
        if of_a.kind == LineKind::Illegal || a_stones > game.cells().div_ceil(2) {
            return;
        }
        let is_late = 2 * (a_stones + game.k()) > game.cells();
        let may_be_dead = of_a.allows_dead_draw(is_late);

        // By A's lead, where 2 stands for any that is impossible, and then by the kind of B's stones.
        let mut found = [[0; 4]; 3];
        let others = (self.summaries.len() - 1) & !a;
        for b in std::iter::successors(Some(others), |&b| Some(b.checked_sub(1)? & others)) {
            let of_b = self.summaries[b];
            let lead = of_a.stones.wrapping_sub(of_b.stones).min(2);
            found[usize::from(lead)][of_b.kind as usize] += 1;
            if may_be_dead && lead < 2 && of_b.allows_dead_draw(is_late) {
                let board = Board([self.cells[a], self.cells[b]]);
                let is_dead = !board.has_fillable_line(self.geometry);
                tallies[usize::from(of_a.stones + of_b.stones)].dead += u64::from(is_dead);
            }
        }

        for lead in [0, 1] {
            let [blocking, leaky, won, _] = found[lead];
            let Some(tally) = tallies.get_mut((2 * a_stones).wrapping_sub(lead)) else {
                continue;
            };
            // Only the player who moved last may have a line.
            let a_moved_last = lead == 1;
            if of_a.kind != LineKind::Won {
                tally.line_free += blocking + leaky;
                tally.won += if a_moved_last { 0 } else { won };
            } else if a_moved_last {
                tally.won += blocking + leaky;
            }
        }
    }
}

impl ConjugacyClass {
    fn pieces(&self) -> usize {
        (1_usize << self.orbits.len()).div_ceil(PIECE)
    }
}

pub(super) fn piece_count(game: Game) -> usize {
    conjugacy_classes(game)
        .iter()
        .map(ConjugacyClass::pieces)
        .sum()
}

/// Adds the symmetric positions to each ply. It asks of each piece in turn whether it `is_wanted`.
pub(super) fn count(
    geometry: &Geometry<1>,
    is_wanted: &mut dyn FnMut() -> bool,
    plies: &mut [PlyTally],
    budget: &Budget<'_>,
) -> Result<(), Stopped> {
    budget.limits.progress().stage("Counting classes", None);
    let total = Locked::new(plies);
    for class in conjugacy_classes(geometry.game) {
        let pieces: Vec<_> = (0..class.pieces()).filter(|_| is_wanted()).collect();
        if pieces.is_empty() {
            continue;
        }
        let unions = OrbitUnions::new(geometry, &class.orbits);
        let count = unions.cells.len();
        parallel::for_each_index(pieces.len(), |at| {
            let piece = pieces[at];
            let mut tallies = vec![Tally::default(); geometry.game.cells() + 1];
            for a in piece * PIECE..count.min((piece + 1) * PIECE) {
                budget.check()?;
                unions.label(a, &mut tallies);
            }
            for (total, tally) in total.lock().iter_mut().zip(tallies) {
                total.symmetric += tally * class.size;
            }
            Ok(())
        })?;
    }
    Ok(())
}
