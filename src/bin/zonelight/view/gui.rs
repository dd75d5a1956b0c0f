//! Feeds a window's events to egui, and turns what it paints into an [`Overlay`].

use std::time::Duration;

use egui::{Context, TextureId, Ui, ViewportId, epaint::Primitive};
use winit::{event::WindowEvent, window::Window};
use zonelight::{
    Rect, SceneError, TexelFormat, Texture,
    glam::Vec2,
    standalone::{Overlay, OverlayVertex},
};

/// Ample for the font's atlas, which is the only texture.
const ATLAS_SIDE: usize = 2048;

pub struct Gui {
    pub context: Context,
    input: egui_winit::State,
    pub overlay: Overlay,
    /// How long after the last run egui wants another, if nothing happens.
    pub rest: Duration,
}

impl Gui {
    pub fn new(window: &Window) -> Result<Self, SceneError> {
        let (context, scale) = (Context::default(), Some(window.scale_factor() as f32));
        let (viewport, side) = (ViewportId::ROOT, Some(ATLAS_SIDE));
        let input = egui_winit::State::new(context.clone(), viewport, window, scale, None, side);
        let overlay = Overlay::new(Texture::blank([1, 1], TexelFormat::Rgba8)?)?;
        Ok(Self { context, input, overlay, rest: Duration::ZERO })
    }

    /// Returns whether what is shown may change.
    pub fn handle(&mut self, window: &Window, event: &WindowEvent) -> bool {
        self.input.on_window_event(window, event).repaint
    }

    /// Whether keys are for a number that is being typed, or a colour picker that is open.
    pub fn has_keyboard(&self) -> bool {
        self.context.egui_wants_keyboard_input() || egui::Popup::is_any_open(&self.context)
    }

    pub fn run(&mut self, window: &Window, show: impl FnMut(&mut Ui)) -> Result<(), SceneError> {
        let mut output = self.context.run_ui(self.input.take_egui_input(window), show);
        self.input.handle_platform_output(window, output.platform_output);
        self.rest = output
            .viewport_output
            .get(&ViewportId::ROOT)
            .map_or(Duration::MAX, |it| it.repaint_delay);
        let has_new_glyphs = output.textures_delta.set.contains_key(&TextureId::default());
        output.textures_delta.clear();
        if has_new_glyphs {
            let atlas = self.context.fonts(|fonts| fonts.image());
            let texels: Vec<_> = atlas.pixels.iter().map(egui::Color32::to_array).collect();
            let size = atlas.size.map(|side| side as u32);
            self.overlay = Overlay::new(Texture::flat(size, TexelFormat::Rgba8, &texels)?)?;
        }

        self.overlay.clear();
        let scale = output.pixels_per_point;
        let pixels = |point: egui::Pos2| Vec2::new(point.x, point.y) * scale;
        for part in self.context.tessellate(output.shapes, scale) {
            let Primitive::Mesh(mesh) = part.primitive else { continue };
            let vertices = mesh.vertices.iter().map(|vertex| OverlayVertex {
                position: pixels(vertex.pos),
                uv: Vec2::new(vertex.uv.x, vertex.uv.y),
                color: vertex.color.to_array(),
            });
            let [min, max] =
                [part.clip_rect.min, part.clip_rect.max].map(|it| pixels(it).round().as_uvec2());
            let clip = Rect::new(min, max.saturating_sub(min));
            self.overlay.push(&vertices.collect::<Vec<_>>(), &mesh.indices, Some(clip))?;
        }
        Ok(())
    }
}
