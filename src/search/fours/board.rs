//! The rules, as the search for fours needs them: where a stone may go, what makes a line, and what
//! the defender can do about a four. The search itself knows no rule.

use crate::evaluate::Side::{self, Attacker, Defender};
use crate::evaluate::{Gaps, Stones, stones_of};
use crate::game::{Geometry, MAX_WORDS, Player, Position, RenjuBoard, WideBits};

/// What a stone adds to the lack of a line that it spoils. It is more than any line's length.
const SPOILT: u16 = 32;

/// What the attacker's move leaves the defender.
pub(super) enum Reply {
    /// The move was no four, or the defender can make a line first.
    Escape,
    /// Every other move lets the attacker make a line.
    Block(usize),
    /// A block stops only one of two threats. Where the block is a foul, another move stands for it.
    Beaten { block: usize, last: usize },
    /// Every move is a foul, as this block is.
    Foul(usize),
}

/// What it takes to undo a move.
pub(super) struct Played {
    side: Side,
    cell: usize,
    fours: usize,
    threes: usize,
}

/// A position of a game in which a line wins. Lines go by their places in [`Geometry::lines`].
pub(super) struct Board {
    geometry: Geometry<MAX_WORDS>,
    /// For each cell, the lines through it.
    through: Vec<Vec<u16>>,
    /// By side and cell, the lines that the side's stone there would make too long.
    flanked: [Vec<Vec<u16>>; 2],
    /// The side that can foul, under renju.
    black: Option<Side>,
    stones: Stones<MAX_WORDS>,
    /// By side and line, the stones that it lacks, and [`SPOILT`] for each stone that spoils it.
    lacks: [Vec<u16>; 2],
    /// By side, the lines that have come to lack one stone, and two. A line stays listed until that
    /// move is undone, so only its lack says whether it still does.
    fours: [Vec<u16>; 2],
    threes: [Vec<u16>; 2],
}

impl Board {
    /// The attacker is the player to move.
    pub(super) fn new(position: &Position) -> Self {
        let game = position.game();
        let geometry = Geometry::new(game.lines_of(Player::A));
        let mut through = vec![Vec::new(); game.cells()];
        let mut flanked = through.clone();
        let mut lines = 0;
        for direction in geometry.directions() {
            for start in direction.starts {
                for cell in direction.line(start, game.k()) {
                    through[cell].push(lines);
                }
                for cell in direction.flanks(start, game.k()) {
                    flanked[cell].push(lines);
                }
                lines += 1;
            }
        }
        let listed_if = |lack| (0..lines).filter(|_| game.k() == lack).collect();
        let black = (game.renju()).then(|| Side::to_move(position, Player::A));
        let flanked = Side::BOTH.map(|side| match black {
            Some(black) if side != black => vec![Vec::new(); game.cells()],
            _ => flanked.clone(),
        });
        let mut board = Self {
            geometry,
            through,
            flanked,
            black,
            stones: [WideBits::EMPTY; 2],
            lacks: Side::BOTH.map(|_| vec![game.k() as u16; lines.into()]),
            fours: Side::BOTH.map(|_| listed_if(1)),
            threes: Side::BOTH.map(|_| listed_if(2)),
        };
        let stones = stones_of::<MAX_WORDS>(position, position.mover());
        for side in Side::BOTH {
            for cell in stones[side] {
                board.play(side, cell);
            }
        }
        board
    }

    pub(super) fn stones(&self) -> Stones<MAX_WORDS> {
        self.stones
    }

    /// The cells that the player to move may take.
    fn legal_moves(&self) -> WideBits {
        self.geometry
            .playable(self.stones[Attacker] | self.stones[Defender])
    }

    /// Whether the attacker can win on a move of the defender's, who may have only fouls left.
    pub(super) fn defender_can_foul(&self) -> bool {
        self.black == Some(Defender)
    }

    pub(super) fn is_foul(&self, side: Side, cell: usize) -> bool {
        let board = || RenjuBoard::new(self.stones[side], self.stones[side.other()]);
        self.black == Some(side) && board().is_foul(cell)
    }

    /// The legal moves with which `side` would make a line.
    pub(super) fn wins(&self, side: Side) -> WideBits {
        let mut cells = WideBits::EMPTY;
        for line in self.listed(side, &self.fours, 1) {
            cells |= line;
        }
        cells & self.legal_moves()
    }

    /// At least every four of an attacker who cannot make a line at once.
    pub(super) fn attacks(&self) -> WideBits {
        self.gaps_of_threes().all & self.safe_moves()
    }

    /// At least each of those fours that wins with the move after.
    pub(super) fn forks(&self) -> WideBits {
        if self.defender_can_foul() {
            return self.attacks();
        }
        self.gaps_of_threes().shared & self.safe_moves()
    }

    /// The gaps of the attacker's lines that lack two. Under gravity every cell counts, since a stone
    /// and its block can each open the cell above to a threat that was there already.
    fn gaps_of_threes(&self) -> Gaps<MAX_WORDS> {
        let mut all = WideBits::EMPTY;
        let mut shared = WideBits::EMPTY;
        for line in self.listed(Attacker, &self.threes, 2) {
            shared |= all & line;
            all |= line;
        }
        if self.geometry.game.gravity() {
            all = self.geometry.full;
            shared = all;
        }
        Gaps { all, shared }
    }

    /// The attacker's legal moves that leave none of the defender's threats standing.
    fn safe_moves(&self) -> WideBits {
        let must_block = self.wins(Defender);
        match must_block.len() {
            0 => self.legal_moves(),
            1 => must_block,
            _ => WideBits::EMPTY,
        }
    }

    /// The defender's best answer to the attacker's move, which made no line.
    pub(super) fn reply(&self) -> Reply {
        if !self.wins(Defender).is_empty() {
            return Reply::Escape;
        }
        let mut threats = self.wins(Attacker).into_iter();
        match (threats.next(), threats.next()) {
            (None, _) => Reply::Escape,
            (Some(block), last) if self.is_foul(Defender, block) => {
                let mut others = last.into_iter().chain(self.legal_moves());
                match others.find(|&cell| !self.is_foul(Defender, cell)) {
                    Some(other) => Reply::Beaten {
                        block: other,
                        last: block,
                    },
                    None => Reply::Foul(block),
                }
            }
            (Some(block), None) => Reply::Block(block),
            (Some(block), Some(last)) => Reply::Beaten { block, last },
        }
    }

    /// Plays a stone that makes no line.
    pub(super) fn play(&mut self, side: Side, cell: usize) -> Played {
        let played = Played {
            side,
            cell,
            fours: self.fours[side].len(),
            threes: self.threes[side].len(),
        };
        self.stones[side] = self.stones[side].with(cell);
        for &line in &self.through[cell] {
            self.lacks[side.other()][usize::from(line)] += SPOILT;
            let lack = &mut self.lacks[side][usize::from(line)];
            *lack -= 1;
            match lack {
                1 => self.fours[side].push(line),
                2 => self.threes[side].push(line),
                _ => {}
            }
        }
        for &line in &self.flanked[side][cell] {
            self.lacks[side][usize::from(line)] += SPOILT;
        }
        played
    }

    /// Takes back the latest move.
    pub(super) fn undo(&mut self, played: Played) {
        let Played { side, cell, .. } = played;
        self.stones[side] = self.stones[side].without(cell);
        for &line in &self.through[cell] {
            self.lacks[side.other()][usize::from(line)] -= SPOILT;
            self.lacks[side][usize::from(line)] += 1;
        }
        for &line in &self.flanked[side][cell] {
            self.lacks[side][usize::from(line)] -= SPOILT;
        }
        self.fours[side].truncate(played.fours);
        self.threes[side].truncate(played.threes);
    }

    /// The cells of each line in `side`'s list that still has this `lack`.
    fn listed(
        &self,
        side: Side,
        lists: &[Vec<u16>; 2],
        lack: u16,
    ) -> impl Iterator<Item = WideBits> {
        let cells = self.geometry.lines();
        let lines = lists[side].iter().map(|&line| usize::from(line));
        lines
            .filter(move |&line| self.lacks[side][line] == lack)
            .map(|line| cells[line])
    }
}
