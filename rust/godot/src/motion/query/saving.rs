//! Saving and restoring all that a character remembers.

use super::agent::Agent;
use super::body::Tracking;
use super::writer::Writer;
use crate::motion::character::{Drive, Support};
use mien_motion::play::{State, StateError};
use mien_motion::record;
use mien_motion::store::{ControllerRecord, Record, Vector, require};

record!(struct TrackingRecord for Tracking {
    feet: Vector,
    yaw: f32,
    feet_at_tick: Vector,
    velocity: Vector,
    stated_velocity: Vector,
    carried: Vector,
    last_carried: Vector,
    ground_turn_rate: f32,
    gravity: f32,
    is_airborne: bool,
    hovering: f32,
    ticked: f32,
    unplayed: f32,
    turned_to: Option<f32>,
    is_teleported: bool,
});

record!(struct SupportRecord for Support { edge: Option<f32> });

record!(struct DriveRecord for Drive {
    controller: ControllerRecord,
    goal: (Vector, Option<f32>),
    support: SupportRecord,
    wants_jump: bool,
    is_jump_held: bool,
});

/// A saved state's `BODY` chunk. Like every released record, it never changes.
type BodyRecord = (TrackingRecord, Option<DriveRecord>);

impl Agent {
    pub(super) fn state_bytes(&self) -> Vec<u8> {
        let drive = self.body.driven.as_ref().map(|driven| driven.character.bind().drive);
        self.character.lock().state().to_bytes(&BodyRecord::of(&(self.tracking, drive)))
    }

    /// Changes nothing unless all of it is good.
    pub(super) fn restore_bytes(&mut self, bytes: &[u8]) -> Result<(), StateError> {
        let (state, body) = State::from_bytes::<BodyRecord>(bytes)?;
        let (tracking, drive): (Tracking, Option<Drive>) = body.restore()?;
        require(tracking.is_sane() && drive.is_none_or(|drive| drive.is_sane()), "its body")?;
        let mut character = self.character.lock();
        let channels = character.channels().clone();
        character.restore(state)?;
        character.events = None;
        if channels != *character.channels() {
            let rig = &self.library.database.rig;
            self.writer = Writer::new(rig, character.channels(), &self.free_links);
        }
        (self.tracking, self.may_want_ground) = (tracking, true);
        if let Some((driven, drive)) = self.body.driven.as_mut().zip(drive) {
            driven.character.bind_mut().restore(drive);
        }
        Ok(())
    }
}
