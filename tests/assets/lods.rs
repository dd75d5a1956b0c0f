//! A scene file's `make_lods`.

use zonelight::Mesh;

use crate::support::{all, parse};

#[test]
fn levels_are_made_only_on_request_and_only_where_they_gain() {
    let objects = "[[object]]\nmesh = 'cube'\n[[object]]\nmesh = 'sphere'";
    let has_levels = |render: &str| {
        let file = parse(&format!("{render}{objects}"));
        all::<Mesh>(&file.scene).iter().map(|mesh| !mesh.lods.is_empty()).collect::<Vec<_>>()
    };
    assert_eq!(has_levels(""), [false, false]);
    assert_eq!(has_levels("[render]\nmake_lods = true\n"), [false, true]);
}
