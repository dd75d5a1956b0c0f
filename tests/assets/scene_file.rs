//! Each key of a scene file reaches its field.

use std::f32::consts::FRAC_PI_2;

use zonelight::{
    glam::{Quat, UVec2, Vec2, Vec3},
    *,
};

use crate::support::{Folder, all, assert_near, assert_warnings, only, parse, solid_png};

#[test]
fn render_keys() {
    let file = parse(
        "[render]
        size = [3, 5]
        tonemap = 'agx'
        exposure = 2
        antialias = false
        bloom = 0.25
        time = 1e9
        quality = 'high'
        fog_distance = 'radial'
        fallback = 'camera'
        zoning = 'touch'
        shadow_distance = 40
        local_shadow_maps = 6
        [[object]]
        mesh = 'cube'",
    );
    let expected = Settings::default()
        .with_tonemap(Tonemap::Agx)
        .with_exposure(2.0)
        .with_antialias(false)
        .with_bloom(0.25)
        .with_time(1e9)
        .with_quality(Quality::High)
        .with_fog_distance(FogDistance::Radial)
        .with_fallback(Fallback::Camera)
        .with_shadow_distance(40.0)
        .with_local_shadow_maps(6);
    assert_eq!((file.scene.settings(), file.size), (&expected, UVec2::new(3, 5)));
    assert_eq!(only::<Object>(&file.scene).zoning, Zoning::Touch);
}

#[test]
fn camera_keys() {
    let camera =
        |keys| parse(&format!("[camera]\nposition = [0, 5, 0]\ntarget = [0, 0, 0]\n{keys}")).camera;
    let lens = camera("fov = 90\nnear = 1\nfar = 7\nview_mask = 0b10");
    assert_eq!(lens.projection, Projection::Perspective(FRAC_PI_2));
    assert_eq!((lens.near, lens.far, lens.view_mask), (1.0, 7.0, 2));
    assert_near(lens.forward(), Vec3::NEG_Y);
    assert_near(lens.rotation * Vec3::Y, Vec3::NEG_Z);
    assert_near(camera("up = [2, 0, 0]").rotation * Vec3::Y, Vec3::X);
    assert_eq!(camera("ortho_height = 16").projection, Projection::Orthographic(16.0));
}

#[test]
fn zone_keys() {
    let file = parse(
        "[[zone]]
        name = 'cellar'
        position = [1, 2, 3]
        rotation = [0, 1, 0, 0]
        scale = -2
        min = [0, 0, 0]
        max = [4, 5, 6]
        priority = -2147483648
        enabled = false
        override = true
        gradient = true
        sheltered = true
        parallax = true
        mask_strength = 0.5
        blend = 3
        zone_mask = 0x80000000
        ambient = [1, 0, 0]
        ambient_ground = [0, 1, 0]
        fog = { color = [0, 0, 1], start = 4, end = inf, sun_scatter = 2 }
        height_fog = { level = 1, scale = 2, ramp = 3 }
        haze = { color = [1, 1, 0], density = [3, 2, 1] }
        light_mask = 1
        shadow_mask = 2",
    );
    let look = Look::new(Vec3::X)
        .with_ambient_ground(Vec3::Y)
        .with_fog(Fog::new(Vec3::Z, 4.0, f32::INFINITY).with_sun_scatter(2.0))
        .with_height_fog(HeightFog::new(1.0, 2.0).with_ramp(3.0))
        .with_haze(Haze::tinted([1.0, 1.0, 0.0], [3.0, 2.0, 1.0]))
        .with_light_mask(1)
        .with_shadow_mask(2);
    let turned = Transform::at([1.0, 2.0, 3.0]).with_rotation(Quat::from_xyzw(0.0, 1.0, 0.0, 0.0));
    let mut zone = Zone::new(turned.with_scale([-2.0; 3]), Vec3::ONE)
        .with_name("cellar")
        .with_look(look)
        .with_priority(i32::MIN)
        .with_override(true)
        .with_gradient(true)
        .with_sheltered(true)
        .with_parallax(true)
        .with_mask_strength(0.5)
        .with_blend(3.0)
        .with_zone_mask(1 << 31);
    (zone.enabled, zone.bounds) = (false, Aabb::new(Vec3::ZERO, [4.0, 5.0, 6.0]));
    assert_eq!(file.scene.get(file.zones[0]), Ok(&zone));
}

#[test]
fn three_angles_turn_about_z_then_x_then_y() {
    let file = parse("[[zone]]\nrotation = [20, 30, 40]");
    let [x, y, z] = [20f32, 30.0, 40.0].map(f32::to_radians);
    let expected = Quat::from_rotation_y(y) * Quat::from_rotation_x(x) * Quat::from_rotation_z(z);
    assert!(only::<Zone>(&file.scene).transform.rotation.abs_diff_eq(expected, 1e-6));
}

#[test]
fn object_keys() {
    let file = parse(
        "[[object]]
        name = 'lamp'
        mesh = 'sphere'
        position = [1, 2, 3]
        color = [1, 0, 0]
        emissive = [0, 9, 0]
        roughness = 0.1
        metallic = 0.2
        specular = 0.3
        translucency = 0.4
        alpha = 0.6
        alpha_mode = 'mask'
        alpha_cutoff = 0.7
        double_sided = true
        unlit = true
        light_map = { size = [1, 1], red = [2] }
        zoning = 'pixel'
        zone = 'second'
        visible = false
        cast_shadows = false
        hide_in_dark = true
        ground = true
        light_mask = 1
        shadow_mask = 2
        zone_mask = 3
        view_mask = 4
        [[zone]]
        [[zone]]
        name = 'second'",
    );
    let (scene, object) = (&file.scene, file.scene.get(file.objects[0][0]).unwrap());
    let expected = Object::new(object.mesh, object.material, Transform::at([1.0, 2.0, 3.0]))
        .with_name("lamp")
        .with_zoning(Zoning::Pixel)
        .with_zone(file.zones[1])
        .with_visible(false)
        .with_cast_shadows(false)
        .with_hide_in_dark(true)
        .with_ground(true)
        .with_light_mask(1)
        .with_shadow_mask(2)
        .with_zone_mask(3)
        .with_view_mask(4);
    assert_eq!(object, &expected);
    assert_eq!(only::<Mesh>(scene).name.as_deref(), Some("sphere"));
    let expected = Material::new(Vec3::X)
        .with_emissive([0.0, 9.0, 0.0])
        .with_roughness(0.1)
        .with_metallic(0.2)
        .with_specular(0.3)
        .with_translucency(0.4)
        .with_alpha(0.6)
        .with_alpha_mode(AlphaMode::Mask)
        .with_alpha_cutoff(0.7)
        .with_double_sided(true)
        .with_unlit(true)
        .with_light_map(scene.iter().next().unwrap().0);
    assert_eq!(only::<Material>(scene), &expected);
}

#[test]
fn objects_share_a_material_unless_any_key_differs() {
    let differences = [
        "",
        "color = '#000'",
        "emissive = '#fff'",
        "roughness = 0",
        "metallic = 1",
        "specular = 0",
        "translucency = 1",
        "alpha = 0",
        "alpha_cutoff = 0",
        "alpha_mode = 'additive'",
        "double_sided = true",
        "unlit = true",
        "light_map = 'baked.png'",
    ];
    let text = differences.map(|key| format!("[[object]]\nmesh = 'cube'\n{key}\n")).concat();
    let folder = Folder::new();
    folder.write("baked.png", solid_png(1, 1, [9; 4]));
    let scene = folder.scene(&text.repeat(2)).unwrap().scene;
    assert_eq!(scene.count::<Material>(), differences.len());
    assert_eq!((scene.count::<Mesh>(), scene.count::<Texture>()), (1, 1));
}

#[test]
fn light_keys() {
    let file = parse(
        "light = [
            { type = 'directional', direction = [1, -1, 0], fill = true, bounce = [1, 0, 0] },
            { type = 'point', position = [1, 2, 3], color = [0, 1, 0], intensity = 5, range = inf },
            { type = 'spot', position = [0, 0, 0], direction = [0, 0, 1], cone = [0, 90] },
            { type = 'point', position = [0, 0, 0], shadows = true, light_mask = 1, view_mask = 2 },
        ]",
    );
    let expected = [
        Light::directional([1.0, -1.0, 0.0]).with_fill(true).with_bounce(Vec3::X),
        Light::point([1.0, 2.0, 3.0])
            .with_color(Vec3::Y)
            .with_intensity(5.0)
            .with_range(f32::INFINITY),
        Light::spot(Vec3::ZERO, Vec3::Z).with_cone([0.0, FRAC_PI_2]),
        Light::point(Vec3::ZERO).with_shadows(true).with_light_mask(1).with_view_mask(2),
    ];
    assert_eq!(all::<Light>(&file.scene), expected.each_ref());

    let file = parse("[[light]]\ntype = 'point'\nposition = [0, 0, 0]\nfill = true");
    assert_warnings(&file.warnings, &["light[0]: only a directional light"]);
}

#[test]
fn ground_keys() {
    let scene = parse("ground = { height = 2, bake = true, resolution = [8, 4] }").scene;
    assert_eq!(scene.ground(), &Ground::new(2.0).with_relief(Relief::Baked(UVec2::new(8, 4))));

    let keys = "size = [4, 6], center = [1, 2], scale = 3, texture = { size = [1, 1], red = [-5] }";
    let scene = parse(&format!("ground = {{ {keys} }}")).scene;
    let (id, texture) = scene.iter::<Texture>().next().unwrap();
    let map = HeightMap::new(id, [4.0, 6.0]).with_center([1.0, 2.0]).with_scale(3.0);
    assert_eq!((scene.ground().relief, texture.texel([0; 3]).x), (Relief::Map(map), -5.0));
}

#[test]
fn mask_keys() {
    let file = parse(
        "[mask]
        texture = { size = [1, 1], rgba = [1, 2, 3, 4] }
        size = [8, 6]
        center = [1, 2]
        filter = 'nearest'
        sun = 0.1
        lit_sun = 0.2
        fill = 0.3
        sun_map = { size = [1, 1], red = [0] }
        sun_map_filter = 'nearest'
        fill_light.intensity = 4
        fog.end = 30
        local_lights = { height = 1, fade = 2 }
        explored = { texture = { size = [2, 1], red = [0, 1] }, brightness = 0.5 }
        [mask.boundary]
        level = 1
        scale = -2
        blend_width = 3
        band = { width = 4, color = [1, 0, 0], opacity = 0.5 }
        rim = { width = 5, color = [0, 1, 0] }
        [mask.ground_fog]
        color = [0, 0, 1]
        density = 2
        height = 3
        softness = 4
        depth = 5
        glow = 0.5
        billow = { height = 1, size = 2, wind = [3, 4] }",
    );
    let mask = *file.scene.mask().unwrap();
    let memory = mask.explored.unwrap().texture;
    let boundary = Boundary::default()
        .with_level(1.0)
        .with_scale(-2.0)
        .with_blend_width(3.0)
        .with_band(Band::new(4.0, Vec3::X).with_opacity(0.5))
        .with_rim(Rim::new(5.0, Vec3::Y));
    let ground_fog = GroundFog::new(Vec3::Z, 2.0, 3.0)
        .with_softness(4.0)
        .with_depth(5.0)
        .with_glow(0.5)
        .with_billow(Billow::new(1.0, 2.0).with_wind([3.0, 4.0]));
    let expected = LightMask::new(mask.source, [8.0, 6.0])
        .with_center([1.0, 2.0])
        .with_filter(Filter::Nearest)
        .with_sun(0.1)
        .with_lit_sun(0.2)
        .with_fill(0.3)
        .with_sun_map(mask.sun_map.unwrap())
        .with_sun_map_filter(Filter::Nearest)
        .with_fill_light(FillLight::new(4.0))
        .with_fog(DarkFog::default().with_end(30.0))
        .with_local_lights(LocalLights::new(1.0, 2.0))
        .with_explored(
            Explored::new(memory, [8.0, 6.0]).with_center([1.0, 2.0]).with_brightness(0.5),
        )
        .with_boundary(boundary)
        .with_ground_fog(ground_fog);
    assert_eq!(mask, expected);
    assert_eq!(file.scene.get(memory).unwrap().bytes(), [0, 255]);
    let MaskSource::Texture(texture) = mask.source else { panic!("{:?}", mask.source) };
    assert_eq!(file.scene.get(texture).unwrap().texel([0; 3]).to_array(), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn painted_shapes_and_walls() {
    let file = parse(
        "[mask]
        size = [8, 8]
        resolution = [64, 32]
        wall = [{ from = [1, 2], to = [3, 4] }]
        paint = [
            { outline = 'circle', radius = 1, position = [2, 3], smooth = 4, falloff = 5 },
            { outline = 'capsule', radius = 1, to = [2, 0], subtract = true },
            { outline = 'box', size = [1, 2], rotation = 90, color = [1, 0, 0] },
            { outline = 'cone', radius = 3, half_angle = 90, line_of_sight = true },
            { outline = 'polygon', points = [[0, 0], [1, 0], [0, 1]] },
        ]",
    );
    let shape = |outline| Shape::new(Vec2::ZERO, outline);
    let expected = [
        Shape::circle([2.0, 3.0], 1.0).with_smooth(4.0).with_falloff(5.0),
        shape(Outline::Capsule { to: Vec2::new(2.0, 0.0), radius: 1.0 }).with_subtract(true),
        shape(Outline::Box { size: Vec2::new(1.0, 2.0) })
            .with_rotation(FRAC_PI_2)
            .with_color(Vec3::X),
        shape(Outline::Cone { radius: 3.0, half_angle: FRAC_PI_2 }).with_line_of_sight(true),
        shape(Outline::Polygon { points: [Vec2::ZERO, Vec2::X, Vec2::Y].into() }),
    ];
    assert_eq!(all::<Shape>(&file.scene), expected.each_ref());
    assert_eq!(only::<Wall>(&file.scene), &Wall::new([1.0, 2.0], [3.0, 4.0]));
    assert_eq!(file.scene.mask().unwrap().source, Canvas::new([64, 32]).into());
}

#[test]
fn to_distance_gives_metres_and_a_boundary_that_can_be_painted_over() {
    let file = parse(
        "[mask]
        size = [8, 2]
        to_distance = true
        texture = { size = [4, 1], red = [0, 0, 1, 1] }
        paint = [{ outline = 'circle', radius = 1 }]",
    );
    let (id, texture) = file.scene.iter::<Texture>().next().unwrap();
    assert_eq!([0, 1, 2, 3].map(|x| texture.texel([x, 0, 0]).x), [-3.0, -1.0, 1.0, 3.0]);
    let mask = file.scene.mask().unwrap();
    assert_eq!(mask.boundary, Some(Boundary::default()));
    assert_eq!(mask.source, Canvas::new([512, 512]).with_texture(id).into());
}

#[test]
fn a_zone_texture_is_a_volume_six_faces_or_a_panorama_and_each_is_loaded_once() {
    let folder = Folder::new();
    let files = [("face.png", 2), ("wide.png", 4)]
        .map(|(name, width)| folder.write(name, solid_png(width, 2, [9; 4])));
    let text = format!(
        "default_zone = {{ texture = 'wide.png', sky = true, texture_lighting = true }}
        zone = [
            {{ texture = {{ size = [1, 1, 2], red = [0, 1] }} }},
            {{ texture = {:?} }},
            {{ texture = 'wide.png' }},
        ]",
        ["face.png"; 6]
    );
    let file = folder.scene(&text).unwrap();
    let textures = all::<Texture>(&file.scene);
    let sizes: Vec<_> = textures.iter().map(|texture| texture.size().to_array()).collect();
    assert_eq!(sizes, [[1, 1, 6], [1, 1, 2], [2, 2, 6]]);
    let default_zone = file.scene.default_zone();
    assert!(default_zone.sky && default_zone.look.texture_lighting);
    assert_eq!(file.scene.get(file.zones[2]).unwrap().look.texture, default_zone.look.texture);
    assert_eq!(
        file.files,
        [&files[0], &folder.path().join("scene.toml"), &files[1]].map(Clone::clone)
    );
}
