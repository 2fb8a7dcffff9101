//! `MMQuery`: its properties and signals, and when the engine calls it.

mod agent;
mod animator;
mod api;
mod binding;
mod body;
mod budget;
mod casts;
mod crowd;
mod cues;
mod detail;
mod frame;
mod input;
mod path;
mod saving;
mod sounds;
mod tick;
mod tree;
mod warnings;
mod watch;
mod writer;

pub use agent::Agent;
pub use animator::Member;
pub use casts::Caster;
pub use crowd::{queries, shut_down};
pub use writer::link_bones;

use super::debug;
use super::library::{MMLibrary, strings};
use crate::convert::ToCore;
use crate::setting::{Setting, bounded};
use animator::Tuning;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};
use mien_motion::play::{Settings, Springs};

/// Animates a skeleton by motion matching: it finds the frame of its [member library] that best
/// fits where the body is going, blends to it, and plants the feet on the ground.
///
/// Add it under the [Skeleton3D], above any modifier that should add to its pose. Under an
/// [MMCharacter] it needs nothing more. Under your own [CharacterBody3D] it follows the body's
/// velocity, and looks better when told what is coming:
///
/// ```gdscript
/// query.desired_velocity = direction * speed
/// var ground := Vector3(velocity.x, 0.0, velocity.z).move_toward(query.desired_velocity, 8.0 * delta)
/// velocity = Vector3(ground.x, velocity.y, ground.z) + get_gravity() * delta
/// move_and_slide()
/// ```
///
/// It never moves or turns your body. The mesh turns by itself, toward [member desired_facing].
#[derive(GodotClass)]
#[class(init, tool, base = SkeletonModifier3D)]
pub struct MMQuery {
    /// The baked clips. It can be changed in play, with a blend.
    #[export]
    #[var(set)]
    pub library: Option<Gd<MMLibrary>>,
    /// What to follow. Empty means the nearest [CharacterBody3D] above, or else the skeleton's own
    /// movement. Only a CharacterBody3D's prediction stops at walls.
    #[export]
    #[var(get, set)]
    body: PhantomVar<Option<Gd<Node3D>>>,
    /// The ground velocity that the body is heading for, in world space. Until a script sets it,
    /// the body's own velocity serves. An [MMCharacter]'s takes its place.
    #[var(set, usage_flags = [NONE])]
    desired_velocity: Vector3,
    /// The direction to face, in world space. Zero means the way of travel. An [MMCharacter]'s takes
    /// its place.
    #[var(set, usage_flags = [NONE])]
    desired_facing: Vector3,

    /// Only frames with all of these tags are played.
    #[export_group(name = "Tags")]
    #[export]
    #[var(set)]
    required_tags: PackedStringArray,
    /// No frame with any of these tags is played.
    #[export]
    #[var(set)]
    excluded_tags: PackedStringArray,

    /// A [NavigationAgent3D] or a [Path3D] to follow to its end. An [MMCharacter] then walks it by
    /// itself. Give your own body [method get_path_velocity].
    #[export_group(name = "Path")]
    #[export]
    #[var(get, set)]
    path_source: PhantomVar<Option<Gd<Node>>>,
    /// How fast to follow [member path_source].
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m/s"))]
    #[init(val = Setting::new(1.4))]
    path_speed: Setting<f32>,

    /// The time between searches. A sharp change of goal brings one at once.
    #[export_group(name = "Matching")]
    #[export(range = (0.0, 1.0, 0.01, suffix = "s"))]
    #[init(val = Setting::new(Settings::default().search_interval))]
    search_interval: Setting<f32>,
    /// The share by which another frame must beat the playing one. More gives fewer switches.
    #[export(range = (0.0, 0.95, 0.01))]
    #[init(val = Setting::new(Settings::default().continuing_bias))]
    continuing_bias: Setting<f32>,
    /// How soon the difference between two clips fades after a switch.
    #[export(range = (0.0, 0.5, 0.005, suffix = "s"))]
    #[init(val = Setting::new(Settings::default().blend_half_life))]
    blend_half_life: Setting<f32>,
    /// How soon your body is expected to reach [member desired_velocity]. An [MMCharacter]'s takes
    /// its place.
    #[export(range = (0.02, 1.0, 0.01, suffix = "s"))]
    #[init(val = Setting::new(Springs::default().velocity))]
    velocity_half_life: Setting<f32>,
    /// How soon the mesh turns to the wanted facing. An [MMCharacter]'s takes its place.
    #[export(range = (0.02, 1.0, 0.01, suffix = "s"))]
    #[init(val = Setting::new(Springs::default().facing))]
    facing_half_life: Setting<f32>,
    /// The highest step that your body walks up, so that the prediction does too. An
    /// [MMCharacter]'s takes its place.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    step_height: Setting<f32>,

    /// Who leads: the body at 0, the animation at 1, or a mix. An [MMCharacter] obeys it by itself.
    /// Your own body must apply [method get_root_motion] in the same share.
    #[export_group(name = "Posing")]
    #[export(range = (0.0, 1.0, 0.01))]
    root_motion_weight: Setting<f32>,
    /// How far the mesh may stray from the body, for a character of human size.
    #[export(range = (0.0, 1.0, 0.01, suffix = "m"))]
    #[init(val = Setting::new(Settings::default().max_offset))]
    max_offset: Setting<f32>,
    /// Whether the playback rate, the stride and its direction are fitted to the body's velocity.
    #[export]
    #[init(val = Setting::new(true))]
    warping: Setting<bool>,
    /// Whether planted feet are pinned, and set on the ground.
    #[export]
    #[init(val = Setting::new(true))]
    foot_locking: Setting<bool>,
    /// The layers that feet stand on, when the body has no collision mask of its own.
    #[export(flags_3d_physics)]
    #[init(val = Setting::new(1))]
    ground_mask: Setting<i64>,
    /// These bones and all below them are left to whatever else animates the skeleton.
    #[export]
    #[var(set)]
    masked_bones: PackedStringArray,
    /// Further than this from the camera, for a character of human size, it searches less and stops
    /// planting its feet. Twice as far, or out of view, it is posed less often. 0 keeps full detail.
    #[export(range = (0.0, 200.0, 1.0, or_greater, suffix = "m"))]
    #[init(val = Setting::new(30.0))]
    detail_distance: Setting<f32>,

    /// Draws, in the running game, the wanted trajectory in blue, the matched one in orange, and a
    /// green ring on each planted foot.
    #[export_group(name = "Debug")]
    #[export]
    debug_draw: Setting<bool>,

    member: Member,
    chosen_body: Option<InstanceId>,
    /// The fault last logged, so that it is logged once.
    logged: String,
    has_warned_of_command: bool,
    watch: watch::BoneWatch,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for MMQuery {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => {
                crowd::join(self.to_gd(), &self.member);
                debug::start();
            }
            Node3DNotification::ENTER_WORLD => self.member.lock().bound_at = 0,
            Node3DNotification::EXIT_TREE => {
                self.watch.disconnect();
                self.member.lock().leave();
            }
            _ => {}
        }
    }

    #[func(gd_self)]
    fn process_modification_with_delta(this: Gd<Self>, delta: f64) {
        // The engine also calls with no delta, at any time, when something moves a bone.
        if delta > 0.0 {
            crowd::step_once();
        }
        let _timer = debug::Timer::start();
        Member::of(&this).show();
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings().iter().map(GString::from).collect()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "masked_bones" {
            let names =
                self.skeleton().map(|skeleton| skeleton.get_concatenated_bone_names().to_string());
            property.hint_info.hint = PropertyHint::TYPE_STRING;
            property.hint_info.hint_string =
                GString::from(&format!("4/3:{}", names.unwrap_or_default()));
        } else if property.property_name == "path_source" {
            property.hint_info.hint_string = "NavigationAgent3D,Path3D".into();
        }
    }
}

#[godot_api]
impl MMQuery {
    /// Playback switched to another frame. `result` is as from [method get_current_match].
    #[signal]
    fn matched(result: VarDictionary);
    /// A foot came down, at `position` on the ground.
    #[signal]
    fn footstep(bone: StringName, position: Vector3);
    /// Playback passed a marker of its animation.
    #[signal]
    fn marker_reached(marker: StringName);
    /// An action reached its marked moment, and its target if it has one.
    #[signal]
    fn action_landed();
    /// An action ended, and matching has resumed.
    #[signal]
    fn action_finished();

    #[func]
    pub fn set_library(&mut self, library: Option<Gd<MMLibrary>>) {
        self.library = library;
        self.settings_changed();
    }

    #[func]
    fn get_body(&self) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(self.chosen_body?).ok()
    }

    #[func]
    fn set_body(&mut self, body: Option<Gd<Node3D>>) {
        self.chosen_body = body.map(|body| body.instance_id());
        self.settings_changed();
    }

    #[func]
    fn get_path_source(&self) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(self.member.lock().path.as_ref()?.source).ok()
    }

    #[func]
    fn set_path_source(&mut self, source: Option<Gd<Node>>) {
        let mut animator = self.member.lock();
        animator.path = source.map(|source| Box::new(path::Follower::new(source.instance_id())));
        animator.forget_stated_points();
    }

    #[func]
    fn set_desired_velocity(&mut self, velocity: Vector3) {
        self.desired_velocity =
            usable_command(velocity, "desired_velocity", &mut self.has_warned_of_command);
        self.member.lock().desired_velocity = Some(self.desired_velocity.to_core());
    }

    #[func]
    fn set_desired_facing(&mut self, facing: Vector3) {
        self.desired_facing =
            usable_command(facing, "desired_facing", &mut self.has_warned_of_command);
        self.member.lock().desired_facing = self.desired_facing.to_core();
    }

    #[func]
    fn set_required_tags(&mut self, tags: PackedStringArray) {
        self.required_tags = tags;
        self.tags_changed();
    }

    #[func]
    fn set_excluded_tags(&mut self, tags: PackedStringArray) {
        self.excluded_tags = tags;
        self.tags_changed();
    }

    #[func]
    fn set_masked_bones(&mut self, bones: PackedStringArray) {
        self.masked_bones = bones;
        self.settings_changed();
    }
}

impl MMQuery {
    fn settings_changed(&mut self) {
        self.member.lock().bound_at = 0;
        self.base_mut().update_configuration_warnings();
    }

    /// Scripts set tags every tick, so this is cheap, and warns again only of other tags.
    fn tags_changed(&mut self) {
        if let Some(agent) = &mut self.member.lock().agent {
            let filter = self.filter(&agent.library);
            *agent.has_warned_of_tags.get_mut() &=
                std::mem::replace(&mut agent.tags, filter) == filter;
            agent.tag_names = [self.required_tags.clone(), self.excluded_tags.clone()];
        }
        self.base_mut().update_configuration_warnings();
    }

    pub fn skeleton(&self) -> Option<Gd<Skeleton3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    fn tuning(&self) -> Tuning {
        let settings = Settings {
            search_interval: bounded(*self.search_interval, 0.0, 10.0),
            continuing_bias: bounded(*self.continuing_bias, 0.0, 0.99),
            blend_half_life: bounded(*self.blend_half_life, 0.001, 10.0),
            springs: Springs {
                velocity: bounded(*self.velocity_half_life, 0.01, 10.0),
                facing: bounded(*self.facing_half_life, 0.01, 10.0),
            },
            root_motion_weight: bounded(*self.root_motion_weight, 0.0, 1.0),
            max_offset: bounded(*self.max_offset, 0.0, 100.0),
            lock_feet: *self.foot_locking,
            warp: *self.warping,
        };
        Tuning {
            settings,
            step_height: bounded(*self.step_height, 0.0, 1e4),
            path_speed: bounded(*self.path_speed, 0.0, 1e5),
            detail_distance: *self.detail_distance,
            ground_mask: *self.ground_mask as u32,
            debug_draw: *self.debug_draw,
        }
    }

    fn title(&self) -> String {
        format!("MMQuery \"{}\"", self.base().get_name())
    }

    fn tag_names(&self) -> [Vec<String>; 2] {
        [&self.required_tags, &self.excluded_tags].map(strings)
    }
}

/// A command that is not a usable number counts as zero, and is warned of once.
pub fn usable_command(command: Vector3, name: &str, has_warned: &mut bool) -> Vector3 {
    if command.length() < 1e6 {
        return command;
    }
    if !std::mem::replace(has_warned, true) {
        godot_warn!(
            "{name} was set to {command}, and is taken as zero. Give it a finite vector of ordinary size."
        );
    }
    Vector3::ZERO
}
