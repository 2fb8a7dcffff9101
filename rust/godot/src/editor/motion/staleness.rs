//! Checking the open scene's libraries in the background, so that a stale one is a warning on its
//! nodes whether or not the dock shows it.

use super::job::{Job, Outcome, Purpose};
use super::subject::scene_root;
use super::workspace::bake_signature;
use crate::host::descendants;
use crate::motion::library::MMLibrary;
use crate::motion::query::MMQuery;
use godot::prelude::*;
use std::collections::HashMap;

const LOOK_INTERVAL: f32 = 0.5; // s

#[derive(Default)]
pub struct StaleWatch {
    /// The settings that each library was last checked with.
    checked: HashMap<InstanceId, String>,
    job: Option<Job>,
    until_look: f32,
}

fn queries() -> Vec<Gd<MMQuery>> {
    scene_root().map(|root| descendants(&root)).unwrap_or_default()
}

/// Has the library's nodes warn of `reasons`, or stop warning if there are none.
pub fn publish(library: &Gd<MMLibrary>, reasons: &[String]) {
    if library.bind().found_stale == reasons {
        return;
    }
    library.clone().bind_mut().found_stale = reasons.to_vec();
    let users =
        queries().into_iter().filter(|query| query.bind().library.as_ref() == Some(library));
    users.for_each(|mut query| query.update_configuration_warnings());
}

impl StaleWatch {
    /// For when files have changed.
    pub fn forget(&mut self) {
        self.checked.clear();
    }

    /// `in_dock` is a library that the dock is checking itself.
    pub fn update(&mut self, delta: f32, in_dock: Option<&Gd<MMLibrary>>) {
        if let Some(job) = &mut self.job {
            let Some(result) = job.poll() else { return };
            let library = job.library.clone();
            let is_current =
                self.checked.get(&library.instance_id()) == Some(&bake_signature(&library.bind()));
            match result {
                Ok(Outcome::Checked { reasons, .. }) if is_current => publish(&library, &reasons),
                _ => {}
            }
            self.job = None;
        }
        self.until_look -= delta;
        if self.until_look > 0.0 {
            return;
        }
        self.until_look = LOOK_INTERVAL;
        let mut seen = Vec::new();
        for query in queries() {
            let library = query.bind().library.clone().filter(|library| library.bind().is_baked());
            let Some(library) =
                library.filter(|library| Some(library) != in_dock && !seen.contains(library))
            else {
                continue;
            };
            let signature = bake_signature(&library.bind());
            if self.checked.insert(library.instance_id(), signature.clone()) != Some(signature) {
                self.job = Some(Job::new(Purpose::Check, library, query.bind().skeleton()));
                return;
            }
            seen.push(library);
        }
    }
}
