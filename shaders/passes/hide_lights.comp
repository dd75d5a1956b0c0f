#version 460
// Clears the view mask of each light that hides in the dark while the mask is dark there, and
// restores it while it is not.

#include <zonelight/lookup.glsl>

#include "../common/objects.glsl"
#include "../common/thread.glsl"

struct Hider {
    uint hides;
    uint view_mask; // the light's own
    uint group;     // a group number, or 0
    uint until_explored;
};

layout(set = 1, binding = 0) readonly buffer Hiders { Hider hiders[]; };
layout(set = 1, binding = 1) readonly buffer Groups { Group groups[]; };
layout(set = 1, binding = 2) buffer Lights { ZlLight lights[]; };

layout(push_constant) uniform HideConstants { uint count; } hide;

void main() {
    uint index = thread_index();
    if (index >= hide.count) return;
    Hider hider = hiders[index];
    if (hider.hides == 0u) return;

    ZlObb box = ZlObb(lights[index].position, vec3(0.0), mat3(0.0));
    if (hider.group != 0u) box = obb_of(groups[hider.group - 1u]);
    bool dark = zl_hides(zl_offset(box.anchor) + box.offset, hider.until_explored != 0u);
    lights[index].view_mask = dark ? 0u : hider.view_mask;
}
