//! Changes to the scene or a resource, as one step of the editor's undo history.

use godot::classes::{EditorInterface, EditorUndoRedoManager};
use godot::init::is_editor_hint;
use godot::prelude::*;

/// A method's name and its arguments.
pub type Call<'a> = (&'a str, &'a [Variant]);

enum Change {
    Property {
        name: String,
        before: Variant,
        after: Variant,
    },
    Calls {
        forward: (String, Vec<Variant>),
        back: (String, Vec<Variant>),
    },
    /// The object is a new node, which gets this owner and lives as long as the step can be redone.
    NewNode {
        owner: Gd<Node>,
    },
}

/// Nothing changes until it is committed. Undoing takes its changes back in reverse.
pub struct Edit {
    name: String,
    context: Gd<Object>,
    changes: Vec<(Gd<Object>, Change)>,
    links: Vec<(Gd<Node>, &'static str, Gd<Node>)>,
}

impl Edit {
    /// `context` decides whose history it joins, whatever files the changed objects are in.
    pub fn begin<T: Inherits<Object>>(name: &str, context: &Gd<T>) -> Self {
        Self {
            name: name.into(),
            context: context.clone().upcast(),
            changes: Vec::new(),
            links: Vec::new(),
        }
    }

    fn add<T: Inherits<Object>>(&mut self, object: &Gd<T>, change: Change) -> &mut Self {
        self.changes.push((object.clone().upcast(), change));
        self
    }

    pub fn set<T: Inherits<Object>>(
        &mut self,
        object: &Gd<T>,
        property: &str,
        value: impl ToGodot,
    ) -> &mut Self {
        let before = object.upcast_ref().get(property);
        self.change(object, property, [before, value.to_variant()])
    }

    pub fn change<T: Inherits<Object>>(
        &mut self,
        object: &Gd<T>,
        property: &str,
        [before, after]: [Variant; 2],
    ) -> &mut Self {
        self.add(object, Change::Property { name: property.into(), before, after })
    }

    pub fn call<T: Inherits<Object>>(
        &mut self,
        object: &Gd<T>,
        forward: Call,
        back: Call,
    ) -> &mut Self {
        let [forward, back] = [forward, back].map(|call| (call.0.to_owned(), call.1.to_vec()));
        self.add(object, Change::Calls { forward, back })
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
        self.add(&node, Change::NewNode { owner: owner.clone() });
    }

    /// Points a new node's path at another, once both are in the scene and have their names.
    pub fn link(&mut self, node: &Gd<Node>, property: &'static str, target: &Gd<Node>) {
        self.links.push((node.clone(), property, target.clone()));
    }

    /// A running game has no history, and only makes the changes.
    pub fn commit(&mut self) {
        match self.open_action() {
            Some(mut history) => history.commit_action(),
            None => self.changes.iter_mut().for_each(|(object, change)| match change {
                Change::Property { name, after, .. } => object.set(&*name, after),
                Change::Calls { forward, .. } => _ = object.call(&forward.0, &forward.1),
                Change::NewNode { owner } => object.set("owner", &owner.to_variant()),
            }),
        }
        for (mut node, property, target) in self.links.drain(..) {
            let path = node.get_path_to(&target);
            node.set(property, &path.to_variant());
        }
    }

    /// For a change that has been made already.
    pub fn record(&mut self) {
        self.open_action()
            .into_iter()
            .for_each(|mut history| history.commit_action_ex().execute(false).done());
    }

    fn open_action(&self) -> Option<Gd<EditorUndoRedoManager>> {
        let mut history =
            is_editor_hint().then(EditorInterface::singleton)?.get_editor_undo_redo()?;
        history
            .create_action_ex(&self.name)
            .custom_context(&self.context)
            .backward_undo_ops(true)
            .done();
        history.force_fixed_history();
        for (object, change) in &self.changes {
            match change {
                Change::Property { name, before, after } => {
                    history.add_do_property(object, name, after);
                    history.add_undo_property(object, name, before);
                }
                Change::Calls { forward, back } => {
                    history.add_do_method(object, &forward.0, &forward.1);
                    history.add_undo_method(object, &back.0, &back.1);
                }
                Change::NewNode { owner } => {
                    history.add_do_method(object, "set_owner", vslice![*owner]);
                    history.add_do_reference(object);
                }
            }
        }
        Some(history)
    }
}
