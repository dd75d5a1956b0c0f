//! Which extensions are read, which can be done without, and which refuse a file.

use crate::assets::{
    document::{Reader, excerpt, form::TEXT},
    error::{Fault, Result},
    importer::Importer,
};

pub const MESHOPT: [&str; 2] = ["KHR_meshopt_compression", "EXT_meshopt_compression"];
pub const DRACO: &str = "KHR_draco_mesh_compression";
/// Those that give a texture another image, best first.
pub const IMAGE_SOURCES: [&str; 3] = ["MSFT_texture_dds", "KHR_texture_basisu", "EXT_texture_webp"];

enum Support {
    Read,
    NeedsCodecs,
    /// It refines a material, which is still itself without it.
    Refinement,
    Unknown,
}

fn support(name: &str) -> Support {
    match name {
        "EXT_mesh_gpu_instancing"
        | "KHR_lights_punctual"
        | "KHR_materials_emissive_strength"
        | "KHR_materials_pbrSpecularGlossiness"
        | "KHR_materials_specular"
        | "KHR_materials_transmission"
        | "KHR_materials_unlit"
        | "KHR_mesh_quantization"
        | "KHR_texture_transform"
        | "MSFT_texture_dds" => Support::Read,
        "EXT_meshopt_compression"
        | "EXT_texture_webp"
        | DRACO
        | "KHR_meshopt_compression"
        | "KHR_texture_basisu" => match cfg!(feature = "codecs") {
            true => Support::Read,
            false => Support::NeedsCodecs,
        },
        "KHR_materials_anisotropy"
        | "KHR_materials_clearcoat"
        | "KHR_materials_diffuse_transmission"
        | "KHR_materials_dispersion"
        | "KHR_materials_ior"
        | "KHR_materials_iridescence"
        | "KHR_materials_sheen"
        | "KHR_materials_variants"
        | "KHR_materials_volume"
        | "KHR_materials_volume_scatter" => Support::Refinement,
        _ => Support::Unknown,
    }
}

pub fn is_read(name: &str) -> bool {
    matches!(support(name), Support::Read)
}

/// Refuses a file that cannot be drawn without an extension, and warns of the others left out.
pub fn check(importer: &mut Importer<'_>, root: &Reader<'_>) -> Result {
    let required = root.list("extensionsRequired", TEXT)?.unwrap_or_default();
    let unknown = required.iter().filter(|name| matches!(support(name), Support::Unknown));
    let unknown: Vec<_> = unknown.map(|name| excerpt(name)).collect();
    if !unknown.is_empty() {
        let names = unknown.join(", ");
        let message = format_args!("it requires an extension that is not supported: {names}");
        return Err(Fault::unsupported(message));
    }
    if let Some(name) = required.iter().find(|name| matches!(support(name), Support::NeedsCodecs)) {
        return Err(Fault::needs_codecs(format_args!("it requires {name}, which")));
    }
    for name in root.list("extensionsUsed", TEXT)?.unwrap_or_default().iter().chain(&required) {
        let reason = match support(name) {
            Support::Read => continue,
            Support::NeedsCodecs => "needs zonelight's cargo feature `codecs`",
            Support::Refinement | Support::Unknown => "is not supported",
        };
        importer.warn(format_args!("the extension {} {reason}, and is left out", excerpt(name)));
    }
    Ok(())
}
