//! Wins in similar positions, which are tried before any search.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::node::Defence;
use super::win::{Step, Win, likeliest};
use crate::game::Bits;

pub(super) type Guide<const N: usize> = Option<Arc<Win<N>>>;
pub(super) type Guides<const N: usize> = ArrayVec<Arc<Win<N>>, 2>;

/// A larger guide is followed in the tree, and not by the scout.
pub(super) const LARGEST_COPIED: u32 = 200;

/// The rest of `guide`, if the attacker's move follows it. A guide for a turn of the defender's
/// waits while the attacker blocks a four.
pub(super) fn after_move<const N: usize>(guide: &Arc<Win<N>>, cell: u16) -> Option<Arc<Win<N>>> {
    match guide.own_step() {
        Step::Move(own, then) => (*own == cell).then(|| then.clone()),
        Step::Replies(_) => Some(guide.clone()),
        Step::Fours { .. } | Step::Like(_) => None,
    }
}

/// The guide for a reply: how the turn's own guide met it, or else how another reply was met.
pub(super) fn after_reply<const N: usize>(
    guide: Option<&Win<N>>,
    defence: &Defence<N>,
    cell: usize,
) -> Option<Arc<Win<N>>> {
    let answers = &defence.replies.answers;
    let is_own = |guide: &&Win<N>| {
        guide
            .answers()
            .iter()
            .any(|answer| answer.stones.contains(&(cell as u16)))
    };
    let inherited = |guide: &Win<N>| likeliest(guide.answers(), cell).cloned();
    let own = || match defence.counters.contains(cell) {
        true => (answers.len() > 1).then(|| Win::after_replies(answers.clone(), Bits::EMPTY)),
        false => defence.example.clone(),
    };
    guide
        .filter(is_own)
        .and_then(inherited)
        .or_else(own)
        .or_else(|| guide.and_then(inherited))
}

/// Adds the latest win against another reply that begins with another move. One whose zone is clear of
/// `cell` is sure to work, and goes first.
pub(super) fn add_others<const N: usize>(
    guides: &mut Guides<N>,
    defence: &Defence<N>,
    cell: usize,
) {
    let wins = defence
        .replies
        .answers
        .iter()
        .rev()
        .map(|answer| &answer.win)
        .filter(|win| !win.is_fours());
    if let Some(sure) = wins.clone().find(|win| !win.zone.contains(cell)) {
        guides.insert(0, sure.clone());
    }
    for win in wins.filter(|win| win.size < LARGEST_COPIED) {
        if guides.is_full() {
            break;
        } else if guides
            .iter()
            .all(|guide| guide.first_move() != win.first_move())
        {
            guides.push(win.clone());
        }
    }
}
