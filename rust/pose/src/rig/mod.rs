//! The one reading of a body, for motion, look-at and face tracking: up, front, hips, legs, head,
//! and left and right.
//!
//! The evidence, strongest first, is the model's scene, its meshes, its clips, the skeleton's shape,
//! and names. What the user or the humanoid profile states comes before all of them.

mod evidence;
mod facing;
mod figure;
mod head;
mod leg;
mod limbs;
mod loose_feet;
mod reading;
mod standing;
pub mod stride;
mod symmetry;
mod trunk;

pub use evidence::{ClipPoses, Evidence, Hint, Overrides, Scene, Skin};
pub use head::{Eye, Head};
pub use leg::{Build, LEG_LENGTH, Leg, Point};
pub use reading::Reading;
