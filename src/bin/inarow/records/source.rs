//! Opens a data set, which may be gzipped.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::{DataError, Result, refuse};
use crate::text::{self, Charset, Input, Text};

/// What a file that begins so is, and what to do with it, if it is of another kind.
fn foreign(start: &[u8]) -> Option<&'static str> {
    Some(match start {
        b"PK\x03\x04" => "a zip archive or a workbook: unpack it, or save it as CSV",
        b"\xD0\xCF\x11\xE0" => "an Excel workbook: save it as CSV",
        b"PAR1" => "a Parquet file: export it as CSV or JSON Lines",
        b"\x28\xB5\x2F\xFD" => "compressed with zstd: pipe it through zstd -dc",
        b"\xFD7zX" => "compressed with xz: pipe it through xz -dc",
        b"BZh9" => "compressed with bzip2: pipe it through bzip2 -dc",
        b"\xFF\xFE\0\0" => "in UTF-32: save it as UTF-8",
        _ => return None,
    })
}

pub(crate) struct Source {
    pub(super) text: Text,
    /// The bytes taken from the file so far.
    pub(super) consumed: Arc<AtomicU64>,
    /// Whether the text is as long as the file.
    pub(super) is_plain: bool,
}

impl Source {
    pub(crate) fn new(file: Input, charset: Option<Charset>) -> Result<Self> {
        let consumed = Arc::<AtomicU64>::default();
        let (bytes, is_packed) = text::unpack(Box::new(Counted(file, consumed.clone())))?;
        let (start, bytes) = text::peek(bytes)?;
        if let Some(what) = foreign(&start) {
            return refuse(format!("the file is {what}"));
        }
        let text = text::open(bytes, charset)?;
        let is_plain = !is_packed && text.charset.unwrap_or_default() == Charset::UTF_8;
        Ok(Self {
            text,
            consumed,
            is_plain,
        })
    }
}

/// For a failure to read. One that does not come from the system comes from the gzip decoder.
impl From<io::Error> for DataError {
    fn from(error: io::Error) -> Self {
        match error.raw_os_error() {
            Some(_) => Self::Read(error),
            None => Self::Refused(format!(
                "the gzip stream is cut short, damaged or followed by other bytes: {error}"
            )),
        }
    }
}

struct Counted(Input, Arc<AtomicU64>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.fetch_add(length as u64, Relaxed);
        Ok(length)
    }
}
