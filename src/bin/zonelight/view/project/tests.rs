//! Saving, reloading and baking, against files that others change too.

use std::task::Waker;

use zonelight::{Camera, Light, Probes, Queries, Zone, bake::Bake};

use super::Project;
use crate::view::{edit::Kind, testing::Folder};

const SCENE: &str = "[[zone]]\nname = 'hall'\nsize = [2, 2, 2]\n";
/// A zone from Blender.
const MODEL: &str = r#"{
    "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }],
    "nodes": [{ "name": "porch", "extras": { "ambient": [1, 1, 1], "blend": 3 } }]
}"#;

fn has_said(project: &Project, words: &str) -> bool {
    project.messages.notice().is_some_and(|notice| notice.text.contains(words))
}

#[test]
fn its_own_save_leaves_what_there_is_to_undo() {
    let folder = Folder::with_scene(SCENE);
    let mut project = folder.project();
    // The warning shows that the saved file has been read again.
    project.editor.add(Light::point([0.0; 3]).with_fill(true)).unwrap();
    project.save().unwrap();
    project.wait_for("the reload", |project| !project.messages.warnings.is_empty());
    assert_eq!(project.generation, 0);
    project.undo().unwrap();
    project.save().unwrap();
    assert_eq!(folder.read("scene.toml"), SCENE);
}

#[test]
fn a_change_from_outside_loses_neither_itself_nor_the_unsaved_work() {
    let folder = Folder::with_scene(SCENE);
    let mut project = folder.project();
    project.editor.edit_zone(0, |zone| zone.blend = 1.0);
    let theirs = format!("{SCENE}priority = 7\n");
    folder.write("scene.toml", &theirs);
    assert!(project.save().unwrap_err().to_string().contains("changed outside"));
    project.wait_for("the change", Project::can_catch_up);
    assert!(project.save().is_err() && project.editor.has_unsaved_work());
    assert_eq!((project.editor.zone(0).blend, folder.read("scene.toml")), (1.0, theirs));

    for name in ["scene.mine.toml", "scene.mine.2.toml"] {
        project.save_a_copy().unwrap();
        assert_eq!(folder.read(name), format!("{SCENE}blend = 1\n"));
    }
    project.catch_up().unwrap();
    let Zone { blend, priority, .. } = project.editor.zone(0);
    assert_eq!((blend, priority, project.editor.has_unsaved_work()), (0.0, 7, false));
}

#[test]
fn a_model_that_is_exported_during_an_edit_arrives_with_the_save() {
    let folder = Folder::with_scene(&format!("{SCENE}[[object]]\nmesh = 'porch.gltf'"));
    folder.write("porch.gltf", MODEL);
    let mut project = folder.project();
    project.editor.edit_zone(0, |zone| zone.blend = 1.0);
    folder.write("porch.gltf", &MODEL.replace('3', "40"));
    project.wait_for("the change", Project::can_catch_up);
    project.save().unwrap();
    project.wait_for("the reload", |project| project.generation > 0);
    assert_eq!([0, 1].map(|index| project.editor.zone(index).blend), [1.0, 40.0]);
}

#[test]
fn what_a_model_brings_is_not_saved_but_can_be_copied() {
    let folder = Folder::with_scene("[[object]]\nmesh = 'porch.gltf'");
    folder.write("porch.gltf", MODEL);
    let mut project = folder.project();
    let porch = project.editor.nth(Kind::Zone, 0);
    assert!(project.editor.delete(porch).unwrap_err().to_string().contains("glTF"));
    project.editor.edit_zone(0, |zone| zone.priority = 2);
    assert!(!project.editor.has_unsaved_work());
    project.editor.copy(porch).unwrap();
    assert!(project.save().unwrap_err().to_string().ends_with("model: porch"));
    assert_eq!(folder.editor().zone(0), project.editor.zone(1));
}

#[test]
fn a_lone_model_is_given_a_scene_file_that_replaces_no_other() {
    let folder = Folder::with_scene(SCENE);
    folder.write("scene.gltf", MODEL);
    let mut project =
        Project::open(&folder.path("scene.gltf"), true, Waker::noop().clone()).unwrap();
    assert!(project.editor.add(Light::point([0.0; 3])).is_err() && project.save().is_err());
    project.start_a_scene_file(&Camera::default()).unwrap();
    project.editor.add(Light::point([0.0; 3])).unwrap();
    project.save().unwrap();
    assert!(folder.read("scene.2.toml").contains("mesh = \"scene.gltf\"\n\n[[light]]"));
    assert_eq!([folder.read("scene.toml"), folder.read("scene.gltf")], [SCENE, MODEL]);
}

#[test]
fn a_zone_that_objects_are_pinned_to_keeps_its_name_to_itself() {
    let text = format!("{SCENE}[[zone]]\n[[object]]\nmesh = 'cube'\nzone = 'hall'");
    let mut editor = Folder::with_scene(&text).editor();
    let [hall, other] = [0, 1].map(|index| editor.nth(Kind::Zone, index));
    assert!(editor.delete(hall).is_err());
    assert!(editor.set(hall, editor.zone(0).with_name("nave")).is_err());
    assert!(editor.set(other, editor.zone(1).with_name("hall")).is_err());
    editor.set(other, editor.zone(1).with_name("nave")).unwrap();
}

#[test]
fn a_zone_that_is_deleted_and_restored_still_wins_its_ties() {
    let mut editor = Folder::with_scene(&SCENE.repeat(2)).editor();
    let first = editor.nth(Kind::Zone, 0);
    let winner = |editor: &super::Editor| {
        editor.id_of_zone(Queries::new().of(editor.scene()).zone_at([0.0; 3]))
    };
    editor.delete(first).unwrap();
    assert_ne!(winner(&editor), first);
    editor.undo().unwrap();
    assert_eq!(winner(&editor), first);
}

#[test]
fn a_bake_shows_at_once_and_its_file_is_written_with_the_scenes() {
    let folder = Folder::with_scene(&format!("default_zone.ambient = [1, 1, 1]\n{SCENE}"));
    let mut project = folder.project();
    assert!(project.baker.ask(project.editor.scene()).is_err());
    project.editor.edit_zone(0, |zone| {
        zone.probes = Some(Probes::default().with_rays(16));
        zone.capture_at = Some(zone.bounds.center());
    });
    let is_baked = |project: &Project| {
        let (_, zone) = project.editor.scene().iter::<Zone>().next().unwrap();
        zone.probes.as_ref().is_some_and(|it| it.baked.is_some()) && zone.look.texture.is_some()
    };
    project.baker.ask(project.editor.scene()).unwrap();
    assert!(project.baker.percent().is_some() && !is_baked(&project));
    project.wait_for("the bake", |project| has_said(project, "when you save"));
    assert!(is_baked(&project) && !folder.path("scene.toml.bake").exists());

    project.editor.delete(project.editor.nth(Kind::Zone, 0)).unwrap();
    project.undo().unwrap();
    assert!(is_baked(&project));
    project.save().unwrap();
    assert!(!project.has_work_to_lose() && has_a_fresh_bake(&folder));
}

fn has_a_fresh_bake(folder: &Folder) -> bool {
    let bake = Bake::load(folder.path("scene.toml.bake")).unwrap();
    crate::bake::stale_zones(&bake, folder.editor().scene()).is_empty()
}

#[test]
fn a_bake_that_was_asked_for_suits_the_saved_scene_whatever_happens_meanwhile() {
    let scene = format!("{SCENE}probes.rays = 1\n");
    type Interruption<'a> = &'a dyn Fn(&mut Project, &Folder);
    let interruptions: [Interruption<'_>; 3] = [
        &|project, _| project.undo().unwrap(),
        &|project, _| {
            project.editor.edit_zone(0, |zone| zone.look.ambient.y = 3.0);
            project.save().unwrap();
        },
        &|project, folder| {
            folder.write("scene.toml", &format!("{scene}ambient = [0, 0, 9]"));
            project.wait_for("the change", Project::can_catch_up);
            project.catch_up().unwrap();
        },
    ];
    for interrupt in interruptions {
        let folder = Folder::with_scene(&scene);
        let mut project = folder.project();
        project.editor.edit_zone(0, |zone| zone.look.ambient.x = 2.0);
        project.baker.ask(project.editor.scene()).unwrap();
        project.advance();
        interrupt(&mut project, &folder);
        project.wait_for("the bake's file", |project| !project.has_work_to_lose());
        assert!(has_a_fresh_bake(&folder));
    }
}

#[test]
fn a_started_scene_file_keeps_the_light_that_the_model_had_alone() {
    let folder = Folder::with_scene("");
    let blinding = MODEL.replace(
        r#""extras": { "ambient": [1, 1, 1], "blend": 3 } }]"#,
        r#""mesh": 0, "extensions": { "KHR_lights_punctual": { "light": 0 } } }],
        "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "directional", "intensity": 640 }] } },
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA" }]"#,
    );
    for (name, model) in
        [("blinding.gltf", blinding.clone()), ("weak.gltf", blinding.replace("640", "0.01"))]
    {
        folder.write(name, &model);
        let mut project = Project::open(&folder.path(name), true, Waker::noop().clone()).unwrap();
        let look = |Project { editor, .. }: &Project| {
            let (scene, exposure) = (editor.scene(), editor.scene().settings().exposure);
            let lux: f32 = scene.iter::<Light>().map(|(_, light)| light.intensity * exposure).sum();
            (lux, scene.default_zone().look.ambient * exposure, editor.file.camera.projection)
        };
        let (alone, camera) = (look(&project), project.editor.file.camera);
        project.start_a_scene_file(&camera).unwrap();
        assert!(alone.0 >= 2.5);
        assert_eq!(look(&project), alone);
    }
}

#[test]
fn a_bake_leaves_a_file_that_is_not_a_bake() {
    let folder = Folder::with_scene(&format!("{SCENE}probes.rays = 1"));
    folder.write("scene.toml.bake", "my notes on baking, at some length");
    let mut project = folder.project();
    project.baker.ask(project.editor.scene()).unwrap();
    project.wait_for("the refusal", |project| has_said(project, "--force"));
    assert!(folder.read("scene.toml.bake").starts_with("my notes"));
}
