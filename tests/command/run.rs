//! Runs the command in a folder of its own.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;
use zonelight::Texture;

use crate::support::load_picture;

pub const YARD: &str = include_str!("yard.toml");
/// It needs few shaders, and so draws soon.
pub const CUBE: &str = "
[render]
size = [32, 24]
antialias = false
tonemap = 'none'

[default_zone]
ambient = [1, 1, 1]

[[object]]
mesh = 'cube'
color = [1, 0, 0]
";

/// It starts with `yard.toml` and `cube.toml` in it.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("yard.toml", YARD);
        folder.write("cube.toml", CUBE);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn picture(&self, name: &str) -> Texture {
        load_picture(self.path(name))
    }

    /// In order, with hidden files.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// With no display. The words of `line` are its arguments.
    pub fn command(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(line.split_whitespace()).current_dir(&self.0);
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("RUST_LOG");
        command
    }

    pub fn zonelight(&self, line: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_zonelight"), line)
    }

    /// Each line of a page that starts with `zonelight`, in a `sh` block.
    pub fn run_commands_in(&self, page: &str) {
        let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
        let lines = blocks.flat_map(str::lines).filter_map(|line| line.strip_prefix("zonelight "));
        assert!(lines.clone().next().is_some(), "the page has no command");
        for line in lines {
            self.zonelight(line).succeeds();
        }
    }
}

pub trait Run {
    /// Returns what it printed, and what it told on standard error.
    fn exits(&mut self, code: i32) -> [String; 2];

    /// Has no warning. Returns what it printed.
    #[track_caller]
    fn succeeds(&mut self) -> String {
        let [printed, told] = self.exits(0);
        assert!(!told.contains("warning:") && !told.contains("zonelight"), "{told}");
        printed
    }

    /// Exits 1 with one error, which holds each of `parts`.
    #[track_caller]
    fn refuses(&mut self, parts: &[&str]) {
        let [_, told] = self.exits(1);
        assert_eq!(told.lines().filter(|line| line.starts_with("error: ")).count(), 1, "{told}");
        parts.iter().for_each(|part| assert!(told.contains(part), "no {part:?} in: {told}"));
    }

    /// Hides the Vulkan layers that are installed, but for any that `VK_LAYER_PATH` names.
    fn without_system_layers(&mut self) -> &mut Self;
}

impl Run for Command {
    #[track_caller]
    fn exits(&mut self, code: i32) -> [String; 2] {
        let output = self.output().unwrap_or_else(|error| panic!("{self:?}: {error}"));
        let [printed, told] =
            [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
        assert_eq!(output.status.code(), Some(code), "{self:?}\n{printed}{told}");
        [printed, told]
    }

    fn without_system_layers(&mut self) -> &mut Self {
        // The loader looks for drivers in the same folders, so a copy of them holds those alone.
        let data = self.get_current_dir().unwrap().join("data");
        fs::create_dir_all(data.join("vulkan/icd.d")).unwrap();
        let folders = ["/etc", "/usr/share", "/usr/local/share"]
            .map(|root| fs::read_dir(Path::new(root).join("vulkan/icd.d")));
        for driver in folders.into_iter().flatten().flatten().flatten() {
            fs::copy(driver.path(), data.join("vulkan/icd.d").join(driver.file_name())).unwrap();
        }
        self.env("XDG_DATA_DIRS", &data).env("XDG_DATA_HOME", &data)
    }
}
