//! A scene's shapes as the painter sees them: sorted onto their masks, with a record of what has
//! changed on each.

use super::{
    area_tree::{AreaTree, Key},
    planar::Area,
    stroke::{LazyStroke, Stroke},
    walls::Walls,
};
use crate::scene::{
    Ground, LightMask, MaskId, Outline, Relief, Scene, Shape, ShapeId, changes::Cursor, limits,
};

/// The least reach under ground fog, in texels. More lets the fog take longer steps; less repaints
/// less.
const LEAST_REACH_TEXELS: f32 = 16.0;
/// With more changes than this waiting, everything counts as changed.
const MOST_CHANGES: usize = 1 << 16;

/// A shape that came, went, or was edited, or whose sight may differ.
#[derive(Debug, Clone, Copy)]
pub struct Change {
    pub shape: ShapeId,
    /// Of its stroke, before or after.
    pub area: Area,
    /// The stroke lies within the disc that fills that area.
    pub is_round: bool,
    /// It subtracted or was smooth.
    pub joins: bool,
    /// This is where it was.
    pub is_old: bool,
}

/// What is painted on one mask.
#[derive(Debug, Default)]
pub struct Sheet {
    /// Metres from the line within which distances are kept; farther ones are clamped to it.
    pub reach: f32,
    pub most_smoothing: f32,
    /// How many shapes [join](Shape::joins).
    pub joining: usize,
    /// Whoever repaints them clears these two.
    pub changes: Vec<Change>,
    pub all_changed: bool,
    /// By areas that also hold their lines of sight.
    shapes: AreaTree<ShapeId>,
    joins_changed: bool,
    sight_basis: Option<SightBasis>,
    ground_revision: Option<u64>,
}

impl Sheet {
    fn fit_reach(&mut self, scene: &Scene, mask: &LightMask) {
        if std::mem::take(&mut self.joins_changed) {
            self.most_smoothing = 0.0;
            self.shapes.each_in(Area::EVERYWHERE, |shape| {
                self.most_smoothing = self.most_smoothing.max(scene.shapes[shape].smooth);
            });
        }
        let reach = reach(scene, mask, self.most_smoothing);
        let reach_changed = std::mem::replace(&mut self.reach, reach) != reach;
        if reach_changed || self.changes.len() > MOST_CHANGES {
            self.changes.clear();
            self.all_changed = true;
        }
    }
}

/// If any of this changes, every shape's sight is traced again.
#[derive(Debug, Clone, Copy, PartialEq)]
struct SightBasis {
    relief: Relief,
    margin: f32,
    /// A bit for each mask's slot.
    wall_owners: [u64; limits::MASKS / 64],
}

/// A shape's place on a sheet.
#[derive(Debug, Clone, Copy)]
struct Placed {
    shape: ShapeId,
    mask: MaskId,
    key: Key,
    /// Holds the outline, grown by its smoothing.
    area: Area,
    is_round: bool,
    joins: bool,
    /// The last sync that found a change in it.
    changed_in: u64,
}

impl Placed {
    fn change(&self, is_old: bool) -> Change {
        let Self { shape, area, is_round, joins, .. } = *self;
        Change { shape, area, is_round, joins, is_old }
    }
}

#[derive(Debug, Default)]
struct Slot {
    placed: Option<Placed>,
    stroke: LazyStroke,
}

#[derive(Debug, Default)]
pub struct Painting {
    /// By the shape's slot.
    slots: Vec<Slot>,
    /// By the mask's slot.
    sheets: Vec<Sheet>,
    masks: Vec<MaskId>,
    syncs: u64,
    cursor: Cursor,
    walls: Walls,
}

impl Painting {
    /// Catches up with `scene`, which must be the same one each time.
    #[profiling::function]
    pub fn sync(&mut self, scene: &Scene) {
        if self.masks != scene.mask_order {
            *self = Self { masks: scene.mask_order.clone(), ..Self::default() };
            let unpainted = || Sheet { all_changed: true, ..Sheet::default() };
            self.sheets.resize_with(scene.masks.end() as usize, unpainted);
        }
        self.syncs += 1;
        self.walls.sync(scene);
        self.slots.resize_with(scene.shapes.span() as usize, Slot::default);
        for slot in scene.shapes.changes.drain(&mut self.cursor) {
            self.place(scene, slot);
        }
        for (id, mask) in scene.masks() {
            self.sheets[id.slot as usize].shapes.balance();
            self.outdate_sight(scene, id);
            self.sheets[id.slot as usize].fit_reach(scene, mask);
        }
    }

    fn place(&mut self, scene: &Scene, slot: u32) {
        let Slot { stroke, placed } = &mut self.slots[slot as usize];
        let entry = scene.shapes.entry(slot);
        let new =
            entry.and_then(|(id, shape)| Some((id, shape, shape.mask.or(scene.first_mask())?)));
        let mut kept_key = None;
        if let Some(old) = placed.take() {
            let sheet = &mut self.sheets[old.mask.slot as usize];
            sheet.changes.push(old.change(true));
            sheet.joining -= usize::from(old.joins);
            sheet.joins_changed |= old.joins;
            match new.is_some_and(|(id, _, mask)| id == old.shape && mask == old.mask) {
                true => kept_key = Some(old.key),
                false => sheet.shapes.remove(old.key),
            }
        }
        let Some((id, shape, mask)) = new else { return };
        let sheet = &mut self.sheets[mask.slot as usize];
        stroke.forget();
        let area = shape.area().grown(shape.smooth);
        // Rays over hills go all round, and any of them may move a corner of what is seen.
        let range = if shape.terrain { shape.range() + shape.smooth } else { 0.0 };
        let view_area = area.union(Area::around([shape.position]).grown(range));
        let key = kept_key.inspect(|&key| sheet.shapes.place(key, view_area));
        let key = key.unwrap_or_else(|| sheet.shapes.insert(id, view_area));
        let joins = shape.joins();
        let is_round = matches!(shape.outline, Outline::Circle { .. } | Outline::Cone { .. });
        let new = Placed { shape: id, mask, key, area, is_round, joins, changed_in: self.syncs };
        sheet.changes.push(placed.insert(new).change(false));
        sheet.joining += usize::from(joins);
        sheet.joins_changed |= joins;
    }

    /// Finds the shapes of a mask that see a changed wall or hill.
    fn outdate_sight(&mut self, scene: &Scene, mask: MaskId) {
        let Self { slots, sheets, syncs, walls, .. } = self;
        let Sheet { shapes, changes, sight_basis, ground_revision, .. } =
            &mut sheets[mask.slot as usize];
        let margin = scene.masks[mask].sight_margin();
        let mut outdate = |area: Area, is_stopped: fn(&Shape) -> bool| {
            shapes.each_in(area.grown(margin), |shape| {
                let Slot { stroke, placed: Some(placed) } = &mut slots[shape.slot as usize] else {
                    return;
                };
                if is_stopped(&scene.shapes[shape]) && placed.changed_in != *syncs {
                    placed.changed_in = *syncs;
                    changes.push(placed.change(false));
                    stroke.forget();
                }
            });
        };

        let Ground { relief, .. } = scene.ground_of(&scene.masks[mask]);
        let mut basis = SightBasis { relief, margin, wall_owners: Default::default() };
        for owner in scene.wall_owners(mask) {
            basis.wall_owners[owner.slot as usize / 64] |= 1 << (owner.slot % 64);
        }
        if sight_basis.replace(basis) != Some(basis) {
            *ground_revision = None;
            outdate(Area::EVERYWHERE, |shape| shape.line_of_sight || shape.terrain);
        }
        for wall in &walls.changed {
            if scene.wall_owners(mask).any(|owner| owner == wall.owner) {
                outdate(wall.area, |shape| shape.line_of_sight);
            }
        }
        if let Relief::Map(map) = relief {
            let texture = &scene.textures[map.texture];
            for texels in texture.written_since(ground_revision.replace(texture.revision)) {
                outdate(map.planar(scene).area_of(texels), |shape| shape.terrain);
            }
        }
    }

    fn placed(&self, shape: ShapeId) -> &Placed {
        self.slots[shape.slot as usize].placed.as_ref().expect("it is on a mask")
    }

    /// Holds a shape's outline, grown by its smoothing.
    pub fn area(&self, shape: ShapeId) -> Area {
        self.placed(shape).area
    }

    /// What a shape sees. It is traced when it is first needed.
    pub fn stroke(&self, scene: &Scene, shape: ShapeId) -> &Stroke {
        let Placed { mask, area, .. } = *self.placed(shape);
        let stroke = &self.slots[shape.slot as usize].stroke;
        stroke.get(scene, &self.walls, mask, &scene.shapes[shape], area)
    }

    /// Whether it is plain, with no tracing, that nothing in `area` stops a shape.
    pub fn is_clear(&self, scene: &Scene, id: ShapeId, area: Area) -> bool {
        let shape = &scene.shapes[id];
        let has_walls = || self.walls.any_near(scene, self.placed(id).mask, area);
        !(shape.terrain || shape.line_of_sight && has_walls())
    }

    pub fn sheet(&self, mask: MaskId) -> &Sheet {
        &self.sheets[mask.slot as usize]
    }

    /// Forgets what has changed on a mask.
    pub fn clear_changes(&mut self, mask: MaskId) {
        let sheet = &mut self.sheets[mask.slot as usize];
        sheet.changes.clear();
        sheet.all_changed = false;
    }

    /// The mask that a shape is painted on, if it is still in the scene.
    pub fn mask_of(&self, shape: ShapeId) -> Option<MaskId> {
        let placed = self.slots[shape.slot as usize].placed?;
        (placed.shape == shape).then_some(placed.mask)
    }

    /// Calls `visit` with each shape of `mask` whose stroke overlaps `area`, in no set order.
    pub fn each_in(&self, mask: MaskId, area: Area, mut visit: impl FnMut(ShapeId)) {
        self.sheet(mask).shapes.each_in(area, |shape| {
            if self.area(shape).overlaps(&area) {
                visit(shape);
            }
        });
    }
}

/// Metres from the line to which the mask's effects need a true distance.
fn reach(scene: &Scene, mask: &LightMask, most_smoothing: f32) -> f32 {
    let (Some(planar), Some(boundary)) = (mask.canvas_planar(scene), mask.shaded_boundary()) else {
        return 0.0;
    };
    let texel = planar.texel.max_element() as f32;
    let needs = [
        boundary.blend_width / 2.0,
        if mask.has_walls(scene) { mask.wall_ramp(&planar).rise } else { 0.0 },
        boundary.band.map_or(0.0, |band| band.width),
        boundary.rim.map_or(0.0, |rim| rim.width),
        mask.ground_fog.map_or(0.0, |fog| fog.glow_reach()),
        // In steps, so that a shape whose smoothing is animated seldom repaints everything.
        most_smoothing.log2().ceil().exp2(),
    ];
    let least = if mask.ground_fog.is_some() { LEAST_REACH_TEXELS * texel } else { 0.0 };
    (needs.into_iter().fold(0.0, f32::max) + 2.0 * texel).max(least)
}
