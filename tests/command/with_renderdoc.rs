//! Real captures, replayed by RenderDoc's Python module. `scripts/test` knows this module by name.

use std::process::Command;

use serde_json::{Value, json};

use crate::{
    run::{Folder, Run, YARD},
    screen::{App, example},
    support::repository,
};

/// The system's own, for which RenderDoc's module is packaged.
const PYTHON: &str = "/usr/bin/python3";

/// What a reader would find in a capture.
struct Replay(Value);

impl Replay {
    /// Every draw and dispatch must lie in a label, and every resource have a name.
    fn of(folder: &Folder, capture: &str) -> Self {
        let mut python = folder.command(PYTHON, "");
        let [printed, _] = python.arg(repository("tests/command/replay.py")).arg(capture).exits(0);
        let replay = Self(serde_json::from_str(&printed).unwrap());
        for labels in replay.list("work") {
            let is_nested = labels.starts_with("zonelight ") && labels.contains(" > ");
            assert!(is_nested || labels == "overlay", "a draw or dispatch lies in {labels:?}");
        }
        assert_eq!(replay.0["unnamed"], json!([]));
        replay
    }

    fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        self.0[key].as_array().unwrap().iter().map(|item| item.as_str().unwrap())
    }

    #[track_caller]
    fn has(&self, key: &str, wanted: &[&str]) {
        for wanted in wanted {
            assert!(self.list(key).any(|it| it == *wanted), "no {wanted:?} in {}", self.0[key]);
        }
    }
}

#[test]
fn a_capture_reads_like_the_source() {
    let folder = Folder::new();
    let glass = "[[object]]\nmesh = 'cube'\nalpha = 0.5\nalpha_mode = 'blend'\n";
    let scene = YARD.replace("intensity =", "shadows = true\nintensity =") + glass;
    folder.write("all.toml", scene.replace("[render]", "[render]\nbloom = 0.1"));
    folder.zonelight("render all.toml -o out.png --capture frame.rdc").succeeds();
    assert_eq!(folder.names(), ["all.toml", "cube.toml", "frame.rdc", "out.png", "yard.toml"]);

    let replay = Replay::of(&folder, "frame.rdc");
    let passes = ["cull", "G-buffer", "bin", "resolve", "blended", "bloom", "antialias"];
    let passes = passes.map(|pass| format!("zonelight view 0 > {pass}"));
    replay.has("work", &passes.each_ref().map(String::as_str));
    replay.has("work", &["zonelight view 0 > paint", "zonelight scene > classify"]);
    replay.has("work", &["zonelight view 0 > sun shadows > cascade 0"]);
    replay.has("named", &["zones", "classifications", "lights", "G-buffer", "picture"]);
    replay.has("members", &["zl_zones.fog_color", "zl_view.exposure"]);
    replay.has("members", &["zl_classifications.light_mask"]);
    let has_source = replay.list("sources").any(|file| file.ends_with("zonelight/fog.glsl"));
    assert_eq!(has_source, cfg!(feature = "shader-source"));

    // The default zone, and then the file's in order.
    let expected = [
        ("/0/ambient", json!([0.05, 0.07, 0.12])),
        ("/1/fog_end", json!(70.0)),
        ("/2/ambient", json!([0.5, 0.26, 0.1])),
        ("/2/origin", json!([-4.0, 1.7, -2.0])),
        // Its faces count as inside to 0.1 mm.
        ("/2/box_max", json!([3.5001, 1.7501, 3.0001])),
        ("/2/mask_strength", json!(0.0)),
        ("/3/haze_density", json!(vec![0.08; 3])),
        ("/3/light_mask", json!(u32::MAX)),
    ];
    let singles = |value: &Value| -> Vec<f32> {
        let numbers = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        numbers.iter().map(|number| number.as_f64().unwrap() as f32).collect()
    };
    for (place, value) in expected {
        assert_eq!(replay.0["zones"].pointer(place).map(singles), Some(singles(&value)), "{place}");
    }
}

#[test]
fn a_capture_is_valid_changes_no_pixel_and_fails_cleanly() {
    let folder = Folder::new();
    folder.zonelight("render cube.toml -o plain.png").succeeds();
    folder.write("frame.rdc", "an earlier capture");
    folder.zonelight("render cube.toml -o out.png --capture frame.rdc --validate").succeeds();
    assert!(folder.picture("out.png").bytes() == folder.picture("plain.png").bytes());
    assert!(std::fs::read(folder.path("frame.rdc")).unwrap().starts_with(b"RDOC"));

    folder.write("folder.rdc/kept", "");
    let before = folder.names();
    for path in ["cube.toml/frame.rdc", "folder.rdc", "absent/frame.rdc"] {
        folder.zonelight("render cube.toml -o new.png --capture").arg(path).refuses(&[path]);
        assert_eq!(folder.names(), before);
    }
}

#[test]
fn the_commands_in_the_guide_work() {
    let folder = Folder::new();
    folder.run_commands_in(include_str!("../../docs/profiling.md"));
    assert!(folder.path("yard.rdc").exists());
}

/// A program that does not fall back to X11 then fails to open a window.
fn on_a_wayland_desktop<'a>(folder: &Folder, command: &'a mut Command) -> &'a mut Command {
    command.env("WAYLAND_DISPLAY", folder.path("no-compositor"))
}

/// As RenderDoc's window launches the command. Its own captures go into the folder `listed`.
fn launched(folder: &Folder, line: &str) -> Command {
    let mut command = folder.command("renderdoccmd", "capture --wait-for-exit --working-dir");
    command.arg(folder.path("")).arg("--capture-file").arg(folder.path("listed/frame"));
    command.arg(env!("CARGO_BIN_EXE_zonelight")).args(line.split(' '));
    command
}

fn listed_captures(folder: &Folder) -> Vec<Vec<u8>> {
    let entries = std::fs::read_dir(folder.path("listed")).into_iter().flatten();
    entries.map(|entry| std::fs::read(entry.unwrap().path()).unwrap()).collect()
}

#[test]
fn it_joins_only_the_instance_that_asked_for_it() {
    let folder = Folder::new();
    let instances_with_it = |line: &str| {
        let [_, told] = folder.zonelight(line).env("VK_LOADER_DEBUG", "layer").exits(0);
        let inserted = told.lines().filter(|line| line.contains("Insert instance layer"));
        inserted.filter(|line| line.contains("RENDERDOC")).count()
    };
    assert_eq!(instances_with_it("render cube.toml -o out.png"), 0);
    assert_eq!(instances_with_it("render cube.toml -o out.png --capture it.rdc --validate"), 1);
}

#[test]
fn a_command_that_renderdoc_launched_leaves_it_a_capture_too() {
    let folder = Folder::new();
    // The launcher's status is not the program's.
    let line = "render cube.toml -o out.png --capture frame.rdc --validate";
    let [_, told] = launched(&folder, line).exits(0);
    assert!(told.contains("validation is off") && !told.contains("error: "), "{told}");
    assert!(folder.picture("out.png").texel([16, 12, 0]).x > 0.9);
    assert!(listed_captures(&folder) == [std::fs::read(folder.path("frame.rdc")).unwrap()]);
    Replay::of(&folder, "frame.rdc").has("work", &["zonelight view 0 > resolve"]);
}

#[test]
fn a_viewer_that_renderdoc_launched_is_captured_by_its_key() {
    let folder = Folder::new();
    let mut command = launched(&folder, "view cube.toml --size 400x200");
    let mut app = App::open(on_a_wayland_desktop(&folder, &mut command));
    app.wait_for_paint([0, 0], [320, 180]);
    // RenderDoc looks at the keyboard once a frame, so it can miss a short press.
    app.xdotool("keydown Print");
    app.wait_for("a capture", |_| !listed_captures(&folder).is_empty());
    app.xdotool("keyup Print");
    app.quit();
    assert!(listed_captures(&folder)[0].starts_with(b"RDOC"));
}

#[test]
fn the_viewer_leaves_it_out_unless_asked() {
    let folder = Folder::new();
    let mut app = App::open(&mut folder.zonelight("view cube.toml --size 400x200"));
    app.wait_for_paint([0, 0], [320, 180]);
    app.xdotool("key F12");
    app.wait_for("advice", |app| app.told().contains("RenderDoc is not loaded"));
    app.quit();
}

/// Returns the capture's name.
fn press_f12(folder: &Folder, mut app: App) -> String {
    let capture =
        || folder.names().into_iter().find(|it| it.ends_with(".rdc") && !it.starts_with('.'));
    app.wait_for_paint([0, 0], [320, 180]);
    app.xdotool("key F12");
    app.wait_for("a capture", |_| capture().is_some());
    app.quit();
    capture().unwrap()
}

#[test]
fn f12_captures_a_frame_of_the_viewer() {
    let folder = Folder::new();
    let app = App::open(&mut folder.zonelight("view cube.toml --size 400x200 --capture"));
    let replay = Replay::of(&folder, &press_f12(&folder, app));
    replay.has("work", &["zonelight view 0 > resolve", "overlay"]);
    replay.has("named", &["window", "overlay atlas"]);
}

#[test]
fn f12_captures_a_frame_of_the_game() {
    let folder = Folder::new();
    let mut command = folder.command(example("game"), "--size 320x180 --capture");
    let app = App::open(on_a_wayland_desktop(&folder, &mut command));
    let capture = std::fs::read(folder.path(&press_f12(&folder, app))).unwrap();
    assert!(capture.starts_with(b"RDOC"));
}
