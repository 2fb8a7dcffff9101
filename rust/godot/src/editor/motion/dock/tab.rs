//! What each of the dock's tabs does.

use crate::editor::motion::workspace::Workspace;
use mien_motion::library::Cursor;

pub trait Tab {
    /// Shows the library as it is now.
    fn show(&mut self, workspace: &Workspace);
    /// Acts on the user's input, and gives the frame that the character should take.
    fn update(&mut self, workspace: &Workspace) -> Option<Cursor>;
}
