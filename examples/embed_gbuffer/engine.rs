//! The engine's geometry pass, into a G-buffer of its own layout.

use zonelight::{
    Atmosphere, AtmosphereView, Camera, Channel, GBuffer, ImageState, NormalEncoding, Scene,
    ash::vk::{self, Format},
    glam::UVec2,
};

use crate::host::{Gpu, Image, Pipeline, PipelineDesc, Props, Rendering, Result};

/// As `gbuffer.frag` writes them.
const COLOR_FORMATS: [Format; 4] = [
    Format::R8G8B8A8_SRGB,
    Format::A2B10G10R10_UNORM_PACK32,
    Format::R16G16B16A16_SFLOAT,
    Format::R32_UINT,
];
const DEPTH_FORMAT: Format = Format::D32_SFLOAT;

// The example takes one way, and the tests take both.
#[allow(dead_code)]
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lighting {
    /// zonelight lights the G-buffer.
    ByResolve,
    /// The engine's shader lights each surface with `zl_light`, and zonelight adds only the air.
    ByEngine,
}

pub struct Engine<'a> {
    gpu: &'a Gpu,
    lighting: Lighting,
    pipeline: Pipeline,
    colors: [Image; 4],
    depth: Image,
}

impl<'a> Engine<'a> {
    pub fn new(
        gpu: &'a Gpu,
        atmosphere: &Atmosphere,
        scene: &Scene,
        lighting: Lighting,
        size: UVec2,
    ) -> Result<Self> {
        let pipeline = gpu.pipeline(PipelineDesc {
            set_layout: atmosphere.descriptor_set_layout(),
            features: Atmosphere::features(scene),
            fragment: Some(include_str!("gbuffer.frag")),
            defines: if lighting == Lighting::ByEngine { &["LIT"] } else { &[] },
            color_formats: &COLOR_FORMATS,
            depth_format: DEPTH_FORMAT,
            ..PipelineDesc::default()
        })?;
        let [albedo, normals, light, objects] = COLOR_FORMATS.map(|format| gpu.image(format, size));
        let (colors, depth) =
            ([albedo?, normals?, light?, objects?], gpu.image(DEPTH_FORMAT, size)?);
        Ok(Self { gpu, lighting, pipeline, colors, depth })
    }

    /// Fills the G-buffer, and describes it for the resolve.
    pub fn draw(
        &self,
        commands: vk::CommandBuffer,
        view: &AtmosphereView<'_>,
        camera: &Camera,
        props: &Props,
    ) -> GBuffer {
        // This depth is standard. Any other convention needs only these two values changed.
        let depth_at =
            |metres: f32| view.clip_from_offset().project_point3(camera.forward() * metres).z;
        let is_reversed = depth_at(1.0) > depth_at(2.0);
        let (farthest, nearer) =
            if is_reversed { (0.0, vk::CompareOp::GREATER) } else { (1.0, vk::CompareOp::LESS) };
        let rendering =
            Rendering { colors: &self.colors, resolved: None, depth: &self.depth, farthest };
        self.gpu.render(commands, rendering, || {
            let viewpoint = (view.clip_from_offset(), camera.position);
            let set = Some(view.descriptor_set());
            props.draw(commands, &self.pipeline, set, viewpoint, (nearer, 0.0));
        });
        self.describe()
    }

    pub fn describe(&self) -> GBuffer {
        let depth = self.depth.lend(ImageState::DEPTH_ATTACHMENT, ImageState::SAMPLED);
        let [albedo, normals, light, objects] =
            self.colors.map(|image| image.lend(ImageState::COLOR_ATTACHMENT, ImageState::SAMPLED));
        let gbuffer = match self.lighting {
            Lighting::ByEngine => GBuffer::lit(depth, light).with_normals(normals),
            Lighting::ByResolve => GBuffer::unlit(depth, albedo, normals)
                .with_metallic(Channel::Image(albedo, 3))
                .with_roughness(Channel::Image(normals, 2))
                .with_emissive(light),
        };
        gbuffer.with_normal_encoding(NormalEncoding::UnsignedOctahedral).with_objects((objects, 0))
    }
}
