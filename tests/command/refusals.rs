//! What the command says when it cannot go on, and that it then loses nothing.

use std::fs;

use crate::run::{CUBE, Folder, Run};

const OLD: &str = "an earlier picture";

/// Runs `test` beside an `out.png`, which must be all as it was afterwards, with nothing new beside it.
fn harmless(folder: &Folder, test: impl FnOnce()) {
    folder.write("out.png", OLD);
    let before = folder.names();
    test();
    assert_eq!(fs::read(folder.path("out.png")).unwrap(), OLD.as_bytes());
    assert_eq!(folder.names(), before);
}

#[test]
fn a_bad_command_line_exits_2() {
    let folder = Folder::new();
    let lines = [
        ("", "Usage"),
        ("paint cube.toml", "paint"),
        ("render cube.toml", "--output"),
        ("render cube.toml -o out.png --size 0x10", "1280x720"),
        ("render cube.toml -o out.png --size 99999999999x1", "1280x720"),
        ("render cube.toml -o out.png --view smell", "ground-fog"),
        ("bench village", "town"),
        ("bench yard --frames 0", "--frames"),
        ("classify", "SCENE"),
    ];
    harmless(&folder, || {
        for (line, hint) in lines {
            let [_, told] = folder.zonelight(line).exits(2);
            assert!(told.contains(hint), "{line}: {told}");
        }
    });
}

#[test]
fn a_broken_scene_is_named_with_its_line_and_key() {
    let folder = Folder::new();
    folder.write("typo.toml", "[[zone]]\nambiant = [1, 1, 1]");
    folder.write("range.toml", "\n[[zone]]\nmask_strength = 2");
    folder.write("syntax.toml", "[camera\n");
    folder.write("lost.toml", "[[object]]\nmesh = 'lost.glb'");
    folder.write("cut.glb", "glTF\x02\0\0");
    let scenes: [(_, &[_]); 7] = [
        ("typo.toml", &["typo.toml:2", "ambiant", "`ambient`"]),
        ("range.toml", &["range.toml:3", "mask_strength", "from 0 to 1"]),
        ("syntax.toml", &["syntax.toml:1"]),
        ("lost.toml", &["lost.toml:2", "lost.glb"]),
        ("cut.glb", &["cut.glb"]),
        ("absent.toml", &["absent.toml"]),
        ("out.png", &[".toml, .gltf or .glb"]),
    ];
    harmless(&folder, || {
        for (scene, parts) in scenes {
            folder.zonelight(&format!("render {scene} -o out.png")).refuses(parts);
            folder.zonelight(&format!("classify {scene}")).refuses(parts);
            if cfg!(feature = "viewer") {
                folder.zonelight(&format!("view {scene}")).refuses(parts);
            }
        }
    });
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let folder = Folder::new();
    folder.write("folder.png/kept", "");
    let outputs: [&[_]; 4] = [
        &["absent/out.png"],
        &["cube.toml/out.png"],
        &["folder.png", "is a folder"],
        &["cube.toml", ".png or .exr"],
    ];
    harmless(&folder, || {
        for parts in outputs {
            folder.zonelight(&format!("render cube.toml -o {}", parts[0])).refuses(parts);
            folder.zonelight(&format!("bench yard --png {}", parts[0])).refuses(parts);
        }
        folder.zonelight("render cube.toml -o out.png --size 99999x9").refuses(&["size", "16384"]);
    });
    assert_eq!(fs::read_to_string(folder.path("cube.toml")).unwrap(), CUBE);
}

#[test]
fn with_no_driver_it_says_what_to_install() {
    let folder = Folder::new();
    harmless(&folder, || {
        for line in ["render cube.toml -o out.png", "classify cube.toml", "bench yard", "info"] {
            let mut command = folder.zonelight(line);
            command.env("VK_DRIVER_FILES", folder.path("absent.json"));
            command.refuses(&["no Vulkan d", "mesa-vulkan-drivers"]);
        }
        let mut command = folder.zonelight("render cube.toml -o out.png");
        command
            .env("ZONELIGHT_DEVICE", "abacus")
            .refuses(&["is not what ZONELIGHT_DEVICE names", "unset"]);
    });
}

#[test]
fn validation_without_its_layer_fails() {
    let folder = Folder::new();
    harmless(&folder, || {
        for line in ["render cube.toml -o out.png --validate", "classify cube.toml --validate"] {
            let mut command = folder.zonelight(line);
            command.env("VK_LAYER_PATH", folder.path("absent"));
            command.refuses(&["validation layer is not installed", "vulkan-validationlayers"]);
        }
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_capture_without_renderdoc_fails() {
    let folder = Folder::new();
    let mut command = folder.zonelight("render cube.toml -o out.png --capture out.rdc");
    command.without_system_layers();
    harmless(&folder, || command.refuses(&["RenderDoc is not installed"]));
}

#[cfg(all(target_os = "linux", feature = "viewer"))]
#[test]
fn the_viewer_with_no_display_points_to_render() {
    Folder::new().zonelight("view cube.toml").refuses(&["no window can be opened", "render"]);
}
