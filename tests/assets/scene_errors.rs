//! A bad scene file gives one message with its file, line, key and cause.

use std::{fs::File, io::ErrorKind};

use image::{ImageFormat, RgbImage};
use zonelight::assets::{Cause, SceneFile, limits};

use crate::support::{Folder, encode, refused, solid_png, within_memory};

/// Each text has a `|` for a line break, and gives a message that starts as shown.
#[track_caller]
fn assert_messages(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let message = refused(SceneFile::parse(&text.replace('|', "\n"), "."), &[]).to_string();
        assert!(message.starts_with(&format!("<scene>:{expected}")), "{text} gave {message}");
    }
}

#[test]
fn an_error_gives_its_parts() {
    let folder = Folder::new();
    let error = folder.scene("[[zone]]\n[[zone]]\n\n[zone.fog]\nstart = 1\nedn = 5").unwrap_err();
    assert_eq!(error.file(), folder.path().join("scene.toml"));
    assert_eq!((error.line(), error.key()), (Some(6), Some("zone[1].fog.edn")));
    assert!(matches!(error.cause(), Cause::UnknownKey { nearest: "end", .. }));
}

#[test]
fn unknown_keys_name_the_nearest_known_one() {
    assert_messages(&[
        ("[[zone]]|ambiant = 1", "2: zone[0].ambiant is not a known key; the nearest is `ambient`"),
        ("|[[objects]]", "2: objects is not a known key; the nearest is `object`"),
        ("[render]|Size = 1", "2: render.Size is not a known key; the nearest is `size`"),
        ("[[object]]|mseh = 'cube'", "2: object[0].mseh is not a known key; the nearest is `mesh`"),
        (
            "[[object]]|mesh = 'cube'|colour = 1",
            "3: object[0].colour is not a known key; the nearest is `color`",
        ),
        ("[mask]|size = [1, 1]|tex = 'a.png'", "3: mask.tex is not a known key"),
        ("[default_zone]|sky = true|texure = 'a'", "3: default_zone.texure is not a known key"),
        ("[default_zone]|priority = 1", "2: default_zone.priority is not a known key"),
    ]);
}

#[test]
fn required_keys() {
    assert_messages(&[
        ("|[camera]|position = [0, 0, 1]", "2: camera.target is required"),
        ("[[light]]", "1: light[0].type is required"),
        ("[[light]]|type = 'directional'", "1: light[0].direction is required"),
        ("[[light]]|type = 'spot'|direction = [0, 1, 0]", "1: light[0].position is required"),
        ("[[zone]]|min = [0, 0, 0]", "1: zone[0].max is required"),
        ("[mask]|size = [1, 1]", "1: mask.texture is required"),
        (
            "[mask]|size = [1, 1]|[[mask.paint]]|outline = 'box'",
            "3: mask.paint[0].size is required",
        ),
        ("[ground]|texture = { size = [1, 1], red = [0] }", "1: ground.size is required"),
    ]);
}

#[test]
fn wrong_types() {
    assert_messages(&[
        ("render.exposure = '2'", "1: render.exposure is \"2\", but must be a number"),
        ("render.antialias = 1", "1: render.antialias is 1, but must be true or false"),
        ("render.tonemap = 'aces'", "1: render.tonemap is \"aces\", but must be one of `none`"),
        ("render = 3", "1: render is 3, but must be a table"),
        ("[zone]", "1: zone is a table, but must be a list of tables: [[zone]]"),
        ("[[zone]]|size = [1, 2]", "2: zone[0].size is [1, 2], but must be a list of 3 numbers"),
        ("[[zone]]|ambient = '#ffb06'", "2: zone[0].ambient is \"#ffb06\", but must be a colour"),
        ("[[zone]]|priority = 1.5", "2: zone[0].priority is 1.5, but must be a whole number"),
        ("[[object]]|mesh = 'box'", "2: object[0].mesh is \"box\", but must be `cube`"),
        ("[ground.texture]|size = [2, 1]|red = [|0,|'x']", "5: ground.texture.red[1] is \"x\""),
        ("|a = = 1", "2: invalid TOML"),
        ("version = 1|version = 1", "2: invalid TOML"),
    ]);
}

#[test]
fn values_out_of_range() {
    let camera = |keys| format!("[camera]|position = [0, 0, 1]|{keys}");
    assert_messages(&[
        ("[[zone]]|mask_strength = 2", "2: zone[0].mask_strength is 2.0, but must be from 0 to 1"),
        ("[[zone]]|[zone.fog]|end = nan", "3: zone[0].fog.end is NaN"),
        ("[[zone]]|position = [inf, 0, 0]", "2: zone[0].position is [inf, 0.0, 0.0]"),
        ("[[zone]]|rotation = [nan, 0, 0]", "2: zone[0].rotation is [NaN, 0, 0]"),
        ("[[zone]]|size = [1, -1, 1]", "2: zone[0].size is [1.0, -1.0, 1.0]"),
        ("[[zone]]|max = [0, 0, 0]|min = [1, 0, 0]", "3: zone[0].min is [1.0, 0.0, 0.0]"),
        ("[[zone]]|light_mask = -1", "2: zone[0].light_mask is -1, but must be a whole number"),
        ("[[zone]]|zone_mask = 0x100000000", "2: zone[0].zone_mask is 4294967296"),
        ("[[object]]|mesh = 'cube'|scale = [1, 0, 1]", "3: object[0].scale is [1.0, 0.0, 1.0]"),
        ("[[object]]|mesh = 'cube'|rotation = [0, 0, 0, 0]", "3: object[0].rotation is"),
        ("[[object]]|mesh = 'cube'|color = [255, 0, 0]", "3: object[0].color is [255.0, 0.0, 0.0]"),
        ("[[light]]|type = 'directional'|direction = [0, 0, 0]", "3: light[0].direction is"),
        ("render.size = [0, 4]", "1: render.size is [0, 4], but must be from 1 to 16384"),
        (&camera("target = [0, 0, 1]"), "3: camera.target is [0, 0, 1], but must be apart"),
        (&camera("target = [0, 0, 0]|near = 5|far = 5"), "4: camera.near is 5.0, but must be less"),
        (
            "ground.texture = { size = [2, 2], red = [1] }",
            "1: ground.texture.red is [1], but must be a list of 4",
        ),
        ("ground.texture = { size = [1, 1], red = [nan] }", "1: ground.texture.red is NaN"),
        (
            "ground.texture = { size = [99999, 9], red = [] }",
            "1: ground.texture.size is [99999, 9]",
        ),
    ]);
}

#[test]
fn keys_that_disagree() {
    let pinned = |zones| format!("[[object]]|mesh = 'cube'|zone = 'celar'|{zones}");
    assert_messages(&[
        (
            "[[zone]]|min = [0, 0, 0]|size = [1, 1, 1]",
            "3: zone[0].size is [1, 1, 1], but must be left out",
        ),
        (
            "[ground]|bake = true|texture = { size = [1, 1], red = [0] }",
            "3: ground.texture is a table, but must be left out",
        ),
        ("[default_zone]|sky = true", "2: default_zone.sky is true, but must be false"),
        (
            "[[zone]]|texture = ['a.png']",
            "2: zone[0].texture is [\"a.png\"], but must be six faces",
        ),
        (
            &pinned("[[zone]]|name = 'attic'|[[zone]]|name = 'cellar'"),
            "3: object[0].zone is \"celar\", but must be a zone's name; the nearest is \"cellar\"",
        ),
        (
            &pinned("[[zone]]|name = 'celar'|[[zone]]|name = 'celar'"),
            "3: object[0].zone is \"celar\", but must be a name that only one zone has",
        ),
    ]);
}

#[test]
fn a_newer_version_is_named_before_any_key_that_it_added() {
    assert_messages(&[
        ("wind = 3|version = 2", "2: version: this file is of version 2, which needs a newer"),
        ("version = 0", "1: version is 0, but must be 1"),
    ]);
}

#[test]
fn a_picture_that_cannot_serve_its_key() {
    let folder = Folder::new();
    folder.write("rgb.png", encode(RgbImage::new(2, 2), ImageFormat::Png));
    folder.write("rgba.png", solid_png(2, 2, [0; 4]));
    let mask = |keys| folder.scene(&format!("[mask]\nsize = [1, 1]\n{keys}"));
    refused(
        mask("texture = 'rgb.png'\nfill_light = {}"),
        &[":4: mask.fill_light", "four channels"],
    );
    refused(mask("texture = 'rgba.png'\nboundary = {}"), &[":4: mask.boundary.level", "try 0.5"]);
    refused(
        folder.scene("[[zone]]\ntexture = 'rgb.png'"),
        &[":2: zone[0].texture", "twice as wide"],
    );
}

#[test]
fn a_missing_file_is_named_with_the_line_that_asks_for_it() {
    let folder = Folder::new();
    let error =
        refused(folder.scene("[[object]]\nmesh = 'gone.glb'"), &[":2: object[0].mesh", "gone.glb"]);
    assert_eq!(error.innermost().file(), folder.path().join("gone.glb"));
    assert!(matches!(error.innermost().cause(), Cause::Io(io) if io.kind() == ErrorKind::NotFound));
}

#[test]
fn what_is_not_a_scene_file() {
    let folder = Folder::new();
    refused(SceneFile::load(folder.write("a.obj", "")), &["a.obj", ".toml, .gltf or .glb"]);
    refused(
        SceneFile::load(folder.write("latin.toml", b"\n# caf\xE9")),
        &["latin.toml:2", "UTF-8"],
    );
    let inner = folder.write("folder.toml/inner", "");
    refused(SceneFile::load(inner.parent().unwrap()), &["folder.toml", "a folder"]);
    refused(SceneFile::parse(&format!("a = {}", "[".repeat(100_000)), "."), &["invalid TOML"]);
}

#[test]
#[cfg(unix)]
fn a_pipe_is_refused_without_waiting_for_it() {
    let folder = Folder::new();
    let pipe = folder.path().join("pipe.toml");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    refused(SceneFile::load(&pipe), &["pipe.toml", "not a regular file"]);
    refused(folder.scene("ground.texture = 'pipe.toml'"), &["pipe.toml", "not a regular file"]);
}

#[test]
fn a_file_past_the_limit_is_not_read() {
    let folder = Folder::new();
    let path = folder.path().join("vast.toml");
    File::create(&path).unwrap().set_len(limits::SCENE_FILE_BYTES + 1).unwrap();
    let error =
        refused(within_memory(1, || SceneFile::load(&path)), &["vast.toml", "limit of 32 MiB"]);
    assert!(matches!(error.cause(), Cause::TooLarge(_)));
}

#[test]
fn too_many_of_a_thing_names_the_first_that_does_not_fit() {
    let suns =
        "[[light]]\ntype = 'directional'\ndirection = [0, -1, 0]\nshadows = true\n".repeat(5);
    let error = refused(SceneFile::parse(&suns, "."), &[":17: light[4]", "at most 4"]);
    assert!(matches!(error.cause(), Cause::Scene(_)));
}

#[test]
fn a_line_that_is_not_toml_is_quoted_with_its_hidden_characters() {
    refused(SceneFile::parse("[[zone]]\nblend =\u{a0}1", "."), &[":2: invalid", r"blend =\u{a0}1"]);
    refused(SceneFile::parse("```toml\n[[zone]]", "."), &[":1: invalid TOML", "in: ```toml"]);
}
