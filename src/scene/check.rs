//! Range checks that name the field, its value and what is allowed. NaN fails all of them.

use std::fmt::{Debug, Display};

use glam::{Vec2, Vec3};

use super::{
    error::{Result, SceneError},
    limits::{DISTANCE, FACTOR},
};

/// The shortest length that is divided by, so that its inverse stays finite.
const SHORTEST: f32 = 1e-6;

#[cold]
pub fn invalid(field: &'static str, value: impl Debug, allowed: impl Display) -> SceneError {
    SceneError::Invalid { field, value: format!("{value:?}"), allowed: allowed.to_string() }
}

pub fn that(holds: bool, field: &'static str, value: impl Debug, allowed: impl Display) -> Result {
    if holds { Ok(()) } else { Err(invalid(field, value, allowed)) }
}

/// A number or a vector, checked component by component.
pub trait Components: Copy {
    fn all(self, test: impl Fn(f32) -> bool) -> bool;
    fn shown(self) -> impl Debug;
}

impl Components for f32 {
    fn all(self, test: impl Fn(f32) -> bool) -> bool {
        test(self)
    }
    fn shown(self) -> impl Debug {
        self
    }
}

impl<const COUNT: usize> Components for [f32; COUNT] {
    fn all(self, test: impl Fn(f32) -> bool) -> bool {
        self.into_iter().all(test)
    }
    fn shown(self) -> impl Debug {
        self
    }
}

macro_rules! vector_components {
    ($($vector:ty),*) => {$(
        impl Components for $vector {
            fn all(self, test: impl Fn(f32) -> bool) -> bool {
                self.to_array().into_iter().all(test)
            }
            fn shown(self) -> impl Debug {
                self.to_array()
            }
        }
    )*};
}
vector_components!(Vec2, Vec3);

pub fn within(field: &'static str, value: impl Components, min: f32, max: f32) -> Result {
    let holds = value.all(|x| (min..=max).contains(&x));
    that(holds, field, value.shown(), format_args!("from {min} to {max}"))
}

pub fn share(field: &'static str, value: impl Components) -> Result {
    within(field, value, 0.0, 1.0)
}

pub fn factor(field: &'static str, value: impl Components) -> Result {
    within(field, value, 0.0, FACTOR)
}

pub fn coordinate(field: &'static str, value: impl Components) -> Result {
    within(field, value, -DISTANCE, DISTANCE)
}

pub fn length(field: &'static str, value: impl Components) -> Result {
    within(field, value, 0.0, DISTANCE)
}

pub fn positive(field: &'static str, value: impl Components) -> Result {
    within(field, value, SHORTEST, DISTANCE)
}

/// Nearer to 1, the phase function's peak would be too narrow to sample.
pub fn anisotropy(field: &'static str, value: f32) -> Result {
    within(field, value, -0.9, 0.9)
}

pub fn non_zero(field: &'static str, value: impl Components) -> Result {
    let holds = value.all(|x| (SHORTEST..=DISTANCE).contains(&x.abs()));
    let allowed = format_args!("non-zero: from {SHORTEST} to {DISTANCE}, of either sign");
    that(holds, field, value.shown(), allowed)
}

pub fn direction(field: &'static str, value: Vec3) -> Result {
    let holds = value.try_normalize().is_some();
    that(holds, field, value.to_array(), "a direction: finite, and not zero")
}

/// The size of an image that the GPU draws: a canvas, or a baked ground.
pub fn resolution(value: glam::UVec2) -> Result {
    let most = super::limits::CANVAS_SIDE;
    let holds = value.min_element() > 0 && value.max_element() <= most;
    that(holds, "resolution", value.to_array(), format_args!("from 1 to {most} texels a side"))
}
