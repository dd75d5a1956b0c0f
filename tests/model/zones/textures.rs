//! Cubes, the sky and 3D textures.

use zonelight::{
    Camera, Fog, LightMask, Look, Material, Object, Projection, TexelFormat, Texture, TextureId,
    Transform, Zone,
    glam::{Quat, Vec3, Vec4},
};

use crate::kit::{
    brute::Cuboid,
    dice::Dice,
    picture::{ball_from, from_above, in_studio},
    set::{Set, matte, texel_centers},
};

const FACES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

/// A colour that names a direction.
fn compass(direction: Vec3) -> Vec3 {
    direction.normalize() * 0.5 + 0.5
}

/// Laid out by the Vulkan specification's table of cube map face selection.
fn cube(side: u32, color: impl Fn(Vec3) -> Vec3) -> Texture {
    let s_axes = [Vec3::NEG_Z, Vec3::Z, Vec3::X, Vec3::X, Vec3::X, Vec3::NEG_X];
    let t_axes = [Vec3::NEG_Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y, Vec3::NEG_Y];
    let directions = (0..6).flat_map(|face| {
        texel_centers(side, 2.0)
            .map(move |at| FACES[face] + s_axes[face] * at.x + t_axes[face] * at.y)
    });
    let texels: Vec<_> = directions.map(|direction| color(direction).extend(1.0)).collect();
    Texture::cube(side, TexelFormat::Rgba32Float, &texels).unwrap()
}

fn lit_by(texture: TextureId, ambient: f32) -> Look {
    Look::new([ambient; 3]).with_texture(texture).with_texture_lighting(true)
}

fn under_a_sky(color: impl Fn(Vec3) -> Vec3) -> Set {
    let mut set = Set::new(0.0);
    let sky = set.put(cube(32, color));
    set.edit_default_zone(|zone| (zone.look, zone.sky) = (lit_by(sky, 0.0), true));
    set
}

fn metal(roughness: f32) -> Material {
    Material::new(Vec3::ONE).with_metallic(1.0).with_roughness(roughness)
}

#[test]
fn each_face_lies_the_same_way_in_the_sky_in_a_mirror_and_in_irradiance() {
    let mut set = under_a_sky(compass);
    in_studio(|studio| {
        for face in FACES {
            let camera = Camera::looking_at(Vec3::ZERO, face);
            studio.draw(&set, camera, 16).assert(0.01, |pixel| compass(pixel.direction));
        }
        let ball = set.ball();
        for face in FACES {
            // The cosine-weighted mean of a direction is two thirds of the normal.
            let picture = studio.draw(&set, ball_from(face), 16);
            picture.assert(0.025, |pixel| pixel.on_ball().map(|normal| 0.5 + normal / 3.0));
        }
        set.dress(ball, metal(0.0));
        for face in FACES {
            studio.draw(&set, ball_from(face), 16).assert(0.02, |pixel| {
                pixel.on_ball().map(|normal| compass(pixel.direction.reflect(normal)))
            });
        }
    });
}

#[test]
fn a_rougher_surface_reflects_a_softer_edge() {
    let mut set = under_a_sky(|direction| Vec3::splat(f32::from(direction.x > 0.0)));
    let floor = set.floor(100.0);
    let camera = Camera::looking_at(Vec3::Y, Vec3::ZERO);
    in_studio(|studio| {
        // The share of the light that has crossed to the dark side, 15 degrees from the edge.
        let crossed = [0.0, 0.3, 0.5, 0.7, 1.0].map(|roughness| {
            set.dress(floor, metal(roughness));
            let picture = studio.draw(&set, camera, 2);
            picture.at([0, 0]).y / (picture.at([0, 0]) + picture.at([1, 0])).y
        });
        assert!(crossed[0] < 0.01 && crossed[4] > 0.3, "{crossed:?}");
        assert!(crossed.is_sorted_by(|a, b| a + 0.02 < *b), "{crossed:?}");
    });
}

#[test]
fn no_material_gains_energy_in_a_white_furnace() {
    let mut set = under_a_sky(|_| Vec3::ONE);
    let ball = set.ball();
    in_studio(|studio| {
        for metallic in [0.0, 0.5, 1.0] {
            for roughness in [0.0, 0.25, 0.5, 0.75, 1.0] {
                set.dress(ball, metal(roughness).with_metallic(metallic));
                let picture = studio.draw(&set, ball_from(Vec3::Z), 32);
                let (least, most) =
                    (picture.greens().fold(1.0, f32::min), picture.greens().fold(0.0, f32::max));
                // Light that bounces twice among a rough metal's facets is lost.
                let kept = if metallic == 0.0 || roughness == 0.0 { 0.97 } else { 0.4 };
                assert!(
                    most <= 1.005 && least >= kept,
                    "{least} to {most} at {metallic}, {roughness}"
                );
            }
        }
    });
}

#[test]
fn the_mask_dims_cubes_and_light_maps_as_fill() {
    let mut set = under_a_sky(|_| Vec3::ONE);
    let (floor, baked) = (set.floor(10.0), set.map(1, 1.0, |_| 1.0));
    let dark = LightMask::new(set.map(1, 1.0, |_| 0.0), [1.0; 2]).with_fill(0.25);
    set.set_mask(dark).unwrap();
    in_studio(|studio| {
        for material in [matte(Vec3::ONE), metal(0.0), matte(Vec3::ONE).with_light_map(baked)] {
            set.dress(floor, material);
            studio.draw(&set, from_above([0.0; 2], 1.0), 1).assert(0.003, |_| Vec3::splat(0.25));
        }
    });
}

#[test]
fn parallax_reflects_the_walls_of_the_box() {
    let mut set = Set::new(0.0);
    let texture = set.put(cube(32, compass));
    let center = Vec3::new(1.0, 2.0, -1.0);
    let turned = Transform::at(center).with_rotation(Quat::from_rotation_y(0.4));
    let room = Zone::new(turned, [14.0, 4.0, 12.0]).with_look(lit_by(texture, 0.0));
    let walls = Cuboid::of_zone(&room, 0.0);
    set.put(room.with_parallax(true));
    let floor = set.floor(20.0);
    set.dress(floor, metal(0.0));
    in_studio(|studio| {
        let camera = Camera::looking_at([0.0, 2.5, 1.0], Vec3::ZERO);
        studio.draw(&set, camera, 24).assert(0.015, |pixel| {
            let (from, along) = (pixel.on_floor(), pixel.direction.reflect(Vec3::Y));
            let [_, leave] = walls.crossing(from.as_dvec3(), along.as_dvec3()).unwrap();
            compass(from + along * leave as f32 - center)
        });
    });
}

#[test]
fn fogged_ground_meets_the_sky_without_a_seam() {
    let mut set = under_a_sky(compass);
    set.edit_default_zone(|zone| zone.look.fog = Fog::new(Vec3::X, 5.0, 50.0));
    set.floor(1000.0);
    let camera = Camera::looking_at([0.0, 1.0, 0.0], [0.0, 1.0, -1.0]);
    in_studio(|studio| {
        let narrow = camera.with_projection(Projection::Perspective(0.04));
        studio.draw(&set, narrow, 16).assert(0.01, |pixel| compass(pixel.direction));
    });
}

#[test]
fn textures_of_any_size_come_and_go_while_running() {
    let (mut set, mut dice) = (Set::new(0.0), Dice::new(1));
    let mut even = |is_cube: bool| {
        let color = dice.vec3(0.1..1.0);
        let size = dice.vec3(1.0..20.0).as_uvec3();
        let texels: Vec<Vec4> = vec![color.extend(1.0); size.element_product() as usize];
        match is_cube {
            true => (cube(dice.pick(&[1, 5, 32]), |_| color), color),
            false => (Texture::volume(size, TexelFormat::Rgba32Float, &texels).unwrap(), color),
        }
    };
    // A pixel each. The first two hold cubes, and the rest 3D textures.
    let mut rooms: Vec<_> = texel_centers(3, 3.0)
        .map(|at| {
            let place = Transform::at([at.x, 0.0, at.y]);
            set.put(Object::new(set.plane, set.white, place));
            (
                set.put(Zone::new(place, Vec3::ONE).with_look(Look::new(Vec3::ZERO))),
                None,
                Vec3::ZERO,
            )
        })
        .collect();
    in_studio(|studio| {
        for step in 0..36 {
            let (number, round) = (step * 4 % 9, step / 9);
            let ((zone, held, want), (texture, color)) = (&mut rooms[number], even(number < 2));
            *want = color;
            match *held {
                None => {
                    let look = lit_by(*held.insert(set.put(texture)), f32::from(number >= 2));
                    set.edit(*zone, |zone| zone.look = look).unwrap();
                }
                Some(old) if (number + round) % 2 == 0 => drop(set.replace(old, texture).unwrap()),
                Some(old) => {
                    set.edit(*zone, |zone| zone.look = Look::new(Vec3::ZERO)).unwrap();
                    set.remove(old).unwrap();
                    (*held, *want) = (None, Vec3::ZERO);
                }
            }
            let picture = studio.draw(&set, from_above([0.0; 2], 3.0), 3);
            picture.assert(0.004, |pixel| rooms[(pixel.place.y * 3 + pixel.place.x) as usize].2);
        }
    });
}

#[test]
fn a_small_sun_gives_all_its_light_wherever_it_lies_and_no_speckles() {
    const SIDE: u32 = 64;
    let mut set = Set::new(0.0);
    let sky = set.put(cube(1, |_| Vec3::ZERO));
    set.edit_default_zone(|zone| zone.look = lit_by(sky, 0.0));
    let ball = set.ball();
    in_studio(|studio| {
        // Texels of the +y face: in its middle, anywhere, and in its corner.
        for [x, z] in [[1.0, 1.0], [37.0, -21.0], [63.0, 63.0]] {
            let on_face = Vec3::new(x, SIDE as f32, z) / SIDE as f32;
            let steradians = (2.0 / SIDE as f32).powi(2) / on_face.length().powi(3);
            // It lights what faces it to 80, which takes more than a half float holds.
            let radiance = 80.0 * std::f32::consts::PI / steradians;
            let (to_sun, sun) = (on_face.normalize(), Vec3::splat(radiance));
            set.replace(sky, cube(SIDE, |way| if way == on_face { sun } else { Vec3::ZERO }))
                .unwrap();
            set.edit_settings(|settings| settings.exposure = 1.0 / 80.0);

            set.dress(ball, matte(Vec3::ONE));
            studio.draw(&set, ball_from(to_sun), 16).assert(0.03, |pixel| {
                let cosine = pixel.on_ball()?.dot(to_sun);
                (cosine > 0.4).then_some(Vec3::splat(cosine))
            });
            for roughness in [0.4, 0.6, 0.9] {
                set.dress(ball, metal(roughness));
                let picture = studio.draw(&set, ball_from(to_sun), 33);
                let outward: Vec<_> = (16..28).map(|x| picture.at([x, 16]).y).collect();
                assert!(
                    outward[0] > 0.5 && outward.is_sorted_by(|a, b| a * 1.02 >= *b),
                    "{outward:?}"
                );
            }
        }
    });
}
