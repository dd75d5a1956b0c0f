//! The objects that a bake's rays can meet.

use std::collections::HashMap;

use glam::{Affine3A, Vec3};

use super::{
    bvh::{Bvh, Ray, Stack},
    surface::SurfacePoint,
    triangles::{Crossing, Triangles, corners},
};
use crate::scene::{AlphaMode, Material, Mesh, Object, Scene, SceneError};

/// Whether an object keeps still enough to be baked.
pub fn is_baked(scene: &Scene, object: &Object) -> bool {
    object.visible && object.bake && scene.meshes[object.mesh].extent.joints.is_empty()
}

/// Refuses a scene that has released a mesh or texture that a bake would read, or is lent one.
pub fn check_held(scene: &Scene) -> Result<(), SceneError> {
    let looks = scene.zones.iter().map(|(_, zone)| &zone.look).chain([&scene.default_zone().look]);
    let mut lights = looks.filter(|look| look.texture_lighting).filter_map(|look| look.texture);
    lights.try_for_each(|texture| scene.textures[texture].check_held("texture"))?;
    let mut baked = scene.objects.iter().filter(|(_, object)| is_baked(scene, object));
    baked.try_for_each(|(_, object)| {
        scene.meshes[object.mesh].check_held()?;
        let mut textures = scene.materials[object.material].textures();
        textures.try_for_each(|texture| scene.textures[texture].check_held("texture"))
    })
}

pub struct Instance<'a> {
    pub object: &'a Object,
    pub material: &'a Material,
    mesh: &'a Mesh,
    from_world: Affine3A,
    triangles: usize,
}

#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub instance: &'a Instance<'a>,
    pub crossing: Crossing,
}

impl<'a> Hit<'a> {
    /// The ray came from inside a solid, or from behind a sheet that is not drawn from there.
    pub fn is_from_behind(&self) -> bool {
        !self.crossing.from_front && !self.instance.material.double_sided
    }

    /// The triangle's own, on the side that the ray came from.
    pub fn normal(&self) -> Vec3 {
        let Instance { mesh, from_world, .. } = self.instance;
        let [a, b, c] = corners(mesh, self.crossing.triangle).map(|corner| mesh.positions[corner]);
        let outward = from_world.matrix3.transpose_mul_vec3((b - a).cross(c - a));
        outward.normalize_or(Vec3::Y) * if self.crossing.from_front { 1.0 } else { -1.0 }
    }

    pub fn surface(&self, scene: &'a Scene) -> SurfacePoint<'a> {
        let Instance { mesh, material, .. } = *self.instance;
        SurfacePoint::new(scene, mesh, material, self.crossing)
    }
}

pub struct Geometry<'a> {
    scene: &'a Scene,
    instances: Vec<Instance<'a>>,
    /// Objects share their mesh's.
    meshes: Vec<Triangles>,
    bvh: Bvh,
}

impl<'a> Geometry<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let (mut meshes, mut numbers) = (Vec::new(), HashMap::new());
        let mut instances = Vec::new();
        for (_, object) in scene.objects.iter().filter(|(_, object)| is_baked(scene, object)) {
            let (mesh, material) = (&scene.meshes[object.mesh], &scene.materials[object.material]);
            if material.is_blended() {
                continue;
            }
            let triangles = *numbers.entry(object.mesh).or_insert_with(|| {
                meshes.push(Triangles::new(mesh));
                meshes.len() - 1
            });
            let from_world = object.transform.inverse();
            instances.push(Instance { object, material, mesh, from_world, triangles });
        }
        let boxes =
            instances.iter().map(|it| it.mesh.extent.rest.transformed(&it.object.transform));
        let bvh = Bvh::new(boxes, 1, |numbers| numbers[0]);
        Self { scene, instances, meshes, bvh }
    }

    /// The first surface before `far`.
    pub fn cast(&self, ray: Ray, far: f32, stack: &mut Stack) -> Option<Hit<'_>> {
        let mut nearest = None;
        self.cross(
            ray,
            far,
            stack,
            |_| true,
            |hit| {
                nearest = Some(hit);
                hit.crossing.distance
            },
        );
        nearest
    }

    /// The distance to some object that `counts`, if any lies before `far`.
    pub fn blocker(
        &self,
        ray: Ray,
        far: f32,
        stack: &mut Stack,
        counts: impl Fn(&Object) -> bool,
    ) -> Option<f32> {
        let mut found = None;
        self.cross(ray, far, stack, counts, |hit| {
            found = Some(hit.crossing.distance);
            -1.0
        });
        found
    }

    #[inline]
    fn cross<'s>(
        &'s self,
        ray: Ray,
        far: f32,
        stack: &mut Stack,
        counts: impl Fn(&Object) -> bool,
        mut meet: impl FnMut(Hit<'s>) -> f32,
    ) -> f32 {
        self.bvh.walk(ray, far, stack, |number, far, stack| {
            let instance = &self.instances[number as usize];
            if !counts(instance.object) {
                return far;
            }
            let own_ray = Ray {
                origin: instance.from_world.transform_point3(ray.origin),
                direction: instance.from_world.transform_vector3(ray.direction),
            };
            self.meshes[instance.triangles].cross(own_ray, far, stack, |crossing, far| {
                let hit = Hit { instance, crossing };
                let is_cut = instance.material.alpha_mode == AlphaMode::Mask
                    && hit.surface(self.scene).color().w < instance.material.alpha_cutoff;
                if is_cut { far } else { meet(hit) }
            })
        })
    }
}

/// Metres by which a ray starts off a surface, so that rounding does not put it behind.
pub fn clearance(point: Vec3) -> f32 {
    2e-4 + 1e-6 * point.abs().max_element()
}
