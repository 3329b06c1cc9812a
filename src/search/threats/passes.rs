//! Makes a proof under renju stand against a pass, which the RIF's rules allow.
//!
//! Without fouls a stone never hurts the defender, so the answer to any reply also meets a pass. Under
//! [fouls](super::fouls) it need not. The search itself answers a pass only where that finds a threat, since nobody
//! passes in the games that we play. So the answers at quiet turns are found as the proof is written.

use std::sync::Arc;

use super::pns::Attacks;
use super::prover::{Prover, Situation};
use super::win::{Answer, Win};
use crate::evaluate::Side::Attacker;
use crate::evaluate::Stones;
use crate::runtime::{Budget, Stopped};

/// A pass is nearly always easier to answer than the replies were. It gets so many nodes for each of their
/// steps, within these bounds.
const NODES_PER_STEP: u64 = 1000;
const LEAST_NODES: u64 = 100_000;
const MOST_NODES: u64 = 10_000_000;
/// With a node for every so many bytes of the memory limit, its tree takes about a twentieth of that.
const BYTES_PER_NODE: u64 = 256;

impl<const N: usize> Prover<N> {
    /// A win after a pass, if the defender's `turn` at `stones` needs one and one is found. A pass may really be
    /// the only defence, and the proof then holds only if nobody passes.
    ///
    /// The zone of such a turn is the whole board already, so a further answer changes nothing above it.
    pub(super) fn win_after_pass(
        &self,
        turn: &Win<N>,
        stones: Stones<N>,
        budget: &Budget<'_>,
    ) -> Result<Option<Arc<Win<N>>>, Stopped> {
        let needs_no_stone = |answer: &Answer<N>| answer.is_wide || answer.stones.len() != 1;
        if !self.fouls.apply()
            || turn.answers().iter().any(needs_no_stone)
            || self.line_making_move(stones).is_some()
        {
            return Ok(None);
        }
        let to_move = Attacker;
        let after = Situation { stones, to_move };
        let wanted = (NODES_PER_STEP * u64::from(turn.steps)).clamp(LEAST_NODES, MOST_NODES);
        let nodes = wanted.min(budget.limits.memory() / BYTES_PER_NODE);
        self.with_expanders(1, |expanders| {
            expanders[0].search_afresh(after, Attacks::Likeliest, nodes, budget)
        })
    }
}
