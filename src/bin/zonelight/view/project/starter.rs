//! The first scene file of a glTF model, which shows it as it was shown alone.

use std::path::Path;

use zonelight::{Camera, Light, Projection, assets::SceneFile};

use crate::{
    Result,
    view::{
        edit::{Editor, Id, tidy},
        save::Literal,
    },
};

pub fn text(model: &str, camera: &Camera) -> String {
    let [position, target] = [0.0, 10.0]
        .map(|metres| tidy::cleaned(camera.position + camera.forward() * metres).literal());
    let lens = match camera.projection {
        Projection::Orthographic(height) => format!("ortho_height = {}", height.literal()),
        Projection::Perspective(fov) => {
            format!("fov = {}", tidy::rounded(fov.to_degrees(), 100.0).literal())
        }
        _ => String::new(),
    };
    let (near, far, mesh) = (camera.near.literal(), camera.far.literal(), model.literal());
    format!(
        "[render]\nzoning = \"pixel\"\n\n\
         [camera]\nposition = {position}\ntarget = {target}\n{lens}\nnear = {near}\nfar = {far}\n\n\
         [default_zone]\nfog = \"none\"\n\n\
         [[object]]\nmesh = {mesh}\n"
    )
}

/// Alone, a model's lights may be dimmed, or have a sun and ambient added. This writes those down.
pub fn light_as_when_alone(scene_file: &Path, model: &Path) -> Result {
    let alone = SceneFile::load(model)?.scene;
    let mut editor = Editor::new(SceneFile::load(scene_file)?)?;
    let own: Vec<_> = editor.scene().iter::<Light>().map(|(_, light)| light.intensity).collect();
    let shown: Vec<_> = alone.iter::<Light>().map(|(_, light)| *light).collect();
    let mut shares = own.iter().zip(&shown).map(|(own, shown)| shown.intensity / own);
    let exposure = shares.find(|share| share.is_normal()).unwrap_or(1.0);

    editor.set(Id::SETTINGS, editor.scene().settings().with_exposure(exposure))?;
    let mut outdoors = *editor.scene().default_zone();
    outdoors.look.ambient = alone.default_zone().look.ambient / exposure;
    editor.set(Id::DEFAULT_ZONE, outdoors)?;
    for sun in shown.into_iter().skip(own.len()) {
        editor.add(sun.with_intensity(sun.intensity / exposure))?;
    }
    editor.save().map(drop)
}
