//! The lights and cameras that nodes carry, each in its node's own space.

use glam::{Quat, Vec3};

use crate::{
    Camera, Light, Projection,
    assets::{
        document::{
            Reader,
            form::{NUMBER, VEC3},
        },
        error::Result,
        keys::light::KINDS,
    },
    limits::DISTANCE,
};

/// Metres to the far plane of a camera that has none, since fog and the background need one.
const ENDLESS_FAR: f32 = 10_000.0;

pub fn read_light(table: &Reader<'_>) -> Result<Light> {
    let mut light = Light::spot(Vec3::ZERO, Vec3::NEG_Z).with_range(f32::INFINITY);
    light.kind = table.require_choice("type", KINDS)?;
    table.set("color", VEC3, &mut light.color)?;
    table.set("intensity", NUMBER, &mut light.intensity)?;
    table.set("range", NUMBER, &mut light.range)?;
    if let Some(spot) = table.table("spot")? {
        spot.set("innerConeAngle", NUMBER, &mut light.cone[0])?;
        spot.set("outerConeAngle", NUMBER, &mut light.cone[1])?;
    }
    light.check()?;
    Ok(light)
}

pub fn read_camera(table: &Reader<'_>) -> Result<Camera> {
    let perspective =
        table.require_choice("type", &[("perspective", true), ("orthographic", false)])?;
    let lens = table.require_table(if perspective { "perspective" } else { "orthographic" })?;
    let projection = match perspective {
        true => Projection::Perspective(lens.require("yfov", NUMBER)?),
        false => Projection::Orthographic(2.0 * lens.require("ymag", NUMBER)?),
    };
    let near = lens.require("znear", NUMBER)?;
    let far = lens.get("zfar", NUMBER)?.unwrap_or(ENDLESS_FAR + near).min(DISTANCE);
    let camera = Camera { projection, near, far, ..Camera::new(Vec3::ZERO, Quat::IDENTITY) };
    camera.check()?;
    Ok(camera)
}
