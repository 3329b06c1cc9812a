//! What can be told about a position with no estimate: wins at once, forced blocks, and wins by
//! continuous fours.

use std::sync::Arc;

use super::assess::Decided;
use super::turn::Turn;
use crate::evaluate::Side::Attacker;
use crate::evaluate::{LineCounts, LineMap};
use crate::game::{Bits, Game, Geometry, LocalDefence, Player};
use crate::search::pruning::Pruning;
use crate::search::threats::searcher::Searcher;
use crate::search::threats::tactics::WinningMove;

/// The nodes that a search for continuous fours may take, at every position.
const VCF_NODES: u64 = 60;

/// What the tactics leave.
pub(super) enum Tactics<const N: usize> {
    /// With the move to play, unless the board is full.
    Decided(Decided, Option<usize>),
    /// Every move but these loses.
    Moves {
        moves: Bits<N>,
        /// Whether the opponent would win by continuous fours after a pass.
        is_threatened: bool,
    },
}

impl<const N: usize> Tactics<N> {
    /// What follows from the cells that would make a line for the mover, and those that would for the
    /// opponent. `None` if they leave a free choice on an open board.
    pub(super) fn of_lines(
        game: Game,
        playable: Bits<N>,
        [own, other]: [Bits<N>; 2],
    ) -> Option<Self> {
        let wins = own & playable;
        let blocks = other & playable;
        Some(if playable.is_empty() {
            Self::Decided(Decided::Drawn, None)
        } else if game.misere() {
            Self::only(playable & !own, playable, 1)
        } else if !wins.is_empty() {
            Self::Decided(Decided::Won(1), wins.first())
        } else if blocks.len() > 1 {
            Self::Decided(Decided::Lost(2), blocks.first())
        } else if !blocks.is_empty() {
            Self::only(blocks, blocks, 2)
        } else if game.gravity() {
            // A stone just below the opponent's threat lets them make the line.
            Self::only(playable & !(other << game.cols()), playable, 2)
        } else {
            return None;
        })
    }

    /// `moves`, or if there are none, a loss in so many `plies` by one of `playable`.
    pub(super) fn only(moves: Bits<N>, playable: Bits<N>, plies: u16) -> Self {
        if moves.is_empty() {
            return Self::Decided(Decided::Lost(plies), playable.first());
        }
        Self::Moves {
            moves,
            is_threatened: false,
        }
    }

    /// The same without `fouls`. A lost game goes on with one only if all the `playable` cells are.
    fn without(self, fouls: Bits<N>, playable: Bits<N>) -> Self {
        let plies = match self {
            Self::Moves {
                moves,
                is_threatened,
            } if !moves.is_subset(fouls) => {
                let moves = moves & !fouls;
                return Self::Moves {
                    moves,
                    is_threatened,
                };
            }
            Self::Moves {
                is_threatened: true,
                ..
            } => 4,
            Self::Moves { .. } => 2,
            Self::Decided(Decided::Lost(plies), Some(cell)) if fouls.contains(cell) => plies,
            Self::Decided(..) => return self,
        };
        let cell = (playable & !fouls).first().or(playable.first());
        Self::Decided(Decided::Lost(plies), cell)
    }
}

/// A board for each player, with that player as its attacker. Each keeps its own player, so it changes
/// little from one position to the next.
pub(super) struct Tactician<const N: usize> {
    geometry: Geometry<N>,
    boards: Boards<N>,
}

enum Boards<const N: usize> {
    /// Where the rules allow searches for wins by threats.
    Searched(Box<[Searcher<N>; 2]>),
    Counted([Box<LineCounts<N>>; 2]),
}

/// The mover's of the two, and then the opponent's.
fn mover_first<T>([a, b]: [T; 2], turn: &Turn) -> [T; 2] {
    if turn.mover == Player::A {
        [a, b]
    } else {
        [b, a]
    }
}

impl<const N: usize> Tactician<N> {
    /// `None` unless lines are 3 to 8 cells long.
    pub(super) fn new(game: Game) -> Option<Self> {
        let map = Arc::new(LineMap::new(game)?);
        let boards = match Player::BOTH.map(|player| LocalDefence::against(player, game)) {
            [Some(a), Some(b)] => {
                let searcher = |defence| Searcher::new(defence, map.clone(), Pruning::default());
                Boards::Searched(Box::new([a, b].map(searcher)))
            }
            _ => Boards::Counted(
                Player::BOTH.map(|_| LineCounts::new(map.clone(), [game.exact(); 2])),
            ),
        };
        Some(Self {
            geometry: Geometry::new(game),
            boards,
        })
    }

    /// The mover's board and the opponent's, as the last look left them.
    pub(super) fn boards(&self, turn: &Turn) -> [&LineCounts<N>; 2] {
        let boards = match &self.boards {
            Boards::Searched(searchers) => searchers.each_ref().map(|it| &*it.board),
            Boards::Counted(boards) => boards.each_ref().map(|it| &**it),
        };
        mover_first(boards, turn)
    }

    fn load(&mut self, turn: &Turn) {
        let boards = match &mut self.boards {
            Boards::Searched(searchers) => searchers.each_mut().map(|it| &mut it.board),
            Boards::Counted(boards) => boards.each_mut(),
        };
        let [own, other] = turn.stones();
        let [movers, opponents] = mover_first(boards, turn);
        movers.load([own, other]);
        opponents.load([other, own]);
    }

    pub(super) fn look(&mut self, turn: &Turn) -> Tactics<N> {
        self.load(turn);
        let [own, other] = turn.stones();
        let playable = self.geometry.playable(own | other);
        let tactics = self.threats(turn, playable);
        if self.geometry.game.renju() && turn.mover == Player::A {
            tactics.without(self.fouls(), playable)
        } else {
            tactics
        }
    }

    /// Black's fouls, on the boards as the last look left them.
    pub(super) fn fouls(&self) -> Bits<N> {
        match &self.boards {
            Boards::Searched(searchers) => {
                let whites = &searchers[Player::B.index()];
                whites.defenders_fouls(whites.board.empty())
            }
            Boards::Counted(_) => Bits::EMPTY,
        }
    }

    /// What each side's threats leave of the `playable` cells, on the boards as they are loaded.
    fn threats(&mut self, turn: &Turn, playable: Bits<N>) -> Tactics<N> {
        let completions = self.boards(turn).map(|board| board.gaps(Attacker, 1));
        if let Some(tactics) = Tactics::of_lines(self.geometry.game, playable, completions) {
            return tactics;
        }
        let mut defences = None;
        if let Boards::Searched(searchers) = &mut self.boards {
            let [movers, opponents] = mover_first(searchers.each_mut(), turn);
            if let Some(win) = movers.win_by_fours(VCF_NODES) {
                return Tactics::Decided(Decided::Won(win.plies), Some(win.cell));
            }
            defences = opponents.defences_against_fours(VCF_NODES);
        }
        Tactics::Moves {
            moves: defences.unwrap_or(playable),
            is_threatened: defences.is_some(),
        }
    }

    pub(super) fn win_by_threats(&mut self, turn: &Turn, nodes: u64) -> Option<WinningMove> {
        self.load(turn);
        match &mut self.boards {
            Boards::Searched(searchers) => searchers[turn.mover.index()].win_by_threats(nodes),
            Boards::Counted(_) => None,
        }
    }
}
