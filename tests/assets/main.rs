//! The loaders, on files that the tests write.

mod animation;
mod as_one;
mod bounced_light;
#[cfg(feature = "codecs")]
mod codecs;
mod cubes;
mod docs;
mod fuzz;
mod gltf_errors;
mod gltf_extras;
mod gltf_materials;
mod gltf_meshes;
mod gltf_morphs;
mod gltf_scenes;
mod gpu_textures;
mod imports;
#[cfg(feature = "simplify")]
mod lods;
mod masks;
mod mended_pictures;
mod models;
mod pictures;
mod releasing;
mod saving;
mod scene_clips;
mod scene_defaults;
mod scene_errors;
mod scene_file;
mod scene_includes;
mod scene_looks;
mod scene_sources;
mod scene_spelling;
mod support;
mod zero_scale;
mod zone_shapes;
