//! Textures, with their samplers and images.

use std::collections::HashMap;

use glam::{Affine2, Vec2};

use super::{
    accessor::Gltf,
    container::{Uri, uri},
    extensions::IMAGE_SOURCES,
    references::{extension_of, first_extension_of, index, item, required_item},
};
use crate::{
    Filter, Sampler, TextureId, TextureMap, Wrap,
    assets::{
        document::{
            Reader,
            form::{COUNT, NUMBER, TEXT, VEC2},
        },
        error::Result,
        importer::Importer,
        picture,
    },
};

const WRAPS: &[(&str, Wrap)] =
    &[("10497", Wrap::Repeat), ("33071", Wrap::Clamp), ("33648", Wrap::Mirror)];
const MAGNIFIERS: &[(&str, Filter)] = &[("9728", Filter::Nearest), ("9729", Filter::Linear)];
/// Within a mipmap, and between two.
const MINIFIERS: &[(&str, (Filter, Option<Filter>))] = &[
    ("9728", (Filter::Nearest, None)),
    ("9729", (Filter::Linear, None)),
    ("9984", (Filter::Nearest, Some(Filter::Nearest))),
    ("9985", (Filter::Linear, Some(Filter::Nearest))),
    ("9986", (Filter::Nearest, Some(Filter::Linear))),
    ("9987", (Filter::Linear, Some(Filter::Linear))),
];

/// Adds each image to the scene when it is first used.
pub struct Textures<'a> {
    gltf: &'a Gltf<'a>,
    textures: Vec<Reader<'a>>,
    images: Vec<Reader<'a>>,
    samplers: Vec<Sampler>,
    added_images: HashMap<usize, TextureId>,
}

impl<'a> Textures<'a> {
    pub fn new(gltf: &'a Gltf<'a>) -> Result<Self> {
        Ok(Self {
            gltf,
            textures: gltf.root.tables("textures")?,
            images: gltf.root.tables("images")?,
            samplers: gltf.root.each("samplers", read_sampler)?,
            added_images: HashMap::new(),
        })
    }

    /// The map that `key` describes.
    pub fn map(
        &mut self,
        importer: &mut Importer<'_>,
        table: &Reader<'_>,
        key: &'static str,
    ) -> Result<Option<TextureMap>> {
        table.nested(key, |info| self.read_map(importer, info)).map(Option::flatten)
    }

    fn read_map(
        &mut self,
        importer: &mut Importer<'_>,
        info: &Reader<'_>,
    ) -> Result<Option<TextureMap>> {
        let (mut uv_set, mut transform) = (0, Affine2::IDENTITY);
        info.set("texCoord", COUNT, &mut uv_set)?;
        if let Some(table) = extension_of(info, "KHR_texture_transform")? {
            table.set("texCoord", COUNT, &mut uv_set)?;
            transform = Affine2::from_scale_angle_translation(
                table.get("scale", VEC2)?.unwrap_or(Vec2::ONE),
                // Counter-clockwise as a picture is seen, where v runs down.
                -table.get("rotation", NUMBER)?.unwrap_or(0.0),
                table.get("offset", VEC2)?.unwrap_or(Vec2::ZERO),
            );
        }
        if uv_set > 1 {
            importer.warn("textures that use a UV set past the second are left out");
            return Ok(None);
        }
        let texture = required_item(info, "index", &self.textures)?.clone();
        let sampler = item(&texture, "sampler", &self.samplers)?.copied().unwrap_or_default();
        let texture = self.best_image(importer, &texture)?;
        Ok(texture.map(|texture| TextureMap { texture, sampler, uv_set, transform }))
    }

    /// An extension's image, or else the texture's own, which is its fallback.
    fn best_image(
        &mut self,
        importer: &mut Importer<'_>,
        texture: &Reader<'_>,
    ) -> Result<Option<TextureId>> {
        let count = self.images.len();
        let own = index(texture, "source", count)?;
        if let Some(extension) = first_extension_of(texture, &IMAGE_SOURCES)? {
            let source = index(&extension, "source", count)
                .and_then(|source| source.ok_or_else(|| extension.missing("source")));
            match source.and_then(|source| self.image(importer, source)) {
                Err(fault) if own.is_some() => importer.warn_of(fault, "its fallback is used"),
                image => return image.map(Some),
            }
        }
        if own.is_none() {
            importer.warn("textures that have no image in a format that is read are left out");
        }
        own.map(|source| self.image(importer, source)).transpose()
    }

    fn image(&mut self, importer: &mut Importer<'_>, number: usize) -> Result<TextureId> {
        if let Some(&texture) = self.added_images.get(&number) {
            return Ok(texture);
        }
        let texture = self.images[number].read(|image| {
            let picture = match uri(importer, image)? {
                Some(Uri::File(path)) => return importer.texture_file(path),
                Some(Uri::Data(bytes)) => picture::decode(importer.loader, &bytes)?,
                None => {
                    let view = required_item(image, "bufferView", self.gltf.views)?;
                    picture::decode(importer.loader, &view.bytes)?
                }
            };
            for warning in &picture.warnings {
                importer.warn(format_args!("{}: {warning}", image.path()));
            }
            let name = image.get("name", TEXT)?.unwrap_or_else(|| image.path().into());
            importer.add_texture(picture.texture.with_name(name))
        })?;
        self.added_images.insert(number, texture);
        Ok(texture)
    }
}

fn read_sampler(table: &Reader<'_>) -> Result<Sampler> {
    let magnify = table.choice("magFilter", MAGNIFIERS)?.unwrap_or_default();
    let trilinear = (Filter::Linear, Some(Filter::Linear));
    let (minify, mipmaps) = table.choice("minFilter", MINIFIERS)?.unwrap_or(trilinear);
    let wrap = |key| table.choice(key, WRAPS).map(Option::unwrap_or_default);
    Ok(Sampler { magnify, minify, mipmaps, wrap: [wrap("wrapS")?, wrap("wrapT")?] })
}
