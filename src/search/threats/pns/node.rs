//! A position in the tree, and the moves from it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, MutexGuard, OnceLock};

use super::Attacks;
use crate::evaluate::{Side, Stones, Threat};
use crate::game::Bits;
use crate::runtime::Locked;
use crate::search::pruning::{Pruning, Rule};
use crate::search::threats::fouls::Fouls;
use crate::search::threats::replies::Replies;
use crate::search::threats::win::{Answer, Win};

pub(crate) type NodeId = u32;
/// Stands for a child that is not in the tree yet.
pub(super) const NO_NODE: NodeId = NodeId::MAX;

/// A win with no more steps than this is not kept as a template, since the VCT search finds it unaided.
const SMALL_WIN: u32 = 60;
/// A small proof may take so many visits more than its cost, and still be on its way.
const SPARE_VISITS: f32 = 4000.0;
/// The moves that [`Attacks::Likeliest`] tries at first.
pub(super) const LIKELIEST_MOVES: usize = 13;

/// Any thread may read a node's numbers and its win at any time, and may see them out of step with each other.
/// To change them, other than to count a visit, it must hold the node's lock, which is that of its
/// [expansion](Self::expansion). A node that is won or given up stays so.
pub(crate) struct TreeNode<const N: usize> {
    pub(crate) stones: Stones<N>,
    pub(crate) to_move: Side,
    /// Whether a thread is expanding it. It is read and written only under the lock.
    is_busy: AtomicBool,
    /// These two hold the bits of an `f32`.
    cost: AtomicU32,
    proof_number: AtomicU32,
    visits: AtomicU32,
    expansion: Locked<Option<Box<Expansion<N>>>>,
    win: OnceLock<Arc<Win<N>>>,
}

impl<const N: usize> TreeNode<N> {
    pub(super) fn leaf(stones: Stones<N>, to_move: Side, cost: f32) -> Self {
        Self {
            stones,
            to_move,
            is_busy: false.into(),
            cost: cost.to_bits().into(),
            proof_number: cost.to_bits().into(),
            visits: 0.into(),
            expansion: Locked::new(None),
            win: OnceLock::new(),
        }
    }

    /// Moves it out, and leaves a leaf in its place.
    pub(super) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::leaf(self.stones, self.to_move, self.cost()))
    }

    /// Locks the node, and gives its moves. A leaf has none. Meanwhile a thread may lock a part of the
    /// [table](super::table), but no other node of the tree. So none can wait for ever.
    pub(crate) fn expansion(&self) -> MutexGuard<'_, Option<Box<Expansion<N>>>> {
        self.expansion.lock()
    }

    /// A guess at the leaves that its whole proof takes: those of the attacker's best move, or the
    /// sum over the defender's moves.
    #[inline]
    pub(crate) fn cost(&self) -> f32 {
        f32::from_bits(self.cost.load(Relaxed))
    }

    /// The part of its cost that is still to prove. It is infinite once there is nothing to try.
    #[inline]
    pub(crate) fn proof_number(&self) -> f32 {
        f32::from_bits(self.proof_number.load(Relaxed))
    }

    /// The leaves that have been expanded by way of it.
    #[inline]
    pub(crate) fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    #[inline]
    pub(crate) fn win(&self) -> Option<&Arc<Win<N>>> {
        self.win.get()
    }

    /// Whether it is won, or has been given up.
    #[inline]
    pub(crate) fn is_settled(&self) -> bool {
        self.win().is_some() || self.proof_number().is_infinite()
    }

    pub(super) fn is_busy(&self) -> bool {
        self.is_busy.load(Relaxed)
    }

    pub(super) fn set_busy(&self, is_busy: bool) {
        self.is_busy.store(is_busy, Relaxed);
    }

    pub(super) fn set_numbers(&self, cost: f32, proof_number: f32) {
        self.cost.store(cost.to_bits(), Relaxed);
        self.proof_number.store(proof_number.to_bits(), Relaxed);
    }

    /// A node keeps the first win that it is given.
    pub(super) fn set_win(&self, cost: f32, win: Arc<Win<N>>) {
        self.set_numbers(cost, 0.0);
        _ = self.win.set(win);
    }

    pub(in crate::search::threats) fn give_up(&self) {
        self.set_numbers(f32::INFINITY, f32::INFINITY);
    }

    /// The count stops at its greatest value.
    #[inline]
    pub(in crate::search::threats) fn add_visits(&self, visits: u32) {
        let before = self.visits.fetch_add(visits, Relaxed);
        if before.checked_add(visits).is_none() {
            self.visits.store(u32::MAX, Relaxed);
        }
    }

    /// The visits that it has had beyond its `cost`. At least as many more are to be expected.
    ///
    /// An attack that has petered out may offer thousands of tries which each look nearly won. The best of them
    /// stays cheap however many fail, so without this the search would never leave it.
    pub(super) fn overrun(&self, cost: f32) -> f32 {
        (self.visits() as f32 - cost - SPARE_VISITS).max(0.0)
    }

    /// Whether it is time for the attacker to try more moves than those of its `expansion`. The network knows no fouls,
    /// so under those it may rank the only win too low. In other games, more moves cost more on the whole than they save.
    pub(super) fn needs_widening(
        &self,
        expansion: &Expansion<N>,
        attacks: Attacks,
        fouls: Fouls,
    ) -> bool {
        fouls.apply()
            && self.visits() as f32 > SPARE_VISITS
            && self.to_move == Side::Attacker
            && attacks == Attacks::Likeliest
            && expansion.edges.len() == LIKELIEST_MOVES
            && expansion.moves.len() > LIKELIEST_MOVES
    }
}

/// A move.
#[derive(Clone, Copy)]
pub(crate) struct TreeEdge {
    pub(crate) cell: u16,
    /// Whether it is a threat that shares no open line with the attacker's last move.
    pub(super) is_unrelated: bool,
    pub(super) child: NodeId,
    /// The network's guess at the child's cost.
    pub(crate) prior_cost: f32,
}

impl TreeEdge {
    pub(super) fn new(cell: usize, prior_cost: f32) -> Self {
        Self {
            cell: cell as u16,
            is_unrelated: false,
            child: NO_NODE,
            prior_cost,
        }
    }
}

/// The moves of a node.
pub(crate) struct Expansion<const N: usize> {
    /// What the player to move faces.
    pub(crate) threat: Threat,
    /// All the moves that the network chose among.
    pub(crate) moves: Bits<N>,
    /// The moves to search. At the attacker's turn they are only some of `moves`, the best first.
    pub(crate) edges: Box<[TreeEdge]>,
    /// `None` if the attacker is to move.
    pub(super) defence: Option<Box<Defence<N>>>,
}

impl<const N: usize> Expansion<N> {
    pub(super) fn answers(&self) -> &[Answer<N>] {
        match &self.defence {
            Some(defence) => &defence.replies.answers,
            None => &[],
        }
    }

    /// Whether the move still matters: it is an attack, or a reply that has no answer yet.
    #[inline]
    pub(crate) fn is_open(&self, edge: &TreeEdge) -> bool {
        self.defence
            .as_ref()
            .is_none_or(|defence| defence.is_open(edge.cell.into()))
    }

    /// Puts the attacks of the same node's `narrow` expansion first, and the costs of the others on their scale.
    pub(super) fn keep_attacks_of(&mut self, narrow: &Self) {
        let scale = narrow.edges[0].prior_cost / self.edges[0].prior_cost;
        let is_new = |edge: &&TreeEdge| narrow.edges.iter().all(|old| old.cell != edge.cell);
        let rescaled = |edge: &TreeEdge| TreeEdge::new(edge.cell.into(), scale * edge.prior_cost);
        let new = self.edges.iter().filter(is_new).map(rescaled);
        self.edges = narrow.edges.iter().copied().chain(new).collect();
    }

    /// About how much memory it takes, with room for a few answers.
    pub(super) fn bytes(&self) -> u64 {
        let defence = usize::from(self.defence.is_some()) * 3 * size_of::<Defence<N>>();
        (size_of::<Self>() + size_of_val(&*self.edges) + defence) as u64
    }
}

/// How far a turn of the defender's has been answered.
pub(super) struct Defence<const N: usize> {
    pub(super) replies: Replies<N>,
    /// How the attacker would win if the defender passed.
    pub(super) threat: Threat,
    /// The defender's own fours.
    pub(super) counter_fours: Bits<N>,
    /// The cost of the replies that have been answered.
    pub(super) answered_cost: f32,
    /// The smallest win so far that is worth using as a template.
    pub(super) template: Option<Arc<Win<N>>>,
}

impl<const N: usize> Defence<N> {
    #[inline]
    pub(super) fn is_open(&self, cell: usize) -> bool {
        self.replies.open.contains(cell)
    }

    pub(super) fn answer(&mut self, cell: usize, win: Arc<Win<N>>, pruning: Pruning, fouls: Fouls) {
        let is_smallest = self
            .template
            .as_ref()
            .is_none_or(|old| win.steps <= old.steps);
        if win.steps > SMALL_WIN && is_smallest {
            self.template = Some(win.clone());
        }
        // A win can also answer the replies outside its zone. Unless it is a VCF, that makes this turn's
        // own zone the whole board, so that it answers nothing further up. That is worth while only
        // where the attacker threatens no line and no VCF, and so there are many replies.
        let is_worth_while = win.is_vcf() || self.threat >= Threat::Vct;
        let use_zone = is_worth_while
            && pruning.has(Rule::WinZones)
            && fouls.can_do_without(Bits::single(cell), &win.zone);
        self.replies.answer(Some(cell), win, use_zone);
    }
}
