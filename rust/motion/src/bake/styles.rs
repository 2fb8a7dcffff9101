//! One style at a time: of the clips that do the same, the plainest plays, and the others wait for
//! a tag. Left as rivals, they would alternate in mid-stride.

use super::naming::Kind;
use super::roles::Part;
use super::study::Study;
use crate::role::{Reason, Role, SpeedSource};
use crate::tags::MAX_USER_TAGS;
use mien_pose::statistics::{cheapest, largest};

/// The cosine within which two gaits go the same way, and the difference within which they turn alike.
const SAME_WAY: f32 = 0.9;
const SAME_TURN: f32 = 0.3; // rad/s
/// Two unnamed gaits are one within this ratio of speeds. Beside a named one, within the second.
const SAME_SPEED: f32 = 1.25;
const SAME_SPEED_AS_NAMED: f32 = 1.6;
/// A gait that is not faster by the first factor than one named as slower is made so by the second.
const OUTPACES: f32 = 1.1;
const NEXT_GAIT: f32 = 1.35;

/// `user_tags` are those that the clips' settings use.
pub fn settle(studies: &mut [Study], parts: &mut [Part], user_tags: &[String]) {
    let mut styles = Styles { user_tags, made: Vec::new() };
    let mut gaits: Vec<usize> =
        (0..parts.len()).filter(|&at| parts[at].plays_as(Role::Gait)).collect();
    gaits.sort_by(|&a, &b| gait_rank(&studies[a]).total_cmp(&gait_rank(&studies[b])));
    let mut playing: Vec<usize> = Vec::new();
    for clip in gaits {
        let study = &studies[clip];
        let rival = playing
            .iter()
            .map(|&other| &studies[other])
            .find(|other| !is_set_apart(other) && is_same_gait(study, other));
        match rival.filter(|rival| gives_way(study, rival)) {
            Some(rival) => styles.make_alternative(&mut parts[clip], study, rival),
            None => playing.push(clip),
        }
    }
    order_gaits(studies, &playing);
    choose_idle(studies, parts, &mut styles, playing.first().copied());
}

/// A special case that the user has set apart, such as a crouch with its tag, is no one's rival.
fn is_set_apart(study: &Study) -> bool {
    let is_tagged = !study.source.settings.tags.is_empty() && study.name.qualifiers > 0;
    is_tagged || study.name.is_other_posture && study.source.is_chosen
}

/// The user's choice comes first, then what is named, measured and plain.
fn gait_rank(study: &Study) -> f32 {
    let settings = &study.source.settings;
    let is_preferred = study.source.is_chosen && settings.tags.is_empty();
    let demerits = [
        (!is_preferred || settings.role.is_none(), 4000.0),
        (!is_preferred, 2000.0),
        (study.name.cycle().is_none(), 1000.0),
        (study.speed_source().is_some_and(SpeedSource::is_guess), 0.5),
    ];
    let demerits: f32 = demerits.iter().map(|&(has, cost)| f32::from(has) * cost).sum();
    demerits + 100.0 * settings.cost_bias.clamp(-4.0, 4.0) + wordiness(study)
}

fn wordiness(study: &Study) -> f32 {
    study.name.qualifiers as f32 + 0.1 * study.name.words.len() as f32
}

fn is_same_gait(a: &Study, b: &Study) -> bool {
    let turn_rate = |study: &Study| study.turn / study.timing.duration();
    let ratio = (a.speed() / b.speed()).max(b.speed() / a.speed());
    let is_alike = match (a.name.cycle(), b.name.cycle()) {
        (Some(one), Some(other)) => one == other && a.name.pace == b.name.pace,
        (None, None) => ratio < SAME_SPEED,
        _ => ratio < SAME_SPEED_AS_NAMED,
    };
    is_alike
        && a.velocity().normalize_or_zero().dot(b.velocity().normalize_or_zero()) > SAME_WAY
        && (turn_rate(a) - turn_rate(b)).abs() < SAME_TURN
}

/// What the user has given a role or tags of their own, or picked from capture, plays as they set it.
fn gives_way(study: &Study, rival: &Study) -> bool {
    let settings = &study.source.settings;
    !study.source.is_chosen
        || settings.role.is_none()
            && !study.name.is_other_posture
            && settings.ranges.iter().all(|range| range.tags.is_empty())
            && study.name.cycle().is_some()
            && (settings.tags.is_empty() || settings.tags == [style_name(study, rival)])
}

/// The words that tell it from its rival, as "formal" does.
fn style_name(study: &Study, rival: &Study) -> String {
    let own = study.name.words.iter().filter(|word| !rival.name.words.contains(word));
    own.map(String::as_str).collect::<Vec<_>>().join("_")
}

struct Styles<'a> {
    user_tags: &'a [String],
    made: Vec<String>,
}

impl Styles<'_> {
    fn make_alternative(&mut self, part: &mut Part, study: &Study, rival: &Study) {
        let is_free = |tag: &String| {
            !tag.is_empty()
                && (!self.user_tags.contains(tag) || study.source.settings.tags.contains(tag))
        };
        let tag =
            [style_name(study, rival), study.source.name.to_lowercase()].into_iter().find(is_free);
        let has_room = self.user_tags.len() + self.made.len() < MAX_USER_TAGS;
        let tag = tag.filter(|tag| has_room || self.made.contains(tag));
        self.made.extend(tag.clone().filter(|tag| !self.made.contains(tag)));
        (part.is_used, part.casting.reason, part.casting.style) =
            (tag.is_some(), Reason::OtherStyle, tag);
    }
}

/// A cartoon's run may push no faster than its walk. It then gets quicker and longer steps.
fn order_gaits(studies: &mut [Study], playing: &[usize]) {
    let usual = |study: &Study| study.name.cycle().map(|gait| gait.usual_speed() * study.name.pace);
    let mut named: Vec<(f32, usize)> =
        playing.iter().filter_map(|&at| Some((usual(&studies[at])?, at))).collect();
    named.sort_by(|a, b| a.0.total_cmp(&b.0));
    for &(usual, clip) in &named {
        let way = studies[clip].velocity().normalize_or_zero();
        let slower = named.iter().filter(|other| other.0 < usual).map(|other| &studies[other.1]);
        let alike = slower.filter(|other| other.velocity().normalize_or_zero().dot(way) > SAME_WAY);
        let factor = largest(alike.map(Study::speed)) / studies[clip].speed();
        let Study { treadmill: Some(treadmill), timing, source, .. } = &mut studies[clip] else {
            continue;
        };
        if OUTPACES * factor > 1.0
            && treadmill.source != SpeedSource::Stated
            && source.settings.speed == 1.0
        {
            treadmill.velocity *= NEXT_GAIT * factor;
            if treadmill.source == SpeedSource::Feet {
                treadmill.source = SpeedSource::Order;
                timing.speed *= (NEXT_GAIT * factor).sqrt();
            }
        }
    }
}

/// One idle plays. Another is an alternative if a gait has its style, as with a gun in hand.
fn choose_idle(studies: &[Study], parts: &mut [Part], styles: &mut Styles, walk: Option<usize>) {
    let cost = |study: &Study| {
        let settings = &study.source.settings;
        let by_name = match study.name.kind {
            _ if is_set_apart(study) => 50.0,
            _ if settings.role.is_some() && settings.tags.is_empty() => -10.0,
            Kind::Idle if !study.name.is_action => {
                wordiness(study) + f32::from(study.name.is_other_posture)
            }
            Kind::Stand => 20.0,
            _ => 30.0,
        };
        let by_shape = walk.map_or(0.0, |walk| study.posture_gap(&studies[walk]))
            + 0.2 * study.restlessness
            + if study.timing.looping { 0.0 } else { 0.3 };
        by_name + if study.name.kind == Kind::Idle { 0.1 } else { 1.0 } * by_shape
    };
    let idles: Vec<usize> = (0..parts.len()).filter(|&at| parts[at].plays_as(Role::Idle)).collect();
    let Some(best) = cheapest(idles.iter().copied(), |&at| cost(&studies[at])) else { return };
    for clip in idles.into_iter().filter(|&clip| clip != best) {
        let (study, part) = (&studies[clip], &mut parts[clip]);
        let style = style_name(study, &studies[best]);
        let is_own = study.source.is_chosen && study.source.settings.tags != [style.clone()];
        if study.name.kind == Kind::Idle && styles.made.contains(&style) && !is_own {
            styles.make_alternative(part, study, &studies[best]);
        } else if !study.source.is_chosen {
            part.is_used = false;
            (part.casting.role, part.casting.reason) = match study.name.kind {
                Kind::Idle => (Role::Fidget, Reason::OtherIdle),
                _ => (Role::Action, Reason::OtherIdle),
            };
        }
    }
}
