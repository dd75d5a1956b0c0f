//! Compiles each entry point under `shaders/` to SPIR-V, and writes `shaders.rs` to name them.

use std::{
    cell::RefCell,
    env,
    error::Error,
    fmt::Write,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    panic::resume_unwind,
    path::{Path, PathBuf},
    process::{self, ExitCode},
    thread,
};

use shaderc::{
    CompileOptions, Compiler, EnvVersion, IncludeCallbackResult, IncludeType, OptimizationLevel,
    ResolvedInclude, ShaderKind, SpirvVersion, TargetEnv,
};
use zonelight_link_shaderc as _;

const ENTRY_POINTS: &str = "shaders/passes";
const PUBLIC_INCLUDES: &str = "shaders/include";
/// Names a folder that keeps SPIR-V between builds. Cargo runs this script again for each set of
/// features, profile and target, and the optimiser takes 40 s of processor time over all shaders.
const CACHE_VARIABLE: &str = "ZONELIGHT_SPIRV_CACHE";
/// These get a second copy, with `ZL_TEXEL_READS` defined, for `Quirks::slow_storage_reads`.
const WITH_TEXEL_READS: [&str; 8] = [
    "air_trace.comp",
    "bin_groups.comp",
    "bin_tiles_serial.comp",
    "blended.frag",
    "paint.comp",
    "resolve.comp",
    "resolve_host.comp",
    "resolve_host.frag",
];

/// One compilation of an entry point.
struct Job {
    /// Its file's.
    name: String,
    kind: ShaderKind,
    texel_reads: bool,
}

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
    let mut jobs = Vec::new();
    for entry in fs::read_dir(ENTRY_POINTS)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let Some(kind) = kind_of(Path::new(&name)) else { continue };
        if WITH_TEXEL_READS.contains(&name.as_str()) {
            jobs.push(Job { name: name.clone(), kind, texel_reads: true });
        }
        jobs.push(Job { name, kind, texel_reads: false });
    }
    jobs.sort_by_key(Job::output);

    // The optimiser takes seconds over each of the largest, so all are compiled at once.
    let compiler = &Compiler::new()?;
    let outcomes: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> =
            jobs.iter().map(|job| scope.spawn(|| compile(compiler, job))).collect();
        threads.into_iter().map(|thread| thread.join()).collect()
    });
    for (job, outcome) in jobs.iter().zip(outcomes) {
        let spirv = outcome.unwrap_or_else(|panic| resume_unwind(panic));
        let spirv = spirv.map_err(|error| format!("{}: {error}", job.name))?;
        fs::write(out.join(job.output()), spirv)?;
    }
    Ok(fs::write(out.join("shaders.rs"), statics(&jobs)?)?)
}

impl Job {
    fn output(&self) -> String {
        format!("{}{}.spv", self.name, if self.texel_reads { ".texels" } else { "" })
    }
}

/// The Rust that declares a `Shader` for each entry point.
fn statics(jobs: &[Job]) -> Result<String> {
    let bytes = |job: &Job| format!("include_bytes!({:?})", job.output());
    let mut text = String::new();
    let mut all = String::new();
    for job in jobs.iter().filter(|job| !job.texel_reads) {
        let copy = jobs.iter().find(|other| other.texel_reads && other.name == job.name);
        let copy = copy.map_or("None".into(), |copy| format!("Some({})", bytes(copy)));
        let fields =
            format!("name: {:?}, spirv: {}, texel_reading_spirv: {copy}", job.name, bytes(job));
        let constant = job.name.to_uppercase().replace('.', "_");
        writeln!(text, "pub static {constant}: Shader = Shader {{ {fields} }};")?;
        write!(all, "&{constant}, ")?;
    }
    writeln!(text, "#[cfg(test)] pub static ALL: &[&Shader] = &[{all}];")?;
    Ok(text)
}

fn kind_of(path: &Path) -> Option<ShaderKind> {
    match path.extension()?.to_str()? {
        "vert" => Some(ShaderKind::Vertex),
        "frag" => Some(ShaderKind::Fragment),
        "comp" => Some(ShaderKind::Compute),
        _ => None,
    }
}

fn compile(compiler: &Compiler, job: &Job) -> Result<Vec<u8>> {
    let label = format!("{ENTRY_POINTS}/{}", job.name);
    let source = fs::read_to_string(&label)?;
    let keeps_source = env::var_os("CARGO_FEATURE_SHADER_SOURCE").is_some();
    let compile = || -> Result<Vec<u8>> {
        let spirv =
            compiler.compile_into_spirv(&source, job.kind, &label, "main", Some(&options(job)?))?;
        let words = spirv.as_binary();
        let words = if keeps_source { words.to_vec() } else { without_source(words) };
        Ok(words.iter().flat_map(|word| word.to_le_bytes()).collect())
    };
    let Some(cache) = env::var_os(CACHE_VARIABLE).map(PathBuf::from) else {
        return compile();
    };

    let mut key = DefaultHasher::new();
    include_str!("build.rs").hash(&mut key);
    keeps_source.hash(&mut key);
    job.output().hash(&mut key);
    source.hash(&mut key);
    included_text(compiler, job, &source, &label)?.hash(&mut key);
    let entry = cache.join(format!("{:016x}.spv", key.finish()));
    if let Ok(spirv) = fs::read(&entry) {
        return Ok(spirv);
    }

    let spirv = compile()?;
    // Renamed into place, since another build may be reading the cache.
    let unfinished = entry.with_extension(process::id().to_string());
    fs::create_dir_all(&cache)?;
    fs::write(&unfinished, &spirv)?;
    fs::rename(unfinished, entry)?;
    Ok(spirv)
}

/// The contents of every file that `source` includes.
fn included_text(compiler: &Compiler, job: &Job, source: &str, label: &str) -> Result<String> {
    let text = RefCell::new(String::new());
    let mut options = options(job)?;
    options.set_include_callback(|name, kind, from, _| {
        include(name, kind, from).inspect(|file| text.borrow_mut().push_str(&file.content))
    });
    compiler.preprocess(source, label, "main", Some(&options))?;
    Ok(text.take())
}

fn options<'a>(job: &Job) -> shaderc::Result<CompileOptions<'a>> {
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
    // From 1.6 on, `discard` and workgroup sizes compile to forms that need more device features.
    options.set_target_spirv(SpirvVersion::V1_5);
    options.set_optimization_level(OptimizationLevel::Performance);
    // Without this the optimiser drops the names that RenderDoc and the layout test read.
    options.set_generate_debug_info();
    options.set_warnings_as_errors();
    options.add_macro_definition("ZL_OWN_SHADER", None);
    if job.texel_reads {
        options.add_macro_definition("ZL_TEXEL_READS", None);
    }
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
