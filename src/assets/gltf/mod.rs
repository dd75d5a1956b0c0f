//! Reads glTF 2.0 into a [`Model`](super::Model).

mod accessor;
mod animation;
mod attachments;
mod container;
mod extras;
mod hierarchy;
mod material;
mod mesh;
mod morph;
mod node_keys;
mod nodes;
mod objects;
mod outline;
mod references;
mod tangents;

use std::path::Path;

use self::{
    accessor::{Accessor, Gltf},
    container::Container,
};
use super::{
    blueprint::{Blueprint, Resources},
    document::{Dialect, Reader, excerpt, form::TEXT},
    error::{AssetError, Fault, Result},
    importer::Importer,
    limits,
    loader::{Loader, extension},
};
use crate::{Scene, Zoning};

const SUPPORTED_EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_specular",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// Adds the file's meshes, materials and textures to `scene`, or on an error leaves it as it was.
/// Objects whose `extras` give no zoning get `zoning`.
pub fn load(
    scene: &mut Scene,
    loader: &mut Loader,
    path: &Path,
    zoning: Zoning,
) -> std::result::Result<(Blueprint, Resources), AssetError> {
    let most_bytes = match extension(path).as_str() {
        "gltf" => limits::GLTF_JSON_BYTES,
        _ => limits::FILE_BYTES,
    };
    loader.load(path, most_bytes, |loader, bytes| {
        let container = Container::open(loader, &bytes)?;
        let mut importer = Importer::new(scene, loader, path, path.parent().unwrap_or(path));
        let blueprint = read(&mut importer, &container, zoning);
        let resources = importer.added;
        match blueprint {
            Ok(blueprint) => Ok((blueprint, resources)),
            Err(fault) => resources.remove(scene).map_err(Fault::from).and(Err(fault)),
        }
    })
}

fn read(
    importer: &mut Importer<'_>,
    container: &Container<'_>,
    zoning: Zoning,
) -> Result<Blueprint> {
    let root = Reader::new(&container.json, String::new(), Dialect::Gltf)?;
    check_version(&root)?;
    check_extensions(importer, &root)?;
    let buffers = container.buffers(importer, &root)?;
    let views = root.each("bufferViews", |view| accessor::View::read(view, &buffers))?;
    let accessors =
        root.each("accessors", |table| Accessor::read(importer.loader, table, &views))?;
    nodes::read(importer, &Gltf { root, views: &views, accessors }, zoning)
}

fn check_version(root: &Reader<'_>) -> Result {
    let asset = root.require_table("asset")?;
    let (version, least) = (asset.require("version", TEXT)?, asset.get("minVersion", TEXT)?);
    // A later 2.x can be read as 2.0, unless the file says otherwise.
    let (key, needed) = match least {
        Some(least) if &*least != "2.0" => ("minVersion", least),
        _ if version.starts_with("2.") => return Ok(()),
        _ => ("version", version),
    };
    let message = format!("glTF {} is not supported; export it as 2.0", excerpt(&needed));
    Err(asset.at(key, Fault::unsupported(message)))
}

fn check_extensions(importer: &mut Importer<'_>, root: &Reader<'_>) -> Result {
    let unsupported = |key| -> Result<Vec<String>> {
        let names = root.list(key, TEXT)?.unwrap_or_default();
        let names = names.iter().filter(|name| !SUPPORTED_EXTENSIONS.contains(&&***name));
        Ok(names.map(|name| excerpt(name)).collect())
    };
    let required = unsupported("extensionsRequired")?.join(", ");
    if !required.is_empty() {
        let message = format_args!("it requires an extension that is not supported: {required}");
        return Err(Fault::unsupported(message));
    }
    for name in unsupported("extensionsUsed")? {
        importer.warn(format_args!("the extension {name} is not supported, and is left out"));
    }
    Ok(())
}
