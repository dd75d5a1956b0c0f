//! Scene files, glTF and pictures.
//!
//! A file that cannot be used gives an [`AssetError`] that names it and the cause. Sizes that a
//! file claims are checked against the [`limits`] before memory is taken for them.

#![forbid(unsafe_code)]

mod blueprint;
mod document;
pub(crate) mod draft;
mod error;
mod gltf;
mod importer;
mod keys;
pub mod limits;
mod loader;
mod model;
mod named_camera;
mod picture;
mod scene_file;
#[cfg(feature = "simplify")]
mod simplify;

#[cfg(feature = "simplify")]
pub use self::simplify::{add_lods, simplify};
pub use self::{
    blueprint::{Clip, Pose},
    error::{AssetError, Cause},
    model::{Instance, Model, Placement},
    named_camera::NamedCamera,
    picture::{check_picture_path, load_cube, load_cube_faces, load_texture, save_picture},
    scene_file::{SceneFile, Source},
};
