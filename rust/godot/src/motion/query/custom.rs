//! Asking the scripts of custom features what a search should look for.

use super::node::MMQuery;
use super::ties::Ties;
use crate::host::NodeState;
use crate::motion::library::MMFeature;
use godot::prelude::*;

#[godot_api(secondary)]
impl MMFeature {
    /// Gives the values that a search should look for. No values mean those of the playing frame.
    #[func(virtual, gd_self)]
    fn query(_this: Gd<Self>, query: Gd<MMQuery>) -> PackedFloat32Array {
        drop(query);
        PackedFloat32Array::new()
    }
}

impl NodeState<Ties> {
    /// A script may call the node, or free it, after which it has no scene.
    pub(super) fn ask_custom_features(&self, query: &Gd<MMQuery>) -> Option<()> {
        for index in 0.. {
            let (feature, columns) = self.lock().scene.as_ref()?.custom.get(index)?.clone();
            let values = MMFeature::query(feature, query.clone());
            let padded = values.as_slice().iter().copied().chain(std::iter::repeat(f32::NAN));
            let mut ties = self.lock();
            let (mut character, _) = ties.playing()?;
            let wanted = character.custom.get_mut(columns)?;
            wanted.iter_mut().zip(padded).for_each(|(column, value)| *column = value);
        }
        Some(())
    }
}
