//! A library's chunks.

use super::chunks::{Chunk, Counter, Reader, Sink, Writer};
use super::encoding::decode;
use super::envelope::{FIRST_VERSION, Format};
use super::error::FormatError;
use super::library_records::*;
use super::record::Record;
use crate::data::Database;
use crate::record;

pub const LIBRARY_FORMAT: Format = Format { magic: *b"MNML", version: 2 };

const RIG: Chunk<RigRecord> = Chunk::new(b"RIG ", 1);
/// One for each clip.
const CLIP: Chunk<ClipRecord> = Chunk::new(b"CLIP", 1);
const TABLE: Chunk<TableRecord> = Chunk::new(b"TABL", 1);
const TAGS: Chunk<Vec<String>> = Chunk::new(b"TAGS", 1);
const FINGERPRINT: Chunk<FingerprintRecord> = Chunk::new(b"FING", 1);
const REPORT: Chunk<ReportRecord> = Chunk::new(b"REPT", 1);

record!(struct FirstVersion for Database {
    rig: RigRecord,
    clips: Vec<ClipRecord>,
    table: TableRecord,
    tag_names: Vec<String>,
    fingerprint: FingerprintRecord,
    report: ReportRecord,
});

impl Database {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new();
        write(self, &mut writer);
        writer.finish(LIBRARY_FORMAT)
    }

    /// The length that its payload would have.
    pub fn stored_size(&self) -> usize {
        let mut counter = Counter(0);
        write(self, &mut counter);
        counter.0
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let database = match LIBRARY_FORMAT.open(bytes)? {
            (FIRST_VERSION, payload) => decode::<FirstVersion>(payload)?.restore()?,
            (_, payload) => read(Reader::new(payload)?)?,
        };
        database.validate().map(|()| database)
    }
}

fn write(database: &Database, sink: &mut impl Sink) {
    sink.add(RIG, &Record::of(&database.rig));
    database.clips.iter().for_each(|clip| sink.add(CLIP, &Record::of(clip)));
    sink.add(TABLE, &Record::of(&database.table));
    sink.add(TAGS, &database.tag_names);
    sink.add(FINGERPRINT, &Record::of(&database.fingerprint));
    sink.add(REPORT, &Record::of(&database.report));
}

fn read(mut chunks: Reader) -> Result<Database, FormatError> {
    let database = Database {
        rig: chunks.one(RIG)?.restore()?,
        clips: chunks.all(CLIP).map(|clip| clip?.restore()).collect::<Result<_, _>>()?,
        table: chunks.one(TABLE)?.restore()?,
        tag_names: chunks.one(TAGS)?,
        fingerprint: chunks.one(FINGERPRINT)?.restore()?,
        report: chunks.one(REPORT)?.restore()?,
    };
    chunks.finish().map(|()| database)
}
