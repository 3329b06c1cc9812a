//! What each rule set allows a prover to assume.
//!
//! A value of one of these types is the proof that its assumption holds for a game. Only this file
//! makes them, by matches on [`Rules`] with no `..` and no `_` arm, so a new rule does not compile
//! until each has been thought about. A prover's constructor demands the ones that it relies on.
//!
//! | Assumption | What rests on it |
//! |---|---|
//! | [`Monotone`] | The complete search without gravity, with its zones; Maker-Breaker |
//! | [`MonotoneDefence`] | Pairings; the weak game |
//! | [`LocalDefence`] | VCF, VCT and their relevance zones |
//! | [`SwappableColours`] | Tables that both players share; engines that count stones to tell whose turn it is |
//! | [`StrategyStealing`] | The second player cannot win from the empty board |
//! | [`FollowUpPlay`] | The search with gravity |
//! | [`Forgettable`] | Alpha-beta's table keys |

use super::Goal::{AvoidLine, MakeLine};
use super::Length::{AtLeast, Exactly, Renju};
use super::Placement::{Free, Gravity};
use super::{Game, Player, Rules};

/// An extra stone never hurts its owner, and never helps the opponent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Monotone(Game);

impl Monotone {
    pub(crate) fn of(game: Game) -> Option<Self> {
        match game.rules() {
            Rules(Free, MakeLine, AtLeast) => Some(Self(game)),
            // A stone spoils its owner's lines that it lies just beyond.
            Rules(Free, MakeLine, Exactly) => None,
            // A stone opens the cell above it to the opponent.
            Rules(Gravity, MakeLine, AtLeast | Exactly) => None,
            // A stone brings its owner nearer to a line, which loses.
            Rules(Free | Gravity, AvoidLine, AtLeast | Exactly) => None,
            // A black stone can make a foul of a cell that Black needs.
            Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => None,
        }
    }

    pub(crate) fn game(self) -> Game {
        self.0
    }

    /// The monotone rules are the same for both players.
    pub(crate) fn colours(self) -> SwappableColours {
        SwappableColours(())
    }

    /// What holds for both players holds for either as the defender.
    pub(crate) fn against(self, attacker: Player) -> MonotoneDefence {
        MonotoneDefence {
            game: self.0,
            attacker,
        }
    }
}

/// An extra stone never hurts the defender against one attacker, once the defender's longer runs are
/// counted as lines. The defender may take any empty cell, and that does nothing to the attacker but
/// block the lines through it. The attacker wins only by making a line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MonotoneDefence {
    game: Game,
    attacker: Player,
}

impl MonotoneDefence {
    pub(crate) fn against(attacker: Player, game: Game) -> Option<Self> {
        match (game.rules(), attacker) {
            // Under exact k a stone can spoil only its owner's lines, and the defender is given those.
            (Rules(Free, MakeLine, AtLeast | Exactly), Player::A | Player::B) => {
                Some(Self { game, attacker })
            }
            // A stone opens the cell above it to the attacker.
            (Rules(Gravity, MakeLine, AtLeast | Exactly), Player::A | Player::B) => None,
            // The attacker wins by the defender's lines.
            (Rules(Free | Gravity, AvoidLine, AtLeast | Exactly), Player::A | Player::B) => None,
            // A white stone can make a foul legal, and Black may not be able to take a cell.
            (Rules(Free | Gravity, MakeLine | AvoidLine, Renju), Player::A | Player::B) => None,
        }
    }

    pub(crate) fn game(self) -> Game {
        self.game
    }

    pub(crate) fn attacker(self) -> Player {
        self.attacker
    }
}

/// A stone of the defender's matters to one attacker only by the lines through it, and by any ruling on
/// a foul that looks at its cell. So a win that notes those cells stands wherever else the defender
/// gains or loses a stone. Without fouls, this is [`MonotoneDefence`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct LocalDefence {
    game: Game,
    attacker: Player,
}

impl From<MonotoneDefence> for LocalDefence {
    fn from(MonotoneDefence { game, attacker }: MonotoneDefence) -> Self {
        Self { game, attacker }
    }
}

impl LocalDefence {
    pub(crate) fn against(attacker: Player, game: Game) -> Option<Self> {
        match game.rules() {
            Rules(Free | Gravity, MakeLine | AvoidLine, AtLeast | Exactly) => {
                MonotoneDefence::against(attacker, game).map(Self::from)
            }
            // A ruling looks only along the rows through its cell, and through those that it rules on next.
            Rules(Free, MakeLine, Renju) => Some(Self { game, attacker }),
            // There are no such games.
            Rules(Free, AvoidLine, Renju) | Rules(Gravity, MakeLine | AvoidLine, Renju) => None,
        }
    }

    pub(crate) fn game(self) -> Game {
        self.game
    }

    pub(crate) fn attacker(self) -> Player {
        self.attacker
    }

    /// The player who can lose by a foul, if either can.
    pub(crate) fn fouler(self) -> Option<Player> {
        match self.game.rules() {
            Rules(Free | Gravity, MakeLine | AvoidLine, AtLeast | Exactly) => None,
            Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => Some(Player::A),
        }
    }

    /// Whether a run longer than k fails to be a line of the attacker's.
    pub(crate) fn attacker_needs_exactly_k(self) -> bool {
        match self.game.rules() {
            Rules(Free | Gravity, MakeLine | AvoidLine, AtLeast) => false,
            Rules(Free | Gravity, MakeLine | AvoidLine, Exactly) => true,
            Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => self.attacker == Player::A,
        }
    }
}

/// The rules are the same for both players, so exchanging the colours of the stones and of the turn
/// exchanges the result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SwappableColours(());

impl SwappableColours {
    #[inline]
    pub(crate) fn of(game: Game) -> Option<Self> {
        match game.rules() {
            Rules(Free | Gravity, MakeLine | AvoidLine, AtLeast | Exactly) => Some(Self(())),
            Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => None,
        }
    }
}

/// The second player cannot force a win from the empty board. If they could, the first player would
/// play anywhere and then follow that strategy with the colours swapped, and the spare stone would
/// not hurt. So no first move loses, either.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StrategyStealing(());

impl StrategyStealing {
    pub(crate) fn new(_: Monotone, _: SwappableColours) -> Self {
        Self(())
    }
}

/// Stones drop, and any k in a row win for their owner. So a player can always answer a move by
/// playing on top of it, and a set of cells that holds no line is no use to whoever gets it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FollowUpPlay(Game);

impl FollowUpPlay {
    pub(crate) fn of(game: Game) -> Option<Self> {
        match game.rules() {
            Rules(Gravity, MakeLine, AtLeast) => Some(Self(game)),
            // The cells that the follower is sure of may make a run too long.
            Rules(Gravity, MakeLine, Exactly) => None,
            // They may make a line, which loses.
            Rules(Gravity, AvoidLine, AtLeast | Exactly) => None,
            Rules(Free, MakeLine | AvoidLine, AtLeast | Exactly) => None,
            Rules(Free | Gravity, MakeLine | AvoidLine, Renju) => None,
        }
    }

    pub(crate) fn game(self) -> Game {
        self.0
    }

    /// Its rules are the same for either owner.
    pub(crate) fn colours(self) -> SwappableColours {
        SwappableColours(())
    }
}

/// What can make no difference to the result once it is *dead*: in no line that is still open for
/// either player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Forgettable {
    Nothing,
    /// The colours of dead stones.
    Stones,
    /// Those, and where the dead empty cells are. Only their number matters.
    StonesAndCells,
}

impl Forgettable {
    pub(crate) fn of(game: Game) -> Self {
        match game.rules() {
            Rules(Free, MakeLine | AvoidLine, AtLeast) => Self::StonesAndCells,
            // A dead cell must be filled before the cells above it.
            Rules(Gravity, MakeLine | AvoidLine, AtLeast) => Self::Stones,
            // A stone in no open line may still spoil one.
            Rules(Free | Gravity, MakeLine | AvoidLine, Exactly | Renju) => Self::Nothing,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Cell, Outcome, Position};

    /// Whether `player` can force a win, by trying every move.
    fn wins(position: &Position, player: Player) -> bool {
        let mut results = position.children().map(|(_, child)| wins(&child, player));
        match position.to_move() {
            None => position.outcome() == Some(player.into()),
            Some(mover) if mover == player => results.any(|wins| wins),
            Some(_) => results.all(|wins| wins),
        }
    }

    /// Whether, on some board with A to move, one more stone for A takes A's win away.
    fn a_stone_can_hurt(game: Game) -> bool {
        let stones = [None, Some(Player::A), Some(Player::B)];
        (0..3_usize.pow(game.cells() as u32)).any(|number| {
            let digit = |cell| stones[number / 3_usize.pow(cell as u32) % 3];
            let cells: Vec<_> = (0..game.cells()).map(digit).collect();
            let a_wins = |cells: &[Option<Player>]| {
                let position = Position::set_up(game, cells, Player::A).ok()?;
                position.to_move().map(|_| wins(&position, Player::A))
            };
            let hurts = |cell: usize| {
                let mut more = cells.clone();
                more[cell].replace(Player::A).is_none() && a_wins(&more) == Some(false)
            };
            a_wins(&cells) == Some(true) && (0..game.cells()).any(hurts)
        })
    }

    #[test]
    fn a_stone_can_hurt_just_where_the_game_is_not_monotone() {
        let row = Game::new(1, 7, 3).unwrap();
        let block = Game::new(2, 4, 3).unwrap();
        for game in [
            row,
            block,
            row.with_exact(true),
            row.with_misere(true),
            block.with_gravity(true),
        ] {
            let is_monotone = Monotone::of(game).is_some();
            assert_eq!(a_stone_can_hurt(game), !is_monotone, "{game}");
        }
    }

    #[test]
    fn swapping_colours_swaps_the_result() {
        let cells = [Some(Player::B), Some(Player::B), None, None];
        let game = Game::new(1, 4, 3).unwrap();
        let position = Position::set_up(game, &cells, Player::B).unwrap();
        let swap = SwappableColours::of(game).unwrap().alignment(&position);
        let aligned = swap.apply(&position);
        assert_eq!(aligned.to_string(), "XX..");
        assert_eq!(aligned.to_move(), Some(Player::A));
        let end = swap.apply(&aligned.play(Cell::new(0, 2)).unwrap());
        assert_eq!(Ok(end), position.play(Cell::new(0, 2)));
        assert_eq!(end.outcome(), Some(Outcome::B));
    }
}
