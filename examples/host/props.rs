//! The engine's own objects, and the buffers that it draws them from.

use std::{f32::consts::TAU, ops::Range};

use bytemuck::{Pod, Zeroable};
use zonelight::{
    Aabb, Bounds, Material, Mesh, Object, ObjectId, Scene, Stage, Zoning,
    ash::{Device, vk},
    glam::{Affine3A, Mat4, Vec2, Vec3, Vec4},
};

use super::{Buffer, Gpu, Pipeline, Result};

/// A mesh that fills a 1 m cube about the origin.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form {
    Cube,
    Sphere,
    Column,
    Cone,
}

impl Form {
    const ALL: [Self; 4] = [Self::Cube, Self::Sphere, Self::Column, Self::Cone];

    fn mesh(self) -> Mesh {
        match self {
            Self::Cube => Mesh::cube(),
            Self::Sphere => Mesh::sphere(),
            Self::Column => lathe(&[[0.0, 0.5], [0.5, 0.5], [0.5, -0.5], [0.0, -0.5]]),
            Self::Cone => lathe(&[[0.0, 0.5], [0.5, -0.5], [0.0, -0.5]]),
        }
    }
}

/// Turns an outline of radii and heights about y, from the top down.
fn lathe(outline: &[[f32; 2]]) -> Mesh {
    const SECTORS: u32 = 32;
    let mut mesh = Mesh::default();
    for edge in outline.windows(2) {
        let ends = [edge[0], edge[1]].map(Vec2::from);
        let normal = (ends[1] - ends[0]).perp().normalize();
        let first = mesh.positions.len() as u32;
        for sector in 0..=SECTORS {
            let (x, z) = (TAU * sector as f32 / SECTORS as f32).sin_cos();
            let turned = |flat: Vec2| Vec3::new(flat.x * x, flat.y, flat.x * z);
            mesh.positions.extend(ends.map(turned));
            mesh.normals.extend([turned(normal); 2]);
        }
        let square = |sector| [0, 1, 2, 2, 1, 3].map(|corner| first + 2 * sector + corner);
        mesh.indices.extend((0..SECTORS).flat_map(square));
    }
    mesh
}

#[derive(Debug, Clone, Copy)]
pub struct Prop {
    pub form: Form,
    pub transform: Affine3A,
    /// The engine's shaders read its colour, emissive, roughness and metallic.
    pub material: Material,
    pub zoning: Zoning,
}

impl Prop {
    pub fn new(
        form: Form,
        center: impl Into<Vec3>,
        size: impl Into<Vec3>,
        material: Material,
    ) -> Self {
        let transform =
            Affine3A::from_translation(center.into()) * Affine3A::from_scale(size.into());
        Self { form, transform, material, zoning: Zoning::Center }
    }

    /// A lamp's glass would shut its own light in.
    pub fn casts(&self) -> bool {
        self.material.emissive == Vec3::ZERO
    }

    /// For zonelight to classify, where the scene does not hold the prop.
    pub fn bounds(&self) -> Bounds {
        Bounds::new(self.transform, Aabb::centered(Vec3::ONE), self.zoning)
    }

    /// Adds an object for each prop. One that is not `visible` is only given a zone.
    pub fn add_all(props: &[Self], scene: &mut Scene, visible: bool) -> Result<Vec<ObjectId>> {
        let meshes: Vec<_> = Form::ALL
            .iter()
            .map(|form| scene.add(form.mesh()))
            .collect::<std::result::Result<_, _>>()?;
        let add = |prop: &Self| {
            let object =
                Object::new(meshes[prop.form as usize], scene.add(prop.material)?, prop.transform);
            let casts = prop.casts();
            Ok(scene.add(
                object.with_zoning(prop.zoning).with_visible(visible).with_cast_shadows(casts),
            )?)
        };
        props.iter().map(add).collect()
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    world_from_local: Mat4,
    color_roughness: Vec4,
    emissive_metallic: Vec4,
    object: [u32; 4],
}

pub struct Props {
    device: Device,
    vertices: Buffer,
    indices: Buffer,
    instances: Buffer,
    /// Each prop's indices.
    draws: Vec<Range<u32>>,
}

impl Props {
    /// Each prop comes with the object index that its shaders give to zonelight.
    pub fn new<'a>(gpu: &Gpu, props: impl IntoIterator<Item = (u32, &'a Prop)>) -> Result<Self> {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        let forms = Form::ALL.map(|form| {
            let (mesh, first) = (form.mesh(), indices.len() as u32);
            indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
            let corners = mesh.positions.iter().zip(&mesh.normals);
            vertices.extend(
                corners.map(|(position, normal)| [position.extend(1.0), normal.extend(0.0)]),
            );
            first..indices.len() as u32
        });
        let instance = |(object, Prop { form, transform, material, .. }): (u32, &Prop)| {
            let instance = Instance {
                world_from_local: (*transform).into(),
                color_roughness: material.color.extend(material.roughness),
                emissive_metallic: material.emissive.extend(material.metallic),
                object: [object, 0, 0, 0],
            };
            (instance, forms[*form as usize].clone())
        };
        let (instances, draws): (Vec<_>, _) = props.into_iter().map(instance).unzip();
        Ok(Self {
            device: gpu.device.clone(),
            vertices: gpu.buffer(&vertices)?,
            indices: gpu.buffer(&indices)?,
            instances: gpu.buffer(&instances)?,
            draws,
        })
    }

    /// What `prop.vert` reads: two vectors for each vertex, and an [`Instance`].
    pub fn vertex_input()
    -> ([vk::VertexInputBindingDescription; 2], [vk::VertexInputAttributeDescription; 9]) {
        use vk::VertexInputRate as Rate;
        let bindings =
            [(0, size_of::<[Vec4; 2]>(), Rate::VERTEX), (1, size_of::<Instance>(), Rate::INSTANCE)];
        let bindings = bindings.map(|(binding, stride, input_rate)| {
            vk::VertexInputBindingDescription { binding, stride: stride as u32, input_rate }
        });
        let attributes = std::array::from_fn(|location| {
            let (location, binding) = (location as u32, u32::from(location >= 2));
            let format =
                if location < 8 { vk::Format::R32G32B32A32_SFLOAT } else { vk::Format::R32_UINT };
            vk::VertexInputAttributeDescription {
                location,
                binding,
                format,
                offset: 16 * (location - 2 * binding),
            }
        });
        (bindings, attributes)
    }

    /// Draws into a stage that zonelight's renderer has opened.
    pub fn draw_in(&self, stage: &Stage, pipeline: &Pipeline) {
        let (viewpoint, depth) =
            ((stage.clip_from_offset, stage.origin), (stage.depth_compare, stage.slope_bias));
        self.draw(stage.commands, pipeline, Some(stage.descriptor_set), viewpoint, depth);
    }

    /// Draws into an open rendering that suits `pipeline`, and has its viewport and scissor.
    pub fn draw(
        &self,
        commands: vk::CommandBuffer,
        pipeline: &Pipeline,
        zonelight_set: Option<vk::DescriptorSet>,
        (clip_from_offset, origin): (Mat4, Vec3),
        (depth_compare, slope_bias): (vk::CompareOp, f32),
    ) {
        let (device, graphics) = (&self.device, vk::PipelineBindPoint::GRAPHICS);
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = clip_from_offset;
        let viewpoint = [x_axis, y_axis, z_axis, w_axis, origin.extend(0.0)];
        // SAFETY: the rendering is open, and each draw stays within its buffers.
        unsafe {
            device.cmd_bind_pipeline(commands, graphics, pipeline.raw);
            if let Some(set) = zonelight_set {
                device.cmd_bind_descriptor_sets(
                    commands,
                    graphics,
                    pipeline.layout,
                    0,
                    &[set],
                    &[],
                );
            }
            device.cmd_push_constants(
                commands,
                pipeline.layout,
                vk::ShaderStageFlags::VERTEX,
                0,
                bytemuck::bytes_of(&viewpoint),
            );
            device.cmd_set_depth_compare_op(commands, depth_compare);
            device.cmd_set_depth_bias(commands, 0.0, 0.0, slope_bias);
            device.cmd_bind_vertex_buffers(
                commands,
                0,
                &[self.vertices.raw, self.instances.raw],
                &[0; 2],
            );
            device.cmd_bind_index_buffer(commands, self.indices.raw, 0, vk::IndexType::UINT32);
            for (instance, indices) in (0..).zip(&self.draws) {
                device.cmd_draw_indexed(
                    commands,
                    indices.len() as u32,
                    1,
                    indices.start,
                    0,
                    instance,
                );
            }
        }
    }
}
