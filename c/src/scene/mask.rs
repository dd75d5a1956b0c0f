//! Light masks, and their explored maps.

use zonelight::{
    Band, Boundary, Canvas, DarkFog, Explored, FillLight, LightMask, LocalLights, MaskSource, Rim,
};

use super::{
    ground::{ZlGround, ZlGroundFog},
    id::unset,
    item::{self, Description},
    loans::Lender,
    texture::ZlFilter,
};
use crate::prelude::*;

/// Where a mask's texels come from.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlMaskSource(pub u32);

impl ZlMaskSource {
    /// Its shapes, drawn on a canvas of `resolution`, over `texture` if it has one.
    pub const PAINTED: ZlMaskSource = ZlMaskSource(0);
    /// Its `texture`, whose first texel is the -x, -z corner.
    pub const TEXTURE: ZlMaskSource = ZlMaskSource(1);
    /// Each frame's `ZlFrame::mask`. Queries cannot read it.
    pub const HOST: ZlMaskSource = ZlMaskSource(2);
}

/// A stripe of colour along the dark side of the line.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlBand {
    /// Metres over which it fades.
    pub width: f32,
    pub color: ZlVec3,
    /// How much it covers at the line, 0 to 1.
    pub opacity: f32,
}

twins!(ZlBand, Band = Band::new(1.0, [0.0; 3]), {
    width,
    color,
    opacity,
});

/// A stripe of light along the lit side of the line.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlRim {
    /// Metres over which it fades.
    pub width: f32,
    /// Times the surface's albedo.
    pub color: ZlVec3,
}

twins!(ZlRim, Rim = Rim::new(1.0, [1.0; 3]), {
    width,
    color,
});

/// Reads a mask's red as `(red - level) * scale` metres to the line, positive on the lit side.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlBoundary {
    pub level: f32,
    pub scale: f32,
    /// Metres from wholly dark to wholly lit.
    pub blend_width: f32,
    pub has_band: ZlBool,
    pub band: ZlBand,
    pub has_rim: ZlBool,
    pub rim: ZlRim,
}

twins!(ZlBoundary, Boundary = Boundary::default(), {
    level,
    scale,
    blend_width,
    band if has_band,
    rim if has_rim,
});

/// Lights the lit land with a mask's green, blue and alpha, or with its shapes' colours.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlFillLight {
    pub intensity: f32,
}

twins!(ZlFillLight, FillLight = FillLight::new(1.0), {
    intensity,
});

/// The fog in the dark. Whatever it does not have is the zone's.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlDarkFog {
    pub has_color: ZlBool,
    pub color: ZlVec3,
    pub has_start: ZlBool,
    pub start: f32,
    pub has_end: ZlBool,
    pub end: f32,
}

twins!(ZlDarkFog, DarkFog = DarkFog::default(), {
    color if has_color,
    start if has_start,
    end if has_end,
});

/// Keeps point and spot lights off whatever lies low in the dark.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlLocalLights {
    /// Metres above the ground under which they are out.
    pub height: f32,
    /// Metres more over which they come back.
    pub fade: f32,
}

twins!(ZlLocalLights, LocalLights = LocalLights::default(), {
    height,
    fade,
});

/// Fog of war's memory, which `zl_queries_explore` writes. To save it, get its texture. To load
/// it, write those texels back.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlExplored {
    /// Metres along x and z. It stays put when the mask moves.
    pub span: ZlVec2,
    pub center: ZlVec2,
    /// How lit explored land looks, 0 to 1.
    pub brightness: f32,
    /// Hides all that stands in land which is neither explored nor lit.
    pub conceal: ZlBool,
    /// A flat R8 texture, in which 0 is never seen.
    pub texture: ZlId,
}

twins!(ZlExplored, Explored = Explored::new(unset(), SPAN), {
    span as size,
    center,
    brightness,
    conceal,
    texture,
});

/// Dims the world by region, from above: night with lantern pools, or fog of war.
/// A point takes the first of a view's masks that holds it.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlMask {
    pub size: u32,
    pub source: ZlMaskSource,
    /// Flat. Red is the lit share, or with a boundary a distance.
    pub texture: ZlId,
    /// Of a painted mask.
    pub resolution: ZlExtent,
    /// Metres along x and z. Past its edge, the edge holds.
    pub span: ZlVec2,
    /// The x and z under its middle.
    pub center: ZlVec2,
    pub filter: ZlFilter,
    /// The share of the suns that is kept in the dark.
    pub sun: f32,
    /// The share of the suns that is kept in the light.
    pub lit_sun: f32,
    /// The share of ambient and other fill light that is kept in the dark.
    pub fill: f32,
    /// Optional: a flat texture over the same area, whose red multiplies the suns' share.
    pub sun_map: ZlId,
    pub sun_map_filter: ZlFilter,
    /// A painted mask without one takes the defaults.
    pub has_boundary: ZlBool,
    pub boundary: ZlBoundary,
    pub has_fill_light: ZlBool,
    pub fill_light: ZlFillLight,
    pub has_fog: ZlBool,
    pub fog: ZlDarkFog,
    pub has_local_lights: ZlBool,
    pub local_lights: ZlLocalLights,
    pub has_ground_fog: ZlBool,
    pub ground_fog: ZlGroundFog,
    pub has_explored: ZlBool,
    pub explored: ZlExplored,
    /// Only cameras that share a bit of this take it.
    pub view_mask: u32,
    pub has_heights: ZlBool,
    /// It holds only from the first world y up to the second.
    pub heights: [f32; 2],
    /// Optional: in place of the scene's.
    pub ground: *const ZlGround,
    /// Optional: an earlier mask, whose walls stop this one's shapes too.
    pub walls_from: ZlId,
}

fields!(ZlMask, LightMask {
    span as size,
    center,
    filter,
    sun,
    lit_sun,
    fill,
    sun_map,
    sun_map_filter,
    boundary if has_boundary,
    fill_light if has_fill_light,
    fog if has_fog,
    local_lights if has_local_lights,
    ground_fog if has_ground_fog,
    explored if has_explored,
    view_mask,
    heights if has_heights,
    walls_from,
});

growable!(ZlMask);

/// By default, in metres.
const SPAN: [f32; 2] = [64.0; 2];
/// By default, in texels.
const RESOLUTION: ZlExtent = ZlExtent { width: 256, height: 256 };

fn blank() -> LightMask {
    LightMask::new(Canvas::new(RESOLUTION), SPAN)
}

impl Default for ZlMask {
    fn default() -> Self {
        item::describe_default(&blank())
    }
}

impl Description for ZlMask {
    type Item = LightMask;

    fn describe(mask: &LightMask, lender: &Lender<'_>) -> Self {
        let ground = lender.array(mask.ground.iter().map(ZlGround::from_rust));
        let this = Self { ground, resolution: RESOLUTION, ..Self::with_fields_of(mask) };
        match mask.source {
            MaskSource::Painted(canvas) => Self {
                source: ZlMaskSource::PAINTED,
                texture: ZlId::of_optional(canvas.texture),
                resolution: canvas.resolution.into(),
                ..this
            },
            MaskSource::Texture(texture) => {
                Self { source: ZlMaskSource::TEXTURE, texture: ZlId::of(texture), ..this }
            }
            MaskSource::Host => Self { source: ZlMaskSource::HOST, ..this },
            other => unreachable!("{other:?} has no ZlMaskSource"),
        }
    }

    unsafe fn build(&self, _: Option<&LightMask>) -> Result<LightMask> {
        let mut mask = blank();
        self.copy_to(&mut mask)?;
        let ground = growable::read_optional(self.ground, "ground")?;
        mask.ground = ground.map(|ground| ground.to_rust()).transpose()?;
        mask.source = match self.source {
            ZlMaskSource::PAINTED => {
                let mut canvas = Canvas::new(self.resolution);
                canvas.texture = self.texture.optional_handle()?;
                canvas.into()
            }
            ZlMaskSource::TEXTURE => MaskSource::Texture(self.texture.handle()?),
            ZlMaskSource::HOST => MaskSource::Host,
            ZlMaskSource(other) => return Err(no_such::<ZlMaskSource>(other)),
        };
        Ok(mask)
    }
}

/// A dark canvas of 256 texels over 64 m each way. Its dark loses the suns and nothing else.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_mask_init(mask: *mut ZlMask, size: usize) -> ZlStatus {
    growable::init(mask, size)
}

/// Adds a mask. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_add_mask(
    scene: ZlScene,
    mask: *const ZlMask,
    id: *mut ZlId,
) -> ZlStatus {
    item::add(scene, mask, id)
}

/// Reads a mask.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_get_mask(
    scene: ZlScene,
    id: ZlId,
    mask: *mut ZlMask,
    size: usize,
) -> ZlStatus {
    item::get(scene, id, mask, size)
}

/// Changes a mask, which keeps its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_replace_mask(
    scene: ZlScene,
    id: ZlId,
    mask: *const ZlMask,
) -> ZlStatus {
    item::replace(scene, id, mask)
}

/// Moves a texture mask's centre as near to `toward` as whole texels allow, and shifts its texels
/// so that they stay still in the world. `moved`, which may be null, gets the columns and rows that
/// entered. They repeat the old edge until you write them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_scroll_mask(
    scene: ZlScene,
    mask: ZlId,
    toward: ZlVec2,
    moved: *mut ZlOffset,
) -> ZlStatus {
    entry(|| {
        let moved = Output::optional(moved, "moved")?;
        moved.set(scene.write()?.edit()?.scroll(mask.handle()?, toward)?.into())
    })
}
