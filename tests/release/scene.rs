//! Building and editing a scene, and asking it gameplay's questions.

use zonelight::{
    glam::{Affine2, Affine3A, IVec2, Quat, UVec3, Vec2, Vec3, Vec4},
    *,
};

use crate::{Result, assert_near};

fn add_cube(scene: &mut Scene, position: [f32; 3]) -> Result<ObjectId> {
    let mesh: MeshId = scene.add(Mesh::cube())?;
    let material: MaterialId = scene.add(Material::default())?;
    Ok(scene.add(Object::new(mesh, material, Transform::at(position)))?)
}

/// A scene that calls every setter. It looks like nothing in particular.
pub fn with_everything() -> Result<Scene> {
    let mut scene = Scene::new();
    let settings = Settings::default()
        .with_tonemap(Tonemap::Agx)
        .with_exposure(1.5)
        .with_antialias(true)
        .with_bloom(0.1)
        .with_time(2.0)
        .with_quality(Quality::Low)
        .with_fog_distance(FogDistance::Radial)
        .with_fallback(Fallback::Camera)
        .with_shadow_distance(40.0)
        .with_local_shadow_maps(8);
    scene.set_settings(settings)?;
    let grey = Texture::flat([2, 2], TexelFormat::Rgba8, &[[200u8, 200, 200, 255]; 4])?;
    let grey: TextureId = scene.add(grey.with_name("grey").with_linear(true))?;
    let zone = add_zones(&mut scene)?;
    add_objects(&mut scene, grey, zone)?;
    add_mask(&mut scene, grey)?;
    let sun = Light::directional([-1.0, -2.0, -1.0]).with_fill(true).with_bounce([0.1; 3]);
    scene.add(sun.with_intensity(2.0))?;
    let spot = Light::spot([0.0, 3.0, 0.0], [0.0, -1.0, 0.0])
        .with_color([1.0, 0.5, 0.2])
        .with_range(8.0)
        .with_cone([0.2, 0.6])
        .with_shadows(false)
        .with_light_mask(1)
        .with_view_mask(1);
    scene.add(spot)?;
    Ok(scene)
}

fn add_zones(scene: &mut Scene) -> Result<ZoneId> {
    let sky = scene.add(Texture::cube(1, TexelFormat::Rgba8, &[[60u8, 90, 160, 255]; 6])?)?;
    let look = Look::new([0.2; 3]).with_texture(sky).with_texture_lighting(true);
    scene.set_default_zone(DefaultZone::new(look).with_sky(true))?;
    let look = look
        .with_ambient_ground([0.1; 3])
        .with_fog(Fog::new([0.3; 3], 5.0, 50.0).with_sun_scatter(0.5))
        .with_height_fog(HeightFog::new(0.0, 0.5).with_ramp(10.0))
        .with_haze(Haze::tinted([0.2; 3], [0.01, 0.02, 0.03]))
        .with_light_mask(0xFF)
        .with_shadow_mask(0xFF);
    let transform = Transform::at(Vec3::Y).with_rotation(Quat::from_rotation_y(0.3));
    let zone = Zone::new(transform, [4.0; 3])
        .with_name("hall")
        .with_look(look)
        .with_priority(2)
        .with_override(false)
        .with_gradient(true)
        .with_sheltered(true)
        .with_mask_strength(0.5)
        .with_blend(1.0)
        .with_zone_mask(1)
        .with_parallax(true);
    Ok(scene.add(zone)?)
}

fn add_objects(scene: &mut Scene, texture: TextureId, zone: ZoneId) -> Result {
    let sampler = Sampler::default()
        .with_magnify(Filter::Nearest)
        .with_minify(Filter::Linear)
        .with_mipmaps(None)
        .with_wrap([Wrap::Mirror, Wrap::Clamp]);
    let map = TextureMap::from(texture)
        .with_sampler(sampler)
        .with_uv_set(1)
        .with_transform(Affine2::from_scale(Vec2::splat(2.0)));
    let mut material = Material::new([0.9, 0.2, 0.1])
        .with_alpha(0.9)
        .with_color_map(map)
        .with_emissive([0.3, 0.0, 0.0])
        .with_emissive_map(texture)
        .with_roughness(0.5)
        .with_metallic(0.1)
        .with_metallic_roughness_map(texture)
        .with_specular(0.5)
        .with_normal_map(texture)
        .with_occlusion_map(texture)
        .with_light_map(texture)
        .with_translucency(0.2)
        .with_alpha_mode(AlphaMode::Mask)
        .with_alpha_cutoff(0.3)
        .with_double_sided(true)
        .with_unlit(false);
    material.specular_map = Some(map);
    material.specular_color = Vec3::ONE;
    material.specular_color_map = None;
    material.normal_scale = 0.5;
    material.occlusion_strength = 0.5;

    let corners = vec![Vec3::new(-2.0, 0.0, 0.0), Vec3::new(2.0, 0.0, 0.0), Vec3::Y * 3.0];
    let influence = Influence { joints: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] };
    let mesh = Mesh::new(corners, vec![0, 1, 2])
        .with_name("sail")
        .with_normals(vec![Vec3::Z; 3])
        .with_tangents(vec![Vec4::new(1.0, 0.0, 0.0, 1.0); 3])
        .with_uvs(vec![Vec2::ZERO; 3])
        .with_second_uvs(vec![Vec2::ONE; 3])
        .with_colors(vec![Vec4::ONE; 3])
        .with_influences(vec![influence; 3]);
    let sail = Object::new(scene.add(mesh)?, scene.add(material)?, Affine3A::IDENTITY)
        .with_name("sail")
        .with_bounds(Aabb::new([-2.0, 0.0, -1.0], [2.0, 3.0, 1.0]))
        .with_zoning(Zoning::Touch)
        .with_zone(zone)
        .with_visible(true)
        .with_cast_shadows(false)
        .with_hide_in_dark(true)
        .with_ground(false)
        .with_light_mask(3)
        .with_shadow_mask(3)
        .with_zone_mask(3)
        .with_view_mask(3);
    let sail = scene.add(sail)?;
    Ok(scene.set_pose(sail, &[Affine3A::IDENTITY])?)
}

fn add_mask(scene: &mut Scene, texture: TextureId) -> Result {
    let hills = HeightMap::new(texture, [32.0, 32.0]).with_center([1.0, 1.0]).with_scale(0.5);
    scene.set_ground(Ground::new(-1.0).with_relief(Relief::Map(hills)))?;
    let boundary = Boundary::default()
        .with_level(0.0)
        .with_scale(1.0)
        .with_blend_width(0.5)
        .with_band(Band::new(1.0, [0.1; 3]).with_opacity(0.5))
        .with_rim(Rim::new(0.5, [0.2; 3]));
    let ground_fog = GroundFog::new([0.1; 3], 0.2, 1.0)
        .with_softness(0.3)
        .with_depth(1.0)
        .with_glow(0.5)
        .with_billow(Billow::new(0.3, 4.0).with_wind([1.0, 0.0]));
    let memory = scene.add(Texture::blank([8, 8], TexelFormat::R8)?)?;
    let explored = Explored::new(memory, [32.0, 32.0]).with_center([0.0; 2]).with_brightness(0.3);
    let mask = LightMask::new(Canvas::new([32, 32]), [32.0, 32.0])
        .with_center([0.0; 2])
        .with_filter(Filter::Linear)
        .with_sun(0.1)
        .with_lit_sun(0.9)
        .with_fill(0.2)
        .with_sun_map(texture)
        .with_sun_map_filter(Filter::Nearest)
        .with_boundary(boundary)
        .with_fill_light(FillLight::new(0.1))
        .with_fog(DarkFog::default().with_color([0.0; 3]).with_start(1.0).with_end(30.0))
        .with_local_lights(LocalLights::new(0.5, 0.25))
        .with_ground_fog(ground_fog)
        .with_explored(explored);
    scene.set_mask(mask)?;
    let outlines = [
        Outline::Circle { radius: 6.0 },
        Outline::Capsule { to: Vec2::X, radius: 1.0 },
        Outline::Box { size: Vec2::ONE },
        Outline::Cone { radius: 2.0, half_angle: 0.5 },
        Outline::Polygon { points: [Vec2::ZERO, Vec2::X, Vec2::Y].into() },
    ];
    for outline in outlines {
        let shape = Shape::new([0.0, 0.0], outline)
            .with_rotation(0.1)
            .with_subtract(false)
            .with_smooth(0.2)
            .with_color([1.0; 3])
            .with_falloff(1.0)
            .with_line_of_sight(true);
        scene.add(shape)?;
    }
    scene.add(Wall::new([4.0, -1.0], [4.0, 1.0]))?;
    Ok(())
}

#[test]
fn items_are_added_edited_and_removed() -> Result {
    let mut scene = Scene::default();
    let cube = add_cube(&mut scene, [0.0; 3])?;
    scene.set_transform(cube, Transform::at([5.0, 0.0, 0.0]).with_scale([2.0; 3]))?;
    let bounds = scene.bounds(cube)?.transformed(&scene.get(cube)?.transform);
    assert_eq!(bounds, Aabb { min: Vec3::new(4.0, -1.0, -1.0), max: Vec3::new(6.0, 1.0, 1.0) });
    assert_eq!(bounds.union(Aabb::centered([2.0; 3])).size().x, 7.0);
    assert_eq!(bounds.center().x, 5.0);

    let lamp: LightId = scene.add(Light::point([0.0; 3]))?;
    scene.edit(lamp, |lamp| lamp.intensity = 3.0)?;
    let old = scene.replace(lamp, Light::directional([0.0, -1.0, 0.0]))?;
    assert_eq!((old.kind, old.intensity), (LightKind::Point, 3.0));
    let lamps: Vec<(Handle<Light>, &Light)> = scene.iter().collect();
    assert_eq!((lamps[0].0.index(), lamps[0].1.kind), (0, LightKind::Directional));

    let mesh = scene.get(cube)?.mesh;
    assert!(matches!(scene.remove(mesh), Err(SceneError::InUse { users: 1, .. })));
    assert!(matches!(Scene::new().get(cube), Err(SceneError::Foreign { .. })));
    let refused = scene.edit(lamp, |lamp| lamp.intensity = f32::NAN);
    assert!(matches!(refused, Err(SceneError::Invalid { field: "intensity", .. })));
    scene.remove(cube)?;
    assert!(matches!(scene.get(cube), Err(SceneError::Stale { .. })));
    assert_eq!(scene.count::<Object>(), 0);
    Ok(())
}

#[test]
fn textures_are_written_and_read() -> Result {
    let mut scene = Scene::new();
    let id = scene.add(Texture::blank([4, 2], TexelFormat::R32Float)?)?;
    scene.write_texture(id, Rect { origin: [2, 0].into(), size: [2, 2].into() }, &[1.0f32; 4])?;
    let texture = scene.get(id)?;
    assert_eq!((texture.kind(), texture.size()), (TextureKind::Flat, UVec3::new(4, 2, 1)));
    assert_eq!(texture.bytes().len(), 8 * texture.format().bytes());
    assert_eq!([0, 3].map(|x| texture.texel([x, 1, 0]).x), [0.0, 1.0]);
    let distances = texture.to_distance([4.0, 2.0])?;
    assert!(distances.texel([0, 0, 0]).x < 0.0 && distances.texel([3, 0, 0]).x > 0.0);
    assert_eq!(Canvas::new([4, 2]).with_texture(id).texture, Some(id));
    Ok(())
}

#[test]
fn queries_follow_zones() -> Result {
    let mut scene = Scene::new();
    let look = Look::new([0.1, 0.2, 0.3]).with_haze(Haze::new([1.0; 3], 0.1));
    let yard = scene.add(Zone::new(Transform::default(), [20.0; 3]))?;
    let hut = scene.add(Zone::new(Transform::default(), [4.0; 3]).with_look(look))?;
    let cube = add_cube(&mut scene, [5.0, 0.0, 0.0])?;

    let mut queries = Queries::new();
    let query: Query<'_> = queries.of(&scene);
    assert_eq!(query.zone_at([50.0, 0.0, 0.0]), None);
    assert_eq!(query.zones_at([0.0; 3]).collect::<Vec<_>>(), [hut, yard]);
    assert_eq!(query.zone_of(cube)?, Some(yard));
    assert_near(query.look_at([0.0; 3]).ambient, look.ambient);

    let mut watcher = ZoneWatcher::new();
    watcher.watch(cube);
    let events: &[ZoneEvent] = watcher.update(query, None);
    let [ZoneEvent { watched, crossing, zone, .. }] = *events else { panic!("{events:?}") };
    assert_eq!((watched, crossing, zone), (Watched::Object(cube), Crossing::Enter, yard));
    watcher.unwatch(cube);
    assert_eq!(watcher.update(query, Vec3::ZERO)[0].watched, Watched::Camera);
    assert_eq!(watcher.update(query, None)[0].crossing, Crossing::Exit);
    Ok(())
}

#[test]
fn queries_follow_the_mask() -> Result {
    let mut scene = Scene::new();
    let memory = scene.add(Texture::blank([64, 64], TexelFormat::R8)?)?;
    let mask = LightMask::new(Canvas::new([64, 64]), [32.0, 32.0]);
    scene.set_mask(mask.with_explored(Explored::new(memory, [32.0, 32.0])))?;
    let lantern: ShapeId = scene.add(Shape::circle([0.0, 0.0], 8.0).with_line_of_sight(true))?;
    let _: WallId = scene.add(Wall::new([2.0, -9.0], [2.0, 9.0]))?;

    let mut queries = Queries::default();
    queries.explore(&mut scene)?;
    assert_eq!([-5.0, 5.0].map(|x| queries.of(&scene).lit([x, 0.0])), [Some(1.0), Some(0.0)]);
    scene.remove(lantern)?;
    let query = queries.of(&scene);
    assert_eq!(query.lit([-5.0, 0.0]), Some(0.0));
    assert!(query.explored([-5.0, 0.0]) > 0.5 && query.explored([5.0, 0.0]) < 0.5);

    let map = scene.add(Texture::blank([64, 64], TexelFormat::R8)?)?;
    scene.set_mask(LightMask::new(map, [32.0, 32.0]))?;
    scene.edit_mask(|mask| mask.fill = 0.5)?;
    assert_eq!(scene.scroll_mask([2.0, 0.0])?, IVec2::new(4, 0));
    assert_eq!(scene.mask().map(|mask| (mask.fill, mask.center.x)), Some((0.5, 2.0)));
    Ok(scene.set_mask(None)?)
}

#[test]
fn defaults_stay() {
    let scene = Scene::new();
    let Settings { tonemap, exposure, antialias, bloom, quality, .. } = *scene.settings();
    assert_eq!((tonemap, quality), (Tonemap::Neutral, Quality::Medium));
    assert_eq!((exposure, antialias, bloom), (1.0, true, 0.0));
    assert_eq!(scene.default_zone().look.ambient, Vec3::ZERO);
    assert_eq!(scene.ground().relief, Relief::Flat);
    let Material { color, roughness, metallic, specular, alpha_mode, .. } = Material::default();
    assert_eq!((color, alpha_mode), (Vec3::splat(0.8), AlphaMode::Opaque));
    assert_eq!([roughness, metallic, specular], [0.8, 0.0, 1.0]);

    let camera = Camera::new([0.0; 3], Quat::IDENTITY).with_near(1.0).with_view_mask(1);
    assert_eq!(camera.forward(), Vec3::NEG_Z);
    assert_near(Camera::looking_along(Vec3::ZERO, Vec3::X, Vec3::Y).forward(), Vec3::X);
    // Reversed depth, with y down.
    let top = camera.with_projection(Projection::Perspective(std::f32::consts::FRAC_PI_2));
    let top = top.clip_from_view(1.0).project_point3(Vec3::new(0.0, 1.0, -1.0));
    assert_near(top, [0.0, -1.0, 1.0]);
}
