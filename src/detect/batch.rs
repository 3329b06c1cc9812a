//! Many legal positions of one game, and the ways to add them.

use std::sync::Arc;

#[cfg(target_arch = "x86_64")]
use super::kernel::ListReader;
use super::kernel::{BoardGroup, ByteLabel, GROUP, GroupLines, PackedBoards, is_three_by_three};
use super::replay::{self, Replay};
use super::rules::Shortcuts;
use super::three_by_three::{self, Pieces};
use crate::game::continuation::is_winnable;
use crate::game::{Cell, Game, Geometry, MoveError, Outcome, Position, Status, with_width};
use crate::runtime::{CpuPath, Limits};

/// Positions of one game, packed for the vector kernels.
///
/// ```
/// use inarow::{Batch, Cell, Game, Outcome, Position, Status};
///
/// let mut batch = Batch::new(Game::TICTACTOE);
/// batch.push(&Position::parse(Game::TICTACTOE, "OXX/XXO/OO.")?)?;
/// let moves = [(0, 0), (2, 0), (1, 1), (2, 1), (2, 2)].map(|(row, col)| Cell::new(row, col));
/// batch.push_move_lists([&moves[..]])?;
///
/// let mut outcomes = Vec::new();
/// batch.outcomes(&mut outcomes);
/// assert_eq!(outcomes, [None, Some(Outcome::A)]);
/// let mut statuses = Vec::new();
/// batch.statuses(&mut statuses)?;
/// assert_eq!(statuses, [Status::DeadDraw, Status::A]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Batch {
    game: Game,
    path: CpuPath,
    boards: PackedBoards,
    /// Under renju a board does not show a foul, so the positions are kept in place of their boards.
    unpacked: Vec<Position>,
    /// For lists of moves: a whole group at a time where that is possible, and one at a time.
    groups: Option<GroupReader>,
    replay: Arc<dyn Replay>,
}

/// What a [`Batch`] cannot do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// The position belongs to this game, not to the batch's.
    #[error("the position belongs to another game, {0}")]
    OtherGame(Game),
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

/// A kernel that turns a group of move lists into boards, one list to a lane.
#[derive(Clone, Debug)]
enum GroupReader {
    ThreeByThree(GroupLines),
    #[cfg(target_arch = "x86_64")]
    OneWord(ListReader),
}

/// The lists of moves that are read together.
struct ListGroup<'a> {
    lists: [&'a [Cell]; GROUP],
    /// Only for [`GroupReader::ThreeByThree`]. Copying these as each list comes hides the wait for
    /// its moves.
    pieces: Pieces,
}

impl<'a> ListGroup<'a> {
    /// Takes up to a group of `lists`, with their `PIECES` if asked, and says how many there were.
    #[inline(always)]
    fn fill<const PIECES: bool>(&mut self, lists: &mut impl Iterator<Item = &'a [Cell]>) -> usize {
        for lane in 0..GROUP {
            let Some(list) = lists.next() else {
                return lane;
            };
            self.lists[lane] = list;
            if PIECES {
                self.pieces.set(lane, list);
            }
        }
        GROUP
    }
}

impl GroupReader {
    fn new(game: Game, path: CpuPath) -> Option<Self> {
        if !Shortcuts::of(game).runs_are_lines {
            return None;
        }
        if is_three_by_three(game) && !game.gravity() {
            return three_by_three::padded_lines().map(Self::ThreeByThree);
        }
        cfg_select! {
            target_arch = "x86_64" => ListReader::new(game, path).map(Self::OneWord),
            _ => {
                let _ = path;
                None
            }
        }
    }

    /// Adds all the lists to `boards` and returns `true`, or adds none if it cannot vouch for them.
    fn push(&self, from: &ListGroup<'_>, boards: &mut PackedBoards, path: CpuPath) -> bool {
        match self {
            Self::ThreeByThree(lines) => path.run(
                #[inline(always)]
                || {
                    let mut group = BoardGroup::default();
                    let is_legal = three_by_three::read(&from.pieces, lines, &mut group);
                    if is_legal {
                        boards.push_small_group(&group, path);
                    }
                    is_legal
                },
            ),
            #[cfg(target_arch = "x86_64")]
            Self::OneWord(reader) => {
                let mut group = BoardGroup::default();
                let is_legal = reader.read(&from.lists, &mut group);
                if is_legal {
                    boards.push_group(&group, path);
                }
                is_legal
            }
        }
    }
}

impl Batch {
    /// An empty batch that runs on [`CpuPath::best`].
    pub fn new(game: Game) -> Self {
        let path = CpuPath::best();
        Self {
            game,
            path,
            boards: PackedBoards::new(game, path),
            unpacked: Vec::new(),
            groups: GroupReader::new(game, path),
            replay: replay::for_game(game),
        }
    }

    /// Runs on `path` instead. The labels are the same on every path.
    ///
    /// # Errors
    /// If this CPU lacks it.
    pub fn with_cpu_path(self, path: CpuPath) -> Result<Self, BatchError> {
        if !path.is_available() {
            return Err(BatchError::Unavailable(path));
        }
        Ok(Self {
            path,
            boards: self.boards.repacked(self.game, path),
            groups: GroupReader::new(self.game, path),
            ..self
        })
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.boards.len() + self.unpacked.len()
    }

    /// Whether there are no positions.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes the positions and keeps the memory.
    pub fn clear(&mut self) {
        self.boards.clear();
        self.unpacked.clear();
    }

    /// Adds a position.
    ///
    /// # Errors
    /// If it belongs to another game, or was set up.
    #[inline]
    pub fn push(&mut self, position: &Position) -> Result<(), BatchError> {
        if position.game() != self.game {
            return Err(BatchError::OtherGame(position.game()));
        }
        if position.is_set_up() {
            return Err(BatchError::SetUp);
        }
        if self.game.renju() {
            self.unpacked.push(*position);
            return Ok(());
        }
        with_width!(self.game, N => self.boards.push::<N>(position.board(), position.ply(), self.path));
        Ok(())
    }

    /// Adds the position after each list of moves, A's first.
    ///
    /// # Errors
    /// At the first move that the rules forbid. The lists before that one have been added.
    pub fn push_move_lists<'a>(
        &mut self,
        lists: impl IntoIterator<Item = &'a [Cell]>,
    ) -> Result<(), MoveError> {
        let mut lists = lists.into_iter();
        let mut group = ListGroup {
            lists: [&[]; GROUP],
            pieces: Pieces::EMPTY,
        };
        let to_whole_group = self.len().wrapping_neg() % GROUP;
        let count = group.fill::<false>(&mut lists.by_ref().take(to_whole_group));
        self.push_singly(&group.lists[..count])?;
        if count < to_whole_group {
            return Ok(());
        }
        loop {
            let count = match self.groups {
                Some(GroupReader::ThreeByThree(_)) => group.fill::<true>(&mut lists),
                _ => group.fill::<false>(&mut lists),
            };
            if count < GROUP {
                return self.push_singly(&group.lists[..count]);
            }
            if !self.push_group(&group) {
                self.push_singly(&group.lists)?;
            }
        }
    }

    /// Says whether a kernel has added the whole group.
    fn push_group(&mut self, group: &ListGroup<'_>) -> bool {
        match &self.groups {
            Some(reader) => reader.push(group, &mut self.boards, self.path),
            None => false,
        }
    }

    fn push_singly(&mut self, lists: &[&[Cell]]) -> Result<(), MoveError> {
        if !self.game.renju() {
            return self.replay.push(lists, &mut self.boards, self.path);
        }
        for moves in lists {
            let position = Position::from_moves(self.game, moves.iter().copied())?;
            self.unpacked.push(position);
        }
        Ok(())
    }

    /// Replaces `out` with the four classic labels: each position's result, or `None` if pending.
    pub fn outcomes(&self, out: &mut Vec<Option<Outcome>>) {
        if self.game.renju() {
            *out = self.unpacked.iter().map(Position::outcome).collect();
        } else {
            self.label(out);
        }
    }

    /// Replaces `out` with the five labels, which tell dead draws from winnable positions. Under gravity
    /// a few positions take a search, as in [`Position::status`], and it has no limit.
    ///
    /// # Errors
    /// It has none under the present rules.
    pub fn statuses(&self, out: &mut Vec<Status>) -> Result<(), BatchError> {
        if self.game.renju() {
            let limits = Limits::default();
            let status = |position: &Position| position.status(&limits).expect("it has no limit");
            *out = self.unpacked.iter().map(status).collect();
            return Ok(());
        }
        self.label(out);
        if !Shortcuts::of(self.game).counting_finds_dead_draws {
            let limits = Limits::default();
            with_width!(self.game, N => {
                let geometry = Geometry::<N>::new(self.game);
                self.boards.settle_dead_draws(out, self.path, &|board| {
                    is_winnable(&geometry, board.resize(), &limits.start()).expect("it has no limit")
                });
            });
        }
        Ok(())
    }

    fn label<L: ByteLabel>(&self, out: &mut Vec<L>) {
        out.resize(self.len(), L::of(Status::Draw));
        self.boards.label(self.game, out, self.path);
    }
}
