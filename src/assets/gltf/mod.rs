//! Reads glTF 2.0 into a [`Model`](super::Model).

mod accessor;
mod animation;
mod attachments;
mod container;
#[cfg(feature = "codecs")]
mod draco;
mod extensions;
mod extras;
mod hierarchy;
mod material;
mod mesh;
#[cfg(feature = "codecs")]
mod meshopt;
mod morph;
mod node_keys;
mod nodes;
mod objects;
mod outline;
mod references;
mod tangents;
mod textures;

use std::path::Path;

use self::{
    accessor::{Accessor, Gltf, View},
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
    extensions::check(importer, &root)?;
    let buffers = container.buffers(importer, &root)?;
    let views = root.each("bufferViews", |table| {
        #[cfg(feature = "codecs")]
        if let Some(view) = meshopt::unpack(importer.loader, table, &buffers)? {
            return Ok(view);
        }
        View::read(table, &buffers)
    })?;
    let accessors =
        root.each("accessors", |table| Accessor::read(importer.loader, table, &views))?;
    #[cfg(feature = "codecs")]
    let unpacked = draco::unpack_all(importer.loader, &root, &views, &accessors)?;
    #[cfg(not(feature = "codecs"))]
    let unpacked = Default::default();
    nodes::read(importer, &Gltf { root, views: &views, accessors, unpacked }, zoning)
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
