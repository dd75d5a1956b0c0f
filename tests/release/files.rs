//! Saved files open whole, and the loaders keep their interface.

use std::path::{Path, PathBuf};

use zonelight::{
    assets::{
        AssetError, Cause, Clip, Instance, Model, Pose, SceneFile, check_picture_path,
        load_cube_faces, load_texture, save_picture,
    },
    glam::{UVec2, Vec2, Vec3},
    *,
};

use crate::{Result, assert_near};

fn saved(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/saved").join(name)
}

fn level() -> Result<SceneFile> {
    let file = SceneFile::load(saved("level.toml"))?;
    let left_out = file.warnings.iter().find(|warning| !warning.contains("animations"));
    assert_eq!(left_out, None);
    Ok(file)
}

#[test]
fn a_scene_file_keeps_its_settings_and_camera() -> Result {
    let mut file = level()?;
    let settings = Settings::default()
        .with_tonemap(Tonemap::Agx)
        .with_exposure(2.0)
        .with_antialias(false)
        .with_bloom(0.25)
        .with_time(3.0)
        .with_quality(Quality::High)
        .with_fog_distance(FogDistance::Radial)
        .with_fallback(Fallback::Camera)
        .with_shadow_distance(80.0)
        .with_local_shadow_maps(12);
    assert_eq!(*file.scene.settings(), settings);
    let camera = Camera::looking_at([0.0, 2.0, 10.0], [0.0, 2.0, 0.0])
        .with_projection(Projection::Perspective(50f32.to_radians()))
        .with_near(0.5)
        .with_far(200.0)
        .with_view_mask(0b11);
    assert_eq!(file.camera, camera);
    assert_eq!(file.size, UVec2::new(48, 32));
    assert_eq!(file.files.len(), 3);
    file.set_size([8, 8]);
    assert_eq!(file.size, UVec2::splat(8));
    Ok(())
}

#[test]
fn a_scene_file_keeps_its_zones() -> Result {
    let SceneFile { scene, zones, .. } = level()?;
    let DefaultZone { look, sky, .. } = *scene.default_zone();
    assert!(sky && look.ambient == Vec3::ONE);
    assert_eq!(scene.get(look.texture.ok_or("no sky")?)?.kind(), TextureKind::Cube);

    let cellar = scene.get(zones[0])?;
    let volume = cellar.look.texture.ok_or("no volume")?;
    assert_eq!(scene.get(volume)?.kind(), TextureKind::Volume);
    assert_near(cellar.transform.rotation * Vec3::X, Vec3::NEG_Z);
    let look = Look::new([0.1, 0.2, 0.3])
        .with_ambient_ground([0.3, 0.2, 0.1])
        .with_fog(Fog::new([0.5; 3], 5.0, 40.0).with_sun_scatter(0.5))
        .with_height_fog(HeightFog::new(1.0, 0.25).with_ramp(8.0))
        .with_haze(Haze::tinted([1.0; 3], [0.25, 0.5, 0.75]))
        .with_light_mask(0xF0)
        .with_shadow_mask(0x0F)
        .with_texture(volume)
        .with_texture_lighting(true);
    let transform = Transform::at([1.0, 2.0, 3.0]).with_rotation(cellar.transform.rotation);
    let zone = Zone::new(transform.with_scale([2.0; 3]), [4.0, 5.0, 6.0])
        .with_name("cellar")
        .with_look(look)
        .with_priority(3)
        .with_override(true)
        .with_gradient(true)
        .with_sheltered(true)
        .with_mask_strength(0.5)
        .with_blend(1.5)
        .with_zone_mask(0b101)
        .with_parallax(true);
    assert_eq!(*cellar, zone);
    assert_eq!(scene.get(zones[1])?.bounds, Aabb::new([0.0; 3], [1.0, 2.0, 3.0]));
    assert_eq!(scene.count::<Zone>(), 3);
    Ok(())
}

#[test]
fn a_scene_file_keeps_its_objects_and_lights() -> Result {
    let SceneFile { scene, zones, objects, .. } = level()?;
    let found = scene.get(objects[0][0])?;
    let transform = Transform::at([0.0, 0.5, 0.0]).with_scale([1.0, 2.0, 3.0]);
    let object = Object::new(found.mesh, found.material, transform)
        .with_name("crate")
        .with_zoning(Zoning::Pixel)
        .with_zone(zones[0])
        .with_visible(false)
        .with_cast_shadows(false)
        .with_ground(true)
        .with_light_mask(1)
        .with_shadow_mask(2)
        .with_zone_mask(4)
        .with_view_mask(8);
    assert_eq!(*found, object);
    let found = scene.get(found.material)?;
    let material = Material::new([0.25, 0.5, 0.75])
        .with_emissive([1.0, 0.0, 0.0])
        .with_roughness(0.25)
        .with_metallic(0.5)
        .with_specular(0.75)
        .with_translucency(0.125)
        .with_alpha(0.5)
        .with_alpha_mode(AlphaMode::Mask)
        .with_alpha_cutoff(0.25)
        .with_double_sided(true)
        .with_unlit(true)
        .with_light_map(found.light_map.ok_or("no light map")?.texture);
    assert_eq!(*found, material);
    let lamp = scene.get(objects[1][0])?;
    assert!(lamp.hide_in_dark && lamp.zoning == Zoning::Touch);

    let spot = Light::spot([0.0, 3.0, 0.0], Vec3::NEG_Y)
        .with_color([1.0, 0.5, 0.25])
        .with_intensity(20.0)
        .with_range(12.0)
        .with_cone([10f32.to_radians(), 30f32.to_radians()])
        .with_shadows(true)
        .with_light_mask(1)
        .with_view_mask(2);
    let sun = Light::directional(Vec3::NEG_Y).with_fill(true).with_bounce([0.5; 3]);
    let lights: Vec<Light> = scene.iter().map(|(_, light)| *light).collect();
    assert!(lights.len() == 3 && lights.contains(&spot) && lights.contains(&sun), "{lights:?}");
    Ok(())
}

#[test]
fn a_scene_file_keeps_its_ground_and_mask() -> Result {
    let scene = level()?.scene;
    let Ground { height: -1.0, relief: Relief::Map(map), .. } = *scene.ground() else {
        panic!("{:?}", scene.ground())
    };
    assert_eq!(
        map,
        HeightMap::new(map.texture, [64.0, 32.0]).with_center([1.0, 2.0]).with_scale(3.0)
    );

    let found = scene.mask().ok_or("no mask")?;
    let boundary = found.boundary.ok_or("no boundary")?;
    assert_eq!(boundary.blend_width, 2.0);
    assert_eq!(boundary.band.map(|band| [band.width, band.opacity]), Some([2.0, 0.5]));
    assert_eq!(boundary.rim.map(|rim| rim.width), Some(1.0));
    let ground_fog = GroundFog::new([0.25; 3], 0.5, 3.0)
        .with_softness(1.0)
        .with_depth(4.0)
        .with_glow(0.5)
        .with_billow(Billow::new(0.25, 8.0).with_wind([1.0, 2.0]));
    let explored = Explored::new(found.explored.ok_or("no explored map")?.texture, [128.0; 2]);
    let mask = LightMask::new(Canvas::new([32, 16]), [64.0, 32.0])
        .with_center([1.0, 2.0])
        .with_filter(Filter::Nearest)
        .with_sun(0.25)
        .with_lit_sun(0.75)
        .with_fill(0.5)
        .with_sun_map(found.sun_map.ok_or("no sun map")?)
        .with_sun_map_filter(Filter::Nearest)
        .with_fill_light(FillLight::new(2.0))
        .with_fog(DarkFog::default().with_color([0.0; 3]).with_start(1.0).with_end(30.0))
        .with_local_lights(LocalLights::new(1.0, 0.5))
        .with_boundary(boundary)
        .with_ground_fog(ground_fog)
        .with_explored(explored.with_center([3.0, 4.0]).with_brightness(0.25));
    assert_eq!(*found, mask);

    let shapes: Vec<&Shape> = scene.iter().map(|(_, shape)| shape).collect();
    let circle = Shape::circle([1.0, 1.0], 8.0)
        .with_rotation(10f32.to_radians())
        .with_subtract(true)
        .with_smooth(0.5)
        .with_color([1.0, 0.0, 0.0])
        .with_falloff(2.0)
        .with_line_of_sight(true);
    assert_eq!(*shapes[0], circle);
    let outlines = [
        Outline::Capsule { to: Vec2::new(2.0, 0.0), radius: 1.0 },
        Outline::Box { size: Vec2::new(2.0, 3.0) },
        Outline::Cone { radius: 4.0, half_angle: 30f32.to_radians() },
        Outline::Polygon { points: [Vec2::ZERO, Vec2::X, Vec2::Y].into() },
    ];
    assert!(shapes[1..].iter().map(|shape| &shape.outline).eq(&outlines));
    assert!(scene.iter::<Wall>().map(|(_, wall)| *wall).eq([Wall::new([2.0, -4.0], [2.0, 4.0])]));
    Ok(())
}

#[test]
fn a_model_is_placed_posed_and_removed() -> Result {
    let mut scene = Scene::new();
    let model = Model::load(&mut scene, saved("lamp.gltf"))?;
    assert!(model.warnings().is_empty() && model.files().len() == 1 && model.clips().len() == 1);
    let mut lamp: Instance = model.place(&mut scene, Transform::default())?;
    let shade = scene.get(lamp.objects()[0])?;
    assert_eq!((shade.zone, shade.light_mask), (Some(lamp.zones()[0]), 6));
    assert_near(scene.get(shade.material)?.color, [1.0, 0.5, 0.0]);
    let look = scene.get(lamp.zones()[0])?.look;
    assert_eq!((look.ambient, look.fog.start), (Vec3::new(0.5, 0.25, 0.0), 7.0));
    assert_near(lamp.camera().ok_or("no camera")?.position, [0.0, 0.0, 9.0]);

    let clip: &Clip = model.clip("rise").ok_or("no clip")?;
    assert_eq!((clip.name(), clip.duration()), (Some("rise"), 2.0));
    let mut pose: Pose = model.rest_pose();
    clip.sample(1.0, &mut pose);
    let bulb = model.node("bulb").ok_or("no bulb")?;
    pose.nodes[bulb].position.z = 1.0;
    lamp.set_pose(&mut scene, &pose)?;
    lamp.set_transform(&mut scene, Transform::at([5.0, 0.0, 0.0]))?;
    assert_near(lamp.node_transform(bulb).ok_or("no bulb")?.translation.into(), [5.0, 2.0, 1.0]);
    let light = scene.get(lamp.lights()[0])?;
    assert_near(light.position, [5.0, 2.0, 1.0]);
    assert!(light.shadows);

    lamp.remove(&mut scene)?;
    model.remove(&mut scene)?;
    assert_eq!(scene.count::<Mesh>() + scene.count::<Object>() + scene.count::<Light>(), 0);
    Ok(())
}

#[test]
fn pictures_are_loaded_and_saved() -> Result {
    let face = load_texture(saved("face.png"))?;
    assert_near(face.texel([0, 0, 0]).truncate(), [1.0, 0.0, 0.0]);
    assert_eq!(load_cube_faces([&saved("face.png"); 6])?.kind(), TextureKind::Cube);

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("panorama.exr");
    check_picture_path(&path)?;
    let texels = [[4.0f32, 2.0, 1.0, 1.0]; 32];
    save_picture(&path, &Texture::flat([8, 4], TexelFormat::Rgba32Float, &texels)?)?;
    assert_near(assets::load_cube(&path)?.texel([0, 0, 0]).truncate(), [4.0, 2.0, 1.0]);
    Ok(())
}

#[test]
fn an_error_says_where() {
    let error: AssetError = SceneFile::parse("[[zone]]\nambiant = 1", ".").unwrap_err();
    assert_eq!((error.line(), error.key()), (Some(2), Some("zone[0].ambiant")));
    assert!(matches!(error.cause(), Cause::UnknownKey { nearest: "ambient", .. }));
    let error = SceneFile::parse("[[object]]\nmesh = 'absent.glb'", saved("")).unwrap_err();
    assert!(error.innermost().file().ends_with("absent.glb"));
    assert!(matches!(error.innermost().cause(), Cause::Io(_)));
}
