//! The images that a host has lent for a scene's textures. They outlast a failed frame.

use std::collections::{BTreeMap, BTreeSet};

use ash::vk;

use crate::{
    error::Result,
    gpu::{Context, ImageRef, Tracker},
    host::HostTexture,
    scene::{Scene, SceneId, TextureId, TextureKind, changes::Cursor, check},
};

/// Revisions of loans count from here, so that none equals one of a texture's own.
const FIRST_REVISION: u64 = 1 << 63;

#[derive(Clone, Copy)]
struct Loan {
    host: HostTexture,
    layers: u32,
    revision: u64,
    /// That of the texture that it stands for. Replacing the texture ends the loan.
    for_revision: u64,
}

impl Loan {
    fn stands_for(&self, scene: &Scene, id: TextureId) -> bool {
        scene.get(id).is_ok_and(|texture| texture.revision == self.for_revision)
    }
}

fn end_if_stale(loans: &mut BTreeMap<TextureId, Loan>, scene: &Scene, id: TextureId) {
    if loans.get(&id).is_some_and(|loan| !loan.stands_for(scene, id)) {
        loans.remove(&id);
    }
}

/// A lent image, for one of its readers to keep.
pub struct LentImage {
    loan: Loan,
    tracker: Tracker,
}

impl LentImage {
    pub fn image(&self) -> ImageRef<'_> {
        let HostTexture { image: raw, view, format, .. } = self.loan.host;
        let range = vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR);
        let range = range.level_count(1).layer_count(self.loan.layers);
        ImageRef { raw, view, format, range, tracker: &self.tracker }
    }

    pub fn reds(&self) -> [f32; 2] {
        self.loan.host.reds
    }
}

#[derive(Default)]
pub struct LentTextures {
    /// Those that were lent, or lent again, between the last two syncs.
    pub changed: Vec<TextureId>,
    /// The scene's lent textures that have no image yet.
    pub absent: BTreeSet<TextureId>,
    loans: BTreeMap<TextureId, Loan>,
    /// All the scene's lent textures.
    by_slot: BTreeMap<u32, TextureId>,
    pending: Vec<TextureId>,
    loan_count: u64,
    scene: Option<SceneId>,
    cursor: Cursor,
}

impl LentTextures {
    pub fn lend(
        &mut self,
        gpu: &Context,
        scene: &Scene,
        id: TextureId,
        host: HostTexture,
    ) -> Result {
        let texture = scene.get(id)?;
        check::that(texture.is_lent(), "texture", texture, "one made by `Texture::lent`")?;
        check::coordinate("reds", host.reds)?;
        let [least, most] = host.reds;
        check::that(least <= most, "reds", host.reds, "the least and then the greatest")?;
        let needed = match texture.kind() {
            TextureKind::Flat => vk::FormatFeatureFlags::SAMPLED_IMAGE,
            _ => vk::FormatFeatureFlags::BLIT_SRC,
        };
        gpu.check_format(texture.label(), host.format, needed)?;

        self.loan_count += 1;
        let layers = if texture.kind() == TextureKind::Cube { 6 } else { 1 };
        let revision = FIRST_REVISION + self.loan_count;
        self.loans.insert(id, Loan { host, layers, revision, for_revision: texture.revision });
        self.pending.push(id);
        Ok(())
    }

    pub fn sync(&mut self, scene: &Scene) {
        if self.scene.replace(scene.id) != Some(scene.id) {
            self.loans.retain(|&id, loan| loan.stands_for(scene, id));
            self.by_slot.clear();
            self.absent.clear();
            self.cursor = Cursor::default();
        }
        // These may have been replaced before any sync saw them.
        self.pending.iter().for_each(|&id| end_if_stale(&mut self.loans, scene, id));
        for slot in scene.textures.changes.drain(&mut self.cursor) {
            let old = self.by_slot.remove(&slot);
            let new = scene.textures.entry(slot).filter(|(_, it)| it.is_lent()).map(|(id, _)| id);
            for id in old.into_iter().chain(new) {
                self.absent.remove(&id);
                end_if_stale(&mut self.loans, scene, id);
            }
            self.by_slot.extend(new.map(|id| (slot, id)));
            self.absent.extend(new.filter(|id| !self.loans.contains_key(id)));
        }

        self.changed.clear();
        self.changed.append(&mut self.pending);
        for id in self.changed.iter().filter(|id| self.loans.contains_key(id)) {
            self.absent.remove(id);
        }
    }

    /// `None` unless the texture is a lent one that has its image.
    pub fn image(&self, id: TextureId) -> Option<LentImage> {
        self.loans.get(&id).map(|&loan| LentImage { loan, tracker: Tracker::readable() })
    }

    /// Differs whenever the texels that a device should show of any texture do.
    pub fn revision(&self, scene: &Scene, id: TextureId) -> u64 {
        self.loans.get(&id).map_or(scene.textures[id].revision, |loan| loan.revision)
    }
}
