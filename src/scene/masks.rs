//! A scene's masks: their order, the calls that mean the first, and which of them a view takes.

use glam::{IVec2, Vec2};

use super::{Ground, LightMask, MaskId, MaskSource, Scene, check, error::Result};

impl Scene {
    /// The first light mask, if there is one. [`add`](Self::add) gives a scene more.
    pub fn mask(&self) -> Option<&LightMask> {
        self.masks().next().map(|(_, mask)| mask)
    }

    /// Every light mask, in the order in which they were added.
    pub fn masks(&self) -> impl Iterator<Item = (MaskId, &LightMask)> + Clone {
        self.mask_order.iter().map(|&id| (id, &self.masks[id]))
    }

    /// Sets the first light mask, or with `None` removes it.
    pub fn set_mask(&mut self, mask: impl Into<Option<LightMask>>) -> Result {
        match (self.first_mask(), mask.into()) {
            (Some(first), Some(mask)) => self.replace(first, mask).map(drop),
            (Some(first), None) => self.remove(first).map(drop),
            (None, Some(mask)) => self.add(mask).map(drop),
            (None, None) => Ok(()),
        }
    }

    /// [Sets](Self::set_mask) a changed copy of the first light mask, which must exist.
    pub fn edit_mask(&mut self, edit: impl FnOnce(&mut LightMask)) -> Result {
        self.edit(self.existing_mask()?, edit)
    }

    /// [Scrolls](Self::scroll) the first light mask, which must exist.
    pub fn scroll_mask(&mut self, toward: impl Into<Vec2>) -> Result<IVec2> {
        self.scroll(self.existing_mask()?, toward)
    }

    /// Moves a texture mask's `center` as near to `toward` as whole texels allow, and shifts its
    /// texels the other way, so that every edge stays still in the world. Returns the texels moved
    /// along x and z: that many columns and rows have entered, and repeat the old edge until they
    /// are written. Only those are uploaded. The sun map moves with the mask, unshifted.
    ///
    /// No other mask may show that texture. A painted mask needs none of this: set its `center`.
    pub fn scroll(&mut self, id: MaskId, toward: impl Into<Vec2>) -> Result<IVec2> {
        let mask = *self.get(id)?;
        let toward = toward.into();
        check::coordinate("center", toward)?;
        let MaskSource::Texture(texture) = mask.source else {
            return Err(check::invalid("source", mask.source, "a texture, to be scrolled"));
        };
        let users = self.masks().filter(|(_, other)| other.texture() == Some(texture)).count();
        let allowed = "a texture that no other mask shows, to be scrolled";
        check::that(users == 1, "source", format_args!("shown by {users} masks"), allowed)?;
        let texel = mask.size / self.textures[texture].size().truncate().as_vec2();
        let moved = ((toward - mask.center) / texel).round();
        if moved != Vec2::ZERO {
            self.replace(id, mask.with_center(mask.center + moved * texel))?;
            self.textures.get_mut(texture)?.scroll(moved.as_ivec2());
        }
        Ok(moved.as_ivec2())
    }

    /// An empty `order` sets every mask aside, until the one that this returns is put back.
    #[cfg(feature = "bake")]
    pub(crate) fn swap_mask_order(&mut self, order: Vec<MaskId>) -> Vec<MaskId> {
        order.iter().chain(&self.mask_order).for_each(|mask| self.masks.changes.mark(mask.slot));
        std::mem::replace(&mut self.mask_order, order)
    }

    pub(crate) fn first_mask(&self) -> Option<MaskId> {
        self.mask_order.first().copied()
    }

    pub(crate) fn existing_mask(&self) -> Result<MaskId> {
        self.first_mask()
            .ok_or_else(|| check::invalid("mask", format_args!("missing"), "set first"))
    }

    /// The masks that a view can show, in order. One with no `heights` holds every point that is
    /// left, so it is the last.
    pub(crate) fn masks_of_view(
        &self,
        view_mask: u32,
    ) -> impl Iterator<Item = (MaskId, &LightMask)> {
        let mut has_room = true;
        let shared = self.masks().filter(move |(_, mask)| mask.view_mask & view_mask != 0);
        shared.take_while(move |(_, mask)| std::mem::replace(&mut has_room, mask.heights.is_some()))
    }

    /// A mask's own ground, or else the scene's.
    pub(crate) fn ground_of(&self, mask: &LightMask) -> Ground {
        mask.ground.unwrap_or(self.ground)
    }

    /// The masks whose walls stop this one's shapes: itself, and those that it takes walls from.
    pub(crate) fn wall_owners(&self, mask: MaskId) -> impl Iterator<Item = MaskId> {
        std::iter::successors(Some(mask), |&mask| self.masks[mask].walls_from)
    }

    pub(crate) fn has_host_mask(&self) -> bool {
        self.masks().any(|(_, mask)| mask.source == MaskSource::Host)
    }
}
