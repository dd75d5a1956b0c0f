//! The passes that prepare a view's shading.

use glam::UVec2;

use super::{AtmosphereView, GpuScene};
use crate::{
    error::Result,
    gpu::{Image, ImageRef, PooledImage, Read, Recorder, Sampled, Write},
    layout::{features::Features, view::Bins},
    passes::{
        bin::{self, TileInputs},
        depth_bounds::{self, BoundsInputs},
        hide_lights::{self, HideInputs},
        lit_air::{self, LitAir},
        occlusion::{self, OcclusionPass},
        rectify_depth, survey,
    },
    scene::{Rect, Scene},
};

/// Images that are worked out from a view's depth, for its resolve.
pub struct FromDepth<'a> {
    pub lit_air: Option<PooledImage<'a>>,
    pub occlusion: Option<PooledImage<'a>>,
    pub occlusion_spacing: u32,
    /// Under an oblique near plane.
    rectified: Option<PooledImage<'a>>,
}

impl FromDepth<'_> {
    /// What shaders read in place of the depth that was `drawn`.
    pub fn depth<'a>(&'a self, drawn: ImageRef<'a>) -> ImageRef<'a> {
        self.rectified.as_ref().map_or(drawn, PooledImage::image)
    }
}

impl GpuScene {
    /// Lays out a view's bins, and makes room for them and for its lit air.
    pub(super) fn fit_bins(
        &mut self,
        recorder: &Recorder,
        scene: &Scene,
        size: UVec2,
        cascades: u32,
    ) -> Result<Bins> {
        let lights =
            if self.features.contains(Features::LOCAL_LIGHTS) { scene.lights.end() } else { 0 };
        let bins = Bins::new(size, lights, self.zones.air_count, self.zones.shelter_count);
        let mut tile_words = 0;
        if !bins.is_empty() {
            self.group_bins.enlarge(recorder, bins.most_group_words(size))?;
            tile_words += bins.most_tile_words(size);
        }
        if self.features.contains(Features::LIT_AIR) {
            self.air_edges.enlarge(recorder, lit_air::list_words(size))?;
            tile_words += depth_bounds::words(cascades) as usize;
        }
        self.tile_bins.enlarge(recorder, tile_words)?;
        Ok(bins)
    }
}

impl<'a> AtmosphereView<'a> {
    /// Gathers the maps of several masks, bounds them for ground fog, and averages the mask round
    /// the horizon.
    pub(crate) fn survey(&mut self) -> Result {
        if !self.shared.features.contains(Features::MASK) {
            return Ok(());
        }
        self.recorder.pass("survey", |recorder| {
            self.masks.record(recorder)?;
            survey::record_horizon(recorder, self.shared, self.masks.set.survey.whole())
        })
    }

    /// Puts out the lights that hide in the dark.
    pub(crate) fn hide_lights(&mut self) -> Result {
        let lights = &self.gpu_scene.lights;
        let Some(last) = lights.hiding.last() else { return Ok(()) };
        let inputs = HideInputs {
            hiders: Read(lights.hiders.whole()),
            groups: Read(self.gpu_scene.objects.groups.whole()),
            lights: Write(lights.table.whole()),
        };
        self.recorder.pass("hide lights", |recorder| {
            hide_lights::record(recorder, self.shared, &inputs, last + 1)
        })
    }

    /// Finds the lights, and the zones of haze or shelter, that reach each group of tiles.
    pub(crate) fn bin_lights(&mut self) -> Result {
        if self.bins.is_empty() {
            return Ok(());
        }
        let groups = self.gpu_scene.group_bins.whole();
        self.recorder
            .pass("bin", |recorder| bin::record_groups(recorder, self.shared, &self.bins, groups))
    }

    /// Lists them for each tile, for forward shading and lit air. A host's shaders can run after
    /// this.
    pub(crate) fn bin_tiles_at_any_depth(&mut self) -> Result {
        self.record_tile_bins(self.gpu_scene.placeholders.white.whole(), None)?;
        self.recorder.flush();
        Ok(())
    }

    /// Lists only those that reach each tile's surfaces, for the resolve.
    fn bin_tiles(&mut self, depth: ImageRef<'_>, origin: UVec2) -> Result {
        self.record_tile_bins(depth, Some(origin))
    }

    pub(crate) fn has_lit_air(&self) -> bool {
        self.shared.features.contains(Features::LIT_AIR)
    }

    /// Lit air does, and so does a ray that goes on past a concealed surface.
    pub(crate) fn needs_tiles_at_any_depth(&self) -> bool {
        self.shared.features.intersects(Features::LIT_AIR | Features::CONCEAL)
    }

    /// Bounds the depths of the first `count` cascades, for lit air.
    pub(crate) fn bound_cascades(&mut self, cascades: &Image, count: u32) -> Result {
        let inputs = BoundsInputs {
            cascades: Sampled::texels(cascades.whole()),
            tiles: Write(self.gpu_scene.tile_bins.whole()),
        };
        self.recorder.pass("depth bounds", |recorder| {
            depth_bounds::record(recorder, &inputs, count, self.bins.tile_words())
        })
    }

    /// Finds what the resolve needs of the depth buffer. `origin` is the view's in it. Occlusion
    /// is only for a resolve that `lights` the surfaces.
    pub(crate) fn work_from_depth(
        &mut self,
        depth: ImageRef<'_>,
        origin: UVec2,
        lights: bool,
    ) -> Result<FromDepth<'a>> {
        let rect = Rect::new(origin, self.size);
        let rectify =
            |_| rectify_depth::record(self.recorder, self.images, self.shared, depth, rect);
        let rectified = self.projection.oblique_plane.map(rectify).transpose()?;
        let depth = rectified.as_ref().map_or(depth, PooledImage::image);
        self.bin_tiles(depth, origin)?;
        let lit_air = self.light_air(depth, origin)?;
        let wanted = self.scene.settings().occlusion.filter(|it| lights && it.strength > 0.0);
        let spacing = occlusion::spacing(self.scene.settings().quality, self.size);
        let occlusion = wanted.map(|occlusion| {
            let (shared, size) = (self.shared, self.size);
            let pass =
                OcclusionPass { shared, depth, depth_origin: origin, size, occlusion, spacing };
            pass.record(self.recorder, self.images)
        });
        let occlusion = occlusion.transpose()?;
        Ok(FromDepth { lit_air, occlusion, occlusion_spacing: spacing, rectified })
    }

    /// The light that the air scatters in front of each surface, if any air does.
    fn light_air(&mut self, depth: ImageRef<'_>, origin: UVec2) -> Result<Option<PooledImage<'a>>> {
        if !self.has_lit_air() {
            return Ok(None);
        }
        let pass = LitAir {
            shared: self.shared,
            depth,
            depth_origin: origin,
            size: self.size,
            quality: self.scene.settings().quality,
            list: self.gpu_scene.air_edges.whole(),
        };
        pass.record(self.recorder, self.images).map(Some)
    }

    fn record_tile_bins(&mut self, depth: ImageRef<'_>, origin: Option<UVec2>) -> Result {
        if self.bins.is_empty() {
            return Ok(());
        }
        let inputs = TileInputs {
            groups: Read(self.gpu_scene.group_bins.whole()),
            depth_buffer: Sampled::texels(depth),
            tiles: Write(self.gpu_scene.tile_bins.whole()),
        };
        self.recorder.pass("bin", |recorder| {
            bin::record_tiles(recorder, self.shared, &self.bins, &inputs, origin)
        })
    }
}
