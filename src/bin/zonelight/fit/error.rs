//! Why there is no room.

/// Each reads as a sentence with no full stop.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("this place is not enclosed: it has no ceiling")]
    NoCeiling,
    #[error("this place is not enclosed: it has no floor")]
    NoFloor,
    #[error("this place is not enclosed: too much of its walls is open to the outdoors")]
    Open,
    #[error("this place is not enclosed: a gap {width:.1} m wide leads outdoors")]
    Gap { width: f32 },
    #[error("no place in this scene is enclosed by a floor, walls and a ceiling")]
    NoRooms,
    #[error("this point is inside a wall, or something else that is solid")]
    Solid,
    #[error("this place is too small to be a room")]
    Cramped,
    #[error("the level has more than {most} triangles, which is the limit")]
    TooManyTriangles { most: usize },
    #[error("more than {most:.0} square metres are roofed, which is the limit for this cell size")]
    TooLarge { most: f32 },
    #[error("the level's layers of floors and furniture are too many for this cell size")]
    TooDense,
}
