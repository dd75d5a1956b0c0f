//! Opens renderings.

use zonelight::{ImageState, Rect, ash::vk};

use super::{Gpu, Image};

const MOST_COLORS: usize = 8;

/// Images that are cleared, and then drawn to.
#[derive(Clone, Copy)]
pub struct Rendering<'a> {
    pub colors: &'a [Image],
    /// Takes the mean of the first colour's samples.
    pub resolved: Option<&'a Image>,
    pub depth: &'a Image,
    pub farthest: f32,
}

impl Gpu {
    /// Runs `draw` in a rendering over the whole of its images. They are left as attachments.
    pub fn render(
        &self,
        commands: vk::CommandBuffer,
        rendering: Rendering<'_>,
        draw: impl FnOnce(),
    ) {
        let attach = |image: &Image, state: ImageState| {
            self.transition(commands, image, ImageState::UNDEFINED, state);
            let info = vk::RenderingAttachmentInfo::default().image_view(image.view);
            info.image_layout(state.layout).load_op(vk::AttachmentLoadOp::CLEAR)
        };
        let as_color = |image| attach(image, ImageState::COLOR_ATTACHMENT);
        let mut colors = [vk::RenderingAttachmentInfo::default(); MOST_COLORS];
        for (info, image) in colors.iter_mut().zip(rendering.colors) {
            *info = as_color(image);
        }
        if let Some(resolved) = rendering.resolved.map(as_color) {
            colors[0] = colors[0]
                .resolve_mode(vk::ResolveModeFlags::AVERAGE)
                .resolve_image_view(resolved.image_view)
                .resolve_image_layout(resolved.image_layout);
        }
        let depth_stencil = vk::ClearDepthStencilValue { depth: rendering.farthest, stencil: 0 };
        let depth = attach(rendering.depth, ImageState::DEPTH_ATTACHMENT)
            .clear_value(vk::ClearValue { depth_stencil });

        let area = Rect::new([0, 0], rendering.depth.size);
        let info = vk::RenderingInfo::default()
            .render_area(rect_2d(area))
            .layer_count(1)
            .color_attachments(&colors[..rendering.colors.len()])
            .depth_attachment(&depth);
        // SAFETY: the buffer is recording, and the attachments are in their layouts.
        unsafe { self.device.cmd_begin_rendering(commands, &info) };
        self.confine(commands, area);
        draw();
        // SAFETY: the rendering is open.
        unsafe { self.device.cmd_end_rendering(commands) };
    }

    /// Sets the viewport and the scissor.
    pub fn confine(&self, commands: vk::CommandBuffer, area: Rect) {
        let [x, y] = area.origin.as_vec2().to_array();
        let [width, height] = area.size.as_vec2().to_array();
        let viewport = vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 };
        // SAFETY: the buffer is recording.
        unsafe {
            self.device.cmd_set_viewport(commands, 0, &[viewport]);
            self.device.cmd_set_scissor(commands, 0, &[rect_2d(area)]);
        }
    }
}

fn rect_2d(Rect { origin, size }: Rect) -> vk::Rect2D {
    let offset = vk::Offset2D { x: origin.x as i32, y: origin.y as i32 };
    vk::Rect2D { offset, extent: vk::Extent2D { width: size.x, height: size.y } }
}
