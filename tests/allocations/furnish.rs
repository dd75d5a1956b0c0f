//! A software driver compiles a shader again for each mix of formats that is bound to it, which
//! takes seconds. So before a frame is drawn, every binding is given an image of its one format,
//! whose sides are never powers of two, or always.

use zonelight::{
    glam::{UVec2, Vec3},
    *,
};

use crate::edits::{Edit, Editor};

/// Cubes, 3D textures, colours and greys, from 0.
fn kind_of(texture: &Texture) -> u32 {
    match (texture.kind(), texture.format()) {
        (TextureKind::Cube, _) => 0,
        (TextureKind::Volume, _) => 1,
        (_, TexelFormat::Rgba8) => 2,
        _ => 3,
    }
}

impl Editor {
    /// Brings back whatever kind of image the edits took away. Each of four `era`s has its own
    /// kinds of mask and ground.
    pub fn furnish(&mut self, era: u64) -> Edit {
        let [cube, volume, colors, greys] = [0, 1, 2, 3].map(|kind| {
            let found = self.any(|texture: &Texture| kind_of(texture) == kind);
            found.unwrap_or_else(|| {
                let texture = self.texture_of(kind);
                self.scene.add(texture).unwrap()
            })
        });
        let kind_at =
            |scene: &Scene, texture: Option<TextureId>| Some(kind_of(scene.get(texture?).ok()?));
        for texture in [cube, volume] {
            let kind = kind_at(&self.scene, Some(texture));
            let has_one =
                |zone: &Zone| zone.enabled && kind_at(&self.scene, zone.look.texture) == kind;
            if !self.scene.iter().any(|(_, zone)| has_one(zone)) {
                let zone = Zone::new(self.placing(), [2.0; 3])
                    .with_look(self.look().with_texture(texture));
                self.scene.add(zone)?;
            }
        }
        if !self.scene.default_zone().sky {
            let look = self.scene.default_zone().look.with_texture(cube);
            self.scene.set_default_zone(DefaultZone::new(look).with_sky(true))?;
        }
        for light in [Light::directional([0.3, -1.0, 0.2]), Light::spot(Vec3::Y * 6.0, Vec3::NEG_Y)]
        {
            if self.any(|other: &Light| other.shadows && other.kind == light.kind).is_none() {
                self.scene.add(light.with_shadows(true))?;
            }
        }
        if self.any(|it: &Material| it.translucency > 0.0 && it.alpha == 1.0).is_none() {
            self.scene.add(Material::default().with_translucency(0.5))?;
        }

        let of_kind = |found, kind, otherwise| match kind_at(&self.scene, found) == Some(kind) {
            true => found.unwrap(),
            false => otherwise,
        };
        let painted = LightMask::new(Canvas::new([24, 24]), [24.0, 24.0]);
        let mut mask = self.scene.mask().copied().unwrap_or(painted);
        mask.source = match (era % 2, mask.source) {
            (0, MaskSource::Painted(_)) => mask.source,
            (0, _) => painted.source,
            (_, MaskSource::Texture(texture)) => of_kind(Some(texture), 2, colors).into(),
            _ => colors.into(),
        };
        mask.sun_map = Some(of_kind(mask.sun_map, 2, colors));
        mask.explored = mask.explored.or(Some(Explored::new(greys, [20.0, 20.0])));
        let hills = match self.scene.ground().relief {
            Relief::Map(map) => of_kind(Some(map.texture), 2, colors),
            _ => colors,
        };
        self.scene.set_mask(mask)?;
        if era % 4 >= 2 {
            let relief = Relief::Map(HeightMap::new(hills, [20.0, 20.0]));
            return self.scene.set_ground(self.scene.ground().with_relief(relief));
        }
        let is_solid =
            |scene: &Scene, material| scene.get::<Material>(material).unwrap().alpha == 1.0;
        if !self
            .scene
            .iter::<Object>()
            .any(|(_, it)| it.ground && it.visible && is_solid(&self.scene, it.material))
        {
            let material = self.any(|it: &Material| it.alpha == 1.0).unwrap();
            let mesh = self.any(|_| true).map_or_else(|| self.scene.add(Mesh::cube()), Ok)?;
            let placing = self.placing();
            self.scene.add(Object::new(mesh, material, placing).with_ground(true))?;
        }
        self.scene.set_ground(self.scene.ground().with_relief(Relief::Baked(UVec2::splat(24))))
    }
}
