//! The page's section on renju. The fouls themselves are the plain twin's.

use inarow::Foul;

use super::{Cell, Cells, Obligation, Player, Rules, Word, Zones};
use crate::support::renju::{STEPS, Stones, along, is_on_board};

impl Rules {
    pub(super) fn is_black(&self, player: Player) -> bool {
        self.renju && player == 0
    }

    /// For a move by the player whose turn it is.
    pub(super) fn is_foul(&self, at: &Obligation, cell: Cell) -> bool {
        self.is_black(at.to_move) && stones(at).foul(cell).is_some()
    }

    /// Whether a word's step has zones, and can do without the word's stones.
    pub(super) fn is_free(&self, word: &Word, zones: &Option<Zones>) -> bool {
        let is_free = |zones: &Zones| !self.renju || zones.zone.is_disjoint(&word.cells);
        zones.as_ref().is_some_and(is_free)
    }

    /// For a move by the player whose turn it is, whether it is a foul or not.
    pub(super) fn grounds(&self, at: &Obligation, cell: Cell) -> Cells {
        if !self.is_black(at.to_move) {
            return Cells::new();
        }
        let after = stones(at).with(cell);
        let lengths = after.run_lengths(cell);
        let sights = |is_at_fault: &dyn Fn(usize) -> bool| {
            let directions = (0..4).filter(|&direction| is_at_fault(direction));
            directions
                .flat_map(|direction| sight(&after, cell, STEPS[direction]))
                .collect()
        };
        let bare = bare(&after);
        match stones(at).foul(cell) {
            Some(Foul::Overline) => sights(&|direction| lengths[direction] > 5),
            Some(Foul::DoubleFour) => sights(&|at| !after.fours(cell, STEPS[at], None).is_empty()),
            Some(_) => black_view(&after, cell),
            None if lengths.contains(&5) => Cells::new(),
            None if bare.count_fours(cell) < 2 && seeming_threes(&bare, cell) < 2 => Cells::new(),
            None if further_moves(&after, cell).is_empty() => {
                &white_view(&after, cell) & &after.white
            }
            None => white_view(&after, cell),
        }
    }
}

fn stones(at: &Obligation) -> Stones {
    let [black, white] = at.stones.clone();
    Stones { black, white }
}

fn bare(stones: &Stones) -> Stones {
    Stones {
        black: stones.black.clone(),
        white: Cells::new(),
    }
}

fn seeming_threes(after: &Stones, cell: Cell) -> usize {
    let is_three = |&&step: &&Cell| !after.straightening(cell, step).is_empty();
    STEPS.iter().filter(is_three).count()
}

fn further_moves(after: &Stones, cell: Cell) -> Cells {
    let is_short = after.run_lengths(cell).iter().all(|&length| length < 5);
    let turns_on_threes =
        is_short && after.count_fours(cell) < 2 && seeming_threes(after, cell) > 1;
    let steps = STEPS.iter().filter(|_| turns_on_threes);
    steps
        .flat_map(|&step| after.straightening(cell, step))
        .collect()
}

fn sight(after: &Stones, cell: Cell, step: Cell) -> Cells {
    let is_seen = |it: &Cell| is_on_board(*it) && !after.white.contains(it);
    let ray = |sign| {
        (0..=5)
            .map(move |n| along(cell, step, sign * n))
            .take_while(is_seen)
    };
    ray(1).chain(ray(-1)).collect()
}

fn black_view(after: &Stones, cell: Cell) -> Cells {
    let own = STEPS.iter().flat_map(|&step| sight(after, cell, step));
    let further = further_moves(after, cell).into_iter();
    own.chain(further.flat_map(|next| black_view(&after.with(next), next)))
        .collect()
}

fn white_view(after: &Stones, cell: Cell) -> Cells {
    let bare = bare(after);
    let is_live = |&&step: &&Cell| {
        !bare.fours(cell, step, None).is_empty() || !bare.straightening(cell, step).is_empty()
    };
    let near = |&step: &Cell| (-4..=4).map(move |n| along(cell, step, n));
    let own = STEPS
        .iter()
        .filter(is_live)
        .flat_map(near)
        .filter(|&it| is_on_board(it));
    let further = further_moves(after, cell).into_iter();
    own.chain(further.flat_map(|next| white_view(&after.with(next), next)))
        .collect()
}
