//! What a [`Query`] says of masks: what is lit, explored, and in sight.

use std::cell::RefCell;

use glam::{DVec2, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::{
    Query,
    brush::Brush,
    planar::{Area, Planar},
};
use crate::scene::{
    Filter, LightMask, MaskId, ObjectId, SceneError, ShapeId, TexelFormat, Texture, check,
};

thread_local! {
    /// The shapes near one point. A query is shared, so it has no room of its own.
    static NEAR: RefCell<Vec<ShapeId>> = const { RefCell::new(Vec::new()) };
}

impl Query<'_> {
    /// A copy whose [`lit`](Self::lit), [`explored`](Self::explored) and
    /// [`minimap`](Self::minimap) are of `mask`.
    pub fn for_mask(&self, mask: MaskId) -> Result<Self, SceneError> {
        self.scene.get(mask).map(|_| self.on(Some(mask)))
    }

    /// The mask that a camera with `view_mask` takes at `point`.
    pub fn mask_at(&self, point: impl Into<Vec3>, view_mask: u32) -> Option<MaskId> {
        let y = point.into().y;
        self.scene.masks_of_view(view_mask).find(|(_, mask)| mask.holds(y)).map(|(id, _)| id)
    }

    /// How lit the mask is at `point`, from 0 to 1; 1 with no mask. `None` if the mask is the
    /// host's image, which the CPU cannot read.
    pub fn lit(&self, point: impl Into<Vec2>) -> Option<f32> {
        let point = point.into();
        let Some(id) = self.mask else { return Some(1.0) };
        let mask = &self.scene.masks[id];
        let value = match mask.canvas_planar(self.scene) {
            Some(canvas) => self.painted(id, mask, &canvas, point),
            None => mask.read_texture(self.scene, point)?,
        };
        Some(mask.share(value))
    }

    /// How explored `point` is, from 0 to 1; it has been seen from 0.5. Without an explored map, 0.
    pub fn explored(&self, point: impl Into<Vec2>) -> f32 {
        let mask = self.mask.map(|mask| &self.scene.masks[mask]);
        let map = mask.and_then(|mask| Some((mask, mask.explored?)));
        map.map_or(0.0, |(mask, explored)| explored.share(self.scene, mask, point.into()))
    }

    /// Whether the masks of a camera with `view_mask` light an object's centre, or its group's.
    /// This is the test of `hide_in_dark`. A host's image counts as lit.
    pub fn in_sight(&self, object: ObjectId, view_mask: u32) -> Result<bool, SceneError> {
        let (query, center) = self.at_center(object, view_mask)?;
        Ok(query.lit(center).is_none_or(|lit| lit >= 0.5))
    }

    /// Whether `hide_in_dark` or `hide_until_explored` hides an object from such a camera.
    pub fn is_hidden(&self, object: ObjectId, view_mask: u32) -> Result<bool, SceneError> {
        let (query, center) = self.at_center(object, view_mask)?;
        let keys = self.scene.get(object)?;
        let hides = keys.hide_in_dark || keys.hide_until_explored && query.explored(center) < 0.5;
        Ok(hides && !self.in_sight(object, view_mask)?)
    }

    /// The mask as a flat [`R8`](TexelFormat::R8) picture: how lit each place looks, with explored
    /// land at its `brightness`. It spans the explored map if there is one, or else the mask.
    pub fn minimap(&self, resolution: impl Into<UVec2>) -> Result<Texture, SceneError> {
        let resolution = resolution.into();
        check::resolution(resolution)?;
        let mask = &self.scene.masks[self.mask.map_or_else(|| self.scene.existing_mask(), Ok)?];
        mask.check_readable()?;

        let [center, size] =
            mask.explored.map_or([mask.center, mask.size], |it| [it.center, it.size]);
        let planar = Planar::new(center.as_dvec2(), size, resolution, Filter::Linear);
        let brightness = mask.explored.map_or(0.0, |explored| explored.brightness);
        let rows = (0..resolution.y).flat_map(|y| (0..resolution.x).map(move |x| UVec2::new(x, y)));
        let codes = rows.map(|texel| {
            let point = planar.center_of(texel).as_vec2();
            let shown = self.lit(point).unwrap_or(1.0).max(brightness * self.explored(point));
            (shown * 255.0).round() as u8
        });
        Texture::flat(resolution, TexelFormat::R8, &codes.collect::<Vec<_>>())
    }

    fn on(&self, mask: Option<MaskId>) -> Self {
        let mut query = *self;
        query.mask = mask;
        query
    }

    /// The mask that decides on an object, and the x and z at which it does.
    fn at_center(&self, object: ObjectId, view_mask: u32) -> Result<(Self, Vec2), SceneError> {
        let center = self.scene.zoning_box(object.slot, self.scene.get(object)?).center.world();
        Ok((self.on(self.mask_at(center, view_mask)), center.xz()))
    }

    /// Filters the texels that the GPU paints, which keeps the two alike at any resolution. A
    /// value past the line's lit side may come out as any other that is.
    fn painted(&self, id: MaskId, mask: &LightMask, canvas: &Planar, point: Vec2) -> f32 {
        let Self { scene, painting, .. } = *self;
        let sheet = painting.sheet(id);
        let brush = Brush { scene, painting, ramp: mask.wall_ramp(canvas), reach: sheet.reach };
        let taps = canvas.taps(point);
        let points: [DVec2; 4] = taps.texels.map(|texel| canvas.center_of(texel));
        let near = Area::around([points[0], points[3]].map(|it| it.as_vec2())).grown(sheet.reach);

        let wholly_lit = mask.boundary.unwrap_or_default().blend_width;
        let painted = NEAR.with_borrow_mut(|shapes| {
            shapes.clear();
            painting.each_in(id, near, |shape| shapes.push(shape));
            let mut painted = brush.underlay(mask, points);
            if sheet.joining > 0 {
                shapes.sort_unstable();
                return shapes.iter().fold(painted, |under, &id| brush.draw(under, id, points));
            }
            // The nearest most often settles it, and the rest then need no tracing.
            let distance = |&id: &ShapeId| scene.shapes[id].position.distance_squared(point);
            shapes.sort_unstable_by(|a, b| distance(a).total_cmp(&distance(b)));
            for &shape in shapes.iter() {
                if painted.min_element() > wholly_lit
                    || brush.plainly_covers(shape, points, wholly_lit)
                {
                    return Vec4::splat(sheet.reach);
                }
                painted = brush.draw(painted, shape, points);
            }
            painted
        });
        let reach = Vec4::splat(sheet.reach);
        taps.filter(painted.clamp(-reach, reach).to_array())
    }
}
