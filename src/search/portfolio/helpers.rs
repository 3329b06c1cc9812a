//! The methods that help the complete search, for each attacker whose defender allows them.

use std::sync::{Arc, OnceLock};

use crate::evaluate::LINE_LENGTHS;
use crate::game::{Game, LocalDefence, MonotoneDefence, Player, Position};
use crate::runtime::{Decoder, Encoder, Unusable};
use crate::search::ForcedWin;
use crate::search::engine::TableCap;
use crate::search::pairing::{Pairing, Pairings};
use crate::search::pruning::Pruning;
use crate::search::threats::{self, ThreatProver, TreeMemory};

/// Each pair is by attacker. The default is no help at all.
#[derive(Default)]
pub(in crate::search) struct Helpers {
    defences: [Option<LocalDefence>; 2],
    pairings: [Option<Pairings>; 2],
    /// They are made on first use, since a narrow board never needs them.
    provers: OnceLock<[Option<Arc<dyn ThreatProver>>; 2]>,
    tree_memory: Arc<TreeMemory>,
    pruning: Pruning,
}

impl Helpers {
    pub(in crate::search) fn new(game: Game, tree_bytes: u64, pruning: Pruning) -> Self {
        let pairings = |attacker| Pairings::new(MonotoneDefence::against(attacker, game)?);
        Self {
            defences: Player::BOTH.map(|attacker| LocalDefence::against(attacker, game)),
            pairings: Player::BOTH.map(pairings),
            provers: OnceLock::new(),
            tree_memory: Arc::new(TreeMemory::new(tree_bytes)),
            pruning,
        }
    }

    /// A pairing that stops `attacker`.
    pub(super) fn pairing(&self, position: &Position, attacker: Player) -> Option<Pairing> {
        self.pairings[attacker.index()].as_ref()?.find(position)
    }

    /// Whether either attacker can have a prover of wins by threats.
    pub(super) fn have_trees(&self) -> bool {
        let mut defences = self.defences.iter().flatten();
        defences.any(|defence| LINE_LENGTHS.contains(&defence.game().k()))
    }

    pub(super) fn threats(&self, attacker: Player) -> Option<&Arc<dyn ThreatProver>> {
        let new = || threats::provers(self.defences, &self.tree_memory, self.pruning);
        self.provers.get_or_init(new)[attacker.index()].as_ref()
    }

    /// The attacker's prover, only if it has been made already.
    pub(super) fn used_threats(&self, attacker: Player) -> Option<&Arc<dyn ThreatProver>> {
        self.provers.get()?[attacker.index()].as_ref()
    }

    /// A win by threats that has been found already.
    pub(super) fn known_win(&self, position: &Position, attacker: Player) -> Option<ForcedWin> {
        self.used_threats(attacker)?.forced_win(position)
    }

    /// Writes the wins that have been found at exactly this position.
    pub(super) fn save_wins(&self, position: &Position, out: &mut Encoder<'_>) {
        for attacker in Player::BOTH {
            let prover = self.used_threats(attacker);
            out.flag(prover.is_some());
            if let Some(prover) = prover {
                prover.save_win(position, out);
            }
        }
    }

    pub(super) fn restore_wins(
        &self,
        position: &Position,
        input: &mut Decoder,
    ) -> Result<(), Unusable> {
        for attacker in Player::BOTH {
            if input.flag()? {
                let prover = self.threats(attacker).ok_or(Unusable::Damaged)?;
                prover.restore_win(position, input)?;
            }
        }
        Ok(())
    }

    pub(super) fn cap_trees(&self, cap: TableCap) -> u64 {
        self.tree_memory.cap(cap)
    }

    pub(super) fn nodes(&self) -> u64 {
        let provers = self.provers.get().into_iter().flatten().flatten();
        provers.map(|prover| prover.nodes()).sum()
    }
}
