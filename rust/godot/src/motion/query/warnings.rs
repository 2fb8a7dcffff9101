//! What is wrong with an `MMQuery`'s set-up, for the scene dock and for the log.

use super::MMQuery;
use super::writer::link_bones;
use crate::motion::library::strings;
use godot::classes::Skeleton3D;
use godot::prelude::*;
use mien_motion::library::Library;
use std::sync::Arc;

pub fn other_rig(difference: String) -> String {
    format!(
        "Its library was baked for another rig: {difference}. Bake a library for this skeleton."
    )
}

impl MMQuery {
    /// The two things without which it cannot play.
    pub(super) fn parts(&self) -> Result<(Gd<Skeleton3D>, Arc<Library>), String> {
        let skeleton = self
            .skeleton()
            .ok_or("It is not under a skeleton. Make it a child of a Skeleton3D.")?;
        let library =
            self.library.as_ref().ok_or("It has no library. Set library to a baked MMLibrary.")?;
        let baked = library.bind().runtime().ok_or(
            "Its library is not baked. Press Bake in the Motion Matching dock, or call bake.",
        )?;
        Ok((skeleton, baked))
    }

    pub(super) fn mask_fault(&self, skeleton: &Gd<Skeleton3D>) -> Option<String> {
        let bone =
            strings(&self.masked_bones).into_iter().find(|bone| skeleton.find_bone(bone) < 0)?;
        Some(format!("The skeleton has no bone \"{bone}\". Correct masked_bones."))
    }

    pub fn warnings(&self) -> Vec<String> {
        let (skeleton, library) = match self.parts() {
            Ok(parts) => parts,
            Err(fault) => return vec![fault],
        };
        let mut warnings: Vec<String> =
            link_bones(&library.database.rig, &skeleton).err().map(other_rig).into_iter().collect();
        for tag in
            self.tag_names().concat().iter().filter(|tag| library.database.tag_bit(tag).is_none())
        {
            warnings.push(format!(
                "No frame has the tag \"{tag}\". Correct it, or tag a clip and bake again."
            ));
        }
        warnings.extend(self.mask_fault(&skeleton));
        warnings.extend(library.database.report.fault().map(ToString::to_string));
        let stale =
            self.library.as_ref().and_then(|library| library.bind().found_stale.first().cloned());
        warnings.extend(stale.map(|reason| {
            format!("Its library is stale: {reason}. Press Bake in the Motion Matching dock.")
        }));
        warnings
    }
}
