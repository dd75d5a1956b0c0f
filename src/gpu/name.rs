//! Debug names, formatted without the heap, since sets are named and passes labelled every frame.

use std::{
    ffi::CStr,
    fmt::{self, Display, Write},
};

/// Bytes, with the final zero. A longer name is cut short.
const CAPACITY: usize = 128;

pub struct Name {
    bytes: [u8; CAPACITY],
    length: usize,
}

impl Name {
    pub fn new(text: impl Display) -> Self {
        let mut name = Self { bytes: [0; CAPACITY], length: 0 };
        let _ = write!(name, "{text}");
        name
    }

    pub fn as_c_str(&self) -> &CStr {
        CStr::from_bytes_until_nul(&self.bytes).unwrap_or_default()
    }
}

impl Write for Name {
    /// Vulkan wants whole UTF-8 characters, and a zero would end the name early.
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let kept = &text.as_bytes()[..text.floor_char_boundary(CAPACITY - 1 - self.length)];
        for (to, &from) in self.bytes[self.length..].iter_mut().zip(kept) {
            *to = if from == 0 { b' ' } else { from };
        }
        self.length += kept.len();
        if kept.len() == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_cut_between_characters_and_holds_no_zero() {
        assert_eq!(Name::new(format_args!("a\0{}", 7)).as_c_str(), c"a 7");
        let long = Name::new("é".repeat(CAPACITY));
        assert_eq!(long.as_c_str().to_str(), Ok(&*"é".repeat(CAPACITY / 2 - 1)));
    }
}
