//! A first look at a position with no network: a *rollout* plays the game to its end, greedily.
//!
//! It serves misère, where a game is a long race to keep safe moves in hand. One move changes that
//! race so little that self-play learns nothing from it, while a rollout counts it out. It also serves
//! the lengths of line that the networks do not know.

use fastrand::Rng;

use super::assess::{Assessment, Assessor, Estimate};
use super::tactics::{Tactician, Tactics};
use super::turn::Turn;
use crate::evaluate::playing::input::Move;
use crate::game::{Bits, Game, Geometry, MAX_WORDS};

/// The weight of a line that lacks one stone. No sum of other lines' weights comes up to it.
const COMPLETES: i32 = 1 << 23;
/// The weight of a line that lacks two. Each further stone that it lacks divides that by eight.
const NEARLY: i32 = 1 << 15;

fn line_weight(lack: usize) -> i32 {
    match lack {
        0 => 0,
        1 => COMPLETES,
        _ => NEARLY >> (3 * (lack - 2)).min(15),
    }
}

/// Each pair is for the player to move at the start of the rollout, and for the other.
#[derive(Clone)]
struct Weights {
    /// For each line, the stones in it.
    stones: Vec<[u8; 2]>,
    /// For each cell, the weight of the open lines through it. It takes no account of exact k.
    cells: Vec<[i32; 2]>,
}

pub(super) struct ByRollout {
    geometry: Geometry<MAX_WORDS>,
    /// Only under renju, to keep fouls out of the moves. The rollouts themselves know of none.
    tactician: Option<Tactician<MAX_WORDS>>,
    /// The cells of each line, and the lines through each cell.
    lines: Vec<Vec<u16>>,
    through: Vec<Vec<u16>>,
    empty_board: Weights,
    weights: Weights,
    playable: Vec<u16>,
    moves: Vec<Move>,
    policy: Vec<f32>,
}

impl ByRollout {
    pub(super) fn new(game: Game) -> Self {
        let geometry = Geometry::new(game);
        let mut lines = Vec::new();
        let mut through = vec![Vec::new(); game.cells()];
        for &line in geometry.lines() {
            for cell in line {
                through[cell].push(lines.len() as u16);
            }
            lines.push(line.into_iter().map(|cell| cell as u16).collect());
        }
        let weight = |lines: &Vec<u16>| [lines.len() as i32 * line_weight(game.k()); 2];
        let empty_board = Weights {
            stones: vec![[0; 2]; lines.len()],
            cells: through.iter().map(weight).collect(),
        };
        Self {
            geometry,
            tactician: game.renju().then(|| Tactician::new(game)).flatten(),
            lines,
            through,
            weights: empty_board.clone(),
            empty_board,
            playable: Vec::new(),
            moves: Vec::new(),
            policy: Vec::new(),
        }
    }

    fn place(&mut self, player: usize, cell: usize) {
        let k = self.geometry.game.k();
        let weight = |own: u8, other: u8| {
            if other > 0 {
                0
            } else {
                line_weight(k - usize::from(own))
            }
        };
        for &line in &self.through[cell] {
            let stones = &mut self.weights.stones[usize::from(line)];
            let before = *stones;
            stones[player] += 1;
            let change = [0, 1].map(|own| {
                weight(stones[own], stones[1 - own]) - weight(before[own], before[1 - own])
            });
            if change != [0; 2] {
                for &cell in &self.lines[usize::from(line)] {
                    let weights = &mut self.weights.cells[usize::from(cell)];
                    weights[0] += change[0];
                    weights[1] += change[1];
                }
            }
        }
    }

    /// How bad a move looks.
    fn cost(&self, player: usize, cell: u16) -> i32 {
        let weights = self.weights.cells[usize::from(cell)];
        let own = weights[player];
        let other = weights[1 - player];
        if self.geometry.game.misere() {
            // A cell that the opponent cannot take will keep, so it is better saved for later.
            own + other.min(8 * NEARLY) / 2
        } else {
            -own - other.min(COMPLETES) / 2
        }
    }

    /// Plays `player`'s cheapest move, and says whether that made a line. `None` if the board is full.
    fn play_greedily(&mut self, player: usize) -> Option<bool> {
        let costs = self.playable.iter().map(|&cell| self.cost(player, cell));
        let (at, _) = costs.enumerate().min_by_key(|&(_, cost)| cost)?;
        let cell = usize::from(self.playable.swap_remove(at));
        let game = self.geometry.game;
        if game.gravity() && cell >= game.cols() {
            self.playable.push((cell - game.cols()) as u16);
        }
        let makes_line = self.weights.cells[cell][player] >= COMPLETES;
        self.place(player, cell);
        Some(makes_line)
    }

    fn tactics(&mut self, turn: &Turn, playable: Bits<MAX_WORDS>) -> Option<Tactics<MAX_WORDS>> {
        if let Some(tactician) = &mut self.tactician {
            return Some(tactician.look(turn));
        }
        let stones @ [own, other] = turn.stones();
        let completions = stones.map(|stones| self.geometry.completions(stones) & !(own | other));
        Tactics::of_lines(self.geometry.game, playable, completions)
    }

    /// The mover's expected score. A longer rollout says less, and a wider margin more.
    fn roll_out(&mut self) -> f32 {
        let mut plies = 0;
        let last_mover = loop {
            match self.play_greedily(plies % 2) {
                Some(true) => break plies % 2,
                Some(false) => plies += 1,
                None => return 0.5,
            }
        };
        let mut winner = last_mover;
        let mut margin = 1.0;
        if self.geometry.game.misere() {
            winner = 1 - last_mover;
            while self.play_greedily(winner) == Some(false) {
                margin += 1.0;
            }
        }
        let lead = if winner == 0 { margin } else { -margin };
        1.0 / (1.0 + (-3.0 * lead / (1.0 + plies as f32).sqrt()).exp())
    }
}

impl Assessor for ByRollout {
    fn assess(&mut self, turn: &Turn) -> Assessment<'_> {
        let game = self.geometry.game;
        let stones @ [own, other] = turn.stones();
        let playable = self.geometry.playable(own | other);
        let moves = match self.tactics(turn, playable) {
            Some(Tactics::Decided(result, cell)) => return Assessment::Decided(result, cell),
            Some(Tactics::Moves { moves, .. }) => moves,
            None => playable,
        };
        self.weights
            .stones
            .copy_from_slice(&self.empty_board.stones);
        self.weights.cells.copy_from_slice(&self.empty_board.cells);
        for (player, stones) in stones.into_iter().enumerate() {
            stones.into_iter().for_each(|cell| self.place(player, cell));
        }

        // The order of the cells breaks ties, and differs from one position to the next.
        self.playable.clear();
        self.playable
            .extend(playable.into_iter().map(|cell| cell as u16));
        Rng::with_seed(turn.key).shuffle(&mut self.playable);
        let mut ranked = self.playable.clone();
        ranked.retain(|&cell| moves.contains(cell.into()));
        ranked.sort_by_cached_key(|&cell| self.cost(0, cell));
        self.moves = ranked.iter().map(|&cell| Move { cell, row: 0 }).collect();
        self.policy = (0..ranked.len())
            .map(|rank| (rank as f32 + 2.0).powi(-2))
            .collect();
        let total: f32 = self.policy.iter().sum();
        self.policy.iter_mut().for_each(|prior| *prior /= total);
        Assessment::Open(Estimate {
            value: self.roll_out(),
            moves: &self.moves,
            policy: &self.policy,
            // With few moves left, any of them may be the one that matters.
            is_narrow: game.gravity() || ranked.len() <= 16,
        })
    }
}
