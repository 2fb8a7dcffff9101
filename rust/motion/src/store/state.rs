//! A saved state's chunks.

use super::body_records::{BodyRecord, FrameRecord, PathRecord};
use super::chunks::{Chunk, Reader, Sink, Writer};
use super::encoding::{decode, has_only_finite_numbers};
use super::envelope::{FIRST_VERSION, Format};
use super::error::{FormatError, require};
use super::record::Record;
use super::state_records::StateRecord;
use crate::character::tracking::BodyTracker;
use crate::character::{Drive, PathFollower, State};

pub const STATE_FORMAT: Format = Format { magic: *b"MNST", version: 2 };

const PLAYBACK: Chunk<StateRecord> = Chunk::new(b"PLAY", 1);
const BODY: Chunk<BodyRecord> = Chunk::new(b"BODY", 1);
const FRAME: Chunk<FrameRecord> = Chunk::new(b"FRAM", 1);
const PATH: Chunk<PathRecord> = Chunk::new(b"PATH", 1);

pub struct SavedState {
    pub playback: State,
    pub body: BodyTracker,
    pub drive: Option<Drive>,
    /// Without the points of its route.
    pub path: Option<PathFollower>,
}

impl SavedState {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new();
        writer.add(PLAYBACK, &Record::of(&self.playback));
        writer.add(BODY, &Record::of(&(self.body, self.drive)));
        self.body.frame.iter().for_each(|frame| writer.add(FRAME, &Record::of(frame)));
        self.path.iter().for_each(|path| writer.add(PATH, &Record::of(path)));
        writer.finish(STATE_FORMAT)
    }

    /// Its numbers are finite. Whether it suits a library is for [`State::check`] to say.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let ((mut state, body), frame, mut path) = match STATE_FORMAT.open(bytes)? {
            (FIRST_VERSION, payload) => (decode(payload)?, None, None),
            (_, payload) => {
                let mut chunks = Reader::new(payload)?;
                let always = (chunks.one(PLAYBACK)?, chunks.one(BODY)?);
                let records = (always, chunks.optional(FRAME)?, chunks.optional(PATH)?);
                chunks.finish().map(|()| records)?
            }
        };
        // A hash could pass for a float that is not finite.
        let library = std::mem::take(&mut state.library);
        let route = path.as_mut().map(|path| std::mem::take(&mut path.route.identity));
        require(has_only_finite_numbers(&(&state, &body, &frame, &path)), "its numbers")?;
        path.iter_mut().zip(route).for_each(|(path, route)| path.route.identity = route);
        let (body, drive): (BodyTracker, _) = body.restore()?;
        Ok(Self {
            playback: StateRecord { library, ..state }.restore()?,
            body: BodyTracker { frame: frame.restore()?, ..body },
            drive,
            path: path.restore()?,
        })
    }
}
