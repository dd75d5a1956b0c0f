//! What a view hands a host beside the picture: depth, motion vectors, a reactive mask, normals and
//! object indices.

use ash::vk::{self, Format as F};
use glam::Vec2;

use super::{View, cull_queue::CullSet, culler::Occluders, drawer::Drawer, viewpoint::Viewpoint};
use crate::{
    atmosphere::{AtmosphereView, GBufferImages},
    error::Result,
    gpu::{Formats, ImageRef, ImageRole, PooledImage, Program, Read, Recorder, Sampled},
    host::{Borrowed, HostImage},
    layout::{material::SurfaceOptions, object::DrawableFlags},
    mirror::{DrawState, HALF_FORMAT, Motion},
    passes::{
        Output, copy_depth,
        cull::Options,
        export::{self, Constants, ExportInputs, MotionInputs, ReactiveInputs, Target},
        geometry::{DEPTH_FORMAT, POSE_MOTION, PoseMotionInputs},
        tonemap,
    },
    rules::view_projection::ViewProjection,
    scene::check,
};

const DISPLACEMENTS: ImageRole = ImageRole::color("pose motion", HALF_FORMAT);
const OPAQUE_LIGHT: ImageRole = ImageRole::color("opaque light", HALF_FORMAT);

const MOTION_FORMATS: &[F] =
    &[F::R16G16_SFLOAT, F::R32G32_SFLOAT, F::R16G16B16A16_SFLOAT, F::R32G32B32A32_SFLOAT];
const REACTIVE_FORMATS: &[F] = &[F::R8_UNORM, F::R16_UNORM, F::R16_SFLOAT, F::R32_SFLOAT];
const NORMAL_FORMATS: &[F] = &[
    F::R8G8B8A8_UNORM,
    F::A2B10G10R10_UNORM_PACK32,
    F::R16G16B16A16_UNORM,
    F::R8G8B8A8_SNORM,
    F::R16G16B16A16_SNORM,
    F::R16G16B16A16_SFLOAT,
    F::R32G32B32A32_SFLOAT,
];
/// The first of those.
const UNSIGNED_NORMAL_FORMATS: &[F] = NORMAL_FORMATS.split_at(3).0;

/// One colour image that a view asks for. Its program has its field's name.
struct Export {
    image: HostImage,
    program: &'static Program,
    formats: &'static [F],
}

fn exports(view: &View<'_>) -> impl Iterator<Item = Export> + use<> {
    let export =
        |image: Option<_>, program, formats| Some(Export { image: image?, program, formats });
    let all = [
        export(view.motion, &export::MOTION, MOTION_FORMATS),
        export(view.reactive, &export::REACTIVE, REACTIVE_FORMATS),
        export(view.normals, &export::NORMALS, NORMAL_FORMATS),
        export(view.objects, &export::OBJECTS, &[F::R32_UINT]),
    ];
    all.into_iter().flatten()
}

pub fn check(view: &View<'_>) -> Result {
    let size = view.target.rect.size;
    for Export { image, program: &Program { name: field, .. }, formats } in exports(view) {
        Borrowed::new(field, image)?;
        let allowed = format_args!("of the target's size, {size}");
        check::that(image.rect.size == size, field, image.rect, allowed)?;
        let allowed = format_args!("one of {formats:?}");
        check::that(formats.contains(&image.format), field, image.format, allowed)?;
    }
    Ok(())
}

/// Every program that they can bind, with its formats.
pub fn programs(view: &View<'_>) -> impl Iterator<Item = (&'static Program, Formats)> + use<> {
    let of_poses = view.motion.map(|_| (&POSE_MOTION, Formats::new([HALF_FORMAT], DEPTH_FORMAT)));
    exports(view).map(|it| (it.program, Formats::color(it.image.format))).chain(of_poses)
}

/// Borrows a host's image for as long as `record` takes.
fn write(
    recorder: &mut Recorder,
    image: HostImage,
    record: impl FnOnce(&mut Recorder, Target<'_>) -> Result,
) -> Result {
    let borrowed = Borrowed::new("image", image)?;
    record(recorder, Target { image: borrowed.image(), rect: image.rect })?;
    borrowed.give_back(recorder);
    Ok(())
}

/// Writes the depth, the normals and the objects, if the view asks for them. `depth` is what shaders
/// read of it.
pub fn record_surfaces(
    air: &mut AtmosphereView<'_>,
    view: &View<'_>,
    gbuffer: &GBufferImages<'_>,
    depth: ImageRef<'_>,
) -> Result {
    let surfaces = surface_inputs(gbuffer, depth);
    for (image, program) in [(view.normals, &export::NORMALS), (view.objects, &export::OBJECTS)] {
        let Some(image) = image else { continue };
        let is_unsigned = UNSIGNED_NORMAL_FORMATS.contains(&image.format).into();
        let constants = Constants { is_unsigned, ..Constants::default() };
        write(air.recorder, image, |recorder, target| {
            export::record(recorder, air.shared, program, &surfaces, None, constants, target)
        })?;
    }
    view.depth.map_or(Ok(()), |image| {
        write(air.recorder, image, |recorder, Target { image, rect }| {
            copy_depth::record(recorder, &gbuffer.depth, image, rect)
        })
    })
}

/// Keeps the lit picture as it is before anything is blended, if the view has a reactive mask.
pub fn keep_opaque<'a>(
    air: &mut AtmosphereView<'a>,
    view: &View<'_>,
    light: &PooledImage<'_>,
) -> Result<Option<PooledImage<'a>>> {
    let Some(_) = view.reactive else { return Ok(None) };
    let opaque = air.images.take(OPAQUE_LIGHT, air.size)?;
    tonemap::record(air.recorder, light, None, 0.0, &Output::linear(&opaque))?;
    Ok(Some(opaque))
}

/// `pictures` are the lit one before blending and after, if anything was blended.
pub fn record_reactive(
    recorder: &mut Recorder,
    view: &View<'_>,
    pictures: Option<[&PooledImage<'_>; 2]>,
) -> Result {
    let Some(image) = view.reactive else { return Ok(()) };
    let inputs = pictures.map(|pictures| {
        let [opaque, blended] = pictures.map(|picture| Sampled::texels(picture.image()));
        ReactiveInputs { opaque, blended }
    });
    write(recorder, image, |recorder, target| {
        export::record_reactive(recorder, inputs.as_ref(), target)
    })
}

/// Rigid motion comes from the G-buffer's object indices. Only objects whose pose has changed are
/// drawn again.
pub fn record_motion(
    air: &mut AtmosphereView<'_>,
    drawer: &mut Drawer<'_, '_>,
    view: &View<'_>,
    motion: &Motion,
    eye: Viewpoint,
    gbuffer: &GBufferImages<'_>,
    depth: ImageRef<'_>,
) -> Result {
    let Some(image) = view.motion else { return Ok(()) };
    let displacements = draw_pose_motion(air, drawer, motion, eye, &gbuffer.depth)?;

    let previous = view.previous_camera.unwrap_or(view.camera).with_jitter(Vec2::ZERO);
    let constants = Constants {
        previous_clip_from_offset: ViewProjection::new(&previous, air.size).clip_from_offset,
        eye_travel: eye.origin - previous.position,
        is_displaced: displacements.is_some().into(),
        jitter: view.camera.jitter,
        ..Constants::default()
    };
    let none = air.gpu_scene.placeholders.white.whole();
    let inputs = MotionInputs {
        transforms: Read(air.gpu_scene.objects.transforms.whole()),
        motions: Read(motion.table.whole()),
        displacements: Sampled::texels(displacements.as_ref().map_or(none, PooledImage::image)),
    };
    let surfaces = surface_inputs(gbuffer, depth);
    write(air.recorder, image, |recorder, target| {
        let program = &export::MOTION;
        export::record(recorder, air.shared, program, &surfaces, Some(&inputs), constants, target)
    })
}

fn draw_pose_motion<'a>(
    air: &mut AtmosphereView<'a>,
    drawer: &mut Drawer<'_, '_>,
    motion: &Motion,
    eye: Viewpoint,
    depth: &PooledImage<'_>,
) -> Result<Option<PooledImage<'a>>> {
    if motion.reposed.is_empty() {
        return Ok(None);
    }
    let draw_data = drawer.culler.draw_data;
    let objects = motion.reposed.iter().map(|&slot| {
        let is_opaque = draw_data.flags_of(slot).contains(DrawableFlags::OPAQUE);
        let batch = draw_data.batch_of(slot).filter(|_| is_opaque);
        // The cull drops any other.
        let DrawState { mirrored, double_sided, options, .. } =
            batch.map(|batch| batch.state).unwrap_or_default();
        let options = options & (SurfaceOptions::SKIN | SurfaceOptions::MORPH);
        (slot, DrawState { mirrored, double_sided, options, ..DrawState::default() })
    });
    // With the eye's own levels of detail, so that each surface meets the depth that it wrote.
    let from = Viewpoint { depth_compare: vk::CompareOp::EQUAL, ..eye };
    drawer.culler.start(Options::LISTED, Occluders::Ignores);
    let job = drawer.culler.queue_mut().push_list(objects, [(from, CullSet::OPAQUE)].into_iter());

    let displacements = air.images.take(DISPLACEMENTS, air.size)?;
    air.recorder.pass("pose motion", |recorder| {
        let set = recorder.set(&PoseMotionInputs {
            motions: Read(motion.table.whole()),
            previous_joints: motion.joints.texels(),
        })?;
        drawer.draw_pose_motion(recorder, job.start, set, &displacements, depth)
    })?;
    Ok(Some(displacements))
}

fn surface_inputs<'a>(gbuffer: &'a GBufferImages<'_>, depth: ImageRef<'a>) -> ExportInputs<'a> {
    let gbuffer = Sampled::texels(gbuffer.surfaces.image());
    ExportInputs { depth_buffer: Sampled::texels(depth), gbuffer }
}
