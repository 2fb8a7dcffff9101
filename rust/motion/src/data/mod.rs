//! What a bake makes and a library stores. It never changes, and characters share it.

mod clip;
mod mirror;
mod poses;
mod record;
mod rig;
mod table;
mod validate;

pub use clip::Clip;
pub use mirror::{Mirror, MirrorRule};
pub use poses::{Channels, PoseTrack};
pub use record::{ClipReport, Fingerprint, Report};
pub use rig::{LEG_LENGTH, MAX_LEGS, Rig, RigLeg};
pub use table::{Group, RawGroup, Table};

use crate::store::FormatError;

pub const MAX_ROWS: usize = 4_000_000;

pub struct Database {
    pub rig: Rig,
    /// Each clip's rows follow the last one's, and its mirrored rows follow its own.
    pub clips: Vec<Clip>,
    pub table: Table,
    /// The name of each user tag's bit.
    pub tag_names: Vec<String>,
    pub fingerprint: Fingerprint,
    pub report: Report,
}

impl Database {
    pub fn validate(&self) -> Result<(), FormatError> {
        validate::database(self)
    }

    /// The bit of a tag, if any frame has it.
    pub fn tag_bit(&self, name: &str) -> Option<u64> {
        let user = self.tag_names.iter().position(|known| known == name).map(|bit| 1 << bit);
        user.or((name == crate::tags::AIRBORNE_NAME).then_some(crate::tags::AIRBORNE))
    }
}
