//! Vulkan's types under their names in C. The header takes them from `vulkan_core.h`.

use zonelight::ash::vk;

use crate::prelude::*;

pub type VkAccessFlags2 = vk::AccessFlags2;
pub type VkBuffer = vk::Buffer;
pub type VkCommandBuffer = vk::CommandBuffer;
pub type VkCommandBufferInheritanceRenderingInfo =
    vk::CommandBufferInheritanceRenderingInfo<'static>;
pub type VkCompareOp = vk::CompareOp;
pub type VkDescriptorBufferInfo = vk::DescriptorBufferInfo;
pub type VkDescriptorSet = vk::DescriptorSet;
pub type VkDescriptorSetLayout = vk::DescriptorSetLayout;
pub type VkDevice = vk::Device;
pub type VkDeviceMemory = vk::DeviceMemory;
pub type VkFormat = vk::Format;
pub type VkFormatFeatureFlags = vk::FormatFeatureFlags;
pub type VkImage = vk::Image;
pub type VkImageLayout = vk::ImageLayout;
pub type VkImageView = vk::ImageView;
pub type VkInstance = vk::Instance;
pub type VkMemoryRequirements = vk::MemoryRequirements;
pub type VkPhysicalDevice = vk::PhysicalDevice;
pub type VkPhysicalDeviceFeatures = vk::PhysicalDeviceFeatures;
pub type VkPhysicalDeviceVulkan13Features = vk::PhysicalDeviceVulkan13Features<'static>;
pub type VkPipelineCache = vk::PipelineCache;
pub type VkPipelineRenderingCreateInfo = vk::PipelineRenderingCreateInfo<'static>;
pub type VkPipelineStageFlags2 = vk::PipelineStageFlags2;
pub type VkQueueFlags = vk::QueueFlags;
pub type VkResult = vk::Result;
#[allow(non_camel_case_types)]
pub type PFN_vkGetInstanceProcAddr = Option<vk::PFN_vkGetInstanceProcAddr>;

/// Refuses `VK_NULL_HANDLE`.
pub(crate) fn non_null<H: vk::Handle + Copy>(handle: H, name: &str) -> Result<H> {
    if handle.is_null() { Err(Error::null(name)) } else { Ok(handle) }
}
