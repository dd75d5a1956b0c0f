//! Bounced light in a zone: what to bake, and what was baked.

use std::{fmt, sync::Arc};

use glam::{UVec3, Vec3};

use super::{Aabb, Zone, check, error::Result, limits, setters::setters};

/// A grid of light probes through a zone, which adds the light that other surfaces bounce to its
/// ambient. It does nothing until it is baked: see the `bake` module.
///
/// ```
/// use zonelight::{Probes, Transform, Zone};
///
/// let hall = Zone::new(Transform::default(), [12.0, 4.0, 8.0]).with_probes(Probes::new(0.5));
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Probes {
    /// The most metres from one probe to the next.
    pub spacing: f32,
    /// Paths traced from each probe, at least. More give less noise, and take longer.
    pub rays: u32,
    /// The light that it shows.
    pub baked: Option<ProbeGrid>,
    /// Another bake of the same zone and spacing, such as by night.
    pub second: Option<ProbeGrid>,
    /// From 0, which shows `baked`, to 1, which shows `second`. Changing it uploads no probes.
    pub fade: f32,
}

setters!(Probes {
    with_rays => rays: u32,
    with_baked => Some baked: ProbeGrid,
    with_second => Some second: ProbeGrid,
    with_fade => fade: f32,
});

impl Probes {
    /// Probes that are yet to be baked.
    pub fn new(spacing: f32) -> Self {
        Self { spacing, rays: 1536, baked: None, second: None, fade: 0.0 }
    }

    /// Where a bake of `zone` would put them: from face to face of its box, and through its blend.
    pub(crate) fn lattice(&self, zone: &Zone) -> Lattice {
        let scale = zone.transform.scale.abs();
        let widths = zone.blend_faces.unwrap_or([zone.blend; 6]);
        let [left, right, bottom, top, back, front] =
            if zone.blend_inward { [0.0; 6] } else { widths };
        let min = zone.bounds.min * scale - Vec3::new(left, bottom, back);
        let max = zone.bounds.max * scale + Vec3::new(right, top, front);
        // A flat zone still gets cells of some depth.
        let lacking = (self.spacing / 4.0 - (max - min)).max(Vec3::ZERO) / 2.0;
        let cells = ((max - min) / self.spacing - 1e-3).ceil().clamp(Vec3::ONE, Vec3::splat(1e6));
        Lattice {
            span: Aabb::new((min - lacking) / scale, (max + lacking) / scale),
            counts: cells.as_uvec3() + 1,
        }
    }

    pub(crate) fn check(&self, zone: &Zone) -> Result {
        check::within("probes.spacing", self.spacing, 0.01, limits::DISTANCE)?;
        let (count, most) = (self.lattice(zone).len(), limits::PROBES);
        let allowed = format_args!("wider: that makes {count} probes, and a zone may have {most}");
        check::that(count <= most as u64, "probes.spacing", self.spacing, allowed)?;
        let allowed = format_args!("from 1 to {}", limits::PROBE_RAYS);
        let holds = (1..=limits::PROBE_RAYS).contains(&self.rays);
        check::that(holds, "probes.rays", self.rays, allowed)?;
        check::share("probes.fade", self.fade)?;
        let Some(second) = &self.second else { return Ok(()) };
        let matches = self.baked.as_ref().is_some_and(|it| it.lattice == second.lattice);
        check::that(matches, "probes.second", second, "of the same size and spacing as `baked`")
    }
}

impl Default for Probes {
    /// A metre apart.
    fn default() -> Self {
        Self::new(1.0)
    }
}

/// Where a zone's probes lie.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lattice {
    /// From the first to the last, in the zone's own space.
    pub span: Aabb,
    /// At least two along each axis. They are numbered with x running fastest.
    pub counts: UVec3,
}

impl Lattice {
    pub fn len(&self) -> u64 {
        self.counts.as_u64vec3().element_product()
    }

    /// From one probe to the next, in the zone's own space.
    pub fn cell(&self) -> Vec3 {
        self.span.size() / (self.counts - 1).as_vec3()
    }

    /// How a probe's number changes along each axis.
    pub fn strides(&self) -> UVec3 {
        UVec3::new(1, self.counts.x, self.counts.x * self.counts.y)
    }
}

/// One probe, as `probes.glsl` reads it.
#[derive(Debug, Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Probe {
    /// What a white surface reflects, in RGB9E5, as it faces each cell of a 3 x 3 x 3 block from
    /// the middle one.
    pub light: [u32; 27],
    pub reserved: u32,
    /// The probe sees no point behind any of these. Each is four signed bytes: a normal, and an
    /// offset from the probe's place, in cells.
    pub planes: [u32; 4],
}

/// One zone's baked probes. It is cheap to clone, and moves with whatever zone holds it.
#[derive(Clone)]
pub struct ProbeGrid {
    pub(crate) lattice: Lattice,
    pub(crate) probes: Arc<[Probe]>,
}

impl ProbeGrid {
    /// How many probes lie along each of the zone's axes.
    pub fn counts(&self) -> UVec3 {
        self.lattice.counts
    }

    /// What it takes in memory, and again on a device.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.probes)
    }
}

impl PartialEq for ProbeGrid {
    fn eq(&self, other: &Self) -> bool {
        self.lattice == other.lattice
            && (Arc::ptr_eq(&self.probes, &other.probes) || self.probes == other.probes)
    }
}

impl fmt::Debug for ProbeGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} probes", self.counts())
    }
}
