//! Values as a scene file spells them. Each reads back exactly.

use zonelight::glam::{Quat, Vec2, Vec3};

use crate::view::edit::tidy;

/// Characters. A longer list of points is written one to a line.
const LINE: usize = 80;

pub trait Literal {
    fn literal(&self) -> String;
}

impl Literal for bool {
    fn literal(&self) -> String {
        self.to_string()
    }
}

impl Literal for i32 {
    fn literal(&self) -> String {
        self.to_string()
    }
}

impl Literal for u32 {
    fn literal(&self) -> String {
        self.to_string()
    }
}

/// A mask of 32 bits.
pub struct Bits(pub u32);

impl Literal for Bits {
    fn literal(&self) -> String {
        format!("0x{:X}", self.0)
    }
}

impl Literal for f32 {
    fn literal(&self) -> String {
        let exact = format!("{self:?}");
        // An integer has no negative zero.
        exact.strip_suffix(".0").filter(|&whole| whole != "-0").unwrap_or(&exact).into()
    }
}

impl Literal for &str {
    fn literal(&self) -> String {
        toml_edit::Value::from(*self).to_string()
    }
}

impl<T: Literal> Literal for &[T] {
    fn literal(&self) -> String {
        let items: Vec<_> = self.iter().map(T::literal).collect();
        let line = items.join(", ");
        match line.len() > LINE && line.starts_with('[') {
            true => format!("[\n    {},\n]", items.join(",\n    ")),
            false => format!("[{line}]"),
        }
    }
}

impl<const N: usize> Literal for [f32; N] {
    fn literal(&self) -> String {
        (&self[..]).literal()
    }
}

impl Literal for Vec2 {
    fn literal(&self) -> String {
        self.to_array().literal()
    }
}

impl Literal for Vec3 {
    fn literal(&self) -> String {
        self.to_array().literal()
    }
}

/// For a key that takes one number in place of three that are alike.
pub struct PerAxis(pub Vec3);

impl Literal for PerAxis {
    fn literal(&self) -> String {
        if self.0 == Vec3::splat(self.0.x) { self.0.x.literal() } else { self.0.literal() }
    }
}

/// In degrees, if a hundredth of one is exact.
impl Literal for Quat {
    fn literal(&self) -> String {
        let degrees = tidy::degrees_of(*self);
        let bits = |rotation: Self| rotation.to_array().map(f32::to_bits);
        match bits(tidy::rotation_of(degrees)) == bits(*self) {
            true => degrees.literal(),
            false => self.to_array().literal(),
        }
    }
}
