//! Line of sight on the walls themselves: their faces, their feet, and a viewer who stands on one.

use std::f32::consts::PI;

use zonelight::{
    Boundary, Camera, Canvas, Explored, LightMask, Object, Projection, Queries, Shape, TexelFormat,
    Texture, Transform, Wall,
    glam::{Quat, Vec2, Vec3, Vec3Swizzles},
};

use super::texels::masked_floor;
use crate::kit::{
    picture::{Picture, Studio, from_above, in_studio, white_if},
    set::Set,
};

/// Metres along a wall, and up it.
const LENGTH: f32 = 8.0;

/// Places things about a wall that runs along its own x, with the viewer on its +z side.
#[derive(Debug, Clone, Copy)]
struct Site {
    turn: f32,
    resolution: u32,
    blend_width: f32,
}

const SITES: [Site; 6] = [
    Site { turn: 0.0, resolution: 256, blend_width: 0.5 },
    Site { turn: 0.4, resolution: 256, blend_width: 0.0 },
    Site { turn: PI / 4.0, resolution: 512, blend_width: 3.0 },
    Site { turn: PI / 2.0, resolution: 100, blend_width: 0.1 },
    Site { turn: 2.5, resolution: 64, blend_width: 0.5 },
    Site { turn: 4.0, resolution: 40, blend_width: 1.0 },
];

impl Site {
    fn rotation(self) -> Quat {
        Quat::from_rotation_y(self.turn)
    }

    fn world(self, own: impl Into<Vec3>) -> Vec3 {
        Vec3::new(0.3, 0.0, -0.7) + self.rotation() * own.into()
    }

    fn xz(self, x: f32, z: f32) -> Vec2 {
        self.world([x, 0.0, z]).xz()
    }

    /// Metres in front of the wall.
    fn before_wall(self, point: Vec2) -> f32 {
        (point - self.xz(0.0, 0.0)).dot((self.rotation() * Vec3::Z).xz())
    }

    fn floor(self) -> Set {
        let boundary = Boundary::default().with_blend_width(self.blend_width);
        let canvas = Canvas::new([self.resolution; 2]);
        masked_floor(|_| LightMask::new(canvas, [32.0; 2]).with_boundary(boundary))
    }

    fn with_wall(self, length: f32) -> Set {
        let mut set = self.floor();
        set.put(Wall::new(self.xz(-length / 2.0, 0.0), self.xz(length / 2.0, 0.0)));
        set
    }

    fn viewer(self, x: f32, z: f32) -> Shape {
        Shape::circle(self.xz(x, z), 14.0).with_line_of_sight(true)
    }

    /// A slab between two of its own z.
    fn build(self, set: &mut Set, [back, front]: [f32; 2]) {
        let place = Transform::at(self.world([0.0, LENGTH / 2.0, (back + front) / 2.0]))
            .with_rotation(self.rotation())
            .with_scale([LENGTH, LENGTH, front - back]);
        set.put(Object::new(set.cube, set.white, place));
    }

    /// `width` metres of the face that looks along `side` times its own z.
    fn face(self, studio: &mut Studio<'_>, set: &Set, side: f32, width: f32) -> Picture {
        let [eye, target] = [side * 3.0, 0.0].map(|z| self.world([0.0, LENGTH / 2.0, z]));
        let camera =
            Camera::looking_at(eye, target).with_projection(Projection::Orthographic(width));
        studio.draw(set, camera, 16)
    }

    /// All of a face but the texel at each end.
    fn assert_face(self, studio: &mut Studio<'_>, set: &Set, side: f32, share: f32) {
        let picture = self.face(studio, set, side, LENGTH - 2.0 * 32.0 / self.resolution as f32);
        let worst = picture.greens().map(|green| (green - share).abs()).fold(0.0, f32::max);
        assert!(worst <= 0.005, "{self:?}: the face toward {side} errs by {worst}");
    }
}

#[test]
fn the_seen_face_is_lit_and_the_hidden_one_dark_wherever_the_line_lies_in_the_wall() {
    in_studio(|studio| {
        for site in SITES {
            for slab in [[-0.5, 0.0], [-0.05, 0.05], [0.0, 0.3], [-0.002, 0.002]] {
                let mut set = site.with_wall(LENGTH);
                site.build(&mut set, slab);
                set.put(site.viewer(1.0, 3.0));
                site.assert_face(studio, &set, 1.0, 1.0);
                site.assert_face(studio, &set, -1.0, 0.0);

                set.put(site.viewer(-1.0, -4.0));
                site.assert_face(studio, &set, 1.0, 1.0);
                site.assert_face(studio, &set, -1.0, 1.0);
            }
        }
    });
}

#[test]
fn a_face_that_looks_at_a_wall_from_behind_it_stays_dark() {
    in_studio(|studio| {
        for site in SITES {
            let mut set = site.with_wall(30.0);
            // Nearer than the diagonal that a face on the line steps forward.
            let gap = 32.0 / site.resolution as f32;
            site.build(&mut set, [-2.0, -gap]);
            set.put(site.viewer(1.0, 3.0));
            site.assert_face(studio, &set, 1.0, 0.0);
        }
    });
}

#[test]
fn a_rooms_faces_are_lit_into_its_corners_and_dark_outside() {
    in_studio(|studio| {
        for site in SITES {
            let mut set = site.floor();
            let half = LENGTH / 2.0;
            let corners =
                [[-half, 0.0], [half, 0.0], [half, LENGTH], [-half, LENGTH], [-half, 0.0]];
            let corners = corners.map(|[x, z]| site.xz(x, z));
            corners.windows(2).for_each(|ends| _ = set.put(Wall::new(ends[0], ends[1])));
            site.build(&mut set, [-0.1, 0.0]);
            set.put(site.viewer(2.0, 5.0));
            site.assert_face(studio, &set, 1.0, 1.0);
            site.assert_face(studio, &set, -1.0, 0.0);
        }
    });
}

#[test]
fn the_floor_is_lit_up_to_a_wall_and_dark_behind_it_as_the_queries_say() {
    let mut queries = Queries::new();
    in_studio(|studio| {
        for site in SITES {
            let mut set = site.with_wall(30.0);
            set.put(site.viewer(1.0, 3.0));
            let diagonal = 2f32.sqrt() * 32.0 / site.resolution as f32;
            let picture = studio.draw(&set, from_above(site.xz(0.0, 0.0), 4.0 * diagonal), 32);
            picture.assert(0.005, |pixel| {
                let before = site.before_wall(pixel.xz());
                (before.abs() > diagonal / 2.0).then(|| white_if(before > 0.0))
            });

            let query = queries.of(&set);
            if site.blend_width > diagonal / 2.0 {
                // Pixels must be narrower than the steep line for the two to agree.
                let close = studio.draw(&set, from_above(site.xz(0.0, 0.0), diagonal), 16);
                close.assert(0.02, |pixel| query.lit(pixel.xz()).map(Vec3::splat));
            }
            for x in [-3.0, 0.1, 2.7] {
                let [behind, before] = [-0.01, 0.01].map(|z| query.lit(site.xz(x, z)).unwrap());
                assert!(behind < 0.5 && before > 0.5, "{site:?}: {behind} and {before}");
            }
        }
    });
}

#[test]
fn only_the_face_that_was_seen_is_explored() {
    in_studio(|studio| {
        for site in SITES {
            let mut set = site.with_wall(30.0);
            site.build(&mut set, [-0.05, 0.0]);
            let memory = set.put(Texture::blank([128; 2], TexelFormat::R8).unwrap());
            let explored = Explored::new(memory, [32.0; 2]).with_brightness(0.5);
            set.edit_mask(|mask| mask.explored = Some(explored)).unwrap();
            let scout = set.put(site.viewer(1.0, 3.0));
            Queries::new().explore(&mut set).unwrap();
            set.remove(scout).unwrap();
            site.assert_face(studio, &set, 1.0, 0.5);
            site.assert_face(studio, &set, -1.0, 0.0);
        }
    });
}

#[test]
fn a_face_at_a_pools_rim_is_the_same_with_walls_elsewhere() {
    let site = SITES[0];
    let mut set = site.floor();
    site.build(&mut set, [-1.0, 0.0]);
    set.put(Shape::circle(site.xz(0.0, 3.0), 3.5).with_line_of_sight(true));
    in_studio(|studio| {
        let open = site.face(studio, &set, 1.0, 6.0);
        assert!(open.greens().any(|green| (0.1..0.9).contains(&green)));
        set.put(Wall::new(site.xz(-5.0, 5.0), site.xz(5.0, 5.0)));
        site.face(studio, &set, 1.0, 6.0).assert_like(&open, 0.002);
    });
}

#[test]
fn a_viewer_on_a_wall_sees_the_side_that_it_faces() {
    let mut queries = Queries::new();
    for site in SITES {
        for (x, turn) in [(0.0, 0.0), (1.3, 0.9), (-2.1, PI), (0.7, 4.0)] {
            let mut set = site.with_wall(30.0);
            set.put(site.viewer(x, 0.0).with_rotation(site.turn + turn));
            let query = queries.of(&set);
            let faces_back = turn.cos() > 0.0;
            for (z, is_seen) in [(-3.0, faces_back), (3.0, !faces_back)] {
                assert_eq!(query.lit(site.xz(x, z)), Some(f32::from(is_seen)), "{site:?}, {turn}");
            }
        }
    }
}

#[test]
fn a_viewer_where_walls_meet_sees_one_room_even_when_it_looks_along_one() {
    in_studio(|studio| {
        for center in [Vec2::ZERO, Vec2::new(8000.0, -8000.0)] {
            let mut set = SITES[0].floor();
            set.edit_mask(|mask| mask.center = center).unwrap();
            for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                set.put(Wall::new(center, center + way * 15.0));
            }
            set.put(Shape::circle(center, 14.0).with_line_of_sight(true));
            let rooms = studio.draw(&set, from_above(center, 12.0), 12);
            let mut shares = [[2, 2], [9, 2], [2, 9], [9, 9]].map(|place| rooms.at(place).y);
            shares.sort_by(f32::total_cmp);
            assert!(shares[2] == 0.0 && shares[3] > 0.99, "{shares:?}");
        }
    });
}
