//! The engine's side of a bake: gathering its input, and finishing it on the main thread.

use super::files::{self, NamedAnimations};
use super::nodes::Surroundings;
use super::tracks::{Reader, outline};
use super::{MMClip, MMFeature, MMLibrary};
use crate::host::strings;
use crate::host::{ToCore, ToEngine};
use crate::rig::read_model;
use godot::classes::{Animation, Skeleton3D};
use godot::global::var_to_bytes_with_objects;
use godot::prelude::*;
use mien_motion::bake::{
    self, BakeError, BakeInput, BakeOptions, CustomFrame, Progress, RigOverrides,
};
use mien_motion::data::{Database, Fingerprint};
use mien_motion::features::{Feature, FeatureKind};
use mien_motion::library::Library;
use mien_motion::source::{ClipSettings, Model, SourceClip};
use mien_pose::{Skeleton, Transform};
use std::collections::VecDeque;
use std::sync::Arc;

const ADD_A_SKELETON: &str = "Motion is matched on bones, so add an armature to the model and skin \
    it, or set rig to a model that has one.";

/// A skeleton, read once so that its node need not be kept.
#[derive(Clone)]
pub struct RigSource {
    pub model: Model,
    surroundings: Surroundings,
    node: Option<InstanceId>,
}

impl RigSource {
    pub fn of(node: &Gd<Skeleton3D>) -> Result<Self, String> {
        let model = read_model(node).map_err(|error| format!("{error}."))?;
        Ok(Self { model, surroundings: Surroundings::of(node), node: Some(node.instance_id()) })
    }
}

/// What a bake needs again once its workers are done.
pub struct BakeContext {
    rig: RigSource,
    cues: Array<VarDictionary>,
}

impl BakeContext {
    fn reader(&self) -> Reader<'_> {
        let RigSource { model: Model { skeleton, motion_scale, .. }, surroundings, .. } = &self.rig;
        Reader { skeleton, surroundings, motion_scale: *motion_scale, cues: self.cues.clone() }
    }
}

/// A frame for a custom feature's script, which only the thread that asked for the bake may run.
pub type Question = Box<dyn FnOnce(&Gd<MMLibrary>) -> Vec<f32> + Send>;

/// The whole of a bake that needs no engine. `ask` is called on this thread.
pub fn bake(
    input: &BakeInput,
    progress: &Progress,
    ask: impl Fn(Question) -> Vec<f32>,
) -> Result<Library, BakeError> {
    let mut draft = bake::in_parallel(|| input.bake(progress))?;
    let metres = draft.rig().unit() * input.model.scale;
    for place in draft.custom_features() {
        let FeatureKind::Custom { bones: names, .. } = &input.features[place].kind else {
            continue;
        };
        draft.measure_custom(
            place,
            |CustomFrame { clip, source_time, is_mirrored, velocity, bones }| {
                let (clip, names) = (clip.to_owned(), names.clone());
                ask(Box::new(move |library| {
                    let frame =
                        CustomFrame { clip: &clip, source_time, is_mirrored, velocity, bones };
                    let feature = library.bind().features.get(place).flatten();
                    let measure = |feature| {
                        MMFeature::bake_frame(feature, describe(&frame, &names, metres)).to_vec()
                    };
                    feature.map(measure).unwrap_or_default()
                }))
            },
        )?;
    }
    bake::in_parallel(|| draft.finish())
}

/// A bake's input, with clips still to be read.
pub struct Gathering {
    unread: VecDeque<(String, Gd<Animation>, Option<ClipSettings>)>,
    input: BakeInput,
    context: BakeContext,
}

impl Gathering {
    /// False when none was left.
    pub fn read_clip(&mut self) -> bool {
        let Some((name, animation, settings)) = self.unread.pop_front() else { return false };
        let mut clip = self.context.reader().read(&name, &animation);
        (clip.is_chosen, clip.settings) = (settings.is_some(), settings.unwrap_or_default());
        self.input.clips.push(clip);
        true
    }

    pub fn share(&self) -> f32 {
        let read = self.input.clips.len();
        read as f32 / (read + self.unread.len()).max(1) as f32
    }

    pub fn finish(mut self) -> (BakeInput, BakeContext) {
        while self.read_clip() {}
        (self.input, self.context)
    }
}

impl MMLibrary {
    pub fn core_features(&self) -> Result<Vec<Feature>, String> {
        let read = |(place, feature): (usize, Option<Gd<MMFeature>>)| {
            let feature = feature.ok_or_else(|| {
                format!("feature {place} is empty. Give it an MMFeature, or remove it.")
            })?;
            let core = feature.bind().to_core();
            let weights = [core.weight.overall, core.weight.facing];
            match weights.iter().all(|weight| weight.is_finite() && *weight >= 0.0) {
                true => Ok(core),
                false => Err(format!(
                    "feature {place} has a weight that is negative or not a number. Set it to 0 or more."
                )),
            }
        };
        self.features.iter_shared().enumerate().map(read).collect()
    }

    /// Every animation on offer, enabled or not.
    pub fn source_animations(&self) -> Result<NamedAnimations, String> {
        match &self.animations {
            Some(library) => Ok(files::animations_of(library)),
            None => files::load_animations(&self.source_links, &self.base().get_path()),
        }
    }

    /// The skeleton in `rig`, or else in the first source that has one.
    pub fn rig_from_files(&self) -> Result<Option<RigSource>, String> {
        let path = self.rig_link.path();
        if !path.is_empty() {
            let missing = || format!("rig \"{path}\" has no Skeleton3D. {ADD_A_SKELETON}");
            return files::with_skeleton(&path, RigSource::of)?.ok_or_else(missing)?.map(Some);
        }
        for (path, _) in files::expand(&self.source_links)
            .into_iter()
            .filter(|file| file.0 != self.base().get_path())
        {
            if let Some(rig) = files::with_skeleton(&path, RigSource::of)? {
                return rig.map(Some);
            }
        }
        Ok(None)
    }

    /// Why there is no skeleton to bake for. `other_cure` is how the caller can give one.
    pub fn no_skeleton(&self, other_cure: &str) -> String {
        let is_model = |file: &(GString, bool)| files::is_scene(&file.0);
        match files::expand(&self.source_links).into_iter().find(is_model) {
            Some((path, _)) => {
                format!("it has no skeleton, as \"{path}\" has no Skeleton3D. {ADD_A_SKELETON}")
            }
            None => {
                format!("it has no skeleton. {other_cure}, or set rig to the character's model.")
            }
        }
    }

    pub fn clip_named(&self, name: &str) -> Option<Gd<MMClip>> {
        self.clips.iter_shared().flatten().find(|clip| clip.bind().animation == name)
    }

    /// Reads all that a bake needs from the engine. The input is plain data, for any thread.
    pub fn gather(&self, rig: RigSource) -> Result<(BakeInput, BakeContext), String> {
        Ok(self.begin_gathering(rig, &self.source_animations()?)?.finish())
    }

    /// The same, for a caller that reads the clips one at a time.
    pub fn begin_gathering(
        &self,
        rig: RigSource,
        animations: &NamedAnimations,
    ) -> Result<Gathering, String> {
        let features = self.core_features()?;
        let mut clips = VecDeque::new();
        for (name, animation) in animations {
            let settings = self.clip_named(name);
            if settings.as_ref().is_none_or(|settings| settings.bind().enabled) {
                let settings = settings.map(|settings| settings.bind().settings());
                clips.push_back((name.clone(), animation.clone(), settings));
            }
        }
        if clips.is_empty() && !animations.is_empty() {
            return Err("all of its clips are disabled. Enable at least one.".into());
        }
        let named = self.clips.iter_shared().flatten().filter(|clip| clip.bind().enabled);
        let unknown = named
            .map(|clip| clip.bind().animation.to_string())
            .filter(|name| animations.iter().all(|a| a.0 != *name));
        let warning = |name| {
            format!(
                "An MMClip names \"{name}\", which is not among the animations. Correct the name, or remove it."
            )
        };
        let (warnings, cues) = (unknown.take(1).map(warning).collect(), Array::new());
        let (model, options) = (rig.model.clone(), self.options());
        let input = BakeInput { model, clips: Vec::new(), features, options, warnings };
        let context = BakeContext { rig, cues };
        let moving = clips.iter().filter(|clip| context.reader().moves_a_bone(&clip.1));
        let outlines = moving.map(|(name, animation, settings)| SourceClip {
            settings: settings.clone().unwrap_or_default(),
            ..outline(name, animation)
        });
        input.check_outlines(&outlines.collect::<Vec<_>>()).map_err(|error| error.to_string())?;
        Ok(Gathering { unread: clips, input, context })
    }

    pub fn options(&self) -> BakeOptions {
        let name = |name: &GString| (!name.is_empty()).then(|| name.to_string());
        let direction = |direction: Vector3| direction.to_core().try_normalize();
        let mirror_pairs = strings(&self.mirror_pairs)
            .as_chunks()
            .0
            .iter()
            .map(|[a, b]| (a.clone(), b.clone()))
            .collect();
        let rig = RigOverrides {
            hips: name(&self.hips_bone),
            toes: strings(&self.foot_bones),
            root: name(&self.root_bone),
            up: direction(self.up_axis),
            forward: direction(self.forward_axis),
            mirror_pairs,
        };
        BakeOptions {
            sample_rate: self.sample_rate,
            mirror: self.mirror,
            ground_clips: self.ground_clips,
            rig,
        }
    }

    pub fn bake_now(this: &mut Gd<Self>, skeleton: Option<Gd<Skeleton3D>>) -> Result<(), String> {
        let rig = match skeleton {
            Some(skeleton) => RigSource::of(&skeleton)?,
            None => this
                .bind()
                .rig_from_files()?
                .ok_or_else(|| this.bind().no_skeleton("Pass a Skeleton3D to bake"))?,
        };
        let (input, context) = this.bind().gather(rig)?;
        let library = bake(&input, &Progress::default(), |question| question(this))
            .map_err(|error| error.to_string())?;
        Self::adopt_bake(this, library, context);
        Ok(())
    }

    /// Takes a bake whose index is built.
    pub fn adopt_bake(this: &mut Gd<Self>, library: Library, context: BakeContext) {
        for warning in &library.database.report.warnings {
            godot_warn!("{}: {warning}", this.bind().title());
        }
        let mut own = this.bind_mut();
        (own.last_skeleton, own.cues) = (context.rig.node, context.cues);
        own.storage.replace(Some(library.database.clone()), Some(Arc::new(library)));
        own.found_stale.clear();
        drop(own);
        this.emit_changed();
    }

    /// Why the bake is out of date. Empty when it is not, or when there is nothing to compare with.
    pub fn stale_reasons(&self, skeleton: Option<&Gd<Skeleton3D>>) -> Vec<String> {
        let Some(database) = &self.storage.database else {
            return vec!["it has not been baked".into()];
        };
        let compare = || -> Result<Vec<String>, String> {
            let (input, context) = self.gather(self.rig_to_compare(skeleton, database)?)?;
            let now = bake::in_parallel(|| input.fingerprint(&database.rig, database.baker));
            Ok(self.changes(database, now, &context))
        };
        compare().unwrap_or_else(|error| vec![error])
    }

    pub fn rig_to_compare(
        &self,
        skeleton: Option<&Gd<Skeleton3D>>,
        database: &Database,
    ) -> Result<RigSource, String> {
        let last = self.last_skeleton.and_then(|id| Gd::try_from_instance_id(id).ok());
        let rig = match skeleton.or(last.as_ref().filter(|_| self.rig_link.path().is_empty())) {
            Some(skeleton) => Some(RigSource::of(skeleton)?),
            // A source's skeleton counts only if it is the one that was baked.
            None => self.rig_from_files()?.filter(|rig| {
                let bones = |skeleton: &Skeleton| {
                    skeleton.bones().iter().map(|bone| bone.name.clone()).collect::<Vec<_>>()
                };
                !self.rig_link.path().is_empty()
                    || bones(&rig.model.skeleton) == bones(&database.rig.skeleton)
            }),
        };
        Ok(rig.unwrap_or_else(|| RigSource {
            model: Model {
                scale: database.report.skeleton_scale,
                motion_scale: database.report.motion_scale,
                ..Model::bare(database.rig.skeleton.clone())
            },
            surroundings: Surroundings::default(),
            node: None,
        }))
    }

    /// How a present input, with the fingerprint `now`, differs from a bake's.
    pub fn changes(
        &self,
        database: &Database,
        mut now: Fingerprint,
        context: &BakeContext,
    ) -> Vec<String> {
        let has_clips = self.animations.is_some() || !self.source_links.is_empty();
        if !has_clips {
            now.clips.clone_from(&database.fingerprint.clips);
        }
        // The first baker split a mirrored rest in another way.
        if context.rig.model.skeleton.is_like(&database.rig.skeleton) {
            now.rig = database.fingerprint.rig;
        }
        let mut changes = database.fingerprint.changes(&now);
        if has_clips && changes.is_empty() && !are_same(&context.cues, &self.cues) {
            changes.push("a method or audio track changed".into());
        }
        changes
    }
}

/// A sound that lies inside a clip's file is saved with the library as a copy, and so is another object.
fn are_same(cues: &Array<VarDictionary>, others: &Array<VarDictionary>) -> bool {
    let content = |cues: &Array<VarDictionary>| var_to_bytes_with_objects(&cues.to_variant());
    cues == others || content(cues) == content(others)
}

fn describe(frame: &CustomFrame, names: &[String], metres: f32) -> VarDictionary {
    let mut bones = VarDictionary::new();
    for (name, bone) in names.iter().zip(&frame.bones) {
        bones.set(
            name.as_str(),
            Transform::rigid(bone.translation * metres, bone.rotation).to_engine(),
        );
    }
    vdict! {
        "animation" => &StringName::from(frame.clip),
        "time" => frame.source_time,
        "mirrored" => frame.is_mirrored,
        "velocity" => (frame.velocity * metres).to_engine(),
        "bones" => &bones,
    }
}
