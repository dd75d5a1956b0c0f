//! Animations and skins.

use glam::{Affine3A, Mat4, Vec4};

use super::{
    accessor::{Accessor, Gltf, Shape},
    references::{index, indices, required_item},
};
use crate::assets::{
    blueprint::{Clip, Hierarchy, Interpolation, Joint, Property, Track},
    document::{Reader, form::TEXT},
    error::{Fault, Result},
    importer::Importer,
};

const INTERPOLATIONS: &[(&str, Interpolation)] = &[
    ("STEP", Interpolation::Step),
    ("LINEAR", Interpolation::Linear),
    ("CUBICSPLINE", Interpolation::CubicSpline),
];

/// Of morph weights that cannot be used, which a model can do without.
const LEFT_OUT: &str = "that animation of weights is left out";

pub fn read_skin(gltf: &Gltf<'_>, table: &Reader<'_>, nodes: usize) -> Result<Vec<Joint>> {
    const KEY: &str = "inverseBindMatrices";
    let joints = indices(table, "joints", nodes)?;
    let matrices = Accessor::at(table, KEY, &gltf.accessors, &[Shape::Mat4])?;
    if matrices.is_some_and(|matrices| matrices.count < joints.len()) {
        return Err(table.invalid(KEY, format_args!("an accessor of {} matrices", joints.len())));
    }
    let joint = |(number, node)| {
        let matrix =
            matrices.map_or(Mat4::IDENTITY, |all| Mat4::from_cols_array(&all.floats(number)));
        match matrix.is_finite() {
            true => Ok(Joint { node, inverse_bind: Affine3A::from_mat4(matrix) }),
            false => Err(table.invalid(KEY, "an accessor of finite matrices")),
        }
    };
    joints.into_iter().enumerate().map(joint).collect()
}

pub fn read_clips<'a>(
    importer: &mut Importer<'_>,
    gltf: &'a Gltf<'a>,
    hierarchy: &Hierarchy,
) -> Result<Vec<Clip>> {
    // Every key is counted before any is decoded, so that too many are refused at once.
    let clips = gltf.root.each("animations", |table| {
        Ok((table.get("name", TEXT)?, read_channels(importer, gltf, table, hierarchy)?))
    })?;
    let decode = |(name, channels): (_, Vec<Channel<'_>>)| {
        let mut tracks = Vec::new();
        for channel in channels {
            match channel.decode() {
                Err(fault) if channel.is_of_weights() => importer.warn_of(fault, LEFT_OUT),
                track => tracks.push(track?),
            }
        }
        Ok(Clip::new(name, tracks))
    };
    clips.into_iter().map(decode).collect()
}

fn read_channels<'a>(
    importer: &mut Importer<'_>,
    gltf: &'a Gltf<'a>,
    animation: &Reader<'a>,
    hierarchy: &Hierarchy,
) -> Result<Vec<Channel<'a>>> {
    let (samplers, mut channels) = (animation.tables("samplers")?, Vec::new());
    for table in animation.tables("channels")? {
        let target = table.require_table("target")?;
        let property = match &*target.require("path", TEXT)? {
            "translation" => Some(Property::Translation),
            "rotation" => Some(Property::Rotation),
            "scale" => Some(Property::Scale),
            "weights" => Some(Property::Weights { first: 0 }),
            _ => None,
        };
        let node = index(&target, "node", hierarchy.nodes.len())?;
        let Some((node, property)) = node.zip(property) else {
            importer.warn(
                "animation of anything but translation, rotation, scale and weights is left out",
            );
            continue;
        };
        let read = |width| {
            let sampler = required_item(&table, "sampler", &samplers)?;
            Channel::read(gltf, sampler.clone(), node, property, width)
        };
        let first = channels.len();
        match (property, hierarchy.nodes[node].weights.len()) {
            (Property::Weights { .. }, 0) => {
                importer.warn("animation of weights where there is no morph target is left out");
            }
            (Property::Weights { .. }, targets) => match read(targets) {
                Ok(channel) => channels.extend((0..targets).step_by(4).map(|first| Channel {
                    property: Property::Weights { first },
                    ..channel.clone()
                })),
                Err(fault) => importer.warn_of(fault, LEFT_OUT),
            },
            _ if hierarchy.nodes[node].matrix.is_some() => {
                importer.warn("animation of nodes that have a matrix is left out");
            }
            _ => channels.push(read(1)?),
        }
        importer.loader.spend(channels[first..].iter().map(Channel::bytes).sum())?;
    }
    Ok(channels)
}

/// A [`Track`] that is not yet decoded.
#[derive(Clone)]
struct Channel<'a> {
    sampler: Reader<'a>,
    node: usize,
    property: Property,
    interpolation: Interpolation,
    input: &'a Accessor<'a>,
    output: &'a Accessor<'a>,
    /// How many of the output's elements make one value: 1, or the number of morph targets.
    width: usize,
}

impl<'a> Channel<'a> {
    fn read(
        gltf: &'a Gltf<'a>,
        sampler: Reader<'a>,
        node: usize,
        property: Property,
        width: usize,
    ) -> Result<Self> {
        let accessor = |key, shape| {
            Accessor::at(&sampler, key, &gltf.accessors, &[shape])?
                .ok_or_else(|| sampler.missing(key))
        };
        let interpolation = sampler.choice("interpolation", INTERPOLATIONS)?.unwrap_or_default();
        let shape = match property {
            Property::Translation | Property::Scale => Shape::Vec3,
            Property::Rotation => Shape::Vec4,
            Property::Weights { .. } => Shape::Scalar,
        };
        let (input, output) = (accessor("input", Shape::Scalar)?, accessor("output", shape)?);
        let (needed, found) =
            (input.count as u64 * (interpolation.values_per_key() * width) as u64, output.count);
        if found as u64 != needed {
            let allowed = format_args!("an accessor of {needed} values, not of {found}");
            return Err(sampler.invalid("output", allowed));
        }
        Ok(Self { sampler, node, property, interpolation, input, output, width })
    }

    fn is_of_weights(&self) -> bool {
        matches!(self.property, Property::Weights { .. })
    }

    /// About what it takes, before and after it is decoded.
    fn bytes(&self) -> u64 {
        size_of::<Self>() as u64
            + (self.output.count / self.width) as u64 * size_of::<(f32, Vec4)>() as u64
    }

    fn value(&self, number: usize) -> Vec4 {
        let Property::Weights { first } = self.property else {
            return self.output.floats(number).into();
        };
        let mut weights = [0.0; 4];
        for (weight, target) in weights.iter_mut().zip(first..self.width) {
            [*weight] = self.output.floats(number * self.width + target);
        }
        weights.into()
    }

    fn decode(&self) -> Result<Track> {
        let &Self { node, property, interpolation, input, output, .. } = self;
        let times = (0..input.count).map(|key| input.floats::<1>(key)[0]);
        if !times.clone().is_sorted_by(|a, b| a < b) || !times.clone().all(f32::is_finite) {
            return Err(self
                .sampler
                .at("input", Fault::malformed("its times must be finite, and rise")));
        }
        let values = (0..output.count / self.width).map(|number| self.value(number)).collect();
        let track = Track { node, property, interpolation, times: times.collect(), values };
        if !track.is_sound() {
            let message = "its values must be finite, and its rotations not zero";
            return Err(self.sampler.at("output", Fault::malformed(message)));
        }
        Ok(track)
    }
}
