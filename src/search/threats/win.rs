//! A proved win, with the reason for every move of the defender's that it leaves out.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::field::{ATTACKER, DEFENDER, Layout, Stones};
use crate::game::Bits;

/// The attacker wins with at most `moves` more stones. The win stands, and is no slower, if the
/// defender lacks any of their stones, and if they gain some outside the `zone`, no two in one open line.
#[derive(Debug)]
pub(crate) struct Win<const N: usize> {
    pub(crate) moves: u16,
    pub(crate) zone: Bits<N>,
    /// Its steps, counting shared ones each time.
    pub(crate) size: u32,
    pub(crate) step: Step<N>,
}

#[derive(Debug)]
pub(crate) enum Step<const N: usize> {
    /// The attacker plays these cells, each of which threatens a line, and then makes one. The win
    /// also stands one more stone outside both the zone and `wider`.
    Fours { cells: Box<[u16]>, wider: Bits<N> },
    /// The attacker's move, and the win after it.
    Move(u16, Arc<Win<N>>),
    /// The defender is to move. Each move has an answer, or lets a threat be carried out, or is the
    /// image of one of those under a symmetry of the position.
    Replies(Box<[Answer<N>]>),
    /// The attacker wins as in this position, from which the defender's stones differ only as its
    /// win allows.
    Like(Arc<Model<N>>),
}

/// A win together with its position, so that other positions can use it as it stands.
#[derive(Debug)]
pub(crate) struct Model<const N: usize> {
    pub(crate) stones: Stones<N>,
    pub(crate) win: Arc<Win<N>>,
}

/// A win after the defender has been given all of `stones`; with none, after a pass.
#[derive(Clone, Debug)]
pub(crate) struct Answer<const N: usize> {
    pub(crate) stones: Gift,
    /// Whether it also answers every move outside its zone.
    pub(crate) is_wide: bool,
    pub(crate) win: Arc<Win<N>>,
}

pub(crate) type Gift = ArrayVec<u16, 6>;

impl<const N: usize> Answer<N> {
    pub(super) fn to(cell: impl Into<Option<usize>>, is_wide: bool, win: Arc<Win<N>>) -> Self {
        Self {
            stones: cell.into().map(|cell| cell as u16).into_iter().collect(),
            is_wide,
            win,
        }
    }

    pub(super) fn meets(&self, cell: usize) -> bool {
        self.stones.contains(&(cell as u16)) || (self.is_wide && !self.win.zone.contains(cell))
    }
}

impl<const N: usize> Win<N> {
    /// What a step takes on average, with the allocator's share.
    pub(super) const BYTES: u64 = size_of::<Self>() as u64 + 100;

    pub(super) fn after_move(cell: usize, win: Arc<Self>) -> Arc<Self> {
        Arc::new(Self {
            moves: win.moves + 1,
            zone: win.zone.with(cell),
            size: win.size.saturating_add(1),
            step: Step::Move(cell as u16, win),
        })
    }

    /// `zone` has the cells where a stone would matter at once: the attacker's threats, and the gaps
    /// of the defender's lines that lack two. A wide answer has to stand the extra stone as well as
    /// the move, and only fours say when they do.
    pub(super) fn after_replies(answers: Vec<Answer<N>>, mut zone: Bits<N>) -> Arc<Self> {
        let (mut moves, mut size) = (1, 1_u32);
        for Answer { is_wide, win, .. } in &answers {
            zone |= match &win.step {
                _ if !is_wide => win.zone,
                Step::Fours { wider, .. } => win.zone | *wider,
                _ => !Bits::EMPTY,
            };
            (moves, size) = (moves.max(win.moves), size.saturating_add(win.size));
        }
        Arc::new(Self {
            moves,
            zone,
            size,
            step: Step::Replies(answers.into()),
        })
    }

    /// `win`, which is for `stones` with the attacker to move, in a form that can be [`Self::reused`].
    pub(super) fn kept(win: Arc<Self>, stones: Stones<N>) -> Arc<Self> {
        if !matches!(win.step, Step::Move(..)) || win.zone == !Bits::EMPTY {
            return win;
        }
        Arc::new(Self {
            step: Step::Like(Arc::new(Model {
                stones,
                win: win.clone(),
            })),
            ..*win
        })
    }

    /// The same win for other `stones`, if its zone shows that it stands. A further stone could pair
    /// up with an extra one, so their lines join the zone.
    pub(super) fn reused(&self, stones: Stones<N>, layout: &Layout<N>) -> Option<Arc<Self>> {
        let Step::Like(model) = &self.step else {
            return None;
        };
        let mut zone =
            Some(model.win.zone).filter(|_| model.stones[ATTACKER] == stones[ATTACKER])?;
        for cell in stones[DEFENDER] & !model.stones[DEFENDER] {
            if zone.contains(cell) {
                return None;
            }
            zone |= layout.lines_through(cell, stones[ATTACKER]);
        }
        Some(Arc::new(Self {
            zone,
            step: Step::Like(model.clone()),
            ..*self
        }))
    }

    /// Its first step, or that of the win that it is like.
    pub(super) fn own_step(&self) -> &Step<N> {
        match &self.step {
            Step::Like(model) => &model.win.step,
            step => step,
        }
    }

    /// Its steps, with those of each shared part only if that `is_new`.
    pub(super) fn count(&self, is_new: &mut impl FnMut(usize) -> bool) -> u64 {
        fn is_counted<T>(part: &Arc<T>, is_new: &mut impl FnMut(usize) -> bool) -> bool {
            Arc::strong_count(part) == 1 || is_new(Arc::as_ptr(part).addr())
        }
        let (model, only) = match &self.step {
            Step::Like(model) if is_counted(model, is_new) => (1, Some(&model.win)),
            Step::Move(_, win) => (0, Some(win)),
            _ => (0, None),
        };
        let parts = only
            .into_iter()
            .chain(self.answers().iter().map(|answer| &answer.win));
        1 + model
            + parts
                .map(|win| {
                    if is_counted(win, is_new) {
                        win.count(is_new)
                    } else {
                        0
                    }
                })
                .sum::<u64>()
    }

    /// The attacker's move, unless it is the defender's turn or a line can be made at once.
    pub(super) fn first_move(&self) -> Option<usize> {
        match self.own_step() {
            Step::Fours { cells, .. } => cells.first().map(|&cell| cell.into()),
            Step::Move(cell, _) => Some(usize::from(*cell)),
            Step::Replies(_) | Step::Like(_) => None,
        }
    }

    pub(super) fn is_fours(&self) -> bool {
        matches!(self.step, Step::Fours { .. })
    }

    pub(super) fn answers(&self) -> &[Answer<N>] {
        match &self.step {
            Step::Replies(answers) => answers,
            _ => &[],
        }
    }
}

/// Among the `answers` of a similar position, the likeliest to meet `cell`.
pub(super) fn likeliest<const N: usize>(
    answers: &[Answer<N>],
    cell: usize,
) -> Option<&Arc<Win<N>>> {
    let deep = || answers.iter().filter(|answer| !answer.win.is_fours());
    let found = deep()
        .find(|answer| answer.stones.contains(&(cell as u16)))
        .or_else(|| deep().find(|answer| answer.meets(cell)));
    found.or_else(|| deep().next()).map(|answer| &answer.win)
}
