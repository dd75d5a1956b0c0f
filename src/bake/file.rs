//! The bytes of a bake file. `docs/bounced-light.md` lays them out.

use bytemuck::{Pod, Zeroable};
use glam::{UVec3, Vec3};
use twox_hash::XxHash64;

use super::part::{Content, Part};
use crate::scene::{
    Aabb, ProbeGrid, TexelFormat, Texture, limits,
    probes::{Lattice, Probe},
};

const MAGIC: [u8; 8] = *b"ZLBAKE\r\n";
/// The newest version of the format.
pub const VERSION: u32 = 1;
/// The magic and the version.
pub const HEAD_BYTES: usize = 12;
const PROBES: u32 = 0;
const CAPTURE: u32 = 1;

const _: () = assert!(cfg!(target_endian = "little"), "bake files are read and written as memory");

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PartHeader {
    place: u64,
    fingerprint: u64,
    reach: [Vec3; 2],
    kind: u32,
    /// Probes along each axis, or a cube's side twice and then 6.
    size: UVec3,
    span: [Vec3; 2],
}

pub enum Flaw {
    Foreign,
    Newer(u32),
    Damaged,
}

pub fn encode(parts: &[Part]) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    for Part { place, reach, fingerprint, content } in parts {
        let (place, fingerprint, reach) = (*place, *fingerprint, [reach.min, reach.max]);
        let mut header = PartHeader { place, fingerprint, reach, ..PartHeader::zeroed() };
        let body = match content {
            Content::Probes(ProbeGrid { lattice, probes }) => {
                (header.kind, header.size) = (PROBES, lattice.counts);
                header.span = [lattice.span.min, lattice.span.max];
                bytemuck::cast_slice(probes)
            }
            Content::Capture(cube) => {
                (header.kind, header.size) = (CAPTURE, cube.size());
                cube.bytes()
            }
        };
        bytes.extend_from_slice(bytemuck::bytes_of(&header));
        bytes.extend_from_slice(body);
    }
    bytes.extend(XxHash64::oneshot(0, &bytes).to_le_bytes());
    bytes
}

/// Of a file's first bytes, so that another kind of file is refused unread.
pub fn check_head(bytes: &[u8]) -> Result<(), Flaw> {
    let Some(rest) = bytes.strip_prefix(&MAGIC) else {
        let began_as_ours = bytes.starts_with(&MAGIC[..6]) || MAGIC.starts_with(bytes);
        return Err(if began_as_ours { Flaw::Damaged } else { Flaw::Foreign });
    };
    match rest.first_chunk().copied().map(u32::from_le_bytes) {
        None | Some(0) => Err(Flaw::Damaged),
        Some(1..=VERSION) => Ok(()),
        Some(newer) => Err(Flaw::Newer(newer)),
    }
}

/// For bytes whose head has been checked.
pub fn decode(bytes: &[u8]) -> Option<Vec<Part>> {
    let (checked, checksum) = bytes.split_last_chunk()?;
    if XxHash64::oneshot(0, checked) != u64::from_le_bytes(*checksum) {
        return None;
    }
    let (mut rest, mut parts) = (checked.get(HEAD_BYTES..)?, Vec::new());
    while !rest.is_empty() {
        parts.push(decode_part(&mut rest)?);
    }
    Some(parts)
}

fn decode_part(rest: &mut &[u8]) -> Option<Part> {
    let PartHeader { place, fingerprint, reach, kind, size, span } =
        bytemuck::pod_read_unaligned(rest.split_off(..size_of::<PartHeader>())?);
    let mut take = |item_bytes: usize| {
        let sides = size.to_array().map(|side| side as usize);
        rest.split_off(..sides.into_iter().try_fold(item_bytes, usize::checked_mul)?)
    };
    let content = match kind {
        PROBES => {
            let probes: Vec<Probe> = bytemuck::pod_collect_to_vec(take(size_of::<Probe>())?);
            let lattice = Lattice { span: Aabb::new(span[0], span[1]), counts: size };
            let is_sound = size.min_element() >= 2
                && probes.len() <= limits::PROBES
                && lattice.span.size().is_finite()
                && lattice.cell().min_element() > 0.0;
            Content::Probes(is_sound.then(|| ProbeGrid { lattice, probes: probes.into() })?)
        }
        CAPTURE => {
            let format = TexelFormat::Rgba16Float;
            Content::Capture(Texture::cube(size.x, format, take(format.bytes())?).ok()?)
        }
        _ => return None,
    };
    Some(Part { place, reach: Aabb::new(reach[0], reach[1]), fingerprint, content })
}
