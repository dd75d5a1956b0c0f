//! A model that drops the CPU's copy of its meshes and textures, and reads them again.

use serde_json::json;
use zonelight::{
    Mesh, Scene, Texture, Transform,
    assets::{Model, save_picture},
};

use crate::support::{Folder, gltf::Gltf, only, refused};

#[test]
fn a_released_model_is_still_posed_and_is_restored_from_its_file() {
    let mut gltf = Gltf::skinned();
    let texture = gltf.texture([1, 2, 3, 4]);
    gltf.material(json!({ "emissiveTexture": { "index": texture } }));
    let (folder, mut scene) = (Folder::new(), Scene::new());
    let model = Model::load(&mut scene, folder.write("arm.glb", gltf.glb())).unwrap();
    let mesh = only::<Mesh>(&scene).clone();

    model.release(&mut scene).unwrap();
    assert!(
        only::<Mesh>(&scene).positions.is_empty() && only::<Texture>(&scene).bytes().is_empty()
    );
    refused(save_picture(folder.path().join("a.png"), only(&scene)), &["texture is released"]);
    let mut instance = model.place(&mut scene, Transform::default()).unwrap();
    let mut pose = model.rest_pose();
    pose.nodes[2].position.y = 3.0;
    instance.set_pose(&mut scene, &pose).unwrap();

    let mut other = Gltf::triangle();
    other.texture([0; 4]);
    other.material(json!({ "emissiveTexture": { "index": 0 } }));
    folder.write("arm.glb", other.glb());
    refused(model.restore(&mut scene), &["arm.glb", "have changed"]);
    assert!(only::<Mesh>(&scene).is_released() && only::<Texture>(&scene).is_released());

    folder.write("arm.glb", gltf.glb());
    model.restore(&mut scene).unwrap();
    assert_eq!(only::<Mesh>(&scene), &mesh);
    assert_eq!(only::<Texture>(&scene).bytes(), [1, 2, 3, 4]);
    assert_eq!(scene.bounds(instance.objects()[0]).unwrap().max.y, 3.0);
}
