//! `[[object]]`.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    clip,
    material::{self, Materials},
};
use crate::{
    Camera, Material, Mesh, MeshId, Object, ObjectId, SceneError, Transform, Zoning,
    assets::{
        blueprint::Blueprint,
        document::{
            Reader,
            form::{BOOL, PER_AXIS, ROTATION, TEXT, VEC3},
        },
        error::Result,
        gltf,
        importer::Importer,
        keys::{object::ObjectKeys, zone::ZoneNames},
        loader::{Loader, extension},
        model::{Instance, Placement},
        named_camera::NamedCamera,
    },
    limits::OBJECTS,
};

pub struct Placed {
    /// For each table, the objects that it made.
    pub objects: Vec<Vec<ObjectId>>,
    /// Of the first glTF file that has one.
    pub first_camera: Option<Camera>,
    /// Of all the glTF files.
    pub cameras: Vec<NamedCamera>,
}

/// What a `mesh` key names.
#[derive(Clone)]
enum Source {
    BuiltIn(MeshId),
    Model(Arc<Blueprint>),
}

pub fn read(importer: &mut Importer<'_>, tables: &[Reader<'_>], zoning: Zoning) -> Result<Placed> {
    let sources = load_sources(importer, tables, zoning)?;
    let (materials, first_camera, cameras) = Default::default();
    let mut placer = Placer { importer, zoning, materials, first_camera, cameras };
    let objects = tables
        .iter()
        .zip(&sources)
        .map(|(table, source)| table.read(|_| placer.place(table, source)));
    let objects: Vec<_> = objects.collect::<Result<_>>()?;

    // Last, so that an object can be pinned to a zone of a glTF file that comes after it.
    let Placer { importer, first_camera, cameras, .. } = placer;
    let scene = &mut *importer.scene;
    let zones = ZoneNames::new(scene.iter());
    for (table, objects) in tables.iter().zip(&objects) {
        let Some(zone) = zones.pin(table)? else { continue };
        objects.iter().try_for_each(|&id| scene.edit(id, |object| object.zone = Some(zone)))?;
    }
    Ok(Placed { objects, first_camera, cameras })
}

/// Loads each mesh and model once. Their copies are counted before any is made, since a few lines
/// that each name a large model can ask for more than there is room for.
fn load_sources(
    importer: &mut Importer<'_>,
    tables: &[Reader<'_>],
    zoning: Zoning,
) -> Result<Vec<Source>> {
    let (mut loaded, mut objects) = (HashMap::new(), 0);
    let mut load = |table: &Reader<'_>| -> Result<Source> {
        let name = table.require("mesh", TEXT)?;
        let path = importer.resolve_at(table, "mesh", &name);
        let is_built_in = extension(&path).is_empty();
        let key = if is_built_in { PathBuf::from(&*name) } else { path.clone() };
        let source = match loaded.entry(key) {
            Entry::Occupied(known) => Source::clone(known.get()),
            Entry::Vacant(new) => {
                new.insert(load_source(importer, table, &name, &path, zoning)?).clone()
            }
        };
        if let Source::Model(blueprint) = &source {
            if !table.has("clip") {
                warn_if_animated(importer.loader, &path, blueprint);
            }
            importer.loader.spend(blueprint.instance_bytes())?;
            objects += blueprint.object_count();
        }
        match objects <= OBJECTS {
            true => Ok(source),
            false => Err(SceneError::Limit { kind: "object", limit: OBJECTS }.into()),
        }
    };
    tables.iter().map(|table| load(table).map_err(|fault| table.at("mesh", fault))).collect()
}

fn load_source(
    importer: &mut Importer<'_>,
    table: &Reader<'_>,
    name: &str,
    path: &Path,
    zoning: Zoning,
) -> Result<Source> {
    let mesh = match (name, extension(path).as_str()) {
        ("cube", _) => Mesh::cube(),
        ("plane", _) => Mesh::plane(),
        ("sphere", _) => Mesh::sphere(),
        (_, "gltf" | "glb") => {
            let (blueprint, _) = gltf::load(importer.scene, importer.loader, path, zoning)?;
            return Ok(Source::Model(blueprint.into()));
        }
        _ => {
            return Err(table.invalid("mesh", "`cube`, `plane`, `sphere`, or a .gltf or .glb path"));
        }
    };
    importer.add_mesh(mesh).map(Source::BuiltIn)
}

/// For a model that is to be shown at rest.
pub fn warn_if_animated(loader: &mut Loader, path: &Path, blueprint: &Blueprint) {
    if !blueprint.clips.is_empty() {
        loader.warn(
            path,
            "animations are not played: the model is shown at rest; a scene file can pose it by `clip`",
        );
    }
}

struct Placer<'r, 'a> {
    importer: &'r mut Importer<'a>,
    zoning: Zoning,
    materials: Materials,
    first_camera: Option<Camera>,
    cameras: Vec<NamedCamera>,
}

impl Placer<'_, '_> {
    fn place(&mut self, table: &Reader<'_>, source: &Source) -> Result<Vec<ObjectId>> {
        let (transform, keys) = (read_transform(table)?, ObjectKeys::read(table)?);
        let (name, light_map) =
            (table.get("name", TEXT)?, self.importer.texture(table, "light_map")?);
        let as_one = table.get("as_one", BOOL)?;
        // Checked here for their own sake, since a model may have no material to lay them over.
        table.get("zone", TEXT)?;
        material::read(table, Material::default(), light_map)?.check()?;

        let scene = &mut *self.importer.scene;
        match source {
            Source::BuiltIn(mesh) => {
                table.forbid(&["clip", "time"], "the mesh is not a glTF model")?;
                let material = self.materials.get(scene, table, None, light_map)?;
                let mut object = Object::new(*mesh, material, transform).with_zoning(self.zoning);
                object.name = name;
                keys.apply(&mut object);
                Ok(vec![scene.add(object)?])
            }
            Source::Model(blueprint) => {
                let placement = Placement {
                    as_one,
                    hide_in_dark: keys.hide_in_dark,
                    hide_until_explored: keys.hide_until_explored,
                    ..Placement::default()
                };
                let pose = clip::read_pose(table, blueprint)?;
                let mut instance = Instance::new(
                    scene,
                    blueprint,
                    transform.into(),
                    placement,
                    |scene, object| {
                        object.material =
                            self.materials.get(scene, table, Some(object.material), light_map)?;
                        object.name = name.clone().or(object.name.take());
                        keys.apply(object);
                        Result::Ok(())
                    },
                )?;
                if let Some(pose) = pose {
                    instance.set_pose(scene, &pose).map_err(|error| table.at("clip", error))?;
                }
                self.first_camera = self.first_camera.or_else(|| instance.camera());
                self.cameras.extend(instance.named_cameras());
                Ok(instance.objects().to_vec())
            }
        }
    }
}

pub fn read_transform(table: &Reader<'_>) -> Result<Transform> {
    let mut transform = Transform::default();
    table.set("position", VEC3, &mut transform.position)?;
    table.set("rotation", ROTATION, &mut transform.rotation)?;
    table.set("scale", PER_AXIS, &mut transform.scale)?;
    transform.check()?;
    Ok(transform)
}
