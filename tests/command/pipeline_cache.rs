//! The pipeline cache on disk: where it is kept, and that no state of it stops a picture.

use std::{fs, os::unix::fs::MetadataExt, path::PathBuf, process::Command};

use crate::run::{Folder, Run};

const VARIABLE: &str = "ZONELIGHT_PIPELINE_CACHE";

fn render(folder: &Folder, cache: &str) -> Command {
    let mut command = folder.zonelight("render cube.toml -o out.png --validate");
    command.env(VARIABLE, cache);
    command
}

#[track_caller]
fn only_file(folder: &Folder, name: &str) -> PathBuf {
    let files: Vec<_> = fs::read_dir(folder.path(name)).unwrap().collect();
    let [Ok(file)] = &files[..] else { panic!("{name} holds {files:?}") };
    file.path()
}

#[test]
fn it_is_kept_in_the_users_cache_folder_unless_it_is_moved_or_off() {
    let folder = Folder::new();
    let mut as_user = render(&folder, "off");
    as_user.env("HOME", folder.path("home")).env("XDG_CACHE_HOME", folder.path("xdg")).succeeds();
    assert!(!folder.path("xdg/zonelight").exists() && !folder.path("off").exists());

    as_user.env_remove(VARIABLE).succeeds();
    only_file(&folder, "xdg/zonelight");
    as_user.env("XDG_CACHE_HOME", "").succeeds();
    only_file(&folder, "home/.cache/zonelight");
}

#[test]
fn a_whole_file_is_left_alone_and_a_damaged_one_is_replaced() {
    let folder = Folder::new();
    // Which file has the name, since a new one is renamed over the old.
    let identity_after_drawing = || {
        render(&folder, "new/cache").succeeds();
        fs::metadata(only_file(&folder, "new/cache")).unwrap().ino()
    };
    let first = identity_after_drawing();
    assert_eq!(identity_after_drawing(), first);

    let (path, picture) = (only_file(&folder, "new/cache"), folder.picture("out.png"));
    let whole = fs::read(&path).unwrap();
    let flipped = |index: usize| {
        let mut bytes = whole.clone();
        bytes[index] ^= 1;
        bytes
    };
    // Byte 8 is in the checksum, which is all that tells another driver's file from this one's.
    let last = whole.len() - 1;
    for damaged in [Vec::new(), whole[..last].to_vec(), flipped(0), flipped(8), flipped(last)] {
        fs::write(&path, &damaged).unwrap();
        identity_after_drawing();
        assert_ne!(fs::read(&path).unwrap(), damaged);
        assert_eq!(folder.picture("out.png").bytes(), picture.bytes());
    }
}

#[test]
fn one_that_cannot_be_written_is_no_error_and_leaves_nothing_behind() {
    let folder = Folder::new();
    render(&folder, "cube.toml/cache").succeeds();

    render(&folder, "cache").succeeds();
    let path = only_file(&folder, "cache");
    fs::remove_file(&path).and_then(|()| fs::create_dir(&path)).unwrap();
    render(&folder, "cache").succeeds();
    assert_eq!(only_file(&folder, "cache"), path);
}
