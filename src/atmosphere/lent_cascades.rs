//! Fits our cascades to a host's. Where the host's are square and share their axes, as they usually
//! are and do, each of its texels is one of ours.

use glam::{DMat4, DVec2, DVec3, DVec4, Vec3, Vec4};

use crate::{
    error::Result,
    host::HostShadowMap,
    rules::{
        shadow::{CASCADES, Cascade, CascadeDepths},
        view_projection::ViewProjection,
    },
    scene::check,
};

/// Degrees by which a host's cascade may look away from its sun.
const MOST_TILT: f64 = 0.25;
/// How much deeper a cascade is than the slice of the view that it shadows.
const DEPTH_SLACK: f64 = 1.25;

/// The box that one of our cascades spans, from the eye and along the sun's axes.
struct Span {
    center: DVec3,
    half_width: f64,
    half_depth: f64,
}

pub fn check(maps: &[HostShadowMap], direction: Vec3) -> Result {
    let count = maps.len();
    let allowed = format_args!("from 1 to {CASCADES} for a sun");
    check::that((1..=CASCADES).contains(&count), "shadows.maps.len()", count, allowed)?;
    let mut start = 0.0;
    for map in maps {
        let allowed = format_args!("beyond {start}, since cascades come nearest first");
        check::that(map.end > start, "shadows.maps.end", map.end, allowed)?;
        start = map.end;

        let matrix = map.clip_from_world.as_dmat4();
        let axis = matrix.row(0).truncate().cross(matrix.row(1).truncate()).normalize();
        let is_along = axis.dot(direction.as_dvec3().normalize()).abs();
        let is_orthographic = matrix.row(3).truncate() == DVec3::ZERO && matrix.w_axis.w > 0.0;
        let holds = is_orthographic && is_along >= MOST_TILT.to_radians().cos();
        let allowed = format_args!("orthographic along its sun's direction, {direction}");
        let shown = map.clip_from_world.to_cols_array();
        check::that(holds, "shadows.maps.clip_from_world", shown, allowed)?;
    }
    Ok(())
}

/// With fewer than four maps, the last end is repeated, which leaves the rest no depth to shadow.
pub fn depths(projection: &ViewProjection, maps: &[HostShadowMap]) -> CascadeDepths {
    let end = |index: usize| maps[index.min(maps.len() - 1)].end.min(projection.far);
    CascadeDepths { zero: 0.0, ends: std::array::from_fn(end) }
}

/// `maps` have been checked. `fade` is the share of each that the next covers too.
pub fn fit(
    projection: &ViewProjection,
    maps: &[HostShadowMap],
    direction: Vec3,
    fade: f32,
) -> [Cascade; CASCADES] {
    let to_sun = -direction.as_dvec3().normalize();
    let first = maps[0].clip_from_world.as_dmat4();
    let right = first.row(0).truncate().reject_from_normalized(to_sun).normalize();
    let up = to_sun.cross(right);
    let up = up * up.dot(first.row(1).truncate()).signum();
    let axes = [right, up, to_sun].map(|axis| axis.extend(0.0));
    let sun_from_offset = DMat4::from_cols(axes[0], axes[1], axes[2], DVec4::W).transpose();

    let ends = depths(projection, maps).ends;
    let spans: [Span; CASCADES] = std::array::from_fn(|index| {
        let index = index.min(maps.len() - 1);
        let start = index.checked_sub(1).map_or(0.0, |last| ends[last] * (1.0 - fade));
        let slice = [start, ends[index]].map(|depth| projection.corners(depth));
        let heights = slice.as_flattened().iter().map(|corner| to_sun.dot(corner.as_dvec3()));
        let sun_from_clip =
            sun_from_offset * maps[index].clip_from_offset(projection.eye).inverse();
        Span::new(&sun_from_clip, heights)
    });

    // The shaders give every cascade one ratio of depth to width.
    let depth_ratio =
        spans.iter().map(|span| span.half_depth / span.half_width).fold(1.0, f64::max);
    spans.map(|Span { center, half_width, .. }| {
        let scale = DVec3::new(1.0, 1.0, 0.5 / depth_ratio) / half_width;
        let clip_from_offset = DMat4::from_translation(DVec3::Z / 2.0)
            * DMat4::from_scale(scale)
            * DMat4::from_translation(-center)
            * sun_from_offset;
        // Nothing is culled for it.
        Cascade {
            clip_from_offset: clip_from_offset.as_mat4(),
            receivers: [Vec4::W; 6],
            margin: 0.0,
        }
    })
}

impl Span {
    /// As wide as a host's map, and as deep as the `heights` toward the sun of what it shadows,
    /// so far as the map reaches those.
    fn new(sun_from_clip: &DMat4, heights: impl Iterator<Item = f64> + Clone) -> Self {
        let at = |clip: DVec2| sun_from_clip.project_point3(clip.extend(0.5)).truncate();
        let middle = at(DVec2::ZERO);
        let reach = (at(DVec2::X) - middle).abs() + (at(DVec2::Y) - middle).abs();
        let [near, far] = [DVec3::ZERO, DVec3::Z].map(|clip| sun_from_clip.project_point3(clip).z);
        let heights = heights.map(|height| height.clamp(near.min(far), near.max(far)));
        let low = heights.clone().fold(f64::MAX, f64::min);
        let high = heights.fold(f64::MIN, f64::max);
        Self {
            center: middle.extend(low.midpoint(high)),
            half_width: reach.max_element(),
            half_depth: DEPTH_SLACK * (high - low) / 2.0,
        }
    }
}
