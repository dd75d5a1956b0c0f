//! The light masks' controls, and their walls.

use egui::Ui;
use zonelight::{
    Band, Billow, Boundary, DarkFog, FillLight, GroundFog, LightMask, LocalLights, Rim, Wall,
    glam::Vec3,
};

use super::{commands::tool_row, form::Form, list::List};
use crate::{
    Result,
    view::{
        edit::{Editor, Id, Kind, Thing},
        theme,
        tools::{Tool, Tools},
    },
};

/// The colour that a fog or a band starts with, so that switching it on shows something.
const MIST: Vec3 = Vec3::new(0.05, 0.07, 0.11);

#[derive(Default)]
pub struct Masks {
    /// In the file's order.
    chosen: usize,
}

impl Masks {
    pub fn chosen(&self, editor: &Editor) -> Option<Id> {
        editor.all(Kind::Mask).take(self.chosen + 1).last().map(|(id, _)| id)
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        list: &mut List,
        tools: &mut Tools,
    ) -> Result {
        if editor.all(Kind::Mask).count() > 1 {
            ui.horizontal_wrapped(|ui| {
                for (number, (id, _)) in editor.all(Kind::Mask).enumerate() {
                    ui.selectable_value(&mut self.chosen, number, editor.label(id));
                }
            });
        }
        let chosen = self.chosen(editor).and_then(|id| Some((id, editor.get(id)?)));
        let Some((id, &Thing::Mask(mut mask))) = chosen else {
            ui.weak("This scene has no [mask], and so no walls.");
            return Ok(());
        };
        let walls = show_walls(ui, editor, id, list, tools);
        Form::of(ui, id, |ui| controls(ui, &mut mask));
        editor.set(id, mask).and(walls)
    }
}

fn show_walls(
    ui: &mut Ui,
    editor: &mut Editor,
    mask: Id,
    list: &mut List,
    tools: &mut Tools,
) -> Result {
    theme::heading(ui, "Walls, which stop sight");
    tool_row(ui, editor, tools, &[(Tool::Walls { mask }, "Draw walls")]);
    let ids: Vec<_> = editor.walls_of(mask).map(|(id, _)| id).collect();
    let Some(Thing::Wall(mut wall)) = list.show(ui, editor, &ids)? else { return Ok(()) };
    Form::of(ui, editor.selected, |ui| wall_controls(ui, &mut wall));
    editor.set(editor.selected, wall)
}

fn wall_controls(ui: &mut Ui, wall: &mut Wall) {
    Form::section(ui, "Wall", |form| {
        form.numbers("from", wall.from.as_mut());
        form.numbers("to", wall.to.as_mut());
        let mut height = Some(wall.height).filter(|height| height.is_finite());
        form.optional("height", &mut height, 2.0, |form, height| form.amount("", height));
        wall.height = height.unwrap_or(f32::INFINITY);
    });
}

fn controls(ui: &mut Ui, mask: &mut LightMask) {
    Form::section(ui, "Mask", |form| {
        form.numbers("center", mask.center.as_mut());
        form.amounts("size", mask.size.as_mut());
        form.share("sun", &mut mask.sun);
        form.share("lit_sun", &mut mask.lit_sun);
        form.share("fill", &mut mask.fill);
        form.optional("fill_light", &mut mask.fill_light, FillLight::new(1.0), |form, light| {
            form.amount("  intensity", &mut light.intensity);
        });
        let cut = LocalLights::default();
        form.optional("local_lights", &mut mask.local_lights, cut, |form, cut| {
            form.number("  height", &mut cut.height);
            form.amount("  fade", &mut cut.fade);
        });
        if let Some(explored) = &mut mask.explored {
            form.share("explored", &mut explored.brightness);
        }
    });
    Form::section(ui, "Line", |form| {
        form.optional(
            "boundary",
            &mut mask.boundary,
            Boundary::default().with_level(0.5),
            boundary,
        );
    });
    Form::section(ui, "In the dark", |form| {
        let fog = GroundFog::new(MIST, 1.0, 2.0);
        form.optional("ground_fog", &mut mask.ground_fog, fog, ground_fog);
        form.optional("fog", &mut mask.fog, DarkFog::default(), dark_fog);
    });
}

fn boundary(form: &mut Form<'_>, boundary: &mut Boundary) {
    form.number("  level", &mut boundary.level);
    form.number("  scale", &mut boundary.scale);
    form.amount("  blend_width", &mut boundary.blend_width);
    form.optional("  band", &mut boundary.band, Band::new(2.0, MIST), |form, band| {
        form.amount("    width", &mut band.width);
        form.color("    color", &mut band.color);
        form.share("    opacity", &mut band.opacity);
    });
    form.optional("  rim", &mut boundary.rim, Rim::new(1.0, Vec3::ONE), |form, rim| {
        form.amount("    width", &mut rim.width);
        form.color("    color", &mut rim.color);
    });
}

fn ground_fog(form: &mut Form<'_>, fog: &mut GroundFog) {
    form.color("  color", &mut fog.color);
    form.amount("  density", &mut fog.density);
    form.amount("  height", &mut fog.height);
    form.amount("  softness", &mut fog.softness);
    form.amount("  depth", &mut fog.depth);
    form.share("  glow", &mut fog.glow);
    form.optional("  billow", &mut fog.billow, Billow::default(), |form, billow| {
        form.amount("    height", &mut billow.height);
        form.amount("    size", &mut billow.size);
        form.numbers("    wind", billow.wind.as_mut());
    });
}

fn dark_fog(form: &mut Form<'_>, fog: &mut DarkFog) {
    form.optional("  color", &mut fog.color, MIST, |form, color| form.color("", color));
    form.optional("  start", &mut fog.start, 0.0, |form, start| form.number("", start));
    form.optional("  end", &mut fog.end, 30.0, |form, end| form.amount("", end));
}
