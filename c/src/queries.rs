//! Gameplay's questions about zones and masks, answered on the CPU.

use zonelight::{Queries, Query};

use crate::{prelude::*, scene::look::ZlLook};

/// Answers questions about one scene, with no GPU. It catches up with each edit at a cost that
/// follows the edit, so keep it. Give each thread that asks its own.
///
/// A zone of no id is the default zone, and a mask of no id is the scene's first.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlQueries {
    pub key: u64,
}

handle!(ZlQueries, HeldQueries, "queries handle");

pub struct HeldQueries {
    scene: ZlScene,
    queries: Queries,
}

/// What holds at a point.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlSample {
    pub size: u32,
    /// Ambient, fog and haze are blended between the zones there. The rest is the best zone's.
    pub look: ZlLook,
}

growable!(ZlSample);

impl ZlQueries {
    pub(crate) fn ask<T>(self, question: impl FnOnce(Query<'_>) -> Result<T>) -> Result<T> {
        let HeldQueries { scene, queries } = &mut *self.write()?;
        let scene = scene.read()?;
        question(queries.of(&scene))
    }

    pub(crate) fn scene(self) -> Result<ZlScene> {
        Ok(self.write()?.scene)
    }

    /// The body of a call that gives one value.
    unsafe fn answer<T>(
        self,
        answer: *mut T,
        question: impl FnOnce(Query<'_>) -> Result<T>,
    ) -> ZlStatus {
        entry(|| Output::new(answer, "the answer")?.set(self.ask(question)?))
    }
}

fn of_mask(query: Query<'_>, mask: ZlId) -> Result<Query<'_>> {
    match mask.optional_handle()? {
        Some(mask) => Ok(query.for_mask(mask)?),
        None => Ok(query),
    }
}

/// Creates the queries of a scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_queries_create(scene: ZlScene, queries: *mut ZlQueries) -> ZlStatus {
    entry(|| {
        let output = Output::new(queries, "queries")?;
        scene.read()?;
        output.set(ZlQueries::create(HeldQueries { scene, queries: Queries::new() }))
    })
}

/// Destroys them, before or after their scene.
#[unsafe(no_mangle)]
pub extern "C" fn zl_queries_destroy(queries: ZlQueries) -> ZlStatus {
    entry(|| queries.destroy())
}

/// The best zone that holds a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_queries_zone_at(
    queries: ZlQueries,
    point: ZlVec3,
    zone: *mut ZlId,
) -> ZlStatus {
    queries.answer(zone, |query| Ok(ZlId::of_optional(query.zone_at(point))))
}

/// Lists every zone that holds a point, best first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_queries_zones_at(
    queries: ZlQueries,
    point: ZlVec3,
    zones: *mut ZlId,
    capacity: usize,
    count: *mut usize,
) -> ZlStatus {
    entry(|| {
        queries.ask(|query| {
            pointers::fill(query.zones_at(point).map(ZlId::of), zones, capacity, count)
        })
    })
}

/// An object's zone, as the GPU finds it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_queries_zone_of(
    queries: ZlQueries,
    object: ZlId,
    zone: *mut ZlId,
) -> ZlStatus {
    queries.answer(zone, |query| Ok(ZlId::of_optional(query.zone_of(object.handle()?)?)))
}

/// The light and air at a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_queries_look_at(
    queries: ZlQueries,
    point: ZlVec3,
    sample: *mut ZlSample,
    size: usize,
) -> ZlStatus {
    entry(|| {
        let destination = Destination::new(sample, size)?;
        let look = queries.ask(|query| Ok(query.look_at(point)))?;
        destination.write(ZlSample { look: Twin::from_rust(&look), ..ZlSample::default() })
    })
}

/// The mask that a camera with `view_mask` takes at a point, or no id if it takes none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_queries_mask_at(
    queries: ZlQueries,
    point: ZlVec3,
    view_mask: u32,
    mask: *mut ZlId,
) -> ZlStatus {
    queries.answer(mask, |query| Ok(ZlId::of_optional(query.mask_at(point, view_mask))))
}

/// How lit a mask is at a point of the ground, from 0 to 1. In a scene with no mask, it is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_queries_lit(
    queries: ZlQueries,
    mask: ZlId,
    point: ZlVec2,
    lit: *mut f32,
) -> ZlStatus {
    queries.answer(lit, |query| {
        let unreadable =
            || Error::invalid("this mask is the host's image, which the CPU cannot read");
        of_mask(query, mask)?.lit(point).ok_or_else(unreadable)
    })
}

/// How explored a point of the ground is, from 0 to 1. From 0.5, it has been seen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_queries_explored(
    queries: ZlQueries,
    mask: ZlId,
    point: ZlVec2,
    explored: *mut f32,
) -> ZlStatus {
    queries.answer(explored, |query| Ok(of_mask(query, mask)?.explored(point)))
}

/// Whether the masks of a camera with `view_mask` light an object's centre, or its group's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_queries_in_sight(
    queries: ZlQueries,
    object: ZlId,
    view_mask: u32,
    in_sight: *mut ZlBool,
) -> ZlStatus {
    queries.answer(in_sight, |query| Ok(query.in_sight(object.handle()?, view_mask)?.into()))
}

/// Whether `hide_in_dark` or `hide_until_explored` hides an object from such a camera.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_queries_is_hidden(
    queries: ZlQueries,
    object: ZlId,
    view_mask: u32,
    is_hidden: *mut ZlBool,
) -> ZlStatus {
    queries.answer(is_hidden, |query| Ok(query.is_hidden(object.handle()?, view_mask)?.into()))
}

/// Draws how lit each place looks, with a byte for each texel of `extent`, in rows from -z.
/// It spans the mask's explored map if it has one, or else the mask.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_queries_minimap(
    queries: ZlQueries,
    mask: ZlId,
    extent: ZlExtent,
    texels: *mut u8,
    texel_bytes: usize,
) -> ZlStatus {
    entry(|| {
        let texels = pointers::checked(texels, "texels")?;
        let needed = u64::from(extent.width) * u64::from(extent.height);
        if texel_bytes as u64 != needed {
            let message = format_args!("texel_bytes is {texel_bytes}, but must be {needed}");
            return Err(Error::invalid(message));
        }
        let map = queries.ask(|query| Ok(of_mask(query, mask)?.minimap(extent)?))?;
        texels.as_ptr().copy_from(map.bytes()[..texel_bytes].as_ptr(), texel_bytes);
        Ok(())
    })
}

/// Adds whatever is lit now to every mask's explored map. It edits the scene. Call it once a step,
/// after moving shapes and walls.
#[unsafe(no_mangle)]
pub extern "C" fn zl_queries_explore(queries: ZlQueries) -> ZlStatus {
    entry(|| {
        let HeldQueries { scene, queries } = &mut *queries.write()?;
        Ok(queries.explore_all(scene.write()?.edit()?)?)
    })
}
