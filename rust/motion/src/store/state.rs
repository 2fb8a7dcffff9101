//! A saved state's chunks.

use super::chunks::{Chunk, Reader, Sink, Writer};
use super::encoding::{decode, has_only_finite_numbers};
use super::envelope::{FIRST_VERSION, Format};
use super::error::{FormatError, require};
use super::record::Record;
use super::state_records::StateRecord;
use crate::play::State;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub const STATE_FORMAT: Format = Format { magic: *b"MNST", version: 2 };

const PLAYBACK: Chunk<StateRecord> = Chunk::new(b"PLAY", 1);

/// The host's record of the body that the character follows.
const fn body_chunk<Body>() -> Chunk<Body> {
    Chunk::new(b"BODY", 1)
}

impl State {
    pub fn to_bytes(&self, body: &impl Serialize) -> Vec<u8> {
        let mut writer = Writer::new();
        writer.add(PLAYBACK, &Record::of(self));
        writer.add(body_chunk(), body);
        writer.finish(STATE_FORMAT)
    }

    /// Its numbers are finite. Whether it suits a library is for [`Self::check`] to say.
    pub fn from_bytes<Body: Serialize + DeserializeOwned>(
        bytes: &[u8],
    ) -> Result<(Self, Body), FormatError> {
        let (mut state, body): (StateRecord, Body) = match STATE_FORMAT.open(bytes)? {
            (FIRST_VERSION, payload) => decode(payload)?,
            (_, payload) => {
                let mut chunks = Reader::new(payload)?;
                let records = (chunks.one(PLAYBACK)?, chunks.one(body_chunk())?);
                chunks.finish().map(|()| records)?
            }
        };
        // The library's hash could pass for a float that is not finite.
        let library = std::mem::take(&mut state.library);
        require(has_only_finite_numbers(&(&state, &body)), "its numbers")?;
        Ok((StateRecord { library, ..state }.restore()?, body))
    }
}
