//! Importing `.vrm` files as the glTF that they are, in a project without the godot-vrm addon.

use godot::classes::{GltfDocument, GltfState, IEditorSceneFormatImporter, ProjectSettings};
use godot::global::Error;
use godot::prelude::*;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorSceneFormatImporter)]
pub struct MienVrmImporter;

#[godot_api]
impl IEditorSceneFormatImporter for MienVrmImporter {
    /// That addon also imports materials and spring bones, so it keeps the format.
    fn get_extensions(&self) -> PackedStringArray {
        let enabled = ProjectSettings::singleton().get_setting("editor_plugins/enabled");
        let enabled: PackedStringArray = enabled.try_to_relaxed().unwrap_or_default();
        let has_addon = enabled.as_slice().iter().any(|plugin| plugin.ends_with("vrm/plugin.cfg"));
        (!has_addon).then(|| GString::from("vrm")).into_iter().collect()
    }

    fn import_scene(&mut self, path: GString, flags: u32, _: VarDictionary) -> Option<Gd<Object>> {
        let (mut document, mut state) = (GltfDocument::new_gd(), GltfState::new_gd());
        // Extracting the textures would start a second import inside this one.
        state.set_handle_binary_image(GltfState::HANDLE_BINARY_EMBED_AS_UNCOMPRESSED);
        let read = document.append_from_file_ex(&path, &state).flags(flags).done();
        (read == Error::OK).then(|| document.generate_scene(&state))?.map(Gd::upcast)
    }
}
