use zonelight::glam::Vec3Swizzles;

use super::*;

const FEW: usize = 9;

#[test]
fn a_team_on_the_bridge_and_one_in_the_ravine_each_know_only_their_own_land() -> Result {
    let mut battle = scripted_battle(FEW)?;
    let [blue, red] = Team::BOTH.map(|team| battle.fog.of(team).masks);
    let is_there = |team, goal| {
        let mut own = battle.units.iter().filter(|unit| unit.team == team);
        own.any(|unit| unit.feet.distance(land::surface(goal)) < 3.0)
    };
    assert!(is_there(Team::Blue, MARCHES[0][0]) && is_there(Team::Red, MARCHES[1][2]));

    let query = battle.fog.queries.of(&battle.scene);
    let lit = |mask, point: [f32; 2]| query.for_mask(mask).unwrap().lit(point);
    assert_eq!([blue[1], blue[0]].map(|mask| lit(mask, [0.0, 0.0])), [Some(1.0), Some(0.0)]);
    assert_eq!(lit(red[0], [0.0, -8.0]), Some(1.0));
    let explored = |mask, point| query.for_mask(mask).unwrap().explored(point);
    assert_eq!([blue[1], red[1]].map(|mask| explored(mask, -land::CAMP)), [1.0, 0.0]);
    Ok(())
}

#[test]
fn only_enemies_in_sight_change_a_teams_half_of_the_picture() -> Result {
    let (mut battle, size) = (scripted_battle(FEW)?, UVec2::new(320, 180));
    let mut offscreen =
        Offscreen::new(&Device::new(DeviceOptions::default().with_validation(true))?)?;
    let blue = Player { focus: Vec2::ZERO, distance: 110.0, ..Player::new(Team::Blue) };
    let red = [Player::new(Team::Red).camera()];
    let shot = Shot::new(blue.camera()).with_split(&red);
    let mut left_half = |battle: &Battle| -> Result<Vec<u8>> {
        let picture = offscreen.render(&battle.scene, &shot, size)?;
        let halves = picture.bytes().chunks(2 * size.x as usize);
        Ok(halves.step_by(2).flatten().copied().collect())
    };
    let mut before = left_half(&battle)?;
    for in_sight in [false, true] {
        let seen = &battle.fog.of(Team::Blue).enemies_in_sight;
        let enemies = battle.units.iter().filter(|unit| {
            let is_in_view = blue.pane(size).holds(blue.pixel_of(unit.feet, size));
            unit.team == Team::Red && is_in_view && seen.contains(&unit.object) == in_sight
        });
        let enemies: Vec<_> = enemies.map(|unit| unit.object).collect();
        assert!(!enemies.is_empty());
        for enemy in enemies {
            battle.scene.edit(enemy, |enemy| enemy.visible = false)?;
        }
        let after = left_half(&battle)?;
        assert_eq!(std::mem::replace(&mut before, after) != before, in_sight);
    }
    Ok(())
}

#[test]
fn a_click_finds_the_land_under_it() {
    let player = Player { focus: vec2(20.0, 5.0), ..Player::new(Team::Red) };
    for point in [vec2(26.0, 17.0), vec2(2.0, 1.0), vec2(1.0, -14.0)].map(land::surface) {
        let found = player.point_at(player.pixel_of(point, SIZE), SIZE);
        assert!(found.xz().distance(point.xz()) < 0.5, "{found} for {point}");
    }
}
