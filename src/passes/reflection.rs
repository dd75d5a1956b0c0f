//! Holds the Rust side of every shader interface to the SPIR-V.
