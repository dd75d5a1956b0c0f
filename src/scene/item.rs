//! What each kind of item must satisfy to join a scene, and which others it keeps alive.

use super::{
    Ground, Group, GroupId, Light, LightMask, Look, MaskId, Material, Mesh, Object, Scene, Shape,
    Texture, TextureId, TextureKind, Wall, Zone, check,
    error::{Result, SceneError},
    limits,
    space::{check_affine, check_bounded},
    table::{Handle, Table},
};

/// Anything that a [`Scene`] holds by [`Handle`]: [`Zone`], [`Object`], [`Group`], [`Light`],
/// [`Mesh`], [`Material`], [`Texture`], [`LightMask`], [`Shape`] and [`Wall`].
pub trait Item: Stored {}

/// Unnameable outside the crate, which seals [`Item`].
pub trait Stored: Sized {
    #[doc(hidden)]
    fn table(scene: &Scene) -> &Table<Self>;

    #[doc(hidden)]
    fn table_mut(scene: &mut Scene) -> &mut Table<Self>;

    /// The item as it is to be stored, in place of `old` if there is one.
    #[doc(hidden)]
    fn admit(self, scene: &Scene, old: Option<Handle<Self>>) -> Result<Self>;

    /// Settles references after the item in `slot` changed from `old`, or was added or removed.
    #[doc(hidden)]
    fn settle(_scene: &mut Scene, _slot: u32, _old: Option<&Self>) {}
}

macro_rules! stored_in {
    ($table:ident) => {
        fn table(scene: &Scene) -> &Table<Self> {
            &scene.$table
        }

        fn table_mut(scene: &mut Scene) -> &mut Table<Self> {
            &mut scene.$table
        }
    };
}

impl<T: Stored> Item for T {}

impl Scene {
    pub(super) fn check_flat(&self, field: &'static str, texture: TextureId) -> Result {
        self.textures.get(texture)?.kind().check_flat(field)
    }

    /// For a texture that queries read too.
    fn check_map(&self, field: &'static str, texture: TextureId) -> Result {
        self.check_flat(field, texture)?;
        self.textures[texture].check_held(field)
    }

    fn check_group(&self, group: Option<GroupId>) -> Result {
        group.map_or(Ok(()), |group| self.groups.get(group).map(drop))
    }

    fn check_mask(&self, mask: Option<MaskId>) -> Result {
        mask.map_or(Ok(()), |mask| self.masks.get(mask).map(drop))
    }

    pub(crate) fn check_ground(&self, ground: &Ground) -> Result {
        ground.check()?;
        let Some(texture) = ground.texture() else { return Ok(()) };
        self.check_flat("texture", texture)?;
        self.textures[texture].check_held_or_lent("texture")
    }

    pub(super) fn check_look_texture(&self, look: &Look) -> Result<Option<TextureKind>> {
        let Some(texture) = look.texture else {
            let allowed = "false, since there is no texture";
            return check::that(!look.texture_lighting, "texture_lighting", true, allowed)
                .map(|()| None);
        };
        let kind = self.textures.get(texture)?.kind();
        check::that(kind != TextureKind::Flat, "texture", kind.in_words(), "a cube or 3D")?;
        Ok(Some(kind))
    }
}

impl Stored for Zone {
    stored_in!(zones);

    fn admit(mut self, scene: &Scene, old: Option<Handle<Self>>) -> Result<Self> {
        self.fit_bounds();
        self.check()?;
        scene.check_look_texture(&self.look)?;
        if let Some(texture) = self.look.haze.and_then(|haze| haze.texture) {
            let kind = scene.textures.get(texture)?.kind();
            check::that(kind == TextureKind::Volume, "haze.texture", kind.in_words(), "3D")?;
        }
        let old = old.map(|old| &scene.zones[old]);
        scene.zone_cubes.check(scene.cube_of_zone(old), scene.cube_of_zone(Some(&self)))?;
        Ok(self)
    }

    fn settle(scene: &mut Scene, slot: u32, old: Option<&Self>) {
        let [old_cube, new_cube] = [old, scene.zones.at(slot)].map(|zone| scene.cube_of_zone(zone));
        scene.zone_cubes.trade(old_cube, new_cube);
        let [old, new] = [old, scene.zones.at(slot)]
            .map(|zone| zone.into_iter().flat_map(|zone| zone.look.textures()));
        scene.textures.rebind(old, new);
    }
}

impl Stored for Object {
    stored_in!(objects);

    fn admit(self, scene: &Scene, _: Option<Handle<Self>>) -> Result<Self> {
        check_affine(&self.transform)?;
        self.bounds.map_or(Ok(()), |bounds| bounds.check())?;
        scene.meshes.get(self.mesh)?;
        scene.materials.get(self.material)?;
        scene.check_group(self.group)?;
        // A pin may outlive its zone.
        self.zone.map_or(Ok(()), |zone| scene.zones.check_issued(zone))?;
        Ok(self)
    }

    fn settle(scene: &mut Scene, slot: u32, old: Option<&Self>) {
        let [old, new] = [old, scene.objects.at(slot)];
        scene.materials.rebind(old.map(|old| old.material), new.map(|new| new.material));
        let [left, joined] = [old, new].map(|object| object?.group);
        scene.groups.rebind(left, joined);
        scene.members.transfer(slot, left, joined);
        let [old, new] = [old, new].map(|object| object.map(|object| object.mesh));
        scene.meshes.rebind(old, new);
        if old != new && !scene.poses.is_empty() {
            scene.poses.remove(slot);
        }
    }
}

impl Stored for Group {
    stored_in!(groups);

    fn admit(self, _: &Scene, _: Option<Handle<Self>>) -> Result<Self> {
        check_bounded(&self.transform)?;
        self.bounds.check().map(|()| self)
    }

    fn settle(scene: &mut Scene, slot: u32, _: Option<&Self>) {
        scene.members.of(slot).for_each(|object| scene.moves.mark(object));
    }
}

impl Stored for Light {
    stored_in!(lights);

    fn admit(self, scene: &Scene, old: Option<Handle<Self>>) -> Result<Self> {
        self.check()?;
        scene.check_group(self.group)?;
        if !self.is_directional() {
            return Ok(self);
        }
        let others = || scene.directional.iter().filter(move |&&other| Some(other) != old);
        let limit = limits::DIRECTIONAL_LIGHTS;
        if others().count() >= limit {
            return Err(SceneError::Limit { kind: "directional light", limit });
        }
        let limit = limits::SHADOWED_DIRECTIONAL_LIGHTS;
        if self.shadows && others().filter(|&&other| scene.lights[other].shadows).count() >= limit {
            return Err(SceneError::Limit { kind: "directional light with shadows", limit });
        }
        Ok(self)
    }

    fn settle(scene: &mut Scene, slot: u32, old: Option<&Self>) {
        let [left, joined] = [old, scene.lights.at(slot)].map(|light| light?.group);
        scene.groups.rebind(left, joined);
        if old.is_some_and(Self::is_directional) {
            scene.directional.retain(|light| light.slot != slot);
        }
        if let Some((light, _)) = scene.lights.entry(slot).filter(|(_, new)| new.is_directional()) {
            let index = scene.directional.partition_point(|&other| other < light);
            scene.directional.insert(index, light);
        }
    }
}

impl Stored for Mesh {
    stored_in!(meshes);

    fn admit(self, _: &Scene, _: Option<Handle<Self>>) -> Result<Self> {
        self.admitted()
    }

    fn settle(scene: &mut Scene, slot: u32, old: Option<&Self>) {
        let (Some(_), Some(mesh)) = (old, scene.meshes.at(slot)) else { return };
        let has_mesh = |object| scene.objects.at(object).is_some_and(|it| it.mesh.slot == slot);
        scene.poses.refit(&mesh.extent, has_mesh);
    }
}

impl Stored for Material {
    stored_in!(materials);

    fn admit(self, scene: &Scene, _: Option<Handle<Self>>) -> Result<Self> {
        self.check()?;
        for (field, map) in self.maps() {
            map.map_or(Ok(()), |map| scene.check_flat(field, map.texture))?;
        }
        Ok(self)
    }

    fn settle(scene: &mut Scene, slot: u32, old: Option<&Self>) {
        let [old, new] = [old, scene.materials.at(slot)]
            .map(|material| material.into_iter().flat_map(Self::textures));
        scene.textures.rebind(old, new);
    }
}

impl Stored for Texture {
    stored_in!(textures);

    fn admit(mut self, scene: &Scene, old: Option<Handle<Self>>) -> Result<Self> {
        self.check_held_or_lent("texture")?;
        let Some(handle) = old else { return Ok(self) };
        let old = &scene.textures[handle];
        if self.kind() != old.kind() {
            scene.textures.check_unused(handle)?;
        }
        for (_, mask) in scene.masks() {
            if mask.maps().iter().any(|&(_, map)| map == Some(handle)) {
                self.check_held("texture")?;
            }
            mask.check_formats(|used| if used == handle { &self } else { &scene.textures[used] })?;
        }
        self.supersede(old.revision);
        Ok(self)
    }
}

impl Stored for LightMask {
    stored_in!(masks);

    fn admit(self, scene: &Scene, old: Option<MaskId>) -> Result<Self> {
        self.check()?;
        for (field, texture) in self.maps() {
            texture.map_or(Ok(()), |texture| scene.check_map(field, texture))?;
        }
        self.check_formats(|texture| &scene.textures[texture])?;
        self.ground.map_or(Ok(()), |ground| scene.check_ground(&ground))?;
        scene.check_mask(self.walls_from)?;
        let is_earlier = self.walls_from.zip(old).is_none_or(|(other, own)| other < own);
        check::that(is_earlier, "walls_from", self.walls_from, "a mask added before this one")?;
        Ok(self)
    }

    fn settle(scene: &mut Scene, slot: u32, old: Option<&Self>) {
        let masks = [old, scene.masks.at(slot)].map(Option::<&Self>::copied);
        let [old_textures, textures] =
            masks.map(|mask| mask.into_iter().flat_map(|mask| mask.textures()));
        scene.textures.rebind(old_textures, textures);
        let [left, joined] = masks.map(|mask| mask?.walls_from);
        scene.masks.rebind(left, joined);
        match scene.masks.entry(slot) {
            None => scene.mask_order.retain(|mask| mask.slot != slot),
            Some((added, _)) if old.is_none() => scene.mask_order.push(added),
            Some(_) => {}
        }
    }
}

impl Stored for Shape {
    stored_in!(shapes);

    fn admit(self, scene: &Scene, _: Option<Handle<Self>>) -> Result<Self> {
        self.check()?;
        scene.check_mask(self.mask).map(|()| self)
    }

    fn settle(scene: &mut Scene, slot: u32, old: Option<&Self>) {
        let [left, joined] = [old, scene.shapes.at(slot)].map(|shape| shape?.mask);
        scene.masks.rebind(left, joined);
    }
}

impl Stored for Wall {
    stored_in!(walls);

    fn admit(self, scene: &Scene, _: Option<Handle<Self>>) -> Result<Self> {
        self.check()?;
        scene.check_mask(self.mask).map(|()| self)
    }

    fn settle(scene: &mut Scene, slot: u32, old: Option<&Self>) {
        let [left, joined] = [old, scene.walls.at(slot)].map(|wall| wall?.mask);
        scene.masks.rebind(left, joined);
    }
}
