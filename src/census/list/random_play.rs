//! Samples from games of random moves. Uniform samples are nearly all late positions; these are not.

use std::sync::Arc;

use fastrand::Rng;

use super::sample::Attempt;
use super::{Entry, List, SampleError};
use crate::game::{Cell, MAX_WORDS, Position, Symmetry};
use crate::runtime::{Budget, Stopped};

/// Without a time limit, so many games with no match end the search for one.
const PATIENCE: u64 = 1 << 17;

pub(super) fn attempts(list: List, budget: &Budget<'_>) -> Result<Arc<Attempt>, SampleError> {
    if list.open_plies().is_empty() {
        return Err(SampleError::NoMatch);
    }
    let (mut rng, mut games) = (Rng::with_seed(0), 0);
    while play(&list, &mut rng, budget)?.is_none() {
        games += 1;
        if games == PATIENCE && budget.limits.time().is_none() {
            return Err(SampleError::TooRare(games));
        }
    }
    Ok(Arc::new(move |rng, entry, _, budget| {
        let found = play(&list, rng, budget)?;
        Ok(found.map(|found| *entry = found).is_some())
    }))
}

fn play(list: &List, rng: &mut Rng, budget: &Budget<'_>) -> Result<Option<Entry>, Stopped> {
    budget.check()?;
    let (first, mut last) = list.open_plies().into_inner();
    if !list.of_games {
        last = rng.u64(first as u64..=last as u64) as usize;
    }
    let (mut position, mut moves) = (list.from, Vec::new());
    while position.ply() < last && position.outcome().is_none() {
        let legal = position.legal_moves();
        let cell = legal[rng.u64(..legal.len() as u64) as usize];
        position = position.play(cell).expect("the move is legal");
        moves.push(cell);
    }
    let is_game = position.outcome().is_some() && (first..=last).contains(&position.ply());
    if (list.of_games && !is_game) || (!list.of_games && position.ply() != last) {
        return Ok(None);
    }
    let (status, filter) = (position.status_within(budget)?, list.filter.as_ref());
    if !list.wants(status) || !filter.map_or(Ok(true), |filter| filter.0(&position))? {
        return Ok(None);
    } else if list.unique {
        (position, moves) = least_image(list, &moves);
    }
    moves.truncate(if list.of_games { usize::MAX } else { 0 });
    Ok(Some(Entry {
        position,
        status,
        moves,
    }))
}

/// The game that stands for all the images of `moves` under the symmetries that keep the start.
fn least_image(list: &List, moves: &[Cell]) -> (Position, Vec<Cell>) {
    let (game, board) = (list.from.game(), Position::board::<MAX_WORDS>);
    let image = |turn: Symmetry| {
        let turned = |&cell: &Cell| game.cell(turn.map_cell(game.index(cell)));
        let moves: Vec<_> = moves.iter().map(turned).collect();
        let end = moves.iter().try_fold(list.from, |at, &cell| at.play(cell));
        (board(&list.from).map(&turn) == board(&list.from)).then_some((end.ok()?, moves))
    };
    let images = Symmetry::group(game).into_iter().filter_map(image);
    let least =
        images.min_by_key(|(end, moves)| (list.of_games.then(|| moves.clone()), board(end)));
    least.expect("the identity keeps the start")
}
