//! What frames are compared by.

use crate::data::Rig;

pub const MAX_COLUMNS: usize = 512;
/// How far into the past or the future a trajectory may reach, in seconds.
pub const MAX_SAMPLE_TIME: f32 = 5.0;

/// A feature as the user states it. Empty bone lists mean the feet.
#[derive(Clone, Debug, PartialEq)]
pub enum FeatureKind {
    Trajectory {
        times: Vec<f32>,
        facing: bool,
        height: bool,
    },
    BonePosition(Vec<String>),
    BoneVelocity(Vec<String>),
    BoneHeading(Vec<String>),
    ContactPhase,
    /// Its values come from the caller. The name identifies the code that makes them.
    Custom {
        name: String,
        bones: Vec<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weight {
    pub overall: f32,
    /// A further factor on a trajectory's facing.
    pub facing: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    pub kind: FeatureKind,
    pub weight: Weight,
}

/// What a run of columns holds, in the space of the frame's root.
#[derive(Clone, Debug, PartialEq)]
pub enum Quantity {
    Positions(Vec<f32>),
    Facings(Vec<f32>),
    Heights(Vec<f32>),
    BonePosition(usize),
    BoneVelocity(usize),
    BoneHeading(usize),
    ContactPhase(usize),
    Custom(usize),
}

impl Quantity {
    pub fn width(&self) -> usize {
        match self {
            Self::Positions(times) | Self::Facings(times) => 2 * times.len(),
            Self::Heights(times) => times.len(),
            Self::BonePosition(_) | Self::BoneVelocity(_) | Self::BoneHeading(_) => 3,
            Self::ContactPhase(_) => 2,
            Self::Custom(width) => *width,
        }
    }

    pub fn times(&self) -> &[f32] {
        match self {
            Self::Positions(times) | Self::Facings(times) | Self::Heights(times) => times,
            _ => &[],
        }
    }

    /// Whether a query takes it from the playing frame.
    pub fn is_pose(&self) -> bool {
        self.times().is_empty() && !matches!(self, Self::Custom(_))
    }

    /// Variation below this is noise, which normalising must not magnify.
    pub fn least_deviation(&self) -> f32 {
        match self {
            Self::Positions(_) | Self::BoneVelocity(_) => 0.2,
            Self::Facings(_) | Self::BoneHeading(_) | Self::ContactPhase(_) => 0.3,
            Self::Heights(_) | Self::BonePosition(_) => 0.05,
            Self::Custom(_) => 1e-6,
        }
    }

    pub fn name(&self, rig: &Rig) -> String {
        match self {
            Self::Positions(_) => "trajectory position".into(),
            Self::Facings(_) => "trajectory facing".into(),
            Self::Heights(_) => "trajectory height".into(),
            Self::BonePosition(bone) => format!("{} position", rig.skeleton.name(*bone)),
            Self::BoneVelocity(bone) => format!("{} velocity", rig.skeleton.name(*bone)),
            Self::BoneHeading(bone) => format!("{} heading", rig.skeleton.name(*bone)),
            Self::ContactPhase(leg) => {
                format!("{} phase", rig.skeleton.name(rig.legs[*leg].bones.toe))
            }
            Self::Custom(_) => "custom".into(),
        }
    }

    /// What tells one of its columns from the others.
    pub fn column_suffix(&self, column: usize) -> String {
        match self {
            Self::Positions(times) | Self::Facings(times) => {
                format!("{:+.2} s {}", times[column / 2], ["x", "z"][column % 2])
            }
            Self::Heights(times) => format!("{:+.2} s", times[column]),
            Self::ContactPhase(_) => ["sine", "cosine"][column].into(),
            Self::Custom(_) => column.to_string(),
            _ => ["x", "y", "z"][column].into(),
        }
    }
}

/// The feet, the hips, and the next second of travel.
pub fn locomotion_preset(rig: &Rig) -> Vec<Feature> {
    let feature = |kind, overall| Feature { kind, weight: Weight { overall, facing: 1.5 } };
    let hips = vec![rig.skeleton.name(rig.hips).to_owned()];
    let times = vec![1.0 / 3.0, 2.0 / 3.0, 1.0];
    let mut features = vec![
        feature(FeatureKind::BoneVelocity(hips), 1.0),
        feature(FeatureKind::Trajectory { times, facing: true, height: false }, 1.0),
    ];
    if !rig.legs.is_empty() {
        features.insert(0, feature(FeatureKind::BonePosition(Vec::new()), 0.75));
        features.insert(1, feature(FeatureKind::BoneVelocity(Vec::new()), 1.0));
    }
    features
}

pub fn or_preset(features: &[Feature], rig: &Rig) -> Vec<Feature> {
    if features.is_empty() { locomotion_preset(rig) } else { features.to_vec() }
}
