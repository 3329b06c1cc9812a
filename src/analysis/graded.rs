//! A player of a given strength whose games repeat exactly, and samples from its play.

use fastrand::Rng;

use super::opponent::Choice;
use super::{Book, Solver, Strength};
use crate::census::List;
use crate::game::Position;
use crate::runtime::Limits;

/// The size of a table changes the nodes that a search takes, so it must not depend on the machine.
const MEMORY: u64 = 128 << 20;

/// An opponent to play or to train against, in any game.
///
/// It reads no clock and starts no threads. A move depends only on the position, the strength, the seed
/// and the number of moves that it has chosen before. So a seed repeats its games exactly, and one
/// opponent's games differ from each other.
///
/// ```
/// use inarow::{Game, Opponent, Position, Strength};
///
/// let mut opponent = Opponent::new(Strength::new(0.5)?, 1);
/// let mut position = Position::new(Game::CONNECT4);
/// while let Some(choice) = opponent.choose(&position) {
///     position = position.play(choice.cell)?;
/// }
/// assert!(position.outcome().is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Opponent {
    solver: Solver,
    strength: Strength,
    seed: u64,
    moves_chosen: u64,
}

impl Opponent {
    /// `strength` is a [`Strength`] or a [`Level`](crate::Level).
    pub fn new(strength: impl Into<Strength>, seed: u64) -> Self {
        Self {
            solver: Solver::new(Limits::default().with_threads(1).with_memory(MEMORY)),
            strength: strength.into(),
            seed,
            moves_chosen: 0,
        }
    }

    /// Looks up the openings of `book`'s game there. In WebAssembly it has no book until it is given one.
    #[must_use]
    pub fn with_book(self, book: Book) -> Self {
        Self {
            solver: self.solver.with_book(book),
            ..self
        }
    }

    /// Goes on as it would after choosing so many `moves`. That restores a stored opponent.
    #[must_use]
    pub fn with_moves_chosen(self, moves: u64) -> Self {
        Self {
            moves_chosen: moves,
            ..self
        }
    }

    /// How many moves it has chosen.
    pub fn moves_chosen(&self) -> u64 {
        self.moves_chosen
    }

    /// Its next move, or `None` if the game is over.
    pub fn choose(&mut self, position: &Position) -> Option<Choice> {
        self.choose_within(position, &Limits::default())
    }

    /// The same, but it also keeps to the time of `limits`, and can be cancelled through them. A move
    /// that they cut short may be a weaker one, and need not repeat.
    pub fn choose_within(&mut self, position: &Position, limits: &Limits) -> Option<Choice> {
        let seed = mix(mix(self.seed).wrapping_add(self.moves_chosen));
        let choice = self.choose_by(position, seed, limits)?;
        self.moves_chosen = self.moves_chosen.wrapping_add(1);
        Some(choice)
    }

    /// The move that `seed` alone picks.
    fn choose_by(&self, position: &Position, seed: u64, limits: &Limits) -> Option<Choice> {
        let limits = limits.clone().with_threads(1).with_memory(MEMORY);
        let solver = self.solver.with_level(self.strength, seed);
        solver.with_limits(limits).repeatable().choose(position)
    }
}

/// Makes neighbouring numbers share nothing.
fn mix(number: u64) -> u64 {
    Rng::with_seed(number).u64(..)
}

impl List {
    /// A sample comes from games between two [`Opponent`]s of this strength, which look far more like
    /// real games than those of random moves do. For a position, the ply is drawn first.
    #[must_use]
    pub fn from_play(self, strength: impl Into<Strength>) -> Self {
        let player = Opponent::new(strength, 0);
        self.played_by(move |position, seed, limits| {
            let choice = player.choose_by(position, seed, limits);
            choice.expect("an unfinished game has a move").cell
        })
    }
}
