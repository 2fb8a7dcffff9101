//! What the features' editor tools share.

pub mod canvas;
pub mod naming;
pub mod ui;
pub mod undo;
