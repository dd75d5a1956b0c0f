//! Every zone's cube, in one array.

use std::collections::BTreeMap;

use ash::vk::{ImageUsageFlags as Usage, ImageViewType};
use glam::{UVec2, UVec3, Vec4};

use super::{
    lent_textures::{LentImage, LentTextures},
    texels::{HALF_BYTES, HALF_FORMAT, upload_halves},
};
use crate::{
    error::Result,
    gpu::{Image, ImageCopy, ImageDesc, MemoryUse, Recorder},
    layout::zone::TextureSlot,
    rules::highlights::{Highlight, Highlights},
    scene::{Scene, Texture, TextureId},
};

/// Four for roughness, and one for irradiance.
pub const CUBE_LEVELS: u32 = 5;
/// Leaves irradiance eight texels a side.
const SMALLEST_CUBE: u32 = 128;

/// A cube that waits to be prefiltered into the array.
pub struct Unfiltered {
    pub index: u32,
    pub whole: Image,
    /// The same without its highlights, if it has any.
    pub dimmed: Option<Image>,
    pub highlights: Vec<Highlight>,
}

struct Held {
    index: u32,
    /// That its layers hold, if they hold any.
    revision: Option<u64>,
}

#[derive(Default)]
pub struct ZoneCubes {
    pub array: Option<Image>,
    pub unfiltered: Vec<Unfiltered>,
    held: BTreeMap<TextureId, Held>,
}

impl ZoneCubes {
    pub fn placement(&self, texture: TextureId) -> Option<TextureSlot> {
        self.held.get(&texture).map(|held| TextureSlot::Cube(held.index))
    }

    /// `wanted` is sorted. No face is kept at more than `largest` texels a side.
    pub fn sync(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        lent: &LentTextures,
        wanted: &[TextureId],
        largest: u32,
    ) -> Result {
        let Some(side) = wanted.iter().map(|&id| scene.textures[id].size().x).max() else {
            *self = Self::default();
            return Ok(());
        };
        self.held.retain(|id, _| wanted.binary_search(id).is_ok());
        self.fit(
            recorder,
            side.next_power_of_two().clamp(SMALLEST_CUBE, largest),
            wanted.len() as u32,
        )?;

        let taken: Vec<_> = self.held.values().map(|held| held.index).collect();
        let mut free = (0..).filter(|index| !taken.contains(index));
        for &id in wanted {
            let texture = &scene.textures[id];
            let revision = Some(lent.revision(scene, id));
            let index = match self.held.get(&id) {
                Some(held) if held.revision == revision => continue,
                Some(held) => held.index,
                None if recorder.pace.admits(cube_bytes(texture)) => {
                    free.next().expect("it is endless")
                }
                None => continue,
            };
            self.unfiltered.push(Unfiltered::new(recorder, texture, lent.image(id), index)?);
            self.held.insert(id, Held { index, revision });
        }
        Ok(())
    }

    /// Makes the array suit `count` cubes. Those that it holds are copied, unless `side` changes.
    fn fit(&mut self, recorder: &mut Recorder, side: u32, count: u32) -> Result {
        let room = match self.array.as_ref().map_or(0, |array| array.desc.size.z / 6) {
            room if count > room => {
                (2 * room).min(recorder.gpu.limits.max_image_array_layers / 6).max(count)
            }
            room if 4 * count <= room => 2 * count,
            room => room,
        };
        let usage = Usage::STORAGE | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let desc = ImageDesc::flat(UVec2::splat(side), HALF_FORMAT, usage, MemoryUse::Textures);
        let desc =
            ImageDesc { levels: CUBE_LEVELS, ..desc.shaped(ImageViewType::CUBE_ARRAY, 6 * room) };
        if self.array.as_ref().is_some_and(|array| array.desc == desc) {
            return Ok(());
        }

        let new = Image::new(&recorder.gpu, "zone cubes", desc)?;
        let old = self.array.take().filter(|old| old.size() == new.size());
        if let Some(old) = &old {
            let copies = (0..).zip(self.held.values()).flat_map(|(index, held)| {
                (0..CUBE_LEVELS).map(move |level| ImageCopy {
                    level,
                    from: UVec3::new(0, 0, 6 * held.index),
                    to: UVec3::new(0, 0, 6 * index),
                    size: UVec2::splat(side >> level).extend(6),
                })
            });
            recorder.copy_images(old, &new, copies);
        }
        for (index, held) in (0..).zip(self.held.values_mut()) {
            *held = Held { index, revision: held.revision.filter(|_| old.is_some()) };
        }
        self.array = Some(new);
        Ok(())
    }
}

impl Unfiltered {
    fn new(
        recorder: &mut Recorder,
        texture: &Texture,
        lent: Option<LentImage>,
        index: u32,
    ) -> Result<Self> {
        let whole = whole_cube(recorder, texture.label(), texture, lent)?;
        let Some(found) = texture.has_texels().then(|| Highlights::of(texture)).flatten() else {
            return Ok(Self { index, whole, dimmed: None, highlights: Vec::new() });
        };
        let dimmed = mipmapped_cube(recorder, texture.label(), texture, |at| found.rest(at))?;
        Ok(Self { index, whole, dimmed: Some(dimmed), highlights: found.lights })
    }
}

/// What it takes to upload.
pub fn cube_bytes(texture: &Texture) -> usize {
    6 * texture.whole().area() * HALF_BYTES
}

/// A cube with mipmaps, of a texture's texels or of the image that is lent for it.
pub fn whole_cube(
    recorder: &mut Recorder,
    name: &str,
    texture: &Texture,
    lent: Option<LentImage>,
) -> Result<Image> {
    let Some(lent) = lent else {
        return mipmapped_cube(recorder, name, texture, |at| texture.color(at));
    };
    let image = new_cube(recorder, name, texture)?;
    recorder.convert_image(lent.image(), &image, UVec3::ZERO, texture.size());
    recorder.build_mipmaps(&image, texture.whole());
    Ok(image)
}

/// A cube of the size of `texture`, with each texel as `color` gives it.
fn mipmapped_cube(
    recorder: &mut Recorder,
    name: &str,
    texture: &Texture,
    color: impl Fn(UVec3) -> Vec4,
) -> Result<Image> {
    let image = new_cube(recorder, name, texture)?;
    upload_halves(recorder, &image, UVec3::ZERO, texture.size(), |at| color(at).max(Vec4::ZERO))?;
    recorder.build_mipmaps(&image, texture.whole());
    Ok(image)
}

fn new_cube(recorder: &Recorder, name: &str, texture: &Texture) -> Result<Image> {
    let face = texture.size().truncate();
    let desc = ImageDesc::flat(face, HALF_FORMAT, Usage::empty(), MemoryUse::Textures);
    Image::new(&recorder.gpu, name, desc.shaped(ImageViewType::CUBE, 6).mipmapped())
}
