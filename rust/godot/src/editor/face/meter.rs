//! The bars of the table's meters. They are icons, which a Tree clips and layers by itself.

use godot::classes::image::Format;
use godot::classes::{EditorInterface, Image, ImageTexture};
use godot::prelude::*;

const STEPS: i32 = 40;

pub struct Meter {
    bars: Vec<Gd<ImageTexture>>,
}

impl Meter {
    pub fn new(color: Color) -> Self {
        let scale = EditorInterface::singleton().get_editor_scale();
        let (width, height) = ((80.0 * scale) as i32, (8.0 * scale) as i32);
        let bar = |step: i32| {
            let mut image = Image::create_empty(width, height, false, Format::RGBA8)?;
            image.fill(color.with_alpha(0.15));
            image.fill_rect(Rect2i::from_components(0, 0, width * step / STEPS, height), color);
            ImageTexture::create_from_image(&image)
        };
        Self { bars: (0..=STEPS).filter_map(bar).collect() }
    }

    pub fn bar(&self, value: f32) -> Option<&Gd<ImageTexture>> {
        self.bars.get((value * STEPS as f32).round() as usize)
    }
}
