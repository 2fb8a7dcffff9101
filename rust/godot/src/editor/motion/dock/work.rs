//! The dock's bake and check, and what came of them.

use crate::editor::motion::job::{Job, Outcome, Purpose};
use crate::editor::motion::subject::Subject;
use crate::editor::motion::workspace::Workspace;
use crate::editor::motion::{saving, staleness};
use godot::prelude::*;

#[derive(Default)]
pub enum Status {
    #[default]
    Unknown,
    /// Why the bake is stale. Empty when it is not.
    Checked(Vec<String>),
    Failed(String),
}

#[derive(Default)]
pub struct Work {
    /// With whose it is, and where it will be saved.
    pub bake: Option<(Job, Subject, GString)>,
    pub status: Status,
    check: Option<Job>,
    cancelled: Vec<Job>,
    /// The sources, so that the next job need not load them.
    loaded: Vec<Gd<Resource>>,
    /// The settings that the workspace's findings were made with.
    surveyed: String,
}

impl Work {
    fn retire(&mut self, job: Option<Job>) {
        self.cancelled.extend(job);
        self.cancelled.iter_mut().for_each(Job::cancel);
    }

    fn stop_check(&mut self) {
        let check = self.check.take();
        self.retire(check);
        self.status = Status::Unknown;
    }

    /// For when the dock turns to another library. A bake goes on.
    pub fn forget(&mut self) {
        self.stop_check();
        self.loaded.clear();
        self.surveyed.clear();
    }

    pub fn check(&mut self, workspace: &Workspace) {
        self.stop_check();
        if self.bake.as_ref().is_some_and(|bake| bake.0.library == workspace.library) {
            return;
        }
        let mut job =
            Job::new(Purpose::Check, workspace.library.clone(), workspace.subject.skeleton());
        let settings = format!("{:?}", workspace.library.bind().options().rig);
        let holds = self.surveyed.is_empty() || self.surveyed == settings;
        let clips = workspace
            .findings()
            .filter(|_| holds)
            .into_iter()
            .flat_map(|findings| &findings.1.clips);
        job.known = Some(clips.map(|clip| clip.name.clone()).collect());
        self.check = Some(job);
    }

    pub fn start_bake(&mut self, workspace: &Workspace) {
        if self.bake.is_some() {
            return;
        }
        self.stop_check();
        match saving::destination(&workspace.library, workspace.subject) {
            Ok(path) => {
                let job = Job::new(
                    Purpose::Bake,
                    workspace.library.clone(),
                    workspace.subject.skeleton(),
                );
                self.bake = Some((job, workspace.subject, path));
            }
            Err(fault) => self.status = Status::Failed(format!("Not baked: {fault}")),
        }
    }

    pub fn cancel_bake(&mut self, workspace: &Workspace) {
        let job = self.bake.take().map(|bake| bake.0);
        self.retire(job);
        self.check(workspace);
    }

    /// True when the workspace or its library has changed.
    pub fn poll(&mut self, mut workspace: Option<&mut Workspace>) -> bool {
        self.cancelled.retain_mut(|job| job.poll().is_none());
        let has_baked = self.poll_bake(workspace.as_deref_mut());
        workspace.is_some_and(|workspace| self.poll_check(workspace)) || has_baked
    }

    fn poll_bake(&mut self, workspace: Option<&mut Workspace>) -> bool {
        let Some(result) = self.bake.as_mut().and_then(|bake| bake.0.poll()) else { return false };
        let Some((mut job, subject, path)) = self.bake.take() else { return false };
        let result = match result {
            Ok(Outcome::Baked(bake)) => saving::keep_bake(&mut job.library, subject, &path, *bake),
            other => other.map(drop),
        };
        if let Err(fault) = &result {
            godot_error!("{} was not baked: {fault}", job.library.bind().title());
        }
        let Some(workspace) = workspace.filter(|workspace| workspace.library == job.library) else {
            return false;
        };
        self.loaded = std::mem::take(&mut job.loaded);
        workspace.listing = job.listing.take().unwrap_or_default();
        match result {
            Ok(()) => {
                (workspace.proposal, self.surveyed) =
                    (None, format!("{:?}", workspace.library.bind().options().rig))
            }
            Err(fault) => self.status = Status::Failed(format!("Not baked: {fault}")),
        }
        true
    }

    fn poll_check(&mut self, workspace: &mut Workspace) -> bool {
        let Some(job) = &mut self.check else { return false };
        let (result, listing) = (job.poll(), job.listing.take());
        if listing.is_some() {
            self.loaded = std::mem::take(&mut job.loaded);
        }
        let mut has_changed = listing.is_some_and(|listing| {
            std::mem::replace(&mut workspace.listing, listing) != workspace.listing
        });
        self.status = match result {
            Some(Ok(Outcome::Checked { reasons, proposal })) => {
                has_changed |= proposal.is_some();
                let is_current = workspace.baked.is_some() && reasons.is_empty();
                let kept = workspace.proposal.take();
                has_changed |= kept.is_some() && is_current;
                workspace.proposal =
                    proposal.map(|proposal| *proposal).or(kept).filter(|_| !is_current);
                self.surveyed = format!("{:?}", workspace.library.bind().options().rig);
                staleness::publish(&workspace.library, &reasons);
                Status::Checked(reasons)
            }
            Some(Err(fault)) => Status::Failed(format!("Cannot be baked: {fault}")),
            _ => return has_changed,
        };
        self.check = None;
        has_changed
    }
}
