//! What the posed scene shows, checked against its triangles and masks with no GPU.

use zonelight::{
    Queries,
    glam::{Vec2, Vec3Swizzles},
};

use super::*;
use crate::{
    math::{heading, lift},
    world::{
        Input,
        beacons::{Approach, BEACONS},
        bridge, island,
    },
};

struct Stage {
    scene: Scene,
    world: World,
    art: Art,
}

impl Stage {
    fn new(detail: Detail) -> Result<Self> {
        let mut scene = Scene::new();
        let world = World::new(&mut scene)?;
        let art = Art::new(&mut scene, &world, detail)?;
        Ok(Self { scene, world, art })
    }

    /// Poses the scene with the keeper at `point` and the camera at `yaw`, and gives the eye.
    fn stand(&mut self, point: Vec2, yaw: f32) -> Result<Vec3> {
        self.world.restart();
        self.world.state.keeper = lift(point, island::footing(point));
        self.world.state.look.x = yaw;
        self.world.step(&mut self.scene, Input::default())?;
        let eye = self.world.state.camera().position;
        self.art.pose(&mut self.scene, &self.world, &self.world.state, eye)?;
        Ok(eye)
    }

    fn named(&self, names: &[&str]) -> Vec<Object> {
        let objects = self.scene.iter::<Object>().map(|(_, object)| object);
        let is_named = |it: &&Object| it.name.as_deref().is_some_and(|name| names.contains(&name));
        objects.filter(is_named).cloned().collect()
    }

    /// Whether any of `objects` that stands near the line from `from` to `to` cuts it.
    fn blocks(&self, objects: &[Object], from: Vec3, to: Vec3) -> Result<bool> {
        let is_near = |it: &&Object| it.transform.translation.xz().distance(from.xz()) < 15.0;
        for object in objects.iter().filter(is_near).filter(|object| object.visible) {
            let mesh = self.scene.get(object.mesh)?;
            let corner =
                |index: u32| object.transform.transform_point3(mesh.positions[index as usize]);
            if mesh.indices.as_chunks().0.iter().any(|it| pierces(from, to, it.map(corner))) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Whether the line's ends lie on either side of the triangle, and it passes inside each edge.
fn pierces(from: Vec3, to: Vec3, [a, b, c]: [Vec3; 3]) -> bool {
    let winds = |p: Vec3, q: Vec3, r: Vec3, apex: Vec3| (q - p).cross(r - p).dot(apex - p) > 0.0;
    winds(a, b, c, from) != winds(a, b, c, to)
        && winds(from, a, b, to) == winds(from, b, c, to)
        && winds(from, a, b, to) == winds(from, c, a, to)
}

#[test]
fn no_tree_hides_the_keeper() -> Result {
    const TREES: &[&str] = &["pine", "old pine", "snag"];
    for detail in [Detail::Sparing, Detail::Full] {
        let mut stage = Stage::new(detail)?;
        let unposed = stage.named(TREES);
        let feet: Vec<_> = stage.world.woods.iter().map(|tree| tree.foot.xz()).collect();
        let mut in_the_way = 0;
        // The keeper stands from 1 to 9 m beyond each tree in turn.
        for (index, foot) in feet.into_iter().enumerate() {
            let (yaw, metres) = (index as f32, 1.0 + (index % 9) as f32);
            let point =
                foot + heading(yaw) * metres + heading(yaw).perp() * 0.7 * (index % 3) as f32;
            if !island::is_walkable(point, &stage.world.woods) {
                continue;
            }
            let eye = stage.stand(point, yaw)?;
            let trees = stage.named(TREES);
            for part in [0.6, 1.0, 1.6].map(|y| stage.world.state.keeper + Vec3::Y * y) {
                assert!(!stage.blocks(&trees, part, eye)?, "at {point}, facing {yaw}");
                in_the_way += usize::from(stage.blocks(&unposed, part, eye)?);
            }
        }
        assert!(in_the_way > 100, "only {in_the_way} lines of sight had a tree to clear");
    }
    Ok(())
}

#[test]
fn a_tree_draws_in_by_degrees_and_comes_back() -> Result {
    let mut stage = Stage::new(Detail::Full)?;
    let girths = |stage: &Stage| -> Vec<f32> {
        let girth = |it: &Object| it.transform.x_axis.length() / it.transform.y_axis.length();
        stage.named(&["pine"]).iter().map(girth).collect()
    };
    let (point, mut least) = (Vec2::new(7.0, 34.0), 1f32);
    stage.stand(point, 0.0)?;
    let first = girths(&stage);
    let mut before = first.clone();
    for degrees in 1..=360 {
        stage.stand(point, (degrees as f32).to_radians())?;
        let now = girths(&stage);
        assert!(now.iter().zip(&before).all(|(now, before)| (now - before).abs() < 0.25));
        least = now.iter().copied().fold(least, f32::min);
        before = now;
    }
    assert!(least < 0.5, "no tree was in the way");
    assert!(before.iter().zip(first).all(|(last, first)| (last - first).abs() < 0.01));
    Ok(())
}

#[test]
fn each_ring_lies_where_its_beacon_comes_within_reach_and_is_clear_of_fog() -> Result {
    let mut stage = Stage::new(Detail::Sparing)?;
    stage.stand(island::START, 0.0)?;
    let (rings, mut queries) = (stage.named(&["ring"]), Queries::new());
    assert_eq!(rings.len(), BEACONS.len());
    for (ring, beacon) in rings.iter().zip(BEACONS) {
        for &corner in &stage.scene.get(ring.mesh)?.positions {
            let outward = lift((corner.xz() - beacon.place).normalize(), 0.0);
            assert_eq!(beacon.approach(corner - outward * 0.01), Approach::Arrived);
            assert_ne!(beacon.approach(corner + outward * 0.2), Approach::Arrived);
            assert!(queries.of(&stage.scene).lit(corner.xz()) > Some(0.9));
        }
    }
    Ok(())
}

#[test]
fn a_lantern_on_the_bridge_lights_the_deck_and_leaves_the_fog_below() -> Result {
    let (mut stage, middle) = (Stage::new(Detail::Full)?, bridge::deck(0.5));
    stage.stand(middle.xz(), 0.0)?;
    let mut queries = Queries::new();
    let query = queries.of(&stage.scene);
    let lit = |y: f32| -> Result<Option<f32>> {
        let mask = query.mask_at(middle.with_y(y), u32::MAX).ok_or("no mask holds it")?;
        Ok(query.for_mask(mask)?.lit(middle.xz()))
    };
    assert_eq!(lit(middle.y)?, Some(1.0));
    assert_eq!(lit(island::fog_floor(middle.xz()) + island::FOG_TOP)?, Some(0.0));
    Ok(())
}
