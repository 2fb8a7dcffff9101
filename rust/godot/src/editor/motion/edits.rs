//! Changes to a library, each as one step of the editor's undo history.

use super::subject::Subject;
use super::workspace::Workspace;
use crate::editor::common::undo::Edit;
use crate::motion::library::{MMClip, MMLibrary};
use godot::prelude::*;

/// It joins the scene's history when the library plays there, so that saving the scene saves it.
pub fn library_edit(name: &str, library: &Gd<MMLibrary>, subject: Subject) -> Edit {
    let context = subject.query().map_or_else(|| library.clone().upcast::<Object>(), Gd::upcast);
    let mut edit = Edit::begin(name, &context);
    // This also marks the library as unsaved when only one of its parts changes.
    edit.call(library, ("emit_changed", &[]), ("emit_changed", &[]));
    edit
}

pub fn edit_on(name: &str, workspace: &Workspace) -> Edit {
    library_edit(name, &workspace.library, workspace.subject)
}

/// Changes the settings of some animations. One that has none gets those that the bake chose for it.
pub fn edit_clips(
    workspace: &Workspace,
    title: &str,
    names: &[String],
    change: impl Fn(&mut Edit, &Gd<MMClip>),
) {
    if names.is_empty() {
        return;
    }
    let (mut edit, mut all) =
        (edit_on(title, workspace), workspace.library.bind().clips.duplicate_shallow());
    for name in names {
        let clip = workspace.clip(name).unwrap_or_else(|| {
            let made = proposed_clip(workspace, name);
            all.push(Some(&made));
            made
        });
        change(&mut edit, &clip);
    }
    edit.set(&workspace.library, "clips", all).commit();
}

pub fn proposed_clip(workspace: &Workspace, name: &str) -> Gd<MMClip> {
    let mut made = MMClip::new_gd();
    made.set_name(name);
    let mut clip = made.bind_mut();
    (clip.animation, clip.enabled) = (name.into(), workspace.is_used(name));
    // With its style's tag and no other, an alternative stays one.
    let style =
        workspace.clip_report(name).and_then(|report| report.casting.as_ref()?.style.as_ref());
    clip.tags.extend(style.map(GString::from));
    drop(clip);
    made
}
