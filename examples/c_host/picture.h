// Saves what was drawn.
#pragma once

#include "resources.h"

constexpr VkFormat picture_format = VK_FORMAT_R8G8B8A8_SRGB;

// Halves `drawn`, which is a transfer's source, and writes that as a PNG file. So each pixel is
// the mean of four, which is the engine's antialiasing.
void save_halved(Gpu &gpu, const Image &drawn, const char *path);
