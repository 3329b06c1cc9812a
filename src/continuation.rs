//! What can still happen: whether anyone, or a given player, can win some legal continuation.

use rustc_hash::FxHashSet;

use crate::bits::with_width;
use crate::geometry::Geometry;
use crate::limits::{Budget, Limits, Stopped};
use crate::position::{Board, Position};
use crate::rules::{Cell, Player, Status};

impl Position {
    /// What has happened so far, or `None` if a limit left it unknown. `limits` matter only under
    /// gravity.
    pub fn status(&self, limits: &Limits) -> Option<Status> {
        self.status_within(&limits.start()).ok()
    }

    pub(crate) fn status_within(&self, budget: &Budget<'_>) -> Result<Status, Stopped> {
        if let Some(outcome) = self.outcome() {
            return Ok(outcome.into());
        }
        Ok(if self.can_win_within(budget)?.is_empty() {
            Status::DeadDraw
        } else {
            Status::Winnable
        })
    }

    /// Who wins at least one legal continuation; for a finished game, its winner.
    pub(crate) fn can_win_within(&self, budget: &Budget<'_>) -> Result<Vec<Player>, Stopped> {
        let mut winners = Vec::new();
        for player in Player::BOTH {
            winners.extend(self.winning_continuation(player, budget)?.map(|_| player));
        }
        Ok(winners)
    }

    /// Legal moves after which `winner` has won, if there are any.
    pub(crate) fn winning_continuation(
        &self,
        winner: Player,
        budget: &Budget<'_>,
    ) -> Result<Option<Vec<Cell>>, Stopped> {
        if let Some(outcome) = self.outcome() {
            return Ok((outcome.winner() == Some(winner)).then(Vec::new));
        }
        let game = self.game();
        let maker = if game.misere() {
            winner.opponent()
        } else {
            winner
        };
        let cells = with_width!(game, N => {
            walk(&Geometry::<N>::new(game), self.board(), maker, &mut FxHashSet::default(), budget)?
        });
        Ok(cells.map(|cells| {
            cells
                .into_iter()
                .rev()
                .map(|cell| game.cell(cell))
                .collect()
        }))
    }
}

fn walk<const N: usize>(
    geometry: &Geometry<N>,
    board: Board<N>,
    maker: Player,
    seen: &mut FxHashSet<Board<N>>,
    budget: &Budget<'_>,
) -> Result<Option<Vec<usize>>, Stopped> {
    budget.check()?;
    let (mover, left) = (
        Player::at_ply(board.ply()),
        geometry.game.moves_left(maker, board.ply()),
    );
    let fits = board
        .open_lines(geometry, maker)
        .any(|line| (line & !board.occupied()).len() <= left);
    if !fits || !seen.insert(board) {
        return Ok(None);
    }
    for cell in geometry.playable(board.occupied()) {
        if geometry.completes_line(board.stones(mover), cell) {
            if mover == maker {
                return Ok(Some(vec![cell]));
            }
        } else if let Some(mut cells) =
            walk(geometry, board.with(mover, cell), maker, seen, budget)?
        {
            cells.push(cell);
            return Ok(Some(cells));
        }
    }
    Ok(None)
}
