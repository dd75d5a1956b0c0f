//! The panel's colours and spacing: lantern amber on night blue.

use egui::{Button, Color32, Context, Frame, Margin, RichText, Stroke, Theme, Ui, vec2};

pub const AMBER: Color32 = Color32::from_rgb(255, 184, 102);
pub const RED: Color32 = Color32::from_rgb(255, 128, 118);
pub const BLUE: Color32 = Color32::from_rgb(112, 156, 214);
pub const WELL: Color32 = Color32::from_rgb(33, 39, 53);
const NIGHT: Color32 = Color32::from_rgba_premultiplied(14, 17, 25, 244);

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.slider_width = 112.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.selection.bg_fill = Color32::from_rgb(104, 72, 36);
        visuals.selection.stroke.color = AMBER;
        visuals.slider_trailing_fill = true;
        visuals.window_fill = NIGHT;
        visuals.weak_text_color = Some(Color32::from_rgb(138, 148, 168));
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = WELL;
        widgets.noninteractive.fg_stroke.color = Color32::from_rgb(206, 212, 224);
        widgets.inactive.fg_stroke.color = widgets.noninteractive.fg_stroke.color;
        let lit = Color32::from_rgb(52, 61, 82);
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (lit, WELL);
        (widgets.hovered.bg_fill, widgets.hovered.weak_bg_fill) = (lit, lit);
    });
}

pub fn side() -> Frame {
    Frame::new().fill(NIGHT).inner_margin(Margin::symmetric(14, 12))
}

/// For what floats over the scene.
pub fn card(edge: Color32) -> Frame {
    side().corner_radius(6).stroke(Stroke::new(1.0, edge))
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text.to_uppercase()).size(10.5).extra_letter_spacing(1.0).color(BLUE));
}

/// A row of buttons of equal width, of which one at most is on.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, row: &[(T, &str)], framed: bool) {
    ui.columns(row.len(), |columns| {
        for (ui, &(option, name)) in columns.iter_mut().zip(row) {
            let is_on = *value == option;
            let button = Button::new(name).selected(is_on).frame_when_inactive(framed || is_on);
            if ui.add_sized([ui.available_width(), 20.0], button).clicked() {
                *value = option;
            }
        }
    });
}
