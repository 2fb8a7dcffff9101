//! Reading a rig from its skeleton alone, as look-at must with no clips.

use glam::{Quat, Vec3};
use mien_pose::rig::{Build, Evidence, Overrides, Reading};
use mien_pose::{Bone, Skeleton, Transform};
use std::f32::consts::{FRAC_PI_2, PI};

type Joint = (&'static str, &'static str, [f32; 3]);

const BIPED: [Joint; 16] = [
    ("root", "", [0.0; 3]),
    ("hips", "root", [0.0, 1.0, 0.0]),
    ("spine", "hips", [0.0, 1.1, 0.0]),
    ("chest", "spine", [0.0, 1.3, 0.0]),
    ("neck", "chest", [0.0, 1.5, 0.0]),
    ("head", "neck", [0.0, 1.6, 0.0]),
    ("eye_bulge.*", "head", [0.03, 1.7, 0.1]),
    ("eye.*", "head", [0.03, 1.7, 0.08]),
    ("eyelid_upper.*", "head", [0.03, 1.71, 0.1]),
    ("arm.*", "chest", [0.2, 1.45, 0.0]),
    ("forearm.*", "arm.*", [0.45, 1.45, 0.0]),
    ("hand.*", "forearm.*", [0.7, 1.45, 0.0]),
    ("thigh.*", "hips", [0.1, 0.95, 0.0]),
    ("shin.*", "thigh.*", [0.1, 0.5, 0.0]),
    ("foot.*", "shin.*", [0.1, 0.1, 0.0]),
    ("toe.*", "foot.*", [0.1, 0.0, 0.15]),
];

/// A `*` in a name stands for both sides.
fn build(joints: &[Joint], turn: Quat) -> Skeleton {
    let (mut bones, mut positions) = (Vec::<Bone>::new(), Vec::<Vec3>::new());
    for &(name, parent, [x, y, z]) in joints {
        for (side, x) in [("L", x), ("R", -x)].into_iter().take(1 + name.matches('*').count()) {
            let parent = bones.iter().position(|bone| bone.name == parent.replace('*', side));
            let position = turn * Vec3::new(x, y, z);
            let offset = position - parent.map_or(Vec3::ZERO, |parent| positions[parent]);
            let rest = Transform::rigid(offset, Quat::IDENTITY);
            bones.push(Bone { name: name.replace('*', side), parent, rest });
            positions.push(position);
        }
    }
    Skeleton::new(bones).unwrap()
}

fn renamed(skeleton: &Skeleton, name: impl Fn(&str) -> String) -> Skeleton {
    let rename = |bone: &Bone| Bone { name: name(&bone.name), ..bone.clone() };
    Skeleton::new(skeleton.bones().iter().map(rename).collect()).unwrap()
}

fn read(skeleton: &Skeleton) -> Reading {
    let stated = &Overrides::default();
    Reading::of(Evidence { skeleton, scene: None, skin: None, clips: &[], stated })
}

fn toes<'a>(skeleton: &'a Skeleton, reading: &Reading) -> Vec<&'a str> {
    reading.legs.iter().map(|leg| skeleton.name(leg.toe)).collect()
}

#[test]
fn the_eye_is_told_from_the_bones_around_it() {
    let skeleton = build(&BIPED, Quat::IDENTITY);
    let eye = read(&skeleton).head.unwrap().left_eye.unwrap();
    assert_eq!(skeleton.name(eye.bone), "eye.L");
    assert_eq!(eye.upper_lid, skeleton.find("eyelid_upper.L"));
}

#[test]
fn a_biped_is_read_however_it_is_turned_and_whatever_its_names() {
    let turns = [0.0, 0.2, PI].map(Quat::from_rotation_y);
    for turn in turns.into_iter().chain([Quat::from_rotation_x(FRAC_PI_2)]) {
        let named = build(&BIPED, turn);
        let nameless = renamed(&named, |_| "Bone".into());
        let swapped =
            renamed(&named, |name| name.replace(".L", "#").replace(".R", ".L").replace('#', ".R"));
        for found in [&named, &nameless, &swapped].map(read) {
            let head = found.head.as_ref().unwrap();
            assert_eq!((found.hips, &head.spine[..], &head.neck[..]), (1, &[2, 3][..], &[4][..]));
            assert_eq!((head.bone, toes(&named, &found)), (5, vec!["toe.L", "toe.R"]));
            assert!(found.up.abs_diff_eq(turn * Vec3::Y, 1e-4), "{found:?}");
            assert!(found.forward.abs_diff_eq(turn * Vec3::Z, 1e-4), "{found:?}");
        }
    }
}

#[test]
fn feet_on_the_root_belong_to_their_shins_and_ears_are_no_legs() {
    let mut joints = BIPED.to_vec();
    joints[14].1 = "root";
    joints.extend([
        ("a.*", "head", [0.1, 1.8, 0.0]),
        ("b.*", "a.*", [0.1, 2.2, 0.0]),
        ("c.*", "b.*", [0.1, 2.6, 0.0]),
    ]);
    let skeleton = build(&joints, Quat::IDENTITY);
    let found = read(&skeleton);
    assert_eq!((found.up, toes(&skeleton, &found)), (Vec3::Y, vec!["toe.L", "toe.R"]));
    let Build::LooseFoot(end) = found.legs[0].build else { panic!("{found:?}") };
    assert_eq!(skeleton.name(end.bone), "shin.L");
}

#[test]
fn a_snake_lies_level() {
    let snake =
        [("a", "", [0.0; 3]), ("b", "a", [0.0, 0.0, -1.0]), ("head", "b", [0.0, 0.0, -2.0])];
    let found = read(&build(&snake, Quat::IDENTITY));
    assert_eq!((found.up, found.forward, found.legs.len()), (Vec3::Y, Vec3::NEG_Z, 0));
}

#[test]
fn a_rope_has_no_head() {
    let rope = [("a", "", [0.0; 3]), ("b", "a", [0.0, 1.0, 0.0]), ("c", "b", [0.0, 2.0, 0.0])];
    assert_eq!(read(&build(&rope, Quat::IDENTITY)).head, None);
}
