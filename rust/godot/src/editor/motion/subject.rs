//! Working out which character and library the user means.

use crate::host::descendants;
use crate::motion::character::MMCharacter;
use crate::motion::library::{MMClip, MMClipRange, MMFeature, MMLibrary};
use crate::motion::query::MMQuery;
use godot::classes::{EditorInterface, Skeleton3D};
use godot::prelude::*;

/// By id, as the user may free any of them.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Subject {
    library: Option<InstanceId>,
    query: Option<InstanceId>,
    skeleton: Option<InstanceId>,
}

pub fn scene_root() -> Option<Gd<Node>> {
    EditorInterface::singleton().get_edited_scene_root()
}

pub fn inspected() -> Option<Gd<Object>> {
    EditorInterface::singleton().get_inspector()?.get_edited_object()
}

pub fn ancestors(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    let end = scene_root();
    std::iter::successors(Some(node), move |node| {
        node.get_parent().filter(|_| Some(node) != end.as_ref())
    })
}

fn in_scene<T: Inherits<Node>>(id: Option<InstanceId>) -> Option<Gd<T>> {
    Gd::<T>::try_from_instance_id(id?)
        .ok()
        .filter(|node| node.upcast_ref::<Node>().is_inside_tree())
}

impl Subject {
    pub fn library(&self) -> Option<Gd<MMLibrary>> {
        Gd::try_from_instance_id(self.library?).ok()
    }

    pub fn query(&self) -> Option<Gd<MMQuery>> {
        in_scene(self.query)
    }

    pub fn skeleton(&self) -> Option<Gd<Skeleton3D>> {
        in_scene(self.skeleton)
    }

    pub fn character(&self) -> Option<Gd<MMCharacter>> {
        ancestors(self.query()?.upcast()).find_map(|node| node.try_cast().ok())
    }

    /// Selecting something unrelated keeps the subject, so that the dock does not flicker away.
    pub fn follow(self, inspected: Option<Gd<Object>>) -> Self {
        let node = inspected.clone().and_then(|object| object.try_cast::<Node>().ok());
        let is_part = |object: &Gd<Object>| {
            [MMClip::class_id(), MMClipRange::class_id(), MMFeature::class_id()]
                .iter()
                .any(|class| object.is_class(&class.to_gstring()))
        };
        let library = inspected.clone().and_then(|object| object.try_cast().ok());
        let library =
            library.or_else(|| self.library().filter(|_| inspected.as_ref().is_some_and(is_part)));
        let found = library.map(|library| self.of_library(&library));
        let found = found.or_else(|| Self::of_node(&node.filter(|node| node.is_inside_tree())?));
        found.unwrap_or_else(|| self.renewed())
    }

    pub fn renewed(self) -> Self {
        match (self.skeleton(), self.query()) {
            (Some(skeleton), _) => Self::of_skeleton(&skeleton),
            (None, Some(query)) => Self::of_query(&query),
            _ if self.query.is_none() && self.skeleton.is_none() && self.library().is_some() => {
                self
            }
            _ => scene_root().and_then(|root| Self::of_node(&root)).unwrap_or_default(),
        }
    }

    fn of_node(node: &Gd<Node>) -> Option<Self> {
        let of_query = || descendants::<MMQuery>(node).first().map(Self::of_query);
        let skeletons = || descendants::<Skeleton3D>(node).into_iter().rev();
        of_query().or_else(|| {
            skeletons()
                .max_by_key(|skeleton| skeleton.get_bone_count())
                .as_ref()
                .map(Self::of_skeleton)
        })
    }

    fn of_skeleton(skeleton: &Gd<Skeleton3D>) -> Self {
        let query = skeleton.get_children().iter_shared().find_map(|child| child.try_cast().ok());
        query.as_ref().map_or(
            Self { skeleton: Some(skeleton.instance_id()), ..Self::default() },
            Self::of_query,
        )
    }

    fn of_query(query: &Gd<MMQuery>) -> Self {
        Self {
            library: query.bind().library.as_ref().map(Gd::instance_id),
            query: Some(query.instance_id()),
            skeleton: query.bind().skeleton().map(|skeleton| skeleton.instance_id()),
        }
    }

    fn of_library(self, library: &Gd<MMLibrary>) -> Self {
        let others = scene_root().map(|root| descendants::<MMQuery>(&root)).unwrap_or_default();
        let user = self
            .query()
            .into_iter()
            .chain(others)
            .find(|query| query.bind().library.as_ref() == Some(library));
        user.as_ref().map_or(
            Self { library: Some(library.instance_id()), ..Self::default() },
            Self::of_query,
        )
    }
}
