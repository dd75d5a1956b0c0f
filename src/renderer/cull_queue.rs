//! Gathers viewpoints, so that one dispatch can cull them all.
//!
//! Each needs room for every object that it could keep. Where together they need too much, they
//! are split into rounds, which take turns with that room.

use std::ops::Range;

use glam::Vec3;

use super::viewpoint::Viewpoint;
use crate::{
    layout::object::DrawableFlags,
    mirror::{BatchCounts, DrawState, Run},
    passes::cull::{GpuViewpoint, Item, MARKS_AN_ITEM, MOST_OCCLUDERS, Options},
};

/// In a round of more than one viewpoint or list. They take 32 MiB.
const MOST_INSTANCES: u32 = 1 << 19;

/// Which objects a viewpoint keeps.
#[derive(Clone, Copy)]
pub struct CullSet {
    pub kind: DrawableFlags,
    pub options: Options,
    /// A light's, for its casters.
    pub light_mask: u32,
    /// A lamp's, in metres.
    pub range: f32,
}

impl CullSet {
    pub const OPAQUE: Self = Self {
        kind: DrawableFlags::OPAQUE,
        options: Options::HIDE_IN_DARK,
        light_mask: u32::MAX,
        range: 0.0,
    };
    pub const BLENDED: Self = Self { kind: DrawableFlags::BLENDED, ..Self::OPAQUE };
    pub const GROUND: Self =
        Self { kind: DrawableFlags::GROUND, options: Options::DEPTH, ..Self::OPAQUE };

    pub fn casters(light_mask: u32) -> Self {
        let options = Options::DEPTH | Options::HIDE_IN_DARK | Options::SHADOW_MASKS;
        Self { kind: DrawableFlags::CASTER, options, light_mask, range: 0.0 }
    }

    pub fn with(self, options: Options) -> Self {
        Self { options: self.options | options, ..self }
    }
}

/// An index among the queue's jobs.
pub type JobId = usize;

/// One viewpoint, and where its draws will be.
pub struct Job {
    pub viewpoint: Viewpoint,
    pub round: usize,
    pub first_draw: u32,
    /// Among the queue's own. `None` if it draws the scene's batches.
    pub runs: Option<Range<usize>>,
}

/// What one viewpoint, or a whole round, writes to.
#[derive(Clone, Copy, Default)]
pub struct Room {
    pub mark_words: u32,
    pub draws: u32,
    pub instances: u32,
}

impl Room {
    pub fn of_scene(counts: BatchCounts) -> Self {
        let mark_words = (counts.seats + counts.levels).div_ceil(u32::BITS);
        Self { mark_words, draws: counts.draws, instances: counts.instances }
    }

    fn of_list(items: u32) -> Self {
        let mark_words = (items * MARKS_AN_ITEM).div_ceil(u32::BITS);
        Self { mark_words, draws: items, instances: items }
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            mark_words: self.mark_words.max(other.mark_words),
            draws: self.draws.max(other.draws),
            instances: self.instances.max(other.instances),
        }
    }
}

#[derive(Default)]
pub struct Round {
    /// The viewpoints that see every object.
    pub whole: Vec<GpuViewpoint>,
    /// Those that see a list. An item counts them from the first of these.
    pub listed: Vec<GpuViewpoint>,
    pub items: Vec<Item>,
    pub room: Room,
}

/// Its vectors are kept between uses, to avoid allocating.
#[derive(Default)]
pub struct CullQueue {
    pub jobs: Vec<Job>,
    pub runs: Vec<Run>,
    pub rounds: Vec<Round>,
    /// The index of the round being filled.
    open: usize,
}

impl CullQueue {
    pub fn clear(&mut self) {
        self.jobs.clear();
        self.runs.clear();
        for round in &mut self.rounds {
            round.whole.clear();
            round.listed.clear();
            round.items.clear();
            round.room = Room::default();
        }
        self.open = 0;
    }

    /// For a viewpoint that looks at every opaque object.
    pub fn push_whole(&mut self, counts: BatchCounts, from: Viewpoint, set: CullSet) -> JobId {
        let room = Room::of_scene(counts);
        self.make_room(room.instances);
        self.push(from, set, room, None)
    }

    /// For viewpoints that look only at `objects`, each a slot and how it is drawn, in that order.
    pub fn push_list(
        &mut self,
        objects: impl ExactSizeIterator<Item = (u32, DrawState)>,
        viewpoints: impl Iterator<Item = (Viewpoint, CullSet)> + Clone,
    ) -> Range<JobId> {
        let room = Room::of_list(objects.len() as u32);
        let viewpoint_count = viewpoints.clone().count() as u32;
        self.make_room(room.instances * viewpoint_count);

        let round = &mut self.rounds[self.open];
        let first_viewpoint = round.listed.len() as u32;
        let first_run = self.runs.len();
        let mut first_in_run = 0;
        for (rank, (object, state)) in (0..).zip(objects) {
            if Run::extend(&mut self.runs, state, rank..rank + 1) {
                first_in_run = rank;
            }
            round.items.push(Item { object, rank, first_in_run, first_viewpoint, viewpoint_count });
        }

        let first_job = self.jobs.len();
        for (from, set) in viewpoints {
            self.push(from, set, room, Some(first_run..self.runs.len()));
        }
        first_job..self.jobs.len()
    }

    /// For the list of occluders, which is on the device. The queue must be empty. Each way of
    /// culling faces is a job, as the list's items expect.
    pub fn push_occluders(&mut self, eye: Viewpoint, count: u32) -> Range<JobId> {
        let room = Room::of_list(count.min(MOST_OCCLUDERS));
        self.make_room(0);
        let front_only = DrawState::default();
        let mirrored = DrawState { mirrored: true, ..front_only };
        for state in [front_only, mirrored, DrawState { double_sided: true, ..front_only }] {
            self.runs.push(Run { state, draws: 0..room.draws });
            let set = CullSet { kind: state.occluder_flag(), ..CullSet::OPAQUE };
            self.push(eye, set, room, Some(self.runs.len() - 1..self.runs.len()));
        }
        0..self.jobs.len()
    }

    /// Leaves a round open that can take so many more instances.
    fn make_room(&mut self, instances: u32) {
        let taken = self.rounds.get(self.open).map_or(0, |round| round.room.instances);
        if taken > 0 && taken + instances > MOST_INSTANCES {
            self.open += 1;
        }
        if self.open == self.rounds.len() {
            self.rounds.push(Round::default());
        }
    }

    fn push(
        &mut self,
        from: Viewpoint,
        set: CullSet,
        room: Room,
        runs: Option<Range<usize>>,
    ) -> JobId {
        let round = &mut self.rounds[self.open];
        let mut planes = [from.floor_plane(); 7];
        planes[..6].copy_from_slice(&from.planes);
        let viewpoints = if runs.is_some() { &mut round.listed } else { &mut round.whole };
        viewpoints.push(GpuViewpoint {
            planes,
            lod_plane: from.lod_plane,
            origin: from.origin,
            kind: set.kind,
            sweep: from.sweep.map_or(Vec3::ZERO, |sweep| sweep.direction),
            margin: from.sweep.map_or(0.0, |sweep| sweep.margin),
            view_mask: from.view_mask,
            light_mask: set.light_mask,
            options: set.options | Options::SWEPT.when(from.sweep.is_some()),
            range: set.range,
            first_word: round.room.mark_words,
            word_count: room.mark_words,
            first_draw: round.room.draws,
            first_instance: round.room.instances,
        });
        let first_draw = round.room.draws;
        self.jobs.push(Job { viewpoint: from, round: self.open, first_draw, runs });
        round.room.mark_words += room.mark_words;
        round.room.draws += room.draws;
        round.room.instances += room.instances;
        self.jobs.len() - 1
    }
}
