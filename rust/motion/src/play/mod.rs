//! One character's playback. Each step goes goal, trajectory, query, match, pose, blend, feet.
//!
//! Places are in character units along the world's axes, measured from the ground below the body.
//! Nothing here holds a world position, so play is as exact far from the origin as near it.

pub(crate) mod action;
mod character;
mod controller;
mod crew;
mod explain;
pub(crate) mod feet;
pub(crate) mod ground;
pub(crate) mod history;
pub(crate) mod inertia;
mod input;
pub(crate) mod legs;
pub(crate) mod matcher;
pub(crate) mod placement;
mod reach;
mod route;
mod state;
mod switching;
mod trajectory;

pub use action::{ActionError, ActionRequest};
pub use character::{Character, Events};
pub use controller::{Controller, Springs};
pub use crew::{Crew, Order, Round, Seat, SharedCharacter};
pub use explain::{Candidate, Explanation};
pub use ground::{Hit, Level};
pub use input::{Input, Settings, Step};
pub(crate) use placement::RATES;
pub use route::Route;
pub use state::{State, StateError};
pub use trajectory::{Trajectory, TrajectoryPoint};
