//! Twins of the GLSL structs, and the packing of a scene into them.

#![forbid(unsafe_code)]

pub(crate) mod features;
mod flags;
pub(crate) mod light;
pub(crate) mod mask;
pub(crate) mod material;
pub(crate) mod mesh;
pub(crate) mod object;
pub(crate) mod output;
pub(crate) mod paint;
pub(crate) mod view;
pub(crate) mod zone;

pub(crate) use self::flags::{Tally, flags};
pub use self::{
    object::{Bounds, Classification},
    output::DebugView,
};

/// Distances at or past this stand for infinity, which shaders cannot always be trusted with.
pub(crate) const ENDLESS: f32 = 1e18;

/// A struct's GLSL name, size, and each member's name and offset.
#[cfg(test)]
pub(crate) type Twin = (&'static str, usize, &'static [(&'static str, usize)]);

/// Declares structs that the shaders also declare, under the names in quotes. A test holds each
/// member to the SPIR-V, and `Pod` refuses any padding that is not written out.
macro_rules! twins {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident as $glsl:literal {
            $($(#[$doc:meta])* $access:vis $field:ident: $type:ty,)*
        }
    )*) => {
        $(
            $(#[$attribute])*
            #[derive(Debug, Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            #[repr(C)]
            $visibility struct $name {
                $($(#[$doc])* $access $field: $type,)*
            }
        )*

        #[cfg(test)]
        pub(crate) const TWINS: &[$crate::layout::Twin] = &[$((
            $glsl,
            size_of::<$name>(),
            &[$((stringify!($field), std::mem::offset_of!($name, $field)),)*],
        ),)*];
    };
}
pub(crate) use twins;
