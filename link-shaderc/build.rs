//! Debian's `libshaderc_combined.a` holds neither glslang nor SPIRV-Tools, so link them beside it.

use std::{env, path::PathBuf};

/// In dependency order. Which of them exist varies with the release.
const LIBRARIES: [&str; 8] = [
    "glslang",
    "MachineIndependent",
    "OSDependent",
    "OGLCompiler",
    "GenericCodeGen",
    "SPIRV",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

/// Either one points shaderc at a library that is complete.
const OVERRIDES: [&str; 2] = ["SHADERC_LIB_DIR", "VULKAN_SDK"];

fn main() {
    for name in OVERRIDES {
        println!("cargo::rerun-if-env-changed={name}");
    }
    let folder = PathBuf::from(format!("/usr/lib/{}-linux-gnu", env::consts::ARCH));
    if OVERRIDES.iter().any(|name| env::var_os(name).is_some()) || !folder.is_dir() {
        return;
    }
    println!("cargo::rustc-link-search=native={}", folder.display());
    for name in LIBRARIES {
        if folder.join(format!("lib{name}.a")).exists() {
            println!("cargo::rustc-link-lib=static:-bundle={name}");
        }
    }
}
