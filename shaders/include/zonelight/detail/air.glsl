// The haze and ground fog between the eye and a point.
//
// A ray is cut by the heights of the view's masks, then into stretches by the zones that it
// crosses, and those into steps where the haze is soft. Each step is even air, which is crossed and
// lit in closed form, or marched in ground fog.
//
// A shader that gets the air's light from elsewhere defines ZL_UNLIT_AIR first.
#ifndef ZL_AIR_GLSL
#define ZL_AIR_GLSL

#include <zonelight/detail/halos.glsl>
#include <zonelight/detail/layers.glsl>
#include <zonelight/detail/march.glsl>
#include <zonelight/detail/shafts.glsl>

// A convex zone with a hard edge adds at most two stretches, so the nearest 128 are always drawn.
const uint ZL_MOST_STRETCHES = 257u;
// No light is gathered from behind air that lets through less than this.
const float ZL_FAINTEST = 1e-4;
// Either of these may cut a ray into parts with different ground fog.
const uint ZL_MORE_CUT_RAYS = ZL_MORE_STOREYS | ZL_MORE_CONCEAL;

struct ZlAirPath {
    ZlAir air;        // as if it took no light
    vec3 scattered;   // the light that it sends to the eye
    float ground_fog; // its opacity
    bool dropped;     // the ray crossed more zones than it could count
    vec3 beyond;      // what gets through from the background, past a concealed surface
};

// What a ray has gathered so far.
struct ZlAirSum {
    ZlMarch march;
    vec3 light;     // scattered
    vec3 fog_light; // which has still to take distance fog
    float billows;  // crossed
    uint stretches;
};

// Gets to `end`, unless `by_step` stops it at each edge and step of the ground fog.
ZlReached zl_cross(inout ZlMarch sum, ZlRay ray, float start, float end, ZlMedium haze, bool foggy,
                   bool by_step) {
    vec2 span = clamp(zl_ground_fog_span(sum.storey, ray), start, end);
    bool meets_fog = foggy && span.x < span.y;
    if (meets_fog && by_step && span.x > start) {
        end = span.x;
        meets_fog = false;
    }
    ZlReached reached = ZlReached(end, 0.0);
    if (meets_fog) {
        if (ZL_USES(HAZE)) sum.air = zl_add_haze(sum.air, haze.color, haze.density, span.x - start);
        reached = zl_march(sum, ray, span.x, span.y, haze.color, haze.density, by_step);
        start = reached.metres;
        if (!by_step) reached.metres = end;
    }
    if (ZL_USES(HAZE))
        sum.air = zl_add_haze(sum.air, haze.color, haze.density, reached.metres - start);
    return reached;
}

// The ground fog's colour in scattered light, and its anisotropy.
vec4 zl_fog_scattering(uint storey) {
    return vec4(zl_storeys[storey].fog_scatter, zl_storeys[storey].fog_anisotropy);
}

void zl_add_light(inout ZlAirSum sum, ZlRay ray, ZlPiece piece, float fog_density) {
    if (ZL_USES(GROUND_FOG) && fog_density > 0.0) {
        piece.density += fog_density;
        vec4 scattering = zl_fog_scattering(sum.march.storey);
        piece.scatterers.strength[2] = fog_density * scattering.rgb;
        piece.scatterers.anisotropy.z = scattering.w;
        piece.scatterers.light_mask.z = ~0u;
        piece.scatterers.mask_strength.z = 1.0;
    }
    mat3 strength = piece.scatterers.strength;
    if (strength * vec3(1.0) == vec3(0.0) || zl_greatest(piece.transmittance) < ZL_FAINTEST) return;

    mat3 light = matrixCompMult(zl_suns_in_air(ray, piece) + zl_lamps_in_air(ray, piece), strength);
    if (ZL_USES(HAZE)) sum.light += light[0];
    if (ZL_ALSO_USES(HAZE_BLEND)) sum.light += light[1];
    if (ZL_USES(GROUND_FOG)) sum.fog_light += light[2];
}

void zl_cross_step(inout ZlAirSum sum, ZlRay ray, float start, float end, ZlMedium haze, bool foggy,
                   bool lit) {
    vec3 fog_scatter = zl_fog_scattering(sum.march.storey).rgb;
    bool takes_light = haze.scatterers.strength * vec3(1.0) + fog_scatter != vec3(0.0);
    bool by_step = lit && foggy && takes_light;
    while (!by_step || start < end) {
        vec3 transmittance = sum.march.air.transmittance;
        ZlReached reached = zl_cross(sum.march, ray, start, end, haze, foggy, by_step);
#ifndef ZL_UNLIT_AIR
        ZlPiece piece =
            ZlPiece(start, reached.metres, transmittance, haze.density, haze.scatterers);
        if (lit && takes_light) zl_add_light(sum, ray, piece, reached.fog_density);
#endif
        start = reached.metres;
        ZL_AGAIN_IF(by_step && start < end && zl_lets_through(sum.march));
    }
}

void zl_cross_stretch(inout ZlAirSum sum, ZlRay ray, float start, ZlStretch stretch, bool lit) {
    bool foggy = ZL_USES(GROUND_FOG) && !stretch.sheltered
              && zl_storey_ground_fog(sum.march.storey).density > 0.0;
    ZlPace pace = ZlPace(stretch.end - start, 0.0, foggy || stretch.fading_count > 0u, lit);
    while (!ZL_ALSO_USES(SOFT_HAZE) || start < stretch.end) {
        float end = stretch.end;
        if (ZL_ALSO_USES(SOFT_HAZE)) {
            float billow_size;
            pace.billows = sum.billows;
            float stride = zl_haze_stride(stretch, ray, start, pace, billow_size);
            // Where little light gets through, errors show little.
            stride *= inversesqrt(max(zl_clearest(sum.march.air), 1e-12));
            end = min(start + max(stride, 1e-5 * start + 1e-6), end);
            sum.billows += (end - start) / billow_size;
        }
        zl_cross_step(sum, ray, start, end, zl_mean_medium(stretch, ray, start, end), foggy, lit);
        start = end;
        ZL_AGAIN_IF(ZL_ALSO_USES(SOFT_HAZE) && start < stretch.end && zl_lets_through(sum.march));
    }
}

// The unlit area's distance fog over the ground fog. The march gives the mean and variance of
// the distance at which the ray met ground fog, so fog is sampled one deviation to either side. It
// uses the zone at the mean: with the surface's zone, hidden geometry would show through.
ZlFog zl_fog_over_ground_fog(ZlMarch sum, ZlRay ray, float end) {
    vec2 moments = sum.moments / max(sum.fog_opacity.g, 1e-20);
    vec3 met = ray.origin + ray.direction * moments.x;
    // Both points stay on the ray: past its end, fog has closed.
    float room = 0.999 * min(moments.x, end - moments.x);
    vec3 spread = ray.direction * min(sqrt(max(moments.y - moments.x * moments.x, 0.0)), room);
    vec2 depths = vec2(zl_fog_depth(met - spread), zl_fog_depth(met + spread));

    ZlLayers layers = zl_one_layer(ZL_DEFAULT_ZONE);
    if (ZL_USES(GROUND_FOG_ZONES)) zl_find_zones(zl_view.eye, met, ~0u, layers);
    ZlStack stack = zl_stack(layers);
    ZlMask mask = zl_storey_mask(sum.storey);
    ZlFog fog = ZL_NO_LAYERS;
    while (zl_has_layer(stack)) {
        uint number;
        float weight;
        bool more = zl_take_layer(stack, number, weight);
        ZlZone zone = zl_fog_zone(number);
        float seen =
            0.5 * (zl_dark_seen(mask, zone, depths.x) + zl_dark_seen(mask, zone, depths.y));
        vec3 color = zl_dark_fog_color(mask, zone, ray.direction, seen);
        zl_add_fog(fog, zone, color, seen, 1.0, weight);
        ZL_AGAIN_IF(more);
    }

    if (ZL_USES(SUN_SCATTER)) {
        float sun = zl_read_mask(sum.storey, met).at.sun;
        fog.color += fog.scatter * sun * zl_suns_glow(ray.direction);
    }
    return fog;
}

// Crosses all from `start` to `end`, which lies in one storey. Gives its ground fog's opacity.
float zl_cross_storey(inout ZlAirSum sum, inout ZlWalk walk, ZlRay ray, float start, float end,
                      bool lit) {
    uint storey = zl_storey_at(ray.origin.y + ray.direction.y * (0.5 * (start + end)));
    zl_enter_storey(sum.march, storey, ray, start, end);
    sum.fog_light = vec3(0.0);
    while (start < end) {
        if (ZL_USES(AIR_ZONES) && sum.stretches++ == ZL_MOST_STRETCHES) {
            walk.dropped = true;
            walk.list.count = 0u;
        }
        ZlStretch stretch = zl_next_stretch(walk, ray, start, end);
        zl_cross_stretch(sum, ray, start, stretch, ZL_USES(LIT_AIR) && lit);
        start = stretch.end;
        ZL_AGAIN_IF(ZL_USES(AIR_ZONES) && start < end && zl_lets_through(sum.march));
    }

    ZlMarch march = sum.march;
    if (ZL_USES(GROUND_FOG) && march.fog_opacity.g > 0.0) {
        ZlFog fog = zl_fog_over_ground_fog(march, ray, end);
        // The fog takes the last of the light by degrees, so that no line shows where marching
        // stopped, and nothing behind it is bright enough to shine through.
        vec3 closed = min(march.air.transmittance, ZL_OPAQUE * march.fog_opacity.g);
        sum.march.air.color += (march.fog_color * fog.seen + march.fog_opacity * fog.color)
                             * (1.0 + closed / max(march.fog_opacity, closed + 1e-20));
        sum.march.air.transmittance -= closed;
        sum.light += sum.fog_light * fog.seen;
    }
    return march.fog_opacity.g;
}

// Metres to where a ray's air starts. A mirror's camera stands behind the mirror, and the air
// between them belongs to the view that shows the mirror.
float zl_air_start(ZlRay ray) {
    if (!ZL_ALSO_USES(OBLIQUE)) return 0.0;
    vec4 plane = zl_view_extras.oblique_plane;
    float behind = max(-dot(plane, vec4(ray.origin, 1.0)), 0.0);
    return behind / max(dot(plane.xyz, ray.direction), 1e-20);
}

// For a surface `metres` away, of which the share `concealed` lets the ray go on to the far plane.
// Without `lit`, it gathers no scattered light.
ZlAirPath zl_air(ZlRay ray, float metres, float concealed, bool lit) {
    if (!ZL_ALSO_USES(CONCEAL)) concealed = 0.0;
    if (!ZL_USES(HAZE) && !ZL_USES(GROUND_FOG)) {
        ZlAir clear = ZlAir(vec3(0.0), vec3(1.0 - concealed));
        return ZlAirPath(clear, vec3(0.0), 0.0, false, vec3(concealed));
    }
    float far = zl_view.far * ray.metres_per_depth;
    metres = min(metres, far);
    float last = concealed > 0.0 ? far : metres;

    ZlAirSum sum = ZlAirSum(ZL_NO_MARCH, vec3(0.0), vec3(0.0), 0.0, 0u);
    ZlWalk walk = zl_begin_walk(ray);
    vec3 at_surface = vec3(0.0);
    float start = min(zl_air_start(ray), metres), ground_fog = 0.0;
    while (!ZL_ALSO_USES(CUT_RAYS) || start < last) {
        if (ZL_ALSO_USES(CONCEAL) && start >= metres && !sum.march.unbroken) {
            at_surface = sum.march.air.transmittance;
            sum.march.air.transmittance *= concealed;
            sum.march.unbroken = true;
        }
        float end = sum.march.unbroken ? last : metres;
        end = zl_storey_end(ray.origin.y, ray.direction.y, start, end);
        ground_fog += zl_cross_storey(sum, walk, ray, start, end, lit);
        start = end;
        ZL_AGAIN_IF(ZL_ALSO_USES(CUT_RAYS) && start < last && zl_clearest(sum.march.air) > 0.0);
    }

    ZlAir air = sum.march.air;
    vec3 beyond = air.transmittance * (sum.march.unbroken ? 1.0 : concealed);
    air.transmittance = (sum.march.unbroken ? at_surface : air.transmittance) * (1.0 - concealed);
    return ZlAirPath(air, sum.light, ground_fog, walk.dropped, beyond);
}

ZlAirPath zl_air(ZlRay ray, float metres, bool lit) {
    return zl_air(ray, metres, 0.0, lit);
}

#endif
