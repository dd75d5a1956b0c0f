//! Materials' textures, and a descriptor set for each combination of them that is in use.

use std::{
    collections::{HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
};

use ash::vk;

use super::{
    LentTextures,
    interned::Interned,
    map_pages::MapPages,
    material_image::{MaterialImage, TextureUse},
};
use crate::{
    error::Result,
    gpu::{Image, OwnedSet, Recorder, Sampled, SampledView, SamplerDesc, descriptor_set},
    rules::coverage::{Coverage, Cutoffs},
    scene::{
        AlphaMode, Filter, MAP_COUNT, Material, Sampler, Scene, TextureId, Wrap, blocks::Blocks,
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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Combination {
    maps: [Option<(TextureId, Sampler)>; MAP_COUNT],
    /// Of the colour map.
    premultiplied: bool,
}

impl Combination {
    fn of(material: &Material) -> Self {
        let maps = material.maps().map(|(_, map)| map.map(|map| (map.texture, map.sampler)));
        Self { maps, premultiplied: material.premultiplies() }
    }

    fn usage(&self, scene: &Scene, map_index: usize) -> Option<TextureUse> {
        let (id, sampler) = self.maps[map_index]?;
        let texture = &scene.textures[id];
        // Mipmaps cannot be built from blocks, so a file that lacks them is decoded if they are read.
        let needs_mipmaps = sampler.mipmaps.is_some() && texture.size().max_element() > 1;
        let blocks = texture.blocks().filter(|blocks| blocks.levels.len() > 1 || !needs_mipmaps);
        Some(TextureUse {
            texture: id,
            srgb: map_index < COLOR_MAPS && texture.is_srgb_color(),
            premultiplied: map_index == 0
                && self.premultiplied
                && !texture.is_lent()
                && blocks.is_none_or(Blocks::is_premultiplied),
            from_blocks: blocks.is_some(),
        })
    }
}

#[derive(Default)]
struct Held {
    image: MaterialImage,
    coverage: Coverage,
    /// The last reconciliation that found it in use.
    used: u64,
}

/// The images that a failed frame left whole.
#[derive(Default)]
pub struct IntactImages(HashMap<TextureUse, Held>);

impl IntactImages {
    /// Drops those that are out of date, or that no material reads.
    pub fn keep_current(&mut self, scene: &Scene) {
        if self.0.is_empty() {
            return;
        }
        let usages = scene.materials.iter().flat_map(|(_, material)| {
            let combination = Combination::of(material);
            (0..MAP_COUNT).filter_map(move |map_index| combination.usage(scene, map_index))
        });
        let read: HashSet<_> = usages.collect();
        self.0.retain(|usage, held| {
            read.contains(usage) && held.image.is_current(&scene.textures[usage.texture])
        });
    }
}

struct Bound {
    set: OwnedSet,
    views: [SampledView; MAP_COUNT],
}

pub struct MapSets {
    /// The combinations that the last sync completed or changed the texels of, rising.
    pub rewritten: Vec<u32>,
    pub pages: MapPages,
    sets: Interned<Combination, Option<Bound>>,
    images: HashMap<TextureUse, Held>,
    /// Sorted.
    changed: Vec<TextureId>,
    reconciliations: u64,
    cursor: Cursor,
    stale: bool,
}

impl MapSets {
    pub fn new(IntactImages(images): IntactImages) -> Self {
        let (rewritten, pages, sets, changed, cursor) = Default::default();
        let reconciliations = images.values().map(|held| held.used).max().unwrap_or(0);
        Self { rewritten, pages, sets, images, changed, reconciliations, cursor, stale: true }
    }

    /// Those that no frame after `serial` wrote to.
    pub fn written_through(mut self, serial: u64) -> IntactImages {
        self.images.retain(|_, held| held.image.written_in <= serial);
        IntactImages(self.images)
    }

    pub fn acquire(&mut self, material: &Material) -> u32 {
        let number = self.sets.acquire(Combination::of(material));
        self.stale |= self.sets[number].value.is_none();
        number
    }

    pub fn release(&mut self, number: u32) {
        if self.sets.release(number) {
            self.stale = true;
            self.pages.outdate(number);
        }
    }

    /// The same for the same textures and samplers in scenes that were built alike.
    pub fn rank(&self, number: u32) -> u64 {
        let mut hasher = DefaultHasher::new();
        for (texture, sampler) in self.sets[number].key.maps.iter().flatten() {
            (texture.serial, sampler).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Whether all its textures are on the device.
    pub fn is_loaded(&self, number: u32) -> bool {
        self.sets[number].value.is_some()
    }

    pub fn set(&self, number: u32) -> vk::DescriptorSet {
        self.sets[number].value.as_ref().expect("only what is loaded is drawn").set.raw
    }

    pub fn is_premultiplied(&self, scene: &Scene, number: u32) -> bool {
        self.sets[number].key.usage(scene, 0).is_some_and(|usage| usage.premultiplied)
    }

    /// The released textures that materials need, some of them twice.
    pub fn missing(&self, scene: &Scene) -> impl Iterator<Item = TextureId> {
        // Whatever is not on the device leaves the sets stale.
        let images = self.stale.then_some(&self.images).into_iter().flatten();
        let absent = images.filter(|(_, held)| held.image.loaded().is_none());
        absent.map(|(usage, _)| usage.texture).filter(|&id| scene.textures[id].is_released())
    }

    /// For a material of combination `number`, once that is synced.
    pub fn cutoffs(&mut self, scene: &Scene, material: &Material, number: u32) -> Cutoffs {
        let is_cut = material.alpha_mode == AlphaMode::Mask && self.is_loaded(number);
        let map = material.color_map.filter(|map| is_cut && map.sampler.mipmaps.is_some());
        let usage = self.sets[number].key.usage(scene, 0);
        let Some((map, usage)) = map.zip(usage) else { return Cutoffs::UNCHANGED };
        let Some(held) = self.images.get_mut(&usage) else { return Cutoffs::UNCHANGED };
        let texture = &scene.textures[map.texture];
        held.coverage.sync(texture, usage.blocks(texture));
        held.coverage.cutoffs(material.alpha_cutoff / material.alpha, map.sampler.minify)
    }

    pub fn sync(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        lent: &LentTextures,
        white: &Image,
    ) -> Result {
        self.rewritten.clear();
        self.note_changes(scene, lent);
        if !std::mem::take(&mut self.stale) && self.changed.is_empty() {
            return Ok(());
        }

        self.reconciliations += 1;
        let now = self.reconciliations;
        for (number, entry) in self.sets.iter_mut() {
            let usages: [_; MAP_COUNT] =
                std::array::from_fn(|map_index| entry.key.usage(scene, map_index));
            for usage in usages.into_iter().flatten() {
                // A texture that has been drawn does not vanish because it is read another way.
                let may_wait = !TextureUse::all_of(usage.texture).any(|other| {
                    self.images.get(&other).is_some_and(|held| held.image.loaded().is_some())
                });
                let held = self.images.entry(usage).or_default();
                let texture = &scene.textures[usage.texture];
                if std::mem::replace(&mut held.used, now) == now {
                    continue;
                }
                match texture.is_lent() {
                    true => held.image.borrow(lent.image(usage.texture)),
                    false => held.image.sync(recorder, texture, usage, may_wait)?,
                }
            }
            let image_of = |usage: TextureUse| self.images[&usage].image.loaded();
            let is_whole = usages.into_iter().flatten().all(|usage| image_of(usage).is_some());
            let is_changed =
                |usage: &TextureUse| self.changed.binary_search(&usage.texture).is_ok();
            if entry.value.is_some() != is_whole || usages.iter().flatten().any(is_changed) {
                self.rewritten.push(number);
            }
            if !is_whole {
                if entry.value.take().is_some() {
                    self.pages.outdate(number);
                }
                self.stale = true;
                continue;
            }

            let maps: [_; MAP_COUNT] = std::array::from_fn(|map_index| {
                match usages[map_index].and_then(image_of).zip(entry.key.maps[map_index]) {
                    Some((image, (_, sampler))) => Sampled(image, describe(sampler)),
                    None => Sampled::texels(white.whole()),
                }
            });
            // An old view of ours outlives the frame that replaces it, so no new one has its
            // handle. A host's may.
            let views = maps.map(view_of);
            let is_lent_anew =
                |usage: &TextureUse| is_changed(usage) && scene.textures[usage.texture].is_lent();
            let is_outdated = entry.value.as_ref().is_none_or(|bound| bound.views != views);
            if is_outdated || usages.iter().flatten().any(is_lent_anew) {
                let set = recorder.owned_set(&MaterialMaps::from(maps))?;
                entry.value = Some(Bound { set, views });
                self.pages.outdate(number);
            }
        }
        self.images.retain(|_, held| held.used == now);
        self.sync_pages(recorder, white)
    }

    fn sync_pages(&mut self, recorder: &mut Recorder, white: &Image) -> Result {
        if !recorder.gpu.descriptor_indexing {
            return Ok(());
        }
        let views = |number| self.sets[number].value.as_ref().map(|bound| &bound.views);
        self.pages.sync(recorder, self.sets.end(), views, view_of(Sampled::texels(white.whole())))
    }

    /// Lists the textures in use that were written to, replaced or lent.
    fn note_changes(&mut self, scene: &Scene, lent: &LentTextures) {
        let is_held = |&texture: &TextureId| {
            TextureUse::all_of(texture).any(|usage| self.images.contains_key(&usage))
        };
        let slots = scene.textures.changes.drain(&mut self.cursor);
        let changed = slots.filter_map(|slot| Some(scene.textures.entry(slot)?.0));
        self.changed.clear();
        self.changed.extend(changed.chain(lent.changed.iter().copied()).filter(is_held));
        self.changed.sort_unstable();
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

fn view_of(Sampled(image, sampler): Sampled<'_>) -> SampledView {
    SampledView { view: image.view, sampler }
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
        unnormalized: false,
    }
}
