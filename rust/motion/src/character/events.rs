//! What happened in a step.

use super::action::UNPLAYED_END;
use crate::library::{Cursor, Library};
use crate::source::{Cue, Marker};

#[derive(Clone, Copy, Debug, Default)]
pub struct Events {
    pub has_searched: bool,
    /// The moment that was playing, when the step switched from it.
    pub switched_from: Option<Cursor>,
    pub is_nothing_allowed: bool,
    /// A bit for each foot that came down.
    pub footsteps: u16,
    pub has_action_landed: bool,
    /// Where the step began to play, and for how many of the clip's seconds.
    pub(super) played: (Cursor, f32),
    pub(super) has_action_played_out: bool,
    /// The clip that was played has markers or cues.
    pub(super) may_have_cues: bool,
}

impl Events {
    /// The markers and the cues that the step passed.
    pub fn passed<'a>(
        &self,
        library: &'a Library,
    ) -> Option<(impl Iterator<Item = &'a Marker>, impl Iterator<Item = &'a Cue>)> {
        let (start, seconds) = self.may_have_cues.then_some(self.played)?;
        let clip = library.clip(start.take);
        let is_at_end = self.has_action_played_out
            && !clip.looping
            && start.time + seconds > clip.duration() - UNPLAYED_END;
        let seconds = seconds + if is_at_end { UNPLAYED_END } else { 0.0 };
        let is_passed = move |time: f32| clip.passes(start.time, seconds, time);
        let markers = clip.markers.iter().filter(move |marker| is_passed(marker.time));
        Some((markers, clip.cues.iter().filter(move |cue| is_passed(cue.time))))
    }
}
