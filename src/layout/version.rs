//! The version of what the public includes share with the library.

/// The includes' `ZL_VERSION`. It rises whenever their structs, flags or bindings change, and a
/// shader compiled against any other version must be compiled again.
pub const SHADER_VERSION: u32 = 6;

#[cfg(test)]
mod tests {
    use super::SHADER_VERSION;

    /// One for each version, oldest first. Add to it; never edit one.
    const FINGERPRINTS: [u64; SHADER_VERSION as usize] = [
        0xcc15288852c3f38d,
        0x2aa61964455ab738,
        0x596716b6f04b3496,
        0x49796b20fca2ba07,
        0x2776a126a5d1e9fc,
        0x9846ed82a56634ea,
    ];

    fn source(name: &str) -> String {
        let path = format!("{}/shaders/include/zonelight/{name}.glsl", env!("CARGO_MANIFEST_DIR"));
        std::fs::read_to_string(path).unwrap()
    }

    #[test]
    fn the_includes_have_the_same_version() {
        let definition = format!("#define ZL_VERSION {SHADER_VERSION}");
        assert!(source("types").lines().any(|line| line == definition));
    }

    #[test]
    fn shared_structs_and_bindings_change_only_with_the_version() {
        // A host's decoder is built on the last two.
        let files = [
            "types",
            "bindings",
            "gbuffer",
            "detail/resolve/inputs",
            "detail/resolve/host_gbuffer",
        ];
        let declarations = files.map(source).concat();
        let lines = declarations.lines().filter(|line| !line.starts_with("#define ZL_VERSION"));
        let code = lines.flat_map(|line| line.split("//").next().unwrap().split_whitespace());
        // FNV-1a, since the standard library's hash may change between releases.
        let fingerprint = code.flat_map(str::bytes).fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
        });
        assert!(
            FINGERPRINTS.last() == Some(&fingerprint),
            "raise ZL_VERSION and SHADER_VERSION, and add {fingerprint:#x} to FINGERPRINTS"
        );
    }
}
