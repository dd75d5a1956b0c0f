//! The medians of a run, as a table or as JSON.

use std::{
    io::{self, Write},
    time::Duration,
};

use serde_json::{Map, Value, json};
use zonelight::Stats;

/// Milliseconds, for each frame that was timed.
#[derive(Default)]
pub struct Samples {
    frames: Vec<f64>,
    hosts: Vec<f64>,
    passes: Vec<(&'static str, Vec<f64>)>,
    device_bytes: u64,
    draw_calls: Vec<f64>,
    shadow_maps: Vec<f64>,
}

pub fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    rounded(sorted.get(sorted.len() / 2).copied().unwrap_or_default())
}

/// The most memory that the process has held, where the system says.
fn peak_rss_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(rounded(line.trim_end_matches("kB").trim().parse::<f64>().ok()? / 1024.0))
}

impl Samples {
    /// `edits` is the part of `frame` that went on changing the scene.
    pub fn add(&mut self, frame: Duration, edits: Duration, stats: &Stats) {
        self.frames.push(milliseconds(frame));
        self.hosts.push(milliseconds(edits + stats.record_time));
        self.draw_calls.push(stats.draw_calls.into());
        self.shadow_maps.push(stats.shadow_maps_drawn.into());
        self.device_bytes = stats.memory.iter().map(|(_, bytes)| bytes).sum();
        for pass in &stats.passes {
            let place = self.passes.iter().position(|(name, _)| *name == pass.name);
            let (_, times) = match place {
                Some(place) => &mut self.passes[place],
                None => self.passes.push_mut((pass.name, Vec::new())),
            };
            times.push(pass.milliseconds.into());
        }
    }

    pub fn pass(&self, name: &str) -> f64 {
        self.passes.iter().find(|(other, _)| *other == name).map_or(0.0, |(_, times)| median(times))
    }

    pub fn report(&self, device: &str, first_frame: Duration) -> Value {
        let passes =
            self.passes.iter().map(|(name, times)| (name.to_string(), median(times).into()));
        json!({
            "device": device,
            "frame_ms": median(&self.frames),
            "host_ms": median(&self.hosts),
            "first_frame_ms": rounded(milliseconds(first_frame)),
            "peak_rss_mib": peak_rss_mib(),
            "device_mib": rounded(self.device_bytes as f64 / f64::from(1 << 20)),
            "draw_calls": median(&self.draw_calls),
            "shadow_maps": median(&self.shadow_maps),
            "passes": passes.collect::<Map<_, _>>(),
        })
    }
}

pub fn write_table(out: &mut impl Write, report: &Value, indent: usize) -> io::Result<()> {
    for (key, value) in report.as_object().into_iter().flatten() {
        write!(out, "{:indent$}{key:<1$}", "", 18 - indent)?;
        match value {
            Value::Object(_) => writeln!(out).and_then(|()| write_table(out, value, indent + 2))?,
            Value::String(text) => writeln!(out, "{text}")?,
            number => writeln!(out, "{number}")?,
        }
    }
    Ok(())
}
