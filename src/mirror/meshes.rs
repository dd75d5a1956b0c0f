//! Every mesh's vertices and indices, in buffers that all draws share, and objects' poses.

use std::{collections::HashMap, ops::Range};

use ash::vk::BufferUsageFlags as Usage;
use glam::Vec3;

use crate::{
    error::Result,
    gpu::{MemoryUse, Ranges, Recorder, Table},
    layout::{
        mesh::{Attributes, GpuInfluence},
        object::{Draw, GpuTransform},
    },
    scene::{Mesh, Scene, changes::Cursor},
};

/// Where one mesh lies.
#[derive(Default)]
pub struct Stored {
    vertices: Range<u32>,
    indices: Range<u32>,
    influences: Range<u32>,
    /// It has normals, and nothing that a plain draw would leave out.
    pub plain: bool,
}

impl Stored {
    pub fn is_skinned(&self) -> bool {
        !self.influences.is_empty()
    }

    pub fn influence_offset(&self) -> i32 {
        self.influences.start as i32 - self.vertices.start as i32
    }

    /// With no instance yet.
    pub fn draw(&self, first_instance: u32) -> Draw {
        let (index_count, first_index) = (self.indices.len() as u32, self.indices.start);
        Draw {
            index_count,
            instance_count: 0,
            first_index,
            vertex_offset: self.vertices.start as i32,
            first_instance,
        }
    }
}

pub struct Meshes {
    pub positions: Table<Vec3>,
    pub attributes: Table<Attributes>,
    pub indices: Table<u32>,
    pub influences: Table<GpuInfluence>,
    pub joints: Table<GpuTransform>,
    pub stored: Vec<Stored>,
    /// By object slot.
    poses: HashMap<u32, Range<u32>>,
    /// Of vertices, indices, influences and joints.
    ranges: [Ranges; 4],
    cursor: Cursor,
}

impl Meshes {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        Ok(Self {
            positions: Table::with_usage(
                recorder,
                "positions",
                Usage::VERTEX_BUFFER,
                MemoryUse::Meshes,
            )?,
            attributes: Table::with_usage(
                recorder,
                "attributes",
                Usage::VERTEX_BUFFER,
                MemoryUse::Meshes,
            )?,
            indices: Table::with_usage(
                recorder,
                "indices",
                Usage::INDEX_BUFFER,
                MemoryUse::Meshes,
            )?,
            influences: Table::with_usage(
                recorder,
                "influences",
                Usage::STORAGE_BUFFER,
                MemoryUse::Meshes,
            )?,
            joints: Table::with_usage(
                recorder,
                "joints",
                Usage::STORAGE_BUFFER,
                MemoryUse::Meshes,
            )?,
            stored: Vec::new(),
            poses: HashMap::new(),
            ranges: Default::default(),
            cursor: Cursor::default(),
        })
    }

    /// Says whether any mesh changed.
    pub fn sync(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result<bool> {
        self.stored.resize_with(scene.meshes.span() as usize, Stored::default);
        let (removed, changed) =
            (Mesh::default(), scene.meshes.changes.most_since(self.cursor) > 0);
        // Removals go first, so that what they free can be used at once.
        let slots = |gone| {
            scene
                .meshes
                .changes
                .since(self.cursor)
                .filter(move |&slot| scene.meshes.at(slot).is_none() == gone)
        };
        for slot in slots(true).chain(slots(false)) {
            self.store(recorder, slot, scene.meshes.at(slot).unwrap_or(&removed))?;
        }
        self.cursor = scene.meshes.changes.cursor();
        self.positions.flush(recorder)?;
        self.attributes.flush(recorder)?;
        self.indices.flush(recorder)?;
        self.influences.flush(recorder)?;
        Ok(changed)
    }

    fn store(&mut self, recorder: &mut Recorder, slot: u32, mesh: &Mesh) -> Result {
        let (stored, [vertices, indices, influences, _]) =
            (&mut self.stored[slot as usize], &mut self.ranges);
        vertices.resize(&mut stored.vertices, mesh.positions.len())?;
        indices.resize(&mut stored.indices, mesh.indices.len())?;
        influences.resize(&mut stored.influences, mesh.influences.len())?;
        let has_normals = !mesh.normals.is_empty()
            && mesh.normals.iter().all(|normal| normal.try_normalize().is_some());
        stored.plain = has_normals && mesh.colors.is_empty() && mesh.influences.is_empty();

        self.positions.queue(recorder, stored.vertices.clone(), mesh.positions.iter().copied())?;
        self.attributes.queue(
            recorder,
            stored.vertices.clone(),
            (0..).map(|vertex| Attributes::of(mesh, vertex)),
        )?;
        self.indices.queue(recorder, stored.indices.clone(), mesh.indices.iter().copied())?;
        self.influences.queue(
            recorder,
            stored.influences.clone(),
            mesh.influences.iter().map(GpuInfluence::of),
        )
    }

    /// Queues an object's joints, or frees them if it has no pose.
    pub fn pose(&mut self, recorder: &mut Recorder, scene: &Scene, slot: u32) -> Result {
        if scene.poses.is_empty() && self.poses.is_empty() {
            return Ok(());
        }
        let Some(pose) = scene.poses.get(&slot) else {
            return self.ranges[3].resize(&mut self.poses.remove(&slot).unwrap_or_default(), 0);
        };
        let held = self.poses.entry(slot).or_default();
        self.ranges[3].resize(held, pose.joints.len())?;
        self.joints.queue(recorder, held.clone(), pose.joints.iter().map(GpuTransform::of))
    }

    pub fn first_joint(&self, slot: u32) -> Option<u32> {
        self.poses.get(&slot).map(|joints| joints.start)
    }
}
