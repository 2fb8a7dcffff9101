//! The part that a clip plays in a library, and why.

use std::fmt;

/// Scripts and fingerprints know these by their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Idle,
    /// An idle other than the one that plays.
    Fidget,
    /// A cycle that travels.
    Gait,
    /// A start, a stop or a turn.
    Transition,
    /// Free motion, as capture is.
    Take,
    Jump,
    Fall,
    Land,
    /// Anything that is not locomotion.
    Action,
}

impl Role {
    pub const ALL: [Self; 9] = [
        Self::Idle,
        Self::Fidget,
        Self::Gait,
        Self::Transition,
        Self::Take,
        Self::Jump,
        Self::Fall,
        Self::Land,
        Self::Action,
    ];

    pub fn name(self) -> &'static str {
        ["Idle", "Fidget", "Gait", "Transition", "Take", "Jump", "Fall", "Land", "Action"]
            [self as usize]
    }

    /// Whether a clip that is given this role plays only when its tag is asked for.
    pub fn is_on_request(self) -> bool {
        matches!(self, Self::Fidget | Self::Land | Self::Action)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Stated,
    Chosen,
    Named,
    /// The name says so, and the motion does not show it.
    NamedOnly,
    Steps,
    Travels,
    StandsStill,
    Capture,
    HangsInAir,
    LeavesGround,
    OtherStyle,
    OtherPosture,
    OtherIdle,
    NamedAction,
    NotLocomotion,
    LegsAreStill,
    Pose,
    NoTracks,
}

/// Where a gait's speed came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpeedSource {
    Stated,
    RootMotion,
    Feet,
    Swing,
    Size,
    /// Its feet go no faster than those of a gait that is named as slower, so it was hurried.
    Order,
}

impl SpeedSource {
    pub fn is_guess(self) -> bool {
        matches!(self, Self::Swing | Self::Size | Self::Order)
    }
}

/// What the bake made of one clip.
#[derive(Clone, Debug, PartialEq)]
pub struct Casting {
    pub role: Role,
    pub reason: Reason,
    /// None for a clip that stays on the spot.
    pub speed_source: Option<SpeedSource>,
    /// The tag that makes an alternative play.
    pub style: Option<String>,
}

impl Casting {
    pub fn new(role: Role, reason: Reason) -> Self {
        Self { role, reason, speed_source: None, style: None }
    }
}

/// Its reason, in words.
impl fmt::Display for Casting {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self.reason {
            Reason::Stated => "Its MMClip says so.",
            Reason::Chosen => "An enabled MMClip brings it in.",
            Reason::Named => "Its name says so.",
            Reason::NamedOnly => {
                "Its name says so, and is trusted though its motion does not show it."
            }
            Reason::Steps => "Its feet push the ground in turn.",
            Reason::Travels => "It is a cycle that covers ground.",
            Reason::StandsStill => "It is the calmest clip that stands upright.",
            Reason::Capture => "It moves about on its feet.",
            Reason::HangsInAir => "Its feet hang in the air, so it plays while the body is there.",
            Reason::LeavesGround => "It leaves the ground and comes down again.",
            Reason::OtherStyle => "A plainer clip does the same.",
            Reason::OtherPosture => "It does not go upright.",
            Reason::OtherIdle => "A plainer idle plays.",
            Reason::NamedAction => "Its name is that of an action.",
            Reason::NotLocomotion => "It neither stands calmly nor travels on its feet.",
            Reason::LegsAreStill => "It is named as a gait, but does not move the legs.",
            Reason::Pose => "It is a single pose.",
            Reason::NoTracks => "It moves no bone of this skeleton.",
        })?;
        if let Some(tag) = &self.style {
            write!(out, " It plays when the tag \"{tag}\" is required.")?;
        }
        match self.speed_source {
            Some(SpeedSource::Swing) => {
                out.write_str(" Its speed is a guess from its limbs' swing.")
            }
            Some(SpeedSource::Size) => out.write_str(" Its speed is a guess from the body's size."),
            Some(SpeedSource::Order) => {
                out.write_str(" Its speed is a guess, to outpace the slower gait.")
            }
            _ => Ok(()),
        }
    }
}
