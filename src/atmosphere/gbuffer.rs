//! Describes a host's own G-buffer to the resolve.

use glam::{Mat3, Quat, UVec2, UVec4, Vec2, Vec3};

use super::Decoder;
use crate::{
    error::Result,
    host::HostImage,
    layout::DebugView,
    passes::resolve::{NO_CHANNEL, NormalFlags, Options, ResolveConstants},
    rules::view_projection::ViewProjection,
    scene::{check, setters::setters},
};

/// What the shaders take as a sun visibility when the shadow maps are to decide.
const FROM_SHADOW_MAPS: Channel = Channel::Constant(-1.0);

/// Where a G-buffer keeps one number.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Channel {
    /// Nowhere: it is this on every surface.
    Constant(f32),
    /// In a component of an image, from 0 for red to 3 for alpha.
    Image(HostImage, u32),
}

impl Channel {
    pub(super) fn image(self) -> Option<HostImage> {
        match self {
            Self::Constant(_) => None,
            Self::Image(image, _) => Some(image),
        }
    }

    fn component(self) -> u32 {
        match self {
            Self::Constant(_) => NO_CHANNEL,
            Self::Image(_, component) => component,
        }
    }

    fn constant(self) -> f32 {
        match self {
            Self::Constant(value) => value,
            Self::Image(..) => 0.0,
        }
    }

    fn check(self, field: &'static str) -> Result {
        Ok(match self {
            Self::Constant(value) => check::share(field, value),
            Self::Image(_, index) => {
                check::that(index < 4, field, index, "a component from 0 to 3")
            }
        }?)
    }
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
    /// The share of each sun that reaches a surface, 0 to 1, unless that sun is `fill`. Cascades
    /// that are lent then shadow only the air.
    pub sun_visibility: Option<Channel>,
    /// The share of its zones' light that reaches a surface, 0 to 1.
    pub occlusion: Channel,
    /// The host's own sky in linear RGB, read wherever the depth is still clear. It takes the place
    /// of the default zone's background, with the air in front. It may be `color` or `emissive`.
    pub sky: Option<HostImage>,
    /// From the axes of the stored normals to those of `normal_space`, for an engine with others.
    /// It may turn and mirror.
    pub normal_axes: Mat3,
    /// Reads `packed`, in place of `normals` and of the images of roughness, metallic and specular.
    pub decoder: Option<Decoder>,
    /// What the decoder declares with `ZL_PACKED`.
    pub packed: [Option<HostImage>; 4],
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
    with_sun_visibility => Some sun_visibility: Channel,
    with_occlusion => occlusion: Channel,
    with_sky => Some sky: HostImage,
    with_normal_axes => normal_axes: Mat3,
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
            sun_visibility: None,
            occlusion: Channel::Constant(1.0),
            sky: None,
            normal_axes: Mat3::IDENTITY,
            decoder: None,
            packed: [None; 4],
        }
    }

    /// Only depth, which is all that [`resolve_air`](crate::AtmosphereView::resolve_air) needs.
    pub fn of_depth(depth: HostImage) -> Self {
        Self::lit(depth, depth)
    }

    /// For the resolve to light, once `decoder` has read each surface from up to four `images`.
    pub fn decoded<const COUNT: usize>(
        depth: HostImage,
        decoder: Decoder,
        images: [HostImage; COUNT],
    ) -> Self {
        Self { lit: false, ..Self::of_depth(depth).with_decoder(decoder, images) }
    }

    /// Sets [`decoder`](field@Self::decoder) and [`packed`](field@Self::packed).
    #[must_use]
    pub fn with_decoder<const COUNT: usize>(
        self,
        decoder: Decoder,
        images: [HostImage; COUNT],
    ) -> Self {
        const { assert!(COUNT <= 4, "a decoder reads at most four images") };
        let packed = std::array::from_fn(|index| images.get(index).copied());
        Self { decoder: Some(decoder), packed, ..self }
    }

    /// The images that a decoder's take the place of.
    pub(super) fn material_images(&self) -> [Option<HostImage>; 4] {
        [self.normals, self.roughness.image(), self.metallic.image(), self.specular.image()]
    }

    /// All but its images.
    pub(super) fn check(&self) -> Result {
        self.roughness.check("roughness")?;
        self.metallic.check("metallic")?;
        self.specular.check("specular")?;
        self.occlusion.check("occlusion")?;
        self.sun_visibility.map_or(Ok(()), |channel| channel.check("sun_visibility"))?;
        let objects = self.objects.map(|(image, component)| Channel::Image(image, component));
        objects.map_or(Ok(()), |channel| channel.check("objects"))?;

        let axes = self.normal_axes;
        let is_orthonormal = (axes * axes.transpose()).abs_diff_eq(Mat3::IDENTITY, 1e-3);
        let allowed = "of unit length, and at right angles";
        check::that(is_orthonormal, "normal_axes", axes.to_cols_array(), allowed)?;

        let given = format_args!("given");
        Ok(match self.decoder {
            Some(_) => check::that(
                self.material_images() == [None; 4],
                "decoder",
                given,
                "left out, since normals, roughness, metallic or specular have an image",
            ),
            None => {
                let allowed = "left out, since there is no decoder";
                check::that(self.packed == [None; 4], "packed", given, allowed)
            }
        }?)
    }

    pub(super) fn constants(&self, projection: &ViewProjection) -> ResolveConstants {
        use NormalEncoding::*;
        let encoding = self.normal_encoding;
        // A reflection is a rotation, negated.
        let mirrors = self.normal_axes.determinant() < 0.0;
        let axes = Quat::from_mat3(&if mirrors { -self.normal_axes } else { self.normal_axes });
        let space = match self.normal_space {
            NormalSpace::World => Quat::IDENTITY,
            NormalSpace::View => projection.rotation,
        };
        let material = [self.roughness, self.metallic, self.specular];
        let [roughness, metallic, specular] = material.map(Channel::component);
        let object = self.objects.map_or(NO_CHANNEL, |(_, component)| component);
        let shadowing = [self.sun_visibility.unwrap_or(FROM_SHADOW_MAPS), self.occlusion];
        let has_shadowing = shadowing != [FROM_SHADOW_MAPS, Channel::Constant(1.0)];
        ResolveConstants {
            source_origin: self.depth.rect.origin.as_ivec2(),
            debug_view: self.debug_view.number(),
            normal_encoding: NormalFlags::MISSING.when(self.normals.is_none())
                | NormalFlags::UNSIGNED.when(matches!(encoding, Unsigned | UnsignedOctahedral))
                | NormalFlags::OCTAHEDRAL
                    .when(matches!(encoding, SignedOctahedral | UnsignedOctahedral))
                | NormalFlags::NEGATED.when(mirrors),
            channels: UVec4::new(roughness, metallic, specular, object),
            constants: Vec3::from(material.map(Channel::constant)),
            emissive_scale: self.emissive.is_some().into(),
            normal_rotation: (space * axes.normalize()).into(),
            shadowing_channels: UVec2::from(shadowing.map(Channel::component)),
            shadowing_constants: Vec2::from(shadowing.map(Channel::constant)),
            options: Options::HOST_LIT.when(self.lit)
                | Options::HOST_SKY.when(self.sky.is_some())
                | Options::HOST_SHADOWING.when(has_shadowing),
            ..ResolveConstants::default()
        }
    }
}
