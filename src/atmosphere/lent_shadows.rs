//! Copies of the shadow maps that a host lends. They are laid out as the renderer's own are, so that
//! shading reads one layout, with no more samplers or registers, whatever the host's is.

use ash::vk::DescriptorSet;
use glam::{DMat4, Mat4, Vec3};

use super::{
    IDLE_FRAMES, ShadowInputs, SunCascades, borrowed_images::BorrowedImages, lent_cascades,
};
use crate::{
    error::Result,
    gpu::{Access, DepthMaps, Recorder},
    host::{HostShadow, HostShadowMap},
    layout::light::ShadowRow,
    mirror::LightShadow,
    passes::{
        geometry::{CASCADE_FORMAT, DEPTH_FORMAT},
        import_shadow::{self, Constants, Source},
    },
    rules::{
        shadow::{CASCADES, CascadeDepths},
        view_projection::ViewProjection,
    },
    scene::{Light, LightId, Scene, check, limits},
};

const MOST_LAMP_MAPS: usize = 6;
/// The shaders divide by a fade.
const LEAST_FADE: f32 = 1e-4;
/// Metres by which a lamp's map may be seen from beside it.
const MOST_STRAY: f64 = 0.05;

/// What fills one layer of ours.
#[derive(Clone, Copy, PartialEq)]
struct Layer {
    light: LightId,
    /// The eye, or the lamp.
    origin: Vec3,
    clip_from_offset: Mat4,
    /// Which of a sun's maps it is. A lamp's layer takes from all of them.
    cascade: Option<usize>,
}

/// The suns' layers, or the lamps'.
#[derive(Default)]
struct Array {
    maps: Option<DepthMaps>,
    /// Texels.
    side: u32,
    /// What the present view needs, and what each layer holds. `None` is unused.
    wanted: Vec<Option<Layer>>,
    held: Vec<Option<Layer>>,
}

#[derive(Default)]
pub struct LentShadows {
    suns: Array,
    lamps: Array,
    cascades: Vec<SunCascades>,
    depths: CascadeDepths,
    fade: f32,
    /// Sorted by slot.
    light_shadows: Vec<LightShadow>,
    idle_frames: u32,
}

impl LentShadows {
    pub fn next_frame(&mut self) {
        self.idle_frames += 1;
        if self.idle_frames > IDLE_FRAMES {
            *self = Self::default();
        }
    }

    /// Checks what a view is lent, borrows its images, and gives each map its layers.
    pub fn plan(
        &mut self,
        scene: &Scene,
        projection: &ViewProjection,
        view_mask: u32,
        shadows: &[HostShadow<'_>],
        images: &mut BorrowedImages,
    ) -> Result {
        let (count, most) = (shadows.len(), limits::LOCAL_SHADOW_MAPS);
        check::that(count <= most, "shadows.len()", count, format_args!("at most {most}"))?;
        images.clear();
        for (index, shadow) in shadows.iter().enumerate() {
            let is_first = shadows[..index].iter().all(|other| other.light != shadow.light);
            check::that(is_first, "shadows.light", shadow.light, "lent once")?;
            check_shadow(shadow, scene.get(shadow.light)?)?;
            shadow
                .maps
                .iter()
                .try_for_each(|map| images.borrow("shadows.maps.image", map.image))?;
            self.idle_frames = 0;
        }
        self.plan_suns(scene, projection, view_mask, shadows)?;
        self.plan_lamps(scene, shadows)
    }

    fn plan_suns(
        &mut self,
        scene: &Scene,
        projection: &ViewProjection,
        view_mask: u32,
        shadows: &[HostShadow<'_>],
    ) -> Result {
        self.cascades.clear();
        self.suns.wanted.clear();
        self.suns.side = 0;
        for (sun, light) in scene.suns(view_mask) {
            let Some(shadow) = shadows.iter().find(|it| it.light == sun) else { continue };
            let depths = lent_cascades::depths(projection, shadow.maps);
            if self.cascades.is_empty() {
                self.depths = depths;
                self.fade = shadow.cascade_fade.max(LEAST_FADE);
            }
            let allowed = format_args!("the same for every sun: {:?}", self.depths.ends);
            check::that(depths.ends == self.depths.ends, "shadows.maps.end", depths.ends, allowed)?;

            let cascades = lent_cascades::fit(projection, shadow.maps, light.direction, self.fade);
            self.suns.wanted.extend((0..CASCADES).map(|index| {
                (index < shadow.maps.len()).then_some(Layer {
                    light: sun,
                    origin: projection.eye,
                    clip_from_offset: cascades[index].clip_from_offset,
                    cascade: Some(index),
                })
            }));
            let sides = shadow.maps.iter().map(|map| map.image.rect.size.max_element());
            self.suns.side = sides.fold(self.suns.side, u32::max);
            self.cascades.push(SunCascades { sun, cascades });
        }
        Ok(())
    }

    fn plan_lamps(&mut self, scene: &Scene, shadows: &[HostShadow<'_>]) -> Result {
        let side = scene.settings().quality.local_shadow_side();
        self.light_shadows.clear();
        self.lamps.wanted.clear();
        self.lamps.side = side;
        for &HostShadow { light: id, .. } in shadows {
            let light = &scene.lights[id];
            if light.is_directional() {
                continue;
            }
            let row = ShadowRow::of(light, self.lamps.wanted.len() as u32, 0, side);
            self.light_shadows.push(LightShadow { slot: id.slot, row });
            self.lamps.wanted.extend((0..light.shadow_faces()).map(|face| {
                let clip_from_offset = light.shadow_clip_from_offset(face, side);
                Some(Layer { light: id, origin: light.position, clip_from_offset, cascade: None })
            }));
        }
        self.light_shadows.sort_unstable_by_key(|shadow| shadow.slot);
        let (count, most) = (self.lamps.wanted.len(), limits::LOCAL_SHADOW_MAPS);
        let allowed = format_args!("at most {most}, at six for a point light and one for a spot");
        Ok(check::that(count <= most, "shadows", format_args!("{count} maps"), allowed)?)
    }

    /// Brings what was planned up to date. Returns how many layers it drew.
    pub fn copy(
        &mut self,
        recorder: &mut Recorder,
        shadows: &[HostShadow<'_>],
        images: &BorrowedImages,
    ) -> Result<u32> {
        let mut drawn = 0;
        for (array, name, format) in [
            (&mut self.suns, "lent sun shadows", CASCADE_FORMAT),
            (&mut self.lamps, "lent local shadows", DEPTH_FORMAT),
        ] {
            array.forget_changed(shadows);
            if array.wanted.is_empty() {
                continue;
            }
            let count = array.wanted.len().max(array.held.len());
            let Array { maps, side, held, .. } = array;
            if DepthMaps::ensure(maps, &recorder.gpu, name, format, *side, count as u32)? {
                held.clear();
                held.resize(count, None);
            }
            drawn += array.draw(recorder, shadows, images)?;
        }
        Ok(drawn)
    }

    pub fn inputs(&self) -> ShadowInputs<'_> {
        let [sun_shadows, local_shadows] = [&self.suns, &self.lamps].map(|array| {
            array.maps.as_ref().filter(|_| !array.wanted.is_empty()).map(|maps| &maps.image)
        });
        ShadowInputs {
            sun_shadows,
            cascades: &self.cascades,
            cascade_depths: self.depths,
            lent_fade: sun_shadows.map(|_| self.fade),
            local_shadows,
            light_shadows: &self.light_shadows,
        }
    }
}

impl Array {
    fn forget_changed(&mut self, shadows: &[HostShadow<'_>]) {
        let is_changed = |layer: &mut Layer| {
            shadows.iter().any(|shadow| shadow.light == layer.light && shadow.changed)
        };
        self.held.iter_mut().for_each(|held| _ = held.take_if(is_changed));
    }

    fn draw(
        &mut self,
        recorder: &mut Recorder,
        shadows: &[HostShadow<'_>],
        images: &BorrowedImages,
    ) -> Result<u32> {
        let maps = self.maps.as_ref().expect("it was just ensured");
        let pairs = self.wanted.iter().zip(&self.held);
        let due = pairs.filter(|&(wanted, held)| wanted.is_some() && wanted != held).count();
        if due == 0 {
            return Ok(0);
        }
        recorder.pass("lent shadows", |recorder| {
            maps.declare_drawing(recorder);
            for (index, (&wanted, held)) in (0..).zip(self.wanted.iter().zip(&mut self.held)) {
                let Some(layer) = wanted.filter(|_| wanted != *held) else { continue };
                *held = wanted;
                let shadow = shadows.iter().find(|shadow| shadow.light == layer.light);
                let all = shadow.expect("it was planned from these").maps;
                let hosts = layer.cascade.map_or(all, |cascade| &all[cascade..=cascade]);
                let mut sets = [DescriptorSet::null(); MOST_LAMP_MAPS];
                for (set, map) in sets.iter_mut().zip(hosts) {
                    *set = import_shadow::bind_source(recorder, images.get(&map.image))?;
                }
                let sources = sets.into_iter().zip(hosts);
                let sources = sources.map(|(set, map)| Source { set, constants: layer.take(map) });
                import_shadow::record(recorder, &maps.attachments(index, maps.side()), sources)?;
            }
            recorder.need_image(maps.image.whole(), Access::SHADER_READ);
            Ok(due as u32)
        })
    }
}

impl Layer {
    /// How it takes one of the host's maps.
    fn take(&self, map: &HostShadowMap) -> Constants {
        let hosts = map.clip_from_offset(self.origin);
        let ours_from_hosts = self.clip_from_offset.as_dmat4() * hosts.inverse();
        // Ours falls away from the light. This is how it changes as the host's rises.
        let [middle, deeper] = [ours_from_hosts.w_axis, ours_from_hosts.z_axis];
        let cleared_depth = match self.cascade {
            Some(_) => f32::from(deeper.z * middle.w < 0.0),
            // At a perspective's eye, only clip z is not zero, and it lies before the near plane.
            None => f32::from(hosts.w_axis.z < 0.0),
        };
        Constants {
            ours_from_hosts: ours_from_hosts.as_mat4(),
            corner: map.image.rect.origin.as_vec2(),
            size: map.image.rect.size.as_vec2(),
            cleared_depth,
            // Where a map that is a little astray errs least.
            outline_depth: if self.cascade.is_some() { 0.5 } else { cleared_depth },
            depth_steps: if self.cascade.is_some() { u16::MAX.into() } else { 0.0 },
            padding: 0.0,
        }
    }
}

fn check_shadow(shadow: &HostShadow<'_>, light: &Light) -> Result {
    check::that(light.shadows, "shadows.light", shadow.light, "a light whose `shadows` is on")?;
    check::within("shadows.cascade_fade", shadow.cascade_fade, 0.0, 0.5)?;
    for map in shadow.maps {
        check::coordinate("shadows.maps.origin", map.origin)?;
        let matrix = map.clip_from_world;
        let holds = matrix.is_finite() && matrix.as_dmat4().inverse().is_finite();
        check::that(holds, "shadows.maps.clip_from_world", matrix.to_cols_array(), "invertible")?;
    }
    if light.is_directional() {
        return lent_cascades::check(shadow.maps, light.direction);
    }

    let count = shadow.maps.len();
    let allowed = format_args!("from 1 to {MOST_LAMP_MAPS} for a lamp");
    check::that((1..=MOST_LAMP_MAPS).contains(&count), "shadows.maps.len()", count, allowed)?;
    for map in shadow.maps {
        // Far from the origin, a matrix in `f32` cannot do better.
        let rounding = 1e-6 * f64::from(light.position.distance(map.origin));
        let holds = eye_distance(&map.clip_from_offset(light.position)) <= MOST_STRAY + rounding;
        let allowed = format_args!("a perspective from its lamp's position, {}", light.position);
        let shown = map.clip_from_world.to_cols_array();
        check::that(holds, "shadows.maps.clip_from_world", shown, allowed)?;
    }
    Ok(())
}

/// Metres from the origin of a projection's offsets to its eye. Not finite if it is orthographic.
fn eye_distance(clip_from_offset: &DMat4) -> f64 {
    let eye = clip_from_offset.inverse().z_axis;
    (eye.truncate() / eye.w).length()
}
