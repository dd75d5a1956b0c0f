//! Why a scene refused an edit.

/// A refused edit. The scene is as it was before the call.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// A value is outside what its field allows.
    #[error("{field} is {value}, but must be {allowed}")]
    #[non_exhaustive]
    Invalid {
        /// The field, dotted as in a scene file: `fog.start`.
        field: &'static str,
        /// The value that was given.
        value: String,
        /// What would be accepted.
        allowed: String,
    },
    /// The handle's item was removed.
    #[error("this {kind} was removed from the scene")]
    #[non_exhaustive]
    Stale {
        /// The kind of item, such as `zone`.
        kind: &'static str,
    },
    /// The handle came from another scene.
    #[error("this {kind} belongs to another scene")]
    #[non_exhaustive]
    Foreign {
        /// The kind of item, such as `zone`.
        kind: &'static str,
    },
    /// The item cannot go, or change its kind, while others refer to it.
    #[error("this {kind} still has {users} user(s); remove or change them first")]
    #[non_exhaustive]
    InUse {
        /// The kind of item, such as `mesh`.
        kind: &'static str,
        /// How many references remain.
        users: u32,
    },
    /// One of the [`limits`](crate::limits) would be passed.
    #[error("this {kind} is one too many: a scene holds at most {limit}")]
    #[non_exhaustive]
    Limit {
        /// What there would be too many of.
        kind: &'static str,
        /// The most allowed.
        limit: usize,
    },
}

pub(crate) type Result<T = ()> = std::result::Result<T, SceneError>;
