// Air along a ray, as pure functions.
#ifndef ZL_HAZE_GLSL
#define ZL_HAZE_GLSL

// What lies behind is seen as color + transmittance * behind.
struct ZlAir {
    vec3 color;
    vec3 transmittance;
};

const ZlAir ZL_CLEAR_AIR = ZlAir(vec3(0.0), vec3(1.0));

// `air`, and behind it `metres` of haze. Density is per metre.
ZlAir zl_add_haze(ZlAir air, vec3 color, vec3 density, float metres) {
    vec3 through = air.transmittance * exp(-density * metres);
    return ZlAir(air.color + color * (air.transmittance - through), through);
}

#endif
