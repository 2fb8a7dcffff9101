//! Why a file is refused.

pub const MAX_BYTES: usize = 512 << 20;
/// End Sites count.
pub const MAX_JOINTS: usize = 4096;
pub const MAX_DEPTH: usize = 256;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {fault}")]
pub struct Error {
    /// Counted from 1.
    pub line: usize,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("the file is over {} MiB. Split the take.", MAX_BYTES >> 20)]
    TooLarge,
    #[error("the file does not begin with HIERARCHY. Export it as BVH.")]
    NotBvh,
    #[error("the file is a Git LFS pointer. Run `git lfs pull`.")]
    LfsPointer,
    #[error("the file ends where {0} should be. Copy or export it again.")]
    EndsEarly(&'static str),
    #[error("found {found:?} where {wanted} should be. Correct it, or export the file again.")]
    Unexpected { found: String, wanted: &'static str },
    #[error("there are over {MAX_JOINTS} joints. Export fewer.")]
    TooManyJoints,
    #[error("joints are nested over {MAX_DEPTH} deep. Export a shorter chain.")]
    TooDeep,
    #[error("no joint has a channel. Export the file with its animation.")]
    NoChannels,
    #[error("the frame time is {0} s. Give one from 0.0001 to 10, such as 0.0333333 for 30 Hz.")]
    FrameTime(f64),
    #[error(
        "the frame has {found} values, but the joints have {wanted} channels. \
         Correct the line, or export the file again."
    )]
    FrameWidth { found: usize, wanted: usize },
}
