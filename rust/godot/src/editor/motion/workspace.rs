//! What the dock knows of its library, for the tabs to show.

use super::subject::Subject;
use crate::motion::library::{MMClip, MMFeature, MMLibrary};
use godot::prelude::*;
use mien_motion::data::{ClipReport, Report, Rig};
use mien_motion::features;
use mien_motion::library::Library;
use std::sync::Arc;

/// The sources' contents.
#[derive(Clone, Default, PartialEq)]
pub struct Listing {
    /// With each one's length.
    pub animations: Vec<(String, f32)>,
    pub bones: Vec<String>,
}

pub struct Workspace {
    pub subject: Subject,
    pub library: Gd<MMLibrary>,
    pub listing: Listing,
    pub baked: Option<Arc<Library>>,
    /// What a bake would find, when there is none or it does not know every clip.
    pub proposal: Option<(Rig, Report)>,
}

impl Workspace {
    pub fn findings(&self) -> Option<(&Rig, &Report)> {
        let of_bake =
            || self.baked.as_ref().map(|baked| (&baked.database.rig, &baked.database.report));
        self.proposal.as_ref().map(|(rig, report)| (rig, report)).or_else(of_bake)
    }

    pub fn clip_report(&self, name: &str) -> Option<&ClipReport> {
        self.findings()?.1.clips.iter().find(|clip| clip.name == name)
    }

    pub fn clip(&self, name: &str) -> Option<Gd<MMClip>> {
        self.library.bind().clip_named(name)
    }

    pub fn is_used(&self, name: &str) -> bool {
        let proposed = || self.clip_report(name).is_none_or(|clip| clip.is_used);
        self.clip(name).map_or_else(proposed, |clip| clip.bind().enabled)
    }

    /// The length of a character unit.
    pub fn metres(&self) -> f32 {
        let Some((rig, report)) = self.findings() else { return 1.0 };
        let in_scene =
            self.subject.skeleton().map(|skeleton| skeleton.get_global_basis().col_b().length());
        rig.unit() * in_scene.filter(|scale| *scale > 1e-9).unwrap_or(report.skeleton_scale)
    }

    /// The library's own, or else the preset that stands in for them.
    pub fn features(&self) -> Vec<Gd<MMFeature>> {
        let own: Vec<_> = self.library.bind().features.iter_shared().flatten().collect();
        match self.findings().filter(|_| own.is_empty()) {
            Some((rig, _)) => {
                features::locomotion_preset(rig).iter().map(MMFeature::from_core).collect()
            }
            None => own,
        }
    }

    /// One text for all that a bake depends on, and one for the weights. They change when it does.
    pub fn signature(&self) -> [String; 2] {
        let features = self.features();
        let weights: Vec<_> =
            features.iter().map(|feature| feature.bind().to_core().weight).collect();
        [bake_signature(&self.library.bind()), format!("{weights:?}")]
    }
}

/// A text that changes with the bake, and with any setting that it depends on.
pub fn bake_signature(library: &MMLibrary) -> String {
    let clip = |clip: Gd<MMClip>| {
        let clip = clip.bind();
        (clip.animation.to_string(), clip.enabled, clip.settings())
    };
    let clips: Vec<_> = library.clips.iter_shared().flatten().map(clip).collect();
    let features = library.features.iter_shared();
    let kinds: Vec<_> =
        features.map(|feature| feature.map(|one| one.bind().to_core().kind)).collect();
    let files = (
        library.get_sources(),
        library.get_rig(),
        library.storage.database.as_ref().map(Arc::as_ptr),
    );
    format!("{:?}", (files, library.options(), clips, kinds))
}
