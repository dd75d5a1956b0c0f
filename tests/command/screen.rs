//! A virtual X screen, and a program in a window on it.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;

use crate::{run::Run, support::repository};

/// Ample for a cold shader cache on a busy machine. Only a failure waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub type Rgb = [u8; 3];
/// Of the bare screen.
pub const WHITE: Rgb = [255; 3];

/// It ends with the test, whatever the outcome.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Screen {
    _server: Process,
    pub display: String,
    folder: TempDir,
}

impl Screen {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -screen 0 1024x600x24 -wr -noreset -nolisten tcp".split(' '));
        command.arg("-fbdir").arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(command.spawn().expect("Xvfb is installed by scripts/test"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb starts").unwrap());
        Self { _server: server, display, folder }
    }

    /// The pixels of a rectangle, from the XWD file that the server draws in.
    pub fn pixels(&self, [left, top]: [usize; 2], [width, height]: [usize; 2]) -> Vec<Rgb> {
        let file = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let word = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]) as usize;
        let (header_bytes, row_bytes, palette_bytes) = (word(0), word(12), 12 * word(19));
        let rows = file[header_bytes + palette_bytes..].chunks(row_bytes).skip(top).take(height);
        let pixels = rows.flat_map(|row| &row.as_chunks().0[left..left + width]);
        pixels.map(|&[blue, green, red, _]| [red, green, blue]).collect()
    }

    fn xdotool(&self, line: &str) -> Command {
        let mut command = Command::new("xdotool");
        command.args(line.split(' ')).env("DISPLAY", &self.display);
        command
    }
}

// Fields drop in order.
pub struct App {
    process: Process,
    window: String,
    pub screen: Screen,
}

impl App {
    /// Returns once its window has the keyboard. The window is at the top left.
    pub fn open(command: &mut Command) -> Self {
        let screen = Screen::new();
        let told = File::create(screen.folder.path().join("told")).unwrap();
        command.env("DISPLAY", &screen.display).env("WINIT_X11_SCALE_FACTOR", "1");
        let process = Process(command.stderr(told).spawn().unwrap());
        let mut app = Self { process, window: String::new(), screen };
        let search = |app: &Self| {
            let found = app.screen.xdotool("search --onlyvisible --name zonelight").output();
            String::from_utf8(found.expect("xdotool is installed by scripts/test").stdout).unwrap()
        };
        app.wait_for("a window", |app| !search(app).is_empty());
        app.window = search(&app).trim().into();
        app.xdotool("windowmove WINDOW 0 0 windowfocus --sync WINDOW");
        app
    }

    pub fn xdotool(&self, line: &str) {
        self.screen.xdotool(&line.replace("WINDOW", &self.window)).exits(0);
    }

    pub fn title(&self) -> String {
        let [printed, _] = self.screen.xdotool(&format!("getwindowname {}", self.window)).exits(0);
        printed.trim().into()
    }

    /// All of its standard error so far.
    pub fn told(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.screen.folder.path().join("told")).unwrap()).into()
    }

    #[track_caller]
    pub fn wait_for(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_so(self) {
            let exit = self.process.0.try_wait().unwrap();
            assert!(exit.is_none(), "it ended before {what}, with {exit:?}:\n{}", self.told());
            assert!(start.elapsed() < PATIENCE, "waited in vain for {what}:\n{}", self.told());
            thread::sleep(Duration::from_millis(30));
        }
    }

    /// Waits until a rectangle holds more than bare screen and an unpainted window.
    #[track_caller]
    pub fn wait_for_paint(&mut self, origin: [usize; 2], size: [usize; 2]) {
        self.wait_for(&format!("paint at {origin:?}"), |app| {
            app.screen.pixels(origin, size).iter().any(|&it| it != WHITE && it != [0; 3])
        });
    }

    /// Waits until half a second passes in which it takes next to no processor time.
    #[track_caller]
    pub fn wait_for_rest(&mut self) {
        self.wait_for("it to rest", |app| {
            let before = app.processor_ticks();
            thread::sleep(Duration::from_millis(500));
            app.processor_ticks() - before <= 1
        });
    }

    /// Hundredths of a second, over all its threads: `utime` and `stime` in proc_pid_stat(5).
    fn processor_ticks(&self) -> u64 {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.process.0.id())).unwrap();
        let after_name = stat.rsplit(") ").next().unwrap().split(' ');
        after_name.skip(11).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    /// Presses Esc, and expects success with nothing from validation.
    #[track_caller]
    pub fn quit(mut self) {
        self.xdotool("windowfocus --sync WINDOW key Escape");
        let start = Instant::now();
        while self.process.0.try_wait().unwrap().is_none() {
            assert!(start.elapsed() < PATIENCE, "Esc did not end it:\n{}", self.told());
            thread::sleep(Duration::from_millis(30));
        }
        let (status, told) = (self.process.0.wait().unwrap(), self.told());
        assert!(status.success() && !told.contains("validation reported"), "{status}:\n{told}");
    }
}

/// Builds it, since Cargo does not build examples for a test that is run by name.
pub fn example(name: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--example", name, "--message-format=json"]).current_dir(repository(""));
    let [messages, _] = cargo.exits(0);
    let messages = messages.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut built = messages.filter(|message| message["target"]["name"] == name);
    built.find_map(|message| message["executable"].as_str().map(PathBuf::from)).unwrap()
}
