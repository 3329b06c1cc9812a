//! The text of a data set, and how much of its file has been read.

use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::rif;
use crate::records::Result;
use crate::text::{self, Charset, Input, Text};

pub(crate) struct Source {
    pub(in crate::records) text: Text,
    /// The bytes taken from the file so far.
    pub(in crate::records) consumed: Arc<AtomicU64>,
    /// The length of the text, if it is not the file's own but was made by `of_lines`.
    pub(in crate::records) rewritten: Option<u64>,
    /// Whether the text is a table that is being made from RenjuNet's XML.
    pub(in crate::records) is_from_xml: bool,
}

impl Source {
    pub(crate) fn new(file: Input, charset: Option<Charset>) -> Result<Self> {
        let consumed = Arc::<AtomicU64>::default();
        let counted = Counted {
            file,
            consumed: consumed.clone(),
        };
        let mut text = text::open(counted, charset)?;
        let is_from_xml;
        (text.bytes, is_from_xml) = rif::convert(text.bytes)?;
        Ok(Self {
            text,
            consumed,
            rewritten: None,
            is_from_xml,
        })
    }

    /// A source for the records of a JSON document, once they are written out as JSON Lines in UTF-8.
    pub(in crate::records) fn of_lines(lines: Vec<u8>) -> Self {
        Self {
            rewritten: Some(lines.len() as u64),
            text: Text {
                bytes: Box::new(Cursor::new(lines)),
                charset: Some(Charset::UTF_8),
                has_mark: false,
                was_gzipped: false,
            },
            consumed: Arc::default(),
            is_from_xml: false,
        }
    }

    /// The length of the text, if that follows from the `file_size`.
    pub(in crate::records) fn length(&self, file_size: u64) -> Option<u64> {
        let is_as_saved = !self.is_from_xml
            && !self.text.was_gzipped
            && self.text.charset.unwrap_or_default() == Charset::UTF_8;
        self.rewritten.or(is_as_saved.then_some(file_size))
    }
}

struct Counted {
    file: Input,
    consumed: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        self.consumed.fetch_add(length as u64, Relaxed);
        Ok(length)
    }
}
