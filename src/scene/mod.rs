//! The world as plain data: checked on the way in, and journalled so that readers pay only for
//! what changed.

#![forbid(unsafe_code)]

pub(crate) mod blocks;
mod camera;
mod capture;
pub(crate) mod changes;
pub(crate) mod check;
mod copy;
pub(crate) mod cube;
mod distance;
mod error;
mod ground;
mod group;
mod handedness;
mod haze;
mod hull;
mod item;
mod light;
pub mod limits;
mod lod;
mod mask;
mod masks;
mod material;
mod mesh;
mod morph;
mod object;
mod origin;
pub(crate) mod pose;
mod primitives;
mod prism;
pub(crate) mod probes;
mod quickhull;
mod release;
pub(crate) mod setters;
mod settings;
mod shape;
mod space;
mod table;
mod texel;
mod texture;
pub(crate) mod vacancies;
mod zone;
mod zone_cubes;
mod zone_shape;

use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Affine3A, DVec3};

pub use self::{
    camera::{Camera, Projection},
    capture::CubeCapture,
    copy::SceneCopy,
    error::SceneError,
    ground::{Billow, Ground, GroundFog, HeightMap, Relief},
    group::Group,
    haze::{Haze, HazeBillow},
    hull::Hull,
    item::Item,
    light::{Light, LightKind},
    lod::Lod,
    mask::{
        Band, Boundary, Canvas, DarkFog, Explored, FillLight, LightMask, LocalLights, MaskSource,
        Rim,
    },
    material::{AlphaMode, Material, Sampler, TextureMap, Wrap},
    mesh::{Influence, Mesh},
    morph::MorphTarget,
    object::{Object, Zoning},
    prism::Prism,
    probes::{ProbeGrid, Probes},
    settings::{Fallback, FogDistance, Occlusion, Quality, Settings, Tonemap},
    shape::{Outline, Shape, Wall},
    space::{Aabb, Transform},
    table::Handle,
    texel::{Rect, TexelFormat},
    texture::{Filter, Texture, TextureKind},
    zone::{DefaultZone, Fog, HeightFog, Look, Zone},
    zone_shape::ZoneShape,
};
use self::{
    changes::ChangeLog, error::Result, group::Members, origin::Anchors, pose::Poses, table::Table,
    zone_cubes::ZoneCubes,
};
pub(crate) use self::{
    material::MAP_COUNT,
    table::SceneId,
    texel::{linear_from_srgb, srgb_from_linear},
};

/// A [`Zone`] in a scene.
pub type ZoneId = Handle<Zone>;
/// An [`Object`] in a scene.
pub type ObjectId = Handle<Object>;
/// A [`Group`] in a scene.
pub type GroupId = Handle<Group>;
/// A [`Light`] in a scene.
pub type LightId = Handle<Light>;
/// A [`Mesh`] in a scene.
pub type MeshId = Handle<Mesh>;
/// A [`Material`] in a scene.
pub type MaterialId = Handle<Material>;
/// A [`Texture`] in a scene.
pub type TextureId = Handle<Texture>;
/// A [`LightMask`] in a scene.
pub type MaskId = Handle<LightMask>;
/// A [`Shape`] in a scene.
pub type ShapeId = Handle<Shape>;
/// A [`Wall`] in a scene.
pub type WallId = Handle<Wall>;

/// Everything that is drawn. It knows nothing of Vulkan, and any number of renderers can read it.
///
/// Anything may be added, changed or removed between any two frames. Every edit is checked, and a
/// refused one changes nothing.
///
/// ```
/// use zonelight::{Look, Material, Mesh, Object, Scene, Transform, Zone};
///
/// let mut scene = Scene::new();
/// let cellar = Zone::new(Transform::at([0.0, -2.0, 0.0]), [8.0, 4.0, 8.0]);
/// let cellar = scene.add(cellar.with_look(Look::new([0.3, 0.2, 0.1])))?;
///
/// let (cube, wood) = (scene.add(Mesh::cube())?, scene.add(Material::new([0.5, 0.3, 0.1]))?);
/// let barrel = scene.add(Object::new(cube, wood, Transform::default()))?;
///
/// scene.set_transform(barrel, Transform::at([1.0, -3.5, 0.0]))?;
/// scene.edit(cellar, |zone| zone.look.fog.end = 20.0)?;
/// scene.remove(barrel)?;
/// assert!(scene.get(barrel).is_err());
/// # Ok::<(), zonelight::SceneError>(())
/// ```
#[derive(Debug)]
pub struct Scene {
    /// Tells readers whose journals these are. A copy has its own, though it shares handles.
    pub(crate) id: SceneId,
    pub(crate) zones: Table<Zone>,
    pub(crate) objects: Table<Object>,
    pub(crate) groups: Table<Group>,
    pub(crate) lights: Table<Light>,
    pub(crate) meshes: Table<Mesh>,
    pub(crate) materials: Table<Material>,
    pub(crate) textures: Table<Texture>,
    pub(crate) masks: Table<LightMask>,
    pub(crate) shapes: Table<Shape>,
    pub(crate) walls: Table<Wall>,
    /// Objects whose transform or group's box alone changed: the commonest edit has the cheapest
    /// upload.
    pub(crate) moves: ChangeLog,
    /// Only a copy follows these, since nothing that is drawn changes.
    released_meshes: ChangeLog,
    released_textures: ChangeLog,
    members: Members,
    zone_cubes: ZoneCubes,
    pub(crate) poses: Poses,
    /// In the order added.
    pub(crate) directional: Vec<LightId>,
    /// In the order added.
    pub(crate) mask_order: Vec<MaskId>,
    default_zone: DefaultZone,
    ground: Ground,
    settings: Settings,
    origin: DVec3,
    anchors: Anchors,
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl Scene {
    /// An empty, black world.
    pub fn new() -> Self {
        Self::empty(new_id())
    }

    /// An empty one that takes the handles of `source`.
    fn with_handles_of(source: &Self) -> Self {
        Self { id: new_id(), ..Self::empty(source.objects.scene) }
    }

    fn empty(id: SceneId) -> Self {
        Self {
            id,
            zones: Table::new("zone", limits::ZONES, id),
            objects: Table::new("object", limits::OBJECTS, id),
            groups: Table::new("group", limits::GROUPS, id),
            lights: Table::new("light", limits::LIGHTS, id),
            meshes: Table::new("mesh", limits::MESHES, id),
            materials: Table::new("material", limits::MATERIALS, id),
            textures: Table::new("texture", limits::TEXTURES, id),
            masks: Table::new("mask", limits::MASKS, id),
            shapes: Table::new("shape", limits::SHAPES, id),
            walls: Table::new("wall", limits::SHAPES, id),
            moves: ChangeLog::default(),
            released_meshes: ChangeLog::default(),
            released_textures: ChangeLog::default(),
            members: Members::default(),
            zone_cubes: ZoneCubes::default(),
            poses: Poses::default(),
            directional: Vec::new(),
            mask_order: Vec::new(),
            default_zone: DefaultZone::default(),
            ground: Ground::default(),
            settings: Settings::default(),
            origin: DVec3::ZERO,
            anchors: Anchors::default(),
        }
    }

    /// Adds a zone, object, group, light, mesh, material, texture, mask, shape or wall.
    pub fn add<T: Item>(&mut self, item: T) -> Result<Handle<T>> {
        let item = item.admit(self, None)?;
        let handle = T::table_mut(self).insert(item)?;
        T::settle(self, handle.slot, None);
        Ok(handle)
    }

    /// The item that `handle` names.
    pub fn get<T: Item>(&self, handle: Handle<T>) -> Result<&T> {
        T::table(self).get(handle)
    }

    /// Every item of one kind.
    pub fn iter<'a, T: Item + 'a>(&'a self) -> impl Iterator<Item = (Handle<T>, &'a T)> {
        T::table(self).iter()
    }

    /// How many items of one kind there are.
    pub fn count<T: Item>(&self) -> usize {
        T::table(self).len()
    }

    /// Puts `item` in another's place, keeping its handle and its users. Returns the old one.
    pub fn replace<T: Item>(&mut self, handle: Handle<T>, item: T) -> Result<T> {
        self.get(handle)?;
        let item = item.admit(self, Some(handle))?;
        let old = std::mem::replace(T::table_mut(self).get_mut(handle)?, item);
        T::settle(self, handle.slot, Some(&old));
        Ok(old)
    }

    /// [Replaces](Self::replace) an item with a changed copy.
    pub fn edit<T: Item + Clone>(
        &mut self,
        handle: Handle<T>,
        edit: impl FnOnce(&mut T),
    ) -> Result {
        let mut item = self.get(handle)?.clone();
        edit(&mut item);
        self.replace(handle, item).map(drop)
    }

    /// Removes an item and returns it. No other item may still name it.
    pub fn remove<T: Item>(&mut self, handle: Handle<T>) -> Result<T> {
        let old = T::table_mut(self).remove(handle)?;
        T::settle(self, handle.slot, Some(&old));
        Ok(old)
    }

    /// Moves an object, at less cost than [`edit`](Self::edit).
    #[inline]
    pub fn set_transform(&mut self, object: ObjectId, transform: impl Into<Affine3A>) -> Result {
        let transform = transform.into();
        space::check_affine(&transform)?;
        let old = &mut self.objects.get_unjournalled(object)?.transform;
        let mirrored = |transform: &Affine3A| transform.matrix3.determinant() < 0.0;
        let flips = mirrored(old) != mirrored(&transform);
        *old = transform;
        // Mirroring reverses the winding, which moves the object to another batch.
        let journal = if flips { &mut self.objects.changes } else { &mut self.moves };
        journal.mark(object.slot);
        Ok(())
    }

    /// Moves many objects, at less cost than one by one. It stops at the first that is refused,
    /// and those before it stay moved.
    pub fn set_transforms(
        &mut self,
        moves: impl IntoIterator<Item = (ObjectId, impl Into<Affine3A>)>,
    ) -> Result {
        // About as many cache misses as a core can wait for at once.
        const AHEAD: usize = 16;
        let mut moves = moves.into_iter().map(|(object, to)| (object, to.into())).fuse();
        loop {
            let next: [_; AHEAD] = std::array::from_fn(|_| moves.next());
            // A move is mostly a wait for memory. Read in a tight loop, the waits overlap.
            for (object, _) in next.iter().flatten() {
                let axes = self.objects.at(object.slot).map(|it| it.transform.matrix3);
                std::hint::black_box(axes.map(|axes| axes.x_axis.x + axes.z_axis.x));
            }
            next.iter().flatten().try_for_each(|&(object, to)| self.set_transform(object, to))?;
            if next[AHEAD - 1].is_none() {
                return Ok(());
            }
        }
    }

    /// Poses an object whose mesh is skinned. Each matrix takes the mesh at rest to where that
    /// joint puts it, in the object's own space. The object's bounds follow the pose.
    pub fn set_pose(&mut self, object: ObjectId, joints: &[Affine3A]) -> Result {
        let extent = &self.meshes[self.objects.get(object)?.mesh].extent;
        let needed = extent.joints.len();
        check::that(needed > 0, "mesh", format_args!("rigid"), "skinned, to be posed")?;
        let allowed = format_args!("at least {needed}, the joints that the mesh refers to");
        check::that(joints.len() >= needed, "joints.len()", joints.len(), allowed)?;
        let joints = &joints[..needed];
        if let Some(joint) = joints.iter().find(|joint| !space::is_bounded(joint)) {
            let allowed = format_args!("finite, and within {}", limits::DISTANCE);
            return Err(check::invalid("joints", joint.to_cols_array(), allowed));
        }
        self.poses.set_joints(object.slot, joints, extent)?;
        self.objects.changes.mark(object.slot);
        Ok(())
    }

    /// The box, in an object's own space, by which it is culled, and zoned unless it has a group.
    pub fn bounds(&self, object: ObjectId) -> Result<Aabb> {
        Ok(self.bounds_of(object.slot, self.objects.get(object)?))
    }

    pub(crate) fn bounds_of(&self, slot: u32, object: &Object) -> Aabb {
        let own = self.posed_bounds(slot, object);
        object.bounds.map_or(own, |wider| wider.union(own))
    }

    /// Those of its mesh alone.
    pub(crate) fn posed_bounds(&self, slot: u32, object: &Object) -> Aabb {
        let extent = &self.meshes[object.mesh].extent;
        let pose = if extent.is_rigid() { None } else { self.poses.get(slot) };
        pose.map_or(extent.rest, |pose| pose.bounds)
    }

    /// Overwrites a rectangle of a flat texture, with texels in its format. Only that rectangle
    /// is uploaded.
    pub fn write_texture<T: bytemuck::NoUninit>(
        &mut self,
        texture: TextureId,
        rect: Rect,
        texels: &[T],
    ) -> Result {
        let bytes = bytemuck::cast_slice(texels);
        self.textures.get(texture)?.check_write(rect, bytes)?;
        self.textures.get_mut(texture)?.write(rect, bytes);
        Ok(())
    }

    /// What holds outside every zone.
    pub fn default_zone(&self) -> &DefaultZone {
        &self.default_zone
    }

    /// Sets what holds outside every zone.
    pub fn set_default_zone(&mut self, zone: DefaultZone) -> Result {
        zone.look.check()?;
        let kind = self.check_look_texture(&zone.look)?;
        let allowed = "a cube, since the default zone has no box for a 3D texture to span";
        check::that(kind != Some(TextureKind::Volume), "texture", TextureKind::Volume, allowed)?;
        let has_texture = zone.look.haze.is_some_and(|haze| haze.texture.is_some());
        let allowed = "left out, since the default zone has no box for it to span";
        check::that(!has_texture, "haze.texture", format_args!("given"), allowed)?;
        check::that(!zone.sky || kind.is_some(), "sky", true, "false, since there is no texture")?;
        let [old, new] = [self.default_zone, zone].map(|zone| self.cube_of_look(&zone.look));
        self.zone_cubes.check(old, new)?;
        self.zone_cubes.trade(old, new);
        self.textures.rebind(self.default_zone.look.texture, zone.look.texture);
        self.default_zone = zone;
        Ok(())
    }

    /// What ground fog lies on, under each mask that has no ground of its own.
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// Sets what ground fog lies on.
    pub fn set_ground(&mut self, ground: Ground) -> Result {
        self.check_ground(&ground)?;
        self.textures.rebind(self.ground.texture(), ground.texture());
        self.ground = ground;
        Ok(())
    }

    /// The choices that hold for the whole picture.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Sets the choices that hold for the whole picture.
    pub fn set_settings(&mut self, settings: Settings) -> Result {
        settings.check()?;
        self.settings = settings;
        Ok(())
    }
}

fn new_id() -> SceneId {
    static SCENES: AtomicU32 = AtomicU32::new(0);
    SceneId::MIN.saturating_add(SCENES.fetch_add(1, Ordering::Relaxed))
}
