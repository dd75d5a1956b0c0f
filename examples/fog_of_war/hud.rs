//! Draws each team's minimap, its strength, and its selection.

use zonelight::{
    TexelFormat, Texture,
    glam::{UVec2, Vec2, Vec3, Vec3Swizzles, Vec4, vec2},
    standalone::{Overlay, OverlayVertex},
};

use crate::{
    Result,
    battle::{Battle, Team},
    fog::RAVINE_TOP,
    land,
    player::{Frame, Player},
};

/// Of one minimap. The atlas holds the two, one under the other, and then a white row.
const TEXELS: [u32; 2] = [120, 84];
const ATLAS_ROWS: u32 = 2 * TEXELS[1] + 2;
const DARK: Vec4 = Vec4::new(0.02, 0.03, 0.05, 0.9);
/// Seconds for which a sighting rings on the minimap, and metres within which two are one.
const PING_SECONDS: f64 = 1.5;
const PING_METRES: f32 = 15.0;

struct Ping {
    team: Team,
    place: Vec2,
    /// By the scene's time.
    started: f64,
}

pub struct Hud {
    overlay: Overlay,
    pings: Vec<Ping>,
}

impl Hud {
    pub fn new(battle: &mut Battle) -> Result<Self> {
        Ok(Self { overlay: Overlay::new(atlas(battle)?)?, pings: Vec::new() })
    }

    pub fn refresh_minimaps(&mut self, battle: &mut Battle) -> Result {
        self.overlay = Overlay::new(atlas(battle)?)?;
        Ok(())
    }

    /// Call it after each step.
    pub fn note_sightings(&mut self, battle: &Battle) {
        let now = battle.scene.settings().time;
        self.pings.retain(|ping| now - ping.started < PING_SECONDS);
        for team in Team::BOTH {
            for &place in &battle.fog.of(team).sightings {
                let is_near = |it: &Ping| it.team == team && it.place.distance(place) < PING_METRES;
                if !self.pings.iter().any(is_near) {
                    self.pings.push(Ping { team, place, started: now });
                }
            }
        }
    }

    pub fn draw(
        &mut self,
        battle: &Battle,
        players: &[Player; 2],
        size: UVec2,
    ) -> Result<&Overlay> {
        self.overlay.clear();
        for player in players {
            self.draw_selection(battle, player, size)?;
            self.draw_minimap(battle, player, size)?;
        }
        let middle = size.as_vec2() * vec2(0.5, 0.0);
        self.fill(Frame { corner: middle - Vec2::X * 2.0, size: vec2(4.0, size.y as f32) }, DARK)?;
        Ok(&self.overlay)
    }

    fn draw_selection(&mut self, battle: &Battle, player: &Player, size: UVec2) -> Result {
        for unit in battle.units.iter().filter(|it| it.team == player.team && it.is_selected) {
            let over_head = player.pixel_of(unit.feet + Vec3::Y * 2.3, size);
            if player.pane(size).holds(over_head) {
                self.fill(square(over_head, 1.5), Vec4::new(0.8, 1.0, 0.6, 0.9))?;
            }
        }
        player.selection.map_or(Ok(()), |frame| self.outline(frame, Vec4::ONE))
    }

    fn draw_minimap(&mut self, battle: &Battle, player: &Player, size: UVec2) -> Result {
        let (team, map) = (player.team, player.minimap(size));
        let border =
            Frame { corner: map.corner - vec2(3.0, 12.0), size: map.size + vec2(6.0, 15.0) };
        self.fill(border, DARK)?;
        // Between the centres of its first and last rows, so that no other row is filtered in.
        let first_row = (TEXELS[1] * team as u32) as f32 + 0.5;
        let [top, bottom] =
            [0, TEXELS[1] - 1].map(|row| (first_row + row as f32) / ATLAS_ROWS as f32);
        let picture = Frame::between(vec2(0.0, top), vec2(1.0, bottom));
        self.quad(map, picture, Vec4::ONE)?;

        let on_map = |point: Vec2| map.corner + (point / land::SIZE + 0.5) * map.size;
        let in_sight = &battle.fog.of(team).enemies_in_sight;
        for unit in
            battle.units.iter().filter(|it| it.team == team || in_sight.contains(&it.object))
        {
            self.fill(square(on_map(unit.feet.xz()), 1.2), srgb(unit.team.color()))?;
        }
        for index in 0..self.pings.len() {
            let Ping { team: own, place, started } = self.pings[index];
            let left = 1.0 - ((battle.scene.settings().time - started) / PING_SECONDS) as f32;
            if own == team {
                self.outline(
                    square(on_map(place), 3.0 + 14.0 * left),
                    Vec4::new(1.0, 0.9, 0.3, 1.0),
                )?;
            }
        }
        let seen = player.distance * vec2(0.35, 0.45);
        let corners =
            [-seen, seen].map(|to| (player.focus + to).clamp(-land::SIZE / 2.0, land::SIZE / 2.0));
        self.outline(
            Frame::between(on_map(corners[0]), on_map(corners[1])),
            Vec4::ONE.with_w(0.6),
        )?;

        let alive = battle.units.iter().filter(|unit| unit.team == team).count();
        let strength = vec2(map.size.x * alive as f32 / crate::UNITS_A_TEAM as f32, 6.0);
        self.fill(Frame { corner: map.corner - Vec2::Y * 9.0, size: strength }, srgb(team.color()))
    }

    fn outline(&mut self, Frame { corner, size }: Frame, color: Vec4) -> Result {
        for (along, across) in [(Vec2::X, Vec2::Y), (Vec2::Y, Vec2::X)] {
            for corner in [corner, corner + size * across] {
                self.fill(Frame { corner, size: size * along + 1.0 }, color)?;
            }
        }
        Ok(())
    }

    fn fill(&mut self, frame: Frame, color: Vec4) -> Result {
        self.quad(frame, Frame { corner: vec2(0.5, 1.0), size: Vec2::ZERO }, color)
    }

    /// `color` is sRGB with straight alpha.
    fn quad(&mut self, frame: Frame, uvs: Frame, color: Vec4) -> Result {
        let color = (color.with_w(1.0) * color.w * 255.0).as_u8vec4().to_array();
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| OverlayVertex {
            position: frame.corner + corner * frame.size,
            uv: uvs.corner + corner * uvs.size,
            color,
        });
        Ok(self.overlay.push(&corners, &[0, 1, 2, 0, 2, 3], None)?)
    }
}

fn square(center: Vec2, half_side: f32) -> Frame {
    Frame::between(center - half_side, center + half_side)
}

fn srgb(linear: Vec3) -> Vec4 {
    linear.powf(1.0 / 2.2).extend(1.0)
}

/// The land's colours, dimmed by each team's masks.
fn atlas(battle: &mut Battle) -> Result<Texture> {
    let mut texels = Vec::new();
    for team in Team::BOTH {
        let masks = battle.fog.of(team).masks;
        let query = battle.fog.queries.of(&battle.scene);
        let [ravine, upper] = masks.map(|mask| query.for_mask(mask)?.minimap(TEXELS));
        let (ravine, upper) = (ravine?, upper?);
        texels.extend(land::texel_centers(TEXELS).enumerate().map(|(index, point)| {
            let storey = if land::surface(point).y < RAVINE_TOP { &ravine } else { &upper };
            let shown = f32::from(storey.bytes()[index]) / 255.0;
            let color = if shown > 0.0 { land::color(point) * shown } else { Vec3::ZERO };
            (srgb(1.4 * color + Vec3::new(0.004, 0.006, 0.012)) * 255.0).as_u8vec4().to_array()
        }));
    }
    texels.resize((TEXELS[0] * ATLAS_ROWS) as usize, [255; 4]);
    Ok(Texture::flat([TEXELS[0], ATLAS_ROWS], TexelFormat::Rgba8, &texels)?)
}
