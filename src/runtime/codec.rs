//! The bytes of a checkpoint's body, which are streamed, since there may be gigabytes of them.
//!
//! A number is an unsigned LEB128. Words and floats are little-endian, at their full width.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Take, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

const BUFFER_BYTES: usize = 1 << 20;
/// The disk is made to catch up after so many buffers. No more than that wait to be written.
const BUFFERS_PER_SYNC: usize = 8;

/// Why saved work cannot be taken up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unusable {
    /// It is not what an engine writes.
    Damaged,
    /// It does not fit the memory limit, or the limit has led to another engine than the one that wrote it.
    Memory,
}

impl From<io::Error> for Unusable {
    fn from(_: io::Error) -> Self {
        Self::Damaged
    }
}

/// Passes bytes on, and keeps their CRC-32.
pub(crate) struct Summed<W> {
    inner: W,
    sum: crc32fast::Hasher,
}

impl<W> Summed<W> {
    pub(crate) fn new(inner: W) -> Self {
        let sum = crc32fast::Hasher::new();
        Self { inner, sum }
    }

    pub(crate) fn checksum(&self) -> [u8; 4] {
        self.sum.clone().finalize().to_le_bytes()
    }
}

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        self.sum.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

/// Fills buffers, for another thread to write to a file.
pub(crate) struct Encoder<'a> {
    buffer: Vec<u8>,
    full: &'a SyncSender<Vec<u8>>,
}

impl Encoder<'_> {
    /// Fills `file` with what `encode` writes, and then the checksum of that.
    ///
    /// To go through the work takes about as long as to put it on the disk, so the two run side by side.
    pub(crate) fn write_file(file: &File, encode: &dyn Fn(&mut Encoder<'_>)) -> io::Result<()> {
        thread::scope(|scope| {
            let (full, buffers) = sync_channel(BUFFERS_PER_SYNC);
            let writer =
                thread::Builder::new().spawn_scoped(scope, || write_summed(file, buffers))?;
            let mut encoder = Encoder {
                buffer: Vec::new(),
                full: &full,
            };
            encode(&mut encoder);
            encoder.hand_over();
            drop(full);
            writer.join().expect("writing does not panic")
        })
    }

    #[cold]
    fn hand_over(&mut self) {
        let buffer = std::mem::replace(&mut self.buffer, Vec::with_capacity(BUFFER_BYTES));
        // The writer is gone only after a failure, which it reports.
        _ = self.full.send(buffer);
    }

    #[inline]
    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        for piece in bytes.chunks(BUFFER_BYTES) {
            if self.buffer.len() + piece.len() > BUFFER_BYTES {
                self.hand_over();
            }
            self.buffer.extend_from_slice(piece);
        }
    }

    #[inline]
    pub(crate) fn number(&mut self, number: u64) {
        leb128::write::unsigned(self, number).expect("a buffer takes any bytes");
    }

    pub(crate) fn size(&mut self, size: usize) {
        self.number(size as u64);
    }

    pub(crate) fn flag(&mut self, flag: bool) {
        self.bytes(&[flag.into()]);
    }

    pub(crate) fn float(&mut self, float: f32) {
        self.bytes(&float.to_le_bytes());
    }

    pub(crate) fn words(&mut self, words: &[u64]) {
        for word in words {
            self.bytes(&word.to_le_bytes());
        }
    }

    /// Says whose work comes next.
    pub(crate) fn section(&mut self, name: &str) {
        self.size(name.len());
        self.bytes(name.as_bytes());
    }
}

impl Write for Encoder<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_summed(file: &File, buffers: Receiver<Vec<u8>>) -> io::Result<()> {
    let mut out = Summed::new(file);
    for (number, buffer) in (1_usize..).zip(buffers) {
        out.write_all(&buffer)?;
        if number.is_multiple_of(BUFFERS_PER_SYNC) {
            file.sync_data()?;
        }
    }
    let checksum = out.checksum();
    out.write_all(&checksum)
}

/// Reads what an [`Encoder`] wrote.
pub(crate) struct Decoder(BufReader<Take<File>>);

impl Decoder {
    pub(crate) fn new(body: Take<File>) -> Self {
        Self(BufReader::with_capacity(BUFFER_BYTES, body))
    }

    pub(crate) fn bytes_left(&self) -> u64 {
        self.0.get_ref().limit() + self.0.buffer().len() as u64
    }

    pub(crate) fn bytes(&mut self, bytes: &mut [u8]) -> Result<(), Unusable> {
        Ok(self.0.read_exact(bytes)?)
    }

    #[inline]
    fn array<const BYTES: usize>(&mut self) -> Result<[u8; BYTES], Unusable> {
        let mut bytes = [0; BYTES];
        self.0.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn number(&mut self) -> Result<u64, Unusable> {
        leb128::read::unsigned(&mut self.0).map_err(|_| Unusable::Damaged)
    }

    /// A number that must be less than `end`.
    pub(crate) fn below(&mut self, end: usize) -> Result<usize, Unusable> {
        let number = usize::try_from(self.number()?).ok();
        number
            .filter(|&number| number < end)
            .ok_or(Unusable::Damaged)
    }

    /// The one of `choices` whose place was written.
    pub(crate) fn one_of<T: Copy>(&mut self, choices: &[T]) -> Result<T, Unusable> {
        Ok(choices[self.below(choices.len())?])
    }

    pub(crate) fn flag(&mut self) -> Result<bool, Unusable> {
        Ok(self.array()? == [1])
    }

    pub(crate) fn float(&mut self) -> Result<f32, Unusable> {
        Ok(f32::from_le_bytes(self.array()?))
    }

    pub(crate) fn words<const N: usize>(&mut self) -> Result<[u64; N], Unusable> {
        let mut words = [0; N];
        for word in &mut words {
            *word = u64::from_le_bytes(self.array()?);
        }
        Ok(words)
    }

    /// Whether the body begins with the work of `name`.
    pub(crate) fn is_at_section(&mut self, name: &str) -> bool {
        let start = [&[name.len() as u8], name.as_bytes()].concat();
        self.0.fill_buf().is_ok_and(|next| next.starts_with(&start))
    }

    /// Checks that the work of `name` comes next. For one question, only the memory limit can lead to
    /// another engine.
    pub(crate) fn section(&mut self, name: &str) -> Result<(), Unusable> {
        let mut found = vec![0; self.below(256)?];
        self.bytes(&mut found)?;
        if found == name.as_bytes() {
            Ok(())
        } else {
            Err(Unusable::Memory)
        }
    }
}
