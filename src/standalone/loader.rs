//! Finds the system's Vulkan loader.

use std::{
    env,
    path::{Path, PathBuf},
};

use crate::error::RenderError;

pub const INSTALL_A_DRIVER: &str = if cfg!(target_vendor = "apple") {
    "Install the Vulkan SDK, or with Homebrew: brew install vulkan-loader molten-vk."
} else {
    "Install your GPU's Vulkan driver, or a software one \
    (on Debian and Ubuntu: apt install libvulkan1 mesa-vulkan-drivers)."
};

/// As [`ash::Entry::load`], but on macOS it also looks where the Vulkan SDK and Homebrew put the
/// loader, since the system does not.
pub fn load_vulkan() -> Result<ash::Entry, RenderError> {
    let sdk = env::var_os("VULKAN_SDK").map(PathBuf::from);
    // SAFETY: the system's Vulkan loader is trusted to be one.
    let found = unsafe { ash::Entry::load() };
    let found = found.or_else(|error| load_first(&other_paths(env::consts::OS, sdk)).ok_or(error));
    found.map_err(|error| {
        let text = format!("no Vulkan loader was found ({error}). {INSTALL_A_DRIVER}");
        RenderError::Unsupported(text)
    })
}

/// Where a system's loader may be, outside its search path. The likeliest to be meant is first.
fn other_paths(system: &str, sdk: Option<PathBuf>) -> Vec<PathBuf> {
    if system != "macos" {
        return Vec::new();
    }
    // Homebrew's on Apple silicon, and then the one that it shares with the SDK's global install.
    let prefixes = ["/opt/homebrew", "/usr/local"].map(Path::new);
    // A relative path would load a library from whatever the working folder is.
    let sdk = sdk.as_deref().filter(|sdk| sdk.has_root());
    sdk.into_iter().chain(prefixes).map(|prefix| prefix.join("lib/libvulkan.1.dylib")).collect()
}

fn load_first(paths: &[PathBuf]) -> Option<ash::Entry> {
    // SAFETY: a library that was installed under the loader's name is trusted to be one.
    paths.iter().find_map(|path| unsafe { ash::Entry::load_from(path) }.ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn macos_looks_in_the_sdk_and_then_where_homebrew_installs() {
        let expected = ["/sdk/macOS", "/opt/homebrew", "/usr/local"]
            .map(|prefix| PathBuf::from(format!("{prefix}/lib/libvulkan.1.dylib")));
        assert_eq!(other_paths("macos", Some("/sdk/macOS".into())), expected);
        assert_eq!(other_paths("macos", Some("".into())), expected[1..]);
        assert_eq!(other_paths("macos", None), expected[1..]);
        assert!(other_paths("linux", Some("/sdk".into())).is_empty());
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_missing_or_broken_loader_is_passed_over() {
        let folder = tempfile::tempdir().unwrap();
        let [missing, broken] = ["missing", "broken"].map(|name| folder.path().join(name));
        std::fs::write(&broken, "built for another processor").unwrap();
        let paths = [missing, broken, "libvulkan.so.1".into()];
        assert!(load_first(&paths[..2]).is_none());
        assert!(load_first(&paths).is_some());
    }
}
