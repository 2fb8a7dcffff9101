//! Driving the two parameters of an AnimationTree from the gaze.

use super::blend_measure::measure;
use super::blend_tree::{self, NO_TREE};
use super::body::Body;
use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use godot::classes::{AnimationNodeBlendSpace2D, AnimationTree, Engine, Skeleton3D};
use godot::prelude::*;
use mien_gaze::Gaze;
use mien_gaze::steering::{Blend, Steering};

const SECONDS_BETWEEN_ATTEMPTS: f32 = 0.5;

#[derive(Default)]
pub struct TreeSettings {
    pub position_parameter: StringName,
    pub amount_parameter: StringName,
    pub max_head_speed: f32,
}

struct Hold {
    tree: Gd<AnimationTree>,
    position: StringName,
    amount: StringName,
    steering: Steering,
    /// Seconds since the tree last posed the head, and the physics tick at that time.
    since_pose: f32,
    tick: u64,
}

impl Hold {
    /// A tree that runs on physics ticks shows the same pose for several drawn frames.
    fn has_new_pose(&mut self) -> bool {
        let tick = Engine::singleton().get_physics_frames();
        let has_ticked = std::mem::replace(&mut self.tick, tick) != tick;
        let waits = self.tree.get_callback_mode_process() == AnimationCallbackModeProcess::PHYSICS;
        self.tree.is_active() && (has_ticked || !waits)
    }
}

/// Takes hold of the tree when a look begins, and lets go when it has faded out.
#[derive(Default)]
pub struct BlendDriver {
    /// By id, as the tree may be freed at any time.
    chosen_tree: Option<InstanceId>,
    hold: Option<Hold>,
    until_attempt: f32,
}

impl BlendDriver {
    pub fn chosen_tree(&self) -> Option<Gd<AnimationTree>> {
        Gd::try_from_instance_id(self.chosen_tree?).ok()
    }

    pub fn choose_tree(&mut self, tree: Option<Gd<AnimationTree>>) {
        self.chosen_tree = tree.map(|tree| tree.instance_id());
        self.release();
    }

    pub fn is_driving(&self) -> bool {
        self.hold.is_some()
    }

    pub fn release(&mut self) {
        if let Some(mut hold) = self.hold.take().filter(|hold| hold.tree.is_instance_valid()) {
            hold.tree.set(&hold.amount, &0.0.to_variant());
        }
    }
}

pub fn wrong_path(property: &str, path: &StringName, owner: &str) -> String {
    format!(
        "{property} \"{path}\" does not lead to a {owner} in the AnimationTree. Correct it, or \
         press Create Blend Space."
    )
}

impl BlendDriver {
    pub fn drive(
        &mut self,
        (skeleton, body): (&Gd<Skeleton3D>, Option<&Body>),
        gaze: &Gaze,
        settings: &TreeSettings,
        influence: f32,
        delta: f32,
    ) -> Result<(), String> {
        let is_current = |hold: &Hold| {
            hold.tree.is_instance_valid()
                && hold.position == settings.position_parameter
                && hold.amount == settings.amount_parameter
        };
        // The tree has run already, and shows these parameters in the next frame.
        let lead = gaze.lead();
        let weight = gaze.weight().max(lead.weight);
        if weight == 0.0 || !self.hold.as_ref().is_none_or(is_current) {
            self.release();
        }
        if !self.is_driving() {
            self.until_attempt -= delta;
            if weight == 0.0 || self.until_attempt > 0.0 {
                return Ok(());
            }
            let hold = self.take_hold(skeleton, body, settings);
            self.until_attempt = f32::from(hold.is_err()) * SECONDS_BETWEEN_ATTEMPTS;
            self.hold = Some(hold?);
        }
        let Some(hold) = self.hold.as_mut().filter(|_| delta > 0.0) else {
            return Ok(());
        };
        hold.since_pose += delta;
        let has_head = body.is_some_and(|body| body.found.bones.is_some());
        if has_head && hold.has_new_pose() {
            hold.steering.observe(lead.head, std::mem::take(&mut hold.since_pose));
        }
        let longest_step = settings.max_head_speed * delta;
        let Blend { position, amount } =
            hold.steering.steer(lead.angles, lead.weight * influence, longest_step);
        hold.tree.set(&hold.position, &Vector2::new(position.x, position.y).to_variant());
        hold.tree.set(&hold.amount, &amount.to_variant());
        Ok(())
    }

    fn take_hold(
        &self,
        skeleton: &Gd<Skeleton3D>,
        body: Option<&Body>,
        settings: &TreeSettings,
    ) -> Result<Hold, String> {
        let tree = blend_tree::find_tree(self.chosen_tree(), skeleton).ok_or(NO_TREE)?;
        let (position, amount) =
            (settings.position_parameter.clone(), settings.amount_parameter.clone());
        let space: Gd<AnimationNodeBlendSpace2D> =
            blend_tree::node_of(&tree, &position, "blend_position")
                .ok_or_else(|| wrong_path("blend_position_parameter", &position, "BlendSpace2D"))?;
        if tree.get(&amount).try_to_relaxed::<f32>().is_err() {
            return Err(wrong_path("blend_amount_parameter", &amount, "Blend2"));
        }
        let blend = blend_tree::node_of(&tree, &amount, "blend_amount");
        let steering = Steering::new(measure(body, &tree, &space, blend.as_ref()));
        Ok(Hold { tree, position, amount, steering, since_pose: 0.0, tick: 0 })
    }
}
