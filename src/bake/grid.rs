//! Bakes one zone's probes.

use std::{num::NonZeroUsize, ops::ControlFlow};

use glam::{IVec3, UVec3, Vec3A};

use super::{
    denoise::{Link, denoise},
    gather::{FACINGS, Halves, gather},
    horizon,
    paths::{Tracer, World},
    planes::{self, Planes},
    site::{Frame, Site},
    workers,
};
use crate::scene::{Aabb, ProbeGrid, probes::Probe};

/// The most that RGB9E5 holds, nearly.
const BRIGHTEST: f32 = 65_000.0;

struct Traced {
    site: Site,
    open_faces: [bool; 3],
    light: [Halves; FACINGS],
    planes: Planes,
    reach: Aabb,
}

fn trace(world: &World<'_>, frame: &Frame, number: usize, rays: u32) -> Box<Traced> {
    // Each probe has its own dice, so no result depends on the threads.
    let mut tracer = Tracer::new(world, (number as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let node = frame.place(number);
    let site = Site::find(&mut tracer, frame, node);
    let open_faces = frame.open_faces(&mut tracer, node, site);
    let (planes, rays) = if site.is_buried {
        (planes::BURIED, 1)
    } else {
        let planes = planes::fit(horizon::samples(&mut tracer, frame, node.as_vec3(), site));
        (planes, rays)
    };
    let light = gather(&mut tracer, frame, site.place, rays);
    Box::new(Traced { site, open_faces, light, planes, reach: tracer.reach })
}

fn links(world: &World<'_>, frame: &Frame, traced: &[Box<Traced>]) -> Vec<Link> {
    let mut tracer = Tracer::new(world, 0);
    let link = |(number, axis): (usize, usize)| {
        let probes = [number as u32, number as u32 + frame.lattice.strides()[axis]];
        let [a, b] = probes.map(|number| &traced[number as usize]);
        let is_linked = a.site.is_buried == b.site.is_buried
            && frame.is_clear(&mut tracer, a.site.place, b.site.place - a.site.place);
        is_linked.then(|| Link { probes, at_open_face: [a, b].map(|it| it.open_faces[axis]) })
    };
    let pairs = (0..traced.len()).flat_map(|number| [0, 1, 2].map(|axis| (number, axis)));
    let has_next = |&(number, axis): &(usize, usize)| {
        frame.place(number)[axis] + 1 < frame.lattice.counts[axis]
    };
    pairs.filter(has_next).filter_map(link).collect()
}

/// For a buried probe, its neighbours that are not. It takes the darkest's light, since its own is
/// black, or whatever leaks into the wall.
fn lenders(frame: &Frame, traced: &[Box<Traced>], number: usize) -> Vec<usize> {
    if !traced[number].site.is_buried {
        return Vec::new();
    }
    let steps = (0..27).map(|step| IVec3::splat(step) / IVec3::new(1, 3, 9) % 3 - 1);
    let places = steps.map(|step| frame.place(number).wrapping_add_signed(step));
    let inside = places.filter(|place| place.cmplt(frame.lattice.counts).all());
    let numbers = inside.map(|place| place.dot(frame.lattice.strides()) as usize);
    numbers.filter(|&other| !traced[other].site.is_buried).collect()
}

pub fn pack_rgb9e5(light: Vec3A) -> u32 {
    let light = light.map(|channel| if channel > 0.0 { channel.min(BRIGHTEST) } else { 0.0 });
    // Half a step is added first, since rounding may carry into the exponent.
    let biased = (light.max_element().max(1.0 / 65536.0).to_bits() + 0x4000) >> 23;
    let UVec3 { x, y, z } = (light * f32::from_bits((262 - biased) << 23)).round().as_uvec3();
    x | y << 9 | z << 18 | (biased - 111) << 27
}

pub struct BakedGrid {
    pub grid: ProbeGrid,
    pub reach: Aabb,
}

/// `watch` is told how many probes are done. If it breaks, there is no result.
pub fn bake(
    world: &World<'_>,
    frame: &Frame,
    rays: u32,
    threads: NonZeroUsize,
    mut watch: impl FnMut(usize) -> ControlFlow<()>,
) -> Option<BakedGrid> {
    let count = frame.lattice.len() as usize;
    watch(0).continue_value()?;
    let traced =
        workers::map(count, threads, |number| trace(world, frame, number, rays), &mut watch)?;
    watch(count).continue_value()?;
    let links = links(world, frame, &traced);
    let lenders: Vec<_> = (0..count).map(|number| lenders(frame, &traced, number)).collect();
    let smooth = |facing: usize| {
        let light = denoise(traced.iter().map(|probe| probe.light[facing]).collect(), &links);
        let lent = |number: usize| {
            let lenders = lenders[number].iter().map(|&lender| light[lender]);
            lenders.min_by(|a, b| a.element_sum().total_cmp(&b.element_sum()))
        };
        (0..count).map(|it| pack_rgb9e5(lent(it).unwrap_or(light[it]))).collect::<Vec<_>>()
    };
    let facings = workers::map(FACINGS, threads, smooth, |_| watch(count))?;
    let probes = traced.iter().enumerate().map(|(number, traced)| Probe {
        light: std::array::from_fn(|facing| facings[facing][number]),
        reserved: 0,
        planes: traced.planes,
    });
    Some(BakedGrid {
        grid: ProbeGrid { lattice: frame.lattice, probes: probes.collect() },
        reach: traced.iter().fold(Aabb::EMPTY, |all, probe| all.union(probe.reach)),
    })
}
