// Bindings 5 to 7 as the renderer's own shaders take them. They share one sampler, which leaves
// room for a material's maps in the 16 that Metal allows a stage.
#ifndef ZL_OWN_BINDINGS_GLSL
#define ZL_OWN_BINDINGS_GLSL

layout(set = ZL_SET, binding = 5) uniform textureCubeArray zl_zone_cubes_image;
layout(set = ZL_SET, binding = 6) uniform texture3D zl_zone_volumes_image;
layout(set = ZL_SET, binding = 7) uniform textureCube zl_sky_image;
layout(set = ZL_SET, binding = 30) uniform sampler zl_trilinear;

#define zl_zone_cubes samplerCubeArray(zl_zone_cubes_image, zl_trilinear)
#define zl_zone_volumes sampler3D(zl_zone_volumes_image, zl_trilinear)
#define zl_sky samplerCube(zl_sky_image, zl_trilinear)

#endif
