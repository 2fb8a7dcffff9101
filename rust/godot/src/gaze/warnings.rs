//! What the editor tells the user about a `LookAtController`: what it found, and what is wrong.

use super::blend_driver::wrong_path;
use super::blend_tree::{self, NO_TREE};
use super::body::Body;
use super::controller::LookAtController;
use super::eye_shapes::EyeShapes;
use super::state::State;
use glam::{Vec2, Vec3};
use godot::classes::animation::LoopMode;
use godot::classes::{AnimationNodeBlend2, AnimationNodeBlendSpace2D, AnimationTree, Skeleton3D};
use godot::prelude::*;
use mien_gaze::head_poses;
use mien_pose::names::direction_name;

impl State {
    /// The faults that stop a look, which a running game logs too.
    pub fn rig_problems(&self) -> Vec<String> {
        let problems = |body| problems_of(body, &self.shapes, self.tuning.is_blend_space);
        self.body.as_ref().map_or(Vec::new(), problems)
    }
}

fn problems_of(body: &Body, shapes: &EyeShapes, is_blend_space: bool) -> Vec<String> {
    let mut problems = body.found.problems.clone();
    let has_nothing = body.found.bones.is_none() && !shapes.can_look() && problems.is_empty();
    if has_nothing && !is_blend_space {
        problems.push("No head bone was found. Choose one in head_bone.".into());
    }
    problems
}

impl LookAtController {
    /// Shows `read` the rig as it is now, without needing a frame to have run.
    fn with_rig<T>(&self, read: impl FnOnce(&Gd<Skeleton3D>, &Body, &EyeShapes) -> T) -> Option<T> {
        let skeleton = self.base().get_skeleton()?;
        let state = self.state();
        if let Some(body) = state.body.as_ref().filter(|body| !body.is_stale(&skeleton)) {
            return Some(read(&skeleton, body, &state.shapes));
        }
        let mut shapes = EyeShapes::default();
        shapes.keep_up_with(&skeleton);
        Some(read(&skeleton, &Body::new(&skeleton, &state.choices), &shapes))
    }

    pub(super) fn summary(&self) -> String {
        let describe = |_: &Gd<Skeleton3D>, body: &Body, shapes: &EyeShapes| {
            let mut lines = body.found.bone_lists();
            lines.extend(shapes.can_look().then(|| "Eye shapes: found".to_owned()));
            lines.extend(shapes.can_blink().then(|| "Blink shapes: found".to_owned()));
            let [forward, up] =
                [Vec3::Z, Vec3::Y].map(|axis| direction_name(body.found.rig.facing() * axis));
            lines.push(format!("Faces {forward}, with {up} up"));
            lines.join("\n")
        };
        self.with_rig(describe).unwrap_or_default()
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let has_target = self.state().chosen.is_some();
        let chosen_tree = self.state().driver.chosen_tree();
        let check = |skeleton: &Gd<Skeleton3D>, body: &Body, shapes: &EyeShapes| {
            let mut warnings = problems_of(body, shapes, *self.mode == Self::MODE_BLEND_SPACE);
            let mut warn =
                |is_wrong: bool, text: &str| warnings.extend(is_wrong.then(|| text.to_owned()));
            let eyes = body.found.bones.iter().flat_map(|bones| [bones.left_eye, bones.right_eye]);
            let has_lids = shapes.can_blink() || eyes.flatten().any(|eye| eye.upper_lid.is_some());
            warn(
                !has_target && self.attention_group.is_empty(),
                "It has no target. Set target or attention_group, or call start_lookat() from a script.",
            );
            warn(
                (*self.blink_enabled || *self.lids_follow_eyes) && !has_lids,
                "No lids were found. Add blend shapes named like eyeBlinkLeft, or turn off blink_enabled and lids_follow_eyes.",
            );
            warn(
                *self.eye_mode == Self::EYES_BLEND_SHAPES && !shapes.can_look(),
                "No mesh has blend shapes named like eyeLookUpLeft. Add them, or set eye_mode to Auto.",
            );
            warn(
                self.is_before_query(skeleton),
                "An MMQuery comes after this node and overwrites the look. Move this node below it.",
            );
            if *self.mode == Self::MODE_BLEND_SPACE {
                warnings.extend(self.tree_warnings(
                    blend_tree::find_tree(chosen_tree, skeleton),
                    skeleton,
                    body,
                ));
            }
            warnings
        };
        self.with_rig(check).unwrap_or_default()
    }

    fn is_before_query(&self, skeleton: &Gd<Skeleton3D>) -> bool {
        let later = self.base().get_index() as usize + 1;
        skeleton.get_children().iter_shared().skip(later).any(|node| node.is_class("MMQuery"))
    }

    fn tree_warnings(
        &self,
        tree: Option<Gd<AnimationTree>>,
        skeleton: &Gd<Skeleton3D>,
        body: &Body,
    ) -> Vec<String> {
        let Some(tree) = tree else { return vec![NO_TREE.into()] };
        let (position, amount) = (&*self.blend_position_parameter, &*self.blend_amount_parameter);
        let space = blend_tree::node_of(&tree, position, "blend_position");
        let blend = blend_tree::node_of(&tree, amount, "blend_amount");
        if blend.is_none()
            && !tree.get_tree_root().is_some_and(|root| root.is_class("AnimationNodeBlendTree"))
        {
            let cure = "Press Create Blend Space, which puts one around the present root.";
            return vec![format!("The AnimationTree's root is not a blend tree. {cure}")];
        }
        let mut warnings = match space {
            Some(space) => space_warnings(&tree, &space),
            None => vec![wrong_path("blend_position_parameter", position, "BlendSpace2D")],
        };
        let head = body
            .found
            .skeleton
            .as_ref()
            .zip(body.found.bones.as_ref())
            .map(|(s, bones)| s.name(bones.bone));
        warnings.extend(match blend {
            Some(blend) => filter_warning(&blend, head),
            None => Some(wrong_path("blend_amount_parameter", amount, "Blend2")),
        });
        if is_overwritten(skeleton, &tree, body) {
            let cure = "Add the neck to its masked_bones, or play it through an MMAnimationNode.";
            warnings.push(format!("The MMQuery overwrites the tree's head poses. {cure}"));
        }
        warnings
    }
}

fn is_overwritten(skeleton: &Gd<Skeleton3D>, tree: &Gd<AnimationTree>, body: &Body) -> bool {
    let Some((bones, found)) = body.found.skeleton.as_ref().zip(body.found.bones.as_ref()) else {
        return false;
    };
    let poses_head = |query: Gd<Node>| {
        let masked: PackedStringArray = query.get("masked_bones").try_to().unwrap_or_default();
        !bones.lineage(found.bone).any(|bone| masked.contains(bones.name(bone)))
    };
    let is_played = || {
        tree.get_tree_root().is_some_and(|root| blend_tree::holds(root.upcast(), "MMAnimationNode"))
    };
    let children = skeleton.get_children();
    children.iter_shared().filter(|node| node.is_class("MMQuery")).any(poses_head) && !is_played()
}

fn filter_warning(blend: &Gd<AnimationNodeBlend2>, head: Option<&str>) -> Option<String> {
    if !blend.is_filter_enabled() {
        let cure = "Enable it in Edit Filters and tick the neck and head.";
        return Some(format!(
            "The Blend2's filter is off, so the poses replace the whole body. {cure}"
        ));
    }
    let (head, filters) = (head?, blend.get("filters").try_to::<AnyArray>().ok()?);
    let has_head =
        filters.iter_shared().any(|path| path.to_string().ends_with(&format!(":{head}")));
    (!has_head)
        .then(|| format!("The Blend2's filter leaves out \"{head}\". Tick it in Edit Filters."))
}

fn space_warnings(tree: &Gd<AnimationTree>, space: &Gd<AnimationNodeBlendSpace2D>) -> Vec<String> {
    let mut warnings = Vec::new();
    let (least, most) = (space.get_min_space(), space.get_max_space());
    if least != Vector2::splat(-90.0) || most != Vector2::splat(90.0) {
        warnings.push(format!(
            "The blend space's range is {least} to {most}. Set it to -90 to 90 on both axes."
        ));
    }
    if !is_covered(space) {
        let cure = "Give it poses at the centre, sides and corners, and turn on Auto Triangles.";
        warnings.push(format!("The blend space is missing triangles. {cure}"));
    }
    let (mut absent, mut unlooped) = (Vec::new(), Vec::new());
    for point in blend_tree::pose_points(tree, space) {
        let name = format!("\"{}\"", point.node.get_animation());
        let own_mode = point.node.is_using_custom_timeline().then(|| point.node.get_loop_mode());
        match point.animation.map(|animation| own_mode.unwrap_or(animation.get_loop_mode())) {
            None => absent.push(name),
            Some(LoopMode::NONE) => unlooped.push(name),
            Some(_) => {}
        }
    }
    let faults = [
        (absent, "are not among the tree's animations", "Add them, or choose others."),
        (unlooped, "do not loop", "Set their loop mode to Linear."),
    ];
    for (names, fault, cure) in faults.into_iter().filter(|(names, ..)| !names.is_empty()) {
        warnings.push(format!("These poses {fault}: {}. {cure}", names.join(", ")));
    }
    warnings
}

/// Whether triangles join the points. Automatic ones are made late, so the points speak for them.
fn is_covered(space: &Gd<AnimationNodeBlendSpace2D>) -> bool {
    let at = |point| Vec2::from(space.get_blend_point_position(point).to_array());
    let points: Vec<Vec2> = (0..space.get_blend_point_count()).map(at).collect();
    if space.get_auto_triangles() {
        return head_poses::span_an_area(&points);
    }
    let corners =
        |triangle| [0, 1, 2].map(|corner| space.get_triangle_point(triangle, corner) as usize);
    let triangles: Vec<_> = (0..space.get_triangle_count()).map(corners).collect();
    head_poses::have_no_gap(&points, &triangles)
}
