//! Changes to a library, each as one step of the editor's undo history.

use super::desk::Desk;
use super::subject::Subject;
use crate::motion::library::{MMClip, MMLibrary};
use godot::classes::{EditorInterface, EditorUndoRedoManager};
use godot::prelude::*;

pub struct Edit {
    history: Gd<EditorUndoRedoManager>,
    links: Vec<(Gd<Node>, &'static str, Gd<Node>)>,
}

impl Edit {
    /// `context` decides whose history it joins.
    pub fn begin(name: &str, context: &Gd<Object>) -> Self {
        let mut history =
            EditorInterface::singleton().get_editor_undo_redo().expect("the editor has a history");
        history.create_action_ex(name).custom_context(context).backward_undo_ops(true).done();
        history.force_fixed_history();
        Self { history, links: Vec::new() }
    }

    /// It joins the scene's history when the library plays there, so that saving the scene saves it.
    pub fn of_library(name: &str, library: &Gd<MMLibrary>, subject: Subject) -> Self {
        let context = subject.query().map_or_else(|| library.clone().upcast(), Gd::upcast);
        let mut edit = Self::begin(name, &context);
        // This also marks the library as unsaved when only one of its parts changes.
        edit.call(library, ("emit_changed", &[]), ("emit_changed", &[]));
        edit
    }

    pub fn on(name: &str, desk: &Desk) -> Self {
        Self::of_library(name, &desk.library, desk.subject)
    }

    pub fn set<T: Inherits<Object>>(
        &mut self,
        object: &Gd<T>,
        property: &str,
        value: impl ToGodot,
    ) -> &mut Self {
        let before = object.clone().upcast::<Object>().get(property);
        self.change(object, property, [before, value.to_variant()])
    }

    pub fn change<T: Inherits<Object>>(
        &mut self,
        object: &Gd<T>,
        property: &str,
        [before, after]: [Variant; 2],
    ) -> &mut Self {
        let object = object.clone().upcast::<Object>();
        self.history.add_do_property(&object, property, &after);
        self.history.add_undo_property(&object, property, &before);
        self
    }

    pub fn call<T: Inherits<Object>>(
        &mut self,
        object: &Gd<T>,
        forward: (&str, &[Variant]),
        back: (&str, &[Variant]),
    ) {
        let object = object.clone().upcast::<Object>();
        self.history.add_do_method(&object, forward.0, forward.1);
        self.history.add_undo_method(&object, back.0, back.1);
    }

    /// Adds a new node to the scene of `owner`.
    pub fn add_node<T: Inherits<Node>>(
        &mut self,
        parent: &Gd<Node>,
        node: &Gd<T>,
        owner: &Gd<Node>,
    ) {
        let node = node.clone().upcast::<Node>();
        self.call(parent, ("add_child", vslice![node, true]), ("remove_child", vslice![node]));
        self.history.add_do_method(&node, "set_owner", vslice![*owner]);
        self.history.add_do_reference(&node);
    }

    /// Points a new node's path at another, once both are in the scene and have their names.
    pub fn link(&mut self, node: &Gd<Node>, property: &'static str, target: &Gd<Node>) {
        self.links.push((node.clone(), property, target.clone()));
    }

    pub fn commit(&mut self) {
        self.history.commit_action();
        for (mut node, property, target) in self.links.drain(..) {
            let path = node.get_path_to(&target);
            node.set(property, &path.to_variant());
        }
    }

    /// For a change that has been made already.
    pub fn record(&mut self) {
        self.history.commit_action_ex().execute(false).done();
    }
}

/// Changes the settings of some animations. One that has none gets those that the bake chose for it.
pub fn edit_clips(
    desk: &Desk,
    title: &str,
    names: &[String],
    change: impl Fn(&mut Edit, &Gd<MMClip>),
) {
    if names.is_empty() {
        return;
    }
    let (mut edit, mut all) =
        (Edit::on(title, desk), desk.library.bind().clips.duplicate_shallow());
    for name in names {
        let clip = desk.clip(name).unwrap_or_else(|| {
            let made = proposed_clip(desk, name);
            all.push(Some(&made));
            made
        });
        change(&mut edit, &clip);
    }
    edit.set(&desk.library, "clips", all).commit();
}

pub fn proposed_clip(desk: &Desk, name: &str) -> Gd<MMClip> {
    let mut made = MMClip::new_gd();
    made.set_name(name);
    let mut clip = made.bind_mut();
    (clip.animation, clip.enabled) = (name.into(), desk.is_used(name));
    // With its style's tag and no other, an alternative stays one.
    let style = desk.clip_report(name).and_then(|report| report.casting.as_ref()?.style.as_ref());
    clip.tags.extend(style.map(GString::from));
    drop(clip);
    made
}
