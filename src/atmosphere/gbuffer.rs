//! Describes a host's own G-buffer to the resolve.

use glam::{Quat, UVec2, Vec3};

use crate::{
    error::Result,
    gpu::{ImageRef, Recorder, Sampled, Texture, Write},
    host::{Borrowed, HostImage},
    layout::DebugView,
    mirror::Placeholders,
    passes::resolve::{HostGBuffer, NO_CHANNEL, NormalFlags, Options, ResolveConstants},
    rules::view_projection::ViewProjection,
    scene::{check, setters::setters},
};

/// Where a G-buffer keeps one number.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Channel {
    /// Nowhere: it is this on every surface.
    Constant(f32),
    /// In a component of an image, from 0 for red to 3 for alpha.
    Image(HostImage, u32),
}

/// How a G-buffer stores normals. They need not be of unit length.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NormalEncoding {
    /// As x, y and z.
    #[default]
    Signed,
    /// As x, y and z, with -1 to 1 stored as 0 to 1.
    Unsigned,
    /// On an octahedron with +z in the middle, in red and green from -1 to 1.
    SignedOctahedral,
    /// The same, stored as 0 to 1.
    UnsignedOctahedral,
}

/// The axes of a G-buffer's normals.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum NormalSpace {
    /// The world's.
    #[default]
    World,
    /// The camera's: x right, y up, z back.
    View,
}

/// A host's G-buffer. One image may stand for several parts, with the same states each time.
/// All must have the same rectangle, of the view's size.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct GBuffer {
    /// As the camera's projection wrote it, cleared to its far value. The view has only depth.
    pub depth: HostImage,
    /// Linear albedo, or if `lit` the light that `zl_light` gave.
    pub color: HostImage,
    /// The host has lit it, so the resolve adds only fog, haze and ground fog.
    pub lit: bool,
    /// Without them, zoning by pixel steps toward the eye instead.
    pub normals: Option<HostImage>,
    /// How they are stored.
    pub normal_encoding: NormalEncoding,
    /// Their axes.
    pub normal_space: NormalSpace,
    /// Perceptual, 0 to 1.
    pub roughness: Channel,
    /// 0 to 1.
    pub metallic: Channel,
    /// 0 to 1.
    pub specular: Channel,
    /// Linear RGB.
    pub emissive: Option<HostImage>,
    /// An unsigned integer image, and the component with each pixel's object index. Without it,
    /// or where it is past the last object, the pixel is zoned by itself.
    pub objects: Option<(HostImage, u32)>,
    /// What to show.
    pub debug_view: DebugView,
}

setters!(GBuffer {
    with_normals => Some normals: HostImage,
    with_normal_encoding => normal_encoding: NormalEncoding,
    with_normal_space => normal_space: NormalSpace,
    with_roughness => roughness: Channel,
    with_metallic => metallic: Channel,
    with_specular => specular: Channel,
    with_emissive => Some emissive: HostImage,
    with_objects => Some objects: (HostImage, u32),
    with_debug_view => debug_view: DebugView,
});

impl GBuffer {
    /// For the resolve to light, as fairly rough non-metals unless more is given.
    pub fn unlit(depth: HostImage, albedo: HostImage, normals: HostImage) -> Self {
        Self { lit: false, ..Self::lit(depth, albedo).with_normals(normals) }
    }

    /// Already lit, for the resolve to add the air to.
    pub fn lit(depth: HostImage, light: HostImage) -> Self {
        Self {
            depth,
            color: light,
            lit: true,
            normals: None,
            normal_encoding: NormalEncoding::default(),
            normal_space: NormalSpace::default(),
            roughness: Channel::Constant(0.8),
            metallic: Channel::Constant(0.0),
            specular: Channel::Constant(1.0),
            emissive: None,
            objects: None,
            debug_view: DebugView::Final,
        }
    }

    fn channels(&self) -> [(&'static str, Channel); 3] {
        [("roughness", self.roughness), ("metallic", self.metallic), ("specular", self.specular)]
    }

    pub(super) fn borrow(&self, size: UVec2) -> Result<BorrowedGBuffer> {
        for (field, channel) in self
            .channels()
            .into_iter()
            .chain(self.objects.map(|(image, index)| ("objects", Channel::Image(image, index))))
        {
            match channel {
                Channel::Constant(value) => check::share(field, value)?,
                Channel::Image(_, index) => {
                    check::that(index < 4, field, index, "a component from 0 to 3")?
                }
            }
        }
        let [roughness, metallic, specular] =
            self.channels().map(|(field, channel)| match channel {
                Channel::Constant(_) => (field, None),
                Channel::Image(image, _) => (field, Some(image)),
            });
        let objects = ("objects", self.objects.map(|(image, _)| image));
        let parts = [
            ("depth", Some(self.depth)),
            ("color", Some(self.color)),
            ("normals", self.normals),
            roughness,
            metallic,
            specular,
            ("emissive", self.emissive),
            objects,
        ];

        let mut borrowed =
            BorrowedGBuffer { parts: parts.map(|(_, image)| image), images: Default::default() };
        for (part_index, (field, image)) in parts.into_iter().enumerate() {
            let Some(image) = image else { continue };
            let allowed = format_args!("of the view's size, {size}, and the same as the depth's");
            check::that(
                image.rect.size == size && image.rect == self.depth.rect,
                field,
                image.rect,
                allowed,
            )?;
            match borrowed.holder(&image) {
                Some(first) => {
                    let same = (first.host.before, first.host.after) == (image.before, image.after);
                    check::that(
                        same,
                        field,
                        image.image,
                        "given the same states wherever it stands",
                    )?;
                }
                None => borrowed.images[part_index] = Some(Borrowed::new(field, image)?),
            }
        }
        Ok(borrowed)
    }

    pub(super) fn constants(&self, projection: &ViewProjection) -> ResolveConstants {
        use NormalEncoding::*;
        let [roughness, metallic, specular] = self.channels().map(|(_, channel)| match channel {
            Channel::Constant(value) => (NO_CHANNEL, value),
            Channel::Image(_, index) => (index, 0.0),
        });
        ResolveConstants {
            source_origin: self.depth.rect.origin.as_ivec2(),
            debug_view: self.debug_view.number(),
            normal_encoding: NormalFlags::MISSING.when(self.normals.is_none())
                | NormalFlags::UNSIGNED
                    .when(matches!(self.normal_encoding, Unsigned | UnsignedOctahedral))
                | NormalFlags::OCTAHEDRAL
                    .when(matches!(self.normal_encoding, SignedOctahedral | UnsignedOctahedral)),
            channels: [
                roughness.0,
                metallic.0,
                specular.0,
                self.objects.map_or(NO_CHANNEL, |(_, index)| index),
            ]
            .into(),
            constants: Vec3::new(roughness.1, metallic.1, specular.1),
            emissive_scale: self.emissive.is_some().into(),
            normal_rotation: if self.normal_space == NormalSpace::View {
                projection.rotation
            } else {
                Quat::IDENTITY
            }
            .into(),
            options: Options::HOST_LIT.when(self.lit),
            ..ResolveConstants::default()
        }
    }
}

/// A G-buffer's images, each tracked once however many parts it stands for.
pub(super) struct BorrowedGBuffer {
    parts: [Option<HostImage>; 8],
    images: [Option<Borrowed>; 8],
}

impl BorrowedGBuffer {
    fn holder(&self, part: &HostImage) -> Option<&Borrowed> {
        self.images.iter().flatten().find(|image| image.host.is_part_of_same(part))
    }

    pub fn holds(&self, image: &HostImage) -> bool {
        self.holder(image).is_some()
    }

    fn part(&self, part_index: usize) -> Option<ImageRef<'_>> {
        let part = self.parts[part_index]?;
        self.holder(&part).map(|holder| ImageRef { view: part.view, ..holder.image() })
    }

    pub fn depth(&self) -> ImageRef<'_> {
        self.part(0).expect("every G-buffer has depth")
    }

    pub fn inputs<'a>(
        &'a self,
        counters: Write<'a>,
        [lit_air, occlusion]: [Texture<'a>; 2],
        none: &'a Placeholders,
    ) -> HostGBuffer<'a> {
        let [depth_buffer, color, normal, roughness, metallic, specular, emissive] =
            std::array::from_fn(|part_index| {
                Sampled::texels(self.part(part_index).unwrap_or(none.white.whole()))
            });
        let object = Sampled::texels(self.part(7).unwrap_or(none.integer.whole()));
        HostGBuffer {
            counters,
            depth_buffer,
            lit_air,
            occlusion,
            color,
            normal,
            roughness,
            metallic,
            specular,
            emissive,
            object,
        }
    }

    pub fn give_back(self, recorder: &mut Recorder) {
        self.images.into_iter().flatten().for_each(|image| image.give_back(recorder));
    }
}
