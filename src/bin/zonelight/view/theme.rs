//! The viewer's colours and spacing: lantern amber on night blue.

use egui::{
    Button, Color32, Context, Frame, Margin, Rect, RichText, Stroke, SurrenderFocusOn, Theme, Ui,
    style::ScrollStyle, vec2,
};

pub const AMBER: Color32 = Color32::from_rgb(255, 184, 102);
pub const RED: Color32 = Color32::from_rgb(255, 128, 118);
pub const BLUE: Color32 = Color32::from_rgb(112, 156, 214);
pub const WELL: Color32 = Color32::from_rgb(33, 39, 53);
const NIGHT: Color32 = Color32::from_rgba_premultiplied(14, 17, 25, 244);

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.options_mut(|options| {
        // Input is timed by the frame, so on a slow device any click would seem too long.
        options.input_options.max_click_duration = f64::INFINITY;
        // So that what was typed counts before the click does.
        options.input_options.surrender_focus_on = SurrenderFocusOn::Presses;
        options.zoom_with_keyboard = false;
    });
    context.global_style_mut(|style| {
        // Every step of an animation would draw the scene again.
        style.animation_time = 0.0;
        style.visuals.text_cursor.blink = false;
        style.spacing.item_spacing = vec2(6.0, 4.0);
        // A bar that shows only under the pointer would hide that a list goes on.
        style.spacing.scroll = ScrollStyle::thin();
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
pub fn card(ui: &Ui, edge: Color32) -> Frame {
    side().corner_radius(6).stroke(Stroke::new(unzoomed(ui, 1.0), edge))
}

/// Where cards lie, within the picture.
pub fn card_room(ui: &Ui, picture: Rect) -> Rect {
    picture.shrink(unzoomed(ui, 12.0))
}

/// A length that stays the same, and on whole pixels, as the panel shrinks.
fn unzoomed(ui: &Ui, points: f32) -> f32 {
    points / ui.ctx().zoom_factor()
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text.to_uppercase()).size(10.5).extra_letter_spacing(1.0).color(BLUE));
}

/// A row of tabs of equal width.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, row: &[(T, &str)]) {
    let names = row.iter().map(|&(option, name)| {
        let is_on = *value == option;
        (true, Button::new(name).selected(is_on).frame_when_inactive(is_on))
    });
    if let Some(clicked) = buttons(ui, names.collect::<Vec<_>>()) {
        *value = row[clicked].0;
    }
}

/// A row of buttons of equal width, each with whether it is enabled. Returns the one that is clicked.
pub fn buttons<'a>(ui: &mut Ui, row: impl Into<Vec<(bool, Button<'a>)>>) -> Option<usize> {
    let (row, gap) = (row.into(), 3.0);
    let width = (ui.available_width() + gap) / row.len() as f32 - gap;
    let mut clicked = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = gap;
        for (index, (is_enabled, button)) in row.into_iter().enumerate() {
            let added = ui.add_enabled_ui(is_enabled, |ui| ui.add_sized([width, 20.0], button));
            clicked = clicked.or(added.inner.clicked().then_some(index));
        }
    });
    clicked
}
