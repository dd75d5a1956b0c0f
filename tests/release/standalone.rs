//! Pictures from a device of zonelight's own.

use zonelight::{
    Camera, DebugView, Fog, Light, LightMask, Look, Material, Mesh, Object, Projection, Rect,
    RenderError, ResolveStage, Scene, Stats, TexelFormat, Texture, Transform, Zone,
    glam::{Vec2, Vec3},
    standalone::{Device, DeviceInfo, DeviceOptions, Offscreen, Overlay, OverlayVertex, Shot},
};

use crate::{Result, assert_near, linear_output, scene::with_everything, with_device};

/// From 10 m above the origin, with +x to the right. It sees 8 m each way.
fn overhead() -> Camera {
    Camera::looking_along(Vec3::Y * 10.0, Vec3::NEG_Y, Vec3::NEG_Z)
        .with_projection(Projection::Orthographic(16.0))
}

#[test]
fn zones_the_sun_and_the_mask_light_a_floor_as_they_did() -> Result {
    let mut scene = Scene::new();
    scene.set_settings(linear_output())?;
    let plane = scene.add(Mesh::plane())?;
    let white = scene.add(Material::new([1.0; 3]).with_specular(0.0))?;
    let red = Look::new([0.5, 0.0, 0.0]);
    let foggy = red.with_fog(Fog::new([0.0, 1.0, 0.0], 0.0, 20.0));
    for (x, look) in [(-4.0, red), (4.0, foggy)] {
        let transform = Transform::at([x, 0.0, 0.0]);
        scene.add(Zone::new(transform, [4.0; 3]).with_look(look))?;
        scene.add(Object::new(plane, white, transform.with_scale([8.0, 1.0, 16.0])))?;
    }
    let sun = Light::directional([0.0, -1.0, 0.0]).with_color([0.0, 0.0, 1.0]);
    scene.add(sun.with_intensity(std::f32::consts::PI))?;
    // The far half is dark.
    let night = scene.add(Texture::flat([1, 4], TexelFormat::R8, &[0u8, 0, 255, 255])?)?;
    scene.set_mask(LightMask::new(night, [16.0, 16.0]).with_fill(0.5))?;

    with_device(|device| {
        let mut offscreen = Offscreen::new(device)?.with_float(true);
        offscreen.prepare(&scene)?;
        offscreen.update(&scene)?;
        let found = offscreen.classifications()?;
        assert_eq!([found[0].zone, found[1].zone], [1, 2]);
        assert_eq!(found[1].layers().collect::<Vec<_>>(), [(2, 1.0)]);

        let picture = offscreen.render(&scene, &Shot::new(overhead()), [16, 16])?;
        assert_eq!(picture.format(), TexelFormat::Rgba16Float);
        assert_near(picture.texel([4, 13, 0]).truncate(), [0.5, 0.0, 1.0]);
        assert_near(picture.texel([4, 2, 0]).truncate(), [0.25, 0.0, 0.0]);
        assert_near(picture.texel([12, 13, 0]).truncate(), [0.25, 0.5, 0.5]);

        let built = offscreen.stats().pipelines_built;
        offscreen.draw(&scene, &Shot::new(overhead()), [16, 16])?;
        let Stats { passes, classified, pipelines_built, draw_calls, .. } = offscreen.stats();
        assert!(passes.iter().any(|pass| pass.name == "resolve" && pass.milliseconds >= 0.0));
        assert!(*classified == 0 && *pipelines_built == built && *draw_calls > 0);

        let refused = offscreen.draw(&scene, &Shot::new(overhead().with_far(0.0)), [16, 16]);
        assert!(matches!(refused, Err(RenderError::Invalid(_))));
        Ok(device.check()?)
    })
}

#[test]
fn a_scene_with_everything_draws_under_an_overlay() -> Result {
    let scene = with_everything()?;
    let mut overlay = Overlay::new(Texture::flat([1, 1], TexelFormat::Rgba8, &[[255u8; 4]])?)?;
    overlay.clear();
    let vertices = [Vec2::ZERO, Vec2::X * 99.0, Vec2::Y * 99.0].map(|position| OverlayVertex {
        position,
        uv: Vec2::ZERO,
        color: [0, 255, 0, 255],
    });
    overlay.push(&vertices, &[0, 1, 2], Some(Rect::new([0, 0], [4, 4])))?;
    let shot = Shot::new(Camera::looking_at([0.0, 1.0, 5.0], [0.0, 1.0, 0.0]))
        .with_debug_view(DebugView::Final)
        .with_scale(0.5)
        .with_overlay(&overlay);

    with_device(|device| {
        let picture = Offscreen::new(device)?.render(&scene, &shot, [32, 32])?;
        assert_eq!(picture.format(), TexelFormat::Rgba8);
        assert_near(picture.texel([1, 1, 0]).truncate(), [0.0, 1.0, 0.0]);
        let sail = picture.texel([16, 16, 0]);
        let night = picture.texel([30, 1, 0]);
        assert!(sail.x > sail.z + 0.1 && sail.x > night.x + 0.3, "sail {sail}, night {night}");
        Ok(())
    })
}

#[test]
fn devices_and_views_are_listed() -> Result {
    let options = DeviceOptions::default()
        .with_validation(true)
        .with_renderdoc(false)
        .with_resolve_stage(ResolveStage::Fragment);
    let device = Device::new(options)?;
    let DeviceInfo { name, kind, driver, missing, .. } = device.info();
    assert!(missing.is_empty());
    assert!(
        Device::list()?.iter().any(|it| (&it.name, &it.kind, &it.driver) == (name, kind, driver))
    );
    for name in "final zones mask fog ground-fog albedo normals depth lights".split(' ') {
        assert!(DebugView::ALL.iter().any(|view| view.name() == name), "{name}");
    }
    Ok(device.close()?)
}

/// It needs a display and RenderDoc, so it is only compiled.
#[cfg(all(feature = "window", feature = "capture"))]
#[expect(dead_code)]
fn capture_a_window<W>(handle: std::sync::Arc<W>, scene: &Scene) -> Result
where
    W: raw_window_handle::HasDisplayHandle + raw_window_handle::HasWindowHandle,
    W: Send + Sync + 'static,
{
    use zonelight::standalone::{Capture, Window};

    let mut window = Window::new(handle, DeviceOptions::default().with_renderdoc(true))?;
    window.prepare(scene)?;
    let capture = Capture::start(window.device())?;
    let _: bool = window.draw(scene, &Shot::new(Camera::default()), [640, 360])?;
    capture.save("frame.rdc")?;
    let _: &Stats = window.stats();
    Ok(window.close()?)
}
