//! Every zone's 3D texture, in one atlas.

use std::collections::BTreeMap;

use ash::vk::{ImageUsageFlags as Usage, ImageViewType};
use glam::UVec3;

use super::{
    LentTextures,
    atlas::{Packer, volume_of},
    texels::{HALF_BYTES, HALF_FORMAT, upload_halves},
};
use crate::{
    error::Result,
    gpu::{Image, ImageCopy, ImageDesc, MemoryUse, Recorder},
    layout::zone::TextureSlot,
    scene::{Scene, TextureId},
};

/// The most texels that a growing atlas adds for those to come.
const MOST_SPARE: u64 = 4 << 20;
/// Texels along a side of a 3D image that every desktop device allows.
const LONGEST_SIDE: u32 = 2048;

#[derive(Default)]
struct Held {
    size: UVec3,
    origin: Option<UVec3>,
    /// The last that was uploaded.
    revision: Option<u64>,
}

#[derive(Default)]
pub struct ZoneVolumes {
    pub atlas: Option<Image>,
    held: BTreeMap<TextureId, Held>,
    packer: Packer,
    /// The most texels that this atlas has held.
    peak: u64,
}

impl ZoneVolumes {
    pub fn placement(&self, texture: TextureId) -> Option<TextureSlot> {
        let held = self.held.get(&texture).filter(|held| held.revision.is_some())?;
        Some(TextureSlot::Volume { origin: held.origin?, size: held.size })
    }

    /// `wanted` is sorted.
    pub fn sync(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        lent: &LentTextures,
        wanted: &[TextureId],
    ) -> Result {
        if wanted.is_empty() {
            *self = Self::default();
            return Ok(());
        }
        self.release(scene, wanted);
        let texels: u64 = self.held.values().map(|held| volume_of(held.size)).sum();
        self.peak = self.peak.max(texels);
        let mut homeless = self.held.values_mut().filter(|held| held.origin.is_none());
        let all_fit = homeless.all(|held| {
            held.origin = self.packer.allocate(held.size);
            held.origin.is_some()
        });
        let is_sparse = 4 * texels <= self.peak;
        if !all_fit || is_sparse {
            let grown = if is_sparse { None } else { self.grown(texels) };
            let (packer, origins) = grown.unwrap_or_else(|| self.repacked(texels));
            self.move_into(recorder, |id| lent.revision(scene, id), packer, origins)?;
            self.peak = texels;
        }

        let atlas = self.atlas.as_ref().expect("the first texture did not fit");
        for (&id, held) in &mut self.held {
            let texture = &scene.textures[id];
            let revision = lent.revision(scene, id);
            let goes = match held.revision {
                Some(uploaded) => uploaded != revision,
                None => recorder.pace.admits(volume_of(held.size) as usize * HALF_BYTES),
            };
            let Some(origin) = held.origin.filter(|_| goes) else { continue };
            match lent.image(id) {
                Some(lent) => recorder.convert_image(lent.image(), atlas, origin, held.size),
                None => upload_halves(recorder, atlas, origin, held.size, |at| texture.color(at))?,
            }
            held.revision = Some(revision);
        }
        Ok(())
    }

    /// Frees the room of those that have gone or changed their size, and lists those that are new.
    fn release(&mut self, scene: &Scene, wanted: &[TextureId]) {
        self.held.retain(|id, held| {
            let stays = wanted.binary_search(id).is_ok();
            if let Some(origin) =
                held.origin.take_if(|_| !stays || scene.textures[*id].size() != held.size)
            {
                self.packer.release(origin, held.size);
            }
            stays
        });
        for &id in wanted {
            self.held.entry(id).or_default().size = scene.textures[id].size();
        }
    }

    /// A larger packing in which no texture moves, and so no zone changes, unless that wastes much.
    fn grown(&self, texels: u64) -> Option<(Packer, Vec<UVec3>)> {
        self.atlas.as_ref()?;
        let mut packer = self.packer.clone();
        let place = |held: &Held| held.origin.unwrap_or_else(|| packer.allocate_growing(held.size));
        let origins = self.held.values().map(place).collect();
        let is_tight = 2 * volume_of(packer.size) <= (5 * texels).min(2 * (texels + MOST_SPARE));
        (is_tight && packer.size.max_element() <= LONGEST_SIDE).then_some((packer, origins))
    }

    fn repacked(&self, texels: u64) -> (Packer, Vec<UVec3>) {
        let sizes: Vec<_> = self.held.values().map(|held| held.size).collect();
        let spare = if self.atlas.is_some() { (texels / 2).min(MOST_SPARE) } else { 0 };
        Packer::holding(&sizes, spare)
    }

    /// Makes a new atlas. What is up to date is copied on the device.
    fn move_into(
        &mut self,
        recorder: &mut Recorder,
        revision_of: impl Fn(TextureId) -> u64,
        packer: Packer,
        origins: Vec<UVec3>,
    ) -> Result {
        let usage = Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let desc = ImageDesc::flat(packer.size.truncate(), HALF_FORMAT, usage, MemoryUse::Textures);
        let desc = desc.shaped(ImageViewType::TYPE_3D, packer.size.z);
        let new = Image::new(&recorder.gpu, "zone volumes", desc)?;
        // A filter may give a texel's neighbour no weight, and still be spoiled by a NaN there.
        recorder.clear_image(&new, 0.0);
        if let Some(old) = &self.atlas {
            let copies = self.held.iter().zip(&origins).filter_map(|((&id, held), &to)| {
                let from = held.origin.filter(|_| held.revision == Some(revision_of(id)))?;
                Some(ImageCopy { level: 0, from, to, size: held.size })
            });
            recorder.copy_images(old, &new, copies);
        }
        self.held.values_mut().zip(origins).for_each(|(held, origin)| held.origin = Some(origin));
        (self.atlas, self.packer) = (Some(new), packer);
        Ok(())
    }
}
