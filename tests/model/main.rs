//! Holds the renderer and the queries to the lighting model, feature by feature, through the public
//! API. Expected values come from formulas and brute force that share no code with the library.

#[path = "../support/mod.rs"]
mod support;
#[path = "../support/pool.rs"]
mod zz_pool;

mod docs;

mod kit {
    pub mod brute;
    pub mod dice;
    pub mod picture;
    pub mod rooms;
    pub mod set;
    pub mod solid;
}

mod zones {
    mod blend;
    mod classify;
    mod haze;
    mod inherited_fog;
    mod queries;
    mod shapes;
    mod textures;
}

mod air {
    mod lit;
    mod soft;
    mod steady;
}

mod fill {
    mod baking;
    mod captures;
    mod eye;
    mod occlusion;
    mod probes;
}

mod mask {
    mod armies;
    mod crowds;
    mod explored;
    mod ground_fog;
    mod heights;
    mod hiding;
    mod painter;
    mod sight;
    mod teams;
    mod texels;
}

mod content {
    mod blended;
    mod coplanar;
    mod culling;
    mod cutouts;
    mod glass;
    mod glossiness;
    mod groups;
    mod lights;
    mod local_shadows;
    mod lods;
    mod materials;
    mod meshes;
    mod morphs;
    mod output;
    mod released;
    mod sun_shadows;
    mod uploads;
}

mod input {
    mod bad;
    mod limits;
    mod odd;
}
