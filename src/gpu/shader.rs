//! The SPIR-V that `build.rs` compiled: a static for each entry point, named as its file.

use ash::vk::ShaderStageFlags;

use super::Quirks;

#[derive(Debug)]
pub struct Shader {
    pub name: &'static str,
    spirv: &'static [u8],
    /// The same with `ZL_TEXEL_READS` defined, if it reads enough storage to gain by that.
    texel_reading_spirv: Option<&'static [u8]>,
}

impl Shader {
    /// A host's. `name` ends as a file of its stage would.
    pub fn of_host(name: &'static str, spirv: &'static [u8]) -> Self {
        Self { name, spirv, texel_reading_spirv: None }
    }

    pub fn words(&self, quirks: Quirks) -> Vec<u32> {
        let for_quirk = self.texel_reading_spirv.filter(|_| quirks.slow_storage_reads);
        let (words, _) = for_quirk.unwrap_or(self.spirv).as_chunks();
        words.iter().map(|&word| u32::from_le_bytes(word)).collect()
    }

    pub fn stage(&self) -> ShaderStageFlags {
        match self.name.rsplit('.').next() {
            Some("vert") => ShaderStageFlags::VERTEX,
            Some("frag") => ShaderStageFlags::FRAGMENT,
            _ => ShaderStageFlags::COMPUTE,
        }
    }
}

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
