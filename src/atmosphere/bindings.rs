//! What a view binds at zonelight's public descriptor set.

use super::{BakedGround, World, overhead::LaidOut};
use crate::{
    gpu::{BufferRef, Image, Read, Sampled, SamplerDesc, Uniform},
    passes::SharedInputs,
    rules::shadow::{CASCADES, Cascade},
    scene::LightId,
};

/// What a renderer brings to a view.
#[derive(Default, Clone, Copy)]
pub struct Additions<'a> {
    pub sun_shadows: Option<&'a Image>,
    /// For each sun with shadows that the view sees, in order.
    pub cascades: &'a [(LightId, [Cascade; CASCADES])],
    pub cascade_ends: [f32; CASCADES],
    pub local_shadows: Option<&'a Image>,
    pub ground: Option<BakedGround<'a>>,
}

impl World {
    pub(super) fn shared_inputs<'a>(
        &'a self,
        view: BufferRef<'a>,
        maps: &LaidOut<'a>,
        additions: &Additions<'a>,
    ) -> SharedInputs<'a> {
        let (none, textures) = (&self.placeholders, &self.zones.textures);
        let or = |image: Option<&'a Image>, placeholder: &'a Image, sampler| {
            Sampled(image.unwrap_or(placeholder).whole(), sampler)
        };
        SharedInputs {
            view: Uniform(view),
            zones: Read(self.zones.table.whole()),
            buckets: Read(self.zones.buckets.whole()),
            entries: Read(self.zones.entries.whole()),
            classifications: Read(self.classifier.table.whole()),
            zone_cubes: or(textures.cubes.as_ref(), &none.cubes, SamplerDesc::TRILINEAR),
            zone_volumes: or(textures.volumes.as_ref(), &none.volume, SamplerDesc::LINEAR),
            sky: or(textures.sky.as_ref(), &none.cube, SamplerDesc::TRILINEAR),
            mask_map: maps.mask.sampled(),
            sun_map: maps.sun.sampled(),
            ground_map: maps.ground.sampled(),
            explored_map: maps.explored.sampled(),
            cells: Read(self.overhead.survey.whole()),
            lights: Read(self.lights.table.whole()),
            air_zones: Read(self.zones.air_zones.whole()),
            tiles: Read(self.tiles.whole()),
            sun_shadows: or(additions.sun_shadows, &none.shadows, SamplerDesc::SHADOW),
            local_shadows: or(additions.local_shadows, &none.shadows, SamplerDesc::SHADOW),
            zone_texels: self.zones.table.texels(),
            bucket_texels: self.zones.buckets.texels(),
            entry_texels: self.zones.entries.texels(),
            classification_texels: self.classifier.table.texels(),
            cell_texels: self.overhead.survey.texels(),
            light_texels: self.lights.table.texels(),
            tile_texels: self.tiles.texels(),
        }
    }
}
