//! The complete search under renju: can the attacker force a win within so many plies?
//!
//! It tries every move, and rules on each of Black's. It assumes nothing about extra stones, and its
//! table knows each stone's colour. Black wins only on a move of Black's. White can also win on one of
//! Black's, if every empty cell is a foul.

use std::sync::Arc;

use super::engine::TableCap;
use super::open_lines::OpenLines;
use super::portfolio::{CompleteSearch, Finding, Lookahead};
use super::pruning::{Pruning, Rule};
use super::table::{Entry, ProofTable};
use super::worker::Worker;
use crate::evaluate::Side::{self, Attacker, Defender};
use crate::evaluate::{LineCounts, LineMap, stones_of};
use crate::game::renju::WORDS;
use crate::game::{Bits, Game, Geometry, Player, Position, RenjuBoard};
use crate::runtime::{Decoder, Encoder, Stopped, Unusable};

type Cells = Bits<WORDS>;

/// A stone changes the lines through this many cells: its own, and four each way in four directions.
const REACH_OF_A_STONE: usize = 33;
/// A table's key notes who attacks and who moves in this bit of each set, which is past the board.
const FLAG: usize = 255;

pub(super) struct RenjuSearch {
    map: Arc<LineMap<WORDS>>,
    /// Each player's lines.
    lines: [Geometry<WORDS>; 2],
    table: ProofTable<WORDS, 2, 0, KnownPlies>,
    pruning: Pruning,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct KnownPlies {
    /// The attacker has no win within so many.
    too_few: u8,
    /// The attacker has one within so many, or this is `u8::MAX`.
    enough: u8,
}

impl Default for KnownPlies {
    fn default() -> Self {
        Self {
            too_few: 0,
            enough: u8::MAX,
        }
    }
}

#[derive(Clone, Copy)]
struct Node {
    mover: Side,
    /// The most that the win may take. It is no more than the empty cells.
    plies: usize,
    /// Whether the attacker is known to need a line of their own, from here on.
    needs_a_line: bool,
}

struct Verdict {
    is_won: bool,
    /// The mover's best move, or if none helps, one that is no foul.
    cell: Option<usize>,
}

impl RenjuSearch {
    pub(super) fn new(game: Game, bytes: u64, pruning: Pruning) -> Self {
        Self {
            map: Arc::new(LineMap::new(game).expect("a line has five cells")),
            lines: Player::BOTH.map(|player| Geometry::new(game.lines_of(player))),
            table: ProofTable::new(bytes),
            pruning,
        }
    }
}

impl CompleteSearch for RenjuSearch {
    fn search(
        &self,
        position: &Position,
        attacker: Player,
        lookahead: Lookahead,
        worker: &mut Worker<'_>,
    ) -> Result<Finding, Stopped> {
        let is_black = [attacker == Player::A, attacker == Player::B];
        let mut descent = Descent {
            search: self,
            attacker,
            board: LineCounts::new(self.map.clone(), is_black),
            worker,
        };
        descent.board.load(stones_of(position, attacker));
        let empty_cells = position.empty_cells();
        let lengths = match lookahead {
            Lookahead::ToTheEnd => empty_cells..=empty_cells,
            Lookahead::ShortWins(most) => 1..=most.min(empty_cells),
        };
        for plies in lengths {
            let Verdict { is_won, cell } = descent.try_moves(Node {
                mover: Side::to_move(position, attacker),
                plies,
                needs_a_line: attacker == Player::A,
            })?;
            let cell = cell.map(|cell| position.game().cell(cell));
            if is_won {
                return Ok(Finding::Proved { plies, cell });
            } else if plies == empty_cells {
                return Ok(Finding::Refuted { cell });
            }
        }
        Ok(Finding::Pending)
    }

    fn cap_tables(&self, cap: TableCap) -> u64 {
        self.table.cap(cap)
    }

    fn save_tables(&self, out: &mut Encoder<'_>) {
        out.section("renju");
        self.table.save(out);
    }

    fn restore_tables(&self, input: &mut Decoder) -> Result<(), Unusable> {
        input.section("renju")?;
        self.table.restore(input)
    }
}

/// One thread's search for one attacker.
struct Descent<'a, 'b> {
    search: &'a RenjuSearch,
    attacker: Player,
    board: Box<LineCounts<WORDS>>,
    worker: &'a mut Worker<'b>,
}

impl Descent<'_, '_> {
    fn wins(&mut self, mut node: Node) -> Result<bool, Stopped> {
        // A last ply that is the defender's is of use only if it may be a foul.
        let ends_with_defender = (node.mover == Attacker) == node.plies.is_multiple_of(2);
        if node.needs_a_line && ends_with_defender {
            node.plies = node.plies.saturating_sub(1);
        }
        if node.plies <= 2 {
            return Ok(node.plies > 0 && self.try_moves(node)?.is_won);
        }
        let key = self.key(node.mover);
        let table = &self.search.table;
        let known = table.get(&key).map(|entry| entry.notes).unwrap_or_default();
        let plies = node.plies as u8;
        if plies <= known.too_few || plies >= known.enough {
            return Ok(plies >= known.enough);
        }
        let before = self.worker.nodes();
        let is_won = self.try_moves(node)?.is_won;
        table.update(&key, self.worker.nodes() - before, |known| {
            let mut notes = known.map(|entry| entry.notes).unwrap_or_default();
            if is_won {
                notes.enough = notes.enough.min(plies);
            } else {
                notes.too_few = notes.too_few.max(plies);
            }
            Entry { sets: [], notes }
        });
        Ok(is_won)
    }

    fn try_moves(&mut self, mut node: Node) -> Result<Verdict, Stopped> {
        self.worker.tick()?;
        let Node { mover, plies, .. } = node;
        let is_attackers_turn = mover == Attacker;
        if let cell @ Some(_) = self.board.gaps(mover, 1).first() {
            let is_won = is_attackers_turn;
            return Ok(Verdict { is_won, cell });
        }
        let moves = self.moves_to_try(&mut node);
        let child = Node {
            mover: mover.other(),
            plies: plies - 1,
            ..node
        };
        let likeliest = [(Attacker, 2), (Defender, 2), (Attacker, 3), (Defender, 3)]
            .map(|(side, lack)| self.board.gaps(side, lack));
        let choose = |cells: Cells| {
            let mut tiers = likeliest.iter();
            tiers
                .find_map(|&tier| (tier & cells).first())
                .or(cells.first())
        };
        let mut untried = self.worker.moves(&self.key(mover), moves);
        let mut first_tried = None;
        while let Some(cell) = untried.next(moves, choose) {
            // A foul loses at once, so it is never what the mover is looking for.
            if self.is_foul(mover, cell) {
                continue;
            }
            first_tried.get_or_insert(cell);
            let before = self.board.play(mover, cell);
            let is_won = self.wins(child);
            self.board.undo(mover, cell, before);
            if is_won? == is_attackers_turn {
                return Ok(Verdict {
                    is_won: is_attackers_turn,
                    cell: Some(cell),
                });
            }
        }
        Ok(Verdict {
            is_won: !is_attackers_turn,
            cell: first_tried,
        })
    }

    /// For a mover who cannot make a line at once.
    fn moves_to_try(&self, node: &mut Node) -> Cells {
        let pruning = self.search.pruning;
        let mut moves = self.board.empty();
        if node.mover == Attacker && node.plies == 1 {
            return Bits::EMPTY;
        }
        // Any move but a block lets the other player make five, and no five is a foul.
        if pruning.has(Rule::ForcedReplies)
            && node.plies >= 2
            && let Some(block) = self.board.gaps(node.mover.other(), 1).first()
        {
            moves = Bits::single(block);
        }
        if node.mover == Attacker && pruning.has(Rule::Horizon) {
            node.needs_a_line = node.needs_a_line || self.black_has_spare_moves(node.plies);
            if node.needs_a_line {
                moves &= self.moves_in_time(node.plies.div_ceil(2));
            }
        }
        moves
    }

    /// The attacker's moves that leave a line to be made with so many `moves`, this one included.
    fn moves_in_time(&self, moves: usize) -> Cells {
        let has_time_to_spare = |lack| !self.board.gaps(Attacker, lack).is_empty();
        if (1..moves.min(4)).any(has_time_to_spare) {
            return self.board.empty();
        } else if moves <= 3 {
            return self.board.gaps(Attacker, moves);
        }
        let [own, other] = self.board.stones();
        let mut open = self.search.lines[self.attacker.index()].lines_for(own, !other);
        if open.any(|line| (line & !own).len() <= moves) {
            self.board.empty()
        } else {
            Bits::EMPTY
        }
    }

    /// Whether Black, who defends and moves second, is sure of a move that is no foul for so many plies.
    ///
    /// A foul lies in five cells in a row that have two black stones already, and no white one. White's
    /// stones make no such rows, and Black's make them only within their reach.
    fn black_has_spare_moves(&self, plies: usize) -> bool {
        let white_lines = &self.search.lines[Player::B.index()];
        let rows = OpenLines::new(white_lines, self.board.stones());
        let black = Defender as usize;
        let safe_cells = self.board.empty() & !rows.gaps(black, 1..=3);
        let used_up = (plies / 2).saturating_sub(1) * REACH_OF_A_STONE + plies.div_ceil(2);
        safe_cells.len() > used_up || rows.reach(black).is_empty()
    }

    fn is_foul(&self, mover: Side, cell: usize) -> bool {
        let stones = self.board.stones();
        let is_black = (mover == Attacker) == (self.attacker == Player::A);
        let board = RenjuBoard::new(stones[mover], stones[mover.other()]);
        is_black && board.is_foul(cell)
    }

    fn key(&self, mover: Side) -> [Cells; 2] {
        let mut key = self.board.stones();
        if self.attacker == Player::B {
            key[Attacker] = key[Attacker].with(FLAG);
        }
        if mover == Defender {
            key[Defender] = key[Defender].with(FLAG);
        }
        key
    }
}
