//! Gathers what each node carries into a [`Blueprint`].

use glam::{Affine3A, Vec3};

use super::{
    accessor::Gltf,
    animation, attachments,
    extras::{Extras, warn_of_unread},
    hierarchy, morph,
    node_keys::{Contents, NodeKeys, read_light, read_outline},
    objects,
    references::{extension_of, index, item, required_item},
};
use crate::{
    Light, Object, Transform, Zone, Zoning,
    assets::{
        blueprint::{Blueprint, Branches, Carried, Clip, Hierarchy, NodeMesh, is_collapsed},
        document::{Reader, excerpt},
        error::{Fault, Result},
        importer::Importer,
        keys::{object::ObjectKeys, zone::ZoneNames},
    },
    limits::DISTANCE,
    scene::check,
};

pub fn read<'a>(
    importer: &mut Importer<'_>,
    gltf: &'a Gltf<'a>,
    zoning: Zoning,
) -> Result<Blueprint> {
    let root = &gltf.root;
    let tables = root.tables("nodes")?;
    let mut hierarchy = hierarchy::read(&tables)?;
    let shown = hierarchy::shown_nodes(importer, root, &hierarchy)?;
    let nodes: Vec<_> = tables.iter().enumerate().filter(|&(node, _)| shown[node]).collect();
    morph::read_rest_weights(importer, root, &nodes, &mut hierarchy)?;
    let skins = root.each("skins", |skin| animation::read_skin(gltf, skin, tables.len()))?;
    let clips = animation::read_clips(importer, gltf, &hierarchy)?;
    let (cameras, lights) = (root.tables("cameras")?, read_lights(importer, root)?);
    let mut objects = objects::read(importer, gltf, &nodes, &hierarchy)?;

    let mut reader = NodeReader {
        may_collapse: scale_is_animated(&hierarchy, &clips),
        blueprint: Blueprint::new(hierarchy, skins, clips),
        importer,
        zoning,
    };
    let mut pinned = Vec::new();
    let mut as_one = vec![false; tables.len()];
    let mut in_dark = vec![false; tables.len()];
    let mut until_explored = vec![false; tables.len()];
    for &(node, table) in &nodes {
        let mut extras = Extras::of(reader.importer, table);
        let objects = objects.remove(&node);
        let name = reader.blueprint.hierarchy.nodes[node].name.as_deref();
        let outline = match &objects {
            Some(objects) => read_outline(reader.importer, &mut extras, objects, name)?,
            None => None,
        };
        let objects = objects.filter(|_| outline.is_none());
        let light = extension_of(table, "KHR_lights_punctual")?;
        let light = light.map(|light| required_item(&light, "light", &lights)).transpose()?;
        let camera = item(table, "camera", &cameras)?;
        let contents = Contents {
            outline,
            has_mesh: objects.is_some(),
            has_camera: camera.is_some(),
            light: light.copied(),
        };
        let keys = NodeKeys::read(reader.importer, &mut extras, contents)
            .map_err(|fault| fault.naming(name.map(excerpt)))?;
        as_one[node] = keys.as_one;
        in_dark[node] = keys.hides_branch;
        until_explored[node] = keys.hides_branch_until_explored;
        if keys.is_pinned {
            pinned.push((reader.blueprint.meshes.len(), extras));
        }
        table.read(|_| {
            keys.zone.map_or(Ok(()), |zone| reader.add_zone(node, zone))?;
            objects
                .map_or(Ok(()), |objects| reader.add_mesh(node, table, &keys.object, objects))?;
            keys.light.map_or(Ok(()), |light| reader.add_light(node, light))?;
            camera.map_or(Ok(()), |camera| reader.add_camera(node, camera))
        })?;
    }
    let mut blueprint = reader.blueprint;
    blueprint.branches = Branches::new(&blueprint.hierarchy, &as_one);
    hide_branches(&mut blueprint, in_dark, until_explored);
    // Last, since a zone's node may come after those that are pinned to it.
    let names = ZoneNames::new(blueprint.zones.iter().map(|zone| &zone.item).enumerate());
    for (mesh, mut extras) in pinned {
        blueprint.meshes[mesh].item.pin = extras.read(importer, |_, _, table| names.pin(table))?;
    }
    // A model that could never be placed is refused now.
    importer.loader.spend(blueprint.instance_bytes())?;
    Ok(blueprint)
}

/// Blender writes the custom properties of a light's data here, and those of its object on the node.
fn read_lights(importer: &mut Importer<'_>, root: &Reader<'_>) -> Result<Vec<Light>> {
    let Some(extension) = extension_of(root, "KHR_lights_punctual")? else { return Ok(Vec::new()) };
    extension.each("lights", |table| {
        let light = attachments::read_light(table)?;
        Extras::of(importer, table).read(importer, |importer, _, extras| {
            let light = read_light(importer, extras, light)?;
            warn_of_unread(importer, extras);
            Ok(light)
        })
    })
}

/// For each node, whether a clip scales it or an ancestor.
fn scale_is_animated(hierarchy: &Hierarchy, clips: &[Clip]) -> Vec<bool> {
    let mut animated = vec![false; hierarchy.nodes.len()];
    clips.iter().flat_map(Clip::scaled_nodes).for_each(|node| animated[node] = true);
    hierarchy.pass_down(&mut animated);
    animated
}

/// Sets each way of hiding on all that the nodes marked for it, and their descendants, carry.
fn hide_branches(blueprint: &mut Blueprint, mut in_dark: Vec<bool>, mut until_explored: Vec<bool>) {
    blueprint.hierarchy.pass_down(&mut in_dark);
    blueprint.hierarchy.pass_down(&mut until_explored);
    for mesh in &mut blueprint.meshes {
        for object in &mut mesh.item.objects {
            object.hide_in_dark |= in_dark[mesh.node];
            object.hide_until_explored |= until_explored[mesh.node];
        }
    }
    for light in blueprint.lights.iter_mut().filter(|light| !light.item.is_directional()) {
        light.item.hide_in_dark |= in_dark[light.node];
        light.item.hide_until_explored |= until_explored[light.node];
    }
}

struct NodeReader<'r, 'a> {
    importer: &'r mut Importer<'a>,
    blueprint: Blueprint,
    /// By node. A scale of zero is how a clip hides a thing, and otherwise worth a warning.
    may_collapse: Vec<bool>,
    zoning: Zoning,
}

impl NodeReader<'_, '_> {
    fn add_zone(&mut self, node: usize, mut zone: Zone) -> Result {
        zone.name.clone_from(&self.blueprint.hierarchy.nodes[node].name);
        let rest = self.blueprint.rest[node];
        check_range(&rest.matrix)?;
        match rest.for_zone(&Affine3A::IDENTITY) {
            None => self.warn_of_zero_scale(node, "its zone is disabled"),
            Some(unsheared) if is_sheared(&rest.matrix, unsheared) => {
                let message =
                    "a zone cannot be sheared, so its parent's uneven scale is approximated";
                self.importer.warn(format_args!("nodes[{node}]: {message}"));
            }
            Some(_) => {}
        }
        self.blueprint.zones.push(Carried { node, item: zone });
        Ok(())
    }

    fn add_mesh(
        &mut self,
        node: usize,
        table: &Reader<'_>,
        keys: &ObjectKeys,
        mut objects: Vec<Object>,
    ) -> Result {
        let skin = index(table, "skin", self.blueprint.skins.len())?;
        let joints_of =
            |object: &Object| self.importer.scene.meshes[object.mesh].extent.joints.len();
        let used_joints = objects.iter().map(joints_of).max().unwrap_or(0);
        let skin = skin.filter(|_| used_joints > 0);
        if let Some(skin) = skin {
            let joints = self.blueprint.skins[skin].len();
            if joints < used_joints {
                let allowed = format_args!("a skin of the {used_joints} joints that the mesh uses");
                return Err(table.invalid("skin", format_args!("{allowed}, not of {joints}")));
            }
        }
        for object in &mut objects {
            object.name.clone_from(&self.blueprint.hierarchy.nodes[node].name);
            object.zoning = self.zoning;
            keys.apply(object);
        }
        // A skinned mesh is placed by its joints alone.
        if skin.is_none() {
            self.check_objects(node, &objects)?;
        }
        let mesh = NodeMesh { objects, skin, used_joints, pin: None };
        self.blueprint.meshes.push(Carried { node, item: mesh });
        Ok(())
    }

    fn add_light(&mut self, node: usize, light: Light) -> Result {
        check::coordinate("translation", Vec3::from(self.blueprint.rest[node].matrix.translation))?;
        self.blueprint.lights.push(Carried { node, item: light });
        Ok(())
    }

    fn add_camera(&mut self, node: usize, table: &Reader<'_>) -> Result {
        let is_first = self.blueprint.cameras.is_empty();
        if !is_first && self.blueprint.hierarchy.nodes[node].name.is_none() {
            self.importer
                .warn("cameras after the first are left out, unless their nodes have names");
            return Ok(());
        }
        let range = check_range(&self.blueprint.rest[node].matrix);
        match range.and_then(|()| table.read(attachments::read_camera)) {
            Ok(item) => self.blueprint.cameras.push(Carried { node, item }),
            Err(fault) if is_first => return Err(fault),
            Err(fault) => self.importer.warn_of(fault, "that camera is left out"),
        }
        Ok(())
    }

    fn check_objects(&mut self, node: usize, objects: &[Object]) -> Result {
        let rest = self.blueprint.rest[node];
        let mut placed = objects.iter().map(|object| rest.matrix * object.transform);
        placed.clone().try_for_each(|placed| check_range(&placed))?;
        if is_collapsed(&rest.matrix) {
            self.warn_of_zero_scale(node, "its mesh is hidden");
        } else if placed.any(|placed| is_collapsed(&placed)) {
            self.warn_of_zero_scale(node, "some instances of its mesh are hidden");
        } else if rest.is_flat {
            self.warn_of_zero_scale(node, "its mesh is drawn flat");
        }
        Ok(())
    }

    fn warn_of_zero_scale(&mut self, node: usize, consequence: &str) {
        if self.may_collapse[node] {
            return;
        }
        let name = self.blueprint.hierarchy.nodes[node].name.as_deref();
        let name = name.map(|name| format!(" (\"{}\")", excerpt(name))).unwrap_or_default();
        self.importer.warn(format_args!(
            "nodes[{node}]{name} has or inherits a scale of zero, so {consequence}"
        ));
    }
}

/// Refuses, while the node can still be named, what a scene would refuse later.
fn check_range(world: &Affine3A) -> Result {
    check::coordinate("translation", Vec3::from(world.translation))?;
    let matrix = world.matrix3;
    let scale = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.length());
    if scale.iter().all(|&length| length <= DISTANCE) {
        return Ok(());
    }
    let allowed = format_args!("at most {DISTANCE}, with its ancestors'");
    Err(Fault::invalid("scale", format_args!("{scale:?}"), allowed))
}

fn is_sheared(world: &Affine3A, unsheared: Transform) -> bool {
    let tolerance = 1e-3 * unsheared.scale.abs().max_element();
    !Affine3A::from(unsheared).matrix3.abs_diff_eq(world.matrix3, tolerance)
}
