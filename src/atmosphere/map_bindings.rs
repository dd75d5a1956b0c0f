//! The top-down maps as one view binds them: each an image, and where it lies from the eye.

use glam::{UVec2, Vec3, Vec3Swizzles};

use super::survey::CellGrid;
use crate::{
    gpu::{Image, ImageRef, Sampled, SamplerDesc},
    host::Borrowed,
    layout::{
        mask::{GpuGroundFog, GpuMask, GpuPlanar},
        view::GpuView,
    },
    mirror::{Map, Maps},
    rules::planar::Planar,
    scene::{Filter, LightMask, MaskSource, Relief, Scene},
};

/// A ground that the renderer drew from above. Its red runs from 0 to 1 between two heights, and
/// is exactly 0 where no object lies.
#[derive(Clone, Copy)]
pub struct BakedGround<'a> {
    pub image: &'a Image,
    pub planar: Planar,
    pub heights: [f32; 2],
    /// It is drawn again in this view.
    pub changed: bool,
}

#[derive(Clone, Copy)]
pub struct MapBinding<'a> {
    image: ImageRef<'a>,
    pub planar: GpuPlanar,
    /// `None` if the image is a placeholder.
    pub resolution: Option<UVec2>,
}

impl<'a> MapBinding<'a> {
    fn new(image: ImageRef<'a>, planar: &Planar, eye: Vec3) -> Self {
        let resolution = Some(planar.resolution);
        Self { image, planar: GpuPlanar::of(planar, eye.xz().as_dvec2()), resolution }
    }

    /// `planar` is given the map's resolution.
    fn of_map(map: &'a Map, eye: Vec3, planar: impl FnOnce(UVec2) -> Planar) -> Option<Self> {
        let image = map.image.as_ref()?;
        let mut binding = Self::new(image.whole(), &planar(image.size()), eye);
        binding.planar.shift = map.shift.as_vec2();
        Some(binding)
    }

    fn assign_cells(&mut self, grid: CellGrid) {
        grid.assign(&mut self.planar, self.resolution.unwrap_or(UVec2::ONE));
    }

    pub fn sampled(&self) -> Sampled<'a> {
        Sampled(self.image, SamplerDesc::WRAPPED_TEXELS)
    }
}

/// Where a view's maps may come from.
pub struct MapSources<'a> {
    pub maps: &'a Maps,
    pub host_mask: Option<&'a Borrowed>,
    pub baked_ground: Option<BakedGround<'a>>,
    pub placeholder: &'a Image,
}

pub struct MapBindings<'a> {
    pub mask: MapBinding<'a>,
    pub ground: MapBinding<'a>,
    pub explored: MapBinding<'a>,
    pub sun: MapBinding<'a>,
    /// The least and greatest world y of the ground.
    heights: [f32; 2],
}

impl<'a> MapBindings<'a> {
    pub fn new(sources: &MapSources<'a>, scene: &Scene, eye: Vec3) -> Self {
        let constant = |value| MapBinding {
            image: sources.placeholder.whole(),
            planar: GpuPlanar::constant(value),
            resolution: None,
        };
        let level = scene.ground().height;
        let mut bound = Self {
            mask: constant(1.0),
            ground: constant(level - eye.y),
            explored: constant(-1.0),
            sun: constant(1.0),
            heights: [level; 2],
        };
        let Some(mask) = scene.mask() else { return bound };

        if let Some(found) = bind_mask(sources, mask, eye) {
            bound.mask =
                MapBinding { planar: found.planar.decoded(mask.shaded_boundary()), ..found };
        }
        let sun_planar = |size| mask.planar(size, mask.sun_map_filter);
        bound.sun = MapBinding::of_map(&sources.maps.sun, eye, sun_planar).unwrap_or(bound.sun);
        if let Some(explored) = mask.explored
            && let Some(found) =
                MapBinding::of_map(&sources.maps.explored, eye, |_| explored.planar(scene))
        {
            let boundary = explored.boundary(scene, mask);
            bound.explored = MapBinding { planar: found.planar.decoded(Some(boundary)), ..found };
        }
        bound.bind_ground(sources, scene, eye);

        if !mask.is_plain_distance(scene) {
            bound.mask.assign_cells(CellGrid::MASK);
        }
        bound.ground.assign_cells(CellGrid::GROUND);
        bound.explored.assign_cells(CellGrid::EXPLORED);
        bound
    }

    fn bind_ground(&mut self, sources: &MapSources<'a>, scene: &Scene, eye: Vec3) {
        let level = scene.ground().height;
        match (scene.ground().relief, sources.baked_ground) {
            (Relief::Map(map), _) => {
                let planar =
                    |size| Planar::new(map.center.as_dvec2(), map.size, size, Filter::Linear);
                self.ground =
                    MapBinding::of_map(&sources.maps.ground, eye, planar).unwrap_or(self.ground);
                self.ground.planar.base = level - eye.y;
                self.ground.planar.scale = map.scale;
                let [a, b] = sources.maps.ground_reds.map(|red| level + map.scale * red);
                self.heights = [a.min(b), a.max(b)];
            }
            (Relief::Baked(_), Some(baked)) => {
                let [low, high] = baked.heights;
                self.ground = MapBinding::new(baked.image.whole(), &baked.planar, eye);
                self.ground.planar.base = low - eye.y;
                self.ground.planar.scale = high - low;
                self.ground.planar.vacant_red = (level - low) / (high - low);
                self.heights = baked.heights;
            }
            _ => {}
        }
    }

    /// Fills in the view's maps, mask and ground fog.
    pub fn describe(&self, scene: &Scene, eye: Vec3, view: &mut GpuView) {
        view.mask_map = self.mask.planar;
        view.ground_map = self.ground.planar;
        view.explored_map = self.explored.planar;
        view.sun_map = self.sun.planar;
        view.mask = scene.mask().map_or(GpuMask::none(), |mask| GpuMask::of(scene, mask));
        view.ground_level = scene.ground().height - eye.y;
        if let Some((mask, fog)) = scene.mask().and_then(|mask| Some((mask, mask.ground_fog?))) {
            let fill_light = mask.fill_light.map_or(0.0, |light| light.intensity);
            view.ground_fog =
                GpuGroundFog::of(&fog, fill_light, self.heights, eye, scene.settings().time);
        }
    }
}

fn bind_mask<'a>(sources: &MapSources<'a>, mask: &LightMask, eye: Vec3) -> Option<MapBinding<'a>> {
    let planar = |size| mask.planar(size, mask.filter);
    match mask.source {
        MaskSource::Texture(_) => MapBinding::of_map(&sources.maps.mask, eye, planar),
        MaskSource::Painted(_) => {
            let canvas = sources.maps.canvas.as_ref()?;
            let mut binding =
                MapBinding::new(canvas.image.as_ref()?.whole(), &mask.canvas_planar()?, eye);
            binding.planar.shift = canvas.shift.as_vec2();
            Some(binding)
        }
        MaskSource::Host => {
            let image = sources.host_mask?;
            let mut binding = MapBinding::new(image.image(), &planar(image.host.rect.size), eye);
            binding.planar.shift = image.host.rect.origin.as_vec2();
            binding.planar.extent = image.host.size.as_vec2();
            Some(binding)
        }
    }
}
