//! A mesh's triangles, ready for rays.

use glam::{Vec2, Vec3, Vec4};

use super::bvh::{Bvh, Ray, Stack};
use crate::scene::{Aabb, Mesh};

/// By which a triangle is widened, as a share of itself, so that no ray slips between two.
const OVERLAP: f32 = 1e-5;

/// Four vectors, an axis to each lane.
#[derive(Clone, Copy)]
struct Wide([Vec4; 3]);

impl Wide {
    fn of(vectors: [Vec3; 4]) -> Self {
        Self([0, 1, 2].map(|axis| vectors.map(|vector| vector[axis]).into()))
    }

    #[inline(always)]
    fn splat(vector: Vec3) -> Self {
        Self([Vec4::splat(vector.x), Vec4::splat(vector.y), Vec4::splat(vector.z)])
    }

    #[inline(always)]
    fn minus(self, Self(b): Self) -> Self {
        Self([self.0[0] - b[0], self.0[1] - b[1], self.0[2] - b[2]])
    }

    #[inline(always)]
    fn dot(self, Self(b): Self) -> Vec4 {
        self.0[0] * b[0] + self.0[1] * b[1] + self.0[2] * b[2]
    }

    #[inline(always)]
    fn cross(self, Self(b): Self) -> Self {
        let a = self.0;
        Self([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])
    }
}

/// Four triangles. The last repeats if there are fewer.
struct Packet {
    corner: Wide,
    edges: [Wide; 2],
    numbers: [u32; 4],
}

/// Where a ray meets a triangle.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub distance: f32,
    pub triangle: u32,
    /// The weights of its second and third corners.
    pub weights: Vec2,
    pub from_front: bool,
}

pub struct Triangles {
    bvh: Bvh,
    packets: Vec<Packet>,
}

pub fn corners(mesh: &Mesh, triangle: u32) -> [usize; 3] {
    mesh.indices.as_chunks::<3>().0[triangle as usize].map(|index| index as usize)
}

impl Triangles {
    pub fn new(mesh: &Mesh) -> Self {
        let positions = |triangle| corners(mesh, triangle).map(|corner| mesh.positions[corner]);
        let boxes = (0..mesh.indices.len() as u32 / 3)
            .map(|triangle| positions(triangle).into_iter().fold(Aabb::EMPTY, Aabb::including));
        let mut packets = Vec::new();
        let bvh = Bvh::new(boxes, 4, |numbers| {
            let numbers = [0, 1, 2, 3].map(|lane| numbers[lane.min(numbers.len() - 1)]);
            let [a, b, c] =
                [0, 1, 2].map(|corner| Wide::of(numbers.map(|it| positions(it)[corner])));
            packets.push(Packet { corner: a, edges: [b.minus(a), c.minus(a)], numbers });
            packets.len() as u32 - 1
        });
        Self { bvh, packets }
    }

    /// Offers `meet` each crossing before `far`. It gives the new `far`, as in [`Bvh::walk`].
    #[inline]
    pub fn cross(
        &self,
        ray: Ray,
        far: f32,
        stack: &mut Stack,
        mut meet: impl FnMut(Crossing, f32) -> f32,
    ) -> f32 {
        let (origin, direction) = (Wide::splat(ray.origin), Wide::splat(ray.direction));
        self.bvh.walk(ray, far, stack, |leaf, mut far, _| {
            // Möller and Trumbore's test.
            let Packet { corner, edges, numbers } = &self.packets[leaf as usize];
            let (from_corner, across) = (origin.minus(*corner), direction.cross(edges[1]));
            let (inverse, upward) = (edges[0].dot(across).recip(), from_corner.cross(edges[0]));
            let (u, v) = (from_corner.dot(across) * inverse, direction.dot(upward) * inverse);
            let distance = edges[1].dot(upward) * inverse;
            let inside =
                u.min(v).cmpge(Vec4::splat(-OVERLAP)) & (u + v).cmple(Vec4::splat(1.0 + OVERLAP));
            let mut met = (inside & distance.cmpgt(Vec4::ZERO)).bitmask();
            while met != 0 {
                let lane = met.trailing_zeros() as usize;
                met &= met - 1;
                if distance[lane] < far {
                    let crossing = Crossing {
                        distance: distance[lane],
                        triangle: numbers[lane],
                        weights: Vec2::new(u[lane], v[lane]),
                        from_front: inverse[lane] > 0.0,
                    };
                    far = meet(crossing, far);
                }
            }
            far
        })
    }
}
