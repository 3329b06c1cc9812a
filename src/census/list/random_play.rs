//! Samples from games of random moves. Uniform samples are nearly all late positions; these are not.

use std::ops::Range;

use fastrand::Rng;

use super::sample::generator;
use super::walk::Cursor;
use super::{Entry, List, SampleError};
use crate::game::{Cell, MAX_WORDS, Symmetry};
use crate::runtime::{Budget, Stopped};

/// Without a time limit, so many games with no match end the search for one.
const PATIENCE: u64 = 1 << 17;

pub(super) struct RandomPlay {
    list: List,
    seed: u64,
    draws: Range<u64>,
}

impl RandomPlay {
    pub(super) fn new(
        list: &List,
        seed: u64,
        draws: Range<u64>,
        budget: &Budget<'_>,
    ) -> Result<Self, SampleError> {
        if list.open_plies().is_empty() {
            return Err(SampleError::NoMatch);
        }
        let (play, mut rng) = (
            Self {
                list: list.clone(),
                seed,
                draws,
            },
            Rng::with_seed(0),
        );
        let mut games = 0;
        while play.attempt(&mut rng, budget)?.is_none() {
            games += 1;
            if games == PATIENCE && budget.limits.time().is_none() {
                return Err(SampleError::TooRare(games));
            }
        }
        Ok(play)
    }

    fn attempt(&self, rng: &mut Rng, budget: &Budget<'_>) -> Result<Option<Entry>, Stopped> {
        budget.check()?;
        let (list, plies, game) = (&self.list, self.list.open_plies(), self.list.from.game());
        let last = if list.of_games {
            *plies.end()
        } else {
            rng.u64(*plies.start() as u64..=*plies.end() as u64) as usize
        };
        let (mut position, mut moves) = (list.from, Vec::new());
        while position.ply() < last && position.outcome().is_none() {
            let legal = position.legal_moves();
            let cell = legal[rng.u64(..legal.len() as u64) as usize];
            position = position.play(cell).expect("the move is legal");
            moves.push(cell);
        }
        let is_whole = if list.of_games {
            position.outcome().is_some() && plies.contains(&position.ply())
        } else {
            position.ply() == last
        };
        if !is_whole {
            return Ok(None);
        }
        let status = position.status_within(budget)?;
        if !list.wants(status)
            || !list
                .filter
                .as_ref()
                .map_or(Ok(true), |filter| filter.0(&position))?
        {
            return Ok(None);
        }
        if list.unique {
            let root = list.from.board::<MAX_WORDS>();
            let image = |turn: Symmetry| {
                let turned: Vec<Cell> = moves
                    .iter()
                    .map(|&cell| game.cell(turn.map_cell(game.index(cell))))
                    .collect();
                let end = turned
                    .iter()
                    .try_fold(list.from, |position, &cell| position.play(cell).ok());
                end.filter(|_| root.map(&turn) == root)
                    .map(|end| (end, turned))
            };
            let images = Symmetry::group(game).into_iter().filter_map(image);
            let least = images.min_by_key(|(end, turned)| {
                (
                    list.of_games.then(|| turned.clone()),
                    end.board::<MAX_WORDS>(),
                )
            });
            (position, moves) = least.expect("the identity keeps the start");
        }
        moves.truncate(if list.of_games { usize::MAX } else { 0 });
        Ok(Some(Entry {
            position,
            status,
            moves,
        }))
    }
}

impl Cursor for RandomPlay {
    fn next(&mut self, entry: &mut Entry, budget: &Budget<'_>) -> Result<bool, Stopped> {
        let Some(mut rng) = self.draws.next().map(|draw| generator(self.seed, draw)) else {
            return Ok(false);
        };
        loop {
            if let Some(found) = self.attempt(&mut rng, budget)? {
                *entry = found;
                return Ok(true);
            }
        }
    }

    fn split(&mut self, size: usize) -> Option<Box<dyn Cursor>> {
        let Range { start, end } = self.draws;
        self.draws.start = end.min(start.saturating_add(size as u64));
        (start < end).then(|| {
            Box::new(Self {
                list: self.list.clone(),
                seed: self.seed,
                draws: start..self.draws.start,
            }) as _
        })
    }

    fn left(&self) -> f64 {
        (self.draws.end - self.draws.start) as f64
    }
}
