//! Everything that bit arithmetic can tell about a position's children, one column to a lane.
//!
//! The loops over lanes have no branch that depends on the lane, so they compile to vector code.
//! A lane whose column has no move holds nonsense.

use super::columns::Columns;
use super::follow_up::{FollowUp, NOTHING};
use super::node::{GravityNode, safe_moves};
use super::order::{self, History};
use super::score::{Score, win};
use super::table::KeyWord;
use crate::runtime::{Cpu, CpuPath};
use crate::search::pruning::{Pruning, Rule};

/// Later positions seldom meet their mirror images.
const MIRROR_PLIES: i32 = 12;
/// No move's merit is as low as this.
const LEAST_MERIT: f32 = -8192.0;

/// A move, and what it leaves the opponent.
#[derive(Clone, Copy)]
pub(super) struct Child<W> {
    pub(super) stone: W,
    /// Those of the player who moved.
    pub(super) threats: W,
    pub(super) replies: W,
}

impl<W: KeyWord> Child<W> {
    /// Also gives a score that the move is sure of.
    #[inline(always)]
    pub(super) fn new(
        layout: &Columns<W>,
        parent: &GravityNode<W>,
        stone: W,
        pruning: Pruning,
    ) -> (Self, Score) {
        let follower = parent.mover | stone;
        let leader = parent.waiter;
        let playable = layout.playable(follower | leader);
        let threats = layout.threats(follower, layout.cells & !(follower | leader));
        let replies = safe_moves(playable, threats, pruning);
        // Whether the move leaves an odd number of empty cells.
        let odd = parent.empty & 1 == 0;
        let follow_up = FollowUp {
            leader,
            follower,
            playable,
            threats,
            odd,
        }
        .floor(layout);
        let follows = pruning.has(Rule::FollowUp) && (pruning.has(Rule::OddThreat) || !odd);
        let floor = if follows { follow_up } else { NOTHING };
        // With no reply, the opponent loses next move, or the board is full and this is 0.
        let floor = if replies.any() {
            floor
        } else {
            win(parent.empty - 2)
        };
        (
            Self {
                stone,
                threats,
                replies,
            },
            floor,
        )
    }

    #[inline(always)]
    pub(super) fn node(self, parent: &GravityNode<W>) -> GravityNode<W> {
        GravityNode {
            mover: parent.waiter,
            waiter: parent.mover | self.stone,
            moves: self.replies,
            empty: parent.empty - 1,
        }
    }
}

/// The scrambled key of the position after `stone`.
#[inline(always)]
pub(super) fn key_after<W: KeyWord>(
    layout: &Columns<W>,
    parent: &GravityNode<W>,
    stone: W,
    mirror: bool,
) -> W {
    let key = layout.key(parent.waiter, parent.mover | parent.waiter | stone);
    let key = if mirror {
        key.min(layout.mirror(key))
    } else {
        key
    };
    key.scramble(layout.key_bits())
}

/// Whether the children of `parent` share keys with their mirror images, which have their scores.
#[inline(always)]
pub(super) fn mirrors<W: KeyWord>(
    layout: &Columns<W>,
    parent: &GravityNode<W>,
    pruning: Pruning,
) -> bool {
    pruning.has(Rule::Symmetry) && (layout.rows * layout.cols) as i32 - parent.empty < MIRROR_PLIES
}

/// A set of lanes.
#[derive(Clone, Copy, Default)]
pub(super) struct LaneSet(u32);

impl LaneSet {
    #[inline(always)]
    fn has(self, lane: usize) -> bool {
        self.0 >> lane & 1 == 1
    }

    /// Adds or removes `lane`, if `flip`.
    #[inline(always)]
    pub(super) fn toggle(&mut self, lane: usize, flip: bool) {
        self.0 ^= u32::from(flip) << lane;
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then_some(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

/// A number above five bits of lane, so that the greatest of several tells where it came from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ranked(i32);

impl Ranked {
    const LAST: Self = Self(NOTHING << 5);

    #[inline(always)]
    pub(super) fn new(number: i32, lane: usize) -> Self {
        Self(number << 5 | lane as i32)
    }

    /// Positive floats are ordered as their bits are.
    #[inline(always)]
    fn by_merit(merit: f32, lane: usize) -> Self {
        Self::new(((merit - LEAST_MERIT).to_bits() >> 6) as i32, lane)
    }

    fn merit(self) -> f32 {
        f32::from_bits((self.number() as u32) << 6) + LEAST_MERIT
    }

    #[inline(always)]
    pub(super) fn number(self) -> i32 {
        self.0 >> 5
    }

    #[inline(always)]
    pub(super) fn lane(self) -> usize {
        (self.0 & 31) as usize
    }

    #[inline(always)]
    fn best(ranks: &[Self]) -> Self {
        let mut best = i32::MIN;
        for rank in ranks {
            best = best.max(rank.0);
        }
        Self(best)
    }
}

/// The board has at most `LANES` columns.
pub(super) struct Children<W, const LANES: usize> {
    /// The lanes that have a move.
    pub(super) lanes: LaneSet,
    pub(super) stones: [W; LANES],
    pub(super) keys: [W; LANES],
    threats: [W; LANES],
    replies: [W; LANES],
    merits: [Ranked; LANES],
}

pub(super) const fn lanes_fit_vectors<W, const LANES: usize>() -> bool {
    size_of::<W>() == 8 && LANES <= 12
}

/// Runs `$body` for each lane of `$lanes`, or for every lane where vector operations make that cheaper.
macro_rules! for_lanes {
    ($cpu:ty, $lane:ident in $lanes:expr => $body:block) => {
        if const {
            matches!(<$cpu>::PATH, CpuPath::Avx2 | CpuPath::Avx512)
                && lanes_fit_vectors::<W, LANES>()
        } {
            #[allow(clippy::needless_range_loop, reason = "a lane indexes several arrays")]
            for $lane in 0..LANES $body
        } else {
            for $lane in $lanes $body
        }
    };
}

impl<W: KeyWord, const LANES: usize> Children<W, LANES> {
    /// Finds only the stones and keys, so that the table can be fetched during the rest.
    #[inline(always)]
    pub(super) fn new<C: Cpu>(
        layout: &Columns<W>,
        columns: &[W; LANES],
        parent: &GravityNode<W>,
        pruning: Pruning,
    ) -> Self {
        let mut stones = *columns;
        let mut keys = [W::ZERO; LANES];
        for stone in &mut stones {
            *stone = *stone & parent.moves;
        }
        let mut lanes = LaneSet::default();
        for col in 0..layout.cols {
            lanes.toggle(col as usize, (parent.moves & layout.column(col)).any());
        }
        if mirrors(layout, parent, pruning) {
            for lane in lanes {
                keys[lane] = key_after(layout, parent, stones[lane], true);
            }
        } else {
            for_lanes!(C, lane in lanes => {
                keys[lane] = key_after(layout, parent, stones[lane], false);
            });
        }
        Self {
            lanes,
            stones,
            keys,
            threats: [W::ZERO; LANES],
            replies: [W::ZERO; LANES],
            merits: [Ranked::LAST; LANES],
        }
    }

    /// Finds threats and replies, and gives the best score that a move is sure of.
    #[inline(always)]
    pub(super) fn examine<C: Cpu>(
        &mut self,
        layout: &Columns<W>,
        parent: &GravityNode<W>,
        pruning: Pruning,
    ) -> Ranked {
        let mut floors = [Ranked::LAST; LANES];
        for_lanes!(C, lane in self.lanes => {
            let (child, floor) = Child::new(layout, parent, self.stones[lane], pruning);
            self.threats[lane] = child.threats;
            self.replies[lane] = child.replies;
            floors[lane] = Ranked::new(if child.stone.any() { floor } else { NOTHING }, lane);
        });
        Ranked::best(&floors)
    }

    /// Readies [`Self::most_promising`].
    #[inline(always)]
    pub(super) fn rank<C: Cpu>(
        &mut self,
        layout: &Columns<W>,
        columns: &[W; LANES],
        parent: &GravityNode<W>,
        weights: &[f32; order::FEATURES],
        history: &History,
    ) {
        let mut past = [0.0; LANES];
        for_lanes!(C, lane in self.lanes => {
            past[lane] = history.of(self.stones[lane]);
        });
        for_lanes!(C, lane in self.lanes => {
            let column = (lane, columns[lane]);
            let merit = order::merit(layout, parent, self.child(lane), column, past[lane], weights);
            self.merits[lane] = Ranked::by_merit(merit, lane);
        });
    }

    /// Adds to the merit of each column's move.
    pub(super) fn add_merits(&mut self, gains: &[f32]) {
        for lane in self.lanes {
            self.merits[lane] = Ranked::by_merit(self.merits[lane].merit() + gains[lane], lane);
        }
    }

    /// `among` must not be empty.
    #[inline(always)]
    pub(super) fn most_promising(&self, among: LaneSet) -> usize {
        // Merits are positive, so a mask that clears one rules it out.
        let mut merits = self.merits;
        for (lane, merit) in merits.iter_mut().enumerate() {
            merit.0 &= -i32::from(among.has(lane));
        }
        Ranked::best(&merits).lane()
    }

    #[inline(always)]
    pub(super) fn child(&self, lane: usize) -> Child<W> {
        Child {
            stone: self.stones[lane],
            threats: self.threats[lane],
            replies: self.replies[lane],
        }
    }
}
