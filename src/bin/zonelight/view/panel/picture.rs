//! The controls of the whole picture: what is shown, through which camera, and for which team.

use egui::Ui;
use zonelight::{
    DebugView, LightMask, Look, Occlusion, Scene, Zone,
    glam::{Vec2, Vec3},
};

use super::form::Form;
use crate::{
    Result,
    view::{
        edit::{Editor, Id, Kind, Thing},
        fly::Fly,
        words::TONEMAPS,
    },
};

const KEYS: [(&str, &str); 14] = [
    ("W A S D, Q E", "fly, sink and rise"),
    ("Shift, wheel", "hurry, set the speed"),
    ("drag", "look round, or pull a handle"),
    ("Ctrl drag", "snap"),
    ("click", "select"),
    ("right click", "remove a prism's corner"),
    ("B P F L", "box, prism, fit, lamp"),
    ("Ctrl D, Delete", "copy, delete"),
    ("Ctrl Z, Ctrl Y", "undo, redo"),
    ("Ctrl S, Ctrl B", "save, bake"),
    ("1 to 0", "choose a view"),
    ("R", "back to the file's camera"),
    ("H", "hide all this"),
    ("F12", "RenderDoc capture"),
];

pub struct Picture {
    /// The share of the window's size at which the scene is drawn.
    pub scale: f32,
    time_runs: bool,
}

impl Default for Picture {
    fn default() -> Self {
        Self { scale: 1.0, time_runs: true }
    }
}

impl Picture {
    /// Whether the wind moves anything.
    pub fn is_moving(&self, scene: &Scene) -> bool {
        let drifts = |look: &Look| {
            look.haze.and_then(|haze| haze.billow).is_some_and(|it| it.wind != Vec3::ZERO)
        };
        let mut billows = scene.masks().filter_map(|(_, mask)| mask.ground_fog?.billow);
        self.time_runs
            && (drifts(&scene.default_zone().look)
                || scene.iter::<Zone>().any(|(_, zone)| zone.enabled && drifts(&zone.look))
                || billows.any(|billow| billow.wind != Vec2::ZERO))
    }

    pub fn advance(&mut self, seconds: f32, scene: &mut Scene) {
        if self.is_moving(scene) {
            let later = scene.settings().with_time(scene.settings().time + f64::from(seconds));
            self.time_runs = scene.set_settings(later).is_ok();
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        fly: &mut Fly,
        view: &mut DebugView,
    ) -> Result {
        let Some(&Thing::Settings(mut settings)) = editor.get(Id::SETTINGS) else { return Ok(()) };
        Form::section(ui, "Render", |form| {
            form.choice("tonemap", &mut settings.tonemap, TONEMAPS);
            form.amount("exposure", &mut settings.exposure);
            form.share("bloom", &mut settings.bloom);
            form.flag("antialias", &mut settings.antialias);
            form.optional(
                "occlusion",
                &mut settings.occlusion,
                Occlusion::default(),
                |form, it| {
                    form.amount("  radius", &mut it.radius);
                    form.amount("  strength", &mut it.strength);
                },
            );
        });
        Form::section(ui, "In this window only", |form| {
            let views: Vec<_> = DebugView::ALL.iter().map(|&view| (view, view.name())).collect();
            form.choice("view", view, &views);
            choose_a_camera(form, editor, fly);
            choose_a_team(form, editor, fly);
            form.slider("render scale", &mut self.scale, 0.25..=1.0);
            form.flag("time runs", &mut self.time_runs);
            let target = fly.camera.position + fly.camera.forward() * 10.0;
            form.text("position", format!("{:.2}", fly.camera.position));
            form.text("target", format!("{target:.2}"));
            form.text("speed", format!("{:.2} m/s", fly.speed));
        });
        Form::section(ui, "Keys", |form| KEYS.iter().for_each(|(key, it)| form.text(key, *it)));
        editor.set(Id::SETTINGS, settings)
    }
}

fn choose_a_camera(form: &mut Form<'_>, Editor { file, .. }: &Editor, fly: &mut Fly) {
    if file.cameras.is_empty() {
        return;
    }
    let named = file.cameras.iter().map(|it| (Some(it.name.clone()), &*it.name));
    let cameras: Vec<_> = [(None, "the main one")].into_iter().chain(named).collect();
    let before = fly.home_name.clone();
    form.choice("camera", &mut fly.home_name, &cameras);
    if fly.home_name != before {
        fly.follow(file);
        fly.go_home();
    }
}

/// A team is the view mask of one or more of the scene's masks.
fn choose_a_team(form: &mut Form<'_>, editor: &Editor, fly: &mut Fly) {
    let mut teams = vec![(None, "the camera's".to_owned())];
    for (id, thing) in editor.all(Kind::Mask) {
        let &Thing::Mask(LightMask { view_mask, .. }) = thing else { continue };
        if view_mask != u32::MAX && teams.iter().all(|(team, _)| *team != Some(view_mask)) {
            teams.push((Some(view_mask), format!("{}, 0x{view_mask:X}", editor.label(id))));
        }
    }
    fly.team.take_if(|chosen| teams.iter().all(|(team, _)| *team != Some(*chosen)));
    if teams.len() > 1 {
        let teams: Vec<_> = teams.iter().map(|(team, name)| (*team, name.as_str())).collect();
        form.choice("team", &mut fly.team, &teams);
    }
}
