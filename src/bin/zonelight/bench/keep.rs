//! A level that is mostly hidden: rows of roofed rooms, each with its props and a shadowed lamp.

use zonelight::{
    Camera, Light, Look, Material, MaterialId, Mesh, Object, ObjectId, Scene, SceneError,
    TexelFormat, Texture, Transform, Zone,
    glam::{Affine3A, Vec3},
};

use super::{
    keep_plan::{self as plan, Prop},
    workload::{Workload, plain_settings},
};

#[derive(Clone, Copy)]
pub struct Recipe {
    /// Along each side.
    pub rooms: u32,
    pub with_lods: bool,
    pub moves: bool,
}

pub struct Keep {
    scene: Scene,
    movers: Vec<(ObjectId, Prop)>,
    moves: bool,
    eye: Vec3,
}

impl Keep {
    pub fn new(recipe: Recipe) -> Result<Self, SceneError> {
        let mut scene = Scene::new();
        scene.set_settings(plain_settings())?;
        add_rooms(&mut scene, recipe.rooms)?;
        let sun = Light::directional(plan::SUN_DIRECTION).with_intensity(plan::SUN_LUX);
        scene.add(sun.with_shadows(true))?;

        let meshes = (0..plan::MESHES).map(|seed| scene.add(lump(seed, recipe.with_lods)));
        let meshes = meshes.collect::<Result<Vec<_>, _>>()?;
        let materials = (0..plan::MATERIALS).map(|number| add_material(&mut scene, number));
        let materials = materials.collect::<Result<Vec<_>, _>>()?;
        let mut movers = Vec::new();
        for prop in plan::props(recipe.rooms) {
            let place = Transform::at(prop.position(0));
            let id = scene.add(Object::new(meshes[prop.mesh], materials[prop.material], place))?;
            movers.extend(prop.moves.then_some((id, prop)));
        }
        Ok(Self { scene, movers, moves: recipe.moves, eye: plan::eye(0).into() })
    }
}

fn add_rooms(scene: &mut Scene, side: u32) -> Result<(), SceneError> {
    let stone = scene.add(Material::new([0.5; 3]).with_roughness(0.8))?;
    let cube = scene.add(Mesh::cube())?;
    for block in plan::blocks(side) {
        scene.add(Object::new(cube, stone, Transform::at(block.center).with_scale(block.size)))?;
    }
    for [x, z] in plan::rooms(side) {
        // The centres of its floor, roof and walls lie inside it.
        let size = Vec3::new(plan::ROOM, plan::HEIGHT, plan::ROOM) + 0.4;
        let room = Zone::new(Transform::at([x, plan::HEIGHT / 2.0, z]), size);
        scene.add(room.with_look(Look::new([plan::AMBIENT; 3])))?;
        let lamp = Light::point([x, plan::LAMP_HEIGHT, z])
            .with_color(plan::LAMP_COLOR)
            .with_intensity(plan::LAMP_CANDELAS)
            .with_range(plan::LAMP_RANGE);
        scene.add(lamp.with_shadows(true))?;
    }
    Ok(())
}

fn lump(seed: u32, with_lods: bool) -> Mesh {
    let lump = plan::lump(seed);
    let mesh = Mesh::new(lump.positions.into_iter().map(Into::into).collect(), lump.indices)
        .with_normals(lump.normals.into_iter().map(Into::into).collect())
        .with_tangents(lump.tangents.into_iter().map(Into::into).collect())
        .with_uvs(lump.uvs.into_iter().map(Into::into).collect());
    match with_lods {
        #[cfg(feature = "simplify")]
        true => {
            let lods = zonelight::assets::simplify(&mesh);
            mesh.with_lods(lods)
        }
        _ => mesh,
    }
}

fn add_material(scene: &mut Scene, number: u32) -> Result<MaterialId, SceneError> {
    let maps = plan::maps(number);
    let mut add = |texels: &[u8]| {
        scene.add(Texture::flat([plan::TEXTURE_SIDE; 2], TexelFormat::Rgba8, texels)?)
    };
    let material = Material::new(Vec3::ONE)
        .with_roughness(0.8)
        .with_color_map(add(&maps.color)?)
        .with_normal_map(add(&maps.normal)?);
    scene.add(material)
}

impl Workload for Keep {
    fn scene(&self) -> &Scene {
        &self.scene
    }

    fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    fn camera(&self) -> Camera {
        Camera::looking_at(self.eye, self.eye + Vec3::NEG_Z)
    }

    fn advance(&mut self, frame: u32) -> Result<(), SceneError> {
        if !self.moves {
            return Ok(());
        }
        self.eye = plan::eye(frame).into();
        for (id, prop) in &self.movers {
            self.scene
                .set_transform(*id, Affine3A::from_translation(prop.position(frame).into()))?;
        }
        Ok(())
    }
}
