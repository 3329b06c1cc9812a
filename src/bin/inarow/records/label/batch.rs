//! The quick way through a chunk in which every record holds a legal position with a byte for each
//! cell or move, where only the status is wanted. Boards go to the vector kernels in one batch, and never
//! become positions.
//!
//! At anything else in a chunk this gives up, and the [`Worker`](super::worker::Worker) starts that
//! chunk again. The two write the same output.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use inarow::{BoardStatus, CellReader, Limits, Notation, Player, Reader, Status};
use memchr::{memchr, memchr_iter};

use super::fields::{Fields, Label};
use super::format::{Naming, starts_formula};
use super::labeller::Labeller;
use super::output::{Ending, Output};
use super::speller::Speller;
use super::threads::Threads;
use crate::records::cut::{Chunk, Record, Syntax};
use crate::records::layout::{Layout, Place};

/// About what our fields add to a record, besides its board.
const ADDED_BYTES: usize = 64;

pub(super) struct BatchLabeller<'a> {
    layout: &'a Layout,
    output: &'a Output<'a>,
    reader: &'a Reader,
    /// `None` if the positions are columns that stones were dropped in.
    kernel: Option<CellReader>,
}

/// What follows a copied row: `,Pending (winnable),` and a line end.
struct RowEnd {
    /// Padded to one size, since a copy of a fixed size needs no call.
    bytes: [u8; Self::SIZE],
    length: usize,
}

impl RowEnd {
    const SIZE: usize = 24;

    fn new(status: Status, delimiter: u8) -> Self {
        let text = [
            &[delimiter],
            status.as_str().as_bytes(),
            &[delimiter, b'\n'],
        ]
        .concat();
        let mut bytes = [0; Self::SIZE];
        bytes[..text.len()].copy_from_slice(&text);
        Self {
            bytes,
            length: text.len(),
        }
    }
}

/// A record whose own cells have been written, up to `end` in a buffer.
struct PendingRecord {
    end: usize,
    naming: Naming,
}

/// A chunk's records before their statuses are known. Each thread keeps one, since the allocator would hand
/// so much memory back to the system after every chunk.
#[derive(Default)]
struct PendingRecords {
    own_cells: Vec<u8>,
    records: Vec<PendingRecord>,
    boards: Vec<i8>,
    speller: Speller,
}

thread_local! {
    static PENDING: RefCell<PendingRecords> = RefCell::default();
}

impl<'a> BatchLabeller<'a> {
    /// `None` if no chunk of this file could go this way.
    pub(super) fn new(layout: &'a Layout, output: &'a Output, labeller: &Labeller) -> Option<Self> {
        let reader = layout.reader.as_ref()?;
        let game = reader.game();
        // Under these rules a board's legality or its status may take a search.
        let needs_search = game.gravity() || game.exact() || game.renju();
        let is_in_cells = match &layout.place {
            Place::Field(field) => field.path.is_empty(),
            place => matches!(place, Place::Cells { .. }),
        };
        if !is_in_cells || !layout.statements.is_empty() || !labeller.needs_only_status {
            return None;
        }
        let kernel = match reader.notation()? {
            Notation::Board if !needs_search => Some(CellReader::new(game)),
            Notation::Columns | Notation::Columns0 if matches!(layout.place, Place::Field(_)) => {
                None
            }
            _ => return None,
        };
        Some(Self {
            layout,
            output,
            reader,
            kernel,
        })
    }

    /// The chunk's output, unless it has to be labelled the usual way.
    pub(super) fn label(&self, chunk: &Chunk, threads: &Arc<Threads>) -> Option<Vec<u8>> {
        let Self { layout, output, .. } = self;
        if let Some(delimiter) = output.delimiter
            && [Syntax::Lines, Syntax::Delimited(delimiter)].contains(&layout.syntax)
            && let &[column] = layout.place.columns()
            && *output.fields == Fields::default()
            && output.file.is_none()
            && memchr(b'"', &chunk.text).is_none()
        {
            self.copy_rows(chunk, delimiter, column, threads)
        } else {
            PENDING.with_borrow_mut(|pending| self.rewrite_records(chunk, pending, &threads.limits))
        }
    }

    /// Rows without quotes are copied as they stand, and only the position's `own` column is looked for.
    fn copy_rows(
        &self,
        chunk: &Chunk,
        delimiter: u8,
        own: usize,
        threads: &Arc<Threads>,
    ) -> Option<Vec<u8>> {
        let width = self.layout.columns.len();
        let mut texts = Vec::with_capacity(chunk.records.len());
        let mut delimiters = memchr_iter(delimiter, &chunk.text);
        for row in &chunk.records {
            let mut span = row.clone();
            for column in 1..width {
                // A row with too few delimiters meets one past its end. A row with too many leaves one
                // over, which the next row meets before its start.
                let at = delimiters.next().filter(|at| row.contains(at))?;
                if column == own {
                    span.start = at + 1;
                } else if column == own + 1 {
                    span.end = at;
                }
            }
            let text = &chunk.text[span];
            if width == 1 && starts_formula(text) {
                return None;
            }
            texts.push(text);
        }
        if delimiters.next().is_some() {
            return None;
        }
        let statuses = match &self.kernel {
            Some(kernel) => self.statuses(kernel, &self.boards(&texts)?, &threads.limits)?,
            None => self.statuses_of_drops(&texts, threads)?,
        };
        let ends = Status::ALL.map(|status| RowEnd::new(status, delimiter));
        let mut out = Vec::with_capacity(chunk.text.len() + RowEnd::SIZE * statuses.len());
        for (row, status) in chunk.records.iter().zip(statuses) {
            let end = &ends[status as usize];
            out.extend_from_slice(&chunk.text[row.clone()]);
            out.extend_from_slice(&end.bytes);
            out.truncate(out.len() - RowEnd::SIZE + end.length);
        }
        Some(out)
    }

    fn boards(&self, texts: &[&[u8]]) -> Option<Vec<i8>> {
        let size = self.reader.game().cells();
        let mut boards = vec![0; size * texts.len()];
        let mut pairs = texts.iter().zip(boards.chunks_exact_mut(size));
        let are_boards = pairs.all(|(text, board)| self.reader.read_cells(text, board));
        are_boards.then_some(boards)
    }

    fn statuses_of_drops(&self, texts: &[&[u8]], threads: &Arc<Threads>) -> Option<Vec<Status>> {
        let mut statuses = Vec::with_capacity(texts.len());
        for text in texts {
            let position = self.reader.read_bytes(text, &threads.limits);
            // To move it out of the `Option` would take a twentieth of the time.
            let position = position.as_ref()?;
            let mut status = position.status(&threads.no_search);
            if status.is_none() {
                threads.search(Duration::ZERO, |limits| status = position.status(limits));
            }
            statuses.push(status?);
        }
        Some(statuses)
    }

    fn rewrite_records(
        &self,
        chunk: &Chunk,
        pending: &mut PendingRecords,
        limits: &Limits,
    ) -> Option<Vec<u8>> {
        let kernel = self.kernel.as_ref()?;
        if self.output.delimiter.is_none() && !chunk.charset.fits(&chunk.text) {
            return None;
        }
        let game = self.reader.game();
        let mut record = Record::default();
        let mut joined = Vec::new();
        let PendingRecords {
            own_cells,
            records,
            boards,
            speller,
        } = pending;
        own_cells.clear();
        records.clear();
        boards.resize(game.cells() * chunk.records.len(), 0);
        for (span, board) in chunk
            .records
            .iter()
            .zip(boards.chunks_exact_mut(game.cells()))
        {
            record.load(chunk, span);
            self.layout.fit(&mut record).ok()?;
            let text = self.board_of(&record, &mut joined)?;
            if !record.strays.is_empty() || !self.reader.read_cells(text, board) {
                return None;
            }
            let naming = self.output.begin(&record, own_cells);
            let end = own_cells.len();
            records.push(PendingRecord { end, naming });
        }
        let statuses = self.statuses(kernel, boards, limits)?;
        let added = ADDED_BYTES + game.cells() + game.rows();
        let mut out = Vec::with_capacity(own_cells.len() + added * records.len());
        let spelled = speller.spell(game, boards);
        let mut start = 0;
        for ((record, status), board) in records.iter().zip(statuses).zip(spelled) {
            out.extend_from_slice(&own_cells[start..record.end]);
            start = record.end;
            let mut writer = self.output.writer(record.naming, &mut out);
            for &field in &self.output.fields.0 {
                // A name that is a constant is copied without a call.
                match field {
                    Label::Status => writer.open(Label::Status).word(status.as_str()),
                    Label::Board => writer.open(Label::Board).word(board),
                    Label::First => writer.open(Label::First).shown(&game.mark(Player::A)),
                    _ => return None,
                }
            }
            self.output.end(writer, Ending::Complete);
        }
        Some(out)
    }

    /// The text of the record's board. If that has a column for each cell, those are `joined`, and each
    /// must be one byte.
    #[inline]
    fn board_of<'t>(&self, record: &'t Record<'_>, joined: &'t mut Vec<u8>) -> Option<&'t [u8]> {
        if let Place::Field(field) = &self.layout.place {
            return Some(&record.cells.get(field.column)?.text);
        }
        joined.clear();
        for &column in self.layout.place.columns() {
            let &[byte] = &*record.cells.get(column)?.text else {
                return None;
            };
            joined.push(byte);
        }
        Some(joined)
    }

    /// `None` unless every board is legal.
    fn statuses(&self, kernel: &CellReader, boards: &[i8], limits: &Limits) -> Option<Vec<Status>> {
        let mut found = vec![BoardStatus::Unknown; boards.len() / self.reader.game().cells()];
        kernel.statuses(boards, &mut found, limits).ok()?;
        // `BoardStatus` lists the statuses of legal boards first, in the order of `Status::ALL`.
        found
            .into_iter()
            .map(|it| Status::ALL.get(it as usize).copied())
            .collect()
    }
}
