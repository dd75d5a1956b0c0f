//! The card that tells of the surface under the pointer.

use egui::{Align2, Area, Pos2, Rect, RichText, TextWrapMode, Ui};
use zonelight::{Queries, Scene, SceneError, ZoneId, glam::Vec3Swizzles};

use crate::view::{
    lens::Lens,
    pick::{Hit, Ray},
    theme,
    verdict::{Verdict, zone_name},
};

const MOST_LOSERS: usize = 6;

#[derive(Default)]
pub struct Pointer {
    queries: Queries,
    /// A cast reads every object, so it is kept until the ray moves.
    cast: Option<(Ray, Option<Hit>)>,
}

impl Pointer {
    /// The card lies in `room`. Returns the zone at `point`.
    pub fn show(
        &mut self,
        ui: &Ui,
        room: Rect,
        point: Pos2,
        scene: &Scene,
        lens: &Lens,
    ) -> Result<Option<ZoneId>, SceneError> {
        let (query, camera, ray) = (self.queries.of(scene), &lens.camera, lens.ray(point));
        self.cast.take_if(|(old, _)| *old != ray);
        let cast = || (ray, ray.cast(scene, query, camera.view_mask));
        let hit = self.cast.get_or_insert_with(cast).1;
        let verdict = Verdict::on(hit, scene, query, camera)?;

        let mut place = verdict.subject.clone();
        if let Some(Hit { point, normal, .. }) = hit {
            place += &format!(" at {point:.1}");
            let mask = query.mask_at(point + 0.01 * normal, camera.view_mask);
            if let Some(lit) = mask.and_then(|mask| query.for_mask(mask).ok()?.lit(point.xz())) {
                place += &format!(", {:.0}% lit", lit * 100.0);
            }
        }
        let area = Area::new("pointer".into()).interactable(false).fade_in(false);
        let area =
            area.pivot(Align2::LEFT_BOTTOM).fixed_pos(theme::card_room(ui, room).left_bottom());
        area.show(ui.ctx(), |ui| {
            theme::card(ui, theme::WELL).show(ui, |ui| card(ui, &place, &verdict, scene));
        });
        Ok(verdict.zone)
    }
}

fn card(ui: &mut Ui, place: &str, verdict: &Verdict, scene: &Scene) {
    ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
    ui.weak(place);
    ui.label(RichText::new(zone_name(scene, verdict.zone)).heading().color(theme::AMBER));
    ui.label(verdict.reason);
    let mut remark = |zone, text: &str| {
        ui.horizontal(|ui| {
            ui.colored_label(theme::BLUE, zone_name(scene, Some(zone)));
            ui.weak(text);
        });
    };
    verdict.losers.iter().take(MOST_LOSERS).for_each(|(zone, why)| remark(*zone, why));
    if let Some(zone) = verdict.overridden_by {
        remark(zone, "holds the camera, and overrides its ambient and fog");
    }
    if verdict.losers.len() > MOST_LOSERS {
        ui.weak(format!("and {} more", verdict.losers.len() - MOST_LOSERS));
    }
}
