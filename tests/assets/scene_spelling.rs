//! Other ways of typing or saving a scene file give the same scene.

use zonelight::{assets::SceneFile, *};

use crate::support::{Folder, assert_near, only, parse, solid_png};

#[test]
fn hex_colours_are_srgb() {
    let ambient = |color| {
        parse(&format!("default_zone.ambient = '{color}'")).scene.default_zone().look.ambient
    };
    assert_near(ambient("#ff8000"), [1.0, 0.2158, 0.0]);
    assert_eq!(ambient("#FB6"), ambient("#ffbb66"));
}

#[test]
fn files_as_people_save_them_give_the_same_scene() {
    let clean = "# Café\n[[zone]]\nname = 'été'\nblend = 2.0\n\n\
        [mask]\nsize = [4.0, 4.0]\ntexture = 'ma nuit/É.PNG'\n";
    let utf16 = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [(&str, Vec<u8>); 5] = [
        ("mark.toml", format!("\u{FEFF}{clean}").into()),
        ("crlf.toml", clean.replace('\n', "\r\n").into()),
        ("utf16.toml", utf16),
        ("integers.toml", clean.replace(".0", "").into()),
        ("Ma scène.TOML", clean.trim_end().into()),
    ];
    let folder = Folder::new();
    folder.write("ma nuit/É.PNG", solid_png(1, 1, [7; 4]));
    let essence = |file: SceneFile| {
        let texels = only::<Texture>(&file.scene).bytes().to_vec();
        (only::<Zone>(&file.scene).clone(), file.scene.mask().unwrap().size, texels)
    };
    let expected = essence(folder.scene(clean).unwrap());
    for (name, bytes) in forms {
        assert_eq!(
            essence(SceneFile::load(folder.write(name, bytes)).unwrap()),
            expected,
            "{name}"
        );
    }
    let marked = SceneFile::parse(&format!("\u{FEFF}{clean}"), folder.path());
    assert_eq!(essence(marked.unwrap()), expected);
}
