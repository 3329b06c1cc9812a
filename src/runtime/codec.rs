//! The bytes of a checkpoint's body, which are streamed, since there may be gigabytes of them.
//!
//! A number is an unsigned LEB128. Words and floats are little-endian, at their full width.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Take, Write};
use std::sync::mpsc::sync_channel;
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

/// Fills buffers, and hands each on when it is full.
pub(crate) struct Encoder<'a> {
    buffer: Vec<u8>,
    take: &'a mut dyn FnMut(Vec<u8>),
}

impl Encoder<'_> {
    /// Fills `file` with what `encode` writes, and then the checksum of that.
    ///
    /// To go through the work takes about as long as to put it on the disk, so the two run side by side,
    /// unless the system refuses a thread.
    pub(crate) fn write_file(file: &File, encode: &dyn Fn(&mut Encoder<'_>)) -> io::Result<()> {
        let mut writer = FileWriter {
            out: Summed::new(file),
            buffers: 0,
            result: Ok(()),
        };
        let threaded: io::Result<()> = thread::scope(|scope| {
            let (sender, receiver) = sync_channel::<Vec<u8>>(BUFFERS_PER_SYNC);
            let write_all = || {
                receiver
                    .into_iter()
                    .for_each(|buffer| writer.write(&buffer))
            };
            thread::Builder::new().spawn_scoped(scope, write_all)?;
            Self::run(encode, &mut |buffer| _ = sender.send(buffer));
            Ok(())
        });
        if threaded.is_err() {
            Self::run(encode, &mut |buffer| writer.write(&buffer));
        }
        writer.finish()
    }

    fn run(encode: &dyn Fn(&mut Encoder<'_>), take: &mut dyn FnMut(Vec<u8>)) {
        let buffer = Vec::new();
        let mut encoder = Encoder { buffer, take };
        encode(&mut encoder);
        encoder.hand_over();
    }

    #[cold]
    fn hand_over(&mut self) {
        let empty = Vec::with_capacity(BUFFER_BYTES);
        (self.take)(std::mem::replace(&mut self.buffer, empty));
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

/// After a failure it writes nothing more, and [`Self::finish`] reports that.
struct FileWriter<'a> {
    out: Summed<&'a File>,
    buffers: usize,
    result: io::Result<()>,
}

impl FileWriter<'_> {
    fn write(&mut self, buffer: &[u8]) {
        self.buffers += 1;
        if self.result.is_ok() {
            self.result = self.out.write_all(buffer);
        }
        if self.result.is_ok() && self.buffers.is_multiple_of(BUFFERS_PER_SYNC) {
            self.result = self.out.inner.sync_data();
        }
    }

    /// Ends the file with the checksum of all that has been written.
    fn finish(mut self) -> io::Result<()> {
        self.result?;
        let checksum = self.out.checksum();
        self.out.write_all(&checksum)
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

#[cfg(test)]
mod tests {
    use std::io::Seek;

    use super::*;

    #[test]
    fn work_of_many_buffers_is_written_whole_and_in_order() {
        let mut large = vec![0; 3 * BUFFER_BYTES + 5];
        fastrand::Rng::with_seed(1).fill(&mut large);
        let numbers = (0..BUFFERS_PER_SYNC * BUFFER_BYTES / 4).map(|at| (at * at) as u64);
        let mut file = tempfile::tempfile().unwrap();
        let encode = |out: &mut Encoder<'_>| {
            numbers.clone().for_each(|number| out.number(number));
            out.bytes(&large);
        };
        Encoder::write_file(&file, &encode).unwrap();

        let mut expected = Vec::new();
        for number in numbers.clone() {
            leb128::write::unsigned(&mut expected, number).unwrap();
        }
        expected.extend(&large);
        expected.extend(crc32fast::hash(&expected).to_le_bytes());
        let mut written = Vec::new();
        file.rewind().unwrap();
        file.read_to_end(&mut written).unwrap();
        assert!(written == expected);
    }

    #[test]
    fn a_failure_to_write_is_reported() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let read_only = File::open(file.path()).unwrap();
        let large = vec![0; 3 * BUFFERS_PER_SYNC * BUFFER_BYTES];
        assert!(Encoder::write_file(&read_only, &|out| out.bytes(&large)).is_err());
    }
}
