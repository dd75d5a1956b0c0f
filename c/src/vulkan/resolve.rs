//! Describes the host's G-buffer, and where its picture goes.

use zonelight::{
    AtmosphereView, Channel, Decoder, GBuffer, HostImage, NormalEncoding, NormalSpace, RenderError,
    glam::{Mat3, Vec3},
};

use super::{
    frame::ZlDebugView,
    image::{self, ZlImage},
};
use crate::prelude::*;

/// How a G-buffer stores normals.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlNormalEncoding(pub u32);

impl ZlNormalEncoding {
    /// As x, y and z.
    pub const SIGNED: ZlNormalEncoding = ZlNormalEncoding(0);
    /// As x, y and z, with -1 to 1 stored as 0 to 1.
    pub const UNSIGNED: ZlNormalEncoding = ZlNormalEncoding(1);
    /// On an octahedron with +z in the middle, in red and green from -1 to 1.
    pub const SIGNED_OCTAHEDRAL: ZlNormalEncoding = ZlNormalEncoding(2);
    /// The same, stored as 0 to 1.
    pub const UNSIGNED_OCTAHEDRAL: ZlNormalEncoding = ZlNormalEncoding(3);
}

choices!(ZlNormalEncoding, NormalEncoding {
    SIGNED => Signed,
    UNSIGNED => Unsigned,
    SIGNED_OCTAHEDRAL => SignedOctahedral,
    UNSIGNED_OCTAHEDRAL => UnsignedOctahedral,
});

/// The axes of a G-buffer's normals.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlNormalSpace(pub u32);

impl ZlNormalSpace {
    pub const WORLD: ZlNormalSpace = ZlNormalSpace(0);
    /// The camera's: x right, y up and z back.
    pub const VIEW: ZlNormalSpace = ZlNormalSpace(1);
}

choices!(ZlNormalSpace, NormalSpace {
    WORLD => World,
    VIEW => View,
});

/// Your own build of the resolve, which reads a packed G-buffer. It belongs to no device.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlDecoder {
    pub key: u64,
}

handle!(ZlDecoder, Decoder, "decoder");

/// Where a G-buffer keeps one number.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlChannel {
    /// Optional.
    pub image: *const ZlImage,
    /// Of the image, from 0 for red to 3 for alpha.
    pub component: u32,
    /// The number on every surface, if there is no image.
    pub constant: f32,
}

/// Your G-buffer, and where its picture goes. The G-buffer's images are sampled, and all have the
/// same `rect`. One may stand for several parts, and for the target, with the same states each time.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlResolve {
    pub size: u32,
    pub debug_view: ZlDebugView,
    /// A colour attachment, which gets the picture with the scene's exposure and tone map.
    pub target: *const ZlImage,
    /// As the camera's projection wrote it, cleared to its far value.
    pub depth: *const ZlImage,
    /// Linear albedo, or if `lit` the light. A decoder and the air alone need none.
    pub color: *const ZlImage,
    /// You have lit it, so the resolve adds only fog, haze and ground fog.
    pub lit: ZlBool,
    pub normal_encoding: ZlNormalEncoding,
    pub normal_space: ZlNormalSpace,
    /// Where the stored normals' x, y and z point in that space, for an engine with other axes.
    pub normal_axes: [ZlVec3; 3],
    /// Optional if it is lit.
    pub normals: *const ZlImage,
    /// Perceptual.
    pub roughness: ZlChannel,
    pub metallic: ZlChannel,
    pub specular: ZlChannel,
    /// The share of its zones' light that reaches a surface.
    pub occlusion: ZlChannel,
    pub has_sun_visibility: ZlBool,
    /// The share of each sun that reaches a surface. Cascades then shadow only the air.
    pub sun_visibility: ZlChannel,
    /// Optional: an unsigned integer image of object indices. Without it, pixels are zoned singly.
    pub objects: ZlChannel,
    /// Optional.
    pub emissive: *const ZlImage,
    /// Optional: your own sky, read wherever the depth is still clear. The air goes in front.
    pub sky: *const ZlImage,
    /// Optional: reads `packed`, in place of the normals, roughness, metallic and specular.
    pub decoder: ZlDecoder,
    /// Those that the decoder declares, and then nulls.
    pub packed: [*const ZlImage; 4],
    /// Writes no picture, but the air to lay over your own as `target + transmittance * light`.
    /// The target is then of a float format, and its alpha is the mean transmittance.
    pub air_alone: ZlBool,
    /// Optional, with `air_alone`: gets the transmittance for red, green and blue.
    pub transmittance: *const ZlImage,
}

growable!(ZlResolve);

impl Default for ZlResolve {
    fn default() -> Self {
        let constant = |constant| ZlChannel { constant, ..ZlChannel::zeroed() };
        Self {
            normal_axes: Vec3::AXES.map(ZlVec3::from),
            roughness: constant(0.8),
            metallic: constant(0.0),
            specular: constant(1.0),
            occlusion: constant(1.0),
            sun_visibility: constant(1.0),
            ..Self::zeroed()
        }
    }
}

impl ZlChannel {
    unsafe fn lend(&self, name: &str) -> Result<Channel> {
        Ok(match image::read_optional(self.image, name)? {
            Some(image) => Channel::Image(image, self.component),
            None => Channel::Constant(self.constant),
        })
    }
}

impl ZlResolve {
    unsafe fn gbuffer(&self) -> Result<GBuffer> {
        let mut gbuffer = GBuffer::of_depth(image::read(self.depth, "depth")?);
        gbuffer.lit = self.lit.is_true() || self.air_alone.is_true();
        gbuffer.debug_view = self.debug_view.to_rust()?;
        if self.decoder.key != 0 {
            gbuffer.decoder = Some(*self.decoder.read()?);
        }

        let is_decoded = gbuffer.decoder.is_some();
        if !self.color.is_null() || !(is_decoded || self.air_alone.is_true()) {
            gbuffer.color = image::read(self.color, "color")?;
        }
        if !self.normals.is_null() || !(is_decoded || gbuffer.lit) {
            gbuffer.normals = Some(image::read(self.normals, "normals")?);
        }
        gbuffer.normal_encoding = self.normal_encoding.to_rust()?;
        gbuffer.normal_space = self.normal_space.to_rust()?;
        gbuffer.normal_axes = Mat3::from_cols_array(&bytemuck::cast(self.normal_axes));

        gbuffer.roughness = self.roughness.lend("roughness")?;
        gbuffer.metallic = self.metallic.lend("metallic")?;
        gbuffer.specular = self.specular.lend("specular")?;
        gbuffer.occlusion = self.occlusion.lend("occlusion")?;
        if self.has_sun_visibility.is_true() {
            gbuffer.sun_visibility = Some(self.sun_visibility.lend("sun_visibility")?);
        }
        if let Some(objects) = image::read_optional(self.objects.image, "objects")? {
            gbuffer = gbuffer.with_objects((objects, self.objects.component));
        }
        gbuffer.emissive = image::read_optional(self.emissive, "emissive")?;
        gbuffer.sky = image::read_optional(self.sky, "sky")?;
        for (lent, image) in gbuffer.packed.iter_mut().zip(self.packed) {
            *lent = image::read_optional(image, "packed")?;
        }
        Ok(gbuffer)
    }
}

/// A [`ZlResolve`] whose pointers have been followed.
pub(super) struct Resolve {
    gbuffer: GBuffer,
    target: HostImage,
    air_alone: bool,
    transmittance: Option<HostImage>,
}

impl Resolve {
    pub unsafe fn read(resolve: *const ZlResolve) -> Result<Self> {
        let resolve = growable::read(resolve, "resolve")?;
        let air_alone = resolve.air_alone.is_true();
        let transmittance = image::read_optional(resolve.transmittance, "transmittance")?;
        if transmittance.is_some() && !air_alone {
            return Err(Error::invalid("transmittance is written only with air_alone"));
        }
        let target = image::read(resolve.target, "target")?;
        Ok(Self { gbuffer: resolve.gbuffer()?, target, air_alone, transmittance })
    }

    pub unsafe fn record(
        &self,
        view: &mut AtmosphereView<'_>,
    ) -> std::result::Result<(), RenderError> {
        match self.air_alone {
            true => view.resolve_air(&self.gbuffer, &self.target, self.transmittance.as_ref()),
            false => view.resolve(&self.gbuffer, &self.target),
        }
    }
}

/// Unlit, fairly rough non-metals with signed world normals. Give it a target, depth, colour and
/// normals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_resolve_init(resolve: *mut ZlResolve, size: usize) -> ZlStatus {
    growable::init(resolve, size)
}

/// Creates a decoder from valid SPIR-V, which was compiled from `zonelight/decode/fragment.glsl` or
/// `compute.glsl`. A copy of each different one is kept until the process ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_decoder_create(
    spirv: *const u32,
    word_count: usize,
    decoder: *mut ZlDecoder,
) -> ZlStatus {
    entry(|| {
        let output = Output::new(decoder, "decoder")?;
        output.set(ZlDecoder::create(Decoder::new(pointers::array(spirv, word_count, "spirv")?)?))
    })
}

/// Destroys the handle. Frames that used it may still be on the device.
#[unsafe(no_mangle)]
pub extern "C" fn zl_decoder_destroy(decoder: ZlDecoder) -> ZlStatus {
    entry(|| decoder.destroy())
}
