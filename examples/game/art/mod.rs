//! All that is only seen. It is built in code, and posed afresh from the state for each frame.

mod air;
mod beacons;
mod cave;
mod figures;
mod fire;
mod halo;
mod lake;
mod land;
mod lodge;
mod model;
mod motes;
mod plants;
mod sky;

use zonelight::{
    Material, MaterialId, Object, ObjectId, Quality, Scene, Settings, Tonemap, Zoning,
    glam::{Affine3A, Vec3},
};

use self::model::Model;
use crate::{
    Result,
    world::{Places, State, World},
};

// The bits of light masks and shadow masks. The lantern has them all.
const OUTDOORS: u32 = 1;
const INDOORS: u32 = 2;
const UNDERGROUND: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// For a software device: shadows only in the lodge, little grass, and few blended surfaces.
    Sparing,
    Full,
}

impl Detail {
    fn choose<T>(self, sparing: T, full: T) -> T {
        if self == Self::Full { full } else { sparing }
    }
}

pub struct Art {
    air: air::Air,
    plants: plants::Plants,
    beacons: beacons::Beacons,
    hearth: fire::Fire,
    figures: figures::Figures,
    motes: motes::Motes,
}

impl Art {
    pub fn new(scene: &mut Scene, world: &World, detail: Detail) -> Result<Self> {
        let quality = detail.choose(Quality::Low, Quality::Medium);
        let settings = Settings::default()
            .with_tonemap(Tonemap::Shoulder)
            .with_quality(quality)
            .with_shadow_distance(80.0);
        scene.set_settings(settings.with_bloom(0.1).with_exposure(0.95))?;
        let matte = scene.add(Material::new(Vec3::ONE).with_specular(0.0))?;
        let studio = &mut Studio { scene, matte, detail };

        land::build(studio)?;
        lake::build(studio)?;
        cave::build(studio, &world.places)?;
        Ok(Self {
            air: air::Air::new(studio)?,
            plants: plants::Plants::new(studio, &world.woods)?,
            beacons: beacons::Beacons::new(studio)?,
            hearth: lodge::build(studio, &world.places)?,
            figures: figures::Figures::new(studio, &world.state)?,
            motes: motes::Motes::new(studio)?,
        })
    }

    pub fn pose(&mut self, scene: &mut Scene, places: &Places, state: &State, eye: Vec3) -> Result {
        scene.set_settings(scene.settings().with_time(state.time.into()))?;
        places.paint(scene, state)?;
        self.air.pose(scene, places, state.dawn, eye)?;
        self.plants.pose(scene, eye, state.keeper)?;
        self.beacons.pose(scene, state, eye)?;
        self.hearth.pose(scene, 1.0, state.time, eye)?;
        self.figures.pose(scene, state, eye)?;
        self.motes.pose(scene, state, eye)
    }
}

/// What the builders share.
struct Studio<'a> {
    scene: &'a mut Scene,
    /// Shows a model's own colours.
    matte: MaterialId,
    detail: Detail,
}

impl Studio<'_> {
    /// An object at the origin, not yet in the scene.
    fn object(&mut self, name: &str, model: Model, material: MaterialId) -> Result<Object> {
        let mesh = self.scene.add(model.mesh(name))?;
        Ok(Object::new(mesh, material, Affine3A::IDENTITY).with_name(name))
    }

    /// A matte object, not yet in the scene.
    fn solid(&mut self, name: &str, model: Model) -> Result<Object> {
        self.object(name, model, self.matte)
    }

    /// An object that gives off `light` and casts no shadow, not yet in the scene.
    fn glowing(&mut self, name: &str, model: Model, light: Vec3) -> Result<Object> {
        let material = Material::new(Vec3::ZERO).with_specular(0.0).with_emissive(light);
        let material = self.scene.add(material)?;
        Ok(self.object(name, model, material)?.with_cast_shadows(false))
    }

    /// Adds a copy of `object` at `place`.
    fn put(&mut self, object: &Object, place: Affine3A) -> Result<ObjectId> {
        let mut object = object.clone();
        object.transform = place;
        Ok(self.scene.add(object)?)
    }

    /// Adds a model that is built where it stands, and may span several zones.
    fn scenery(&mut self, name: &str, model: Model) -> Result<ObjectId> {
        let object = self.solid(name, model)?;
        Ok(self.scene.add(object.with_zoning(Zoning::Pixel))?)
    }
}

fn show(scene: &mut Scene, object: ObjectId, visible: bool) -> Result {
    if scene.get(object)?.visible != visible {
        scene.edit(object, |object| object.visible = visible)?;
    }
    Ok(())
}
