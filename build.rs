//! Compiles each entry point under `shaders/` to SPIR-V, and writes `shaders.rs` to name them.

use std::{
    env,
    error::Error,
    fmt::Write,
    fs,
    panic::resume_unwind,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
    thread,
};

use shaderc::{
    CompileOptions, Compiler, EnvVersion, IncludeCallbackResult, IncludeType, OptimizationLevel,
    ResolvedInclude, ShaderKind, SpirvVersion, TargetEnv,
};
use zonelight_link_shaderc as _;

const ENTRY_POINTS: &str = "shaders/passes";
const PUBLIC_INCLUDES: &str = "shaders/include";

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=shaders");
    match compile_all() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // The compiler's own lines read `file:line: error: ...`.
            for line in error.to_string().lines() {
                println!("cargo::error={line}");
            }
            ExitCode::FAILURE
        }
    }
}

fn compile_all() -> Result<()> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    println!("cargo::metadata=include={}", root.join(PUBLIC_INCLUDES).display());
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut paths = fs::read_dir(ENTRY_POINTS)?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();

    // The optimiser takes seconds over each of the largest, so all are compiled at once.
    let compiler = Arc::new(Compiler::new()?);
    let start = |path: PathBuf| {
        let (compiler, kind) = (compiler.clone(), kind_of(&path)?);
        Some((path.clone(), thread::spawn(move || compile(&compiler, &path, kind))))
    };
    let jobs: Vec<_> = paths.into_iter().filter_map(start).collect();
    let outcomes: Vec<_> = jobs.into_iter().map(|(path, job)| (path, job.join())).collect();

    let (mut constants, mut all) = (String::new(), String::new());
    for (path, outcome) in outcomes {
        let words = outcome.unwrap_or_else(|panic| resume_unwind(panic));
        let words = words.map_err(|error| format!("{}: {error}", path.display()))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        fs::write(out.join(format!("{name}.spv")), bytes)?;
        let constant = name.to_uppercase().replace('.', "_");
        writeln!(constants, "pub static {constant}: Shader = shader!({name:?});")?;
        write!(all, "&{constant}, ")?;
    }
    writeln!(constants, "#[cfg(test)] pub static ALL: &[&Shader] = &[{all}];")?;
    Ok(fs::write(out.join("shaders.rs"), constants)?)
}

fn kind_of(path: &Path) -> Option<ShaderKind> {
    match path.extension()?.to_str()? {
        "vert" => Some(ShaderKind::Vertex),
        "frag" => Some(ShaderKind::Fragment),
        "comp" => Some(ShaderKind::Compute),
        _ => None,
    }
}

fn compile(compiler: &Compiler, path: &Path, kind: ShaderKind) -> Result<Vec<u32>> {
    let (source, label) = (fs::read_to_string(path)?, path.to_string_lossy());
    let spirv = compiler.compile_into_spirv(&source, kind, &label, "main", Some(&options()?))?;
    Ok(if env::var_os("CARGO_FEATURE_SHADER_SOURCE").is_some() {
        spirv.as_binary().to_vec()
    } else {
        without_source(spirv.as_binary())
    })
}

fn options() -> shaderc::Result<CompileOptions<'static>> {
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
    // From 1.6 on, `discard` and workgroup sizes compile to forms that need more device features.
    options.set_target_spirv(SpirvVersion::V1_5);
    options.set_optimization_level(OptimizationLevel::Performance);
    // Without this the optimiser drops the names that RenderDoc and the layout test read.
    options.set_generate_debug_info();
    options.set_warnings_as_errors();
    options.add_macro_definition("ZL_OWN_SHADER", None);
    options.set_include_callback(|name, kind, from, _| include(name, kind, from));
    Ok(options)
}

/// `<name>` is a public include; `"name"` lies beside the file that asks for it.
fn include(name: &str, kind: IncludeType, from: &str) -> IncludeCallbackResult {
    let path = match kind {
        IncludeType::Standard => Path::new(PUBLIC_INCLUDES).join(name),
        IncludeType::Relative => Path::new(from).with_file_name(name),
    };
    let resolved_name = path.to_string_lossy().into_owned();
    let content = fs::read_to_string(&path).map_err(|error| format!("{resolved_name}: {error}"))?;
    Ok(ResolvedInclude { resolved_name, content })
}

/// Drops source text and line numbers, and keeps names.
fn without_source(spirv: &[u32]) -> Vec<u32> {
    const HEADER_WORDS: usize = 5;
    // OpSourceContinued, OpSource, OpString, OpLine, OpNoLine, OpModuleProcessed.
    const SOURCE_OPCODES: [u32; 6] = [2, 3, 7, 8, 317, 330];

    let (header, mut rest) = spirv.split_at(HEADER_WORDS);
    let mut kept = header.to_vec();
    while let Some(first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at((first >> 16) as usize);
        if !SOURCE_OPCODES.contains(&(first & 0xFFFF)) {
            kept.extend_from_slice(instruction);
        }
    }
    kept
}
