//! `[[mask]]`, and the keys of sight.

use zonelight::{Ground, Light, LightMask, Object, Queries, Relief, Shape, Wall, glam::UVec2};

use crate::support::{Folder, all, gltf::Gltf, only, parse};

const TEAMS: &str = "
[[mask]]
name = 'blue'
size = [8, 8]
view_mask = 1
heights = [-inf, 3]
terrain = true
ground = { height = 2, texture = { size = [1, 1], red = [0] }, size = [8, 8] }
explored = { conceal = true }
wall = [{ from = [1, -9], to = [1, 9], height = 2.5 }]
paint = [
    { outline = 'circle', radius = 4, line_of_sight = true, eye_height = 2 },
    { outline = 'circle', radius = 0.1 },
]

[[mask]]
size = [8, 8]
view_mask = 2
walls_from = 'blue'
ground = { bake = true, resolution = [8, 4] }
paint = [{ outline = 'circle', position = [3, 0], radius = 4, line_of_sight = true }]
";

fn refusal(text: &str) -> String {
    Folder::new().scene(text).map(drop).unwrap_err().to_string()
}

#[test]
fn each_mask_takes_its_own_keys_shapes_and_walls() {
    let file = parse(TEAMS);
    assert_eq!(file.warnings, [""; 0]);
    let [(blue, first), (red, second)] = file.scene.masks().collect::<Vec<_>>()[..] else {
        panic!("there are two");
    };
    assert_eq!((first.view_mask, first.heights), (1, Some([f32::NEG_INFINITY, 3.0])));
    assert!(first.explored.unwrap().conceal && first.ground.unwrap().height == 2.0);
    assert_eq!(second.ground, Some(Ground::default().with_relief(Relief::Baked(UVec2::new(8, 4)))));
    assert_eq!((second.view_mask, second.walls_from), (2, Some(blue)));

    let shapes = all::<Shape>(&file.scene).into_iter();
    let shapes: Vec<_> = shapes.map(|it| (it.mask.unwrap(), it.terrain, it.eye_height)).collect();
    assert_eq!(shapes, [(blue, true, 2.0), (blue, false, 1.7), (red, false, 1.7)]);
    assert_eq!(only::<Wall>(&file.scene).height, 2.5);

    let mut queries = Queries::new();
    let query = queries.of(&file.scene);
    let lit = |mask| [0.0, 2.0].map(|x| query.for_mask(mask).unwrap().lit([x, 0.0]).unwrap());
    assert_eq!([blue, red].map(lit), [[1.0, 0.0], [0.0, 1.0]]);
}

#[test]
fn one_mask_is_the_same_in_either_spelling_and_a_program_can_remove_it() {
    for header in ["[mask]", "[[mask]]"] {
        let keys = "size = [8, 8]\npaint = [{ outline = 'circle', radius = 4 }]";
        let mut scene = parse(&format!("{header}\n{keys}")).scene;
        assert_eq!(only::<LightMask>(&scene).size.x, 8.0);
        scene.set_mask(None).unwrap();
        assert_eq!(only::<Shape>(&scene), &Shape::circle([0.0; 2], 4.0));
    }
}

#[test]
fn a_fault_in_one_of_several_masks_is_named() {
    for (old, new, words) in [
        ("[-inf, 3]", "[3, 3]", ["mask[0].heights", "a lower height and then a higher"]),
        ("walls_from = 'blue'", "walls_from = 'bleu'", ["mask[1].walls_from", "an earlier mask"]),
        ("view_mask = 2", "name = 'blue'", ["mask[1].name", "no other mask has"]),
        ("height = 2.5", "height = -1", ["mask[0].wall[0].height", "-1"]),
        ("eye_height = 2", "eye_height = -2", ["mask[0].paint[0].eye_height", "-2"]),
        ("resolution = [8, 4]", "resolution = [0, 4]", ["mask[1].ground.resolution", "0"]),
    ] {
        let refusal = refusal(&TEAMS.replace(old, new));
        assert!(words.iter().all(|words| refusal.contains(words)), "{refusal}");
    }
}

#[test]
fn keys_of_sight_that_can_do_nothing_are_warned_of() {
    for (keys, word) in [
        ("paint = [{ outline = 'circle', radius = 1, terrain = true }]", "terrain"),
        ("paint = [{ outline = 'circle', radius = 1, eye_height = 9 }]", "eye_height"),
        ("resolution = [8, 8]\nterrain = true", "terrain"),
    ] {
        let warnings =
            Folder::new().scene(&format!("[mask]\nsize = [8, 8]\n{keys}")).unwrap().warnings;
        assert!(warnings.len() == 1 && warnings[0].contains(word), "{warnings:?}");
    }
}

#[test]
fn a_model_that_hides_until_explored_does_so_as_one() {
    let folder = Folder::new();
    folder.write("keep.glb", Gltf::triangle().glb());
    let text = "object = [{ mesh = 'keep.glb', hide_until_explored = true }]
                light = [{ type = 'point', position = [0, 1, 0], hide_until_explored = true }]";
    let scene = folder.scene(text).unwrap().scene;
    let keep = only::<Object>(&scene);
    assert!(keep.hide_until_explored && !keep.hide_in_dark && keep.group.is_some());
    assert!(only::<Light>(&scene).hide_until_explored);
}
