//! How C names a scene's items.

use zonelight::{Group, Light, LightMask, Material, Mesh, Object, Shape, Texture, Wall, Zone};

use crate::prelude::*;

/// A kind of item that a scene holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct ZlKind(pub u32);

impl ZlKind {
    pub const ZONE: ZlKind = ZlKind(1);
    pub const OBJECT: ZlKind = ZlKind(2);
    pub const GROUP: ZlKind = ZlKind(3);
    pub const LIGHT: ZlKind = ZlKind(4);
    pub const MESH: ZlKind = ZlKind(5);
    pub const MATERIAL: ZlKind = ZlKind(6);
    pub const TEXTURE: ZlKind = ZlKind(7);
    pub const MASK: ZlKind = ZlKind(8);
    pub const SHAPE: ZlKind = ZlKind(9);
    pub const WALL: ZlKind = ZlKind(10);
}

/// Names an item of a scene, or with all zeros nothing. It stays safe to use after the item is
/// removed. Compare two with `ZL_SAME_ID`, and test for nothing with `ZL_IS_NONE`.
#[derive(Clone, Copy, Default, PartialEq, Zeroable)]
#[repr(C)]
pub struct ZlId {
    /// Small, unique among the scene's items of its kind, and reused after a removal.
    /// An object's is its index in the shaders, and a zone's number there is one more.
    pub index: u32,
    /// Opaque.
    pub scene: u32,
    /// Opaque.
    pub tag: u64,
}

/// A tag is the handle's count of additions, with the item's kind in the bits from here up.
const KIND_SHIFT: u32 = 56;

pub(crate) trait Kinded: zonelight::Item + Clone + 'static {
    const KIND: ZlKind;
    const NAME: &str;
}

macro_rules! kinds {
    ($($item:ident: $kind:ident $name:literal,)*) => {$(
        impl Kinded for $item {
            const KIND: ZlKind = ZlKind::$kind;
            const NAME: &str = $name;
        }
    )*};
}

kinds! {
    Zone: ZONE "a zone",
    Object: OBJECT "an object",
    Group: GROUP "a group",
    Light: LIGHT "a light",
    Mesh: MESH "a mesh",
    Material: MATERIAL "a material",
    Texture: TEXTURE "a texture",
    LightMask: MASK "a mask",
    Shape: SHAPE "a shape",
    Wall: WALL "a wall",
}

/// Evaluates `$body` with `$item` as the Rust type of a [`ZlKind`].
macro_rules! with_kind {
    ($kind:expr, $item:ident => $body:expr) => {
        with_kind!(@each $kind, $item, $body,
            Zone Object Group Light Mesh Material Texture LightMask Shape Wall)
    };
    (@each $kind:expr, $item:ident, $body:expr, $($each:ident)*) => {
        match $kind {
            $(<zonelight::$each as $crate::scene::id::Kinded>::KIND => {
                type $item = zonelight::$each;
                $body
            })*
            other => Err(no_such::<ZlKind>(other.0)),
        }
    };
}

impl ZlId {
    pub(crate) fn is_none(self) -> bool {
        self.tag == 0
    }

    pub(crate) fn kind(self) -> ZlKind {
        ZlKind((self.tag >> KIND_SHIFT) as u32)
    }

    pub(crate) fn of<T: Kinded>(handle: zonelight::Handle<T>) -> Self {
        let bits = handle.to_bits();
        let additions = (bits >> 64) as u64;
        if additions == 0 {
            return Self::default();
        }
        let tag = u64::from(T::KIND.0) << KIND_SHIFT | additions;
        Self { index: bits as u32, scene: (bits >> 32) as u32, tag }
    }

    pub(crate) fn of_optional<T: Kinded>(handle: Option<zonelight::Handle<T>>) -> Self {
        handle.map(Self::of).unwrap_or_default()
    }

    pub(crate) fn handle<T: Kinded>(self) -> Result<zonelight::Handle<T>> {
        if self.is_none() {
            return Err(Error::null(&format!("the id of {}", T::NAME)));
        }
        let additions = self.tag & ((1 << KIND_SHIFT) - 1);
        let bits =
            u128::from(additions) << 64 | u128::from(self.scene) << 32 | u128::from(self.index);
        let handle = zonelight::Handle::from_bits(bits).filter(|_| self.kind() == T::KIND);
        handle.ok_or_else(|| Error::invalid(format_args!("this is not the id of {}", T::NAME)))
    }

    pub(crate) fn optional_handle<T: Kinded>(self) -> Result<Option<zonelight::Handle<T>>> {
        (!self.is_none()).then(|| self.handle()).transpose()
    }
}

/// Stands in a default for a handle that the host must give. C sees it as no id.
pub(crate) fn unset<T>() -> zonelight::Handle<T> {
    zonelight::Handle::from_bits(1 << 32).expect("it names a scene")
}

impl<T: Kinded> Twin<zonelight::Handle<T>> for ZlId {
    fn from_rust(rust: &zonelight::Handle<T>) -> Self {
        Self::of(*rust)
    }

    fn to_rust(&self) -> Result<zonelight::Handle<T>> {
        self.handle()
    }
}

impl<T: Kinded> Twin<Option<zonelight::Handle<T>>> for ZlId {
    fn from_rust(rust: &Option<zonelight::Handle<T>>) -> Self {
        Self::of_optional(*rust)
    }

    fn to_rust(&self) -> Result<Option<zonelight::Handle<T>>> {
        self.optional_handle()
    }
}
