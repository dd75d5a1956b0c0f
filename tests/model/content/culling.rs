//! What is culled never shows: occlusion, opaque fog, and draw calls out of view.

use zonelight::{
    AlphaMode, Camera, Fog, Haze, Light, LightId, Look, Mesh, MeshId, Object, ObjectId, Projection,
    Transform, Zone,
    glam::{Mat4, Quat, Vec3, Vec4},
    standalone::Shot,
};

use crate::kit::{
    dice::Dice,
    picture::{Picture, Studio, in_studio},
    set::{Set, matte},
};

/// Not a whole number of the pyramid's cells, at any level.
const SIZE: [u32; 2] = [101, 70];
/// Metres from the origin to the maze's edge.
const REACH: f32 = 14.0;

/// Walls of every kind at every angle, with balls and lamps among them.
struct Maze {
    set: Set,
    dice: Dice,
    walls: Vec<ObjectId>,
    balls: Vec<ObjectId>,
    lamps: Vec<LightId>,
}

impl Maze {
    fn new(seed: u64) -> Self {
        let (walls, balls, lamps) = Default::default();
        let mut maze = Self { set: Set::new(0.1), dice: Dice::new(seed), walls, balls, lamps };
        maze.set.floor(4.0 * REACH);
        maze.set.edit_settings(|settings| settings.local_shadow_maps = 12);
        maze.set.edit_settings(|settings| settings.shadow_distance = 60.0);
        maze.set.put(Light::directional([0.5, -1.0, 0.3]).with_shadows(true));
        (0..40).for_each(|_| maze.add_wall());
        // So heavy that hiding one or two pays for a pyramid, even on a software device.
        let mut ball = Mesh::sphere();
        ball.indices = ball.indices.repeat(3);
        let ball = maze.set.put(ball);
        (0..20).for_each(|_| maze.add_ball(ball));
        for _ in 0..5 {
            let lamp = Light::point(maze.place(2.0)).with_intensity(8.0).with_range(5.0);
            maze.lamps.push(maze.set.put(lamp.with_shadows(true)));
        }
        maze
    }

    fn place(&mut self, y: f32) -> Vec3 {
        self.dice.vec3(-REACH..REACH).with_y(y)
    }

    /// A plane shows from one side only, unless its material is double-sided.
    fn add_wall(&mut self) {
        let upright =
            Quat::from_rotation_y(self.dice.number(0.0..6.3)) * Quat::from_rotation_x(1.57);
        let size = Vec3::new(self.dice.pick(&[7.0, -7.0]), 0.2, 6.0);
        let place = Transform::at(self.place(3.0)).with_rotation(upright).with_scale(size);
        let material = matte(self.dice.vec3(0.2..1.0)).with_double_sided(self.dice.one_in(3));
        let material = self.set.put(material);
        let mesh = self.dice.pick(&[self.set.cube, self.set.cube, self.set.plane]);
        let mut wall = Object::new(mesh, material, place);
        wall.cast_shadows = !self.dice.one_in(4);
        self.walls.push(self.set.put(wall.clone()));
        if self.dice.one_in(4) {
            // In the same place, so that the order of drawing shows.
            wall.material = self.set.put(matte(self.dice.vec3(0.2..1.0)));
            self.walls.push(self.set.put(wall));
        }
    }

    fn add_ball(&mut self, mesh: MeshId) {
        let mode = if self.dice.one_in(5) { AlphaMode::Blend } else { AlphaMode::Opaque };
        let material = matte(self.dice.vec3(0.2..1.0)).with_alpha(0.5).with_alpha_mode(mode);
        let (material, place) = (self.set.put(material), Transform::at(self.place(0.6)));
        self.balls.push(self.set.put(Object::new(mesh, material, place)));
    }

    fn edit(&mut self) {
        let wall = self.dice.pick(&self.walls);
        let place = self.place(3.0);
        match self.dice.below(6) {
            0 => drop(self.set.remove(self.dice.take(&mut self.walls)).unwrap()),
            1 => self.add_wall(),
            2 => self.set.edit(wall, |wall| wall.visible ^= true).unwrap(),
            3 => self.set.edit(wall, |wall| wall.transform.translation = place.into()).unwrap(),
            4 => self.set.edit(wall, |wall| wall.transform.matrix3.y_axis *= -1.0).unwrap(),
            _ => self.set.edit(self.dice.pick(&self.lamps), |it| it.position = place).unwrap(),
        }
    }

    /// Keeps most lamps' maps stale.
    fn stir(&mut self) {
        for &ball in &self.balls {
            let step = self.dice.vec3(-0.1..0.1).with_y(0.0);
            self.set.edit(ball, |ball| ball.transform.translation += step.to_vec3a()).unwrap();
        }
    }

    fn teleport(&mut self) -> Camera {
        let camera = Camera::looking_at(self.place(1.7), self.place(1.0)).with_far(80.0);
        // Depth that rises with distance, and a picture that is upside down.
        let standard = Mat4::from_cols(
            Vec4::X,
            Vec4::Y * 1.4,
            Vec4::new(0.1, 0.0, -80.0 / 79.9, -1.0),
            Vec4::Z * -8.0 / 79.9,
        );
        let others = [Projection::Orthographic(8.0), Projection::Matrix(standard)];
        if self.dice.one_in(3) { camera.with_projection(self.dice.pick(&others)) } else { camera }
    }
}

/// Takes the same walk with and without occlusion culling. Returns how many objects it hid.
fn walk_twice(studio: &mut Studio<'_>, seed: u64, frames: u32, furnish: impl Fn(&mut Set)) -> u32 {
    let mut occluded = 0;
    let [with, without] = [true, false].map(|culls| {
        let mut maze = Maze::new(seed);
        furnish(&mut maze.set);
        maze.set.edit_settings(|settings| settings.occlusion_culling = culls);
        let mut camera = Camera::default();
        let pictures = (0..frames).map(|frame| {
            // It stands still for a while too, so that maps are kept across edits.
            match frame % 7 {
                0 => camera = maze.teleport(),
                1..=3 => camera.position += camera.forward() * 0.3,
                _ => {}
            }
            maze.edit();
            if frame % 7 < 4 {
                maze.stir();
            }
            let picture = studio.shoot(&maze.set, Shot::new(camera), SIZE);
            assert!(culls || studio.stats().occluded == 0);
            occluded += studio.stats().occluded;
            picture
        });
        pictures.collect::<Vec<Picture>>()
    });
    for (frame, (with, without)) in with.iter().zip(&without).enumerate() {
        assert_eq!(with.difference(without), 0.0, "frame {frame}");
    }
    occluded
}

#[test]
fn occlusion_culling_changes_no_pixel_through_teleports_and_edits() {
    let seed = std::env::var("ZONELIGHT_SOAK_SEED").map_or(1, |seed| seed.parse().unwrap());
    in_studio(|studio| {
        let occluded = walk_twice(studio, seed, 56, |_| {});
        assert!(occluded > 100, "only {occluded} objects were culled");
    });
}

#[test]
fn it_changes_none_in_lit_air_either() {
    let haze = Haze::new(Vec3::ZERO, 0.05).with_scatter(Vec3::ONE);
    in_studio(|studio| {
        let fill = |set: &mut Set| set.edit_default_zone(|zone| zone.look.haze = Some(haze));
        assert!(walk_twice(studio, 2, 14, fill) > 10);
    });
}

/// Textured cubes in a row along -z from `start` metres, each with a draw call of its own.
fn add_textured_row(set: &mut Set, count: u32, start: f32) -> Vec<ObjectId> {
    let add = |index: u32| {
        let texture = set.texture(1, &[Vec4::new(index as f32 / count as f32, 1.0, 0.0, 1.0)]);
        let material = set.put(matte(Vec3::ONE).with_color_map(texture));
        let place = Transform::at([0.0, 0.0, -start - index as f32 * 0.01]);
        set.put(Object::new(set.cube, material, place))
    };
    (0..count).map(add).collect()
}

#[test]
fn objects_behind_the_eye_cost_no_draw_calls() {
    let mut set = Set::new(1.0);
    let camera = Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z);
    in_studio(|studio| {
        studio.draw(&set, camera, 9);
        let for_none = studio.stats().draw_calls;
        let cubes = add_textured_row(&mut set, 100, -50.0);
        assert_eq!(studio.draw(&set, camera, 9).mean(), 0.0);
        assert!(studio.stats().draw_calls <= for_none + 1, "{}", studio.stats().draw_calls);

        set.set_transform(cubes[50], Transform::at([0.0, 0.0, -3.0])).unwrap();
        assert!(studio.draw(&set, camera, 9).middle().abs_diff_eq(Vec3::new(0.5, 1.0, 0.0), 0.01));
        assert_eq!(studio.stats().draw_calls, for_none + 1);
    });
}

#[test]
fn fog_culls_only_what_it_leaves_no_trace_of() {
    let mut set = Set::new(1.0);
    let grey = Fog::new([0.25; 3], 5.0, 20.0);
    set.edit_default_zone(|zone| zone.look.fog = grey);
    let camera =
        Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z).with_projection(Projection::Orthographic(2.0));
    // Enough to be drawn in a call of their own, or in none.
    let material = set.put(matte(Vec3::ONE).with_alpha_mode(AlphaMode::Blend));
    set.put(Object::new(set.cube, material, Transform::at([0.0, 0.0, -30.0])));
    in_studio(|studio| {
        let mut look =
            |set: &Set| (studio.draw(set, camera, 9).middle(), studio.stats().draw_calls);
        let (color, when_culled) = look(&set);
        assert_eq!(color, Vec3::splat(0.25));

        let round_it = Zone::new(Transform::at([0.0, 0.0, -30.0]), Vec3::splat(4.0));
        let red = Fog::new(Vec3::X, 5.0, 20.0);
        let zone = set.put(round_it.clone().with_look(Look::new(Vec3::ONE).with_fog(red)));
        assert_eq!(look(&set), (Vec3::X, when_culled + 1));
        set.edit(zone, |zone| zone.look.fog = grey).unwrap();
        assert_eq!(look(&set), (Vec3::splat(0.25), when_culled));
        set.edit(zone, |zone| zone.look.fog = Fog::new(grey.color, 100.0, 200.0)).unwrap();
        assert!(look(&set).0.x > 0.9);
    });
}

#[test]
fn fog_spares_coloured_glass_and_leaves_far_lamps_maps_for_later() {
    let mut set = Set::new(0.5);
    set.edit_default_zone(|zone| zone.look.fog = Fog::new([0.25; 3], 5.0, 20.0));
    set.floor(200.0);
    set.block([0.0, 1.0, -60.0], Vec3::ONE);
    set.put(
        Light::point([0.0, 3.0, -61.0]).with_intensity(20.0).with_range(6.0).with_shadows(true),
    );
    let from = |z| Camera::looking_at([0.0, 2.0, z], [0.0, 1.0, -60.0]);
    let assert_unchanged = |studio: &mut Studio<'_>, set: &mut Set, camera| {
        let with = studio.draw(set, camera, 32);
        set.edit_settings(|settings| settings.occlusion_culling = false);
        assert_eq!(studio.draw(set, camera, 32).difference(&with), 0.0);
        set.edit_settings(|settings| settings.occlusion_culling = true);
    };
    in_studio(|studio| {
        for (z, maps) in [(0.0, 0), (-55.0, 6)] {
            studio.draw(&set, from(z), 32);
            assert_eq!(studio.stats().shadow_maps_drawn, maps);
        }
        assert_unchanged(studio, &mut set, from(0.0));

        let mut panes = Mesh::cube();
        panes.indices = panes.indices.repeat(2);
        let (panes, red) = (set.put(panes), set.put(matte(Vec3::X).with_transmission(1.0)));
        set.put(Object::new(panes, red, Transform::at([0.0, 9.0, -60.0]).with_scale([15.0; 3])));
        assert_unchanged(studio, &mut set, from(0.0));
    });
}

#[test]
fn viewpoints_that_need_too_much_room_together_are_culled_in_rounds() {
    let mut set = Set::new(0.0);
    set.floor(30.0);
    set.block([0.0, 1.0, 0.0], Vec3::ONE);
    set.put(Light::directional([0.5, -1.0, 0.3]).with_shadows(true));
    set.put(Light::point([2.0, 3.0, 0.0]).with_intensity(9.0).with_range(500.0).with_shadows(true));
    let camera = Camera::looking_at([0.0, 4.0, 8.0], Vec3::ZERO);
    in_studio(|studio| {
        let alone = studio.draw(&set, camera, 48);
        // In every map, but seen by no camera.
        let everywhere = Transform::default().with_scale([400.0; 3]);
        let unseen = Object::new(set.cube, set.white, everywhere).with_view_mask(0);
        (0..60_000).for_each(|_| _ = set.put(unseen.clone()));
        studio.draw(&set, camera, 48).assert_like(&alone, 0.0);
        assert_eq!(studio.stats().shadow_maps_drawn, 4 + 6);
    });
}
