//! `XRFaceMapping`: the user's overrides.

use crate::host::Lenient;
use crate::host::Watch;
use crate::host::bounded;
use godot::classes::Curve;
use godot::prelude::*;
use mien_face::mapping::{Response, Source};

const CURVE_SAMPLES: usize = 65;
pub const MAX_GAIN: f32 = 10.0;

/// Overrides how an [XRFaceTracker3D] drives blend shapes. Avatars with the same shape names can share one.
///
/// Edit it in the Face Mapping panel, which opens when the tracker is selected. Every key is the name of a mesh's blend shape or of a VRM expression. From a script, use the methods: a dictionary that is changed in place goes unnoticed.
#[derive(GodotClass)]
#[class(init, tool, base = Resource, rename = XRFaceMapping)]
pub struct Mapping {
    /// What drives each shape: a name such as [code]"JawOpen"[/code] or [code]"VowelA"[/code], or [code]"None"[/code] to leave the shape alone.
    #[export]
    #[var(set)]
    sources: Lenient<Dictionary<GString, GString>>,

    /// What each shape's weight is multiplied by, from 0 to 10. The result stops at 1.
    #[export]
    #[var(set)]
    gains: Lenient<Dictionary<GString, f32>>,

    /// For each shape, a curve from the tracked weight to the shown one. It applies before the gain.
    #[export]
    #[var(set)]
    curves: Lenient<Dictionary<GString, Option<Gd<Curve>>>>,

    base: Base<Resource>,
}

#[godot_api]
impl Mapping {
    /// Chooses what drives a shape. An empty [param source] goes back to matching by name.
    #[func]
    fn set_source(&mut self, shape: GString, source: GString) {
        self.sources.erase(&shape);
        if !source.is_empty() {
            self.sources.set(&shape, &source);
        }
        self.base_mut().emit_changed();
    }

    /// Empty for a shape that is matched by name.
    #[func]
    pub fn get_source(&self, shape: GString) -> GString {
        self.sources.get(&shape).unwrap_or_default()
    }

    /// See [member gains].
    #[func]
    fn set_gain(&mut self, shape: GString, gain: f32) {
        self.gains.erase(&shape);
        if gain != 1.0 {
            self.gains.set(&shape, bounded(gain, 0.0, MAX_GAIN));
        }
        self.base_mut().emit_changed();
    }

    /// 1 for a shape that has none.
    #[func]
    pub fn get_gain(&self, shape: GString) -> f32 {
        bounded(self.gains.get(&shape).unwrap_or(1.0), 0.0, MAX_GAIN)
    }

    /// See [member curves]. [code]null[/code] removes the curve.
    #[func]
    fn set_curve(&mut self, shape: GString, curve: Option<Gd<Curve>>) {
        self.curves.erase(&shape);
        if let Some(curve) = curve {
            self.curves.set(&shape, &curve);
        }
        self.base_mut().emit_changed();
    }

    /// [code]null[/code] for a shape that has none.
    #[func]
    pub fn get_curve(&self, shape: GString) -> Option<Gd<Curve>> {
        self.curves.get(&shape).flatten()
    }

    #[func]
    fn set_sources(&mut self, sources: AnyDictionary) {
        self.sources.assign(&sources, "XRFaceMapping.sources", "names by name");
        self.base_mut().emit_changed();
    }

    #[func]
    fn set_gains(&mut self, gains: AnyDictionary) {
        self.gains.assign(&gains, "XRFaceMapping.gains", "numbers by name");
        self.base_mut().emit_changed();
    }

    #[func]
    fn set_curves(&mut self, curves: AnyDictionary) {
        self.curves.assign(&curves, "XRFaceMapping.curves", "Curves by name");
        self.base_mut().emit_changed();
    }
}

impl Mapping {
    pub fn lookup(&self, shape: &str) -> (Source, Response) {
        let samples = |curve: Gd<Curve>| {
            let at = |index| curve.sample(index as f32 / (CURVE_SAMPLES - 1) as f32);
            (0..CURVE_SAMPLES).map(|index| bounded(at(index), 0.0, 1.0)).collect()
        };
        // A curve that was just made has no points, and would hold the shape at 0.
        let curve = self.get_curve(shape.into()).filter(|curve| curve.get_point_count() > 0);
        let response = Response {
            gain: self.get_gain(shape.into()),
            curve: curve.map_or(Vec::new(), samples),
        };
        (Source::parse(&self.get_source(shape.into()).to_string()), response)
    }

    pub fn add_to(&self, watch: &mut Watch) {
        watch.add_signal(&self.to_gd(), "changed");
        for curve in self.curves.iter_shared().filter_map(|(_, curve)| curve) {
            watch.add_signal(&curve, "changed");
        }
    }
}
