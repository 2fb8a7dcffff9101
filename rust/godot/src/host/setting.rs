//! Properties that a frame works from a copy of, and the values that a script may put in them.

use super::watch::{Watch, count_change};
use godot::meta::GodotConvert;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::{Export, Var};
use std::ops::Deref;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// A longer command than this is taken for a mistake.
const LONGEST_COMMAND: f32 = 1e6;

/// A setting within its range, whatever a script put in it.
pub fn bounded(value: f32, least: f32, most: f32) -> f32 {
    if value > least { value.min(most) } else { least }
}

/// Without the empty entries that the inspector adds.
pub fn strings(list: &PackedStringArray) -> Vec<String> {
    let trimmed = list.as_slice().iter().map(|text| text.to_string().trim().to_owned());
    trimmed.filter(|text| !text.is_empty()).collect()
}

/// A command that is not a usable number counts as zero, and is warned of once.
pub fn usable_command(command: Vector3, name: &str, has_warned: &mut bool) -> Vector3 {
    if command.length() < LONGEST_COMMAND {
        return command;
    }
    if !std::mem::replace(has_warned, true) {
        godot_warn!(
            "{name} was set to {command}, and is taken as zero. Give it a finite vector of ordinary size."
        );
    }
    Vector3::ZERO
}

/// A property that tells those who have read it when it is set, so that it needs no setter of its own.
#[derive(Default)]
pub struct Setting<T> {
    value: T,
    readers: Mutex<Vec<Weak<AtomicU64>>>,
}

impl<T> Setting<T> {
    pub fn new(value: T) -> Self {
        Self { value, readers: Mutex::default() }
    }

    /// `watch` is raised whenever it is set from now on.
    pub fn read(&self, watch: &Watch) -> &T {
        let mut readers = self.readers.lock().unwrap_or_else(PoisonError::into_inner);
        let reader = Arc::downgrade(&watch.changes);
        readers.retain(|known| known.strong_count() > 0 && !known.ptr_eq(&reader));
        readers.push(reader);
        &self.value
    }

    fn tell_readers(&mut self) {
        let readers = self.readers.get_mut().unwrap_or_else(PoisonError::into_inner);
        readers.iter().filter_map(Weak::upgrade).for_each(|changes| count_change(&changes));
    }
}

impl<T> Deref for Setting<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: GodotConvert> GodotConvert for Setting<T> {
    type Via = T::Via;

    fn godot_shape() -> GodotShape {
        T::godot_shape()
    }
}

impl<T: Var> Var for Setting<T> {
    type PubType = T::PubType;

    fn var_get(field: &Self) -> Self::Via {
        T::var_get(&field.value)
    }

    fn var_set(field: &mut Self, value: Self::Via) {
        T::var_set(&mut field.value, value);
        field.tell_readers();
    }

    fn var_pub_get(field: &Self) -> Self::PubType {
        T::var_pub_get(&field.value)
    }

    fn var_pub_set(field: &mut Self, value: Self::PubType) {
        T::var_pub_set(&mut field.value, value);
        field.tell_readers();
    }
}

impl<T: Export> Export for Setting<T> {}
