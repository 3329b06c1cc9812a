//! Turns a file's bytes into text whose lines end in `\n`.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::{DataError, MAX_BYTES};
use crate::decode::{UTF8_BOM, utf16_order};

const GZIP: &[u8] = b"\x1F\x8B";
/// How other files begin that people keep data sets in, and what to do with each.
const FOREIGN: [(&[u8], &str); 7] = [
    (
        b"PK\x03\x04",
        "a zip archive or a workbook: unpack it, or save it as CSV",
    ),
    (b"\xD0\xCF\x11\xE0", "an Excel workbook: save it as CSV"),
    (b"PAR1", "a Parquet file: export it as CSV or JSON Lines"),
    (
        b"\x28\xB5\x2F\xFD",
        "compressed with zstd: pipe it through zstd -dc",
    ),
    (b"\xFD7zX", "compressed with xz: pipe it through xz -dc"),
    (b"BZh9", "compressed with bzip2: pipe it through bzip2 -dc"),
    (b"\xFF\xFE\0\0", "in UTF-32: save it as UTF-8"),
];

type Stream = Box<dyn Read + Send>;

/// A file's text, unpacked and without a byte-order mark. UTF-16 becomes UTF-8; other encodings
/// pass through.
pub(crate) struct Source {
    text: Stream,
    consumed: Arc<AtomicU64>,
    /// Whether the text is as long as the file, a byte-order mark apart.
    pub(super) is_plain: bool,
}

impl Source {
    pub(crate) fn new(file: impl Read + Send + 'static) -> Result<Self, DataError> {
        let consumed = Arc::<AtomicU64>::default();
        let mut source = Self {
            text: Box::new(Counted(file, consumed.clone())),
            consumed,
            is_plain: true,
        };
        let has_magic = |start: &[u8]| start.len() >= 4;
        let mut start = source.peek(has_magic)?;
        if start.starts_with(GZIP) {
            source.wrap(MultiGzDecoder::new);
            source.is_plain = false;
            start = source.peek(has_magic)?;
        }
        if let Some((_, what)) = FOREIGN.iter().find(|kind| start.starts_with(kind.0)) {
            return Err(DataError::Refused(format!("the file is {what}")));
        }
        if let Some(unit) = utf16_order(&start) {
            let encoding = if unit([1, 0]) == 1 {
                UTF_16LE
            } else {
                UTF_16BE
            };
            let mut decoder = DecodeReaderBytesBuilder::new();
            source.wrap(|text| decoder.encoding(Some(encoding)).build(text));
            source.is_plain = false;
        } else if start.starts_with(UTF8_BOM) {
            (source.text.read_exact(&mut [0; UTF8_BOM.len()])).map_err(read_error)?;
        }
        let start =
            source.peek(|start| start.len() > MAX_BYTES || ends_in_return(start).is_some())?;
        if ends_in_return(&start).unwrap_or(start.ends_with(b"\r")) {
            source.wrap(ReturnsAsNewlines);
        }
        Ok(source)
    }

    /// Reads what is at hand into `buffer`. Only the end of the text gives 0.
    pub(super) fn read(&mut self, buffer: &mut [u8]) -> Result<usize, DataError> {
        loop {
            match self.text.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result.map_err(read_error),
            }
        }
    }

    /// Appends what is at hand to `text`, and returns whether there was any.
    pub(super) fn read_more(&mut self, text: &mut Vec<u8>) -> Result<bool, DataError> {
        let mut buffer = [0; 1 << 16];
        let length = self.read(&mut buffer)?;
        text.extend_from_slice(&buffer[..length]);
        Ok(length > 0)
    }

    /// Puts back text that was read.
    pub(super) fn unread(&mut self, start: Vec<u8>) {
        self.wrap(|rest| Cursor::new(start).chain(rest));
    }

    /// The bytes taken from the file so far.
    pub(super) fn consumed(&self) -> u64 {
        self.consumed.load(Relaxed)
    }

    /// The length of the text.
    pub(super) fn measure(mut self) -> Result<u64, DataError> {
        io::copy(&mut self.text, &mut io::sink()).map_err(read_error)
    }

    fn peek(&mut self, is_enough: impl Fn(&[u8]) -> bool) -> Result<Vec<u8>, DataError> {
        let mut start = Vec::new();
        while !is_enough(&start) && self.read_more(&mut start)? {}
        self.unread(start.clone());
        Ok(start)
    }

    fn wrap<R: Read + Send + 'static>(&mut self, wrapper: impl FnOnce(Stream) -> R) {
        let inner = std::mem::replace(&mut self.text, Box::new(io::empty()));
        self.text = Box::new(wrapper(inner));
    }
}

/// An error that does not come from the system comes from the gzip decoder.
fn read_error(error: io::Error) -> DataError {
    match error.raw_os_error() {
        Some(_) => DataError::Read(error),
        None => DataError::Refused(format!("the gzip stream is damaged or cut short: {error}")),
    }
}

/// Whether the first line ends in `\r` alone, once `start` is long enough to tell.
fn ends_in_return(start: &[u8]) -> Option<bool> {
    let end = memchr::memchr2(b'\r', b'\n', start)?;
    let after = start[end..].iter().find(|&&byte| byte != b'\r')?;
    Some(*after != b'\n')
}

/// Reads UTF-8, or else the encoding in which Windows saves Western text.
pub(super) fn text(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0,
    }
}

struct Counted<R>(R, Arc<AtomicU64>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.fetch_add(length as u64, Relaxed);
        Ok(length)
    }
}

struct ReturnsAsNewlines(Stream);

impl Read for ReturnsAsNewlines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        for byte in &mut buffer[..length] {
            *byte = if *byte == b'\r' { b'\n' } else { *byte };
        }
        Ok(length)
    }
}
