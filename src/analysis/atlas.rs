//! Every position that follows from one, labelled by minimax from the ends backwards.

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use crate::census::graph::Graph;
use crate::game::{Bits, Game, Outcome, Player, Position, Status, WideBits, with_one_or_all_words};
use crate::runtime::Limits;

/// Every position that follows from one, with its labels, for [`draw::page`](crate::draw::page).
#[derive(Debug)]
pub struct Atlas {
    pub(crate) root: Position,
    /// Each distinct label, once.
    pub(crate) labels: Vec<Label>,
    /// Position by position from the root: its place in `labels`, then the number of the position
    /// that each legal move leads to.
    pub(crate) numbers: Vec<u32>,
    pub(crate) positions: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Label {
    status: Status,
    /// For A, then B.
    can_win: [bool; 2],
    value: Outcome,
    plies: usize,
    /// How many moves are legal.
    moves: usize,
    /// The cells of the lines made.
    #[serde(serialize_with = "cell_numbers")]
    line: WideBits,
}

fn cell_numbers<S: Serializer>(cells: &WideBits, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(*cells)
}

impl Atlas {
    /// The most positions, so that a page can give each number in three digits of base 64.
    pub const MAX_POSITIONS: usize = 250_000;

    /// The most positions of `game` that fit in the memory of `limits`, up to [`Self::MAX_POSITIONS`].
    pub fn capacity(game: Game, limits: &Limits) -> usize {
        let bytes = with_one_or_all_words!(game, N => 32 * N + 160);
        Self::MAX_POSITIONS.min(limits.table_memory() as usize / bytes)
    }

    /// `None` if more than [`Self::capacity`] follow from `root`, itself included, or if it was set up
    /// or is of renju.
    pub fn new(root: &Position, limits: &Limits) -> Option<Self> {
        if root.is_set_up() || root.game().renju() {
            return None;
        }
        let most = Self::capacity(root.game(), limits);
        with_one_or_all_words!(root.game(), N => Self::label::<N>(root, most))
    }

    fn label<const N: usize>(root: &Position, most: usize) -> Option<Self> {
        let extent = (usize::MAX, most);
        let unlimited = Limits::default();
        let budget = unlimited.start();
        let graph = Graph::<N>::build(root.game(), root.board(), false, extent, &budget)
            .ok()
            .filter(|graph| graph.is_whole)?;
        // By depth: for each node, the number of its moves and then their nodes.
        let mut families = vec![Vec::new(); graph.layers.len()];
        let found = graph
            .labels(&budget, |depth, children| {
                families[depth].push(children.len() as u32);
                families[depth].extend_from_slice(children);
            })
            .ok()?;
        let mut atlas = Self {
            root: *root,
            labels: Vec::new(),
            numbers: Vec::new(),
            positions: 0,
        };
        let mut places = FxHashMap::default();
        for ((layer, found), families) in graph.layers.iter().zip(found).zip(families) {
            atlas.positions += layer.boards.len();
            let mut families = families.into_iter();
            for (board, found) in layer.boards.iter().zip(found) {
                let moves = families.next()? as usize;
                // Only a finished game has lines, and they are the last mover's.
                let last = if moves == 0 {
                    board.stones(board.mover().opponent())
                } else {
                    Bits::EMPTY
                };
                let line = graph
                    .geometry
                    .lines_for(last, last)
                    .fold(Bits::EMPTY, |cells, line| cells | line)
                    .resize();
                let label = Label {
                    status: found.status(),
                    can_win: Player::BOTH.map(|player| found.can_end_in(player.into())),
                    value: found.value,
                    plies: found.plies.into(),
                    moves,
                    line,
                };
                atlas.numbers.push(*places.entry(label).or_insert_with(|| {
                    atlas.labels.push(label);
                    atlas.labels.len() as u32 - 1
                }));
                let children = families.by_ref().take(moves);
                atlas
                    .numbers
                    .extend(children.map(|child| atlas.positions as u32 + child));
            }
        }
        Some(atlas)
    }
}
