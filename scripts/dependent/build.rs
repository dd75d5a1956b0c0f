//! Compiles a shader that uses zonelight's includes, from wherever Cargo put them.

use std::{env, error::Error, fs, path::PathBuf};

use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};
use zonelight_link_shaderc as _;

const SOURCE: &str = "#version 460
#include <zonelight/forward.glsl>
layout(location = 0) in vec3 offset;
layout(location = 0) out vec4 color;
void main() {
    color = zl_forward(zl_surface(0u, offset, vec3(0.0, 1.0, 0.0), vec3(0.8)), 0.5);
}";

fn main() -> Result<(), Box<dyn Error>> {
    let includes = PathBuf::from(env::var("DEP_ZONELIGHT_INCLUDE")?);
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
    options.set_include_callback(|name, _, _, _| {
        let content = fs::read_to_string(includes.join(name)).map_err(|error| error.to_string())?;
        Ok(ResolvedInclude { resolved_name: name.into(), content })
    });
    let (compiler, kind) = (Compiler::new()?, ShaderKind::Fragment);
    let spirv = compiler.compile_into_spirv(SOURCE, kind, "glass.frag", "main", Some(&options))?;
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("glass.spv"), spirv.as_binary_u8())?)
}
