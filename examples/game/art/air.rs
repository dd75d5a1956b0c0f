//! The look of each zone out of doors: its ambient, its fog, and the haze that takes light.

use zonelight::{
    Aabb, DefaultZone, Fog, Haze, HazeBillow, Look, Prism, Scene, TextureId, Transform, Zone,
    ZoneId, ZoneShape,
    glam::{FloatExt, Vec3, Vec3Swizzles, vec3},
};

use super::{Detail, OUTDOORS, Studio, sky::TO_MOON};
use crate::{
    Result,
    world::{Place, Places},
};

/// The x and z of each corner of the haze in the woods. It lies in the grove's shadow, where the
/// light that gets through stands out as shafts.
const WOODS: [[f32; 2]; 6] =
    [[-40.0, 30.0], [-22.0, 18.0], [-2.0, 22.0], [1.0, 45.0], [-12.0, 49.0], [-34.0, 46.0]];
/// The y between which that haze lies.
const WOODS_HEIGHTS: [f32; 2] = [-1.0, 10.0];
/// At sparing detail the haze is even, and fills the ellipsoid in this box, which shows no corner.
/// It leaves out the grove's trail, where the edge of each near trunk would take rays of its own.
const SPARING_WOODS: Aabb = Aabb { min: vec3(-23.0, 2.5, 19.0), max: vec3(3.0, 19.0, 48.0) };
const DAWN_FOG: [f32; 3] = [0.384, 0.204, 0.204];

/// Whether a tree at `foot` cuts the moonlight into shafts even at sparing detail.
pub fn makes_shafts(foot: Vec3) -> bool {
    let moonward = SPARING_WOODS.center() + TO_MOON * 5.0;
    foot.xz().distance(moonward.xz()) < SPARING_WOODS.size().max_element() / 2.0
}

pub struct Air {
    woods: ZoneId,
    sky: TextureId,
    detail: Detail,
}

impl Air {
    pub fn new(studio: &mut Studio, places: &Places, sky: TextureId) -> Result<Self> {
        let mut woods = Zone::shaped(Transform::default(), Prism::new(WOODS, WOODS_HEIGHTS)?);
        if studio.detail == Detail::Sparing {
            (woods.shape, woods.bounds) = (ZoneShape::Sphere, SPARING_WOODS);
        }
        let woods = studio.scene.add(woods.with_priority(-1).with_name("Woods"))?;
        if studio.detail == Detail::Full {
            studio.scene.edit(places.zone(Place::Rim), |rim| rim.blend = 7.0)?;
        }
        Ok(Self { woods, sky, detail: studio.detail })
    }

    /// `daylight` runs from 0 at night to 1.
    pub fn pose(&self, scene: &mut Scene, places: &Places, daylight: f32) -> Result {
        let hour = Hour { daylight, detail: self.detail };
        let open = hour.open().with_texture(self.sky).with_texture_lighting(true);
        scene.set_default_zone(DefaultZone::new(open).with_sky(true))?;
        for (zone, look) in [
            (self.woods, open.with_haze(hour.woods_haze())),
            (places.zone(Place::Mouth), open),
            (places.zone(Place::Marsh), open.with_haze(hour.marsh_mist())),
            (places.zone(Place::Lake), hour.lake()),
            (places.zone(Place::Rim), hour.rim(open)),
            (places.zone(Place::Bridge), open),
        ] {
            scene.edit(zone, |zone| zone.look = look)?;
        }
        Ok(())
    }
}

/// The looks at one moment between night and day.
struct Hour {
    daylight: f32,
    detail: Detail,
}

impl Hour {
    fn mix(&self, night: [f32; 3], day: [f32; 3]) -> Vec3 {
        Vec3::from(night).lerp(day.into(), self.daylight)
    }

    /// The sun is several times as bright as the moon, and would turn the night's haze white.
    fn scatter(&self, at_night: [f32; 3]) -> Vec3 {
        Vec3::from(at_night) * 1.0.lerp(0.3, self.daylight)
    }

    fn open(&self) -> Look {
        Look::new(self.mix([0.04, 0.08, 0.14], [0.02, 0.03, 0.07]))
            .with_fog(Fog::new(self.mix([0.026, 0.071, 0.141], DAWN_FOG), 10.0, 190.0))
            .with_light_mask(OUTDOORS)
            .with_shadow_mask(OUTDOORS)
    }

    fn woods_haze(&self) -> Haze {
        Haze::new(self.mix([0.0, 0.003, 0.012], [0.2, 0.11, 0.1]), self.detail.choose(0.016, 0.021))
            .with_scatter(self.scatter([0.7, 0.85, 1.0]))
            .with_anisotropy(0.55)
            .with_blend(self.detail.choose(0.0, 6.0))
    }

    fn marsh_mist(&self) -> Haze {
        let color = self.mix([0.0, 0.03, 0.042], [0.3, 0.26, 0.16]);
        let even = Haze::new(color, 0.05);
        let drifting = Haze::new(color, 0.085)
            .with_falloff(0.45)
            .with_level(2.5)
            .with_billow(HazeBillow::new(0.8, 7.0).with_wind([0.4, 0.0, 0.15]));
        let mist = self.detail.choose(even, drifting);
        mist.with_scatter(self.scatter([0.11, 0.125, 0.1])).with_anisotropy(0.25)
    }

    fn lake(&self) -> Look {
        let deep = self.mix([0.0, 0.008, 0.028], [0.013, 0.173, 0.213]);
        let water = Haze::tinted(deep, [0.2, 0.085, 0.07])
            .with_scatter(self.scatter([0.1, 0.45, 0.5]))
            .with_anisotropy(0.45);
        Look::new([0.04, 0.12, 0.17])
            .with_fog(Fog::new(deep, 2.0, 45.0))
            .with_haze(water)
            .with_light_mask(OUTDOORS)
    }

    fn rim(&self, open: Look) -> Look {
        let end = 85.0.lerp(210.0, self.daylight);
        let mut gloomy =
            open.with_fog(Fog::new(self.mix([0.016, 0.041, 0.096], DAWN_FOG), 0.0, end));
        gloomy.ambient = self.mix([0.035, 0.035, 0.06], [0.05, 0.06, 0.1]);
        // Without a blend, a look of its own would show the zone's edge.
        self.detail.choose(open, gloomy)
    }
}
