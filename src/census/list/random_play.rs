//! Samples from games of random moves, or of a player's. Uniform samples are nearly all late positions;
//! these are not.

use fastrand::Rng;

use super::numbered::DrawScratch;
use super::sample::Sampler;
use super::{Entry, List, ListPlayer, SampleError};
use crate::game::{Cell, MAX_WORDS, Position, Symmetry};
use crate::runtime::{Budget, Stopped};

/// Without a time limit, so many games with no match end the search for one.
const PATIENCE: u64 = 1 << 17;
/// The same for a player's games, which take far longer.
const PLAYERS_PATIENCE: u64 = 1 << 12;

pub(super) struct RandomPlay(List);

/// Some moves from the list's first position, and where they lead.
struct Playout {
    moves: Vec<Cell>,
    end: Position,
}

impl RandomPlay {
    /// Plays until it has seen that some game matches.
    pub(super) fn new(list: List, budget: &Budget<'_>) -> Result<Self, SampleError> {
        if list.open_plies().is_empty() {
            return Err(SampleError::NoMatch);
        }
        let mut entry = Entry::blank(list.from);
        let mut rng = Rng::with_seed(0);
        let mut scratch = DrawScratch::default();
        let patience = list.player.as_ref().map_or(PATIENCE, |_| PLAYERS_PATIENCE);
        let sampler = Self(list);
        let mut games = 0;
        while !sampler.attempt(&mut rng, &mut entry, &mut scratch, budget)? {
            games += 1;
            if games == patience && budget.limits.time().is_none() {
                return Err(SampleError::TooRare(games));
            }
        }
        Ok(sampler)
    }

    /// Plays up to `last_ply`, or to the end of the game.
    fn play(
        &self,
        last_ply: usize,
        rng: &mut Rng,
        budget: &Budget<'_>,
    ) -> Result<Playout, Stopped> {
        let mut moves = Vec::new();
        let mut end = self.0.from;
        while end.ply() < last_ply && end.outcome().is_none() {
            let cell = if let Some(ListPlayer(play)) = &self.0.player {
                // A time limit would change the moves.
                let untimed = budget.limits.clone().without_reports().without_time();
                let cell = play(&end, rng.u64(..), &untimed);
                // A move that was cancelled is not the one that the seed stands for.
                budget.check()?;
                cell
            } else {
                let legal = end.legal_moves();
                legal[rng.u64(..legal.len() as u64) as usize]
            };
            end = end.play(cell).expect("the move is legal");
            moves.push(cell);
        }
        Ok(Playout { moves, end })
    }

    /// The least image of a playout, under the symmetries that keep the first position. Games are
    /// compared by their moves, and positions by their boards.
    fn least_image(&self, playout: Playout) -> Playout {
        let list = &self.0;
        let game = list.from.game();
        let start = list.from.board::<MAX_WORDS>();
        let moves = playout.moves.clone();
        let mut least = playout;
        for symmetry in &Symmetry::group(game)[1..] {
            if start.map(symmetry) != start {
                continue;
            }
            let image = |&cell: &Cell| game.cell(symmetry.map_cell(game.index(cell)));
            let moves: Vec<Cell> = moves.iter().map(image).collect();
            let mut end = list.from;
            for &cell in &moves {
                end = end.play(cell).expect("the image of a game is a game");
            }
            let is_less = if list.of_games {
                moves < least.moves
            } else {
                end.board::<MAX_WORDS>() < least.end.board()
            };
            if is_less {
                least = Playout { moves, end };
            }
        }
        least
    }
}

impl Sampler for RandomPlay {
    fn attempt(
        &self,
        rng: &mut Rng,
        entry: &mut Entry,
        _: &mut DrawScratch,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        budget.check()?;
        let list = &self.0;
        let mut plies = list.open_plies();
        if !list.of_games {
            let ply = rng.u64(*plies.start() as u64..=*plies.end() as u64) as usize;
            plies = ply..=ply;
        }
        let mut playout = self.play(*plies.end(), rng, budget)?;
        let is_unfinished_game = list.of_games && playout.end.outcome().is_none();
        if is_unfinished_game || !plies.contains(&playout.end.ply()) {
            return Ok(false);
        }
        let status = playout.end.status_within(budget)?;
        if !list.wants(status) || !list.passes_filter(|| playout.end)? {
            return Ok(false);
        }
        if list.unique {
            playout = self.least_image(playout);
        }
        *entry = Entry {
            position: playout.end,
            status,
            moves: if list.of_games {
                playout.moves
            } else {
                Vec::new()
            },
        };
        Ok(true)
    }

    fn bytes(&self) -> usize {
        0
    }
}
