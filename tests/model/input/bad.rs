//! Bad input is refused by name, and changes nothing.

use std::fmt::Debug;

use zonelight::{
    glam::{Affine3A, Mat4, Quat, UVec2, Vec2, Vec3},
    standalone::Shot,
    *,
};

use crate::kit::{
    picture::{from_above, in_studio},
    set::Set,
};

const NOT_NUMBERS: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

type Spoiler<T> = (&'static str, fn(&mut T, f32));

#[track_caller]
fn assert_names<T: Debug>(result: Result<T, SceneError>, name: &str) {
    let named = matches!(result, Err(SceneError::Invalid { field, .. }) if field == name);
    assert!(named, "{name} gave {result:?}");
}

/// Spoils one field at a time, in a new item and in one that the scene holds.
#[track_caller]
fn assert_refuses<T: Item + Clone + PartialEq + Debug>(
    set: &mut Set,
    good: T,
    spoilers: &[Spoiler<T>],
) {
    let handle = set.put(good);
    let (good, count) = (set.get(handle).unwrap().clone(), set.count::<T>());
    for (&(field, spoil), number) in spoilers.iter().flat_map(|it| NOT_NUMBERS.map(|x| (it, x))) {
        let mut bad = good.clone();
        spoil(&mut bad, number);
        assert_names(set.add(bad.clone()), field);
        assert_names(set.replace(handle, bad), field);
        assert_eq!((set.get(handle).unwrap(), set.count::<T>()), (&good, count));
    }
}

#[test]
fn zones() {
    let mut set = Set::new(0.0);
    let spoilers: &[Spoiler<Zone>] = &[
        ("position", |it, x| it.transform.position.y = x),
        ("rotation", |it, x| it.transform.rotation = Quat::from_xyzw(x, 0.0, 0.0, 1.0)),
        ("rotation", |it, _| it.transform.rotation = Quat::from_array([0.0; 4])),
        ("scale", |it, x| it.transform.scale.x = x),
        ("scale", |it, _| it.transform.scale.z = 0.0),
        ("min", |it, _| it.bounds.min.x = 9.0),
        ("max", |it, x| it.bounds.max.x = x),
        ("size", |it, _| *it = Zone::new(it.transform.with_scale([1e6; 3]), [1e6; 3])),
        ("blend", |it, x| it.blend = x),
        ("mask_strength", |it, _| it.mask_strength = 1.1),
        ("ambient", |it, x| it.look.ambient.z = x),
        ("ambient_ground", |it, x| it.look.ambient_ground = Some(Vec3::splat(x))),
        ("fog.color", |it, _| it.look.fog.color.x = -0.1),
        ("fog.start", |it, x| it.look.fog.start = x),
        ("fog.end", |it, x| it.look.fog.end = -x.abs()),
        ("fog.sun_scatter", |it, x| it.look.fog.sun_scatter = x),
        ("height_fog.scale", |it, x| it.look.height_fog = Some(HeightFog::new(0.0, x))),
        ("haze.density", |it, x| it.look.haze = Some(Haze::new(Vec3::ONE, x))),
        ("blend", |it, x| it.blend_faces = Some([1.0, 1.0, x, 1.0, 1.0, 1.0])),
        ("blend", |it, _| (it.shape, it.blend_faces) = (ZoneShape::Sphere, Some([1.0; 6]))),
        ("haze.blend", |it, x| it.look.haze = Some(Haze::default().with_blend(x))),
        ("haze.falloff", |it, x| it.look.haze = Some(Haze::default().with_falloff(x))),
        ("haze.level", |it, x| it.look.haze = Some(Haze::default().with_level(x))),
        ("haze.scatter", |it, x| it.look.haze = Some(Haze::default().with_scatter([x; 3]))),
        ("haze.anisotropy", |it, _| it.look.haze = Some(Haze::default().with_anisotropy(0.95))),
        ("haze.billow.size", |it, x| {
            it.look.haze = Some(Haze::default().with_billow(HazeBillow::new(0.5, x)))
        }),
        ("probes.spacing", |it, x| it.probes = Some(Probes::new(x))),
        ("probes.spacing", |it, _| {
            *it = Zone::new(it.transform, [1e6; 3]).with_probes(Probes::new(0.01))
        }),
        ("probes.rays", |it, _| it.probes = Some(Probes::new(1.0).with_rays(0))),
        ("probes.fade", |it, x| it.probes = Some(Probes::new(1.0).with_fade(x))),
        ("capture_at", |it, x| it.capture_at = Some(Vec3::splat(x))),
        ("exposure", |it, x| it.look.exposure = x),
        ("texture_intensity", |it, x| it.look.texture_intensity = x),
        ("texture_tint", |it, x| it.look.texture_tint.y = x),
        ("texture_turn", |it, x| it.look.texture_turn = x),
        ("texture_lighting", |it, _| it.look.texture_lighting = true),
    ];
    assert_refuses(&mut set, Zone::new(Transform::default(), Vec3::ONE), spoilers);

    let flat = Look::new(Vec3::ONE).with_texture(set.map(1, 1.0, |_| 0.0));
    assert_names(set.add(Zone::new(Transform::default(), Vec3::ONE).with_look(flat)), "texture");
    assert_names(set.set_default_zone(DefaultZone::default().with_sky(true)), "sky");
    let flat = Look::new(Vec3::ONE).with_haze(Haze::default().with_texture(flat.texture.unwrap()));
    let zone = Zone::new(Transform::default(), Vec3::ONE).with_look(flat);
    assert_names(set.add(zone), "haze.texture");
}

#[test]
fn prisms_and_hulls() {
    let prism = |points: &[[f32; 2]]| Prism::new(points.iter().copied(), [0.0, 1.0]);
    assert_names(prism(&[[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 3.0]]), "points");
    assert_names(prism(&[[0.0, 0.0], [4.0, 0.0], [4.0, 2.0], [2.0, 0.0], [0.0, 2.0]]), "points");
    assert_names(prism(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]), "points");
    assert_names(prism(&[[0.0, 0.0], [1.0, 0.0], [f32::NAN, 2.0]]), "points");
    assert_names(prism(&[]), "points");
    assert_names(Prism::new([Vec2::ZERO, Vec2::X, Vec2::Y], [1.0, 0.0]), "heights");

    assert_names(Hull::new([Vec3::X, Vec3::Y, Vec3::Z, Vec3::new(1.0, 1.0, -1.0)]), "points");
    assert_names(Hull::new([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::NAN]), "points");
    assert_names(Hull::new([Vec3::X; 9]), "points");
    assert_names(Hull::new([Vec3::X; 0]), "points");

    // An endless list is refused, and so is a ball.
    let spiral = || (0..).map(|at| Vec2::from_angle(2.4 * at as f32));
    assert_names(Prism::new(spiral(), [0.0, 1.0]), "points");
    assert_names(Hull::new(spiral().map(|point| point.extend(0.0))), "points");
    let heights = (-500..500).map(|step| step as f32 / 500.0);
    let ball = spiral().zip(heights).map(|(round, z)| (round * (1.0 - z * z).sqrt()).extend(z));
    assert_names(Hull::new(ball), "points");
}

#[test]
fn objects_meshes_and_materials() {
    let mut set = Set::new(0.0);
    let object = Object::new(set.cube, set.white, Transform::default());
    let spoilers: &[Spoiler<Object>] = &[
        ("position", |it, x| it.transform.translation.x = x),
        ("scale", |it, x| it.transform.matrix3.y_axis.x = x),
        ("scale", |it, _| it.transform.matrix3.z_axis *= 0.0),
        ("min", |it, _| it.bounds = Some(Aabb::new(Vec3::ONE, Vec3::ZERO))),
    ];
    assert_refuses(&mut set, object.clone(), spoilers);

    let spoilers: &[Spoiler<Mesh>] = &[
        ("indices", |it, _| it.indices[4] = 4),
        ("indices.len()", |it, _| it.indices.push(0)),
        ("positions.len()", |it, _| it.positions.clear()),
        ("positions", |it, x| it.positions[1].y = x),
        ("normals", |it, x| it.normals[1].y = x),
        ("uvs", |it, _| it.uvs.truncate(3)),
        ("influences", |it, _| it.influences = vec![Influence::default(); 4]),
        ("influences", |it, x| {
            it.influences = vec![Influence { joints: [0; 4], weights: [x; 4] }; 4]
        }),
    ];
    assert_refuses(&mut set, Mesh::plane(), spoilers);

    let spoilers: &[Spoiler<Material>] = &[
        ("color", |it, x| it.color.x = x),
        ("alpha", |it, _| it.alpha = 1.5),
        ("emissive", |it, x| it.emissive.x = x),
        ("roughness", |it, x| it.roughness = x),
        ("normal_scale", |it, x| it.normal_scale = x),
    ];
    assert_refuses(&mut set, Material::default(), spoilers);

    let influences = vec![Influence { joints: [1; 4], weights: [1.0; 4] }; 4];
    let skin = set.put(Mesh::plane().with_influences(influences));
    let (rigid, skinned) =
        (set.put(object.clone()), set.put(Object::new(skin, set.white, Transform::default())));
    assert_names(set.set_transform(rigid, Affine3A::ZERO), "scale");
    assert_names(set.set_pose(rigid, &[Affine3A::IDENTITY; 2]), "mesh");
    assert_names(set.set_pose(skinned, &[Affine3A::IDENTITY]), "joints.len()");
    assert_names(set.set_pose(skinned, &[Affine3A::NAN; 2]), "joints");
    assert_eq!((set.get(rigid), set.bounds(skinned).unwrap().max.x), (Ok(&object), 0.5));
}

#[test]
fn many_moves_stop_at_the_first_that_is_refused() {
    let mut set = Set::new(0.0);
    let cube = Object::new(set.cube, set.white, Transform::default());
    let cubes: Vec<_> = (0..40).map(|_| set.put(cube.clone())).collect();
    let count_at = |set: &Set, to| set.iter::<Object>().filter(|it| it.1.transform == to).count();
    for good in [0, 1, 15, 16, 17, 32, 39] {
        let to = Affine3A::from_translation(Vec3::X * (good + 1) as f32);
        set.set_transforms(cubes[..good].iter().map(|&cube| (cube, to))).unwrap();
        assert_eq!(count_at(&set, to), good);

        let mut places = [to.inverse(); 40];
        places[good] = Affine3A::ZERO;
        assert_names(set.set_transforms(cubes.iter().copied().zip(places)), "scale");
        assert_eq!(count_at(&set, to.inverse()), good);
    }
}

#[test]
fn lights_shapes_and_walls() {
    let mut set = Set::new(0.0);
    let spoilers: &[Spoiler<Light>] = &[
        ("position", |it, x| it.position.x = x),
        ("direction", |it, x| it.direction.x = x),
        ("direction", |it, _| it.direction = Vec3::ZERO),
        ("intensity", |it, x| it.intensity = x),
        ("range", |it, x| it.range = -x.abs()),
        ("scatter", |it, x| it.scatter = x),
        ("cone", |it, x| it.cone[1] = x),
        ("cone", |it, _| it.cone = [0.5, 0.4]),
    ];
    assert_refuses(&mut set, Light::spot(Vec3::Y, Vec3::X), spoilers);

    let spoilers: &[Spoiler<Shape>] = &[
        ("position", |it, x| it.position.x = x),
        ("smooth", |it, x| it.smooth = x),
        ("radius", |it, radius| it.outline = Outline::Circle { radius }),
        ("size", |it, _| it.outline = Outline::Box { size: Vec2::X }),
        ("half_angle", |it, half_angle| it.outline = Outline::Cone { radius: 1.0, half_angle }),
        ("points", |it, _| it.outline = Outline::Polygon { points: [Vec2::X; 2].into() }),
        ("points", |it, x| it.outline = Outline::Polygon { points: [Vec2::X * x; 3].into() }),
    ];
    assert_refuses(&mut set, Shape::circle([0.0; 2], 1.0), spoilers);
    assert_refuses(&mut set, Wall::new(Vec2::X, Vec2::Y), &[("to", |it, x| it.to.x = x)]);
}

#[test]
fn masks_textures_and_settings() {
    let mut set = Set::new(0.0);
    assert_names(set.edit_mask(|_| ()), "mask");
    let texture = set.put(Texture::blank([4; 2], TexelFormat::R8).unwrap());
    let good = LightMask::new(texture, [8.0; 2]);
    set.set_mask(good).unwrap();
    let spoilers: &[Spoiler<LightMask>] = &[
        ("size", |it, _| it.size.y = 0.0),
        ("center", |it, x| it.center.y = x),
        ("sun", |it, _| it.sun = -0.1),
        ("lit_sun", |it, _| it.lit_sun = 1.1),
        ("fill", |it, x| it.fill = x),
        ("boundary.level", |it, _| it.boundary = Some(Boundary::default())),
        ("boundary.scale", |it, _| it.boundary = Some(Boundary::default().with_scale(0.0))),
        ("fill_light", |it, _| it.fill_light = Some(FillLight::new(1.0))),
        ("ground_fog.density", |it, x| it.ground_fog = Some(GroundFog::new(Vec3::ONE, x, 1.0))),
        ("resolution", |it, _| it.source = Canvas::new([0, 8]).into()),
        ("resolution", |it, _| it.source = Canvas::new(UVec2::MAX).into()),
    ];
    for (&(field, spoil), number) in spoilers.iter().flat_map(|it| NOT_NUMBERS.map(|x| (it, x))) {
        assert_names(set.edit_mask(|mask| spoil(mask, number)), field);
    }
    assert_names(set.scroll_mask(Vec2::NAN), "center");
    assert_names(Queries::new().explore(&mut set), "explored");
    assert_names(set.write_texture(texture, Rect::new([3, 0], [2, 1]), &[1u8; 2]), "rect");
    assert_names(set.write_texture(texture, Rect::new(UVec2::MAX, [2, 1]), &[1u8; 2]), "rect");
    assert_names(set.write_texture(texture, Rect::new([0, 0], [2, 1]), &[1u8; 3]), "texels");
    assert_eq!((set.mask(), set.get(texture).unwrap().bytes()), (Some(&good), &[0; 16][..]));

    assert_names(Texture::flat([1; 2], TexelFormat::R32Float, &[f32::NAN]), "texels");
    assert_names(Texture::blank([0, 1], TexelFormat::R8), "texture.size");
    assert_names(set.set_ground(Ground::new(f32::NAN)), "height");
    assert_names(set.set_settings(Settings::default().with_exposure(f32::NAN)), "exposure");
    assert_names(set.set_settings(Settings::default().with_time(f64::INFINITY)), "time");
}

#[test]
fn stale_and_foreign_handles_and_items_in_use() {
    let (mut set, mut other) = (Set::new(0.0), Set::new(0.0));
    let (gone, foreign) = (set.floor(1.0), [0; 9].map(|_| other.floor(1.0))[8]);
    set.remove(gone).unwrap();
    let heir = set.floor(2.0);
    assert_eq!(heir.index(), gone.index());

    let mut queries = Queries::new();
    for (object, text) in [(gone, "was removed"), (foreign, "another scene")] {
        let errors = [
            set.get(object).err(),
            set.remove(object).err(),
            set.edit(object, |_| ()).err(),
            set.set_transform(object, Transform::default()).err(),
            set.set_pose(object, &[]).err(),
            queries.of(&set).zone_of(object).err(),
        ];
        assert!(errors.into_iter().all(|error| error.unwrap().to_string().contains(text)));
    }
    let (plane, white) = (set.plane, set.white);
    let borrowed = Object::new(other.cube, white, Transform::default());
    assert!(matches!(set.add(borrowed), Err(SceneError::Foreign { kind: "mesh", .. })));
    assert!(matches!(set.remove(plane), Err(SceneError::InUse { users: 1, .. })));
    set.remove(heir).unwrap();
    assert!(set.remove(plane).is_ok() && set.remove(white).is_ok());
}

#[test]
fn a_handle_passes_through_its_bits_and_made_up_bits_are_refused() {
    let mut set = Set::new(0.25);
    let zone = set.put(Zone::new(Transform::default(), [1.0; 3]));
    let bits = zone.to_bits();
    assert_eq!(bits as u32, zone.index());
    assert!(set.get(zonelight::ZoneId::from_bits(bits).unwrap()).is_ok());
    assert_eq!(zonelight::ZoneId::from_bits(0), None);

    // An object may be pinned to a zone that is gone, but not to one that never was.
    let object = Object::new(set.cube, set.white, Transform::default());
    for made_up in [bits + 1_000_000, bits + (1 << 100), bits & u128::from(u64::MAX)] {
        let pinned = object.clone().with_zone(zonelight::ZoneId::from_bits(made_up).unwrap());
        assert!(matches!(set.add(pinned), Err(SceneError::Foreign { kind: "zone", .. })));
    }
    set.remove(zone).unwrap();
    assert!(set.add(object.with_zone(zone)).is_ok());
}

#[test]
fn a_point_that_is_not_a_number_lies_in_no_zone() {
    let mut set = Set::new(0.25);
    set.put(Zone::new(Transform::default(), [1e8; 3]).with_blend(1.0).with_gradient(true));
    set.put(Shape::circle([0.0; 2], 1.0));
    set.set_mask(LightMask::new(Canvas::new([16; 2]), [16.0; 2])).unwrap();
    let mut queries = Queries::new();
    for point in NOT_NUMBERS.into_iter().flat_map(|x| {
        Vec3::AXES.map(|axis| Vec3::select(axis.cmpeq(Vec3::ONE), Vec3::splat(x), axis))
    }) {
        let query = queries.of(&set);
        assert_eq!((query.zone_at(point), query.zones_at(point).count()), (None, 0));
        assert_eq!(query.look_at(point).ambient, Vec3::splat(0.25));
        assert!((0.0..=1.0).contains(&query.lit(point.truncate()).unwrap()));
    }
}

#[test]
fn a_bad_camera_or_size_is_refused_and_the_next_frame_is_right() {
    let (mut set, good) = (Set::new(0.5), from_above([0.0; 2], 1.0));
    set.floor(2.0);
    in_studio(|studio| {
        for (field, camera, size) in [
            ("near", good.with_near(40.0), [4, 4]),
            ("near", Camera::default().with_near(0.0), [4, 4]),
            ("far", good.with_far(f32::NAN), [4, 4]),
            ("fov", good.with_projection(Projection::Perspective(3.2)), [4, 4]),
            ("ortho_height", good.with_projection(Projection::Orthographic(0.0)), [4, 4]),
            ("projection", good.with_projection(Projection::Matrix(Mat4::ZERO)), [4, 4]),
            ("position", Camera::new(Vec3::NAN, Quat::IDENTITY), [4, 4]),
            ("rotation", Camera::looking_at(Vec3::ONE, Vec3::ONE), [4, 4]),
            ("size", good, [0, 4]),
            ("size", good, [u32::MAX, 4]),
        ] {
            match studio.offscreen.render(&set, &Shot::new(camera), size) {
                Err(RenderError::Invalid(error)) => assert_names(Err::<(), _>(error), field),
                other => panic!("{field} gave {other:?}"),
            }
            assert_eq!(studio.draw(&set, good, 1).middle(), Vec3::splat(0.5));
        }
    });
}
