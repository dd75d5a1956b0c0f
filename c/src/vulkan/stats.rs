//! What a frame cost.

use std::{collections::HashMap, ffi::CString};

use zonelight::Stats;

use super::allocator::ZlMemoryUse;
use crate::prelude::*;

/// How long a pass took on the GPU, summed over a frame's views.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ZlPassTime {
    pub name: *const c_char,
    pub milliseconds: f32,
}

/// The device memory that is held for one use.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ZlMemoryHeld {
    pub purpose: ZlMemoryUse,
    pub bytes: u64,
}

/// What the last frame cost. Figures from the GPU are those of the last frame known to have
/// finished. The arrays last until the stats are next got.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlStats {
    pub size: u32,
    /// CPU time from the frame's beginning to its finish.
    pub record_milliseconds: f32,
    /// Objects classified because they were new or changed.
    pub classified: u32,
    /// From the GPU: objects classified because a zone near them changed.
    pub reclassified: u32,
    /// From the GPU: pixels whose ray crossed more zones of haze than count.
    pub haze_dropped: u32,
    /// From the GPU: objects in view that others hid.
    pub occluded: u32,
    pub painted_texels: u32,
    /// Or copied from yours.
    pub shadow_maps_drawn: u32,
    /// Lights in view whose shadows did not fit.
    pub shadows_over_budget: u32,
    pub draw_calls: u32,
    /// In all frames so far.
    pub pipelines_built: u32,
    /// Those for which a slower one stood in. Preparing again builds them.
    pub pipelines_lacking: u32,
    pub uploaded_bytes: u64,
    /// Of meshes and textures that wait for a later frame. The picture is whole only at 0.
    pub waiting_bytes: u64,
    /// From the GPU, in the order in which they ran.
    pub passes: *const ZlPassTime,
    pub pass_count: usize,
    /// Meshes, and then textures, that are released and not on the device, or have not been lent.
    pub missing: *const ZlId,
    pub missing_count: usize,
    pub memory: *const ZlMemoryHeld,
    pub memory_count: usize,
}

fields!(
    ZlStats,
    Stats {
        classified,
        reclassified,
        haze_dropped,
        occluded,
        painted_texels,
        shadow_maps_drawn,
        shadows_over_budget,
        draw_calls,
        pipelines_built,
        pipelines_lacking,
        uploaded_bytes,
        waiting_bytes,
    }
);

growable!(ZlStats);

impl Default for ZlStats {
    fn default() -> Self {
        Self::zeroed()
    }
}

/// What a [`ZlStats`] points to.
#[derive(Default)]
pub(super) struct StatsArrays {
    pass_names: HashMap<&'static str, CString>,
    passes: Vec<ZlPassTime>,
    missing: Vec<ZlId>,
    memory: Vec<ZlMemoryHeld>,
}

// SAFETY: its only pointers are into its own names.
unsafe impl Send for StatsArrays {}

impl StatsArrays {
    pub fn describe(&mut self, stats: &Stats) -> ZlStats {
        self.passes.clear();
        for pass in &stats.passes {
            let name = self.pass_names.entry(pass.name);
            let name = name.or_insert_with(|| pointers::c_string(pass.name)).as_ptr();
            self.passes.push(ZlPassTime { name, milliseconds: pass.milliseconds });
        }
        self.missing.clear();
        self.missing.extend(stats.missing_meshes.iter().copied().map(ZlId::of));
        self.missing.extend(stats.missing_textures.iter().copied().map(ZlId::of));
        self.memory.clear();
        for &(purpose, bytes) in &stats.memory {
            self.memory.push(ZlMemoryHeld { purpose: Twin::from_rust(&purpose), bytes });
        }

        ZlStats {
            record_milliseconds: stats.record_time.as_secs_f32() * 1000.0,
            passes: self.passes.as_ptr(),
            pass_count: self.passes.len(),
            missing: self.missing.as_ptr(),
            missing_count: self.missing.len(),
            memory: self.memory.as_ptr(),
            memory_count: self.memory.len(),
            ..ZlStats::with_fields_of(stats)
        }
    }
}
