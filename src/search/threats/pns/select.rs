//! Chooses the next leaf to expand. Nothing here can change an answer.
//!
//! At the attacker's turns it follows the move with the least left to prove. At the defender's it
//! follows the costliest reply, which is the likeliest to refute the attack.
//!
//! A node's *cost* is a guess at the leaves that its whole proof takes, and its *proof number* is the
//! part of that which is still to do. To *probe* a reply is to spend a little on it, in case it refutes.

use arrayvec::ArrayVec;

use super::Attacks;
use super::expand::Leaf;
use super::node::{Expansion, NodeId, TreeEdge, TreeNode};
use super::path::{Path, PathNode};
use super::templates;
use super::tree::{ROOT, Tree};
use crate::evaluate::Side;

/// A threat that makes no use of the one before it looks this many times dearer. Otherwise the tree
/// would fill with every combination of idle threats.
const UNRELATED: f32 = 4.0;
/// An attack's visits count against it, so that others get a turn, up to this part of its proof number.
const COMPARING_SHARE: f32 = 0.03;
/// The part of each reply's cost that is spent on probing it, before any reply is finished.
const PROBING_SHARE: f32 = 0.11;
/// A reply that costs less is not probed.
const LEAST_PROBED: f32 = 12.0;
/// At a turn with a larger proof number, every reply gets at least one look.
const LARGE_TURN: f32 = 50_000.0;
/// Puts the replies that are being probed before all others.
const PROBING_PRIORITY: f32 = 1e6;
/// A descent turns back from a node once this many of its moves have led only to busy leaves.
const MOST_TRIES: usize = 4;

/// Which attacks a thread may follow while other threads are busy below the best.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Latitude {
    BestOnly,
    NextBestToo,
    /// As that, but it takes no leaf, and a node with no move left to try is brought up to date.
    Mending,
}

/// What a descent finds at a node.
enum Onward<const N: usize> {
    /// The node is itself to be expanded.
    Leaf,
    Child(PathNode<N>),
    /// It is busy or settled.
    Closed,
    NoMoveLeft,
}

impl TreeEdge {
    pub(super) fn penalty(&self) -> f32 {
        if self.is_unrelated { UNRELATED } else { 1.0 }
    }
}

impl<const N: usize> Tree<N> {
    /// Marks the best free leaf below `start` as busy, and leaves the way to it in `path`. If that holds
    /// part of the way to the last leaf, it looks there first. `None` if `start` is settled, or other
    /// threads have all the useful leaves.
    pub(crate) fn select(&self, start: NodeId, path: &mut Path<N>) -> Option<Leaf<N>> {
        let resumed = path.pop();
        if !resumed.is_some_and(|here| self.descend(here, Latitude::BestOnly, path)) {
            // The descent may have settled the node that it began at.
            self.back_up_whole(path);
            let mut descend = |latitude| self.descend(PathNode::start(start), latitude, path);
            if !descend(Latitude::BestOnly) && !descend(Latitude::NextBestToo) {
                return None;
            }
        }
        let mut templates = path.last()?.template.iter().cloned().collect();
        let mut last_attack = None;
        if let [.., attack, reply] = &path[..]
            && let Some(expansion) = &*self.node(attack.id).expansion()
            && let Some(defence) = &expansion.defence
        {
            templates::add_siblings(&mut templates, defence, reply.cell.into());
            last_attack = (attack.id != start).then_some(attack.cell.into());
        }
        let leaf = self.node(path.last()?.id);
        Some(Leaf {
            stones: leaf.stones,
            to_move: leaf.to_move,
            attacks: self.attacks,
            expected_cost: leaf.cost(),
            is_widened: leaf.expansion().is_some(),
            last_attack,
            templates,
        })
    }

    /// For when a selection has found no leaf. A node whose moves have all been given up by way of other
    /// parents has not heard of that, and may draw every descent to itself. This tells it.
    pub(crate) fn mend(&self) {
        self.descend(PathNode::start(ROOT), Latitude::Mending, &mut Path::new());
    }

    /// Extends `path` through `here` to a free leaf, and says whether there was one.
    fn descend(&self, here: PathNode<N>, latitude: Latitude, path: &mut Path<N>) -> bool {
        let parent = here.id;
        let depth = path.len();
        path.push(here);
        let is_attackers_turn = self.node(parent).to_move == Side::Attacker;
        let most_tries = if latitude == Latitude::BestOnly && is_attackers_turn {
            1
        } else {
            MOST_TRIES
        };
        let mut tried = ArrayVec::<u16, MOST_TRIES>::new();
        while tried.len() < most_tries {
            let child = match self.go_on(&path[depth], latitude, &tried) {
                Onward::Leaf => return true,
                Onward::Child(child) => child,
                Onward::NoMoveLeft if latitude == Latitude::Mending => {
                    self.refresh(parent);
                    break;
                }
                Onward::NoMoveLeft | Onward::Closed => break,
            };
            let PathNode { id, cell, .. } = child;
            if self.descend(child, latitude, path) {
                return true;
            }
            // The child may have been settled by way of another parent.
            self.refresh(parent);
            if !self.node(id).is_settled() {
                tried.push(cell);
            }
        }
        path.pop();
        false
    }

    /// One step of a descent, under the node's lock. So only one thread can find a leaf free.
    fn go_on(&self, here: &PathNode<N>, latitude: Latitude, tried: &[u16]) -> Onward<N> {
        let node = self.node(here.id);
        let mut held = node.expansion();
        if node.is_busy() || node.is_settled() {
            return Onward::Closed;
        }
        let expansion = held.as_deref_mut();
        let Some(expansion) =
            expansion.filter(|own| !node.needs_widening(own, self.attacks, self.fouls))
        else {
            node.set_busy(latitude != Latitude::Mending);
            return Onward::Leaf;
        };
        let Some(&TreeEdge { cell, .. }) = self.next_move(node, expansion, tried) else {
            return Onward::NoMoveLeft;
        };
        let template = match &expansion.defence {
            Some(defence) => templates::after_reply(here.template.as_deref(), defence, cell.into()),
            None => templates::after_attack(here.template.as_ref(), cell),
        };
        let id = self.follow(node, expansion, cell);
        Onward::Child(PathNode { id, cell, template })
    }

    /// The move to work on next, other than those `tried`.
    fn next_move<'a>(
        &self,
        node: &TreeNode<N>,
        expansion: &'a Expansion<N>,
        tried: &[u16],
    ) -> Option<&'a TreeEdge> {
        let is_wanted = |edge: &&TreeEdge| expansion.is_open(edge) && !tried.contains(&edge.cell);
        let edges = expansion.edges.iter().filter(is_wanted);
        least(edges, |edge| match &expansion.defence {
            Some(_) => -self.priority(edge, node.proof_number()),
            None => self.attack_cost(expansion, edge) * self.exploration(edge),
        })
    }

    /// The attack that seems cheapest to prove.
    pub(crate) fn best_attack<'a>(&self, expansion: &'a Expansion<N>) -> Option<&'a TreeEdge> {
        least(expansion.edges.iter(), |edge| {
            self.attack_cost(expansion, edge)
        })
    }

    /// How dear an attack looks. The network's doubts count against it even once it has been expanded,
    /// and one that has stood up to many visits is trusted a little more.
    #[inline]
    pub(super) fn attack_cost(&self, expansion: &Expansion<N>, edge: &TreeEdge) -> f32 {
        let Some(child) = self.child(edge) else {
            return edge.penalty() * edge.prior_cost;
        };
        let doubt = edge.prior_cost / expansion.edges[0].prior_cost;
        let trust = (child.visits() as f32 + 1.0).sqrt().sqrt().sqrt();
        edge.penalty() * (child.proof_number() * (doubt / trust).sqrt())
    }

    /// A factor that grows with the visits to an attack, so that the others get some too.
    #[inline]
    fn exploration(&self, edge: &TreeEdge) -> f32 {
        let Some(child) = self.child(edge) else {
            return 1.0;
        };
        let visits = child.visits() as f32;
        let counted = match self.attacks {
            Attacks::Threats => visits,
            Attacks::Likeliest => visits.min(COMPARING_SHARE * child.proof_number()),
        };
        counted.max(1.0).sqrt()
    }

    /// A refutation is best found early, so each costly reply is probed first. After that the replies
    /// are finished one by one, so that each win can be a template for the next.
    #[inline]
    fn priority(&self, edge: &TreeEdge, turn_proof_number: f32) -> f32 {
        let child = self.child(edge);
        let cost = child.map_or(edge.prior_cost, |child| child.cost());
        let visits = child.map_or(0.0, |child| child.visits() as f32);
        let needs_probing = visits < PROBING_SHARE * (cost - LEAST_PROBED)
            || (visits == 0.0 && turn_proof_number > LARGE_TURN);
        if needs_probing {
            cost * PROBING_PRIORITY / (visits + 1.0)
        } else {
            cost
        }
    }
}

/// The first edge with the least `key`, unless that is infinite.
fn least<'a>(
    edges: impl Iterator<Item = &'a TreeEdge>,
    key: impl Fn(&TreeEdge) -> f32,
) -> Option<&'a TreeEdge> {
    let mut best = None;
    let mut least = f32::INFINITY;
    for edge in edges {
        let own = key(edge);
        if own < least {
            least = own;
            best = Some(edge);
        }
    }
    best
}
