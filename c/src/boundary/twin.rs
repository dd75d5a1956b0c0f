//! Copies values between C's types and Rust's.

use bytemuck::Zeroable;

use super::status::Result;

/// A type of C's that stands for the Rust type `R`.
pub(crate) trait Twin<R> {
    fn from_rust(rust: &R) -> Self;
    fn to_rust(&self) -> Result<R>;
}

/// Copies the fields that a struct of C's shares with one of Rust's, and leaves the others.
pub(crate) trait Fields<R> {
    fn copy_from(&mut self, rust: &R);
    fn copy_to(&self, rust: &mut R) -> Result;

    /// With zeros in the other fields.
    fn with_fields_of(rust: &R) -> Self
    where
        Self: Zeroable,
    {
        let mut this = Self::zeroed();
        this.copy_from(rust);
        this
    }
}

/// Zero is false, and any other value is true.
#[derive(Clone, Copy, Default, PartialEq, Zeroable)]
#[repr(transparent)]
pub struct ZlBool(pub u32);

impl ZlBool {
    pub(crate) fn is_true(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for ZlBool {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl Twin<bool> for ZlBool {
    fn from_rust(rust: &bool) -> Self {
        Self::from(*rust)
    }

    fn to_rust(&self) -> Result<bool> {
        Ok(self.is_true())
    }
}

/// For types that are the same in both languages, or that `From` converts both ways.
macro_rules! plain_twins {
    ($($c:ty => $rust:ty,)*) => {$(
        impl $crate::boundary::twin::Twin<$rust> for $c {
            fn from_rust(rust: &$rust) -> Self {
                Self::from(*rust)
            }

            fn to_rust(&self) -> $crate::boundary::status::Result<$rust> {
                Ok(<$rust>::from(*self))
            }
        }
    )*};
}

plain_twins! {
    u32 => u32,
    i32 => i32,
    u64 => u64,
    f32 => f32,
    f64 => f64,
    [f32; 2] => [f32; 2],
    [f32; 6] => [f32; 6],
}

/// Pairs the constants of a C enum with a Rust enum's variants. C's may hold any number, so it is
/// a struct here.
macro_rules! choices {
    ($c:ident, $rust:ident { $($constant:ident => $variant:ident,)* }) => {
        impl $crate::boundary::twin::Twin<$rust> for $c {
            fn from_rust(rust: &$rust) -> Self {
                match rust {
                    $($rust::$variant => Self::$constant,)*
                    #[allow(unreachable_patterns)]
                    other => unreachable!("{other:?} has no {}", stringify!($c)),
                }
            }

            fn to_rust(&self) -> $crate::boundary::status::Result<$rust> {
                match *self {
                    $(Self::$constant => Ok($rust::$variant),)*
                    Self(other) => Err($crate::boundary::twin::no_such::<Self>(other)),
                }
            }
        }
    };
}

/// As C knows the type.
pub(super) fn name_of<T>() -> &'static str {
    std::any::type_name::<T>().rsplit("::").next().unwrap_or_default()
}

/// The error for a number that is none of an enum's constants.
pub(crate) fn no_such<C>(value: u32) -> super::status::Error {
    super::status::Error::invalid(format_args!("{value} is not a {}", name_of::<C>()))
}

/// Implements [`Fields`]. Each line is one of:
///
/// - `name`, for a field that both structs have;
/// - `name as other`, where Rust calls it `other`;
/// - `name if has_name`, where Rust's is an `Option`. An absent one holds its defaults in C.
macro_rules! fields {
    ($c:ident, $rust:ty { $($name:ident $(as $other:ident)? $(if $flag:ident)?,)* }) => {
        impl $crate::boundary::twin::Fields<$rust> for $c {
            fn copy_from(&mut self, rust: &$rust) {
                $(fields!(@from self, fields!(@place rust, $name $($other)?), $name $($flag)?);)*
            }

            fn copy_to(&self, rust: &mut $rust) -> $crate::boundary::status::Result {
                $(
                    let value = fields!(@to self, $name $($flag)?);
                    let value = value.map_err(|error| error.within(stringify!($name)))?;
                    fields!(@place rust, $name $($other)?) = value;
                )*
                Ok(())
            }
        }
    };
    (@place $rust:ident, $name:ident) => { $rust.$name };
    (@place $rust:ident, $name:ident $other:ident) => { $rust.$other };
    (@from $this:ident, $value:expr, $name:ident) => {
        $this.$name = $crate::boundary::twin::Twin::from_rust(&$value)
    };
    (@from $this:ident, $value:expr, $name:ident $flag:ident) => {{
        $this.$flag = $value.is_some().into();
        let twin = $value.as_ref().map($crate::boundary::twin::Twin::from_rust);
        $this.$name = twin.unwrap_or_default();
    }};
    (@to $this:ident, $name:ident) => { $crate::boundary::twin::Twin::to_rust(&$this.$name) };
    (@to $this:ident, $name:ident $flag:ident) => {
        $this.$flag.is_true().then(|| fields!(@to $this, $name)).transpose()
    };
}

/// Implements [`Fields`], [`Twin`] and `Default` for a struct whose fields are all shared.
/// `$defaults` is the Rust struct that C's starts as.
macro_rules! twins {
    ($c:ident, $rust:ty = $defaults:expr, $fields:tt) => {
        fields!($c, $rust $fields);

        impl $crate::boundary::twin::Twin<$rust> for $c {
            fn from_rust(rust: &$rust) -> Self {
                $crate::boundary::twin::Fields::with_fields_of(rust)
            }

            fn to_rust(&self) -> $crate::boundary::status::Result<$rust> {
                let mut rust = $defaults;
                $crate::boundary::twin::Fields::copy_to(self, &mut rust)?;
                Ok(rust)
            }
        }

        impl Default for $c {
            fn default() -> Self {
                <Self as $crate::boundary::twin::Twin<$rust>>::from_rust(&$defaults)
            }
        }
    };
}
