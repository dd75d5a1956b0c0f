//! Random edits of every kind of item, which keep a scene at about one size.

use std::sync::LazyLock;

use zonelight::{
    bake::{Bake, BakeOptions},
    glam::{Affine3A, Quat, UVec2, UVec3, Vec2, Vec3},
    *,
};

/// Of several sizes, each by day and by night.
static GRIDS: LazyLock<[[ProbeGrid; 2]; 3]> = LazyLock::new(|| {
    let baked = |spacing: f32, sky: Vec3| {
        let (mut scene, mut bake) = (Scene::new(), Bake::default());
        scene
            .set_default_zone(DefaultZone::new(Look::new(sky).with_ambient_ground(Vec3::ZERO)))
            .unwrap();
        let zone = Zone::new(Transform::default(), [2.5; 3]).with_probes(Probes::new(spacing));
        scene.add(zone.clone()).unwrap();
        bake.trace_probes(&scene, BakeOptions::default()).unwrap();
        bake.probes(&zone).unwrap().clone()
    };
    [3.0, 1.3, 0.7].map(|spacing| [Vec3::X, Vec3::Z].map(|sky| baked(spacing, sky * spacing / 4.0)))
});

pub struct Editor {
    pub scene: Scene,
    pub random: fastrand::Rng,
}

/// Some edits are refused, such as removing what is in use. They must change nothing.
pub type Edit<T = ()> = Result<T, SceneError>;

impl Editor {
    pub fn new(seed: u64) -> Self {
        let mut editor = Self { scene: Scene::new(), random: fastrand::Rng::with_seed(seed) };
        editor.settings().unwrap();
        (0..150).for_each(|_| editor.edit());
        editor
    }

    /// One frame's worth.
    pub fn edit(&mut self) {
        for _ in 0..self.random.u32(..8) {
            let _ = match self.random.u32(..32) {
                0..5 => self.churn(10, Self::zone),
                5..11 => self.churn(40, Self::object),
                11..14 => self.churn(6, Self::light),
                14..16 => self.churn(8, Self::material),
                16 => self.churn(5, Self::mesh),
                17..19 => self.churn(12, Self::texture),
                19..22 => self.churn(6, Self::shape),
                22 => self.churn(4, |this| {
                    Some(Wall::new(this.spot(), this.spot()).with_height(this.pick([1.0, 9.0])))
                }),
                23..26 => self.move_object(),
                26 => self.write_texture(),
                27 => self.mask(),
                28 => self.move_mask(),
                29 => self.ground(),
                30 => self.default_zone(),
                _ => self.settings(),
            };
        }
    }

    pub fn camera(&mut self) -> Camera {
        let eye = self.spot().extend(self.between(3.0, 9.0)) * 1.3;
        let camera = Camera::looking_at([eye.x, eye.z, eye.y], Vec3::ZERO).with_far(50.0);
        let flat = self.maybe(5, |_| Some(Projection::Orthographic(16.0)));
        camera.with_projection(flat.unwrap_or(camera.projection)).with_view_mask(self.bits())
    }

    /// Adds, replaces or removes one item, of which there are at most `most`.
    fn churn<T: Item + 'static>(&mut self, most: usize, new: fn(&mut Self) -> Option<T>) -> Edit {
        let (old, has_room) = (self.any::<T>(|_| true), self.scene.count::<T>() < most);
        match (self.random.u32(..4), old, new(self)) {
            (0, Some(old), _) => self.scene.remove(old).map(drop),
            (1 | 2, _, Some(new)) if has_room => self.scene.add(new).map(drop),
            (_, Some(old), Some(new)) => self.scene.replace(old, new).map(drop),
            _ => Ok(()),
        }
    }

    pub fn any<T: Item + 'static>(&mut self, suits: impl Fn(&T) -> bool) -> Option<Handle<T>> {
        let suited: Vec<_> =
            self.scene.iter().filter(|(_, item)| suits(item)).map(|(id, _)| id).collect();
        self.random.choice(suited)
    }

    fn flat(&mut self) -> Option<TextureId> {
        self.any(|texture: &Texture| texture.kind() == TextureKind::Flat)
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }

    fn maybe<T>(&mut self, odds: u32, new: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.one_in(odds) { new(self) } else { None }
    }

    pub fn pick<T, const N: usize>(&mut self, choices: [T; N]) -> T {
        self.random.choice(choices).unwrap()
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random.f32()
    }

    fn color(&mut self) -> Vec3 {
        Vec3::from([0; 3].map(|_| self.random.f32()))
    }

    fn spot(&mut self) -> Vec2 {
        Vec2::from([0; 2].map(|_| self.between(-7.0, 7.0)))
    }

    fn bits(&mut self) -> u32 {
        self.pick([u32::MAX, u32::MAX, u32::MAX, u32::MAX, 1, 2])
    }

    pub fn placing(&mut self) -> Transform {
        let (spot, mirror) = (self.spot(), self.pick([1.0, 1.0, 1.0, -1.0]));
        Transform::at([spot.x, self.between(0.0, 2.0), spot.y])
            .with_rotation(Quat::from_scaled_axis(self.color() * 2.0))
            .with_scale((self.color() * 4.0 + 1.0) * mirror)
    }

    pub fn look(&mut self) -> Look {
        let fog = Fog::new(self.color(), 2.0, self.between(20.0, 60.0))
            .with_sun_scatter(self.pick([0.0, 0.5]));
        let mut look = Look::new(self.color())
            .with_fog(fog)
            .with_light_mask(self.bits())
            .with_shadow_mask(self.bits())
            .with_texture_turn(self.pick([0.0, 0.0, 1.0]));
        look.ambient_ground = self.maybe(3, |this| Some(this.color()));
        look.height_fog = self.maybe(6, |_| Some(HeightFog::new(-1.0, 2.0)));
        look.haze = self.maybe(4, |this| Some(this.haze()));
        look.texture =
            self.maybe(3, |this| this.any(|it: &Texture| it.kind() != TextureKind::Flat));
        look.with_texture_lighting(look.texture.is_some() && !self.one_in(4))
    }

    fn haze(&mut self) -> Haze {
        let mut haze = Haze::new(self.color(), 0.05)
            .with_blend(self.pick([0.0, 0.0, 1.0]))
            .with_falloff(self.pick([0.0, 0.0, 0.5]))
            .with_scatter(Vec3::splat(self.pick([0.0, 0.0, 0.8])));
        haze.billow = self.one_in(6).then(HazeBillow::default);
        haze.texture =
            self.maybe(6, |this| this.any(|it: &Texture| it.kind() == TextureKind::Volume));
        haze
    }

    fn zone_shape(&mut self) -> Option<ZoneShape> {
        let count = self.random.u32(4..12);
        let round = |at: u32| Vec2::from_angle(std::f32::consts::TAU * at as f32 / count as f32);
        Some(match self.random.u32(..8) {
            0 => ZoneShape::Sphere,
            1 => ZoneShape::Cylinder,
            2 => {
                let star = (0..count).map(|at| round(at) * self.between(0.5, 1.5));
                Prism::new(star, [-1.0, 1.0]).ok()?.into()
            }
            3 => Hull::new((0..count).map(|_| self.color() * 3.0 - 1.5)).ok()?.into(),
            _ => ZoneShape::Box,
        })
    }

    fn zone(&mut self) -> Option<Zone> {
        let mut zone = Zone::new(self.placing(), [2.5; 3])
            .with_shape(self.zone_shape()?)
            .with_blend_inward(self.one_in(4))
            .with_inherit_fog(self.one_in(4))
            .with_look(self.look())
            .with_priority(self.random.i32(-1..2))
            .with_override(self.one_in(8))
            .with_gradient(self.one_in(4))
            .with_sheltered(self.one_in(4))
            .with_parallax(self.one_in(2))
            .with_mask_strength(self.pick([1.0, 1.0, 0.4]))
            .with_blend(self.pick([0.0, 0.0, 1.5]))
            .with_zone_mask(self.bits());
        zone.enabled = !self.one_in(8);
        zone.probes = self.maybe(4, |this| {
            let grids = &GRIDS[this.random.usize(..GRIDS.len())];
            let mut probes = Probes::default().with_baked(grids[0].clone());
            probes.second = this.one_in(2).then(|| grids[1].clone());
            Some(probes.with_fade(this.random.f32()))
        });
        Some(zone)
    }

    fn object(&mut self) -> Option<Object> {
        let mut object = Object::new(self.any(|_| true)?, self.any(|_| true)?, self.placing())
            .with_zoning(self.pick([Zoning::Center, Zoning::Touch, Zoning::Pixel]))
            .with_visible(!self.one_in(8))
            .with_cast_shadows(!self.one_in(5))
            .with_hide_in_dark(self.one_in(6))
            .with_hide_until_explored(self.one_in(6))
            .with_ground(self.one_in(4));
        [object.light_mask, object.shadow_mask, object.zone_mask, object.view_mask] =
            [0; 4].map(|_| self.bits());
        object.zone = self.maybe(6, |this| this.any(|_| true));
        Some(object)
    }

    fn move_object(&mut self) -> Edit {
        let (Some(object), placing) = (self.any(|_| true), self.placing()) else { return Ok(()) };
        self.scene.set_transform(object, placing)?;
        let joints = [0; 2].map(|_| Affine3A::from_translation(self.color() * 0.4));
        self.scene.set_pose(object, &joints)
    }

    fn light(&mut self) -> Option<Light> {
        let (position, direction) =
            (self.placing().position + Vec3::Y * 3.0, self.color() - Vec3::new(0.5, 1.2, 0.5));
        let light = self.pick([
            Light::directional(direction),
            Light::point(position).with_intensity(15.0),
            Light::spot(position, direction).with_intensity(30.0),
        ]);
        let odds = if light.kind == LightKind::Directional { 4 } else { 2 };
        let light = light
            .with_color(self.color())
            .with_shadows(self.one_in(odds))
            .with_fill(self.one_in(5));
        Some(light.with_light_mask(self.bits()).with_view_mask(self.bits()))
    }

    fn material(&mut self) -> Option<Material> {
        use AlphaMode::*;
        let mut material = Material::new(self.color())
            .with_alpha_mode(self.pick([Opaque, Opaque, Opaque, Mask, Blend, Additive]))
            .with_roughness(self.between(0.3, 1.0))
            .with_metallic(self.pick([0.0, 0.0, 1.0]))
            .with_translucency(self.pick([0.0, 0.0, 0.0, 0.5]))
            .with_double_sided(self.one_in(3));
        if matches!(material.alpha_mode, Opaque | Mask) {
            material.color_map = self.maybe(2, Self::flat).map(Into::into);
            material.normal_map = material.color_map;
        } else {
            material.alpha = 0.6;
        }
        Some(material)
    }

    fn mesh(&mut self) -> Option<Mesh> {
        let mut mesh = if self.one_in(4) { Mesh::plane() } else { Mesh::cube() };
        let (stretch, vertices) = (self.color() + 0.5, mesh.positions.len());
        mesh.positions.iter_mut().for_each(|position| *position *= stretch);
        let top = |position: &Vec3| Influence {
            joints: [(position.y > 0.0).into(); 4],
            weights: [0.25; 4],
        };
        Some(match self.random.u32(..5) {
            0 => mesh.with_normals(Vec::new()),
            1 => mesh.with_colors(vec![self.color().extend(1.0); vertices]),
            2 => Mesh::clone(&mesh).with_influences(mesh.positions.iter().map(top).collect()),
            _ => mesh,
        })
    }

    fn bytes(&mut self, count: u32) -> Vec<u8> {
        (0..count).map(|_| self.random.u8(..)).collect()
    }

    fn texture(&mut self) -> Option<Texture> {
        let kind = self.pick([0, 1, 2, 2, 2, 3]);
        Some(self.texture_of(kind))
    }

    /// Of a kind that `furnish` numbers.
    pub fn texture_of(&mut self, kind: u32) -> Texture {
        let size = UVec3::from([0; 3].map(|_| self.pick([3, 5, 6, 11])));
        let (flat, area) = (size.truncate(), size.x * size.y);
        let texture = match kind {
            0 => Texture::cube(2, TexelFormat::Rgba8, &self.bytes(4 * 24)),
            1 => Texture::volume(size, TexelFormat::R8, &self.bytes(area * size.z)),
            2 => Texture::flat(flat, TexelFormat::Rgba8, &self.bytes(4 * area)),
            _ => Texture::flat(flat, TexelFormat::R8, &self.bytes(area)),
        };
        texture.unwrap()
    }

    fn write_texture(&mut self) -> Edit {
        let Some(id) = self.flat() else { return Ok(()) };
        let texture = self.scene.get(id)?;
        let (size, bytes) = (texture.size().truncate(), texture.format().bytes() as u32);
        let origin = size.map(|side| side / 3);
        let rect = Rect::new(origin, (size - origin).map(|side| side.div_ceil(2)));
        let texels = self.bytes(rect.size.element_product() * bytes);
        self.scene.write_texture(id, rect, &texels)
    }

    fn shape(&mut self) -> Option<Shape> {
        let (radius, far) = (self.between(2.0, 6.0), self.spot());
        let outline = self.pick([
            Outline::Circle { radius },
            Outline::Capsule { to: far, radius: 1.0 },
            Outline::Box { size: far.abs() + 1.0 },
            Outline::Cone { radius, half_angle: 0.8 },
            Outline::Polygon { points: [Vec2::ZERO, far, far.perp()].into() },
        ]);
        let shape = Shape::new(self.spot(), outline).with_rotation(radius).with_color(self.color());
        Some(
            shape
                .with_subtract(self.one_in(5))
                .with_smooth(self.pick([0.0, 1.0]))
                .with_terrain(self.one_in(3))
                .with_line_of_sight(self.one_in(3)),
        )
    }

    fn mask(&mut self) -> Edit {
        let mut canvas = Canvas::new(UVec2::splat(self.pick([24, 40, 72])));
        canvas.texture = self.maybe(4, Self::flat);
        let source = self.maybe(3, Self::flat).map_or(canvas.into(), MaskSource::Texture);
        let line = Boundary::default()
            .with_level(0.5)
            .with_scale(4.0)
            .with_rim(Rim::new(0.5, self.color()));
        let mut mask = LightMask::new(source, [24.0, 24.0]).with_fill(0.5).with_sun(0.2);
        mask.boundary = (!self.one_in(3)).then_some(line);
        mask.sun_map = self.maybe(4, Self::flat);
        mask.fill_light = self.one_in(3).then_some(FillLight::new(0.5));
        mask.fog =
            self.maybe(3, |this| Some(DarkFog::default().with_color(this.color()).with_end(30.0)));
        mask.local_lights = self.one_in(3).then(LocalLights::default);
        mask.explored =
            self.maybe(4, Self::flat).map(|texture| Explored::new(texture, [20.0, 20.0]));
        mask.ground_fog = self.maybe(2, |this| {
            let mut fog = GroundFog::new(this.color(), 0.3, 1.5).with_glow(this.pick([0.0, 0.5]));
            fog.billow = this.one_in(2).then(|| Billow::default().with_wind([1.0, 0.5]));
            Some(fog.with_scatter(Vec3::splat(this.pick([0.0, 0.0, 0.7]))))
        });
        let mask = (!self.one_in(6)).then_some(mask);
        self.scene.set_mask(mask)
    }

    fn move_mask(&mut self) -> Edit {
        let center = self.spot();
        self.scene
            .scroll_mask(center)
            .map(drop)
            .or_else(|_| self.scene.edit_mask(|mask| mask.center = center))
    }

    fn ground(&mut self) -> Edit {
        let hills = self
            .flat()
            .map_or(Relief::Flat, |texture| Relief::Map(HeightMap::new(texture, [20.0, 20.0])));
        let relief = self.pick([Relief::Flat, hills, Relief::Baked(UVec2::splat(16))]);
        let ground = Ground::new(self.between(-1.0, 0.5)).with_relief(relief);
        self.scene.set_ground(ground)
    }

    fn default_zone(&mut self) -> Edit {
        let look = self.look();
        let sky = look.texture.is_some() && self.one_in(2);
        self.scene.set_default_zone(DefaultZone::new(look).with_sky(sky))
    }

    fn settings(&mut self) -> Edit {
        let settings = Settings::default()
            .with_tonemap(self.pick([Tonemap::None, Tonemap::Neutral, Tonemap::Agx]))
            .with_antialias(self.one_in(2))
            .with_bloom(self.pick([0.0, 0.0, 0.1]))
            .with_time(self.random.f64() * 100.0)
            .with_quality(if self.one_in(12) { Quality::Medium } else { Quality::Low })
            .with_fog_distance(self.pick([FogDistance::Depth, FogDistance::Radial]))
            .with_fallback(self.pick([Fallback::Default, Fallback::Camera]))
            .with_local_shadow_maps(self.pick([0, 7, 13, 24]));
        let occludes = self.one_in(3);
        self.scene.set_settings(if occludes {
            settings.with_occlusion(Occlusion::default())
        } else {
            settings
        })
    }
}
