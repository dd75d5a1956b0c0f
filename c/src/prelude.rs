//! What nearly every file of exported functions needs.

pub(crate) use std::ffi::{c_char, c_void};

pub(crate) use bytemuck::Zeroable;

pub(crate) use crate::{
    boundary::{
        growable::{self, Destination},
        handles::Handle,
        pointers::{self, Output},
        status::{Error, Result, ZlStatus, entry},
        twin::{Fields, Twin, ZlBool, no_such},
    },
    math::*,
    scene::{ZlScene, id::ZlId},
};
