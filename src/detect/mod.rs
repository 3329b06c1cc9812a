//! Labels positions in bulk.

mod kernel;
mod replay;

use self::kernel::{Detect, DetectSmall, Label, Planes};
use crate::game::{Cell, Game, Geometry, MAX_WORDS, MoveError, Outcome, Position, Status};
use crate::runtime::CpuPath;

/// Positions of one game, packed for the vector kernels.
///
/// ```
/// use inarow::{Batch, Cell, Game, Outcome, Position, Status};
///
/// let mut batch = Batch::new(Game::TICTACTOE);
/// batch.push(&Position::parse(Game::TICTACTOE, "OXX/XXO/OO.")?)?;
/// batch.push_moves(&[(0, 0), (2, 0), (1, 1), (2, 1), (2, 2)].map(|(row, col)| Cell::new(row, col)))?;
///
/// let (mut outcomes, mut statuses) = (Vec::new(), Vec::new());
/// batch.outcomes(&mut outcomes);
/// assert_eq!(outcomes, [None, Some(Outcome::A)]);
/// batch.statuses(&mut statuses)?;
/// assert_eq!(statuses, [Status::DeadDraw, Status::A]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Batch {
    game: Game,
    path: CpuPath,
    packed: Packed,
}

/// What a [`Batch`] cannot do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// The position belongs to this game, not to the batch's.
    #[error("the position belongs to another game, {0}")]
    OtherGame(Game),
    /// Under gravity, dead draws take a search: use [`Position::status`].
    #[error("under gravity, dead draws take a search that a batch does not make")]
    Gravity,
    /// The position was set up, and the kernels take only those that a game reaches.
    #[error("a batch cannot hold a set-up position")]
    SetUp,
    /// This CPU lacks the path.
    #[error("this CPU cannot run the {0} path")]
    Unavailable(CpuPath),
}

/// The narrowest lanes that hold the board.
#[derive(Clone, Debug)]
enum Packed {
    Bits16(Geometry<1>, Planes<u16, 32, 1>),
    Bits32(Geometry<1>, Planes<u32, 16, 1>),
    Bits64(Geometry<1>, Planes<u64, 8, 1>),
    Words2(Box<Geometry<2>>, Planes<u64, 8, 2>),
    Words4(Box<Geometry<4>>, Planes<u64, 8, 4>),
    Widest(Box<Geometry<MAX_WORDS>>, Planes<u64, 8, MAX_WORDS>),
}

macro_rules! unpack {
    ($packed:expr, |$geometry:pat_param, $planes:ident| $body:expr) => {
        match $packed {
            Packed::Bits16($geometry, $planes) => $body,
            Packed::Bits32($geometry, $planes) => $body,
            Packed::Bits64($geometry, $planes) => $body,
            Packed::Words2($geometry, $planes) => $body,
            Packed::Words4($geometry, $planes) => $body,
            Packed::Widest($geometry, $planes) => $body,
        }
    };
}

impl Batch {
    /// An empty batch that runs on [`CpuPath::best`].
    pub fn new(game: Game) -> Self {
        let packed = match game.cells() {
            0..=16 => Packed::Bits16(Geometry::new(game), Planes::new()),
            17..=32 => Packed::Bits32(Geometry::new(game), Planes::new()),
            33..=64 => Packed::Bits64(Geometry::new(game), Planes::new()),
            65..=128 => Packed::Words2(Geometry::new(game).into(), Planes::new()),
            129..=256 => Packed::Words4(Geometry::new(game).into(), Planes::new()),
            _ => Packed::Widest(Geometry::new(game).into(), Planes::new()),
        };
        Self {
            game,
            path: CpuPath::best(),
            packed,
        }
    }

    /// Runs on `path` instead. The labels are the same on every path.
    ///
    /// # Errors
    /// If this CPU lacks it.
    pub fn with_cpu_path(self, path: CpuPath) -> Result<Self, BatchError> {
        if path.is_available() {
            Ok(Self { path, ..self })
        } else {
            Err(BatchError::Unavailable(path))
        }
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        unpack!(&self.packed, |_, planes| planes.len())
    }

    /// Whether there are no positions.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes the positions and keeps the memory.
    pub fn clear(&mut self) {
        unpack!(&mut self.packed, |_, planes| planes.clear());
    }

    /// Adds a position.
    ///
    /// # Errors
    /// If it belongs to another game, or was set up.
    #[inline]
    pub fn push(&mut self, position: &Position) -> Result<(), BatchError> {
        if position.game() != self.game {
            return Err(BatchError::OtherGame(position.game()));
        } else if position.is_set_up() {
            return Err(BatchError::SetUp);
        }
        unpack!(&mut self.packed, |_, planes| planes.push(position.board()));
        Ok(())
    }

    /// Adds the position after `moves`, A's first.
    ///
    /// # Errors
    /// At the first move that the rules forbid. The batch is then unchanged.
    #[inline]
    pub fn push_moves(&mut self, moves: &[Cell]) -> Result<(), MoveError> {
        if let Packed::Bits16(_, planes) = &mut self.packed
            && let Some(board) = replay::three_by_three(self.game, moves)
        {
            planes.push(board);
            return Ok(());
        }
        self.push_any_moves(moves)
    }

    fn push_any_moves(&mut self, moves: &[Cell]) -> Result<(), MoveError> {
        unpack!(&mut self.packed, |geometry, planes| planes
            .push(replay::any_game(geometry, moves)?));
        Ok(())
    }

    /// Replaces `out` with the four classic labels: each position's result, or `None` if pending.
    pub fn outcomes(&self, out: &mut Vec<Option<Outcome>>) {
        self.detect(out);
    }

    /// Replaces `out` with the five labels, which tell dead draws from winnable positions.
    ///
    /// # Errors
    /// If the game has gravity.
    pub fn statuses(&self, out: &mut Vec<Status>) -> Result<(), BatchError> {
        if self.game.gravity() {
            return Err(BatchError::Gravity);
        }
        self.detect(out);
        Ok(())
    }

    fn detect<O: Label>(&self, out: &mut Vec<O>) {
        out.resize(self.len(), O::of(Status::Draw));
        match &self.packed {
            Packed::Bits16(geometry, planes) => self.path.dispatch(DetectSmall(Detect {
                geometry,
                planes,
                out,
            })),
            wider => unpack!(wider, |geometry, planes| self.path.dispatch(Detect {
                geometry,
                planes,
                out
            })),
        }
    }
}
