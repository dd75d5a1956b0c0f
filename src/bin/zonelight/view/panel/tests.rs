//! Works the panel with a pretend pointer, finding each control by its text.

use std::time::Duration;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, ViewportId, vec2};
use zonelight::{
    Aabb, LightKind, Tonemap, ZoneShape,
    glam::{Vec2, Vec3},
};

use super::*;
use crate::view::{
    edit::{Thing, tidy},
    handles::knob_of,
    lens::Lens,
    testing::Folder,
};

const FLOOR: &str = "
    camera = { position = [6, 9, 12], target = [0, 0, 0] }
    object = [{ mesh = 'plane', scale = 40 }]
    mask = { size = [40, 40], resolution = [8, 8] }
";

const SCENE: &str = "
    camera = { position = [0, 0, 5], target = [0, 0, 0] }
    object = [{ mesh = 'cube', name = 'crate' }]

    [[zone]]
    name = 'hall'

    [[zone]]
    name = 'cellar'
    min = [-1.1, -1.3, -0.7]
    max = [1.7, 1.9, 2.3]
    ambient = [3.3, 0.0001234, 0]
    fog.end = inf
    mask_strength = 0.123456
    haze.density = [0.1, 0.2, 0.3]

    [mask]
    size = [8, 8]
    texture = { size = [1, 1], red = [1] }
    fill = 0.654321
    ground_fog.billow = {}
";

struct Bench {
    context: Context,
    panel: Panel,
    project: Project,
    fly: Fly,
    /// Pixels.
    size: egui::Vec2,
    texts: Vec<(String, Pos2)>,
    /// How long the panel would leave the window alone.
    rest: Duration,
    folder: Folder,
}

impl Bench {
    fn new(scene: &str) -> Self {
        let (context, folder) = (Context::default(), Folder::with_scene(scene));
        let (panel, project) =
            (Panel::new(&context, "device".into(), DebugView::Final), folder.project());
        let fly = Fly::new(project.editor.file.camera, project.editor.scene());
        let (size, texts, rest) = (vec2(1600.0, 1400.0), Vec::new(), Duration::ZERO);
        let mut bench = Self { context, panel, project, fly, size, texts, rest, folder };
        bench.send(Event::PointerGone);
        bench
    }

    fn send(&mut self, event: Event) {
        self.send_all(vec![event]);
    }

    /// In one frame, and then lets the layout settle.
    fn send_all(&mut self, events: Vec<Event>) {
        for events in [events, Vec::new(), Vec::new(), Vec::new()] {
            let input = RawInput { screen_rect: Some(self.whole()), events, ..RawInput::default() };
            let mut output = self.context.run_ui(input, |ui| {
                self.panel.show(ui, &mut self.project, &mut self.fly, &Stats::default());
            });
            output.textures_delta.clear();
            self.rest = output.viewport_output[&ViewportId::ROOT].repaint_delay;
            let texts = output.shapes.into_iter().filter_map(|clipped| match clipped.shape {
                Shape::Text(text) => Some((text.galley.text().into(), text.pos + vec2(2.0, 7.0))),
                _ => None,
            });
            self.texts = texts.collect();
        }
    }

    fn whole(&self) -> Rect {
        Rect::from_min_size(Pos2::ZERO, self.size / self.context.zoom_factor())
    }

    #[track_caller]
    fn find(&self, wanted: &str) -> Pos2 {
        let exact = self.texts.iter().find(|(text, _)| text == wanted);
        let found = exact.or(self.texts.iter().find(|(text, _)| text.starts_with(wanted)));
        found.unwrap_or_else(|| panic!("no {wanted:?} in {:?}", self.texts)).1
    }

    /// Where a point of the world is in the picture.
    fn seen(&self, point: impl Into<Vec3>) -> Pos2 {
        Lens::new(self.fly.camera, self.whole()).point(point.into()).unwrap()
    }

    fn sweep(&mut self, button: PointerButton, [from, to]: [Pos2; 2]) {
        for (pos, pressed) in [(from, true), (to, false)] {
            self.send(Event::PointerMoved(pos));
            self.send(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        }
    }

    fn click(&mut self, pos: Pos2) {
        self.sweep(PointerButton::Primary, [pos; 2]);
    }

    #[track_caller]
    fn press(&mut self, texts: &[&str]) {
        texts.iter().for_each(|text| self.click(self.find(text)));
    }

    /// At the left end of the control that has this key.
    fn click_beside(&mut self, key: &str) {
        self.click(self.find(key) + vec2(form::KEY_WIDTH + 7.0, 0.0));
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        for pressed in [true, false] {
            self.send(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        }
    }

    #[track_caller]
    fn knob(&self, name: &str) -> Vec3 {
        knob_of(name, &Lens::new(self.fly.camera, self.whole()), &self.project.editor).unwrap()
    }

    /// Pulls a handle by so many metres.
    #[track_caller]
    fn drag(&mut self, name: &str, by: impl Into<Vec3>) {
        let (knob, camera) = (self.knob(name), self.fly.camera);
        self.sweep(PointerButton::Primary, [self.seen(knob), self.seen(knob + by.into())]);
        assert_eq!(self.fly.camera, camera);
    }

    fn corners(&self) -> Vec<[f32; 2]> {
        let ZoneShape::Prism(prism) = self.project.editor.zone(0).shape else { panic!() };
        prism.points().iter().map(Vec2::to_array).collect()
    }

    #[track_caller]
    fn assert_it_saves(&mut self) {
        self.find("unsaved");
        self.key(Modifiers::COMMAND, Key::S);
        assert!(!self.project.editor.has_unsaved_work());
        assert_eq!(self.folder.editor().first_difference(&self.project.editor), None);
    }
}

#[test]
fn looking_changes_nothing_and_asks_for_no_more_frames() {
    let lights =
        "[[light]]\ntype = 'spot'\nposition = [0, 0, 0]\ndirection = [1, 1, 0]\nrange = inf";
    let mut bench = Bench::new(&format!("{SCENE}{lights}\ncone = [1.23456, 90]"));
    for text in ["hall", "cellar", "Lights", "spot", "Mask", "Picture", "Cost"] {
        bench.press(&[text]);
        assert_eq!(bench.rest, Duration::MAX, "{text}");
    }
    assert_eq!(bench.project.editor.revision, 0);
    bench.press(&["draw every frame"]);
    assert_eq!(bench.rest, Duration::ZERO);

    let mut windy = Bench::new("default_zone.haze.billow.wind = [1, 0]");
    assert_eq!(windy.rest, Duration::ZERO);
    windy.press(&["Picture"]);
    windy.click_beside("time runs");
    assert_eq!(windy.rest, Duration::MAX);
}

#[test]
fn the_panel_covers_less_than_a_third_of_any_window() {
    let mut bench = Bench::new(SCENE);
    for width in [1600.0, 1000.0, 800.0, 640.0, 400.0] {
        bench.size = vec2(width, 400.0);
        bench.send(Event::PointerGone);
        let picture = bench.context.read_response("scene".into()).unwrap().rect;
        assert!(picture.width() > bench.whole().width() * 0.69, "{picture:?} of {width}");
        assert!(bench.find("Save").x > picture.right());
        assert!(width < 640.0 || bench.find("Cost").x + 20.0 < bench.whole().right());
    }
}

#[test]
fn a_click_on_the_scene_explains_its_zone_and_opens_its_controls() {
    let mut bench = Bench::new(SCENE);
    bench.press(&["Cost"]);
    let on_the_crate = bench.seen([-0.4, -0.4, 0.5]);
    bench.click(on_the_crate);
    for text in
        ["crate at [-0.4, -0.4, 0.5], 100% lit", "It holds the object's centre", "same priority"]
    {
        bench.find(text);
    }
    bench.click_beside("enabled");
    assert_eq!([0, 1].map(|index| bench.project.editor.zone(index).enabled), [true, false]);

    bench.folder.write("scene.toml", "zone = [{ name = 'cellar', blend = 7.25 }]");
    bench.project.wait_for("the change", Project::can_catch_up);
    bench.send(Event::PointerGone);
    bench.press(&["Reload, and drop"]);
    bench.find("7.25");
}

#[test]
fn what_is_typed_counts_when_it_is_whole_and_a_save_waits_for_it() {
    let scene = "zone = [{ name = 'hall' }, { name = 'porch' }]
        object = [{ mesh = 'cube', zone = 'hall' }]
        light = [{ type = 'point', position = [0, 0, 0], range = 6 }]";
    let mut bench = Bench::new(scene);
    let type_in = |bench: &mut Bench, key: &str, text: &str| {
        bench.click_beside(key);
        bench.key(Modifiers::COMMAND, Key::A);
        text.chars().for_each(|letter| bench.send(Event::Text(letter.into())));
    };
    bench.press(&["porch"]);
    type_in(&mut bench, "name", "hallway");
    bench.key(Modifiers::NONE, Key::Enter);
    type_in(&mut bench, "priority", "7");
    bench.key(Modifiers::NONE, Key::Escape);
    type_in(&mut bench, "blend", "3");
    bench.press(&["hall", "Lights", "lamp 0"]);
    type_in(&mut bench, "range", "0.5");
    bench.key(Modifiers::COMMAND, Key::S);

    let saved = bench.folder.editor();
    let porch = saved.zone(1);
    assert_eq!((porch.name.as_deref(), porch.priority, porch.blend), (Some("hallway"), 0, 3.0));
    assert_eq!((saved.zone(0).blend, saved.light(0).range), (0.0, 0.5));
}

#[test]
fn keys_that_fall_within_one_frame_act_in_order() {
    let mut bench = Bench::new("[[zone]]");
    bench.press(&["zone[0]"]);
    let modifiers = Modifiers::COMMAND;
    let press =
        |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    bench.send_all([Key::D, Key::D, Key::D, Key::Z, Key::S].map(press).into());
    assert_eq!(bench.folder.editor().all(Kind::Zone).count(), 3);
}

#[test]
fn the_mask_takes_an_edit_or_says_why_not() {
    let mut bench = Bench::new(SCENE);
    bench.press(&["Mask"]);
    bench.click_beside("lit_sun");
    bench.click_beside("ground_fog");
    bench.click_beside("fill_light");
    let mask = bench.project.editor.scene().mask().unwrap();
    assert!(mask.lit_sun < 0.1 && mask.ground_fog.is_none() && mask.fill_light.is_none());
    bench.find("fill_light is set, but must be left out");
    bench.assert_it_saves();
}

#[test]
fn a_zone_is_added_moved_sized_turned_copied_and_deleted_and_each_is_one_undo() {
    let mut bench = Bench::new(FLOOR);
    let mut steps = vec![Vec::new()];
    let zones = |bench: &Bench| -> Vec<_> {
        bench.project.editor.all(Kind::Zone).map(|(_, zone)| zone.clone()).collect()
    };
    let mut step = |bench: &Bench| {
        steps.push(zones(bench));
        bench.project.editor.zone(0)
    };

    bench.press(&["Box"]);
    bench.click(bench.seen([1.0, 0.0, 2.0]));
    assert_eq!(step(&bench).transform.position, Vec3::new(1.0, 1.45, 2.0));
    bench.drag("Move(1)", [0.0, 0.55, 0.0]);
    assert_eq!(step(&bench).transform.position, Vec3::new(1.0, 2.0, 2.0));
    bench.drag("Slide", [-2.0, 0.0, 0.5]);
    assert_eq!(step(&bench).transform.position, Vec3::new(-1.0, 2.0, 2.5));
    bench.drag("Face { axis: 0, is_max: false }", [-1.0, 0.0, 0.0]);
    let sized = step(&bench);
    assert_eq!((sized.bounds, sized.transform.position.x), (Aabb::centered([5.0, 3.0, 4.0]), -1.5));
    let arm = bench.knob("Turn(1)") - sized.transform.position;
    bench.drag("Turn(1)", Vec3::Y.cross(arm) * 30f32.to_radians());
    assert_eq!(tidy::degrees_of(step(&bench).transform.rotation), Vec3::Y * 30.0);
    bench.key(Modifiers::COMMAND, Key::D);
    assert_eq!(step(&bench).with_name("box-2"), bench.project.editor.zone(1));
    bench.key(Modifiers::NONE, Key::Delete);
    step(&bench);
    bench.assert_it_saves();

    for earlier in steps.iter().rev().skip(1) {
        bench.key(Modifiers::COMMAND, Key::Z);
        assert_eq!(zones(&bench), *earlier);
    }
    for later in &steps[1..] {
        bench.press(&["Redo"]);
        assert_eq!(zones(&bench), *later);
    }
}

#[test]
fn a_prism_is_drawn_and_its_corners_are_dragged_added_and_removed() {
    let mut bench = Bench::new(FLOOR);
    bench.key(Modifiers::NONE, Key::P);
    bench.click(bench.seen([9.0, 0.0, -9.0]));
    bench.key(Modifiers::COMMAND, Key::Z);
    for [x, z] in [[-4.0, -4.0], [4.0, -4.0], [4.0, 4.0], [-4.0, -4.0]] {
        bench.click(bench.seen([x, 0.0, z]));
    }
    assert_eq!(bench.corners(), [[0.0, 0.0], [8.0, 0.0], [8.0, 8.0]]);
    bench.drag("Corner(1)", [1.0, 0.0, -0.5]);
    bench.drag("Side(2)", [-4.0, 0.0, 4.0]);
    let square = [[0.0, 0.0], [9.0, -0.5], [8.0, 8.0], [0.0, 8.0]];
    assert_eq!(bench.corners(), square);
    bench.drag("Corner(0)", [10.0, 0.0, 4.0]);
    bench.find("points is a polygon whose side");
    assert_eq!(bench.corners(), square);
    bench.sweep(PointerButton::Secondary, [bench.seen(bench.knob("Corner(0)")); 2]);
    assert_eq!(bench.corners(), square[1..]);
    bench.drag("Face { axis: 1, is_max: true }", [0.0, 1.0, 0.0]);
    assert_eq!(bench.project.editor.zone(0).bounds.max.y, 4.0);
    bench.assert_it_saves();
}

#[test]
fn lights_are_added_picked_moved_aimed_and_sized() {
    let mut bench = Bench::new(FLOOR);
    bench.press(&["Lights"]);
    for (tool, x) in [("Sun", 0.0), ("Spot", 3.0), ("Lamp", -3.0)] {
        bench.press(&[tool]);
        bench.click(bench.seen([x, 0.0, 0.0]));
    }
    let kinds = [0, 1, 2].map(|index| bench.project.editor.light(index).kind);
    assert_eq!(kinds, [LightKind::Directional, LightKind::Spot, LightKind::Point]);
    bench.drag("Move(2)", [0.0, 0.0, 2.0]);
    assert_eq!(bench.project.editor.light(2).position, Vec3::new(-3.0, 1.0, 2.0));

    bench.click(bench.seen([3.0, 2.5, 0.0]));
    bench.drag("Range", [0.0, 6.0, 0.0]);
    let spot = bench.project.editor.light(1);
    bench.drag("Cone", Vec3::NEG_Y);
    let arm = bench.knob("Turn(2)") - spot.position;
    bench.drag("Turn(2)", Vec3::Z.cross(arm) * 90f32.to_radians());
    let aimed = bench.project.editor.light(1);
    assert_eq!((aimed.range, aimed.direction), (4.0, Vec3::X));
    assert!(aimed.cone[1] < spot.cone[1] - 0.05, "{aimed:?}");
    bench.assert_it_saves();
}

#[test]
fn walls_are_drawn_end_to_end_and_their_ends_are_dragged() {
    let mut bench = Bench::new(FLOOR);
    bench.press(&["Mask", "Draw walls"]);
    for [x, z] in [[0.0, 0.0], [4.0, 0.0], [4.0, 3.0]] {
        bench.click(bench.seen([x, 0.0, z]));
    }
    bench.key(Modifiers::NONE, Key::Enter);
    bench.click(bench.seen([1.0, 0.0, 0.0]));
    bench.drag("Corner(0)", [-2.0, 0.0, 0.0]);
    let ends = bench.project.editor.all(Kind::Wall).map(|(_, wall)| match wall {
        Thing::Wall(wall) => [wall.from, wall.to].map(|end| end.to_array()),
        other => panic!("{other:?}"),
    });
    assert_eq!(ends.collect::<Vec<_>>(), [[[-2.0, 0.0], [4.0, 0.0]], [[4.0, 0.0], [4.0, 3.0]]]);
    bench.assert_it_saves();
}

#[test]
fn a_click_in_a_room_fits_a_zone_to_it_once_and_a_click_outside_says_why_not() {
    let slab = |position: [f32; 3], scale: [f32; 3]| {
        format!("[[object]]\nmesh = 'cube'\nposition = {position:?}\nscale = {scale:?}\n")
    };
    let mut room = "camera = { position = [0, 1.5, 2.5], target = [0, 0, 0] }\n".to_owned();
    for side in [-1.0, 1.0] {
        room += &slab([0.0, 1.5 + 1.6 * side, 0.0], [8.4, 0.2, 6.4]);
        room += &slab([4.1 * side, 1.5, 0.0], [0.2, 3.0, 6.4]);
        room += &slab([0.0, 1.5, 3.1 * side], [8.4, 3.0, 0.2]);
    }
    let fit = |bench: &mut Bench| {
        bench.press(&["Fit a room"]);
        bench.click(bench.seen(Vec3::ZERO));
        bench.project.wait_for("the fit", |project| !project.fitter.is_busy());
        bench.send(Event::PointerGone);
    };
    let mut bench = Bench::new(&room);
    fit(&mut bench);
    let size = bench.project.editor.zone(0).bounds.size();
    assert!(size.abs_diff_eq(Vec3::new(8.2, 3.2, 6.2), 0.2), "{size}");
    fit(&mut bench);
    bench.find("that has its zone already");
    bench.assert_it_saves();

    let mut bench = Bench::new(FLOOR);
    fit(&mut bench);
    assert!(bench.project.messages.notice().unwrap().text.contains("not enclosed"));
}

#[test]
fn the_tone_map_is_saved_and_the_team_and_the_camera_are_not() {
    let mask = |bit| {
        format!(
            "[[mask]]\nname = 'team {bit}'\nsize = [8, 8]\nresolution = [8, 8]\nview_mask = {bit}\n"
        )
    };
    let camera =
        |name, z| format!("{{ name = '{name}', position = [0, 0, {z}], target = [0, 0, 0] }}");
    let scene =
        format!("camera = [{}, {}]\n{}{}", camera("door", 1), camera("altar", 2), mask(1), mask(2));
    let mut bench = Bench::new(&scene);
    bench.press(&["Picture", "the camera's", "team 2", "the main one", "altar"]);
    assert_eq!((bench.fly.eye().view_mask, bench.fly.eye().position.z), (2, 2.0));
    assert!(!bench.project.editor.has_unsaved_work());
    bench.press(&["neutral", "agx"]);
    assert_eq!(bench.project.editor.scene().settings().tonemap, Tonemap::Agx);
    bench.assert_it_saves();
    assert_eq!(bench.folder.read("scene.toml"), scene + "\n[render]\ntonemap = \"agx\"\n");
}

#[test]
fn quitting_with_unsaved_work_asks_first() {
    for (answer, quits, is_saved) in
        [("Stay", false, false), ("Quit without", true, false), ("Save and quit", true, true)]
    {
        let mut bench = Bench::new(SCENE);
        assert!(bench.panel.escape(&bench.project));
        bench.project.editor.edit_zone(0, |zone| zone.blend = 1.0);
        assert!(!bench.panel.escape(&bench.project));
        bench.send(Event::PointerGone);
        bench.press(&[answer]);
        assert_eq!(
            (bench.panel.has_quit, bench.folder.read("scene.toml") != SCENE),
            (quits, is_saved)
        );
    }
}
