//! What a trial found. Lengths are in character units, and angles in radians.

use std::fmt;

/// From the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Broken,
    Poor,
    Good,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Broken => "broken",
            Self::Poor => "poor",
            Self::Good => "good",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figures {
    pub toe_level: f32,
    pub lowest_toe: f32,
    pub planted: f32,
    pub slide: f32,
    pub scuff: f32,
    pub jolt: f32,
    pub offset: f32,
    pub facing_error: f32,
    pub cadence: f32,
    pub command_error: f32,
    pub speed: f32,
}

/// One steady stretch of travel.
#[derive(Clone, Debug, PartialEq)]
pub struct GaitTrial {
    /// The clip that played most.
    pub clip: String,
    pub speed: f32,
    /// The share of the frames that came from a clip that travels.
    pub moving_share: f32,
    /// The feet's speed on the ground, as a share of the body's.
    pub slide_share: f32,
}

/// The clip that a fault names is the one that was playing.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Toppled,
    NotUpright {
        clip: String,
    },
    NothingTravels,
    NoWayForward {
        clip: String,
    },
    Glides {
        clip: String,
    },
    NeverStops {
        clip: String,
    },
    FeetSlide {
        clip: String,
        share: f32,
    },
    FeetOffGround {
        clip: String,
    },
    NoIdle {
        clip: String,
    },
    FeetUnread,
    /// The feet slide in a gait whose speed could not be measured.
    BadGuess {
        clip: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// Of the whole run.
    pub figures: Figures,
    /// The clip that it stood in.
    pub idle: String,
    /// The body's height there, as a share of that in the tallest gait.
    pub stance_height: f32,
    pub gaits: Vec<GaitTrial>,
    /// The worst that was found.
    pub fault: Option<Fault>,
    /// How long the trial took to run.
    pub seconds: f32,
}

impl Trial {
    pub fn verdict(&self) -> Verdict {
        self.fault.as_ref().map_or(Verdict::Good, Fault::verdict)
    }
}

impl Fault {
    /// Feet that slide by this share of the travel are hardly walking.
    const SKATING: f32 = 0.5;

    pub fn verdict(&self) -> Verdict {
        match self {
            Self::FeetSlide { share, .. } if *share < Self::SKATING => Verdict::Poor,
            Self::BadGuess { .. }
            | Self::NoIdle { .. }
            | Self::FeetUnread
            | Self::FeetOffGround { .. } => Verdict::Poor,
            _ => Verdict::Broken,
        }
    }
}

/// The verdict, its cause and the cure.
impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "The bake is {}. ", self.verdict().name())?;
        match self {
            Self::Toppled => write!(
                out,
                "The character is not upright, as up_axis is not the way that it stands. Correct \
                 up_axis, or clear it."
            ),
            Self::NotUpright { clip } => write!(
                out,
                "The character is not upright in \"{clip}\". Give a standing clip the role Idle, \
                 or correct up_axis and foot_bones."
            ),
            Self::NothingTravels => write!(
                out,
                "Nothing travels, so the character would glide. Add a walk or a run made for this \
                 skeleton, or give the clip that is one the role Gait."
            ),
            Self::NoWayForward { clip } => write!(
                out,
                "Nothing travels forward: \"{clip}\" goes another way. Correct forward_axis, or add \
                 a forward walk."
            ),
            Self::Glides { clip } => write!(
                out,
                "The character glides in \"{clip}\" when it is asked to move. Check the gaits' \
                 ranges and cost_bias, and that a feature has the trajectory."
            ),
            Self::NeverStops { clip } => write!(
                out,
                "The character goes on in \"{clip}\" after it has stopped. Add an idle clip, and \
                 check its ranges."
            ),
            Self::FeetSlide { clip, share } => write!(
                out,
                "The feet slide by {:.0}% of the travel in \"{clip}\". Correct or clear its \
                 ground_velocity, check foot_bones, or disable it.",
                100.0 * share
            ),
            Self::FeetOffGround { clip } => write!(
                out,
                "The feet are off the ground in \"{clip}\". Turn on ground_clips, check foot_bones, \
                 or give a standing clip the role Idle."
            ),
            Self::NoIdle { clip } => write!(
                out,
                "No clip stands still, so a pose from \"{clip}\" is held when the character stops. \
                 Add an idle clip."
            ),
            Self::BadGuess { clip } => write!(
                out,
                "The feet slide in \"{clip}\", which takes no steps to measure its speed by. Set its \
                 ground_velocity, or use a clip that steps."
            ),
            Self::FeetUnread => write!(
                out,
                "It has bones named as legs, but none was recognised, so feet are neither \
                 matched nor planted. Name the toes in foot_bones."
            ),
        }
    }
}
