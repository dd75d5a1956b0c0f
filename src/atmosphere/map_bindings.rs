//! One mask's maps as a view finds them: each an image, and where it lies from the eye.

use glam::{UVec2, Vec3, Vec3Swizzles};

use super::survey::CellGrid;
use crate::{
    gpu::{Image, ImageRef},
    host::Borrowed,
    layout::mask::{GpuGroundFog, GpuMask, GpuPlanar, GpuStorey},
    mirror::{Canvases, MapKind, Maps},
    rules::planar::Planar,
    scene::{Ground, LightMask, MaskId, MaskSource, Relief, Scene, TextureId},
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
    pub image: ImageRef<'a>,
    pub planar: GpuPlanar,
}

/// By [`MapKind`]. One that is `None` has the same value everywhere.
pub type MaskMaps<'a> = [Option<MapBinding<'a>>; 4];

/// The maps that a view is lent, which are not copies of the scene's.
#[derive(Clone, Copy)]
pub struct LentMaps<'a> {
    pub host_mask: Option<&'a Borrowed>,
    pub baked_ground: Option<BakedGround<'a>>,
}

/// Where a view's maps may come from.
pub struct MapSources<'a> {
    pub scene: &'a Scene,
    pub eye: Vec3,
    pub maps: &'a Maps,
    pub canvases: &'a Canvases,
    pub lent: LentMaps<'a>,
}

impl<'a> MapSources<'a> {
    /// `storey` is the mask's number in the view.
    pub fn maps_of(&self, id: MaskId, storey: usize) -> MaskMaps<'a> {
        let mask = &self.scene.masks[id];
        MapKind::ALL.map(|kind| {
            let mut map = match kind {
                MapKind::Mask => self.mask(id, mask)?,
                MapKind::Sun => {
                    self.texture(mask.sun_map?, |size| mask.planar(size, mask.sun_map_filter))?
                }
                MapKind::Ground => self.ground(self.scene.ground_of(mask))?,
                MapKind::Explored => self.explored(mask)?,
            };
            let is_plain = kind == MapKind::Mask && mask.is_plain_distance(self.scene);
            if let Some(grid) = CellGrid::of(kind).filter(|_| !is_plain) {
                grid.assign(&mut map.planar, storey);
            }
            Some(map)
        })
    }

    /// `planars` are by [`MapKind`], in the images that the view binds.
    pub fn describe(&self, mask: &LightMask, planars: [Option<GpuPlanar>; 4]) -> GpuStorey {
        let Self { scene, eye, .. } = *self;
        let ground = scene.ground_of(mask);
        let none = GpuStorey::none(ground.height - eye.y);
        let [mask_map, sun_map, ground_map, explored_map] = planars;
        let mut storey = GpuStorey {
            mask: GpuMask::of(scene, mask),
            mask_map: mask_map.unwrap_or(none.mask_map),
            sun_map: sun_map.unwrap_or(none.sun_map),
            ground_map: ground_map.unwrap_or(none.ground_map),
            explored_map: explored_map.unwrap_or(none.explored_map),
            ..none
        };
        if let Some(fog) = mask.ground_fog {
            let fill_light = mask.fill_light.map_or(0.0, |light| light.intensity);
            let heights = match (ground.relief, self.lent.baked_ground) {
                (Relief::Baked(_), Some(baked)) => baked.heights,
                _ => self.maps.ground_heights(ground),
            };
            storey.ground_fog = GpuGroundFog::of(&fog, fill_light, heights, eye, scene);
            storey.fog_scatter = fog.scatter;
            storey.fog_anisotropy = fog.anisotropy;
        }
        storey
    }

    fn place(&self, image: ImageRef<'a>, planar: &Planar, shift: UVec2) -> MapBinding<'a> {
        let planar = GpuPlanar::of(planar, self.eye.xz().as_dvec2());
        MapBinding { image, planar: GpuPlanar { shift: shift.as_vec2(), ..planar } }
    }

    /// `planar` is given the texture's resolution.
    fn texture(
        &self,
        texture: TextureId,
        planar: impl FnOnce(UVec2) -> Planar,
    ) -> Option<MapBinding<'a>> {
        let map = self.maps.get(Some(texture))?;
        let resolution = self.scene.textures[texture].size().truncate();
        Some(self.place(map.image()?, &planar(resolution), map.shift))
    }

    fn mask(&self, id: MaskId, mask: &LightMask) -> Option<MapBinding<'a>> {
        let planar = |size| mask.planar(size, mask.filter);
        let map = match mask.source {
            MaskSource::Texture(texture) => self.texture(texture, planar)?,
            MaskSource::Painted(_) => {
                let canvas = &self.canvases.all[self.canvases.index_of(id)?];
                self.place(
                    canvas.image.as_ref()?.whole(),
                    &mask.canvas_planar(self.scene)?,
                    canvas.shift,
                )
            }
            MaskSource::Host => {
                let image = self.lent.host_mask?;
                let rect = image.host.rect;
                let mut map = self.place(image.image(), &planar(rect.size), rect.origin);
                map.planar.extent = image.host.size.as_vec2();
                map
            }
        };
        Some(MapBinding { planar: map.planar.decoded(mask.shaded_boundary()), ..map })
    }

    fn explored(&self, mask: &LightMask) -> Option<MapBinding<'a>> {
        let explored = mask.explored?;
        let map = self.texture(explored.texture, |_| explored.planar(self.scene))?;
        let boundary = explored.boundary(self.scene, mask);
        Some(MapBinding { planar: map.planar.decoded(Some(boundary)), ..map })
    }

    fn ground(&self, ground: Ground) -> Option<MapBinding<'a>> {
        match ground.relief {
            Relief::Flat => None,
            Relief::Map(heights) => {
                let mut map = self.texture(heights.texture, |_| heights.planar(self.scene))?;
                map.planar.base = ground.height - self.eye.y;
                map.planar.scale = heights.scale;
                Some(map)
            }
            Relief::Baked(_) => {
                let baked = self.lent.baked_ground?;
                let [low, high] = baked.heights;
                let mut map = self.place(baked.image.whole(), &baked.planar, UVec2::ZERO);
                map.planar.base = low - self.eye.y;
                map.planar.scale = high - low;
                map.planar.vacant_red = (ground.height - low) / (high - low);
                Some(map)
            }
        }
    }
}
