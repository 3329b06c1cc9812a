//! Every position that follows from one, labelled by minimax from the ends backwards.

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::graph::Graph;
use super::merit;
use crate::bits::{Bits, WideBits, with_width};
use crate::geometry::Geometry;
use crate::position::Position;
use crate::rules::{Outcome, Player, Status};

pub(crate) struct Atlas {
    pub(crate) root: Position,
    /// Each distinct label, once.
    pub(crate) labels: Vec<Label>,
    /// Position by position from the root: its place in `labels`, then the number of the position
    /// that each legal move leads to.
    pub(crate) numbers: Vec<u32>,
    pub(crate) positions: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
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
    /// `None` if more than `most` positions follow from `root`, itself included.
    pub(crate) fn of(root: Position, most: usize) -> Option<Self> {
        with_width!(root.game(), N => {
            let graph = Graph::<N>::build(Geometry::new(root.game()), root.board(), &[], usize::MAX, most).ok()?;
            Some(Self::label(root, &graph))
        })
    }

    fn label<const N: usize>(root: Position, graph: &Graph<N>) -> Self {
        let positions = graph.boards.len();
        let (mut labels, mut places) = (Vec::<Label>::new(), FxHashMap::default());
        let mut label_of = vec![0; positions];
        for node in (0..positions).rev() {
            let label = label(graph, node, |child| &labels[label_of[child] as usize]);
            label_of[node] = *places.entry(label).or_insert_with(|| {
                labels.push(label);
                labels.len() as u32 - 1
            });
        }
        let record = |node: usize| {
            std::iter::once(label_of[node]).chain(graph.moves(node).map(|(_, child)| child as u32))
        };
        Self {
            root,
            labels,
            numbers: (0..positions).flat_map(record).collect(),
            positions,
        }
    }
}

fn label<'a, const N: usize>(
    graph: &Graph<N>,
    node: usize,
    label_of: impl Fn(usize) -> &'a Label,
) -> Label {
    let (board, geometry) = (graph.boards[node], &graph.geometry);
    let mover = Player::at_ply(board.ply());
    let children = graph.moves(node).map(|(_, child)| label_of(child));
    if let Some(best) = children
        .clone()
        .max_by_key(|child| merit(mover, child.value, child.plies))
    {
        let can_win = [0, 1].map(|player| children.clone().any(|child| child.can_win[player]));
        let status = if can_win == [false; 2] {
            Status::DeadDraw
        } else {
            Status::Winnable
        };
        return Label {
            status,
            can_win,
            value: best.value,
            plies: best.plies + 1,
            moves: children.len(),
            line: Bits::EMPTY,
        };
    }
    let value = board.outcome(geometry).unwrap_or(Outcome::Draw);
    let line = geometry
        .lines_in(board.stones(mover.opponent()))
        .fold(Bits::EMPTY, |cells, line| cells | line);
    Label {
        status: value.into(),
        can_win: Player::BOTH.map(|player| value == player.into()),
        value,
        plies: 0,
        moves: 0,
        line: line.resize(),
    }
}
