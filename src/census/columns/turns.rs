//! An automaton that reads a board's stacks, in any order, and says whether alternate drops can
//! build them. It knows of no lines but upright ones.
//!
//! It is found as a decision diagram, by playing every move on all boards of a ply at once. A node
//! stands for a cell, and has three children: the column ends below it, it is A's, or it is B's.

use rustc_hash::FxHashMap;

use super::stacks::Stacks;
use crate::census::CountError;
use crate::game::{Game, Player};
use crate::runtime::Budget;

/// No board that starts so can be built.
pub(super) const NEVER: u32 = 0;
/// The state before the first stack, and after the last one of a board that can be built.
pub(super) const OPEN: u32 = 1;
/// For a node and its entries in the tables, when they have just grown.
const NODE_BYTES: u64 = 100;

pub(super) struct Turns {
    stacks: usize,
    /// By the number of stacks read, then by state and stack.
    next: Vec<Vec<u32>>,
}

impl Turns {
    pub(super) fn new(
        game: Game,
        stacks: &Stacks,
        budget: &Budget<'_>,
    ) -> Result<Self, CountError> {
        let limit = budget.limits.memory();
        let mut diagram = Diagram {
            game,
            nodes: vec![[NEVER; 3]; 2],
            numbers: FxHashMap::default(),
            unions: FxHashMap::default(),
            drops: FxHashMap::default(),
        };
        let mut latest = (0..game.cols()).fold(OPEN, |rest, _| diagram.node([rest, NEVER, NEVER]));
        let mut all = latest;
        budget
            .limits
            .progress()
            .stage("Ordering the drops", Some(game.cells() as u64));
        for ply in 0..game.cells() {
            budget.check()?;
            if diagram.nodes.len() as u64 * NODE_BYTES > limit {
                return Err(CountError::MemoryReached { limit });
            }
            latest = diagram.drop(latest, Player::at_ply(ply), 0, 0);
            all = diagram.union(all, latest);
            [all, latest] = diagram.keep([all, latest]);
            budget.limits.progress().advance(1);
        }

        let (mut next, mut states) = (Vec::new(), vec![NEVER, all]);
        for _ in 0..game.cols() {
            if (states.len() * stacks.len() * size_of::<u32>()) as u64 > limit / 4 {
                return Err(CountError::MemoryReached { limit });
            }
            let (mut following, mut numbers) =
                (vec![NEVER], FxHashMap::from_iter([(NEVER, NEVER)]));
            let mut table = vec![NEVER; states.len() * stacks.len()];
            for (row, &state) in table.chunks_exact_mut(stacks.len()).zip(&states) {
                row[0] = state;
                for (at, stack) in stacks.0.iter().enumerate() {
                    let [end, children @ ..] = diagram.nodes[row[at] as usize];
                    for (above, child) in stack.above.into_iter().zip(children) {
                        above.into_iter().for_each(|above| row[above] = child);
                    }
                    row[at] = *numbers.entry(end).or_insert_with(|| {
                        following.push(end);
                        following.len() as u32 - 1
                    });
                }
            }
            next.push(table);
            states = following;
        }
        Ok(Self {
            stacks: stacks.len(),
            next,
        })
    }

    /// How many states there are after `read` stacks.
    pub(super) fn states(&self, read: usize) -> usize {
        self.next
            .get(read)
            .map_or(2, |table| table.len() / self.stacks)
    }

    /// The state after more `stacks`, from the `state` after `read` of them.
    #[inline(always)]
    pub(super) fn after(&self, read: usize, mut state: u32, stacks: &[u16]) -> u32 {
        for (table, &stack) in self.next[read..].iter().zip(stacks) {
            state = table[state as usize * self.stacks + usize::from(stack)];
        }
        state
    }
}

struct Diagram {
    game: Game,
    nodes: Vec<[u32; 3]>,
    numbers: FxHashMap<[u32; 3], u32>,
    unions: FxHashMap<[u32; 2], u32>,
    drops: FxHashMap<(u32, u8, u8), u32>,
}

impl Diagram {
    fn node(&mut self, children: [u32; 3]) -> u32 {
        if children == [NEVER; 3] {
            return NEVER;
        }
        *self.numbers.entry(children).or_insert_with(|| {
            self.nodes.push(children);
            self.nodes.len() as u32 - 1
        })
    }

    fn union(&mut self, one: u32, other: u32) -> u32 {
        let pair = [one.min(other), one.max(other)];
        if pair[0] == NEVER || one == other {
            return pair[1];
        } else if let Some(&known) = self.unions.get(&pair) {
            return known;
        }
        let [ones, others] = pair.map(|node| self.nodes[node as usize]);
        let children = [0, 1, 2].map(|child| self.union(ones[child], others[child]));
        let union = self.node(children);
        self.unions.insert(pair, union);
        union
    }

    /// The boards of `node` after one drop by `player`, whose `run` of stones is just below.
    fn drop(&mut self, node: u32, player: Player, height: u8, run: u8) -> u32 {
        if node <= OPEN {
            return NEVER;
        } else if let Some(&known) = self.drops.get(&(node, height, run)) {
            return known;
        }
        let (before, own) = (self.nodes[node as usize], 1 + player.index());
        let mut children = [0, 1, 2].map(|child| match child {
            0 => self.drop(before[0], player, 0, 0),
            _ => self.drop(
                before[child],
                player,
                height + 1,
                if child == own { run + 1 } else { 0 },
            ),
        });
        if usize::from(height) < self.game.rows() && usize::from(run) + 1 < self.game.k() {
            let dropped = self.node([before[0], NEVER, NEVER]);
            children[own] = self.union(children[own], dropped);
        }
        let after = self.node(children);
        self.drops.insert((node, height, run), after);
        after
    }

    /// Forgets every node that `roots` do not lead to, and gives their new numbers.
    fn keep(&mut self, roots: [u32; 2]) -> [u32; 2] {
        let old = std::mem::replace(&mut self.nodes, vec![[NEVER; 3]; 2]);
        let mut renumbered = vec![NEVER; old.len()];
        roots
            .into_iter()
            .for_each(|root| renumbered[root as usize] = OPEN);
        // Children have lower numbers than their parents.
        for node in (2..old.len()).rev() {
            if renumbered[node] == OPEN {
                old[node]
                    .into_iter()
                    .for_each(|child| renumbered[child as usize] = OPEN);
            }
        }
        renumbered[..2].copy_from_slice(&[NEVER, OPEN]);
        self.numbers.clear();
        self.unions.clear();
        self.drops.clear();
        for node in 2..old.len() {
            if renumbered[node] == OPEN {
                renumbered[node] = self.node(old[node].map(|child| renumbered[child as usize]));
            }
        }
        roots.map(|root| renumbered[root as usize])
    }
}
