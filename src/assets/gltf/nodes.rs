//! Gathers what each node carries into a [`Blueprint`].

use glam::{Affine3A, Vec3};

use super::{
    Gltf, animation, attachments, extension_of,
    extras::{Extras, warn_of_unread},
    hierarchy, index, item, objects, required_item,
};
use crate::{
    Item, Light, Object, Scene, Transform, Zone, Zoning,
    assets::{
        document::Table,
        error::{Fault, Result},
        importer::Importer,
        keys::{self, object::ObjectKeys, zone::ZoneNames},
        model::{Blueprint, Carried, Clip, Group, Hierarchy, is_collapsed, zone_transform},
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
    let hierarchy = hierarchy::read(&tables)?;
    let shown = hierarchy::shown_nodes(importer, root, &hierarchy)?;
    let nodes: Vec<_> = tables.iter().enumerate().filter(|&(node, _)| shown[node]).collect();
    let skins = root.each("skins", |skin| animation::read_skin(gltf, skin, tables.len()))?;
    let clips = animation::read_clips(importer, gltf, &hierarchy)?;
    let (cameras, lights) = (root.tables("cameras")?, read_lights(root)?);
    let mut objects = objects::read(importer, gltf, &nodes)?;

    let mut reader = Reader {
        may_collapse: scale_is_animated(&hierarchy, &clips),
        blueprint: Blueprint::new(hierarchy, skins, clips),
        importer,
        zoning,
    };
    for &(node, table) in &nodes {
        let extras = Extras::of(table)?;
        let (keys, objects) = (extras.table()?, objects.remove(&node));
        let light = extension_of(table, "KHR_lights_punctual")?;
        let light = light.map(|light| required_item(&light, "light", &lights)).transpose()?;
        let camera = item(table, "camera", &cameras)?;
        table.read(|_| {
            if extras.make_a_zone(objects.is_none() && light.is_none() && camera.is_none()) {
                reader.add_zone(node, &keys)?;
            }
            objects.map_or(Ok(()), |objects| reader.add_group(node, table, &keys, objects))?;
            light.map_or(Ok(()), |&light| reader.add_light(node, &keys, light))?;
            camera.map_or(Ok(()), |camera| reader.add_camera(node, camera))
        })?;
        warn_of_unread(reader.importer, &keys);
    }
    let mut blueprint = reader.blueprint;
    pin_groups(&mut blueprint, &tables)?;
    // A model that could never be placed is refused now.
    importer.loader.spend(blueprint.instance_bytes())?;
    Ok(blueprint)
}

fn read_lights(root: &Table<'_>) -> Result<Vec<Light>> {
    let extension = extension_of(root, "KHR_lights_punctual")?;
    extension.map_or(Ok(Vec::new()), |table| table.each("lights", attachments::read_light))
}

/// For each node, whether a clip scales it or an ancestor.
fn scale_is_animated(hierarchy: &Hierarchy, clips: &[Clip]) -> Vec<bool> {
    let mut animated = vec![false; hierarchy.nodes.len()];
    clips.iter().flat_map(Clip::scaled_nodes).for_each(|node| animated[node] = true);
    hierarchy.pass_down(&mut animated);
    animated
}

/// Done last, since a zone's node may come after those that are pinned to it.
fn pin_groups(blueprint: &mut Blueprint, nodes: &[Table<'_>]) -> Result {
    let names = ZoneNames::new(blueprint.zones.iter().map(|zone| &zone.item).enumerate());
    for group in &mut blueprint.groups {
        group.item.pin = names.pin(&Extras::of(&nodes[group.node])?.table()?)?;
    }
    Ok(())
}

struct Reader<'r, 'a> {
    importer: &'r mut Importer<'a>,
    blueprint: Blueprint,
    /// By node. A scale of zero is how a clip hides a thing, and otherwise a mistake.
    may_collapse: Vec<bool>,
    zoning: Zoning,
}

impl Reader<'_, '_> {
    fn add_zone(&mut self, node: usize, extras: &Table<'_>) -> Result {
        // Blender draws an empty cube from -1 to 1.
        let mut zone = Zone::new(Transform::default(), Vec3::splat(2.0));
        zone.name.clone_from(&self.blueprint.hierarchy.nodes[node].name);
        let mut read = || {
            keys::zone::read(self.importer, extras, &mut zone)?;
            check_item(self.importer.scene, &zone)
        };
        read().map_err(|fault| extras.place(fault))?;

        let world = self.blueprint.rest[node];
        self.check_placement(node, &world)?;
        if zone_transform(&world).is_some_and(|unsheared| is_sheared(&world, unsheared)) {
            let message = "a zone cannot be sheared, so its parent's uneven scale is approximated";
            self.importer.warn(format_args!("nodes[{node}]: {message}"));
        }
        self.blueprint.zones.push(Carried { node, item: zone });
        Ok(())
    }

    fn add_group(
        &mut self,
        node: usize,
        table: &Table<'_>,
        extras: &Table<'_>,
        mut objects: Vec<Object>,
    ) -> Result {
        let keys = ObjectKeys::read(extras)?;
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
            if skin.is_none() {
                self.check_placement(node, &(self.blueprint.rest[node] * object.transform))?;
            }
        }
        // Asked for now so that it counts as known; `pin_groups` reads it.
        extras.has("zone");
        let group = Group { objects, skin, used_joints, pin: None };
        self.blueprint.groups.push(Carried { node, item: group });
        Ok(())
    }

    fn add_light(&mut self, node: usize, extras: &Table<'_>, mut light: Light) -> Result {
        keys::light::read(self.importer, extras, &mut light)?;
        light.check().map_err(|error| extras.place(error))?;
        check::coordinate("translation", Vec3::from(self.blueprint.rest[node].translation))?;
        self.blueprint.lights.push(Carried { node, item: light });
        Ok(())
    }

    fn add_camera(&mut self, node: usize, table: &Table<'_>) -> Result {
        if self.blueprint.camera.is_some() {
            self.importer.warn("cameras after the first are left out");
            return Ok(());
        }
        self.check_placement(node, &self.blueprint.rest[node])?;
        self.blueprint.camera = Some(Carried { node, item: table.read(attachments::read_camera)? });
        Ok(())
    }

    /// Refuses, while the node can still be named, what a scene would refuse later.
    fn check_placement(&self, node: usize, world: &Affine3A) -> Result {
        check::coordinate("translation", Vec3::from(world.translation))?;
        let matrix = world.matrix3;
        let scale = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.length());
        let flat = is_collapsed(world) && !self.may_collapse[node];
        if flat || !scale.iter().all(|&length| length <= DISTANCE) {
            let allowed = format_args!("non-zero and at most {DISTANCE}, with its ancestors'");
            return Err(Fault::invalid("scale", format_args!("{scale:?}"), allowed));
        }
        Ok(())
    }
}

/// Checks an item as `scene` would, without adding it.
fn check_item<T: Item + Clone>(scene: &Scene, item: &T) -> Result {
    Ok(item.clone().admit(scene, None).map(drop)?)
}

fn is_sheared(world: &Affine3A, unsheared: Transform) -> bool {
    let tolerance = 1e-3 * unsheared.scale.abs().max_element();
    !Affine3A::from(unsheared).matrix3.abs_diff_eq(world.matrix3, tolerance)
}
