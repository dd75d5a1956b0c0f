//! Everything that the viewer draws over the scene.

mod cost;
mod form;
mod mask;
mod messages;
mod pointer;
#[cfg(test)]
mod tests;
mod theme;
mod zones;

use egui::{Context, RichText, ScrollArea, Sense, Ui};
use zonelight::{DebugView, Scene, SceneError, Stats, assets::SceneFile, glam::Vec2};

use self::{cost::Cost, form::Form, messages::Messages, pointer::Pointer, zones::Zones};
use super::fly::Fly;

/// Points.
const WIDTH: f32 = 320.0;

const KEYS: [(&str, &str); 9] = [
    ("W A S D", "fly"),
    ("Q E", "sink, rise"),
    ("Shift, wheel", "hurry, set the speed"),
    ("drag", "look round"),
    ("click", "edit that zone"),
    ("1 to 9", "choose a view"),
    ("R", "back to the file's camera"),
    ("H", "hide all this"),
    ("F12", "RenderDoc capture"),
];

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Cost,
    Zones,
    Mask,
    Picture,
}

pub struct Panel {
    pub is_hidden: bool,
    pub view: DebugView,
    /// The share of the window's size at which the scene is drawn.
    pub scale: f32,
    pub messages: Messages,
    name: String,
    device: String,
    tab: Tab,
    time_runs: bool,
    cost: Cost,
    zones: Zones,
    pointer: Pointer,
}

impl Panel {
    pub fn new(context: &Context, name: String, device: String, view: DebugView) -> Self {
        theme::apply(context);
        Self {
            is_hidden: false,
            view,
            scale: 1.0,
            messages: Messages::default(),
            name,
            device,
            tab: Tab::Cost,
            time_runs: true,
            cost: Cost::default(),
            zones: Zones::default(),
            pointer: Pointer::default(),
        }
    }

    /// Lets go of one scene's handles, as another takes its place.
    pub fn follow(&mut self, old: &SceneFile, new: &SceneFile) {
        self.zones.follow(old, new);
        self.pointer = Pointer::default();
    }

    pub fn advance(&mut self, seconds: f32, stats: &Stats, scene: &mut Scene) {
        self.cost.add(seconds, stats);
        let later = scene.settings().with_time(scene.settings().time + f64::from(seconds));
        self.time_runs = self.time_runs && scene.set_settings(later).is_ok();
    }

    pub fn show(&mut self, ui: &mut Ui, file: &mut SceneFile, fly: &mut Fly, stats: &Stats) {
        let whole = ui.max_rect();
        if !self.is_hidden {
            let side = egui::Panel::right("panel").exact_size(WIDTH).resizable(false);
            side.frame(theme::side()).show(ui, |ui| self.side(ui, file, fly, stats));
        }

        let rest = ui.available_rect_before_wrap();
        let response = ui.interact(rest, "scene".into(), Sense::CLICK | Sense::DRAG);
        fly.turn(Vec2::new(response.drag_delta().x, response.drag_delta().y));
        if response.hovered() {
            fly.scroll(ui.input(|input| input.smooth_scroll_delta.y));
        }
        self.messages.show(ui, rest);
        if self.is_hidden {
            return;
        }

        if self.tab == Tab::Zones {
            self.zones.outline(&ui.painter_at(rest), whole, &file.scene, &fly.camera);
        }
        if let Some(point) = response.hover_pos().filter(|_| !response.dragged()) {
            match self.pointer.show(ui, [whole, rest], point, &file.scene, &fly.camera) {
                Ok(zone) if response.clicked() => {
                    self.zones.select(zone);
                    self.tab = Tab::Zones;
                }
                Ok(_) => {}
                Err(error) => self.messages.refuse(error),
            }
        }
    }

    fn side(&mut self, ui: &mut Ui, file: &mut SceneFile, fly: &Fly, stats: &Stats) {
        ui.add(egui::Label::new(RichText::new(&self.name).heading().strong()).truncate());
        ui.add(egui::Label::new(RichText::new(&self.device).small().weak()).truncate());
        ui.add_space(6.0);
        let views: Vec<_> = DebugView::ALL.iter().map(|&view| (view, view.name())).collect();
        views.chunks(3).for_each(|row| theme::choice(ui, &mut self.view, row, true));
        ui.add_space(8.0);
        let tabs = [
            (Tab::Cost, "Cost"),
            (Tab::Zones, "Zones"),
            (Tab::Mask, "Mask"),
            (Tab::Picture, "Picture"),
        ];
        theme::choice(ui, &mut self.tab, &tabs, false);
        ui.separator();

        let page = ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false);
        let edited = page.show(ui, |ui| match self.tab {
            Tab::Cost => {
                self.cost.show(ui, stats, &file.scene);
                Ok(())
            }
            Tab::Zones => self.zones.show(ui, file),
            Tab::Mask => mask::show(ui, &mut file.scene),
            Tab::Picture => self.picture(ui, &mut file.scene, fly),
        });
        if let Err(error) = edited.inner {
            self.messages.refuse(error);
        }
    }

    fn picture(&mut self, ui: &mut Ui, scene: &mut Scene, fly: &Fly) -> Result<(), SceneError> {
        let mut settings = *scene.settings();
        Form::section(ui, "Picture", |form| {
            form.slider("render scale", &mut self.scale, 0.25..=1.0);
            form.amount("exposure", &mut settings.exposure);
            form.share("bloom", &mut settings.bloom);
            form.flag("antialias", &mut settings.antialias);
            form.flag("time runs", &mut self.time_runs);
        });
        Form::section(ui, "Camera", |form| {
            form.text("position", format!("{:.2}", fly.camera.position));
            form.text(
                "target",
                format!("{:.2}", fly.camera.position + fly.camera.forward() * 10.0),
            );
            form.text("speed", format!("{:.2} m/s", fly.speed));
        });
        Form::section(ui, "Keys", |form| KEYS.iter().for_each(|(key, it)| form.text(key, *it)));
        scene.set_settings(settings)
    }
}
