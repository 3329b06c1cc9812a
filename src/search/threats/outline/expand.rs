//! Makes a whole win from an outline again.
//!
//! It first lists the leaves and finds them on all the threads. Then it builds each step's win from those
//! of its parts, as the search would, and so checks that each reply has an answer whose zone allows it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::leaf::Leaf;
use super::step::{Next, Reach, Step, StepReader, StoredAnswer};
use super::{Outline, OutlineSize, Reader};
use crate::evaluate::Side::{Attacker, Defender};
use crate::evaluate::Stones;
use crate::game::Bits;
use crate::runtime::{Budget, Stopped};
use crate::search::certify::{Link, ProofOutput, Steps};
use crate::search::threats::prover::Situation;
use crate::search::threats::searcher::Searcher;
use crate::search::threats::win::{Answer, MOST_STONES_AT_ONCE, Original, Win, WinKind};

/// Why an outline was not shown to be whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Incomplete {
    /// So many leaves were not found within their nodes.
    Leaves(usize),
    /// A step is malformed, or leaves a reply without an answer.
    Step,
    Stopped,
}

impl From<Stopped> for Incomplete {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

pub(super) fn check<const N: usize>(
    reader: &Reader<N>,
    outline: &Outline,
    proof: Option<&mut Steps<'_>>,
    budget: &Budget<'_>,
) -> Result<(OutlineSize, Option<Link>), Incomplete> {
    let game = reader.prover.geometry.game;
    let root = outline.head.situation(game).ok_or(Incomplete::Step)?;
    let first = StepReader::at(outline.head.root, &outline.bytes, game).link();
    let first = first.ok_or(Incomplete::Step)?;
    let mut expansion = Expansion {
        reader,
        outline,
        leaves: FxHashMap::default(),
        steps: FxHashMap::default(),
    };
    let leaves = expansion.list_leaves(first, root).ok_or(Incomplete::Step)?;
    expansion.find_leaves(&leaves, budget)?;
    let win = reader.prover.with_expanders(1, |expanders| {
        expansion.build(first, root, &mut expanders[0].searcher)
    });
    let win = win
        .filter(|win| win.moves <= outline.head.moves)
        .ok_or(Incomplete::Step)?;
    let size = OutlineSize {
        steps: expansion.steps.len(),
        leaves: leaves.len(),
    };
    // The writer remembers every large part that has a second holder.
    drop(expansion);
    let write_to = |steps| {
        let mut out = ProofOutput::new(steps, budget, budget.limits.table_memory());
        reader.prover.write(&win, root.stones, &mut out)
    };
    Ok((size, proof.map(write_to).transpose()?))
}

struct Expansion<'a, const N: usize> {
    reader: &'a Reader<N>,
    outline: &'a Outline,
    leaves: FxHashMap<Leaf<N>, Arc<Win<N>>>,
    /// By where each begins. [`Self::list_leaves`] has shown that each is for only one position.
    steps: FxHashMap<usize, Arc<Win<N>>>,
}

/// The position that `answer` leads to.
fn after_answer<const N: usize>(stones: Stones<N>, answer: &StoredAnswer<N>) -> Situation<N> {
    Situation {
        stones: [stones[Attacker], answer.defender_after(stones[Defender])],
        to_move: Attacker,
    }
}

impl<const N: usize> Expansion<'_, N> {
    /// The step at `start`, if it can be played in `situation`.
    fn step(&self, start: usize, situation: Situation<N>) -> Option<Step<N>> {
        let Situation { stones, to_move } = situation;
        let prover = &self.reader.prover;
        let empty = prover.empty_cells(stones);
        let step = StepReader::at(start, &self.outline.bytes, prover.geometry.game).step()?;
        let is_possible = match &step {
            Step::Fours(_) => to_move == Attacker,
            Step::Move { cell, .. } => to_move == Attacker && empty.contains(*cell),
            Step::Replies { answers, .. } => {
                let fits = |answer: &StoredAnswer<N>| {
                    answer.stones.is_subset(empty)
                        && answer.stones.len() <= MOST_STONES_AT_ONCE
                        && !answer.shift.intersects(stones[Attacker])
                };
                to_move == Defender && answers.iter().all(fits)
            }
        };
        is_possible.then_some(step)
    }

    /// Each leaf below `first` once.
    fn list_leaves(&self, first: Next, root: Situation<N>) -> Option<Vec<Leaf<N>>> {
        let mut leaves = FxHashSet::default();
        let mut situations = FxHashMap::default();
        let mut pending = vec![(first, root)];
        while let Some((next, situation)) = pending.pop() {
            let start = match next {
                Next::Leaf(finder) => {
                    leaves.insert(Leaf { situation, finder });
                    continue;
                }
                Next::Step(start) => start,
            };
            // Every link to a step must hand it the same position.
            match situations.insert(start, situation) {
                Some(earlier) if earlier == situation => continue,
                Some(_) => return None,
                None => {}
            }
            match self.step(start, situation)? {
                Step::Fours(_) => {}
                Step::Move { cell, next, .. } => pending.push((next, situation.after(cell))),
                Step::Replies { answers, .. } => {
                    let link = |answer: &StoredAnswer<N>| {
                        (answer.next, after_answer(situation.stones, answer))
                    };
                    pending.extend(answers.iter().map(link));
                }
            }
        }
        Some(leaves.into_iter().collect())
    }

    fn find_leaves(&mut self, leaves: &[Leaf<N>], budget: &Budget<'_>) -> Result<(), Incomplete> {
        let progress = budget.limits.progress();
        progress.stage("finding leaves:", Some(leaves.len() as u64));
        let nodes = self.outline.head.leaf_nodes;
        let find = |leaf: &Leaf<N>, expander: &mut _| leaf.find(expander, nodes, budget);
        let wins = self.reader.prover.map_on_threads(leaves, budget, &find);
        if wins.len() < leaves.len() {
            return Err(Incomplete::Stopped);
        }
        let found = leaves.iter().zip(wins);
        self.leaves = found
            .filter_map(|(&leaf, win)| Some((leaf, win?)))
            .collect();
        match leaves.len() - self.leaves.len() {
            0 => Ok(()),
            missing => Err(Incomplete::Leaves(missing)),
        }
    }

    /// The win for `next`, if it is sound.
    fn build(
        &mut self,
        next: Next,
        situation: Situation<N>,
        searcher: &mut Searcher<N>,
    ) -> Option<Arc<Win<N>>> {
        let start = match next {
            Next::Leaf(finder) => return self.leaves.get(&Leaf { situation, finder }).cloned(),
            Next::Step(start) => start,
        };
        if let Some(win) = self.steps.get(&start) {
            return Some(win.clone());
        }
        let win = match self.step(start, situation)? {
            Step::Fours(fours) => {
                searcher.board.load(situation.stones);
                searcher.is_vcf(&fours).then(|| searcher.vcf_win(&fours))?
            }
            Step::Move { cell, moves, next } => {
                let win = Win::after_move(
                    cell,
                    searcher
                        .fouls
                        .grounds_of_move(situation.stones, Attacker, cell)?,
                    self.build(next, situation.after(cell), searcher)?,
                );
                (win.moves <= moves).then_some(win)?
            }
            Step::Replies {
                answers,
                is_symmetric,
            } => self.build_replies(&answers, is_symmetric, situation.stones, searcher)?,
        };
        self.steps.insert(start, win.clone());
        Some(win)
    }

    fn build_replies(
        &mut self,
        stored: &[StoredAnswer<N>],
        is_symmetric: bool,
        stones: Stones<N>,
        searcher: &mut Searcher<N>,
    ) -> Option<Arc<Win<N>>> {
        searcher.board.load(stones);
        let mut replies = searcher.replies()?;
        let mut answered = Bits::EMPTY;
        for answer in stored {
            answered |= answer.replies();
        }
        if is_symmetric {
            let named = answered;
            for symmetry in &self.reader.symmetries {
                if stones.iter().all(|&own| symmetry.map(own) == own) {
                    answered |= symmetry.map(named);
                }
            }
            replies.zone = Win::EVERYWHERE;
        }
        let unnamed = replies.open & !answered;
        replies.open = unnamed;
        let fouls = searcher.defenders_fouls(unnamed);
        for answer in stored {
            let win = self.build_answer(answer, stones, searcher)?;
            let others = match answer.reach {
                Reach::NoOthers => Bits::EMPTY,
                Reach::Also(others) => others,
                Reach::AllOthers => unnamed & !(fouls & win.zone),
            };
            let may_lack_stones = answer.reach != Reach::NoOthers || answer.stones.has_several();
            if win.zone.intersects(others)
                || may_lack_stones && !searcher.fouls.can_do_without(answer.stones, &win.zone)
            {
                return None;
            }
            replies.open &= !others;
            replies.answers.push(Answer {
                stones: answer.stones.into_iter().map(|cell| cell as u16).collect(),
                is_wide: answer.reach != Reach::NoOthers,
                win,
            });
        }
        if searcher.fouls.apply() {
            searcher.board.load(stones);
            let meets_pass = replies.answers.iter().any(Answer::is_to_pass);
            searcher.allow_for_fouls(&mut replies, meets_pass);
        }
        (replies.open.is_empty() && !stored.is_empty()).then(|| replies.take_win())
    }

    /// The win once the defender has been given the stones of `answer`.
    fn build_answer(
        &mut self,
        answer: &StoredAnswer<N>,
        stones: Stones<N>,
        searcher: &mut Searcher<N>,
    ) -> Option<Arc<Win<N>>> {
        let after = after_answer(stones, answer);
        let win = self.build(answer.next, after, searcher)?;
        if answer.shift.is_empty() {
            return Some(win);
        }
        let original = match &win.kind {
            WinKind::Reused(original) => original.clone(),
            _ => Arc::new(Original {
                stones: after.stones,
                win,
            }),
        };
        let given = stones[Defender] | answer.stones;
        let zone = original
            .win
            .zone_with(original.stones, given, &self.reader.prover.map)?;
        Some(Win::reused(original, zone))
    }
}
