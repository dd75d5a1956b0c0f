//! Spreads a large load over frames.

/// Bytes a frame, once memory has run out.
const AFTER_RUNNING_OUT: u64 = 8 << 20;

/// Decides which new meshes and textures a frame uploads, and which wait.
#[derive(Debug, Default)]
pub struct Pace {
    /// Bytes that this frame has turned away.
    pub waiting: u64,
    admitted: u64,
    budget: u64,
    /// Frames in a row in which memory ran out.
    starved_frames: u32,
    recovering: bool,
}

impl Pace {
    /// For a new frame. `ran_out` is whether memory ran out in the last one.
    pub fn begin(&mut self, ran_out: bool) {
        self.starved_frames = if ran_out { self.starved_frames + 1 } else { 0 };
        // One failure may pass, and the next frame be whole. After two, it may be the staging of a
        // whole scene that does not fit.
        self.recovering = self.starved_frames >= 2 || self.recovering && self.waiting > 0;
        self.budget = if self.recovering { AFTER_RUNNING_OUT } else { u64::MAX };
        (self.admitted, self.waiting) = (0, 0);
    }

    pub fn limit(&mut self, budget: u64) {
        self.budget = self.budget.min(budget);
    }

    /// Whether an item of this many bytes goes now. A frame's first always does.
    pub fn admits(&mut self, bytes: usize) -> bool {
        let goes = self.admitted == 0 || self.admitted + bytes as u64 <= self.budget;
        *(if goes { &mut self.admitted } else { &mut self.waiting }) += bytes as u64;
        goes
    }
}
