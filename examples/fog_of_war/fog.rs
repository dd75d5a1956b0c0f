//! What each team sees. A team has two masks: one for the ravine, and one for all above it. So a
//! unit on the bridge does not clear the fog beneath.

use std::collections::BTreeSet;

use zonelight::{
    Billow, Boundary, Canvas, Crossing, DarkFog, Explored, Ground, GroundFog, HeightMap, LightMask,
    MaskId, ObjectId, Queries, Relief, Scene, Shape, ShapeId, SightWatcher, TexelFormat, Texture,
    Wall,
    glam::{Vec2, Vec3, Vec3Swizzles},
};

use crate::{Result, battle::Team, land};

/// The y under which the ravine's mask holds.
pub const RAVINE_TOP: f32 = -2.0;
/// Metres.
const SIGHT: f32 = 12.0;
const EYE_HEIGHT: f32 = 1.7;
const TOWER_SIGHT: f32 = 24.0;
const TOWER_HEIGHT: f32 = 8.0;
/// Texels along x and z.
const CANVAS: [u32; 2] = [400, 280];
const MEMORY: [u32; 2] = [320, 224];
const HEIGHTS: [u32; 2] = [160, 112];
const FOG_COLOR: Vec3 = Vec3::new(0.035, 0.05, 0.085);

pub struct TeamFog {
    /// The ravine's, and then the upper land's.
    pub masks: [MaskId; 2],
    pub enemies_in_sight: BTreeSet<ObjectId>,
    /// Where enemies came into sight in the last step.
    pub sightings: Vec<Vec2>,
    watcher: SightWatcher,
}

pub struct Fog {
    pub queries: Queries,
    teams: [TeamFog; 2],
}

/// A unit's shape on each of its team's masks, while it can see that storey.
pub type Eyes = [Option<ShapeId>; 2];

impl Fog {
    pub fn new(scene: &mut Scene) -> Result<Self> {
        // Sight and fog follow the ravine's floor below, and the bridge's deck above.
        let grounds = [ground(scene, land::height)?, ground(scene, |at| land::surface(at).y)?];
        let blue = TeamFog::new(scene, Team::Blue, grounds)?;
        let red = TeamFog::new(scene, Team::Red, grounds)?;
        // The walls stand on the upper land, and the teams share them.
        let walled = blue.masks[1];
        scene.edit(red.masks[1], |mask| mask.walls_from = Some(walled))?;
        for land::Barrier { ends: [from, to], height } in land::barriers() {
            scene.add(Wall::new(from, to).with_height(height).with_mask(walled))?;
        }
        Ok(Self { queries: Queries::new(), teams: [blue, red] })
    }

    pub fn of(&self, team: Team) -> &TeamFog {
        &self.teams[team as usize]
    }

    /// Has the other team look out for a unit.
    pub fn enlist(&mut self, team: Team, unit: ObjectId) {
        self.teams[team.enemy() as usize].watcher.watch(unit);
    }

    /// Moves a unit's sight to where it stands.
    pub fn look_from(&self, scene: &mut Scene, team: Team, eyes: &mut Eyes, feet: Vec3) -> Result {
        let is_at_ravine = feet.x.abs() < land::RAVINE_HALF_WIDTH + 2.0;
        let is_on_bridge = land::has_bridge(feet.xz()) && feet.y > RAVINE_TOP;
        let sees = [is_at_ravine && !is_on_bridge, feet.y + EYE_HEIGHT > RAVINE_TOP];
        for ((eye, sees), mask) in eyes.iter_mut().zip(sees).zip(self.of(team).masks) {
            let shape = sight(mask, feet.xz(), SIGHT, EYE_HEIGHT);
            match (*eye, sees) {
                (Some(id), true) => drop(scene.replace(id, shape)?),
                (None, true) => *eye = Some(scene.add(shape)?),
                (_, false) => close(scene, eye)?,
            }
        }
        Ok(())
    }

    /// Call it once a step, after the units have moved.
    pub fn update(&mut self, scene: &mut Scene) -> Result {
        self.queries.explore_all(scene)?;
        let query = self.queries.of(scene);
        for team in &mut self.teams {
            team.sightings.clear();
            for event in team.watcher.update(query) {
                if event.crossing == Crossing::Enter {
                    team.enemies_in_sight.insert(event.object);
                    team.sightings.push(scene.get(event.object)?.transform.translation.xz());
                } else {
                    team.enemies_in_sight.remove(&event.object);
                }
            }
        }
        Ok(())
    }
}

pub fn close(scene: &mut Scene, eye: &mut Option<ShapeId>) -> Result {
    Ok(eye.take().map_or(Ok(()), |shape| scene.remove(shape).map(drop))?)
}

fn ground(scene: &mut Scene, height: fn(Vec2) -> f32) -> Result<Ground> {
    let heights: Vec<_> = land::texel_centers(HEIGHTS).map(height).collect();
    let heights = scene.add(Texture::flat(HEIGHTS, TexelFormat::R32Float, &heights)?)?;
    Ok(Ground::default().with_relief(Relief::Map(HeightMap::new(heights, land::SIZE))))
}

fn sight(mask: MaskId, position: Vec2, radius: f32, eye_height: f32) -> Shape {
    let shape = Shape::circle(position, radius).with_line_of_sight(true).with_terrain(true);
    shape.with_eye_height(eye_height).with_mask(mask)
}

impl TeamFog {
    fn new(scene: &mut Scene, team: Team, [floor, top]: [Ground; 2]) -> Result<Self> {
        let mut storey = |ground| -> Result<LightMask> {
            let memory = scene.add(Texture::blank(MEMORY, TexelFormat::R8)?)?;
            let fog = GroundFog::new(FOG_COLOR, 3.0, 1.6).with_softness(0.8);
            Ok(LightMask::new(Canvas::new(CANVAS), land::SIZE)
                .with_view_mask(team.view_mask())
                .with_ground(ground)
                .with_fill(0.7)
                .with_boundary(Boundary::default().with_blend_width(1.2))
                .with_fog(DarkFog::default().with_color(FOG_COLOR))
                .with_ground_fog(fog.with_billow(Billow::new(0.5, 9.0).with_wind([0.6, 0.2])))
                .with_explored(
                    Explored::new(memory, land::SIZE).with_brightness(0.16).with_conceal(true),
                ))
        };
        // A point takes the first that holds it, so the one with no heights goes last.
        let ravine = storey(floor)?.with_heights([f32::NEG_INFINITY, RAVINE_TOP]);
        let upper = storey(top)?;
        let masks = [scene.add(ravine)?, scene.add(upper)?];
        scene.add(sight(masks[1], land::TOWER * team.side(), TOWER_SIGHT, TOWER_HEIGHT))?;
        Ok(Self {
            masks,
            enemies_in_sight: BTreeSet::new(),
            sightings: Vec::new(),
            watcher: SightWatcher::new(team.view_mask()),
        })
    }
}
