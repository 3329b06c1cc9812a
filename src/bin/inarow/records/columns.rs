//! A file's columns, and how a record is brought into them.

use inarow::Mark;
use rustc_hash::FxHashMap;

use super::cells::{Cell, Record};
use super::format::unprefixed;
use super::syntax::Syntax;
use crate::show::words::excerpt;
use crate::text::Charset;

/// The name of the position's column, where the file gives none.
pub(super) const POSITION: &str = "position";

#[derive(Clone, Debug, Default)]
pub(super) struct Columns {
    /// Decoded, and without padding.
    pub(super) names: Vec<String>,
    /// Each name as written, and whether the file says that its column holds numbers.
    pub(super) headings: Vec<(Vec<u8>, bool)>,
    /// Those that may say which mark starts.
    pub(super) firsts: Vec<usize>,
    by_name: FxHashMap<Vec<u8>, usize>,
}

impl Columns {
    pub(super) fn push(&mut self, name: &[u8], charset: Charset, is_numeric: bool) {
        self.by_name.insert(name.to_vec(), self.len());
        self.firsts.extend(is_first(name).then_some(self.len()));
        self.names.push(charset.text(name.trim_ascii()).into());
        self.headings.push((name.to_vec(), is_numeric));
    }

    pub(super) fn len(&self) -> usize {
        self.names.len()
    }

    pub(super) fn has(&self, name: &[u8]) -> bool {
        self.by_name.contains_key(name)
    }

    /// Notes which mark starts in `record`, and puts the cells of a JSON record in these columns.
    /// It fails if a key is not among them.
    #[inline]
    pub(super) fn arrange(&self, record: &mut Record<'_>) -> Result<(), String> {
        let (keys, cells) = (&record.keys, &record.cells);
        let mark = |column: usize| match cells.get(column)?.text.trim_ascii() {
            b"x" | b"X" => Some(Mark::X),
            b"o" | b"O" => Some(Mark::O),
            _ => None,
        };
        record.first = match keys.len() {
            0 => self.firsts.iter().rev().copied().find_map(mark),
            count => (0..count)
                .rev()
                .filter(|&at| is_first(&keys[at]))
                .find_map(mark),
        };
        let names = self.headings.iter().map(|heading| &heading.0[..]);
        if !record.is_value || record.flaw.is_some() || names.eq(keys.iter().map(|key| &key[..])) {
            return Ok(());
        }
        let (mut arranged, mut stray) = (vec![Cell::default(); self.len()], None);
        for (at, cell) in record.cells.drain(..).enumerate() {
            let key = keys.get(at).map_or(POSITION.as_bytes(), |key| key);
            match self.by_name.get(key) {
                Some(&column) => arranged[column] = cell,
                None => stray = stray.or(Some(key)),
            }
        }
        record.cells = arranged;
        let why = "has no column, since the first records lack it: use --format jsonl";
        let complaint = |key| format!("'{}' {why}", excerpt(&Charset::UTF_8.text(key)));
        stray.map(complaint).map_or(Ok(()), Err)
    }

    /// Makes a row no wider than the file, and returns whether its surplus was blank. If not, the
    /// last column takes it, so that nothing is lost and our fields stay in line.
    pub(super) fn narrow(&self, record: &mut Record<'_>, syntax: Syntax) -> bool {
        record.is_irregular = true;
        if record.cells[self.len()..].iter().all(Cell::is_blank) {
            record.cells.truncate(self.len());
            return true;
        }
        let delimiter = match syntax {
            Syntax::Delimited(delimiter) => delimiter,
            Syntax::Spaced => b' ',
            _ => b',',
        };
        let rest = record.cells.drain(self.len() - 1..).map(|cell| cell.text);
        let rest = rest.collect::<Vec<_>>().join(&delimiter);
        record.cells.push(Cell::new(rest, true));
        false
    }
}

fn is_first(name: &[u8]) -> bool {
    unprefixed(name)
        .0
        .trim_ascii()
        .eq_ignore_ascii_case(b"first")
}
