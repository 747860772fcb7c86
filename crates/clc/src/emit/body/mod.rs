//! The inside of a function.

mod blocks;
mod walk;

pub use walk::BodyEmitter;
