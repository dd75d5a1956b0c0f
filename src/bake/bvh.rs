//! A bounding volume hierarchy, four boxes to a node.

use glam::{Vec3, Vec4};

use crate::scene::Aabb;

/// Marks a child as a leaf, whose number is the rest.
const LEAF: u32 = 1 << 31;
const BINS: usize = 16;

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    /// Distances along the ray are in multiples of it.
    pub direction: Vec3,
}

impl Ray {
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

struct Node {
    /// For each axis, the children's least and greatest coordinates.
    slabs: [[Vec4; 2]; 3],
    children: [u32; 4],
}

/// Children that a walk has yet to visit. One serves every walk of a thread, nested or not.
#[derive(Default)]
pub struct Stack(Vec<Waiting>);

#[derive(Clone, Copy)]
struct Waiting {
    child: u32,
    distance: f32,
}

pub struct Bvh {
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Item {
    bounds: Aabb,
    number: u32,
}

fn half_area(bounds: Aabb) -> f32 {
    let size = bounds.size().max(Vec3::ZERO);
    size.x * size.y + size.y * size.z + size.z * size.x
}

fn bounds_of(items: &[Item]) -> Aabb {
    items.iter().fold(Aabb::EMPTY, |all, item| all.union(item.bounds))
}

/// Sorts the items into two parts by the surface area heuristic, and gives the first one's length.
fn split(items: &mut [Item]) -> usize {
    let centers = items.iter().fold(Aabb::EMPTY, |all, item| all.including(item.bounds.center()));
    let per_metre = BINS as f32 / centers.size();
    let bin_of = |item: &Item, axis: usize| {
        (((item.bounds.center() - centers.min) * per_metre)[axis] as usize).min(BINS - 1)
    };
    let (mut least_cost, mut best) = (f32::INFINITY, None);
    for axis in 0..3 {
        let (mut boxes, mut counts) = ([Aabb::EMPTY; BINS], [0; BINS]);
        for item in &*items {
            let bin = bin_of(item, axis);
            boxes[bin] = boxes[bin].union(item.bounds);
            counts[bin] += 1;
        }
        let mut before = 0;
        for cut in 1..BINS {
            before += counts[cut - 1];
            if counts[cut - 1] == 0 || before == items.len() {
                continue;
            }
            let area =
                |part: &[Aabb]| half_area(part.iter().copied().fold(Aabb::EMPTY, Aabb::union));
            let cost = area(&boxes[..cut]) * before as f32
                + area(&boxes[cut..]) * (items.len() - before) as f32;
            if cost < least_cost {
                (least_cost, best) = (cost, Some((axis, cut)));
            }
        }
    }
    let Some((axis, cut)) = best else { return items.len() / 2 };
    let mut before = 0;
    for index in 0..items.len() {
        if bin_of(&items[index], axis) < cut {
            items.swap(before, index);
            before += 1;
        }
    }
    before
}

impl Bvh {
    /// `leaf` is given the numbers of up to `leaf_size` boxes, and returns the leaf's own number.
    pub fn new(
        boxes: impl Iterator<Item = Aabb>,
        leaf_size: usize,
        mut leaf: impl FnMut(&[u32]) -> u32,
    ) -> Self {
        let mut items: Vec<_> =
            boxes.zip(0..).map(|(bounds, number)| Item { bounds, number }).collect();
        let mut nodes = Vec::new();
        let mut unbuilt = std::collections::VecDeque::from([&mut items[..]]);
        while let Some(items) = unbuilt.pop_front() {
            let empty = [Vec4::INFINITY, Vec4::NEG_INFINITY];
            let mut node = Node { slabs: [empty; 3], children: [LEAF; 4] };
            for (place, part) in Self::quarters(items, leaf_size).into_iter().enumerate() {
                let bounds = bounds_of(part);
                for (axis, [least, greatest]) in node.slabs.iter_mut().enumerate() {
                    (least[place], greatest[place]) = (bounds.min[axis], bounds.max[axis]);
                }
                node.children[place] = if part.len() > leaf_size {
                    unbuilt.push_back(part);
                    (nodes.len() + unbuilt.len()) as u32
                } else {
                    LEAF | leaf(&part.iter().map(|item| item.number).collect::<Vec<_>>())
                };
            }
            nodes.push(node);
        }
        Self { nodes }
    }

    /// Splits the widest part again and again, until there are four or all are leaves.
    fn quarters(items: &mut [Item], leaf_size: usize) -> Vec<&mut [Item]> {
        let mut parts = if items.is_empty() { Vec::new() } else { vec![items] };
        while parts.len() < 4 {
            let large = (0..parts.len()).filter(|&index| parts[index].len() > leaf_size);
            let widest = large.max_by_key(|&index| half_area(bounds_of(parts[index])).to_bits());
            let Some(widest) = widest else { break };
            let part = parts.swap_remove(widest);
            let cut = split(part);
            let (first, second) = part.split_at_mut(cut);
            parts.extend([first, second]);
        }
        parts
    }

    /// Visits the leaves that a ray crosses before `far`, near ones first. `visit` gives the new
    /// `far`, and a negative one ends the walk. The last is returned.
    #[inline]
    pub fn walk(
        &self,
        ray: Ray,
        mut far: f32,
        stack: &mut Stack,
        mut visit: impl FnMut(u32, f32, &mut Stack) -> f32,
    ) -> f32 {
        let inverse = ray.direction.recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20));
        let near_side = inverse.to_array().map(|inverse| usize::from(inverse < 0.0));
        let [origin, inverse] = [ray.origin, inverse].map(|it| it.to_array().map(Vec4::splat));
        let base = stack.0.len();
        let mut child = 0;
        loop {
            if child & LEAF != 0 {
                far = visit(child & !LEAF, far, stack);
            } else {
                let node = &self.nodes[child as usize];
                let (mut enter, mut leave) = (Vec4::ZERO, Vec4::splat(far));
                for axis in 0..3 {
                    let to = |side: usize| (node.slabs[axis][side] - origin[axis]) * inverse[axis];
                    enter = enter.max(to(near_side[axis]));
                    leave = leave.min(to(near_side[axis] ^ 1));
                }
                // A flat box must not be missed by rounding.
                let mut crossed = enter.cmple(leave * 1.000_001).bitmask();
                if crossed != 0 {
                    let enter = enter.to_array();
                    let mut take = || {
                        let place = crossed.trailing_zeros() as usize;
                        crossed &= crossed.wrapping_sub(1);
                        (place < 4).then(|| Waiting {
                            child: node.children[place],
                            distance: enter[place],
                        })
                    };
                    let mut nearest = take().expect("one was crossed");
                    while let Some(mut other) = take() {
                        if other.distance < nearest.distance {
                            std::mem::swap(&mut other, &mut nearest);
                        }
                        stack.0.push(other);
                    }
                    child = nearest.child;
                    continue;
                }
            }
            child = loop {
                if stack.0.len() == base {
                    return far;
                }
                if let Some(waiting) = stack.0.pop().filter(|waiting| waiting.distance <= far) {
                    break waiting.child;
                }
            };
        }
    }

    /// Visits the leaves whose boxes hold a point.
    pub fn round(&self, point: Vec3, stack: &mut Stack, mut visit: impl FnMut(u32)) {
        self.walk(Ray { origin: point, direction: Vec3::ONE }, 0.0, stack, |leaf, far, _| {
            visit(leaf);
            far
        });
    }
}
