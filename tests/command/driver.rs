//! What the shaders make the driver do, as its cache of compiled shaders shows.

use std::{fs, path::Path};

use crate::run::{Folder, Run, YARD};

fn files_under(path: &Path) -> usize {
    fs::read_dir(path).map_or(1, |entries| entries.map(|it| files_under(&it.unwrap().path())).sum())
}

#[test]
fn turning_the_camera_compiles_no_shader() {
    let folder = Folder::new();
    let scene = format!(
        "{YARD}
        [[object]]
        mesh = 'cube'
        position = [3, 1, 4]
        alpha_mode = 'blend'
        alpha = 0.5
        hide_in_dark = true"
    );
    let cached_after_drawing_from = |x: u32| {
        folder.write("glass.toml", scene.replace("[13, 9, 19]", &format!("[{x}, 9, 19]")));
        let mut command = folder.zonelight("render glass.toml -o out.png --validate");
        // Mesa's drivers read the first, and NVIDIA's the second.
        for name in ["MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH"] {
            command.env(name, folder.path(""));
        }
        command.succeeds();
        files_under(&folder.path(""))
    };
    // A cache can lose its last write at exit, and gain it a run later.
    let [_, before, .., after] = [13, 13, 12, 11, 10, 9].map(cached_after_drawing_from);
    assert!(after < before + 4, "four cameras took the cache from {before} files to {after}");
}
