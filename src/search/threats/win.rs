//! A proved win, with the reason for every move of the defender's that it leaves out.
//!
//! Each win has a *relevance zone*: the cells where an extra stone of the defender's might spoil it,
//! by taking a cell that it needs or by giving them a line to make in place of a block.
//!
//! ```text
//! z X X X z z .      X is to move, and wins with an open four.
//! . . . . . . .      The zone (z) has the cells that X uses,
//! O O O z z . .      and those where O would get a four.
//! ```
//!
//! The zone has the gaps of every line of the defender's that lacks two at one of their turns. Any
//! other open line of theirs then lacks at least three, so with one extra stone it still cannot be made
//! in one move. With two extra stones it could be, so extra stones must not share a line.

use std::sync::Arc;

use arrayvec::ArrayVec;

use crate::evaluate::Side::{Attacker, Defender};
use crate::evaluate::{LineMap, Stones};
use crate::game::Bits;

/// The win still works, and is no slower, if any of the defender's stones are taken away. It also works
/// if they gain stones outside the zone, so long as no two of those lie in one open line of theirs.
/// Under [fouls](super::fouls), a stone that lies in the zone must not be taken away.
#[derive(Debug)]
pub(crate) struct Win<const N: usize> {
    /// The most stones that the attacker needs.
    pub(super) moves: u16,
    pub(crate) zone: Bits<N>,
    /// Its size as a tree, where each `Win` is one step and a shared one counts each time that it is
    /// used.
    pub(super) steps: u32,
    pub(super) kind: WinKind<N>,
}

#[derive(Debug)]
pub(super) enum WinKind<const N: usize> {
    /// The attacker plays these fours, and then makes a line. If the defender's extra stones avoid
    /// `wider` as well as the zone, the win survives one more anywhere outside the zone, even in a line
    /// with another.
    Vcf { fours: Box<[u16]>, wider: Bits<N> },
    /// The attacker's move, and the win after it.
    Move(u16, Arc<Win<N>>),
    /// The defender is to move. Each move has an answer, or lets the attacker make a line at once, or is
    /// a foul, or is the image of such a move under a symmetry of the position.
    Replies(Box<[Answer<N>]>),
    /// The attacker wins as in another position, from which the defender's stones differ only as that
    /// win's zone allows. The attacker's are the same, so under exact k the same lines are spoilt.
    Reused(Arc<Original<N>>),
}

/// A win together with the position that it was found in, so that others can reuse it.
#[derive(Debug)]
pub(super) struct Original<const N: usize> {
    pub(super) stones: Stones<N>,
    pub(super) win: Arc<Win<N>>,
}

pub(super) const MOST_STONES_AT_ONCE: usize = 6;

/// Replies that the defender is given all at once.
pub(super) type Defences = ArrayVec<u16, MOST_STONES_AT_ONCE>;

/// A win after the defender has been given all of `stones`; with none, after a pass.
#[derive(Clone, Debug)]
pub(super) struct Answer<const N: usize> {
    pub(super) stones: Defences,
    /// Whether it also answers every move outside the win's zone.
    pub(super) is_wide: bool,
    pub(super) win: Arc<Win<N>>,
}

impl<const N: usize> Answer<N> {
    /// The answer to one reply, or with `None` to a pass.
    pub(super) fn new(reply: Option<usize>, is_wide: bool, win: Arc<Win<N>>) -> Self {
        Self {
            stones: reply.map(|cell| cell as u16).into_iter().collect(),
            is_wide,
            win,
        }
    }

    pub(super) fn is_to_pass(&self) -> bool {
        self.stones.is_empty()
    }

    /// Whether `cell` is one of the replies that it was found for.
    pub(super) fn names(&self, cell: usize) -> bool {
        self.stones.contains(&(cell as u16))
    }

    /// Whether it answers `cell`, by name or by its zone.
    pub(super) fn covers(&self, cell: usize) -> bool {
        self.names(cell) || (self.is_wide && !self.win.zone.contains(cell))
    }

    pub(super) fn cells(&self) -> Bits<N> {
        self.stones.iter().map(|&cell| usize::from(cell)).collect()
    }
}

impl<const N: usize> Win<N> {
    /// The memory that one step takes on average, with the allocator's overhead.
    pub(super) const BYTES: u64 = size_of::<Self>() as u64 + 100;
    /// The zone of a win that any extra stone might spoil.
    pub(super) const EVERYWHERE: Bits<N> = Bits([u64::MAX; N]);

    /// A VCF, with its two zones.
    pub(super) fn by_fours(fours: Box<[u16]>, zone: Bits<N>, wider: Bits<N>) -> Arc<Self> {
        Arc::new(Self {
            moves: fours.len() as u16 + 1,
            zone,
            steps: 1,
            kind: WinKind::Vcf { fours, wider },
        })
    }

    /// The win that starts with the attacker's move to `cell`, which is no foul on these `grounds`.
    pub(super) fn after_move(cell: usize, grounds: Bits<N>, then: Arc<Self>) -> Arc<Self> {
        Arc::new(Self {
            moves: then.moves + 1,
            zone: then.zone.with(cell) | grounds,
            steps: then.steps.saturating_add(1),
            kind: WinKind::Move(cell as u16, then),
        })
    }

    /// The win at a turn of the defender's, where `zone` has the cells that would matter at once.
    pub(super) fn after_replies(answers: Vec<Answer<N>>, mut zone: Bits<N>) -> Arc<Self> {
        let mut moves = 1;
        let mut steps = 1_u32;
        for Answer { is_wide, win, .. } in &answers {
            // To a wide answer, the move that it answers is already one extra stone, and it may share a
            // line with another. Only a VCF records where that is safe, in `wider`.
            zone |= match &win.kind {
                _ if !is_wide => win.zone,
                WinKind::Vcf { wider, .. } => win.zone | *wider,
                _ => Self::EVERYWHERE,
            };
            moves = moves.max(win.moves);
            steps = steps.saturating_add(win.steps);
        }
        Arc::new(Self {
            moves,
            zone,
            steps,
            kind: WinKind::Replies(answers.into()),
        })
    }

    /// Ties `win` to its `stones`, so that [`Self::reused_for`] can move it to others. That is not
    /// worth while for a VCF, which is quickly found again.
    pub(super) fn reusable(win: Arc<Self>, stones: Stones<N>) -> Arc<Self> {
        if !matches!(win.kind, WinKind::Move(..)) || win.zone == Self::EVERYWHERE {
            return win;
        }
        let original = Original {
            stones,
            win: win.clone(),
        };
        Arc::new(Self {
            kind: WinKind::Reused(Arc::new(original)),
            ..*win
        })
    }

    /// The same win for other `stones`, if its zone shows that it works there.
    pub(super) fn reused_for(&self, stones: Stones<N>, map: &LineMap<N>) -> Option<Arc<Self>> {
        let WinKind::Reused(original) = &self.kind else {
            return None;
        };
        if original.stones[Attacker] != stones[Attacker] {
            return None;
        }
        let zone = original
            .win
            .zone_with(original.stones, stones[Defender], map)?;
        Some(Self::reused(original.clone(), zone))
    }

    /// The `original` win, in a position where it has this `zone`.
    pub(super) fn reused(original: Arc<Original<N>>, zone: Bits<N>) -> Arc<Self> {
        Arc::new(Self {
            moves: original.win.moves,
            zone,
            steps: original.win.steps,
            kind: WinKind::Reused(original),
        })
    }

    /// Its zone where the `defender` has other stones than its `own`, if it is sure to work there.
    pub(super) fn zone_with(
        &self,
        own: Stones<N>,
        defender: Bits<N>,
        map: &LineMap<N>,
    ) -> Option<Bits<N>> {
        let mut zone = self.zone;
        for extra in defender & !own[Defender] {
            if zone.contains(extra) {
                return None;
            }
            // No further stone may share an open line with this one, so those lines join the zone.
            zone |= map.lines_through(extra, own[Attacker]);
        }
        if map.game.renju() {
            let needed = own[Defender] & self.zone;
            if !needed.is_subset(defender) {
                return None;
            }
            // The other stones in those lines are not needed, so they stay out of the zone.
            zone &= needed | !defender;
        }
        Some(zone)
    }

    /// Its kind, or that of the win that it reuses.
    pub(super) fn original_kind(&self) -> &WinKind<N> {
        match &self.kind {
            WinKind::Reused(original) => &original.win.kind,
            kind => kind,
        }
    }

    /// The attacker's move, unless it is the defender's turn or a line can be made at once.
    pub(super) fn first_move(&self) -> Option<usize> {
        match self.original_kind() {
            WinKind::Vcf { fours, .. } => fours.first().map(|&cell| cell.into()),
            WinKind::Move(cell, _) => Some(usize::from(*cell)),
            WinKind::Replies(_) | WinKind::Reused(_) => None,
        }
    }

    pub(super) fn is_vcf(&self) -> bool {
        matches!(self.kind, WinKind::Vcf { .. })
    }

    /// Empty unless the defender is to move.
    pub(super) fn answers(&self) -> &[Answer<N>] {
        match &self.kind {
            WinKind::Replies(answers) => answers,
            _ => &[],
        }
    }

    /// The steps that it holds in memory. A part that others hold too is counted only if
    /// `is_first_sight` says so of its address.
    pub(super) fn stored_steps(&self, is_first_sight: &mut dyn FnMut(usize) -> bool) -> u64 {
        fn counts<T>(part: &Arc<T>, is_first_sight: &mut dyn FnMut(usize) -> bool) -> bool {
            Arc::strong_count(part) == 1 || is_first_sight(Arc::as_ptr(part).addr())
        }
        let mut steps = 1;
        let next = match &self.kind {
            WinKind::Reused(original) if counts(original, is_first_sight) => {
                steps += 1;
                Some(&original.win)
            }
            WinKind::Move(_, then) => Some(then),
            _ => None,
        };
        let answers = self.answers().iter().map(|answer| &answer.win);
        for part in next.into_iter().chain(answers) {
            if counts(part, is_first_sight) {
                steps += part.stored_steps(is_first_sight);
            }
        }
        steps
    }
}

/// Among the `answers` of a similar turn, the win likeliest to work against `cell`. A VCF is no use
/// as a template, since the search looks for one anyway.
pub(super) fn template_for<const N: usize>(
    answers: &[Answer<N>],
    cell: usize,
) -> Option<&Arc<Win<N>>> {
    let useful = || answers.iter().filter(|answer| !answer.win.is_vcf());
    let answer = useful()
        .find(|answer| answer.names(cell))
        .or_else(|| useful().find(|answer| answer.covers(cell)))
        .or_else(|| useful().next())?;
    Some(&answer.win)
}
