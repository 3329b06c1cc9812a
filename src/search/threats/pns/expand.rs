//! The work at one leaf of the tree, which a thread does on its own board.
//!
//! A leaf is won at once, or given up, or gets a list of moves. Each move has a *cost*, which is the
//! network's guess at the leaves that its proof will take. Any move of the attacker's may be left out,
//! since that can only lose a win. A move of the defender's is left out only if it ignores a four, or a
//! win already answers it, or it is a foul, or it is the image of a move that is listed.

use std::cmp::Ordering;
use std::sync::Arc;

use super::Attacks;
use super::node::{Defence, Expansion, LIKELIEST_MOVES, TreeEdge};
use super::templates::{TOO_LARGE_TO_SIMULATE, Templates};
use crate::evaluate::Side::{self, Attacker, Defender};
use crate::evaluate::{Activations, Features, QuantisedNetworks, Stones, Threat};
use crate::game::{Bits, Game, Symmetry};
use crate::runtime::CpuPath;
use crate::search::pruning::Rule;
use crate::search::threats::pool::WinPool;
use crate::search::threats::searcher::Searcher;
use crate::search::threats::win::{Answer, Win};

/// The nodes for a quick VCF of either side's, and for following a template.
const NODES_FOR_A_THREAT: u64 = 400;
const NODES_FOR_A_TEMPLATE: u64 = 2000;
/// The nodes for a VCT, at a leaf that is expected to cost less than [`FAR_COST`] and at any other.
const NODES_FOR_A_NEAR_VCT: u64 = 300;
const NODES_FOR_A_FAR_VCT: u64 = 120;
const FAR_COST: f32 = 500.0;
/// [`Attacks::Threats`] gives it fewer, since its own tree tries the same moves.
const NODES_FOR_A_VCT_AMONG_THREATS: u64 = 90;
/// The nodes for a search of every four, and the most fours that it plays.
const NODES_FOR_EVERY_FOUR: u64 = 100;
const LONG_VCF: usize = 20;
/// The moves that [`Attacks::Likeliest`] tries at a node that is widened.
const WIDENED_MOVES: usize = 32;
/// [`Attacks::Threats`] tries so many of the likeliest moves, besides all that make a three or a four.
const QUIET_THREATS: usize = 60;
/// How far a move's cost rises with what its score falls short of the best by.
const BELIEF: f32 = 0.55;
/// A reply's share of the cost is its weight to this power.
const REPLY_POWER: f32 = 1.1;
/// [`Attacks::Likeliest`] takes a weighted geometric mean of a leaf's own guess at its cost and its
/// parent's, since their errors partly cancel. This is the parent's weight.
const PARENTS_WEIGHT: f32 = 0.3;
/// [`Attacks::Threats`] takes the network's costs to this power, since they are those of any kind of win.
const THREAT_COST_POWER: f32 = 0.7;
/// What the template's move gains in the network's score.
const TEMPLATE_BONUS: f32 = 1.5;
/// What an open three gains under [`Attacks::Likeliest`]. It has few replies, and so is soon tried out.
const OPEN_THREE_BONUS: f32 = 0.8;
/// What a move gains in score for each half cell nearer the middle, which only breaks ties.
const CENTRE_BONUS: f32 = 0.002;
/// The same for the first move, along a side that is long enough: see [`centrality_of_first_move`].
const FIRST_CENTRE_BONUS: f32 = 8.0;
/// No reply is expected to cost less.
const LEAST_REPLY_COST: f32 = 0.5;
/// The logarithm of more work than could ever be done.
pub(crate) const HOPELESS: f32 = 24.0;

/// All that is needed to expand a leaf without the tree.
pub(crate) struct Leaf<const N: usize> {
    pub(in crate::search::threats) stones: Stones<N>,
    pub(super) to_move: Side,
    pub(super) attacks: Attacks,
    pub(super) expected_cost: f32,
    /// Whether it has been expanded before, and is now to get more moves.
    pub(super) is_widened: bool,
    /// At a turn of the attacker's, their last move in the tree.
    pub(super) last_attack: Option<usize>,
    pub(super) templates: Templates<N>,
}

impl<const N: usize> Leaf<N> {
    /// At a turn of the defender's, how the templates answered theirs.
    fn template_answers(&self) -> impl Iterator<Item = &Answer<N>> {
        self.templates.iter().flat_map(|win| win.answers())
    }

    fn nodes_for_a_vct(&self) -> u64 {
        match self.attacks {
            Attacks::Threats => NODES_FOR_A_VCT_AMONG_THREATS,
            Attacks::Likeliest if self.expected_cost < FAR_COST => NODES_FOR_A_NEAR_VCT,
            Attacks::Likeliest => NODES_FOR_A_FAR_VCT,
        }
    }

    /// Its cost, given the logarithm of the network's guess.
    fn cost(&self, guess: f32) -> f32 {
        let guess = guess.clamp(0.0, HOPELESS);
        let log_cost = match self.attacks {
            Attacks::Threats => THREAT_COST_POWER * guess,
            Attacks::Likeliest => guess + PARENTS_WEIGHT * (self.expected_cost.ln() - guess),
        };
        log_cost.clamp(0.0, HOPELESS).exp()
    }
}

pub(super) enum LeafResult<const N: usize> {
    Won(Arc<Win<N>>),
    Open(Box<Expansion<N>>),
    /// No win is within reach. That proves nothing.
    GivenUp,
}

pub(crate) struct Expanded<const N: usize> {
    pub(super) result: LeafResult<N>,
    /// The new steps of wins that the result holds, for the tree's count of its memory.
    pub(super) win_steps: u64,
}

impl<const N: usize> Expanded<N> {
    /// Lets its new wins give way to equal ones in `pool`.
    pub(in crate::search::threats) fn share_wins(&mut self, pool: &mut WinPool<N>) {
        self.win_steps = match &mut self.result {
            LeafResult::Won(win) => pool.share(win),
            LeafResult::Open(expansion) => match &mut expansion.defence {
                Some(defence) => pool.share_answers(&mut defence.replies.answers),
                None => 0,
            },
            LeafResult::GivenUp => 0,
        };
    }
}

struct ScoredMove {
    cell: usize,
    /// The logarithm of its weight.
    score: f32,
}

fn best_first(one: &ScoredMove, other: &ScoredMove) -> Ordering {
    other.score.total_cmp(&one.score)
}

/// What the network expects of a leaf.
struct Estimate {
    cost: f32,
    moves: Vec<ScoredMove>,
}

/// One thread's means of expanding leaves.
pub(crate) struct Expander<const N: usize> {
    pub(crate) searcher: Searcher<N>,
    /// The networks that a trainer is trying, in place of the built-in ones.
    pub(crate) networks: Option<Arc<QuantisedNetworks>>,
    /// The board's symmetries, without the identity.
    symmetries: Vec<Symmetry>,
    features: Features,
    activations: Activations,
}

impl<const N: usize> Expander<N> {
    pub(crate) fn new(searcher: Searcher<N>) -> Self {
        let mut symmetries = Symmetry::group(searcher.board.map().game);
        symmetries.remove(0);
        if !searcher.pruning.has(Rule::Symmetry) {
            symmetries.clear();
        }
        Self {
            searcher,
            networks: None,
            symmetries,
            features: Features::default(),
            activations: Activations::default(),
        }
    }

    pub(crate) fn expand(&mut self, leaf: &Leaf<N>) -> Expanded<N> {
        self.searcher.board.load(leaf.stones);
        let result = match leaf.to_move {
            Attacker => match self.quick_win(leaf) {
                Some(win) => Some(LeafResult::Won(Win::reusable(win, leaf.stones))),
                None => self.expand_attacks(leaf).map(LeafResult::Open),
            },
            Defender => self.expand_replies(leaf),
        };
        let result = result.unwrap_or(LeafResult::GivenUp);
        let own_steps = |win: &Win<N>| win.stored_steps(&mut |_| false);
        let win_steps = match &result {
            LeafResult::Won(win) => own_steps(win),
            LeafResult::Open(expansion) => {
                let answers = expansion.answers().iter();
                answers.map(|answer| own_steps(&answer.win)).sum()
            }
            LeafResult::GivenUp => 0,
        };
        Expanded {
            result,
            win_steps: win_steps + 1,
        }
    }

    /// Tries the cheapest ways first: a template as it stands, a template with changes, a new search.
    fn quick_win(&mut self, leaf: &Leaf<N>) -> Option<Arc<Win<N>>> {
        for template in &leaf.templates {
            if let found @ Some(_) = self.searcher.reuse(template) {
                return found;
            }
        }
        for template in &leaf.templates {
            if template.steps < TOO_LARGE_TO_SIMULATE
                && let found @ Some(_) = self.searcher.simulate(template, NODES_FOR_A_TEMPLATE)
            {
                return found;
            }
        }
        let vcf = self.searcher.every_four_win();
        vcf.or_else(|| self.searcher.vct(leaf.nodes_for_a_vct()))
    }

    /// The moves that the attacker will try, best first. `None` if there are none.
    fn expand_attacks(&mut self, leaf: &Leaf<N>) -> Option<Box<Expansion<N>>> {
        self.searcher.allow(NODES_FOR_A_THREAT);
        let empty = self.searcher.board.empty();
        let must_block = self.searcher.fives(Defender);
        let (threat, moves) = match must_block.len() {
            0 => match self.searcher.parries_of_defenders_vcf() {
                Some(parries) => (Threat::Vcf, parries & empty),
                None => (Threat::Nothing, empty),
            },
            1 => (Threat::Line, must_block),
            _ => return None,
        };
        let moves = moves & !self.searcher.fouls_among(Attacker, moves);
        let moves = self.without_images(moves);
        let Estimate {
            cost,
            moves: mut scored,
        } = self.estimate(leaf, threat, moves);
        let hint = leaf.templates.first().and_then(|win| win.first_move());
        if let Some(hinted) = scored.iter_mut().find(|own| Some(own.cell) == hint) {
            hinted.score += TEMPLATE_BONUS;
        }

        let board = &self.searcher.board;
        let mut related = empty;
        match leaf.attacks {
            Attacks::Threats => {
                let mut wanted = must_block | board.gaps(Attacker, 2) | board.gaps(Attacker, 3);
                // A quiet move can threaten a VCF too, through a line that later fours fill or by
                // spoiling a counter-four.
                scored.sort_unstable_by(best_first);
                wanted |= scored
                    .iter()
                    .take(QUIET_THREATS)
                    .map(|own| own.cell)
                    .collect();
                scored.retain(|own| wanted.contains(own.cell));
                if let Some(last) = leaf.last_attack
                    && threat == Threat::Nothing
                {
                    related = board.map().lines_through(last, leaf.stones[Defender]);
                }
            }
            Attacks::Likeliest => {
                let open_threes = board.shared_gaps(Attacker, 3).shared & !board.gaps(Attacker, 2);
                for own in &mut scored {
                    if open_threes.contains(own.cell) {
                        own.score += OPEN_THREE_BONUS;
                    }
                }
                let width = if leaf.is_widened {
                    WIDENED_MOVES
                } else {
                    LIKELIEST_MOVES
                };
                if scored.len() > width {
                    scored.select_nth_unstable_by(width, best_first);
                    scored.truncate(width);
                }
            }
        }
        scored.sort_unstable_by(best_first);

        // The best move is expected to cost what the leaf does. The further another's score falls short,
        // the more it costs.
        let best = scored.first()?.score;
        let edge = |&ScoredMove { cell, score }: &ScoredMove| TreeEdge {
            is_unrelated: !related.contains(cell),
            ..TreeEdge::new(cell, cost * (BELIEF * (best - score)).min(HOPELESS).exp())
        };
        Some(Box::new(Expansion {
            threat,
            moves,
            edges: scored.iter().map(edge).collect(),
            defence: None,
        }))
    }

    /// Answers what replies it can at once, and shares the leaf's cost among the rest.
    fn expand_replies(&mut self, leaf: &Leaf<N>) -> Option<LeafResult<N>> {
        let mut defence = self.find_threat(leaf)?;
        for answer in leaf.template_answers() {
            if let Some(&cell) = answer.stones.first()
                && defence.is_open(cell.into())
                && let Some(win) = self.answer_as_before(cell.into(), &answer.win)
            {
                defence.answer(cell.into(), win, self.searcher.pruning, self.searcher.fouls);
            }
        }
        let moves = defence.replies.open;
        if moves.is_empty() {
            return Some(LeafResult::Won(defence.replies.take_win()));
        }
        let estimate = self.estimate(leaf, defence.threat, moves);
        let scores = || estimate.moves.iter().map(|own| own.score);
        let best = scores().fold(f32::MIN, f32::max);
        let weight = |score: f32| (REPLY_POWER * (score - best)).exp();
        let weights: Vec<f32> = scores().map(weight).collect();
        let total: f32 = weights.iter().sum();
        let edge = |(cell, weight): (usize, f32)| {
            TreeEdge::new(cell, (estimate.cost * weight / total).max(LEAST_REPLY_COST))
        };
        Some(LeafResult::Open(Box::new(Expansion {
            threat: defence.threat,
            moves,
            edges: moves.into_iter().zip(weights).map(edge).collect(),
            defence: Some(defence),
        })))
    }

    /// Finds how the attacker would win after a pass, and so which replies could matter. `None` if
    /// the defender wins first, or the move was no threat where one is needed.
    fn find_threat(&mut self, leaf: &Leaf<N>) -> Option<Box<Defence<N>>> {
        let searcher = &mut self.searcher;
        let mut replies = searcher.replies()?;
        let mut threat = Threat::Line;
        if replies.open.len() > 1 {
            searcher.allow(NODES_FOR_A_THREAT);
            if searcher.quick_vcf(Defender).is_some() {
                return None;
            }
            let after_pass = match leaf.attacks {
                Attacks::Threats => {
                    let quick = searcher.quick_vcf_win();
                    Some(quick.or_else(|| searcher.every_four_win())?)
                }
                Attacks::Likeliest => leaf
                    .template_answers()
                    .find(|answer| answer.is_to_pass())
                    .and_then(|answer| searcher.simulate(&answer.win, NODES_FOR_A_TEMPLATE))
                    .or_else(|| searcher.vct(leaf.nodes_for_a_vct())),
            };
            threat = match &after_pass {
                Some(win) if win.is_vcf() => Threat::Vcf,
                Some(_) => Threat::Vct,
                None => Threat::Nothing,
            };
            if let Some(win) = after_pass {
                replies.answer(None, win, searcher.pruning.has(Rule::WinZones));
            }
        }
        if searcher.fouls.apply() {
            searcher.allow_for_fouls(&mut replies, matches!(threat, Threat::Vcf | Threat::Vct));
        }
        // With no threat of a line or a VCF there are many replies, so their images are worth dropping.
        if threat >= Threat::Vct {
            let distinct = self.without_images(replies.open);
            if distinct != replies.open {
                replies.open = distinct;
                // Any extra stone would break the symmetry.
                replies.zone = Win::EVERYWHERE;
            }
        }
        Some(Box::new(Defence {
            replies,
            threat,
            counter_fours: self.searcher.board.gaps(Defender, 2),
            answered_cost: 0.0,
            template: None,
        }))
    }

    /// A win after the reply `cell` that takes next to no work, given the `old` win against it.
    fn answer_as_before(&mut self, cell: usize, old: &Win<N>) -> Option<Arc<Win<N>>> {
        self.searcher.after_reply(cell, |searcher| {
            if old.is_vcf() {
                searcher.quick_vcf_win()
            } else {
                searcher.reuse(old)
            }
        })
    }

    /// One of each set of `cells` that the position's own symmetries make alike.
    fn without_images(&self, cells: Bits<N>) -> Bits<N> {
        let mut kept = cells;
        for symmetry in &self.symmetries {
            let is_own_image = |stones: Bits<N>| {
                let mut images = stones.into_iter().map(|cell| symmetry.map_cell(cell));
                images.all(|image| stones.contains(image))
            };
            if self.searcher.board.stones().into_iter().all(is_own_image) {
                for cell in kept {
                    let image = symmetry.map_cell(cell);
                    if image < cell && cells.contains(image) {
                        kept = kept.without(cell);
                    }
                }
            }
        }
        kept
    }

    /// Asks the network, unless the move is forced.
    fn estimate(&mut self, leaf: &Leaf<N>, threat: Threat, moves: Bits<N>) -> Estimate {
        if threat == Threat::Line {
            let unscored = |cell| ScoredMove { cell, score: 0.0 };
            return Estimate {
                cost: leaf.expected_cost,
                moves: moves.into_iter().map(unscored).collect(),
            };
        }
        let board = &self.searcher.board;
        let networks = match &self.networks {
            Some(trial) => trial,
            None => QuantisedNetworks::fitted(),
        };
        self.features.extract(board, threat, moves);
        let network = &networks.0[leaf.to_move];
        network.evaluate(CpuPath::best(), &self.features.input, &mut self.activations);
        let map = board.map();
        let centre_bonus = |cell: usize| {
            if leaf.stones == [Bits::EMPTY; 2] {
                FIRST_CENTRE_BONUS * centrality_of_first_move(map.game, cell)
            } else {
                CENTRE_BONUS * map.centrality[cell] as f32
            }
        };
        let scored = |cell: usize| ScoredMove {
            cell,
            score: self.activations.scores[self.features.row(cell)] + centre_bonus(cell),
        };
        Estimate {
            cost: leaf.cost(self.activations.log_cost),
            moves: moves.into_iter().map(scored).collect(),
        }
    }
}

impl<const N: usize> Searcher<N> {
    pub(in crate::search::threats) fn quick_vcf_win(&mut self) -> Option<Arc<Win<N>>> {
        self.allow(NODES_FOR_A_THREAT);
        let vcf = self.quick_vcf(Attacker)?;
        Some(self.vcf_win(&vcf))
    }

    /// Finds the VCFs whose fours do not each build on the one before, on which many hard wins turn.
    fn every_four_win(&mut self) -> Option<Arc<Win<N>>> {
        self.allow(NODES_FOR_EVERY_FOUR);
        let vcf = self.vcf_within(LONG_VCF)?;
        Some(self.vcf_win(&vcf))
    }

    /// `win` with no change, if its zone shows that it works on this board.
    fn reuse(&self, win: &Win<N>) -> Option<Arc<Win<N>>> {
        if !self.pruning.has(Rule::ReusedWins) {
            return None;
        }
        win.reused_for(self.board.stones(), self.board.map())
    }
}

/// Minus the half cells from `cell` to the middle, along each side that has room for a line on both sides
/// of a stone. The network cannot tell the inner cells of such a side apart. Along a shorter one the middle
/// need not be best: four in a row on 4 × 10 is won most easily from the edge.
fn centrality_of_first_move(game: Game, cell: usize) -> f32 {
    let along = |at: usize, side: usize| {
        let is_long = side >= 2 * game.k() - 1;
        if is_long {
            (2 * at + 1).abs_diff(side)
        } else {
            0
        }
    };
    let cell = game.cell(cell);
    -((along(cell.row(), game.rows()) + along(cell.col(), game.cols())) as f32)
}
