//! A position in the tree, and the moves from it.
//!
//! A node's *size* is a guess at the nodes that its proof takes: those of one move of the attacker's,
//! and the sum over the defender's. Sizes only steer: a win is a [`Win`], whatever they say.

use std::sync::Arc;

use super::field::Stones;
use super::scout::Replies;
use super::view::Kind;
use super::win::{Answer, Win};
use super::{Pruning, Rule};
use crate::game::Bits;

pub(super) type Id = u32;
pub(super) const UNBORN: Id = Id::MAX;

/// The scout finds a win of so few steps for itself.
const SMALL_WIN: u32 = 60;

pub(super) struct Node<const N: usize> {
    pub(super) stones: Stones<N>,
    pub(super) is_attack: bool,
    pub(super) is_busy: bool,
    pub(super) size: f32,
    /// The part of its size that is still to prove. Infinite once there is nothing to try.
    pub(super) left: f32,
    /// The nodes that have been worked on by way of it.
    pub(super) work: u32,
    pub(super) turn: Option<Box<Turn<N>>>,
    pub(super) win: Option<Arc<Win<N>>>,
}

impl<const N: usize> Node<N> {
    pub(super) fn new(stones: Stones<N>, is_attack: bool, size: f32) -> Self {
        Self {
            stones,
            is_attack,
            is_busy: false,
            size,
            left: size,
            work: 0,
            turn: None,
            win: None,
        }
    }

    pub(super) fn is_settled(&self) -> bool {
        self.win.is_some() || self.left.is_infinite()
    }

    pub(super) fn defence(&self) -> Option<&Defence<N>> {
        self.turn.as_ref()?.defence.as_deref()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) cell: u16,
    /// Whether it is an attack that makes no use of the four before it.
    pub(super) is_aside: bool,
    pub(super) node: Id,
    /// Its size until it has been looked at.
    pub(super) guess: f32,
}

impl Edge {
    pub(super) fn new(cell: usize, guess: f32) -> Self {
        Self {
            cell: cell as u16,
            is_aside: false,
            node: UNBORN,
            guess,
        }
    }
}

pub(super) struct Turn<const N: usize> {
    pub(super) kind: Kind,
    /// All that the network chose among.
    pub(super) moves: Bits<N>,
    /// The attacker's come best first.
    pub(super) edges: Box<[Edge]>,
    pub(super) defence: Option<Box<Defence<N>>>,
}

impl<const N: usize> Turn<N> {
    pub(super) fn answers(&self) -> &[Answer<N>] {
        self.defence
            .as_ref()
            .map_or(&[], |defence| &defence.replies.answers)
    }

    pub(super) fn is_open(&self, edge: &Edge) -> bool {
        self.defence
            .as_ref()
            .is_none_or(|defence| defence.is_open(edge.cell.into()))
    }

    /// With room for a few answers.
    pub(super) fn bytes(&self) -> u64 {
        let defence = usize::from(self.defence.is_some()) * 3 * size_of::<Defence<N>>();
        (size_of::<Self>() + size_of_val(&*self.edges) + defence) as u64
    }
}

pub(super) struct Defence<const N: usize> {
    pub(super) replies: Replies<N>,
    pub(super) kind: Kind,
    /// The defender's own fours.
    pub(super) counters: Bits<N>,
    /// The size of the replies that have been answered.
    pub(super) done: f32,
    /// The smallest win so far that is worth copying.
    pub(super) example: Option<Arc<Win<N>>>,
}

impl<const N: usize> Defence<N> {
    pub(super) fn is_open(&self, cell: usize) -> bool {
        self.replies.open.contains(cell)
    }

    /// Under a threat only fours are used widely, so that the zone stays small.
    pub(super) fn answer(&mut self, cell: usize, win: Arc<Win<N>>, pruning: Pruning) {
        if win.size > SMALL_WIN && self.example.as_ref().is_none_or(|own| win.size <= own.size) {
            self.example = Some(win.clone());
        }
        let may_widen =
            pruning.has(Rule::WinZones) && (win.is_fours() || self.kind >= Kind::Pressed);
        self.replies.answer(Some(cell), win, may_widen);
    }
}
