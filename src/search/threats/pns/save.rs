//! A tree, as a checkpoint holds it: the nodes that the root still needs, breadth first.

use super::garbage::Renumbering;
use super::node::{Defence, Expansion, NO_NODE, NodeId, TreeEdge, TreeNode};
use super::tree::{ROOT, Tree};
use crate::evaluate::{Side, Threat};
use crate::runtime::{Decoder, Encoder, Unusable};
use crate::search::threats::replies::Replies;
use crate::search::threats::save::{WinLoader, WinSaver};

const THREATS: [Threat; 4] = [Threat::Line, Threat::Vcf, Threat::Vct, Threat::Nothing];

impl<const N: usize> Tree<N> {
    /// No leaf may be busy.
    pub(in crate::search) fn save(&self, out: &mut Encoder<'_>) {
        let mut saver = WinSaver::new(out);
        let mut walk = Renumbering::new(self.nodes.len());
        while let Some(id) = walk.visit() {
            save_node(self.node(id), &mut walk, &mut saver);
        }
    }

    /// Puts a saved tree with the same root in the place of this one, unless it takes more than
    /// `most_bytes`. The board has so many `cells`.
    pub(in crate::search) fn restore(
        &mut self,
        input: &mut Decoder,
        cells: usize,
        most_bytes: u64,
    ) -> Result<(), Unusable> {
        let root_stones = self.root().stones;
        self.clear();
        let mut loader = WinLoader::new(input, cells, most_bytes);
        // The nodes that those so far lead to, which are all numbered in turn.
        let mut count = 1;
        while self.nodes.len() < count {
            let steps_before = loader.steps;
            let node = load_node(&mut loader, &mut count)?;
            let place = self.nodes.len() as NodeId;
            self.count_win_steps(loader.steps - steps_before);
            if self.insert(node) != place {
                return Err(Unusable::Damaged);
            }
            if self.bytes() > most_bytes {
                return Err(Unusable::Memory);
            }
        }
        (self.root().stones == root_stones)
            .then_some(())
            .ok_or(Unusable::Damaged)
    }
}

fn save_node<const N: usize>(
    node: &TreeNode<N>,
    walk: &mut Renumbering,
    saver: &mut WinSaver<'_, '_>,
) {
    saver.stones(node.stones);
    saver.out.size(node.to_move as usize);
    saver.out.float(node.cost());
    saver.out.float(node.proof_number());
    saver.out.number(node.visits().into());
    saver.optional_win(node.win());
    let held = node.expansion();
    let expansion = held.as_ref().filter(|_| !node.is_settled());
    saver.out.flag(expansion.is_some());
    let Some(expansion) = expansion else { return };

    saver.out.size(expansion.threat as usize);
    saver.out.words(&expansion.moves.0);
    saver.out.size(expansion.edges.len());
    for edge in &expansion.edges {
        saver.out.size(edge.cell.into());
        saver.out.flag(edge.is_unrelated);
        saver.out.float(edge.prior_cost);
        // No move leads to the root, so its number stands for none.
        let child = walk.meet(expansion, edge).unwrap_or(ROOT);
        saver.out.number(child.into());
    }
    if let Some(defence) = &expansion.defence {
        saver.answers(&defence.replies.answers);
        saver.out.words(&defence.replies.open.0);
        saver.out.words(&defence.replies.zone.0);
        saver.out.size(defence.threat as usize);
        saver.out.words(&defence.counter_fours.0);
        saver.out.float(defence.answered_cost);
        saver.optional_win(defence.template.as_ref());
    }
}

/// `count` is the number of nodes that have been met, and grows with this one's new children.
fn load_node<const N: usize>(
    loader: &mut WinLoader<'_, N>,
    count: &mut usize,
) -> Result<TreeNode<N>, Unusable> {
    let stones = loader.stones()?;
    let to_move = loader.input.one_of(&Side::BOTH)?;
    let cost = loader.input.float()?;
    let node = TreeNode::leaf(stones, to_move, cost);
    node.set_numbers(cost, loader.input.float()?);
    node.add_visits(loader.input.number()? as u32);
    if let Some(win) = loader.optional_win()? {
        node.set_win(cost, win);
    }
    if !loader.input.flag()? {
        return Ok(node);
    }
    let threat = loader.input.one_of(&THREATS)?;
    let moves = loader.bits()?;
    let edge_count = loader.input.below(loader.cells + 1)?;
    let mut edges = Vec::with_capacity(edge_count);
    for _ in 0..edge_count {
        let cell = loader.cell()?;
        let is_unrelated = loader.input.flag()?;
        let prior_cost = loader.input.float()?;
        let child = loader.input.below(*count + 1)?;
        *count = (child + 1).max(*count);
        edges.push(TreeEdge {
            cell,
            is_unrelated,
            child: Some(child as NodeId)
                .filter(|&id| id != ROOT)
                .unwrap_or(NO_NODE),
            prior_cost,
        });
    }
    let defence = match node.to_move {
        Side::Attacker => None,
        Side::Defender => Some(Box::new(load_defence(loader)?)),
    };
    *node.expansion() = Some(Box::new(Expansion {
        threat,
        moves,
        edges: edges.into(),
        defence,
    }));
    Ok(node)
}

fn load_defence<const N: usize>(loader: &mut WinLoader<'_, N>) -> Result<Defence<N>, Unusable> {
    Ok(Defence {
        replies: Replies {
            answers: loader.answers()?,
            open: loader.bits()?,
            zone: loader.bits()?,
        },
        threat: loader.input.one_of(&THREATS)?,
        counter_fours: loader.bits()?,
        answered_cost: loader.input.float()?,
        template: loader.optional_win()?,
    })
}
