//! Alpha-beta with a table, for any rules.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Engine, Evaluation};
use crate::geometry::Geometry;
use crate::limits::{Budget, Limits, Stopped};
use crate::position::{Board, Position};
use crate::rules::{Cell, Game, Outcome, Player};

/// Scores are the mover's: 0 for a draw, else one more than the cells left empty at the end,
/// negated for a loss.
type Score = i16;

pub(super) struct AlphaBeta<const N: usize> {
    geometry: Geometry<N>,
    bounds: Mutex<FxHashMap<Board<N>, (Score, Score)>>,
    capacity: usize,
    nodes: AtomicU64,
}

impl<const N: usize> AlphaBeta<N> {
    pub(super) fn new(game: Game, limits: &Limits) -> Self {
        let capacity = limits.memory().min(1 << 30) as usize / (64 * N);
        Self {
            geometry: Geometry::new(game),
            bounds: Mutex::default(),
            capacity,
            nodes: AtomicU64::new(0),
        }
    }

    fn root(&self, position: &Position, budget: &Budget<'_>) -> Result<(Score, usize), Stopped> {
        let mut bounds = self.bounds.lock().unwrap_or_else(PoisonError::into_inner);
        self.best(
            position.board(),
            -Score::MAX,
            Score::MAX,
            &mut bounds,
            budget,
        )
    }

    fn best(
        &self,
        board: Board<N>,
        alpha: Score,
        beta: Score,
        bounds: &mut FxHashMap<Board<N>, (Score, Score)>,
        budget: &Budget<'_>,
    ) -> Result<(Score, usize), Stopped> {
        budget.tick(&mut self.nodes.fetch_add(1, Relaxed))?;
        let (game, mover) = (self.geometry.game, Player::at_ply(board.ply()));
        let empty = (game.cells() - board.ply()) as Score;
        let mut best = (-Score::MAX, 0);
        for cell in self.geometry.playable(board.occupied()) {
            let child = board.with(mover, cell);
            let (low, high) = (-beta, -alpha.max(best.0));
            let score = if self.geometry.completes_line(board.stones(mover), cell) {
                if game.misere() { -empty } else { empty }
            } else {
                let (mut least, mut most) = bounds
                    .get(&child)
                    .copied()
                    .unwrap_or((1 - empty, empty - 1));
                -if least >= high || least == most {
                    least
                } else if most <= low {
                    most
                } else {
                    let found = self.best(child, low, high, bounds, budget)?.0;
                    if found > low {
                        least = found;
                    }
                    if found < high {
                        most = found;
                    }
                    if bounds.len() >= self.capacity {
                        bounds.clear();
                    }
                    bounds.insert(child, (least, most));
                    found
                }
            };
            if score > best.0 {
                best = (score, cell);
            }
            if score >= beta {
                break;
            }
        }
        Ok(best)
    }
}

fn outcome(position: &Position, score: Score) -> Outcome {
    let mover = Player::at_ply(position.ply());
    match score {
        0 => Outcome::Draw,
        1.. => mover.into(),
        _ => mover.opponent().into(),
    }
}

impl<const N: usize> Engine for AlphaBeta<N> {
    fn solve(&self, position: &Position, budget: &Budget<'_>) -> Result<(Outcome, Cell), Stopped> {
        let (score, cell) = self.root(position, budget)?;
        Ok((outcome(position, score), position.game().cell(cell)))
    }

    fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation {
        self.root(position, budget)
            .map_or(Evaluation::default(), |(score, _)| Evaluation {
                value: Some(outcome(position, score)),
                plies: Some(position.empty_cells() + 1 - usize::from(score.unsigned_abs().max(1))),
            })
    }

    fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}
