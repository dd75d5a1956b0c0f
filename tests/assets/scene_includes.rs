//! Scene files that include others.

use zonelight::{Light, Mesh, Tonemap, Zone, assets::limits, glam::UVec2};

use crate::support::{Folder, all, assert_warnings, gltf::Gltf, only, refused, solid_png};

const LEVEL: &str = "
    render = { size = [64, 32], exposure = 2, occlusion = {} }
    camera = { position = [0, 0, 5], target = [0, 0, 0], far = 50 }
    look = [{ name = 'indoors', blend = 1 }]
    zone = [{ name = 'hall', look = 'indoors' }]
    light = [{ type = 'point', position = [0, 0, 0] }]
";

#[test]
fn lists_are_joined_and_tables_merge_with_the_including_file_on_top() {
    let folder = Folder::new();
    let level = folder.write("level.toml", LEVEL);
    let text = "include = 'level.toml'
        render = { exposure = 3, tonemap = 'none', occlusion = false }
        camera.position = [0, 0, 9]
        look = [{ name = 'indoors', blend = 4 }]
        zone = [{ name = 'crypt' }]
        object = [{ mesh = 'cube', zone = 'hall' }]";
    let file = folder.scene(text).unwrap();
    let settings = file.scene.settings();
    assert_eq!((file.size, settings.exposure), (UVec2::new(64, 32), 3.0));
    assert_eq!((settings.tonemap, settings.occlusion), (Tonemap::None, None));
    assert_eq!((file.camera.position.z, file.camera.far), (9.0, 50.0));
    let zones = all::<Zone>(&file.scene);
    let zones: Vec<_> = zones.iter().map(|it| (it.name.as_deref().unwrap(), it.blend)).collect();
    assert_eq!(zones, [("hall", 4.0), ("crypt", 0.0)]);
    assert!(file.files.contains(&level) && file.warnings.is_empty() && !file.is_blank());
}

#[test]
fn named_cameras_join_an_included_one_and_replace_their_namesakes() {
    let folder = Folder::new();
    folder.write("level.toml", LEVEL);
    let door =
        |z| format!("camera = [{{ name = 'door', position = [0, 0, {z}], target = [0, 0, 0] }}]");
    folder.write("shots.toml", door(1));
    let file =
        folder.scene(&format!("include = ['level.toml', 'shots.toml']\n{}", door(2))).unwrap();
    assert_eq!((file.camera.position.z, file.cameras.len()), (5.0, 1));
    assert_eq!(file.cameras[0].camera.position.z, 2.0);

    let lone = "include = 'level.toml'\ncamera = { name = 'door', position = [0, 0, 1], target = [0, 0, 0] }";
    let file = folder.scene(lone).unwrap();
    assert_eq!((file.camera.position.z, file.cameras[0].camera.position.z), (5.0, 1.0));
}

#[test]
fn a_path_starts_at_the_folder_of_the_file_where_it_is_written() {
    let folder = Folder::new();
    folder.write("prop.glb", Gltf::triangle().glb());
    folder.write("art/prop.glb", Gltf::with_positions(&[[0.0; 3]; 6]).glb());
    folder.write("art/sky.png", solid_png(8, 4, [255; 4]));
    let objects = "object = [{ mesh = 'prop.glb' }, { mesh = 'cube' }]";
    folder.write(
        "art/set.toml",
        format!("{objects}\nlook = [{{ name = 'sky', texture = 'sky.png' }}]"),
    );
    let text = format!("include = 'art/set.toml'\n{objects}\nzone = [{{ look = 'sky' }}]");
    let file = folder.scene(&text).unwrap();
    let corners: Vec<_> = all::<Mesh>(&file.scene).iter().map(|it| it.indices.len()).collect();
    assert_eq!(corners, [6, 36, 3]);
    assert!(only::<Zone>(&file.scene).look.texture.is_some());
}

#[test]
fn a_file_that_is_included_twice_is_read_once() {
    let folder = Folder::new();
    folder.write("level.toml", LEVEL);
    folder.write("a/left.toml", "include = '../level.toml'");
    let file = folder.scene("include = ['a/left.toml', './level.toml']").unwrap();
    only::<Light>(&file.scene);
    let names: Vec<_> = file.sources.iter().map(|it| it.path.file_name().unwrap()).collect();
    assert_eq!(names, ["level.toml", "left.toml", "scene.toml"]);
}

#[test]
fn faults_and_warnings_name_the_file_and_its_own_line_and_index() {
    let folder = Folder::new();
    folder.write("level.toml", LEVEL);
    let both = "include = ['level.toml', 'more.toml']";
    for (text, fault) in [
        ("[[zone]]\n[[zone]]\nblend = -1", "more.toml:3: zone[1].blend"),
        ("\n[render]\nbloom = 7", "more.toml:3: render.bloom"),
        ("\nlihgt = 1", "more.toml:2: lihgt"),
        ("\n\n[[zone", "more.toml:3: invalid TOML"),
        ("version = 2", "more.toml:1: version"),
        ("object = [{ mesh = 'gone.glb' }]", "more.toml:1: object[0].mesh"),
    ] {
        folder.write("more.toml", text);
        refused(folder.scene(both), &[fault]);
    }
    folder.write("more.toml", "[[light]]\ntype = 'point'\nposition = [0, 0, 0]\nfill = true");
    assert_warnings(&folder.scene(both).unwrap().warnings, &["more.toml: light[0]: only"]);
    refused(folder.scene(&format!("{both}\n[[zone]]\nblend = -1")), &["scene.toml:3: zone[0]"]);
}

#[test]
fn what_cannot_be_included_is_refused_with_the_reason() {
    let folder = Folder::new();
    folder.write("loop.toml", "include = 'scene.toml'");
    refused(folder.scene("include = 'loop.toml'"), &["loop.toml:1: include", "include itself"]);
    let missing = refused(folder.scene("include = 'gone.toml'"), &["scene.toml:1: include"]);
    assert!(missing.innermost().file().ends_with("gone.toml"));
    refused(folder.scene("include = 'level.glb'"), &["[[object]]"]);
    refused(folder.scene("include = 3"), &["include is 3"]);
    refused(folder.scene("includes = 'a.toml'"), &["the nearest is `include`"]);
    refused(folder.scene("[[zone]]\ninclude = 'a.toml'"), &["zone[0].include", "top of the file"]);

    for link in 0..=limits::INCLUDES {
        folder.write(&format!("{link}.toml"), format!("include = '{}.toml'", link + 1));
    }
    refused(folder.scene("include = '0.toml'"), &["more than 256 files"]);
}
