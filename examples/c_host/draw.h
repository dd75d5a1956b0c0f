// The two ways to draw a scene. Each leaves `target` as a transfer's source.
#pragma once

#include "resources.h"

// Depth 3: the engine draws its own surfaces, shadows and sky, and zonelight lights them.
void draw_deferred(Gpu &gpu, ZlScene scene, const Image &target);

// Depth 2: zonelight draws everything, with the engine's sky as a cube.
void draw_reference(Gpu &gpu, ZlScene scene, const Image &target);
