//! Scene files, glTF and pictures.
