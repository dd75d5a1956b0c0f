//! Bakes zones' [`Probes`](crate::Probes) and captured reflections, and keeps them in files.
//!
//! Probes are path-traced on the CPU, on threads that end before the call returns. Only captures
//! need a device.
//!
//! ```
//! use zonelight::bake::{Bake, BakeOptions};
//! use zonelight::{DefaultZone, Look, Probes, Queries, Scene, Transform, Zone};
//!
//! let mut scene = Scene::new();
//! scene.set_default_zone(DefaultZone::new(Look::new([0.5; 3])))?;
//! let yard = Zone::new(Transform::default(), [2.0; 3]).with_look(Look::new([0.0; 3]));
//! scene.add(yard.with_probes(Probes::new(1.0)))?;
//!
//! let mut bake = Bake::default();
//! bake.trace_probes(&scene, BakeOptions::default())?;
//! bake.apply(&mut scene)?;
//! assert!((Queries::new().of(&scene).look_at([0.0; 3]).ambient.x - 0.5).abs() < 0.01);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod bvh;
mod captures;
mod denoise;
mod error;
mod file;
mod fingerprint;
mod gather;
mod geometry;
mod grid;
mod horizon;
mod lights;
mod part;
mod paths;
mod planes;
mod seams;
mod site;
mod sky;
mod surface;
mod triangles;
mod workers;

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io::{self, Read},
    num::NonZeroUsize,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

pub use self::error::BakeError;
use self::{
    file::Flaw,
    fingerprint::{Fingerprints, Kind, place_in},
    grid::BakedGrid,
    part::{Content, Part},
    paths::World,
    site::Frame,
};
use crate::{
    assets::draft::Draft,
    scene::{Aabb, ProbeGrid, Scene, Zone, ZoneId},
    standalone::Offscreen,
};

/// How far [`Bake::trace_probes`] has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The one in hand.
    pub zone: ZoneId,
    /// Probes that are traced.
    pub done: u64,
    /// Probes in all the stale zones.
    pub total: u64,
}

/// How probes are traced. No option changes the result.
#[derive(Default)]
#[non_exhaustive]
pub struct BakeOptions<'a> {
    /// With `None`, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// Called often, on the calling thread. Breaking cancels the bake.
    pub progress: Option<&'a mut dyn FnMut(Progress) -> ControlFlow<()>>,
}

impl<'a> BakeOptions<'a> {
    /// Sets [`threads`](field@Self::threads).
    #[must_use]
    pub fn with_threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Sets [`progress`](field@Self::progress).
    #[must_use]
    pub fn with_progress(self, progress: &'a mut dyn FnMut(Progress) -> ControlFlow<()>) -> Self {
        Self { progress: Some(progress), ..self }
    }
}

/// A scene's baked probes and captured cubes. It knows each zone by where that stood when it was
/// baked, so apply it before any zone moves. A [shift of the origin](Scene::shift_origin) is no
/// move, though it makes the bake stale.
#[derive(Debug, Clone, Default)]
pub struct Bake {
    parts: Vec<Part>,
}

/// Of all that a zone's part depends on, if its paths reached so far.
fn fingerprint_of(scene: &Scene, zone: &Zone, kind: Kind, reach: Aabb, all: &Fingerprints) -> u64 {
    let seams =
        if kind == Kind::Probes { fingerprint::of_neighbouring_grids(scene, zone) } else { 0 };
    all.within(reach, seams)
}

impl Bake {
    /// Where the command keeps a scene's bake: `level.toml.bake`, beside `level.toml`.
    pub fn path_beside(scene: impl AsRef<Path>) -> PathBuf {
        scene.as_ref().with_added_extension("bake")
    }

    /// Reads a file that [`save`](Self::save) wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, BakeError> {
        let file = path.as_ref().to_owned();
        let unreadable = |cause| BakeError::Unreadable { file: file.clone(), cause };
        if !fs::metadata(&file).map_err(unreadable)?.is_file() {
            return Err(unreadable(io::Error::other("this is not a file")));
        }
        let (source, mut bytes) = (File::open(&file).map_err(unreadable)?, Vec::new());
        (&source).take(file::HEAD_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        file::check_head(&bytes).map_err(|flaw| match flaw {
            Flaw::Foreign => BakeError::Foreign(file.clone()),
            Flaw::Newer(version) => BakeError::Newer { file: file.clone(), version },
            Flaw::Damaged => BakeError::Damaged(file.clone()),
        })?;
        (&source).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(Self { parts: file::decode(&bytes).ok_or(BakeError::Damaged(file))? })
    }

    /// The file appears only once it is whole, so a failure leaves an old one as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), BakeError> {
        Ok(Draft::beside(path.as_ref())?.commit(&file::encode(&self.parts))?)
    }

    /// Says, before a long bake, whether [`save`](Self::save) could write here.
    pub fn check_path(path: impl AsRef<Path>) -> Result<(), BakeError> {
        Ok(Draft::beside(path.as_ref()).map(drop)?)
    }

    /// Those whose probes it lacks, or baked before a change that can reach them.
    pub fn stale_probes(&self, scene: &Scene) -> Vec<ZoneId> {
        self.stale(scene, Kind::Probes)
    }

    /// Likewise for captured cubes.
    pub fn stale_captures(&self, scene: &Scene) -> Vec<ZoneId> {
        self.stale(scene, Kind::Capture)
    }

    /// Bakes the probes that are stale, and drops those that no zone has any more.
    pub fn trace_probes(
        &mut self,
        scene: &Scene,
        options: BakeOptions<'_>,
    ) -> Result<(), BakeError> {
        let BakeOptions { threads, mut progress } = options;
        let threads = threads.or(std::thread::available_parallelism().ok());
        let threads = threads.unwrap_or(NonZeroUsize::MIN);
        geometry::check_held(scene)?;
        self.prune(scene);
        let stale = self.stale_probes(scene);
        if stale.is_empty() {
            return Ok(());
        }
        let (world, fingerprints) = (World::new(scene), self.fingerprints(scene, Kind::Probes));
        let frame = |&id: &ZoneId| {
            let zone = &scene.zones[id];
            Frame::new(zone, zone.probes.as_ref().expect("they are stale").lattice(zone))
        };
        let frames: Vec<_> = stale.iter().map(frame).collect();
        let (mut finished, total) = (0, frames.iter().map(|frame| frame.lattice.len()).sum());
        for (id, frame) in stale.into_iter().zip(frames) {
            let watch = |done: usize| {
                let now = Progress { zone: id, done: finished + done as u64, total };
                progress.as_mut().map_or(ControlFlow::Continue(()), |progress| progress(now))
            };
            let zone = &scene.zones[id];
            let rays = zone.probes.as_ref().expect("they are stale").rays;
            let BakedGrid { grid, reach } =
                grid::bake(&world, &frame, rays, threads, watch).ok_or(BakeError::Cancelled)?;
            self.keep(scene, id, Content::Probes(grid), reach, &fingerprints);
            finished += frame.lattice.len();
        }
        self.close_seams(scene);
        Ok(())
    }

    fn close_seams(&mut self, scene: &Scene) {
        let by_place: HashMap<_, _> = (scene.zones.iter())
            .filter_map(|(id, zone)| Some((place_in(scene, id, Kind::Probes)?, zone)))
            .collect();
        let placed = self.parts.iter_mut().filter_map(|part| {
            let Content::Probes(grid) = &mut part.content else { return None };
            Some(seams::Placed {
                frame: Frame::new(by_place.get(&part.place)?, grid.lattice),
                grid,
            })
        });
        seams::close(placed.collect());
    }

    /// Draws the cubes that are stale, by the light of its probes, and [applies](Self::apply) all.
    pub fn capture(
        &mut self,
        scene: &mut Scene,
        offscreen: &mut Offscreen,
    ) -> Result<(), BakeError> {
        geometry::check_held(scene)?;
        self.prune(scene);
        self.apply(scene)?;
        let stale = self.stale_captures(scene);
        if stale.is_empty() {
            return Ok(());
        }
        let drawn = captures::draw(scene, &stale, offscreen).and_then(|cubes| {
            let (world, fingerprints) =
                (World::new(scene), self.fingerprints(scene, Kind::Capture));
            for (&id, cube) in stale.iter().zip(cubes) {
                let reach = captures::reach(&world, captures::eye(scene, id)?);
                self.keep(scene, id, Content::Capture(cube), reach, &fingerprints);
            }
            Ok(())
        });
        self.apply(scene).and(drawn)
    }

    /// Gives each zone the probes and the cube that it has for it, stale or not.
    pub fn apply(&self, scene: &mut Scene) -> Result<(), BakeError> {
        for id in scene.zones.iter().map(|(id, _)| id).collect::<Vec<_>>() {
            let zone = scene.unshifted_zone(id);
            if let Some(grid) = self.probes(&zone) {
                scene.edit(id, |zone| {
                    let probes = zone.probes.as_mut().expect("it has a place for them");
                    probes.second.take_if(|second| second.lattice != grid.lattice);
                    probes.baked = Some(grid.clone());
                })?;
            }
            let capture = self.part(&zone, Kind::Capture);
            if let Some(Part { content: Content::Capture(cube), .. }) = capture {
                scene.set_capture(id, Some(cube.clone()))?;
            }
        }
        Ok(())
    }

    /// Makes its probes the [`second`](crate::Probes::second) of every zone, or none where it has
    /// none. It stops at the first zone that is refused.
    pub fn apply_as_second(&self, scene: &mut Scene) -> Result<(), BakeError> {
        for id in scene.zones.iter().map(|(id, _)| id).collect::<Vec<_>>() {
            let grid = self.probes(&scene.unshifted_zone(id)).cloned();
            scene.edit(id, |zone| {
                if let Some(probes) = &mut zone.probes {
                    probes.second = grid;
                }
            })?;
        }
        Ok(())
    }

    /// A zone's probes, such as to be the [`second`](crate::Probes::second) that it fades to.
    /// Give the zone as it stood before any shift of the origin.
    pub fn probes(&self, zone: &Zone) -> Option<&ProbeGrid> {
        match &self.part(zone, Kind::Probes)?.content {
            Content::Probes(grid) => Some(grid),
            Content::Capture(_) => None,
        }
    }

    fn part(&self, zone: &Zone, kind: Kind) -> Option<&Part> {
        let place = fingerprint::place(zone, kind)?;
        self.parts.iter().find(|part| part.place == place && part.content.kind() == kind)
    }

    fn fingerprints(&self, scene: &Scene, kind: Kind) -> Fingerprints {
        let of_probes =
            |id| self.part(&scene.unshifted_zone(id), Kind::Probes).map_or(0, |it| it.fingerprint);
        Fingerprints::new(scene, kind, of_probes)
    }

    fn stale(&self, scene: &Scene, kind: Kind) -> Vec<ZoneId> {
        let fingerprints = std::cell::LazyCell::new(|| self.fingerprints(scene, kind));
        let is_fresh = |id, zone: &Zone| {
            let now = |part: &Part| fingerprint_of(scene, zone, kind, part.reach, &fingerprints);
            self.part(&scene.unshifted_zone(id), kind)
                .is_some_and(|part| part.fingerprint == now(part))
        };
        let wanting =
            scene.zones.iter().filter(|(_, zone)| fingerprint::place(zone, kind).is_some());
        wanting.filter(|&(id, zone)| !is_fresh(id, zone)).map(|(id, _)| id).collect()
    }

    /// Parts keep one order, in whichever they were baked.
    fn keep(
        &mut self,
        scene: &Scene,
        id: ZoneId,
        content: Content,
        reach: Aabb,
        fingerprints: &Fingerprints,
    ) {
        let zone = &scene.zones[id];
        let place = place_in(scene, id, content.kind()).expect("the zone asked for it");
        let fingerprint = fingerprint_of(scene, zone, content.kind(), reach, fingerprints);
        let part = Part { place, reach, fingerprint, content };
        match self.parts.binary_search_by_key(&part.place, |part| part.place) {
            Ok(index) => self.parts[index] = part,
            Err(index) => self.parts.insert(index, part),
        }
    }

    fn prune(&mut self, scene: &Scene) {
        let kinds = [Kind::Probes, Kind::Capture];
        let places = scene.zones.iter().flat_map(|(id, _)| kinds.map(|it| place_in(scene, id, it)));
        let places: HashSet<_> = places.flatten().collect();
        self.parts.retain(|part| places.contains(&part.place));
    }
}
