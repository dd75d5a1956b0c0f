//! Keyframed movement of a model's nodes.

use std::sync::Arc;

use glam::{Quat, Vec4};

use crate::Transform;

/// Where each of a model's nodes stands in its parent, and how its mesh is morphed.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// In the file's order. A node that the file gives as a matrix is moved from that matrix.
    pub nodes: Vec<Transform>,
    /// For each node, a weight for each of its mesh's morph targets.
    pub weights: Vec<Vec<f32>>,
}

/// One of a model's animations.
#[derive(Debug)]
pub struct Clip {
    name: Option<Arc<str>>,
    duration: f32,
    tracks: Vec<Track>,
}

impl Clip {
    pub(in crate::assets) fn new(name: Option<Arc<str>>, tracks: Vec<Track>) -> Self {
        let ends = tracks.iter().filter_map(|track| track.times.last().copied());
        Self { name, duration: ends.fold(0.0, f32::max), tracks }
    }

    /// Its name in the file.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Seconds to its last key.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// Writes what it animates into `pose`, and leaves the rest, so that clips can be layered.
    /// The first and last keys hold before and after it; to loop, wrap `seconds` by its duration.
    pub fn sample(&self, seconds: f32, pose: &mut Pose) {
        for track in &self.tracks {
            let Some(node) = pose.nodes.get_mut(track.node) else { continue };
            let value = track.sample(seconds);
            match track.property {
                Property::Translation => node.position = value.truncate(),
                Property::Rotation => node.rotation = Quat::from_vec4(value.normalize_or(Vec4::W)),
                Property::Scale => node.scale = value.truncate(),
                Property::Weights { first } => {
                    let weights = pose.weights.get_mut(track.node).into_iter().flatten();
                    weights.skip(first).zip(value.to_array()).for_each(|(old, new)| *old = new);
                }
            }
        }
    }

    pub(in crate::assets) fn scaled_nodes(&self) -> impl Iterator<Item = usize> {
        self.tracks.iter().filter(|track| track.property == Property::Scale).map(|track| track.node)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    /// Four morph weights, or as many as are left.
    Weights {
        first: usize,
    },
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

impl Interpolation {
    /// A spline's key is its slope in, its value, and its slope out.
    pub fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}

/// The keys of one property of one node.
#[derive(Debug)]
pub struct Track {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Seconds: one or more, rising.
    pub times: Vec<f32>,
    pub values: Vec<Vec4>,
}

impl Track {
    pub fn is_sound(&self) -> bool {
        let turns = |key| self.value(key).length_squared().is_normal();
        self.values.iter().all(|value| value.is_finite())
            && (self.property != Property::Rotation || (0..self.times.len()).all(turns))
    }

    fn value(&self, key: usize) -> Vec4 {
        let stride = self.interpolation.values_per_key();
        self.values[key * stride + stride / 2]
    }

    fn sample(&self, seconds: f32) -> Vec4 {
        let next = self.times.partition_point(|&time| time <= seconds);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return self.value(key);
        }
        let span = self.times[next] - self.times[key];
        let (t, from, to) = ((seconds - self.times[key]) / span, self.value(key), self.value(next));
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if self.property == Property::Rotation => {
                let [from, to] = [from, to].map(|value| Quat::from_vec4(value).normalize());
                from.slerp(to, t).into()
            }
            Interpolation::Linear => from.lerp(to, t),
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (self.values[3 * key + 2], self.values[3 * next]);
                let slopes = t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving);
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + span * slopes
            }
        }
    }
}
