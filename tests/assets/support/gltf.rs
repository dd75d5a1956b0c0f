//! Builds glTF files.

use bytemuck::NoUninit;
use serde_json::{Value, json};
use zonelight::{
    Scene,
    assets::{AssetError, Model, SceneFile},
};

use super::{Folder, solid_png};

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

/// A type that an accessor can hold, with its `componentType`.
pub trait Component: NoUninit {
    const CODE: u32;
}

macro_rules! components {
    ($($type:ty => $code:literal),*) => {$(
        impl Component for $type {
            const CODE: u32 = $code;
        }
    )*};
}
components!(i8 => 5120, u8 => 5121, i16 => 5122, u16 => 5123, u32 => 5125, f32 => 5126);

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    pub fn empty() -> Self {
        Self { json: json!({ "asset": { "version": "2.0" } }), buffer: Vec::new() }
    }

    /// Node 0 has mesh 0, whose one primitive's positions are accessor 0.
    pub fn with_positions(positions: &[[f32; 3]]) -> Self {
        let mut gltf = Self::empty();
        let positions = gltf.accessor(positions);
        gltf.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
        gltf.push("nodes", json!({ "mesh": 0 }));
        gltf
    }

    pub fn triangle() -> Self {
        Self::with_positions(&TRIANGLE)
    }

    /// A triangle whose top corner follows node 2, `tip`, which rests 1 m above node 1.
    pub fn skinned() -> Self {
        let mut gltf = Self::triangle();
        gltf.attribute("JOINTS_0", &[[0u8; 4], [0; 4], [1, 0, 0, 0]]);
        gltf.attribute("WEIGHTS_0", &[[1f32, 0.0, 0.0, 0.0]; 3]);
        gltf.push("nodes", json!({ "children": [2] }));
        gltf.push("nodes", json!({ "name": "tip", "translation": [0, 1, 0] }));
        let inverse_bind =
            |y| zonelight::glam::Mat4::from_translation([0.0, y, 0.0].into()).to_cols_array();
        let matrices = gltf.accessor(&[inverse_bind(0.0), inverse_bind(-1.0)]);
        gltf.push("skins", json!({ "joints": [1, 2], "inverseBindMatrices": matrices }));
        gltf.json["nodes"][0]["skin"] = json!(0);
        gltf
    }

    /// Appends to one of the top-level lists, and gives the new item's place.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([]));
        list.as_array_mut().unwrap().push(item);
        list.as_array().unwrap().len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Component, const N: usize>(&mut self, elements: &[[T; N]]) -> usize {
        let view = self.view(bytemuck::cast_slice(elements.as_flattened()));
        let shape = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let accessor = json!({
            "bufferView": view,
            "count": elements.len(),
            "type": shape,
            "componentType": T::CODE,
        });
        self.push("accessors", accessor)
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Gives the first primitive an attribute, and returns its accessor.
    pub fn attribute<T: Component, const N: usize>(
        &mut self,
        name: &str,
        elements: &[[T; N]],
    ) -> &mut Value {
        let accessor = self.accessor(elements);
        self.primitive()["attributes"][name] = json!(accessor);
        &mut self.json["accessors"][accessor]
    }

    pub fn indices<T: Component>(&mut self, indices: &[T]) {
        let accessor = self.accessor(indices.as_chunks::<1>().0);
        self.primitive()["indices"] = json!(accessor);
    }

    /// Gives the first primitive a material.
    pub fn material(&mut self, material: Value) {
        let material = self.push("materials", material);
        self.primitive()["material"] = json!(material);
    }

    /// A texture of one texel, embedded in the buffer.
    pub fn texture(&mut self, color: [u8; 4]) -> usize {
        let view = self.view(&solid_png(1, 1, color));
        let image = self.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        self.push("textures", json!({ "source": image }))
    }

    /// Adds a node that carries the file's only light.
    pub fn light(&mut self, light: Value, mut node: Value) -> usize {
        self.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [light] } });
        node["extensions"] = json!({ "KHR_lights_punctual": { "light": 0 } });
        self.push("nodes", node)
    }

    /// Adds a clip named `move`, of one channel.
    pub fn clip<const N: usize>(
        &mut self,
        (node, path): (usize, &str),
        interpolation: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) {
        let (input, output) = (self.accessor(times.as_chunks::<1>().0), self.accessor(values));
        let clip = json!({
            "name": "move",
            "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
            "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }],
        });
        self.push("animations", clip);
    }

    /// One that another program wrote.
    #[cfg(feature = "codecs")]
    pub fn from_glb(bytes: &[u8]) -> Self {
        let json_length = u32::from_le_bytes(bytes[12..16].try_into().unwrap());
        let (json, rest) = bytes[20..].split_at(json_length as usize);
        Self { json: serde_json::from_slice(json).unwrap(), buffer: rest[8..].into() }
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let (json_length, buffer_length) = (word(json.len()), word(self.buffer.len()));
        let chunks =
            [&json_length[..], b"JSON", &json, &buffer_length, b"BIN\0", &self.buffer].concat();
        [&b"glTF"[..], &word(2), &word(12 + chunks.len()), &chunks].concat()
    }

    /// Loads it alone, as `model.glb`.
    pub fn load(&self) -> Result<SceneFile, AssetError> {
        SceneFile::load(Folder::new().write("model.glb", self.glb()))
    }

    pub fn model(&self, scene: &mut Scene) -> Result<Model, AssetError> {
        Model::load(scene, Folder::new().write("model.glb", self.glb()))
    }
}
