//! Pictures are saved exactly, and whole or not at all.

use std::fs;

use half::f16;
use zonelight::{
    TexelFormat, Texture,
    assets::{check_picture_path, load_texture, save_picture},
};

use crate::support::{Folder, refused};

fn entries(folder: &Folder) -> usize {
    fs::read_dir(folder.path()).unwrap().count()
}

#[test]
fn what_is_saved_loads_back_unchanged() {
    let floats = [0.0, -1.5, 1000.0, 0.25, 1.0, 2.0, 3.0, 0.0];
    let cases = [
        ("a.png", Texture::flat([1, 2], TexelFormat::Rgba8, &[1u8, 2, 3, 0, 5, 6, 7, 8])),
        ("b.PNG", Texture::flat([2, 1], TexelFormat::R16, &[0x1234u16, 0xFF00])),
        ("c.exr", Texture::flat([1, 2], TexelFormat::Rgba16Float, &floats.map(f16::from_f32))),
        ("d é.EXR", Texture::flat([2, 1], TexelFormat::Rgba32Float, &floats.map(|x| x * 1.1e3))),
    ];
    let folder = Folder::new();
    for (name, texture) in cases {
        let (path, saved) = (folder.write(name, "old"), texture.unwrap());
        save_picture(&path, &saved).unwrap();
        let loaded = load_texture(&path).unwrap();
        assert_eq!((loaded.size(), loaded.format()), (saved.size(), saved.format()));
        assert_eq!(loaded.bytes(), saved.bytes());
    }
    assert_eq!(entries(&folder), 4);
}

#[test]
fn a_failure_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    let path = folder.write("out.png", "old");
    let floats = Texture::blank([1, 1], TexelFormat::Rgba32Float).unwrap();
    refused(save_picture(&path, &floats), &["out.png", "saved as .exr"]);
    let cube = Texture::cube(1, TexelFormat::R8, &[0u8; 6]).unwrap();
    refused(save_picture(&path, &cube), &["out.png", "flat"]);
    assert_eq!((fs::read(&path).unwrap(), entries(&folder)), (b"old".into(), 1));
}

#[test]
fn a_path_is_checked_without_leaving_a_trace() {
    let folder = Folder::new();
    let check = |name| check_picture_path(folder.path().join(name));
    check("new.exr").unwrap();
    assert_eq!(entries(&folder), 0);

    folder.write("folder.png/inner", "");
    refused(check("out.jpg"), &["out.jpg", ".png or .exr"]);
    refused(check("missing/out.png"), &["out.png"]);
    refused(check("folder.png/inner/out.png"), &["out.png"]);
    refused(check("folder.png"), &["a folder"]);
}

#[test]
#[cfg(unix)]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let mode = |path: &_| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    let (folder, texture) = (Folder::new(), Texture::blank([1, 1], TexelFormat::R8).unwrap());
    let (old, link, new) = (
        folder.write("old.png", ""),
        folder.path().join("link.png"),
        folder.path().join("new.png"),
    );
    save_picture(&new, &texture).unwrap();
    assert_eq!(mode(&new), mode(&old));

    fs::set_permissions(&old, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&old, &link).unwrap();
    save_picture(&link, &texture).unwrap();
    assert!(link.is_symlink() && load_texture(&old).is_ok());
    assert_eq!(mode(&old), 0o640);
}
