//! Brings what one document names into a scene, and remembers what it added.

use std::{
    collections::HashMap,
    fmt::Display,
    path::{Path, PathBuf},
};

use super::{
    blueprint::Resources,
    document::{
        Data, Reader, Value,
        form::{BOOL, COUNT, NUMBER, TEXT},
    },
    error::{Fault, Result},
    loader::Loader,
    picture::{self, Picture},
};
use crate::{
    Material, MaterialId, Mesh, MeshId, Scene, TexelFormat, Texture, TextureId, TextureKind,
};

/// What reading one scene file or glTF needs.
pub struct Importer<'a> {
    pub scene: &'a mut Scene,
    pub loader: &'a mut Loader,
    pub added: Resources,
    file: &'a Path,
    folder: &'a Path,
    texture_files: HashMap<PathBuf, TextureId>,
    zone_textures: HashMap<ZoneTexture, TextureId>,
}

/// What a zone's texture is made from.
#[derive(PartialEq, Eq, Hash)]
struct ZoneTexture {
    /// One, six, or none for a texture that is written inline.
    paths: Vec<PathBuf>,
    left_handed: bool,
}

impl<'a> Importer<'a> {
    /// For `file`, whose paths start at `folder`.
    pub fn new(
        scene: &'a mut Scene,
        loader: &'a mut Loader,
        file: &'a Path,
        folder: &'a Path,
    ) -> Self {
        let (added, texture_files, zone_textures) = Default::default();
        Self { scene, loader, added, file, folder, texture_files, zone_textures }
    }

    pub fn resolve(&self, path: &str) -> PathBuf {
        self.folder.join(path)
    }

    /// For a path at `key`, which starts at the folder of the file where it is written.
    pub fn resolve_at(&self, table: &Reader<'_>, key: &'static str, path: &str) -> PathBuf {
        let included = table.value(key).and_then(Value::included_file);
        included.and_then(Path::parent).unwrap_or(self.folder).join(path)
    }

    pub fn warn(&mut self, message: impl Display) {
        self.loader.warn(self.file, message);
    }

    /// Warns of a whole table, in the file where that is written.
    pub fn warn_in(&mut self, table: &Reader<'_>, message: impl Display) {
        self.loader.warn(table.whole().included_file().unwrap_or(self.file), message);
    }

    /// Warns of a fault that the load can do without, and says what follows from it.
    pub fn warn_of(&mut self, fault: Fault, consequence: impl Display) {
        self.loader.warn_of(fault.in_file(self.file), consequence);
    }

    /// Warns of any of `keys` that is given, since the table's other keys leave it with no use.
    pub fn warn_of_unused(&mut self, table: &Reader<'_>, keys: &[&'static str], reason: &str) {
        for key in keys.iter().filter(|key| table.has(key)) {
            self.warn_of(table.at(key, Fault::malformed(reason)), "it has no effect");
        }
    }

    pub fn add_mesh(&mut self, mesh: Mesh) -> Result<MeshId> {
        Ok(self.scene.add(mesh).inspect(|&mesh| self.added.meshes.push(mesh))?)
    }

    pub fn add_material(&mut self, material: Material) -> Result<MaterialId> {
        Ok(self.scene.add(material).inspect(|&material| self.added.materials.push(material))?)
    }

    pub fn add_texture(&mut self, texture: Texture) -> Result<TextureId> {
        Ok(self.scene.add(texture).inspect(|&texture| self.added.textures.push(texture))?)
    }

    /// The texture in a file, which is loaded once however often it is named.
    pub fn texture_file(&mut self, path: PathBuf) -> Result<TextureId> {
        if let Some(&texture) = self.texture_files.get(&path) {
            return Ok(texture);
        }
        let picture = picture::load(self.loader, &path)?;
        let texture = self.add_texture(picture.texture)?;
        self.texture_files.insert(path, texture);
        Ok(texture)
    }

    /// The picture that `key` names, or holds inline.
    pub fn picture(&mut self, table: &Reader<'_>, key: &'static str) -> Result<Option<Picture>> {
        match table.value(key).map(|value| &value.data) {
            None => Ok(None),
            Some(Data::Table(_)) => table.nested(key, read_inline),
            Some(Data::Text(path)) if !path.is_empty() => {
                let path = self.resolve_at(table, key, path);
                picture::load(self.loader, &path).map(Some).map_err(|error| table.at(key, error))
            }
            Some(_) => Err(table.invalid(key, "a path, or a table of size and red or rgba")),
        }
    }

    /// [`Self::picture`], added to the scene.
    pub fn texture(&mut self, table: &Reader<'_>, key: &'static str) -> Result<Option<TextureId>> {
        if let Some(path) = self.path(table, key) {
            return self.texture_file(path).map(Some).map_err(|fault| table.at(key, fault));
        }
        self.picture(table, key)?.map(|picture| self.add_texture(picture.texture)).transpose()
    }

    /// A zone's `texture`: a cube or 3D one, six faces, or a panorama.
    pub fn zone_texture(&mut self, table: &Reader<'_>) -> Result<Option<TextureId>> {
        const KEY: &str = "texture";
        const LEFT_HANDED: &str = "texture_left_handed";
        let listed = matches!(table.value(KEY).map(|value| &value.data), Some(Data::List(_)));
        let paths: Vec<_> = if listed {
            let names = table.list(KEY, TEXT)?.filter(|names| names.len() == 6);
            let names = names.ok_or_else(|| table.invalid(KEY, "six faces, in a list"))?;
            names.iter().map(|name| self.resolve_at(table, KEY, name)).collect()
        } else {
            self.path(table, KEY).into_iter().collect()
        };
        let left_handed = table.get(LEFT_HANDED, BOOL)?.unwrap_or(false);
        let source = ZoneTexture { paths, left_handed };
        if let Some(&texture) = self.zone_textures.get(&source) {
            return Ok(Some(texture));
        }
        let texture = match <&[PathBuf; 6]>::try_from(&source.paths[..]) {
            Ok(faces) => {
                let cube = picture::load_faces(self.loader, faces.each_ref().map(PathBuf::as_path));
                Some(cube.map_err(|error| table.at(KEY, error))?)
            }
            Err(_) => self.picture(table, KEY)?.map(|picture| picture.texture),
        };
        if left_handed && texture.as_ref().map(Texture::kind) != Some(TextureKind::Cube) {
            self.warn_of_unused(
                table,
                &[LEFT_HANDED],
                "the texture is not six faces or a cube file",
            );
        }
        let Some(texture) = texture else { return Ok(None) };
        let texture = match texture.kind() {
            TextureKind::Flat => picture::cube_from_panorama(self.loader, &texture)
                .map_err(|fault| table.at(KEY, fault))?,
            TextureKind::Cube if left_handed => texture.to_right_handed()?,
            _ => texture,
        };
        let texture = self.add_texture(texture)?;
        if !source.paths.is_empty() {
            self.zone_textures.insert(source, texture);
        }
        Ok(Some(texture))
    }

    /// The file that `key` names, if it names one.
    fn path(&self, table: &Reader<'_>, key: &'static str) -> Option<PathBuf> {
        let Data::Text(name) = &table.value(key)?.data else { return None };
        (!name.is_empty()).then(|| self.resolve_at(table, key, name))
    }
}

/// `{ size = [w, h], red = [...] }`, or `rgba`, or with a depth.
fn read_inline(table: &Reader<'_>) -> Result<Picture> {
    let size = table.require_list("size", COUNT)?;
    let (kind, size) = match size[..] {
        [width, height] => (TextureKind::Flat, [width, height, 1].into()),
        [width, height, depth] => (TextureKind::Volume, [width, height, depth].into()),
        _ => return Err(table.invalid("size", "[width, height] or [width, height, depth]")),
    };
    let (key, format) = if table.has("rgba") {
        table.forbid(&["red"], "rgba is given")?;
        ("rgba", TexelFormat::Rgba32Float)
    } else {
        ("red", TexelFormat::R32Float)
    };
    let values = table.require_list(key, NUMBER)?;
    let bytes = Texture::checked_length(kind, size, format)
        .map_err(|error| Fault::from(error).with_key("size"))?;
    let count = bytes / size_of::<f32>();
    if values.len() != count {
        return Err(table.invalid(key, format_args!("a list of {count}, for that size")));
    }
    let texture = picture::texture(kind, size, format, bytemuck::cast_slice(&values));
    let texture = texture.map_err(|fault| fault.with_key(key))?.with_name(table.path());
    Ok(Picture { texture, channels: format.channels(), warnings: Vec::new() })
}
