//! `MMFeature`.

use crate::host::{Setting, Watch, strings};
use godot::classes::{IResource, Script};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use mien_motion::features::{Feature, FeatureKind, Weight};

/// One thing by which an [MMLibrary]'s frames are compared.
///
/// For a custom feature, extend this class in a `@tool` script with two methods that return the
/// same number of values:
///
/// ```gdscript
/// @tool
/// extends MMFeature
///
/// func _bake_frame(frame: Dictionary) -> PackedFloat32Array:
///     return [frame.bones["Head"].origin.y]
///
/// func _query(query: MMQuery) -> PackedFloat32Array:
///     return [query.get_meta("headroom", 1.7)]
/// ```
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct MMFeature {
    /// What is measured: one of the `KIND_` constants. A script with [method _bake_frame] makes
    /// it [constant KIND_CUSTOM].
    #[export]
    #[var(set, hint = ENUM, hint_string = "Trajectory,Bone Position,Bone Velocity,Bone Heading,Contact Phase,Custom")]
    pub kind: i32,
    /// How much it counts. Changing it needs no new bake.
    #[export(range = (0.0, 5.0, 0.01, or_greater))]
    #[init(val = Setting::new(1.0))]
    pub weight: Setting<f32>,
    /// The bones that are measured. Empty means the feet, except for a custom feature.
    #[export]
    pub bones: PackedStringArray,
    /// When a trajectory is sampled, in seconds from now. Negative times are in the past.
    #[export]
    #[init(val = [1.0 / 3.0, 2.0 / 3.0, 1.0].into())]
    pub sample_times: PackedFloat32Array,
    /// Whether each point of a trajectory has the way that the character faces.
    #[export]
    #[init(val = true)]
    pub use_facing: bool,
    /// A further factor on the weight of that facing. Changing it needs no new bake.
    #[export(range = (0.0, 5.0, 0.01, or_greater))]
    #[init(val = Setting::new(1.5))]
    pub facing_weight: Setting<f32>,
    /// Whether each point of a trajectory has its height, for clips that climb or jump.
    #[export]
    pub use_height: bool,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for MMFeature {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is_shown = match property.property_name.to_string().as_str() {
            "bones" => ![Self::KIND_TRAJECTORY, Self::KIND_CONTACT_PHASE].contains(&self.kind),
            "sample_times" | "use_facing" | "facing_weight" | "use_height" => {
                self.kind == Self::KIND_TRAJECTORY
            }
            _ => true,
        };
        if property.property_name == "bones" {
            super::choices::suggest_bones(property);
        }
        if !is_shown {
            property.usage = PropertyUsageFlags::STORAGE;
        }
    }
}

#[godot_api]
impl MMFeature {
    /// Where the character is and faces at [member sample_times].
    #[constant]
    pub const KIND_TRAJECTORY: i32 = 0;
    /// Where each of [member bones] is.
    #[constant]
    pub const KIND_BONE_POSITION: i32 = 1;
    /// How each of [member bones] moves over the ground.
    #[constant]
    pub const KIND_BONE_VELOCITY: i32 = 2;
    /// Which way each of [member bones] faces.
    #[constant]
    pub const KIND_BONE_HEADING: i32 = 3;
    /// How far each foot is from one footfall to its next.
    #[constant]
    pub const KIND_CONTACT_PHASE: i32 = 4;
    /// Values from a script.
    #[constant]
    pub const KIND_CUSTOM: i32 = 5;

    /// Gives a custom feature's values for one frame of a bake. `frame` has `animation`, `time`,
    /// `mirrored`, `velocity`, and `bones`: a Transform3D for each name in [member bones]. They are
    /// in metres from the character's root, with x to its left and z forward.
    #[func(virtual, gd_self)]
    pub fn bake_frame(_this: Gd<Self>, frame: VarDictionary) -> PackedFloat32Array {
        drop(frame);
        PackedFloat32Array::new()
    }

    #[func]
    fn set_kind(&mut self, kind: i32) {
        self.kind = kind.clamp(Self::KIND_TRAJECTORY, Self::KIND_CUSTOM);
        self.base_mut().notify_property_list_changed();
    }
}

impl MMFeature {
    pub fn watch_weights(&self, watch: &Watch) {
        self.weight.read(watch);
        self.facing_weight.read(watch);
    }

    pub fn to_core(&self) -> Feature {
        let bones = strings(&self.bones);
        let script = self.base().get_script();
        let is_scripted = script.is_some() && self.base().has_method("_bake_frame");
        let kind = match self.kind {
            _ if is_scripted => {
                FeatureKind::Custom { name: script.map(script_identity).unwrap_or_default(), bones }
            }
            Self::KIND_TRAJECTORY => FeatureKind::Trajectory {
                times: self.sample_times.to_vec(),
                facing: self.use_facing,
                height: self.use_height,
            },
            Self::KIND_BONE_POSITION => FeatureKind::BonePosition(bones),
            Self::KIND_BONE_VELOCITY => FeatureKind::BoneVelocity(bones),
            Self::KIND_BONE_HEADING => FeatureKind::BoneHeading(bones),
            Self::KIND_CONTACT_PHASE => FeatureKind::ContactPhase,
            _ => FeatureKind::Custom { name: String::new(), bones },
        };
        Feature { kind, weight: Weight { overall: *self.weight, facing: *self.facing_weight } }
    }

    pub fn from_core(feature: &Feature) -> Gd<Self> {
        let mut made = Self::new_gd();
        let mut this = made.bind_mut();
        let (kind, bones): (i32, &[String]) = match &feature.kind {
            FeatureKind::Trajectory { times, facing, height } => {
                (this.sample_times, this.use_facing, this.use_height) =
                    (times.as_slice().into(), *facing, *height);
                (Self::KIND_TRAJECTORY, &[])
            }
            FeatureKind::BonePosition(bones) => (Self::KIND_BONE_POSITION, bones),
            FeatureKind::BoneVelocity(bones) => (Self::KIND_BONE_VELOCITY, bones),
            FeatureKind::BoneHeading(bones) => (Self::KIND_BONE_HEADING, bones),
            FeatureKind::ContactPhase => (Self::KIND_CONTACT_PHASE, &[]),
            FeatureKind::Custom { bones, .. } => (Self::KIND_CUSTOM, bones),
        };
        (this.kind, this.bones) = (kind, bones.iter().map(GString::from).collect());
        (this.weight, this.facing_weight) =
            (Setting::new(feature.weight.overall), Setting::new(feature.weight.facing));
        drop(this);
        made
    }
}

/// An edited script may give other values. Line endings differ between checkouts and mean nothing.
fn script_identity(script: Gd<Script>) -> String {
    script.get_source_code().to_string().replace('\r', "")
}
