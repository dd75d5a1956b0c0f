//! Flat triangles over the picture, for a game's status line or a debug panel.

use std::{ops::Range, sync::Arc};

use super::OverlayVertex;
use crate::scene::{Rect, SceneError, TexelFormat, Texture, TextureKind, check};

/// Textured triangles, drawn in order over the finished picture at its full size.
#[derive(Debug, Clone)]
pub struct Overlay {
    pub(super) atlas: Arc<Texture>,
    pub(super) vertices: Vec<OverlayVertex>,
    pub(super) indices: Vec<u32>,
    pub(super) parts: Vec<(Range<u32>, Rect)>,
}

impl Overlay {
    /// No triangles yet. `atlas` is flat `Rgba8`, in sRGB with premultiplied alpha.
    pub fn new(atlas: Texture) -> Result<Self, SceneError> {
        let shape = (atlas.kind(), atlas.format());
        check::that(
            shape == (TextureKind::Flat, TexelFormat::Rgba8),
            "atlas",
            shape,
            "flat, and Rgba8",
        )?;
        Ok(Self {
            atlas: Arc::new(atlas),
            vertices: Vec::new(),
            indices: Vec::new(),
            parts: Vec::new(),
        })
    }

    /// Removes every triangle.
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
        self.parts.clear();
    }

    /// Adds triangles, three indices each, that show only inside `clip` if there is one.
    pub fn push(
        &mut self,
        vertices: &[OverlayVertex],
        indices: &[u32],
        clip: Option<Rect>,
    ) -> Result<(), SceneError> {
        let whole = indices.len().is_multiple_of(3)
            && indices.iter().all(|&index| (index as usize) < vertices.len());
        check::that(
            whole,
            "indices",
            format_args!("{} long", indices.len()),
            "whole triangles of the vertices given",
        )?;
        let first_vertex = self.vertices.len() as u32;
        let start = self.indices.len() as u32;
        self.vertices.extend(vertices);
        self.indices.extend(indices.iter().map(|index| first_vertex + index));
        let end = self.indices.len() as u32;
        let clip = clip.unwrap_or(Rect::sized(glam::UVec2::MAX));
        match self.parts.last_mut() {
            Some((range, last)) if *last == clip => range.end = end,
            _ => self.parts.push((start..end, clip)),
        }
        Ok(())
    }
}
