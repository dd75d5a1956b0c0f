//! All that is only seen. It is built in code, and posed afresh from the state for each frame.

mod air;
mod beacons;
mod bounce;
mod bridge;
mod cave;
mod figures;
mod fire;
mod grass;
mod hearth;
mod heavens;
mod lake;
mod land;
mod lodge;
mod model;
mod motes;
mod night;
mod sky;
#[cfg(test)]
mod tests;
mod trees;

use zonelight::{
    Aabb, Material, MaterialId, Object, ObjectId, Quality, Scene, Settings, TexelFormat, Texture,
    Tonemap, Zoning,
    glam::{Affine3A, UVec3, Vec3},
};

use self::model::Model;
use crate::{
    Result,
    world::{State, World},
};

// The bits of light masks and shadow masks. The lantern has them all.
const OUTDOORS: u32 = 1;
const INDOORS: u32 = 2;
const UNDERGROUND: u32 = 4;

/// The sky is uploaded and filtered anew this many times over the dawn.
const SKY_STEPS: f32 = 24.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// For a software device: even haze, level fog, one storey, fewer shadows and less grass.
    Sparing,
    Full,
}

impl Detail {
    fn choose<T>(self, sparing: T, full: T) -> T {
        if self == Self::Full { full } else { sparing }
    }
}

pub struct Art {
    heavens: heavens::Heavens,
    air: air::Air,
    night: night::Night,
    trees: trees::Trees,
    grass: grass::Grass,
    beacons: beacons::Beacons,
    hearth: hearth::Hearth,
    figures: figures::Figures,
    motes: motes::Motes,
    /// The dawn that the scene shows.
    shown_dawn: Option<f32>,
}

impl Art {
    pub fn new(scene: &mut Scene, world: &World, detail: Detail) -> Result<Self> {
        let quality = detail.choose(Quality::Low, Quality::Medium);
        let settings = Settings::default()
            .with_tonemap(Tonemap::Shoulder)
            .with_quality(quality)
            .with_lod_error(detail.choose(2.5, 1.0))
            .with_occlusion_culling(detail == Detail::Full)
            .with_shadow_distance(detail.choose(60.0, 80.0));
        scene.set_settings(settings.with_bloom(0.1).with_exposure(0.95))?;
        let matte = scene.add(Material::new(Vec3::ONE).with_specular(0.0))?;
        let studio = &mut Studio { scene, matte, detail };

        land::build(studio)?;
        lake::build(studio)?;
        cave::build(studio, &world.places)?;
        bridge::build(studio)?;
        let hearth = hearth::Hearth::new(studio, &world.places)?;
        lodge::build(studio, hearth.mirrored)?;
        let heavens = heavens::Heavens::new(studio)?;
        Ok(Self {
            air: air::Air::new(studio, &world.places, heavens.sky)?,
            night: night::Night::new(studio, world)?,
            trees: trees::Trees::new(studio, &world.woods)?,
            grass: grass::Grass::new(studio)?,
            beacons: beacons::Beacons::new(studio)?,
            figures: figures::Figures::new(studio, &world.state)?,
            motes: motes::Motes::new(studio)?,
            heavens,
            hearth,
            shown_dawn: None,
        })
    }

    /// `state` may lie between two of the `world`'s steps.
    pub fn pose(&mut self, scene: &mut Scene, world: &World, state: &State, eye: Vec3) -> Result {
        scene.set_settings(scene.settings().with_time(state.time.into()))?;
        self.show_dawn(scene, world, state.dawn)?;
        self.night.paint(scene, world, state)?;
        self.heavens.follow(scene, state.dawn, eye)?;
        self.trees.pose(scene, eye, state.keeper)?;
        self.grass.pose(scene, state.keeper)?;
        self.beacons.pose(scene, state)?;
        self.hearth.pose(scene, state.time)?;
        self.figures.pose(scene, state)?;
        self.motes.pose(scene, state, eye)
    }

    fn show_dawn(&mut self, scene: &mut Scene, world: &World, dawn: f32) -> Result {
        let before = self.shown_dawn.replace(dawn);
        if before == Some(dawn) {
            return Ok(());
        }
        let stepped = |dawn: f32| (dawn * SKY_STEPS).round() / SKY_STEPS;
        if stepped(before.unwrap_or_default()) != stepped(dawn) {
            self.heavens.paint_sky(scene, stepped(dawn).powi(2))?;
            self.night.uncover_rim(scene, stepped(dawn))?;
        }
        let daylight = dawn * dawn;
        self.heavens.turn(scene, dawn)?;
        self.air.pose(scene, &world.places, daylight)?;
        self.night.lift(scene, daylight)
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
    /// An object at the origin, not yet in the scene. It casts shadows only at full detail.
    fn object(&mut self, name: &str, model: Model, material: MaterialId) -> Result<Object> {
        let mesh = self.scene.add(model.mesh(name))?;
        let object = Object::new(mesh, material, Affine3A::IDENTITY).with_name(name);
        Ok(object.with_cast_shadows(self.detail == Detail::Full))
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

/// A 3D texture of `size` texels over `bounds`, from a colour for each point.
fn volume(bounds: Aabb, size: [u32; 3], color: impl Fn(Vec3) -> Vec3) -> Result<Texture> {
    let size = UVec3::from(size);
    let texel = |index: u32| {
        let place = UVec3::new(index, index / size.x, index / (size.x * size.y)) % size;
        color(bounds.min + (place.as_vec3() + 0.5) / size.as_vec3() * bounds.size()).extend(1.0)
    };
    let texels: Vec<_> = (0..size.element_product()).map(texel).collect();
    Ok(Texture::volume(size, TexelFormat::Rgba32Float, &texels)?)
}
