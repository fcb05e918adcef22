//! The crate's one error.

use specbake::__internal::Printable;

/// Why a text could not be analysed. It says what to try.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}", Printable(.0))]
pub struct Error(pub(crate) String);
