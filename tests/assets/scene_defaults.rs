//! What the loader decides, or warns of, where a scene file is silent.

use zonelight::{
    glam::{UVec2, Vec3},
    *,
};

use crate::support::{Folder, assert_warnings, encode, only, parse};

#[test]
fn an_empty_file_is_an_empty_scene() {
    let file = parse("");
    assert_eq!((file.size, file.camera), (UVec2::new(1280, 720), Camera::default()));
    assert_eq!(file.scene.default_zone(), &DefaultZone::default());
    assert!(file.objects.is_empty() && file.zones.is_empty() && file.scene.mask().is_none());
}

#[test]
fn the_framing_camera_sees_every_corner_at_any_scale_and_aspect() {
    for (scale, size) in [(0.01, [16, 9]), (1.0, [1, 4]), (5000.0, [4, 1])] {
        let text = format!(
            "render.size = {size:?}
            object = [
                {{ mesh = 'cube', position = [3, 2, 1], scale = {scale} }},
                {{ mesh = 'cube', position = [9e5, 0, 0], visible = false }},
            ]"
        );
        let camera = parse(&text).camera;
        let clip_from_view = camera.clip_from_view(size[0] as f32 / size[1] as f32);
        let corners =
            (0..8).map(|corner| Vec3::from([1, 2, 4].map(|bit| (corner / bit % 2) as f32)));
        let seen = corners.map(|corner| {
            let offset = Vec3::new(3.0, 2.0, 1.0) + (corner - 0.5) * scale - camera.position;
            clip_from_view.project_point3(camera.rotation.inverse() * offset)
        });
        let (least, most) = seen.fold((Vec3::MAX, Vec3::MIN), |(a, b), p| (a.min(p), b.max(p)));
        let reach = least.truncate().abs().max(most.truncate()).max_element();
        assert!((0.6..1.0).contains(&reach) && least.z > 0.0 && most.z < 1.0, "{least} {most}");
    }
}

#[test]
fn a_new_size_moves_only_a_framing_camera() {
    let plank = "object = [{ mesh = 'cube', scale = [10, 1, 1] }]";
    let [mut framed, mut placed] = ["", "camera = { position = [0, 0, 9], target = [0, 0, 0] }"]
        .map(|camera| parse(&format!("{plank}\n{camera}")));
    let before = placed.camera;
    [&mut framed, &mut placed].into_iter().for_each(|file| file.set_size([9, 16]));
    assert_eq!(framed.camera, parse(&format!("{plank}\nrender.size = [9, 16]")).camera);
    assert_eq!((placed.camera, placed.size), (before, UVec2::new(9, 16)));
}

#[test]
fn what_would_puzzle_gets_a_warning() {
    let (vast, flat) =
        ("object = [{ mesh = 'cube', scale = 700 }]", "{ size = [1, 1], red = [1] }");
    let wall = "[{ from = [0, 0], to = [1, 0] }]";
    for (text, warnings) in [
        (vast, &["through the default fog"][..]),
        (&format!("{vast}\ndefault_zone.fog.end = 5000"), &[]),
        ("default_zone = { zone_mask = 0xFFFFFFFF, parallax = false }", &[]),
        ("default_zone = { zone_mask = 1, parallax = true }", &["zone_mask", "parallax"]),
        (&format!("mask = {{ size = [9, 9], texture = {flat}, wall = {wall} }}"), &["mask.wall"]),
    ] {
        assert_warnings(&parse(text).warnings, warnings);
    }
}

#[test]
fn an_object_marked_as_ground_is_baked_unless_the_file_says_otherwise() {
    let relief = |ground: &str| {
        let text =
            format!("ground = {{ {ground} }}\nobject = [{{ mesh = 'plane', ground = true }}]");
        parse(&text).scene.ground().relief
    };
    assert_eq!(relief(""), Relief::Baked(UVec2::splat(512)));
    assert_eq!(relief("bake = false"), Relief::Flat);
    assert!(matches!(
        relief("size = [1, 1], texture = { size = [1, 1], red = [0] }"),
        Relief::Map(_)
    ));
}

#[test]
fn a_picture_with_no_alpha_gives_a_painted_mask_only_its_red() {
    let (folder, rgb) = (Folder::new(), image::RgbImage::from_pixel(2, 1, [51, 9, 9].into()));
    folder.write("land.png", encode(rgb, image::ImageFormat::Png));
    let text = "mask = { size = [9, 9], texture = 'land.png', resolution = [8, 8], \
        boundary.level = 0.5, fill_light = {} }";
    let scene = folder.scene(text).unwrap().scene;
    let texture = only::<Texture>(&scene);
    assert_eq!((texture.format(), texture.bytes()), (TexelFormat::R8, &[51, 51][..]));
}

#[test]
fn a_resolution_needs_no_bake() {
    let file = parse("ground.resolution = [8, 4]\nobject = [{ mesh = 'plane', ground = true }]");
    assert_eq!(file.scene.ground().relief, Relief::Baked([8, 4].into()));
    assert_warnings(&file.warnings, &[]);
}

#[test]
fn a_key_that_others_leave_unused_earns_a_warning() {
    let texture = "texture = { size = [1, 1], red = [0] }";
    let painted = "[mask]|size = [1, 1]|resolution = [4, 4]";
    let cases = [
        ("[ground]|resolution = [8, 8]".into(), "2: ground.resolution: no object is marked"),
        (
            format!("[ground]|resolution = [8, 8]|size = [1, 1]|{texture}"),
            "2: ground.resolution: the",
        ),
        ("[ground]|bake = true|size = [1, 1]".into(), "3: ground.size: there is no texture"),
        ("[ground]|center = [1, 1]".into(), "2: ground.center: there is no texture"),
        ("[ground]|scale = 2".into(), "2: ground.scale: there is no texture; it has no effect"),
        (format!("{painted}|to_distance = true"), "4: mask.to_distance: there is no texture"),
        (
            format!("{painted}|[mask.explored]|resolution = [8, 8]|{texture}"),
            "5: mask.explored.resolution",
        ),
        (
            format!("{painted}|[[mask.paint]]|outline = 'box'|size = [1, 1]|radius = 2"),
            "7: mask.paint[0].radius",
        ),
        ("[[zone]]|texture_left_handed = true".into(), "2: zone[0].texture_left_handed"),
    ];
    for (text, warning) in cases {
        assert_warnings(
            &parse(&text.replace('|', "\n")).warnings,
            &[&format!("<scene>:{warning}")],
        );
    }
}

#[test]
fn a_file_with_no_key_is_blank_and_says_so() {
    for text in ["", "\u{feff}", " \r\n# to do\n"] {
        let file = Folder::new().scene(text).unwrap();
        assert!(file.is_blank());
        assert_warnings(&file.warnings, &["scene.toml: the file is empty"]);
    }
    assert!(!parse("version = 1").is_blank());
}
