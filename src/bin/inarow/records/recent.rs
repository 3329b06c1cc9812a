//! Remembers the whole output for short lines. A large file of a small game is mostly repeats:
//! noughts and crosses has only 5,478 positions.

use rustc_hash::FxHashMap;

/// A line and its `\n` fit in this many bytes.
const KEY_BYTES: usize = 16;
/// Rows are copied in blocks of this size, since a copy of a fixed size has no branches.
const BLOCK: usize = 64;
const MAX_ROWS: usize = 1 << 15;

#[derive(Default)]
pub(super) struct Recent {
    /// The start and the length in `rows` of each line's output.
    lines: FxHashMap<[u64; 2], [u32; 2]>,
    /// The output, with a [`BLOCK`] of padding after the last row.
    rows: Vec<u8>,
}

impl Recent {
    /// Appends the output for the known lines that `text` starts with, until `out` has `limit`
    /// bytes. Returns their length and their number.
    #[inline]
    pub(super) fn copy(&self, text: &[u8], out: &mut Vec<u8>, limit: usize) -> (usize, u64) {
        let (mut at, mut count) = (0, 0);
        while out.len() < limit
            && let Some((key, length)) = first_line(&text[at..])
            && let Some(&[start, size]) = self.lines.get(&key)
        {
            let (row, end) = (&self.rows[start as usize..], out.len() + size as usize);
            match row.first_chunk::<BLOCK>() {
                Some(block) if size as usize <= BLOCK => out.extend_from_slice(block),
                _ => out.extend_from_slice(&row[..size as usize]),
            }
            out.truncate(end);
            (at, count) = (at + length, count + 1);
        }
        (at, count)
    }

    /// Notes that the first `length` bytes of `text`, if they are one short line, gave `row`.
    pub(super) fn insert(&mut self, text: &[u8], length: usize, row: &[u8]) {
        let Some((key, _)) = first_line(text).filter(|line| line.1 == length) else {
            return;
        };
        if self.lines.len() < MAX_ROWS && row.len() <= 4 * BLOCK {
            let start = self.rows.len().saturating_sub(BLOCK);
            self.rows.truncate(start);
            self.rows.extend_from_slice(row);
            self.rows.extend_from_slice(&[0; BLOCK]);
            self.lines.insert(key, [start as u32, row.len() as u32]);
        }
    }
}

/// The first line with its `\n` and then zeros, and its length, if it is short.
#[inline]
fn first_line(text: &[u8]) -> Option<([u64; 2], usize)> {
    const ONES: u128 = u128::MAX / 0xFF;
    let bytes = u128::from_le_bytes(*text.first_chunk::<KEY_BYTES>()?);
    // The lowest bit set is the top bit of the first byte that is `\n`.
    let others = bytes ^ (ONES * u128::from(b'\n'));
    let newlines = others.wrapping_sub(ONES) & !others & (ONES << 7);
    let key = bytes & (newlines ^ newlines.checked_sub(1)?);
    Some((
        [key as u64, (key >> 64) as u64],
        newlines.trailing_zeros() as usize / 8 + 1,
    ))
}
