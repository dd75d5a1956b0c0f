//! The textures that lie over the world from above: masks, sun maps, grounds and explored maps.

use ash::vk;
use glam::UVec2;

use super::{
    lent_textures::{LentImage, LentTextures},
    texels::{native_format, upload_rect},
};
use crate::{
    error::Result,
    gpu::{Image, ImageDesc, ImageRef, MemoryUse, Recorder},
    scene::{Ground, LightMask, Rect, Relief, Scene, Texture, TextureId},
};

/// With more writes than this, one upload takes the rectangle round them all.
const MOST_UPLOADS: usize = 64;

/// A texture in the format that it was written in.
#[derive(Default)]
pub struct Map {
    image: Option<Image>,
    /// In place of that, for a ground.
    lent: Option<LentImage>,
    /// Where the texture's first texel lies in the image, which wraps round.
    pub shift: UVec2,
    /// Holds every texel that the last sync changed or moved.
    pub changed: Option<Rect>,
    /// Holds every red, while it is a ground's.
    reds: Option<[f32; 2]>,
    texture: Option<TextureId>,
    revision: Option<u64>,
}

impl Map {
    /// `None` while a lent texture has no image.
    pub fn image(&self) -> Option<ImageRef<'_>> {
        self.image.as_ref().map(Image::whole).or(self.lent.as_ref().map(LentImage::image))
    }

    fn borrow(&mut self, lent: Option<LentImage>, revision: u64, texels: Rect) {
        *self = Self {
            changed: (self.revision != Some(revision)).then_some(texels),
            reds: lent.as_ref().map(LentImage::reds),
            revision: Some(revision),
            texture: self.texture,
            lent,
            ..Self::default()
        };
    }

    fn sync(&mut self, recorder: &mut Recorder, name: &str, texture: &Texture) -> Result {
        self.lent = None;
        let size = texture.size().truncate();
        let format = native_format(texture.format());
        let desc =
            ImageDesc::flat(size, format, vk::ImageUsageFlags::TRANSFER_DST, MemoryUse::Mask);
        let is_new = Image::ensure(&mut self.image, &recorder.gpu, name, desc)?;
        let known = self.revision.replace(texture.revision).filter(|_| !is_new);

        let written = texture.written_since(known);
        let moved = std::mem::replace(&mut self.shift, texture.shift) != texture.shift;
        let all = written.clone().reduce(Rect::union);
        self.changed = if moved { Some(texture.whole()) } else { all };
        let is_crowded = written.clone().count() > MOST_UPLOADS;
        let uploads = written.filter(|_| !is_crowded).chain(all.filter(|_| is_crowded));
        let image = self.image.as_ref().expect("it was just ensured");
        uploads.flat_map(|rect| rect.cut_at(size - texture.shift)).try_for_each(|part| {
            upload_rect(recorder, texture, part, image, (part.origin + texture.shift) % size)
        })
    }

    fn widen_reds(&mut self, texture: &Texture) {
        let kept = self.reds.filter(|_| self.changed != Some(texture.whole()));
        let Some(rect) = (if kept.is_some() { self.changed } else { Some(texture.whole()) }) else {
            return;
        };
        let widen = |[least, most]: [f32; 2], red: f32| [least.min(red), most.max(red)];
        self.reds = Some(texture.reds(rect).fold(kept.unwrap_or([f32::MAX, f32::MIN]), widen));
    }
}

/// What a map is to a mask.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MapKind {
    Mask,
    Sun,
    Ground,
    Explored,
}

impl MapKind {
    pub const ALL: [Self; 4] = [Self::Mask, Self::Sun, Self::Ground, Self::Explored];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mask => "mask",
            Self::Sun => "sun map",
            Self::Ground => "ground",
            Self::Explored => "explored map",
        }
    }

    /// For a painted mask, it is the one that is painted over.
    pub fn texture(self, scene: &Scene, mask: &LightMask) -> Option<TextureId> {
        match self {
            Self::Mask => mask.texture(),
            Self::Sun => mask.sun_map,
            Self::Ground => scene.ground_of(mask).texture(),
            Self::Explored => mask.explored.map(|explored| explored.texture),
        }
    }
}

/// One for each texture that any mask reads, however many do.
#[derive(Default)]
pub struct Maps {
    maps: Vec<Map>,
    wanted: Vec<Wanted>,
}

#[derive(Clone, Copy)]
struct Wanted {
    texture: TextureId,
    kind: MapKind,
}

impl Maps {
    pub fn sync(&mut self, recorder: &mut Recorder, scene: &Scene, lent: &LentTextures) -> Result {
        let Self { maps, wanted } = self;
        wanted.clear();
        for (_, mask) in scene.masks() {
            let found = |kind: MapKind| Some(Wanted { texture: kind.texture(scene, mask)?, kind });
            wanted.extend(MapKind::ALL.into_iter().filter_map(found));
        }
        // A ground's entry comes first, and is the one that is kept.
        wanted.sort_unstable_by_key(|it| (it.texture, it.kind != MapKind::Ground));
        wanted.dedup_by_key(|it| it.texture);

        for map in maps.iter_mut() {
            map.texture.take_if(|id| wanted.binary_search_by_key(id, |it| it.texture).is_err());
        }
        for &Wanted { texture: id, kind } in wanted.iter() {
            // A new texture takes over the image of one that has gone.
            let place = |texture| maps.iter().position(|map| map.texture == texture);
            let index = place(Some(id)).or_else(|| place(None)).unwrap_or(maps.len());
            maps.resize_with(maps.len().max(index + 1), Map::default);
            let map = &mut maps[index];
            if map.texture.replace(id).is_none() {
                map.revision = None;
            }
            let texture = &scene.textures[id];
            if texture.is_lent() {
                map.borrow(lent.image(id), lent.revision(scene, id), texture.whole());
                continue;
            }
            map.sync(recorder, kind.name(), texture)?;
            match kind {
                MapKind::Ground => map.widen_reds(texture),
                _ => map.reds = None,
            }
        }
        maps.retain(|map| map.texture.is_some());
        Ok(())
    }

    pub fn get(&self, texture: Option<TextureId>) -> Option<&Map> {
        self.maps.iter().find(|map| map.texture == texture)
    }

    /// The least and greatest world y of a mask's ground, unless it is baked.
    pub fn ground_heights(&self, ground: Ground) -> [f32; 2] {
        let Relief::Map(map) = ground.relief else { return [ground.height; 2] };
        let reds = self.get(Some(map.texture)).and_then(|map| map.reds).unwrap_or_default();
        let [a, b] = reds.map(|red| ground.height + map.scale * red);
        [a.min(b), a.max(b)]
    }
}
