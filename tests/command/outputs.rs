//! What each subcommand writes.

use std::process::Stdio;

use serde_json::Value;
use zonelight::{DebugView, assets::SceneFile, glam::Vec3};

use crate::{
    run::{CUBE, Folder, Run},
    support::{self, Tolerance},
};

#[test]
fn render_draws_what_the_library_does_and_every_view_differs() {
    let folder = Folder::new();
    let mut pictures = Vec::new();
    for view in DebugView::ALL.iter().map(|view| view.name()) {
        let line = format!("render yard.toml -o out.png --validate --view {view}");
        assert_eq!(folder.zonelight(&line).succeeds(), "");
        let picture = folder.picture("out.png");
        let first = picture.bytes().first_chunk::<4>().unwrap();
        assert!(picture.bytes().chunks(4).any(|texel| texel != first), "{view} is blank");
        for (other, earlier) in &pictures {
            let alike = Tolerance::default().agreement(&picture, earlier);
            assert!(alike < 0.9, "{view} looks like {other}");
        }
        pictures.push((view, picture));
    }

    let file = SceneFile::load(folder.path("yard.toml")).unwrap();
    let expected = support::render(&file.scene, file.camera, file.size.into());
    assert_eq!(pictures[0].1.size(), expected.size());
    assert!(pictures[0].1.bytes() == expected.bytes());
    assert_eq!(folder.names(), ["cube.toml", "out.png", "yard.toml"]);
}

#[test]
fn an_exr_holds_exposed_linear_light_at_the_size_given() {
    let folder = Folder::new();
    let scene = CUBE.replace("tonemap = 'none'", "tonemap = 'agx'\nexposure = 4");
    folder.write("bright.toml", scene + "specular = 0\nemissive = [0, 2, 0.125]");
    folder.zonelight("render bright.toml -o out.EXR --size 21x13 --validate").succeeds();
    let picture = folder.picture("out.EXR");
    assert_eq!(picture.size().to_array(), [21, 13, 1]);
    let light = picture.texel([10, 6, 0]).truncate();
    assert!((light / Vec3::new(4.0, 8.0, 0.5)).abs_diff_eq(Vec3::ONE, 0.02), "{light}");
}

#[test]
fn classify_prints_a_line_for_each_object() {
    let folder = Folder::new();
    let zones = ["0", "1", "1", "1", "2", "0", "0", "0", "null"];
    let lines = zones.iter().enumerate();
    let expected: String = lines
        .map(|(object, zone)| format!("{{\"object\": {object}, \"zone\": {zone}}}\n"))
        .collect();
    assert_eq!(folder.zonelight("classify yard.toml --validate").succeeds(), expected);

    let inside = "render.fallback = 'camera'
        camera = { position = [50, 0, 0], target = [0, 0, 0] }
        zone = [{ position = [-50, 0, 0] }, { position = [50, 0, 0] }]
        object = [{ mesh = 'cube' }]";
    folder.write("inside.toml", inside);
    let printed = folder.zonelight("classify inside.toml --validate").succeeds();
    assert_eq!(printed, "{\"object\": 0, \"zone\": 1}\n");

    folder.write("empty.toml", "");
    let [printed, told] = folder.zonelight("classify empty.toml --validate").exits(0);
    assert_eq!(printed, "");
    assert!(told.contains("warning: empty.toml: the file is empty"), "{told}");
}

#[test]
fn a_reader_that_stops_early_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Folder::new().zonelight("classify yard.toml").stdout(Stdio::from(writer)).succeeds();
}

#[test]
fn info_lists_the_device_in_use() {
    let name = support::with_device(support::validated(), |device| device.info().name.clone());
    let printed = Folder::new().zonelight("info").succeeds();
    let mut from_its_name = printed.lines().skip_while(|line| !line.starts_with(&name));
    assert_eq!(from_its_name.nth(1), Some("  lacks nothing"), "{printed}");
    assert!(printed.contains(&format!("In use: {name}")), "{printed}");
}

#[test]
fn bench_reports_its_medians() {
    let folder = Folder::new();
    let bench = |line: &str| {
        folder.zonelight(&format!("bench {line} --size 32x18 --cubes 50 --frames 2")).succeeds()
    };
    let has_times = |line: &str, keys: &[&str]| {
        let report: Value = serde_json::from_str(&bench(line)).unwrap();
        assert!(report["device"].is_string(), "{report}");
        for key in keys {
            assert!(report.pointer(key).and_then(Value::as_f64) > Some(0.0), "{key}: {report}");
        }
    };
    let keys = ["/frame_ms", "/host_ms", "/first_frame_ms", "/device_mib", "/passes/resolve"];
    let memory = cfg!(target_os = "linux").then_some("/peak_rss_mib");
    has_times("yard --json --png out.png", &[&keys, memory.as_slice()].concat());
    assert_eq!(folder.picture("out.png").size().to_array(), [32, 18, 1]);
    has_times("classify --json", &["/passes/classify", "/classify_ms/1024", "/classify_ms/16384"]);

    has_times("nave --json", &["/frame_ms", "/passes/air grid"]);
    assert!(!bench("nave --no-scatter --json").contains("air grid"));
    has_times("nave --no-scatter --occlusion --json", &["/passes/occlusion"]);
    has_times("nested --zones 3 --json", &["/frame_ms"]);
    folder.write("own.toml", "[[object]]\nmesh = 'cube'");
    has_times("own.toml --json", &["/frame_ms", "/passes/resolve"]);

    let table = bench("yard");
    assert!(table.contains("\nframe_ms ") && table.contains("\n  resolve "), "{table}");
}

#[test]
fn the_commands_in_the_reference_work() {
    Folder::new().run_commands_in(include_str!("../../docs/command.md"));
    Folder::new().run_commands_in(include_str!("../../docs/performance.md"));
}
