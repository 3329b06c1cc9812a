//! The bytes of a checkpoint's body, which are streamed, since there may be gigabytes of them.
//!
//! A number is an unsigned LEB128. Words and floats are little-endian, at their full width.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Take, Write};

const BUFFER_BYTES: usize = 1 << 20;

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

/// Writes to a file. After a failure it writes nothing more, and [`Self::finish`] reports that.
pub(crate) struct Encoder<'a> {
    out: BufWriter<Summed<&'a File>>,
    result: io::Result<()>,
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(file: &'a File) -> Self {
        Self {
            out: BufWriter::with_capacity(BUFFER_BYTES, Summed::new(file)),
            result: Ok(()),
        }
    }

    #[inline]
    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        if self.result.is_ok()
            && let Err(error) = self.out.write_all(bytes)
        {
            self.result = Err(error);
        }
    }

    pub(crate) fn number(&mut self, number: u64) {
        if self.result.is_ok()
            && let Err(error) = leb128::write::unsigned(&mut self.out, number)
        {
            self.result = Err(error);
        }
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

    /// Ends the file with the checksum of all that has been written.
    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.result?;
        self.out.flush()?;
        let checksum = self.out.get_ref().checksum();
        self.out.write_all(&checksum)?;
        self.out.flush()
    }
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
