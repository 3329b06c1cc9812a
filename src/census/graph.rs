//! The positions that follow from one, each held once. Every explicit walk of a game uses this.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::game::{Bits, Board, Game, Geometry, Outcome, Status, Symmetry};
use crate::runtime::{Budget, Stopped};

/// The nodes handled between two looks at the budget.
const CHUNK: usize = 1 << 12;

pub(crate) struct Graph<const N: usize> {
    pub(crate) geometry: Geometry<N>,
    /// The symmetries whose images are merged, the identity first.
    pub(crate) group: Vec<Symmetry>,
    /// By the number of moves from the root.
    pub(crate) layers: Vec<Layer<N>>,
    /// False if it stops short because the next layer had too many nodes.
    pub(crate) is_whole: bool,
}

#[derive(Default)]
pub(crate) struct Layer<const N: usize> {
    /// The least board of each class, in the order in which they were met.
    pub(crate) boards: Vec<Board<N>>,
    numbers: HashTable<u32>,
}

/// What can follow from a node, and what perfect play leads to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    /// A bit for each result that some continuation has.
    results: u8,
    pub(crate) value: Outcome,
    pub(crate) plies: u16,
}

impl<const N: usize> Graph<N> {
    /// The graph down to `depth`, or as many whole layers of it as have at most `most` nodes.
    pub(crate) fn build(
        game: Game,
        root: Board<N>,
        merges_images: bool,
        (depth, most): (usize, usize),
        budget: &Budget<'_>,
    ) -> Result<Self, Stopped> {
        let mut group = Symmetry::group(game);
        group.truncate(if merges_images { usize::MAX } else { 1 });
        let (mut layer, mut room, mut ticks) = (Layer::default(), most.min(u32::MAX as usize), 0);
        layer.insert(root.canonical(&group));
        let mut graph = Self {
            geometry: Geometry::new(game),
            group,
            layers: Vec::new(),
            is_whole: true,
        };
        while !layer.boards.is_empty() && graph.is_whole {
            room = room.saturating_sub(layer.boards.len());
            let mut next = Layer::default();
            for &board in layer.boards.iter().filter(|_| graph.layers.len() < depth) {
                budget.tick(&mut ticks)?;
                graph.for_each_child(board, |child| next.insert(child));
                if next.boards.len() > room {
                    graph.is_whole = false;
                    break;
                }
            }
            layer.boards.shrink_to_fit();
            graph.layers.push(std::mem::replace(&mut layer, next));
        }
        Ok(graph)
    }

    pub(crate) fn len(&self) -> usize {
        self.layers.iter().map(|layer| layer.boards.len()).sum()
    }

    /// The node of `board`, which is `depth` moves from the root.
    pub(crate) fn find(&self, depth: usize, board: Board<N>) -> usize {
        self.layers[depth].find(board.canonical(&self.group)) as usize
    }

    /// The least image of the board after each legal move, row by row from the top left.
    #[inline]
    fn for_each_child(&self, board: Board<N>, mut visit: impl FnMut(Board<N>)) {
        if board.outcome(&self.geometry).is_some() {
            return;
        }
        let (mover, turns, mut images) = (board.mover(), &self.group[1..], [board; 7]);
        images
            .iter_mut()
            .zip(turns)
            .for_each(|(image, turn)| *image = board.map(turn));
        for cell in self.geometry.playable(board.occupied()) {
            let turned = images
                .iter()
                .zip(turns)
                .map(|(image, turn)| image.with(mover, turn.map_cell(cell)));
            visit(turned.fold(board.with(mover, cell), Board::min));
        }
    }

    /// Shows `visit` each node at `depth`, in order, with the node that each legal move leads to.
    pub(crate) fn for_each_family(
        &self,
        depth: usize,
        budget: &Budget<'_>,
        mut visit: impl FnMut(usize, &[u32]),
    ) -> Result<(), Stopped> {
        let look_up = |boards: &[Board<N>]| {
            let (mut children, mut ends) = (Vec::new(), vec![0]);
            for &board in boards {
                self.for_each_child(board, |child| {
                    children.push(self.layers[depth + 1].find(child))
                });
                ends.push(children.len());
            }
            (children, ends)
        };
        let mut nodes = 0..;
        for boards in self.layers[depth].boards.chunks(16 * CHUNK) {
            budget.check()?;
            let found = match boards.len() {
                ..CHUNK => vec![look_up(boards)],
                _ => boards.par_chunks(CHUNK).map(look_up).collect(),
            };
            for (children, ends) in found {
                ends.windows(2)
                    .zip(&mut nodes)
                    .for_each(|(span, node)| visit(node, &children[span[0]..span[1]]));
            }
            budget.limits.progress().advance(boards.len() as u64);
        }
        Ok(())
    }

    /// Labels a graph that goes to the end of the game, by minimax. `visit` sees each family, from
    /// the last layer back to the first.
    pub(crate) fn labels(
        &self,
        budget: &Budget<'_>,
        mut visit: impl FnMut(usize, &[u32]),
    ) -> Result<Vec<Vec<Label>>, Stopped> {
        let mut labels = vec![Vec::<Label>::new(); self.layers.len() + 1];
        for (depth, layer) in self.layers.iter().enumerate().rev() {
            let (mover, mut own) = (
                layer.boards[0].mover(),
                Vec::with_capacity(layer.boards.len()),
            );
            self.for_each_family(depth, budget, |node, children| {
                visit(depth, children);
                let children = children
                    .iter()
                    .map(|&child| labels[depth + 1][child as usize]);
                let results = children.clone().fold(0, |all, child| all | child.results);
                own.push(
                    match children.max_by_key(|child| child.value.merit(mover, child.plies.into()))
                    {
                        Some(best) => Label {
                            results,
                            plies: best.plies + 1,
                            ..best
                        },
                        None => {
                            let value = layer.boards[node]
                                .outcome(&self.geometry)
                                .unwrap_or(Outcome::Draw);
                            Label {
                                results: 1 << value as u8,
                                value,
                                plies: 0,
                            }
                        }
                    },
                );
            })?;
            labels[depth] = own;
        }
        Ok(labels)
    }

    /// The cells that `symmetry` leaves in place.
    pub(super) fn fixed_cells(&self, symmetry: &Symmetry) -> Bits<N> {
        let cells = self.geometry.full.into_iter();
        cells
            .filter(|&cell| symmetry.map_cell(cell) == cell)
            .collect()
    }
}

impl<const N: usize> Layer<N> {
    #[inline]
    fn insert(&mut self, board: Board<N>) {
        let Self { boards, numbers } = self;
        let hash = |&number: &u32| FxBuildHasher.hash_one(boards[number as usize]);
        let entry = numbers.entry(
            FxBuildHasher.hash_one(board),
            |&number| boards[number as usize] == board,
            hash,
        );
        entry.or_insert_with(|| {
            boards.push(board);
            boards.len() as u32 - 1
        });
    }

    #[inline]
    fn find(&self, board: Board<N>) -> u32 {
        let found = self.numbers.find(FxBuildHasher.hash_one(board), |&number| {
            self.boards[number as usize] == board
        });
        *found.expect("a layer holds every child of the one before")
    }
}

impl Label {
    pub(crate) fn can_end_in(self, result: Outcome) -> bool {
        self.results >> result as u8 & 1 == 1
    }

    /// Whether every continuation has the same result.
    pub(super) fn is_decided(self) -> bool {
        self.results.is_power_of_two()
    }

    pub(crate) fn status(self) -> Status {
        match self.plies {
            0 => self.value.into(),
            _ if self.is_decided() && self.value == Outcome::Draw => Status::DeadDraw,
            _ => Status::Winnable,
        }
    }
}
