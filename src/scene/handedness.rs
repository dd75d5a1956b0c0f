//! Turns a left-handed cube into a right-handed one.

use super::{Texture, TextureKind, check, error::Result};

impl Texture {
    /// This cube, mirrored along z. A skybox's six pictures, and most KTX2 and DDS cubes, are laid
    /// out for a left-handed world, and show mirrored without it. After it, the face that the file
    /// calls +z, or the front, lies along -z, where a camera looks; +x is still to its right.
    pub fn to_right_handed(&self) -> Result<Self> {
        let kind = self.kind();
        check::that(kind == TextureKind::Cube, "texture", kind.in_words(), "a cube")?;
        let side = self.size().x;
        let texel_bytes = self.format().bytes();
        let row_bytes = side as usize * texel_bytes;
        let faces: Vec<_> = self.bytes().chunks_exact(side as usize * row_bytes).collect();

        let mut bytes = Vec::with_capacity(self.bytes().len());
        // The two z faces change places.
        for face in [0, 1, 2, 3, 5, 4] {
            let rows = faces[face].chunks_exact(row_bytes);
            // z runs down the two y faces, and the other four turn left for right.
            if matches!(face, 2 | 3) {
                rows.rev().for_each(|row| bytes.extend_from_slice(row));
            } else {
                let texels = rows.flat_map(|row| row.rchunks_exact(texel_bytes));
                texels.for_each(|texel| bytes.extend_from_slice(texel));
            }
        }
        let mut cube = Self::cube(side, self.format(), &bytes)?.with_linear(self.linear);
        cube.name.clone_from(&self.name);
        Ok(cube)
    }
}
