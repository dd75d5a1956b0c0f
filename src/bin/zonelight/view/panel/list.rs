//! A list of zones, lights or walls, to choose one from, copy it or delete it.

use egui::{Button, ScrollArea, Ui, vec2};
use zonelight::LightKind;

use crate::{
    Result,
    view::{
        edit::{Editor, Id, Thing},
        theme,
    },
};

/// Points.
const ROW_HEIGHT: f32 = 18.0;
const LIST_HEIGHT: f32 = 108.0;

#[derive(Default)]
pub struct List {
    /// It scrolls to a selection that was made elsewhere.
    last_selected: Option<Id>,
}

impl List {
    /// Returns the selected thing, if it is one of these.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, ids: &[Id]) -> Result<Option<Thing>> {
        let mut list = ScrollArea::vertical().max_height(LIST_HEIGHT).auto_shrink([false, true]);
        let place = ids.iter().position(|&id| id == editor.selected);
        if let Some(place) = place.filter(|_| self.last_selected != Some(editor.selected)) {
            let pitch = ROW_HEIGHT + ui.spacing().item_spacing.y;
            list = list.vertical_scroll_offset(place.saturating_sub(2) as f32 * pitch);
        }
        list.show_rows(ui, ROW_HEIGHT, ids.len(), |ui, rows| {
            for &id in &ids[rows] {
                let row = Button::selectable(id == editor.selected, editor.label(id))
                    .shortcut_text(editor.get(id).map(detail).unwrap_or_default())
                    .min_size(vec2(ui.available_width(), ROW_HEIGHT))
                    .truncate();
                if ui.add(row).clicked() {
                    editor.selected = id;
                }
            }
        });
        self.last_selected = Some(editor.selected);

        let chosen = editor.get(editor.selected).filter(|_| ids.contains(&editor.selected));
        if chosen.is_some_and(Thing::comes_and_goes) {
            let is_own = !editor.is_from_a_model(editor.selected);
            let row =
                [(editor.has_scene_file(), Button::new("Copy")), (is_own, Button::new("Delete"))];
            match theme::buttons(ui, row) {
                Some(0) => editor.copy(editor.selected)?,
                Some(_) => editor.delete(editor.selected)?,
                None => {}
            }
            if !is_own {
                ui.colored_label(theme::BLUE, "Part of a glTF model: changes are not saved.");
            }
        }
        Ok(editor.get(editor.selected).filter(|_| ids.contains(&editor.selected)).cloned())
    }
}

fn detail(thing: &Thing) -> String {
    match thing {
        Thing::Zone(zone) => format!("priority {}", zone.priority),
        Thing::Light(light) if light.kind == LightKind::Directional => {
            format!("{} lux", light.intensity)
        }
        Thing::Light(light) => format!("at {:.1}", light.position),
        Thing::Wall(wall) => format!("{:.1} m", wall.from.distance(wall.to)),
        _ => String::new(),
    }
}
