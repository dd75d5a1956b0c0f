//! A host's own build of the resolve, which reads its packed G-buffer.

use std::{
    collections::BTreeMap,
    fmt,
    sync::{Mutex, PoisonError},
};

use crate::{error::RenderError, gpu::Program, passes::resolve, scene::check};

const SPIRV_MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
const OP_ENTRY_POINT: u32 = 15;
const FRAGMENT_MODEL: u32 = 4;
const COMPUTE_MODEL: u32 = 5;

/// The resolve, compiled by the host round its own `zl_decode`. It reads a packed G-buffer where it
/// lies, with no pass to unpack it. `docs/deferred-engines.md` has such a shader.
///
/// It belongs to no device. Each different one is kept until the process ends.
#[derive(Clone, Copy, PartialEq)]
pub struct Decoder(pub(super) &'static Program);

impl Decoder {
    /// Whether `spirv` is a fragment or a compute shader decides the stage that resolves.
    ///
    /// # Safety
    ///
    /// `spirv` is valid, and was compiled from `zonelight/decode/fragment.glsl` or `compute.glsl`
    /// at this [`SHADER_VERSION`](crate::SHADER_VERSION). It declares no resource but with
    /// `ZL_PACKED`, and each of those is of the type of the image that is given for it.
    pub unsafe fn new(spirv: &[u32]) -> Result<Self, RenderError> {
        static KEPT: Mutex<BTreeMap<&'static [u8], Decoder>> = Mutex::new(BTreeMap::new());

        let model = execution_model(spirv);
        let is_known = matches!(model, Some(FRAGMENT_MODEL | COMPUTE_MODEL));
        let allowed = "the SPIR-V of a fragment or a compute shader";
        check::that(is_known, "decoder", format_args!("something else"), allowed)?;

        let bytes: Vec<u8> = spirv.iter().flat_map(|word| word.to_le_bytes()).collect();
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&decoder) = kept.get(bytes.as_slice()) {
            return Ok(decoder);
        }
        let bytes = &*bytes.leak();
        let decoder = Self(resolve::decoding_program(bytes, model == Some(COMPUTE_MODEL)));
        kept.insert(bytes, decoder);
        Ok(decoder)
    }
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Decoder({:p})", self.0)
    }
}

/// Of the first entry point.
fn execution_model(spirv: &[u32]) -> Option<u32> {
    let mut rest = spirv.get(HEADER_WORDS..).filter(|_| spirv[0] == SPIRV_MAGIC)?;
    loop {
        let length = (rest.first()? >> 16).max(1);
        let instruction = rest.split_off(..length as usize)?;
        if instruction[0] & 0xFFFF == OP_ENTRY_POINT {
            return instruction.get(1).copied();
        }
    }
}
