//! The ways a resource is used, and the barrier that each change of use needs.

use std::cell::Cell;

use ash::vk::{AccessFlags2 as A, ImageLayout as L, PipelineStageFlags2 as S};

/// One use of a buffer or image. A buffer ignores the layout.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Access {
    pub stages: S,
    pub access: A,
    pub layout: L,
}

macro_rules! accesses {
    ($(
        $(#[$doc:meta])*
        $name:ident: $($stage:ident)|+, $($access:ident)|+, $layout:ident;
    )*) => {
        impl Access {$(
            $(#[$doc])*
            pub const $name: Self = Self {
                stages: S::from_raw($(S::$stage.as_raw())|+),
                access: A::from_raw($(A::$access.as_raw())|+),
                layout: L::$layout,
            };
        )*}
    };
}

accesses! {
    /// By any shader, so that one barrier after a write serves every later pass, and the host's.
    SHADER_READ:
        VERTEX_SHADER | FRAGMENT_SHADER | COMPUTE_SHADER, SHADER_READ, SHADER_READ_ONLY_OPTIMAL;
    SHADER_WRITE: FRAGMENT_SHADER | COMPUTE_SHADER, SHADER_READ | SHADER_WRITE, GENERAL;
    DRAW_INPUT:
        DRAW_INDIRECT | VERTEX_INPUT,
        INDIRECT_COMMAND_READ | INDEX_READ | VERTEX_ATTRIBUTE_READ,
        UNDEFINED;
    COLOR_ATTACHMENT:
        COLOR_ATTACHMENT_OUTPUT,
        COLOR_ATTACHMENT_READ | COLOR_ATTACHMENT_WRITE,
        COLOR_ATTACHMENT_OPTIMAL;
    DEPTH_ATTACHMENT:
        EARLY_FRAGMENT_TESTS | LATE_FRAGMENT_TESTS,
        DEPTH_STENCIL_ATTACHMENT_READ | DEPTH_STENCIL_ATTACHMENT_WRITE,
        DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    TRANSFER_READ: ALL_TRANSFER, TRANSFER_READ, TRANSFER_SRC_OPTIMAL;
    TRANSFER_WRITE: ALL_TRANSFER, TRANSFER_WRITE, TRANSFER_DST_OPTIMAL;
    HOST_READ: HOST, HOST_READ, UNDEFINED;
}

impl Access {
    fn writes(&self) -> bool {
        let writes =
            A::SHADER_WRITE | A::COLOR_ATTACHMENT_WRITE | A::DEPTH_STENCIL_ATTACHMENT_WRITE;
        self.access.intersects(writes | A::TRANSFER_WRITE)
    }

    fn with(self, other: Self) -> Self {
        Self { stages: self.stages | other.stages, access: self.access | other.access, ..other }
    }
}

/// A resource's last write, with its layout, and the reads that have since waited for it.
#[derive(Debug, Default)]
pub struct Tracker(Cell<(Access, Access)>);

impl Tracker {
    /// For a resource that someone else last used as `before`.
    pub fn after(before: Access) -> Self {
        Self(Cell::new((before, Access::default())))
    }

    /// For an image that someone else has made ready for shaders to read.
    pub fn readable() -> Self {
        let read = Access::SHADER_READ;
        Self(Cell::new((Access { access: A::NONE, ..read }, read)))
    }

    /// What a barrier must wait for, to follow every use so far.
    pub fn uses(&self) -> Access {
        let (write, reads) = self.0.get();
        Access { stages: write.stages | reads.stages, ..write }
    }

    /// Notes a use, and gives the two sides of the barrier before it, if it needs one.
    pub fn advance(&self, next: Access) -> Option<[Access; 2]> {
        let (write, reads) = self.0.get();
        let earlier = self.uses();
        if next.writes() {
            self.0.set((next, Access::default()));
            return Some([earlier, next]);
        }
        if next.layout != write.layout {
            // The transition is itself a write, which later readers wait for through this one.
            self.0.set((Access { access: A::NONE, ..next }, next));
            return Some([earlier, next]);
        }
        if reads.stages.contains(next.stages) && reads.access.contains(next.access) {
            return None;
        }
        self.0.set((write, reads.with(next)));
        Some([write, reads.with(next)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_wait_once_and_a_write_waits_for_them_all() {
        let buffer = |access| Access { layout: L::UNDEFINED, ..access };
        let tracker = Tracker::after(buffer(Access::TRANSFER_WRITE));
        assert!(tracker.advance(buffer(Access::SHADER_READ)).is_some());
        assert!(tracker.advance(buffer(Access::SHADER_READ)).is_none());
        let [before, _] = tracker.advance(buffer(Access::DRAW_INPUT)).unwrap();
        assert_eq!(before.access, A::TRANSFER_WRITE);
        let [before, _] = tracker.advance(buffer(Access::SHADER_WRITE)).unwrap();
        assert!(before.stages.contains(S::VERTEX_SHADER | S::DRAW_INDIRECT | S::ALL_TRANSFER));
    }
}
