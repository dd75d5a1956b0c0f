//! Billows, glow, and the ground that the fog follows.

use zonelight::{
    Billow, Camera, FillLight, Ground, GroundFog, HeightMap, LightMask, ObjectId, Quality, Rect,
    Relief, Shape, Transform,
    glam::{UVec2, Vec2, Vec3},
};

use super::{painter::canvas, texels::masked_floor};
use crate::kit::{
    picture::{clearly, from_above, in_studio},
    set::Set,
};

/// White fog on a black floor, so that the picture is the fog's opacity.
fn night(fog: GroundFog) -> Set {
    masked_floor(|set| LightMask::new(set.map(1, 1.0, |_| 0.0), [1.0; 2]).with_ground_fog(fog))
}

/// Black fog on a white floor, so that the picture is what the fog lets through.
fn billowing() -> Set {
    let billow = Billow::new(0.8, 5.0).with_wind([2.0, -1.0]);
    let mut set = night(GroundFog::new(Vec3::ZERO, 0.3, 2.0).with_billow(billow));
    set.edit_mask(|mask| mask.fill = 1.0).unwrap();
    set
}

#[test]
fn billows_hide_as_much_at_every_quality_and_resolution() {
    let mut set = billowing();
    let camera = Camera::looking_at([0.0, 4.0, 10.0], Vec3::ZERO);
    in_studio(|studio| {
        let low = studio.draw(&set, camera, 24);
        assert!(low.mean() > 0.05);
        for quality in [Quality::Medium, Quality::High] {
            set.edit_settings(|settings| settings.quality = quality);
            let finer = studio.draw(&set, camera, 72);
            low.assert(0.02, |pixel| finer.at(pixel.place * 3 + 1));
        }
    });
}

#[test]
fn billows_move_the_top_by_their_height_and_drift_with_the_wind() {
    let mut set = billowing();
    in_studio(|studio| {
        let mut tops = |set: &Set, center: Vec2| -> Vec<f32> {
            // The soft edge counts for half its 0.5 m.
            studio
                .draw(set, from_above(center, 30.0), 32)
                .greens()
                .map(|through| -through.ln() / 0.3 + 0.25)
                .collect()
        };
        let first = tops(&set, Vec2::ZERO);
        let (low, high) =
            (first.iter().fold(2.0, |a, &b| b.min(a)), first.iter().fold(2.0, |a, &b| b.max(a)));
        assert!((1.19..1.6).contains(&low) && (2.4..2.81).contains(&high), "{low} to {high}");

        set.edit_settings(|settings| settings.time = 0.5);
        let [still, carried] = [Vec2::ZERO, Vec2::new(1.0, -0.5)].map(|center| {
            tops(&set, center).iter().zip(&first).map(|(a, b)| (a - b).abs()).sum::<f32>()
        });
        assert!(carried < 0.5 * still, "{carried} against {still}");
    });
}

#[test]
fn a_pool_lights_the_fog_beside_it_only_with_glow() {
    let mut set = canvas();
    set.put(Shape::circle([0.0; 2], 4.0).with_color(Vec3::X));
    let fog = GroundFog::new([0.0, 0.0, 0.1], 10.0, 2.0);
    in_studio(|studio| {
        // From 0.75 m outside the pool, outward.
        let mut reds = |glow| {
            let (fog, light) = (Some(fog.with_glow(glow)), Some(FillLight::new(1.0)));
            set.edit_mask(|mask| (mask.ground_fog, mask.fill_light) = (fog, light)).unwrap();
            let picture = studio.draw(&set, from_above([0.0; 2], 20.0), 40);
            [29, 31, 33, 37].map(|x| picture.at([x, 20]).x)
        };
        assert_eq!(reds(0.0), [0.0; 4]);
        let glowing = reds(0.5);
        assert!(glowing.is_sorted_by(|a, b| a > b) && glowing[3] == 0.0, "{glowing:?}");
        assert!((0.35..=0.5).contains(&glowing[0]), "{glowing:?}");
    });
}

/// Through `metres` of the fog below, of which the soft top counts for half.
fn opacity(metres: f32) -> Vec3 {
    Vec3::splat(1.0 - (-0.5 * (metres - 0.25)).exp())
}

#[test]
fn a_baked_ground_follows_the_objects_marked_as_ground() {
    let mut set = night(GroundFog::new(Vec3::ONE, 0.5, 2.0));
    set.set_ground(Ground::new(0.0).with_relief(Relief::Baked(UVec2::splat(128)))).unwrap();
    let mesas = [-6.0, 6.0].map(|x| set.block([x, 0.0, x], [8.0, 2.0, 8.0]));
    let mark =
        |set: &mut Set, mesa: ObjectId, ground| set.edit(mesa, |it| it.ground = ground).unwrap();
    in_studio(|studio| {
        // Metres of fog over each mesa. The floor between them lies under the usual 2 m.
        let mut assert_depths = |set: &Set, depths: [f32; 2]| {
            studio.draw(set, from_above([0.0; 2], 18.0), 36).assert(0.01, |pixel| {
                clearly(pixel.xz(), 0.4, |point| match point {
                    _ if point.max_element() < -2.0 => opacity(depths[0]),
                    _ if point.min_element() > 2.0 => opacity(depths[1]),
                    _ => opacity(2.0),
                })
            });
        };
        assert_depths(&set, [1.0, 1.0]);
        mesas.into_iter().for_each(|mesa| mark(&mut set, mesa, true));
        assert_depths(&set, [2.0, 2.0]);
        set.set_transform(mesas[1], Transform::at([6.0, 4.0, 6.0]).with_scale([8.0, 2.0, 8.0]))
            .unwrap();
        assert_depths(&set, [2.0, 2.0]);
        mesas.into_iter().for_each(|mesa| mark(&mut set, mesa, false));
        assert_depths(&set, [1.0, 0.25]);
    });
}

#[test]
fn a_height_map_is_written_and_moved_between_frames() {
    let mut set = night(GroundFog::new(Vec3::ONE, 0.5, 2.0).with_depth(10.0));
    let hills = HeightMap::new(set.map(64, 64.0, |_| 0.0), [64.0; 2]).with_scale(2.0);
    in_studio(|studio| {
        for (red, center) in [(0f32, 0.0), (1.0, 0.0), (1.5, 5.0), (-0.5, -5.0)] {
            let relief = Relief::Map(hills.with_center([center; 2]));
            set.set_ground(Ground::new(0.0).with_relief(relief)).unwrap();
            set.write_texture(hills.texture, Rect::new([28; 2], [8; 2]), &[red; 64]).unwrap();
            studio.draw(&set, from_above([0.0; 2], 24.0), 24).assert(0.01, |pixel| {
                let on_hill = (pixel.xz() - center).abs().max_element() < 4.0;
                opacity(2.0 + if on_hill { 2.0 * red } else { 0.0 })
            });
        }
    });
}
