//! A scene file's `clip` and `time`.

use crate::{
    gltf_morphs::morphing,
    support::{Folder, assert_near, assert_warnings, gltf::Gltf, refused},
};

fn folder() -> Folder {
    let mut arm = Gltf::skinned();
    arm.clip((2, "translation"), "LINEAR", &[0.0, 2.0], &[[0.0, 1.0, 0.0], [0.0, 5.0, 0.0]]);
    let mut face = morphing();
    face.clip((0, "weights"), "STEP", &[0.0], &[[0.0], [1.0]]);
    let folder = Folder::new();
    for (name, gltf) in [("arm.glb", arm), ("face.glb", face), ("still.glb", Gltf::triangle())] {
        folder.write(name, gltf.glb());
    }
    folder
}

#[test]
fn each_object_takes_its_own_clip_and_time() {
    let cases = [
        ("mesh = 'arm.glb'\nclip = 'move'", 1.0),
        ("mesh = 'arm.glb'\nclip = 'move'\ntime = 0.5", 2.0),
        ("mesh = 'arm.glb'\nclip = 0\ntime = 60", 5.0),
        ("mesh = 'face.glb'\nclip = 'move'", 5.0),
    ];
    let text: String = cases.iter().map(|(keys, _)| format!("[[object]]\n{keys}\n")).collect();
    let file = folder().scene(&text).unwrap();
    assert_warnings(&file.warnings, &[]);
    for (objects, (_, top)) in file.objects.iter().zip(cases) {
        assert_near([0.0, file.scene.bounds(objects[0]).unwrap().max.y, 0.0], [0.0, top, 0.0]);
    }
}

#[test]
fn a_clip_that_is_not_there_is_refused_with_those_that_are() {
    let folder = folder();
    for (keys, message) in [
        ("mesh = 'arm.glb'\nclip = 'Move'", "from 0 to 0, or its name: `move`"),
        ("mesh = 'arm.glb'\nclip = 1", "clip is 1"),
        ("mesh = 'arm.glb'\nclip = 0\ntime = -1", "time is -1"),
        ("mesh = 'arm.glb'\nclip = 0\ntime = nan", "must be finite"),
        ("mesh = 'arm.glb'\ntime = 1", "there is no clip"),
        ("mesh = 'still.glb'\nclip = 0", "has no animation"),
        ("mesh = 'cube'\nclip = 0", "not a glTF model"),
    ] {
        refused(folder.scene(&format!("[[object]]\n{keys}")), &["object[0]", message]);
    }
}
