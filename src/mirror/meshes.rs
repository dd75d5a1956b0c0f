//! Every mesh's vertices and indices, in buffers that all draws share.

use std::ops::Range;

use ash::vk::BufferUsageFlags as Usage;
use glam::Vec3;

use crate::{
    error::Result,
    gpu::{Access, GpuArray, MemoryUse, Ranges, Recorder},
    layout::{
        material::SurfaceOptions,
        mesh::{Attributes, GpuInfluence},
        morph::{deformation, deformation_len},
        object::GpuLevel,
    },
    scene::{Mesh, MeshId, Scene, changes::Cursor},
};

/// Items in holes that are not worth closing.
const SLACK: usize = 4096;

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    /// Or there is no mesh.
    #[default]
    Loaded,
    /// It goes when a frame's budget allows.
    New,
    /// It has been drawn, so it goes at once.
    Outdated,
}

/// Where one mesh lies.
#[derive(Default)]
pub struct Stored {
    id: Option<MeshId>,
    state: State,
    vertices: Range<u32>,
    indices: Range<u32>,
    /// And then the offsets of its morph targets.
    influences: Range<u32>,
    /// Its coarser levels, with their first indices counted from its own.
    lods: Vec<GpuLevel>,
    /// It has normals, and nothing that a plain draw would leave out.
    pub plain: bool,
    /// How it can be posed.
    pub options: SurfaceOptions,
}

impl Stored {
    pub fn is_loaded(&self) -> bool {
        self.state == State::Loaded
    }

    fn bytes(&self) -> usize {
        self.vertices.len() * (size_of::<Vec3>() + size_of::<Attributes>())
            + self.indices.len() * size_of::<u32>()
            + self.influences.len() * size_of::<GpuInfluence>()
    }

    pub fn influence_offset(&self) -> i32 {
        self.influences.start as i32 - self.vertices.start as i32
    }

    /// The whole mesh, and then each coarser level of detail.
    pub fn levels(&self) -> impl Iterator<Item = GpuLevel> {
        let index_count = self.lods.first().map_or(self.indices.len() as u32, |it| it.first_index);
        let whole = GpuLevel { index_count, ..GpuLevel::default() };
        std::iter::once(whole).chain(self.lods.iter().copied()).map(|level| GpuLevel {
            first_index: self.indices.start + level.first_index,
            vertex_offset: self.vertices.start,
            ..level
        })
    }

    fn lay_out_lods(&mut self, mesh: &Mesh) {
        let radius = (mesh.extent.rest.size().length() / 2.0).max(f32::MIN_POSITIVE);
        let mut first_index = mesh.indices.len() as u32;
        self.lods.clear();
        for lod in &mesh.lods {
            let index_count = lod.indices.len() as u32;
            let error = lod.error / radius;
            self.lods.push(GpuLevel { first_index, index_count, vertex_offset: 0, error });
            first_index += index_count;
        }
    }
}

#[derive(Default)]
struct Layout {
    vertices: Ranges,
    indices: Ranges,
    influences: Ranges,
}

impl Layout {
    fn allocate(&mut self, stored: &mut Stored, mesh: &Mesh) -> Result {
        self.vertices.resize(&mut stored.vertices, mesh.positions.len())?;
        let in_lods: usize = mesh.lods.iter().map(|lod| lod.indices.len()).sum();
        self.indices.resize(&mut stored.indices, mesh.indices.len() + in_lods)?;
        self.influences.resize(&mut stored.influences, deformation_len(mesh))
    }

    fn is_mostly_holes(&self) -> bool {
        let all = [&self.vertices, &self.indices, &self.influences];
        all.iter().any(|ranges| ranges.end > 4 * ranges.used + SLACK)
    }
}

/// What a sync did.
#[derive(Default, Clone, Copy)]
pub struct MeshNews {
    /// Some mesh was uploaded.
    pub loaded: bool,
    /// Every mesh may have moved.
    pub repacked: bool,
}

pub struct Meshes {
    pub positions: GpuArray<Vec3>,
    pub attributes: GpuArray<Attributes>,
    pub indices: GpuArray<u32>,
    pub influences: GpuArray<GpuInfluence>,
    pub stored: Vec<Stored>,
    /// The last frame that wrote to the tables.
    pub written_in: u64,
    /// The slots of those that are not loaded, and perhaps of some that have gone since.
    queue: Vec<u32>,
    layout: Layout,
    /// The tables suit the layout.
    fitted: bool,
    cursor: Cursor,
}

impl Meshes {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        let vertex = Usage::VERTEX_BUFFER;
        let index = Usage::INDEX_BUFFER;
        let purpose = MemoryUse::Meshes;
        Ok(Self {
            positions: GpuArray::with_usage(recorder, "positions", vertex, purpose)?,
            attributes: GpuArray::with_usage(recorder, "attributes", vertex, purpose)?,
            indices: GpuArray::with_usage(recorder, "indices", index, purpose)?,
            influences: GpuArray::of_texels(recorder, "influences", purpose)?,
            stored: Vec::new(),
            written_in: recorder.serial(),
            queue: Vec::new(),
            layout: Layout::default(),
            fitted: true,
            cursor: Cursor::default(),
        })
    }

    /// If it fails and `written_in` is as it was, it can be called again.
    pub fn sync(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result<MeshNews> {
        self.place_changes(scene)?;
        // Packing uploads every mesh again, which a released one cannot be.
        let repacked = self.layout.is_mostly_holes()
            && !scene.meshes.iter().any(|(_, mesh)| mesh.is_released());
        if repacked {
            self.repack(scene)?;
        }
        self.fitted = false;
        self.fit(recorder)?;
        self.fitted = true;
        let loaded = self.load(recorder, scene)?;
        if self.written_in == recorder.serial() {
            // Now, so that no later frame holds the barrier that these writes need.
            for table in [self.positions.whole(), self.attributes.whole(), self.indices.whole()] {
                recorder.need_buffer(table, Access::DRAW_INPUT);
            }
            recorder.need_buffer(self.influences.whole(), Access::SHADER_READ);
        }
        Ok(MeshNews { loaded, repacked })
    }

    /// Whether the tables can stay the size that they are.
    pub fn is_settled(&self, scene: &Scene) -> bool {
        self.fitted && scene.meshes.changes.most_since(self.cursor) == 0
    }

    /// The released meshes that are not on the device.
    pub fn missing(&self, scene: &Scene) -> impl Iterator<Item = MeshId> {
        let waiting = self.queue.iter().filter_map(|&slot| scene.meshes.entry(slot));
        waiting.filter(|(_, mesh)| mesh.is_released()).map(|(id, _)| id)
    }

    fn place_changes(&mut self, scene: &Scene) -> Result {
        self.stored.resize_with(scene.meshes.span() as usize, Stored::default);
        let nothing = Mesh::default();
        // Those that have gone are freed first, so that their room can be used at once.
        for slot in scene.meshes.changes.since(self.cursor) {
            let stored = &mut self.stored[slot as usize];
            let id = scene.meshes.entry(slot).unzip().0;
            if stored.id != id {
                self.layout.allocate(stored, &nothing)?;
                *stored = Stored::default();
            }
        }
        for slot in scene.meshes.changes.since(self.cursor) {
            let Some((id, mesh)) = scene.meshes.entry(slot) else { continue };
            let stored = &mut self.stored[slot as usize];
            self.layout.allocate(stored, mesh)?;
            if stored.is_loaded() {
                stored.state =
                    if stored.id.replace(id).is_some() { State::Outdated } else { State::New };
                self.queue.push(slot);
            }
        }
        self.cursor = scene.meshes.changes.cursor();
        Ok(())
    }

    /// Closes every hole. The meshes that are left are few, and are uploaded again.
    fn repack(&mut self, scene: &Scene) -> Result {
        self.layout = Layout::default();
        for (id, mesh) in scene.meshes.iter() {
            let stored = &mut self.stored[id.slot as usize];
            let state = if stored.state == State::New { State::New } else { State::Outdated };
            *stored = Stored { id: Some(id), state, ..Stored::default() };
            self.layout.allocate(stored, mesh)?;
            self.queue.push(id.slot);
        }
        Ok(())
    }

    /// Every table is allocated before any is written, so that a mesh too large for the device
    /// spoils nothing.
    fn fit(&mut self, recorder: &mut Recorder) -> Result {
        let positions = self.positions.successor(recorder, self.layout.vertices.end)?;
        let attributes = self.attributes.successor(recorder, self.layout.vertices.end)?;
        let indices = self.indices.successor(recorder, self.layout.indices.end)?;
        let influences = self.influences.successor(recorder, self.layout.influences.end)?;
        if [&positions, &attributes, &indices, &influences].iter().any(|new| new.is_some()) {
            self.written_in = recorder.serial();
        }
        self.positions.move_into(recorder, positions)?;
        self.attributes.move_into(recorder, attributes)?;
        self.indices.move_into(recorder, indices)?;
        self.influences.move_into(recorder, influences)
    }

    /// Says whether any mesh went.
    fn load(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result<bool> {
        self.queue.sort_unstable();
        self.queue.dedup();
        let mut any = false;
        for index in 0..self.queue.len() {
            let slot = self.queue[index];
            let stored = &self.stored[slot as usize];
            // A dry run needs no vertices.
            let is_missing =
                scene.meshes.at(slot).is_some_and(Mesh::is_released) && !recorder.gpu.is_dry_run();
            let goes = match stored.state {
                _ if is_missing => false,
                State::Loaded => false,
                State::New => recorder.pace.admits(stored.bytes()),
                State::Outdated => true,
            };
            if let Some(mesh) = scene.meshes.at(slot).filter(|_| goes) {
                (self.written_in, any) = (recorder.serial(), true);
                self.stage(recorder, slot, mesh)?;
            }
        }
        self.queue.retain(|&slot| !self.stored[slot as usize].is_loaded());
        self.positions.flush(recorder)?;
        self.attributes.flush(recorder)?;
        self.indices.flush(recorder)?;
        self.influences.flush(recorder)?;
        Ok(any)
    }

    fn stage(&mut self, recorder: &mut Recorder, slot: u32, mesh: &Mesh) -> Result {
        let stored = &mut self.stored[slot as usize];
        stored.plain = mesh.extent.plain;
        stored.options = SurfaceOptions::SKIN.when(!mesh.extent.joints.is_empty())
            | SurfaceOptions::MORPH.when(!mesh.extent.morphs.is_empty());
        stored.state = State::Loaded;
        stored.lay_out_lods(mesh);

        let indices = mesh.indices.iter().chain(mesh.lods.iter().flat_map(|lod| &lod.indices));
        let attributes = (0..).map(|vertex| Attributes::of(mesh, vertex));
        self.positions.queue(recorder, stored.vertices.clone(), mesh.positions.iter().copied())?;
        self.attributes.queue(recorder, stored.vertices.clone(), attributes)?;
        self.indices.queue(recorder, stored.indices.clone(), indices.copied())?;
        self.influences.queue(recorder, stored.influences.clone(), deformation(mesh))
    }
}
