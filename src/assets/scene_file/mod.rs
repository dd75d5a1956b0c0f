//! A whole scene from one file.

mod camera;
mod clip;
mod ground;
mod light;
mod loaded;
mod lone_gltf;
mod mask;
mod material;
mod objects;
mod paint;
mod render;

use std::path::Path;

use glam::Vec3;

pub use self::loaded::SceneFile;
use self::{
    objects::{Placed, read_transform},
    render::Render,
};
use super::{
    document::{
        Dialect, Reader, decode_text, excerpt,
        form::{BITS, BOOL, COUNT, TEXT},
        parse_toml,
    },
    error::{AssetError, Fault, Result},
    importer::Importer,
    keys, limits,
    loader::{Loader, check_length, extension},
};
use crate::{DefaultZone, Scene, Zone, ZoneId};

/// The newest version of the format.
const VERSION: u32 = 1;

impl SceneFile {
    /// Loads a `.toml`, `.gltf` or `.glb` file, and the files that it names.
    pub fn load(path: impl AsRef<Path>) -> std::result::Result<Self, AssetError> {
        let (path, mut loader) = (path.as_ref(), Loader::default());
        let file = match extension(path).as_str() {
            "toml" => loader.load(path, limits::SCENE_FILE_BYTES, |loader, bytes| {
                Self::read(loader, &decode_text(&bytes)?, path, path.parent().unwrap_or(path))
            }),
            "gltf" | "glb" => lone_gltf::load(&mut loader, path),
            _ => {
                Err(Fault::unsupported("a scene must be a .toml, .gltf or .glb file").in_file(path))
            }
        }?;
        Ok(file.with_accounts(loader))
    }

    /// Reads the text of a scene file whose paths start at `folder`. Messages call it `<scene>`.
    pub fn parse(text: &str, folder: impl AsRef<Path>) -> std::result::Result<Self, AssetError> {
        let (name, mut loader) = (Path::new("<scene>"), Loader::default());
        let file = check_length("the text", text.len() as u64, limits::SCENE_FILE_BYTES)
            .and_then(|()| Self::read(&mut loader, text, name, folder.as_ref()));
        Ok(file.map_err(|fault| fault.in_file(name))?.with_accounts(loader))
    }

    fn with_accounts(self, loader: Loader) -> Self {
        Self { warnings: loader.warnings, files: loader.files.into_iter().collect(), ..self }
    }

    fn read(loader: &mut Loader, text: &str, path: &Path, folder: &Path) -> Result<Self> {
        let document = parse_toml(text)?;
        Reader::new(&document, String::new(), Dialect::SceneFile)?.read(|root| {
            check_version(root)?;
            let mut scene = Scene::new();
            let importer = &mut Importer::new(&mut scene, loader, path, folder);
            let render = root.nested("render", |table| render::read(importer.scene, table))?;
            let Render { size, zoning, make_lods } = render.unwrap_or_default();
            let camera = root.nested("camera", camera::read)?;
            root.nested("default_zone", |table| read_default_zone(importer, table))?;
            root.each("zone", |table| read_zone(importer, table))?;
            root.each("light", |table| light::read(importer, table))?;
            let baking = root.nested("ground", |table| ground::read(importer, table))?;
            mask::read_all(importer, root)?;
            let tables = root.tables("object")?;
            root.finish()?;
            let Placed { objects, first_camera } = objects::read(importer, &tables, zoning)?;
            if make_lods {
                #[cfg(feature = "simplify")]
                super::simplify::add_lods(importer.scene)?;
            }
            baking.unwrap_or_default().apply(importer, root.table("ground")?)?;
            mask::warn_of_level_terrain(importer);
            let mut file = Self::new(scene, camera.or(first_camera), size, objects);
            file.is_blank = document.entries().is_empty();
            if file.is_blank {
                loader.warn(path, "the file is empty, so there is nothing to draw");
            }
            if file.is_framed && camera::stands_in_default_fog(&file.scene, &file.camera) {
                let cause =
                    "the camera that frames so large a scene sees it through the default fog";
                loader.warn(path, format_args!("{cause}; set `camera`, or `default_zone.fog`"));
            }
            Ok(file)
        })
    }
}

fn check_version(root: &Reader<'_>) -> Result {
    match root.get("version", COUNT)?.unwrap_or(VERSION) {
        0 => Err(root.invalid("version", VERSION)),
        1..=VERSION => Ok(()),
        newer => {
            let message = format!(
                "this file is of version {newer}, which needs a newer zonelight; \
                 this one reads version {VERSION}"
            );
            Err(root.at("version", Fault::unsupported(message)))
        }
    }
}

fn read_default_zone(importer: &mut Importer<'_>, table: &Reader<'_>) -> Result {
    let mut zone = DefaultZone::default();
    if keys::zone::is_captured(table) {
        return Err(table.invalid("texture", "a file, since the default zone has no centre"));
    }
    keys::zone::read_look(importer, table, &mut zone.look)?;
    table.set("sky", BOOL, &mut zone.sky)?;
    let (zone_mask, parallax) = (table.get("zone_mask", BITS)?, table.get("parallax", BOOL)?);
    if zone_mask.is_some_and(|mask| mask != u32::MAX) {
        importer.warn("default_zone.zone_mask is left out: any object can lie in the default zone");
    }
    if parallax == Some(true) {
        importer.warn("default_zone.parallax is left out: the default zone has no box");
    }
    if zone.look.haze.is_some_and(|haze| haze.blend > 0.0 || haze.blend_faces.is_some()) {
        importer.warn("default_zone.haze.blend is left out: the default zone has no edge");
    }
    table.finish()?;
    Ok(importer.scene.set_default_zone(zone)?)
}

fn read_zone(importer: &mut Importer<'_>, table: &Reader<'_>) -> Result<ZoneId> {
    let mut zone = Zone::new(read_transform(table)?, Vec3::splat(20.0));
    zone.name = table.get("name", TEXT)?;
    keys::zone::read(importer, table, &mut zone)
        .map_err(|fault| fault.naming(zone.name.as_deref().map(excerpt)))?;
    table.finish()?;
    Ok(importer.scene.add(zone)?)
}
