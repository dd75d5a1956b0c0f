//! The viewer and the game in real windows, under validation.

use std::{env, fs, process::Command, sync::Arc, thread, time::Duration};

use winit::{event_loop::EventLoop, platform::x11::EventLoopBuilderExtX11};
use zonelight::{
    RenderError, TexelFormat, Texture,
    assets::{SceneFile, save_picture},
    standalone::{Shot, Window},
};

use crate::{
    run::{CUBE, Folder, Run},
    screen::{App, Rgb, Screen, WHITE, example},
    support::validated,
};

const RED: Rgb = [255, 0, 0];
const GREEN: Rgb = [0, 255, 0];
const BLACK: Rgb = [0; 3];
/// Of a viewer of 800x400, whose panel covers the right 240.
const MIDDLE: [usize; 2] = [400, 200];

fn viewer(folder: &Folder) -> App {
    let line = "view cube.toml --size 800x400 --validate";
    let mut app = App::open(&mut folder.zonelight(line));
    app.xdotool("mousemove 1000 590");
    wait_for_color(&mut app, MIDDLE, RED);
    app
}

fn is_color(pixel: Rgb, color: Rgb) -> bool {
    pixel.iter().zip(color).all(|(got, want)| got.abs_diff(want) < 70)
}

fn shows_error(app: &App) -> bool {
    app.screen.pixels([12, 12], [300, 4]).contains(&[255, 128, 118])
}

fn save_mask(folder: &Folder, name: &str, lit: u8) {
    fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    let mask = Texture::flat([1, 1], TexelFormat::R8, &[lit]).unwrap();
    save_picture(folder.path(name), &mask).unwrap();
}

#[track_caller]
fn wait_for_color(app: &mut App, place: [usize; 2], color: Rgb) {
    let what = format!("{color:?} at {place:?}");
    app.wait_for(&what, |app| is_color(app.screen.pixels(place, [1, 1])[0], color));
}

/// Moves, resizes and minimises a window, and leaves it at 100, 100 with a size of 900x480.
fn manhandle(app: &mut App) {
    app.xdotool("windowsize --sync WINDOW 331 177 windowmove --sync WINDOW 600 410");
    app.wait_for_paint([600, 410], [331, 177]);
    // X has no window of zero size. It minimises by unmapping.
    for change in ["windowsize --sync WINDOW 1 1", "windowunmap --sync WINDOW"] {
        app.xdotool(change);
        thread::sleep(Duration::from_millis(300));
    }
    assert!(app.screen.pixels([0, 0], [1024, 600]).iter().all(|&pixel| pixel == WHITE));
    app.xdotool("windowmove WINDOW 100 100 windowmap --sync WINDOW");
    for step in 1..=8 {
        app.xdotool(&format!("windowsize WINDOW {} {}", 100 + step * 100, step * 60));
    }
    app.wait_for_paint([900, 100], [100, 480]);
    app.wait_for_paint([100, 520], [900, 60]);
}

#[test]
fn the_viewer_flies_and_survives_whatever_is_done_to_its_window() {
    let folder = Folder::new();
    let mut app = viewer(&folder);
    let has_panel = |app: &App| app.screen.pixels([798, 398], [1, 1])[0][2] > 10;
    assert!(has_panel(&app));
    app.xdotool("key h");
    app.wait_for("the panel to hide", |app| !has_panel(app));
    app.xdotool("key h key 3");
    wait_for_color(&mut app, MIDDLE, WHITE);
    app.xdotool("key 1");
    wait_for_color(&mut app, MIDDLE, RED);

    app.xdotool("keydown a");
    wait_for_color(&mut app, MIDDLE, BLACK);
    app.xdotool("keyup a key r");
    wait_for_color(&mut app, MIDDLE, RED);
    app.xdotool("mousemove 400 100 mousedown 1");
    for x in [350, 300, 200, 100] {
        app.xdotool(&format!("sleep 0.1 mousemove {x} 100"));
    }
    wait_for_color(&mut app, MIDDLE, BLACK);
    app.xdotool("mouseup 1 mousemove 1020 590 key r key F12");
    app.wait_for("word of RenderDoc", |app| app.told().contains("warning: RenderDoc is "));

    manhandle(&mut app);
    wait_for_color(&mut app, [550, 340], RED);
    app.quit();
}

#[test]
fn the_viewer_keeps_the_last_good_scene_until_the_file_is_mended() {
    let folder = Folder::new();
    let mut app = viewer(&folder);
    assert!(!shows_error(&app));

    folder.write("cube.toml", format!("{CUBE}colour = 1"));
    app.wait_for("the error", shows_error);
    assert!(app.told().contains("error: cube.toml:13: object[0].colour"), "{}", app.told());
    wait_for_color(&mut app, MIDDLE, RED);

    // As an editor saves: a new file takes the old one's place.
    let green = CUBE.replace("[1, 0, 0]", "[0, 1, 0]");
    folder.write("cube.toml~", &green);
    fs::rename(folder.path("cube.toml~"), folder.path("cube.toml")).unwrap();
    wait_for_color(&mut app, MIDDLE, GREEN);
    app.wait_for("the error to go", |app| !shows_error(app));

    folder.write("cube.toml", "");
    app.wait_for("the error", shows_error);
    assert!(app.told().contains("error: cube.toml: the file is empty"), "{}", app.told());
    wait_for_color(&mut app, MIDDLE, GREEN);

    // A file that it names is watched too, even before it exists.
    fs::create_dir(folder.path("art")).unwrap();
    folder.write("cube.toml", green + "[mask]\ntexture = 'art/mask.png'\nsize = [9, 9]\nfill = 0");
    app.wait_for("the error", |app| app.told().contains("art/mask.png"));
    for (lit, color) in [(0u8, BLACK), (255, GREEN)] {
        save_mask(&folder, "art/mask.png", lit);
        wait_for_color(&mut app, MIDDLE, color);
    }
    assert!(app.told().matches("reloaded").count() <= 4, "its own reading is no save");
    app.quit();
}

#[test]
fn the_viewer_follows_folders_that_are_deleted_and_made_again() {
    let folder = Folder::new();
    let scene = format!("{CUBE}[mask]\ntexture = 'art/night/mask.png'\nsize = [9, 9]\nfill = 0");
    let export = |level: &str, lit| {
        folder.write(&format!("{level}/cube.toml"), &scene);
        save_mask(&folder, &format!("{level}/art/night/mask.png"), lit);
    };
    export("level", 255);
    let mut command = folder.zonelight("view cube.toml --size 800x400 --validate");
    let mut app = App::open(command.current_dir(folder.path("level")));
    wait_for_color(&mut app, MIDDLE, RED);

    // The last is the viewer's own working folder.
    for deleted in ["level/art/night", "level/art", "level"] {
        fs::remove_dir_all(folder.path(deleted)).unwrap();
        app.wait_for("the error", shows_error);
        if deleted == "level" {
            export("level", 255);
        }
        for (lit, color) in [(0, BLACK), (255, RED)] {
            save_mask(&folder, "level/art/night/mask.png", lit);
            wait_for_color(&mut app, MIDDLE, color);
        }
    }

    export("new", 0);
    fs::rename(folder.path("level/art"), folder.path("old")).unwrap();
    fs::rename(folder.path("new/art"), folder.path("level/art")).unwrap();
    wait_for_color(&mut app, MIDDLE, BLACK);
    app.quit();
}

#[test]
fn the_viewer_rests_while_it_is_unmapped_and_comes_back_with_the_newest_scene() {
    let folder = Folder::new();
    let mut app = viewer(&folder);
    app.xdotool("windowunmap --sync WINDOW");
    app.wait_for_rest();
    folder.write("cube.toml", CUBE.replace("[1, 0, 0]", "[0, 1, 0]"));
    app.wait_for("the reload", |app| app.told().contains("reloaded"));
    app.wait_for_rest();
    app.xdotool("windowmap --sync WINDOW");
    wait_for_color(&mut app, MIDDLE, GREEN);
    app.quit();
}

#[test]
fn a_zone_is_added_dragged_undone_and_saved_and_the_file_draws_the_same_picture() {
    // 20 pixels to the metre, from straight above. A new zone is darker than the floor.
    let scene = "# A floor.
render = { zoning = 'pixel', tonemap = 'none' }
camera = { position = [0, 9, 0], target = [0, 0, 0], ortho_height = 20 }
default_zone.ambient = [0, 1, 0] # green
object = [{ mesh = 'plane', scale = 50 }]
";
    let (shade, folder) = ([80; 3], Folder::new());
    folder.write("floor.toml", scene);
    let mut app = App::open(&mut folder.zonelight("view floor.toml --size 800x400 --validate"));
    let step = |app: &mut App, line: &str| {
        app.xdotool(line);
        app.wait_for_rest();
    };
    wait_for_color(&mut app, MIDDLE, GREEN);

    step(&mut app, "key b");
    step(&mut app, "mousemove 200 200 click 1");
    wait_for_color(&mut app, [175, 175], shade);
    assert_eq!(app.title(), "*floor.toml - zonelight");
    // By the arrow of x, and then by the knob in the middle.
    step(&mut app, "mousemove 250 200 mousedown 1 mousemove 350 200 mouseup 1");
    wait_for_color(&mut app, [275, 175], shade);
    step(&mut app, "mousemove 300 200 mousedown 1");
    step(&mut app, "mousemove 300 300");
    step(&mut app, "mousemove 400 300 mouseup 1");
    wait_for_color(&mut app, [375, 275], shade);
    wait_for_color(&mut app, [275, 175], GREEN);
    step(&mut app, "key ctrl+z");
    wait_for_color(&mut app, [275, 175], shade);

    step(&mut app, "key Escape");
    app.wait_for("the question", |app| app.told().contains("there is unsaved work"));
    step(&mut app, "key Escape");
    assert_eq!(fs::read_to_string(folder.path("floor.toml")).unwrap(), scene);
    app.xdotool("key ctrl+s mousemove 1000 590 key h");
    app.wait_for("the save", |app| app.title() == "floor.toml - zonelight");
    let zone = "\n[[zone]]\nname = \"box-1\"\nposition = [-5, 1.45, 0]\nsize = [4, 3, 4]\n";
    assert_eq!(fs::read_to_string(folder.path("floor.toml")).unwrap(), format!("{scene}{zone}"));

    folder.zonelight("render floor.toml -o floor.png --size 800x400 --validate").succeeds();
    let picture = folder.picture("floor.png");
    let drawn: Vec<_> =
        picture.bytes().as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    app.wait_for("the file's picture", |app| app.screen.pixels([0, 0], [800, 400]) == drawn);
    assert!(!app.told().contains("reloaded"), "{}", app.told());
    app.quit();
}

#[test]
fn the_viewer_draws_only_while_something_changes() {
    let folder = Folder::new();
    let mut app = viewer(&folder);
    app.wait_for_rest();
    folder.write("cube.toml", CUBE.replace("[1, 0, 0]", "[0, 1, 0]"));
    wait_for_color(&mut app, MIDDLE, GREEN);
    app.wait_for_rest();

    let mist = "haze = { color = [1, 0, 1], density = 1, billow = { size = 1, wind = [3, 0] } }";
    folder.write("cube.toml", format!("[default_zone]\n{mist}\n[[object]]\nmesh = 'cube'"));
    for _ in 0..4 {
        let before = app.screen.pixels(MIDDLE, [20, 20]);
        app.wait_for("the mist to drift", |app| app.screen.pixels(MIDDLE, [20, 20]) != before);
    }
    app.quit();
}

#[test]
fn the_viewer_bakes_behind_a_live_window() {
    let folder = Folder::new();
    let endless = "[[zone]]\nambient = [1, 1, 1]\nprobes = { spacing = 0.5, rays = 65536 }";
    folder.write("cube.toml", format!("{CUBE}{endless}"));
    let mut app = viewer(&folder);
    app.xdotool("key 3");
    wait_for_color(&mut app, MIDDLE, WHITE);

    folder.write("cube.toml", format!("{CUBE}[[zone]]\nsize = [2, 2, 2]\nprobes.rays = 16"));
    app.wait_for("the reload", |app| app.told().contains("reloaded"));
    app.xdotool("key ctrl+b");
    app.wait_for("the bake", |app| app.told().contains("baked into cube.toml.bake"));
    app.quit();
    assert!(folder.zonelight("bake cube.toml").succeeds().contains("up to date"));
}

#[test]
fn the_game_survives_whatever_is_done_to_its_window() {
    let folder = Folder::new();
    let mut app = App::open(&mut folder.command(example("game"), "--size 320x180 --validate"));
    app.wait_for_paint([0, 0], [320, 180]);
    app.xdotool("keydown w");
    let before = app.screen.pixels([0, 0], [320, 180]);
    app.wait_for("the picture to change", |app| app.screen.pixels([0, 0], [320, 180]) != before);
    app.xdotool("keyup w windowunmap --sync WINDOW");
    app.wait_for_rest();
    app.xdotool("windowmap --sync WINDOW");
    app.wait_for_paint([0, 0], [320, 180]);
    manhandle(&mut app);
    app.quit();
}

#[test]
fn an_army_marches_where_its_player_clicks() {
    let folder = Folder::new();
    let mut app = App::open(&mut folder.command(example("fog_of_war"), ""));
    app.xdotool("windowsize --sync WINDOW 400 240");
    // The road before the blue team's gate.
    let is_crowded = |app: &App| {
        let is_blue = |[red, green, blue]: [u8; 3]| blue > 150 && red < 90 && green < 140;
        app.screen.pixels([145, 105], [30, 30]).into_iter().any(is_blue)
    };
    app.wait_for_paint([0, 0], [400, 240]);
    assert!(!is_crowded(&app));
    app.xdotool("mousemove 170 120 key space click 3");
    app.wait_for("the army to arrive", is_crowded);
    app.quit();
}

/// What X cannot do to a program from outside. winit reads its display from the environment, so
/// the test runs itself again, with one.
#[test]
fn a_window_rests_at_zero_size_and_outlives_a_refused_frame() {
    const INSIDE: &str = "ZONELIGHT_TEST_HAS_SCREEN";
    if env::var_os(INSIDE).is_none() {
        let (screen, mut command) = (Screen::new(), Command::new(env::current_exe().unwrap()));
        command.arg("a_window_rests_at_zero_size").env(INSIDE, "1").env("DISPLAY", &screen.display);
        let [printed, _] = command.exits(0);
        return assert!(printed.contains("1 passed"), "{printed}");
    }

    let events = EventLoop::builder().with_x11().with_any_thread(true).build().unwrap();
    let size = winit::dpi::PhysicalSize::new(64, 48);
    #[expect(deprecated, reason = "this window handles no events")]
    let window =
        events.create_window(winit::window::Window::default_attributes().with_inner_size(size));
    let mut window = Window::new(Arc::new(window.unwrap()), validated()).unwrap();
    let file = SceneFile::parse(CUBE, ".").unwrap();
    let (scene, shot) = (&file.scene, Shot::new(file.camera));

    for (size, is_shown) in [([0, 0], false), ([64, 48], true), ([64, 0], false), ([64, 48], true)]
    {
        for scale in [1.0, 0.5, 0.01, 1.0] {
            assert_eq!(window.draw(scene, &shot.with_scale(scale), size).unwrap(), is_shown);
        }
    }
    let refused = window.draw(scene, &Shot::new(file.camera.with_far(0.0)), [64, 48]);
    assert!(matches!(refused, Err(RenderError::Invalid(_))), "{refused:?}");
    assert!(window.draw(scene, &shot, [64, 48]).unwrap());
    assert!(window.stats().passes.iter().any(|pass| pass.name == "resolve"));
    window.close().unwrap();
}
