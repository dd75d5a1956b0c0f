//! The tools that add lights, the list of them, and the controls of one.

use egui::Ui;
use zonelight::{Light, LightKind, glam::Vec3};

use super::{commands::tool_row, form::Form, list::List};
use crate::{
    Result,
    view::{
        edit::{Editor, Kind, Thing},
        tools::{Tool, Tools},
        words::LIGHT_KINDS,
    },
};

pub fn show(ui: &mut Ui, editor: &mut Editor, list: &mut List, tools: &mut Tools) -> Result {
    tool_row(ui, editor, tools, &[(Tool::Lamp, "Lamp"), (Tool::Spot, "Spot"), (Tool::Sun, "Sun")]);
    let ids: Vec<_> = editor.all(Kind::Light).map(|(id, _)| id).collect();
    let Some(Thing::Light(mut light)) = list.show(ui, editor, &ids)? else { return Ok(()) };
    let kind = light.kind;
    Form::of(ui, editor.selected, |ui| {
        Form::section(ui, "Light", |form| controls(form, &mut light))
    });
    if light.kind != kind {
        drop_what_it_cannot_have(&mut light);
    }
    editor.set(editor.selected, light)
}

fn controls(form: &mut Form<'_>, light: &mut Light) {
    form.choice("type", &mut light.kind, LIGHT_KINDS);
    form.color("color", &mut light.color);
    form.amount("intensity", &mut light.intensity);
    form.flag("shadows", &mut light.shadows);
    if light.kind != LightKind::Point {
        form.numbers("direction", light.direction.as_mut());
    }
    if light.kind == LightKind::Spot {
        form.half_angles("cone", &mut light.cone);
    }
    if light.kind == LightKind::Directional {
        form.flag("fill", &mut light.fill);
        form.color("bounce", &mut light.bounce);
    } else {
        form.numbers("position", light.position.as_mut());
        form.amount("range", &mut light.range);
        form.flag("hide_in_dark", &mut light.hide_in_dark);
    }
    form.amount("scatter", &mut light.scatter);
    form.flag("bake", &mut light.bake);
    form.bits("light_mask", &mut light.light_mask);
    form.bits("view_mask", &mut light.view_mask);
}

fn drop_what_it_cannot_have(light: &mut Light) {
    if light.kind == LightKind::Directional {
        (light.hide_in_dark, light.hide_until_explored) = (false, false);
    } else {
        (light.fill, light.bounce) = (false, Vec3::ZERO);
    }
}
