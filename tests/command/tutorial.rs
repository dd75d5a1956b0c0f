//! Follows the tutorial as a reader would, and holds each picture to the one on its page.

use std::{fs, path::Path};

use zonelight::{Texture, glam::Vec4};

use crate::{
    run::{Folder, Run},
    support::{load_picture, repository},
};

const PAGE: &str = include_str!("../../docs/tutorial.md");
/// Pixels along a side of the squares that are compared, since the page's pictures are JPEGs.
const SQUARE: u32 = 15;
/// Of full scale. The two steps that are most alike differ by over three times as much.
const MOST_DIFFERENCE: f32 = 0.05;

#[test]
fn every_step_runs_with_no_warning_and_draws_its_picture() {
    let folder = Folder::new();
    folder.write("abbey.glb", fs::read(repository("docs/tutorial/abbey.glb")).unwrap());
    for block in PAGE.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", commands) => commands.lines().for_each(|line| run(&folder, line)),
            ("toml", text) => edit(&folder, text, |old, new| format!("{old}\n{new}")),
            ("diff", text) => edit(&folder, text, patched),
            (language, _) => panic!("a reader would not know what to do with {language:?}"),
        }
    }

    let drawn: Vec<_> = folder.names().into_iter().filter(|name| name.ends_with(".png")).collect();
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tutorial");
    fs::create_dir_all(&kept).unwrap();
    for name in &drawn {
        fs::copy(folder.path(name), kept.join(name)).unwrap();
    }
    assert_eq!(drawn.len(), PAGE.matches("\n## ").count());
    for name in &drawn {
        let shown = format!("pictures/tutorial-{}", name.replace(".png", ".jpg"));
        assert!(PAGE.contains(&shown), "the page does not show {shown}");
        let shown = load_picture(repository("docs").join(shown));
        let difference = greatest_difference(&folder.picture(name), &shown);
        assert!(difference < MOST_DIFFERENCE, "{name} is off by {difference}; see {kept:?}");
    }
}

fn run(folder: &Folder, line: &str) {
    let line = line.strip_prefix("zonelight ").unwrap();
    match line.split_once(" > ") {
        Some((line, output)) => folder.write(output, folder.zonelight(line).succeeds()),
        None => drop(folder.zonelight(&format!("{line} --validate")).succeeds()),
    }
}

/// A block's first line is a comment that names its file.
fn edit(folder: &Folder, block: &str, change: impl FnOnce(&str, &str) -> String) {
    let (name, text) = block.strip_prefix("# ").unwrap().split_once('\n').unwrap();
    let old = fs::read_to_string(folder.path(name)).unwrap_or_default();
    folder.write(name, change(&old, text));
}

fn patched(text: &str, diff: &str) -> String {
    let without = |sign| -> String {
        let lines = diff.lines().filter(|line| !line.starts_with(sign));
        lines.map(|line| format!("\n{}", &line[1..])).collect()
    };
    let (before, after) = (without('+'), without('-'));
    assert_eq!(text.matches(&before).count(), 1, "{before}\nin:\n{text}");
    text.replace(&before, &after)
}

fn greatest_difference(drawn: &Texture, shown: &Texture) -> f32 {
    assert_eq!(drawn.size(), shown.size());
    let squares = drawn.size() / SQUARE;
    let grid = |width, height| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]));
    let difference = |[column, row]: [u32; 2]| {
        let texels = grid(SQUARE, SQUARE).map(|[x, y]| [column * SQUARE + x, row * SQUARE + y, 0]);
        let sum: Vec4 = texels.map(|at| drawn.texel(at) - shown.texel(at)).sum();
        sum.abs().max_element() / (SQUARE * SQUARE) as f32
    };
    grid(squares.x, squares.y).map(difference).fold(0.0, f32::max)
}
