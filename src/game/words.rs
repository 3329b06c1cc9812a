//! Players, marks, cells and results.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A player, by order of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Player {
    /// Moves first.
    A,
    /// Moves second.
    B,
}

impl Player {
    /// A, then B.
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    /// The other player.
    #[inline]
    #[must_use]
    pub const fn opponent(self) -> Self {
        match self {
            Self::A => Self::B,
            Self::B => Self::A,
        }
    }

    /// Whose turn it is after `ply` moves.
    #[inline]
    pub(crate) const fn at_ply(ply: usize) -> Self {
        if ply.is_multiple_of(2) {
            Self::A
        } else {
            Self::B
        }
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self as usize
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Outcome::from(*self).fmt(f)
    }
}

/// What a player writes on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mark {
    /// A cross.
    X,
    /// A nought.
    O,
}

impl Mark {
    pub(crate) const fn other(self) -> Self {
        match self {
            Self::X => Self::O,
            Self::O => Self::X,
        }
    }

    /// `X` or `O`.
    pub const fn as_char(self) -> char {
        match self {
            Self::X => 'X',
            Self::O => 'O',
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_char().fmt(f)
    }
}

/// A cell, counted from 0 with row 0 on top. In JSON it is `[row, column]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(C)]
pub struct Cell(u8, u8);

impl Cell {
    /// The cell in `row` and `col`. Whether it is on the board is checked when it is played.
    #[inline]
    pub const fn new(row: u8, col: u8) -> Self {
        Self(row, col)
    }

    /// The row, from the top.
    #[inline]
    pub const fn row(self) -> usize {
        self.0 as usize
    }

    /// The column, from the left.
    #[inline]
    pub const fn col(self) -> usize {
        self.1 as usize
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{},{}]", self.0, self.1)
    }
}

/// How a game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Outcome {
    /// The first player wins.
    A,
    /// The second player wins.
    B,
    /// Nobody wins.
    Draw,
}

impl Outcome {
    pub(crate) const ALL: [Self; 3] = [Self::A, Self::B, Self::Draw];

    /// The winner, unless the game is drawn.
    #[inline]
    pub const fn winner(self) -> Option<Player> {
        match self {
            Self::A => Some(Player::A),
            Self::B => Some(Player::B),
            Self::Draw => None,
        }
    }

    /// `A`, `B` or `Draw`.
    pub fn as_str(self) -> &'static str {
        Status::from(self).as_str()
    }

    /// The result with the players exchanged.
    pub(crate) fn exchanged(self) -> Self {
        self.winner()
            .map_or(self, |winner| winner.opponent().into())
    }

    /// Orders results for `player`: the fastest win is the greatest, and the fastest loss the least.
    pub(crate) fn merit(self, player: Player, plies: usize) -> isize {
        let haste = isize::MAX - plies as isize;
        match self.winner() {
            Some(winner) if winner == player => haste,
            Some(_) => -haste,
            None => 0,
        }
    }
}

impl From<Player> for Outcome {
    #[inline]
    fn from(winner: Player) -> Self {
        match winner {
            Player::A => Self::A,
            Player::B => Self::B,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// What has happened so far. It says nothing about perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum Status {
    /// The first player has won.
    A,
    /// The second player has won.
    B,
    /// The board is full and nobody has won.
    Draw,
    /// Some legal continuation ends with a winner.
    #[serde(rename = "Pending (winnable)")]
    Winnable,
    /// Moves are left, but no legal continuation ends with a winner.
    #[serde(rename = "Pending (dead draw)")]
    DeadDraw,
}

impl Status {
    /// Every status, in the order of declaration.
    pub const ALL: [Self; 5] = [Self::A, Self::B, Self::Draw, Self::Winnable, Self::DeadDraw];

    /// The label, such as `Pending (dead draw)`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::A => "A",
            Self::B => "B",
            Self::Draw => "Draw",
            Self::Winnable => "Pending (winnable)",
            Self::DeadDraw => "Pending (dead draw)",
        }
    }

    /// The result, if the game is over.
    #[inline]
    pub const fn outcome(self) -> Option<Outcome> {
        match self {
            Self::A => Some(Outcome::A),
            Self::B => Some(Outcome::B),
            Self::Draw => Some(Outcome::Draw),
            Self::Winnable | Self::DeadDraw => None,
        }
    }
}

impl From<Outcome> for Status {
    #[inline]
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::A => Self::A,
            Outcome::B => Self::B,
            Outcome::Draw => Self::Draw,
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
