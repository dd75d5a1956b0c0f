//! What a save leaves in the files.

use fastrand::Rng;
use zonelight::{
    Aabb, Band, Boundary, DarkFog, DefaultZone, FillLight, Fog, GroundFog, Haze, HazeBillow,
    HeightFog, Light, LightKind, LightMask, Look, Occlusion, Prism, Probes, Tonemap, Transform,
    Wall, Zone, ZoneShape,
    glam::{Quat, Vec2, Vec3},
};

use crate::view::{
    edit::{Editor, Id, Kind, Thing, tidy},
    testing::Folder,
};

const COMMENTED: &str = "\
# The keep.

[[zone]]
name     = 'hall'   # the big one
position = [0.0, 2, 0]  # mind the step
ambient  = '#405070'
fog = { color = '#203040', end = 40 }

[[object]] # a crate
mesh = 'cube'

# --- Below ground ---

# Damp.
[[zone]]
name = 'cellar'
[zone.haze]
density = 0.1 # thick

# A barrel.
[[object]]
mesh = 'sphere'
";

fn saved(text: &str, edit: impl FnOnce(&mut Editor)) -> String {
    let folder = Folder::with_scene(text);
    let mut editor = folder.editor();
    edit(&mut editor);
    editor.save().unwrap();
    assert_eq!(folder.editor().first_difference(&editor), None);
    folder.read("scene.toml")
}

#[test]
fn only_the_values_that_changed_are_written() {
    let edit = |editor: &mut Editor| {
        editor.edit_zone(0, |hall| {
            hall.transform.position.x = 1.25;
            hall.look.fog.start = 5.0;
            hall.blend = 0.1;
        });
        editor.edit_zone(1, |cellar| cellar.look.haze.as_mut().unwrap().density = Vec3::splat(0.3));
    };
    let expected = COMMENTED
        .replace("[0.0, 2, 0]", "[1.25, 2, 0]")
        .replace("end = 40 }", "end = 40, start = 5 }\nblend = 0.1")
        .replace("0.1 # thick", "0.3 # thick");
    assert_eq!(saved(COMMENTED, edit), expected);
    let crlf = |text: &str| text.replace('\n', "\r\n");
    assert_eq!(saved(&crlf(COMMENTED), edit), crlf(&expected));
}

#[test]
fn a_deleted_table_takes_its_own_comments_and_no_others() {
    let without = |index| saved(COMMENTED, |it| it.delete(it.nth(Kind::Zone, index)).unwrap());
    let between = |from, to| &COMMENTED[COMMENTED.find(from).unwrap()..COMMENTED.find(to).unwrap()];
    assert_eq!(without(0), COMMENTED.replace(between("[[zone]]", "[[object]]"), ""));
    assert_eq!(without(1), COMMENTED.replace(between("# Damp", "# A barrel"), ""));

    let inline = "zone = [\n  { blend = 1 }, # one\n  { blend = 2 }, # two\n]\n";
    let without = |index| saved(inline, |it| it.delete(it.nth(Kind::Zone, index)).unwrap());
    assert_eq!(without(0), "zone = [\n  { blend = 2 }, # two\n]\n");
    assert_eq!(without(1), "zone = [\n  { blend = 1 }, # one\n]\n");
}

#[test]
fn the_comment_that_opens_a_file_stays() {
    let text = saved("# The keep.\n[[zone]]\n\n[render]\n", |it| {
        it.delete(it.nth(Kind::Zone, 0)).unwrap()
    });
    assert_eq!(text, "# The keep.\n\n[render]\n");
}

#[test]
fn a_prisms_other_corners_keep_their_lines_and_comments() {
    let text = |lines: &[&str]| {
        format!(
            "[[zone]]\nshape = 'prism'\nheights = [0, 3]\npoints = [\n  {}\n]\n",
            lines.join("\n  ")
        )
    };
    let [a, b, c, d] = ["[0, 0], # door", "[4.0, 0],", "[4, 4], # stair", "[0, 4], # window"];
    let with = |corners: &[[f32; 2]]| {
        let prism = Prism::new(corners.iter().copied(), [0.0, 3.0]).unwrap();
        saved(&text(&[a, b, c, d]), |it| {
            it.edit_zone(0, |zone| *zone = zone.clone().with_shape(prism))
        })
    };
    let [first, second, third, last] = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]];
    assert_eq!(with(&[first, second, [5.0, 5.0], last]), text(&[a, b, "[5, 5], # stair", d]));
    assert_eq!(with(&[first, third, last]), text(&[a, c, d]));
    assert_eq!(with(&[first, [2.0, 1.0], second, third, last]), text(&[a, "[2, 1],", b, c, d]));
    assert_eq!(with(&[first, second, third, last, [1.0, 2.0]]), text(&[a, b, c, d, "[1, 2],"]));
}

#[test]
fn what_an_included_file_has_does_not_come_back() {
    let own = "include = 'included.toml'\n[[mask.wall]]\nfrom = [0, 0]\nto = [2, 2]";
    let folder = Folder::with_scene(own);
    let hazy =
        "look = [{ name = 'a', haze = {} }]\ndefault_zone = { look = 'a', haze.density = 1 }";
    let walled =
        "mask = { size = [8, 8], resolution = [8, 8], wall = [{ from = [0, 0], to = [1, 0] }] }";
    folder.write("included.toml", &format!("{hazy}\n{walled}"));
    let mut editor = folder.editor();
    editor.delete(editor.nth(Kind::Wall, 0)).unwrap();
    editor.set(Id::DEFAULT_ZONE, DefaultZone::default()).unwrap();
    editor.save().unwrap();
    let scene = folder.editor().file.scene;
    assert_eq!((scene.count::<Wall>(), scene.default_zone().look.haze), (0, None));
}

#[test]
fn what_would_not_load_as_it_is_shown_is_not_saved() {
    let refused = |text: &str, edit: &dyn Fn(&mut Editor), words: &str| {
        let folder = Folder::with_scene(text);
        folder.write("included.toml", PLAIN);
        image::RgbImage::new(2, 2).save(folder.path("rgb.png")).unwrap();
        let mut editor = folder.editor();
        edit(&mut editor);
        let error = editor.save().unwrap_err().to_string();
        assert!(error.contains(words) && editor.has_unsaved_work(), "{error}");
        assert_eq!(folder.read("scene.toml"), text);
    };
    let edit_mask = |editor: &mut Editor, edit: fn(&mut LightMask)| {
        let mut mask = *editor.scene().mask().unwrap();
        edit(&mut mask);
        editor.set(editor.nth(Kind::Mask, 0), mask).unwrap();
    };
    let mask = "[mask]\nname = 'night'\nsize = [8, 8]\ntexture = 'rgb.png'\n";
    refused(
        mask,
        &|it| edit_mask(it, |mask| mask.fill_light = Some(FillLight::new(1.0))),
        "four channels",
    );
    refused(
        &format!("{mask}to_distance = true"),
        &|it| edit_mask(it, |mask| mask.boundary = None),
        "night",
    );
    let add = |editor: &mut Editor| editor.add(Light::point([0.0; 3])).unwrap();
    refused("include = 'included.toml'\nlight = false", &add, "lamp 0");
}

#[test]
fn a_new_table_follows_the_last_of_its_kind_and_has_no_needless_key() {
    let text = saved(COMMENTED, |editor| {
        let zone = Zone::new(Transform::at([1.0, 0.0, 0.0]), [4.0, 3.0, 4.0]);
        editor.add(zone.with_name("a \"b\"\n[[c]]")).unwrap();
        editor.add(Light::point([0.0; 3]).with_intensity(8.0)).unwrap();
    });
    let zone =
        "[[zone]]\nname = \"\"\"\na \"b\"\n[[c]]\"\"\"\nposition = [1, 0, 0]\nsize = [4, 3, 4]\n";
    let light = "\n[[light]]\ntype = \"point\"\nposition = [0, 0, 0]\nintensity = 8\n";
    assert_eq!(text, COMMENTED.replace("# A barrel", &format!("{zone}\n# A barrel")) + light);
}

#[test]
fn a_zone_and_its_copy_keep_their_look() {
    let text = "[[look]]\nname = 'damp'\nblend = 2\nhaze.density = 1\n\n[[zone]]\nlook = 'damp'\n";
    let edited = saved(text, |editor| {
        editor.copy(editor.nth(Kind::Zone, 0)).unwrap();
        editor.edit_zone(0, |zone| zone.blend = 0.0);
        editor.edit_zone(1, |zone| zone.look.haze = None);
    });
    assert_eq!(edited, format!("{text}blend = 0\n\n[[zone]]\nlook = 'damp'\nhaze = false\n"));
}

#[test]
fn undoing_and_saving_again_gives_back_the_very_text() {
    let text = saved(COMMENTED, |editor| {
        editor.delete(editor.nth(Kind::Zone, 1)).unwrap();
        editor.edit_zone(0, |zone| zone.look.ambient = Vec3::ONE);
        editor.save().unwrap();
        assert!(!editor.has_unsaved_work());
        editor.undo().unwrap();
        assert!(editor.has_unsaved_work());
    });
    assert_eq!(text, COMMENTED);
}

/// Every way of writing a table, with looks, and with tables that merge across files.
const INCLUDED: &str = "
    look = [{ name = 'a', blend = 1, fog.end = 9, haze = { density = 0.1, billow = {} }, probes = {} }]
    zone = [{ look = 'a', min = [-1, -1, -1], max = [1, 1, 1] }, { fog = 'none' }]
    render = { exposure = 2, occlusion.radius = 3 }
    default_zone = { ambient = '#888', height_fog.level = 2 }
    mask.size = [8, 8]
    mask.resolution = [8, 8]
    mask.ground_fog.billow.size = 2
    mask.explored = {}
    mask.wall = [{ from = [0, 0], to = [1, 0] }]
";
const INCLUDING: &str = "
    include = 'included.toml'
    light = [{ type = 'directional', direction = [0, -1, 0] }]
    [[zone]]
    look = 'a'
    haze = false
    texture = 'capture'
    capture_at = [0, 0, 0]
    texture_lighting = true
    [mask]
    fill = 0.5
    [[zone]]
    shape = 'prism'
    points = [[0, 0], [4, 0], [0, 3]]
    heights = [0, 3]
    fog = 'inherit'
    rotation = [0.1, 0.2, 0.3, 0.4]
    [zone.haze.billow]
    size = 2
";
const PLAIN: &str = "
    [[light]]
    type = 'spot'
    position = [0, 1, 0]
    direction = [0, -1, 0]
    cone = [10, 20]
    [[mask]]
    size = [8, 8]
    resolution = [8, 8]
    [[mask.wall]]
    from = [0, 0]
    to = [1, 0]
    [[mask]]
    size = [8, 8]
    resolution = [8, 8]
    [mask.boundary.band]
    width = 1
    color = [1, 1, 1]
";

#[test]
fn any_edits_load_as_they_were_made() {
    for seed in 0..300 {
        let folder = Folder::with_scene([INCLUDING, PLAIN, ""][seed % 3]);
        folder.write("included.toml", INCLUDED);
        let (mut editor, rng) = (folder.editor(), &mut Rng::with_seed(seed as u64));
        for _ in 0..rng.usize(1..25) {
            edit_at_random(&mut editor, rng);
            if rng.u8(..8) == 0 {
                editor.save().unwrap();
            }
        }
        editor.save().unwrap();
        let texts = folder.read("included.toml") + &folder.read("scene.toml");
        assert_eq!(things(&folder.editor()), things(&editor), "seed {seed}:\n{texts}");
    }
}

/// In no order, since a copy is saved in its original's file.
fn things(editor: &Editor) -> Vec<String> {
    let kinds = [Kind::Settings, Kind::DefaultZone, Kind::Zone, Kind::Light, Kind::Mask];
    let mut things: Vec<_> = kinds
        .into_iter()
        .flat_map(|kind| editor.all(kind))
        .map(|(_, it)| format!("{it:?}"))
        .collect();
    for (number, (mask, _)) in editor.all(Kind::Mask).enumerate() {
        let walls = editor.walls_of(mask).map(|(_, it)| (number, it.from, it.to, it.height));
        things.extend(walls.map(|wall| format!("{wall:?}")));
    }
    things.sort();
    things
}

fn edit_at_random(editor: &mut Editor, rng: &mut Rng) {
    let kinds = [
        Kind::Settings,
        Kind::DefaultZone,
        Kind::Zone,
        Kind::Zone,
        Kind::Light,
        Kind::Mask,
        Kind::Wall,
    ];
    let ids: Vec<_> =
        kinds.into_iter().flat_map(|kind| editor.all(kind)).map(|(id, _)| id).collect();
    let id: Id = rng.choice(ids).unwrap();
    let mut thing = editor.get(id).unwrap().clone();
    match rng.u8(..12) {
        0 => editor.add(Zone::new(Transform::at(vector(rng)), [1.0; 3])),
        1 => editor.add(Light::spot(vector(rng), Vec3::X)),
        2 if thing.comes_and_goes() => editor.copy(id),
        3 if thing.comes_and_goes() => editor.delete(id),
        2 | 3 if thing.kind() == Kind::Mask => {
            editor.add_wall(id, Wall::new([0.0; 2], [rng.f32(), 1.0]))
        }
        4 => editor.undo(),
        5 => editor.redo(),
        _ => {
            change(&mut thing, rng);
            editor.set(id, thing)
        }
    }
    .unwrap();
    editor.end_step();
}

/// Often 0 or 1, which are many keys' defaults.
fn number(rng: &mut Rng) -> f32 {
    [0.0, 1.0, rng.f32()][rng.usize(..3)]
}

fn vector(rng: &mut Rng) -> Vec3 {
    if rng.bool() { Vec3::splat(number(rng)) } else { Vec3::new(rng.f32(), rng.f32(), rng.f32()) }
}

/// Switches it on or off, or changes it.
fn vary<T>(value: &mut Option<T>, first: T, rng: &mut Rng, change: impl FnOnce(&mut T, &mut Rng)) {
    match value {
        None => *value = Some(first),
        Some(_) if rng.bool() => *value = None,
        Some(value) => change(value, rng),
    }
}

fn change(thing: &mut Thing, rng: &mut Rng) {
    match thing {
        Thing::Settings(settings) => {
            settings.exposure = number(rng);
            settings.tonemap = [Tonemap::None, Tonemap::Neutral][rng.usize(..2)];
            vary(&mut settings.occlusion, Occlusion::default(), rng, |it, _| it.radius = 1.0);
        }
        Thing::DefaultZone(zone) => change_look(&mut zone.look, rng),
        Thing::Zone(zone) if rng.bool() && !zone.inherit_fog => change_look(&mut zone.look, rng),
        Thing::Zone(zone) => change_zone(zone, rng),
        Thing::Light(light) => {
            light.kind =
                [LightKind::Point, LightKind::Spot, LightKind::Directional][rng.usize(..3)];
            light.range = [f32::INFINITY, 10.0, 1e20][rng.usize(..3)];
            light.cone[1] = f32::from(rng.u8(20..=90)).to_radians();
            (light.position, light.light_mask) = (-vector(rng), rng.u32(..));
        }
        Thing::Mask(mask) => change_mask(mask, rng),
        Thing::Wall(wall) => wall.height = [f32::INFINITY, 2.0][rng.usize(..2)],
    }
}

fn change_look(look: &mut Look, rng: &mut Rng) {
    match rng.u8(..6) {
        0 => {
            look.fog = [Fog::NONE, Fog::default(), Fog::new(vector(rng), 1.0, 2.0)][rng.usize(..3)]
        }
        1 => {
            vary(&mut look.height_fog, HeightFog::default(), rng, |it, rng| it.level = number(rng))
        }
        2 => vary(&mut look.ambient_ground, Vec3::ZERO, rng, |it, rng| *it = vector(rng)),
        3 => look.ambient = vector(rng),
        _ => vary(&mut look.haze, Haze::default(), rng, |haze, rng| {
            haze.density = vector(rng);
            vary(&mut haze.billow, HazeBillow::default(), rng, |it, rng| it.wind = vector(rng));
        }),
    }
}

fn change_zone(zone: &mut Zone, rng: &mut Rng) {
    match rng.u8(..8) {
        0 => zone.transform.rotation = tidy::rotation_of((vector(rng) * 360.0).round()),
        1 => zone.transform.rotation = Quat::from_rotation_x(rng.f32()),
        2 if zone.shape == ZoneShape::Box => zone.bounds = Aabb::new(-vector(rng), vector(rng)),
        2 => {
            let corners = (0..rng.u8(3..12)).map(|it| Vec2::from_angle(f32::from(it) / 2.0));
            *zone = zone.clone().with_shape(Prism::new(corners, [0.0, 1.0]).unwrap());
        }
        3 => vary(&mut zone.probes, Probes::default(), rng, |it, _| it.rays += 1),
        4 => vary(&mut zone.capture_at, zone.bounds.center(), rng, |it, rng| *it = vector(rng)),
        5 => {
            zone.inherit_fog ^= true;
            (zone.look.fog, zone.look.height_fog) = Default::default();
        }
        6 => zone.name = rng.bool().then(|| "hall".into()),
        _ => (zone.blend, zone.enabled, zone.parallax) = (number(rng), rng.bool(), rng.bool()),
    }
}

fn change_mask(mask: &mut LightMask, rng: &mut Rng) {
    match rng.u8(..5) {
        0 => (mask.center.x, mask.size.y) = (number(rng), 1.0 + number(rng)),
        1 => vary(&mut mask.ground_fog, GroundFog::default(), rng, |it, _| it.billow = None),
        2 => vary(&mut mask.fog, DarkFog::default(), rng, |it, rng| {
            it.end = rng.bool().then_some(9.0)
        }),
        3 => vary(&mut mask.boundary, Boundary::default(), rng, |it, rng| {
            vary(&mut it.band, Band::new(1.0, [0.0; 3]), rng, |it, rng| it.opacity = number(rng));
        }),
        _ => mask.fill = number(rng),
    }
}
