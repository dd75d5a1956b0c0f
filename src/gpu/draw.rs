//! Opens renderings, and draws in them.

use ash::vk;

use super::{Access, BufferRef, Formats, ImageRef, Program, Recorder, Variant};
use crate::{error::Result, scene::Rect};

/// What an attachment starts as.
#[derive(Debug, Clone, Copy)]
pub enum Load {
    Keep,
    /// Anything: every pixel that will be read is drawn.
    Discard,
    ClearDepth(f32),
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Attachments<'a> {
    pub area: Rect,
    pub colors: [Option<(ImageRef<'a>, Load)>; 2],
    pub depth: Option<(ImageRef<'a>, Load)>,
}

impl<'a> Attachments<'a> {
    pub fn color(image: ImageRef<'a>, load: Load, area: Rect) -> Self {
        Self { area, colors: [Some((image, load)), None], depth: None }
    }

    pub fn depth(image: ImageRef<'a>, load: Load, area: Rect) -> Self {
        Self { area, colors: [None; 2], depth: Some((image, load)) }
    }
}

impl Recorder {
    /// Runs `draw` in a rendering whose viewport is `area`, with no culling and no depth test.
    /// Everything that it reads must have been declared already.
    pub fn render(
        &mut self,
        attachments: &Attachments<'_>,
        draw: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let Attachments { area, colors, depth } = *attachments;
        let mut attach = |attachment: Option<(ImageRef<'_>, Load)>, access: Access| {
            let info = vk::RenderingAttachmentInfo::default();
            let Some((image, load)) = attachment else { return (vk::Format::UNDEFINED, info) };
            self.need_image(image, access);
            let info = info
                .image_view(image.view)
                .image_layout(access.layout)
                .store_op(vk::AttachmentStoreOp::STORE);
            let info = match load {
                Load::Keep => info.load_op(vk::AttachmentLoadOp::LOAD),
                Load::Discard => info.load_op(vk::AttachmentLoadOp::DONT_CARE),
                Load::ClearDepth(depth) => {
                    let depth_stencil = vk::ClearDepthStencilValue { depth, stencil: 0 };
                    info.load_op(vk::AttachmentLoadOp::CLEAR)
                        .clear_value(vk::ClearValue { depth_stencil })
                }
            };
            (image.format, info)
        };
        let colors = colors.map(|color| attach(color, Access::COLOR_ATTACHMENT));
        let (depth_format, depth) = attach(depth, Access::DEPTH_ATTACHMENT);
        self.flush();

        self.formats = Formats { colors: colors.map(|(format, _)| format), depth: depth_format };
        let colors = colors.map(|(_, info)| info);
        let info = vk::RenderingInfo::default()
            .render_area(rect_2d(area))
            .layer_count(1)
            .color_attachments(&colors[..self.formats.used_colors().len()])
            .depth_attachment(&depth);
        let [[x, y], [width, height]] =
            [area.origin, area.size].map(|pair| pair.as_vec2().to_array());
        let viewport = vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 };
        // SAFETY: the attachments are in their layouts, and hold the area.
        unsafe {
            self.gpu.device.cmd_begin_rendering(self.commands, &info);
            self.gpu.device.cmd_set_viewport(self.commands, 0, &[viewport]);
        }
        self.scissor(area);
        self.depth_test(vk::CompareOp::ALWAYS, 0.0);

        let drawn = draw(self);
        // SAFETY: the rendering is open.
        unsafe { self.gpu.device.cmd_end_rendering(self.commands) };
        (self.formats, self.unset_depth_test) = Default::default();
        drawn
    }

    /// Covers the attachments with one triangle.
    pub fn fullscreen(
        &mut self,
        attachments: &Attachments<'_>,
        (program, variant): (&'static Program, Variant),
        sets: &[vk::DescriptorSet],
        constants: &impl bytemuck::Pod,
    ) -> Result {
        self.render(attachments, |this| {
            this.bind(program, variant, sets)?;
            this.push(constants);
            this.draw(3, 1);
            Ok(())
        })
    }

    pub fn scissor(&mut self, area: Rect) {
        // SAFETY: the buffer is recording.
        unsafe { self.gpu.device.cmd_set_scissor(self.commands, 0, &[rect_2d(area)]) };
    }

    pub fn cull(&mut self, mode: vk::CullModeFlags, front: vk::FrontFace) {
        // SAFETY: the buffer is recording.
        unsafe {
            self.gpu.device.cmd_set_cull_mode(self.commands, mode);
            self.gpu.device.cmd_set_front_face(self.commands, front);
        }
    }

    /// For the whole of a rendering, before its first program is bound. `slope_bias` is in texels
    /// of a triangle's own depth slope.
    pub fn depth_test(&mut self, compare: vk::CompareOp, slope_bias: f32) {
        self.unset_depth_test = Some((compare, slope_bias));
    }

    /// Waits until a pipeline of ours is bound. In a host's, this state may be static, and some
    /// drivers would then not restore it when the host binds that pipeline again.
    pub(super) fn set_dynamic_state(&mut self) {
        let Some((compare, slope_bias)) = self.unset_depth_test.take() else { return };
        self.cull(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
        // SAFETY: the buffer is recording.
        unsafe {
            self.gpu.device.cmd_set_depth_compare_op(self.commands, compare);
            self.gpu.device.cmd_set_depth_bias(self.commands, 0.0, 0.0, slope_bias);
        }
    }

    /// The indices are 32 bits wide.
    pub fn bind_geometry<const N: usize>(
        &mut self,
        streams: [BufferRef<'_>; N],
        indices: BufferRef<'_>,
    ) {
        let (buffers, offsets) =
            (streams.map(|stream| stream.raw), streams.map(|stream| stream.offset));
        // SAFETY: the buffers have these usages.
        unsafe {
            self.gpu.device.cmd_bind_vertex_buffers(self.commands, 0, &buffers, &offsets);
            self.gpu.device.cmd_bind_index_buffer(
                self.commands,
                indices.raw,
                indices.offset,
                vk::IndexType::UINT32,
            );
        }
    }

    pub fn draw(&mut self, vertices: u32, instances: u32) {
        self.draw_calls += 1;
        // SAFETY: a graphics program is bound that reads no vertex buffer.
        unsafe { self.gpu.device.cmd_draw(self.commands, vertices, instances, 0, 0) };
    }

    pub fn draw_indexed(&mut self, indices: std::ops::Range<u32>) {
        self.draw_calls += 1;
        // SAFETY: the caller has checked the indices against the vertices that are bound.
        unsafe {
            self.gpu.device.cmd_draw_indexed(
                self.commands,
                indices.len() as u32,
                1,
                indices.start,
                0,
                0,
            )
        };
    }

    pub fn draw_indirect(&mut self, draws: BufferRef<'_>, range: std::ops::Range<u32>) {
        let (stride, most) = (
            size_of::<vk::DrawIndexedIndirectCommand>() as u32,
            self.gpu.limits.max_draw_indirect_count,
        );
        for first in range.clone().step_by(most as usize) {
            self.draw_calls += 1;
            let (offset, count) =
                (draws.offset + u64::from(first * stride), (range.end - first).min(most));
            // SAFETY: each draw stays within its mesh's indices and its batch's instances.
            unsafe {
                self.gpu.device.cmd_draw_indexed_indirect(
                    self.commands,
                    draws.raw,
                    offset,
                    count,
                    stride,
                )
            };
        }
    }
}

fn rect_2d(Rect { origin, size }: Rect) -> vk::Rect2D {
    let offset = vk::Offset2D { x: origin.x as i32, y: origin.y as i32 };
    vk::Rect2D { offset, extent: vk::Extent2D { width: size.x, height: size.y } }
}
