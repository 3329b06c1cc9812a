//! Bytes to text, for every command.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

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

/// An input without its byte-order mark.
pub(crate) struct Text {
    /// In UTF-8 if the input had a `charset`, and otherwise as they came.
    pub(crate) bytes: Input,
    pub(crate) charset: Option<Charset>,
    pub(crate) has_mark: bool,
}

/// A byte-order mark comes before the encoding that was `asked` for.
pub(crate) fn open(input: impl Read + Send + 'static, asked: Option<Charset>) -> io::Result<Text> {
    let (start, mut input) = peek(Box::new(input))?;
    let (marked, mark_length) = Encoding::for_bom(&start)
        .map_or((None, 0), |(encoding, length)| {
            (Some(encoding), length as u64)
        });
    // UTF-16 without a mark is a documented input, and no detector knows it: half its bytes are 0.
    let unmarked = match start[..] {
        [1..=0x7F, 0, _, 0] => Some(UTF_16LE),
        [0, 1..=0x7F, 0, _] => Some(UTF_16BE),
        _ => None,
    };
    let encoding = marked.or(asked.map(|charset| charset.0)).or(unmarked);
    io::copy(&mut input.by_ref().take(mark_length), &mut io::sink())?;
    let bytes = match encoding.filter(|&encoding| encoding != UTF_8) {
        None => input,
        other => Box::new(
            DecodeReaderBytesBuilder::new()
                .encoding(other)
                .bom_sniffing(false)
                .build(input),
        ),
    };
    Ok(Text {
        bytes,
        charset: encoding.map(Charset),
        has_mark: marked.is_some(),
    })
}

/// The input's own bytes, and whether they were gzipped.
pub(crate) fn unpack(input: Input) -> io::Result<(Input, bool)> {
    let (start, input) = peek(input)?;
    Ok(match start.starts_with(b"\x1F\x8B") {
        true => (Box::new(MultiGzDecoder::new(input)), true),
        false => (input, false),
    })
}

/// The first four bytes, and the whole input. It does not wait for more after a shorter line.
pub(crate) fn peek(mut input: Input) -> io::Result<(Vec<u8>, Input)> {
    let mut start = Vec::new();
    while start.len() < 4
        && !matches!(start[..], [1..=0x7F, b'\n'] | [1..=0x7F, 1..=0x7F, b'\n'])
        && input.by_ref().take(1).read_to_end(&mut start)? > 0
    {}
    Ok((start.clone(), Box::new(Cursor::new(start).chain(input))))
}
