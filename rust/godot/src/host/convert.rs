//! Conversions between Godot's maths types and the core crates'.

use glam::{Affine3A, Quat, Vec3};
use godot::prelude::*;
use mien_pose::Transform;

pub trait ToCore {
    type Core;
    fn to_core(self) -> Self::Core;
}

pub trait ToEngine {
    type Engine;
    fn to_engine(self) -> Self::Engine;
}

impl ToCore for Vector3 {
    type Core = Vec3;
    fn to_core(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }
}

impl ToEngine for Vec3 {
    type Engine = Vector3;
    fn to_engine(self) -> Vector3 {
        Vector3::new(self.x, self.y, self.z)
    }
}

impl ToCore for Quaternion {
    type Core = Quat;
    fn to_core(self) -> Quat {
        Quat::from_xyzw(self.x, self.y, self.z, self.w)
    }
}

impl ToEngine for Quat {
    type Engine = Quaternion;
    fn to_engine(self) -> Quaternion {
        Quaternion::new(self.x, self.y, self.z, self.w)
    }
}

pub fn to_affine(transform: Transform3D) -> Affine3A {
    let [x, y, z] = transform.basis.to_cols().map(|axis| axis.to_core().into());
    Affine3A::from_cols(x, y, z, transform.origin.to_core().into())
}

impl ToEngine for Affine3A {
    type Engine = Transform3D;
    fn to_engine(self) -> Transform3D {
        let [x, y, z, origin] = self.to_cols_array_2d().map(Vector3::from_array);
        Transform3D::from_cols(x, y, z, origin)
    }
}

/// Drops any shear. A flattened or non-finite basis gives a transform that is not finite.
impl ToCore for Transform3D {
    type Core = Transform;
    fn to_core(self) -> Transform {
        let affine = to_affine(self);
        if !affine.matrix3.determinant().is_normal() {
            return Transform { scale: Vec3::NAN, ..Transform::IDENTITY };
        }
        let (scale, rotation, translation) = affine.to_scale_rotation_translation();
        Transform { translation, rotation: rotation.normalize(), scale }
    }
}

impl ToEngine for Transform {
    type Engine = Transform3D;
    fn to_engine(self) -> Transform3D {
        let axis = |unit: Vec3| self.transform_vector(unit).to_engine();
        let basis = Basis::from_cols(axis(Vec3::X), axis(Vec3::Y), axis(Vec3::Z));
        Transform3D::new(basis, self.translation.to_engine())
    }
}
