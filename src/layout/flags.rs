//! Sets of bits that the shaders also declare.

use bitflags::Flags;

/// Declares such a set, with the prefix that its names have in the shaders. A test holds each bit
/// to them.
macro_rules! flags {
    (
        $(#[$doc:meta])*
        $visibility:vis struct $name:ident($word:ty) as $prefix:literal {
            $($flag:ident = $bit:literal,)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        $visibility struct $name($word);

        bitflags::bitflags! {
            impl $name: $word {
                $(const $flag = 1 << $bit;)*
            }
        }

        $crate::layout::twins::glsl_types!($name as "uint");

        impl $name {
            #[cfg(test)]
            pub const NAMES: &[(&str, u32)] = &[$((concat!($prefix, stringify!($flag)), $bit),)*];

            /// These bits if `condition` holds, and otherwise none.
            #[allow(dead_code)]
            pub const fn when(self, condition: bool) -> Self {
                if condition { self } else { Self::empty() }
            }
        }
    };
}
pub(crate) use flags;

/// Keeps the union of many slots' flags as they change.
#[derive(Debug, Default)]
pub struct Tally<F> {
    pub any: F,
    by_slot: Vec<F>,
    /// For each flag, the slots that have it.
    counts: Vec<u32>,
}

impl<F: Flags + Copy + PartialEq> Tally<F> {
    pub fn set(&mut self, slot: u32, new: F) {
        let slot = slot as usize;
        let old = self.by_slot.get(slot).copied().unwrap_or(F::empty());
        if old == new {
            return;
        }
        self.by_slot.resize(self.by_slot.len().max(slot + 1), F::empty());
        self.by_slot[slot] = new;
        self.counts.resize(F::FLAGS.len(), 0);
        for (count, flag) in self.counts.iter_mut().zip(F::FLAGS) {
            let flag = *flag.value();
            *count = *count + u32::from(new.contains(flag)) - u32::from(old.contains(flag));
            self.any.set(flag, *count > 0);
        }
    }
}
