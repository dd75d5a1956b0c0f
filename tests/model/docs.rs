//! The pages that state the model: their snippets and scenes load, and each scene is pictured.

use std::{collections::BTreeSet, fs};

use zonelight::assets::SceneFile;

use crate::support::{load_picture, repository};

const PAGES: [&str; 6] = [
    include_str!("../../docs/zones.md"),
    include_str!("../../docs/air.md"),
    include_str!("../../docs/bounced-light.md"),
    include_str!("../../docs/light-mask.md"),
    include_str!("../../docs/fog-of-war.md"),
    include_str!("../../docs/lighting.md"),
];

fn between(start: &'static str, end: &'static str) -> impl Iterator<Item = &'static str> {
    let tails = PAGES.into_iter().flat_map(move |page| page.split(start).skip(1));
    tails.map(move |tail| tail.split_once(end).unwrap().0)
}

#[test]
fn every_snippet_loads_without_a_warning() {
    assert!(between("```toml", "```").count() >= 3);
    for snippet in between("```toml", "```") {
        let file = SceneFile::parse(snippet, repository("docs/scenes"));
        assert_eq!(file.unwrap_or_else(|error| panic!("{error}")).warnings, [""; 0]);
    }
}

#[test]
fn every_scene_loads_without_a_warning_and_is_shown() {
    let files = fs::read_dir(repository("docs/scenes")).unwrap().map(|entry| entry.unwrap().path());
    let scenes: BTreeSet<_> =
        files.filter(|path| path.extension() == Some("toml".as_ref())).collect();
    let mut shown = BTreeSet::new();
    for name in between("](pictures/", ".jpg") {
        let path = repository(format!("docs/scenes/{name}.toml"));
        let file = SceneFile::load(&path).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(file.warnings, [""; 0]);
        let picture = load_picture(repository(format!("docs/pictures/{name}.jpg")));
        assert_eq!(picture.size().truncate() * 2, file.size);
        shown.insert(path);
    }
    assert_eq!(shown, scenes);
}
