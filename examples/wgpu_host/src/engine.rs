//! A small forward renderer in plain wgpu. It knows nothing of the air.

use std::borrow::Cow;

use image::RgbaImage;
use wgpu::{TextureFormat as Format, TextureUsages as Usage, util::DeviceExt};
use zonelight::{
    Mesh, bytemuck,
    glam::{
        Affine3A, Mat4, UVec2, Vec3, Vec4,
        camera::rh::{proj::directx, view::look_to_mat4},
    },
};

use crate::{
    Result,
    world::{Block, World},
};

const LIGHT_FORMAT: Format = Format::Rgba16Float;
const DEPTH_FORMAT: Format = Format::Depth32Float;
const SHADOW_SIDE: u32 = 2048;
/// Metres from the middle of the shadow map to its edge.
const SHADOW_REACH: f32 = 12.0;
/// The sky's box comes first.
const SKY_VERTICES: u32 = 36;

/// A position, a normal and a colour.
type Vertex = [Vec3; 3];

struct Pass {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
}

pub struct Engine {
    /// The lit surfaces and the sky, in linear light.
    pub light: wgpu::TextureView,
    pub depth: wgpu::TextureView,
    pub shadow_map: wgpu::TextureView,
    /// For the finished picture.
    pub picture: wgpu::TextureView,
    pub clip_from_view: Mat4,
    pub sun_from_world: Mat4,
    vertices: wgpu::Buffer,
    vertex_count: u32,
    shadows: Pass,
    sky: Pass,
    surfaces: Pass,
}

impl Engine {
    pub fn new(device: &wgpu::Device, world: &World, size: UVec2) -> Self {
        let (camera, sun) = (world.camera, world.scene.get(world.sun).expect("it was added"));
        let aspect = size.x as f32 / size.y as f32;
        let clip_from_view =
            directx::perspective(60f32.to_radians(), aspect, camera.near, camera.far);
        let view_from_world =
            Mat4::from_rotation_translation(camera.rotation, camera.position).inverse();
        let reach = SHADOW_REACH;
        let sun_from_world = directx::orthographic(-reach, reach, -reach, reach, -40.0, 40.0)
            * look_to_mat4(Vec3::ZERO, sun.direction.normalize(), Vec3::Y);

        let ambient = world.scene.default_zone().look.ambient;
        let [horizon, zenith] = world.sky;
        let (to_sun, sunlight) = (-sun.direction.normalize(), sun.color * sun.intensity);
        let matrices = [clip_from_view * view_from_world, sun_from_world];
        let mut frame: Vec<Vec4> = bytemuck::cast_slice(&matrices).to_vec();
        frame.extend(
            [camera.position, to_sun, sunlight, ambient, horizon, zenith].map(|it| it.extend(1.0)),
        );
        let frame = buffer(device, bytemuck::cast_slice(&frame), wgpu::BufferUsages::UNIFORM);
        let vertices = vertices(&world.blocks);

        let shadow_map = texture(device, DEPTH_FORMAT, UVec2::splat(SHADOW_SIDE));
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let resources = [
            frame.as_entire_binding(),
            wgpu::BindingResource::TextureView(&shadow_map),
            wgpu::BindingResource::Sampler(&sampler),
        ];
        let module = shaders(device);
        Self {
            shadows: Pass::new(device, &module, ("place_for_sun", None), true, &resources[..1]),
            sky: Pass::new(
                device,
                &module,
                ("place_sky", Some("shade_sky")),
                false,
                &resources[..1],
            ),
            surfaces: Pass::new(device, &module, ("place", Some("shade")), true, &resources),
            light: texture(device, LIGHT_FORMAT, size),
            depth: texture(device, DEPTH_FORMAT, size),
            picture: texture(device, Format::Rgba8UnormSrgb, size),
            shadow_map,
            clip_from_view,
            sun_from_world,
            vertices: buffer(device, bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX),
            vertex_count: vertices.len() as u32,
        }
    }

    pub fn draw(&self, device: &wgpu::Device) -> wgpu::CommandBuffer {
        let mut encoder = device.create_command_encoder(&Default::default());
        let blocks = SKY_VERTICES..self.vertex_count;
        let mut pass = self.begin(&mut encoder, None, &self.shadow_map);
        self.shadows.draw(&mut pass, blocks.clone());
        drop(pass);

        let mut pass = self.begin(&mut encoder, Some(&self.light), &self.depth);
        self.sky.draw(&mut pass, 0..SKY_VERTICES);
        self.surfaces.draw(&mut pass, blocks);
        drop(pass);

        // wgpu clears any texture that it has not seen written, before it reads it.
        drop(encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(cleared(&self.picture))],
            ..Default::default()
        }));
        encoder.finish()
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        color: Option<&wgpu::TextureView>,
        depth: &wgpu::TextureView,
    ) -> wgpu::RenderPass<'a> {
        let colors: Vec<_> = color.into_iter().map(|view| Some(cleared(view))).collect();
        let depth_ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colors,
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(depth_ops),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass
    }

    /// Its width is a multiple of 64, as wgpu's copies need.
    pub fn read_picture(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<RgbaImage> {
        let texture = self.picture.texture();
        let (width, height) = (texture.width(), texture.height());
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = buffer(device, &vec![0; (4 * width * height) as usize], usage);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
        queue.submit([encoder.finish()]);

        buffer.map_async(wgpu::MapMode::Read, .., |mapped| mapped.expect("the buffer can be read"));
        device.poll(wgpu::PollType::wait_indefinitely())?;
        let bytes = buffer.get_mapped_range(..).to_vec();
        Ok(RgbaImage::from_raw(width, height, bytes).expect("every texel was read"))
    }
}

impl Pass {
    fn new(
        device: &wgpu::Device,
        module: &wgpu::ShaderModule,
        (vertex, fragment): (&str, Option<&str>),
        writes_depth: bool,
        resources: &[wgpu::BindingResource<'_>],
    ) -> Self {
        let targets = [Some(LIGHT_FORMAT.into())];
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(vertex),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: &[wgpu::VertexBufferLayout {
                    array_stride: size_of::<Vertex>() as u64,
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3],
                }],
            },
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(writes_depth),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: fragment.map(|name| wgpu::FragmentState {
                module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        });
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(vertex),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &Vec::from_iter((0..).zip(resources.iter().cloned()).map(entry)),
        });
        Self { pipeline, bindings }
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, vertices: std::ops::Range<u32>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.draw(vertices, 0..1);
    }
}

/// Parsed here, so that the SPIR-V does not name WGSL as its source: older validation layers do not
/// know the language.
fn shaders(device: &wgpu::Device) -> wgpu::ShaderModule {
    let parsed = wgpu::naga::front::wgsl::parse_str(include_str!("engine.wgsl"));
    let source = wgpu::ShaderSource::Naga(Cow::Owned(parsed.expect("the shader is valid")));
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}

/// The sky's box, and then every block in the world's space.
fn vertices(blocks: &[Block]) -> Vec<Vertex> {
    let cube = &Mesh::cube();
    let sky = Block { transform: Affine3A::IDENTITY, color: Vec3::ZERO };
    let corners = |&Block { transform, color }: &Block| {
        cube.indices.iter().map(move |&index| {
            let position = transform.transform_point3(cube.positions[index as usize]);
            [position, transform.transform_vector3(cube.normals[index as usize]).normalize(), color]
        })
    };
    [&sky].into_iter().chain(blocks).flat_map(corners).collect()
}

fn buffer(device: &wgpu::Device, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

fn texture(device: &wgpu::Device, format: Format, size: UVec2) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

fn cleared(view: &wgpu::TextureView) -> wgpu::RenderPassColorAttachment<'_> {
    wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    }
}
