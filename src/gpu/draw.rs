//! Opens renderings, and draws in them.

use std::mem::offset_of;

use ash::vk;

use super::{
    Access, BufferRef, Formats, ImageRef, Program, Recorder, Variant,
    program::MOST_COLOR_ATTACHMENTS,
};
use crate::{error::Result, layout::object::Draw, scene::Rect};

/// What an attachment starts as.
#[derive(Debug, Clone, Copy)]
pub enum Load {
    Keep,
    /// Anything: every pixel that will be read is drawn.
    Discard,
    ClearDepth(f32),
    ClearToZero,
}

#[derive(Debug, Clone, Copy)]
pub struct Attachment<'a> {
    pub image: ImageRef<'a>,
    pub load: Load,
}

impl Attachment<'_> {
    fn info(self, layout: vk::ImageLayout) -> vk::RenderingAttachmentInfo<'static> {
        let info = vk::RenderingAttachmentInfo::default()
            .image_view(self.image.view)
            .image_layout(layout)
            .store_op(vk::AttachmentStoreOp::STORE);
        match self.load {
            Load::Keep => info.load_op(vk::AttachmentLoadOp::LOAD),
            Load::Discard => info.load_op(vk::AttachmentLoadOp::DONT_CARE),
            Load::ClearToZero => info.load_op(vk::AttachmentLoadOp::CLEAR),
            Load::ClearDepth(depth) => {
                let depth_stencil = vk::ClearDepthStencilValue { depth, stencil: 0 };
                info.load_op(vk::AttachmentLoadOp::CLEAR)
                    .clear_value(vk::ClearValue { depth_stencil })
            }
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Attachments<'a> {
    pub area: Rect,
    colors: [Option<Attachment<'a>>; MOST_COLOR_ATTACHMENTS],
    depth: Option<Attachment<'a>>,
    is_declared: bool,
    flags: vk::RenderingFlags,
}

impl<'a> Attachments<'a> {
    pub fn new(area: Rect) -> Self {
        let flags = vk::RenderingFlags::empty();
        Self { area, colors: Default::default(), depth: None, is_declared: false, flags }
    }

    /// Adds one after the others, unless it is `None`.
    pub fn with_color(mut self, color: impl Into<Option<Attachment<'a>>>) -> Self {
        self.colors[self.colors.iter().flatten().count()] = color.into();
        self
    }

    pub fn with_depth(self, depth: Attachment<'a>) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// The caller has declared their use, once for several renderings into different layers, so
    /// that no barrier comes between those.
    pub fn declared(self) -> Self {
        Self { is_declared: true, ..self }
    }

    /// The rendering is left for [`Recorder::resume_for_secondaries`] to go on with.
    pub fn suspending(self) -> Self {
        Self { flags: vk::RenderingFlags::SUSPENDING, ..self }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct DepthTest {
    pub compare: vk::CompareOp,
    /// In texels of a triangle's own depth slope.
    pub slope_bias: f32,
}

impl Recorder {
    /// Runs `draw` in a rendering whose viewport is `area`, with no culling and no depth test.
    /// Everything that it reads must have been declared already.
    pub fn render(
        &mut self,
        attachments: &Attachments<'_>,
        draw: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let Attachments { area, colors, depth, is_declared, flags } = *attachments;
        if !is_declared {
            colors
                .iter()
                .flatten()
                .for_each(|it| self.need_image(it.image, Access::COLOR_ATTACHMENT));
            depth.iter().for_each(|it| self.need_image(it.image, Access::DEPTH_ATTACHMENT));
        }
        self.flush();
        self.begin_rendering(attachments, flags);

        let [x, y] = area.origin.as_vec2().to_array();
        let [width, height] = area.size.as_vec2().to_array();
        let viewport = vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 };
        // SAFETY: the buffer is recording.
        self.command(|device, commands| unsafe {
            device.cmd_set_viewport(commands, 0, &[viewport])
        });
        self.scissor(area);
        self.depth_test(DepthTest { compare: vk::CompareOp::ALWAYS, slope_bias: 0.0 });
        let colors = colors.iter().flatten().map(|color| color.image.format);
        self.formats = Formats::new(colors, depth.map(|it| it.image.format).unwrap_or_default());

        let drawn = draw(self);
        // SAFETY: the rendering is open.
        self.command(|device, commands| unsafe { device.cmd_end_rendering(commands) });
        self.formats = Formats::default();
        self.unset_depth_test = None;
        drawn
    }

    /// Straight after a rendering of `attachments` that was suspending, runs `execute` in its second
    /// part. One part cannot hold both draws and secondary command buffers.
    pub fn resume_for_secondaries(
        &mut self,
        attachments: &Attachments<'_>,
        execute: impl FnOnce(),
    ) {
        use vk::RenderingFlags as Flags;
        self.begin_rendering(
            attachments,
            Flags::RESUMING | Flags::CONTENTS_SECONDARY_COMMAND_BUFFERS,
        );
        execute();
        // SAFETY: the rendering is open.
        self.command(|device, commands| unsafe { device.cmd_end_rendering(commands) });
    }

    fn begin_rendering(&mut self, attachments: &Attachments<'_>, flags: vk::RenderingFlags) {
        let Attachments { area, colors, depth, .. } = *attachments;
        let describe = |attachment: Option<Attachment<'_>>, access: Access| {
            attachment.map(|it| it.info(access.layout)).unwrap_or_default()
        };
        let color_infos = colors.map(|color| describe(color, Access::COLOR_ATTACHMENT));
        let depth_info = describe(depth, Access::DEPTH_ATTACHMENT);
        let info = vk::RenderingInfo::default()
            .flags(flags)
            .render_area(rect_2d(area))
            .layer_count(1)
            .color_attachments(&color_infos[..colors.iter().flatten().count()])
            .depth_attachment(&depth_info);
        // SAFETY: the attachments are in their layouts, and hold the area.
        self.command(|device, commands| unsafe { device.cmd_begin_rendering(commands, &info) });
    }

    /// Covers the attachments with one triangle.
    pub fn fullscreen(
        &mut self,
        attachments: &Attachments<'_>,
        program: &'static Program,
        variant: Variant,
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
        self.command(|device, commands| unsafe {
            device.cmd_set_scissor(commands, 0, &[rect_2d(area)])
        });
    }

    pub fn cull(&mut self, mode: vk::CullModeFlags, front: vk::FrontFace) {
        // SAFETY: the buffer is recording.
        self.command(|device, commands| unsafe {
            device.cmd_set_cull_mode(commands, mode);
            device.cmd_set_front_face(commands, front);
        });
    }

    /// For the whole of a rendering, before its first program is bound.
    pub fn depth_test(&mut self, test: DepthTest) {
        self.unset_depth_test = Some(test);
    }

    /// Waits until a pipeline of ours is bound. In a host's, this state may be static, and some
    /// drivers would then not restore it when the host binds that pipeline again.
    pub(super) fn set_dynamic_state(&mut self) {
        let Some(DepthTest { compare, slope_bias }) = self.unset_depth_test.take() else { return };
        self.cull(vk::CullModeFlags::NONE, vk::FrontFace::COUNTER_CLOCKWISE);
        // SAFETY: the buffer is recording.
        self.command(|device, commands| unsafe {
            device.cmd_set_depth_compare_op(commands, compare);
            device.cmd_set_depth_bias(commands, 0.0, 0.0, slope_bias);
        });
    }

    pub fn bind_vertices<const N: usize>(&mut self, streams: [BufferRef<'_>; N]) {
        let buffers = streams.map(|stream| stream.raw);
        let offsets = streams.map(|stream| stream.offset);
        // SAFETY: the buffers have this usage.
        self.command(|device, commands| unsafe {
            device.cmd_bind_vertex_buffers(commands, 0, &buffers, &offsets)
        });
    }

    /// The indices are 32 bits wide.
    pub fn bind_geometry<const N: usize>(
        &mut self,
        streams: [BufferRef<'_>; N],
        indices: BufferRef<'_>,
    ) {
        self.bind_vertices(streams);
        // SAFETY: the buffer has this usage.
        self.command(|device, commands| unsafe {
            device.cmd_bind_index_buffer(
                commands,
                indices.raw,
                indices.offset,
                vk::IndexType::UINT32,
            )
        });
    }

    pub fn draw(&mut self, vertices: u32, instances: u32) {
        self.draw_calls += 1;
        // SAFETY: a graphics program is bound, with any vertices that it reads.
        self.command(|device, commands| unsafe {
            device.cmd_draw(commands, vertices, instances, 0, 0)
        });
    }

    pub fn draw_indexed(&mut self, indices: std::ops::Range<u32>) {
        self.draw_calls += 1;
        // SAFETY: the caller has checked the indices against the vertices that are bound.
        self.command(|device, commands| unsafe {
            device.cmd_draw_indexed(commands, indices.len() as u32, 1, indices.start, 0, 0)
        });
    }

    /// Draws a whole run, whose first draw says how many are in use. The rest are empty, and a
    /// device with draw counts does not read them.
    pub fn draw_run(&mut self, draws: BufferRef<'_>, run: std::ops::Range<u32>) {
        let most = run.len() as u32;
        if !self.gpu.draw_count || most > self.gpu.limits.max_draw_indirect_count {
            return self.draw_indirect(draws, run);
        }
        self.draw_calls += 1;
        let stride = size_of::<Draw>() as u32;
        let first = draws.offset + u64::from(run.start * stride);
        let count = first + offset_of!(Draw, run_length) as u64;
        // SAFETY: the host enabled the feature, and otherwise as for `draw_indirect`.
        self.command(|device, commands| unsafe {
            let raw = draws.raw;
            device.cmd_draw_indexed_indirect_count(commands, raw, first, raw, count, most, stride)
        });
    }

    pub fn draw_indirect(&mut self, draws: BufferRef<'_>, range: std::ops::Range<u32>) {
        let stride = size_of::<Draw>() as u32;
        let most = self.gpu.limits.max_draw_indirect_count;
        for first in range.clone().step_by(most as usize) {
            self.draw_calls += 1;
            let offset = draws.offset + u64::from(first * stride);
            let count = (range.end - first).min(most);
            // SAFETY: each draw stays within its mesh's indices and its batch's instances.
            self.command(|device, commands| unsafe {
                device.cmd_draw_indexed_indirect(commands, draws.raw, offset, count, stride)
            });
        }
    }
}

fn rect_2d(Rect { origin, size }: Rect) -> vk::Rect2D {
    let offset = vk::Offset2D { x: origin.x as i32, y: origin.y as i32 };
    vk::Rect2D { offset, extent: vk::Extent2D { width: size.x, height: size.y } }
}
