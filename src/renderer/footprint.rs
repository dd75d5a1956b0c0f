//! The land over which a view may read its masks. No other needs painting for it.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use super::{View, extent::Extent};
use crate::{
    atmosphere::GpuScene,
    layout::features::Features,
    mirror::LightShadow,
    rules::{obb::Obb, planar::Area, view_projection::ViewProjection},
    scene::{Aabb, Light, Scene},
};

/// Along its depth, a frustum is covered by this many areas.
const SLICES: u32 = 16;
/// The far circle, round which the sky averages the mask, is covered by this many areas.
const HORIZON_ARCS: u32 = 64;
/// The share of the shadow distance by which a filter may reach past a surface.
const SHADOW_FILTER: f32 = 0.02;

pub struct Footprint<'a> {
    pub scene: &'a Scene,
    pub gpu_scene: &'a GpuScene,
    pub extent: &'a Extent,
    pub projection: &'a ViewProjection,
    /// The point and spot lights that have shadows in the view.
    pub light_shadows: &'a [LightShadow],
}

impl Footprint<'_> {
    pub fn find(&self, view: &View<'_>, areas: &mut Vec<Area>) {
        areas.clear();
        if self.gpu_scene.top_down.canvases.all.is_empty() {
            return;
        }
        // A host's shaders may read anywhere.
        if view.host_draws.is_some() {
            return areas.push(Area::EVERYWHERE);
        }
        let view_mask = view.camera.view_mask;
        let ViewProjection { eye, forward, near, far, .. } = *self.projection;
        let start = near.min(0.0);
        let face = |depth: f32| self.projection.corners(depth).map(|corner| eye + corner);
        let ends = [start, far].map(face);
        let levels = || {
            self.scene.masks_of_view(view_mask).map(|(_, mask)| self.scene.ground_of(mask).height)
        };
        let starts_low = ends[0].iter().any(|corner| levels().any(|level| corner.y <= level));
        let ends_high = ends[1].iter().any(|corner| levels().any(|level| corner.y >= level));

        // A ray of the background stops at the ground's level, unless it starts under that.
        let has_lit_haze = self.gpu_scene.features.contains(Features::LIT_AIR | Features::HAZE);
        let floor = if starts_low || has_lit_haze { f32::MIN } else { self.floor(view_mask) };
        let seen = above(ends, floor);
        let land = land_under(seen);
        // The box round a whole frustum would hold twice its land.
        let deepest = (seen.center() - eye).dot(forward) + forward.abs().dot(seen.size()) / 2.0;
        let depth = |slice: u32| start.lerp(deepest.min(far), slice as f32 / SLICES as f32);
        let slices = (0..SLICES).map(|slice| above([slice, slice + 1].map(depth).map(face), floor));
        areas.extend(slices.filter(|slice| !slice.is_empty()).map(land_under));
        if starts_low || ends_high {
            areas.extend(horizon(eye.xz(), far));
        }
        self.add_hiding_lights(land, areas);
        self.add_hiding_objects(view_mask, land, seen.min.y, areas);
    }

    /// The y below which there is no object, no ground and no ground fog.
    fn floor(&self, view_mask: u32) -> f32 {
        let objects = self.extent.floor.unwrap_or(f32::MAX);
        let floors = self.scene.masks_of_view(view_mask).map(|(_, mask)| {
            let ground = self.scene.ground_of(mask);
            let [lowest, _] = self.gpu_scene.top_down.maps.ground_heights(ground);
            let fog_depth = mask.ground_fog.map_or(0.0, |fog| fog.depth + fog.softness);
            // A baked ground lies on the objects.
            lowest.min(ground.height).min(objects) - fog_depth
        });
        floors.fold(objects, f32::min)
    }

    fn add_hiding_lights(&self, land: Area, areas: &mut Vec<Area>) {
        let lights = self.gpu_scene.lights.hiding.iter();
        let lights = lights.filter_map(|&slot| self.scene.lights.at(slot));
        areas.extend(lights.filter(|light| range_of(light).overlaps(&land)).map(|light| {
            let group = light.group.map(|group| &self.scene.groups[group]);
            let center = group.map(|group| Obb::new(&group.transform, group.bounds).center.world());
            Area::around([center.unwrap_or(light.position).xz()])
        }));
    }

    /// Those that are in view, and those whose shadows may be.
    fn add_hiding_objects(&self, view_mask: u32, land: Area, lowest: f32, areas: &mut Vec<Area>) {
        let Some(hiders) = self.extent.hiders else { return };
        areas.push(land.grown(hiders.radius));
        let lights = self.light_shadows.iter().filter_map(|it| self.scene.lights.at(it.slot));
        areas.extend(lights.map(|light| range_of(light).grown(hiders.radius)));

        let margin = hiders.radius + SHADOW_FILTER * self.scene.settings().shadow_distance;
        for (_, sun) in self.scene.suns(view_mask).filter(|(_, sun)| sun.shadows) {
            let sunward = sun.direction.xz() / sun.direction.y * (hiders.top - lowest).max(0.0);
            // Lit air steps by the bounds of a cascade's whole blocks.
            let is_bounded = sun.direction.y < 0.0
                && sunward.is_finite()
                && !self.gpu_scene.features.contains(Features::LIT_AIR);
            let casters = land.union(Area { min: land.min + sunward, max: land.max + sunward });
            areas.push(if is_bounded { casters.grown(margin) } else { Area::EVERYWHERE });
        }
    }
}

fn land_under(bounds: Aabb) -> Area {
    Area { min: bounds.min.xz(), max: bounds.max.xz() }
}

fn range_of(light: &Light) -> Area {
    Area::around([light.position.xz()]).grown(light.range)
}

/// The box round the part of a frustum that lies above `floor`. `ends` are its two faces.
fn above(ends: [[Vec3; 4]; 2], floor: f32) -> Aabb {
    let [start, end] = ends;
    let edges = (0..4).flat_map(|corner| {
        let next = (corner + 1) % 4;
        [[start[corner], end[corner]], [start[corner], start[next]], [end[corner], end[next]]]
    });
    let crossings = edges.filter(|[a, b]| (a.y < floor) != (b.y < floor));
    let crossings = crossings.map(|[a, b]| a + (b - a) * ((floor - a.y) / (b.y - a.y)));
    let kept = ends.into_iter().flatten().filter(|corner| corner.y >= floor);
    kept.chain(crossings).map(|point| Aabb::new(point, point)).fold(Aabb::EMPTY, Aabb::union)
}

fn horizon(eye: Vec2, far: f32) -> impl Iterator<Item = Area> {
    let step = TAU / HORIZON_ARCS as f32;
    let point = move |arc: u32| eye + far * Vec2::from_angle(step * arc as f32);
    // Each arc lies within a quadrant, so its ends bound it. The rest is for a device's sine.
    (0..HORIZON_ARCS).map(move |arc| Area::around([point(arc), point(arc + 1)]).grown(2e-3 * far))
}
