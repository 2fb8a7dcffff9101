//! A host with a flat floor: it steers one character as an `MMCharacter` would, and records it.

use crate::library::{Cursor, Library};
use crate::play::{Character, Controller, Input, Step};
use crate::root::{Root, heading, level};
use crate::search::Filter;
use glam::Vec3;
use mien_pose::Transform;
use mien_pose::statistics::{mean, mean_vector};
use std::sync::Arc;

/// Seconds from one moment to the next.
pub const STEP: f32 = 1.0 / 60.0;
/// The joints nearest to the hips tell how a body stands. Fingers and hair only cost time.
const MOST_JOINTS: usize = 32;

#[derive(Clone, Copy, Debug, Default)]
pub struct Command {
    pub velocity: Vec3,
    /// None faces the way of travel.
    pub yaw: Option<f32>,
    pub tags: Filter,
    pub seconds: f32,
}

/// The final pose of one frame, in the world.
pub struct Moment {
    pub command: Command,
    /// Seconds since the command was given.
    pub age: f32,
    pub body: Vec3,
    pub velocity: Vec3,
    pub cursor: Cursor,
    /// The place of the hips, and the way that they face.
    pub hips: Root,
    /// Lowered by their standing height, so that 0 is a foot flat on the ground.
    pub toes: Vec<Vec3>,
    /// The mean height of the body's joints.
    pub height: f32,
    /// From the middle of the ankles to that of the hip joints.
    pub rise: Vec3,
}

pub struct Course {
    character: Character,
    controller: Controller,
    body: Vec3,
    global: Vec<Transform>,
    /// The joints whose height is measured.
    joints: Vec<usize>,
    /// The bones that are measured and those above them, each after its parent.
    chain: Vec<usize>,
}

impl Course {
    pub fn new(library: Arc<Library>) -> Self {
        let rig = &library.database.rig;
        let joints: Vec<usize> = rig.body().into_iter().take(MOST_JOINTS).collect();
        let mut chain = rig.leg_chain();
        for &joint in &joints {
            let missing: Vec<usize> =
                rig.skeleton.lineage(joint).take_while(|bone| !chain.contains(bone)).collect();
            chain.extend(missing.into_iter().rev());
        }
        Self {
            joints,
            chain,
            global: rig.skeleton.rest_pose(),
            character: Character::new(library, 0.0),
            controller: Controller::default(),
            body: Vec3::ZERO,
        }
    }

    pub fn cursor(&self) -> Cursor {
        self.character.cursor()
    }

    pub fn follow(&mut self, command: Command) -> Vec<Moment> {
        let frames = 1..=(command.seconds / STEP).round() as usize;
        frames.map(|frame| self.step(command, frame as f32 * STEP)).collect()
    }

    fn step(&mut self, command: Command, age: f32) -> Moment {
        let mut input =
            Input { desired_velocity: command.velocity, tags: command.tags, ..Input::default() };
        self.controller.aim(command.yaw, command.velocity, 0.0);
        let moved = self.controller.advance(command.velocity, input.settings.springs, STEP);
        self.body += moved;
        (input.velocity, input.driver) = (moved / STEP, Some(self.controller));
        input.desired_yaw = Some(self.controller.goal_yaw);
        let character = &mut self.character;
        if character.search_need(&input, STEP).is_some() {
            character.plan(&input, None);
        }
        character.step(&input, &Step { delta: STEP, moved, ground_turn: 0.0 });

        let (rig, global) = (&character.library().database.rig, &mut self.global);
        let root = (Root { position: self.body, yaw: 0.0 } + character.root()).transform();
        for &bone in &self.chain {
            let parent = rig.skeleton.parent(bone).map_or(root, |parent| global[parent]);
            global[bone] = parent * character.pose()[bone];
        }
        let hips = global[rig.hips];
        let rises = rig
            .legs
            .iter()
            .map(|leg| global[leg.bones.hip].translation - leg.bones.ankle_at(global));
        Moment {
            command,
            age,
            body: self.body,
            velocity: level(input.velocity),
            cursor: character.cursor(),
            hips: Root { position: hips.translation, yaw: heading(&hips, rig.left_in_hips) },
            toes: rig.legs.iter().map(|leg| leg.sole_at(global)).collect(),
            rise: mean_vector(rises),
            height: mean(self.joints.iter().map(|&bone| global[bone].translation.y)),
        }
    }
}
