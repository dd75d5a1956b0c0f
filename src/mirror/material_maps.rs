//! Materials' textures, and a descriptor set for each combination of them that is in use.

use std::collections::HashMap;

use ash::vk;
use glam::{UVec2, UVec3};

use super::{
    interned::Interned,
    texels::{HALF_FORMAT, upload_halves, upload_rect},
};
use crate::{
    error::Result,
    gpu::{
        Access, Image, ImageDesc, MemoryUse, OwnedSet, Recorder, Sampled, SamplerDesc,
        descriptor_set,
    },
    scene::{
        Filter, MAP_COUNT, Material, Sampler, Scene, TexelFormat, Texture, TextureId, Wrap,
        changes::Cursor,
    },
};

/// The first maps hold colour, and the rest data.
const COLOR_MAPS: usize = 4;

descriptor_set! {
    pub struct MaterialMaps {
        color_map: Sampled,
        emissive_map: Sampled,
        specular_color_map: Sampled,
        light_map: Sampled,
        metallic_roughness_map: Sampled,
        specular_map: Sampled,
        normal_map: Sampled,
        occlusion_map: Sampled,
    }
}

type Combination = [Option<(TextureId, Sampler)>; MAP_COUNT];
/// A texture, and whether it is decoded as sRGB.
type Reading = (TextureId, bool);

#[derive(Default)]
struct Uploaded {
    image: Option<Image>,
    revision: Option<u64>,
    /// The last reconciliation that found it in use, and the last that gave it a new image.
    used: u64,
    replaced: u64,
}

#[derive(Default)]
pub struct MapSets {
    /// The combinations whose texels the last sync changed.
    pub rewritten: Vec<u32>,
    sets: Interned<Combination, Option<OwnedSet>>,
    images: HashMap<Reading, Uploaded>,
    changed: Vec<TextureId>,
    reconciliations: u64,
    cursor: Cursor,
    stale: bool,
}

impl MapSets {
    pub fn acquire(&mut self, material: &Material) -> u32 {
        let number = self
            .sets
            .acquire(material.maps().map(|(_, map)| map.map(|map| (map.texture, map.sampler))));
        self.stale |= self.sets[number].value.is_none();
        number
    }

    pub fn release(&mut self, number: u32) {
        self.stale |= self.sets.release(number);
    }

    pub fn set(&self, number: u32) -> vk::DescriptorSet {
        self.sets[number].value.as_ref().expect("every combination in use was synced").raw
    }

    pub fn sync(&mut self, recorder: &mut Recorder, scene: &Scene, white: &Image) -> Result {
        self.rewritten.clear();
        self.changed.clear();
        let changed = scene
            .textures
            .changes
            .drain(&mut self.cursor)
            .filter_map(|slot| Some(scene.textures.entry(slot)?.0));
        self.changed.extend(
            changed.filter(|&id| {
                [false, true].iter().any(|&srgb| self.images.contains_key(&(id, srgb)))
            }),
        );
        if !std::mem::take(&mut self.stale) && self.changed.is_empty() {
            return Ok(());
        }

        self.reconciliations += 1;
        let now = self.reconciliations;
        for (number, entry) in self.sets.iter_mut() {
            let readings: [_; MAP_COUNT] = std::array::from_fn(|place| {
                let (id, sampler) = entry.key[place]?;
                Some(((id, place < COLOR_MAPS && scene.textures[id].is_srgb_color()), sampler))
            });
            let mut outdated = entry.value.is_none();
            for (reading, _) in readings.into_iter().flatten() {
                let uploaded = self.images.entry(reading).or_default();
                uploaded.sync(recorder, &scene.textures[reading.0], reading.1, now)?;
                outdated |= uploaded.replaced == now;
                // A replaced texture may have changed its colour space, and so its image.
                let (id, srgb) = reading;
                outdated |= self.changed.contains(&id) && self.images.contains_key(&(id, !srgb));
            }
            if readings.iter().flatten().any(|((id, _), _)| self.changed.contains(id)) {
                self.rewritten.push(number);
            }
            if outdated {
                let maps = readings.map(|reading| {
                    let found = reading.and_then(|(reading, sampler)| {
                        Some((self.images[&reading].image.as_ref()?, sampler))
                    });
                    found.map_or(Sampled::texels(white.whole()), |(image, sampler)| {
                        Sampled(image.whole(), describe(sampler))
                    })
                });
                entry.value = Some(recorder.owned_set(&MaterialMaps::from(maps))?);
            }
        }
        self.images.retain(|_, uploaded| uploaded.used == now);
        Ok(())
    }
}

impl<'a> From<[Sampled<'a>; MAP_COUNT]> for MaterialMaps<'a> {
    fn from(maps: [Sampled<'a>; MAP_COUNT]) -> Self {
        let [
            color_map,
            emissive_map,
            specular_color_map,
            light_map,
            metallic_roughness_map,
            specular_map,
            normal_map,
            occlusion_map,
        ] = maps;
        Self {
            color_map,
            emissive_map,
            specular_color_map,
            light_map,
            metallic_roughness_map,
            specular_map,
            normal_map,
            occlusion_map,
        }
    }
}

impl Uploaded {
    fn sync(&mut self, recorder: &mut Recorder, texture: &Texture, srgb: bool, now: u64) -> Result {
        self.used = now;
        if self.revision.replace(texture.revision) == Some(texture.revision) {
            return Ok(());
        }
        // These three are the formats that every device can filter and build mipmaps of.
        let format = match texture.format() {
            TexelFormat::R8 | TexelFormat::Rgba8 if srgb => vk::Format::R8G8B8A8_SRGB,
            TexelFormat::R8 | TexelFormat::Rgba8 => vk::Format::R8G8B8A8_UNORM,
            _ => HALF_FORMAT,
        };
        let desc = ImageDesc::flat(
            texture.size().truncate(),
            format,
            Default::default(),
            MemoryUse::Textures,
        );
        if Image::ensure(&mut self.image, &recorder.gpu, texture.label(), desc.mipmapped())? {
            self.replaced = now;
        }
        let image = self.image.as_ref().expect("it was just ensured");
        match texture.format() {
            TexelFormat::Rgba8 | TexelFormat::Rgba16Float => {
                upload_rect(recorder, texture, texture.whole(), image, UVec2::ZERO)?
            }
            TexelFormat::R8 => {
                let greys = texture.bytes().iter().map(|&grey| [grey, grey, grey, u8::MAX]);
                let span = recorder.upload_each(texture.bytes().len(), greys)?;
                recorder.copy_to_image(span, image, UVec3::ZERO, texture.size());
            }
            _ => {
                let texel = |place| if srgb { texture.color(place) } else { texture.texel(place) };
                upload_halves(recorder, image, UVec3::ZERO, texture.size(), texel)?;
            }
        }
        recorder.build_mipmaps(image);
        recorder.need_image(image.whole(), Access::SHADER_READ);
        Ok(())
    }
}

fn describe(sampler: Sampler) -> SamplerDesc {
    let filter =
        |filter| if filter == Filter::Linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
    SamplerDesc {
        magnify: filter(sampler.magnify),
        minify: filter(sampler.minify),
        mipmaps: sampler.mipmaps.map(|between| match between {
            Filter::Linear => vk::SamplerMipmapMode::LINEAR,
            Filter::Nearest => vk::SamplerMipmapMode::NEAREST,
        }),
        wrap: sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        }),
        // Anisotropy would smooth the texels that a nearest filter is there to keep.
        anisotropic: [Some(sampler.magnify), Some(sampler.minify), sampler.mipmaps]
            == [Some(Filter::Linear); 3],
        compare: false,
    }
}
