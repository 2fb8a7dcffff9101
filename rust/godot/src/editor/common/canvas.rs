//! A control that is painted by a closure.

use super::ui::{self, Inbox};
use godot::classes::image::Format;
use godot::classes::{Control, Font, Image, ImageTexture, InputEventMouse, InputEventMouseButton};
use godot::global::{HorizontalAlignment, MouseButton, MouseButtonMask};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

type Painter = Box<dyn Fn(&mut Pen)>;

pub struct Canvas {
    pub control: Gd<Control>,
    painter: Rc<RefCell<Option<Painter>>>,
}

/// The left button, down or dragged, in the units of a [`Pen`].
#[derive(Clone, Copy)]
pub struct Pointer {
    pub place: Vector2,
    pub size: Vector2,
    pub is_first: bool,
}

impl Canvas {
    pub fn new(parent: &Gd<impl Inherits<Node>>, name: &str, width: f32, height: f32) -> Self {
        let mut control: Gd<Control> = ui::sized(ui::add(parent, name), width, height);
        control.set_clip_contents(true);
        control.set_texture_filter(godot::classes::canvas_item::TextureFilter::NEAREST);
        let painter: Rc<RefCell<Option<Painter>>> = Rc::default();
        let (shared, target) = (painter.clone(), control.clone());
        let draw = Callable::from_linked_fn("paint", &control, move |_| {
            shared.borrow().iter().for_each(|paint| paint(&mut Pen::new(target.clone())));
        });
        ui::connect(&control, "draw", &draw);
        Self { control, painter }
    }

    pub fn paint(&mut self, painter: impl Fn(&mut Pen) + 'static) {
        self.painter.replace(Some(Box::new(painter)));
        self.control.queue_redraw();
    }

    pub fn on_pointer<E: 'static>(&mut self, inbox: &Inbox<E>, event: fn(Pointer) -> E) {
        let control = self.control.clone();
        let read = move |arguments: &[&Variant]| {
            let mouse: Gd<InputEventMouse> = arguments.first()?.try_to().ok()?;
            let click = mouse.clone().try_cast::<InputEventMouseButton>().ok();
            let is_down = match &click {
                Some(click) => click.is_pressed() && click.get_button_index() == MouseButton::LEFT,
                None => mouse.get_button_mask().is_set(MouseButtonMask::LEFT),
            };
            let [place, size] =
                [mouse.get_position(), control.get_size()].map(|pixels| pixels / ui::scale());
            is_down.then(|| event(Pointer { place, size, is_first: click.is_some() }))
        };
        let callable = inbox.callable(&self.control, read);
        ui::connect(&self.control, "gui_input", &callable);
    }
}

/// Draws in pixels of an editor at 100%.
pub struct Pen {
    control: Gd<Control>,
    font: Option<Gd<Font>>,
    scale: f32,
    pub size: Vector2,
    pub ink: Color,
    pub faint: Color,
}

impl Pen {
    fn new(control: Gd<Control>) -> Self {
        let (scale, ink) = (ui::scale(), ui::color("font_color"));
        let (font, size) =
            (ui::theme().get_font("main", "EditorFonts"), control.get_size() / scale);
        Self { control, font, scale, size, ink, faint: ink.with_alpha(0.18) }
    }

    fn scaled(&self, area: Rect2) -> Rect2 {
        Rect2::new(area.position * self.scale, area.size * self.scale)
    }

    pub fn backdrop(&mut self, area: Rect2) {
        self.fill(area, ui::color("dark_color_2"));
    }

    pub fn fill(&mut self, area: Rect2, color: Color) {
        let area = self.scaled(area);
        self.control.draw_rect(area, color);
    }

    pub fn image(&mut self, area: Rect2, texture: &Option<Gd<ImageTexture>>) {
        let area = self.scaled(area);
        texture.iter().for_each(|texture| self.control.draw_texture_rect(texture, area, false));
    }

    pub fn path(&mut self, points: impl IntoIterator<Item = Vector2>, color: Color, width: f32) {
        let points: PackedVector2Array =
            points.into_iter().map(|point| point * self.scale).collect();
        if points.len() > 1 {
            self.control.draw_polyline_ex(&points, color).width(width * self.scale).done();
        }
    }

    pub fn ring(&mut self, centre: Vector2, radius: f32, color: Color) {
        let point = |step: u8| {
            centre + Vector2::from_angle(f32::from(step) * std::f32::consts::TAU / 48.0) * radius
        };
        self.path((0..=48).map(point), color, 1.5);
    }

    /// From `x` on a baseline, cut off after `width`.
    pub fn text(
        &mut self,
        [x, y, width]: [f32; 3],
        alignment: HorizontalAlignment,
        text: &str,
        color: Color,
    ) {
        let Some(font) = &self.font else { return };
        let drawing = self.control.draw_string_ex(font, Vector2::new(x, y) * self.scale, text);
        drawing
            .width(width.max(1.0) * self.scale)
            .alignment(alignment)
            .font_size((11.0 * self.scale) as i32)
            .modulate(color)
            .done();
    }

    pub fn left(&mut self, place: [f32; 3], text: &str) {
        self.text(place, HorizontalAlignment::LEFT, text, self.ink);
    }

    pub fn right(&mut self, place: [f32; 3], text: &str) {
        self.text(place, HorizontalAlignment::RIGHT, text, self.ink);
    }

    pub fn centred(&mut self, place: [f32; 3], text: &str) {
        self.text(place, HorizontalAlignment::CENTER, text, self.ink);
    }
}

pub fn area(x: f32, y: f32, width: f32, height: f32) -> Rect2 {
    Rect2::from_components(x, y, width, height)
}

pub fn rgba(color: Color) -> [u8; 4] {
    [color.r8(), color.g8(), color.b8(), color.a8()]
}

/// `pixels` are row after row.
pub fn texture(width: usize, pixels: &[[u8; 4]]) -> Option<Gd<ImageTexture>> {
    let (height, bytes) = (pixels.len() / width, PackedByteArray::from(pixels.as_flattened()));
    ImageTexture::create_from_image(&Image::create_from_data(
        width as i32,
        height as i32,
        false,
        Format::RGBA8,
        &bytes,
    )?)
}
