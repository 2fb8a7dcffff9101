//! A host with no engine: a body that steers as an `MMCharacter` does, over any level.

use crate::character::{Character, Contact, Driver, Stance, Steering};
use crate::library::Library;
use crate::pipeline::{Hit, Level};
use crate::root::turned;
use crate::search::Filter;
use crate::world::{Frame, Handle, View, World};
use glam::Vec3;
use std::sync::Arc;

/// The body finds its floor within this of its feet.
const FLOOR_REACH: f32 = 0.5; // m

#[derive(Clone, Copy, Debug, Default)]
pub struct Command {
    pub velocity: Vec3,
    /// None faces the way of travel.
    pub yaw: Option<f32>,
    pub tags: Filter,
    pub seconds: f32,
}

pub struct FlatFloor;

impl Level for FlatFloor {
    fn ground(&mut self, from: Vec3, depth: f32) -> Option<Hit> {
        (0.0..=depth).contains(&from.y).then_some(Hit { point: from.with_y(0.0), ..Hit::FLAT })
    }

    fn sweep(&mut self, _from: Vec3, _motion: Vec3) -> Option<Hit> {
        None
    }
}

/// It and its character are of the size of character space.
pub struct Body {
    pub handle: Handle,
    pub feet: Vec3,
    pub velocity: Vec3,
    pub driver: Driver,
}

impl Body {
    pub fn spawn(world: &World, library: Arc<Library>) -> Self {
        let stance = Stance::upright(Vec3::ZERO, 0.0);
        let mut character = Character::new(library, stance);
        character.follow(stance, true);
        let (feet, velocity, driver) = Default::default();
        Self { handle: world.spawn(character), feet, velocity, driver }
    }

    pub fn stance(&self) -> Stance {
        Stance::upright(self.feet, self.driver.drive.controller.yaw)
    }

    /// One physics tick: it moves, and then answers its character's casts.
    pub fn tick(&mut self, world: &World, command: &Command, level: &mut dyn Level, delta: f32) {
        let Some(mut character) = world.get(self.handle) else { return };
        self.driver.facing = command.yaw.map_or(Vec3::ZERO, |yaw| turned(Vec3::Z, yaw));
        let lead = character.lead(&self.driver, || Some(self.stance()), delta);
        let steering = Steering { velocity: command.velocity, delta, ..Steering::default() };
        let motion = self.driver.steer(&steering, &lead);
        let wall = level.sweep(self.feet, motion).filter(|_| !lead.ignores_obstacles);
        wall.iter().for_each(|wall| self.driver.drive.controller.meet_wall(wall.normal));
        let moved = wall.map_or(self.feet + motion, |wall| wall.point);
        let floor = level.ground(moved + Vec3::Y * FLOOR_REACH, 2.0 * FLOOR_REACH);
        let moved = floor.map_or(moved, |floor| floor.point);
        (self.velocity, self.feet) = ((moved - self.feet) / delta, moved);

        (character.goal.driver, character.goal.tags) = (Some(self.driver), command.tags);
        let contact = Contact { is_on_floor: true, velocity: self.velocity, ..Contact::default() };
        if let Some(casts) = world.tick(&mut character, (self.stance(), Some(contact)), delta) {
            character.answer(&casts, level);
        }
    }

    /// Its part in a drawn frame.
    pub fn request_step(&self, world: &World, frame: &mut Frame, views: &[View]) -> bool {
        world
            .get(self.handle)
            .is_some_and(|character| frame.request_step(character, self.stance(), views))
    }
}
