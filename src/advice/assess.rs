//! A first look at a position: its tactics if they settle it, and else the network's estimate.

use super::rollout::ByRollout;
use super::tactics::{Tactician, Tactics};
use super::turn::Turn;
use crate::evaluate::Side::Attacker;
use crate::evaluate::playing::input::Move;
use crate::evaluate::playing::{Activations, Encoder, Family, Input, Network, Situation};
use crate::game::{Game, MAX_WORDS, Player};
use crate::runtime::CpuPath;
use crate::search::threats::tactics::WinningMove;

/// A result that the search takes for certain, for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decided {
    /// In about so many plies.
    Won(u16),
    Lost(u16),
    Drawn,
}

impl Decided {
    pub(super) fn value(self) -> f32 {
        match self {
            Self::Won(_) => 1.0,
            Self::Lost(_) => 0.0,
            Self::Drawn => 0.5,
        }
    }

    /// The same for the player who moved into the position.
    pub(super) fn before(self) -> Self {
        match self {
            Self::Won(plies) => Self::Lost(plies + 1),
            Self::Lost(plies) => Self::Won(plies + 1),
            Self::Drawn => Self::Drawn,
        }
    }
}

/// What a first look shows.
pub(crate) enum Assessment<'a> {
    /// With the move to play, unless the board is full.
    Decided(Decided, Option<usize>),
    /// Every other move loses at once.
    Forced(usize),
    Open(Estimate<'a>),
}

pub(crate) struct Estimate<'a> {
    /// The moves worth a look.
    pub(crate) moves: &'a [Move],
    /// For each of those, how likely it is to be the best.
    pub(crate) policy: &'a [f32],
    /// The mover's expected score.
    pub(crate) value: f32,
    /// Whether the moves are so few, or so much needed, that none should be dropped.
    pub(crate) is_narrow: bool,
}

/// One thread's boards and buffers, for one game.
pub(crate) trait Assessor: Send {
    /// The game must not have been won.
    fn assess(&mut self, turn: &Turn) -> Assessment<'_>;

    /// A win for the mover by continuous threats, if one is found within `nodes`.
    fn win_by_threats(&mut self, _turn: &Turn, _nodes: u64) -> Option<WinningMove> {
        None
    }

    /// How good the move to `cell` looks at a glance, in the `turn` that was last assessed.
    fn appeal(&self, _turn: &Turn, _cell: usize) -> u32 {
        0
    }

    /// What the network was given for the last estimate, which a trainer needs.
    #[cfg_attr(not(any(test, feature = "train")), expect(unused))]
    fn last_input(&self) -> Option<&Input> {
        None
    }
}

pub(super) fn assessor(game: Game) -> Box<dyn Assessor> {
    let by_network = Family::of(game).and_then(|family| by_network(game, family.network()?));
    by_network.unwrap_or_else(|| Box::new(ByRollout::new(game)))
}

/// The network's `value` for `mover`. It has learnt from gomoku, so under renju it overrates Black.
fn allowing_for_fouls(game: Game, mover: Player, value: f32) -> f32 {
    /// What Black's odds are multiplied by. From openings that the network finds even, Black scores
    /// about three in ten against this engine.
    const BLACKS_HANDICAP: f32 = 0.45;
    let factor = match mover {
        _ if !game.renju() => return value,
        Player::A => BLACKS_HANDICAP,
        Player::B => BLACKS_HANDICAP.recip(),
    };
    factor * value / (factor * value + 1.0 - value)
}

/// `None` unless lines are 3 to 8 cells long.
pub(crate) fn by_network(game: Game, network: &Network) -> Option<Box<dyn Assessor + '_>> {
    if game.cells() <= 256 {
        ByNetwork::<4>::boxed(game, network)
    } else {
        ByNetwork::<MAX_WORDS>::boxed(game, network)
    }
}

struct ByNetwork<'a, const N: usize> {
    game: Game,
    network: &'a Network,
    tactician: Tactician<N>,
    encoder: Encoder,
    activations: Activations,
}

impl<'a, const N: usize> ByNetwork<'a, N> {
    fn boxed(game: Game, network: &'a Network) -> Option<Box<dyn Assessor + 'a>> {
        Some(Box::new(Self {
            game,
            network,
            tactician: Tactician::new(game)?,
            encoder: Encoder::new(game),
            activations: Activations::default(),
        }))
    }
}

impl<const N: usize> Assessor for ByNetwork<'_, N> {
    fn assess(&mut self, turn: &Turn) -> Assessment<'_> {
        let situation = match self.tactician.look(turn) {
            Tactics::Decided(result, cell) => return Assessment::Decided(result, cell),
            Tactics::Moves {
                moves,
                is_threatened,
            } => Situation {
                boards: self.tactician.boards(turn),
                moves,
                is_threatened,
            },
        };
        if let (Some(only), 1) = (situation.moves.first(), situation.moves.len()) {
            return Assessment::Forced(only);
        }
        CpuPath::best().run(
            #[inline(always)]
            || self.encoder.encode(&situation),
        );
        if self.game.renju() {
            // The network's players are the mover and then the opponent, and Black is A.
            self.encoder
                .hide(turn.mover.index(), self.tactician.fouls());
        }
        self.network
            .evaluate(&self.encoder.input, &mut self.activations);
        Assessment::Open(Estimate {
            moves: &self.encoder.input.moves,
            policy: &self.activations.policy,
            value: allowing_for_fouls(self.game, turn.mover, self.activations.value),
            is_narrow: situation.is_threatened || self.game.gravity(),
        })
    }

    fn win_by_threats(&mut self, turn: &Turn, nodes: u64) -> Option<WinningMove> {
        self.tactician.win_by_threats(turn, nodes)
    }

    /// Building counts for more than blocking.
    fn appeal(&self, turn: &Turn, cell: usize) -> u32 {
        let [own, other] = self.tactician.boards(turn);
        3 * own.line_weight(Attacker, cell) + 2 * other.line_weight(Attacker, cell)
    }

    fn last_input(&self) -> Option<&Input> {
        Some(&self.encoder.input)
    }
}
