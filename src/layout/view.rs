//! All that the shaders know of one view.

use bytemuck::Zeroable;
use glam::{Mat4, UVec2, UVec4, Vec2, Vec3, Vec4};

use super::{
    flags,
    light::{Sun, SunShadow},
    mask::{GpuGroundFog, GpuMask, GpuPlanar, GpuStorey, StoreyHeights},
    twins,
};
use crate::{
    rules::{
        look,
        obb::Point,
        view_projection::{Gradient, ViewProjection},
        zone_map::{DEFAULT_ZONE, Layers, ZoneMap},
    },
    scene::{Fallback, Fog, FogDistance, Light, Quality, Scene, limits},
};

/// Pixels along a side.
const FINEST_TILE: u32 = 16;
const MOST_TILE_ITEMS: u32 = 1024;
/// Tiles along a side of a group.
const GROUP_TILES: u32 = 8;
/// Tiles widen in a picture that would have more, so that each list keeps room for 256 items.
const MOST_TILES: u64 = 1 << 14;
/// Words that the tiles' lists may take.
const BIN_WORDS: u32 = 8 << 20;

/// A view's masks, and then no mask.
pub type Storeys = [GpuStorey; limits::VIEW_MASKS + 1];

twins! {
    pub struct Bins as "ZlBins" {
        pub tiles: UVec2,
        tile_pixels: u32,
        stride: u32,
        light_count: u32,
        light_capacity: u32,
        air_count: u32,
        air_capacity: u32,
        shelter_count: u32,
        tight_start: u32,
        pub groups: UVec2,
    }

    pub struct GpuLitAir as "ZlLitAir" {
        coarseness: f32,
        first_depth: f32,
        first_bounds: u32,
        masks_suns: u32,
    }

    pub struct GpuView as "ZlView" {
        unread: UVec4,
        clip_from_offset: Mat4,
        eye: Vec3,
        near: f32,
        forward: Vec3,
        far: f32,
        origin: Vec3,
        exposure: f32,
        origin_dx: Vec3,
        cleared_depth: f32,
        origin_dy: Vec3,
        flags: ViewFlags,
        direction: Vec3,
        view_mask: u32,
        direction_dx: Vec3,
        pub camera_zone: u32,
        direction_dy: Vec3,
        pub object_count: u32,
        depth_terms: Vec4,
        eye_zones: UVec4,
        eye_weights: Vec4,
        override_weights: Vec4,
        background: Vec3,
        background_scatter: f32,
        size: Vec2,
        sky_weight: f32,
        sun_count: u32,
        pub cascade_ends: Vec4,
        pub shadow_sides: Vec2,
        ground_level: f32,
        pub lod_error: f32,
        pub bins: Bins,
        mask: GpuMask,
        ground_fog: GpuGroundFog,
        mask_map: GpuPlanar,
        sun_map: GpuPlanar,
        ground_map: GpuPlanar,
        explored_map: GpuPlanar,
        sun_shadow: SunShadow,
        sun: Sun,
        pub lit_air: GpuLitAir,
    }

    pub struct ViewExtras as "ZlViewExtras" {
        oblique_plane: Vec4,
        zones_background: Vec3,
        default_weight: f32,
        padding: Vec3,
        pub cascade_fade: f32,
    }

    pub struct ViewBlock as "ZlViewBlock" {
        pub view: GpuView,
        sun_cascades: [SunShadow; limits::SHADOWED_DIRECTIONAL_LIGHTS],
        suns: [Sun; limits::DIRECTIONAL_LIGHTS],
        sun_scatter: [Vec4; limits::DIRECTIONAL_LIGHTS / 4],
        reserved: [UVec4; 1],
        pub view_extras: ViewExtras,
        storey_heights: StoreyHeights,
        storeys: Storeys,
    }
}

flags! {
    pub struct ViewFlags(u32) as "ZL_VIEW_" {
        RADIAL_FOG = 0,
        FALLBACK_CAMERA = 1,
    }
}

impl Bins {
    pub fn new(size: UVec2, lights: u32, air_zones: u32, shelters: u32) -> Self {
        let tiles_of = |pixels: u32| (size + (pixels - 1)) / pixels;
        let mut tile_pixels = FINEST_TILE;
        while tiles_of(tile_pixels).as_u64vec2().element_product() > MOST_TILES {
            tile_pixels *= 2;
        }
        let tiles = tiles_of(tile_pixels);
        let room = (BIN_WORDS / (2 * tiles.element_product())).min(MOST_TILE_ITEMS);
        let air_capacity = air_zones.min(room / 4);
        let light_capacity = lights.min(room - air_capacity);
        let stride = 2 + light_capacity + air_capacity;
        Self {
            tiles,
            tile_pixels,
            stride,
            light_count: lights,
            light_capacity,
            air_count: air_zones,
            air_capacity,
            shelter_count: shelters,
            tight_start: stride * tiles.element_product(),
            groups: (tiles + (GROUP_TILES - 1)) / GROUP_TILES,
        }
    }

    /// Where the tiles' lists end.
    pub fn tile_words(&self) -> u32 {
        if self.is_empty() { 0 } else { 2 * self.tight_start }
    }

    /// Of lights and air zones.
    pub fn count(&self) -> u32 {
        self.light_count + self.air_count
    }

    pub fn is_empty(&self) -> bool {
        self.count() == 0
    }

    /// Enough for the tiles' lists of any view up to `size`. A smaller view can have more tiles.
    pub fn most_tile_words(&self, size: UVec2) -> usize {
        let tiles = finest_tiles(size).as_u64vec2().element_product().min(MOST_TILES) as u32;
        let items = 2 * tiles * self.count().min(MOST_TILE_ITEMS);
        (items.min(BIN_WORDS) + 4 * tiles) as usize
    }

    /// Likewise for the groups' bits.
    pub fn most_group_words(&self, size: UVec2) -> usize {
        let groups = ((finest_tiles(size) + (GROUP_TILES - 1)) / GROUP_TILES).element_product();
        let groups = groups.min(MOST_TILES as u32 / GROUP_TILES.pow(2) * 2);
        (groups.max(self.groups.element_product()) * self.words_a_group()) as usize
    }

    pub fn group_words(&self) -> u32 {
        self.groups.element_product() * self.words_a_group()
    }

    fn words_a_group(&self) -> u32 {
        self.light_count.div_ceil(32) + self.air_count.div_ceil(32)
    }
}

fn finest_tiles(size: UVec2) -> UVec2 {
    (size + (FINEST_TILE - 1)) / FINEST_TILE
}

impl GpuLitAir {
    /// The cascades start at the view depth `first_depth`.
    pub fn new(scene: &Scene, bins: &Bins, first_depth: f32) -> Self {
        Self {
            coarseness: match scene.settings().quality {
                Quality::Low => 2.0,
                Quality::Medium => 1.0,
                Quality::High => 0.6,
            },
            first_depth,
            first_bounds: bins.tile_words(),
            masks_suns: scene.mask().is_some().into(),
        }
    }
}

impl ViewBlock {
    /// With no suns, no mask, no bins and no shadows yet.
    pub fn new(
        scene: &Scene,
        zones: &ZoneMap,
        projection: &ViewProjection,
        size: UVec2,
        view_mask: u32,
    ) -> Self {
        let by_pixel = |gradient: Gradient| {
            let [across, down] = gradient.across;
            [gradient.at(Vec2::NEG_ONE), across * 2.0 / size.x as f32, down * 2.0 / size.y as f32]
        };
        let [origin, origin_dx, origin_dy] = by_pixel(projection.origins);
        let [direction, direction_dx, direction_dy] = by_pixel(projection.directions);
        let settings = scene.settings();
        let at_eye = zones.layers_at(projection.zone_point.into());
        let exposure = settings.exposure * look::exposure(scene, at_eye);
        let view = GpuView {
            clip_from_offset: projection.clip_from_offset,
            eye: projection.eye,
            near: projection.near,
            forward: projection.forward,
            far: projection.far,
            origin,
            origin_dx,
            origin_dy,
            direction,
            direction_dx,
            direction_dy,
            exposure: projection.exposure.unwrap_or(exposure.min(limits::FACTOR)),
            cleared_depth: projection.cleared_depth(),
            flags: ViewFlags::RADIAL_FOG.when(settings.fog_distance == FogDistance::Radial)
                | ViewFlags::FALLBACK_CAMERA.when(settings.fallback == Fallback::Camera),
            view_mask,
            camera_zone: zones.best_at(projection.zone_point.into(), |_| true),
            depth_terms: projection.depth_terms,
            size: size.as_vec2(),
            lod_error: settings.lod_error,
            ..GpuView::zeroed()
        };
        let mut block = Self { view, ..Self::zeroed() };
        block.view_extras.oblique_plane = projection.oblique_plane.unwrap_or_default();
        let far = Point { anchor: projection.eye, offset: projection.forward * projection.far };
        block.set_zones(scene, zones, at_eye, zones.layers_at(far));
        block
    }

    /// The background stacks its zones as a surface does; see `zl_stack`.
    fn set_zones(&mut self, scene: &Scene, zones: &ZoneMap, eye: Layers, far: Layers) {
        let Self { view, view_extras, .. } = self;
        view.eye_zones = eye.zones.into();
        view.eye_weights = eye.weights.into();
        let overrides =
            eye.zones.map(|zone| scene.numbered_zone(zone).is_some_and(|zone| zone.r#override));
        view.override_weights = view.eye_weights * Vec4::from(overrides.map(f32::from));

        let falls = far
            .zones
            .map(|zone| zone == DEFAULT_ZONE && scene.settings().fallback == Fallback::Camera);
        let kept = Vec4::from(far.weights) * (1.0 - view.override_weights.element_sum()).max(0.0);
        let fallen = kept * Vec4::from(falls.map(f32::from));
        let eye_weights = view.override_weights + view.eye_weights * fallen.element_sum();
        let layers = far.zones.into_iter().zip((kept - fallen).to_array());
        for (zone, weight) in layers.chain(eye.zones.into_iter().zip(eye_weights.to_array())) {
            let zone = zones.fog_source(zone);
            let zone = if scene.numbered_look(zone).fog == Fog::NONE { DEFAULT_ZONE } else { zone };
            let fog = scene.numbered_look(zone).fog;
            view.background_scatter += fog.sun_scatter * weight;
            match zone {
                DEFAULT_ZONE => view_extras.default_weight += weight,
                _ => view_extras.zones_background += fog.color * weight,
            }
            if zone == DEFAULT_ZONE && scene.default_zone().sky {
                view.sky_weight += weight;
            } else {
                view.background += fog.color * weight;
            }
        }
    }

    /// Each sun comes with its cascades, if it has any. Those take their layers in this order.
    pub fn set_suns<'a>(&mut self, suns: impl Iterator<Item = (&'a Light, Option<SunShadow>)>) {
        let mut shadowed = 0;
        self.suns[0] = Sun::none();
        for (index, (light, cascades)) in suns.enumerate() {
            self.sun_scatter[index / 4][index % 4] = if light.fill { 0.0 } else { light.scatter };
            self.suns[index] = Sun::of(light, cascades.map(|_| shadowed));
            if let Some(cascades) = cascades {
                self.sun_cascades[shadowed] = cascades;
                shadowed += 1;
            }
            self.view.sun_count += 1;
        }
        self.view.sun = self.suns[0];
        self.view.sun_shadow = self.sun_cascades[0];
    }

    /// All but the storeys that no point takes.
    pub fn used_rows(&self) -> &[UVec4] {
        let unused = limits::VIEW_MASKS - self.storey_heights.background as usize;
        let bytes = bytemuck::bytes_of(self);
        bytemuck::cast_slice(&bytes[..bytes.len() - unused * size_of::<GpuStorey>()])
    }

    /// The view repeats the first.
    pub fn set_storeys(&mut self, storeys: Storeys, heights: StoreyHeights) {
        let (view, first) = (&mut self.view, storeys[0]);
        view.mask = first.mask;
        view.ground_fog = first.ground_fog;
        view.mask_map = first.mask_map;
        view.sun_map = first.sun_map;
        view.ground_map = first.ground_map;
        view.explored_map = first.explored_map;
        view.ground_level = first.ground_level;
        self.storeys = storeys;
        self.storey_heights = heights;
    }
}
