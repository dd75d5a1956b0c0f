//! The tools that add zones, the list of them, and the controls of one.

use egui::{Button, Ui};
use zonelight::{Aabb, Fog, Haze, HazeBillow, HeightFog, Look, Prism, Probes, Zone, ZoneShape};

use super::{commands::tool_row, form::Form, list::List};
use crate::{
    Result,
    view::{
        edit::{Id, Kind, Thing, tidy},
        project::Project,
        theme,
        tools::{Tool, Tools},
    },
};

pub fn show(ui: &mut Ui, project: &mut Project, list: &mut List, tools: &mut Tools) -> Result {
    let shapes = [
        (Tool::Box, "Box"),
        (Tool::Sphere, "Sphere"),
        (Tool::Cylinder, "Cylinder"),
        (Tool::Prism, "Prism"),
    ];
    tool_row(ui, &project.editor, tools, &shapes);
    let may_fit = project.editor.has_scene_file() && !project.fitter.is_busy();
    let one = Button::new("Fit a room").selected(tools.in_hand() == Some(Tool::Room));
    match theme::buttons(ui, [(may_fit, one), (may_fit, Button::new("Fit all rooms"))]) {
        Some(0) => tools.toggle(Tool::Room),
        Some(_) => project.fit(None)?,
        None => {}
    }

    let editor = &mut project.editor;
    let zones = editor.all(Kind::Zone).map(|(id, _)| id);
    let ids: Vec<_> = [Id::DEFAULT_ZONE].into_iter().chain(zones).collect();
    let chosen = list.show(ui, editor, &ids)?;
    Form::of(ui, editor.selected, |ui| match chosen {
        Some(Thing::DefaultZone(mut zone)) => {
            look_controls(ui, &mut zone.look, None);
            editor.set(Id::DEFAULT_ZONE, zone)
        }
        Some(Thing::Zone(mut zone)) => {
            let shaped = shape_controls(ui, &mut zone);
            look_controls(ui, &mut zone.look, Some(&mut zone.inherit_fog));
            bake_controls(ui, &mut zone);
            rank_controls(ui, &mut zone);
            shaped.and_then(|()| editor.set(editor.selected, zone))
        }
        _ => Ok(()),
    })
}

/// The default zone has no fog round it to inherit.
fn look_controls(ui: &mut Ui, look: &mut Look, inherits_fog: Option<&mut bool>) {
    Form::section(ui, "Light", |form| {
        form.color("ambient", &mut look.ambient);
        form.optional("ambient_ground", &mut look.ambient_ground, look.ambient, |form, color| {
            form.color("  color", color);
        });
        if look.texture.is_some() {
            form.flag("texture_lighting", &mut look.texture_lighting);
            form.amount("  intensity", &mut look.texture_intensity);
        }
        form.amount("exposure", &mut look.exposure);
        form.bits("light_mask", &mut look.light_mask);
        form.bits("shadow_mask", &mut look.shadow_mask);
    });
    Form::section(ui, "Air", |form| {
        fog_controls(form, look, inherits_fog);
        form.optional("haze", &mut look.haze, Haze::new(look.fog.color, 0.05), |form, haze| {
            form.color("  color", &mut haze.color);
            form.amounts("  density", haze.density.as_mut());
            blend_controls(form, "  blend", &mut haze.blend, &mut haze.blend_faces);
            form.amount("  falloff", &mut haze.falloff);
            form.number("  level", &mut haze.level);
            form.color("  scatter", &mut haze.scatter);
            form.slider("  anisotropy", &mut haze.anisotropy, -0.9..=0.9);
            form.optional("  billow", &mut haze.billow, HazeBillow::default(), |form, billow| {
                form.share("    amount", &mut billow.amount);
                form.amount("    size", &mut billow.size);
                form.numbers("    wind", billow.wind.as_mut());
            });
        });
    });
}

#[derive(Clone, Copy, PartialEq)]
enum FogKind {
    Own,
    None,
    Inherited,
}

fn fog_controls(form: &mut Form<'_>, look: &mut Look, inherits: Option<&mut bool>) {
    let before = match inherits {
        Some(true) => FogKind::Inherited,
        _ if look.fog == Fog::NONE => FogKind::None,
        _ => FogKind::Own,
    };
    let kinds =
        [(FogKind::Own, "its own"), (FogKind::None, "none"), (FogKind::Inherited, "inherit")];
    let mut kind = before;
    form.choice("fog", &mut kind, if inherits.is_some() { &kinds } else { &kinds[..2] });
    if kind != before {
        look.fog = if kind == FogKind::None { Fog::NONE } else { Fog::default() };
        look.height_fog.take_if(|_| kind == FogKind::Inherited);
        inherits.into_iter().for_each(|inherits| *inherits = kind == FogKind::Inherited);
    }
    if kind == FogKind::Own {
        form.color("  color", &mut look.fog.color);
        form.number("  start", &mut look.fog.start);
        form.amount("  end", &mut look.fog.end);
        form.amount("  sun_scatter", &mut look.fog.sun_scatter);
    }
    if kind != FogKind::Inherited {
        form.optional("height_fog", &mut look.height_fog, HeightFog::default(), |form, band| {
            form.number("  level", &mut band.level);
            form.amount("  scale", &mut band.scale);
            form.amount("  ramp", &mut band.ramp);
        });
    }
}

fn blend_controls(form: &mut Form<'_>, key: &str, width: &mut f32, faces: &mut Option<[f32; 6]>) {
    let Some(widths) = faces else { return form.amount(key, width) };
    for (axis, pair) in ["x", "y", "z"].into_iter().zip(widths.chunks_mut(2)) {
        form.amounts(&format!("{key} {axis}"), pair);
    }
}

fn shape_controls(ui: &mut Ui, zone: &mut Zone) -> Result {
    let Aabb { min, max } = zone.bounds;
    let (mut size, mut heights) = (zone.bounds.size(), [min.y, max.y]);
    Form::section(ui, zone.shape.name(), |form| {
        form.name("name", &mut zone.name);
        form.numbers("position", zone.transform.position.as_mut());
        form.rotation("rotation", &mut zone.transform.rotation);
        match zone.shape {
            ZoneShape::Prism(_) => form.numbers("heights", &mut heights),
            ZoneShape::Hull(_) => form.numbers("scale", zone.transform.scale.as_mut()),
            _ => form.amounts("size", size.as_mut()),
        }
        blend_controls(form, "blend", &mut zone.blend, &mut zone.blend_faces);
        form.flag("blend_inward", &mut zone.blend_inward);
    });
    if size != zone.bounds.size() {
        let center = zone.bounds.center();
        let [min, max] = [center - size / 2.0, center + size / 2.0].map(tidy::cleaned);
        zone.bounds = Aabb::new(min, max);
    }
    if let (ZoneShape::Prism(prism), true) = (&zone.shape, heights != [min.y, max.y]) {
        *zone = zone.clone().with_shape(Prism::new(prism.points().iter().copied(), heights)?);
    }
    Ok(())
}

fn bake_controls(ui: &mut Ui, zone: &mut Zone) {
    Form::section(ui, "Baked light", |form| {
        form.optional("probes", &mut zone.probes, Probes::default(), |form, probes| {
            form.amount("  spacing", &mut probes.spacing);
            form.number("  rays", &mut probes.rays);
        });
        // A zone has one texture.
        if zone.look.texture.is_none() {
            let was_captured = zone.capture_at.is_some();
            form.optional("capture", &mut zone.capture_at, zone.bounds.center(), |form, at| {
                form.numbers("  capture_at", at.as_mut());
            });
            if zone.capture_at.is_some() != was_captured {
                zone.parallax = !was_captured;
            }
        }
        form.flag("parallax", &mut zone.parallax);
    });
}

fn rank_controls(ui: &mut Ui, zone: &mut Zone) {
    Form::section(ui, "Among the others", |form| {
        form.flag("enabled", &mut zone.enabled);
        form.number("priority", &mut zone.priority);
        form.flag("override", &mut zone.r#override);
        form.flag("gradient", &mut zone.gradient);
        form.flag("sheltered", &mut zone.sheltered);
        form.share("mask_strength", &mut zone.mask_strength);
        form.bits("zone_mask", &mut zone.zone_mask);
    });
}
