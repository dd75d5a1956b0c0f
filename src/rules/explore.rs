//! Fog of war's memory: the explored map keeps the greatest distance that the mask ever had.
//!
//! It lives on the CPU so that gameplay, saves and servers need no readback. Land that is already
//! explored is skipped, so the cost follows the frontier.

use glam::UVec2;

use super::{
    painting::Painting,
    planar::{Area, Planar},
    sight::WallRamp,
    tiles::{TILE, Tile, Tiles},
};
use crate::scene::{
    Boundary, Explored, Filter, LightMask, MaskSource, Rect, Scene, SceneError, Texture, check,
};

/// If any of this changes, the whole map is looked at again.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Basis {
    source: MaskSource,
    texture_planar: Option<Planar>,
    decoding: Option<[f32; 2]>,
    explored: Explored,
    explored_revision: u64,
}

#[derive(Debug, Default)]
pub struct Explorer {
    basis: Option<Basis>,
    mask_revision: Option<u64>,
    tiles: Tiles,
}

impl Explorer {
    /// Makes the next call look at the whole map.
    pub fn forget(&mut self) {
        self.basis = None;
    }

    #[profiling::function]
    pub fn explore(
        &mut self,
        scene: &mut Scene,
        painting: &mut Painting,
    ) -> Result<(), SceneError> {
        let Some((mask, explored)) = scene.mask().and_then(|mask| Some((*mask, mask.explored?)))
        else {
            return Err(check::invalid("explored", format_args!("missing"), "set on the mask"));
        };
        let allowed = "a texture or painted: the CPU cannot read a host's image";
        check::that(mask.source != MaskSource::Host, "source", mask.source, allowed)?;

        let planar = explored.planar(scene);
        let basis = self.find_changes(scene, &mask, explored, &planar);
        self.tiles.take_damage(painting, &planar);
        self.tiles.bin(painting, &planar);
        for tile in &self.tiles.dirty {
            let rect =
                Rect::new(tile.origin, (planar.resolution - tile.origin).min(UVec2::splat(TILE)));
            let mut texels = [0; (TILE * TILE) as usize];
            let texels = &mut texels[..rect.area()];
            if self.raise(scene, painting, &mask, tile, rect, texels) {
                scene.write_texture(explored.texture, rect, texels)?;
            }
        }
        self.basis =
            Some(Basis { explored_revision: scene.textures[explored.texture].revision, ..basis });
        Ok(())
    }

    fn find_changes(
        &mut self,
        scene: &Scene,
        mask: &LightMask,
        explored: Explored,
        planar: &Planar,
    ) -> Basis {
        let texture = mask.texture().map(|texture| &scene.textures[texture]);
        let laid_out = |texture: &Texture| mask.planar(texture.size().truncate(), Filter::Linear);
        let basis = Basis {
            source: mask.source,
            texture_planar: texture.map(laid_out),
            decoding: mask.boundary.map(|boundary| [boundary.level, boundary.scale]),
            explored,
            explored_revision: scene.textures[explored.texture].revision,
        };
        self.tiles.begin(planar.resolution);
        if self.basis != Some(basis) {
            self.tiles.mark(Rect::sized(planar.resolution));
        } else if let Some(texture) = texture {
            let areas = texture
                .written_since(self.mask_revision)
                .map(|rect| laid_out(texture).area_of(rect));
            areas.filter_map(|area| planar.texels_in(area)).for_each(|rect| self.tiles.mark(rect));
        }
        self.mask_revision = texture.map(|texture| texture.revision);
        basis
    }

    /// Writes a tile's new values to `texels`, and says whether any rose.
    fn raise(
        &self,
        scene: &Scene,
        painting: &Painting,
        mask: &LightMask,
        tile: &Tile,
        rect: Rect,
        texels: &mut [u8],
    ) -> bool {
        let Some(explored) = mask.explored else { return false };
        let planar = explored.planar(scene);
        let Boundary { level, scale, blend_width, .. } = explored.boundary(scene, mask);
        let ramp = WallRamp::new(planar.texel, blend_width);
        let encode = |value: f32| {
            let red = if mask.shaded_boundary().is_some() { value / scale + level } else { value };
            (red * 255.0).round() as u8
        };
        let red = |texel: UVec2| {
            let point = planar.center_of(texel);
            let shapes = self.tiles.shapes_of(tile).filter(|_| mask.canvas().is_some());
            encode(painting.distance(scene, mask, shapes, point, ramp))
        };
        // Most of a large map lies far from any light, and loading a save looks at all of it.
        let is_shapeless = tile.count == 0 || mask.canvas().is_none();
        let corners = [rect.origin, rect.end() - 1].map(|texel| planar.center_of(texel).as_vec2());
        let brightest = || mask.brightest_within(scene, Area::around(corners), rect.area());
        if is_shapeless && brightest().is_some_and(|value| encode(value) == 0) {
            return false;
        }
        let mut rose = false;
        let rows = scene.textures[explored.texture].rows(rect);
        for ((y, old), new) in (0..).zip(rows).zip(texels.chunks_mut(rect.size.x as usize)) {
            new.copy_from_slice(old);
            for (x, value) in (0..).zip(new.iter_mut()).filter(|(_, value)| **value < u8::MAX) {
                *value = (*value).max(red(rect.origin + UVec2::new(x, y)));
            }
            rose |= new != old;
        }
        rose
    }
}
