//! The scene file's words for the choices that the viewer offers.

use zonelight::{LightKind, Tonemap};

pub const TONEMAPS: &[(Tonemap, &str)] = &[
    (Tonemap::Neutral, "neutral"),
    (Tonemap::Agx, "agx"),
    (Tonemap::Shoulder, "shoulder"),
    (Tonemap::None, "none"),
];

pub const LIGHT_KINDS: &[(LightKind, &str)] = &[
    (LightKind::Point, "point"),
    (LightKind::Spot, "spot"),
    (LightKind::Directional, "directional"),
];

pub fn of<'a, T: PartialEq>(choices: &[(T, &'a str)], value: T) -> &'a str {
    choices.iter().find(|(choice, _)| *choice == value).map_or("", |(_, word)| word)
}
