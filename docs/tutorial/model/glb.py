"""Gathers meshes, materials and nodes into a .glb file."""

import io
import json
import math
import struct
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from shapes import Part, Point
from textures import Stone

FLOAT, UNSIGNED_SHORT = 5126, 5123


class Glb:
    def __init__(self) -> None:
        self.lists: dict[str, list[Any]] = {}
        self.buffer = bytearray()
        # For each textured material, the metres across one repeat.
        self.repeats: dict[int, float] = {}

    def add(self, kind: str, item: dict[str, Any]) -> int:
        self.lists.setdefault(kind, []).append(item)
        return len(self.lists[kind]) - 1

    def view(self, data: bytes, **keys: int) -> int:
        start = len(self.buffer)
        self.buffer += data + bytes(-len(data) % 4)
        return self.add("bufferViews", {"buffer": 0, "byteOffset": start, "byteLength": len(data), **keys})

    def texture(self, picture: Image.Image) -> dict[str, int]:
        jpeg = io.BytesIO()
        picture.save(jpeg, "JPEG", quality=85, subsampling=0)
        image = self.add("images", {"bufferView": self.view(jpeg.getvalue()), "mimeType": "image/jpeg"})
        return {"index": self.add("textures", {"source": image})}

    def plain(self, color: Point, roughness: float, metallic: float = 0, glow: Point = (0, 0, 0)) -> int:
        factors = {"baseColorFactor": [*color, 1], "roughnessFactor": roughness, "metallicFactor": metallic}
        material: dict[str, Any] = {"pbrMetallicRoughness": factors}
        if max(glow) > 0:
            material["emissiveFactor"] = [part / max(glow) for part in glow]
            material["extensions"] = {"KHR_materials_emissive_strength": {"emissiveStrength": max(glow)}}
        return self.add("materials", material)

    def stone(self, stone: Stone, roughness: float) -> int:
        number = self.plain((1, 1, 1), roughness)
        material = self.lists["materials"][number]
        material["pbrMetallicRoughness"]["baseColorTexture"] = self.texture(stone.color)
        material["normalTexture"] = self.texture(stone.normals)
        self.repeats[number] = stone.metres
        return number

    def mesh(self, parts: dict[int, Part]) -> int:
        """`parts` are by material."""
        return self.add("meshes", {"primitives": [self.primitive(*item) for item in parts.items()]})

    def primitive(self, material: int, part: Part) -> dict[str, Any]:
        vertices = np.array(list(part.vertices), np.float32)
        vertices[:, 6:] /= self.repeats.get(material, 1)
        view = self.view(vertices.tobytes(), byteStride=vertices.strides[0])
        attributes = {}
        for name, start, end in (("POSITION", 0, 3), ("NORMAL", 3, 6), ("TEXCOORD_0", 6, 8)):
            values = vertices[:, start:end]
            accessor = {"bufferView": view, "byteOffset": 4 * start, "componentType": FLOAT}
            extent = {"min": values.min(0).tolist(), "max": values.max(0).tolist()}
            shape = {"count": len(values), "type": f"VEC{end - start}"}
            attributes[name] = self.add("accessors", {**accessor, **shape, **extent})
        view = self.view(np.array(part.indices, np.uint16).tobytes())
        indices = {"bufferView": view, "componentType": UNSIGNED_SHORT, "count": len(part.indices)}
        number = self.add("accessors", {**indices, "type": "SCALAR"})
        return {"attributes": attributes, "indices": number, "material": material}

    def place(self, name: str, mesh: int, at: Point = (0, 0, 0), degrees: float = 0, **keys: bool) -> None:
        half = math.radians(degrees) / 2
        node = {"name": name, "mesh": mesh, "translation": at, "extras": keys}
        self.add("nodes", {**node, "rotation": [0, math.sin(half), 0, math.cos(half)]})

    def save(self, path: Path) -> None:
        root = {
            "asset": {"version": "2.0"},
            "extensionsUsed": ["KHR_materials_emissive_strength"],
            "scene": 0,
            "scenes": [{"nodes": list(range(len(self.lists["nodes"])))}],
            "buffers": [{"byteLength": len(self.buffer)}],
            **self.lists,
        }
        text = json.dumps(root, separators=(",", ":")).encode()
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", bytes(self.buffer))]
        body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks)
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
