//! The ways in which a value may be written.

use std::sync::Arc;

use glam::{EulerRot, Mat4, Quat, UVec2, Vec2, Vec3, Vec4};

use super::value::{Data, Dialect, Value};
use crate::scene::linear_from_srgb;

/// One way to read a `T`, and what to ask for when a value is not one.
#[derive(Clone)]
pub struct Form<T> {
    pub(super) expected: &'static str,
    pub(super) read: fn(&Value, Dialect) -> Option<T>,
}

const fn form<T>(expected: &'static str, read: fn(&Value, Dialect) -> Option<T>) -> Form<T> {
    Form { expected, read }
}

pub const BOOL: Form<bool> = form("true or false", |value, dialect| match value.data {
    Data::Bool(value) => Some(value),
    Data::Integer(bit @ (0 | 1)) if dialect == Dialect::Extras => Some(bit == 1),
    _ => None,
});

pub const TEXT: Form<Arc<str>> = form("a string", |value, _| match &value.data {
    Data::Text(text) => Some(Arc::clone(text)),
    _ => None,
});

pub const NUMBER: Form<f32> = form("a number", |value, _| Some(double(value)? as f32));
pub const DOUBLE: Form<f64> = form("a number", |value, _| double(value));

/// Written in degrees, and read as radians.
pub const ANGLE: Form<f32> = form("a number", |value, _| Some(double(value)?.to_radians() as f32));

pub const INTEGER: Form<i32> =
    form("a whole number from -2147483648 to 2147483647", |value, _| integer(value));

pub const COUNT: Form<u32> = form("a whole number from 0 to 4294967295", |value, _| integer(value));

pub const BITS: Form<u32> = form("a whole number from 0 to 0xFFFFFFFF", |value, dialect| {
    let signed = integer(value).filter(|_| dialect == Dialect::Extras);
    signed.map(i32::cast_unsigned).or_else(|| integer(value))
});

pub const PAIR: Form<[f32; 2]> = form("a list of 2 numbers", |value, _| numbers(value));
pub const VEC2: Form<Vec2> = form("a list of 2 numbers", |value, _| numbers(value).map(Vec2::from));
pub const VEC3: Form<Vec3> = form("a list of 3 numbers", |value, _| numbers(value).map(Vec3::from));
pub const VEC4: Form<Vec4> = form("a list of 4 numbers", |value, _| numbers(value).map(Vec4::from));

/// Column by column.
pub const MATRIX: Form<Mat4> =
    form("a list of 16 numbers", |value, _| Some(Mat4::from_cols_array(&numbers(value)?)));

/// Three numbers, or one for all three.
pub const PER_AXIS: Form<Vec3> = form("a number, or a list of 3", |value, _| {
    numbers(value).map(Vec3::from).or_else(|| Some(Vec3::splat(double(value)? as f32)))
});

/// For a box's -x, +x, -y, +y, -z and +z.
pub const SIX_FACES: Form<[f32; 6]> =
    form("a number, or a list of 6: -x, +x, -y, +y, -z and +z", |value, _| numbers(value));

/// Along x, y and z, or x and z alone.
pub const WIND: Form<Vec3> = form("a list of 2 or 3 numbers", |value, _| {
    numbers(value).or_else(|| numbers(value).map(|[x, z]| [x, 0.0, z])).map(Vec3::from)
});

/// Of red, green and blue.
pub const SHARES: Form<Vec3> = form("a number, or a colour", |value, dialect| {
    (PER_AXIS.read)(value, dialect).or_else(|| (COLOR.read)(value, dialect))
});

pub const EXTENT: Form<UVec2> = form("a list of 2 whole numbers", |value, _| {
    let [width, height] = value.items()? else { return None };
    Some(UVec2::new(integer(width)?, integer(height)?))
});

pub const ROTATION: Form<Quat> =
    form("3 finite angles in degrees, or the 4 numbers of a quaternion", |value, _| {
        let Some(degrees) = numbers(value) else { return numbers(value).map(Quat::from_array) };
        let [x, y, z] = degrees.map(f32::to_radians);
        Vec3::from(degrees).is_finite().then(|| Quat::from_euler(EulerRot::YXZ, y, x, z))
    });

pub const COLOR: Form<Vec3> =
    form("a colour: 3 linear numbers, or sRGB such as \"#ffb060\"", |value, dialect| {
        if let Data::Text(text) = &value.data {
            return hex_color(text);
        }
        let with_alpha = numbers(value).filter(|_| dialect == Dialect::Extras);
        with_alpha.map(|[r, g, b, _]| [r, g, b]).or_else(|| numbers(value)).map(Vec3::from)
    });

fn double(value: &Value) -> Option<f64> {
    match value.data {
        Data::Integer(value) => Some(value as f64),
        Data::Float(value) => Some(value),
        _ => None,
    }
}

fn integer<T: TryFrom<i64>>(value: &Value) -> Option<T> {
    let Data::Integer(value) = value.data else { return None };
    value.try_into().ok()
}

fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let items: &[Value; N] = value.items()?.try_into().ok()?;
    let mut numbers = [0.0; N];
    for (number, item) in numbers.iter_mut().zip(items) {
        *number = double(item)? as f32;
    }
    Some(numbers)
}

/// `#rrggbb` or `#rgb`.
fn hex_color(text: &str) -> Option<Vec3> {
    let digits = text.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16));
    let levels = match digits.collect::<Option<Vec<_>>>()?[..] {
        [r, g, b] => [r, g, b].map(|digit| digit * 17),
        [r, r2, g, g2, b, b2] => [r * 16 + r2, g * 16 + g2, b * 16 + b2],
        _ => return None,
    };
    Some(levels.map(|level| linear_from_srgb(level as f32 / 255.0)).into())
}
