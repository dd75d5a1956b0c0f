//! The most that a scene may hold. An edit past a limit is refused.

/// Objects in a scene.
pub const OBJECTS: usize = 2_000_000;
/// Groups in a scene.
pub const GROUPS: usize = 1_000_000;
/// Zones in a scene, besides the default zone.
pub const ZONES: usize = 65_535;
/// Corners of a prism's polygon.
pub const PRISM_POINTS: usize = 1024;
/// Faces of a hull. Triangles in one plane are one face.
pub const HULL_FACES: usize = 256;
/// Points that a hull is made from, counting those inside it.
pub const HULL_POINTS: usize = 1 << 18;
/// Light probes in one zone.
pub const PROBES: usize = 1 << 20;
/// Paths traced from one probe.
pub const PROBE_RAYS: u32 = 1 << 16;
/// Different cube textures among the enabled zones and the default zone. Each takes six of an
/// image's 2,048 layers.
pub const ZONE_CUBES: usize = 341;
/// Lights of all kinds.
pub const LIGHTS: usize = 65_536;
/// Directional lights.
pub const DIRECTIONAL_LIGHTS: usize = 64;
/// Directional lights with `shadows`.
pub const SHADOWED_DIRECTIONAL_LIGHTS: usize = 4;
/// The largest [`Settings::local_shadow_maps`](crate::Settings::local_shadow_maps).
pub const LOCAL_SHADOW_MAPS: usize = 96;
/// Meshes in a scene.
pub const MESHES: usize = 1_000_000;
/// Vertices in one mesh; it may have three times as many indices.
pub const MESH_VERTICES: usize = 1 << 25;
/// Levels of detail of one mesh, besides the whole mesh.
pub const LODS: usize = 7;
/// Joints that one mesh may refer to.
pub const JOINTS: usize = 4096;
/// Morph targets of one mesh. Times its vertices, they must also be within [`MESH_VERTICES`].
pub const MORPH_TARGETS: usize = 4096;
/// The size of a morph weight.
pub const MORPH_WEIGHT: f32 = 1e4;
/// Joint matrices in all the poses of a scene. Each morph weight that is not zero counts as one.
pub const POSED_JOINTS: usize = 16_000_000;
/// Materials in a scene.
pub const MATERIALS: usize = 1_000_000;
/// Textures in a scene.
pub const TEXTURES: usize = 65_536;
/// Texels along a side of a flat or cube texture.
pub const TEXTURE_SIDE: u32 = 16_384;
/// Texels along a side of a 3D texture.
pub const VOLUME_SIDE: u32 = 512;
/// Texels along a side of a painted mask or a baked ground.
pub const CANVAS_SIDE: u32 = 8192;
/// Bytes in one texture.
pub const TEXTURE_BYTES: usize = 1 << 30;
/// Light masks in a scene.
pub const MASKS: usize = 256;
/// Light masks that one view shows. Any after its first with no `heights` do not count.
pub const VIEW_MASKS: usize = 8;
/// Painted shapes, and separately walls.
pub const SHAPES: usize = 262_144;
/// Corners of one painted polygon.
pub const POLYGON_POINTS: usize = 4096;
/// Metres from the origin along any axis, and the largest length or scale.
pub const DISTANCE: f32 = 1e8;
/// The largest colour component, intensity, density or other factor.
pub const FACTOR: f32 = 1e9;
