//! The most that a file may ask for. The scene's own [`limits`](crate::limits) hold too.

/// Bytes in a scene file, with those that it includes. While it is parsed, it takes some sixty times
/// as many.
pub const SCENE_FILE_BYTES: u64 = 32 << 20;
/// Files that a scene file includes, itself or through others.
pub const INCLUDES: usize = 256;
/// Bytes in a `.gltf` file, or in the JSON of a `.glb`.
pub const GLTF_JSON_BYTES: u64 = 256 << 20;
/// Bytes in a `.glb` file, a glTF buffer or a picture.
pub const FILE_BYTES: u64 = 2 << 30;
/// Bytes that one load may read, decode and place, over all its files. A picture also has
/// up to two working copies while it is decoded.
pub const LOAD_BYTES: u64 = 4 << 30;
/// Pixels along a side of a scene file's picture.
pub const PICTURE_SIDE: u32 = 16_384;
