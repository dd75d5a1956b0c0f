//! Images, and borrowed views of them.

use ash::vk;
use glam::{UVec2, UVec3};

use super::{Context, Gpu, MemoryLocation, MemoryRequest, MemoryUse, Owned, Tracker};
use crate::error::{Called, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ImageDesc {
    pub kind: vk::ImageViewType,
    /// z counts slices of a 3D image, and layers of any other.
    pub size: UVec3,
    pub levels: u32,
    pub format: vk::Format,
    /// Of its own view: where red, green, blue and alpha come from.
    pub swizzle: [vk::ComponentSwizzle; 4],
    /// Besides sampling, which every image allows.
    pub usage: vk::ImageUsageFlags,
    pub purpose: MemoryUse,
}

impl ImageDesc {
    pub fn flat(
        size: UVec2,
        format: vk::Format,
        usage: vk::ImageUsageFlags,
        purpose: MemoryUse,
    ) -> Self {
        Self {
            kind: vk::ImageViewType::TYPE_2D,
            size: size.extend(1),
            levels: 1,
            format,
            swizzle: [vk::ComponentSwizzle::IDENTITY; 4],
            usage,
            purpose,
        }
    }

    pub fn shaped(self, kind: vk::ImageViewType, depth: u32) -> Self {
        Self { kind, size: self.size.with_z(depth), ..self }
    }

    /// With every level down to one texel, made by blits.
    pub fn mipmapped(self) -> Self {
        let usage =
            self.usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
        Self { levels: self.size.truncate().max_element().ilog2() + 1, usage, ..self }
    }

    pub fn is_volume(&self) -> bool {
        self.kind == vk::ImageViewType::TYPE_3D
    }

    pub fn layers(&self) -> u32 {
        if self.is_volume() { 1 } else { self.size.z }
    }

    fn is_cube(&self) -> bool {
        matches!(self.kind, vk::ImageViewType::CUBE | vk::ImageViewType::CUBE_ARRAY)
    }

    fn check(&self, gpu: &Gpu, name: &str) -> Result {
        let (side, limit) = match self {
            _ if self.is_volume() => (self.size.max_element(), gpu.limits.max_image_dimension3_d),
            _ if self.is_cube() => (self.size.x, gpu.limits.max_image_dimension_cube),
            _ => (self.size.truncate().max_element(), gpu.limits.max_image_dimension2_d),
        };
        Context::check_limit(name, side.into(), limit, "texels a side")?;
        Context::check_limit(
            name,
            self.layers().into(),
            gpu.limits.max_image_array_layers,
            "layers",
        )?;
        use vk::ImageUsageFlags as Usage;
        if self.usage.intersects(Usage::COLOR_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT) {
            Context::check_limit(name, side.into(), gpu.largest_attachment(), "pixels a side")?;
        }
        gpu.check_format(name, self.format, vk::FormatFeatureFlags::SAMPLED_IMAGE)
    }
}

pub struct Image {
    pub desc: ImageDesc,
    view: Owned<vk::ImageView>,
    raw: Owned<vk::Image>,
    tracker: Tracker,
}

/// A view, with all that a barrier on its image needs.
#[derive(Debug, Clone, Copy)]
pub struct ImageRef<'a> {
    pub raw: vk::Image,
    pub view: vk::ImageView,
    pub format: vk::Format,
    pub range: vk::ImageSubresourceRange,
    pub tracker: &'a Tracker,
}

impl Image {
    pub fn new(gpu: &Gpu, name: &str, desc: ImageDesc) -> Result<Self> {
        desc.check(gpu, name)?;
        let UVec3 { x: width, y: height, z: depth } = desc.size;
        let info = vk::ImageCreateInfo::default()
            .flags(if desc.is_cube() {
                vk::ImageCreateFlags::CUBE_COMPATIBLE
            } else {
                Default::default()
            })
            .image_type(if desc.is_volume() {
                vk::ImageType::TYPE_3D
            } else {
                vk::ImageType::TYPE_2D
            })
            .format(desc.format)
            .extent(vk::Extent3D { width, height, depth: depth / desc.layers() })
            .mip_levels(desc.levels)
            .array_layers(desc.layers())
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(desc.usage | vk::ImageUsageFlags::SAMPLED);
        // SAFETY: the description is within the limits.
        let mut raw = gpu
            .create("vkCreateImage", name, |device| unsafe { device.create_image(&info, None) })?;
        if let Some(device) = gpu.device() {
            let image = *raw;
            let memory = raw.allocate(&MemoryRequest {
                name,
                // SAFETY: the image is new.
                requirements: unsafe { device.get_image_memory_requirements(image) },
                location: MemoryLocation::Device,
                linear: false,
                purpose: desc.purpose,
            })?;
            // SAFETY: the allocator vouches for the memory.
            unsafe { device.bind_image_memory(image, memory.block, memory.offset) }
                .called("vkBindImageMemory", name)?;
        }
        let view = new_view(gpu, name, *raw, desc.kind, &desc, whole_range(&desc))?;
        Ok(Self { desc, view, raw, tracker: Tracker::default() })
    }

    /// Leaves `slot` holding an image of `desc`, and says whether it is a new one.
    pub fn ensure(slot: &mut Option<Self>, gpu: &Gpu, name: &str, desc: ImageDesc) -> Result<bool> {
        if slot.as_ref().is_some_and(|image| image.desc == desc) {
            return Ok(false);
        }
        *slot = Some(Self::new(gpu, name, desc)?);
        Ok(true)
    }

    pub fn size(&self) -> UVec2 {
        self.desc.size.truncate()
    }

    pub fn whole(&self) -> ImageRef<'_> {
        self.through(*self.view)
    }

    /// The image as seen through another of its views.
    pub fn through(&self, view: vk::ImageView) -> ImageRef<'_> {
        let format = self.desc.format;
        let range = whole_range(&self.desc);
        ImageRef { raw: *self.raw, view, format, range, tracker: &self.tracker }
    }

    pub fn layer_view(&self, gpu: &Gpu, name: &str, layer: u32) -> Result<Owned<vk::ImageView>> {
        let range = whole_range(&self.desc).base_array_layer(layer).layer_count(1);
        let name = format!("{name} layer {layer}");
        new_view(gpu, &name, *self.raw, vk::ImageViewType::TYPE_2D, &self.desc, range)
    }

    pub fn level_view(&self, gpu: &Gpu, name: &str, level: u32) -> Result<Owned<vk::ImageView>> {
        let range = whole_range(&self.desc).base_mip_level(level).level_count(1);
        let name = format!("{name} level {level}");
        new_view(gpu, &name, *self.raw, vk::ImageViewType::TYPE_2D_ARRAY, &self.desc, range)
    }
}

pub fn aspect_of(format: vk::Format) -> vk::ImageAspectFlags {
    use vk::{Format as F, ImageAspectFlags as Aspect};
    match format {
        F::D16_UNORM | F::X8_D24_UNORM_PACK32 | F::D32_SFLOAT => Aspect::DEPTH,
        F::D16_UNORM_S8_UINT | F::D24_UNORM_S8_UINT | F::D32_SFLOAT_S8_UINT => {
            Aspect::DEPTH | Aspect::STENCIL
        }
        _ => Aspect::COLOR,
    }
}

fn whole_range(desc: &ImageDesc) -> vk::ImageSubresourceRange {
    let range = vk::ImageSubresourceRange::default().aspect_mask(aspect_of(desc.format));
    range.level_count(desc.levels).layer_count(desc.layers())
}

fn new_view(
    gpu: &Gpu,
    name: &str,
    image: vk::Image,
    kind: vk::ImageViewType,
    desc: &ImageDesc,
    range: vk::ImageSubresourceRange,
) -> Result<Owned<vk::ImageView>> {
    let [r, g, b, a] = desc.swizzle;
    let info = vk::ImageViewCreateInfo::default()
        .image(image)
        .view_type(kind)
        .format(desc.format)
        .components(vk::ComponentMapping { r, g, b, a })
        .subresource_range(range);
    // SAFETY: the image has its memory, and the range lies within it.
    gpu.create("vkCreateImageView", name, |device| unsafe { device.create_image_view(&info, None) })
}
