// A pass's own specialization. Turning an option on never changes the picture, only the cost.
#ifndef VARIANT_GLSL
#define VARIANT_GLSL

layout(constant_id = 0) const uint OPTIONS = 0xFFFFFFFFu;

#define WITH(option) ((OPTIONS & (OPTION_##option)) != 0u)

#endif
