//! The shadow maps that a host lends to a view of its own G-buffer.

use zonelight::{HostShadow, HostShadowMap};

use super::image::{self, ZlImage};
use crate::prelude::*;

/// One of your depth maps: a cascade, a spot light's map, or a face of a point light's.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ZlShadowMap {
    pub size: u32,
    /// With standard or reversed depth. A sun's is orthographic along its direction, and a lamp's
    /// is a perspective from its position.
    pub clip_from_world: ZlMatrix,
    /// Taken from a point before the matrix, for an engine that draws relative to its camera.
    pub origin: ZlVec3,
    /// For a cascade: the view depth in metres at which the next takes over.
    pub end: f32,
    /// It is sampled, and was cleared to its far value. Its `rect` is the map, so maps may share
    /// an atlas, with the same states each time.
    pub image: *const ZlImage,
}

/// One light's shadow, as you drew it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ZlShadow {
    pub size: u32,
    /// Its texels have changed since it was last lent. Clear it to save copying them.
    pub changed: ZlBool,
    /// The last share of each cascade's depth, over which it fades into the next.
    pub cascade_fade: f32,
    /// It has `shadows` on.
    pub light: ZlId,
    /// A sun's one to four cascades, nearest first, or a lamp's one to six maps.
    pub maps: *const ZlShadowMap,
    pub map_count: usize,
}

growable!(ZlShadowMap, ZlShadow);

impl Default for ZlShadowMap {
    fn default() -> Self {
        Self {
            size: 0,
            clip_from_world: ZlMatrix::default(),
            origin: ZlVec3::default(),
            end: f32::INFINITY,
            image: std::ptr::null(),
        }
    }
}

impl Default for ZlShadow {
    fn default() -> Self {
        Self {
            size: 0,
            changed: true.into(),
            cascade_fade: 0.0,
            light: ZlId::default(),
            maps: std::ptr::null(),
            map_count: 0,
        }
    }
}

/// Holds a view's shadows while it is started, and their memory between views.
#[derive(Default)]
pub(super) struct ShadowRoom {
    shadows: Vec<HostShadow<'static>>,
    /// Those of every shadow, which borrows them.
    maps: Vec<HostShadowMap>,
}

impl ShadowRoom {
    pub unsafe fn fill(
        &mut self,
        first: *const ZlShadow,
        count: usize,
    ) -> Result<&[HostShadow<'_>]> {
        self.shadows.clear();
        self.maps.clear();
        for shadow in growable::read_array(first, count, "shadows") {
            let shadow = shadow?;
            for map in growable::read_array(shadow.maps, shadow.map_count, "maps") {
                let map = map?;
                let image = image::read(map.image, "a shadow map's image")?;
                let lent = HostShadowMap::new(image, map.clip_from_world.into());
                self.maps.push(lent.with_origin(map.origin).with_end(map.end));
            }
        }

        // The borrow lasts no longer than it should: the maps stay where they are until the
        // shadows have been cleared.
        let mut rest: &'static [HostShadowMap] = &*std::ptr::from_ref(self.maps.as_slice());
        for shadow in growable::read_array(first, count, "shadows") {
            let shadow = shadow?;
            let maps;
            (maps, rest) = rest.split_at(shadow.map_count);
            let lent = HostShadow::new(shadow.light.handle()?, maps)
                .with_changed(shadow.changed.is_true())
                .with_cascade_fade(shadow.cascade_fade);
            self.shadows.push(lent);
        }
        Ok(&self.shadows)
    }
}

/// A map that has no end. Give it an image and a matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_shadow_map_init(shadow_map: *mut ZlShadowMap, size: usize) -> ZlStatus {
    growable::init(shadow_map, size)
}

/// Changed, and with no fade between cascades. Give it a light and its maps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_shadow_init(shadow: *mut ZlShadow, size: usize) -> ZlStatus {
    growable::init(shadow, size)
}
