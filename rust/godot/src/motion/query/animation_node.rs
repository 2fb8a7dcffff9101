//! `MMAnimationNode`: the match as an input of an AnimationTree.

use super::node::MMQuery;
use super::schedule::{self, QUERIES};
use super::tree_feed::ANIMATION_PATH;
use crate::host::{ancestors, first_descendant};
use crate::motion::world::WORLD;
use godot::classes::{AnimationNodeExtension, AnimationTree, IAnimationNodeExtension};
use godot::init::is_editor_hint;
use godot::prelude::*;

/// On a tree: its own id, that of the MMQuery that feeds it or 0, and how many had joined when it looked.
/// The first tells a tree from its duplicate, which has the same metadata.
const FEEDER: &str = "_mien_query";
/// A tree's query is below its root node, or below one of this many nodes above the tree.
const SEARCH_HEIGHT: usize = 3;

/// Plays the current match of the character's [MMQuery] in an [AnimationTree].
///
/// Put it in an [AnimationNodeBlendTree], and layer over it with Blend2, OneShot and filters. It
/// finds the nearest MMQuery by itself. The pose that it gives is already blended and planted, and
/// the layers above it are never mirrored.
#[derive(GodotClass)]
#[class(init, tool, base = AnimationNodeExtension)]
pub struct MMAnimationNode {
    base: Base<AnimationNodeExtension>,
}

#[godot_api]
impl IAnimationNodeExtension for MMAnimationNode {
    fn process_animation_node(
        &mut self,
        playback: PackedFloat64Array,
        test_only: bool,
    ) -> PackedFloat32Array {
        let tree = self.base().get_processing_animation_tree_instance_id() as i64;
        let tree = InstanceId::try_from_i64(tree).filter(|_| !test_only && !is_editor_hint());
        if tree.and_then(|id| feed(Gd::try_from_instance_id(id).ok()?)).is_some() {
            self.base_mut().blend_animation(ANIMATION_PATH, 1.0, 1.0, false, false, 1.0);
        }
        // Length, position, delta, loop mode, whether it will end, and whether it is endless.
        [1.0, 0.0, playback.get(1).unwrap_or(0.0) as f32, 1.0, 0.0, 1.0].into()
    }

    fn get_caption(&self) -> GString {
        "Motion Matching".into()
    }
}

/// Fills the tree's animation with this frame's pose. None until the tree has that animation.
fn feed(mut tree: Gd<AnimationTree>) -> Option<()> {
    let query = query_of(&mut tree)?;
    let is_tick = !schedule::step_once(&tree);
    let state = QUERIES.with(|queries| queries.state_of(&query, || query.bind().state.clone()));
    let ties = &mut *state.current();
    let (scene, character) = (ties.scene.as_ref()?, WORLD.get(ties.handle?)?);
    ties.tree.fill(&tree, &scene.body.skeleton, &character, is_tick)
}

/// A tree with none looks again only when another has entered the scene.
fn query_of(tree: &mut Gd<AnimationTree>) -> Option<Gd<MMQuery>> {
    let (own, joins) = (tree.instance_id().to_i64(), QUERIES.with(|queries| queries.joins.get()));
    let known =
        tree.has_meta(FEEDER).then(|| tree.get_meta(FEEDER).try_to::<PackedInt64Array>().ok());
    if let Some(&[_, id, looked_at]) =
        known.flatten().as_ref().map(|ids| ids.as_slice()).filter(|ids| ids.first() == Some(&own))
    {
        let query = InstanceId::try_from_i64(id).and_then(|id| Gd::try_from_instance_id(id).ok());
        if query.is_some() || looked_at == joins && godot::sys::is_main_thread() {
            return query;
        }
    }
    let root = tree.get_node_or_null(&tree.get_root_node());
    let mut near = root.into_iter().chain(ancestors(tree).take(SEARCH_HEIGHT));
    let query = near.find_map(first_descendant::<MMQuery>);
    let id = query.as_ref().map_or(0, |query| query.instance_id().to_i64());
    tree.set_meta(FEEDER, &PackedInt64Array::from([own, id, joins]).to_variant());
    query
}
