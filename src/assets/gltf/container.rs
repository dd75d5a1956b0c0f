//! Finds a glTF's JSON and bytes: in a GLB, in data URIs, or in other files.

use std::{borrow::Cow, fmt::Display, path::PathBuf};

use data_url::DataUrl;
use percent_encoding::percent_decode_str;

use super::{
    extensions::{MESHOPT, is_read},
    references::first_extension_of,
};
use crate::assets::{
    document::{
        Reader, Value, decode_text, excerpt,
        form::{BOOL, COUNT, TEXT},
        parse_json,
    },
    error::{Fault, Result},
    importer::Importer,
    limits,
    loader::{Loader, check_length},
};

pub struct Container<'a> {
    pub json: Value,
    /// A GLB's own buffer.
    binary: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub fn open(loader: &mut Loader, bytes: &'a [u8]) -> Result<Self> {
        let (json, binary) =
            if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
        check_length("the JSON", json.len() as u64, limits::GLTF_JSON_BYTES)?;
        loader.spend(parsed_bytes(json))?;
        Ok(Self { json: parse_json(&decode_text(json)?)?, binary })
    }

    pub fn buffers(
        &self,
        importer: &mut Importer<'_>,
        root: &Reader<'_>,
    ) -> Result<Vec<Cow<'a, [u8]>>> {
        // Only the first buffer can be the GLB's own.
        let mut binary = self.binary;
        let used = root.list("extensionsUsed", TEXT)?.unwrap_or_default();
        let has_meshopt = used.iter().any(|name| MESHOPT.contains(&&**name) && is_read(name));
        root.each("buffers", |buffer| {
            let binary = binary.take();
            // What meshopt's views decode to is said to lie in a buffer that need not exist.
            let is_absent = has_meshopt && binary.is_none() && !buffer.has("uri");
            let marks = first_extension_of(buffer, &MESHOPT)?;
            let is_fallback = marks.map(|marks| marks.get("fallback", BOOL)).transpose()?.flatten();
            match is_absent || is_fallback == Some(true) {
                true => Ok(Cow::default()),
                false => read_buffer(importer, buffer, binary),
            }
        })
    }
}

fn read_buffer<'a>(
    importer: &mut Importer<'_>,
    table: &Reader<'_>,
    binary: Option<&'a [u8]>,
) -> Result<Cow<'a, [u8]>> {
    let length = table.require("byteLength", COUNT)? as usize;
    let cut_short = |origin: &dyn Display, found: usize| {
        Fault::malformed(format_args!("{origin} is cut short: it has {found} of {length} bytes"))
    };
    let (mut bytes, origin) = match uri(importer, table)? {
        Some(Uri::Data(bytes)) => (bytes, "its data URI".into()),
        Some(Uri::File(path)) => {
            let bytes = importer.loader.load(&path, limits::FILE_BYTES, |_, bytes| Ok(bytes));
            (bytes.map_err(|error| table.at("uri", error))?, path.display().to_string())
        }
        None => {
            let binary = binary.ok_or_else(|| table.missing("uri"))?;
            let bytes = binary.get(..length).map(Cow::Borrowed);
            return bytes.ok_or_else(|| cut_short(&"the GLB's buffer", binary.len()));
        }
    };
    if bytes.len() < length {
        return Err(cut_short(&origin, bytes.len()));
    }
    bytes.truncate(length);
    Ok(bytes.into())
}

/// About what JSON takes once it is parsed, which can be a hundred times its length.
fn parsed_bytes(json: &[u8]) -> u64 {
    const OBJECT_BYTES: u64 = 768;
    const VALUE_BYTES: u64 = 96;
    let cost = |byte: &u8| match byte {
        b'{' => OBJECT_BYTES,
        b'[' | b',' => VALUE_BYTES,
        _ => 1,
    };
    json.iter().map(cost).sum()
}

/// The JSON chunk, and the binary chunk if there is one.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    const HEADER_BYTES: usize = 12;
    let cut_short = |part| Fault::malformed(format_args!("the GLB is cut short, within {part}"));
    let word = |bytes: &[u8], index: usize| {
        bytes.as_chunks().0.get(index).map(|&word| u32::from_le_bytes(word) as usize)
    };
    let (version, length) =
        word(bytes, 1).zip(word(bytes, 2)).ok_or_else(|| cut_short("its header"))?;
    if version != 2 {
        return Err(Fault::unsupported(format_args!("GLB version {version} is not supported")));
    }
    let mut rest = bytes.get(HEADER_BYTES..length).ok_or_else(|| {
        let found = bytes.len();
        Fault::malformed(format_args!("the GLB is cut short: it has {found} of {length} bytes"))
    })?;
    let mut chunk = |kind: &[u8; 4], name| {
        if rest.get(4..8) != Some(kind) {
            return Ok(None);
        }
        let split = word(rest, 0).and_then(|length| rest[8..].split_at_checked(length));
        let (chunk, after) = split.ok_or_else(|| cut_short(name))?;
        rest = after;
        Ok::<_, Fault>(Some(chunk))
    };
    let json = chunk(b"JSON", "its JSON")?;
    let json = json.ok_or_else(|| Fault::malformed("the GLB does not start with a JSON chunk"))?;
    Ok((json, chunk(b"BIN\0", "its buffer")?))
}

pub enum Uri {
    Data(Vec<u8>),
    File(PathBuf),
}

/// What a buffer's or an image's `uri` holds or names.
pub fn uri(importer: &Importer<'_>, table: &Reader<'_>) -> Result<Option<Uri>> {
    let Some(uri) = table.get("uri", TEXT)? else { return Ok(None) };
    if let Ok(data) = DataUrl::process(&uri) {
        let (bytes, _) = data.decode_to_vec().map_err(|error| {
            table.at("uri", Fault::malformed(format_args!("the base64 is damaged: {error}")))
        })?;
        return Ok(Some(Uri::Data(bytes)));
    }
    if uri.contains("://") {
        let message = format!("{} is not a path or a data URI", excerpt(&uri));
        return Err(table.at("uri", Fault::unsupported(message)));
    }
    let path = percent_decode_str(&uri).decode_utf8();
    let path = path.map_err(|_| table.invalid("uri", "percent-encoded UTF-8"))?;
    Ok(Some(Uri::File(importer.resolve(&path))))
}
