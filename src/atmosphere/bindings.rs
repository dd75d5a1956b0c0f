//! What a view binds at zonelight's public descriptor set.

use super::{GpuScene, mask_set::BoundMasks};
use crate::{
    gpu::{BufferRef, Image, Read, Sampled, Sampler, SamplerDesc, Texture, Uniform},
    mirror::{LightShadow, MapKind},
    passes::SharedInputs,
    rules::shadow::{CASCADES, Cascade, CascadeDepths},
    scene::LightId,
};

pub struct SunCascades {
    pub sun: LightId,
    pub cascades: [Cascade; CASCADES],
}

/// A view's shadow maps: a renderer's, or copies of a host's.
#[derive(Default, Clone, Copy)]
pub struct ShadowInputs<'a> {
    pub sun_shadows: Option<&'a Image>,
    /// For each sun that has them, in the scene's order.
    pub cascades: &'a [SunCascades],
    pub cascade_depths: CascadeDepths,
    /// The fade between the cascades, if they are a host's.
    pub lent_fade: Option<f32>,
    pub local_shadows: Option<&'a Image>,
    /// The lights that have maps among those, sorted by slot.
    pub light_shadows: &'a [LightShadow],
}

impl GpuScene {
    pub(super) fn shared_inputs<'a>(
        &'a self,
        view: BufferRef<'a>,
        masks: &BoundMasks<'a>,
        shadows: &ShadowInputs<'a>,
    ) -> SharedInputs<'a> {
        let none = &self.placeholders;
        let textures = &self.zones.textures;
        let texture = |image: &'a Option<Image>, placeholder: &'a Image| {
            Texture(image.as_ref().unwrap_or(placeholder).whole())
        };
        let compared = |maps: Option<&'a Image>| {
            Sampled(maps.unwrap_or(&none.shadows).whole(), SamplerDesc::SHADOW)
        };
        SharedInputs {
            view: Uniform(view),
            zones: Read(self.zones.table.whole()),
            buckets: Read(self.zones.buckets.whole()),
            entries: Read(self.zones.entries.whole()),
            classifications: Read(self.classifier.table.whole()),
            zone_cubes: texture(&textures.cubes.array, &none.cubes),
            zone_volumes: texture(&textures.volumes.atlas, &none.volume),
            sky: texture(&textures.sky, &none.cube),
            mask_map: masks.sampled(MapKind::Mask, &none.white),
            sun_map: masks.sampled(MapKind::Sun, &none.white),
            ground_map: masks.sampled(MapKind::Ground, &none.white),
            explored_map: masks.sampled(MapKind::Explored, &none.white),
            cells: Read(masks.set.survey.whole()),
            lights: Read(self.lights.table.whole()),
            air_zones: Read(self.zones.air_zones.whole()),
            tiles: Read(self.tile_bins.whole()),
            sun_shadows: compared(shadows.sun_shadows),
            local_shadows: compared(shadows.local_shadows),
            facets: Read(self.zones.facets.table.whole()),
            probes: Read(self.zones.probes.table.whole()),
            zone_texels: self.zones.table.quirk_texels(),
            bucket_texels: self.zones.buckets.quirk_texels(),
            entry_texels: self.zones.entries.quirk_texels(),
            classification_texels: self.classifier.table.quirk_texels(),
            cell_texels: masks.set.survey.quirk_texels(),
            light_texels: self.lights.table.quirk_texels(),
            tile_texels: self.tile_bins.quirk_texels(),
            facet_texels: self.zones.facets.table.quirk_texels(),
            probe_texels: self.zones.probes.table.quirk_texels(),
            probe_rows: self.zones.probes.table.quirk_rows(),
            trilinear: Sampler(&SamplerDesc::TRILINEAR),
        }
    }
}
