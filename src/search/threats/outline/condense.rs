//! Makes the outline of a win.
//!
//! It goes down the win a ply at a time, and tries to find each part again. A part that is found becomes a
//! leaf, and any other becomes a step, whose own parts are tried at the next ply.
//!
//! The win that is found need not be the old one, and so may have another relevance zone. But the steps
//! above it rely on the old zone: they hand it positions in which the defender has extra stones. So each
//! part has a set of *forbidden* cells, where those stones may lie, and the new zone must avoid them.
//!
//! ```text
//! . f . . . .      A step above answers every reply on f by the win after a pass.
//! . z X X z .      So a leaf within that win may use the cells z, or others,
//! . f z . . .      but none of the cells f.
//! ```
//!
//! Under [fouls](crate::search::threats::fouls) a win may need a stone of the defender's. So the cells of those that
//! may be missing are forbidden too.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::leaf::{Finder, Leaf};
use super::step::{Next, Reach, Step, StepWriter, StoredAnswer};
use super::{Head, Outline};
use crate::evaluate::Side::{Attacker, Defender};
use crate::game::{Bits, Player, Position, Symmetry};
use crate::runtime::{Budget, ColdSort, Decoder, Encoder, Stopped, Unusable};
use crate::search::threats::pns::Expander;
use crate::search::threats::prover::{Prover, Situation, ThreatProver};
use crate::search::threats::win::{Answer, Win, WinKind};

/// A part is tried with so many nodes for each of its steps, and some to spare. Few are found with more.
const NODES_PER_STEP: u64 = 50;
const SPARE_NODES: u64 = 2000;
/// A part is not tried at all unless a leaf's nodes would come to this many for each of its steps.
const LEAST_NODES_PER_STEP: u64 = 10;

/// The work of making an outline, which can be stopped and saved.
pub(crate) struct Condensing {
    leaf_nodes: u64,
    /// What became of each part so far, in the order in which they are met. `None` is for a step.
    trials: Vec<Option<Found>>,
}

/// How a part was found again.
#[derive(Clone, Copy)]
struct Found {
    finder: Finder,
    /// The most stones that the new win needs.
    moves: u16,
}

impl Condensing {
    /// For leaves that are found within so many nodes.
    pub(crate) fn new(leaf_nodes: u64) -> Self {
        let trials = Vec::new();
        Self { leaf_nodes, trials }
    }

    pub(crate) fn save(&self, out: &mut Encoder<'_>) {
        out.section("outline");
        out.number(self.leaf_nodes);
        out.size(self.trials.len());
        for trial in &self.trials {
            out.flag(trial.is_some());
            if let Some(found) = trial {
                out.size(found.finder as usize);
                out.size(found.moves.into());
            }
        }
    }

    pub(crate) fn restore(&mut self, input: &mut Decoder) -> Result<(), Unusable> {
        input.section("outline")?;
        let has_same_leaves = input.number()? == self.leaf_nodes;
        for _ in 0..input.number()? {
            let mut trial = None;
            if input.flag()? {
                trial = Some(Found {
                    finder: input.one_of(&Finder::ALL)?,
                    moves: input.below(u16::MAX.into())? as u16,
                });
            }
            self.trials.extend(has_same_leaves.then_some(trial));
        }
        Ok(())
    }
}

/// A part of the old win.
struct Part<'a, const N: usize> {
    win: &'a Win<N>,
    situation: Situation<N>,
    forbidden: Bits<N>,
}

/// The parts, in the order in which they are met.
#[derive(Default)]
struct Parts<'a, const N: usize> {
    list: Vec<Part<'a, N>>,
    /// Their places in the list, by their addresses and positions. A pooled win may stand for several.
    places: FxHashMap<(usize, Situation<N>), usize>,
}

impl<'a, const N: usize> Parts<'a, N> {
    /// Notes one more way to `win`, and gives its place.
    fn meet(&mut self, win: &'a Win<N>, situation: Situation<N>, forbidden: Bits<N>) -> usize {
        let key = (std::ptr::from_ref(win).addr(), situation);
        let place = *self.places.entry(key).or_insert(self.list.len());
        match self.list.get_mut(place) {
            Some(part) => part.forbidden |= forbidden,
            None => self.list.push(Part {
                win,
                situation,
                forbidden,
            }),
        }
        place
    }
}

impl<const N: usize> Prover<N> {
    /// The outline of `win`, which is for `position`.
    pub(in crate::search::threats) fn condense(
        &self,
        win: &Arc<Win<N>>,
        position: &Position,
        work: &mut Condensing,
        budget: &Budget<'_>,
    ) -> Result<Outline, Stopped> {
        let mut parts = Parts::default();
        let root = self.situation(position);
        match &win.kind {
            // A tree marks its root's win as reusable, and the original is for the root's own stones.
            WinKind::Reused(original) => parts.meet(&original.win, root, Bits::EMPTY),
            _ => parts.meet(win, root, Bits::EMPTY),
        };
        // For each part that is a step, that step. For now it links to parts by their places.
        let mut steps = Vec::new();
        while steps.len() < parts.list.len() {
            // Every way to a part has the same number of plies, so its forbidden cells are now all known.
            let ply = steps.len()..parts.list.len();
            let untried = &parts.list[work.trials.len().min(ply.end)..];
            let progress = budget.limits.progress();
            progress.stage("finding parts again:", Some(untried.len() as u64));
            let leaf_nodes = work.leaf_nodes;
            let trial =
                |part: &Part<'_, N>, expander: &mut _| part.trial(expander, leaf_nodes, budget);
            work.trials
                .extend(self.map_on_threads(untried, budget, &trial));
            for place in ply {
                let trial = work.trials.get(place).ok_or(Stopped)?;
                steps.push(trial.is_none().then(|| self.step(place, &mut parts)));
            }
        }

        let mut packer = Packer {
            steps,
            trials: &work.trials,
            packed: FxHashMap::default(),
            writer: StepWriter::new(position.game()),
        };
        let Packed { next, moves } = packer.pack(0);
        let mut writer = packer.writer;
        let root = writer.bytes.len();
        writer.link(next);
        let cells = |player| {
            position
                .board::<N>()
                .stones(player)
                .into_iter()
                .map(|cell| cell as u16)
        };
        Ok(Outline {
            head: Head {
                stones: Player::BOTH.map(|player| cells(player).collect()),
                to_move: position.mover(),
                winner: self.attacker(),
                moves,
                leaf_nodes: work.leaf_nodes,
                root,
                bytes: writer.bytes.len(),
            },
            bytes: writer.bytes.into(),
        })
    }

    /// The step for the part at `place`, whose own parts it adds.
    fn step<'a>(&self, place: usize, parts: &mut Parts<'a, N>) -> Step<N> {
        let Part {
            win,
            situation,
            forbidden,
        } = parts.list[place];
        match &win.kind {
            WinKind::Vcf { fours, .. } => Step::Fours(fours.to_vec()),
            WinKind::Move(cell, then) => {
                let cell = usize::from(*cell);
                let next = Next::Step(parts.meet(then, situation.after(cell), forbidden));
                Step::Move {
                    cell,
                    moves: 0,
                    next,
                }
            }
            WinKind::Replies(answers) => {
                let is_own_image = |symmetry: &Symmetry| {
                    situation.stones.iter().all(|&own| symmetry.map(own) == own)
                };
                let is_symmetric = win.zone == Win::EVERYWHERE
                    && Symmetry::group(self.geometry.game)[1..]
                        .iter()
                        .any(is_own_image);
                let answers = self.answers(answers, is_symmetric, place, parts);
                Step::Replies {
                    answers,
                    is_symmetric,
                }
            }
            WinKind::Reused(_) => unreachable!("a reused win is met as its original"),
        }
    }

    fn answers<'a>(
        &self,
        answers: &'a [Answer<N>],
        is_symmetric: bool,
        place: usize,
        parts: &mut Parts<'a, N>,
    ) -> Vec<StoredAnswer<N>> {
        let [attacker, defender] = parts.list[place].situation.stones;
        let forbidden = parts.list[place].forbidden;
        let mut unnamed = self.geometry.full & !(attacker | defender);
        for answer in answers {
            unnamed &= !answer.cells();
        }
        // The first wide answer is for most of the board, so its replies are not listed.
        let mut may_take_all_others = !is_symmetric;
        let mut stored = Vec::new();
        for answer in answers {
            let covered = if answer.is_wide {
                unnamed & !answer.win.zone
            } else {
                Bits::EMPTY
            };
            unnamed &= !covered;
            let reach = if covered.is_empty() {
                Reach::NoOthers
            } else if std::mem::take(&mut may_take_all_others) {
                Reach::AllOthers
            } else {
                Reach::Also(covered)
            };
            let given = defender | answer.cells();
            let (win, shifted) = match &answer.win.kind {
                WinKind::Reused(original) => (&original.win, original.stones[Defender]),
                _ => (&answer.win, given),
            };
            let after = Situation {
                stones: [attacker, shifted],
                to_move: Attacker,
            };
            let mut changed = covered | given & !shifted;
            if self.fouls.apply() {
                changed |= shifted & !given;
                if !covered.is_empty() || answer.stones.len() > 1 {
                    changed |= answer.cells();
                }
            }
            let next = Next::Step(parts.meet(win, after, forbidden | changed));
            // A four of the defender's only delays the end.
            let is_four = !(self.geometry.completions(given) & !attacker).is_empty();
            let answer = StoredAnswer {
                stones: answer.cells(),
                reach,
                shift: given ^ shifted,
                next,
            };
            stored.push(((is_four, Reverse(win.steps)), answer));
        }
        stored.cold_sort_by_key(|&(stubbornness, _)| stubbornness);
        stored.into_iter().map(|(_, answer)| answer).collect()
    }
}

impl<const N: usize> Part<'_, N> {
    /// Tries to find a win that can take this one's place.
    fn trial(
        &self,
        expander: &mut Expander<N>,
        leaf_nodes: u64,
        budget: &Budget<'_>,
    ) -> Result<Option<Found>, Stopped> {
        let steps = u64::from(self.win.steps);
        let finders: &[_] = if self.win.is_vcf() {
            &[Finder::Vcf]
        } else if steps * LEAST_NODES_PER_STEP > leaf_nodes {
            &[]
        } else if self.forbidden.is_empty() {
            &[Finder::LikeliestTree]
        } else {
            // A win by threats alone has a smaller zone.
            &[Finder::LikeliestTree, Finder::ThreatTree]
        };
        for &finder in finders {
            let leaf = Leaf {
                situation: self.situation,
                finder,
            };
            let nodes = leaf_nodes.min(SPARE_NODES + NODES_PER_STEP * steps);
            if let Some(win) = leaf.find(expander, nodes, budget)?
                && self.can_give_way_to(&win)
            {
                let moves = win.moves;
                return Ok(Some(Found { finder, moves }));
            }
        }
        Ok(None)
    }

    fn can_give_way_to(&self, new: &Win<N>) -> bool {
        match (&self.win.kind, &new.kind) {
            // The step above may rely on a VCF's wider zone too.
            (
                WinKind::Vcf { fours, .. },
                WinKind::Vcf {
                    fours: new_fours, ..
                },
            ) => fours == new_fours,
            _ => !new.zone.intersects(self.forbidden),
        }
    }
}

/// Writes the steps, each straight after its parts, which keeps most links short.
struct Packer<'a, const N: usize> {
    steps: Vec<Option<Step<N>>>,
    trials: &'a [Option<Found>],
    packed: FxHashMap<usize, Packed>,
    writer: StepWriter,
}

#[derive(Clone, Copy)]
struct Packed {
    next: Next,
    /// The most stones that the attacker needs.
    moves: u16,
}

impl<const N: usize> Packer<'_, N> {
    /// Writes the part at `place`, unless it is a leaf or has been written.
    fn pack(&mut self, place: usize) -> Packed {
        if let Some(Found { finder, moves }) = self.trials[place] {
            let next = Next::Leaf(finder);
            return Packed { next, moves };
        }
        let Some(mut step) = self.steps[place].take() else {
            return self.packed[&place];
        };
        let moves = match &mut step {
            Step::Fours(fours) => fours.len() as u16 + 1,
            Step::Move { moves, next, .. } => {
                *moves = self.relink(next) + 1;
                *moves
            }
            Step::Replies { answers, .. } => {
                let answers = answers.iter_mut();
                answers
                    .map(|answer| self.relink(&mut answer.next))
                    .fold(1, u16::max)
            }
        };
        let next = self.writer.step(&step);
        self.packed.insert(place, Packed { next, moves });
        Packed { next, moves }
    }

    /// Turns a link to a part into one to its step or leaf, and gives the stones that the attacker needs there.
    fn relink(&mut self, link: &mut Next) -> u16 {
        let Next::Step(place) = *link else {
            unreachable!("a new step links only to parts");
        };
        let Packed { next, moves } = self.pack(place);
        *link = next;
        moves
    }
}
