//! What the searches for one player's wins share, and the wins that they have found.
//!
//! Each of the [`methods`](super::methods) works on one position. A win that it finds is left here,
//! where it can be followed through the moves of a game and written out as a proof.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use super::cursor::WinCursor;
use super::fouls::Fouls;
use super::memory::TreeMemory;
use super::methods::{NODES_PER_LEAF, TreeSearch, VcfSearch};
use super::outline::{Condensing, Outline};
use super::pns::{Attacks, Expander};
use super::save::{WinLoader, WinSaver};
use super::searcher::Searcher;
use super::win::Win;
use crate::evaluate::Side::{self, Attacker, Defender};
use crate::evaluate::{LineMap, Stones, stones_of, with_stone};
use crate::game::{Bits, Geometry, LocalDefence, MAX_WORDS, Player, Position, WideBits};
use crate::runtime::{Budget, Decoder, Encoder, Locked, Stopped, Unusable};
use crate::search::ForcedWin;
use crate::search::certify::{Link, ProofOutput};
use crate::search::portfolio::{Finding, Method};
use crate::search::pruning::Pruning;

/// The most positions whose wins are kept from one question to the next.
const MOST_KNOWN: usize = 1 << 10;
/// A known win is followed through this many moves that were played since it was last asked for.
const PLIES_FOLLOWED: usize = 2;
/// The nodes for a win that shortens a proof which is being written.
const NODES_FOR_A_QUICK_WIN: u64 = 100;

/// Finds and keeps one attacker's wins, on a board of any size. The game must not be over in any
/// position that it is given.
pub(in crate::search) trait ThreatProver: Send + Sync {
    fn attacker(&self) -> Player;

    /// False if the defender has a run longer than k, which exact k allows but the searches would take
    /// for a line.
    fn can_search(&self, position: &Position) -> bool;

    /// The attacker must be to move.
    fn vcf_search(self: Arc<Self>, position: &Position) -> Box<dyn Method>;

    fn tree_search(self: Arc<Self>, position: &Position, attacks: Attacks) -> Box<dyn Method>;

    /// A known win, with one sequence of its moves in which the defender resists.
    fn forced_win(&self, position: &Position) -> Option<ForcedWin>;

    /// Writes the win that was found at exactly this position, if there is one.
    fn write_known_win(
        &self,
        position: &Position,
        out: &mut ProofOutput<'_, '_>,
    ) -> Result<Option<Link>, Stopped>;

    /// Writes a win for the attacker to move and gives its zone, if a short search finds one whose
    /// zone `is_wanted`.
    fn write_quick_win(
        &self,
        stones: Stones<MAX_WORDS>,
        is_wanted: &dyn Fn(WideBits) -> bool,
        out: &mut ProofOutput<'_, '_>,
    ) -> Result<Option<(Link, WideBits)>, Stopped>;

    /// Writes the win that was found at exactly this position, if any was, for a checkpoint.
    fn save_win(&self, position: &Position, out: &mut Encoder<'_>);

    fn restore_win(&self, position: &Position, input: &mut Decoder) -> Result<(), Unusable>;

    /// The outline of the win that was found at exactly this position, if there is one.
    fn outline(
        &self,
        position: &Position,
        work: &mut Condensing,
        budget: &Budget<'_>,
    ) -> Result<Option<Outline>, Stopped>;

    /// The nodes of all searches so far.
    fn nodes(&self) -> u64;

    /// The work so far as quotas count it: the nodes, and a charge for each leaf of a tree.
    fn effort(&self) -> u64;
}

/// A prover for each of `defences`, which are of one game. There are none unless lines are 3 to 8
/// cells long.
pub(in crate::search) fn provers<const COUNT: usize>(
    defences: [Option<LocalDefence>; COUNT],
    memory: &Arc<TreeMemory>,
    pruning: Pruning,
) -> [Option<Arc<dyn ThreatProver>>; COUNT] {
    // Narrower sets would be little faster here, so only two widths are compiled.
    let mut narrow = None;
    let mut wide = None;
    defences.map(|defence| {
        if defence?.game().cells() <= 256 {
            Prover::<4>::shared(defence?, &mut narrow, memory, pruning)
        } else {
            Prover::<MAX_WORDS>::shared(defence?, &mut wide, memory, pruning)
        }
    })
}

/// A position, as the attacker sees it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Situation<const N: usize> {
    pub(super) stones: Stones<N>,
    pub(super) to_move: Side,
}

impl<const N: usize> Situation<N> {
    pub(super) fn after(self, cell: usize) -> Self {
        Self {
            stones: with_stone(self.stones, self.to_move, cell),
            to_move: self.to_move.other(),
        }
    }
}

pub(super) struct Prover<const N: usize> {
    defence: LocalDefence,
    pub(super) map: Arc<LineMap<N>>,
    /// With the attacker's lines.
    pub(super) geometry: Geometry<N>,
    pub(super) fouls: Fouls,
    pub(super) memory: Arc<TreeMemory>,
    pub(super) pruning: Pruning,
    known: Locked<FxHashMap<Situation<N>, WinCursor<N>>>,
    /// An expander is one thread's board and tables. These are the ones that no thread is using.
    idle: Locked<Vec<Expander<N>>>,
    nodes: AtomicU64,
    leaves: AtomicU64,
}

impl<const N: usize> Prover<N> {
    pub(super) fn new(
        defence: impl Into<LocalDefence>,
        map: Arc<LineMap<N>>,
        memory: Arc<TreeMemory>,
        pruning: Pruning,
    ) -> Self {
        let defence = defence.into();
        Self {
            defence,
            map,
            geometry: Geometry::new(defence.game().lines_of(defence.attacker())),
            fouls: Fouls::of(defence),
            memory,
            pruning,
            known: Locked::default(),
            idle: Locked::default(),
            nodes: AtomicU64::new(0),
            leaves: AtomicU64::new(0),
        }
    }

    /// A prover that uses `map`, which it makes if there is none yet.
    fn shared(
        defence: LocalDefence,
        map: &mut Option<Arc<LineMap<N>>>,
        memory: &Arc<TreeMemory>,
        pruning: Pruning,
    ) -> Option<Arc<dyn ThreatProver>> {
        if map.is_none() {
            *map = LineMap::new(defence.game()).map(Arc::new);
        }
        Some(Arc::new(Self::new(
            defence,
            map.clone()?,
            memory.clone(),
            pruning,
        )))
    }

    pub(super) fn situation(&self, position: &Position) -> Situation<N> {
        Situation {
            stones: stones_of(position, self.attacker()),
            to_move: Side::to_move(position, self.attacker()),
        }
    }

    pub(super) fn count_leaves(&self, leaves: u32) {
        self.leaves.fetch_add(leaves.into(), Relaxed);
    }

    /// Keeps a win that a method has found, and plays it out to make the method's report.
    pub(super) fn keep_win(&self, position: &Position, win: Arc<Win<N>>) -> Finding {
        let situation = self.situation(position);
        let cursor = WinCursor::new(win, situation.stones);
        let found = self.play_out(situation, cursor.clone());
        self.remember(situation, cursor);
        found.expect("a win can be played to its end").into()
    }

    /// Lends `work` an expander for each of so many threads, and counts the nodes that they search.
    pub(super) fn with_expanders<T>(
        &self,
        threads: usize,
        work: impl FnOnce(&mut [Expander<N>]) -> T,
    ) -> T {
        let borrow = |_| {
            let idle = self.idle.lock().pop();
            let searcher = || Searcher::new(self.defence, self.map.clone(), self.pruning);
            idle.unwrap_or_else(|| Expander::new(searcher()))
        };
        let mut expanders: Vec<_> = (0..threads).map(borrow).collect();
        let found = work(&mut expanders);
        for expander in &mut expanders {
            let nodes = std::mem::take(&mut expander.searcher.nodes);
            self.nodes.fetch_add(nodes, Relaxed);
        }
        self.idle.lock().append(&mut expanders);
        found
    }

    fn remember(&self, situation: Situation<N>, cursor: WinCursor<N>) {
        let mut known = self.known.lock();
        if known.len() >= MOST_KNOWN {
            known.clear();
        }
        known.entry(situation).or_insert(cursor);
    }

    /// The place in a known win, which may be one for a position up to `plies` earlier.
    ///
    /// The order of the moves is not known, so each of the last mover's stones is tried as the last
    /// move. A win answers any move of the defender's, but the attacker must have played the win's own.
    fn cursor(&self, stones: Stones<N>, to_move: Side, plies: usize) -> Option<WinCursor<N>> {
        let here = Situation { stones, to_move };
        let known = self.known.lock();
        if let Some(cursor) = known.get(&here) {
            return Some(cursor.clone());
        }
        let leads_here = |earlier: &Situation<N>| {
            let has_all = |side: Side| earlier.stones[side].is_subset(stones[side]);
            has_all(Attacker) && has_all(Defender)
        };
        if plies == 0 || !known.keys().any(leads_here) {
            return None;
        }
        drop(known);
        let last_mover = to_move.other();
        let cursor = stones[last_mover].into_iter().find_map(|cell| {
            let before = stones.map(|own| own.without(cell));
            let cursor = self.cursor(before, last_mover, plies - 1)?;
            match last_mover {
                // The stones came in another order, since that move would have ended the game.
                Defender if self.fouls.forbid(before, Defender, cell) => None,
                Defender => Some(cursor.defend(cell, &self.geometry)),
                Attacker if self.line_making_move(before).is_some() => None,
                Attacker => {
                    let (planned, next) = cursor.attack()?;
                    (planned == cell).then_some(next)
                }
            }
        })?;
        self.remember(here, cursor.clone());
        Some(cursor)
    }

    pub(super) fn empty_cells(&self, stones: Stones<N>) -> Bits<N> {
        self.geometry.full & !(stones[Attacker] | stones[Defender])
    }

    /// A cell that would give the attacker a line.
    pub(super) fn line_making_move(&self, stones: Stones<N>) -> Option<usize> {
        (self.geometry.completions(stones[Attacker]) & self.empty_cells(stones)).first()
    }

    /// The defender's move in a win's line: the block of a four, or else the first of `defences` that can be
    /// played, or else any. `None` if every move is a foul.
    pub(super) fn stubborn_reply(
        &self,
        stones: Stones<N>,
        defences: impl IntoIterator<Item = usize>,
    ) -> Option<usize> {
        let empty = self.empty_cells(stones);
        let block = self.line_making_move(stones);
        let stubborn = defences.into_iter().filter(|&cell| empty.contains(cell));
        let mut replies = block.into_iter().chain(stubborn).chain(empty);
        replies.find(|&cell| !self.fouls.forbid(stones, Defender, cell))
    }

    /// A win that was proved at exactly this position.
    pub(super) fn win(&self, position: &Position) -> Option<Arc<Win<N>>> {
        let situation = self.situation(position);
        let known = self.known.lock();
        known.get(&situation)?.win_for(situation.stones).cloned()
    }

    /// Follows a win to its end, against the most stubborn defences. It ends with a foul only if every
    /// move is one.
    fn play_out(&self, start: Situation<N>, mut cursor: WinCursor<N>) -> Option<ForcedWin> {
        let Situation {
            mut stones,
            mut to_move,
        } = start;
        let at_most = 2 * cursor.moves_left() - usize::from(to_move == Attacker);
        let mut line = Vec::new();
        loop {
            let cell = match (to_move, self.line_making_move(stones)) {
                (Attacker, Some(cell)) => {
                    line.push(self.map.game.cell(cell));
                    return Some(ForcedWin { at_most, line });
                }
                (Attacker, None) => {
                    let (cell, next) = cursor.attack()?;
                    cursor = next;
                    cell
                }
                (Defender, _) => {
                    let defences = cursor.defences(&self.geometry);
                    let Some(cell) = self.stubborn_reply(stones, defences) else {
                        line.push(self.map.game.cell(self.empty_cells(stones).first()?));
                        return Some(ForcedWin { at_most, line });
                    };
                    cursor = cursor.defend(cell, &self.geometry);
                    cell
                }
            };
            line.push(self.map.game.cell(cell));
            stones = with_stone(stones, to_move, cell);
            to_move = to_move.other();
        }
    }
}

impl<const N: usize> ThreatProver for Prover<N> {
    fn attacker(&self) -> Player {
        self.defence.attacker()
    }

    fn can_search(&self, position: &Position) -> bool {
        let stones = self.situation(position).stones;
        !self.geometry.has_line(stones[Defender])
    }

    fn vcf_search(self: Arc<Self>, position: &Position) -> Box<dyn Method> {
        Box::new(VcfSearch::new(self, position))
    }

    fn tree_search(self: Arc<Self>, position: &Position, attacks: Attacks) -> Box<dyn Method> {
        Box::new(TreeSearch::new(self, position, attacks))
    }

    fn forced_win(&self, position: &Position) -> Option<ForcedWin> {
        let here = self.situation(position);
        self.play_out(
            here,
            self.cursor(here.stones, here.to_move, PLIES_FOLLOWED)?,
        )
    }

    fn write_known_win(
        &self,
        position: &Position,
        out: &mut ProofOutput<'_, '_>,
    ) -> Result<Option<Link>, Stopped> {
        let stones = self.situation(position).stones;
        let win = self.win(position);
        win.map(|win| self.write(&win, stones, out)).transpose()
    }

    fn write_quick_win(
        &self,
        stones: Stones<MAX_WORDS>,
        is_wanted: &dyn Fn(WideBits) -> bool,
        out: &mut ProofOutput<'_, '_>,
    ) -> Result<Option<(Link, WideBits)>, Stopped> {
        let stones = stones.map(Bits::resize);
        if self.geometry.has_line(stones[Defender]) {
            return Ok(None);
        }
        let found = self.with_expanders(1, |expanders| {
            let searcher = &mut expanders[0].searcher;
            searcher.board.load(stones);
            searcher.vct(NODES_FOR_A_QUICK_WIN)
        });
        let Some(win) = found else { return Ok(None) };
        let zone = (win.zone & self.geometry.full).resize();
        if !is_wanted(zone) {
            return Ok(None);
        }
        Ok(Some((self.write_small(&win, stones, out)?, zone)))
    }

    fn save_win(&self, position: &Position, out: &mut Encoder<'_>) {
        WinSaver::new(out).optional_win(self.win(position).as_ref());
    }

    fn restore_win(&self, position: &Position, input: &mut Decoder) -> Result<(), Unusable> {
        let mut loader = WinLoader::new(input, position.game().cells(), self.memory.allowed());
        if let Some(win) = loader.optional_win()? {
            // The trees' memory remembers its peak, as it does for a win that a tree has found.
            let bytes = loader.steps * Win::<N>::BYTES;
            self.memory.resize(0, bytes);
            self.memory.resize(bytes, 0);
            let situation = self.situation(position);
            self.remember(situation, WinCursor::new(win, situation.stones));
        }
        Ok(())
    }

    fn outline(
        &self,
        position: &Position,
        work: &mut Condensing,
        budget: &Budget<'_>,
    ) -> Result<Option<Outline>, Stopped> {
        let win = self.win(position);
        win.map(|win| self.condense(&win, position, work, budget))
            .transpose()
    }

    fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    fn effort(&self) -> u64 {
        self.nodes() + NODES_PER_LEAF * self.leaves.load(Relaxed)
    }
}
