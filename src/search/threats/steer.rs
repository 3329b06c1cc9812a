//! Which move the tree works on next: the attack with the least left to do, and the largest defence,
//! which is the likeliest to refute it.

use super::node::{Defence, Edge, Node, Turn};
use super::tree::Tree;

/// What each move of the attacker's multiplies a size by, for the search that is wasted.
pub(super) const WASTE: f32 = 1.25;
/// What it multiplies the cost by to leave a four unused. Such fours come in every combination.
const DETOUR: f32 = 8.0;
/// The part of an attack's size that may go into comparing it with the others.
const COMPARING: f32 = 0.03;
/// The part of each defence's size that is worked on before any is finished, and the size that is too
/// small for that.
const SOUNDING: (f32, f32) = (0.2, 100.0);
/// Where so much is left, every defence gets a first look.
const LARGE_TURN: f32 = 5000.0;

/// Which moves the attacker tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// All that would win by fours if they were ignored. This finds the wins that the network does
    /// not expect, so it shares the work more evenly.
    Threats,
    /// The likeliest of all.
    Quiet,
}

impl Edge {
    pub(super) fn detour(&self) -> f32 {
        if self.is_aside { DETOUR } else { 1.0 }
    }
}

impl<const N: usize> Tree<N> {
    /// The network's doubts about an attack count against it even once it has been seen. One that has
    /// stood up to much work is trusted a little more than a guess.
    fn cost(&self, turn: &Turn<N>, edge: &Edge) -> f32 {
        let seen = |child: &Node<N>| {
            let trust = (child.work as f32 + 1.0).sqrt().sqrt().sqrt();
            child.left * (edge.guess / turn.edges[0].guess / trust).sqrt()
        };
        edge.detour() * self.child(edge).map_or(edge.guess, seen)
    }

    pub(super) fn best_attack<'a>(&self, turn: &'a Turn<N>) -> Option<&'a Edge> {
        least(turn.edges.iter(), |edge| self.cost(turn, edge))
    }

    /// The move to work on next, other than those `tried`.
    pub(super) fn next<'a>(&self, node: &'a Node<N>, tried: &[u16]) -> Option<&'a Edge> {
        let turn = node.turn.as_ref()?;
        let is_wanted = |edge: &&Edge| turn.is_open(edge) && !tried.contains(&edge.cell);
        least(turn.edges.iter().filter(is_wanted), |edge| {
            match &turn.defence {
                Some(defence) => -self.urgency(defence, edge, node.left),
                None => {
                    self.cost(turn, edge) * self.child(edge).map_or(1.0, |child| self.spent(child))
                }
            }
        })
    }

    /// Grows with the work on an attack, so that the others get some too.
    fn spent(&self, attack: &Node<N>) -> f32 {
        let work = attack.work as f32;
        match self.reach {
            Reach::Threats => work.max(1.0),
            Reach::Quiet => work.min(COMPARING * attack.left).max(1.0).powf(0.56),
        }
    }

    /// A refutation is best found early. After that, each defence is finished in turn, so that its win
    /// can guide the next.
    fn urgency(&self, defence: &Defence<N>, edge: &Edge, left: f32) -> f32 {
        let seen = |child: &Node<N>| (child.size, child.work as f32);
        let (mut size, work) = self.child(edge).map_or((edge.guess, 0.0), seen);
        if work < SOUNDING.0 * (size - SOUNDING.1) || (work == 0.0 && left > LARGE_TURN) {
            size *= 1e6 / (work + 1.0);
        }
        // A four mostly delays the end, and is quickest to answer once the other moves have been.
        if defence.counters.contains(edge.cell.into()) {
            0.3 * size
        } else {
            size
        }
    }
}

/// The first edge with the least `key`, unless that is infinite.
fn least<'a>(
    edges: impl Iterator<Item = &'a Edge>,
    key: impl Fn(&Edge) -> f32,
) -> Option<&'a Edge> {
    let lesser = |best: (f32, _), edge| match key(edge) {
        own if own < best.0 => (own, Some(edge)),
        _ => best,
    };
    edges.fold((f32::INFINITY, None), lesser).1
}
