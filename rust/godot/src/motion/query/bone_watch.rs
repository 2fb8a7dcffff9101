//! Reading the final pose of single bones.

use crate::host::NodeState;
use godot::classes::Skeleton3D;
use godot::prelude::*;

/// A bone, and its pose once one has been seen.
type Watched = (i32, Option<Transform3D>);

/// The bones that scripts have asked for, as the last modifier left them. The skeleton shows that
/// pose only during its `skeleton_updated` signal, which may come on any thread.
#[derive(Default)]
pub struct BoneWatch {
    poses: NodeState<Vec<Watched>>,
    connection: Option<(Gd<Skeleton3D>, Callable)>,
}

impl BoneWatch {
    pub fn final_pose(&mut self, skeleton: &Gd<Skeleton3D>, bone: i32) -> Option<Transform3D> {
        if self.connection.is_none() {
            let (poses, id) = (self.poses.clone(), skeleton.instance_id());
            let record = Callable::from_sync_fn("record_final_pose", move |_| {
                let skeleton = Gd::<Skeleton3D>::from_instance_id(id);
                let count = skeleton.get_bone_count();
                for (bone, pose) in poses.lock().iter_mut().filter(|known| known.0 < count) {
                    *pose = Some(skeleton.get_bone_global_pose(*bone));
                }
            });
            skeleton.clone().connect("skeleton_updated", &record);
            self.connection = Some((skeleton.clone(), record));
        }
        let mut poses = self.poses.lock();
        let known = poses.iter().find(|known| known.0 == bone).map(|known| known.1);
        poses.extend(known.is_none().then_some((bone, None)));
        known.flatten()
    }

    pub fn disconnect(&mut self) {
        if let Some((mut skeleton, record)) =
            std::mem::take(self).connection.filter(|link| link.0.is_instance_valid())
        {
            skeleton.disconnect("skeleton_updated", &record);
        }
    }
}
