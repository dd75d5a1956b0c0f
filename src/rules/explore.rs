//! Fog of war's memory: the explored map keeps the greatest distance that the mask ever had.
//!
//! It lives on the CPU so that gameplay, saves and servers need no readback. A shape that only adds
//! light raises the map by itself, and only at the [frontier](Frontier). Textures, and shapes that
//! subtract or melt, are drawn in order, a tile at a time.

use std::f32::consts::SQRT_2;

use glam::{UVec2, Vec4};

use super::{
    brush::Brush,
    contour::WallRamp,
    frontier::{Encoding, Frontier, Rise},
    hinterland,
    painting::{Change, Painting},
    planar::{Area, Planar},
    tiles::{TILE, Tile, Tiles},
};
use crate::scene::{
    Explored, Filter, LightMask, MaskId, MaskSource, Rect, Scene, SceneError, ShapeId, Texture,
    check,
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

/// Follows one mask.
#[derive(Debug, Default)]
pub struct Explorer {
    basis: Option<Basis>,
    mask_revision: Option<u64>,
    tiles: Tiles,
    loners: Vec<Loner>,
    frontier: Frontier,
    /// The map may have been loaded, so all its hinterland is to be filled.
    is_unknown: bool,
}

/// A changed shape that needs no tiles.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Loner {
    /// Its row of tiles in the high half, and its column of texels in the low.
    place: u32,
    shape: ShapeId,
}

impl Loner {
    fn new(shape: ShapeId, area: Area, planar: &Planar) -> Self {
        let texel = planar.texel_position(area.min).as_u16vec2().as_uvec2();
        Self { place: (texel.y / TILE) << 16 | texel.x, shape }
    }
}

/// A mask, and how its explored map is written.
struct Target {
    id: MaskId,
    mask: LightMask,
    explored: Explored,
    planar: Planar,
    encoding: Encoding,
    ramp: WallRamp,
    /// Metres outside a shape within which it can change the map.
    reach: f32,
    /// Texels from unexplored land past which the line's softness needs no distance. A map of
    /// shares has none.
    hinterland: Option<u32>,
}

impl Explorer {
    /// Refuses a mask that cannot be explored.
    pub fn check(mask: &LightMask) -> Result<(), SceneError> {
        mask.explored.ok_or_else(no_explored_map)?;
        mask.check_readable()
    }

    /// Makes the next call look at the whole map.
    pub fn forget(&mut self) {
        self.basis = None;
    }

    /// Takes what the map now holds as its own work, though an ally's mask may have added to it.
    pub fn accept_map(&mut self, scene: &Scene) {
        if let Some(basis) = &mut self.basis {
            basis.explored_revision = scene.textures[basis.explored.texture].revision;
        }
    }

    /// Finds what has changed. Call it for every mask before any [raises](Self::raise) its map.
    pub fn find_changes(
        &mut self,
        scene: &Scene,
        painting: &mut Painting,
        id: MaskId,
    ) -> Result<(), SceneError> {
        let target = Target::new(scene, painting, id)?;
        self.tiles.begin(target.planar.resolution);
        self.loners.clear();
        let sheet = painting.sheet(id);
        self.is_unknown = self.mark_texture(scene, &target);
        if self.is_unknown || sheet.all_changed {
            if target.mask.texture().is_some() || sheet.joining > 0 {
                self.tiles.mark(Rect::sized(target.planar.resolution));
            } else {
                painting.each_in(id, Area::EVERYWHERE, |shape| {
                    self.loners.push(Loner::new(shape, painting.area(shape), &target.planar));
                });
            }
        } else if target.mask.canvas().is_some() {
            sheet.changes.iter().for_each(|change| self.sort(scene, painting, &target, change));
        }
        painting.clear_changes(id);
        Ok(())
    }

    /// Marks what was written to the mask's texture. True if the whole map must be looked at.
    fn mark_texture(&mut self, scene: &Scene, target: &Target) -> bool {
        let Target { mask, explored, planar, .. } = *target;
        let texture = mask.texture().map(|texture| &scene.textures[texture]);
        let laid_out = |texture: &Texture| mask.planar(texture.size().truncate(), Filter::Linear);
        let basis = Basis {
            source: mask.source,
            texture_planar: texture.map(laid_out),
            decoding: mask.boundary.map(|boundary| [boundary.level, boundary.scale]),
            explored,
            explored_revision: scene.textures[explored.texture].revision,
        };
        let revision = std::mem::replace(&mut self.mask_revision, texture.map(|it| it.revision));
        if self.basis.replace(basis) != Some(basis) {
            return true;
        }
        if let Some(texture) = texture {
            let areas = texture.written_since(revision).map(|rect| laid_out(texture).area_of(rect));
            areas.filter_map(|area| planar.texels_in(area)).for_each(|rect| self.tiles.mark(rect));
        }
        false
    }

    fn sort(&mut self, scene: &Scene, painting: &Painting, target: &Target, change: &Change) {
        // The going of a shape that only adds light raises nothing.
        let is_there = !change.is_old && painting.mask_of(change.shape) == Some(target.id);
        if !change.joins && !is_there {
            return;
        }
        let area = change.area.grown(target.reach);
        let mut joins = change.joins;
        if painting.sheet(target.id).joining > 0 {
            let near = area.grown(target.reach);
            painting.each_in(target.id, near, |other| joins |= scene.shapes[other].joins());
        }
        match joins {
            true => target.planar.texels_in(area).into_iter().for_each(|it| self.tiles.mark(it)),
            false => self.loners.push(Loner::new(change.shape, change.area, &target.planar)),
        }
    }

    /// Adds what [`Self::find_changes`] found to the map.
    #[profiling::function]
    pub fn raise(
        &mut self,
        scene: &mut Scene,
        painting: &Painting,
        id: MaskId,
    ) -> Result<(), SceneError> {
        let target = Target::new(scene, painting, id)?;
        let Target { explored, planar, encoding, ramp, reach, .. } = target;

        if self.is_unknown {
            let newly_seen = Some(Rect::sized(planar.resolution));
            target.finish(scene, Rise { all: None, newly_seen })?;
        }

        self.tiles.bin(painting, id, &planar, reach);
        for tile in &self.tiles.dirty {
            let rect =
                Rect::new(tile.origin, (planar.resolution - tile.origin).min(UVec2::splat(TILE)));
            let brush = Brush { scene, painting, ramp, reach };
            let Some(codes) = self.draw_tile(&brush, &target, tile, rect) else { continue };
            let map = scene.textures.get_unjournalled(explored.texture)?.bytes_mut();
            let mut rise = Rise::default();
            for (y, row) in (rect.origin.y..rect.end().y).zip(codes) {
                for (x, code) in (rect.origin.x..rect.end().x).zip(row) {
                    let kept = &mut map[(y * planar.resolution.x + x) as usize];
                    rise.apply(UVec2::new(x, y), kept, code);
                }
            }
            target.finish(scene, rise)?;
        }

        // Neighbours together, so that each finds its land in the cache.
        self.loners.sort_unstable();
        self.loners.dedup();
        for &Loner { shape, .. } in &self.loners {
            let map = scene.textures[explored.texture].bytes();
            let (keys, area) = (&scene.shapes[shape], painting.area(shape));
            if self.frontier.find(map, &planar, encoding, keys, area) {
                let stroke = painting.stroke(scene, shape);
                let map = scene.textures.get_unjournalled(explored.texture)?.bytes_mut();
                let rise = self.frontier.raise(map, encoding, stroke, ramp);
                target.finish(scene, rise)?;
            }
        }
        Ok(())
    }

    /// The rows of a tile as the mask now has them, wherever they could rise.
    fn draw_tile(
        &self,
        brush: &Brush<'_>,
        target: &Target,
        tile: &Tile,
        rect: Rect,
    ) -> Option<[[u8; TILE as usize]; TILE as usize]> {
        let Target { mask, explored, planar, encoding, .. } = target;
        // Most of a large map lies far from any light, and loading a save looks at all of it.
        let is_shapeless = tile.count == 0 || mask.canvas().is_none();
        let corners = [rect.origin, rect.end() - 1].map(|texel| planar.center_of(texel).as_vec2());
        let brightest = || mask.brightest_within(brush.scene, Area::around(corners), rect.area());
        let is_dark = |value| encoding.codes(Vec4::splat(value))[0] == 0;
        if is_shapeless && brightest().is_some_and(is_dark) {
            return None;
        }
        let codes_from = |first: UVec2| {
            let points = [0, 1, 2, 3].map(|step| planar.center_of(first + UVec2::X * step));
            let shapes = self.tiles.shapes_of(tile).filter(|_| !is_shapeless);
            let underlay = brush.underlay(mask, points);
            encoding.codes(shapes.fold(underlay, |under, shape| brush.draw(under, shape, points)))
        };
        let mut codes = [[0; _]; _];
        let rows = brush.scene.textures[explored.texture].rows(rect);
        for ((y, kept), row) in (0..).zip(rows).zip(&mut codes) {
            for ((x, kept), four) in (0..).step_by(4).zip(kept.chunks(4)).zip(row.as_chunks_mut().0)
            {
                if kept.iter().any(|&code| code < u8::MAX) {
                    *four = codes_from(rect.origin + UVec2::new(x, y));
                }
            }
        }
        Some(codes)
    }
}

impl Target {
    fn new(scene: &Scene, painting: &Painting, id: MaskId) -> Result<Self, SceneError> {
        let mask = scene.masks[id];
        let explored = mask.explored.ok_or_else(no_explored_map)?;
        let planar = explored.planar(scene);
        let boundary = explored.boundary(scene, &mask);
        // Texels to each side of the line that show: half its width, and a diagonal for the filter.
        let soft = (boundary.blend_width / 2.0 / planar.texel.min_element() as f32 + SQRT_2).ceil();
        let (encoding, hinterland) = match mask.shaded_boundary() {
            Some(_) => {
                let depth = soft * planar.texel.max_element() as f32;
                (Encoding::of_distances(boundary, depth), Some((soft as u32).min(TILE)))
            }
            None => (Encoding::OF_SHARES, None),
        };
        let ramp = WallRamp::new(planar.texel, boundary.blend_width);
        let reach = encoding.depth + painting.sheet(id).most_smoothing;
        Ok(Self { id, mask, explored, planar, encoding, ramp, reach, hinterland })
    }

    /// Fills the hinterland of what rose, and tells the map's readers.
    fn finish(&self, scene: &mut Scene, rise: Rise) -> Result<(), SceneError> {
        let map = scene.textures.get_unjournalled(self.explored.texture)?.bytes_mut();
        let filled = rise
            .newly_seen
            .zip(self.hinterland)
            .and_then(|(seen, radius)| hinterland::fill(map, self.planar.resolution, seen, radius));
        if let Some(changed) = rise.all.into_iter().chain(filled).reduce(Rect::union) {
            scene.textures.get_mut(self.explored.texture)?.note_write(changed);
        }
        Ok(())
    }
}

pub fn no_explored_map() -> SceneError {
    check::invalid("explored", format_args!("missing"), "set on the mask")
}
