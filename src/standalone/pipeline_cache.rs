//! A device's `VkPipelineCache`, kept on disk between runs. No failure here is an error: it only
//! means that pipelines are compiled again.

use std::{
    env, fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
    process,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use ash::vk;

/// The environment variable that names another folder, or is `off`.
const FOLDER_VARIABLE: &str = "ZONELIGHT_PIPELINE_CACHE";
/// Drivers never evict, so a larger file is left unread and then replaced.
const MOST_BYTES: u64 = 256 << 20;

#[derive(Default)]
pub struct PipelineCache {
    /// Null by default, or if the driver would make none.
    pub raw: vk::PipelineCache,
    path: Option<PathBuf>,
    /// Part of the checksum, so that another driver's file is refused like a damaged one.
    driver: (u32, [u8; vk::UUID_SIZE]),
    saved_bytes: AtomicUsize,
}

impl PipelineCache {
    pub fn load(device: &ash::Device, properties: &vk::PhysicalDeviceProperties) -> Self {
        let name = format!("pipelines-{:x}-{:x}.bin", properties.vendor_id, properties.device_id);
        let path = folder().map(|folder| folder.join(name));
        let driver = (properties.driver_version, properties.pipeline_cache_uuid);
        let data = path.as_ref().and_then(|path| read(path, driver)).unwrap_or_default();
        let create = |data: &[u8]| {
            let info = vk::PipelineCacheCreateInfo::default().initial_data(data);
            // SAFETY: the data is empty, or this driver wrote it.
            unsafe { device.create_pipeline_cache(&info, None) }
        };
        let raw = create(&data).or_else(|_| create(&[])).unwrap_or_default();
        Self { raw, path, driver, saved_bytes: data.len().into() }
    }

    /// Writes the file if the cache's size has changed. `device` is the one that it was loaded on.
    pub fn save(&self, device: &ash::Device) {
        let Some(path) = &self.path else { return };
        if self.raw != vk::PipelineCache::null()
            // SAFETY: the cache is this device's, and Vulkan synchronizes its use.
            && let Ok(data) = unsafe { device.get_pipeline_cache_data(self.raw) }
            && self.saved_bytes.swap(data.len(), Relaxed) != data.len()
            && let Err(error) = write(path, self.driver, &data)
        {
            log::info!("pipelines are not saved in {}: {error}", path.display());
        }
    }
}

/// The one that the environment names, or else one in the user's cache folder.
fn folder() -> Option<PathBuf> {
    if let Some(chosen) = env::var_os(FOLDER_VARIABLE).filter(|chosen| !chosen.is_empty()) {
        return (chosen != "off").then(|| chosen.into());
    }
    let absolute = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let caches = match env::consts::OS {
        "windows" => absolute("LOCALAPPDATA")?,
        "macos" => absolute("HOME")?.join("Library/Caches"),
        _ => absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")))?,
    };
    Some(caches.join("zonelight"))
}

/// The data's length and checksum. Drivers trust what they are given, and some crash on damage.
fn header(driver: impl Hash, data: &[u8]) -> [u8; 16] {
    let mut checksum = DefaultHasher::new();
    (driver, data).hash(&mut checksum);
    bytemuck::cast([data.len() as u64, checksum.finish()])
}

fn read(path: &Path, driver: impl Hash) -> Option<Vec<u8>> {
    fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= MOST_BYTES)?;
    let bytes = fs::read(path).ok()?;
    let (stored, data) = bytes.split_first_chunk()?;
    (*stored == header(driver, data)).then(|| data.to_vec())
}

/// Renames a finished file over the old one, which another program may be reading.
fn write(path: &Path, driver: impl Hash, data: &[u8]) -> io::Result<()> {
    // The devices of one process would use the same temporary name.
    static WRITING: Mutex<()> = Mutex::new(());
    let _writing = WRITING.lock();
    let unfinished = path.with_extension(process::id().to_string());
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(&unfinished, [&header(driver, data), data].concat())
        .and_then(|()| fs::rename(&unfinished, path))
        .inspect_err(|_| drop(fs::remove_file(&unfinished)))
}
