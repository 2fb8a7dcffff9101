//! Names for new files and nodes.

use godot::classes::FileAccess;
use godot::obj::NewAlloc;
use godot::prelude::*;

pub fn free_path(stem: &str, extension: &str) -> GString {
    let numbered = (2..).map(|number| format!("{stem}_{number}.{extension}"));
    let mut paths = std::iter::once(format!("{stem}.{extension}")).chain(numbered);
    GString::from(&paths.find(|path| !FileAccess::file_exists(path)).unwrap_or_default())
}

pub fn named<T: NewAlloc + Inherits<Node>>(name: &str) -> Gd<T> {
    let node = T::new_alloc();
    node.clone().upcast::<Node>().set_name(name);
    node
}
