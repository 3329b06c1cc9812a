//! One line of output for each position or game.

use clap::ValueEnum;

use crate::bits::MAX_WORDS;
use crate::enumerate::{Entry, Kind};
use crate::limits::Budget;
use crate::notation::Reading;
use crate::position::{BoardError, Position};
use crate::records::{Fields, Labeller, RecordFormat};
use crate::rules::{Cell, Player, Status};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    /// Columns separated by tabs
    #[default]
    Text,
    /// With a header
    Csv,
    /// One JSON object per line
    Jsonl,
}

/// Everything that rows share, worked out once.
pub(super) struct Rows<'a> {
    kind: Kind,
    format: Format,
    /// A row up to its fields, with an empty board; or up to the end of the moves of `from`.
    start: Vec<u8>,
    /// For a position, where in `start` each cell lies.
    places: Vec<usize>,
    /// For a game, each cell and a comma, padded, and the length without the padding.
    names: Vec<([u8; 8], usize)>,
    /// With the default fields, the rest of the row for each status.
    endings: Vec<Vec<u8>>,
    labeller: Labeller,
    budget: &'a Budget<'a>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        kind: Kind,
        from: &Reading,
        fields: &Fields,
        format: Format,
        budget: &'a Budget<'a>,
    ) -> Result<Self, BoardError> {
        let game = from.position.game();
        let start = match (kind, format) {
            (Kind::Positions, Format::Jsonl) => format!(r#"{{"board":"{}""#, Position::new(game)),
            (Kind::Positions, _) => Position::new(game).to_string(),
            (Kind::Games, _) => {
                let opening = match &from.moves {
                    Some(moves) => moves.clone(),
                    None => moves_to(&from.position, budget)?,
                };
                let key = ["[", "\"[", r#"{"moves":["#][format as usize];
                opening
                    .iter()
                    .fold(key.to_owned(), |text, cell| format!("{text}{cell},"))
            }
        };
        let name = |index| {
            let (name, mut padded) = (format!("{},", game.cell(index)), [0; 8]);
            padded[..name.len()].copy_from_slice(name.as_bytes());
            (padded, name.len())
        };
        let mut rows = Self {
            kind,
            format,
            places: start.match_indices('.').map(|(at, _)| at).collect(),
            start: start.into_bytes(),
            names: (0..game.cells()).map(name).collect(),
            endings: Vec::new(),
            labeller: Labeller::new(game, fields, budget.limits),
            budget,
        };
        if *fields == Fields::default() {
            let ending = |status| {
                let mut ending = Vec::new();
                rows.write_fields(&from.position, status, &mut ending);
                ending
            };
            rows.endings = Status::ALL.map(ending).to_vec();
        }
        Ok(rows)
    }

    pub(super) fn header(&self) -> String {
        match (self.format, self.kind) {
            (Format::Csv, Kind::Positions) => format!("board{}\n", self.labeller.csv_header()),
            (Format::Csv, Kind::Games) => format!("moves{}\n", self.labeller.csv_header()),
            _ => String::new(),
        }
    }

    /// Roughly the bytes in a row.
    pub(super) fn usual_length(&self) -> usize {
        match self.kind {
            Kind::Positions => self.start.len() + 32,
            Kind::Games => 8 * self.names.len() + 16,
        }
    }

    /// Appends a whole row, or nothing if a limit left one of its fields unknown.
    pub(super) fn write(&self, entry: &Entry<'_>, out: &mut Vec<u8>) -> bool {
        let row = out.len();
        out.extend_from_slice(&self.start);
        match self.kind {
            Kind::Positions => self.place_stones(&entry.position, &mut out[row..]),
            Kind::Games => self.write_moves(entry.moves, out),
        }
        if let Some(ending) = self.endings.get(entry.status as usize) {
            out.extend_from_slice(ending);
        } else if self.budget.check().is_err()
            || !self.write_fields(&entry.position, entry.status, out)
        {
            out.truncate(row);
            return false;
        }
        true
    }

    fn place_stones(&self, position: &Position, row: &mut [u8]) {
        let (game, board) = (position.game(), position.board::<MAX_WORDS>());
        for player in Player::BOTH {
            let mark = game.mark(player).as_char() as u8;
            let words = board.stones(player).0;
            for (mut word, places) in words.into_iter().zip(self.places.chunks(64)) {
                while word != 0 {
                    row[places[word.trailing_zeros() as usize]] = mark;
                    word &= word - 1;
                }
            }
        }
    }

    fn write_moves(&self, moves: &[u16], out: &mut Vec<u8>) {
        // Copies of one fixed size are much the quicker; each overwrites the padding before it.
        let mut end = out.len();
        out.resize(end + 8 * moves.len(), 0);
        for &cell in moves {
            let (name, length) = &self.names[usize::from(cell)];
            out[end..end + 8].copy_from_slice(name);
            end += length;
        }
        // Every game has a move, so this drops a comma.
        out.truncate(end - 1);
        out.push(b']');
        if self.format == Format::Csv {
            out.push(b'"');
        }
    }

    fn write_fields(&self, position: &Position, status: Status, out: &mut Vec<u8>) -> bool {
        let format = match self.format {
            Format::Jsonl => RecordFormat::Jsonl,
            Format::Text | Format::Csv => RecordFormat::Csv,
        };
        let fields = out.len();
        let complete = self.labeller.append(position, Some(status), format, out);
        match self.format {
            Format::Text => csv_to_tabs(&out.split_off(fields), out),
            Format::Csv => {}
            Format::Jsonl => out.push(b'}'),
        }
        out.push(b'\n');
        complete
    }
}

fn csv_to_tabs(cells: &[u8], out: &mut Vec<u8>) {
    let mut is_quoted = false;
    for &byte in cells {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b',' if !is_quoted => out.push(b'\t'),
            _ => out.push(byte),
        }
    }
}

/// One order of moves that reaches `position`, found by taking moves back.
fn moves_to(position: &Position, budget: &Budget<'_>) -> Result<Vec<Cell>, BoardError> {
    let game = position.game();
    let mut cells: Vec<_> = (0..game.cells())
        .map(|at| position.stone(game.cell(at)))
        .collect();
    let mut moves = Vec::new();
    for ply in (0..position.ply()).rev() {
        let mover = Some(Player::at_ply(ply));
        for at in (0..cells.len()).rev() {
            if cells[at] != mover {
                continue;
            }
            cells[at] = None;
            match Position::from_cells(game, &cells, budget.limits) {
                Ok(before) if before.outcome().is_none() => {
                    moves.push(game.cell(at));
                    break;
                }
                Err(BoardError::Unknown) => return Err(BoardError::Unknown),
                _ => cells[at] = mover,
            }
        }
    }
    moves.reverse();
    Ok(moves)
}
