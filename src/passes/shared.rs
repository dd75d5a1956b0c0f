//! A view's descriptor set, which many passes take.

use ash::vk;

use crate::{
    gpu::{Binding, Inputs, Sampled, SetLayout, Slot, Texture, Variant, descriptor_set},
    layout::features::Features,
};

descriptor_set! {
    /// `bindings.glsl` as our own shaders take it. Hosts' shaders rely on the order of the
    /// first [`HOST_BINDINGS`].
    pub struct SharedInputs {
        view: Uniform,
        zones: Read,
        buckets: Read,
        entries: Read,
        classifications: Read,
        zone_cubes: Texture,
        zone_volumes: Texture,
        sky: Texture,
        mask_map: Sampled,
        sun_map: Sampled,
        ground_map: Sampled,
        explored_map: Sampled,
        cells: Read,
        lights: Read,
        air_zones: Read,
        tiles: Read,
        sun_shadows: Sampled,
        local_shadows: Sampled,
        facets: Read,
        probes: Read,
        zone_texels: QuirkTexels,
        bucket_texels: QuirkTexels,
        entry_texels: QuirkTexels,
        classification_texels: QuirkTexels,
        cell_texels: QuirkTexels,
        light_texels: QuirkTexels,
        tile_texels: QuirkTexels,
        facet_texels: QuirkTexels,
        probe_texels: QuirkTexels,
        probe_rows: QuirkTexels,
        trilinear: Sampler,
    }
}

/// The same as a host's shaders take it, with a sampler in each image's binding. Ours share one,
/// which leaves room in a stage's 16 for a material's maps.
pub struct HostInputs<'a>(pub SharedInputs<'a>);

/// Those up to `probes`.
const HOST_BINDINGS: usize = 20;

const HOST_SLOTS: [Slot; HOST_BINDINGS] = {
    let mut slots = *SharedInputs::LAYOUT.slots.first_chunk().unwrap();
    let mut index = 0;
    while index < HOST_BINDINGS {
        if slots[index].kind.as_raw() == Texture::TYPE.as_raw() {
            slots[index].kind = Sampled::TYPE;
        }
        index += 1;
    }
    slots
};

impl Inputs for HostInputs<'_> {
    const LAYOUT: &'static SetLayout =
        &SetLayout { name: "HostInputs", slots: &HOST_SLOTS, array_length: 1 };

    fn bindings(&self) -> impl Iterator<Item = Binding<'_>> {
        self.0.bindings().take(HOST_BINDINGS).map(|binding| match binding {
            Binding::Image(image, _, None) => Sampled(image, *self.0.trilinear.0).binding(),
            other => other,
        })
    }
}

/// A view's set of [`SharedInputs`], and the features that its scene uses.
#[derive(Debug, Clone, Copy)]
pub struct Shared {
    pub set: vk::DescriptorSet,
    pub features: Features,
}

impl Shared {
    /// With no options yet.
    pub fn variant(self) -> Variant {
        Variant { features: self.features.bits(), options: 0 }
    }
}
