//! Bytes to text.

pub(crate) const UTF8_BOM: &[u8] = "\u{FEFF}".as_bytes();

/// How the two bytes of a UTF-16 unit are ordered, if `start` begins UTF-16 text. Without a
/// byte-order mark, the zero halves of ASCII characters give it away.
pub(crate) fn utf16_order(start: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    match start {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, _, 0, ..] => Some(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, _, ..] => Some(u16::from_be_bytes),
        _ => None,
    }
}

/// Bytes that are neither UTF-8 nor UTF-16.
#[derive(Debug, thiserror::Error)]
#[error("the text is neither UTF-8 nor UTF-16")]
pub(crate) struct NotText {
    /// The text with U+FFFD for each part that could not be read.
    pub(crate) lossy: String,
}

/// Reads UTF-8 or UTF-16, and drops a byte-order mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, NotText> {
    let Some(unit) = utf16_order(bytes) else {
        let bytes = bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes);
        return str::from_utf8(bytes)
            .map(str::to_owned)
            .map_err(|_| NotText {
                lossy: String::from_utf8_lossy(bytes).into_owned(),
            });
    };
    let (pairs, odd_byte) = bytes.as_chunks();
    // Half a unit at the end is made a lone surrogate, which is an error.
    let units: Vec<_> = pairs
        .iter()
        .copied()
        .map(unit)
        .chain(odd_byte.iter().map(|_| 0xD800))
        .collect();
    let units = units.strip_prefix(&[0xFEFF]).unwrap_or(&units);
    String::from_utf16(units).map_err(|_| NotText {
        lossy: String::from_utf16_lossy(units),
    })
}
