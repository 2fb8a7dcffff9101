//! Wiring generated head poses into an AnimationTree, as one action that can be undone.

use super::blend_poses::{blend_space, player_of, poses};
use super::blend_tree::{self, NO_TREE};
use super::controller::LookAtController;
use super::frame::placed_skeleton;
use crate::editor::common::undo::{Call, Edit};
use godot::classes::{
    AnimationMixer, AnimationNode, AnimationNodeBlend2, AnimationNodeBlendTree, AnimationTree,
    EditorInterface,
};
use godot::global::Error;
use godot::init::is_editor_hint;
use godot::prelude::*;
use mien_gaze::head_poses::CENTER;

const NODE_SPACING: Vector2 = Vector2::new(240.0, 180.0);

type Refusal = (Error, String);

macro_rules! call {
    ($method:literal $(, $argument:expr)*) => { ($method, &[$($argument.to_variant()),*]) };
}

impl LookAtController {
    pub(super) fn wire_blend_space(this: Gd<Self>) -> Error {
        let mut edit = Edit::begin("Create Look-At Blend Space", &this);
        let plan = this.bind().plan(&mut edit);
        if let Err((error, message)) = plan {
            godot_error!("{}: {message}", this.get_name());
            return error;
        }
        edit.set(&this, "mode", Self::MODE_BLEND_SPACE).commit();
        Error::OK
    }

    fn plan(&self, edit: &mut Edit) -> Result<(), Refusal> {
        let unready = |message: &str| (Error::ERR_UNCONFIGURED, message.to_owned());
        let skeleton = placed_skeleton(&self.base());
        let skeleton = skeleton.ok_or_else(|| {
            unready("It has no skeleton. Put it under a Skeleton3D in the scene.")
        })?;
        let mut state = self.state();
        state.prepare(&skeleton);
        let body = state.body.as_ref().filter(|body| body.found.bones.is_some());
        let body =
            body.ok_or_else(|| unready("No head bone was found. Choose one in head_bone."))?;
        let tree = blend_tree::find_tree(state.driver.chosen_tree(), &skeleton)
            .ok_or_else(|| unready(NO_TREE))?;
        let path = blend_tree::skeleton_path(&tree, &skeleton).ok_or_else(|| {
            unready("The AnimationTree's root_node leads nowhere. Point it at the character.")
        })?;
        let names = self.new_node_names(&tree)?;
        let mut mixer: Gd<AnimationMixer> = tree.clone().upcast();
        // A tree with a player plays the player's libraries and drops its own.
        mixer = tree.try_get_node_as(&tree.get_animation_player()).unwrap_or(mixer);
        require_saved(&mixer.clone().upcast())?;
        require_saved(&tree.clone().upcast())?;

        let library_name = unused_name("look_at", |name| mixer.has_animation_library(name));
        let (library, tracks) = poses(body, &path, state.settings().parts);
        edit.call(
            &mixer,
            call!("add_animation_library", library_name, library),
            call!("remove_animation_library", library_name),
        );
        if mixer != tree.clone().upcast() {
            // Has the tree take up the player's new library now, and not a frame later.
            let resync: Call = call!("set_animation_player", tree.get_animation_player());
            edit.call(&tree, resync, resync);
        }
        let mut blend = AnimationNodeBlend2::new_gd();
        blend.set_filter_enabled(true);
        tracks.iter().for_each(|track| blend.set_filter_path(track, true));
        let root = blend_root(&tree, edit);
        let nodes = [blend_space(&library_name).upcast(), blend.upcast()];
        wire(&root, &names, nodes, &library_name, edit);
        Ok(())
    }

    /// Of the blend space and the blend.
    fn new_node_names(&self, tree: &Gd<AnimationTree>) -> Result<[String; 2], Refusal> {
        let name = |parameter: &StringName, leaf: &str| {
            let name = match blend_tree::node_names(parameter, leaf).as_deref() {
                Some([name]) if !name.is_empty() && name != "output" => name.clone(),
                _ => {
                    let cure = format!("Give it the form parameters/NAME/{leaf}.");
                    let message = format!("\"{parameter}\" is not in the tree's root. {cure}");
                    return Err((Error::ERR_INVALID_PARAMETER, message));
                }
            };
            match blend_tree::node_of::<AnimationNode>(tree, parameter, leaf) {
                Some(_) => Err((
                    Error::ERR_ALREADY_EXISTS,
                    format!(
                        "The AnimationTree already has a node \"{name}\". Delete it to generate a new one."
                    ),
                )),
                None => Ok(name),
            }
        };
        let space = name(&self.blend_position_parameter, "blend_position")?;
        let blend = name(&self.blend_amount_parameter, "blend_amount")?;
        if space == blend {
            let message = format!("Both parameters name the node \"{space}\". Give each its own.");
            return Err((Error::ERR_INVALID_PARAMETER, message));
        }
        Ok([space, blend])
    }
}

/// The editor drops changes to the inside of an instanced scene unless its children are editable.
fn require_saved(node: &Gd<Node>) -> Result<(), Refusal> {
    let scene = is_editor_hint().then(|| EditorInterface::singleton().get_edited_scene_root());
    match scene.flatten().zip(node.get_owner()) {
        Some((scene, owner))
            if scene.is_ancestor_of(&owner) && !scene.is_editable_instance(&owner) =>
        {
            let (node, owner) = (node.get_name(), owner.get_name());
            let message = format!(
                "Changes to \"{node}\" would not be saved. Turn on Editable Children for \"{owner}\"."
            );
            Err((Error::ERR_UNAUTHORIZED, message))
        }
        _ => Ok(()),
    }
}

fn unused_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    [stem.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// The tree's root, which becomes a blend tree around the old root when it is not one.
fn blend_root(tree: &Gd<AnimationTree>, edit: &mut Edit) -> Gd<AnimationNodeBlendTree> {
    let old = tree.get_tree_root();
    if let Some(root) = old.clone().and_then(|root| root.try_cast().ok()) {
        return root;
    }
    let mut root = AnimationNodeBlendTree::new_gd();
    if let Some(old) = &old {
        root.add_node("base", old);
        root.connect_node("output", 0, "base");
        godot_print!(
            "The tree's old root is now its node \"base\": its parameters are under parameters/base/."
        );
    }
    edit.call(tree, call!("set_tree_root", root), call!("set_tree_root", old));
    root
}

/// Puts the blend between the output and whatever fed it.
fn wire(
    root: &Gd<AnimationNodeBlendTree>,
    [space, blend]: &[String; 2],
    [space_node, blend_node]: [Gd<AnimationNode>; 2],
    library: &str,
    edit: &mut Edit,
) {
    let connections: Vec<Variant> = root
        .get("node_connections")
        .try_to::<AnyArray>()
        .map_or(Vec::new(), |all| all.iter_shared().collect());
    let feeder = connections
        .chunks_exact(3)
        .find(|link| link[0].to_string() == "output")
        .map(|link| link[2].to_string());
    let place = root.get_node_position("output");
    let mut edit = |forward: Call, back: Call| _ = edit.call(root, forward, back);
    let base =
        feeder.clone().unwrap_or_else(|| unused_name("look_at_rest", |name| root.has_node(name)));
    match feeder {
        Some(_) => {
            edit(call!("disconnect_node", "output", 0), call!("connect_node", "output", 0, base))
        }
        None => edit(
            call!(
                "add_node",
                base,
                player_of(library, CENTER),
                place - NODE_SPACING * Vector2::RIGHT
            ),
            call!("remove_node", base),
        ),
    }
    let below = place + NODE_SPACING * Vector2::new(-1.0, 1.0);
    edit(call!("add_node", space, space_node, below), call!("remove_node", space));
    edit(call!("add_node", blend, blend_node, place), call!("remove_node", blend));
    let aside = place + NODE_SPACING * Vector2::RIGHT;
    edit(call!("set_node_position", "output", aside), call!("set_node_position", "output", place));
    for (node, input, source) in
        [(blend.as_str(), 0, &base), (blend, 1, space), ("output", 0, blend)]
    {
        edit(call!("connect_node", node, input, source), call!("disconnect_node", node, input));
    }
}
