//! The positions that come just before one.

use super::Position;
use crate::game::{Bits, Geometry};

impl Position {
    /// The unfinished positions from which one move leads to this one, if that is unfinished too. No game
    /// need reach them. Under renju there are none, since the move might have been a foul.
    pub(crate) fn parents(&self) -> impl Iterator<Item = Self> {
        let last_mover = self.mover.opponent();
        let mut cells = self.board.removable(self.game, last_mover);
        if self.outcome.is_some() || self.game.renju() {
            cells = Bits::EMPTY;
        }
        let parent = move |cell| Self {
            board: self.board.without(cell),
            ply: self.ply - 1,
            mover: last_mover,
            ..*self
        };
        // Under exact k, taking a stone from an overline may leave a line, which would have ended the game.
        let geometry = (self.game.exact() && !cells.is_empty()).then(|| Geometry::new(self.game));
        let is_unfinished = move |parent: &Self| {
            let stones = parent.board.stones(last_mover);
            !geometry.as_ref().is_some_and(|it| it.has_made(stones))
        };
        cells.into_iter().map(parent).filter(is_unfinished)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use crate::game::{Game, Position};

    #[test]
    fn a_position_is_a_child_of_each_parent_and_a_parent_of_each_child() {
        let games = [
            Game::TICTACTOE,
            Game::new(2, 5, 2).unwrap().with_exact(true),
        ];
        for game in games
            .into_iter()
            .flat_map(|game| [game, game.with_gravity(true)])
        {
            let mut seen = HashSet::new();
            let mut open = vec![Position::new(game)];
            while let Some(position) = open.pop() {
                for parent in position.parents() {
                    assert!(parent.children().any(|(_, child)| child == position));
                }
                for (_, child) in position.children() {
                    let has_parent = child.parents().any(|parent| parent == position);
                    assert_eq!(has_parent, child.outcome().is_none(), "{child:?}");
                    if seen.insert(child) {
                        open.push(child);
                    }
                }
            }
        }
    }
}
