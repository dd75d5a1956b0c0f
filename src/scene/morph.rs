//! Morph targets: offsets that an object blends into its mesh, before any skinning.

use glam::Vec3;

use super::{
    Aabb, Mesh, ObjectId, Scene, check, error::Result, limits, pose::Morph, setters::setters,
};

/// What a [`Mesh`]'s vertices gain at a [weight](Scene::set_morph_weights) of 1. Each list is
/// either empty or has one offset for each vertex.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct MorphTarget {
    /// Metres.
    pub positions: Vec<Vec3>,
    /// Not used if the mesh has no normals.
    pub normals: Vec<Vec3>,
    /// Not used if the mesh has no tangents.
    pub tangents: Vec<Vec3>,
}

setters!(MorphTarget {
    with_normals => normals: Vec<Vec3>,
    with_tangents => tangents: Vec<Vec3>,
});

impl MorphTarget {
    /// One that moves vertices, and leaves their normals.
    pub fn new(positions: Vec<Vec3>) -> Self {
        Self { positions, ..Self::default() }
    }

    /// The box round its offsets to positions.
    fn reach(&self) -> Aabb {
        self.positions.iter().copied().fold(Aabb::default(), Aabb::including)
    }
}

impl Mesh {
    /// Checks its morph targets, and gives the reach of each.
    pub(super) fn measure_morph_targets(&self) -> Result<Vec<Aabb>> {
        let (count, most) = (self.morph_targets.len(), limits::MORPH_TARGETS);
        check::that(count <= most, "morph_targets.len()", count, format_args!("at most {most}"))?;
        let (offsets, most) = (count.saturating_mul(self.positions.len()), limits::MESH_VERTICES);
        let allowed = format_args!("at most {most}, counting every vertex in each");
        check::that(offsets <= most, "morph_targets", format_args!("{offsets} offsets"), allowed)?;

        let allowed = format!("finite, and within {}", limits::DISTANCE);
        let is_sound = |offset: Vec3| offset.abs().cmple(Vec3::splat(limits::DISTANCE)).all();
        for MorphTarget { positions, normals, tangents } in &self.morph_targets {
            self.check_attribute("morph_targets.positions", positions, &allowed, is_sound)?;
            self.check_attribute("morph_targets.normals", normals, &allowed, is_sound)?;
            self.check_attribute("morph_targets.tangents", tangents, &allowed, is_sound)?;
        }
        Ok(self.morph_targets.iter().map(MorphTarget::reach).collect())
    }
}

impl Scene {
    /// Blends an object's mesh toward its morph targets, with a weight for each. All are 0 at
    /// first, and those that are 0 cost nothing to draw. The object's bounds follow.
    pub fn set_morph_weights(&mut self, object: ObjectId, weights: &[f32]) -> Result {
        let extent = &self.meshes[self.objects.get(object)?.mesh].extent;
        let (given, needed) = (weights.len(), extent.morphs.len());
        let allowed = format_args!("{needed}, one for each of the mesh's morph targets");
        check::that(given == needed, "weights.len()", given, allowed)?;
        let most = limits::MORPH_WEIGHT;
        weights.iter().try_for_each(|&weight| check::within("weights", weight, -most, most))?;

        let morphs = (0..).zip(weights).map(|(target, &weight)| Morph { target, weight });
        self.poses.set_morphs(object.slot, morphs.filter(|morph| morph.weight != 0.0), extent)?;
        self.objects.changes.mark(object.slot);
        Ok(())
    }
}
