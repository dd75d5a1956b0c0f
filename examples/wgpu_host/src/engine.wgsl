// The engine's own shading: matte blocks under a sun with one shadow map, and a sky.

struct Frame {
    clip_from_world: mat4x4f,
    sun_from_world: mat4x4f,
    eye: vec4f,
    to_sun: vec4f,
    sunlight: vec4f,
    ambient: vec4f,
    horizon: vec4f,
    zenith: vec4f,
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec3f,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec3f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var shadow_map: texture_depth_2d;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

const PI = 3.14159265;
// Metres along its normal at which a surface reads the shadow map.
const SHADOW_LIFT = 0.02;

@vertex
fn place_for_sun(vertex: Vertex) -> @builtin(position) vec4f {
    return frame.sun_from_world * vec4(vertex.position, 1.0);
}

@vertex
fn place(vertex: Vertex) -> Fragment {
    let clip = frame.clip_from_world * vec4(vertex.position, 1.0);
    return Fragment(clip, vertex.position, vertex.normal, vertex.color);
}

@fragment
fn shade(surface: Fragment) -> @location(0) vec4f {
    let in_map = frame.sun_from_world * vec4(surface.position + surface.normal * SHADOW_LIFT, 1.0);
    let uv = in_map.xy * vec2(0.5, -0.5) + 0.5;
    let compared = textureSampleCompareLevel(shadow_map, shadow_sampler, uv, in_map.z);
    let lit = select(compared, 1.0, any(abs(in_map.xy) > vec2(1.0)) || in_map.z > 1.0);
    let sun = frame.sunlight.rgb * (lit * max(dot(surface.normal, frame.to_sun.xyz), 0.0) / PI);
    return vec4(surface.color * (frame.ambient.rgb + sun), 1.0);
}

// The sky is a box round the eye. It writes no depth, so it shows wherever that stays clear.
@vertex
fn place_sky(vertex: Vertex) -> Fragment {
    let position = frame.eye.xyz + vertex.position;
    return Fragment(frame.clip_from_world * vec4(position, 1.0), position, vec3(0.0), vec3(0.0));
}

@fragment
fn shade_sky(surface: Fragment) -> @location(0) vec4f {
    let up = normalize(surface.position - frame.eye.xyz).y;
    return mix(frame.zenith, frame.horizon, exp(-4.0 * max(up, 0.0)));
}
