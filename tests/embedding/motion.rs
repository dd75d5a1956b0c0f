//! Motion vectors, tested by reprojecting one frame onto the next.

use zonelight::{
    Camera, DefaultZone, Fog, ImageState, Influence, Look, Material, Mesh, MorphTarget, NO_OBJECT,
    Object, ObjectId, Projection, Scene, Transform, View,
    ash::vk::Format,
    glam::{Affine3A, DVec3, Quat, UVec2, Vec2, Vec3},
};

use crate::{
    host::{Gpu, Image, temple},
    rig::{FLOAT, Rig, UNORM, light, view_into, with_gpu},
    scenes,
};

const SIZE: UVec2 = UVec2::new(192, 108);
/// What the G-buffer's nine bits of emissive may be off by, over two frames.
const ROUNDING: f32 = 0.006;

/// Each point of each surface has a colour of its own, which does not change as it moves.
struct Stage {
    scene: Scene,
    rigid: ObjectId,
    skinned: ObjectId,
    morphed: ObjectId,
}

fn painted(mesh: Mesh) -> Mesh {
    let colors = mesh.positions.iter().map(|at| (*at + 0.5).extend(1.0)).collect();
    mesh.with_colors(colors)
}

impl Stage {
    fn new() -> Self {
        let mut scene = Scene::new();
        scene.set_settings(*scenes::plain().settings()).unwrap();
        let sky = scene.add(temple::cube(32, |direction| direction * 0.5 + 0.5).unwrap()).unwrap();
        let look = Look::new(Vec3::ZERO).with_fog(Fog::NONE).with_texture(sky);
        scene.set_default_zone(DefaultZone::new(look).with_sky(true)).unwrap();

        let ball = painted(Mesh::sphere());
        let bend = |at: &Vec3| Influence {
            joints: [0, 1, 0, 0],
            weights: [0.51 - at.y, 0.51 + at.y, 0.0, 0.0],
        };
        let mut skinned = ball.clone();
        skinned.influences = ball.positions.iter().map(bend).collect();
        let mut morphed = ball.clone();
        morphed.morph_targets =
            vec![MorphTarget::new(ball.positions.iter().map(|at| Vec3::Y * at.x).collect())];

        let unlit = scene.add(Material::new(Vec3::ONE).with_unlit(true)).unwrap();
        let mut place = |mesh, at: [f32; 3], size: [f32; 3]| {
            let mesh = scene.add(mesh).unwrap();
            scene.add(Object::new(mesh, unlit, Transform::at(at).with_scale(size))).unwrap()
        };
        place(painted(Mesh::cube()), [0.0, -1.0, 0.0], [12.0, 1.0, 6.0]);
        let rigid = place(painted(Mesh::cube()), [-4.0, 1.5, 0.0], [2.2; 3]);
        let skinned = place(skinned, [0.0, 1.5, 0.0], [3.0; 3]);
        let morphed = place(morphed, [4.0, 1.5, 0.0], [-3.0, 3.0, 3.0]);
        Self { scene, rigid, skinned, morphed }
    }

    /// Turns, stretches and moves all three, bends one and morphs another.
    fn animate(&mut self, time: f32) {
        for object in [self.rigid, self.skinned, self.morphed] {
            let old = self.scene.get(object).unwrap().transform;
            let change =
                Transform::at([0.05, 0.03, 0.0]).with_rotation(Quat::from_rotation_y(0.15));
            let change = Affine3A::from(change.with_scale([1.0, 1.05, 1.0]));
            self.scene.set_transform(object, old * change).unwrap();
        }
        self.repose(time);
    }

    fn repose(&mut self, time: f32) {
        let joints = [Affine3A::IDENTITY, Affine3A::from_rotation_z(0.5 * time)];
        self.scene.set_pose(self.skinned, &joints).unwrap();
        self.scene.set_morph_weights(self.morphed, &[0.35 * time]).unwrap();
    }
}

/// One frame, read back.
struct Shot {
    colors: Vec<Vec3>,
    motion: Vec<Vec2>,
    objects: Vec<u32>,
    jitter: Vec2,
}

struct Recorder<'a> {
    rig: Rig<'a>,
    color: Image,
    motion: Image,
    objects: Image,
}

impl<'a> Recorder<'a> {
    fn new(gpu: &'a Gpu, rig: Rig<'a>) -> Self {
        let formats = [FLOAT, Format::R32G32_SFLOAT, Format::R32_UINT];
        let [color, motion, objects] = formats.map(|format| gpu.image(format, SIZE).unwrap());
        Self { rig, color, motion, objects }
    }

    fn view(&self, camera: Camera, previous: Camera) -> View<'static> {
        let lend = |image: &Image| image.lend(ImageState::UNDEFINED, ImageState::TRANSFER_SOURCE);
        let view = view_into(camera, &self.color).with_objects(lend(&self.objects));
        view.with_motion(lend(&self.motion), previous)
    }

    fn shoot(&mut self, scene: &Scene, camera: Camera, previous: Camera) -> Shot {
        let view = self.view(camera, previous);
        self.rig.draw(scene, &mut [view]);
        let gpu = self.rig.gpu;
        Shot {
            colors: light(gpu, &self.color),
            motion: gpu.texels(&self.motion).unwrap(),
            objects: gpu.texels(&self.objects).unwrap(),
            jitter: camera.jitter,
        }
    }
}

impl Shot {
    /// The filtered colour at a place with no jitter, if all four texels show `object`.
    fn sample(&self, place: Vec2, object: u32) -> Option<Vec3> {
        let place = place + self.jitter - 0.5;
        if place.min_element() < 0.0 || place.cmpge(SIZE.as_vec2() - 1.0).any() {
            return None;
        }
        let corner = |step| {
            let texel: UVec2 = place.as_uvec2() + step;
            let index = (texel.y * SIZE.x + texel.x) as usize;
            (self.objects[index] == object).then_some(self.colors[index])
        };
        let t = place.fract();
        let upper = corner(UVec2::ZERO)?.lerp(corner(UVec2::X)?, t.x);
        Some(upper.lerp(corner(UVec2::Y)?.lerp(corner(UVec2::ONE)?, t.x), t.y))
    }

    /// The error that nine in ten of an object's pixels are within, as they are fetched from
    /// `earlier` by this share of their vectors.
    fn error(&self, earlier: &Self, object: u32, share: f32) -> f32 {
        let pixels = (0..self.colors.len()).filter(|&index| self.objects[index] == object);
        let errors = pixels.filter_map(|index| {
            let pixel = UVec2::new(index as u32 % SIZE.x, index as u32 / SIZE.x).as_vec2() + 0.5;
            let fetched =
                earlier.sample(pixel - self.jitter + self.motion[index] * share, object)?;
            Some((fetched - self.colors[index]).abs().max_element())
        });
        let mut errors: Vec<_> = errors.collect();
        assert!(errors.len() > 200, "only {} pixels show object {object}", errors.len());
        errors.sort_by(f32::total_cmp);
        errors[errors.len() * 9 / 10]
    }

    /// And that the vectors matter: half of each would be far worse.
    #[track_caller]
    fn assert_follows(&self, earlier: &Self, objects: &[u32]) {
        for &object in objects {
            let [whole, half] = [1.0, 0.5].map(|share| self.error(earlier, object, share));
            assert!(whole < ROUNDING && half > 5.0 * whole, "object {object}: {whole}, or {half}");
        }
    }

    #[track_caller]
    fn assert_still(&self, but_for: &[u32]) {
        for (motion, object) in self.motion.iter().zip(&self.objects) {
            assert!(motion.length() < 2e-3 || but_for.contains(object), "{motion} on {object}");
        }
    }
}

#[test]
fn each_frame_reprojects_onto_the_next() {
    with_gpu(|gpu, device| {
        let mut recorder = Recorder::new(gpu, Rig::new(gpu, device.host()));
        for projection in [scenes::camera().projection, Projection::Orthographic(8.0)] {
            let mut stage = Stage::new();
            let moving = [stage.rigid, stage.skinned, stage.morphed].map(ObjectId::index);
            let camera = scenes::camera().with_projection(projection).with_jitter([0.3, -0.4]);
            let first = recorder.shoot(&stage.scene, camera, camera);
            first.assert_still(&[]);

            // From rest, and then from one pose to another with nothing else moving.
            stage.animate(1.0);
            let camera = camera.with_jitter([-0.45, 0.2]);
            let second = recorder.shoot(&stage.scene, camera, camera.with_jitter([0.3, -0.4]));
            second.assert_follows(&first, &moving);
            second.assert_still(&moving);
            stage.repose(0.3);
            let third = recorder.shoot(&stage.scene, camera, camera);
            third.assert_follows(&second, &moving[1..]);
            third.assert_still(&moving[1..]);

            // All at once, with the camera and the origin. A frame with no vectors does not count.
            stage.animate(-0.4);
            recorder.rig.draw(&stage.scene, &mut []);
            let shift = DVec3::new(100.25, -3.0, 7.125);
            stage.scene.shift_origin(shift).unwrap();
            let mut previous = camera.with_jitter([0.0; 2]);
            previous.position -= shift.as_vec3();
            let mut next = previous;
            next.position += Vec3::new(0.6, 0.2, -0.3);
            next.rotation *= Quat::from_rotation_y(0.08);
            let fourth = recorder.shoot(&stage.scene, next, previous);
            fourth.assert_follows(&third, &[0, moving[0], moving[1], moving[2]]);
            if projection == scenes::camera().projection {
                fourth.assert_follows(&third, &[NO_OBJECT]);
            }
            recorder.shoot(&stage.scene, next, next).assert_still(&[]);
        }
    });
}

#[test]
fn a_new_object_in_an_old_slot_has_not_moved() {
    let (mut stage, camera) = (Stage::new(), scenes::camera());
    with_gpu(|gpu, device| {
        let mut recorder = Recorder::new(gpu, Rig::new(gpu, device.host()));
        stage.repose(1.0);
        recorder.shoot(&stage.scene, camera, camera);
        let mut object = stage.scene.remove(stage.skinned).unwrap();
        object.transform.translation.y += 1.0;
        let new = stage.scene.add(object).unwrap();
        assert_eq!(new.index(), stage.skinned.index());
        let shot = recorder.shoot(&stage.scene, camera, camera);
        assert!(shot.objects.contains(&new.index()));
        shot.assert_still(&[]);

        // What lay behind the previous eye points out of the picture, and is still a number.
        let away = Camera::looking_at(camera.position, camera.position * 2.0);
        let shot = recorder.shoot(&stage.scene, camera, away);
        assert!(shot.motion.iter().all(|it| it.is_finite() && it.x.abs() > SIZE.x as f32));
    });
}

#[test]
fn after_preparing_for_such_a_view_no_frame_builds_or_lacks_a_pipeline() {
    let (mut stage, camera) = (Stage::new(), scenes::camera());
    with_gpu(|gpu, device| {
        let mut recorder = Recorder::new(gpu, Rig::new(gpu, device.host()));
        let view = recorder.view(camera, camera);
        recorder.rig.renderer.prepare_for(&stage.scene, &view).unwrap();
        recorder.rig.draw(&stage.scene, &mut []);
        let built = recorder.rig.renderer.stats().pipelines_built;
        for time in [1.0, 2.0, 3.0] {
            stage.animate(time);
            recorder.shoot(&stage.scene, camera, camera);
            let stats = recorder.rig.renderer.stats();
            assert_eq!((stats.pipelines_built, stats.pipelines_lacking), (built, 0));
        }
    });
}

#[test]
fn jitter_makes_no_shadow_map_stale() {
    // With enough to hide that the cascades leave casters out.
    let mut scene = scenes::with_props(scenes::plain());
    let (sun, _) = scene.iter::<zonelight::Light>().next().unwrap();
    scene.edit(sun, |sun| sun.shadows = true).unwrap();
    let (cube, grey) = (scene.add(Mesh::cube()).unwrap(), scene.add(Material::default()).unwrap());
    let wall = Transform::at([0.0, 2.0, -3.0]).with_scale([12.0, 4.0, 0.3]);
    scene.add(Object::new(cube, grey, wall)).unwrap();
    for index in 0..4000u16 {
        let place = [f32::from(index % 80) * 0.2 - 8.0, 0.2, -4.0 - f32::from(index / 80) * 0.2];
        scene.add(Object::new(cube, grey, Transform::at(place).with_scale([0.1; 3]))).unwrap();
    }

    with_gpu(|gpu, device| {
        let (mut rig, image) = (Rig::new(gpu, device.host()), gpu.image(UNORM, SIZE).unwrap());
        let jitters = [[0.1, 0.2], [0.25, -0.17], [-0.5, 0.39], [0.375, -0.05], [-0.4, 0.5]];
        let cameras = jitters.map(|jitter| scenes::camera().with_jitter(jitter));
        for _ in 0..3 {
            rig.render(&scene, scenes::camera(), &image);
        }
        assert!(rig.renderer.stats().occluded > 0);
        let drawn = cameras.map(|camera| {
            let got = rig.render(&scene, camera, &image);
            let want = Rig::new(gpu, device.host()).render(&scene, camera, &image);
            assert_eq!(got.bytes(), want.bytes());
            rig.renderer.stats().shadow_maps_drawn
        });
        assert_eq!(drawn, [4, 4, 0, 0, 0]);
    });
}
