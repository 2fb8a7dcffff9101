//! Reading bone names in any studio's spelling.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

/// Stems that old capture formats prefix with a bare `l` or `r`, as in `lfemur`.
const PREFIXED_STEMS: [&str; 18] = [
    "hip", "femur", "thigh", "tibia", "shin", "knee", "ankle", "foot", "toe", "clavicle", "collar",
    "shoulder", "humerus", "radius", "wrist", "hand", "finger", "thumb",
];

/// As "+X" or "-Z" along an axis, and otherwise in numbers.
pub fn direction_name(direction: glam::Vec3) -> String {
    let axis = direction.abs().max_position();
    match direction[axis].abs() > 0.999 {
        true => {
            format!("{}{}", if direction[axis] > 0.0 { '+' } else { '-' }, ['X', 'Y', 'Z'][axis])
        }
        false => format!("({:.2}, {:.2}, {:.2})", direction.x, direction.y, direction.z),
    }
}

/// Lower-case words, split at separators, digits and capitals, without a `namespace:`.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.rsplit(':').next().unwrap_or(name).chars().collect();
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map_or('_', |index| letters[index]);
        let before_lower = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        let starts_word = !before.is_alphanumeric()
            || letter.is_numeric() != before.is_numeric()
            || letter.is_uppercase() && (before.is_lowercase() || before_lower);
        if starts_word {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphanumeric()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.iter().filter(|word| !word.is_empty()).flat_map(|word| split_side(word)).collect()
}

fn split_side(word: &str) -> Vec<String> {
    for prefix in ["left", "right", "l", "r"] {
        if let Some(stem) = word.strip_prefix(prefix).filter(|stem| !stem.is_empty())
            && (prefix.len() > 1 || PREFIXED_STEMS.iter().any(|known| stem.starts_with(known)))
        {
            return vec![prefix.into(), stem.into()];
        }
    }
    vec![word.into()]
}

fn side_of_word(word: &str) -> Option<Side> {
    match word {
        "l" | "left" => Some(Side::Left),
        "r" | "right" => Some(Side::Right),
        _ => None,
    }
}

pub fn side(name: &str) -> Option<Side> {
    words(name).iter().find_map(|word| side_of_word(word))
}

pub fn has_any_word(name: &str, wanted: &[&str]) -> bool {
    words(name).iter().any(|word| wanted.contains(&word.as_str()))
}

/// Whether two names differ only in their side.
pub fn are_mirrored(a: &str, b: &str) -> bool {
    let sideless = |name| words(name).into_iter().filter(|word| side_of_word(word).is_none());
    matches!((side(a), side(b)), (Some(x), Some(y)) if x != y) && sideless(a).eq(sideless(b))
}

/// Whether the name marks an animator's control, which deforms nothing.
pub fn is_control(name: &str) -> bool {
    has_any_word(name, &["ik", "pole", "ctrl", "control", "target", "mch"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_are_read_in_every_spelling() {
        for name in ["DEF-thigh.L", "rig:LeftUpLeg", "lfemur", "L_toe_JNT", "LHipJoint", "foot_l"] {
            assert_eq!(side(name), Some(Side::Left), "{name}");
        }
        for name in ["root", "lowerback", "Leg", "ring", "Bone.001"] {
            assert_eq!(side(name), None, "{name}");
        }
    }

    #[test]
    fn mirrored_names_differ_only_in_side() {
        assert!(are_mirrored("hand.l", "hand.r"));
        assert!(!are_mirrored("hand.l", "hand.l"));
        assert!(!are_mirrored("Left_Finger1", "Right_Finger2"));
    }
}
