//! Each of many materials shows its own texture. It is among these cases since they also run on a
//! driver with descriptor indexing, where the textures fill more than one page.

use zonelight::{
    Camera, Material, Mesh, Object, Projection, ResolveStage, Scene, Settings, TexelFormat,
    Texture, Tonemap, Transform,
    glam::Vec3,
    standalone::{Offscreen, Shot},
};

use crate::zz_pool::with_renderer;

/// Squares a side, each a pixel.
const SIDE: u32 = 24;

fn texel(square: u32, blue: u8) -> [u8; 4] {
    [(square % SIDE * 10) as u8, (square / SIDE * 10) as u8, blue, 255]
}

fn texture(texel: [u8; 4]) -> Texture {
    Texture::flat([1, 1], TexelFormat::Rgba8, &texel).unwrap()
}

fn assert_shows(offscreen: &mut Offscreen, scene: &Scene, texels: &[[u8; 4]]) {
    let camera = Camera::looking_at(Vec3::Z * 2.0, Vec3::ZERO)
        .with_projection(Projection::Orthographic(SIDE as f32));
    let picture = offscreen.render(scene, &Shot::new(camera), [SIDE; 2]).unwrap();
    for (square, texel) in (0..).zip(texels) {
        let shown = picture.texel([square % SIDE, square / SIDE, 0]) * 255.0;
        let expected = texel.map(f32::from).into();
        assert!(shown.abs_diff_eq(expected, 2.0), "square {square} is {shown}, not {expected}");
    }
}

#[test]
fn each_keeps_its_own_as_others_come_and_go() {
    let mut scene = Scene::new();
    scene
        .set_settings(Settings::default().with_tonemap(Tonemap::None).with_antialias(false))
        .unwrap();
    let cube = scene.add(Mesh::cube()).unwrap();
    let mut texels: Vec<_> = (0..SIDE * SIDE).map(|square| texel(square, 0)).collect();
    let painted = |map| Material::new(Vec3::ONE).with_unlit(true).with_color_map(map);
    let mut add = |(square, &texel): (u32, _)| {
        let map = scene.add(texture(texel)).unwrap();
        let material = scene.add(painted(map)).unwrap();
        let [right, down] =
            [square % SIDE, square / SIDE].map(|at| at as f32 - (SIDE - 1) as f32 / 2.0);
        scene.add(Object::new(cube, material, Transform::at([right, -down, 0.0]))).unwrap();
        (material, map)
    };
    let squares: Vec<_> = (0..).zip(&texels).map(&mut add).collect();

    with_renderer(ResolveStage::Auto, |_, mut offscreen| {
        assert_shows(&mut offscreen, &scene, &texels);
        for (square, &(material, old)) in (0..).zip(&squares).step_by(7) {
            texels[square as usize] = texel(square, 200);
            let new = scene.add(texture(texel(square, 200))).unwrap();
            scene.replace(material, painted(new)).unwrap();
            scene.remove(old).unwrap();
        }
        assert_shows(&mut offscreen, &scene, &texels);
        offscreen
    });
}
