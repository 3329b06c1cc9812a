//! Bytes to text, for every command.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use memchr::memmem;

/// So much of a file is looked at before it is decoded.
const OPENING_BYTES: u64 = 1 << 12;

/// An encoding. As an option it is parsed from its WHATWG label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Charset(&'static Encoding);

impl Default for Charset {
    fn default() -> Self {
        Self::UTF_8
    }
}

impl Charset {
    pub(crate) const UTF_8: Self = Self(UTF_8);

    pub(crate) fn parse(label: &str) -> Result<Self, &'static str> {
        Encoding::for_label_no_replacement(label.as_bytes())
            .map(Self)
            .ok_or("give a WHATWG label, such as utf-8, utf-16le, windows-1252, shift_jis or gbk")
    }

    /// What a browser would take `sample` for. Among Latin encodings it leans to Windows-1252.
    pub(crate) fn of(sample: &[u8]) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(sample, false);
        Self(detector.guess(Some(b"uk"), Utf8Detection::Allow))
    }

    pub(crate) fn name(self) -> &'static str {
        self.0.name()
    }

    #[inline]
    pub(crate) fn text(self, bytes: &[u8]) -> Cow<'_, str> {
        self.0.decode_without_bom_handling(bytes).0
    }

    /// Whether [`Self::text`] loses nothing.
    pub(crate) fn fits(self, bytes: &[u8]) -> bool {
        !self.0.decode_without_bom_handling(bytes).1
    }
}

pub(crate) type Input = Box<dyn Read + Send>;

/// An input, unpacked and without its byte-order mark.
pub(crate) struct Text {
    /// In UTF-8 if the input had a `charset`, and otherwise as they came.
    pub(crate) bytes: Input,
    pub(crate) charset: Option<Charset>,
    pub(crate) has_mark: bool,
    pub(crate) was_gzipped: bool,
}

/// The encoding is that of a byte-order mark, else the one `asked` for, else the one that an SGF
/// record names. For a file that is no text, the error has a [`fault_in_content`].
pub(crate) fn open(input: impl Read + Send + 'static, asked: Option<Charset>) -> io::Result<Text> {
    let (input, was_gzipped) = unpack(Box::new(input))?;
    let mut input = BufReader::new(input);
    // No more than a line, since whoever writes to a pipe may be waiting for an answer.
    let mut opening = Vec::new();
    (input.by_ref().take(OPENING_BYTES)).read_until(b'\n', &mut opening)?;
    if let Some(what) = other_format(&opening) {
        return Err(not_text(format!("the file is {what}")));
    }
    let mark = Encoding::for_bom(&opening);
    let mut charset = mark.map(|(encoding, _)| Charset(encoding)).or(asked);
    if charset.is_none() && is_sgf(&opening) {
        (input.by_ref().take(OPENING_BYTES)).read_to_end(&mut opening)?;
        charset = sgf_charset(&opening)?;
    } else if charset.is_none() && opening.contains(&0) {
        let advice = "if it is UTF-16, say so with --encoding utf-16le or utf-16be";
        return Err(not_text(format!(
            "the file holds zero bytes, as no text does: {advice}"
        )));
    }
    opening.drain(..mark.map_or(0, |(_, length)| length));
    let mut bytes: Input = Box::new(Cursor::new(opening).chain(input));
    if let Some(Charset(encoding)) = charset.filter(|&it| it != Charset::UTF_8) {
        let mut decoder = DecodeReaderBytesBuilder::new();
        bytes = Box::new(
            decoder
                .encoding(Some(encoding))
                .bom_sniffing(false)
                .build(bytes),
        );
    }
    Ok(Text {
        bytes,
        charset,
        has_mark: mark.is_some(),
        was_gzipped,
    })
}

/// The input's own bytes, and whether they were gzipped.
pub(crate) fn unpack(mut input: Input) -> io::Result<(Input, bool)> {
    let mut magic = Vec::new();
    input.by_ref().take(2).read_to_end(&mut magic)?;
    let is_gzip = magic == b"\x1F\x8B";
    let whole = Cursor::new(magic).chain(input);
    if is_gzip {
        Ok((Box::new(MultiGzDecoder::new(whole)), true))
    } else {
        Ok((Box::new(whole), false))
    }
}

/// Why a read failed, if the cause is in the file's bytes and not in the system.
pub(crate) fn fault_in_content(error: &io::Error) -> Option<String> {
    match error.kind() {
        _ if error.raw_os_error().is_some() => None,
        ErrorKind::Unsupported => Some(error.to_string()),
        _ => Some(format!(
            "the gzip stream is cut short, damaged or followed by other bytes: {error}"
        )),
    }
}

/// The error for a file whose content cannot be read, for this `cause`.
pub(crate) fn not_text(cause: String) -> io::Error {
    io::Error::new(ErrorKind::Unsupported, cause)
}

/// What a file that opens so is, and what to do with it.
fn other_format(opening: &[u8]) -> Option<&'static str> {
    Some(match opening.get(..4)? {
        b"PK\x03\x04" => {
            "a zip archive, a workbook or NumPy's .npz: unpack it, save it as CSV, or give its \
             arrays to the Python package (docs/python.md)"
        }
        b"\xD0\xCF\x11\xE0" => "an Excel workbook: save it as CSV",
        b"\x93NUM" => {
            "a NumPy array: load it with numpy.load, and give it to the Python package (docs/python.md)"
        }
        b"PAR1" => {
            "a Parquet table: load it with pandas, and give its column to the Python package \
             (docs/python.md), or export it as CSV"
        }
        b"\x28\xB5\x2F\xFD" => "compressed with zstd: pipe it through zstd -dc",
        b"\xFD7zX" => "compressed with xz: pipe it through xz -dc",
        b"BZh9" => "compressed with bzip2: pipe it through bzip2 -dc",
        b"\xFF\xFE\0\0" => "in UTF-32: save it as UTF-8",
        _ => return None,
    })
}

fn is_sgf(first_line: &[u8]) -> bool {
    let tree = first_line.trim_ascii().strip_prefix(b"(");
    tree.is_some_and(|tree| matches!(tree.trim_ascii_start(), [] | [b';', ..]))
}

/// The encoding in the first `CA[…]`.
fn sgf_charset(opening: &[u8]) -> io::Result<Option<Charset>> {
    let mut starts = memmem::find_iter(opening, b"CA[");
    let Some(start) = starts.find(|&at| !opening[at - 1].is_ascii_alphabetic()) else {
        return Ok(None);
    };
    let value = opening[start + 3..].split(|&byte| byte == b']').next();
    let label = String::from_utf8_lossy(value.unwrap_or_default());
    let unknown = |_| {
        let label = crate::show::words::excerpt(&label);
        not_text(format!(
            "CA[{label}] is no encoding that we know: name one with --encoding"
        ))
    };
    // A record that could be read this far is not in UTF-16, whatever it says.
    let charset = Charset::parse(&label).map_err(unknown)?;
    Ok(Some(Charset(charset.0.output_encoding())))
}
