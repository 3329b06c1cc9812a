//! Finds a position in some outlines.
//!
//! A position does not say in which order its stones came. So this tries each outline, each symmetry and each
//! order of the defender's stones, for a game in which the attacker has always followed the outline. In any such
//! game the attacker is still winning, and the outline says how.
//!
//! As for a [`WinCursor`], the real stones drift from the outline's own. Where they come to a leaf, its win
//! is checked against them, so a leaf that some other search has found differently cannot mislead.

use std::cell::{Cell as Counter, RefCell};
use std::cmp::Reverse;
use std::sync::Arc;

use super::leaf::{Finder, Leaf};
use super::step::{Next, Reach, Step, StepReader};
use super::{Outline, Reader};
use crate::evaluate::Side::{self, Attacker, Defender};
use crate::evaluate::{Stones, with_stone};
use crate::game::{Bits, Position};
use crate::runtime::{Budget, ColdSort};
use crate::search::ForcedWin;
use crate::search::threats::cursor::WinCursor;
use crate::search::threats::prover::{Situation, ThreatProver};
use crate::search::threats::win::Win;

/// The most moves that one look-up tries, in all its outlines and orders together.
const MOST_TRIES: u32 = 100_000;
/// The tries between two looks at the clock.
const TRIES_PER_CHECK: u32 = 500;
/// It stops trying leaves once their searches have taken as many nodes as so many of the hardest may.
const MOST_SEARCHES: u64 = 3;
/// No leaf is searched for the sake of a position in which the attacker has so many stones more. Little of
/// the leaf's win could be left there, and on a crowded board many wrong orders come to a leaf.
const FAR_PAST_A_LEAF: usize = 6;
/// The leaves that are kept for later.
const RECENT_LEAVES: usize = 64;

/// How much of a win's line is wanted. Each may need a leaf that the one before does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// The value, but only if no leaf has to be searched for it.
    StoredValue,
    Value,
    FirstMove,
    WholeLine,
}

/// A game so far, and where it has come to in the outline.
#[derive(Clone)]
struct Place<'a, const N: usize> {
    outline: &'a Outline,
    real: Situation<N>,
    guide: Guide<N>,
    /// The place among the board's symmetries of the one that takes the guide's board to the real one.
    turn: usize,
    /// The most stones that the attacker still needs.
    moves: usize,
}

#[derive(Clone)]
enum Guide<const N: usize> {
    /// With the stones that it is for.
    Stored(Next, Stones<N>),
    /// Within a leaf.
    Found(WinCursor<N>),
}

pub(super) fn look_up<const N: usize>(
    reader: &Reader<N>,
    outlines: &[&Outline],
    position: &Position,
    detail: Detail,
    budget: &Budget<'_>,
) -> Option<ForcedWin> {
    if !reader.prover.can_search(position) {
        return None;
    }
    let goal = reader.prover.situation(position);
    let walk = Walk {
        reader,
        budget,
        tries_left: Counter::new(MOST_TRIES),
        nodes_left: Counter::new(0),
        unopened: RefCell::default(),
    };
    let leaf_nodes = outlines.iter().map(|outline| outline.head.leaf_nodes);
    let allowance = MOST_SEARCHES * leaf_nodes.max()?;
    let stored = outlines.iter().find_map(|outline| walk.find(outline, goal));
    let place = stored.or_else(|| {
        if detail == Detail::StoredValue {
            return None;
        }
        // Most wrong orders soon come to a leaf, so those that have matched the most stones go first.
        let mut places = walk.unopened.take();
        let matched = |place: &Place<'_, N>| place.real.stones[Attacker].len();
        places.retain(|place| goal.stones[Attacker].len() < matched(place) + FAR_PAST_A_LEAF);
        places.cold_sort_by_key(|place| Reverse(matched(place)));
        walk.nodes_left.set(allowance);
        places.into_iter().find_map(|place| walk.reach(place, goal))
    })?;
    walk.nodes_left.set(allowance);

    let at_most = (2 * place.moves).saturating_sub(usize::from(goal.to_move == Attacker));
    let mut line = Vec::new();
    let mut place = matches!(detail, Detail::FirstMove | Detail::WholeLine).then_some(place);
    while let Some(here) = place {
        let (cell, after) = walk.play_on(&here)?;
        line.push(position.game().cell(cell));
        place = after.filter(|_| detail == Detail::WholeLine);
    }
    Some(ForcedWin { at_most, line })
}

struct Walk<'a, const N: usize> {
    reader: &'a Reader<N>,
    budget: &'a Budget<'a>,
    tries_left: Counter<u32>,
    /// For the searches at leaves.
    nodes_left: Counter<u64>,
    /// The leaves that were met when there were no nodes for them.
    unopened: RefCell<Vec<Place<'a, N>>>,
}

impl<'a, const N: usize> Walk<'a, N> {
    /// Tries every order, as far as that takes no search.
    fn find(&self, outline: &'a Outline, goal: Situation<N>) -> Option<Place<'a, N>> {
        let head = &outline.head;
        let root = head.situation(self.reader.prover.geometry.game)?;
        let first = self.reader_at(outline, head.root).link()?;
        let mut symmetries = self.reader.symmetries.iter().enumerate();
        symmetries.find_map(|(turn, symmetry)| {
            let stones = root.stones.map(|own| symmetry.map(own));
            let start = Place {
                outline,
                real: Situation { stones, ..root },
                guide: Guide::Stored(first, root.stones),
                turn,
                moves: head.moves.into(),
            };
            self.reach(start, goal)
        })
    }

    /// Plays the rest of the stones of `goal`, in an order that follows the outline.
    fn reach(&self, place: Place<'a, N>, goal: Situation<N>) -> Option<Place<'a, N>> {
        let left = self.tries_left.get().checked_sub(1)?;
        let is_late = left.is_multiple_of(TRIES_PER_CHECK) && self.budget.check().is_err();
        self.tries_left.set(if is_late { 0 } else { left });
        let Situation { stones, to_move } = place.real;
        if place.real == goal {
            return Some(place);
        }
        let has_all = |side: Side| stones[side].is_subset(goal.stones[side]);
        let rest = goal.stones[to_move] & !stones[to_move];
        if !has_all(Attacker) || !has_all(Defender) || rest.is_empty() {
            return None;
        }
        // By following the outline, the attacker would have won before so many more stones were down.
        if (goal.stones[Attacker] & !stones[Attacker]).len() >= place.moves {
            return None;
        }
        match to_move {
            // The outline takes it for granted that a line is made when it can be.
            Attacker if self.reader.prover.line_making_move(stones).is_some() => None,
            Attacker => self.reach(self.attack(&self.open(place)?)?.1, goal),
            Defender => {
                let place = self.open(place)?;
                // A foul would have ended the game, so that stone came at another time.
                let fouls = self.reader.prover.fouls;
                let mut replies = rest
                    .into_iter()
                    .filter(|&cell| !fouls.forbid(stones, Defender, cell));
                replies.find_map(|cell| self.reach(self.defend(&place, cell)?, goal))
            }
        }
    }

    /// The next move of the line, and unless that wins, the place after it.
    fn play_on(&self, place: &Place<'a, N>) -> Option<(usize, Option<Place<'a, N>>)> {
        let prover = &self.reader.prover;
        let five = prover.line_making_move(place.real.stones);
        if let (Attacker, Some(cell)) = (place.real.to_move, five) {
            return Some((cell, None));
        }
        let place = self.open(place.clone())?;
        let empty = prover.empty_cells(place.real.stones);
        let (cell, after) = match place.real.to_move {
            Attacker => self.attack(&place)?,
            Defender => {
                let defences = self.defences(&place)?.into_iter();
                let defences = defences.map(|cell| self.to_real(&place, cell));
                let cell = prover.stubborn_reply(place.real.stones, defences)?;
                let after = if five.is_some_and(|block| block != cell) {
                    // The block is a foul, and the line needs no guide.
                    let real = place.real.after(cell);
                    Place { real, ..place }
                } else {
                    self.defend(&place, cell)?
                };
                (cell, after)
            }
        };
        empty.contains(cell).then_some((cell, Some(after)))
    }

    /// The attacker's move, and the place after it.
    fn attack(&self, place: &Place<'a, N>) -> Option<(usize, Place<'a, N>)> {
        let (cell, guide, moves) = match &place.guide {
            Guide::Found(cursor) => {
                let (cell, after) = cursor.attack()?;
                (cell, Guide::Found(after), cursor.moves_left())
            }
            &Guide::Stored(next, stones) => {
                let Step::Move { cell, moves, next } = self.step(place.outline, next)? else {
                    return None;
                };
                let guide = Guide::Stored(next, with_stone(stones, Attacker, cell));
                (cell, guide, moves.into())
            }
        };
        let cell = self.to_real(place, cell);
        let after = Place {
            outline: place.outline,
            real: place.real.after(cell),
            guide,
            turn: place.turn,
            moves: moves.checked_sub(1)?,
        };
        Some((cell, after))
    }

    /// The place after the defender's move to `real_cell`. A move that ignores a four may have none.
    fn defend(&self, place: &Place<'a, N>, real_cell: usize) -> Option<Place<'a, N>> {
        let symmetries = &self.reader.symmetries;
        let geometry = &self.reader.prover.geometry;
        let on_guide = |turn: usize| symmetries[turn].source_of(real_cell);
        let after = |guide, turn| Place {
            outline: place.outline,
            real: place.real.after(real_cell),
            guide,
            turn,
            moves: place.moves,
        };
        let (next, stones) = match &place.guide {
            Guide::Found(cursor) => {
                let cursor = cursor.defend(on_guide(place.turn), geometry);
                return Some(after(Guide::Found(cursor), place.turn));
            }
            &Guide::Stored(next, stones) => (next, stones),
        };
        let Step::Replies {
            answers,
            is_symmetric,
        } = self.step(place.outline, next)?
        else {
            return None;
        };
        let image = |turn: usize| stones.map(|own| symmetries[turn].map(own));
        let is_alike = |&turn: &usize| is_symmetric && image(turn) == image(place.turn);
        let turns = [place.turn]
            .into_iter()
            .chain((0..symmetries.len()).filter(is_alike));
        let naming = |turn| {
            let mut answers = answers.iter();
            Some((
                answers.find(|answer| answer.replies().contains(on_guide(turn)))?,
                turn,
            ))
        };
        let unnamed = || {
            let mut answers = answers.iter();
            let answer = if stones[Defender].contains(on_guide(place.turn)) {
                // A stone that the defender has been given already is as good as a pass. Without fouls, any answer
                // meets that.
                let has_fouls = self.reader.prover.fouls.apply();
                answers.find(|answer| !has_fouls || answer.stones.is_empty())
            } else {
                answers.find(|answer| answer.reach == Reach::AllOthers)
            };
            Some((answer?, place.turn))
        };
        let (answer, turn) = turns.into_iter().find_map(naming).or_else(unnamed)?;
        let stones = [stones[Attacker], answer.defender_after(stones[Defender])];
        Some(after(Guide::Stored(answer.next, stones), turn))
    }

    /// On the guide's board, the defender's moves that have an answer of their own, the most stubborn first.
    fn defences(&self, place: &Place<'a, N>) -> Option<Vec<usize>> {
        match &place.guide {
            Guide::Found(cursor) => Some(cursor.defences(&self.reader.prover.geometry)),
            &Guide::Stored(next, _) => match self.step(place.outline, next)? {
                Step::Replies { answers, .. } => {
                    Some(answers.iter().flat_map(|answer| answer.stones).collect())
                }
                Step::Fours(_) | Step::Move { .. } => None,
            },
        }
    }

    /// The same place, with a win in the place of a leaf or a stored VCF.
    fn open(&self, mut place: Place<'a, N>) -> Option<Place<'a, N>> {
        let Guide::Stored(next, stones) = place.guide else {
            return Some(place);
        };
        let cursor = match next {
            Next::Leaf(finder) => {
                let back = self.reader.symmetries[place.turn].inverse();
                let real = place.real.stones.map(|own| back.map(own));
                let win_at = |stones| {
                    let situation = Situation {
                        stones,
                        ..place.real
                    };
                    self.win_at(Leaf { situation, finder }, place.outline.head.leaf_nodes)
                };
                let Some(win) = win_at(stones) else {
                    self.unopened.borrow_mut().push(place);
                    return None;
                };
                match win.zone_with(stones, real[Defender], &self.reader.prover.map) {
                    Some(_) => WinCursor::new(win, stones),
                    // A VCF may stand more extra stones than its zone can show, and is soon found among them. Any
                    // other win is then not the one that the outline was made with, and this is only a last try.
                    None => WinCursor::new(win_at(real)?, real),
                }
            }
            Next::Step(_) => match self.step(place.outline, next)? {
                Step::Fours(fours) => WinCursor::new(
                    Win::by_fours(fours.into(), Bits::EMPTY, Bits::EMPTY),
                    stones,
                ),
                Step::Move { .. } | Step::Replies { .. } => return Some(place),
            },
        };
        place.moves = cursor.moves_left();
        place.guide = Guide::Found(cursor);
        Some(place)
    }

    fn win_at(&self, leaf: Leaf<N>, nodes: u64) -> Option<Arc<Win<N>>> {
        let recent = &self.reader.recent;
        if let Some((_, win)) = recent.lock().iter().find(|(known, _)| *known == leaf) {
            return Some(win.clone());
        }
        let is_quick = leaf.finder == Finder::Vcf;
        if !is_quick && self.nodes_left.get() == 0 {
            return None;
        }
        let prover = &self.reader.prover;
        let (found, spent) = prover.with_expanders(1, |expanders| {
            let found = leaf.find(&mut expanders[0], nodes, self.budget);
            (found, expanders[0].searcher.nodes)
        });
        self.nodes_left
            .set(self.nodes_left.get().saturating_sub(spent));
        self.budget.limits.progress().advance(spent);
        let win = found.ok()??;
        if !is_quick {
            let mut recent = recent.lock();
            recent.push_front((leaf, win.clone()));
            recent.truncate(RECENT_LEAVES);
        }
        Some(win)
    }

    fn step(&self, outline: &Outline, next: Next) -> Option<Step<N>> {
        match next {
            Next::Step(start) => self.reader_at(outline, start).step(),
            Next::Leaf(_) => None,
        }
    }

    fn reader_at<'b>(&self, outline: &'b Outline, start: usize) -> StepReader<'b> {
        StepReader::at(start, &outline.bytes, self.reader.prover.geometry.game)
    }

    fn to_real(&self, place: &Place<'a, N>, cell: usize) -> usize {
        self.reader.symmetries[place.turn].map_cell(cell)
    }
}
