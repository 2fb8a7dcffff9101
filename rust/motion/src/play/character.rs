//! One character: its library, its state, and the order of a step.

use super::legs::LegJob;
use super::matcher::{Situation, Verdict};
use super::state::{State, StateError};
use super::{Controller, Input, Level, Step, Trajectory};
use crate::data::Channels;
use crate::library::{Cursor, Library};
use crate::role::Role;
use crate::root::{Root, level, turned, wrapped};
use glam::Vec3;
use mien_pose::Transform;
use mien_pose::spring::ease_share;
use std::sync::Arc;

/// Slower than this, a velocity says nothing about where to face.
const LEAST_TRAVEL: f32 = 0.1;

/// What happened in a step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Events {
    pub has_searched: bool,
    /// The moment that was playing, when the step switched from it.
    pub switched_from: Option<Cursor>,
    pub is_nothing_allowed: bool,
    /// A bit for each foot that came down.
    pub footsteps: u16,
    /// Where the step began to play, and for how many of the clip's seconds.
    pub played: (Cursor, f32),
    pub has_action_landed: bool,
    pub has_action_finished: bool,
    /// The clip that was played has markers or cues, which may have been passed.
    pub may_have_cues: bool,
    /// As [`Character::wants_ground`], after the step.
    pub wants_ground: bool,
}

impl Events {
    /// Whether there is anything to tell.
    pub fn is_notable(&self) -> bool {
        self.has_searched
            || self.footsteps != 0
            || self.may_have_cues
            || self.has_action_landed
            || self.has_action_finished
    }
}

pub struct Character {
    pub(super) library: Arc<Library>,
    pub(super) state: State,
    /// The vector of the last search.
    pub(super) query: Vec<f32>,
    /// The values that custom features ask for, by column. NaN asks for nothing.
    pub custom: Vec<f32>,
    /// When it has points, it takes the place of the predicted future.
    pub stated: Trajectory,
    leg_chain: Vec<usize>,
    pub(super) scratch: [Vec<Transform>; 3],
}

impl Character {
    pub fn new(library: Arc<Library>, yaw: f32) -> Self {
        let state = State::new(&library, yaw);
        let columns = library.index.matrix().column_count();
        Self {
            query: vec![0.0; columns],
            custom: vec![f32::NAN; columns],
            stated: Trajectory::default(),
            leg_chain: library.database.rig.leg_chain(),
            scratch: std::array::from_fn(|_| state.pose.clone()),
            library,
            state,
        }
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    pub fn cursor(&self) -> Cursor {
        self.state.cursor
    }

    pub fn cost(&self) -> f32 {
        self.state.matcher.cost
    }

    pub fn playback_rate(&self) -> f32 {
        self.state.placement.warp.rate()
    }

    pub fn controller(&self) -> &Controller {
        &self.state.controller
    }

    pub fn trajectory(&self) -> &Trajectory {
        &self.state.trajectory
    }

    /// The finished local pose, to be stood on [`Self::root`].
    pub fn pose(&self) -> &[Transform] {
        &self.state.pose
    }

    /// The parts of the pose that ever change.
    pub fn channels(&self) -> &Channels {
        &self.state.channels
    }

    pub fn root(&self) -> Root {
        let root = self.state.placement.root;
        Root { position: root.position - Vec3::Y * self.state.legs.crouch(), ..root }
    }

    /// Where a foot's toe is.
    pub fn foot_place(&self, leg: usize) -> Vec3 {
        let foot = &self.state.legs.feet[leg];
        foot.place.with_y(foot.footing.height_at(foot.place))
    }

    /// None outside an action. Otherwise, whether it is warped onto a target.
    pub fn action_is_warped(&self) -> Option<bool> {
        self.state.action.map(|action| action.is_warped)
    }

    /// How far the animation would take the body in the next `delta` seconds. A body that follows
    /// it, by `weight`, also makes up the ground that it has lost.
    pub fn root_motion(&self, delta: f32, weight: f32) -> Root {
        let placement = &self.state.placement;
        let behind = match self.state.action {
            Some(_) => placement.root.position,
            None => level(placement.root.position) * (weight * ease_share(0.1, delta)),
        };
        placement.velocity * delta + Root { position: behind, yaw: 0.0 }
    }

    /// Turns the whole character at once, as a teleport does.
    pub fn turn(&mut self, angle: f32) {
        let state = &mut self.state;
        state.controller.turn(angle);
        let root = &mut state.placement.root;
        *root = Root { position: turned(root.position, angle), yaw: wrapped(root.yaw + angle) };
        state.legs.feet.iter_mut().for_each(|foot| foot.shift(Vec3::ZERO, angle));
    }

    fn aimed(&self, input: &Input) -> Controller {
        let mut controller = input.driver.unwrap_or(self.state.controller);
        if input.driver.is_none() {
            let follows = 1.0 - input.settings.root_motion_weight;
            controller.velocity = controller.velocity.lerp(level(input.velocity), follows);
            controller.acceleration *= 1.0 - follows;
        }
        controller.aim(
            input.desired_yaw,
            input.desired_velocity,
            LEAST_TRAVEL * self.library.database.pace,
        );
        controller
    }

    /// None when no search is wanted within `delta` seconds. Otherwise, whether it is urgent.
    pub fn search_need(&self, input: &Input, delta: f32) -> Option<bool> {
        let state = &self.state;
        if state.action.is_some() || state.is_planned {
            return None;
        }
        let tags = self.library.tags_at(state.cursor);
        let is_urgent = state.matcher.is_urgent(input, self.aimed(input).goal_yaw, tags);
        (is_urgent || state.matcher.countdown <= delta).then_some(is_urgent)
    }

    /// Predicts the trajectory, with which the next step then searches.
    pub fn plan(&mut self, input: &Input, level: Option<&mut dyn Level>) {
        let controller = self.aimed(input);
        let state = &mut self.state;
        state.trajectory.is_blocked = false;
        for point in &mut state.trajectory.points {
            point.root = match self.stated.points.first() {
                Some(first) if point.time >= first.time.min(0.0) => self.stated.at(point.time),
                _ if point.time < 0.0 => {
                    Root { yaw: controller.yaw, ..Root::default() }
                        + state.history.before(-point.time)
                }
                _ => controller.predict(input.desired_velocity, input.settings.springs, point.time),
            };
        }
        if let Some(level) = level.filter(|_| self.stated.points.is_empty()) {
            state.trajectory.respect(level, input);
        }
        state.is_planned = true;
    }

    /// Whether any foot is due to look for its ground.
    pub fn wants_ground(&self) -> bool {
        self.state.legs.feet.iter().any(|foot| foot.wants_ground())
    }

    /// Finds the ground under the feet. `body` is how far the body has gone since the last step.
    pub fn look_at_ground(&mut self, level: &mut dyn Level, body: Vec3) {
        self.state.legs.look(level, body);
    }

    pub fn step(&mut self, input: &Input, step: &Step) -> Events {
        let mut events = Events { played: (self.state.cursor, 0.0), ..Events::default() };
        if step.delta < 1e-6 {
            return events;
        }
        if step.ground_turn != 0.0 {
            self.turn(step.ground_turn);
        }
        let clip = self.library.clip(self.state.cursor.take);
        events.may_have_cues = !clip.cues.is_empty() || !clip.markers.is_empty();
        self.follow_body(input, step);
        self.play(input, step, &mut events);
        if std::mem::take(&mut self.state.is_planned) && self.state.action.is_none() {
            self.search(input, &mut events);
        }
        events.footsteps = self.pose_body(input, step);
        if !self.state.is_finite() {
            self.state = State::new(&self.library, 0.0);
        }
        events.wants_ground = self.wants_ground();
        events
    }

    fn follow_body(&mut self, input: &Input, step: &Step) {
        let mut controller = self.aimed(input);
        if input.driver.is_none() {
            let measured = controller.velocity;
            controller.advance(input.desired_velocity, input.settings.springs, step.delta);
            controller.velocity =
                measured.lerp(controller.velocity, input.settings.root_motion_weight);
        }
        let state = &mut self.state;
        let movement = Root { position: step.moved, yaw: controller.yaw - state.controller.yaw };
        state.history.record(step.delta, movement, (-self.library.sample_times[0]).max(1.0));
        state.controller = controller;
        state.matcher.countdown -= step.delta;
        if !state.is_planned {
            state.trajectory.shift(step.moved);
        }
        state.legs.feet.iter_mut().for_each(|foot| foot.shift(step.moved, 0.0));
    }

    fn play(&mut self, input: &Input, step: &Step, events: &mut Events) {
        let (library, state) = (&*self.library, &mut self.state);
        state.inertia.decay(input.settings.blend_half_life, step.delta);
        if let Some(action) = &mut state.action {
            let progress = action.advance(library, &mut state.cursor, &mut state.placement, step);
            state.controller = Controller::facing(wrapped(state.placement.root.yaw));
            state.controller.velocity = level(state.placement.velocity.position);
            state.action = state.action.filter(|_| !progress.is_finished);
            (events.has_action_landed, events.has_action_finished) =
                (progress.has_landed, progress.is_finished);
            events.played.1 = state.cursor.time - events.played.0.time;
            return;
        }
        let (clip, take, start) =
            (library.clip(state.cursor.take), state.cursor.take, state.cursor.time);
        let played = step.delta * state.placement.warp.rate();
        state.cursor.time = clip.within(start + played);
        events.played.1 = if clip.looping { played } else { state.cursor.time - start };
        let velocity =
            library.velocity_at(Cursor { take, time: clip.within(start + 0.5 * played) });
        state.placement.advance(velocity, &state.controller, input, step, library.database.pace);
        state.placement.follow_ground(state.legs.ground_height(), input.is_airborne, step);
    }

    fn search(&mut self, input: &Input, events: &mut Events) {
        let state = &mut self.state;
        let (cursor, root, trajectory) = (state.cursor, state.placement.root, &state.trajectory);
        let situation = Situation {
            library: &self.library,
            input,
            cursor,
            root,
            trajectory,
            custom: &self.custom,
        };
        events.has_searched = true;
        match state.matcher.search(&situation, state.controller.goal_yaw, &mut self.query) {
            Verdict::Continue => {}
            Verdict::NothingAllowed => events.is_nothing_allowed = true,
            Verdict::Switch(found) => {
                events.switched_from = Some(cursor);
                self.switch(found);
            }
        }
    }

    fn pose_body(&mut self, input: &Input, step: &Step) -> u16 {
        let (library, state) = (&*self.library, &mut self.state);
        library.sample(state.cursor, &state.channels, &mut state.pose);
        state.inertia.apply(&state.channels, 0.0, &mut state.pose);
        let is_flying = match state.action {
            Some(_) => library.tags_at(state.cursor) & crate::tags::AIRBORNE != 0,
            None => input.is_airborne,
        };
        // Capture that only happens to stand still shuffles its feet, as no idle made for it would.
        let is_waiting = state.legs.is_settled()
            && state.action.is_none()
            && !library.clip(state.cursor.take).looping
            && library.tags_at(state.cursor) & crate::tags::MOVING == 0;
        let contacts = if is_waiting { u16::MAX } else { library.contacts_at(state.cursor) };
        let job = LegJob {
            rig: &library.database.rig,
            placement: &state.placement,
            step,
            body_speed: state.controller.velocity.length() / library.database.pace,
            contacts: if is_flying { 0 } else { contacts },
            is_gait: library.clip(state.cursor.take).role == Some(Role::Gait),
            is_enabled: input.settings.lock_feet && !is_flying,
            chain: &self.leg_chain,
        };
        state.legs.place(&job, &mut state.pose, &mut self.scratch[2])
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn restore(&mut self, state: State) -> Result<(), StateError> {
        state.check(&self.library)?;
        self.state = state;
        Ok(())
    }
}
