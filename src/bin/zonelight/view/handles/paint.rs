//! How handles and outlines look. Each has a dark edge, so that it shows against any scene.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};
use zonelight::glam::Vec3;

use super::grip::{Grip, Handle};
use crate::view::{lens::Lens, theme};

/// Of x, y and z.
const AXES: [Color32; 3] = [
    Color32::from_rgb(240, 92, 92),
    Color32::from_rgb(132, 214, 96),
    Color32::from_rgb(92, 156, 255),
];
const EDGE: Color32 = Color32::from_black_alpha(150);

pub fn lines(painter: &Painter, lens: &Lens, lines: &[[Vec3; 2]], width: f32, color: Color32) {
    for stroke in [Stroke::new(width + 1.5, EDGE), Stroke::new(width, color)] {
        for line in lines.iter().filter_map(|&ends| lens.line(ends)) {
            painter.line_segment(line, stroke);
        }
    }
}

pub fn selected(painter: &Painter, lens: &Lens, outline: Vec<[Vec3; 2]>) {
    lines(painter, lens, &outline, 1.5, theme::AMBER);
}

/// A lamp that can be clicked.
pub fn light_mark(painter: &Painter, at: Pos2, color: Vec3) {
    let [red, green, blue] = (color / color.max_element().max(f32::MIN_POSITIVE)).to_array();
    painter.circle(at, 7.5, EDGE, Stroke::new(1.0, Color32::WHITE));
    painter.circle_filled(at, 4.0, egui::Rgba::from_rgb(red, green, blue));
}

pub fn handle(painter: &Painter, lens: &Lens, handle: &Handle, is_held: bool) {
    let Some(knob) = lens.point(handle.knob) else { return };
    let color = match handle.grip {
        _ if is_held => Color32::WHITE,
        Grip::Move(axis) | Grip::Turn(axis) => AXES[axis],
        _ => theme::AMBER,
    };
    lines(painter, lens, &handle.stem, 2.5, color);
    let edge = Stroke::new(1.0, EDGE);
    let shape = match handle.grip {
        Grip::Move(_) => {
            let tail = handle.stem.first().and_then(|&[tail, _]| lens.point(tail)).unwrap_or(knob);
            let along = (knob - tail).normalized() * 8.0;
            let across = along.rot90() * 0.7;
            let corners = vec![knob + along, knob - along + across, knob - along - across];
            Shape::convex_polygon(corners, color, edge)
        }
        Grip::Face { .. } | Grip::Range | Grip::Cone => {
            let square = Rect::from_center_size(knob, vec2(10.0, 10.0));
            egui::epaint::RectShape::new(square, 1.5, color, edge, StrokeKind::Outside).into()
        }
        Grip::Side(_) => disc(knob, 3.5, EDGE, Stroke::new(1.5, color)),
        Grip::Turn(_) => disc(knob, 4.0, color, edge),
        Grip::Slide | Grip::Corner(_) => disc(knob, 5.5, color, edge),
    };
    painter.add(shape);
}

fn disc(center: Pos2, radius: f32, fill: Color32, stroke: Stroke) -> Shape {
    egui::epaint::CircleShape { center, radius, fill, stroke }.into()
}
