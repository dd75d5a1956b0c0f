//! The SPIR-V that `build.rs` compiled: a static for each entry point, named as its file.

use ash::vk::ShaderStageFlags;

#[derive(Debug)]
pub struct Shader {
    pub name: &'static str,
    bytes: &'static [u8],
}

impl Shader {
    pub fn words(&self) -> Vec<u32> {
        self.bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
    }

    pub fn stage(&self) -> ShaderStageFlags {
        match self.name.rsplit('.').next() {
            Some("vert") => ShaderStageFlags::VERTEX,
            Some("frag") => ShaderStageFlags::FRAGMENT,
            _ => ShaderStageFlags::COMPUTE,
        }
    }
}

macro_rules! shader {
    ($name:literal) => {
        Shader { name: $name, bytes: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".spv")) }
    };
}

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
