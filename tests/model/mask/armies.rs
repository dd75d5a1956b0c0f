//! Many units: the explored map's shortcuts change no answer, and only what is in view is painted.

use zonelight::{
    Billow, Camera, Canvas, DarkFog, Explored, GroundFog, Light, LightMask, Outline, Projection,
    Queries, Shape, ShapeId, TexelFormat, Texture, TextureId, Transform, Wall,
    glam::{Vec2, Vec3},
};

use super::texels::masked_floor;
use crate::kit::{
    dice::Dice,
    picture::{from_above, in_studio},
    set::Set,
};

struct Army {
    set: Set,
    memory: TextureId,
    units: Vec<ShapeId>,
    side: f32,
}

impl Army {
    fn new(dice: &mut Dice, side: f32, count: u32) -> Self {
        let resolution = 2 * side as u32;
        let mut set = masked_floor(|_| LightMask::new(Canvas::new([resolution; 2]), [side; 2]));
        let memory = set.put(Texture::blank([resolution / 2 + 1; 2], TexelFormat::R8).unwrap());
        set.edit_mask(|mask| mask.explored = Some(Explored::new(memory, [side; 2]))).unwrap();
        let on_map = -side / 2.0..side / 2.0;
        let mut units = Vec::new();
        for number in 0..count {
            let from = dice.vec2(on_map.clone());
            set.put(
                Wall::new(from, from + dice.vec2(-5.0..5.0)).with_height(dice.number(0.5..3.0)),
            );
            let outline = match number % 4 {
                0 => Outline::Cone { radius: 9.0, half_angle: 0.7 },
                _ => Outline::Circle { radius: 6.0 },
            };
            let unit = Shape::new(dice.vec2(on_map.clone()), outline).with_rotation(from.x);
            units.push(set.put(unit.with_line_of_sight(true)));
        }
        Self { set, memory, units, side }
    }

    fn march(&mut self, dice: &mut Dice) {
        for &unit in self.units.iter().filter(|_| !dice.one_in(4)).collect::<Vec<_>>() {
            self.set.edit(unit, |unit| unit.position += dice.vec2(-1.5..1.5)).unwrap();
        }
    }

    fn explored(&self) -> Vec<u8> {
        self.set.get(self.memory).unwrap().bytes().to_vec()
    }
}

#[test]
fn exploring_by_changes_gives_the_map_that_drawing_every_texel_gives() {
    let [mut quick, mut thorough] = [(); 2].map(|()| Army::new(&mut Dice::new(1), 90.0, 30));
    // One smooth shape anywhere has a new `Queries` draw the whole map in order.
    thorough.set.put(Shape::circle([900.0; 2], 1.0).with_smooth(0.001));
    let mut queries = Queries::new();
    for step in 0..16 {
        for army in [&mut quick, &mut thorough] {
            let dice = &mut Dice::new(step);
            army.march(dice);
            let (unit, from) = (dice.pick(&army.units), dice.vec2(-40.0..40.0));
            match step % 4 {
                0 => _ = army.set.put(Wall::new(from, from + 6.0)),
                1 => army.set.edit(unit, |unit| unit.subtract = !unit.subtract).unwrap(),
                2 => {
                    let wall = army.set.iter::<Wall>().nth(step as usize).unwrap().0;
                    army.set.remove(wall).unwrap();
                }
                _ => {
                    army.units.retain(|&other| other != unit);
                    army.set.remove(unit).unwrap();
                }
            }
        }
        queries.explore(&mut quick.set).unwrap();
        Queries::new().explore(&mut thorough.set).unwrap();
        assert!(quick.explored() == thorough.explored(), "step {step}");
    }
    let seen = quick.explored().iter().filter(|&&code| code > 127).count();
    assert!((2000..7000).contains(&seen), "{seen}");
}

#[test]
fn only_the_land_in_view_is_painted_and_the_rest_when_it_comes_into_view() {
    let dice = &mut Dice::new(2);
    let mut army = Army::new(dice, 400.0, 500);
    in_studio(|studio| {
        let mut painted = |army: &Army, center: [f32; 2]| {
            studio.draw(&army.set, from_above(center, 32.0), 8);
            studio.stats().painted_texels
        };
        let in_view = 64 * 64..=96 * 96;
        assert!(in_view.contains(&painted(&army, [0.0; 2])));
        assert_eq!(painted(&army, [0.0; 2]), 0);
        army.march(dice);
        assert!((1..=96 * 96).contains(&painted(&army, [0.0; 2])));
        assert!(in_view.contains(&painted(&army, [150.0, -90.0])));
    });
}

/// Anywhere, and looking any way, but mostly down from above.
fn random_camera(dice: &mut Dice, side: f32) -> Camera {
    let Vec2 { x, y: z } = dice.vec2(-side / 2.0..side / 2.0);
    let eye = Vec3::new(x, dice.pick(&[-1.0, 3.0, 12.0, 25.0, 25.0]), z);
    let forward = dice.vec3(-1.0..1.0).with_y(dice.pick(&[0.1, -0.6, -1.5, -3.0]));
    let camera = Camera::looking_at(eye, eye + forward).with_far(dice.pick(&[40.0, 70.0]));
    if dice.one_in(4) { camera.with_projection(Projection::Orthographic(20.0)) } else { camera }
}

#[test]
fn no_picture_shows_that_land_out_of_view_went_unpainted() {
    let dice = &mut Dice::new(3);
    let mut army = Army::new(dice, 200.0, 160);
    let set = &mut army.set;
    let fog = GroundFog::new([0.1, 0.2, 0.4], 0.3, 1.5).with_billow(Billow::default());
    set.edit_mask(|mask| {
        *mask = mask.with_fill(0.3).with_sun(0.7).with_ground_fog(fog);
        mask.fog = Some(DarkFog::default().with_color([0.3, 0.0, 0.0]));
    })
    .unwrap();
    set.edit_settings(|settings| settings.shadow_distance = 60.0);
    set.put(Light::directional([1.0, -0.5, 0.4]).with_intensity(2.0).with_shadows(true));
    let (floor, _) = set.iter::<zonelight::Object>().next().unwrap();
    // With no floor on one side, rays go on to the background and into a pit.
    set.set_transform(floor, Transform::at([-50.0, 0.0, 0.0]).with_scale([140.0, 1.0, 300.0]))
        .unwrap();
    set.block([60.0, -6.0, 0.0], [50.0, 1.0, 120.0]);
    for number in 0..90 {
        let Vec2 { x, y: z } = dice.vec2(-100.0..100.0);
        let tower = set.block([x, 6.0, z], [dice.number(2.0..24.0), 12.0, 2.0]);
        set.edit(tower, |tower| tower.hide_in_dark = true).unwrap();
        let lamp = Light::point([z, 4.0, x]).with_intensity(60.0).with_range(30.0);
        set.put(lamp.with_hide_in_dark(number % 2 == 0).with_shadows(number == 1));
    }

    in_studio(|studio| {
        let mut wholly_painted = studio.fresh();
        for step in 0..24 {
            (0..4).for_each(|_| army.march(dice));
            army.set
                .edit_mask(|mask| mask.center += dice.vec2(-2.0..2.0) * (step % 2) as f32)
                .unwrap();
            let camera = random_camera(dice, army.side);
            wholly_painted.draw(&army.set, from_above([0.0; 2], 300.0), 1);
            let expected = wholly_painted.draw(&army.set, camera, 32);
            studio.draw(&army.set, camera, 32).assert_like(&expected, 0.002);
        }
    });
}
