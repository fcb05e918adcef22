//! The `options` kind. The derive and the spec fill one model, and share its emitter.

mod derive;
mod emit;
mod model;
#[cfg(feature = "specs")]
mod spec;
#[cfg(feature = "specs")]
mod types;

pub use self::derive::derive;
#[cfg(feature = "specs")]
pub(crate) use self::spec::{Declarations, read};
