//! Twins of the GLSL structs, and the packing of a scene into them.

#![forbid(unsafe_code)]

pub(crate) mod features;
pub(crate) mod light;
pub(crate) mod mask;
pub(crate) mod material;
pub(crate) mod mesh;
pub(crate) mod object;
pub(crate) mod output;
pub(crate) mod paint;
pub(crate) mod twins;
mod version;
pub(crate) mod view;
pub(crate) mod zone;

pub(crate) use self::twins::twins;
pub use self::{
    object::{Bounds, Classification},
    output::DebugView,
    version::SHADER_VERSION,
};

/// Distances at or past this stand for infinity, which shaders cannot always be trusted with.
pub(crate) const ENDLESS: f32 = 1e18;

/// Declares bits that the shaders also declare, with the prefix in quotes, in a module of their own.
macro_rules! bits {
    ($(#[$doc:meta])* $visibility:vis mod $module:ident as $prefix:literal { $($name:ident = $bit:literal,)* }) => {
        $(#[$doc])*
        $visibility mod $module {
            $(pub const $name: u32 = 1 << $bit;)*

            #[cfg(test)]
            pub const NAMES: &[(&str, u32)] = &[$((concat!($prefix, stringify!($name)), $bit),)*];
        }
    };
}
pub(crate) use bits;

/// `bit` if `condition` holds, else nothing.
pub(crate) const fn bit_if(condition: bool, bit: u32) -> u32 {
    if condition { bit } else { 0 }
}
