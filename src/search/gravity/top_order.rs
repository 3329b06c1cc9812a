//! The order of moves near the top of a long search. Nothing here can change an answer.
//!
//! A wrong first choice there costs a whole subtree, so it pays to know more than the
//! [quick order](super::order) does. A move gains on its merit for three things:
//!
//! - It has lately done well with the same number of cells empty, as a killer move has in chess.
//! - It has lately done well as the reply to the same move, as a counter-move has.
//! - The playing network likes it. That takes as long as hundreds of nodes, so the network is asked only at
//!   the depths where a node has over a thousand below it.

use std::sync::Arc;

use super::columns::Columns;
use super::node::GravityNode;
use super::word::Word;
use crate::evaluate::playing::{Activations, Encoder, Family, Network, Situation};
use crate::evaluate::{LineCounts, LineMap};
use crate::game::{Bits, Game};

/// A shorter search would not repay the tables.
pub(super) const LEAST_NODES: u64 = 1 << 16;
/// With fewer empty cells, the quick order is used alone.
pub(super) const LEAST_EMPTY: i32 = 22;

/// How far each result pulls a move's record towards itself.
const RATE: f32 = 0.2;
/// The merit of a perfect record, and of each unit in the logarithm of the network's policy.
const RECORD_MERIT: f32 = 60.0;
const POLICY_MERIT: f32 = 120.0;
/// The network is never taken to be surer against a move than this.
const LEAST_POLICY: f32 = 0.01;
/// The network is asked at a depth where the search has had so many nodes for each visit.
const NODES_PER_QUESTION: u64 = 1500;
/// A search that ends within so many nodes would not repay the questions.
const NODES_BEFORE_QUESTIONS: u64 = 300_000;

/// For each bit of the board, from -1 to 1: how moves there have lately done.
type Records = [f32; u128::BITS as usize];

/// Where a move was made.
#[derive(Clone, Copy)]
pub(super) struct Occasion {
    pub(super) empty: i32,
    /// The bit of the opponent's move before it.
    pub(super) last_move: u32,
}

pub(super) struct TopOrder {
    /// By the number of empty cells.
    by_depth: Vec<Records>,
    visits: Vec<u64>,
    /// By the opponent's move, and then by the side to move.
    by_reply: Vec<[Records; 2]>,
    /// `None` if the network cannot play this game, or its weights are missing.
    policy: Option<Policy>,
}

impl TopOrder {
    pub(super) fn new(game: Game) -> Box<Self> {
        let blank = [0.0; _];
        Box::new(Self {
            by_depth: vec![blank; game.cells() + 1],
            visits: vec![0; game.cells() + 1],
            by_reply: vec![[blank; 2]; blank.len()],
            policy: Policy::new(game),
        })
    }

    /// What each column's move gains on its merit. The search has had so many `nodes`.
    pub(super) fn gains<W: Word>(
        &mut self,
        layout: &Columns<W>,
        node: &GravityNode<W>,
        occasion: Occasion,
        nodes: u64,
    ) -> [f32; Game::MAX_SIDE] {
        let mut gains = [0.0; _];
        let [by_depth, by_reply] = self.records(occasion);
        for col in 0..layout.cols {
            if let Some(bit) = (node.moves & layout.column(col)).bits().next() {
                gains[col as usize] =
                    RECORD_MERIT * (by_depth[bit as usize] + by_reply[bit as usize]);
            }
        }
        let visits = &mut self.visits[node.empty as usize];
        *visits += 1;
        if NODES_BEFORE_QUESTIONS + *visits * NODES_PER_QUESTION < nodes
            && let Some(policy) = &mut self.policy
        {
            let game = policy.game;
            let cells = |set: W| {
                set.bits()
                    .map(|bit| game.index(layout.cell(W::ONE << bit)))
                    .collect()
            };
            policy.add_gains(
                [cells(node.mover), cells(node.waiter)],
                cells(node.moves),
                &mut gains,
            );
        }
        gains
    }

    /// `stone` reached its target after the moves `failed` did not.
    pub(super) fn record<W: Word>(&mut self, occasion: Occasion, stone: W, failed: W) {
        for records in self.records(occasion) {
            for (moves, result) in [(stone, 1.0), (failed, -1.0)] {
                for bit in moves.bits() {
                    let record = &mut records[bit as usize];
                    *record += (result - *record) * RATE;
                }
            }
        }
    }

    fn records(&mut self, Occasion { empty, last_move }: Occasion) -> [&mut Records; 2] {
        let empty = empty as usize;
        [
            &mut self.by_depth[empty],
            &mut self.by_reply[last_move as usize][empty % 2],
        ]
    }
}

/// The words of a set of cells. They are more than these boards need, but the network is compiled for so many.
const WORDS: usize = 4;

/// The playing network, with its boards and buffers.
struct Policy {
    game: Game,
    network: &'static Network,
    /// With the mover as the attacker, and then with the opponent.
    boards: [Box<LineCounts<WORDS>>; 2],
    encoder: Encoder,
    activations: Activations,
}

impl Policy {
    fn new(game: Game) -> Option<Self> {
        let map = Arc::new(LineMap::new(game)?);
        Some(Self {
            game,
            network: Family::Gravity.network()?,
            boards: [map.clone(), map].map(|map| LineCounts::new(map, [false; 2])),
            encoder: Encoder::new(game),
            activations: Activations::default(),
        })
    }

    #[inline(never)]
    fn add_gains(
        &mut self,
        [mover, waiter]: [Bits<WORDS>; 2],
        moves: Bits<WORDS>,
        gains: &mut [f32],
    ) {
        self.boards[0].load([mover, waiter]);
        self.boards[1].load([waiter, mover]);
        self.encoder.encode(&Situation {
            boards: [&self.boards[0], &self.boards[1]],
            moves,
            is_threatened: false,
        });
        self.network
            .evaluate(&self.encoder.input, &mut self.activations);
        for (candidate, policy) in self
            .encoder
            .input
            .moves
            .iter()
            .zip(&self.activations.policy)
        {
            gains[self.game.cell(candidate.cell.into()).col()] +=
                POLICY_MERIT * (policy + LEAST_POLICY).ln();
        }
    }
}
