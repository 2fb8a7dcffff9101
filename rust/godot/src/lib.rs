//! The Godot extension. Its classes are thin: read from the engine, call a core crate, write back.

mod convert;
mod editor;
mod face;
mod gaze;
mod motion;
mod rig;
mod setting;
mod shared;
mod shipping;
mod tree;

use godot::prelude::*;

struct Mien;

#[allow(unsafe_code, reason = "the entry point")]
mod entry {
    use super::*;

    // SAFETY: no class hands an engine object to another thread.
    #[gdextension]
    unsafe impl ExtensionLibrary for Mien {
        fn on_stage_init(stage: InitStage) {
            if stage == InitStage::Core {
                shipping::silence_warning_about_help();
            }
            face::on_stage_init(stage);
            motion::on_stage_init(stage);
        }

        fn on_stage_deinit(stage: InitStage) {
            face::on_stage_deinit(stage);
            motion::on_stage_deinit(stage);
        }
    }
}
