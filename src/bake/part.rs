//! One zone's probes or captured cube, with what tells whether it is stale.

use super::fingerprint::Kind;
use crate::scene::{Aabb, ProbeGrid, Texture};

#[derive(Debug, Clone)]
pub struct Part {
    /// See `fingerprint::place`.
    pub place: u64,
    /// Holds every place whose light counted.
    pub reach: Aabb,
    /// Of all that lay within its reach.
    pub fingerprint: u64,
    pub content: Content,
}

#[derive(Debug, Clone)]
pub enum Content {
    Probes(ProbeGrid),
    Capture(Texture),
}

impl Content {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Probes(_) => Kind::Probes,
            Self::Capture(_) => Kind::Capture,
        }
    }
}
