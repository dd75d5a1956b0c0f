//! The loaders, on files that the tests write.
