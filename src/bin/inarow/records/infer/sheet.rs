//! The first records of a file under one way of splitting it, in their columns.

use std::cmp::Reverse;

use inarow::{Parser, Written};

use super::Request;
use super::header::{self, Top};
use super::share::Share;
use crate::records::cut::{Chunk, Record, Syntax, TOO_WIDE, json};
use crate::records::layout::{Columns, Field, POSITION, Place, Statements};
use crate::records::{MAX_COLUMNS, Result, refuse};

/// Keys are looked for inside so many nested objects.
const MAX_DEPTH: usize = 3;
/// Each nested key costs a parse of the object around it, for every record.
const MAX_NESTED_KEYS: usize = 256;
/// Places are compared on so many of the top rows, and on as many of the rest.
const PROBES: usize = 32;

pub(super) struct Sheet<'a> {
    pub(super) chunk: &'a Chunk,
    /// The records, without what is above them.
    pub(super) rows: Vec<Record<'a>>,
    pub(super) top: Top,
    /// Without a header their names are empty.
    pub(super) columns: Columns,
    pub(super) has_header: bool,
    /// Each column, and each key inside the JSON objects that they hold.
    pub(super) fields: Vec<Field>,
    /// What [`Self::parser`] gives, or why the rules that the records state cannot be obeyed.
    obeying: Result<Parser, String>,
    /// The places in `rows` of the records that state those same rules.
    usual_rows: Vec<usize>,
    users_parser: &'a Parser,
}

impl<'a> Sheet<'a> {
    /// `declared` are the columns, if the container names them.
    pub(super) fn new(chunk: &'a Chunk, declared: Option<Columns>, request: &Request<'a>) -> Self {
        let mut rows: Vec<_> = chunk.rows().collect();
        let (top, named) = match chunk.syntax {
            Syntax::Lines | Syntax::Grids | Syntax::Delimited(_) | Syntax::Spaced => {
                header::take(chunk, &mut rows, request)
            }
            syntax if syntax.is_json() => (Top::default(), Some(keys_of(&rows))),
            _ => (Top::default(), declared.map(|it| with_weight(it, &rows))),
        };
        let mut columns = named.unwrap_or_default();
        let has_header = columns.len() > 0;
        let width = commonest(&rows, |row| row.cells.len()).max(1);
        while !has_header && columns.len() < width {
            columns.push(b"", chunk.charset);
        }
        rows.iter_mut().for_each(|row| columns.arrange(row));
        let mut sheet = Self {
            fields: fields_of(&columns, &rows),
            chunk,
            rows,
            top,
            columns,
            has_header,
            obeying: Ok(request.parser.clone()),
            usual_rows: Vec::new(),
            users_parser: request.parser,
        };
        sheet.heed_statements();
        sheet
    }

    /// Records may state different rules, but a notation is settled under one set. This picks the first
    /// set that we can play, and notes which records share it.
    fn heed_statements(&mut self) {
        let statements = self.statements();
        let parser = |row| statements.parser(row, self.users_parser);
        let parsers: Vec<_> = self.rows.iter().map(parser).collect();
        if let Some(first) = parsers.iter().find(|it| it.is_ok()).or(parsers.first()) {
            self.obeying = first.clone();
        }
        let game = |parser: &Result<Parser, _>| parser.as_ref().ok().map(Parser::game);
        let is_usual = |&row: &usize| game(&parsers[row]) == game(&self.obeying);
        self.usual_rows = (0..self.rows.len()).filter(is_usual).collect();
    }

    pub(super) fn statements(&self) -> Statements {
        Statements::find(
            &self.fields,
            &self.columns.names,
            &self.rows,
            self.users_parser,
        )
    }

    pub(super) fn require_known_rules(&self) -> Result<()> {
        match &self.obeying {
            Ok(_) => Ok(()),
            Err(cause) => refuse(self.chunk.blame(self.rows[0].start, cause)),
        }
    }

    /// The user's parser, under the rules that the first records state.
    pub(super) fn parser(&self) -> &Parser {
        self.obeying.as_ref().unwrap_or(self.users_parser)
    }

    pub(super) fn syntax(&self) -> Syntax {
        self.chunk.syntax
    }

    pub(super) fn is_table(&self) -> bool {
        self.columns.len() > 1
    }

    /// Whether it has several columns, parted by something other than spaces.
    pub(super) fn is_delimited_table(&self) -> bool {
        self.is_table() && self.syntax() != Syntax::Spaced
    }

    /// Whether every row has a cell in every column, and no more.
    pub(super) fn is_even(&self) -> bool {
        self.even_rows() == self.rows.len()
    }

    pub(super) fn is_mostly_even(&self) -> bool {
        Share::new(self.even_rows(), self.rows.len()).is_half_or_more()
    }

    fn even_rows(&self) -> usize {
        let is_even = |row: &&Record<'_>| row.cells.len() == self.columns.len();
        self.rows.iter().filter(is_even).count()
    }

    /// The rows from which the notation is settled.
    pub(super) fn sample(&self) -> impl ExactSizeIterator<Item = &Record<'a>> + Clone {
        self.usual_rows.iter().map(|&row| &self.rows[row])
    }

    /// The rows on which places are compared: the top ones, and a spread of the rest, since a
    /// sorted file does not show its variety at the top.
    pub(super) fn probes(&self) -> impl Iterator<Item = &Record<'a>> {
        let spread = self
            .sample()
            .skip(PROBES)
            .step_by(self.usual_rows.len() / PROBES + 1);
        self.sample().take(PROBES).chain(spread)
    }

    /// The row's position at `place`. It is an empty text if the row has none.
    pub(super) fn written<'r>(&self, row: &'r Record<'_>, place: &Place) -> Written<'r> {
        let is_whole = row.flaw.is_none() && place.is_within(row.cells.len());
        match place.written(row, self.parser().game()) {
            Ok(written) if is_whole => written,
            _ => "".into(),
        }
    }

    /// Whether one of `columns` holds a number in some row that no board's cell does.
    pub(super) fn has_numbered_moves(&self, columns: &[usize]) -> bool {
        self.rows
            .iter()
            .any(|row| header::has_numbered_move(row, columns))
    }

    /// The place that has a move in each of `columns`. A 0 is padding if no move ever follows a 0, some
    /// row has more of them than could be played, and some number is too large for a board's cell.
    pub(super) fn moves_in(&self, columns: Vec<usize>) -> Place {
        let game = self.parser().game();
        let most_played = if game.gravity() { game.rows() } else { 1 };
        let mut are_last = true;
        let mut are_too_many = false;
        for row in &self.rows {
            let is_zero = columns.iter().map(|&at| row.text(at).parse() == Ok(0.0));
            are_last &= is_zero
                .clone()
                .skip_while(|&is_zero| !is_zero)
                .all(|is_zero| is_zero);
            are_too_many |= is_zero.filter(|&is_zero| is_zero).count() > most_played;
        }
        Place::Moves {
            pads_with_0: are_last && are_too_many && self.has_numbered_moves(&columns),
            columns,
        }
    }

    /// What was taken for a title or a header.
    pub(super) fn note(&self) -> Option<String> {
        self.top.note()
    }

    /// `the columns are id, board`, for a message.
    pub(super) fn describe_columns(&self) -> String {
        const SHOWN: usize = 12;
        let names = &self.columns.names;
        if !self.has_header {
            return format!("the columns are numbered from 1 to {}", names.len());
        }
        let selector = |field: &Field| Place::Field(field.clone()).selector(names);
        let mut shown: Vec<_> = self.fields.iter().take(SHOWN).map(selector).collect();
        shown.extend((self.fields.len() > SHOWN).then(|| "…".to_owned()));
        format!("the columns are {}", shown.join(", "))
    }
}

/// Keeps the sheets that are tables, and the one in which each row is a single cell. The likeliest come
/// first: a table is likelier the more of its rows have just one cell for each column.
pub(super) fn plausible(mut sheets: Vec<Sheet<'_>>) -> Result<Vec<Sheet<'_>>> {
    if let [row, ..] = &sheets[0].rows[..]
        && row.flaw.as_deref() == Some(TOO_WIDE)
    {
        return refuse(sheets[0].chunk.blame(row.start, TOO_WIDE));
    }
    let has_one_column_csv = sheets.iter().any(is_one_column_csv);
    sheets.retain(|sheet| match sheet.syntax() {
        Syntax::Delimited(_) | Syntax::Spaced => sheet.is_table() || is_one_column_csv(sheet),
        Syntax::Lines => !has_one_column_csv,
        _ => true,
    });
    // Spaces are inside so many cells that they part columns only as a last resort.
    sheets.sort_by_key(|sheet| {
        let evenness = 100 * sheet.even_rows() / sheet.rows.len().max(1);
        (
            sheet.syntax() == Syntax::Spaced,
            !sheet.is_table(),
            Reverse(evenness),
            !sheet.has_header,
        )
    });
    Ok(sheets)
}

/// Whether quotes wrap whole rows, as they do not in `"1";"XO"`.
fn is_one_column_csv(sheet: &Sheet<'_>) -> bool {
    let quoted = || {
        sheet
            .rows
            .iter()
            .filter(|row| row.flaw.is_none() && row.cells[0].is_quoted)
    };
    let regular = quoted().filter(|row| !row.is_irregular).count();
    sheet.syntax() == Syntax::Delimited(b',')
        && !sheet.is_table()
        && regular > 0
        && Share::new(regular, quoted().count()).is_half_or_more()
}

/// The commonest `width` of a row. Of equally common ones it is the greatest.
pub(super) fn commonest<'a>(rows: &[Record<'a>], width: impl Fn(&Record<'a>) -> usize) -> usize {
    let mut widths: Vec<_> = rows.iter().map(width).collect();
    widths.sort_unstable();
    let runs = widths.chunk_by(|a, b| a == b);
    runs.max_by_key(|run| run.len()).map_or(0, |run| run[0])
}

/// The keys of JSON records, in the order in which they first appear.
fn keys_of(rows: &[Record<'_>]) -> Columns {
    let mut columns = Columns::default();
    for row in rows.iter().filter(|row| row.flaw.is_none()) {
        let unnamed = row.keys.is_empty().then_some(POSITION.as_bytes());
        for key in row.keys.iter().map(|key| &key[..]).chain(unnamed) {
            if !columns.has(key) && columns.len() < MAX_COLUMNS {
                columns.push(key, row.charset);
            }
        }
    }
    columns
}

/// ARFF's attributes, and one more column if some row ends in a weight such as `{0.5}`.
fn with_weight(mut attributes: Columns, rows: &[Record<'_>]) -> Columns {
    let is_weighted =
        |row: &&Record<'_>| row.raw.contains(&b'{') && row.cells.len() == attributes.len() + 1;
    if let Some(row) = rows.iter().find(is_weighted) {
        attributes.push_numeric(b"weight", row.charset);
    }
    attributes
}

fn fields_of(columns: &Columns, rows: &[Record<'_>]) -> Vec<Field> {
    let mut nested = Vec::new();
    for row in rows {
        for (column, cell) in row.cells.iter().enumerate().take(columns.len()) {
            add_keys(cell.text.trim_ascii(), &Field::column(column), &mut nested);
        }
    }
    (0..columns.len())
        .map(Field::column)
        .chain(nested)
        .collect()
}

/// Adds a field for each key inside `value`, which is that of `outer`, if it is a JSON object.
fn add_keys(value: &[u8], outer: &Field, nested: &mut Vec<Field>) {
    if outer.path.len() == MAX_DEPTH || nested.len() == MAX_NESTED_KEYS {
        return;
    }
    for member in json::members(value).unwrap_or_default() {
        let mut field = outer.clone();
        field.path.push(member.name());
        if !nested.contains(&field) && nested.len() < MAX_NESTED_KEYS {
            nested.push(field.clone());
        }
        add_keys(member.value, &field, nested);
    }
}
