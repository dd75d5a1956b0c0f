//! `zonelight bake`, and what `render` does with its file or without.

use std::fs;

use crate::run::{Folder, Run};

/// A red floor under a white sky, in a zone that has no other light.
const PORCH: &str = "
render = { size = [32, 24], antialias = false, tonemap = 'none', zoning = 'pixel' }
camera = { position = [0, 2, 3], target = [0, 0, 0] }
default_zone.ambient = [1, 1, 1]
object = [{ mesh = 'plane', scale = 2, color = [0.8, 0, 0] }]

[[zone]]
name = 'porch'
size = [3, 3, 3]
ambient = [0, 0, 0]
probes = { spacing = 1.5 }
texture = 'capture'
";

fn porch() -> Folder {
    let folder = Folder::new();
    folder.write("porch.toml", PORCH);
    folder
}

#[test]
fn render_draws_the_same_from_the_file_as_from_memory_and_says_which() {
    let folder = porch();
    let render = || folder.zonelight("render porch.toml -o out.png --validate");
    let [_, told] = render().exits(0);
    assert!(
        told.contains("porch.toml.bake is missing, so \"porch\" will be baked in memory"),
        "{told}"
    );
    assert!(!folder.path("porch.toml.bake").exists());
    let from_memory = folder.picture("out.png");
    assert!(from_memory.texel([16, 12, 0]).x > 0.8);

    let [printed, told] = folder.zonelight("bake porch.toml --validate").exits(0);
    assert!(printed.starts_with("baked \"porch\" into porch.toml.bake"), "{printed}");
    assert!(told.contains("tracing: 100% of 27 probes") && told.contains("capturing"), "{told}");
    assert_eq!(render().exits(0), ["", ""]);
    assert!(folder.picture("out.png").bytes() == from_memory.bytes());

    let first = fs::read(folder.path("porch.toml.bake")).unwrap();
    assert_eq!(folder.zonelight("bake porch.toml").succeeds(), "porch.toml.bake is up to date\n");
    folder.zonelight("bake porch.toml --force").succeeds();
    assert!(fs::read(folder.path("porch.toml.bake")).unwrap() == first);

    folder.write("porch.toml", PORCH.replace("[1, 1, 1]", "[0.1, 0.1, 0.1]"));
    let [_, told] = render().exits(0);
    assert!(told.contains("porch.toml.bake is stale"), "{told}");
    assert!(folder.picture("out.png").texel([16, 12, 0]).x < 0.4);
}

#[test]
fn a_damaged_file_is_baked_again_and_a_newer_or_foreign_one_is_kept() {
    let folder = Folder::new();
    folder.write("porch.toml", PORCH.replace("texture = 'capture'", ""));
    for (bytes, cause) in [
        (&b"ZLBAKE\r\n\x09\0\0\0"[..], "version 9, which needs a newer zonelight"),
        (b"notes on baking", "not a zonelight bake file"),
    ] {
        folder.write("porch.toml.bake", bytes);
        folder.zonelight("bake porch.toml").refuses(&[cause, "--force"]);
        let [_, told] = folder.zonelight("render porch.toml -o out.png").exits(0);
        assert!(told.contains(cause) && told.contains("in memory"), "{told}");
        assert_eq!(fs::read(folder.path("porch.toml.bake")).unwrap(), bytes);
    }
    folder.write("porch.toml.bake", b"ZLBAKE\r\n\x01\0\0\0 and no more");
    let [printed, told] = folder.zonelight("bake porch.toml").exits(0);
    assert!(told.contains("is damaged") && printed.starts_with("baked"), "{printed}{told}");

    let [_, told] = folder.zonelight("bake cube.toml").exits(0);
    assert!(told.contains("nothing to bake"), "{told}");
    assert_eq!(
        folder.names(),
        ["cube.toml", "out.png", "porch.toml", "porch.toml.bake", "yard.toml"]
    );
}
