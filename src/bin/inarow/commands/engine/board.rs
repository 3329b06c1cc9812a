//! The stones as the manager has placed them, which need not be as a game would.

use inarow::{Cell, Game, Player, Position};

use super::protocol::{Axes, Point, Stone};

/// Our stones are A's, whoever began.
pub(super) struct Board {
    /// Five in a row on a board of this shape. The rule may change at any time.
    pub(super) game: Game,
    pub(super) axes: Axes,
    cells: Vec<Option<Player>>,
    /// Who would move next.
    next: Player,
}

impl Board {
    pub(super) fn new(rows: usize, cols: usize, axes: Axes) -> Result<Self, String> {
        let game = Game::new(rows, cols, 5).map_err(|error| error.to_string())?;
        if rows.max(cols) < game.k() {
            return Err("the board has no room for five in a row".to_owned());
        }
        let cells = vec![None; game.cells()];
        Ok(Self {
            game,
            axes,
            cells,
            next: Player::A,
        })
    }

    /// The manager's name for a cell.
    pub(super) fn point(&self, cell: Cell) -> Point {
        match self.axes {
            Axes::ColumnFirst => Point(cell.col(), cell.row()),
            Axes::RowFirst => Point(cell.row(), cell.col()),
        }
    }

    fn cell(&mut self, point: Point) -> Result<&mut Option<Player>, String> {
        let (row, col) = match self.axes {
            Axes::ColumnFirst => (point.1, point.0),
            Axes::RowFirst => (point.0, point.1),
        };
        if col >= self.game.cols() || row >= self.game.rows() {
            return Err(format!("{point} is off the board"));
        }
        Ok(&mut self.cells[row * self.game.cols() + col])
    }

    pub(super) fn place(&mut self, stone: Stone) -> Result<(), String> {
        let cell = self.cell(stone.point)?;
        if cell.is_some() {
            return Err(format!("{} is taken", stone.point));
        }
        let owner = if stone.is_ours { Player::A } else { Player::B };
        *cell = Some(owner);
        self.next = owner.opponent();
        Ok(())
    }

    pub(super) fn take_back(&mut self, point: Point) -> Result<(), String> {
        self.next = self.cell(point)?.take().ok_or("that cell is empty")?;
        Ok(())
    }

    /// Leaves only `stones` on the board, with us to move. If one of them is wrong, the board stays as it was.
    pub(super) fn replace(&mut self, stones: &[Stone]) -> Result<(), String> {
        let mut board = Self::new(self.game.rows(), self.game.cols(), self.axes)?;
        for &stone in stones {
            board.place(stone)?;
        }
        board.next = Player::A;
        *self = board;
        Ok(())
    }

    /// Gives our stones to the opponent, and theirs to us.
    pub(super) fn swap_sides(&mut self) {
        for owner in self.cells.iter_mut().flatten() {
            *owner = owner.opponent();
        }
        self.next = self.next.opponent();
    }

    /// The position under the rules of `game`, with us to move.
    pub(super) fn position(&self, game: Game) -> Result<Position, &'static str> {
        self.position_for(game, Player::A).ok_or("the game is over")
    }

    /// Black's fouls, if Black is to move next.
    pub(super) fn forbidden(&self, game: Game) -> Vec<Point> {
        let fouls = self.position_for(game, self.next).map(|it| it.forbidden());
        let fouls = fouls.into_iter().flatten();
        fouls.map(|(cell, _)| self.point(cell)).collect()
    }

    /// The colours matter to renju and to the books, and the protocol does not give them. The `mover` is
    /// White if they have fewer stones, and otherwise Black.
    fn position_for(&self, game: Game, mover: Player) -> Option<Position> {
        let count = |player| {
            self.cells
                .iter()
                .flatten()
                .filter(|&&it| it == player)
                .count()
        };
        let is_white = count(mover) < count(mover.opponent());
        let colour = if is_white { Player::B } else { Player::A };
        let recolour = |owner| {
            if owner == mover {
                colour
            } else {
                colour.opponent()
            }
        };
        let cells: Vec<_> = self.cells.iter().map(|cell| cell.map(recolour)).collect();
        Position::set_up(game, &cells, colour).ok()
    }
}
