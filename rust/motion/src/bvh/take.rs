//! From channels to keys and a rest pose.

use super::t_pose::t_pose;
use super::{Capture, Channel, Joint, shape};
use glam::{Quat, Vec3};
use mien_pose::Transform;
use std::f32::consts::FRAC_PI_2;

/// A take is judged by this many of its frames.
const SAMPLES: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum UpAxis {
    #[default]
    Automatic,
    Y,
    Z,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FirstFrame {
    /// Left out when the take jumps away from it.
    #[default]
    Automatic,
    Motion,
    /// The rest pose, and no part of the motion.
    RestPose,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// None makes a person life-size.
    pub metres_per_unit: Option<f32>,
    pub up_axis: UpAxis,
    pub first_frame: FirstFrame,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
    /// One for each frame, or none when the bone stays at rest.
    pub positions: Vec<Vec3>,
    /// One for each frame, or none when the bone stays at rest.
    pub rotations: Vec<Quat>,
}

/// In metres, with Y up.
#[derive(Clone, Debug, PartialEq)]
pub struct Take {
    pub bones: Vec<Bone>,
    pub frame_count: usize,
    pub frame_time: f64,
    pub metres_per_unit: f32,
    /// How many were left out at the start.
    pub dropped_frames: usize,
    pub warnings: Vec<String>,
}

impl Take {
    pub fn new(capture: &Capture, options: &Options) -> Self {
        let joints = &capture.joints;
        let unit = options.metres_per_unit.unwrap_or_else(|| shape::metres_per_unit(joints));
        let poser = Poser::new(capture, options.up_axis);
        let first = poser.pose(&capture.values);
        let dropped_frames = match options.first_frame {
            FirstFrame::Automatic => added_frames(capture, &poser),
            FirstFrame::Motion => 0,
            FirstFrame::RestPose => usize::from(capture.frames().len() > 1),
        };
        let rest = match options.first_frame {
            FirstFrame::RestPose => first,
            _ => choose_rest(capture, &poser, first, dropped_frames > 0),
        };
        let bones = joints.iter().zip(grounded(joints, rest)).map(|(joint, rest)| Bone {
            name: joint.name.clone(),
            parent: joint.parent,
            rest: Transform { translation: rest.translation * unit, ..rest },
            positions: Vec::new(),
            rotations: Vec::new(),
        });
        let mut bones: Vec<Bone> = bones.collect();
        let frames = capture.frames().skip(dropped_frames);
        let frame_count = frames.len();
        // Only joints with channels are visited, so the work is bounded by the file's size.
        let driven: Vec<_> =
            (0..joints.len()).filter(|&j| !joints[j].channels.is_empty()).collect();
        for frame in frames {
            for &joint in &driven {
                add_keys(&mut bones[joint], &joints[joint], poser.local(joint, frame), unit);
            }
        }
        Self {
            bones,
            frame_count,
            frame_time: capture.frame_time,
            metres_per_unit: unit,
            dropped_frames,
            warnings: capture.warnings.clone(),
        }
    }
}

fn add_keys(bone: &mut Bone, joint: &Joint, local: Transform, unit: f32) {
    if moves(joint) {
        bone.positions.push(local.translation * unit);
    }
    if joint.channels.iter().any(|channel| matches!(channel, Channel::Rotation(_))) {
        let flips = bone.rotations.last().is_some_and(|last| last.dot(local.rotation) < 0.0);
        bone.rotations.push(if flips { -local.rotation } else { local.rotation });
    }
}

fn moves(joint: &Joint) -> bool {
    joint.channels.iter().any(|channel| matches!(channel, Channel::Position(_)))
}

/// Turns a frame's values into local transforms, in the file's unit.
struct Poser<'a> {
    joints: &'a [Joint],
    first_columns: Vec<usize>,
    /// Position channels replace the offset, unless they start from zero: then they add to it.
    adds_offset: Vec<bool>,
    /// Turns the roots' motion upright.
    to_y_up: Quat,
    /// The same for the offsets, which may stand along Y already.
    offsets_to_y_up: Quat,
}

impl<'a> Poser<'a> {
    fn new(capture: &'a Capture, up_axis: UpAxis) -> Self {
        let joints = &capture.joints[..];
        let (mut first_columns, mut adds_offset, mut column) = (Vec::new(), Vec::new(), 0);
        for joint in joints {
            let mut values = joint.channels.iter().zip(&capture.values[column..]);
            adds_offset.push(values.all(|(channel, value)| {
                !matches!(channel, Channel::Position(_))
                    || value.abs() <= 0.01 * joint.offset.length()
            }));
            first_columns.push(column);
            column += joint.channels.len();
        }
        let mut poser = Self {
            joints,
            first_columns,
            adds_offset,
            to_y_up: Quat::IDENTITY,
            offsets_to_y_up: Quat::IDENTITY,
        };
        if up_axis == UpAxis::Z || up_axis == UpAxis::Automatic && poser.is_z_up(capture) {
            let (stands, turn) = (
                shape::stands_along(1, joints, &poser.zero_pose()),
                Quat::from_rotation_x(-FRAC_PI_2),
            );
            (poser.to_y_up, poser.offsets_to_y_up) =
                (turn, if stands { Quat::IDENTITY } else { turn });
        }
        poser
    }

    /// The motion decides, as the root's rotation may stand up offsets that lie along another axis.
    fn is_z_up(&self, capture: &Capture) -> bool {
        let stands = |axis, pose: &[Transform]| shape::stands_along(axis, self.joints, pose);
        let (samples, zero) = (self.samples(capture), self.zero_pose());
        let votes = |axis| samples.iter().filter(|pose| stands(axis, pose)).count();
        let grounded = samples.iter().filter(|pose| shape::is_on_the_floor(self.joints, pose));
        let lies_down = 2 * grounded.count() > samples.len();
        (votes(2), stands(2, &zero)) > (votes(1), false) && (stands(2, &zero) || !lies_down)
    }

    fn samples(&self, capture: &Capture) -> Vec<Vec<Transform>> {
        let frames = capture.frames().step_by(capture.frames().len().div_ceil(SAMPLES));
        frames.map(|frame| self.pose(frame)).collect()
    }

    fn upright(&self, joint: &Joint, translation: Vec3, rotation: Quat) -> Transform {
        let parent = if joint.parent.is_some() { self.offsets_to_y_up } else { self.to_y_up };
        let rotation = parent * rotation * self.offsets_to_y_up.inverse();
        Transform::rigid(parent * translation, rotation.normalize())
    }

    fn zero_pose(&self) -> Vec<Transform> {
        let offsets = self.joints.iter().map(|joint| self.offsets_to_y_up * joint.offset);
        offsets.map(|offset| Transform::rigid(offset, Quat::IDENTITY)).collect()
    }

    fn pose(&self, frame: &[f32]) -> Vec<Transform> {
        (0..self.joints.len()).map(|joint| self.local(joint, frame)).collect()
    }

    fn local(&self, index: usize, frame: &[f32]) -> Transform {
        let joint = &self.joints[index];
        let (mut position, mut rotation) = (joint.offset, Quat::IDENTITY);
        for (channel, &value) in joint.channels.iter().zip(&frame[self.first_columns[index]..]) {
            match *channel {
                Channel::Position(axis) if self.adds_offset[index] => position[axis] += value,
                Channel::Position(axis) => position[axis] = value,
                Channel::Rotation(axis) => {
                    rotation *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians());
                }
                Channel::Scale => {}
            }
        }
        self.upright(joint, position, rotation)
    }
}

/// An added first frame, and any pose that is held after it until the capture begins.
fn added_frames(capture: &Capture, poser: &Poser) -> usize {
    let jumps_from = |start: &usize| {
        let opening = capture.frames().skip(*start).take(8);
        starts_with_a_jump(&opening.map(|frame| poser.pose(frame)).collect::<Vec<_>>())
    };
    let second = capture.frames().nth(1);
    let held = capture.frames().skip(2).take_while(|frame| Some(*frame) == second).count();
    let last_held = (held > 0).then_some(held + 1);
    last_held.into_iter().chain([0]).find(jumps_from).map_or(0, |last| last + 1)
}

/// Whether the first step turns the joints far more than the next few do.
fn starts_with_a_jump(opening: &[Vec<Transform>]) -> bool {
    let mut steps = opening.windows(2).map(|pair| {
        pair[0].iter().zip(&pair[1]).map(|(a, b)| a.rotation.angle_between(b.rotation)).sum::<f32>()
    });
    let first = steps.next().unwrap_or(0.0);
    let mut later: Vec<f32> = steps.collect();
    later.sort_by(f32::total_cmp);
    later.get(later.len() / 2).is_some_and(|usual| first > FRAC_PI_2 && first > 5.0 * usual)
}

/// An added T-pose is the best rest, then the offsets if they stand, then a T-pose that is made from
/// them. For what is not a person it is the first frame, turned to face as the offsets do.
fn choose_rest(
    capture: &Capture,
    poser: &Poser,
    mut first: Vec<Transform>,
    is_added: bool,
) -> Vec<Transform> {
    let (joints, zero) = (&capture.joints, poser.zero_pose());
    let stands = |pose: &[Transform]| shape::stands_along(1, joints, pose);
    if is_added && stands(&first) && first[0].rotation.angle_between(Quat::IDENTITY) < 0.01 {
        return first;
    } else if stands(&zero) {
        return zero;
    }
    let turn = first[0].rotation;
    let heading = glam::Vec4::new(0.0, turn.y, 0.0, turn.w).normalize_or(glam::Vec4::W);
    first[0].rotation = Quat::from_vec4(heading).inverse() * turn;
    t_pose(joints, &zero, &poser.samples(capture)).unwrap_or(if stands(&first) {
        first
    } else {
        zero
    })
}

/// Puts the hips over the origin and the lowest joint on the ground.
fn grounded(joints: &[Joint], mut rest: Vec<Transform>) -> Vec<Transform> {
    let stem = shape::stem(joints);
    let carrier = stem.clone().rfind(|&joint| moves(&joints[joint])).unwrap_or(0);
    for joint in (0..carrier).filter(|&joint| moves(&joints[joint])) {
        rest[joint].translation = Vec3::ZERO;
    }
    let world = shape::in_world(joints, &rest);
    let hips = world[*stem.end()].translation;
    let shift = -Vec3::new(hips.x, shape::bounds(joints, &rest).0.y, hips.z);
    let parent = joints[carrier].parent.map_or(Quat::IDENTITY, |parent| world[parent].rotation);
    rest[carrier].translation += parent.inverse() * shift;
    rest
}
