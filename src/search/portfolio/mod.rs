//! The engine for games without gravity in which a line wins.
//!
//! The value comes from two questions, one for each player as *attacker*: can they force a win? No one
//! method answers that well everywhere, so the [`scheduler`] gives several their turns.
//!
//! | Method | Can prove | Can refute |
//! |---|---|---|
//! | Strategy stealing, and [pairings](super::pairing), which take no search | | Yes |
//! | A VCF search and two proof-number [trees](super::threats) | Yes | |
//! | The complete search, for short wins | Yes | |
//! | The complete search, to the end of the game | Yes | Yes |

mod helpers;
mod method;
mod scheduler;
mod shares;
mod task;
mod threat_search;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

pub(super) use helpers::Helpers;
use method::DepthFirst;
pub(super) use method::{CompleteSearch, Finding, Lookahead, Method};
use scheduler::Scheduler;
pub(crate) use shares::MANY_CELLS;
use shares::{MethodKind, Terrain};
use task::PortfolioTask;
pub use threat_search::ThreatSearch;

use super::certify::{Link, ProofGoal, ProofOutput};
use super::engine::{Engine, TableCap};
use super::pruning::{Pruning, Rule};
use super::threats::ThreatProver;
use super::threats::outline::{Condensing, Outline};
use super::threats::pns::Attacks;
use super::worker::{self, Worker};
use super::{Evaluation, ForcedWin, Proved, Task};
use crate::game::{
    Cell, Game, Geometry, MAX_WORDS, Monotone, Outcome, Player, Position, StrategyStealing,
    WideBits, off_centre,
};
use crate::runtime::{Budget, Stopped};

/// The nodes of a whole share in the first round. Most small positions need no more.
const FIRST_ROUND: u64 = 1 << 12;

/// With so few empty cells, the search to the end needs no search for short wins beside it.
const ENDING: usize = 14;

/// Adds the searches of `prover` that apply to `position`.
fn add_threat_methods(
    scheduler: &mut Scheduler<'_>,
    prover: &Arc<dyn ThreatProver>,
    position: &Position,
) {
    let attacker = prover.attacker();
    if !prover.can_search(position) {
        return;
    }
    if position.mover() == attacker {
        scheduler.add(
            attacker,
            MethodKind::Vcf,
            prover.clone().vcf_search(position),
        );
    }
    for (kind, attacks) in [
        (MethodKind::ThreatTree, Attacks::Threats),
        (MethodKind::LikeliestTree, Attacks::Likeliest),
    ] {
        let tree = prover.clone().tree_search(position, attacks);
        scheduler.add(attacker, kind, tree);
    }
}

pub(super) struct PortfolioEngine {
    complete: Box<dyn CompleteSearch>,
    helpers: Helpers,
    stealing: Option<StrategyStealing>,
    /// It only judges the terrain, so under renju White's lines stand for both players'.
    geometry: Geometry<MAX_WORDS>,
    /// The complete search's.
    nodes: AtomicU64,
}

impl PortfolioEngine {
    pub(super) fn new(
        game: Game,
        complete: Box<dyn CompleteSearch>,
        helpers: Helpers,
        pruning: Pruning,
    ) -> Self {
        let stealing = Monotone::of(game)
            .filter(|_| pruning.has(Rule::Stealing))
            .map(|monotone| StrategyStealing::new(monotone, monotone.colours()));
        Self {
            complete,
            helpers,
            stealing,
            geometry: Geometry::new(game.lines_of(Player::B)),
            nodes: AtomicU64::new(0),
        }
    }

    /// What can be told about `attacker` with no search.
    fn at_a_glance(&self, position: &Position, attacker: Player) -> Finding {
        if self.stealing.is_some() && position.ply() == 0 && attacker != position.mover() {
            Finding::Refuted { cell: None }
        } else if let Some(win) = self.helpers.known_win(position, attacker) {
            win.into()
        } else if let Some(pairing) = self.helpers.pairing(position, attacker) {
            let cell = pairing
                .keeping_move()
                .map(|cell| position.game().cell(cell));
            Finding::Refuted { cell }
        } else {
            Finding::Pending
        }
    }

    /// For each player as attacker, what is found by the time that one of them wins, those `asked`
    /// about are refuted, or the budget ends.
    fn settle(&self, position: &Position, asked: &[Player], budget: &Budget<'_>) -> Findings {
        Findings::by(&mut self.scheduler(position, asked), asked, budget)
    }

    /// Lines up the methods, unless a glance is enough. The search to the end is among them, so there
    /// is always one at work.
    fn scheduler<'a>(&'a self, position: &'a Position, asked: &[Player]) -> Scheduler<'a> {
        let known = Findings(Player::BOTH.map(|own| self.at_a_glance(position, own)));
        let is_answered = known.answer(asked);
        let mut terrain = Terrain::Narrow;
        if !is_answered && self.helpers.have_trees() {
            terrain = Terrain::of(&self.geometry, position);
        }
        let mut scheduler = Scheduler::new(position.mover(), terrain, position.game(), FIRST_ROUND);
        // A win for either player answers any question, so both get trees. From the empty board,
        // though, nobody has ever found a win for the second.
        for attacker in [asked[0], asked[0].opponent()] {
            scheduler.settle(attacker, known.of(attacker));
            if terrain != Terrain::Narrow
                && (position.ply() > 0 || attacker == position.mover())
                && let Some(prover) = self.helpers.threats(attacker)
            {
                add_threat_methods(&mut scheduler, prover, position);
            }
        }
        let mut searches = &[
            (MethodKind::ToTheEnd, Lookahead::ToTheEnd),
            (MethodKind::ShortWins, Lookahead::ShortWins(usize::MAX)),
        ][..];
        if position.empty_cells() <= ENDING {
            searches = &searches[..1];
        }
        for &attacker in asked {
            for &(kind, lookahead) in searches {
                let method = DepthFirst {
                    search: &*self.complete,
                    nodes: &self.nodes,
                    position,
                    attacker,
                    lookahead,
                    is_exhausted: false,
                };
                scheduler.add(attacker, kind, Box::new(method));
            }
        }
        scheduler
    }

    /// The plies of `attacker`'s shortest win, if that is at most `most`.
    fn shortest_win(
        &self,
        position: &Position,
        attacker: Player,
        most: usize,
        budget: &Budget<'_>,
    ) -> Result<Option<usize>, Stopped> {
        let job = |worker: &mut Worker<'_>| {
            let lookahead = Lookahead::ShortWins(most);
            self.complete.search(position, attacker, lookahead, worker)
        };
        Ok(match worker::run(budget, u64::MAX, &self.nodes, &job)? {
            Finding::Proved { plies, .. } => Some(plies),
            Finding::Refuted { .. } | Finding::Pending => None,
        })
    }

    fn settle_both(&self, position: &Position, budget: &Budget<'_>) -> Findings {
        let mover = position.mover();
        self.settle(position, &[mover, mover.opponent()], budget)
    }
}

impl From<ForcedWin> for Finding {
    fn from(win: ForcedWin) -> Self {
        Self::Proved {
            plies: win.at_most,
            cell: win.line.first().copied(),
        }
    }
}

/// For each player as attacker.
#[derive(Clone, Copy)]
struct Findings([Finding; 2]);

impl Findings {
    /// Gives the methods their turns until those `asked` about are answered, or the budget ends.
    fn by(scheduler: &mut Scheduler<'_>, asked: &[Player], budget: &Budget<'_>) -> Self {
        loop {
            let findings = Self(Player::BOTH.map(|own| scheduler.finding(own)));
            if findings.answer(asked) || scheduler.step(u64::MAX, budget).is_err() {
                return findings;
            }
        }
    }

    fn of(self, attacker: Player) -> Finding {
        self.0[attacker.index()]
    }

    fn winner(self) -> Option<Player> {
        let wins = |&player: &Player| matches!(self.of(player), Finding::Proved { .. });
        Player::BOTH.into_iter().find(wins)
    }

    fn is_refuted(self, attacker: Player) -> bool {
        matches!(self.of(attacker), Finding::Refuted { .. })
    }

    /// Whether they say of each of the players `asked` about whether that player wins.
    fn answer(self, asked: &[Player]) -> bool {
        self.winner().is_some() || asked.iter().all(|&player| self.is_refuted(player))
    }

    fn proved(self, position: &Position) -> Proved {
        let Some(value) = self.value() else {
            let players = Player::BOTH.into_iter();
            return Proved::ruling_out(players.filter(|&player| self.is_refuted(player)));
        };
        // A draw is kept by the move that holds off the opponent.
        let attacker = value.winner().unwrap_or(position.mover().opponent());
        let cell = match self.of(attacker) {
            Finding::Proved { cell, .. } | Finding::Refuted { cell } => cell,
            Finding::Pending => None,
        };
        Proved::solved(value, cell.or_else(|| central_cell(position)))
    }

    fn value(self) -> Option<Outcome> {
        let value = self.winner().map_or(Outcome::Draw, Outcome::from);
        self.answer(&Player::BOTH).then_some(value)
    }
}

/// The empty cell nearest to the middle of the board. It is a foul only if all are.
pub(super) fn central_cell(position: &Position) -> Option<Cell> {
    let game = position.game();
    let empty = WideBits::below(game.cells()) & !position.board().occupied();
    let cells = empty.into_iter().map(|cell| game.cell(cell));
    let fouls = position.forbidden();
    let is_foul = |cell| fouls.iter().any(|&(foul, _)| foul == cell);
    cells.min_by_key(|&cell| (is_foul(cell), off_centre(game, cell)))
}

impl Engine for PortfolioEngine {
    fn prove(&self, position: &Position, budget: &Budget<'_>) -> Proved {
        self.settle_both(position, budget).proved(position)
    }

    fn own_task<'a>(&'a self, position: &'a Position) -> Option<Box<dyn Task + 'a>> {
        Some(Box::new(PortfolioTask::new(self, position)))
    }

    fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation {
        let findings = self.settle_both(position, budget);
        let value = findings.value();
        let mut plies = value.map(|_| position.empty_cells());
        if let Some(winner) = findings.winner()
            && let Finding::Proved { plies: most, .. } = findings.of(winner)
        {
            let shorter = self.shortest_win(position, winner, most - 1, budget);
            plies = shorter.ok().map(|shorter| shorter.unwrap_or(most));
        }
        Evaluation { value, plies }
    }

    fn wins_within(
        &self,
        position: &Position,
        player: Player,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        if plies >= position.empty_cells() {
            let findings = self.settle(position, &[player], budget);
            let wins = findings.winner() == Some(player);
            return findings.answer(&[player]).then_some(wins).ok_or(Stopped);
        }
        match self.at_a_glance(position, player) {
            Finding::Proved { plies: most, .. } if most <= plies => Ok(true),
            Finding::Refuted { .. } => Ok(false),
            _ if self
                .helpers
                .known_win(position, player.opponent())
                .is_some() =>
            {
                Ok(false)
            }
            _ => Ok(self
                .shortest_win(position, player, plies, budget)?
                .is_some()),
        }
    }

    fn forced_win(&self, position: &Position, _: &Budget<'_>) -> Option<ForcedWin> {
        let mut players = Player::BOTH.into_iter();
        players.find_map(|winner| self.helpers.known_win(position, winner))
    }

    fn outline(
        &self,
        position: &Position,
        work: &mut Condensing,
        budget: &Budget<'_>,
    ) -> Result<Option<Outline>, Stopped> {
        for prover in Player::BOTH
            .into_iter()
            .filter_map(|winner| self.helpers.used_threats(winner))
        {
            if let found @ Some(_) = prover.outline(position, work, budget)? {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn certify(
        &self,
        position: &Position,
        goal: ProofGoal,
        oracle: &dyn Engine,
        out: &mut ProofOutput<'_, '_>,
    ) -> Result<Link, Stopped> {
        if goal.must_win {
            if let Some(prover) = self.helpers.used_threats(goal.prover)
                && let Some(link) = prover.write_known_win(position, out)?
            {
                return Ok(link);
            }
        } else if let Some(pairing) = self.helpers.pairing(position, goal.prover.opponent()) {
            return pairing.write(position, out.steps);
        }
        self.complete.certify(position, goal, oracle, out)
    }

    fn cap_tables(&self, cap: TableCap) -> u64 {
        self.complete.cap_tables(cap) + self.helpers.cap_trees(cap)
    }

    fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed) + self.helpers.nodes()
    }
}
