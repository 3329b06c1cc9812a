//! Walks each player's strategy from one position, a ply at a time, and notes the values on the way.
//!
//! At the player's own turns it follows one move that keeps the value, and at the opponent's every move. It
//! ends at the first ply that is quick to solve, or too wide for the memory. It can stop between any two
//! positions, and be saved.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::key::{self, Key};
use super::table::{Entry, PackedResult};
use crate::game::{Game, Outcome, Player, Position};
use crate::runtime::{Budget, Decoder, Encoder, Stopped, Unusable};
use crate::search::{Engine, Search, with_node_limit};

/// A strategy ends at the first ply where a sample of its positions are each solved within so many nodes.
const QUICK_NODES: u64 = 1_000_000;
const SAMPLE: usize = 24;
const SAMPLE_BYTES: u64 = 64 << 20;
/// What a position takes while its ply is worked on.
const BYTES_PER_POSITION: u64 = 512;
/// A checkpoint gives a value as its place here.
const VALUES: [Outcome; 3] = [Outcome::A, Outcome::B, Outcome::Draw];

/// Positions of one ply, one of each set of images.
type Ply = BTreeMap<Key, Position>;

#[derive(Default)]
pub(super) struct StrategyWalk {
    /// How many players' strategies have been begun. The last of them is in hand.
    begun: usize,
    /// What is left of the present ply, and what has been found of the next.
    present: Ply,
    next: Ply,
    values: BTreeMap<Key, Outcome>,
}

impl StrategyWalk {
    /// Goes on until both strategies from `root` are whole. It stops after the position in hand once
    /// the time for a `pause` has come.
    pub(super) fn run(
        &mut self,
        search: &Search,
        root: &Position,
        budget: &Budget<'_>,
        pause: &Budget<'_>,
    ) -> Result<(), Stopped> {
        let progress = budget.limits.progress();
        let quiet = budget.limits.clone().without_reports();
        let budget = &budget.under(&quiet);
        while self.find_work(root, budget)? {
            let player = self.player();
            let ply = self.present.values().next().map_or(0, Position::ply);
            let stage = format!("{player}'s strategy at ply {ply}:");
            progress.stage(&stage, Some(self.present.len() as u64));
            while let Some((&key, &position)) = self.present.first_key_value() {
                budget.check()?;
                self.visit(search, key, &position, budget)?;
                self.present.remove(&key);
                progress.advance(1);
                pause.check()?;
            }
        }
        Ok(())
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.values.iter().map(|(&key, &value)| Entry {
            key,
            result: PackedResult::of_value(value),
        })
    }

    fn player(&self) -> Player {
        Player::BOTH[self.begun - 1]
    }

    /// If the present ply is done, it turns to the next or to the other player. `false` if nothing is left.
    fn find_work(&mut self, root: &Position, budget: &Budget<'_>) -> Result<bool, Stopped> {
        if self.present.is_empty() && self.is_next_wanted(budget)? {
            self.present = std::mem::take(&mut self.next);
        }
        while self.present.is_empty() && self.begun < Player::BOTH.len() {
            self.begun += 1;
            self.next.clear();
            add_to(&mut self.present, *root);
        }
        Ok(!self.present.is_empty())
    }

    fn is_next_wanted(&self, budget: &Budget<'_>) -> Result<bool, Stopped> {
        let Some(first) = self.next.values().next() else {
            return Ok(false);
        };
        // The search's tables leave an eighth of the memory, which the children of this ply must fit.
        let most_positions = budget.limits.memory() / 8 / BYTES_PER_POSITION;
        let is_too_wide = (self.next.len() * first.empty_cells()) as u64 > most_positions;
        let is_own_turn = first.mover() == self.player();
        Ok(!(is_too_wide || is_own_turn && is_quick(&self.next, budget)?))
    }

    fn visit(
        &mut self,
        search: &Search,
        key: Key,
        position: &Position,
        budget: &Budget<'_>,
    ) -> Result<(), Stopped> {
        let player = self.player();
        let (value, keeping_move) = search.solve(position, budget)?;
        self.values.insert(key, value);
        for (cell, child) in position.children() {
            if position.mover() != player {
                add_to(&mut self.next, child);
            } else if Some(cell) == keeping_move {
                self.values.extend(key::of(&child).map(|key| (key, value)));
                // Where the game is lost there is nothing left to keep.
                if value != player.opponent().into() {
                    add_to(&mut self.next, child);
                }
            }
        }
        Ok(())
    }

    pub(super) fn save(&self, out: &mut Encoder<'_>) {
        out.size(self.begun);
        for ply in [&self.present, &self.next] {
            out.size(ply.len());
            ply.keys().for_each(|key| out.bytes(&key.to_le_bytes()));
        }
        out.size(self.values.len());
        for (key, value) in &self.values {
            out.bytes(&key.to_le_bytes());
            out.size(VALUES.iter().take_while(|&own| own != value).count());
        }
    }

    pub(super) fn restore(&mut self, game: Game, input: &mut Decoder) -> Result<(), Unusable> {
        self.begun = input.below(Player::BOTH.len() + 1)?;
        for ply in [&mut self.present, &mut self.next] {
            for _ in 0..input.number()? {
                let key = read_key(input)?;
                let position = key::position(game, key).filter(|_| self.begun > 0);
                ply.insert(key, position.ok_or(Unusable::Damaged)?);
            }
        }
        for _ in 0..input.number()? {
            self.values.insert(read_key(input)?, input.one_of(&VALUES)?);
        }
        Ok(())
    }
}

fn read_key(input: &mut Decoder) -> Result<Key, Unusable> {
    let mut bytes = [0; size_of::<Key>()];
    input.bytes(&mut bytes)?;
    Ok(Key::from_le_bytes(bytes))
}

fn add_to(ply: &mut Ply, position: Position) {
    if position.outcome().is_none()
        && let Some(key) = key::of(&position)
    {
        ply.entry(key).or_insert(position);
    }
}

/// Whether a search with empty tables soon solves each of a sample of the positions.
fn is_quick(ply: &Ply, budget: &Budget<'_>) -> Result<bool, Stopped> {
    let alone = budget
        .limits
        .clone()
        .with_threads(1)
        .with_memory(SAMPLE_BYTES.min(budget.limits.memory() / 8));
    for position in Rng::with_seed(1).choose_multiple(ply.values(), SAMPLE) {
        let limits = with_node_limit(&alone, QUICK_NODES);
        let search = Search::new(position.game(), &limits);
        if search.value(position, &budget.under(&limits)).is_err() {
            return budget.check().map(|()| false);
        }
    }
    Ok(true)
}
