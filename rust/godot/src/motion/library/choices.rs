//! The names in the inspector's drop-downs. A feature or a clip does not know its library, so the
//! editor offers the names of the one that it shows.

use crate::host::suggest;
use godot::register::info::PropertyInfo;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(PartialEq)]
pub struct Choices {
    pub bones: Vec<String>,
    pub animations: Vec<String>,
}

static CHOICES: Mutex<Choices> = Mutex::new(Choices { bones: Vec::new(), animations: Vec::new() });

pub fn offered() -> MutexGuard<'static, Choices> {
    CHOICES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn suggest_bones(property: &mut PropertyInfo) {
    suggest(property, &offered().bones);
}

pub fn suggest_animations(property: &mut PropertyInfo) {
    suggest(property, &offered().animations);
}
