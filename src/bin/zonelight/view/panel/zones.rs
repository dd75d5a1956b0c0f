//! The list of zones, the controls of one, and its outline in the scene.

use egui::{Button, Painter, Rect, ScrollArea, Stroke, Ui, vec2};
use zonelight::{
    Aabb, Camera, Haze, HazeBillow, HeightFog, Look, Scene, SceneError, Zone, ZoneId, ZoneShape,
    assets::SceneFile, glam::Affine3A,
};

use super::{super::verdict::zone_name, form::Form, theme};

/// Points.
const ROW_HEIGHT: f32 = 18.0;
const LIST_HEIGHT: f32 = 120.0;

#[derive(Default)]
pub struct Zones {
    /// `None` is the default zone.
    selected: Option<ZoneId>,
    /// Whether the list should scroll to it.
    is_new: bool,
}

impl Zones {
    pub fn select(&mut self, zone: Option<ZoneId>) {
        *self = Self { selected: zone, is_new: true };
    }

    /// Selects the zone of the same name in a reloaded file.
    pub fn follow(&mut self, old: &SceneFile, new: &SceneFile) {
        let name = self.selected.map(|zone| zone_name(&old.scene, Some(zone)));
        let is_same = |zone: &ZoneId| Some(zone_name(&new.scene, Some(*zone))) == name;
        self.selected = new.zones.iter().copied().find(is_same);
    }

    pub fn show(&mut self, ui: &mut Ui, file: &mut SceneFile) -> Result<(), SceneError> {
        self.list(ui, file);
        let scene = &mut file.scene;
        let Some(handle) = self.selected else {
            let mut zone = *scene.default_zone();
            look_controls(ui, &mut zone.look);
            return scene.set_default_zone(zone);
        };
        let mut zone = scene.get(handle)?.clone();
        look_controls(ui, &mut zone.look);
        shape_controls(ui, &mut zone);
        // An untouched zone must not show in the counts as an edit.
        if zone != *scene.get(handle)? {
            scene.replace(handle, zone)?;
        }
        Ok(())
    }

    fn list(&mut self, ui: &mut Ui, SceneFile { scene, zones, .. }: &SceneFile) {
        let mut list = ScrollArea::vertical().max_height(LIST_HEIGHT).auto_shrink([false, true]);
        if std::mem::take(&mut self.is_new) {
            let above = zones.iter().position(|&zone| Some(zone) == self.selected).unwrap_or(0);
            let pitch = ROW_HEIGHT + ui.spacing().item_spacing.y;
            list = list.vertical_scroll_offset(above as f32 * pitch);
        }
        list.show_rows(ui, ROW_HEIGHT, zones.len() + 1, |ui, rows| {
            for zone in rows.map(|row| row.checked_sub(1).map(|place| zones[place])) {
                let priority = zone.and_then(|zone| scene.get(zone).ok()).map(|it| it.priority);
                let row = Button::selectable(zone == self.selected, zone_name(scene, zone))
                    .shortcut_text(priority.map_or(String::new(), |it| format!("priority {it}")))
                    .min_size(vec2(ui.available_width(), ROW_HEIGHT))
                    .truncate();
                if ui.add(row).clicked() {
                    self.selected = zone;
                }
            }
        });
    }

    /// Draws the selected zone's wireframe over the picture, which fills `whole`.
    pub fn outline(&self, painter: &Painter, whole: Rect, scene: &Scene, camera: &Camera) {
        let Some(zone) = self.selected.and_then(|zone| scene.get(zone).ok()) else { return };
        let view_from_zone = Affine3A::from_rotation_translation(camera.rotation, camera.position)
            .inverse()
            * Affine3A::from(zone.transform);
        let clip_from_view = camera.clip_from_view(whole.aspect_ratio());
        zone.wireframe(|ends| {
            let ends = ends.map(|end| view_from_zone.transform_point3(end));
            let [from, to] = ends.map(|end| -end.z - camera.near);
            if from.max(to) <= 0.0 {
                return;
            }
            let on_near_plane = ends[0].lerp(ends[1], from / (from - to));
            let line = [(ends[0], from), (ends[1], to)].map(|(end, ahead)| {
                let ndc =
                    clip_from_view.project_point3(if ahead < 0.0 { on_near_plane } else { end });
                whole.center() + vec2(ndc.x, ndc.y) * whole.size() / 2.0
            });
            painter.line_segment(line, Stroke::new(1.5, theme::AMBER));
        });
    }
}

fn look_controls(ui: &mut Ui, look: &mut Look) {
    Form::section(ui, "Light", |form| {
        form.color("ambient", &mut look.ambient);
        form.optional("ambient_ground", &mut look.ambient_ground, look.ambient, |form, color| {
            form.color("  color", color);
        });
        if look.texture.is_some() {
            form.flag("texture_lighting", &mut look.texture_lighting);
        }
        form.bits("light_mask", &mut look.light_mask);
        form.bits("shadow_mask", &mut look.shadow_mask);
    });
    Form::section(ui, "Fog", |form| {
        form.color("color", &mut look.fog.color);
        form.number("start", &mut look.fog.start);
        form.amount("end", &mut look.fog.end);
        form.amount("sun_scatter", &mut look.fog.sun_scatter);
        form.optional("height_fog", &mut look.height_fog, HeightFog::default(), |form, band| {
            form.number("  level", &mut band.level);
            form.amount("  scale", &mut band.scale);
            form.amount("  ramp", &mut band.ramp);
        });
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

fn blend_controls(form: &mut Form<'_>, key: &str, width: &mut f32, faces: &mut Option<[f32; 6]>) {
    let Some(widths) = faces else { return form.amount(key, width) };
    for (axis, pair) in ["x", "y", "z"].into_iter().zip(widths.chunks_mut(2)) {
        form.amounts(&format!("{key} {axis}"), pair);
    }
}

fn shape_controls(ui: &mut Ui, zone: &mut Zone) {
    Form::section(ui, "Shape", |form| {
        form.text("shape", zone.shape.name());
        form.numbers("position", zone.transform.position.as_mut());
        let (center, mut size) = (zone.bounds.center(), zone.bounds.size());
        if !matches!(zone.shape, ZoneShape::Prism(_) | ZoneShape::Hull(_)) {
            form.amounts("size", size.as_mut());
        }
        if size != zone.bounds.size() {
            zone.bounds = Aabb::new(center - size / 2.0, center + size / 2.0);
        }
        form.number("priority", &mut zone.priority);
        blend_controls(form, "blend", &mut zone.blend, &mut zone.blend_faces);
        form.flag("blend_inward", &mut zone.blend_inward);
        form.flag("inherit fog", &mut zone.inherit_fog);
        form.share("mask_strength", &mut zone.mask_strength);
        form.bits("zone_mask", &mut zone.zone_mask);
        form.flag("enabled", &mut zone.enabled);
        form.flag("override", &mut zone.r#override);
        form.flag("gradient", &mut zone.gradient);
        form.flag("sheltered", &mut zone.sheltered);
        form.flag("parallax", &mut zone.parallax);
    });
}
