//! Works the panel with a pretend pointer, finding each control by its text.

use egui::{Event, PointerButton, Pos2, RawInput, Rect, Shape, pos2, vec2};

use super::*;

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
    file: SceneFile,
    texts: Vec<(String, Pos2)>,
}

impl Bench {
    fn new() -> Self {
        let context = Context::default();
        let panel = Panel::new(&context, "scene".into(), "device".into(), DebugView::Final);
        let file = SceneFile::parse(SCENE, ".").unwrap();
        let mut bench = Self { context, panel, file, texts: Vec::new() };
        bench.send(Event::PointerGone);
        bench
    }

    /// And lets the layout settle.
    fn send(&mut self, event: Event) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1200.0, 1200.0)));
        let mut fly = Fly::new(self.file.camera, &self.file.scene);
        for events in [vec![event], Vec::new(), Vec::new()] {
            let input = RawInput { screen_rect, events, ..RawInput::default() };
            let mut output = self.context.run_ui(input, |ui| {
                self.panel.show(ui, &mut self.file, &mut fly, &Stats::default());
            });
            output.textures_delta.clear();
            let texts = output.shapes.into_iter().filter_map(|clipped| match clipped.shape {
                Shape::Text(text) => Some((text.galley.text().into(), text.pos + vec2(2.0, 7.0))),
                _ => None,
            });
            self.texts = texts.collect();
        }
    }

    #[track_caller]
    fn find(&self, wanted: &str) -> Pos2 {
        let found = self.texts.iter().find(|(text, _)| text.starts_with(wanted));
        found.unwrap_or_else(|| panic!("no {wanted:?} in {:?}", self.texts)).1
    }

    fn click(&mut self, pos: Pos2) {
        self.send(Event::PointerMoved(pos));
        for pressed in [true, false] {
            let (button, modifiers) = (PointerButton::Primary, Default::default());
            self.send(Event::PointerButton { pos, button, pressed, modifiers });
        }
    }

    /// At the left end of the control that has this key.
    fn click_beside(&mut self, key: &str) {
        self.click(self.find(key) + vec2(form::KEY_WIDTH + 7.0, 0.0));
    }
}

#[test]
fn looking_changes_nothing() {
    let (mut bench, untouched) = (Bench::new(), SceneFile::parse(SCENE, ".").unwrap());
    for text in ["Zones", "hall", "cellar", "Mask", "Picture", "Cost"] {
        bench.click(bench.find(text));
    }
    let state = |SceneFile { scene, zones, .. }: &SceneFile| {
        let zones: Vec<_> = zones.iter().map(|&zone| scene.get(zone).unwrap().clone()).collect();
        let mask = scene.mask().map(|mask| (mask.fill, mask.size, mask.ground_fog));
        (zones, mask, *scene.default_zone(), *scene.settings())
    };
    assert_eq!(state(&bench.file), state(&untouched));
}

#[test]
fn a_click_on_the_scene_explains_its_zone_and_opens_its_controls() {
    let mut bench = Bench::new();
    bench.click(pos2(600.0, 600.0));
    for text in
        ["crate at [0.0, 0.0, 0.5], 100% lit", "It holds the object's centre", "same priority"]
    {
        bench.find(text);
    }
    bench.click_beside("enabled");
    let enabled = bench.file.zones.iter().map(|&zone| bench.file.scene.get(zone).unwrap().enabled);
    assert_eq!(enabled.collect::<Vec<_>>(), [true, false]);

    let reloaded = SceneFile::parse("zone = [{ name = 'cellar', blend = 7.25 }]", ".").unwrap();
    bench.panel.follow(&bench.file, &reloaded);
    bench.file = reloaded;
    bench.send(Event::PointerGone);
    bench.find("7.25");
}

#[test]
fn the_mask_takes_an_edit_or_says_why_not() {
    let mut bench = Bench::new();
    bench.click(bench.find("Mask"));
    bench.click_beside("lit_sun");
    bench.click_beside("ground_fog");
    bench.click_beside("fill_light");
    let mask = bench.file.scene.mask().unwrap();
    assert!(mask.lit_sun < 0.1 && mask.ground_fog.is_none() && mask.fill_light.is_none());
    bench.find("fill_light is set, but must be left out");
}
