//! Closed rooms with probes in them.

use zonelight::{
    Look, Material, Object, ObjectId, Probes, Transform, Zone, ZoneId, Zoning,
    bake::{Bake, BakeOptions},
    glam::{Affine3A, Vec3},
};

use super::set::Set;

impl Set {
    /// Walls 10 cm thick round a box of `size`, at -x, +x, -y, +y, -z and +z.
    pub fn room(
        &mut self,
        place: Transform,
        size: impl Into<Vec3>,
        material: Material,
    ) -> [ObjectId; 6] {
        let (size, material) = (size.into(), self.put(material));
        std::array::from_fn(|face| {
            let (axis, side) = (Vec3::AXES[face / 2], [-0.5, 0.5][face % 2]);
            let own = Transform::at(axis * (size + 0.1) * side)
                .with_scale((size + 0.2) * (1.0 - axis) + axis * 0.1);
            let transform = Affine3A::from(place) * Affine3A::from(own);
            self.put(Object::new(self.cube, material, transform).with_zoning(Zoning::Pixel))
        })
    }

    /// A zone with no ambient of its own.
    pub fn probed(&mut self, place: Transform, size: impl Into<Vec3>, spacing: f32) -> ZoneId {
        let zone = Zone::new(place, size).with_look(Look::new(Vec3::ZERO));
        self.put(zone.with_probes(Probes::new(spacing).with_rays(512)))
    }

    pub fn bake(&mut self) -> Bake {
        let mut bake = Bake::default();
        bake.trace_probes(self, BakeOptions::default()).unwrap();
        bake.apply(self).unwrap();
        bake
    }
}
