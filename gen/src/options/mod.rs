//! The `options` kind. The derive and the spec fill one model, and share its emitter.

#[cfg(feature = "specs")]
mod declare;
mod derive;
mod emit;
mod literal;
mod model;
mod shape;
#[cfg(feature = "specs")]
mod spec;
#[cfg(feature = "specs")]
mod types;
mod variants;

pub use self::derive::derive;
#[cfg(feature = "specs")]
pub(crate) use self::spec::{Declarations, read};
