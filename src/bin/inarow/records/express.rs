//! The short way through a chunk in which every row is plain and holds a legal board, where only the
//! status is wanted. Rows are copied undecoded, and their boards are labelled in one batch. Any other
//! chunk is left to the [`Worker`](super::worker::Worker), which writes the same for such rows.

use inarow::{BoardStatus, CellReader, Limits, Reader, Status};
use memchr::{memchr, memchr_iter};

use super::Fields;
use super::format::starts_formula;
use super::layout::Layout;
use super::output::Output;
use super::place::Place;
use super::stream::Chunk;
use super::syntax::Syntax;

/// Room for the longest status with its delimiters. A copy of one size needs no call.
const ENDING_BYTES: usize = 24;

pub(super) struct Express<'a> {
    reader: &'a Reader,
    boards: CellReader,
    delimiter: u8,
    /// The board's column, and how many there are.
    column: usize,
    width: usize,
    /// What follows a row, and its length, by [`BoardStatus`].
    endings: [([u8; ENDING_BYTES], usize); 5],
}

impl<'a> Express<'a> {
    pub(super) fn new(layout: &'a Layout, output: &Output) -> Option<Self> {
        let (Some([_, reader]), Place::Column(column, path)) = (&layout.readers, &layout.place)
        else {
            return None;
        };
        let (game, delimiter) = (reader.game(), output.delimiter?);
        // Neither a board's legality nor its status may take a search.
        let is_quick = reader.reads_boards() && !game.gravity() && !game.exact();
        let is_alone = path.is_empty() && layout.columns.firsts.is_empty();
        let is_copied = [Syntax::Lines, Syntax::Delimited(delimiter)].contains(&layout.syntax);
        let adds_status = *output.fields == Fields::default() && output.file.is_none();
        let mut endings = [([0; ENDING_BYTES], 0); 5];
        for status in Status::ALL {
            let text = format!("{0}{status}{0}\n", char::from(delimiter));
            let (ending, length) = &mut endings[BoardStatus::from(status) as usize];
            ending[..text.len()].copy_from_slice(text.as_bytes());
            *length = text.len();
        }
        (is_quick && is_alone && is_copied && adds_status).then(|| Self {
            reader,
            boards: CellReader::new(game),
            delimiter,
            column: *column,
            width: layout.columns.len(),
            endings,
        })
    }

    pub(super) fn label(&self, chunk: &Chunk, limits: &Limits) -> Option<Vec<u8>> {
        if memchr(b'"', &chunk.text).is_some() {
            return None;
        }
        let (size, rows) = (self.reader.game().cells(), chunk.records.len());
        let mut cells = vec![0; size * rows];
        let mut delimiters = memchr_iter(self.delimiter, &chunk.text);
        for (row, cells) in chunk.records.iter().zip(cells.chunks_exact_mut(size)) {
            // A delimiter too many is met on the next row, before its start.
            let mut board = row.clone();
            for column in 1..self.width {
                let at = delimiters.next().filter(|at| row.contains(at))?;
                if column == self.column {
                    board.start = at + 1;
                } else if column == self.column + 1 {
                    board.end = at;
                }
            }
            let board = &chunk.text[board];
            if !self.reader.read_cells(board, cells) || (self.width == 1 && starts_formula(board)) {
                return None;
            }
        }
        if delimiters.next().is_some() {
            return None;
        }
        let mut statuses = vec![BoardStatus::Unknown; rows];
        self.boards.statuses(&cells, &mut statuses, limits).ok()?;
        let mut out = Vec::with_capacity(chunk.text.len() + ENDING_BYTES * rows);
        for (row, status) in chunk.records.iter().zip(statuses) {
            let (ending, length) = self.endings.get(status as usize)?;
            out.extend_from_slice(&chunk.text[row.clone()]);
            out.extend_from_slice(ending);
            out.truncate(out.len() - ENDING_BYTES + length);
        }
        Some(out)
    }
}
