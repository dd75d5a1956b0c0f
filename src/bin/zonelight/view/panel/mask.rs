//! The light masks' controls.

use egui::Ui;
use zonelight::{
    Band, Billow, Boundary, DarkFog, FillLight, GroundFog, LocalLights, MaskId, Rim, Scene,
    SceneError, glam::Vec3,
};

use super::form::Form;

/// The colour that a fog or a band starts with, so that switching it on shows something.
const MIST: Vec3 = Vec3::new(0.05, 0.07, 0.11);

pub fn show(ui: &mut Ui, scene: &mut Scene) -> Result<(), SceneError> {
    let Some(id) = choose(ui, scene) else {
        ui.weak("This scene has no [mask].");
        return Ok(());
    };
    let old = *scene.get(id)?;
    let mut mask = old;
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
    if mask == old { Ok(()) } else { scene.replace(id, mask).map(drop) }
}

/// With several masks, it shows a button for each.
fn choose(ui: &mut Ui, scene: &Scene) -> Option<MaskId> {
    let (key, count) = (ui.id().with("chosen mask"), scene.masks().count());
    let mut chosen = ui.data(|data| data.get_temp(key)).filter(|&it| it < count).unwrap_or(0);
    if count > 1 {
        ui.horizontal_wrapped(|ui| {
            for number in 0..count {
                ui.selectable_value(&mut chosen, number, format!("mask[{number}]"));
            }
        });
        ui.data_mut(|data| data.insert_temp(key, chosen));
    }
    scene.masks().nth(chosen).map(|(id, _)| id)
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
