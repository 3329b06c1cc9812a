//! Games of the proof-number search against itself, whose trees become the examples.
//!
//! A node's cost after the search is the target for the network's guess before it.

use std::sync::Arc;

use fastrand::Rng;

use super::Example;
use super::openings::{Opening, random_opening, weighted_choice};
use crate::evaluate::Side::{Attacker, Defender};
use crate::evaluate::{Features, LineCounts, LineMap, QuantisedNetworks, Threat};
use crate::game::{Bits, Game, MonotoneDefence, Player};
use crate::search::pruning::Pruning;
use crate::search::threats::pns::{
    Attacks, Expander, Expansion, HOPELESS, NodeId, Path, ROOT, Tree, TreeEdge, TreeNode,
};
use crate::search::threats::searcher::Searcher;

const MOST_MOVES: usize = 30;
/// One game in six searches this many times as long, where the win is not too far off.
const DEEP_FACTOR: usize = 6;
const TOO_FAR_FOR_DEEP: f32 = 1e8;
/// A game ends once the logarithm of its cost has been over `NEARLY_HOPELESS` at this many moves.
const MOST_HOPELESS_MOVES: u32 = 4;
const NEARLY_HOPELESS: f32 = 18.0;
/// A node with this many visits always becomes an example, and one with fewer in proportion.
const VISITS_FOR_AN_EXAMPLE: u32 = 16;
/// The cost of an open node is multiplied by this. It is a sum of guesses, in which those that are too high
/// outweigh the rest, and many replies will turn out to share an answer.
const OPEN_DISCOUNT: f32 = 0.8;

/// A tree with its one thread.
struct SelfPlay {
    tree: Tree<4>,
    expander: Expander<4>,
}

impl SelfPlay {
    fn new(
        mut expander: Expander<4>,
        networks: &Arc<QuantisedNetworks>,
        opening: &Opening,
    ) -> Self {
        expander.networks = Some(networks.clone());
        let Opening { stones, to_move } = *opening;
        Self {
            tree: Tree::new(stones, to_move, Attacks::Likeliest, Pruning::default()),
            expander,
        }
    }

    /// Expands at most so many leaves below `start`. Costs are what is learnt, so none is left out of date.
    fn search(&mut self, start: NodeId, leaves: usize) {
        let mut path = Path::new();
        for _ in 0..leaves {
            let Some(leaf) = self.tree.select(start, &mut path) else {
                break;
            };
            self.tree.store(&path, self.expander.expand(&leaf));
            self.tree.back_up_whole(&mut path);
        }
    }
}

fn expander(game: Game) -> Expander<4> {
    let defence = MonotoneDefence::against(Player::A, game).expect("there is no gravity or misère");
    let map = LineMap::new(game).expect("lines are four to six long");
    Expander::new(Searcher::new(defence, Arc::new(map), Pruning::default()))
}

/// Searches, makes a likely move, and searches again, to the end. Returns each side's examples.
pub(super) fn play(
    game: Game,
    networks: &Arc<QuantisedNetworks>,
    leaves_per_move: usize,
    rng: &mut Rng,
) -> [Vec<Example>; 2] {
    let mut expander = expander(game);
    let opening = random_opening(&mut expander.searcher.board, rng);
    let mut play = SelfPlay::new(expander, networks, &opening);
    let is_deep = rng.u8(..6) == 0;
    let mut line = vec![ROOT];
    let mut hopeless_moves = 0;
    for _ in 0..MOST_MOVES {
        let Some(&id) = line.last() else { break };
        if is_deep && play.tree.node(id).cost() < TOO_FAR_FOR_DEEP {
            play.search(id, DEEP_FACTOR * leaves_per_move);
        } else {
            play.search(id, leaves_per_move);
        }
        let tree = &play.tree;
        for &id in line.iter().rev() {
            tree.refresh(id);
        }
        let node = tree.node(id);
        hopeless_moves += u32::from(node.cost().ln() > NEARLY_HOPELESS);
        if node.is_settled() {
            // Going back a little shows the other replies, and second choices.
            line.truncate(line.len().saturating_sub(rng.usize(1..4)));
            continue;
        }
        let mut held = node.expansion();
        let Some(expansion) = held.as_deref_mut() else {
            break;
        };
        match likely_move(tree, node, expansion, rng) {
            Some(edge) if hopeless_moves < MOST_HOPELESS_MOVES => {
                line.push(tree.follow(node, expansion, edge.cell));
            }
            _ => break,
        }
    }

    let mut examples = [Vec::new(), Vec::new()];
    let mut features = Features::default();
    let board = &mut play.expander.searcher.board;
    for node in play.tree.nodes.iter() {
        if node.visits() > 2 && rng.u32(..VISITS_FOR_AN_EXAMPLE) < node.visits() {
            examples[node.to_move].extend(example(&play.tree, node, board, &mut features));
        }
    }
    examples
}

/// The attacker mostly plays the best move. The defender plays each as often as it is hard to refute.
fn likely_move(
    tree: &Tree<4>,
    node: &TreeNode<4>,
    expansion: &Expansion<4>,
    rng: &mut Rng,
) -> Option<TreeEdge> {
    if node.to_move == Attacker && rng.u8(..6) > 0 {
        return tree.best_attack(expansion).copied();
    }
    let weight = |edge: &&TreeEdge| match (node.to_move, tree.child(edge)) {
        (Attacker, _) => edge.prior_cost.recip(),
        (Defender, Some(child)) => child.proof_number(),
        (Defender, None) => edge.prior_cost,
    };
    let edges = expansion.edges.iter();
    weighted_choice(edges.filter(|edge| expansion.is_open(edge)), weight, rng).copied()
}

/// `None` where the move is forced, since the network is not asked there.
fn example(
    tree: &Tree<4>,
    node: &TreeNode<4>,
    board: &mut LineCounts<4>,
    features: &mut Features,
) -> Option<Example> {
    let held = node.expansion();
    let expansion = held.as_ref()?;
    let capped = |cost: f32| cost.min(HOPELESS.exp());
    // The attacker should pick the move that won, or else those that took many visits and still look
    // cheap. The defender's policy is each reply's share of the cost.
    let weight = |edge: &TreeEdge| match (node.to_move, tree.child(edge)) {
        (Attacker, Some(child)) if node.win().is_some() => f32::from(child.win().is_some()),
        (Attacker, Some(child)) => child.visits() as f32 / capped(child.cost()),
        (Defender, Some(child)) => capped(child.cost()),
        (Defender, None) if expansion.is_open(edge) => edge.prior_cost,
        (Attacker | Defender, None) => 0.0,
    };
    let total: f32 = expansion.edges.iter().map(weight).sum();
    if expansion.threat == Threat::Line || total == 0.0 {
        return None;
    }
    board.load(node.stones);
    features.extract(board, expansion.threat, expansion.moves);
    let share = |edge: &TreeEdge| (features.row(edge.cell.into()), weight(edge) / total);
    let shares = expansion.edges.iter().map(share);
    let moves = expansion.moves.into_iter();
    let correction = if node.is_settled() {
        1.0
    } else {
        OPEN_DISCOUNT
    };
    Some(Example {
        input: features.input.clone(),
        unseen_moves: moves.filter(|&cell| features.row(cell) == 0).count() as f32,
        policy: shares.filter(|&(_, share)| share > 0.0).collect(),
        log_cost: capped(node.cost() * correction).ln(),
    })
}

/// The leaves that a win at gomoku takes after h8 and i9, against two random stones near them, or
/// `most` if it takes more.
pub(super) fn leaves_to_win(networks: &Arc<QuantisedNetworks>, most: u32, rng: &mut Rng) -> u32 {
    const H8: usize = 7 * 15 + 7;
    const I9: usize = 6 * 15 + 8;
    let expander = expander(Game::GOMOKU);
    let own = Bits::single(H8).with(I9);
    let centrality = &expander.searcher.board.map().centrality;
    let near = (0..centrality.len()).filter(|&cell| centrality[cell] >= -8 && !own.contains(cell));
    let opening = Opening {
        stones: [own, rng.choose_multiple(near, 2).into_iter().collect()],
        to_move: Attacker,
    };
    let mut play = SelfPlay::new(expander, networks, &opening);
    play.search(ROOT, most as usize);
    let root = play.tree.root();
    root.win().map_or(most, |_| root.visits())
}
