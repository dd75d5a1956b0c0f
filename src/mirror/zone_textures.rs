//! Zones' textures: every cube in one array, every 3D texture in one atlas, and the sky.

use std::{cmp::Reverse, collections::BTreeMap};

use ash::vk::{ImageUsageFlags as Usage, ImageViewType};
use glam::{UVec2, UVec3, Vec4};

use super::{
    atlas::Shelves,
    texels::{HALF_FORMAT, upload_halves},
};
use crate::{
    error::Result,
    gpu::{Image, ImageDesc, MemoryUse, Recorder},
    layout::zone::Placement,
    scene::{Scene, Texture, TextureId, TextureKind, changes::Cursor},
};

/// Four for roughness, and one for irradiance.
pub const CUBE_LEVELS: u32 = 5;
/// Leaves irradiance eight texels a side.
const SMALLEST_CUBE: u32 = 128;

#[derive(Default)]
struct Held {
    users: u32,
    /// The revision that was uploaded, and where.
    placed: Option<(u64, Placement)>,
}

#[derive(Default)]
pub struct ZoneTextures {
    pub cubes: Option<Image>,
    pub volumes: Option<Image>,
    pub sky: Option<Image>,
    /// Cubes that wait to be prefiltered into the array, each with its place there.
    pub unfiltered: Vec<(Image, u32)>,
    held: BTreeMap<TextureId, Held>,
    by_zone: Vec<Option<TextureId>>,
    shelves: Shelves,
    sky_source: Option<(TextureId, u64)>,
    largest_cube: u32,
    cursor: Cursor,
    stale: bool,
}

impl ZoneTextures {
    pub fn assign(&mut self, zone: u32, texture: Option<TextureId>) {
        self.by_zone.resize(self.by_zone.len().max(zone as usize + 1), None);
        let old = std::mem::replace(&mut self.by_zone[zone as usize], texture);
        if old == texture {
            return;
        }
        self.stale = true;
        if let Some(old) = old.and_then(|old| self.held.get_mut(&old)) {
            old.users -= 1;
        }
        if let Some(new) = texture {
            self.held.entry(new).or_default().users += 1;
        }
    }

    pub fn placement(&self, zone: u32) -> Option<Placement> {
        let texture = (*self.by_zone.get(zone as usize)?)?;
        self.held[&texture].placed.map(|(_, placement)| placement)
    }

    pub fn textured_zones(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.by_zone).filter_map(|(zone, texture)| texture.map(|_| zone))
    }

    /// Says whether any texture may have moved.
    pub fn sync(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result<bool> {
        self.sync_sky(recorder, scene)?;
        let changed = scene
            .textures
            .changes
            .drain(&mut self.cursor)
            .filter_map(|slot| scene.textures.entry(slot));
        for (texture, _) in changed {
            self.stale |= self.held.contains_key(&texture);
        }
        let largest_cube = scene.settings().quality.local_shadow_side() / 2;
        if !std::mem::take(&mut self.stale) && largest_cube == self.largest_cube {
            return Ok(false);
        }
        self.largest_cube = largest_cube;
        self.held.retain(|_, held| held.users > 0);
        for (&texture, held) in &mut self.held {
            held.placed.take_if(|(revision, _)| *revision != scene.textures[texture].revision);
        }
        self.sync_cubes(recorder, scene)?;
        self.sync_volumes(recorder, scene)?;
        Ok(true)
    }

    fn sync_sky(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result {
        let texture = scene.default_zone().look.texture.filter(|_| scene.default_zone().sky);
        let source = texture.map(|texture| (texture, scene.textures[texture].revision));
        if std::mem::replace(&mut self.sky_source, source) != source {
            self.sky = texture
                .map(|texture| mipmapped_cube(recorder, "sky", &scene.textures[texture]))
                .transpose()?;
        }
        Ok(())
    }

    fn of_kind<'a>(
        &'a mut self,
        scene: &'a Scene,
        kind: TextureKind,
    ) -> Vec<(&'a Texture, &'a mut Held)> {
        let all = self.held.iter_mut().map(|(&texture, held)| (&scene.textures[texture], held));
        all.filter(|(texture, _)| texture.kind() == kind).collect()
    }

    fn sync_cubes(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result {
        let (mut array, largest) = (self.cubes.take(), self.largest_cube);
        let mut cubes = self.of_kind(scene, TextureKind::Cube);
        let Some(side) = cubes.iter().map(|(texture, _)| texture.size().x).max() else {
            return Ok(());
        };
        let side = side.next_power_of_two().clamp(SMALLEST_CUBE, largest);
        let (count, room) =
            (cubes.len() as u32, array.as_ref().map_or(0, |array| array.desc.size.z / 6));
        let most = recorder.gpu.limits.max_image_array_layers / 6;
        let room = if count <= room { room } else { (2 * room).min(most).max(count) };

        let desc =
            ImageDesc::flat(UVec2::splat(side), HALF_FORMAT, Usage::STORAGE, MemoryUse::Textures);
        let desc =
            ImageDesc { levels: CUBE_LEVELS, ..desc.shaped(ImageViewType::CUBE_ARRAY, 6 * room) };
        if Image::ensure(&mut array, &recorder.gpu, "zone cubes", desc)? {
            cubes.iter_mut().for_each(|(_, held)| held.placed = None);
        }
        let taken: Vec<_> = cubes.iter().filter_map(|(_, held)| Some(held.placed?.1)).collect();
        let free = (0..room).filter(|&place| !taken.contains(&Placement::Cube(place)));
        let mut unfiltered = Vec::new();
        for ((texture, held), place) in
            cubes.into_iter().filter(|(_, held)| held.placed.is_none()).zip(free)
        {
            unfiltered.push((mipmapped_cube(recorder, texture.label(), texture)?, place));
            held.placed = Some((texture.revision, Placement::Cube(place)));
        }
        (self.cubes, self.unfiltered) = (array, unfiltered);
        Ok(())
    }

    fn sync_volumes(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result {
        let (mut atlas, mut shelves) = (self.volumes.take(), std::mem::take(&mut self.shelves));
        let mut volumes = self.of_kind(scene, TextureKind::Volume);
        if volumes.is_empty() {
            return Ok(());
        }
        volumes.sort_by_key(|(texture, _)| Reverse(texture.size().y));
        let place_new =
            |shelves: &mut Shelves, volumes: &[(&Texture, &mut Held)]| -> Option<Vec<_>> {
                let new = volumes.iter().filter(|(_, held)| held.placed.is_none());
                new.map(|(texture, _)| shelves.place(texture.size())).collect()
            };
        // Holes are closed only when something does not fit, by packing everything again.
        let origins = place_new(&mut shelves, &volumes).or_else(|| {
            volumes.iter_mut().for_each(|(_, held)| held.placed = None);
            shelves = Shelves::fitting(volumes.iter().map(|(texture, _)| texture.size()));
            place_new(&mut shelves, &volumes)
        });

        let desc = ImageDesc::flat(
            shelves.size.truncate(),
            HALF_FORMAT,
            Usage::TRANSFER_DST,
            MemoryUse::Textures,
        );
        let is_new = Image::ensure(
            &mut atlas,
            &recorder.gpu,
            "zone volumes",
            desc.shaped(ImageViewType::TYPE_3D, shelves.size.z),
        )?;
        let image = atlas.as_ref().expect("it was just ensured");
        if is_new {
            // A filter may give a texel's neighbour no weight, and still be spoiled by a NaN there.
            recorder.clear_image(image, 0.0);
        }
        let new = volumes.into_iter().filter(|(_, held)| held.placed.is_none());
        for ((texture, held), origin) in new.zip(origins.into_iter().flatten()) {
            upload_halves(recorder, image, origin, texture.size(), |place| texture.color(place))?;
            held.placed =
                Some((texture.revision, Placement::Volume { origin, size: texture.size() }));
        }
        (self.volumes, self.shelves) = (atlas, shelves);
        Ok(())
    }
}

fn mipmapped_cube(recorder: &mut Recorder, name: &str, texture: &Texture) -> Result<Image> {
    let desc = ImageDesc::flat(
        texture.size().truncate(),
        HALF_FORMAT,
        Usage::empty(),
        MemoryUse::Textures,
    );
    let image = Image::new(&recorder.gpu, name, desc.shaped(ImageViewType::CUBE, 6).mipmapped())?;
    upload_halves(recorder, &image, UVec3::ZERO, texture.size(), |place| {
        texture.color(place).max(Vec4::ZERO)
    })?;
    recorder.build_mipmaps(&image);
    Ok(image)
}
