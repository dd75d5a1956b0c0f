//! The pools of light, painted on a mask.

use zonelight::{
    Canvas, LightMask, MaskId, Outline, Scene, Shape, ShapeId,
    glam::{FloatExt, Vec2, Vec3, Vec3Swizzles, vec3},
};

use super::{
    State,
    beacons::{BEACONS, RING_RADIUS},
    bridge,
    island::{self, LODGE},
};
use crate::{Result, math::ease};

const FIRELIGHT: Vec3 = vec3(1.0, 0.47, 0.02);
/// Metres that an unlit beacon's embers clear, so that its ring shows.
const EMBER_POOL: f32 = RING_RADIUS + 1.3;

#[derive(Clone, Copy, PartialEq)]
pub enum Storey {
    /// The lantern leaves it as the keeper walks out on the bridge, so the fog below stays whole.
    Ground,
    Bridge,
}

pub struct Pools {
    pub mask: MaskId,
    storey: Storey,
    lantern: ShapeId,
    beacons: Vec<ShapeId>,
}

impl Pools {
    /// Adds a mask of its own to `scene`.
    pub fn new(scene: &mut Scene, storey: Storey) -> Result<Self> {
        let mask = scene.add(LightMask::new(Canvas::new([384, 384]), Vec2::splat(island::SIDE)))?;
        let mut add = |center: Vec2, radius, strength: f32, falloff| {
            let pool = Shape::circle(center, radius).with_smooth(3.0).with_mask(mask);
            scene.add(pool.with_color(FIRELIGHT * strength).with_falloff(falloff))
        };
        add(LODGE.xz() + Vec2::Y * 6.0, 4.5, 0.5, 1.5)?;
        let lantern = add(island::START, 1.0, 0.8, 1.0)?;
        let mut beacons = Vec::new();
        for beacon in BEACONS {
            let strength = if matches!(beacon.name, "hill" | "stack") { 0.8 } else { 0.05 };
            beacons.push(add(beacon.place, EMBER_POOL, strength, 6.0)?);
        }
        Ok(Self { mask, storey, lantern, beacons })
    }

    /// Paints them as they are in `state`.
    pub fn paint(&self, scene: &mut Scene, state: &State) -> Result {
        let keeper = state.keeper.xz();
        let kept = match self.storey {
            Storey::Ground => ease(4.0, 0.0, bridge::metres_out(keeper)),
            Storey::Bridge => 1.0,
        };
        // Even a pool of no size thins the fog, so one that has closed waits beyond the mask.
        let center = if kept > 0.0 { keeper } else { Vec2::splat(2.0 * island::SIDE) };
        reshape(scene, self.lantern, center, kept * state.lantern_reach())?;

        for ((&pool, beacon), fire) in self.beacons.iter().zip(BEACONS).zip(state.fires) {
            let radius =
                EMBER_POOL.lerp(beacon.pool * (1.0 + 0.3 * state.dawn), ease(0.0, 1.0, fire));
            reshape(scene, pool, beacon.place, radius)?;
        }
        Ok(())
    }
}

/// An edit repaints the area under a shape, so one that changes nothing is left out.
fn reshape(scene: &mut Scene, pool: ShapeId, center: Vec2, radius: f32) -> Result {
    let (old, outline) = (scene.get(pool)?, Outline::Circle { radius });
    if old.position != center || old.outline != outline {
        scene.edit(pool, |pool| (pool.position, pool.outline) = (center, outline))?;
    }
    Ok(())
}
