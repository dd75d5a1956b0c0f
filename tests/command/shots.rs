//! `render`'s choice of camera, time and samples.

use crate::run::{CUBE, Folder, Run};

fn picture(folder: &Folder, line: &str) -> Vec<u8> {
    folder.zonelight(&format!("render {line} -o out.png --validate")).succeeds();
    folder.picture("out.png").bytes().to_vec()
}

#[test]
fn a_named_camera_draws_what_it_would_as_the_only_one() {
    let folder = Folder::new();
    let (near, far) =
        ("position = [1, 1, 2]\ntarget = [0, 0, 0]", "position = [0, 0, 5]\ntarget = [0, 0, 0]");
    let cameras = format!("[[camera]]\nname = 'far'\n{far}\n[[camera]]\nname = 'near'\n{near}");
    folder.write("shots.toml", format!("include = 'cube.toml'\n{cameras}"));
    folder.write("near.toml", format!("{CUBE}[camera]\n{near}"));
    let chosen = picture(&folder, "shots.toml --camera near");
    assert!(chosen == picture(&folder, "near.toml") && chosen != picture(&folder, "shots.toml"));

    let names = r#"no camera named "side"; the scene has "far", "near""#;
    folder.zonelight("render shots.toml -o out.png --camera side").refuses(&[names]);
    folder.zonelight("render cube.toml -o out.png --camera side").refuses(&["none with a name"]);
}

#[test]
fn a_time_draws_what_the_files_own_would() {
    let folder = Folder::new();
    let mist = "haze = { color = [0, 1, 1], density = 1, billow = { size = 1, wind = [1, 0] } }";
    let scene = CUBE.replace("[default_zone]", &format!("time = 7\n[default_zone]\n{mist}"));
    folder.write("mist.toml", &scene);
    folder.write("earlier.toml", scene.replace("time = 7", "time = -2.5"));
    let chosen = picture(&folder, "mist.toml --time -2.5");
    assert!(chosen == picture(&folder, "earlier.toml") && chosen != picture(&folder, "mist.toml"));
    folder.zonelight("render mist.toml -o out.png --time nan").refuses(&["time"]);
}

#[test]
fn supersampling_gives_an_edge_its_share_of_the_light() {
    let folder = Folder::new();
    // A pixel is a metre wide, and the white slab covers a quarter of the middle one.
    let scene = "render = { size = [3, 1], antialias = false, tonemap = 'none' }
        camera = { position = [0, 0, 5], target = [0, 0, 0], ortho_height = 1 }
        object = [{ mesh = 'cube', position = [-2.25, 0, 0], scale = [4, 4, 1], unlit = true, color = [1, 1, 1] }]";
    folder.write("edge.toml", scene);
    let reds = |line| -> Vec<_> { picture(&folder, line).into_iter().step_by(4).collect() };
    assert_eq!(reds("edge.toml"), [255, 0, 0]);
    assert_eq!(reds("edge.toml --supersample 4"), [255, 137, 0]);
    folder.zonelight("render edge.toml -o out.exr --supersample 4 --validate").succeeds();
    assert_eq!([0, 1, 2].map(|x| folder.picture("out.exr").texel([x, 0, 0]).x), [1.0, 0.25, 0.0]);

    folder.zonelight("render edge.toml -o out.png --supersample 0").exits(2);
    folder
        .zonelight("render edge.toml -o out.png --supersample 8 --size 3000x9")
        .refuses(&["24000x72"]);
}
