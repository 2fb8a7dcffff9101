//! Playing a tagged stretch once, warped so that a marked moment lands on a target.

use super::input::Step;
use super::placement::Placement;
use crate::library::{Cursor, Library};
use crate::root::{Root, flatten, turned, wrapped};
use crate::tags::NO_PLAY;

/// An entry leaves at least this long for the warp.
const SHORTEST_RUN_UP: f32 = 0.25; // s
/// With no target, an entry lies within this share of the way to the marked moment.
const LATEST_ENTRY: f32 = 0.15;
/// No more entries than this are tried in one stretch.
const MOST_ENTRIES: f32 = 120.0;
/// What a unit of warping costs, beside the pose's own cost.
const WARP_COST: f32 = 20.0;
/// The warp is shared out by the clip's travel, as if it never went slower than this.
const LEAST_WARP_SPEED: f32 = 0.5; // m/s
/// A moment that rounding puts just past a step still falls in it.
const LANDING_SLACK: f32 = 1.001;
/// A time that rounding leaves this short of the end is the end.
const END_SLACK: f32 = 1e-4; // s
/// This much of a clip's end is never played, so what lies there counts as lying just before it.
pub const UNPLAYED_END: f32 = 0.15; // s

pub struct ActionRequest<'a> {
    pub tag: u64,
    /// In world space.
    pub target: Option<Root>,
    /// The moment that lands on the target. None means the first marker, or else the end.
    pub marker: Option<&'a str>,
}

#[derive(Debug, PartialEq)]
pub enum ActionError {
    NoFrames,
    NoMarker,
}

#[derive(Clone, Copy, Debug)]
pub struct Action {
    /// None once it is reached.
    pub(crate) target: Option<Root>,
    pub is_warped: bool,
    /// Times in the take.
    pub(crate) moment: f32,
    pub(crate) end: f32,
}

#[derive(Default)]
pub struct Progress {
    pub has_landed: bool,
    pub is_finished: bool,
}

impl Action {
    /// The entry that best suits the pose in `query` and needs the least warping from `root` to
    /// `target`. Both of those are from the body.
    pub fn choose(
        library: &Library,
        request: &ActionRequest,
        (root, target): (Root, Option<Root>),
        query: &[f32],
    ) -> Result<(Self, Cursor), ActionError> {
        let mut best = Err(ActionError::NoFrames);
        let mut least = f32::INFINITY;
        for take in 0..library.takes.len() {
            for (start, end) in stretches(library, take, request.tag) {
                let Some(moment) = moment(library, take, (start, end), request.marker) else {
                    best = best.map_err(|_| ActionError::NoMarker);
                    continue;
                };
                let action = Self { target, is_warped: target.is_some(), moment, end };
                // With no target, entering late would only skip the action.
                let latest = if action.is_warped {
                    moment - SHORTEST_RUN_UP
                } else {
                    start + LATEST_ENTRY * (moment - start)
                };
                let step = library.clip(take).frame_time.max((latest - start) / MOST_ENTRIES);
                for entry in 0..=((latest - start) / step).max(0.0) as usize {
                    let cursor = Cursor { take, time: start + entry as f32 * step };
                    let miss = action.miss(library, cursor, root);
                    let cost = pose_cost(library, cursor, query)
                        + WARP_COST * (miss.position.length_squared() + miss.yaw * miss.yaw);
                    if cost < least {
                        (least, best) = (cost, Ok((action, cursor)));
                    }
                }
            }
        }
        best
    }

    /// From where the unwarped clip would land, once turned, to the target.
    fn miss(&self, library: &Library, cursor: Cursor, root: Root) -> Root {
        let Some(target) = self.target else { return Root::default() };
        let travel = library.travel(cursor, self.moment - cursor.time);
        let yaw = wrapped(target.yaw - root.yaw - travel.yaw);
        Root {
            position: target.position
                - root.position
                - turned(travel.position, root.yaw + 0.5 * yaw),
            yaw,
        }
    }

    pub fn advance(
        &mut self,
        library: &Library,
        cursor: &mut Cursor,
        placement: &mut Placement,
        step: &Step,
    ) -> Progress {
        let remaining = self.moment - cursor.time;
        // One frame shows the moment itself, so it may be a short one.
        let has_landed = remaining > 0.0 && remaining <= step.delta * LANDING_SLACK;
        let played =
            if has_landed { remaining } else { step.delta.min(self.end - cursor.time).max(0.0) };
        let mut travel = library.travel(*cursor, played);
        if let Some(target) = &mut self.target {
            let target = std::mem::replace(
                target,
                Root { position: target.position - step.moved, ..*target },
            );
            let miss =
                Self { target: Some(target), ..*self }.miss(library, *cursor, placement.root);
            // Warping is hidden best where the clip itself moves, so travel takes most of it.
            let whole = flatten(library.travel(*cursor, remaining).position).length();
            let share = ((flatten(travel.position).length() + LEAST_WARP_SPEED * played)
                / (whole + LEAST_WARP_SPEED * remaining).max(1e-6))
            .min(1.0);
            let landing = placement.root.to_local(target);
            travel = match has_landed {
                true => Root { yaw: wrapped(landing.yaw), ..landing },
                false => {
                    travel
                        + Root { position: turned(miss.position, -placement.root.yaw), ..miss }
                            * share
                }
            };
        }
        placement.advance_freely(travel, step);
        cursor.time = if has_landed { self.moment } else { cursor.time + played };
        self.target = self.target.filter(|_| cursor.time < self.moment);
        Progress { has_landed, is_finished: !has_landed && cursor.time >= self.end - END_SLACK }
    }
}

/// The first and last time of each run of frames with the tag.
fn stretches(library: &Library, take: usize, tag: u64) -> impl Iterator<Item = (f32, f32)> {
    let clip = library.clip(take);
    let is_wanted = move |tags: &u64| tags & (tag | NO_PLAY) == tag;
    let mut next = 0;
    clip.tags.chunk_by(move |a, b| is_wanted(a) == is_wanted(b)).filter_map(move |run| {
        next += run.len();
        let time = |frame: usize| frame as f32 * clip.frame_time;
        (is_wanted(&run[0]) && run.len() > 1).then(|| (time(next - run.len()), time(next - 1)))
    })
}

fn moment(
    library: &Library,
    take: usize,
    (start, end): (f32, f32),
    name: Option<&str>,
) -> Option<f32> {
    let markers = library
        .clip(take)
        .markers
        .iter()
        .filter(|marker| marker.time > start && marker.time < end + UNPLAYED_END);
    let found = markers
        .filter(|marker| name.is_none_or(|name| marker.name == name))
        .map(|marker| marker.time.min(end));
    found.reduce(f32::min).or(name.is_none().then_some(end))
}

fn pose_cost(library: &Library, cursor: Cursor, query: &[f32]) -> f32 {
    let groups = library.database.table.groups.iter();
    let is_pose = groups.flat_map(|group| group.columns().map(|_| group.quantity.is_pose()));
    let gaps = library
        .index
        .matrix()
        .row(library.row_at(cursor))
        .zip(query)
        .map(|(value, wanted)| value - wanted);
    gaps.zip(is_pose).filter(|(_, is_pose)| *is_pose).map(|(gap, _)| gap * gap).sum()
}
