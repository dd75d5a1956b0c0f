//! The pictures that lie over the world from above: the mask, sun map, ground and explored map.

use ash::vk;
use glam::UVec2;

use super::{
    canvas::CanvasMirror,
    texels::{native_format, upload_rect},
};
use crate::{
    error::Result,
    gpu::{Image, ImageDesc, MemoryUse, Recorder},
    scene::{LightMask, Rect, Scene, Texture, TextureId},
};

/// A texture in the format that it was written in.
#[derive(Default)]
pub struct Map {
    pub image: Option<Image>,
    /// Where the texture's first texel lies in the image, which wraps round.
    pub shift: UVec2,
    /// Holds every texel that the last sync changed or moved.
    pub changed: Option<Rect>,
    source: Option<(TextureId, u64)>,
}

impl Map {
    fn sync(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        name: &str,
        id: Option<TextureId>,
    ) -> Result {
        let Some((id, texture)) = id.map(|id| (id, &scene.textures[id])) else {
            *self = Self::default();
            return Ok(());
        };
        let size = texture.size().truncate();
        let format = native_format(texture.format());
        let desc =
            ImageDesc::flat(size, format, vk::ImageUsageFlags::TRANSFER_DST, MemoryUse::Mask);
        let is_new = Image::ensure(&mut self.image, &recorder.gpu, name, desc)?;
        let known = self
            .source
            .replace((id, texture.revision))
            .filter(|&(known, _)| known == id && !is_new);

        let written = texture.written_since(known.map(|(_, revision)| revision));
        let moved = std::mem::replace(&mut self.shift, texture.shift) != texture.shift;
        self.changed = written.clone().chain(moved.then(|| texture.whole())).reduce(Rect::union);
        let image = self.image.as_ref().expect("it was just ensured");
        written.flat_map(|rect| rect.cut_at(size - texture.shift)).try_for_each(|part| {
            upload_rect(recorder, texture, part, image, (part.origin + texture.shift) % size)
        })
    }
}

#[derive(Default)]
pub struct Maps {
    /// The mask's texture, which a canvas may be painted over.
    pub mask: Map,
    pub canvas: Option<CanvasMirror>,
    pub sun: Map,
    pub ground: Map,
    pub explored: Map,
    /// Holds every red of the ground's texture.
    pub ground_reds: [f32; 2],
    /// Whether the mask's keys changed in the last sync.
    pub mask_edited: bool,
    keys: Option<LightMask>,
}

impl Maps {
    pub fn sync(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result {
        let mask = scene.mask();
        self.mask_edited = std::mem::replace(&mut self.keys, mask.copied()).as_ref() != mask;
        self.mask.sync(recorder, scene, "mask", mask.and_then(LightMask::texture))?;
        self.sun.sync(recorder, scene, "sun map", mask.and_then(|mask| mask.sun_map))?;
        self.explored.sync(
            recorder,
            scene,
            "explored map",
            mask.and_then(|mask| Some(mask.explored?.texture)),
        )?;
        self.ground.sync(recorder, scene, "ground", scene.ground().texture())?;
        if let Some((texture, rect)) = scene.ground().texture().zip(self.ground.changed) {
            self.widen_ground(&scene.textures[texture], rect);
        }
        if mask.and_then(LightMask::canvas).is_none() {
            self.canvas = None;
        } else {
            self.canvas.get_or_insert_default();
        }
        Ok(())
    }

    fn widen_ground(&mut self, texture: &Texture, rect: Rect) {
        let reds = texture.reds(rect);
        let whole = rect == texture.whole();
        let start = if whole { [f32::MAX, f32::MIN] } else { self.ground_reds };
        self.ground_reds = reds.fold(start, |[least, most], red| [least.min(red), most.max(red)]);
    }
}
