//! Rows of controls, named by the scene file's keys. None changes a value until it is touched.

use std::{ops::RangeInclusive, sync::Arc};

use egui::{
    ComboBox, DragValue, Grid, Key, RichText, Slider, SliderClamping, TextEdit, Ui, emath::Numeric,
};
use zonelight::glam::{Quat, Vec3};

use crate::view::{
    edit::{Id, tidy},
    theme, words,
};

/// Points.
pub const KEY_WIDTH: f32 = 98.0;

pub struct Form<'a>(&'a mut Ui);

impl Form<'_> {
    pub fn section(ui: &mut Ui, title: &str, rows: impl FnOnce(&mut Form<'_>)) {
        theme::heading(ui, title);
        Grid::new(title).num_columns(2).min_row_height(16.0).show(ui, |ui| rows(&mut Form(ui)));
    }

    /// The controls of one of several things. What is typed for it never goes to the next.
    pub fn of<T>(ui: &mut Ui, thing: Id, sections: impl FnOnce(&mut Ui) -> T) -> T {
        ui.push_id(thing, sections).inner
    }

    fn row<T>(&mut self, key: &str, controls: impl FnOnce(&mut Ui) -> T) -> T {
        self.0.horizontal(|ui| {
            ui.set_width(KEY_WIDTH);
            ui.label(RichText::new(key).weak());
        });
        let shown = self.0.horizontal(controls).inner;
        self.0.end_row();
        shown
    }

    pub fn text(&mut self, key: &str, value: impl ToString) {
        self.row(key, |ui| ui.label(value.to_string()));
    }

    /// An empty one is none.
    pub fn name(&mut self, key: &str, value: &mut Option<Arc<str>>) {
        self.row(key, |ui| {
            let id = ui.id().with(key);
            let so_far = ui.data_mut(|data| data.remove_temp::<String>(id));
            let mut text = so_far.unwrap_or_else(|| value.as_deref().unwrap_or_default().into());
            let field = ui.add(TextEdit::singleline(&mut text).id(id).desired_width(160.0));
            if field.has_focus() {
                ui.data_mut(|data| data.insert_temp(id, text));
            } else if field.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape)) {
                *value = (!text.is_empty()).then(|| text.into());
            }
        });
    }

    pub fn choice<T: Clone + PartialEq>(
        &mut self,
        key: &str,
        value: &mut T,
        choices: &[(T, &str)],
    ) {
        self.row(key, |ui| {
            let list = ComboBox::from_id_salt(key).width(160.0).height(320.0).truncate();
            list.selected_text(words::of(choices, value.clone())).show_ui(ui, |ui| {
                for (choice, word) in choices {
                    ui.selectable_value(value, choice.clone(), *word);
                }
            });
        });
    }

    pub fn rotation(&mut self, key: &str, value: &mut Quat) {
        let mut degrees = tidy::degrees_of(*value);
        self.row(key, |ui| {
            for angle in degrees.as_mut() {
                ui.add(typed(angle).speed(0.5).suffix("°"));
            }
        });
        if degrees != tidy::degrees_of(*value) {
            *value = tidy::rotation_of(degrees.map(|angle| tidy::rounded(angle, 100.0)));
        }
    }

    /// Radians, shown as degrees up to 90.
    pub fn half_angles(&mut self, key: &str, angles: &mut [f32]) {
        self.row(key, |ui| {
            for angle in angles {
                let mut degrees = tidy::rounded(angle.to_degrees(), 100.0);
                let control = typed(&mut degrees).speed(0.2).suffix("°").range(0.0..=90.0);
                if ui.add(control.clamp_existing_to_range(false)).changed() {
                    *angle = tidy::rounded(degrees, 100.0).to_radians();
                }
            }
        });
    }

    pub fn flag(&mut self, key: &str, value: &mut bool) {
        self.row(key, |ui| ui.checkbox(value, ""));
    }

    pub fn slider(&mut self, key: &str, value: &mut f32, range: RangeInclusive<f32>) {
        self.row(key, |ui| {
            ui.add(
                Slider::new(value, range)
                    .clamping(SliderClamping::Edits)
                    .update_while_editing(false),
            )
        });
    }

    /// From 0 to 1.
    pub fn share(&mut self, key: &str, value: &mut f32) {
        self.slider(key, value, 0.0..=1.0);
    }

    /// Of either sign.
    pub fn number(&mut self, key: &str, value: &mut impl Numeric) {
        self.row(key, |ui| ui.add(typed(value).speed(0.05)));
    }

    /// Not negative.
    pub fn amount(&mut self, key: &str, value: &mut f32) {
        self.row(key, |ui| ui.add(amount(value)));
    }

    pub fn bits(&mut self, key: &str, value: &mut u32) {
        self.row(key, |ui| ui.add(typed(value).hexadecimal(8, false, true).prefix("0x")));
    }

    pub fn numbers(&mut self, key: &str, values: &mut [f32]) {
        self.row(key, |ui| {
            for value in values {
                ui.add(typed(value).speed(0.05));
            }
        });
    }

    pub fn amounts(&mut self, key: &str, values: &mut [f32]) {
        self.row(key, |ui| amounts(ui, values));
    }

    /// Linear RGB, which may pass 1.
    pub fn color(&mut self, key: &str, value: &mut Vec3) {
        self.row(key, |ui| {
            let mut picked = value.min(Vec3::ONE).to_array();
            if ui.color_edit_button_rgb(&mut picked).changed() {
                *value = Vec3::from(picked).map(|part| tidy::rounded(part, 1e4));
            }
            for part in value.as_mut() {
                ui.add(amount(part).max_decimals(3));
            }
        });
    }

    /// A switch, and under it the rows of the value while there is one.
    pub fn optional<T>(
        &mut self,
        key: &str,
        value: &mut Option<T>,
        first: T,
        rows: impl FnOnce(&mut Self, &mut T),
    ) {
        if self.row(key, |ui| ui.checkbox(&mut value.is_some(), "")).changed() {
            *value = value.is_none().then_some(first);
        }
        if let Some(value) = value {
            rows(self, value);
        }
    }
}

fn amounts(ui: &mut Ui, values: &mut [f32]) {
    for value in values {
        ui.add(amount(value));
    }
}

/// A drag changes it in proportion, so that one control suits 0.01 and 1000.
fn amount(value: &mut f32) -> DragValue<'_> {
    let speed = (*value * 0.01).clamp(0.002, 10.0);
    typed(value).speed(speed).range(0.0..=f32::INFINITY)
}

/// What is typed counts only once it is whole, since a scene may refuse the start of it.
fn typed(value: &mut impl Numeric) -> DragValue<'_> {
    DragValue::new(value).update_while_editing(false)
}
