//! Only the mask and the air, inside a forward engine with MSAA, its own shading and its own sky.
//!
//!     cargo run --example embed_forward -- picture.png

mod forward;
#[path = "../host/mod.rs"]
mod host;

use host::{Result, temple};

fn main() -> Result {
    host::run_example(|gpu, size| forward::draw(gpu, &forward::scene()?, &temple::props(), size))
}
