#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>
#include <vulkan/vulkan_core.h>

static const uint32_t vk_api_version_1_2 = VK_API_VERSION_1_2;
