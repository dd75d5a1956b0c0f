// Filters a pooled image within the rectangle that is in use, whose last texel is `last`.
// `position` is in texels, as the sampler takes it.
vec4 filter_within(sampler2D image, vec2 position, vec2 last) {
    return textureLod(image, min(position, last + 0.5), 0.0);
}
