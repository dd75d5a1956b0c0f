//! Twins: Rust structs that the shaders also declare. `passes/reflection.rs` compares each member's
//! name, offset and type with the SPIR-V.

#[cfg(test)]
pub(crate) use self::description::{GlslType, Member, Twin};

/// Declares twins of the GLSL structs named in quotes. `Pod` refuses implicit padding.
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

            $crate::layout::twins::glsl_types!($name as $glsl);
        )*

        #[cfg(test)]
        pub(crate) const TWINS: &[$crate::layout::twins::Twin] =
            &[$($crate::layout::twins::twin!($name as $glsl { $($field: $type),* })),*];
    };
}
pub(crate) use twins;

/// Lets Rust types be members of a twin: `glsl_types!(Flags as "uint");`.
macro_rules! glsl_types {
    ($($type:ty as $glsl:literal),* $(,)?) => {$(
        #[cfg(test)]
        impl $crate::layout::twins::GlslType for $type {
            fn glsl_type() -> String {
                $glsl.into()
            }
        }
    )*};
}
pub(crate) use glsl_types;

glsl_types!(f32 as "float", u32 as "uint", i32 as "int", glam::Mat4 as "mat4");
glsl_types!(glam::Vec2 as "vec2", glam::Vec3 as "vec3", glam::Vec4 as "vec4");
glsl_types!(glam::UVec2 as "uvec2", glam::UVec3 as "uvec3", glam::UVec4 as "uvec4");
// The shaders unpack 16-bit values from words.
glsl_types!(glam::IVec2 as "ivec2", [u16; 4] as "uvec2", [half::f16; 16] as "uint[8]");
glsl_types!([half::f16; 2] as "uint");

/// The [`Twin`] of a struct that is already declared.
#[cfg(test)]
macro_rules! twin {
    ($name:ident as $glsl:literal { $($field:ident: $type:ty),* }) => {
        $crate::layout::twins::Twin {
            name: $glsl,
            size: size_of::<$name>(),
            members: &[$($crate::layout::twins::Member {
                name: stringify!($field),
                offset: std::mem::offset_of!($name, $field),
                glsl_type: <$type as $crate::layout::twins::GlslType>::glsl_type,
            }),*],
        }
    };
}
#[cfg(test)]
pub(crate) use twin;

#[cfg(test)]
mod description {
    pub struct Twin {
        /// In GLSL.
        pub name: &'static str,
        pub size: usize,
        pub members: &'static [Member],
    }

    pub struct Member {
        pub name: &'static str,
        pub offset: usize,
        pub glsl_type: fn() -> String,
    }

    pub trait GlslType {
        /// As GLSL spells it: `vec3`, `ZlSun[64]`.
        fn glsl_type() -> String;
    }

    impl<T: GlslType, const LENGTH: usize> GlslType for [T; LENGTH] {
        fn glsl_type() -> String {
            format!("{}[{LENGTH}]", T::glsl_type())
        }
    }
}
