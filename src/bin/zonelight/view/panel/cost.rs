//! Each pass's time, the frame's counts, and memory.

use egui::{Align2, Color32, Sense, TextStyle, Ui, vec2};
use zonelight::{Object, Stats};

use crate::view::{
    edit::{Editor, Kind},
    theme,
};

/// Seconds over which times are averaged, so that they can be read.
const SMOOTHING: f32 = 0.5;
const MIB: f32 = (1 << 20) as f32;

/// In milliseconds.
#[derive(Default)]
pub struct Cost {
    /// A still scene is otherwise not drawn again, and its times do not settle.
    pub draws_every_frame: bool,
    frame: f32,
    recording: f32,
    passes: Vec<(&'static str, f32)>,
}

impl Cost {
    pub fn add(&mut self, seconds: f32, stats: &Stats) {
        let share = if self.draws_every_frame { (seconds / SMOOTHING).min(1.0) } else { 1.0 };
        let smooth = |old: f32, new: f32| old + (new - old) * share;
        self.frame = smooth(self.frame, seconds * 1e3);
        self.recording = smooth(self.recording, stats.record_time.as_secs_f32() * 1e3);
        let passes = stats.passes.iter().map(|pass| {
            let old = self.passes.iter().find(|(name, _)| *name == pass.name);
            (pass.name, old.map_or(pass.milliseconds, |&(_, old)| smooth(old, pass.milliseconds)))
        });
        self.passes = passes.collect();
    }

    pub fn show(&mut self, ui: &mut Ui, stats: &Stats, editor: &Editor) {
        ui.checkbox(&mut self.draws_every_frame, "draw every frame, to time it");
        ui.spacing_mut().item_spacing.y = 1.0;
        theme::heading(ui, "Time");
        line(ui, "frame", format!("{:.2} ms", self.frame), None);
        line(ui, "recording, on the CPU", format!("{:.2} ms", self.recording), None);
        bars(ui, "passes, on the GPU", self.passes.iter().copied(), "ms", theme::AMBER);

        theme::heading(ui, "Counts");
        let [zones, lights] = [Kind::Zone, Kind::Light].map(|kind| editor.all(kind).count());
        let items = [editor.scene().count::<Object>(), zones, lights];
        line(ui, "objects, zones, lights", items.map(|it| it.to_string()).join(", "), None);
        let counts = [
            ("draw commands", stats.draw_calls),
            ("objects classified", stats.classified + stats.reclassified),
            ("shadow maps drawn", stats.shadow_maps_drawn),
            ("mask texels painted", stats.painted_texels),
            ("pipelines built", stats.pipelines_built),
        ];
        let troubles = [
            ("lights with no shadow map", stats.shadows_over_budget),
            ("pixels that dropped haze", stats.haze_dropped),
        ];
        for (name, count) in counts.into_iter().chain(troubles.into_iter().filter(|it| it.1 > 0)) {
            line(ui, name, count.to_string(), None);
        }
        line(ui, "uploaded", format!("{:.1} KiB", stats.uploaded_bytes as f32 / 1024.0), None);

        theme::heading(ui, "Memory");
        let memory = stats.memory.iter().filter(|(_, bytes)| *bytes > 0);
        let memory =
            memory.map(|(it, bytes)| (format!("{it:?}").to_lowercase(), *bytes as f32 / MIB));
        bars(ui, "on the device", memory, "MiB", theme::BLUE);
    }
}

/// A total, and each part's share of it.
fn bars(
    ui: &mut Ui,
    name: &str,
    parts: impl Iterator<Item = (impl AsRef<str>, f32)> + Clone,
    unit: &str,
    color: Color32,
) {
    let total = parts.clone().fold(0.0, |total, (_, amount)| total + amount);
    line(ui, name, format!("{total:.2} {unit}"), None);
    for (name, amount) in parts {
        let share = amount / total.max(f32::MIN_POSITIVE);
        line(ui, &format!("    {}", name.as_ref()), format!("{amount:.2}"), Some((share, color)));
    }
}

fn line(ui: &mut Ui, name: &str, value: String, bar: Option<(f32, Color32)>) {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), 15.0), Sense::hover());
    let (painter, visuals, font) =
        (ui.painter(), ui.visuals(), TextStyle::Body.resolve(ui.style()));
    if let Some((share, color)) = bar {
        let start = row.lerp_inside([0.4, 0.3]);
        let track = egui::Rect::from_min_size(start, vec2(row.width() * 0.42, 6.0));
        painter.rect_filled(track, 2.0, theme::WELL);
        painter.rect_filled(track.split_left_right_at_fraction(share).0, 2.0, color);
    }
    let name_color = if bar.is_some() { visuals.weak_text_color() } else { visuals.text_color() };
    painter.text(row.left_center(), Align2::LEFT_CENTER, name, font.clone(), name_color);
    painter.text(row.right_center(), Align2::RIGHT_CENTER, value, font, visuals.text_color());
}
