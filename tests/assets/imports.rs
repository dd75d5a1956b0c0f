//! Imports run one way: among the library's modules, and among the files and folders of `assets`.

use std::{collections::BTreeSet, fs, path::Path};

/// A module's path from the crate's root.
type Module = Vec<String>;

/// Every module under `folder`, with its source less comments, tests and visibilities.
fn modules(folder: &Path, parent: &[String]) -> Vec<(Module, String)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let module = match name {
            "bin" | "lib" | "tests" => continue,
            "mod" => parent.to_vec(),
            _ => [parent, &[name.into()]].concat(),
        };
        if path.is_dir() {
            found.extend(modules(&path, &module));
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|&line| line != "mod tests {");
        let code: String = lines.flat_map(|line| line.split("//").next()).collect();
        found.push((module, code.replace("pub(in crate::", "")));
    }
    found
}

/// Each path in the `use` tree at the start of `text`, which is consumed.
fn expand(text: &mut &str, mut path: Module) -> Vec<Module> {
    if let Some(rest) = text.strip_prefix('{') {
        *text = rest;
        let mut paths = Vec::new();
        while !text.starts_with('}') {
            *text = text.trim_start_matches([',', ' ']);
            paths.extend(expand(text, path.clone()));
            *text = text.trim_start_matches(|letter| !",}".contains(letter));
        }
        *text = &text[1..];
        return paths;
    }
    let rest = text.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
    match &text[..text.len() - rest.len()] {
        "" => return Vec::new(),
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        name => path.push(name.into()),
    }
    *text = rest.strip_prefix("::").unwrap_or(rest);
    if rest.starts_with("::") { expand(text, path) } else { vec![path] }
}

/// Who imports whom, at the level where their paths part. An import from a module's own `mod.rs`
/// counts both ways, since that declares the module.
fn imports() -> BTreeSet<(Module, Module)> {
    let all = modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
    let mut edges = BTreeSet::new();
    for (from, text) in &all {
        let starts = text.match_indices("crate::").chain(text.match_indices("super::"));
        for (start, _) in starts.filter(|&(start, _)| !text[..start].ends_with(':')) {
            for mut to in expand(&mut &text[start..], from.clone()) {
                while !all.iter().any(|(module, _)| *module == to) && to.pop().is_some() {}
                let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
                if to.is_empty() || shared == from.len() || (shared > 0 && from[0] != "assets") {
                    continue;
                }
                let from = from[..=shared].to_vec();
                if shared == to.len() {
                    edges.insert((to.clone(), from.clone()));
                }
                to.truncate(shared + 1);
                edges.insert((from, to));
            }
        }
    }
    edges
}

#[test]
fn no_import_closes_a_circle() {
    let mut edges = imports();
    assert!(edges.len() > 100, "only {} imports were found", edges.len());
    // An import is in no circle if nothing leads to it, or nothing on from it.
    while let Some(loose) = edges.iter().find(|(from, to)| {
        !edges.iter().any(|edge| edge.1 == *from) || !edges.iter().any(|edge| edge.0 == *to)
    }) {
        edges.remove(&loose.clone());
    }
    let name = |(from, to): &(Module, Module)| format!("{} -> {}", from.join("::"), to.join("::"));
    assert!(edges.is_empty(), "{:#?}", edges.iter().map(name).collect::<Vec<_>>());
}
