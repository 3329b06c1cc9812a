//! The start of a file, held in memory while its layout is worked out.

use super::source::Source;
use super::syntax::{Cut, Syntax, lines_in};
use super::{DataError, MAX_BYTES};

/// No record that starts later than this helps to settle the layout.
const MAX_HEAD: usize = 4 * MAX_BYTES;

pub(super) struct Head {
    source: Source,
    text: Vec<u8>,
    is_whole: bool,
}

impl Head {
    pub(super) fn new(source: Source) -> Self {
        Self {
            source,
            text: Vec::new(),
            is_whole: false,
        }
    }

    /// What has been read so far.
    pub(super) fn text(&self) -> &[u8] {
        &self.text
    }

    /// The number of the line that `offset` is on.
    pub(super) fn line_at(&self, offset: usize) -> u64 {
        1 + lines_in(&self.text[..offset])
    }

    /// The record at `start`, with offsets from the start of the file.
    pub(super) fn cut(&mut self, syntax: Syntax, start: usize) -> Result<Option<Cut>, DataError> {
        loop {
            let cut = syntax.cut(&self.text[start..], self.is_whole);
            match cut.map_err(|excess| DataError::at(self.line_at(start), excess))? {
                None if !self.is_whole => self.read_more()?,
                cut => {
                    return Ok(cut.map(|Cut { record, next }| Cut {
                        record: start + record.start..start + record.end,
                        next: start + next,
                    }));
                }
            }
        }
    }

    /// Up to `count` records from `start` on, leaving out lines of white space.
    pub(super) fn cuts(
        &mut self,
        syntax: Syntax,
        mut start: usize,
        count: usize,
    ) -> Result<Vec<Cut>, DataError> {
        let mut cuts = Vec::new();
        while cuts.len() < count
            && let Some(cut) = self.cut(syntax, start)?
        {
            if start > MAX_HEAD {
                if !cuts.is_empty() {
                    break;
                }
                let cause = format!("the first {} MiB hold no record", MAX_HEAD >> 20);
                return Err(DataError::Refused(cause));
            }
            start = cut.next;
            match self.text[cut.record.clone()].trim_ascii() {
                b"]" if syntax == Syntax::JsonArray => break,
                b"" => {}
                _ => cuts.push(cut),
            }
        }
        Ok(cuts)
    }

    /// Where the first character is that is not white space, from `start` on. White space longer
    /// than a record may be counts as the end.
    pub(super) fn skip_space(&mut self, start: usize) -> Result<Option<usize>, DataError> {
        loop {
            let window = start..self.text.len().min(start + MAX_BYTES);
            let is_ink = |&at: &usize| !self.text[at].is_ascii_whitespace();
            match window.clone().find(is_ink) {
                None if !self.is_whole && window.len() < MAX_BYTES => self.read_more()?,
                found => return Ok(found),
            }
        }
    }

    /// The whole file, if all of it has been read.
    pub(super) fn whole(&self) -> Option<&[u8]> {
        self.is_whole.then_some(&self.text)
    }

    /// The file from `start` on.
    pub(super) fn into_rest(mut self, start: usize) -> Source {
        self.source.unread(self.text.split_off(start));
        self.source
    }

    fn read_more(&mut self) -> Result<(), DataError> {
        self.is_whole = !self.source.read_more(&mut self.text)?;
        Ok(())
    }
}
