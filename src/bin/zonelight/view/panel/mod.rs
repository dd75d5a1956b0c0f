//! Everything that the viewer draws over the scene.

mod cards;
mod commands;
mod cost;
mod form;
mod lights;
mod list;
mod mask;
mod picture;
mod pointer;
mod shortcuts;
mod stage;
#[cfg(test)]
mod tests;
mod zones;

use egui::{Context, RichText, ScrollArea, Ui};
use zonelight::{DebugView, Stats};

use self::{
    cost::Cost, list::List, mask::Masks, picture::Picture, shortcuts::Shortcuts, stage::Stage,
};
use super::{
    edit::{Editor, Kind},
    fly::Fly,
    project::Project,
    theme,
};
use crate::Result;

/// Points, in a window with room for it.
const WIDTH: f32 = 320.0;
/// Of a smaller window's width.
const MOST_SHARE: f32 = 0.3;
/// The panel shrinks this far to fit. Past that it is cut, and scrolls.
const LEAST_ZOOM: f32 = 0.75;
/// Points that its row of tabs needs.
const LEAST_CONTENT: f32 = 226.0;

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Zones,
    Lights,
    Mask,
    Picture,
    Cost,
}

impl Tab {
    const ALL: [(Self, &str); 5] = [
        (Self::Zones, "Zones"),
        (Self::Lights, "Lights"),
        (Self::Mask, "Mask"),
        (Self::Picture, "Picture"),
        (Self::Cost, "Cost"),
    ];

    /// The one that has the controls of the selected thing.
    fn of_selection(editor: &Editor) -> Option<Self> {
        Some(match editor.get(editor.selected)?.kind() {
            Kind::DefaultZone | Kind::Zone => Self::Zones,
            Kind::Light => Self::Lights,
            Kind::Mask | Kind::Wall => Self::Mask,
            Kind::Settings => Self::Picture,
        })
    }
}

pub struct Panel {
    pub is_hidden: bool,
    pub has_quit: bool,
    pub view: DebugView,
    pub picture: Picture,
    device: String,
    tab: Tab,
    /// Whether it is asking what to do with unsaved work.
    is_quitting: bool,
    cost: Cost,
    list: List,
    masks: Masks,
    shortcuts: Shortcuts,
    stage: Stage,
}

impl Panel {
    pub fn new(context: &Context, device: String, view: DebugView) -> Self {
        theme::apply(context);
        Self {
            is_hidden: false,
            has_quit: false,
            view,
            picture: Picture::default(),
            device,
            tab: Tab::Zones,
            is_quitting: false,
            cost: Cost::default(),
            list: List::default(),
            masks: Masks::default(),
            shortcuts: Shortcuts::default(),
            stage: Stage::default(),
        }
    }

    /// Of one scene's handles, as another takes its place.
    pub fn let_go(&mut self) {
        self.stage = Stage::default();
    }

    /// Esc puts down the tool, or ends the question about quitting. Returns whether to quit.
    pub fn escape(&mut self, project: &Project) -> bool {
        if self.stage.tools.in_hand().is_some() {
            self.stage.tools.take(None);
            return false;
        }
        !std::mem::take(&mut self.is_quitting) && self.may_quit(project)
    }

    /// If not, it asks what to do with the unsaved work.
    pub fn may_quit(&mut self, project: &Project) -> bool {
        self.is_quitting = project.has_work_to_lose();
        if self.is_quitting {
            crate::tell("warning", "there is unsaved work");
        }
        !self.is_quitting
    }

    /// `seconds` is how long the last frame took.
    pub fn advance(&mut self, seconds: f32, stats: &Stats, editor: &mut Editor) {
        self.cost.add(seconds, stats);
        self.picture.advance(seconds, &mut editor.file.scene);
    }

    pub fn show(&mut self, ui: &mut Ui, project: &mut Project, fly: &mut Fly, stats: &Stats) {
        let (whole, generation) = (ui.max_rect(), project.generation);
        let (selected, revision) = (project.editor.selected, project.editor.revision);
        let room = MOST_SHARE * whole.width();
        ui.ctx().set_zoom_factor(zoom_for(room * ui.ctx().zoom_factor()));

        let is_chosen = Tab::of_selection(&project.editor) == Some(self.tab) && !self.is_hidden;
        self.shortcuts.read(ui, project, &mut self.stage.tools, is_chosen);
        if !self.is_hidden {
            let side = egui::Panel::right("panel").exact_size(WIDTH.min(room)).resizable(false);
            side.frame(theme::side()).show(ui, |ui| {
                ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
                    ui.set_width((ui.available_width() - 1.0).max(LEAST_CONTENT));
                    self.side(ui, project, fly, stats);
                });
            });
        }
        if generation != project.generation {
            return self.let_go();
        }

        let rest = ui.available_rect_before_wrap();
        let tab = Some(self.tab).filter(|_| !self.is_hidden);
        let mask = self.masks.chosen(&project.editor);
        let has_picked =
            self.stage.show(ui, stage::Setting { whole, rest, tab, mask }, project, fly);
        self.shortcuts.obey(ui, project);
        if has_picked || project.editor.selected != selected {
            self.tab = Tab::of_selection(&project.editor).unwrap_or(self.tab);
        }
        self.has_quit |=
            cards::show(ui, rest, project, self.stage.tools.in_hand(), &mut self.is_quitting);

        if !ui.input(|input| input.pointer.any_down()) && !ui.ctx().egui_wants_keyboard_input() {
            project.editor.end_step();
        }
        // The panel was drawn before the change.
        let is_stale = has_picked || project.editor.revision != revision;
        let is_measuring = self.cost.draws_every_frame && tab == Some(Tab::Cost);
        if is_stale || is_measuring || self.picture.is_moving(project.editor.scene()) {
            ui.ctx().request_repaint();
        }
    }

    fn side(&mut self, ui: &mut Ui, project: &mut Project, fly: &mut Fly, stats: &Stats) {
        ui.horizontal(|ui| {
            if project.editor.has_unsaved_work() {
                ui.colored_label(theme::AMBER, "unsaved");
            }
            ui.add(egui::Label::new(RichText::new(project.name()).heading().strong()).truncate());
        });
        commands::show(ui, project, fly);
        ui.add_space(4.0);
        theme::choice(ui, &mut self.tab, &Tab::ALL);
        ui.separator();

        let page = ScrollArea::both().id_salt(self.tab as u8).auto_shrink(false);
        page.show(ui, |ui| project.attempt(|project| self.page(ui, project, fly, stats)));
    }

    fn page(&mut self, ui: &mut Ui, project: &mut Project, fly: &mut Fly, stats: &Stats) -> Result {
        let tools = &mut self.stage.tools;
        match self.tab {
            Tab::Zones => zones::show(ui, project, &mut self.list, tools),
            Tab::Lights => lights::show(ui, &mut project.editor, &mut self.list, tools),
            Tab::Mask => self.masks.show(ui, &mut project.editor, &mut self.list, tools),
            Tab::Picture => self.picture.show(ui, &mut project.editor, fly, &mut self.view),
            Tab::Cost => {
                ui.add(egui::Label::new(RichText::new(&self.device).small().weak()).truncate());
                self.cost.show(ui, stats, &project.editor);
                Ok(())
            }
        }
    }
}

/// In steps of a twentieth, since each size needs glyphs of its own.
fn zoom_for(unzoomed_room: f32) -> f32 {
    let twentieths = (20.0 * unzoomed_room / WIDTH + 0.01).floor();
    (twentieths / 20.0).clamp(LEAST_ZOOM, 1.0)
}
