//! Chainable setters, since a `#[non_exhaustive]` struct has no literal outside this crate.

/// `with_x => x: T` sets a field; `with_x => Some x: T` sets an optional one.
macro_rules! setters {
    ($owner:ident { $($method:ident => $($word:ident)+: $type:ty,)* }) => {
        impl $owner {
            $(setters!(@one $method $($word)+: $type);)*
        }
    };
    (@one $method:ident Some $field:ident: $type:ty) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $method(mut self, $field: $type) -> Self {
            self.$field = Some($field.into());
            self
        }
    };
    (@one $method:ident $field:ident: $type:ty) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $method(mut self, $field: $type) -> Self {
            self.$field = $field.into();
            self
        }
    };
}
pub(crate) use setters;
