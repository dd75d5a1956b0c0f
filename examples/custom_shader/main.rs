//! An engine's own shaders inside the renderer's frame.
//!
//! Standing stones go into the G-buffer and the shadow maps. Their runes take their colour from
//! the zone's 3D texture, and wake where the mask is dark. Bubbles go into the blended stage, and
//! each mirrors the cube of the zone that it floats in.
//!
//!     cargo run --example custom_shader -- picture.png

#[path = "../host/mod.rs"]
mod host;

use std::f32::consts::TAU;

use host::{Form, Frames, Gpu, Pipeline, PipelineDesc, Prop, Props, Result, temple};
use zonelight::{
    Camera, HostDraws, ImageState, LightId, Material, Projection, Renderer, Scene, Stage,
    StageKind, TexelFormat, Texture, Transform, View, Zone,
    ash::vk,
    glam::{Affine3A, Vec3, vec3},
};

const FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;
/// The middle of the ring of stones.
const RING: Vec3 = vec3(8.0, 0.0, 1.0);

fn main() -> Result {
    host::run_example(|gpu, size| {
        let mut scene = temple::atmosphere()?;
        Prop::add_all(&temple::props(), &mut scene, true)?;
        add_zone_textures(&mut scene)?;
        let (stones, bubbles) =
            (own_props(gpu, &mut scene, &stones())?, own_props(gpu, &mut scene, &bubbles())?);

        // SAFETY: the device meets the requirements and outlives the renderer, and `frames`, which
        // is dropped first, waits for all that it recorded.
        let mut renderer = unsafe { Renderer::new(gpu.lend()) }?;
        renderer.prepare_with_host_draws(&scene, FORMAT)?;
        let pipeline = |kind: StageKind, fragment| {
            gpu.pipeline(PipelineDesc {
                samples: None,
                set_layout: renderer.descriptor_set_layout(),
                features: Renderer::features(&scene),
                fragment,
                defines: &[],
                color_formats: kind.color_formats(),
                depth_format: kind.depth_format(),
                blended: kind == StageKind::Blended,
            })
        };
        let mut draws = Draws {
            sun_shadow: pipeline(StageKind::SunShadow, None)?,
            local_shadow: pipeline(StageKind::LocalShadow, None)?,
            runes: pipeline(StageKind::GBuffer, Some(include_str!("runes.frag")))?,
            film: pipeline(StageKind::Blended, Some(include_str!("bubble.frag")))?,
            stones,
            bubbles,
        };
        let image = gpu.image(FORMAT, size)?;
        let mut frames = Frames::new(gpu, 1)?;

        let camera = Camera::looking_at([13.0, 2.6, 11.0], [2.5, 2.4, -8.0]);
        let camera = camera.with_projection(Projection::Perspective(0.8)).with_far(200.0);
        let target = image.lend(ImageState::UNDEFINED, ImageState::TRANSFER_SOURCE);
        let view = View::new(camera, target).with_host_draws(&mut draws);
        // SAFETY: the frame is recording, and is submitted next.
        unsafe { renderer.record(&frames.begin()?, &scene, &mut [view]) }?;
        frames.submit()?;
        frames.wait()?;
        gpu.picture(&image)
    })
}

struct Draws {
    stones: Props,
    bubbles: Props,
    sun_shadow: Pipeline,
    local_shadow: Pipeline,
    runes: Pipeline,
    film: Pipeline,
}

impl HostDraws for Draws {
    fn record(&mut self, stage: &Stage) {
        match stage.kind {
            StageKind::SunShadow => self.stones.draw_in(stage, &self.sun_shadow),
            StageKind::LocalShadow => self.stones.draw_in(stage, &self.local_shadow),
            StageKind::GBuffer => self.stones.draw_in(stage, &self.runes),
            StageKind::Blended => self.bubbles.draw_in(stage, &self.film),
            _ => {}
        }
    }

    /// Stones stand still, so the lamps' shadow maps may be kept.
    fn casters_changed(&mut self, _: LightId) -> bool {
        false
    }
}

/// The scene gets a hidden object for each prop, which gives it a zone and an object index.
fn own_props(gpu: &Gpu, scene: &mut Scene, props: &[Prop]) -> Result<Props> {
    let objects = Prop::add_all(props, scene, false)?;
    Props::new(gpu, objects.iter().map(|object| object.index()).zip(props))
}

/// A zone round the ring with a 3D texture, and one over the path with a cube of firelight. The
/// default zone has the sky. The built-in shading ignores all three, as `texture_lighting` is off.
fn add_zone_textures(scene: &mut Scene) -> Result {
    let dusk = scene.default_zone().look;
    let [blue, green, violet, rose] =
        [[0.1, 0.4, 1.0, 1.0], [0.1, 1.0, 0.6, 1.0], [0.5, 0.2, 1.0, 1.0], [1.0, 0.2, 0.5f32, 1.0]];
    let hues = Texture::volume([2, 2, 1], TexelFormat::Rgba32Float, &[green, blue, rose, violet])?;
    let ring = Zone::new(Transform::at(RING + Vec3::Y * 2.0), [10.0, 3.6, 9.0]);
    let look = dusk.with_texture(scene.add(hues)?);
    scene.add(ring.with_look(look))?;

    let lamps = |toward: Vec3| {
        (toward.x.atan2(toward.z) * 3.0).cos().powi(8) * (-30.0 * toward.y.powi(2)).exp()
    };
    let firelight = temple::cube(32, |toward| vec3(1.0, 0.45, 0.12) * (0.5 + 4.0 * lamps(toward)))?;
    let path = Zone::new(Transform::at([0.0, 3.0, 0.0]), [6.0, 6.0, 18.0]);
    let look = dusk.with_texture(scene.add(firelight)?);
    scene.add(path.with_look(look))?;
    Ok(())
}

fn stones() -> Vec<Prop> {
    let stone = |place: u32| {
        let (turn, height) = (TAU * (place as f32 + 0.3) / 7.0, 2.4 + 0.4 * (place * 2 % 3) as f32);
        let granite = Material::new([0.22, 0.22, 0.24]).with_roughness(0.6);
        let upright = Prop::new(Form::Cube, [0.0, height / 2.0, 3.6], [1.0, height, 0.5], granite);
        let placed = Affine3A::from_translation(RING) * Affine3A::from_rotation_y(turn);
        Prop { transform: placed * upright.transform, ..upright }
    };
    (0..7).map(stone).collect()
}

/// Farthest first, as blended surfaces must be.
fn bubbles() -> Vec<Prop> {
    let places = [
        ([0.5, 4.2, -4.0], 1.0),
        ([1.0, 3.4, 2.5], 1.1),
        ([9.5, 5.0, -1.0], 0.9),
        ([5.2, 5.0, 3.2], 1.3),
    ];
    let film = Material::new([0.02; 3]).with_roughness(0.1);
    places.map(|(center, size)| Prop::new(Form::Sphere, center, [size; 3], film)).into()
}
