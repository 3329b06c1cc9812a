//! Labels the boards that a symmetry leaves unchanged. Each player's stones there are a set of its
//! orbits, so all that can be known of one player's is worked out once.

use rayon::prelude::*;

use crate::census::cost::Cost;
use crate::census::seen::{Seen, add_plies};
use crate::game::{Bits, Board, Game, Geometry, Symmetry};
use crate::runtime::{Budget, Stopped};

/// What is known of one player's stones.
#[derive(Clone, Copy)]
struct Stones {
    count: u8,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Without a line, and on every line.
    Blocking,
    Open,
    /// With lines that all share a cell.
    Won,
    Illegal,
}

/// The orbits of one symmetry from each class of like ones, the identity apart, and the class's size.
fn classes(game: Game) -> Vec<(Vec<Bits<1>>, u64)> {
    let group = Symmetry::group(game);
    let is_like = |one: &Symmetry, other: &Symmetry| {
        let carries = |by: &Symmetry| {
            (0..game.cells())
                .all(|cell| by.map_cell(one.map_cell(cell)) == other.map_cell(by.map_cell(cell)))
        };
        group.iter().any(carries)
    };
    let orbits = |symmetry: &Symmetry| {
        let orbit =
            |cell| std::iter::successors(Some(cell), |&cell| Some(symmetry.map_cell(cell))).take(4);
        let each = (0..game.cells()).filter(|&cell| orbit(cell).all(|other| other >= cell));
        each.map(|cell| orbit(cell).collect()).collect()
    };
    let firsts = (1..group.len()).filter(|&at| {
        !group[..at]
            .iter()
            .any(|earlier| is_like(earlier, &group[at]))
    });
    let class = |at: usize| {
        (
            orbits(&group[at]),
            group
                .iter()
                .filter(|other| is_like(&group[at], other))
                .count() as u64,
        )
    };
    firsts.map(class).collect()
}

pub(super) fn cost(game: Game) -> Cost {
    let orbits: Vec<_> = classes(game)
        .iter()
        .map(|(orbits, _)| orbits.len() as i32)
        .collect();
    Cost {
        bytes: 16.0 * 2_f64.powi(orbits.iter().copied().max().unwrap_or(0)),
        seconds: orbits
            .iter()
            .map(|&orbits| 1.5e-9 * 3_f64.powi(orbits))
            .sum(),
    }
}

/// Each board once for every such symmetry, the identity apart.
pub(super) fn by_ply(geometry: &Geometry<1>, budget: &Budget<'_>) -> Result<Vec<Seen>, Stopped> {
    let nothing = || vec![Seen::default(); geometry.game.cells() + 1];
    let mut all = nothing();
    budget.limits.progress().stage("Counting classes", None);
    for (orbits, like) in classes(geometry.game) {
        let mut cells = vec![Bits::EMPTY];
        for orbit in orbits {
            cells.extend(cells.clone().into_iter().map(|cells| cells | orbit));
        }
        let sets: Vec<_> = cells.iter().map(|&cells| judge(geometry, cells)).collect();
        let count = |mut plies: Vec<Seen>, a: usize| {
            budget.check()?;
            label(geometry, &cells, &sets, a, &mut plies);
            Ok(plies)
        };
        let each = (0..sets.len())
            .into_par_iter()
            .with_max_len(1 << 10)
            .try_fold(nothing, count);
        let plies = each.try_reduce(nothing, |one, other| Ok(add_plies(one, other)))?;
        all = add_plies(all, plies.into_iter().map(|seen| seen * like).collect());
    }
    Ok(all)
}

fn judge(geometry: &Geometry<1>, cells: Bits<1>) -> Stones {
    let kind = match geometry
        .lines_in(cells)
        .reduce(|shared, line| shared & line)
    {
        Some(shared) if shared.is_empty() => Kind::Illegal,
        Some(_) => Kind::Won,
        None if geometry.has_line(!cells) => Kind::Open,
        None => Kind::Blocking,
    };
    Stones {
        count: cells.len() as u8,
        kind,
    }
}

/// Adds the boards on which A has set number `a`.
fn label(geometry: &Geometry<1>, cells: &[Bits<1>], sets: &[Stones], a: usize, plies: &mut [Seen]) {
    let (game, own, room) = (geometry.game, sets[a], (sets.len() - 1) & !a);
    if own.kind == Kind::Illegal || usize::from(own.count) > game.cells().div_ceil(2) {
        return;
    }
    // By how many stones B is behind, and then by the kind of B's.
    let mut found = [[0; 4]; 3];
    let is_late = 2 * (usize::from(own.count) + game.k()) > game.cells();
    let may_be_dead = own.kind == Kind::Blocking || own.kind == Kind::Open && is_late;
    for b in std::iter::successors(Some(room), |&b| Some(b.checked_sub(1)? & room)) {
        let (other, behind) = (sets[b], own.count.wrapping_sub(sets[b].count).min(2));
        found[usize::from(behind)][other.kind as usize] += 1;
        if may_be_dead
            && behind < 2
            && (other.kind == Kind::Blocking || other.kind == Kind::Open && is_late)
        {
            let is_dead = !Board([cells[a], cells[b]]).has_fillable_line(geometry);
            plies[usize::from(own.count + other.count)].dead += u64::from(is_dead);
        }
    }
    for (behind, [blocking, open, won, _]) in found.into_iter().enumerate().take(2) {
        let Some(seen) = plies.get_mut((2 * usize::from(own.count)).wrapping_sub(behind)) else {
            continue;
        };
        match (own.kind, behind) {
            (Kind::Won, 0) => {}
            (Kind::Won, _) => seen.won += blocking + open,
            (_, 0) => (seen.open, seen.won) = (seen.open + blocking + open, seen.won + won),
            _ => seen.open += blocking + open,
        }
    }
}
