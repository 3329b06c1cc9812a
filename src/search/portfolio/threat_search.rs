//! The portfolio's searches for wins by threats, alone and within a quota of nodes.

use std::fmt;
use std::sync::Arc;

use super::method::Finding;
use super::scheduler::Scheduler;
use super::shares::Terrain;
use super::{Helpers, add_threat_methods};
use crate::game::{Game, Player, Position};
use crate::runtime::{Budget, Decoder, Encoder, Limits, Unusable};
use crate::search::ForcedWin;
use crate::search::pruning::Pruning;
use crate::search::threats::ThreatProver;

/// Smaller than the solver's, so that every method has a turn even within a small quota.
const FIRST_ROUND: u64 = 1 << 9;

/// Looks for forced wins by threats, within a quota of nodes. It is for callers that ask often and
/// can do without an answer, such as a program that plays.
///
/// It reads no clock and starts no threads, so the same calls always give the same answers. It keeps
/// its tables from call to call: a win is followed through the moves of a game with no new search, and
/// a second call on the same position goes on where the first one stopped.
///
/// ```
/// use inarow::{Game, Position, ThreatSearch};
///
/// let mut search = ThreatSearch::new(Game::GOMOKU, 64 << 20).unwrap();
/// let position = Position::parse(Game::GOMOKU, "h8 a1 i8 a15 j9 o15 j10 o1")?;
/// let win = search.find_win(&position, 1000).unwrap();
/// assert_eq!(Game::GOMOKU.cell_name(win.line[0]), "j8");
/// # Ok::<(), inarow::ParseError>(())
/// ```
pub struct ThreatSearch {
    game: Game,
    helpers: Helpers,
    latest: Option<Question>,
}

/// A search that can be taken up again.
struct Question {
    position: Position,
    attacker: Player,
    scheduler: Scheduler<'static>,
}

impl ThreatSearch {
    /// A search whose trees take at most `bytes`. `None` under gravity or misère, and unless lines
    /// are 3 to 8 cells long.
    pub fn new(game: Game, bytes: u64) -> Option<Self> {
        let helpers = Helpers::new(game, bytes, Pruning::default());
        helpers.have_trees().then_some(Self {
            game,
            helpers,
            latest: None,
        })
    }

    /// A proved win for the player to move, whose line starts with the move to play. `None` proves
    /// nothing: no win was found in about `nodes`, or the position is over or of another game.
    pub fn find_win(&mut self, position: &Position, nodes: u64) -> Option<ForcedWin> {
        let limits = Limits::default().with_threads(1);
        self.find_win_for(position.mover(), position, nodes, &limits.start())
    }

    /// The same for either player, with the threads of `budget`, and only for as long as that lasts.
    pub(crate) fn find_win_for(
        &mut self,
        attacker: Player,
        position: &Position,
        nodes: u64,
        budget: &Budget<'_>,
    ) -> Option<ForcedWin> {
        if position.outcome().is_some() || position.game() != self.game {
            return None;
        }
        let prover = self.helpers.threats(attacker)?;
        if let known @ Some(_) = prover.forced_win(position) {
            return known;
        }
        self.latest
            .take_if(|old| old.position != *position || old.attacker != attacker);
        let Question { scheduler, .. } = self
            .latest
            .get_or_insert_with(|| Question::new(prover, position));
        let end = prover.effort().saturating_add(nodes);
        while scheduler.has_work() && prover.effort() < end {
            scheduler.step(end - prover.effort(), budget).ok()?;
        }
        if scheduler.finding(attacker) == Finding::Pending {
            return None;
        }
        self.latest = None;
        prover.forced_win(position)
    }

    /// Writes the search that the last call left unfinished, if there is one.
    pub(crate) fn save(&self, out: &mut Encoder<'_>) {
        out.flag(self.latest.is_some());
        if let Some(question) = &self.latest {
            question.scheduler.save(out);
        }
    }

    /// Takes up what [`Self::save`] wrote for the same `attacker` and `position`.
    pub(crate) fn restore(
        &mut self,
        attacker: Player,
        position: &Position,
        input: &mut Decoder,
    ) -> Result<(), Unusable> {
        if input.flag()? {
            let prover = self.helpers.threats(attacker).ok_or(Unusable::Damaged)?;
            let question = self.latest.insert(Question::new(prover, position));
            question.scheduler.restore(input)?;
        }
        Ok(())
    }

    /// The work of all calls so far, as their quotas count it.
    pub(crate) fn effort(&self, attacker: Player) -> u64 {
        let prover = self.helpers.used_threats(attacker);
        prover.map_or(0, |prover| prover.effort())
    }

    /// The nodes searched in all calls so far.
    pub fn nodes(&self) -> u64 {
        self.helpers.nodes()
    }
}

impl Question {
    fn new(prover: &Arc<dyn ThreatProver>, position: &Position) -> Self {
        // The one attacker's methods get the shares of a player who is to move.
        let game = position.game();
        let mut scheduler =
            Scheduler::new(prover.attacker(), Terrain::LargeAndOpen, game, FIRST_ROUND);
        add_threat_methods(&mut scheduler, prover, position);
        Self {
            position: *position,
            attacker: prover.attacker(),
            scheduler,
        }
    }
}

impl fmt::Debug for ThreatSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ThreatSearch")
            .field("game", &self.game)
            .finish_non_exhaustive()
    }
}
