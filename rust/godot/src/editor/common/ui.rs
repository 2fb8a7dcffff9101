//! Building controls, and hearing from them.

use godot::classes::control::SizeFlags;
use godot::classes::text_server::{AutowrapMode, OverrunBehavior};
use godot::classes::{
    Button, Control, EditorInterface, HBoxContainer, HSlider, Label, OptionButton, ScrollContainer,
    Texture2D, Theme, Tree, VBoxContainer,
};
use godot::obj::NewAlloc;
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

/// Signals wait here until the next update, so that none enters a panel that is already at work.
pub struct Inbox<E>(Rc<RefCell<Vec<E>>>);

impl<E> Default for Inbox<E> {
    fn default() -> Self {
        Self(Rc::default())
    }
}

impl<E: 'static> Inbox<E> {
    /// It lasts as long as `owner`.
    pub fn callable<T: GodotClass>(
        &self,
        owner: &Gd<T>,
        read: impl Fn(&[&Variant]) -> Option<E> + 'static,
    ) -> Callable {
        let events = self.0.clone();
        Callable::from_linked_fn("post", owner, move |arguments| {
            let event = read(arguments);
            events.borrow_mut().extend(event);
        })
    }

    pub fn on<T: Inherits<Object>>(
        &self,
        source: &Gd<T>,
        signal: &str,
        event: impl Fn() -> E + 'static,
    ) {
        connect(source, signal, &self.callable(source, move |_| Some(event())));
    }

    /// For a signal whose first argument matters.
    pub fn on_value<T: Inherits<Object>, V: FromGodot>(
        &self,
        source: &Gd<T>,
        signal: &str,
        event: impl Fn(V) -> E + 'static,
    ) {
        let read = move |arguments: &[&Variant]| Some(event(arguments.first()?.try_to().ok()?));
        connect(source, signal, &self.callable(source, read));
    }

    pub fn button(
        &self,
        parent: &Gd<impl Inherits<Node>>,
        text: &str,
        tip: &str,
        event: impl Fn() -> E + 'static,
    ) -> Gd<Button> {
        let mut button: Gd<Button> = add(parent, text);
        button.set_text(text);
        button.set_tooltip_text(tip);
        self.on(&button, "pressed", event);
        button
    }

    pub fn take(&self) -> Vec<E> {
        self.0.take()
    }
}

/// The binding's own `connect` warns of every closure when the editor quits, in case it outlives
/// the library. These cannot: each is linked to a control that the plugin frees.
pub fn connect<T: Inherits<Object>>(source: &Gd<T>, signal: &str, callable: &Callable) {
    source.clone().upcast().call("connect", vslice![signal, *callable]);
}

pub fn add<T: NewAlloc + Inherits<Node>>(parent: &Gd<impl Inherits<Node>>, name: &str) -> Gd<T> {
    let child = T::new_alloc();
    let mut node = child.clone().upcast::<Node>();
    if !name.is_empty() {
        node.set_name(name);
    }
    parent.clone().upcast().add_child(&node);
    child
}

/// Makes a control take the room that is left.
pub fn grown<T: Inherits<Control>>(control: Gd<T>) -> Gd<T> {
    let mut base = control.clone().upcast::<Control>();
    base.set_h_size_flags(SizeFlags::EXPAND_FILL);
    base.set_v_size_flags(SizeFlags::EXPAND_FILL);
    control
}

pub fn sized<T: Inherits<Control>>(control: Gd<T>, width: f32, height: f32) -> Gd<T> {
    control
        .clone()
        .upcast::<Control>()
        .set_custom_minimum_size(Vector2::new(width, height) * scale());
    control
}

pub fn row(parent: &Gd<impl Inherits<Node>>) -> Gd<HBoxContainer> {
    add(parent, "")
}

pub fn column(parent: &Gd<impl Inherits<Node>>) -> Gd<VBoxContainer> {
    add(parent, "")
}

pub fn scroller(parent: &Gd<impl Inherits<Node>>) -> Gd<ScrollContainer> {
    grown(add(parent, ""))
}

pub fn label(parent: &Gd<impl Inherits<Node>>, text: &str) -> Gd<Label> {
    let mut label: Gd<Label> = add(parent, "");
    label.set_text(text);
    label
}

/// A line that is cut short when it does not fit, and never widens the dock.
pub fn line(parent: &Gd<impl Inherits<Node>>, name: &str) -> Gd<Label> {
    let mut label: Gd<Label> = add(parent, name);
    label.set_h_size_flags(SizeFlags::EXPAND_FILL);
    label.set_text_overrun_behavior(OverrunBehavior::TRIM_ELLIPSIS);
    label.set_mouse_filter(godot::classes::control::MouseFilter::PASS);
    label
}

pub fn say(label: &mut Gd<Label>, text: &str) {
    label.set_text(text);
    label.set_tooltip_text(text);
}

pub fn paragraph(parent: &Gd<impl Inherits<Node>>, text: &str) -> Gd<Label> {
    let mut label = sized(label(parent, text), 200.0, 0.0);
    label.set_autowrap_mode(AutowrapMode::WORD_SMART);
    label
}

pub fn slider(
    parent: &Gd<impl Inherits<Node>>,
    name: &str,
    range: [f64; 2],
    step: f64,
) -> Gd<HSlider> {
    let mut slider: Gd<HSlider> = sized(add(parent, name), 100.0, 0.0);
    slider.set_min(range[0]);
    slider.set_max(range[1]);
    slider.set_step(step);
    slider.set_scrollable(false);
    slider.set_h_size_flags(SizeFlags::EXPAND_FILL);
    slider.set_v_size_flags(SizeFlags::SHRINK_CENTER);
    slider
}

pub fn drop_down(parent: &Gd<impl Inherits<Node>>, name: &str) -> Gd<OptionButton> {
    let mut button: Gd<OptionButton> = sized(add(parent, name), 170.0, 0.0);
    button.set_fit_to_longest_item(false);
    button.set_text_overrun_behavior(OverrunBehavior::TRIM_ELLIPSIS);
    button
}

pub fn offer(
    button: &mut Gd<OptionButton>,
    items: impl IntoIterator<Item = impl AsRef<str>>,
    chosen: Option<usize>,
) {
    button.clear();
    items.into_iter().for_each(|item| button.add_item(item.as_ref()));
    let count = button.get_item_count();
    button.select(chosen.map(|place| place as i32).filter(|place| *place < count).unwrap_or(-1));
}

/// Each column has a title and a least width. A negative width also takes a share of what is left.
pub fn table(parent: &Gd<impl Inherits<Node>>, name: &str, columns: &[(&str, f32)]) -> Gd<Tree> {
    let mut tree: Gd<Tree> = grown(add(parent, name));
    tree.set_hide_root(true);
    tree.set_hide_folding(true);
    tree.set_column_titles_visible(true);
    tree.set_columns(columns.len() as i32);
    for (column, (title, width)) in (0..).zip(columns) {
        tree.set_column_title(column, *title);
        tree.set_column_title_alignment(column, godot::global::HorizontalAlignment::LEFT);
        tree.set_column_expand(column, *width < 0.0);
        tree.set_column_expand_ratio(column, (width.abs() / 40.0).ceil() as i32);
        tree.set_column_clip_content(column, true);
        tree.set_column_custom_minimum_width(column, (width.abs() * scale()) as i32);
    }
    tree
}

/// For a table of many numbers.
pub fn compact(mut tree: Gd<Tree>) -> Gd<Tree> {
    for font in ["font_size", "title_button_font_size"] {
        tree.add_theme_font_size_override(font, (12.0 * scale()) as i32);
    }
    tree
}

pub fn clear(parent: &Gd<impl Inherits<Node>>) {
    parent.upcast_ref::<Node>().get_children().iter_shared().for_each(Gd::free);
}

pub fn scale() -> f32 {
    EditorInterface::singleton().get_editor_scale()
}

pub fn theme() -> Gd<Theme> {
    EditorInterface::singleton().get_editor_theme().unwrap_or_default()
}

/// One of the editor theme's colours.
pub fn color(name: &str) -> Color {
    theme().get_color(name, "Editor")
}

pub fn icon(name: &str) -> Option<Gd<Texture2D>> {
    theme().get_icon(name, "EditorIcons")
}

/// Neighbours in a list get colours that are far apart.
pub fn series_color(place: usize) -> Color {
    Color::from_hsv(
        (0.58 + place as f64 * 0.381_966).fract(),
        0.6,
        0.95 - 0.15 * (place / 8 % 2) as f64,
    )
}
