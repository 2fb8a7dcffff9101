//! What the editor and a running game say to each other. Each message is one JSON text.

use godot::prelude::*;
use mien_motion::inspect::{Legend, Search};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const CAPTURE: &str = "mien_motion";
pub const MESSAGE: &str = "mien_motion:message";

/// From the editor. The game answers each with [`News::Characters`].
#[derive(Serialize, Deserialize)]
pub struct Watch {
    pub is_recording: bool,
    /// None, or one that is gone, means the first.
    pub character: Option<i64>,
}

/// From the game.
#[derive(Serialize, Deserialize)]
pub enum News {
    /// The id and the path of each.
    Characters(Vec<(i64, String)>),
    /// Comes before the searches that it explains.
    Legend(Legend),
    Search(Search),
}

pub fn encode(message: &impl Serialize) -> VarArray {
    varray![serde_json::to_string(message).unwrap_or_default().as_str()]
}

pub fn decode<T: DeserializeOwned>(data: &VarArray) -> Option<T> {
    serde_json::from_str(&data.get(0)?.try_to::<String>().ok()?).ok()
}
