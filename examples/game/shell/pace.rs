//! Keeps time: how many steps a frame takes, and how many pixels it can afford.

use crate::world::STEP;

/// After a longer frame, in seconds, the game slows down instead of leaping ahead.
const LONGEST_FRAME: f32 = 0.25;
/// Each has about two thirds of the pixels of the last.
const SCALES: [f32; 8] = [1.0, 0.82, 0.67, 0.55, 0.45, 0.37, 0.3, 0.25];
/// Seconds a frame above which the scale falls, and below which it rises. They lie further apart
/// than two scales do, so that it settles.
const SLOW: f32 = 1.0 / 24.0;
const FAST: f32 = 1.0 / 45.0;

/// Hands out real time as whole steps.
#[derive(Default)]
pub struct Clock {
    /// Steps that are due and not yet taken.
    owed: f32,
}

impl Clock {
    pub fn steps(&mut self, seconds: f32) -> u32 {
        let due = self.owed + seconds.min(LONGEST_FRAME) / STEP;
        self.owed = due.fract();
        due as u32
    }

    /// How far the present is into the next step, 0 to 1.
    pub fn share(&self) -> f32 {
        self.owed
    }
}

/// Chooses the render scale from the frames' times.
pub struct Governor {
    level: usize,
    recent: Vec<f32>,
}

impl Governor {
    pub fn new(starts_low: bool) -> Self {
        Self { level: if starts_low { 5 } else { 0 }, recent: Vec::new() }
    }

    pub fn record(&mut self, seconds: f32) {
        self.recent.push(seconds);
        if self.recent.len() < 7 {
            return;
        }
        // The median ignores a frame that stalled to compile a shader.
        self.recent.sort_by(f32::total_cmp);
        match self.recent[self.recent.len() / 2] {
            SLOW.. => self.level = (self.level + 1).min(SCALES.len() - 1),
            ..FAST => self.level = self.level.saturating_sub(1),
            _ => {}
        }
        self.recent.clear();
    }

    pub fn scale(&self) -> f32 {
        SCALES[self.level]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_follow_real_time_at_any_frame_rate() {
        for rate in [7, 50, 144] {
            let mut clock = Clock::default();
            let steps: u32 = (0..10 * rate).map(|_| clock.steps(1.0 / rate as f32)).sum();
            assert!(steps.abs_diff(600) <= 1, "{steps} steps at {rate} frames a second");
        }
    }

    #[test]
    fn the_scale_settles_where_frames_are_quick_enough_and_recovers() {
        let mut governor = Governor::new(false);
        for (full_frame, settled) in [(0.2, 0.45), (5.0, 0.25), (0.01, 1.0)] {
            for frame in 0..200 {
                let stall = if frame % 20 == 0 { 2.0 } else { 0.0 };
                governor.record(full_frame * governor.scale().powi(2) + stall);
                assert!(frame < 100 || governor.scale() == settled);
            }
        }
    }
}
