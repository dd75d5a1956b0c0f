//! KTX2 and DDS files, laid out by hand from their specifications.

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

#[derive(Clone, Default)]
pub struct Ktx2 {
    /// A `VkFormat`.
    pub format: u32,
    /// A depth of 0 is flat.
    pub size: [u32; 3],
    pub layers: u32,
    pub cube: bool,
    pub srgb: bool,
    pub zstd: bool,
    pub metadata: Vec<(&'static str, &'static str)>,
    pub texels: Vec<u8>,
    /// The levels after the first.
    pub mipmaps: Vec<Vec<u8>>,
}

impl Ktx2 {
    pub fn new(format: zonelight::ash::vk::Format, size: [u32; 3], texels: &[u8]) -> Self {
        Self { format: format.as_raw() as u32, size, texels: texels.into(), ..Self::default() }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let level_count = 1 + self.mipmaps.len() as u32;
        let descriptor_start = 80 + 24 * level_count;
        let transfer = if self.srgb { 2 } else { 1 };
        let descriptor = words(&[28, 0, 24 << 16 | 2, transfer << 16 | 1 << 8 | 1, 0, 0, 0]);
        let mut metadata = Vec::new();
        for (key, value) in &self.metadata {
            let pair = format!("{key}\0{value}\0");
            metadata.extend(words(&[pair.len() as u32]).into_iter().chain(pair.bytes()));
            metadata.resize(metadata.len().next_multiple_of(4), 0);
        }
        let metadata_start = descriptor_start + descriptor.len() as u32;
        let levels_start = metadata_start + metadata.len() as u32;
        // The smallest level lies first, and is listed last.
        let (mut index, mut levels) = (Vec::new(), Vec::new());
        for texels in self.mipmaps.iter().rev().chain([&self.texels]) {
            let level = match self.zstd {
                true => ruzstd::encoding::compress_to_vec(
                    &texels[..],
                    ruzstd::encoding::CompressionLevel::Fastest,
                ),
                false => texels.clone(),
            };
            let start = levels_start + levels.len() as u32;
            index.insert(0, words(&[start, 0, level.len() as u32, 0, texels.len() as u32, 0]));
            levels.extend(level);
        }
        let (faces, scheme) = (if self.cube { 6 } else { 1 }, if self.zstd { 2 } else { 0 });
        [
            b"\xABKTX 20\xBB\r\n\x1A\n".to_vec(),
            words(&[self.format, 1]),
            words(&self.size),
            words(&[self.layers, faces, level_count, scheme]),
            words(&[descriptor_start, descriptor.len() as u32]),
            words(&[metadata_start, metadata.len() as u32, 0, 0, 0, 0]),
            index.concat(),
            descriptor,
            metadata,
            levels,
        ]
        .concat()
    }
}

#[derive(Clone, Copy)]
pub enum DdsFormat {
    Code(&'static [u8; 4]),
    /// Flags, bits a texel, and the masks of red, green, blue and alpha.
    Masks([u32; 6]),
    Dxgi(u32),
}

#[derive(Clone)]
pub struct Dds {
    pub format: DdsFormat,
    /// A depth of 0 is flat.
    pub size: [u32; 3],
    pub levels: u32,
    pub cube: bool,
    pub texels: Vec<u8>,
}

impl Dds {
    pub fn new(format: DdsFormat, size: [u32; 3], texels: &[u8]) -> Self {
        Self { format, size, levels: 1, cube: false, texels: texels.into() }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let [width, height, depth] = self.size;
        let flags = 0x2_1007 | if depth > 0 { 0x80_0000 } else { 0 };
        let caps = if self.cube { 0xFE00 } else { 0 } | if depth > 0 { 0x20_0000 } else { 0 };
        let coded = |code: &[u8; 4]| [4, u32::from_le_bytes(*code), 0, 0, 0, 0, 0];
        let (pixels, extension) = match self.format {
            DdsFormat::Code(code) => (coded(code), vec![]),
            DdsFormat::Masks([flags, bits, r, g, b, a]) => ([flags, 0, bits, r, g, b, a], vec![]),
            DdsFormat::Dxgi(format) => {
                let dimension = if depth > 0 { 4 } else { 3 };
                (coded(b"DX10"), vec![format, dimension, u32::from(self.cube) << 2, 1, 0])
            }
        };
        [
            b"DDS ".to_vec(),
            words(&[124, flags, height, width, 0, depth, self.levels]),
            words(&[0; 11]),
            words(&[32]),
            words(&pixels),
            words(&[0x1000, caps, 0, 0, 0]),
            words(&extension),
            self.texels.clone(),
        ]
        .concat()
    }
}
