//! Labels positions in bulk.

mod cells;
mod kernel;
mod replay;
mod small;

pub use self::cells::CellReader;
use self::kernel::{Detect, DetectSmall, GROUP, Label, Lines, Planes, Slices};
use self::replay::Replay;
use crate::game::{Bits, Cell, Game, MAX_WORDS, MoveError, Outcome, Position, Status};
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
    width: Width,
    packed: Packed,
    #[cfg(target_arch = "x86_64")]
    lists: Option<kernel::ListReader>,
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
    /// The cells are not one board for each place in the output.
    #[error("the cells are not one board for each place in the output")]
    Length,
    /// This CPU lacks the path.
    #[error("this CPU cannot run the {0} path")]
    Unavailable(CpuPath),
}

/// A [`Status`], or why a board has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum BoardStatus {
    /// The first player has won.
    A,
    /// The second player has won.
    B,
    /// The board is full and nobody has won.
    Draw,
    /// Some legal continuation ends with a winner.
    Winnable,
    /// Moves are left, but no legal continuation ends with a winner.
    DeadDraw,
    /// No legal game reaches the board.
    Illegal,
    /// A limit left it unknown.
    Unknown,
}

impl From<Status> for BoardStatus {
    #[inline(always)]
    fn from(status: Status) -> Self {
        match status {
            Status::A => Self::A,
            Status::B => Self::B,
            Status::Draw => Self::Draw,
            Status::Winnable => Self::Winnable,
            Status::DeadDraw => Self::DeadDraw,
        }
    }
}

#[derive(Clone, Debug)]
enum Packed {
    /// 3,3,3, where the CPU can shuffle bytes.
    Small(Planes),
    Sliced(Lines, Slices),
}

/// For the narrowest words that hold the board.
#[derive(Clone, Debug)]
enum Width {
    One(Box<Replay<1>>),
    Two(Box<Replay<2>>),
    Four(Box<Replay<4>>),
    Widest(Box<Replay<MAX_WORDS>>),
}

macro_rules! with_replay {
    ($width:expr, |$replay:ident| $body:expr) => {
        match $width {
            Width::One($replay) => $body,
            Width::Two($replay) => $body,
            Width::Four($replay) => $body,
            Width::Widest($replay) => $body,
        }
    };
}

fn is_three_by_three(game: Game) -> bool {
    (game.rows(), game.cols(), game.k()) == (3, 3, 3)
}

impl Batch {
    /// An empty batch that runs on [`CpuPath::best`].
    pub fn new(game: Game) -> Self {
        Self::on(game, CpuPath::best())
    }

    fn on(game: Game, path: CpuPath) -> Self {
        let (width, words) = match game.cells() {
            0..=64 => (Width::One(Replay::new(game).into()), 1),
            65..=128 => (Width::Two(Replay::new(game).into()), 2),
            129..=256 => (Width::Four(Replay::new(game).into()), 4),
            _ => (Width::Widest(Replay::new(game).into()), MAX_WORDS),
        };
        let packed = match is_three_by_three(game) && path != CpuPath::Portable {
            true => Packed::Small(Planes::default()),
            false => Packed::Sliced(Lines::new(game), Slices::new(game, words)),
        };
        Self {
            game,
            path,
            width,
            packed,
            #[cfg(target_arch = "x86_64")]
            lists: kernel::ListReader::new(game, path),
        }
    }

    /// Runs on `path` instead. The labels are the same on every path.
    ///
    /// # Errors
    /// If this CPU lacks it.
    pub fn with_cpu_path(self, path: CpuPath) -> Result<Self, BatchError> {
        match &self.packed {
            _ if !path.is_available() => Err(BatchError::Unavailable(path)),
            Packed::Small(planes) if path == CpuPath::Portable => {
                let (mut batch, [a, b]) = (Self::on(self.game, path), planes.flat());
                for (&a, &b) in a.iter().zip(b) {
                    batch.packed.push(
                        path,
                        [a, b].map(|stones| Bits([stones.into()])),
                        (a | b).count_ones() as usize,
                    );
                }
                Ok(batch)
            }
            _ if self.is_empty() => Ok(Self::on(self.game, path)),
            _ => Ok(Self {
                packed: self.packed,
                ..Self::on(self.game, path)
            }),
        }
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        match &self.packed {
            Packed::Small(planes) => planes.len(),
            Packed::Sliced(_, slices) => slices.len(),
        }
    }

    /// Whether there are no positions.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes the positions and keeps the memory.
    pub fn clear(&mut self) {
        match &mut self.packed {
            Packed::Small(planes) => planes.clear(),
            Packed::Sliced(_, slices) => slices.clear(),
        }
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
        with_replay!(&self.width, |replay| self.packed.push(
            self.path,
            replay.narrow(position),
            position.ply()
        ));
        Ok(())
    }

    /// Adds the position after `moves`, A's first. For many lists, [`Self::push_move_lists`] is quicker.
    ///
    /// # Errors
    /// At the first move that the rules forbid. The batch is then unchanged.
    pub fn push_moves(&mut self, moves: &[Cell]) -> Result<(), MoveError> {
        self.push_one_by_one([moves].into_iter())
    }

    /// Adds the position after each list of moves.
    ///
    /// # Errors
    /// At the first move that the rules forbid. The lists before that one have been added.
    pub fn push_move_lists<'a>(
        &mut self,
        lists: impl IntoIterator<Item = &'a [Cell]>,
    ) -> Result<(), MoveError> {
        let mut lists = lists.into_iter();
        self.push_one_by_one(lists.by_ref().take(self.len().wrapping_neg() % GROUP))?;
        let path = self.path;
        match self.packed {
            _ if is_three_by_three(self.game) && !self.game.gravity() => path.run(
                #[inline(always)]
                move || {
                    let mut pairs = [[0; GROUP]; 5];
                    self.push_groups(
                        lists,
                        #[inline(always)]
                        |batch, lists, taken| {
                            let mut boards = [[0; GROUP]; 2];
                            let (count, is_legal) =
                                small::read(lists, taken, &mut pairs, &mut boards);
                            match &mut batch.packed {
                                _ if !is_legal => {}
                                Packed::Small(planes) => planes.push_group(&boards),
                                packed => {
                                    for (at, list) in taken.iter().enumerate() {
                                        packed.push(
                                            path,
                                            [0, 1].map(|player| Bits([boards[player][at].into()])),
                                            list.len(),
                                        );
                                    }
                                }
                            }
                            (count, is_legal)
                        },
                    )
                },
            ),
            #[cfg(target_arch = "x86_64")]
            Packed::Sliced(..) if self.lists.is_some() => path.run(
                #[inline(always)]
                move || {
                    let mut boards = [[0; GROUP]; 3];
                    self.push_groups(
                        lists,
                        #[inline(always)]
                        |batch, lists, taken| {
                            for (count, slot) in taken.iter_mut().enumerate() {
                                let Some(list) = lists.next() else {
                                    return (count, false);
                                };
                                *slot = list;
                            }
                            let is_legal = batch
                                .lists
                                .as_ref()
                                .is_some_and(|reader| reader.read(taken, &mut boards));
                            if let (true, Packed::Sliced(_, slices)) = (is_legal, &mut batch.packed)
                                && slices.push_group(&boards)
                            {
                                seal(path, slices);
                            }
                            (GROUP, is_legal)
                        },
                    )
                },
            ),
            _ => self.push_one_by_one(lists),
        }
    }

    /// `push` takes a group of lists, and says how many there were and whether it has added them.
    #[inline(always)]
    fn push_groups<'a, I: Iterator<Item = &'a [Cell]>>(
        &mut self,
        mut lists: I,
        mut push: impl FnMut(&mut Self, &mut I, &mut [&'a [Cell]; GROUP]) -> (usize, bool),
    ) -> Result<(), MoveError> {
        let mut taken = [&[][..]; GROUP];
        while self.len().is_multiple_of(GROUP) {
            match push(self, &mut lists, &mut taken) {
                (_, true) => {}
                (0, false) => break,
                (count, false) => self.push_one_by_one(taken[..count].iter().copied())?,
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn push_one_by_one<'a>(
        &mut self,
        lists: impl Iterator<Item = &'a [Cell]>,
    ) -> Result<(), MoveError> {
        let (game, path, width, packed) = (self.game, self.path, &self.width, &mut self.packed);
        path.run(
            #[inline(always)]
            || {
                with_replay!(width, |replay| {
                    for moves in lists {
                        let stones = match is_three_by_three(game) && !game.gravity() {
                            true => replay::three_by_three(moves)
                                .map(|board| board.map(|stones| Bits([stones.into()]).resize())),
                            false => replay.stones(moves),
                        };
                        let stones = match stones {
                            Some(stones) => stones,
                            None => replay.slowly(moves)?,
                        };
                        packed.push(path, stones, moves.len());
                    }
                    Ok(())
                })
            },
        )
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
            Packed::Small(planes) => self.path.dispatch(DetectSmall(self.game, planes, out)),
            Packed::Sliced(lines, slices) => self.path.dispatch(Detect(lines, slices, out)),
        }
    }
}

impl Packed {
    #[inline(always)]
    fn push<const N: usize>(&mut self, path: CpuPath, stones: [Bits<N>; 2], ply: usize) {
        match self {
            Self::Small(planes) => planes.push(stones.map(|stones| stones.0[0] as u16)),
            Self::Sliced(_, slices) => {
                if slices.push(stones, ply) {
                    seal(path, slices);
                }
            }
        }
    }
}

#[inline(never)]
fn seal(path: CpuPath, slices: &mut Slices) {
    path.run(
        #[inline(always)]
        || slices.seal(),
    );
}
