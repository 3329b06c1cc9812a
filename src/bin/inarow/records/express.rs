//! The short way through a chunk in which every record holds a legal board with a byte for each cell,
//! where only the status is wanted. The boards are labelled in one batch, and never become positions.
//! Any other chunk is left to the [`Worker`](super::worker::Worker), which writes the same for them.

use inarow::{BoardStatus, CellReader, Limits, Player, Reader, Status};
use memchr::{memchr, memchr_iter};

use super::cells::Record;
use super::fields::{Field, Fields};
use super::format::starts_formula;
use super::labeller::Labeller;
use super::layout::Layout;
use super::output::Output;
use super::place::Place;
use super::stream::Chunk;
use super::syntax::Syntax;

/// Room for the longest status with its delimiters. A copy of one size needs no call.
const ENDING_BYTES: usize = 24;

pub(super) struct Express<'a> {
    layout: &'a Layout,
    output: &'a Output<'a>,
    reader: &'a Reader,
    boards: CellReader,
}

impl<'a> Express<'a> {
    pub(super) fn new(layout: &'a Layout, output: &'a Output, labeller: &Labeller) -> Option<Self> {
        let [_, reader] = layout.readers.as_ref()?;
        // Neither a board's legality nor its status may take a search.
        let is_quick = reader.reads_boards() && !reader.game().gravity() && !reader.game().exact();
        let is_bare = matches!(&layout.place, Place::Column(_, path) if path.is_empty());
        let is_plain = is_bare || matches!(layout.place, Place::Cells(..));
        let boards = CellReader::new(reader.game());
        let express = Self {
            layout,
            output,
            reader,
            boards,
        };
        (is_quick && is_plain && labeller.needs_only_status).then_some(express)
    }

    pub(super) fn label(&self, chunk: &Chunk, limits: &Limits) -> Option<Vec<u8>> {
        let Self { layout, output, .. } = self;
        let is_copied =
            |&sign: &u8| [Syntax::Lines, Syntax::Delimited(sign)].contains(&layout.syntax);
        let adds_status = *output.fields == Fields::default() && output.file.is_none();
        let is_alone = adds_status && layout.columns.firsts.is_empty();
        match (output.delimiter.filter(is_copied), layout.place.columns()) {
            (Some(delimiter), &[column]) if is_alone && memchr(b'"', &chunk.text).is_none() => {
                self.copy_rows(chunk, delimiter, column, limits)
            }
            _ => self.rewrite_records(chunk, limits),
        }
    }

    /// Rows without quotes are copied as they stand, and only the board's cell is looked for.
    fn copy_rows(
        &self,
        chunk: &Chunk,
        delimiter: u8,
        own: usize,
        limits: &Limits,
    ) -> Option<Vec<u8>> {
        let (size, width) = (self.reader.game().cells(), self.layout.columns.len());
        let mut cells = vec![0; size * chunk.records.len()];
        let mut delimiters = memchr_iter(delimiter, &chunk.text);
        for (row, cells) in chunk.records.iter().zip(cells.chunks_exact_mut(size)) {
            // A delimiter too many is met on the next row, before its start.
            let mut board = row.clone();
            for column in 1..width {
                let at = delimiters.next().filter(|at| row.contains(at))?;
                if column == own {
                    board.start = at + 1;
                } else if column == own + 1 {
                    board.end = at;
                }
            }
            let board = &chunk.text[board];
            if !self.reader.read_cells(board, cells) || (width == 1 && starts_formula(board)) {
                return None;
            }
        }
        let statuses = self
            .statuses(&cells, limits)
            .filter(|_| delimiters.next().is_none())?;
        let endings = Status::ALL.map(|status| {
            let sign = [delimiter];
            let parts = [&sign, status.as_str().as_bytes(), &sign, b"\n"];
            let mut bytes = parts.into_iter().flatten();
            let length = bytes.clone().count();
            (
                [0; ENDING_BYTES].map(|_| *bytes.next().unwrap_or(&0)),
                length,
            )
        });
        let mut out = Vec::with_capacity(chunk.text.len() + ENDING_BYTES * statuses.len());
        for (row, status) in chunk.records.iter().zip(statuses) {
            let (ending, length) = endings.get(status as usize)?;
            out.extend_from_slice(&chunk.text[row.clone()]);
            out.extend_from_slice(ending);
            out.truncate(out.len() - ENDING_BYTES + length);
        }
        Some(out)
    }

    fn rewrite_records(&self, chunk: &Chunk, limits: &Limits) -> Option<Vec<u8>> {
        let (game, is_json) = (self.reader.game(), self.output.delimiter.is_none());
        let (mut record, mut joined) = (Record::default(), Vec::new());
        let (mut text, mut ends) = (Vec::with_capacity(2 * chunk.text.len()), Vec::new());
        let mut cells = vec![0; game.cells() * chunk.records.len()];
        for (span, cells) in chunk
            .records
            .iter()
            .zip(cells.chunks_exact_mut(game.cells()))
        {
            record.split(chunk, span);
            self.layout.fit(&mut record, is_json).ok()?;
            joined.clear();
            for &column in self.layout.place.columns() {
                match (&*record.cells.get(column)?.text, &self.layout.place) {
                    (&[byte], Place::Cells(..)) => joined.push(byte),
                    (_, Place::Cells(..)) => return None,
                    (board, _) => joined.extend_from_slice(board),
                }
            }
            if record.first == Some(game.mark(Player::B)) || !self.reader.read_cells(&joined, cells)
            {
                return None;
            }
            ends.push((self.output.start(&record, &mut text), text.len()));
        }
        let statuses = self
            .statuses(&cells, limits)
            .filter(|_| !is_json || chunk.charset.fits(&chunk.text))?;
        let [a, b] = Player::BOTH.map(|player| game.mark(player).as_char() as u8);
        let (mut out, mut start) = (Vec::with_capacity(2 * text.len()), 0);
        for (((naming, end), status), cells) in ends
            .into_iter()
            .zip(statuses)
            .zip(cells.chunks(game.cells()))
        {
            out.extend_from_slice(&text[std::mem::replace(&mut start, end)..end]);
            let mut pen = self.output.pen(naming, &mut out);
            for &field in &self.output.fields.0 {
                joined.clear();
                match field {
                    Field::Status => {
                        joined.extend(Status::ALL.get(status as usize)?.as_str().bytes())
                    }
                    Field::Board => cells.chunks(game.cols()).for_each(|row| {
                        joined.extend((!joined.is_empty()).then_some(b'/'));
                        joined.extend(row.iter().map(|&cell| [b'.', a, b, b][cell as usize & 3]));
                    }),
                    _ => joined.push(a),
                }
                pen.open(field).word(&joined);
            }
            self.output.end(pen, Ok(true));
        }
        Some(out)
    }

    /// Those of legal boards are in the order of [`Status::ALL`].
    fn statuses(&self, cells: &[i8], limits: &Limits) -> Option<Vec<BoardStatus>> {
        let mut statuses = vec![BoardStatus::Unknown; cells.len() / self.reader.game().cells()];
        self.boards.statuses(cells, &mut statuses, limits).ok()?;
        Some(statuses)
    }
}
