//! A scene whose pictures are plain linear light, with the props that most tests need.

use std::ops::{Deref, DerefMut};

use zonelight::{
    DefaultZone, Handle, Item, Look, Material, MaterialId, Mesh, MeshId, Object, ObjectId, Quality,
    Scene, Settings, TexelFormat, Texture, TextureId, Tonemap, Transform,
    glam::{Vec2, Vec3, Vec4},
};

pub struct Set {
    scene: Scene,
    pub cube: MeshId,
    pub plane: MeshId,
    pub sphere: MeshId,
    pub white: MaterialId,
}

/// Exactly Lambertian.
pub fn matte(color: impl Into<Vec3>) -> Material {
    Material::new(color).with_specular(0.0)
}

/// The centres of `side` by `side` texels over `size` metres about the origin, in reading order.
pub fn texel_centers(side: u32, size: f32) -> impl Iterator<Item = Vec2> {
    let places = (0..side * side).map(move |at| Vec2::new((at % side) as f32, (at / side) as f32));
    places.map(move |place| ((place + 0.5) / side as f32 - 0.5) * size)
}

pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

impl Set {
    /// `ambient` is the default zone's.
    pub fn new(ambient: f32) -> Self {
        let mut scene = Scene::new();
        let plain = Settings::default().with_tonemap(Tonemap::None).with_antialias(false);
        scene.set_settings(plain.with_quality(Quality::Low)).unwrap();
        scene.set_default_zone(DefaultZone::new(Look::new([ambient; 3]))).unwrap();
        let [cube, plane, sphere] =
            [Mesh::cube(), Mesh::plane(), Mesh::sphere()].map(|mesh| scene.add(mesh).unwrap());
        let white = scene.add(matte(Vec3::ONE)).unwrap();
        Self { scene, cube, plane, sphere, white }
    }

    #[track_caller]
    pub fn put<T: Item>(&mut self, item: T) -> Handle<T> {
        self.add(item).unwrap()
    }

    /// A white square at y = 0.
    pub fn floor(&mut self, side: f32) -> ObjectId {
        self.put(Object::new(self.plane, self.white, Transform::default().with_scale([side; 3])))
    }

    /// A white box.
    pub fn block(&mut self, center: impl Into<Vec3>, size: impl Into<Vec3>) -> ObjectId {
        self.put(Object::new(self.cube, self.white, Transform::at(center).with_scale(size)))
    }

    /// A white sphere of radius 1 about the origin.
    pub fn ball(&mut self) -> ObjectId {
        self.put(Object::new(self.sphere, self.white, Transform::default().with_scale([2.0; 3])))
    }

    pub fn dress(&mut self, object: ObjectId, material: Material) -> MaterialId {
        let material = self.put(material);
        self.edit(object, |object| object.material = material).unwrap();
        material
    }

    /// A float texture, `width` texels wide.
    pub fn texture(&mut self, width: u32, texels: &[Vec4]) -> TextureId {
        let size = [width, texels.len() as u32 / width];
        self.put(Texture::flat(size, TexelFormat::Rgba32Float, texels).unwrap())
    }

    /// A square float texture whose red is `red` of the x and z under each texel.
    pub fn map(&mut self, side: u32, size: f32, red: impl Fn(Vec2) -> f32) -> TextureId {
        let reds: Vec<_> = texel_centers(side, size).map(red).collect();
        self.put(Texture::flat([side; 2], TexelFormat::R32Float, &reds).unwrap())
    }

    pub fn edit_settings(&mut self, edit: impl FnOnce(&mut Settings)) {
        let mut settings = *self.settings();
        edit(&mut settings);
        self.set_settings(settings).unwrap();
    }

    pub fn edit_default_zone(&mut self, edit: impl FnOnce(&mut DefaultZone)) {
        let mut zone = *self.default_zone();
        edit(&mut zone);
        self.set_default_zone(zone).unwrap();
    }
}

impl Deref for Set {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.scene
    }
}

impl DerefMut for Set {
    fn deref_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }
}
