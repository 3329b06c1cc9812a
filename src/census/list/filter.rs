//! A test of the caller's own, put to each leaf that passes the others.

use std::sync::Arc;

use fastrand::Rng;

use super::Entry;
use super::sample::Urn;
use super::shapes::Shapes;
use super::walk::Tree;
use crate::game::{Position, Status};
use crate::runtime::{Budget, Stopped};

type Test = dyn Fn(&Position) -> Result<bool, Stopped> + Send + Sync;

#[derive(Clone)]
pub(super) struct Filter(pub(super) Arc<Test>);

impl std::fmt::Debug for Filter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad("Filter")
    }
}

pub(super) struct Filtered<T> {
    pub(super) tree: T,
    pub(super) filter: Option<Filter>,
    pub(super) from: Position,
}

impl<T: Tree> Tree for Filtered<T> {
    type Node = T::Node;

    fn roots(&self) -> Vec<T::Node> {
        self.tree.roots()
    }

    fn is_leaf(&self, node: &T::Node) -> bool {
        self.tree.is_leaf(node)
    }

    fn expand(&self, node: &T::Node, stack: &mut Vec<T::Node>) {
        self.tree.expand(node, stack);
    }

    fn size(&self, node: &T::Node) -> f64 {
        self.tree.size(node)
    }

    fn status(&self, leaf: &T::Node, budget: &Budget<'_>) -> Result<Option<Status>, Stopped> {
        match (self.tree.status(leaf, budget)?, &self.filter) {
            (Some(status), Some(Filter(test))) => {
                let mut entry = Entry {
                    position: self.from,
                    status,
                    moves: Vec::new(),
                };
                self.tree.fill(leaf, &mut entry);
                Ok(test(&entry.position)?.then_some(status))
            }
            (status, _) => Ok(status),
        }
    }

    fn fill(&self, leaf: &T::Node, entry: &mut Entry) {
        self.tree.fill(leaf, entry);
    }
}

impl<T: Urn> Urn for Filtered<T> {
    fn shapes(&self) -> Option<Shapes> {
        self.tree.shapes()
    }

    fn draw(&self, shapes: &Shapes, rng: &mut Rng, cells: &mut Vec<u16>) -> Option<T::Node> {
        self.tree.draw(shapes, rng, cells)
    }
}
