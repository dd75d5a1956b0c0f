//! Gives the shared library the name under which it is installed, which a program records.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The interface only ever grows, so the 0 never changes.
    let argument = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("windows") => return,
        Ok("macos") => "-Wl,-install_name,@rpath/libzonelight.0.dylib",
        _ => "-Wl,-soname,libzonelight.so.0",
    };
    println!("cargo::rustc-cdylib-link-arg={argument}");
}
