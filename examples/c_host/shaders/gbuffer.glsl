// The attachments of the engine's G-buffer.
layout(location = 0) out vec4 albedo_metallic;
layout(location = 1) out vec4 normal_roughness;
layout(location = 2) out vec4 light;
layout(location = 3) out uint object_index;
