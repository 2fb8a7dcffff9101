//! Typed arrays and dictionaries as properties that also take a script's plain `[a, b]` or
//! `{a: b}`, as the engine's own do. The binding refuses those, or from typed code does not check.

use godot::meta::shape::GodotShape;
use godot::meta::{Element, GodotConvert, owned_into_arg};
use godot::prelude::*;
use godot::register::property::{Export, Var};
use std::ops::{Deref, DerefMut};

pub trait Collection: Var + FromGodot + Default {
    type Untyped: ToGodot + Clone;

    /// None when an element is of another type.
    fn copy_of(untyped: &Self::Untyped) -> Option<Self>;
    fn untyped(&self) -> Self::Untyped;
}

impl<T: Element> Collection for Array<T> {
    type Untyped = AnyArray;

    fn copy_of(untyped: &AnyArray) -> Option<Self> {
        untyped.iter_shared().map(|element| element.try_to().ok()).collect()
    }

    fn untyped(&self) -> AnyArray {
        self.clone().upcast_any_array()
    }
}

impl<V: Element> Collection for Dictionary<GString, V> {
    type Untyped = AnyDictionary;

    fn copy_of(untyped: &AnyDictionary) -> Option<Self> {
        let mut typed = Self::new();
        for (key, value) in untyped.iter_shared() {
            let (key, value): (GString, V) =
                (key.try_to_relaxed().ok()?, value.try_to_relaxed().ok()?);
            typed.set(&key, owned_into_arg(value));
        }
        Some(typed)
    }

    fn untyped(&self) -> AnyDictionary {
        self.clone().upcast_any_dictionary()
    }
}

/// Its property needs a setter of its own, which calls [`Self::assign`].
#[derive(Default)]
pub struct Lenient<C>(C);

impl<C: Collection> Lenient<C> {
    /// One of the right type is shared, and any other copied.
    pub fn assign(&mut self, value: &C::Untyped, property: &str, content: &str) {
        match value.to_variant().try_to().ok().or_else(|| C::copy_of(value)) {
            Some(typed) => self.0 = typed,
            None => godot_error!("{property} was not changed. Give it only {content}."),
        }
    }
}

impl<C> Deref for Lenient<C> {
    type Target = C;

    fn deref(&self) -> &C {
        &self.0
    }
}

impl<C> DerefMut for Lenient<C> {
    fn deref_mut(&mut self) -> &mut C {
        &mut self.0
    }
}

impl<C: GodotConvert> GodotConvert for Lenient<C> {
    type Via = C::Via;

    fn godot_shape() -> GodotShape {
        C::godot_shape()
    }
}

impl<C: Collection> Var for Lenient<C> {
    type PubType = C::Untyped;

    fn var_get(field: &Self) -> Self::Via {
        C::var_get(&field.0)
    }

    fn var_set(field: &mut Self, value: Self::Via) {
        C::var_set(&mut field.0, value);
    }

    fn var_pub_get(field: &Self) -> C::Untyped {
        field.0.untyped()
    }

    fn var_pub_set(field: &mut Self, value: C::Untyped) {
        field.assign(&value, "The property", "values of its type");
    }
}

impl<C: Collection + Export> Export for Lenient<C> {}
