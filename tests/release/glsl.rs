//! The public includes: their functions, constants, bindings and structs.

use std::collections::HashMap;

use shaderc::ShaderKind;
use zonelight::{Bounds, Classification, FEATURES_CONSTANT_ID, standalone::OverlayVertex};

use crate::{Result, engine::compile};

const INCLUDES: &str =
    "bindings features fog forward gbuffer ground_fog haze light_mask lookup surface types zone";

/// By the name of the variable, or of its block.
const BINDINGS: &[(&str, u32)] = &[
    ("ZlViewBlock", 0),
    ("ZlZones", 1),
    ("ZlClassifications", 4),
    ("zl_zone_cubes", 5),
    ("zl_zone_volumes", 6),
    ("zl_sky", 7),
    ("zl_mask_map", 8),
    ("zl_sun_map", 9),
    ("zl_ground_map", 10),
    ("zl_explored_map", 11),
    ("ZlLights", 13),
    ("zl_sun_shadows", 16),
    ("zl_local_shadows", 17),
];

const CONSTANTS: &[(&str, u32)] = &[
    ("ZL_DEFAULT_ZONE", 0),
    ("ZL_NO_OBJECT", 0x1F_FFFF),
    ("ZL_ZONING_CENTER", 0),
    ("ZL_ZONING_TOUCH", 1),
    ("ZL_ZONING_PIXEL", 2),
    ("ZL_ZONE_GRADIENT", 1 << 0),
    ("ZL_ZONE_HEIGHT_FOG", 1 << 1),
    ("ZL_ZONE_SHELTERED", 1 << 2),
    ("ZL_ZONE_CUBE", 1 << 3),
    ("ZL_ZONE_VOLUME", 1 << 4),
    ("ZL_ZONE_TEXTURE_LIGHTING", 1 << 5),
    ("ZL_ZONE_PARALLAX", 1 << 6),
    ("ZL_ZONE_SKY", 1 << 7),
    ("ZL_MASK_BOUNDARY", 1 << 0),
    ("ZL_MASK_FOG_COLOR", 1 << 1),
    ("ZL_MASK_FOG_START", 1 << 2),
    ("ZL_MASK_FOG_END", 1 << 3),
    ("ZL_VIEW_RADIAL_FOG", 1 << 0),
    ("ZL_VIEW_FALLBACK_CAMERA", 1 << 1),
    ("ZL_FEATURE_PIXEL_ZONING", 1 << 0),
    ("ZL_FEATURE_BLEND", 1 << 1),
    ("ZL_FEATURE_EYE_ZONES", 1 << 2),
    ("ZL_FEATURE_GRADIENT", 1 << 3),
    ("ZL_FEATURE_HEMISPHERE", 1 << 4),
    ("ZL_FEATURE_HEIGHT_FOG", 1 << 5),
    ("ZL_FEATURE_SUN_SCATTER", 1 << 6),
    ("ZL_FEATURE_HAZE", 1 << 7),
    ("ZL_FEATURE_AIR_ZONES", 1 << 8),
    ("ZL_FEATURE_VOLUMES", 1 << 9),
    ("ZL_FEATURE_CUBES", 1 << 10),
    ("ZL_FEATURE_SKY", 1 << 11),
    ("ZL_FEATURE_SUN", 1 << 12),
    ("ZL_FEATURE_MORE_SUNS", 1 << 13),
    ("ZL_FEATURE_SUN_SHADOWS", 1 << 14),
    ("ZL_FEATURE_LOCAL_LIGHTS", 1 << 15),
    ("ZL_FEATURE_SPOTS", 1 << 16),
    ("ZL_FEATURE_LOCAL_SHADOWS", 1 << 17),
    ("ZL_FEATURE_LIGHT_MASKS", 1 << 18),
    ("ZL_FEATURE_MASK", 1 << 19),
    ("ZL_FEATURE_MASK_ZONES", 1 << 20),
    ("ZL_FEATURE_FILL_LIGHT", 1 << 21),
    ("ZL_FEATURE_SUN_MAP", 1 << 22),
    ("ZL_FEATURE_EXPLORED", 1 << 23),
    ("ZL_FEATURE_GROUND_MAP", 1 << 24),
    ("ZL_FEATURE_GROUND_FOG", 1 << 25),
    ("ZL_FEATURE_MASK_SURVEY", 1 << 26),
    ("ZL_FEATURE_BILLOW", 1 << 27),
    ("ZL_FEATURE_GLOW", 1 << 28),
    ("ZL_FEATURE_GROUND_FOG_ZONES", 1 << 29),
];

/// Structs of storage buffers, as "offset type name". Members may be added after these.
const LAYOUTS: &[(&str, &str)] = &[
    (
        "ZlBounds",
        "0 vec3 center, 12 uint zoning, 16 vec3 half_x, 28 uint zone_mask, 32 vec3 half_y, \
         44 uint light_mask, 48 vec3 half_z, 60 uint shadow_mask",
    ),
    (
        "ZlClassification",
        "0 uint zone, 4 uint light_mask, 8 uint shadow_mask, 12 uint zoning, \
         16 uint own_light_mask, 20 uint own_shadow_mask, 24 uint own_zone_mask, \
         32 uvec2 layer_zones, 40 uvec2 layer_weights",
    ),
    (
        "ZlZone",
        "0 vec3 ambient, 12 float fog_start, 16 vec3 fog_color, 28 float fog_end, \
         32 uvec3 rank, 44 uint zone_mask, 48 vec3 origin, 60 uint flags, 64 vec3 axis_x, \
         76 float blend, 80 vec3 axis_y, 92 uint light_mask, 96 vec3 axis_z, \
         108 uint shadow_mask, 112 vec3 box_min, 124 float mask_strength, 128 vec3 box_max, \
         140 float sun_scatter, 144 vec3 ambient_ground, 156 float height_fog_level, \
         160 vec3 haze_color, 172 float height_fog_scale, 176 vec3 haze_density, \
         188 float height_fog_ramp, 192 vec3 volume_origin, 204 uint neighbours, \
         208 vec3 volume_size, 220 float cube_layer",
    ),
    (
        "ZlLight",
        "0 vec3 position, 12 float inverse_range_squared, 16 vec3 radiance, 28 uint light_mask, \
         32 vec3 direction, 44 float cone_scale, 48 float cone_offset, 52 float cos_outer, \
         56 float range, 60 uint view_mask, 64 uint shadow_layer, 68 uint shadow_faces, \
         72 float shadow_tangent",
    ),
];

/// Structs that shaders use only by name, as "type name".
const MEMBERS: &[(&str, &str)] = &[
    (
        "ZlView",
        "mat4 clip_from_offset, vec3 eye, float near, vec3 forward, float far, vec3 origin, \
         float exposure, vec3 origin_dx, float cleared_depth, vec3 origin_dy, uint flags, \
         vec3 direction, uint view_mask, vec3 direction_dx, uint camera_zone, \
         vec3 direction_dy, uint object_count, vec4 depth_terms, uvec4 eye_zones, \
         vec4 eye_weights, vec4 override_weights, vec3 background, float background_scatter, \
         vec2 size, float sky_weight, uint sun_count, vec4 cascade_ends, vec2 shadow_sides, \
         float ground_level, ZlMask mask, ZlGroundFog ground_fog, ZlSunShadow sun_shadow, \
         ZlSun sun",
    ),
    ("ZlSun", "vec3 to_sun, uint light_mask, vec3 radiance, float fill, vec3 bounce, int shadow"),
    (
        "ZlMask",
        "float sun, float lit_sun, float fill, float blend_width, vec3 band_color, \
         float band_width, vec3 rim_color, float rim_width, vec3 fog_color, float band_opacity, \
         float fog_start, float fog_end, float fill_light, uint flags, float local_height, \
         float local_fade, float explored_brightness, float explored_width",
    ),
    (
        "ZlGroundFog",
        "vec3 color, float density, float height, float softness, float depth, float glow, \
         float billow_height, float billow_size",
    ),
    (
        "ZlSurface",
        "uint object, vec3 offset, vec3 normal, vec3 albedo, float roughness, float metallic, \
         float specular, vec3 specular_color, vec3 emissive, float occlusion, \
         float translucency, bool has_light_map, vec3 light_map",
    ),
    (
        "ZlMaskSample",
        "float distance, float lit, float shown, float sun, float fill, float local, \
         vec3 fill_light",
    ),
    ("ZlAir", "vec3 color, vec3 transmittance"),
];

/// The names and decorations of a SPIR-V module.
#[derive(Default)]
struct Module {
    names: HashMap<u32, String>,
    /// By struct and index.
    member_names: HashMap<[u32; 2], String>,
    offsets: HashMap<[u32; 2], u32>,
    /// By id and decoration.
    decorations: HashMap<[u32; 2], u32>,
    /// What a variable's type points to, by way of that type.
    types: HashMap<u32, u32>,
}

impl Module {
    const SPEC_ID: u32 = 1;
    const BINDING: u32 = 33;
    const DESCRIPTOR_SET: u32 = 34;
    const OFFSET: u32 = 35;

    fn compile(source: &str) -> Result<Self> {
        const HEADER_WORDS: usize = 5;
        const NAME: u32 = 5;
        const MEMBER_NAME: u32 = 6;
        const TYPE_POINTER: u32 = 32;
        const VARIABLE: u32 = 59;
        const DECORATE: u32 = 71;
        const MEMBER_DECORATE: u32 = 72;
        let text = |words: &[u32]| {
            String::from_utf8_lossy(bytemuck::cast_slice(words)).trim_end_matches('\0').to_owned()
        };

        let spirv = compile(source, ShaderKind::Compute)?;
        let mut module = Self::default();
        let mut rest = &spirv[HEADER_WORDS..];
        while let Some(&first) = rest.first() {
            let (instruction, later) = rest.split_at(first as usize >> 16);
            match (first & 0xFFFF, &instruction[1..]) {
                (NAME, &[id, ref name @ ..]) => _ = module.names.insert(id, text(name)),
                (MEMBER_NAME, &[id, index, ref name @ ..]) => {
                    module.member_names.insert([id, index], text(name));
                }
                (TYPE_POINTER, &[id, _, pointee]) => _ = module.types.insert(id, pointee),
                (VARIABLE, &[pointer, id, ..]) => {
                    _ = module.types.insert(id, module.types[&pointer])
                }
                (DECORATE, &[id, kind, value]) => _ = module.decorations.insert([id, kind], value),
                (MEMBER_DECORATE, &[id, index, Self::OFFSET, offset]) => {
                    module.offsets.insert([id, index], offset);
                }
                _ => {}
            }
            rest = later;
        }
        Ok(module)
    }

    fn is_named(&self, id: u32, name: &str) -> bool {
        self.names.get(&id).is_some_and(|it| it == name)
    }

    /// Of the variable that has this name, or whose block has.
    fn decoration(&self, name: &str, wanted: u32) -> Option<u32> {
        self.decorations.iter().find_map(|(&[id, kind], &value)| {
            let has_block = self.types.get(&id).is_some_and(|&block| self.is_named(block, name));
            (kind == wanted && (self.is_named(id, name) || has_block)).then_some(value)
        })
    }

    fn offset(&self, owner: &str, member: &str) -> Option<u32> {
        self.offsets.iter().find_map(|(key, &offset)| {
            (self.is_named(key[0], owner) && self.member_names[key] == member).then_some(offset)
        })
    }
}

/// A compute shader with every include, and then `text`.
fn with_includes(text: &str) -> String {
    let includes = INCLUDES.split(' ').map(|name| format!("#include <zonelight/{name}.glsl>\n"));
    format!("#version 460\n{}{text}", includes.collect::<String>())
}

/// GLSL that compiles only if the member has exactly this type, since `inout` converts nothing.
fn type_check(owner: &str, kind: &str, member: &str) -> String {
    format!(
        "void take_{owner}_{member}(inout {kind} value) {{}}
        void pass_{owner}_{member}({owner} it) {{ take_{owner}_{member}(it.{member}); }}\n"
    )
}

#[test]
fn each_include_compiles_alone_in_every_stage() -> Result {
    for name in INCLUDES.split(' ') {
        let source = format!("#version 450\n#include <zonelight/{name}.glsl>\nvoid main() {{}}");
        for kind in [ShaderKind::Vertex, ShaderKind::Fragment, ShaderKind::Compute] {
            compile(&source, kind)?;
        }
    }
    Ok(())
}

#[test]
fn functions_keep_their_signatures_and_bindings_their_numbers() -> Result {
    let module = Module::compile(include_str!("shaders/functions.comp"))?;
    for &(name, binding) in BINDINGS {
        assert_eq!(module.decoration(name, Module::BINDING), Some(binding), "{name}");
        assert_eq!(module.decoration(name, Module::DESCRIPTOR_SET), Some(0), "{name}");
    }
    assert_eq!(module.decoration("ZL_FEATURES", Module::SPEC_ID), Some(2000));
    assert_eq!(FEATURES_CONSTANT_ID, 2000);
    Ok(())
}

#[test]
fn constants_keep_their_values() -> Result {
    // An array cannot have a negative size.
    let checks = CONSTANTS
        .iter()
        .map(|(name, value)| format!("int check_{name}[{name} == {value}u ? 1 : -1];\n"));
    let source = with_includes(&format!("void main() {{\n{}}}", checks.collect::<String>()));
    compile(&source, ShaderKind::Compute).map(drop)
}

#[test]
fn structs_keep_their_members() -> Result {
    let mut source = with_includes("void main() {}\n");
    for (owner, members) in LAYOUTS.iter().chain(MEMBERS) {
        for member in members.split(", ") {
            let [.., kind, name] = member.split(' ').collect::<Vec<_>>()[..] else {
                unreachable!()
            };
            source += &type_check(owner, kind, name);
        }
    }
    compile(&source, ShaderKind::Compute).map(drop)
}

#[test]
fn buffers_keep_their_layouts() -> Result {
    let module = Module::compile(&with_includes(
        "layout(set = 1, binding = 0) buffer Pairs {
            ZlBounds bounds[2];
            ZlClassification classifications[2];
            ZlZone zone;
            ZlLight light;
        };
        void main() { zone.flags = 0u; }",
    ))?;
    for (owner, members) in LAYOUTS {
        for member in members.split(", ") {
            let [offset, _, name] = member.split(' ').collect::<Vec<_>>()[..] else {
                unreachable!()
            };
            assert_eq!(module.offset(owner, name), Some(offset.parse()?), "{owner}.{name}");
        }
    }
    // Hosts size their own buffers by these, so they cannot grow.
    assert_eq!(size_of::<Bounds>(), 64);
    assert_eq!(module.offset("Pairs", "classifications"), Some(2 * 64));
    assert_eq!(size_of::<Classification>(), 48);
    assert_eq!(module.offset("Pairs", "zone"), Some(2 * 64 + 2 * 48));
    assert_eq!(size_of::<OverlayVertex>(), 20);
    Ok(())
}
