//! One placing of a model.

use std::{collections::HashSet, sync::Arc};

use glam::{Affine3A, DVec3, Vec3};

use super::{groups::Groups, placement::Placement};
use crate::{
    Aabb, Camera, GroupId, LightId, Object, ObjectId, Scene, SceneError, Transform, ZoneId,
    assets::blueprint::{
        Blueprint, Carried, NodeMesh, NodeTransform, Pose, is_collapsed, unless_gone,
    },
    assets::named_camera::NamedCamera,
    scene::check,
};

type Result<T = (), E = SceneError> = std::result::Result<T, E>;

/// The objects, lights and zones of one placed [`Model`](super::Model).
///
/// They are ordinary items of the scene, which may be edited or removed by their handles; the
/// instance only ever sets where they are. While a pose scales a node to nothing, its objects are
/// hidden and its zone is disabled; its light still shines. Dropping an instance leaves it in the
/// scene.
///
/// Its items follow a [shift of the origin](Scene::shift_origin) at once.
/// [`node_transform`](Self::node_transform) and [`camera`](Self::camera) do when it is next moved or
/// posed.
#[derive(Debug)]
pub struct Instance {
    blueprint: Arc<Blueprint>,
    transform: Affine3A,
    /// Its translation from the scene's first origin, which a shift leaves as it is.
    anchor: DVec3,
    /// From each node's space to the model's.
    nodes: Arc<[NodeTransform]>,
    /// For each node, how far its morph weights are from rest. Empty until it is posed.
    morphs: Vec<Vec<f32>>,
    objects: Vec<ObjectId>,
    lights: Vec<LightId>,
    zones: Vec<ZoneId>,
    groups: Groups,
    /// What a collapsed node has switched off, and is to switch on again.
    hidden: HashSet<ObjectId>,
    disabled: HashSet<ZoneId>,
}

impl Instance {
    /// Places a model, letting `adjust` change each object before it is added.
    pub(in crate::assets) fn new<E: From<SceneError>>(
        scene: &mut Scene,
        blueprint: &Arc<Blueprint>,
        transform: Affine3A,
        placement: Placement,
        adjust: impl FnMut(&mut Scene, &mut Object) -> Result<(), E>,
    ) -> Result<Self, E> {
        check_transform(&transform)?;
        let (morphs, objects, lights, zones, groups, hidden, disabled) = Default::default();
        let (nodes, blueprint) = (Arc::clone(&blueprint.rest), Arc::clone(blueprint));
        let mut instance = Self {
            blueprint,
            transform,
            anchor: scene.origin() + transform.translation.as_dvec3(),
            nodes,
            morphs,
            objects,
            lights,
            zones,
            groups,
            hidden,
            disabled,
        };
        let placed = instance
            .add_items(scene, placement, adjust)
            .and_then(|()| Ok(instance.update(scene, true)?));
        match placed {
            Ok(()) => Ok(instance),
            Err(error) => instance.remove(scene).map_err(E::from).and(Err(error)),
        }
    }

    fn add_items<E: From<SceneError>>(
        &mut self,
        scene: &mut Scene,
        placement: Placement,
        mut adjust: impl FnMut(&mut Scene, &mut Object) -> Result<(), E>,
    ) -> Result<(), E> {
        for zone in &self.blueprint.zones {
            self.zones.push(scene.add(zone.item.clone())?);
        }
        self.groups.add(scene, &self.blueprint, placement)?;
        for &Carried { node, item: mut light } in &self.blueprint.lights {
            light.group = self.groups.of(&self.blueprint, node);
            placement.apply_to_light(&mut light);
            self.lights.push(scene.add(light)?);
        }
        for Carried { node, item: mesh } in &self.blueprint.meshes {
            let zone = mesh.pin.map(|zone| self.zones[zone]);
            let group = self.groups.of(&self.blueprint, *node);
            for object in &mesh.objects {
                let mut object =
                    Object { transform: Affine3A::IDENTITY, zone, group, ..object.clone() };
                placement.apply_to_object(&mut object);
                adjust(scene, &mut object)?;
                self.objects.push(scene.add(object)?);
            }
        }
        Ok(())
    }

    /// One for each primitive, in the order of the file's nodes, and named after its node.
    pub fn objects(&self) -> &[ObjectId] {
        &self.objects
    }

    /// In the order of the file's nodes.
    pub fn lights(&self) -> &[LightId] {
        &self.lights
    }

    /// In the order of the file's nodes, and named after them.
    pub fn zones(&self) -> &[ZoneId] {
        &self.zones
    }

    /// The one group of a model that is placed [`as_one`](Placement::as_one), or else one for each
    /// node that the file marks so. Their boxes follow the instance's moves and poses. Another
    /// object or light, such as a held torch, may join one.
    pub fn groups(&self) -> &[GroupId] {
        &self.groups.ids
    }

    /// From a [node](super::Model::node)'s space to the world, as it is now posed.
    pub fn node_transform(&self, node: usize) -> Option<Affine3A> {
        self.nodes.get(node).map(|node| self.transform * node.matrix)
    }

    /// The file's first camera, where it now stands.
    pub fn camera(&self) -> Option<Camera> {
        self.placed_camera(self.blueprint.cameras.first()?)
    }

    /// Each camera whose node has a name.
    pub(in crate::assets) fn named_cameras(&self) -> impl Iterator<Item = NamedCamera> {
        self.blueprint.cameras.iter().filter_map(|carried| {
            let name = self.blueprint.hierarchy.nodes[carried.node].name.clone()?;
            Some(NamedCamera { name, camera: self.placed_camera(carried)? })
        })
    }

    fn placed_camera(&self, Carried { node, item: lens }: &Carried<Camera>) -> Option<Camera> {
        let world = self.node_transform(*node)?;
        let [forward, up] = self.nodes[*node].forward_and_up(&self.transform)?;
        let Camera { position, rotation, .. } =
            Camera::looking_along(world.translation.into(), forward, up);
        Some(Camera { position, rotation, ..*lens })
    }

    /// Moves the whole instance. A zone cannot shear, so one that is turned within the model
    /// follows an uneven scale only roughly. An error leaves the scene as it was.
    pub fn set_transform(&mut self, scene: &mut Scene, transform: impl Into<Affine3A>) -> Result {
        let transform = transform.into();
        check_transform(&transform)?;
        let old = std::mem::replace(&mut self.transform, transform);
        let anchor = scene.origin() + transform.translation.as_dvec3();
        let old_anchor = std::mem::replace(&mut self.anchor, anchor);
        self.update(scene, false).or_else(|error| {
            self.transform = old;
            self.anchor = old_anchor;
            self.update(scene, false).and(Err(error))
        })
    }

    /// Moves each node, and sets every mesh's joint matrices and morph weights.
    /// An error leaves the scene as it was.
    ///
    /// The pose may be that of another model with the same nodes. So a node that is given more or
    /// fewer weights than it has keeps its rest weights.
    pub fn set_pose(&mut self, scene: &mut Scene, pose: &Pose) -> Result {
        let (given, needed) = (pose.nodes.len(), self.nodes.len());
        let allowed = format_args!("{needed}, as in this model's rest pose");
        check::that(given == needed, "pose.nodes.len()", given, allowed)?;
        let hierarchy = &self.blueprint.hierarchy;
        let nodes = hierarchy.resolve(|node| pose.nodes[node]);
        // The meshes hold their rest weights already.
        let morphs = pose.weights.iter().zip(&hierarchy.nodes).map(|(weights, node)| {
            let fits = weights.len() == node.weights.len();
            let weights = if fits { weights } else { &node.weights };
            weights.iter().zip(&node.weights).map(|(weight, rest)| weight - rest).collect()
        });
        let old_morphs = std::mem::replace(&mut self.morphs, morphs.collect());
        let old_nodes = std::mem::replace(&mut self.nodes, nodes);
        self.update(scene, true).or_else(|error| {
            (self.nodes, self.morphs) = (old_nodes, old_morphs);
            self.update(scene, true).and(Err(error))
        })
    }

    /// Removes its objects, lights, zones and groups. A group that something else has joined stays.
    pub fn remove(self, scene: &mut Scene) -> Result {
        self.objects.iter().try_for_each(|&object| unless_gone(scene.remove(object)))?;
        self.lights.iter().try_for_each(|&light| unless_gone(scene.remove(light)))?;
        self.zones.iter().try_for_each(|&zone| unless_gone(scene.remove(zone)))?;
        self.groups.remove(scene)
    }

    /// The objects of each node that has a mesh.
    pub(in crate::assets) fn objects_by_node(&self) -> impl Iterator<Item = &[ObjectId]> {
        split(&self.blueprint, &self.objects).map(|(_, objects)| objects)
    }

    /// Puts every item where its node now is.
    fn update(&mut self, scene: &mut Scene, repose: bool) -> Result {
        self.transform.translation = (self.anchor - scene.origin()).as_vec3a();
        let world = |node: usize| self.transform * self.nodes[node].matrix;
        for (Carried { node, item: mesh }, objects) in split(&self.blueprint, &self.objects) {
            // A skinned mesh is moved by its joints alone, whatever its own node does.
            let base = if mesh.skin.is_some() { self.transform } else { world(*node) };
            for (&object, own) in objects.iter().zip(&mesh.objects) {
                unless_gone(move_object(scene, object, base * own.transform, &mut self.hidden))?;
            }
            let morphs = !self.blueprint.hierarchy.nodes[*node].weights.is_empty();
            if repose && (morphs || mesh.skin.is_some()) {
                let skin = mesh.skin.map(|skin| &self.blueprint.skins[skin][..mesh.used_joints]);
                let joints = skin.into_iter().flatten();
                let joints = joints.map(|joint| self.nodes[joint.node].matrix * joint.inverse_bind);
                let weights = self.morphs.get(*node).map_or(&[][..], Vec::as_slice);
                pose_objects(scene, objects, &joints.collect::<Vec<_>>(), weights)?;
            }
        }
        for (light, &id) in self.blueprint.lights.iter().zip(&self.lights) {
            let position = world(light.node).translation.into();
            let direction = self.nodes[light.node].direction(&self.transform, Vec3::NEG_Z);
            unless_gone(scene.edit(id, |light| {
                light.position = position;
                light.direction = direction.unwrap_or(light.direction);
            }))?;
        }
        for (zone, &id) in self.blueprint.zones.iter().zip(&self.zones) {
            let transform = self.nodes[zone.node].for_zone(&self.transform);
            unless_gone(move_zone(scene, id, transform, &mut self.disabled))?;
        }
        if repose && !self.groups.ids.is_empty() {
            self.fit_groups(scene)?;
        }
        self.groups.set_transform(scene, self.transform)
    }

    /// Fits each group round its objects as they are posed, or with none, round its lights.
    fn fit_groups(&self, scene: &mut Scene) -> Result {
        let posed = &*scene;
        let objects = split(&self.blueprint, &self.objects).flat_map(|(carried, objects)| {
            let Carried { node, item: mesh } = carried;
            let base =
                if mesh.skin.is_some() { Affine3A::IDENTITY } else { self.nodes[*node].matrix };
            objects.iter().zip(&mesh.objects).filter_map(move |(&object, own)| {
                let to_model = Some(base * own.transform).filter(|it| !is_collapsed(it))?;
                Some((*node, posed.bounds(object).ok()?.transformed(&to_model)))
            })
        });
        let lights = self.blueprint.lights.iter().map(|light| {
            let position = self.nodes[light.node].matrix.translation;
            (light.node, Aabb::new(position, position))
        });
        let round_objects = self.groups.enclose(&self.blueprint, objects);
        let round_lights = self.groups.enclose(&self.blueprint, lights);
        let boxes = round_objects.into_iter().zip(round_lights);
        self.groups.fit(
            scene,
            boxes.map(|(objects, lights)| if objects.is_empty() { lights } else { objects }),
        )
    }
}

fn check_transform(transform: &Affine3A) -> Result {
    let holds = transform.is_finite() && !is_collapsed(transform);
    check::that(holds, "transform", transform.to_cols_array(), "finite, with no scale of zero")
}

/// Each mesh with its share of an instance's objects.
fn split<'a>(
    blueprint: &'a Blueprint,
    mut objects: &'a [ObjectId],
) -> impl Iterator<Item = (&'a Carried<NodeMesh>, &'a [ObjectId])> {
    let meshes = blueprint.meshes.iter();
    meshes.map_while(move |mesh| Some((mesh, objects.split_off(..mesh.item.objects.len())?)))
}

fn move_object(
    scene: &mut Scene,
    object: ObjectId,
    world: Affine3A,
    hidden: &mut HashSet<ObjectId>,
) -> Result {
    if is_collapsed(&world) {
        if scene.get(object)?.visible {
            scene.edit(object, |object| object.visible = false)?;
            hidden.insert(object);
        }
        return Ok(());
    }
    scene.set_transform(object, world)?;
    if !hidden.is_empty() && hidden.remove(&object) {
        scene.edit(object, |object| object.visible = true)?;
    }
    Ok(())
}

fn move_zone(
    scene: &mut Scene,
    id: ZoneId,
    transform: Option<Transform>,
    disabled: &mut HashSet<ZoneId>,
) -> Result {
    let old = scene.get(id)?;
    let (transform, enabled) = match transform {
        Some(transform) => (transform, old.enabled || disabled.contains(&id)),
        None => (old.transform, false),
    };
    let was_enabled = old.enabled;
    // A zone that stays put is left alone, since a changed one has its objects zoned again.
    if (transform, enabled) != (old.transform, was_enabled) {
        scene.edit(id, |zone| (zone.transform, zone.enabled) = (transform, enabled))?;
    }
    match (was_enabled, enabled) {
        (true, false) => disabled.insert(id),
        (false, true) => disabled.remove(&id),
        _ => false,
    };
    Ok(())
}

/// Poses the primitives of one node, and keeps their bounds shared. Weights that are not given are 0.
fn pose_objects(
    scene: &mut Scene,
    objects: &[ObjectId],
    joints: &[Affine3A],
    weights: &[f32],
) -> Result {
    let mut shared = Aabb::EMPTY;
    for &object in objects {
        let Ok(mesh) = scene.get(object).map(|object| object.mesh) else { continue };
        let extent = &scene.meshes[mesh].extent;
        let (is_skinned, targets) = (!extent.joints.is_empty(), extent.morphs.len());
        if is_skinned && !joints.is_empty() {
            scene.set_pose(object, joints)?;
        }
        if targets > 0 {
            let mut weights = weights.to_vec();
            weights.resize(targets, 0.0);
            scene.set_morph_weights(object, &weights)?;
        }
        shared = shared.union(scene.posed_bounds(object.slot, scene.get(object)?));
    }
    if objects.len() > 1 {
        for &object in objects {
            unless_gone(scene.edit(object, |object| object.bounds = Some(shared)))?;
        }
    }
    Ok(())
}
