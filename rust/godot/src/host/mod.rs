//! What every node shares: the ticker, node state, settings, conversions and scene searches.

mod convert;
mod hints;
mod lenient;
mod node_state;
mod roster;
mod scene;
mod setting;
pub mod ticker;
mod watch;

pub use convert::{ToCore, ToEngine, to_affine};
pub use hints::{bone_names, suggest};
pub use lenient::Lenient;
pub use node_state::NodeState;
pub use roster::Roster;
pub use scene::{ancestors, blend_shape_names, descendants, emit_later, first_descendant};
pub use setting::{Setting, bounded, strings, usable_command};
pub use watch::Watch;
