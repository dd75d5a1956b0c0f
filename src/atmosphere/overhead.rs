//! The maps that are read from above, as each view sees them, and their upkeep on the device.

use glam::{DVec2, Vec3, Vec3Swizzles, Vec4};

use crate::{
    error::Result,
    gpu::{GpuArray, Image, ImageRef, MemoryUse, Recorder, Sampled, SamplerDesc},
    host::Borrowed,
    layout::{
        features::feature,
        mask::{GpuGroundFog, GpuMask, GpuPlanar},
        view::GpuView,
    },
    mirror::{Map, Maps, Placeholders},
    passes::{paint, survey},
    rules::planar::Planar,
    scene::{Filter, MaskSource, Rect, Relief, Scene},
};

/// The most cells along a side of the mask's, the ground's and the explored map's survey. More
/// cells bound a map more tightly, but a ray must stop at each.
const SURVEY_SIDES: [u32; 3] = [64, 32, 32];
const SMALLEST_CELL: u32 = 4;

/// A ground that the renderer drew from above. Its red runs from 0 to 1 between two heights, and
/// is exactly 0 where no object lies.
#[derive(Clone, Copy)]
pub struct BakedGround<'a> {
    pub image: &'a Image,
    pub planar: Planar,
    pub heights: [f32; 2],
    /// It is drawn again in this view.
    pub changed: bool,
}

/// One map, as a view binds it.
#[derive(Clone, Copy)]
pub struct Laid<'a> {
    image: ImageRef<'a>,
    planar: GpuPlanar,
    /// All its texels, or `None` if it is a placeholder.
    texels: Option<Rect>,
}

impl<'a> Laid<'a> {
    fn new(image: ImageRef<'a>, planar: &Planar, eye: DVec2) -> Self {
        Self {
            image,
            planar: GpuPlanar::of(planar, eye),
            texels: Some(Rect::sized(planar.resolution)),
        }
    }

    fn adjusted(self, adjust: impl FnOnce(GpuPlanar) -> GpuPlanar) -> Self {
        Self { planar: adjust(self.planar), ..self }
    }

    pub fn sampled(&self) -> Sampled<'a> {
        Sampled(self.image, SamplerDesc::WRAPPED_TEXELS)
    }
}

pub struct LaidOut<'a> {
    pub mask: Laid<'a>,
    pub ground: Laid<'a>,
    pub explored: Laid<'a>,
    pub sun: Laid<'a>,
    /// The least and greatest world y of the ground.
    heights: [f32; 2],
}

pub struct Overhead {
    pub maps: Maps,
    pub survey: GpuArray<Vec4>,
    /// What has changed in the mask, the ground and the explored map since each was surveyed.
    unsurveyed: [Option<Rect>; 3],
    /// Where the mask's and the ground's texels came from last.
    sources: Option<(Option<MaskSource>, std::mem::Discriminant<Relief>)>,
}

impl Overhead {
    /// Stands for all of a map, whatever its size.
    const ALL: Rect = Rect { origin: glam::UVec2::ZERO, size: glam::UVec2::MAX };

    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        let mut survey = GpuArray::shaded(recorder, "survey", MemoryUse::Mask)?;
        survey.reserve(recorder, 1 + first_cell(SURVEY_SIDES.len()) as usize)?;
        Ok(Self { maps: Maps::default(), survey, unsurveyed: [None; 3], sources: None })
    }

    /// Whether the lit share may have changed anywhere this frame.
    pub fn mask_changed(&self, scene: &Scene) -> bool {
        self.maps.mask_edited || self.mask_texels_changed(scene).is_some()
    }

    fn mask_texels_changed(&self, scene: &Scene) -> Option<Rect> {
        match scene.mask()?.source {
            MaskSource::Texture(_) => self.maps.mask.changed,
            MaskSource::Painted(_) => self.maps.canvas.as_ref()?.changed.then_some(Self::ALL),
            MaskSource::Host => Some(Self::ALL),
        }
    }

    /// Returns how many texels it painted.
    pub fn paint(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        placeholders: &Placeholders,
    ) -> Result<u32> {
        let painted = self.paint_canvas(recorder, scene, placeholders)?;
        let sources =
            (scene.mask().map(|mask| mask.source), std::mem::discriminant(&scene.ground().relief));
        let changed = match self.sources.replace(sources) == Some(sources) {
            true => [
                self.mask_texels_changed(scene),
                self.maps.ground.changed,
                self.maps.explored.changed,
            ],
            false => [Some(Self::ALL); 3],
        };
        changed.into_iter().enumerate().for_each(|(map, rect)| self.mark_unsurveyed(map, rect));
        Ok(painted)
    }

    fn paint_canvas(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        placeholders: &Placeholders,
    ) -> Result<u32> {
        let Maps { canvas, mask: underlay, .. } = &mut self.maps;
        let Some((canvas, mask)) = canvas.as_mut().zip(scene.mask()) else { return Ok(0) };
        let texels = canvas.find_changes(recorder, scene, mask, underlay.changed)?;
        if texels == 0 {
            return Ok(0);
        }
        let underlay = underlay.image.as_ref().unwrap_or(&placeholders.white);
        recorder.pass("paint", |recorder| {
            while let Some(job) = canvas.next_job(recorder, scene)?
                && let Some(image) = &canvas.image
            {
                paint::record(recorder, &job, underlay.whole(), image.whole())?;
            }
            Ok(texels)
        })
    }

    fn mark_unsurveyed(&mut self, map: usize, rect: Option<Rect>) {
        self.unsurveyed[map] = self.unsurveyed[map].into_iter().chain(rect).reduce(Rect::union);
    }

    /// The parts of the mask, the ground and the explored map that ground fog needs surveyed now.
    pub fn take_unsurveyed(
        &mut self,
        features: u32,
        baked: Option<BakedGround<'_>>,
    ) -> [Option<Rect>; 3] {
        self.mark_unsurveyed(1, baked.filter(|baked| baked.changed).map(|_| Self::ALL));
        let needs = [feature::MASK_SURVEY, feature::GROUND_MAP, feature::EXPLORED]
            .map(|map| map | feature::GROUND_FOG);
        std::array::from_fn(|map| {
            self.unsurveyed[map].take_if(|_| features & needs[map] == needs[map])
        })
    }

    pub fn lay_out<'a>(
        &'a self,
        scene: &Scene,
        eye: Vec3,
        (host, baked): (Option<&'a Borrowed>, Option<BakedGround<'a>>),
        placeholder: &'a Image,
    ) -> LaidOut<'a> {
        let constant = |value| Laid {
            image: placeholder.whole(),
            planar: GpuPlanar::constant(value),
            texels: None,
        };
        let (level, from) = (scene.ground().height, eye.xz().as_dvec2());
        let mut laid = LaidOut {
            mask: constant(1.0),
            ground: constant(level - eye.y),
            explored: constant(-1.0),
            sun: constant(1.0),
            heights: [level; 2],
        };
        let Some(mask) = scene.mask() else { return laid };
        let of_map = |map: &'a Map, planar: &dyn Fn(glam::UVec2) -> Planar| {
            let image = map.image.as_ref()?;
            let laid = Laid::new(image.whole(), &planar(image.size()), from);
            Some(laid.adjusted(|planar| GpuPlanar { shift: map.shift.as_vec2(), ..planar }))
        };

        let found = match mask.source {
            MaskSource::Texture(_) => {
                of_map(&self.maps.mask, &|size| mask.planar(size, mask.filter))
            }
            MaskSource::Painted(_) => self.maps.canvas.as_ref().and_then(|canvas| {
                let laid = Laid::new(canvas.image.as_ref()?.whole(), &mask.canvas_planar()?, from);
                Some(laid.adjusted(|planar| GpuPlanar { shift: canvas.shift.as_vec2(), ..planar }))
            }),
            MaskSource::Host => host.map(|image| {
                let (rect, extent) = (image.host.rect, image.host.size.as_vec2());
                let laid = Laid::new(image.image(), &mask.planar(rect.size, mask.filter), from);
                laid.adjusted(|planar| GpuPlanar { shift: rect.origin.as_vec2(), extent, ..planar })
            }),
        };
        laid.mask = found.map_or(laid.mask, |found| {
            found.adjusted(|planar| planar.decoded(mask.shaded_boundary()))
        });
        laid.sun = of_map(&self.maps.sun, &|size| mask.planar(size, mask.sun_map_filter))
            .unwrap_or(laid.sun);
        if let Some(explored) = mask.explored
            && let Some(found) = of_map(&self.maps.explored, &|_| explored.planar(scene))
        {
            laid.explored =
                found.adjusted(|planar| planar.decoded(Some(explored.boundary(scene, mask))));
        }

        match (scene.ground().relief, baked) {
            (Relief::Map(map), _) => {
                let planar =
                    |size| Planar::new(map.center.as_dvec2(), map.size, size, Filter::Linear);
                let found = of_map(&self.maps.ground, &planar).unwrap_or(laid.ground);
                laid.ground = found.adjusted(|planar| GpuPlanar {
                    base: level - eye.y,
                    scale: map.scale,
                    ..planar
                });
                let [a, b] = self.maps.ground_reds.map(|red| level + map.scale * red);
                laid.heights = [a.min(b), a.max(b)];
            }
            (Relief::Baked(_), Some(BakedGround { image, planar, heights: [low, high], .. })) => {
                let (base, scale) = (low - eye.y, high - low);
                let found = Laid::new(image.whole(), &planar, from);
                laid.ground = found.adjusted(|planar| GpuPlanar {
                    base,
                    scale,
                    vacant_red: (level - low) / scale,
                    ..planar
                });
                laid.heights = [low, high];
            }
            _ => {}
        }

        let is_distance = mask.is_plain_distance(scene);
        for (map, laid) in [&mut laid.mask, &mut laid.ground, &mut laid.explored]
            .into_iter()
            .enumerate()
            .skip(is_distance.into())
        {
            let side = laid.texels.map_or(1, |texels| texels.size.max_element());
            laid.planar.cell_texels = side.div_ceil(SURVEY_SIDES[map]).max(SMALLEST_CELL) as f32;
            laid.planar.first_cell = first_cell(map);
        }
        laid
    }

    pub fn survey(
        &self,
        recorder: &mut Recorder,
        laid: &LaidOut<'_>,
        parts: [Option<Rect>; 3],
    ) -> Result {
        for (map, part) in [laid.mask, laid.ground, laid.explored].into_iter().zip(parts) {
            if let Some(part) = part.filter(|_| map.texels.is_some()) {
                survey::record_cells(
                    recorder,
                    map.sampled(),
                    map.planar,
                    part,
                    self.survey.whole(),
                )?;
            }
        }
        Ok(())
    }
}

impl LaidOut<'_> {
    pub fn describe(&self, scene: &Scene, eye: Vec3, view: &mut GpuView) {
        [view.mask_map, view.ground_map, view.explored_map, view.sun_map] =
            [self.mask, self.ground, self.explored, self.sun].map(|laid| laid.planar);
        view.mask = scene.mask().map_or(GpuMask::none(), |mask| GpuMask::of(scene, mask));
        view.ground_level = scene.ground().height - eye.y;
        if let Some((mask, fog)) = scene.mask().and_then(|mask| Some((mask, mask.ground_fog?))) {
            let fill_light = mask.fill_light.map_or(0.0, |light| light.intensity);
            view.ground_fog =
                GpuGroundFog::of(&fog, fill_light, self.heights, eye, scene.settings().time);
        }
    }
}

fn first_cell(map: usize) -> u32 {
    SURVEY_SIDES[..map].iter().map(|side| side * side).sum()
}
