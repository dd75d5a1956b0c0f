//! Each factor and map of a material.

use std::f32::consts::PI;

use zonelight::{
    Filter, Light, Material, Mesh, Object, Rect, Sampler, TexelFormat, Texture, TextureMap,
    Transform, Wrap,
    glam::{Affine2, Vec2, Vec3, Vec4},
};

use crate::kit::{
    picture::{ball_from, from_above, in_studio},
    set::{Set, matte},
};

/// The BRDF of the glTF specification's appendix B, times the cosine.
fn gltf_brdf(material: &Material, normal: Vec3, to_eye: Vec3, to_light: Vec3) -> Vec3 {
    let (half, a2) = ((to_eye + to_light).normalize(), material.roughness.powi(4));
    let [n_l, n_v, n_h] = [to_light, to_eye, half].map(|way| normal.dot(way).max(0.0));
    let distribution = a2 / (PI * (n_h * n_h * (a2 - 1.0) + 1.0).powi(2));
    let root = |cosine: f32| (a2 + (1.0 - a2) * cosine * cosine).sqrt();
    let lobe = distribution * 0.5 / (n_l * root(n_v) + n_v * root(n_l));
    let fresnel = |f0: Vec3| f0.lerp(Vec3::ONE, (1.0 - to_eye.dot(half)).powi(5));
    let coat = fresnel(0.04 * material.specular_color) * material.specular;
    let dielectric = material.color / PI * (1.0 - coat.max_element()) + coat * lobe;
    dielectric.lerp(fresnel(material.color) * lobe, material.metallic) * n_l
}

#[test]
fn a_sun_is_reflected_as_gltf_specifies() {
    let (mut set, to_light) = (Set::new(0.0), Vec3::new(2.0, 1.0, 1.0).normalize());
    let ball = set.ball();
    set.put(Light::directional(-to_light));
    let base = Material::new([0.8, 0.4, 0.1]).with_roughness(0.6);
    let mut tinted = base.with_roughness(0.45);
    tinted.specular_color = Vec3::new(4.0, 1.0, 0.0);
    in_studio(|studio| {
        for material in [
            base,
            base.with_metallic(1.0),
            base.with_metallic(0.4),
            base.with_specular(0.4),
            tinted,
        ] {
            set.dress(ball, material);
            studio.draw(&set, ball_from(Vec3::Z), 32).assert(0.006, |pixel| {
                pixel.on_ball().map(|normal| gltf_brdf(&material, normal, Vec3::Z, to_light))
            });
        }
    });
}

#[test]
fn each_map_acts_as_its_factor_does() {
    let (mut set, camera) = (Set::new(0.2), ball_from(Vec3::Z));
    let ball = set.ball();
    set.put(Light::directional([-1.0, -1.0, -1.0]).with_intensity(2.0));
    let texture = set.texture(1, &[Vec4::new(0.8, 0.6, 0.4, 0.2)]);
    let (color, base) = (Vec3::new(0.8, 0.6, 0.4), Material::new(Vec3::ONE).with_roughness(0.6));
    let (mut by_maps, mut by_factors) = (base.with_roughness(1.0).with_metallic(1.0), base);
    by_maps.emissive = Vec3::splat(0.5);
    let map = Some(texture.into());
    [by_maps.color_map, by_maps.emissive_map, by_maps.metallic_roughness_map] = [map; 3];
    [by_maps.specular_map, by_maps.specular_color_map] = [map; 2];
    (by_factors.color, by_factors.emissive, by_factors.metallic) = (color, color * 0.5, 0.4);
    (by_factors.specular, by_factors.specular_color) = (0.2, color);
    in_studio(|studio| {
        let [mapped, plain] = [by_maps, by_factors].map(|material| {
            set.dress(ball, material);
            studio.draw(&set, camera, 16)
        });
        mapped.assert_like(&plain, 0.01);

        // Occlusion and light maps touch the ambient, and leave the sun alone.
        set.dress(ball, matte(Vec3::ONE));
        let bare = studio.draw(&set, camera, 16);
        let occluded = matte(Vec3::ONE).with_occlusion_map(texture);
        let mut half_occluded = occluded;
        half_occluded.occlusion_strength = 0.5;
        let baked = matte(Vec3::ONE).with_light_map(texture);
        for (material, ambient) in
            [(occluded, Vec3::splat(0.16)), (half_occluded, Vec3::splat(0.18)), (baked, color)]
        {
            set.dress(ball, material);
            let picture = studio.draw(&set, camera, 16);
            picture.assert(0.005, |it| it.on_ball().map(|_| bare.at(it.place) - 0.2 + ambient));
        }
    });
}

#[test]
fn a_normal_map_leans_along_u_and_against_v_however_the_mesh_is_given() {
    let mut set = Set::new(0.0);
    // Each colour is the normal's cosine with an axis, for a normal that leans to +x and -z.
    for (color, direction) in [(Vec3::X, Vec3::NEG_X), (Vec3::Y, Vec3::NEG_Y), (Vec3::Z, Vec3::Z)] {
        set.put(Light::directional(direction).with_color(color * PI));
    }
    let lean = Vec3::new(0.48, 0.6, 0.64);
    let texture = set.texture(1, &[(lean * 0.5 + 0.5).extend(1.0)]);
    let material = set.put(matte(Vec3::ONE).with_normal_map(texture));
    let with_tangents = Mesh::plane().with_tangents(vec![Vec4::new(1.0, 0.0, 0.0, 1.0); 4]);
    let meshes = [Mesh::plane(), with_tangents, Mesh::plane().with_normals(Vec::new())];
    let floor = set.put(Object::new(set.plane, material, Transform::default()));
    let plane = set.plane;
    in_studio(|studio| {
        for mesh in meshes {
            set.replace(plane, mesh).unwrap();
            for mirror in [1.0, -1.0] {
                set.set_transform(floor, Transform::default().with_scale([3.0 * mirror, 1.0, 2.0]))
                    .unwrap();
                let want = Vec3::new((lean.x * mirror).max(0.0), lean.z, lean.y);
                studio.draw(&set, from_above([0.0; 2], 1.0), 2).assert(0.004, |_| want);
            }
        }
    });
}

#[test]
fn a_colour_map_is_decoded_placed_and_minified_as_its_sampler_says() {
    let mut set = Set::new(1.0);
    let (floor, camera) = (set.floor(4.0), from_above([0.0; 2], 4.0));
    let stripes = Texture::flat([2, 1], TexelFormat::R8, &[0u8, 188]).unwrap();
    let (texture, half) = (set.put(stripes.clone()), 0.503);
    let sharp = Sampler::default().with_magnify(Filter::Nearest);
    let twice = TextureMap::from(texture).with_transform(Affine2::from_scale(Vec2::splat(2.0)));
    let wrapped = |wrap| twice.with_sampler(sharp.with_wrap([wrap; 2]));
    in_studio(|studio| {
        let mut assert_row = |set: &Set, want: [f32; 4]| {
            let picture = studio.draw(set, camera, 12);
            picture.assert(0.006, |pixel| Vec3::splat(want[pixel.place.x as usize / 3]));
        };
        for (map, want) in [
            (twice.with_transform(Affine2::from_scale(Vec2::splat(100.0))), [half / 2.0; 4]),
            (wrapped(Wrap::Mirror), [0.0, half, half, 0.0]),
            (wrapped(Wrap::Clamp), [0.0, half, half, half]),
            (wrapped(Wrap::Repeat), [0.0, half, 0.0, half]),
        ] {
            set.dress(floor, matte(Vec3::ONE).with_color_map(map));
            assert_row(&set, want);
        }
        set.write_texture(texture, Rect::new([0; 2], [1; 2]), &[255u8]).unwrap();
        assert_row(&set, [1.0, half, 1.0, half]);
        set.replace(texture, stripes.with_linear(true)).unwrap();
        assert_row(&set, [0.0, 0.737, 0.0, 0.737]);

        let (plane, second) = (set.plane, vec![Vec2::splat(0.3); 4]);
        set.replace(plane, Mesh::plane().with_second_uvs(second)).unwrap();
        set.dress(floor, matte(Vec3::ONE).with_color_map(wrapped(Wrap::Repeat).with_uv_set(1)));
        assert_row(&set, [0.737; 4]);
    });
}

#[test]
fn each_map_of_a_material_keeps_its_own_transform_and_uv_set() {
    let mut set = Set::new(1.0);
    let floor = set.floor(4.0);
    let plane = set.plane;
    set.replace(plane, Mesh::plane().with_second_uvs(vec![Vec2::splat(0.8); 4])).unwrap();
    let texture = set.texture(2, &[Vec4::W, Vec4::ONE]);
    let sharp = Sampler::default().with_magnify(Filter::Nearest);
    let once = TextureMap::from(texture).with_sampler(sharp);
    let twice = once.with_transform(Affine2::from_scale(Vec2::splat(2.0)));
    let glowing = matte(Vec3::splat(0.5)).with_emissive([0.25; 3]);
    in_studio(|studio| {
        for (color, emissive, want) in [
            (Some(once), twice, [0.0, 0.25, 0.5, 0.75]),
            (Some(twice), twice, [0.0, 0.75, 0.0, 0.75]),
            (Some(twice), once.with_uv_set(1), [0.25, 0.75, 0.25, 0.75]),
            (None, twice, [0.5, 0.75, 0.5, 0.75]),
        ] {
            let mut material = glowing.with_emissive_map(emissive);
            material.color_map = color;
            set.dress(floor, material);
            let picture = studio.draw(&set, from_above([0.0; 2], 4.0), 12);
            picture.assert(0.006, |pixel| Vec3::splat(want[pixel.place.x as usize / 3]));
        }
    });
}

#[test]
fn the_edges_of_triangles_read_the_same_mipmap_as_their_middles() {
    let mut set = Set::new(1.0);
    // The ball shows its front half, where u lies within a quarter of 0.
    let band = set.map(64, 1.0, |point| f32::from(point.x.abs() > 0.1));
    let ball = set.ball();
    set.dress(ball, matte(Vec3::ONE).with_color_map(band));
    in_studio(|studio| {
        let in_front = |normal: &Vec3| normal.z > 0.6;
        let picture = studio.draw(&set, ball_from(Vec3::Z), 64);
        picture.assert(0.002, |pixel| pixel.on_ball().filter(in_front).map(|_| Vec3::ONE));
    });
}

#[test]
fn back_faces_show_only_if_double_sided_and_take_light_from_behind_by_translucency() {
    let mut set = Set::new(0.0);
    set.edit_default_zone(|zone| zone.look.fog.color = Vec3::Z);
    let leaf = set.floor(4.0);
    set.put(Light::directional(Vec3::NEG_Y).with_color(Vec3::X * PI));
    set.put(Light::directional(Vec3::Y).with_color(Vec3::Y * PI));
    let both = matte(Vec3::ONE).with_double_sided(true);
    in_studio(|studio| {
        for (material, want) in [
            (matte(Vec3::ONE), Vec3::Z),
            (both, Vec3::Y),
            (both.with_translucency(0.4), Vec3::new(0.4, 1.0, 0.0)),
            (
                matte([0.2, 0.4, 0.6]).with_double_sided(true).with_unlit(true),
                Vec3::new(0.2, 0.4, 0.6),
            ),
        ] {
            set.dress(leaf, material);
            studio.draw(&set, ball_from(Vec3::NEG_Y), 2).assert(0.004, |_| want);
        }
    });
}

#[test]
fn a_normal_map_of_two_channels_shades_as_one_of_three() {
    let mut set = Set::new(0.0);
    set.put(Light::directional([-1.0, -1.0, 0.4]).with_intensity(3.0));
    let floor = set.floor(4.0);
    in_studio(|studio| {
        for normal in [Vec3::Z, Vec3::new(0.6, 0.0, 0.8), Vec3::new(-0.36, 0.48, 0.8)] {
            let stored = (normal * 0.5 + 0.5).extend(1.0);
            let [three, two] = [stored, stored.with_z(0.0)].map(|texel| {
                let map = set.texture(1, &[texel]);
                let material = set.dress(floor, matte(Vec3::ONE).with_normal_map(map));
                set.edit(material, |material| material.normal_scale = 0.7).unwrap();
                studio.draw(&set, from_above([0.0; 2], 1.0), 2)
            });
            assert!(three.mean() > 0.1);
            two.assert_like(&three, 0.005);
        }
    });
}
