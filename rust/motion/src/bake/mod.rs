//! From source clips to a database: clips, then poses, then features.
//!
//! A bake has two halves, so that the caller can run its own code for custom features between
//! them: [`BakeInput::bake`] gives a [`Draft`], and [`Draft::finish`] the database.

mod draft;
mod error;
mod extract;
mod feet;
mod frame_tags;
mod hold;
mod limits;
mod mirroring;
mod motion;
mod path;
mod rooting;
mod select;
mod statistics;
mod survey;
mod timing;

pub use draft::{CustomFrame, Draft};
pub use error::BakeError;
pub use limits::MAX_CLIP_POSES;
pub use select::{FLIGHT_NOTE, NOT_LOCOMOTION_NOTE, POSE_NOTE};
pub use survey::{RigOverrides, survey};

use crate::data::{Fingerprint, Report, Rig};
use crate::digest::{Digest, Digestible};
use crate::features::{self, Feature};
use crate::source::SourceClip;
use mien_pose::Skeleton;
use rayon::prelude::*;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

pub const SAMPLE_RATES: std::ops::RangeInclusive<f32> = 5.0..=240.0;
/// A clip shorter than this is a pose, not a motion.
const SHORTEST_CLIP: f32 = 0.05;

#[derive(Clone, Debug, PartialEq)]
pub struct BakeOptions {
    pub sample_rate: f32,
    pub mirror: bool,
    /// Raises or lowers each clip until its planted feet are on the ground.
    pub ground_clips: bool,
    pub rig: RigOverrides,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self { sample_rate: 30.0, mirror: false, ground_clips: true, rig: RigOverrides::default() }
    }
}

impl Digestible for BakeOptions {
    fn feed(&self, digest: &mut Digest) {
        let RigOverrides { hips, toes, root, up, forward, twins } = &self.rig;
        digest.add(&self.sample_rate).add(&self.mirror).add(&self.ground_clips);
        digest.add(hips).add(toes).add(root).add(up).add(forward).add(twins);
    }
}

pub struct BakeInput {
    pub skeleton: Skeleton,
    /// Metres to a unit of the skeleton's space. Only the report uses it.
    pub skeleton_scale: f32,
    pub clips: Vec<SourceClip>,
    /// Empty means the locomotion preset.
    pub features: Vec<Feature>,
    pub options: BakeOptions,
}

/// Shared with the thread that waits for a bake.
#[derive(Default)]
pub struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl Progress {
    pub fn share(&self) -> f32 {
        self.done.load(Relaxed) as f32 / self.total.load(Relaxed).max(1) as f32
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    fn check(&self) -> Result<(), BakeError> {
        if self.cancelled.load(Relaxed) { Err(BakeError::Cancelled) } else { Ok(()) }
    }
}

impl BakeInput {
    /// `rig` says what the preset means, so that writing the preset out changes nothing.
    pub fn fingerprint(&self, rig: &Rig) -> Fingerprint {
        Fingerprint {
            rig: self.skeleton.bones().digest(),
            options: self.options.digest(),
            features: features::or_preset(&self.features, rig).digest(),
            clips: self.clips.par_iter().map(|clip| (clip.name.clone(), clip.digest())).collect(),
        }
    }

    pub fn bake(&self, progress: &Progress) -> Result<Draft, BakeError> {
        let started = Instant::now();
        let mut report = Report { skeleton_scale: self.skeleton_scale, ..Report::default() };
        let clips = self.usable_clips(&mut report)?;
        limits::check_frames(self, &clips)?;
        let rig = survey(&self.skeleton, &clips, &self.options.rig)?;
        if rig.legs.is_empty() {
            report.warnings.push(
                "No legs were recognised, so feet are neither matched nor planted. \
                 Name the toes in foot_bones."
                    .into(),
            );
        }
        let layout = extract::Layout::new(&self.features, &rig)?;
        limits::check_size(self, &clips, layout.column_count())?;
        let tag_names = frame_tags::tag_names(&clips)?;
        let context = motion::Context {
            rig: &rig,
            options: &self.options,
            layout: &layout,
            tag_names: &tag_names,
        };
        let work = |clip: &SourceClip| (clip.length * 100.0) as usize;
        progress.total.store(clips.iter().copied().map(work).sum(), Relaxed);
        let bake_one = |clip: &&SourceClip| {
            progress.check()?;
            let baked = context.bake_clip(clip);
            progress.done.fetch_add(work(clip), Relaxed);
            Ok(baked)
        };
        let mut baked: Vec<_> =
            clips.par_iter().with_max_len(1).map(bake_one).collect::<Result<_, _>>()?;
        progress.check()?;
        select::keep_locomotion(&mut baked, &mut report);
        hold::prefer_idle_loop(&mut baked);
        baked.extend(hold::pose_if_no_idle(&context, &baked, &mut report));
        let fingerprint = self.fingerprint(&rig);
        Ok(Draft { rig, clips: baked, layout, tag_names, fingerprint, report, started })
    }

    fn usable_clips(&self, report: &mut Report) -> Result<Vec<&SourceClip>, BakeError> {
        let rate = self.options.sample_rate;
        if !SAMPLE_RATES.contains(&rate) {
            return Err(BakeError::SampleRate(rate));
        }
        let (mut usable, mut faults, mut first_pose) = (Vec::new(), Vec::new(), None);
        for clip in &self.clips {
            check_numbers(clip, &self.skeleton)?;
            let reason = if clip.tracks.is_empty() {
                "moves no bone of this skeleton. Retarget it to this rig when importing, or disable it"
            } else if clip.length / clip.settings.speed < SHORTEST_CLIP {
                "has only one frame. Make it longer, or disable it"
            } else {
                usable.push(clip);
                continue;
            };
            let fault = format!("Clip \"{}\" is left out: it {reason}.", clip.name);
            // Packs come with poses. One that nobody asked for is nothing to mend.
            if clip.is_chosen || clip.tracks.is_empty() {
                report.clips.push(select::left_out(clip, format!("It {reason}.")));
                faults.push(fault);
            } else {
                report.clips.push(select::left_out(clip, POSE_NOTE.into()));
                first_pose.get_or_insert(fault);
            }
        }
        if usable.is_empty() {
            let reason = faults.into_iter().next().or(first_pose);
            return Err(reason.map_or(BakeError::NoClips, BakeError::NoUsableClips));
        }
        report.warnings.extend(faults.split_first().map(|(first, more)| match more.len() {
            0 => first.clone(),
            more => format!("{first} The bake report lists {more} more."),
        }));
        Ok(usable)
    }
}

fn check_numbers(clip: &SourceClip, skeleton: &Skeleton) -> Result<(), BakeError> {
    if let Some((bone, time)) = clip.first_bad_key() {
        return Err(BakeError::BadKey {
            clip: clip.name.clone(),
            bone: skeleton.name(bone).into(),
            time,
        });
    }
    let settings = &clip.settings;
    let is_time = |time: f32| time.abs() < 1e9;
    let checks = [
        (is_time(clip.length), "length"),
        ((0.01..=100.0).contains(&settings.speed), "speed"),
        (settings.cost_bias.abs() < 1e6, "cost_bias"),
        (
            settings.ground_velocity.is_none_or(|velocity| velocity.length() < 1e6),
            "ground_velocity",
        ),
        (
            settings.ranges.iter().all(|range| is_time(range.start) && range.start <= range.end),
            "ranges",
        ),
        (clip.markers.iter().all(|marker| is_time(marker.time)), "markers"),
    ];
    match checks.into_iter().find(|check| !check.0) {
        Some((_, setting)) => Err(BakeError::BadSetting { clip: clip.name.clone(), setting }),
        None => Ok(()),
    }
}

/// Runs `work` with rayon on threads of its own, which have ended when it returns, so that none
/// outlives the library's code.
pub fn in_parallel<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().thread_name(|index| format!("mien bake {index}"));
    pool.build_scoped(rayon::ThreadBuilder::run, |pool| pool.install(work))
        .expect("the system can start a thread")
}
