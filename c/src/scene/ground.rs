//! The ground, and the fog that lies on it.

use zonelight::{Billow, Ground, GroundFog, HeightMap, Relief};

use crate::prelude::*;

/// The shape of the ground.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlRelief(pub u32);

impl ZlRelief {
    /// Level, at its `height`.
    pub const FLAT: ZlRelief = ZlRelief(0);
    /// Its `height` plus a height map.
    pub const MAP: ZlRelief = ZlRelief(1);
    /// The top of the objects marked `ground`. Only a `ZlRenderer` can draw it.
    pub const BAKED: ZlRelief = ZlRelief(2);
}

/// What ground fog, the cut of lamps and lines of sight measure height from.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct ZlGround {
    pub size: u32,
    /// Metres.
    pub height: f32,
    pub relief: ZlRelief,
    /// Of a baked ground.
    pub resolution: ZlExtent,
    /// Metres that a height map spans along x and z.
    pub span: ZlVec2,
    /// The x and z under its middle.
    pub center: ZlVec2,
    /// Metres for each unit of its red.
    pub scale: f32,
    /// The height map: a flat texture.
    pub texture: ZlId,
}

growable!(ZlGround);

impl Default for ZlGround {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            height: 0.0,
            relief: ZlRelief::FLAT,
            resolution: ZlExtent { width: 512, height: 512 },
            span: ZlVec2::default(),
            center: ZlVec2::default(),
            scale: 1.0,
            texture: ZlId::default(),
        }
    }
}

impl Twin<Ground> for ZlGround {
    fn from_rust(ground: &Ground) -> Self {
        let level = Self { height: ground.height, ..Self::default() };
        match ground.relief {
            Relief::Flat => level,
            Relief::Map(map) => Self {
                relief: ZlRelief::MAP,
                span: map.size.into(),
                center: map.center.into(),
                scale: map.scale,
                texture: ZlId::of(map.texture),
                ..level
            },
            Relief::Baked(resolution) => {
                Self { relief: ZlRelief::BAKED, resolution: resolution.into(), ..level }
            }
            other => unreachable!("{other:?} has no ZlRelief"),
        }
    }

    fn to_rust(&self) -> Result<Ground> {
        let relief = match self.relief {
            ZlRelief::FLAT => Relief::Flat,
            ZlRelief::MAP => {
                let map = HeightMap::new(self.texture.handle()?, self.span);
                Relief::Map(map.with_center(self.center).with_scale(self.scale))
            }
            ZlRelief::BAKED => Relief::Baked(self.resolution.into()),
            ZlRelief(other) => return Err(no_such::<ZlRelief>(other)),
        };
        Ok(Ground::new(self.height).with_relief(relief))
    }
}

/// Noise that moves the top of ground fog.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlBillow {
    /// The most metres by which the top rises or sinks.
    pub height: f32,
    /// Metres from one billow to the next.
    pub spacing: f32,
    /// Metres a second, by `ZlSettings::time`.
    pub wind: ZlVec2,
}

twins!(ZlBillow, Billow = Billow::default(), {
    height,
    spacing as size,
    wind,
});

/// A layer of fog on a mask's dark, whose top follows the ground.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlGroundFog {
    pub color: ZlVec3,
    /// Extinction per metre.
    pub density: f32,
    /// Metres from the ground up to its top.
    pub height: f32,
    /// Metres over which it thins at its top and bottom.
    pub softness: f32,
    /// Metres that it reaches below the ground.
    pub depth: f32,
    /// The share of the mask's fill light that lights it near a pool.
    pub glow: f32,
    pub has_billow: ZlBool,
    pub billow: ZlBillow,
    /// As a haze's.
    pub scatter: ZlVec3,
    /// As a haze's.
    pub anisotropy: f32,
}

twins!(ZlGroundFog, GroundFog = GroundFog::default(), {
    color,
    density,
    height,
    softness,
    depth,
    glow,
    billow if has_billow,
    scatter,
    anisotropy,
});

/// Level ground at a height of 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_ground_init(ground: *mut ZlGround, size: usize) -> ZlStatus {
    growable::init(ground, size)
}

/// Reads the ground of every mask that has none of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_get_ground(
    scene: ZlScene,
    ground: *mut ZlGround,
    size: usize,
) -> ZlStatus {
    entry(|| Destination::new(ground, size)?.write(Twin::from_rust(scene.read()?.ground())))
}

/// Sets the ground of every mask that has none of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_set_ground(scene: ZlScene, ground: *const ZlGround) -> ZlStatus {
    entry(|| {
        let ground = growable::read(ground, "ground")?.to_rust()?;
        Ok(scene.write()?.edit()?.set_ground(ground)?)
    })
}
