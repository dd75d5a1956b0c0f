//! What an embedder gets: the includes, the dependencies, the examples and the manual's GLSL.

use std::{collections::HashSet, fs, path::Path, process::Command};

use shaderc::ShaderKind;

use crate::{host::compile, support::repository};

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(repository(path)).unwrap()
}

/// What it prints.
fn cargo(arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO"));
    let output =
        command.arg("--offline").args(arguments).current_dir(repository("")).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn each_public_include_compiles_alone_in_every_stage_and_is_in_the_manual() {
    let files = fs::read_dir(repository("shaders/include/zonelight")).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names.filter(|name| name.ends_with(".glsl")).collect();
    assert!(names.len() >= 12);
    for name in names {
        let include = format!("#include <zonelight/{name}>\n");
        let source = format!("#version 450\n#define ZL_SET 3\n{include}{include}void main() {{}}");
        for kind in [ShaderKind::Vertex, ShaderKind::Fragment, ShaderKind::Compute] {
            compile(&source, kind, &[]).unwrap_or_else(|error| panic!("{name}: {error}"));
        }
        assert!(
            read("docs/shaders.md").contains(&format!("| `{name}` |")),
            "{name} is not in the manual"
        );
    }
}

#[test]
fn the_manuals_shaders_compile_and_its_bindings_are_the_real_ones() {
    let pages = ["shaders", "forward-engines", "deferred-engines"];
    let manual = pages.map(|page| read(format!("docs/{page}.md"))).concat();
    let shaders: Vec<_> = manual.split("```glsl\n").skip(1).collect();
    assert!(!shaders.is_empty());
    for shader in shaders {
        let (source, _) = shader.split_once("```").unwrap();
        compile(source, ShaderKind::Fragment, &[]).unwrap_or_else(|error| panic!("{error}"));
    }

    let declarations = read("shaders/include/zonelight/bindings.glsl");
    let declarations: Vec<_> = declarations.split("layout(").skip(1).collect();
    let rows = manual.lines().filter_map(|line| {
        let (number, rest) = line.strip_prefix("| ")?.split_once(" | `")?;
        Some((number.parse::<usize>().ok()?, rest.split_once('`')?.0))
            .filter(|(_, name)| name.starts_with("zl_"))
    });
    let matching = rows.inspect(|&(number, name)| {
        let declaration = declarations[number];
        assert!(
            declaration.contains(&format!("binding = {number})")) && declaration.contains(name),
            "{name}"
        );
    });
    assert!(matching.count() >= 8);
}

#[test]
fn without_default_features_no_window_file_or_command_line_crate_is_pulled_in() {
    let crates = |features: &[&str]| -> HashSet<String> {
        let tree = cargo(&[&["tree", "--edges", "normal", "--prefix", "none"], features].concat());
        tree.lines().filter_map(|line| Some(line.split_once(' ')?.0.into())).collect()
    };
    let (bare, whole, manifest) =
        (crates(&["--no-default-features"]), crates(&[]), read("Cargo.toml"));
    let optional = manifest.lines().filter(|line| line.contains("optional = true"));
    let optional = optional.filter_map(|line| Some(line.split_once(' ')?.0));
    for name in optional.chain(["winit", "image", "png", "toml", "serde_json", "clap"]) {
        assert!(!bare.contains(name), "{name} is pulled in");
    }
    assert!(bare.contains("ash") && whole.contains("winit") && bare.len() < 30, "{bare:?}");
}

#[test]
fn the_examples_draw_their_pictures_with_validation_clean() {
    let folder = tempfile::tempdir().unwrap();
    for example in ["embed_renderer", "embed_gbuffer", "embed_forward", "custom_shader"] {
        let path = folder.path().join(format!("{example}.png"));
        cargo(&[
            "run",
            "--example",
            example,
            "--",
            path.to_str().unwrap(),
            "--small",
            "--validate",
        ]);
        let picture = image::open(&path).unwrap().into_rgb8();
        // Dusk is blue, and firelight is orange.
        let share = |holds: fn([i32; 3]) -> bool| {
            let count = picture.pixels().filter(|pixel| holds(pixel.0.map(i32::from))).count();
            count as f32 / picture.pixels().len() as f32
        };
        let (dusk, fire) = (share(|[r, _, b]| b > r + 20), share(|[r, _, b]| r > b + 60));
        assert!(dusk > 0.1 && fire > 0.02, "{example}: {dusk} of dusk and {fire} of fire");
    }
}

#[test]
fn every_page_with_rust_in_it_is_run_as_a_doctest() {
    let files = fs::read_dir(repository("docs")).unwrap();
    let pages = files.map(|file| format!("docs/{}", file.unwrap().file_name().display()));
    let with_rust: Vec<_> =
        pages.filter(|page| page.ends_with(".md") && read(page).contains("```rust")).collect();
    assert!(!with_rust.is_empty());
    for page in with_rust {
        assert!(
            read("src/lib.rs").contains(&format!("{page:?}")),
            "add {page} to `manual` in src/lib.rs"
        );
    }
}
