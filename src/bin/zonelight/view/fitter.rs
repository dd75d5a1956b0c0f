//! Fits zones to rooms, behind a live window.

use std::{sync::Arc, task::Waker};

use zonelight::{Prism, Scene, Transform, Zone, ZoneId, glam::Vec3};

use super::{
    edit::{Editor, tidy},
    job::Job,
};
use crate::{
    Result,
    fit::{Level, Options, Room},
};

/// For one scene, whose objects no edit changes.
#[derive(Default)]
pub struct Fitter {
    level: Option<Arc<Level>>,
    job: Option<Job<Vec<Room>>>,
}

impl Fitter {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Seeks the room that holds `point`, or with none, every room.
    pub fn start(&mut self, scene: &Scene, point: Option<Vec3>, waker: Waker) -> Result {
        if self.is_busy() {
            return Err("the last room is still being fitted".into());
        }
        let level = self.level.get_or_insert_with(|| Level::of(scene).into()).clone();
        let work = move || Ok(level.find(point, &Options::default())?);
        self.job = Some(Job::start("fit", waker, work)?);
        Ok(())
    }

    /// Adds the rooms once they are found, and returns what there is to tell.
    pub fn advance(&mut self, editor: &mut Editor) -> Result<Option<String>> {
        let Some(outcome) = self.job.as_ref().and_then(Job::outcome) else { return Ok(None) };
        self.job = None;
        let mut added = 0;
        for Room { position, points, heights } in outcome? {
            let zone =
                Zone::shaped(Transform::at(tidy::cleaned(position)), Prism::new(points, heights)?);
            match same_room(editor.scene(), &zone) {
                Some(known) => editor.selected = editor.id_of_zone(Some(known)),
                None => {
                    editor.add(zone.with_name(editor.unused_name("room")))?;
                    added += 1;
                }
            }
        }
        Ok(Some(match added {
            0 => "that has its zone already".into(),
            1 => format!("fitted {}", editor.label(editor.selected)),
            several => format!("fitted {several} rooms"),
        }))
    }
}

fn same_room(scene: &Scene, room: &Zone) -> Option<ZoneId> {
    let is_the_same = |zone: &Zone| zone.transform == room.transform && zone.shape == room.shape;
    scene.iter::<Zone>().find(|(_, zone)| is_the_same(zone)).map(|(id, _)| id)
}
