//! What an edit uploads, and what is given back when a level goes.

use zonelight::{
    AlphaMode, Light, Look, MemoryUse, Mesh, Object, Rect, Stats, TexelFormat, Texture, TextureId,
    TextureKind, Transform, Zone, Zoning,
    glam::{UVec3, Vec3},
    standalone::Shot,
};

use crate::kit::{
    dice::Dice,
    picture::{Studio, from_above, in_new_studio},
    set::{Set, matte},
};

/// What a frame uploads when nothing changes is less than this.
const LITTLE: u64 = 16 << 10;

fn held(stats: &Stats, purpose: MemoryUse) -> u64 {
    stats.memory.iter().find(|(other, _)| *other == purpose).unwrap().1
}

/// A white floor under a row of zones, each 1 m wide and lit by its own texture.
struct Row {
    set: Set,
    textures: Vec<TextureId>,
}

impl Row {
    fn new() -> Self {
        let mut set = Set::new(0.0);
        let floor = set.floor(1000.0);
        set.edit(floor, |floor| floor.zoning = Zoning::Pixel).unwrap();
        Self { set, textures: Vec::new() }
    }

    fn push(&mut self, texture: Texture) {
        let (place, texture) = (Vec3::X * self.textures.len() as f32, self.set.put(texture));
        let ambient =
            if self.set.get(texture).unwrap().kind() == TextureKind::Cube { 0.0 } else { 1.0 };
        let look = Look::new([ambient; 3]).with_texture(texture).with_texture_lighting(true);
        self.set.put(Zone::new(Transform::at(place), [1.0, 1.0, 99.0]).with_look(look));
        self.textures.push(texture);
    }

    /// The first 16 zones show their texture's grey.
    fn check(&self, studio: &mut Studio<'_>) {
        studio.draw(&self.set, from_above([7.5, 0.0], 16.0), 16).assert(0.01, |pixel| {
            let texture =
                self.textures.get(pixel.place.x as usize).and_then(|&id| self.set.get(id).ok());
            texture.map_or(Vec3::ZERO, |texture| texture.texel([0; 3]).truncate())
        });
    }
}

fn volume(size: impl Into<UVec3>, grey: u8) -> Texture {
    let size = size.into();
    Texture::volume(size, TexelFormat::R8, &vec![grey; size.element_product() as usize])
        .unwrap()
        .with_linear(true)
}

#[test]
fn writing_to_a_materials_texture_uploads_only_what_was_written() {
    let mut dice = Dice::new(1);
    let mut bytes = |count: u32| (0..4 * count).map(|_| dice.below(256) as u8).collect::<Vec<_>>();
    in_new_studio(|studio| {
        for (size, mode) in [([1100, 256], AlphaMode::Opaque), ([200, 90], AlphaMode::Mask)] {
            let mut set = Set::new(1.0);
            let texture = set
                .put(Texture::flat(size, TexelFormat::Rgba8, &bytes(size[0] * size[1])).unwrap());
            let floor = set.floor(1.0);
            set.dress(floor, matte(Vec3::ONE).with_color_map(texture).with_alpha_mode(mode));
            let camera = from_above([0.0; 2], 1.0);
            let before = studio.draw(&set, camera, 19);

            set.write_texture(texture, Rect::new([size[0] - 1, 3], [1, 1]), &bytes(1)).unwrap();
            set.write_texture(
                texture,
                Rect::new([size[0] / 2 - 50, 41], [33, 29]),
                &[[u8::MAX; 4]; 33 * 29],
            )
            .unwrap();
            assert!(studio.draw(&set, camera, 19).difference(&before) > 0.05);
            assert!(studio.stats().uploaded_bytes < LITTLE, "{}", studio.stats().uploaded_bytes);
            let mut fresh = studio.fresh();
            for pixels in [150, 40, 19, 3] {
                studio
                    .draw(&set, camera, pixels)
                    .assert_like(&fresh.draw(&set, camera, pixels), 0.0);
            }
        }
    });
}

#[test]
fn a_new_cube_is_the_only_one_uploaded_as_their_array_grows_and_shrinks() {
    let mut row = Row::new();
    let cube_bytes = 6 * 32 * 32 * 8;
    in_new_studio(|studio| {
        row.check(studio);
        for number in 0..9 {
            let grey = [20 * number + 30_u8; 6 * 32 * 32];
            row.push(Texture::cube(32, TexelFormat::R8, &grey).unwrap().with_linear(true));
            row.check(studio);
            assert!(studio.stats().uploaded_bytes < cube_bytes + LITTLE);
        }
        let most = held(studio.stats(), MemoryUse::Textures);
        let zones: Vec<_> = row.set.iter::<Zone>().map(|(id, _)| id).collect();
        for (&zone, &texture) in zones.iter().zip(&row.textures).take(8) {
            row.set.remove(zone).unwrap();
            row.set.remove(texture).unwrap();
        }
        row.check(studio);
        assert!(studio.stats().uploaded_bytes < LITTLE);
        row.check(studio);
        assert!(held(studio.stats(), MemoryUse::Textures) < most / 4);
    });
}

#[test]
fn a_3d_texture_is_the_only_one_uploaded_when_it_is_replaced_or_added() {
    let mut row = Row::new();
    (0..64).for_each(|number| row.push(volume([16; 3], 3 * number)));
    let bytes = |size: [u32; 3]| 8 * u64::from(UVec3::from(size).element_product());
    in_new_studio(|studio| {
        row.check(studio);
        for (place, size) in
            [[16; 3], [20; 3], [4, 9, 3], [16, 16, 512], [16; 3]].into_iter().enumerate()
        {
            row.set.replace(row.textures[place], volume(size, 250 - place as u8 * 9)).unwrap();
            row.check(studio);
            assert!(studio.stats().uploaded_bytes < bytes(size) + 2 * LITTLE, "{size:?}");
        }
        row.push(volume([24; 3], 9));
        row.check(studio);
        assert!(studio.stats().uploaded_bytes < bytes([24; 3]) + 2 * LITTLE);
        row.check(studio);
        let needed = 64 * bytes([16; 3]) + bytes([16, 16, 512]);
        assert!(held(studio.stats(), MemoryUse::Textures) < 3 * needed);
    });
}

#[test]
fn memory_is_given_back_when_a_level_is_unloaded() {
    let mut set = Set::new(1.0);
    let player = set.block(Vec3::ZERO, [2.0; 3]);
    let camera = from_above([0.0; 2], 1.0);
    in_new_studio(|studio| {
        let mut settled = |set: &Set, color: Vec3| {
            (0..3).for_each(|_| studio.draw(set, camera, 2).assert(0.01, |_| color));
            held(studio.stats(), MemoryUse::Scene) + held(studio.stats(), MemoryUse::Meshes)
        };
        let empty = settled(&set, Vec3::ONE);

        let far = Transform::at([50.0, 0.0, 0.0]);
        let add = |_| {
            let (mesh, material) = (set.put(Mesh::cube()), set.put(matte(Vec3::X)));
            (set.put(Object::new(mesh, material, far)), set.put(Light::point(far.position)))
        };
        let level: Vec<_> = (0..8000).map(add).collect();
        // It lies after the level's meshes, and stays.
        let green = vec![Vec3::Y.extend(1.0); Mesh::cube().positions.len()];
        let mesh = set.put(Mesh::cube().with_colors(green));
        set.edit(player, |player| player.mesh = mesh).unwrap();
        assert!(settled(&set, Vec3::Y) > empty + (10 << 20));

        for (object, light) in level {
            let object = set.remove(object).unwrap();
            set.remove(object.mesh).unwrap();
            set.remove(object.material).unwrap();
            set.remove(light).unwrap();
        }
        let after = settled(&set, Vec3::Y);
        assert!(after < empty + (256 << 10), "{after} bytes, from {empty}");
        assert_eq!(set.block(Vec3::ZERO, Vec3::ONE).index(), 1);
    });
}

#[test]
fn a_budget_spreads_a_load_over_frames_and_ends_in_the_same_picture() {
    let mut row = Row::new();
    (0..3).for_each(|number| row.push(volume([32; 3], 80 * number + 20)));
    row.push(Texture::cube(64, TexelFormat::R8, &[200_u8; 6 * 64 * 64]).unwrap());
    let set = &mut row.set;
    set.put(Light::point([2.0, 4.0, 0.0]).with_intensity(20.0).with_shadows(true));
    for number in 0..12 {
        let texels = vec![20 * number as u8; 256 * 256];
        let texture = set.put(Texture::flat([256; 2], TexelFormat::R8, &texels).unwrap());
        let material = set.put(matte(Vec3::ONE).with_color_map(texture));
        let (mesh, place) =
            (set.put(Mesh::sphere()), [(number % 4) as f32, 1.0, (number / 4) as f32]);
        set.put(Object::new(mesh, material, Transform::at(place)));
    }
    let (camera, budget) = (from_above([1.5, 1.0], 6.0), 600 << 10);
    in_new_studio(|studio| {
        let want = studio.fresh().draw(set, camera, 24);
        let (mut frames, mut waiting) = (0, u64::MAX);
        while waiting > 0 {
            let picture = studio.shoot(set, Shot::new(camera).with_upload_budget(budget), [24; 2]);
            let stats = studio.stats();
            assert!(stats.uploaded_bytes < budget + 2 * LITTLE && stats.waiting_bytes < waiting);
            (frames, waiting) = (frames + 1, stats.waiting_bytes);
            assert_eq!(picture.difference(&want) == 0.0, waiting == 0);
        }
        assert!(frames > 6, "{frames}");
    });
}

#[test]
fn a_loaded_material_stays_in_view_when_it_is_edited_during_a_load() {
    let mut set = Set::new(1.0);
    let (floor, green) = (set.floor(4.0), set.texture(1, &[Vec3::Y.extend(1.0)]));
    let material = set.dress(floor, matte(Vec3::ONE).with_color_map(green));
    let shot = Shot::new(from_above([0.0; 2], 1.0));
    in_new_studio(|studio| {
        studio.shoot(&set, shot, [2; 2]);
        (0..3).for_each(|_| _ = set.put(Mesh::sphere()));
        set.edit(material, |material| material.alpha_mode = AlphaMode::Blend).unwrap();
        studio.shoot(&set, shot.with_upload_budget(0), [2; 2]).assert(0.01, |_| Vec3::Y);
        assert!(studio.stats().waiting_bytes > 0);
    });
}
