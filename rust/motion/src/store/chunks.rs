//! A payload as a row of chunks, each a tag, a version, a length and one record.

use super::encoding;
use super::envelope::{Format, HEADER_BYTES};
use super::error::FormatError;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::marker::PhantomData;

const CHUNK_HEADER_BYTES: usize = 16;

/// One version of one kind of chunk, whose record is `R`.
pub struct Chunk<R> {
    tag: [u8; 4],
    version: u32,
    record: PhantomData<R>,
}

impl<R> Chunk<R> {
    pub const fn new(tag: &[u8; 4], version: u32) -> Self {
        Self { tag: *tag, version, record: PhantomData }
    }
}

/// Takes chunks, to write them or to count their bytes.
pub trait Sink {
    fn add<R: Serialize>(&mut self, chunk: Chunk<R>, record: &R);
}

pub struct Writer(Vec<u8>);

impl Writer {
    pub fn new() -> Self {
        Self(vec![0; HEADER_BYTES])
    }

    pub fn finish(self, format: Format) -> Vec<u8> {
        format.seal(self.0)
    }
}

impl Sink for Writer {
    fn add<R: Serialize>(&mut self, chunk: Chunk<R>, record: &R) {
        let bytes = &mut self.0;
        bytes.extend(chunk.tag);
        bytes.extend(chunk.version.to_le_bytes());
        bytes.extend(0u64.to_le_bytes());
        let start = bytes.len();
        encoding::append(record, bytes);
        let length = (bytes.len() - start) as u64;
        bytes[start - size_of::<u64>()..start].copy_from_slice(&length.to_le_bytes());
    }
}

/// The length of the payload so far.
pub struct Counter(pub usize);

impl Sink for Counter {
    fn add<R: Serialize>(&mut self, _: Chunk<R>, record: &R) {
        self.0 += CHUNK_HEADER_BYTES + encoding::size_of(record);
    }
}

struct Entry<'a> {
    tag: [u8; 4],
    version: u32,
    record: &'a [u8],
}

/// The chunks of a payload that have not been taken yet.
pub struct Reader<'a>(Vec<Entry<'a>>);

impl<'a> Reader<'a> {
    pub fn new(mut payload: &'a [u8]) -> Result<Self, FormatError> {
        let mut entries = Vec::new();
        while !payload.is_empty() {
            let entry = split_entry(&mut payload);
            entries.push(entry.ok_or(FormatError::Malformed("the length of a part"))?);
        }
        Ok(Self(entries))
    }

    /// Every chunk of one kind, in order. Each is decoded only when it is reached.
    pub fn all<R: DeserializeOwned>(
        &mut self,
        chunk: Chunk<R>,
    ) -> impl Iterator<Item = Result<R, FormatError>> {
        let is_wanted = move |e: &mut Entry| (e.tag, e.version) == (chunk.tag, chunk.version);
        self.0.extract_if(.., is_wanted).map(|entry| encoding::decode(entry.record))
    }

    pub fn optional<R: DeserializeOwned>(
        &mut self,
        chunk: Chunk<R>,
    ) -> Result<Option<R>, FormatError> {
        let mut records = self.all(chunk);
        match (records.next(), records.next()) {
            (first, None) => first.transpose(),
            _ => Err(FormatError::Malformed("a part is repeated")),
        }
    }

    pub fn one<R: DeserializeOwned>(&mut self, chunk: Chunk<R>) -> Result<R, FormatError> {
        let tag = chunk.tag;
        self.optional(chunk)?.ok_or_else(|| {
            let newer = self.0.iter().find(|entry| entry.tag == tag);
            newer.map_or(FormatError::Malformed("a part is missing"), unknown)
        })
    }

    /// A chunk that nothing took is refused, as saving again would lose it.
    pub fn finish(self) -> Result<(), FormatError> {
        self.0.first().map(unknown).map_or(Ok(()), Err)
    }
}

fn split_entry<'a>(payload: &mut &'a [u8]) -> Option<Entry<'a>> {
    let (&tag, rest) = payload.split_first_chunk()?;
    let (&version, rest) = rest.split_first_chunk()?;
    let (&length, rest) = rest.split_first_chunk()?;
    let (record, rest) = rest.split_at_checked(u64::from_le_bytes(length).try_into().ok()?)?;
    *payload = rest;
    Some(Entry { tag, version: u32::from_le_bytes(version), record })
}

fn unknown(entry: &Entry) -> FormatError {
    FormatError::UnknownChunk { tag: entry.tag.escape_ascii().to_string(), version: entry.version }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAME: Chunk<String> = Chunk::new(b"NAME", 1);
    const SIZE: Chunk<f32> = Chunk::new(b"SIZE", 1);

    fn payload(write: impl Fn(&mut Writer)) -> Vec<u8> {
        let mut writer = Writer::new();
        write(&mut writer);
        writer.0.split_off(HEADER_BYTES)
    }

    #[test]
    fn chunks_are_found_in_any_order() {
        let bytes = payload(|writer| {
            writer.add(SIZE, &1.0);
            writer.add(NAME, &"fox".into());
            writer.add(SIZE, &2.0);
        });
        let mut reader = Reader::new(&bytes).unwrap();
        assert_eq!(reader.one(NAME), Ok("fox".into()));
        assert_eq!(reader.all(SIZE).collect::<Vec<_>>(), [Ok(1.0), Ok(2.0)]);
        assert_eq!(reader.finish(), Ok(()));
    }

    #[test]
    fn a_newer_chunk_is_named() {
        let bytes = payload(|writer| writer.add(Chunk::new(b"SIZE", 2), &1.0f64));
        let newer = || FormatError::UnknownChunk { tag: "SIZE".into(), version: 2 };
        assert_eq!(Reader::new(&bytes).unwrap().one(SIZE), Err(newer()));
        assert_eq!(Reader::new(&bytes).unwrap().finish(), Err(newer()));
    }
}
