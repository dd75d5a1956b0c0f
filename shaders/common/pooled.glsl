// Filters a pooled image within the rectangle that is in use, whose last texel is `last`.
// `position` is in texels, as the sampler takes it.
vec4 filter_within(sampler2D image, vec2 position, vec2 last) {
    // Just short of the last centre. On it, the next texel would be read too, and even at a weight
    // of 0 an infinity left there gives NaN.
    const float LAST_POSITION = 0.5 - 1.0 / 256.0;
    return textureLod(image, min(position, last + LAST_POSITION), 0.0);
}
