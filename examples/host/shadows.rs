//! The engine's own shadows: every cascade and every lamp's faces, side by side in one atlas.

use std::f32::consts::FRAC_PI_2;

use zonelight::{
    Camera, HostShadow, HostShadowMap, ImageState, Light, LightId, LightKind, Rect, Scene,
    ash::vk,
    glam::{
        Mat4, UVec2, Vec3,
        camera::rh::{proj::vulkan, view::look_to_mat4},
    },
};

use super::{Gpu, Image, Pipeline, PipelineDesc, Prop, Props, Rendering, Result};

const FORMAT: vk::Format = vk::Format::D32_SFLOAT;
const MAPS_A_ROW: u32 = 4;
/// Metres toward the sun, past a cascade's own depth, within which things cast.
const CASTER_REACH: f32 = 100.0;
/// Metres from a lamp within which nothing casts.
const LAMP_NEAR: f32 = 0.05;
const SLOPE_BIAS: f32 = 1.0;

#[derive(Clone, Copy)]
pub struct ShadowStyle<'a> {
    /// Texels along a side of each map.
    pub side: u32,
    /// The view depths at which the cascades end, in metres.
    pub ends: &'a [f32],
    /// Whether greater depth is nearer the light.
    pub reversed: bool,
}

struct Caster {
    light: LightId,
    maps: Vec<HostShadowMap>,
}

pub struct ShadowAtlas<'a> {
    gpu: &'a Gpu,
    image: Image,
    pipeline: Pipeline,
    props: Props,
    lights: Vec<Caster>,
    reversed: bool,
}

impl<'a> ShadowAtlas<'a> {
    /// For the lights of `scene` that have shadows, as a camera of this aspect ratio needs them.
    pub fn new(
        gpu: &'a Gpu,
        set_layout: vk::DescriptorSetLayout,
        scene: &Scene,
        props: &[Prop],
        (camera, aspect): (&Camera, f32),
        style: ShadowStyle<'_>,
    ) -> Result<Self> {
        let shadowed = scene.iter::<Light>().filter(|(_, light)| light.shadows);
        let fit = |(id, light): (_, &Light)| match light.kind {
            LightKind::Directional => (id, cascades(light, camera, aspect, style.ends)),
            _ => (id, faces(light)),
        };
        let fitted: Vec<_> = shadowed.map(fit).collect();
        let count: u32 = fitted.iter().map(|(_, maps)| maps.len() as u32).sum();
        let image =
            gpu.image(FORMAT, UVec2::new(MAPS_A_ROW, count.div_ceil(MAPS_A_ROW)) * style.side)?;

        let reverse = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
        let depth_sense = if style.reversed { reverse } else { Mat4::IDENTITY };
        let lent = image.lend(ImageState::DEPTH_ATTACHMENT, ImageState::DEPTH_ATTACHMENT);
        let mut places = 0..;
        let mut place = |fit: Fit| {
            let place = places.next().unwrap_or_default();
            let corner = UVec2::new(place % MAPS_A_ROW, place / MAPS_A_ROW) * style.side;
            let part = lent.with_rect(Rect::new(corner, [style.side; 2]));
            let map = HostShadowMap::new(part, depth_sense * fit.clip_from_offset);
            map.with_origin(fit.origin).with_end(fit.end)
        };
        let lights = fitted.into_iter().map(|(light, fits)| Caster {
            light,
            maps: fits.into_iter().map(&mut place).collect(),
        });

        let desc = PipelineDesc { set_layout, depth_format: FORMAT, ..PipelineDesc::default() };
        Ok(Self {
            gpu,
            image,
            pipeline: gpu.pipeline(desc)?,
            props: Props::new(gpu, (0..).zip(props).filter(|(_, prop)| prop.casts()))?,
            lights: lights.collect(),
            reversed: style.reversed,
        })
    }

    pub fn draw(&self, commands: vk::CommandBuffer) {
        let (farthest, depth_test) = match self.reversed {
            true => (0.0, (vk::CompareOp::GREATER, -SLOPE_BIAS)),
            false => (1.0, (vk::CompareOp::LESS, SLOPE_BIAS)),
        };
        let rendering = Rendering { colors: &[], resolved: None, depth: &self.image, farthest };
        self.gpu.render(commands, rendering, || {
            for map in self.lights.iter().flat_map(|light| &light.maps) {
                self.gpu.confine(commands, map.image.rect);
                let viewpoint = (map.clip_from_world, map.origin);
                self.props.draw(commands, &self.pipeline, None, viewpoint, depth_test);
            }
        });
    }

    /// What was drawn, as zonelight borrows it.
    pub fn lend(&self) -> Vec<HostShadow<'_>> {
        self.lights.iter().map(|it| HostShadow::new(it.light, &it.maps)).collect()
    }
}

/// Where one map lies in the world.
struct Fit {
    origin: Vec3,
    clip_from_offset: Mat4,
    end: f32,
}

fn looking(direction: Vec3) -> Mat4 {
    let direction = direction.normalize();
    look_to_mat4(Vec3::ZERO, direction, direction.any_orthonormal_vector())
}

/// Each holds a sphere round its slice of a perspective view.
fn cascades(sun: &Light, camera: &Camera, aspect: f32, ends: &[f32]) -> Vec<Fit> {
    let projection = camera.clip_from_view(aspect);
    let spread = projection.x_axis.x.recip().hypot(projection.y_axis.y.recip());
    let starts = std::iter::once(&0.0).chain(ends);
    let fit = |(&start, &end): (&f32, &f32)| {
        let radius = (end * spread).hypot((end - start) / 2.0);
        let near = -radius - CASTER_REACH;
        let projection = vulkan::orthographic(-radius, radius, -radius, radius, near, radius);
        let origin = camera.position + camera.forward() * start.midpoint(end);
        Fit { origin, clip_from_offset: projection * looking(sun.direction), end }
    };
    starts.zip(ends).map(fit).collect()
}

fn faces(lamp: &Light) -> Vec<Fit> {
    let face = |direction, angle| {
        let projection = vulkan::perspective(angle, 1.0, LAMP_NEAR, lamp.range);
        let clip_from_offset = projection * looking(direction);
        Fit { origin: lamp.position, clip_from_offset, end: f32::INFINITY }
    };
    match lamp.kind {
        LightKind::Spot => vec![face(lamp.direction, 2.0 * lamp.cone[1])],
        _ => Vec3::AXES
            .iter()
            .flat_map(|&axis| [axis, -axis])
            .map(|it| face(it, FRAC_PI_2))
            .collect(),
    }
}
