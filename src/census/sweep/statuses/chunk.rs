//! Gives the statuses of a few thousand fillings of one half against any filling of the other.
//!
//! Sides here are not A and B but the player who moved last and the player to move.

use std::array;

use super::subsets::Unions;
use crate::census::lanes::{Lanes, Ones};
use crate::census::seen::Seen;
use crate::census::sweep::lines::{Stones, StubbedLines};
use crate::census::sweep::split::Cells;
use crate::game::{Geometry, Player};

const WORDS: usize = 32;
type Wide = Lanes<WORDS>;

/// The most fillings in a chunk.
pub(in crate::census) const CHUNK: usize = 64 * WORDS;

const LAST: usize = 0;
const MOVER: usize = 1;

pub(super) struct Chunk<'a> {
    geometry: &'a Geometry<1>,
    lines: &'a StubbedLines,
    used: Wide,
    /// For each line, the lanes where the last player has all of it but the stub.
    last_lines: Vec<(Cells, Wide)>,
    /// For each stub, the lanes where the mover has the rest of one of its lines.
    mover_lines: Vec<Wide>,
    /// For each side, at `(moves + 1) * stubs + stub`: the lanes where the side could fill the rest of one
    /// of the stub's lines with that many moves, for up to k moves.
    within_reach: [Vec<Wide>; 2],
}

/// What follows from the last player's stones alone.
pub(super) struct LastPlayer {
    stones: Cells,
    line_free: Wide,
    /// The lanes with lines that one move can have made.
    won: Wide,
}

impl LastPlayer {
    #[inline(always)]
    pub(super) fn is_possible(&self) -> bool {
        !(self.line_free | self.won).is_empty()
    }
}

impl<'a> Chunk<'a> {
    #[inline(always)]
    pub(super) fn new(
        geometry: &'a Geometry<1>,
        lines: &'a StubbedLines,
        lanes: &[[Cells; 2]],
    ) -> Self {
        let stones: [Stones<WORDS>; 2] =
            array::from_fn(|side| Stones::new(lanes.iter().map(|filling| filling[side])));
        let mut last_lines = Vec::new();
        for (&stub, rests) in lines.stubs.iter().zip(&lines.rests) {
            for &rest in rests {
                last_lines.push((stub | rest, stones[LAST].fill(rest)));
            }
        }
        let k = geometry.game.k();
        Self {
            geometry,
            lines,
            used: Wide::first(lanes.len()),
            last_lines,
            mover_lines: lines.completions(&stones[MOVER]),
            within_reach: [
                within_reach(lines, k, &stones[LAST], &stones[MOVER]),
                within_reach(lines, k, &stones[MOVER], &stones[LAST]),
            ],
        }
    }

    /// With the last player holding `stones` of the row's `half`.
    #[inline(always)]
    pub(super) fn last_player(&self, stones: Cells, half: Cells) -> LastPlayer {
        let (mut lined, mut on_lines) = (Wide::NONE, Cells::EMPTY);
        let mut made = Vec::new();
        for (line, lanes) in &self.last_lines {
            if (*line & half).is_subset(stones) {
                made.push((*line, lanes));
                lined |= *lanes;
                on_lines |= *line;
            }
        }
        // The game ended at its first line, so the last stone lies on every line.
        let mut no_shared_cell = Wide::ALL;
        for cell in on_lines {
            let mut missed = Wide::NONE;
            for &(line, lanes) in &made {
                if !line.contains(cell) {
                    missed |= *lanes;
                }
            }
            no_shared_cell &= missed;
        }
        LastPlayer {
            stones,
            line_free: self.used & !lined,
            won: self.used & lined & !no_shared_cell,
        }
    }

    /// Counts the positions at `ply` where the mover has `size` of the row's `free` cells.
    #[inline(always)]
    pub(super) fn count(&self, last: &LastPlayer, free: &Unions, size: usize, ply: usize) -> Seen {
        let (game, lines) = (self.geometry.game, self.lines);
        let mover = Player::at_ply(ply);
        let moves = [mover.opponent(), mover].map(|player| game.moves_left(player, ply));
        // Somebody can still win exactly when a player has moves enough to fill a line that the
        // other has not touched. Most lanes are settled here, before the mover's stones are known.
        let maybe_dead = last.line_free & !self.can_fill(MOVER, moves, last.stones, Cells::EMPTY);
        let any_maybe_dead = !maybe_dead.is_empty();
        let [mut open_count, mut won_count, mut dead_count] = [Ones::default(); 3];
        for stones in free.of_size(size) {
            let mover_lined = (lines.filled_by(stones)).any(
                #[inline(always)]
                |stub| self.mover_lines[stub],
            );
            open_count.add(last.line_free & !mover_lined, 0);
            won_count.add(last.won & !mover_lined, 0);
            if any_maybe_dead {
                let mut dead = maybe_dead & !mover_lined;
                dead &= !self.can_fill(LAST, moves, stones, last.stones);
                if moves[MOVER] < game.k() && !dead.is_empty() {
                    dead &= !self.can_fill(MOVER, moves, last.stones, stones);
                }
                dead_count.add(dead, 0);
            }
        }
        Seen {
            open: open_count.total(),
            won: won_count.total(),
            dead: dead_count.total(),
        }
    }

    /// The lanes where `side`, with `own` stones in the row against `theirs`, could fill a line.
    #[inline(always)]
    fn can_fill(&self, side: usize, moves: [usize; 2], theirs: Cells, own: Cells) -> Wide {
        let (k, stubs) = (self.geometry.game.k(), &self.lines.stubs);
        let (open, table) = (self.lines.avoiding(theirs), &self.within_reach[side]);
        // The table's first row is empty: it is for a stub that alone takes too many moves.
        let top_row = moves[side].min(k) + 1;
        open.any(
            #[inline(always)]
            |stub| table[top_row.saturating_sub((stubs[stub] & !own).len()) * stubs.len() + stub],
        )
    }
}

#[inline(always)]
fn within_reach(
    lines: &StubbedLines,
    k: usize,
    own: &Stones<WORDS>,
    theirs: &Stones<WORDS>,
) -> Vec<Wide> {
    let stubs = lines.stubs.len();
    let mut table = vec![Wide::NONE; (k + 2) * stubs];
    let mut by_moves = Vec::new();
    for (stub, rests) in lines.rests.iter().enumerate() {
        for &rest in rests {
            by_moves.clear();
            by_moves.resize(k + 1, Wide::ALL);
            for cell in rest {
                for moves in (1..=k).rev() {
                    by_moves[moves] =
                        by_moves[moves] & own.0[cell] | by_moves[moves - 1] & !theirs.0[cell];
                }
                by_moves[0] &= own.0[cell];
            }
            for (moves, &lanes) in by_moves.iter().enumerate() {
                table[(moves + 1) * stubs + stub] |= lanes;
            }
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::census::sweep::split::Split;
    use crate::game::{Board, Game, Position, Status};
    use crate::runtime::Limits;

    /// Random moves that go on after a line, but mostly avoid making one.
    fn random_board(geometry: &Geometry<1>, rng: &mut fastrand::Rng) -> Board<1> {
        let (mut board, tries) = (Board::default(), rng.usize(1..20));
        for ply in 0..rng.usize(..=geometry.game.cells()) {
            let mover = Player::at_ply(ply);
            let free: Vec<_> = geometry.playable(board.occupied()).into_iter().collect();
            let cells: Vec<_> = (0..tries).map(|_| free[rng.usize(..free.len())]).collect();
            let is_quiet = |&&cell: &&usize| !geometry.completes_line(board.stones(mover), cell);
            board = board.with(mover, *cells.iter().find(is_quiet).unwrap_or(&cells[0]));
        }
        board
    }

    #[test]
    fn boards_too_large_to_sweep_in_a_test_get_the_status_that_validation_gives() {
        let (mut rng, limits) = (fastrand::Rng::with_seed(1), Limits::default());
        let mut found = [0; 4];
        for (rows, cols, k) in [
            (6, 7, 2),
            (6, 7, 3),
            (6, 7, 6),
            (6, 6, 4),
            (5, 8, 5),
            (2, 21, 4),
        ] {
            let split = Split::new(Game::new(rows, cols, k).unwrap());
            let (geometry, lines) = (
                &split.geometry,
                StubbedLines::new(&split.geometry, split.large),
            );
            for _ in 0..400 {
                let board = random_board(geometry, &mut rng);
                let mover = Player::at_ply(board.ply());
                let sides = [mover.opponent(), mover].map(|player| board.stones(player));
                let chunk = Chunk::new(geometry, &lines, &[sides.map(|side| side & split.small)]);
                let last = chunk.last_player(sides[LAST] & split.large, split.large);
                let cells: Vec<_> = (sides[MOVER] & split.large)
                    .into_iter()
                    .map(Cells::single)
                    .collect();
                let seen = chunk.count(
                    &last,
                    &Unions::new(&cells, Cells::EMPTY),
                    cells.len(),
                    board.ply(),
                );

                let position = Position::from_board(geometry, board, &limits.start());
                let (kind, expected) =
                    match position.ok().and_then(|position| position.status(&limits)) {
                        None => (0, [0, 0, 0]),
                        Some(Status::A | Status::B) => (1, [0, 1, 0]),
                        Some(Status::Winnable) => (2, [1, 0, 0]),
                        Some(Status::Draw | Status::DeadDraw) => (3, [1, 0, 1]),
                    };
                assert_eq!(
                    [seen.open, seen.won, seen.dead],
                    expected,
                    "{} {board:?}",
                    geometry.game
                );
                found[kind] += 1;
            }
        }
        assert!(found.iter().all(|&boards| boards >= 20), "{found:?}");
    }
}
