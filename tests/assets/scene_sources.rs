//! Editing and saving a scene file's text.

use std::fs;

use zonelight::{
    Zone,
    assets::{Cause, SceneFile, Source},
};

use crate::support::{Folder, all, refused};

/// An included file and the scene file, each with its zone's `blend` raised from 1 to 2.
fn edited(folder: &Folder) -> Vec<Source> {
    folder.write("level.toml", "[[zone]]\nblend = 1");
    let mut sources = folder.scene("include = 'level.toml'\n[[zone]]\nblend = 1").unwrap().sources;
    sources.iter_mut().for_each(|source| source.text = source.text.replace('1', "2"));
    sources
}

fn blends(file: SceneFile) -> Vec<f32> {
    all::<Zone>(&file.scene).iter().map(|zone| zone.blend).collect()
}

#[test]
fn edited_sources_load_before_they_are_saved_and_after() {
    let folder = Folder::new();
    let mut sources = edited(&folder);
    let on_disk = || blends(SceneFile::load(folder.path().join("scene.toml")).unwrap());
    assert_eq!(blends(SceneFile::from_sources(&sources).unwrap()), [2.0; 2]);
    assert_eq!(on_disk(), [1.0; 2]);
    Source::save_all(&mut sources).unwrap();
    assert_eq!(on_disk(), [2.0; 2]);
    sources[0].text.push('5');
    Source::save_all(&mut sources).unwrap();
    assert_eq!(on_disk(), [25.0, 2.0]);
    refused(SceneFile::from_sources(&[]), &["no source"]);
}

#[test]
fn a_change_from_outside_to_one_file_keeps_every_file_as_it_is() {
    let folder = Folder::new();
    let mut sources = edited(&folder);
    let scene = folder.write("scene.toml", "include = 'level.toml'\n[[zone]]\nblend = 7");
    let error = refused(Source::save_all(&mut sources), &["scene.toml", "changed outside"]);
    assert!(matches!(error.cause(), Cause::Changed));
    assert_eq!(blends(SceneFile::load(&scene).unwrap()), [1.0, 7.0]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);

    fs::remove_file(&scene).unwrap();
    refused(Source::save_all(&mut sources), &["scene.toml"]);
    assert!(!scene.exists());
}

#[test]
fn a_file_keeps_its_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.bytes().collect(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let folder = Folder::new();
        let path = folder.write("scene.toml", encode("\u{feff}# é\r\n[[zone]]\r\n"));
        let mut sources = SceneFile::load(&path).unwrap().sources;
        sources[0].text += "name = '塔'";
        Source::save_all(&mut sources).unwrap();
        assert_eq!(fs::read(path).unwrap(), encode("\u{feff}# é\r\n[[zone]]\r\nname = '塔'"));
    }
}
