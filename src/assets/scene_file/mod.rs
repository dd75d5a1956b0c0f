//! A whole scene from one file.

mod camera;
mod clip;
mod gloom;
mod ground;
mod include;
mod light;
mod loaded;
mod lone_gltf;
mod looks;
mod mask;
mod material;
mod objects;
mod paint;
mod render;
mod source;

use std::path::Path;

use glam::Vec3;

use self::{
    camera::Cameras,
    include::Gathered,
    looks::Looks,
    objects::{Placed, read_transform},
    render::Render,
};
pub use self::{loaded::SceneFile, source::Source};
use super::{
    document::{
        Dialect, Reader, excerpt,
        form::{BITS, BOOL, TEXT},
    },
    error::{AssetError, Fault, Result},
    importer::Importer,
    keys, limits,
    loader::{Loader, check_length, extension},
};
use crate::{DefaultZone, Scene, Zone, ZoneId};

impl SceneFile {
    /// Loads a `.toml`, `.gltf` or `.glb` file, and the files that it names.
    pub fn load(path: impl AsRef<Path>) -> std::result::Result<Self, AssetError> {
        let (path, mut loader) = (path.as_ref(), Loader::default());
        let file = match extension(path).as_str() {
            "toml" => {
                let source = Source::load(&mut loader, path)?;
                Self::read_source(&mut loader, source, &[])
            }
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
        let file = Self::read(&mut loader, text, name, folder.as_ref(), &[]);
        let file = file.map_err(|fault| fault.in_file(name))?;
        Ok(Self { sources: Vec::new(), ..file }.with_accounts(loader))
    }

    /// Loads a scene as it would be if its edited [`sources`](Self::sources) were saved.
    pub fn from_sources(sources: &[Source]) -> std::result::Result<Self, AssetError> {
        let Some((own, included)) = sources.split_last() else {
            return Err(Fault::malformed("there is no source").in_file(Path::new("<scene>")));
        };
        let mut loader = Loader::default();
        let file = Self::read_source(&mut loader, own.clone(), included)?;
        loader.files.extend(file.sources.iter().map(|source| source.path.clone()));
        Ok(file.with_accounts(loader))
    }

    fn with_accounts(self, loader: Loader) -> Self {
        Self { warnings: loader.warnings, files: loader.files.into_iter().collect(), ..self }
    }

    fn read_source(
        loader: &mut Loader,
        source: Source,
        given: &[Source],
    ) -> std::result::Result<Self, AssetError> {
        let path = &source.path;
        let file = Self::read(loader, &source.text, path, path.parent().unwrap_or(path), given);
        let mut file = file.map_err(|fault| fault.in_file(path))?;
        file.sources.push(source);
        Ok(file)
    }

    fn read(
        loader: &mut Loader,
        text: &str,
        path: &Path,
        folder: &Path,
        given: &[Source],
    ) -> Result<Self> {
        check_length("the text", text.len() as u64, limits::SCENE_FILE_BYTES)?;
        let Gathered { document, included, is_blank } =
            include::gather(loader, text, path, folder, given)?;
        let root = Reader::new(&document, String::new(), Dialect::SceneFile)?;
        let file = root.read(|root| Self::read_tables(loader, root, path, folder))?;
        if is_blank {
            loader.warn(path, "the file is empty, so there is nothing to draw");
        }
        if file.is_framed && camera::stands_in_default_fog(&file.scene, &file.camera) {
            let cause = "the camera that frames so large a scene sees it through the default fog";
            loader.warn(path, format_args!("{cause}; set `camera`, or `default_zone.fog`"));
        }
        Ok(Self { sources: included, is_blank, ..file })
    }

    fn read_tables(
        loader: &mut Loader,
        root: &Reader<'_>,
        path: &Path,
        folder: &Path,
    ) -> Result<Self> {
        // They are read already, but a misspelled key may have meant one of them.
        root.has("version");
        root.has("include");
        let mut scene = Scene::new();
        let importer = &mut Importer::new(&mut scene, loader, path, folder);
        let render = root.nested("render", |table| render::read(importer.scene, table))?;
        let Render { size, zoning, make_lods } = render.unwrap_or_default();
        let Cameras { main, mut named } = camera::read_all(root)?;
        let looks = Looks::read(root)?;
        if let Some(table) = root.table("default_zone")? {
            looks.beneath(&table, |table| read_default_zone(importer, table))?;
        }
        for table in root.tables("zone")? {
            looks.beneath(&table, |table| read_zone(importer, table))?;
        }
        root.each("light", |table| light::read(importer, table))?;
        let baking = root.nested("ground", |table| ground::read(importer, table))?;
        mask::read_all(importer, root)?;
        let tables = root.tables("object")?;
        root.finish()?;
        let Placed { objects, first_camera, cameras } = objects::read(importer, &tables, zoning)?;
        named.extend(cameras);
        if make_lods {
            #[cfg(feature = "simplify")]
            super::simplify::add_lods(importer.scene)?;
        }
        baking.unwrap_or_default().apply(importer, root.table("ground")?)?;
        mask::warn_of_level_terrain(importer);
        Ok(Self::new(scene, main.or(first_camera), named, size, objects))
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
