// The engine's own sky, at dusk. With glm this is C++ too, and reference.cpp makes a cube of it.

// From 0 to 1: long streaks, on a level sheet over the eye.
float cloud_cover(vec3 direction) {
    vec2 point = vec2(direction.x, direction.z) / (max(direction.y, 0.0f) + 0.18f);
    float bend = sin(point.x * 1.1f + 0.7f) * 0.9f + sin(point.x * 2.7f + point.y) * 0.35f;
    float streaks = sin(point.y * 3.4f + bend) + 0.5f * sin(point.y * 7.3f - point.x * 1.9f);
    float gaps = sin(point.x * 0.9f - point.y * 0.6f + 2.0f);
    return smoothstep(0.3f, 1.7f, streaks + 0.6f * gaps);
}

// Linear RGB, along a direction of unit length.
vec3 sky_color(vec3 direction) {
    vec3 to_sun = normalize(vec3(-3.0f, 1.45f, -1.3f));
    float sunward = max(dot(direction, to_sun), 0.0f);
    float height = smoothstep(0.0f, 0.55f, direction.y);

    vec3 clear = mix(vec3(0.5f, 0.2f, 0.13f), vec3(0.012f, 0.035f, 0.13f), sqrt(height));
    clear += vec3(1.0f, 0.45f, 0.15f) * pow(sunward, 12.0f) * 0.7f;
    vec3 cloud = mix(vec3(0.2f, 0.08f, 0.13f), vec3(1.0f, 0.38f, 0.2f), pow(sunward, 3.0f));
    return mix(clear, cloud, 0.75f * cloud_cover(direction));
}
