//! A captured cube is a picture of the scene from its zone.

use zonelight::{
    Camera, CubeCapture, Light, Look, Material, Object, ObjectId, Probes, Quality, Texture,
    Tonemap, Transform, Zone,
    bake::{Bake, BakeOptions},
    glam::{Vec3, Vec3Swizzles},
};

use crate::kit::{
    picture::{Pixel, in_studio},
    set::{Set, matte},
};

const SIZE: Vec3 = Vec3::new(6.0, 4.0, 8.0);
/// On the -z wall, off to one side: x and y of its corners.
const POSTER: [[f32; 2]; 2] = [[0.5, -1.0], [2.5, 0.5]];

fn glow(color: Vec3) -> Material {
    matte(Vec3::ZERO).with_emissive(color)
}

/// Of the wall at -x, +x, -y, +y, -z or +z.
fn wall_color(face: usize) -> Vec3 {
    Vec3::AXES[face / 2] * [0.4, 2.0][face % 2]
}

/// Each wall has its own glow, and a mirror that is not baked lies over the floor.
fn gallery() -> (Set, [ObjectId; 6]) {
    let mut set = Set::new(0.0);
    let walls = set.room(Transform::default(), SIZE, matte(Vec3::ZERO));
    (0..6).for_each(|face| _ = set.dress(walls[face], glow(wall_color(face))));
    let poster = set.block([1.5, -0.25, -4.0], [2.0, 1.5, 0.02]);
    set.dress(poster, glow(Vec3::ONE));
    let silver = set.put(Material::new(Vec3::ONE).with_metallic(1.0).with_roughness(0.0));
    let mirror = Transform::at([0.0, -1.9, 0.0]).with_scale([6.0, 1.0, 8.0]);
    set.put(Object::new(set.plane, silver, mirror).with_bake(false));
    (set, walls)
}

/// What a ray that the mirror throws back meets, unless that is near an edge.
fn mirrored(pixel: &Pixel) -> Option<Vec3> {
    let met = |nudge: Vec3| {
        let direction = pixel.direction + nudge;
        let on_mirror = pixel.origin + direction * ((-1.9 - pixel.origin.y) / direction.y);
        let up = direction * Vec3::new(1.0, -1.0, 1.0);
        let lengths = (SIZE / 2.0 * up.signum() - on_mirror) / up;
        let (axis, point) = (lengths.min_position(), on_mirror + up * lengths.min_element());
        let face = 2 * axis + usize::from(up[axis] > 0.0);
        let on_poster =
            point.xy().cmpgt(POSTER[0].into()).all() && point.xy().cmplt(POSTER[1].into()).all();
        let is_seen = direction.y < 0.0 && on_mirror.xz().abs().cmplt(SIZE.xz() / 2.0).all();
        is_seen.then(|| if face == 4 && on_poster { Vec3::ONE } else { wall_color(face) })
    };
    let nudges = Vec3::AXES.into_iter().flat_map(|axis| [axis * 0.03, axis * -0.03]);
    met(Vec3::ZERO).filter(|&own| nudges.map(met).all(|near| near == Some(own)))
}

fn camera() -> Camera {
    Camera::looking_at([-1.0, 0.5, 3.5], [0.5, -1.9, -0.5])
}

fn room_zone() -> Zone {
    Zone::new(Transform::default(), SIZE).with_look(Look::new(Vec3::ZERO)).with_parallax(true)
}

#[test]
fn a_baked_capture_reflects_the_room_in_place_from_wherever_it_was_taken() {
    in_studio(|studio| {
        for own_point in [Vec3::ZERO, Vec3::new(1.0, -0.5, -1.5)] {
            let (mut set, walls) = gallery();
            let zone = set.put(room_zone().with_capture_at(own_point));
            // The capture takes none of these.
            let plain = *set.settings();
            set.edit_settings(|it| {
                *it = it.with_exposure(0.1).with_tonemap(Tonemap::Agx).with_bloom(0.5)
            });
            let mut bake = Bake::default();
            bake.capture(&mut set, &mut studio.offscreen).unwrap();
            set.set_settings(plain).unwrap();
            studio.draw(&set, camera(), 48).assert(0.06, mirrored);

            assert_eq!(bake.stale_captures(&set), []);
            set.block([0.0, 0.0, 9.0], Vec3::ONE);
            assert_eq!(bake.stale_captures(&set), []);
            set.dress(walls[3], glow(Vec3::ZERO));
            assert_eq!(bake.stale_captures(&set), [zone]);
        }
    });
}

#[test]
fn a_capture_goes_stale_with_what_it_shows_and_not_with_the_quality() {
    let (mut set, walls) = gallery();
    // The picture is taken from inside it.
    set.block(Vec3::ZERO, [0.5; 3]);
    let lamp = set.put(Light::point(Vec3::Y));
    let zone = set.put(room_zone().with_capture_at(Vec3::ZERO).with_probes(Probes::new(9.0)));
    in_studio(|studio| {
        let mut bake = Bake::default();
        let mut assert_stale = |bake: &mut Bake, set: &mut Set| {
            assert_eq!(bake.stale_captures(set), [zone]);
            bake.capture(set, &mut studio.offscreen).unwrap();
            set.edit_settings(|it| *it = it.with_quality(Quality::High).with_shadow_distance(1.0));
            assert_eq!(bake.stale_captures(set), []);
        };
        assert_stale(&mut bake, &mut set);
        set.dress(walls[0], glow(Vec3::ONE));
        assert_stale(&mut bake, &mut set);
        set.edit(lamp, |lamp| lamp.view_mask = 0).unwrap();
        assert_stale(&mut bake, &mut set);
        bake.trace_probes(&set, BakeOptions::default()).unwrap();
        assert_stale(&mut bake, &mut set);
    });
}

#[test]
fn a_running_program_captures_again_a_face_a_frame() {
    let (mut set, walls) = gallery();
    let zone = set.put(room_zone());
    let mut capture = CubeCapture::new(zone, 128);
    in_studio(|studio| {
        set.dress(walls[4], glow(Vec3::ONE));
        while !studio.offscreen.capture_face(&mut set, &mut capture).unwrap() {}
        let first = set.get(zone).unwrap().look.texture;

        set.dress(walls[4], glow(wall_color(4)));
        for face in 0..6 {
            assert_eq!(set.get(zone).unwrap().look.texture, first);
            assert_eq!(studio.offscreen.capture_face(&mut set, &mut capture).unwrap(), face == 5);
        }
        studio.draw(&set, camera(), 48).assert(0.06, mirrored);
        assert_eq!(set.count::<Texture>(), 1);
    });
}

#[test]
fn a_capture_adds_no_diffuse_light_to_probes() {
    let mut set = Set::new(0.0);
    set.room(Transform::default(), [3.0; 3], matte([0.5; 3]).with_emissive([0.25; 3]));
    let zone = set.probed(Transform::default(), [3.0; 3], 1.0);
    set.edit(zone, |zone| zone.capture_at = Some(Vec3::ZERO)).unwrap();
    let mut bake = set.bake();
    in_studio(|studio| {
        bake.capture(&mut set, &mut studio.offscreen).unwrap();
        assert!(set.get(zone).unwrap().look.texture.is_some());
        let camera = Camera::looking_at(Vec3::ZERO, Vec3::ONE);
        studio.draw(&set, camera, 16).assert(0.02, |_| Vec3::splat(0.5));
    });
}
