//! Draws every zone's wireframe, over everything.

use std::mem::offset_of;

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};

use super::{Output, Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{Inputs, Load, PooledImage, Program, Raster, Recorder, Variant, VertexStream, shader},
    scene::{Scene, Zone},
};

/// Far more than a picture can show apart.
const MOST_LINES: usize = 1 << 21;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Line {
    /// Offsets from the eye.
    from: Vec3,
    to: Vec3,
    zone: u32,
}

const LINES: VertexStream = VertexStream {
    stride: size_of::<Line>(),
    rate: vk::VertexInputRate::INSTANCE,
    attributes: &[
        (vk::Format::R32G32B32_SFLOAT, offset_of!(Line, from)),
        (vk::Format::R32G32B32_SFLOAT, offset_of!(Line, to)),
        (vk::Format::R32_UINT, offset_of!(Line, zone)),
    ],
};

pub static PROGRAM: Program = Program {
    name: "zone boxes",
    shaders: &[&shader::ZONE_BOXES_VERT, &shader::ZONE_BOXES_FRAG],
    sets: &[SharedInputs::LAYOUT],
    features: 0,
    raster: Some(Raster {
        streams: &[LINES],
        topology: vk::PrimitiveTopology::LINE_LIST,
        ..Raster::OPAQUE
    }),
};

pub fn record(
    recorder: &mut Recorder,
    shared: Shared,
    scene: &Scene,
    eye: Vec3,
    picture: &PooledImage<'_>,
) -> Result {
    let mut count = 0;
    each_line(scene, eye, |_| count = MOST_LINES.min(count + 1));
    let (lines, room) = recorder.map_bound::<Line>(count.max(1))?;
    let mut slots = room.iter_mut();
    each_line(scene, eye, |line| slots.next().into_iter().for_each(|slot| *slot = line));

    recorder.pass("zone boxes", |recorder| {
        recorder.render(&Output::linear(picture).attachments(Load::Keep), |recorder| {
            recorder.bind(&PROGRAM, Variant::GENERAL, &[shared.set])?;
            recorder.bind_vertices([lines]);
            recorder.draw(2, count as u32);
            Ok(())
        })
    })
}

fn each_line(scene: &Scene, eye: Vec3, mut visit: impl FnMut(Line)) {
    for (id, zone) in scene.iter::<Zone>().filter(|(_, zone)| zone.enabled) {
        let offset_from_zone = Affine3A::from_translation(-eye) * Affine3A::from(zone.transform);
        zone.wireframe(|ends| {
            let [from, to] = ends.map(|end| offset_from_zone.transform_point3(end));
            visit(Line { from, to, zone: id.index() + 1 });
        });
    }
}
