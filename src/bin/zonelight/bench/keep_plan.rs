//! What the `keep` workload holds, as plain numbers. The Bevy program builds from this file too.

use std::f32::consts::{PI, TAU};

/// Metres. Rooms lie in rows along -z, and the middle row is centred on x = 0.
pub const ROOM: f32 = 8.0;
pub const HEIGHT: f32 = 4.0;
const WALL: f32 = 0.3;
const DOOR_WIDTH: f32 = 1.5;
const DOOR_HEIGHT: f32 = 2.5;
/// Metres a frame.
const PACE: f32 = 0.05;

pub const MESHES: u32 = 256;
pub const MATERIALS: u32 = 64;
pub const TEXTURE_SIDE: u32 = 512;
pub const AMBIENT: f32 = 0.05;
pub const SUN_DIRECTION: [f32; 3] = [-0.4, -1.0, -0.3];
pub const SUN_LUX: f32 = 3.0;
pub const LAMP_COLOR: [f32; 3] = [1.0, 0.8, 0.6];
pub const LAMP_CANDELAS: f32 = 15.0;
pub const LAMP_HEIGHT: f32 = 3.0;
pub const LAMP_RANGE: f32 = 7.0;

/// Of a prop: 1,012 triangles.
const RINGS: u32 = 23;
const SECTORS: u32 = 23;

/// From 0 to 1, and the same on every machine.
fn random(seed: u32, purpose: u32) -> f32 {
    let mut bits = seed.wrapping_mul(0x9E37_79B9) ^ purpose.wrapping_mul(0x85EB_CA6B);
    for factor in [0x7FEB_352D_u32, 0x846C_A68B] {
        bits = (bits ^ bits >> 16).wrapping_mul(factor);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// It looks along -z. A long run starts again, so that most of the row is always ahead.
pub fn eye(frame: u32) -> [f32; 3] {
    [0.0, 1.7, -2.0 - PACE * frame as f32 % (2.0 * ROOM)]
}

/// The x and z of each room's centre, in a keep of `side` by `side` rooms.
pub fn rooms(side: u32) -> impl Iterator<Item = [f32; 2]> {
    (0..side * side).map(move |room| {
        let across = (room % side) as f32 - (side / 2) as f32;
        [across * ROOM, -((room / side) as f32 + 0.5) * ROOM]
    })
}

pub struct Block {
    pub center: [f32; 3],
    pub size: [f32; 3],
}

/// Each room's floor and roof, and the piers and lintel of each wall.
pub fn blocks(side: u32) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (room, [x, z]) in (0..).zip(rooms(side)) {
        for y in [-WALL / 2.0, HEIGHT + WALL / 2.0] {
            blocks.push(Block { center: [x, y, z], size: [ROOM, WALL, ROOM] });
        }
        // Neighbours share a wall.
        let half = ROOM / 2.0;
        blocks.extend(wall([x, z - half], true));
        blocks.extend(wall([x - half, z], false));
        if room < side {
            blocks.extend(wall([x, z + half], true));
        }
        if room % side == side - 1 {
            blocks.extend(wall([x + half, z], false));
        }
    }
    blocks
}

fn wall([x, z]: [f32; 2], runs_along_x: bool) -> [Block; 3] {
    let piece = |along: f32, length: f32, bottom: f32| {
        let (y, height) = ((bottom + HEIGHT) / 2.0, HEIGHT - bottom);
        match runs_along_x {
            true => Block { center: [x + along, y, z], size: [length, height, WALL] },
            false => Block { center: [x, y, z + along], size: [WALL, height, length] },
        }
    };
    let pier = (ROOM - DOOR_WIDTH) / 2.0;
    let aside = (DOOR_WIDTH + pier) / 2.0;
    [piece(-aside, pier, 0.0), piece(aside, pier, 0.0), piece(0.0, DOOR_WIDTH, DOOR_HEIGHT)]
}

#[derive(Clone, Copy)]
pub struct Prop {
    pub mesh: usize,
    pub material: usize,
    pub moves: bool,
    number: u32,
    rest: [f32; 3],
}

impl Prop {
    pub fn position(&self, frame: u32) -> [f32; 3] {
        let sway = 0.2 * (0.1 * frame as f32 + self.number as f32).sin();
        let [x, y, z] = self.rest;
        [if self.moves { x + sway } else { x }, y, z]
    }
}

/// Four in each corner of each room.
pub fn props(side: u32) -> impl Iterator<Item = Prop> {
    const PLACES: [f32; 4] = [-3.0, -1.6, 1.6, 3.0];
    (0..).zip(rooms(side)).flat_map(|(room, [x, z]): (u32, _)| {
        (0..16).map(move |place| {
            let number = room * 16 + place as u32;
            Prop {
                mesh: (random(number, 1) * MESHES as f32) as usize,
                material: (random(number, 2) * MATERIALS as f32) as usize,
                moves: place == (random(room, 3) * 16.0) as usize,
                number,
                rest: [x + PLACES[place % 4], 0.4, z + PLACES[place / 4]],
            }
        })
    })
}

#[derive(Default)]
pub struct Lump {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub tangents: Vec<[f32; 4]>,
    pub uvs: Vec<[f32; 2]>,
    pub indices: Vec<u32>,
}

/// A ball about a metre across, with waves on it.
pub fn lump(seed: u32) -> Lump {
    let dot = |a: [f32; 3], b: [f32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let mut lump = Lump::default();
    for vertex in 0..(RINGS + 1) * (SECTORS + 1) {
        let (ring, sector) = (vertex / (SECTORS + 1), vertex % (SECTORS + 1));
        let (across, y) = (ring as f32 / RINGS as f32 * PI).sin_cos();
        let across = if ring % RINGS == 0 { 0.0 } else { across };
        let (sine, cosine) = ((sector % SECTORS) as f32 / SECTORS as f32 * TAU).sin_cos();
        let outward = [sine * across, y, cosine * across];

        let mut radius = 0.42;
        let mut slope = [0.0; 3];
        for wave in 0..4 {
            let along = [0, 1, 2].map(|axis| 9.0 * (random(seed, 10 + 4 * wave + axis) - 0.5));
            let phase = dot(along, outward) + TAU * random(seed, 13 + 4 * wave);
            radius += 0.035 * phase.sin();
            slope = [0, 1, 2].map(|axis| slope[axis] + 0.035 * phase.cos() * along[axis]);
        }
        let rise = radius + dot(slope, outward);
        let normal = [0, 1, 2].map(|axis| outward[axis] * rise - slope[axis]);
        lump.positions.push(outward.map(|part| part * radius));
        lump.normals.push(normal.map(|part| part / dot(normal, normal).sqrt()));
        lump.tangents.push([cosine, 0.0, -sine, 1.0]);
        lump.uvs.push([sector as f32 / SECTORS as f32, ring as f32 / RINGS as f32]);

        // A pole's row of squares is a row of triangles.
        let below = vertex + SECTORS + 1;
        if sector < SECTORS && (1..RINGS).contains(&ring) {
            lump.indices.extend([vertex, below, vertex + 1]);
        }
        if sector < SECTORS && ring < RINGS - 1 {
            lump.indices.extend([vertex + 1, below, below + 1]);
        }
    }
    lump
}

/// A material's texels, as RGBA bytes.
pub struct Maps {
    /// In sRGB.
    pub color: Vec<u8>,
    pub normal: Vec<u8>,
}

/// A woven pattern, in the material's own colour and pitch.
pub fn maps(material: u32) -> Maps {
    let tint = [4, 5, 6].map(|channel| 110.0 + 145.0 * random(material, channel));
    let turns = (4.0 + 12.0 * random(material, 7)).floor() * TAU / TEXTURE_SIDE as f32;
    let waves: Vec<_> = (0..TEXTURE_SIDE).map(|texel| (texel as f32 * turns).sin_cos()).collect();
    let mut maps = Maps { color: Vec::new(), normal: Vec::new() };
    for &(down, down_slope) in &waves {
        for &(across, across_slope) in &waves {
            let [red, green, blue] = tint.map(|level| (level * (0.8 + 0.2 * across * down)) as u8);
            maps.color.extend([red, green, blue, 255]);
            let lean = |slope: f32| (128.0 - 40.0 * slope) as u8;
            maps.normal.extend([lean(across_slope * down), lean(across * down_slope), 250, 255]);
        }
    }
    maps
}
